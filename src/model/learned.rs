//! All that follows from a model's material.
//!
//! A user's own glossaries and memories make one engine, and general dictionaries another. The second is then one of the
//! first's generators, so the first's selector learns from the user's own entries how far to trust it.

use rustc_hash::FxHashMap;

use super::Role;
use super::capitals::Capitals;
use super::engine::Engine;
use super::entries::{Entries, Forms};
use super::keys::{Keys, LEAST_FORMS};
use super::material::{EntryRef, Material, Words};
use super::punctuation::Punctuation;
use super::starting::Harvest;
use super::train::{Accuracy, Training};
use crate::Result;
use crate::context::Usage;
use crate::generate::{honours, offset, split};
use crate::lexicon::Standing;
use crate::progress::Progress;
use crate::select::{Starting, feature_names};
use crate::store::{Stored, hash, mix, stored};
use crate::text::Symbol;

/// Raise it when something learned changes its meaning, though its fields and the features' names stay the same.
const REVISION: u64 = 2;
/// A glossary's term overrules the memory if fewer than this share of the messages that have it use its translation.
const IN_USE: f32 = 0.3;
/// The most tokens of a term that is looked for in the memory.
const LONGEST_TERM: usize = 4;

stored! {
    pub struct Learned {
        pub forms: Forms,
        pub capitals: Capitals,
        pub punctuation: Punctuation,
        pub consistency: f32,
        /// The forms whose glossary entries must be used inside other words and terms, and those with forbidden entries.
        pub binding: Vec<u32>,
        pub forbidding: Vec<u32>,
        pub engine: Engine,
        pub general: Option<Engine>,
        pub accuracy: Accuracy,
        pub usage: Usage,
    }
    valid if |all| all.capitals.is_valid(all.forms.len()) && all.binding.iter().chain(&all.forbidding).all(|&form| (form as usize) < all.forms.len())
}

impl Learned {
    /// Changes with what this program learns, so that a file from another is learned again and not misread.
    pub fn fingerprint() -> u64 {
        mix(mix(Self::LAYOUT, REVISION) ^ Starting::fingerprint(), hash(feature_names().join(" ").as_bytes()))
    }

    pub fn new(material: &Material, forms: Forms, harvest: Option<&Harvest>, progress: &Progress) -> Result<Self> {
        let Material { settings, pairs, vocabulary, sentences, .. } = material;
        let (entries, casings) = (Entries { pairs, index: &forms }, settings.casings());
        let keys = |wanted: fn(&EntryRef) -> bool| Keys::new(entries, &casings.target, wanted);
        let survey = super::meaning::survey(material, entries, progress)?;
        let survey = survey.as_ref();
        let learn_engines = || {
            let (own, general) = rayon::join(|| keys(|entry| entry.is_own()), || keys(|entry| !entry.is_own()));
            let binding = if general.pairs.is_empty() && !own.has_memory() { Vec::new() } else { overruling(&own) };
            let training = Training {
                keys: &general,
                vocabulary,
                sentences,
                binding: &[],
                general: None,
                settings,
                survey,
                harvest,
                progress,
            };
            let (engine, general) = match (own.form_count(), general.form_count()) {
                (0, _) => (training.run(), None),
                (_, 0) => (Training { keys: &own, binding: &binding, ..training }.run(), None),
                (LEAST_FORMS.., LEAST_FORMS..) => {
                    let (general, _) = training.run();
                    let vocabulary = &Words::default();
                    (
                        Training { keys: &own, vocabulary, binding: &binding, general: Some(&general), ..training }
                            .run(),
                        Some(general),
                    )
                }
                _ => (Training { keys: &keys(|_| true), ..training }.run(), None),
            };
            (binding, engine, general)
        };
        let learn_usage = || {
            let all = entries.forms().flat_map(|form| entries.of(form));
            let segments = all.filter(|entry| entry.is_own() && entry.role == Role::Memory);
            let text: Vec<_> = segments.map(|entry| (entry.source, entry.target)).chain(sentences.iter()).collect();
            Usage::learn(&text, &casings.source, &casings.target)
        };
        let ((binding, (engine, accuracy), general), (capitals, usage)) =
            rayon::join(learn_engines, || (Capitals::learn(entries, vocabulary, &casings), learn_usage()));
        let punctuation =
            Punctuation::learn(entries.forms().flat_map(|form| entries.of(form)).filter(EntryRef::is_own));
        let forbidding = entries
            .forms()
            .filter(|&form| entries.of(form).any(|entry| entry.standing == Standing::Forbidden))
            .collect();
        let consistency = super::known::consistency(entries, &casings.target);
        Ok(Self { forms, capitals, punctuation, consistency, binding, forbidding, engine, general, accuracy, usage })
    }
}

/// The glossary's forms whose translations the memory does not already use. Where it does, the selector learns in which places.
fn overruling(own: &Keys) -> Vec<u32> {
    #[derive(Default)]
    struct Term<'a> {
        form: u32,
        translations: Vec<&'a [Symbol]>,
        messages: f32,
        uses: f32,
    }
    let mut terms = FxHashMap::<&[Symbol], Term>::default();
    for (pair, target) in own.pairs.iter().zip(own.targets.iter()).filter(|(pair, _)| pair.role == Role::Glossary) {
        terms
            .entry(&own.sources[pair.form])
            .or_insert(Term { form: pair.form, ..Term::default() })
            .translations
            .push(target);
    }
    for (message, target, _) in own.key_pairs(|pair| pair.role == Role::Memory && !terms.is_empty()).collect::<Vec<_>>()
    {
        let tokens = split(message);
        for span in (1..=LONGEST_TERM).flat_map(|len| tokens.windows(len)) {
            let last = span[span.len() - 1];
            if let Some(term) = terms.get_mut(&message[offset(message, span[0])..offset(message, last) + last.len()]) {
                term.messages += 1.0;
                term.uses += f32::from(term.translations.iter().any(|translation| honours(target, translation)));
            }
        }
    }
    let mut forms: Vec<u32> =
        terms.values().filter(|term| term.uses <= IN_USE * term.messages).map(|term| term.form).collect();
    forms.sort_unstable();
    forms
}
