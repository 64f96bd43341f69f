//! Answers for a word that has entries.

use super::bare::Bare;
use super::decisions::Overlay;
use super::engine::LATER_SENSE;
use super::entries::Entries;
use super::material::EntryRef;
use super::reading::Reading;
use super::{Model, Role};
use crate::Options;
use crate::lexicon::Standing;
use crate::text::{self, Case, Casing, Mask};
use crate::translation::{Candidate, Evidence, Method, Pair};

/// The confidence in an acronym's entry for a query that is not written as one.
const MAYBE_ACRONYM: f32 = 0.5;
/// The same for an entry that has `ß` where the query has `ss`, and for one that has other placeholders.
const RESPELLED: f32 = 0.75;
const OTHER_SPANS: f32 = 0.79;
/// The chance that the sense wanted is among a general dictionary's.
const LISTED: f32 = 0.95;

/// Which of a word's entries answer for it: those for which this is greatest, field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    /// A mere proposal never hides an entry.
    is_reviewed: bool,
    /// *who* is not *WHO*.
    is_same_word: bool,
    is_own: bool,
    is_in_glossary: bool,
    is_attested: bool,
    has_same_case: bool,
    has_same_spans: bool,
    /// With the same marks, too.
    is_verbatim: bool,
}

/// A word's entries as candidates, best first.
pub struct Known {
    pub candidates: Vec<Candidate>,
    pub standing: Standing,
    /// Whether they are the user's own.
    pub is_own: bool,
}

/// The weights of the entries that compete for a word.
#[derive(Default)]
struct Weights {
    heaviest: f32,
    total: f32,
    /// Each discounted by its place.
    in_order: f32,
}

impl Weights {
    /// The probability that the entry at `place` is the translation wanted.
    fn trust(&self, entry: &EntryRef, place: i32) -> f32 {
        let Self { heaviest, total, in_order } = *self;
        match entry.standing {
            Standing::Attested if entry.is_own() => 1.0,
            Standing::Attested => LISTED * entry.weight * LATER_SENSE.powi(place) / in_order,
            Standing::Unreviewed => entry.weight.min(0.99),
            Standing::Forbidden => 0.0,
            // Probabilities hide how many links they rest on, which is often one.
            Standing::Aligned if heaviest < 1.0 => 0.5 * entry.weight / total.max(1.0),
            Standing::Aligned => (entry.weight / (entry.weight + 0.6 + 0.4 * total / heaviest)
                * (entry.weight / heaviest).sqrt())
            .min(0.99),
        }
    }
}

/// The chance that a memory translates a message as it does the same words with other marks or capitals.
/// In some languages *Add Attachment*, a title, is not what *_Add Attachment…* is.
pub fn consistency(entries: Entries, casing: &Casing) -> f32 {
    /// Agreements assumed, so that a small memory is taken at its word.
    const TRUST: f32 = 20.0;
    let (mut same, mut all) = (TRUST, TRUST);
    for form in entries.forms() {
        let mut own = entries.of(form).filter(|entry| entry.is_own() && entry.role == Role::Memory);
        let Some(first) = own.next() else { continue };
        if let Some(other) = own.find(|other| other.source != first.source) {
            let [first, other] = [first, other].map(|entry| casing.fold(&Bare::of(entry.source, entry.target).target));
            (same, all) = (same + f32::from(first == other), all + 1.0);
        }
    }
    same / all
}

impl Model {
    /// The entries under a key: the decisions first, and nothing that is ruled out.
    pub(super) fn entries_for<'a>(&'a self, key: &str, overlay: &'a Overlay) -> Vec<EntryRef<'a>> {
        let stored = self.entries().find(key).into_iter().flat_map(|form| self.entries().of(form));
        let mut entries: Vec<EntryRef> =
            overlay.entries(key).chain(stored).filter(|entry| entry.standing != Standing::Forbidden).collect();
        if !overlay.glossary.is_empty() {
            let key = text::symbols(key);
            overlay
                .glossary
                .forbidden(&key)
                .for_each(|ruled_out| entries.retain(|entry| text::symbols(&self.target_key(entry)) != ruled_out));
        }
        entries
    }

    pub(super) fn known(&self, reading: &Reading, overlay: &Overlay, options: &Options) -> Option<Known> {
        let (capitals, mut entries, mut trust) = (&self.learned.capitals, self.entries_for(&reading.key, overlay), 1.0);
        let mut key = &reading.key[..];
        if entries.is_empty() {
            key = self.entries().key(capitals.unshout(key)?);
            entries = self.entries_for(key, overlay);
            trust = if Case::of(&reading.term) == Case::Upper { 1.0 } else { RESPELLED };
        }
        let [typed, whole] = [&reading.term, reading.text].map(text::straighten);
        let ranked = entries.into_iter().filter_map(|entry| {
            let (bare, spans) = (Bare::of(entry.source, entry.target), Mask::of(entry.source));
            let has_same_case = text::straighten(&bare.source) == typed;
            let precedence = Precedence {
                is_reviewed: entry.is_reviewed(),
                is_same_word: has_same_case || !capitals.is_acronym(&bare.source),
                is_own: entry.is_own(),
                is_in_glossary: entry.is_own() && entry.role == Role::Glossary,
                is_attested: entry.standing == Standing::Attested,
                has_same_case,
                has_same_spans: reading.mask.is_empty() || spans.is_kept_by(reading.text),
                is_verbatim: text::straighten(entry.source) == whole,
            };
            (bare.teaches || !spans.is_broken_by(&Mask::of(entry.target))).then_some((precedence, entry, bare))
        });
        let mut ranked: Vec<_> = ranked.collect();
        let best = ranked.iter().map(|(precedence, ..)| *precedence).max()?;
        ranked.retain(|(precedence, ..)| *precedence == best);
        trust *=
            if best.is_same_word { 1.0 } else { MAYBE_ACRONYM } * if best.has_same_spans { 1.0 } else { OTHER_SPANS };
        if best.is_own && !best.is_in_glossary && !best.is_verbatim {
            trust *= self.learned.consistency;
        }
        let weights = ranked.iter().zip(0..).fold(Weights::default(), |all, ((_, entry, _), place)| Weights {
            heaviest: all.heaviest.max(entry.weight),
            total: all.total + entry.weight,
            in_order: all.in_order + entry.weight * LATER_SENSE.powi(place),
        });

        let mut candidates = Vec::<Candidate>::new();
        for ((_, entry, bare), place) in ranked.iter().zip(0..) {
            if candidates.len() >= options.top.saturating_add(10) {
                break;
            }
            let adapted = || {
                if best.has_same_case {
                    bare.target.to_string()
                } else {
                    capitals.adapt(&self.casings, &reading.term, bare)
                }
            };
            let text = if best.is_verbatim {
                Some(entry.target.into())
            } else {
                reading.dress(adapted(), &self.learned.punctuation)
            };
            let Some(text) = text.filter(|text| candidates.iter().all(|other| other.text != *text)) else { continue };
            let mut evidence = Evidence::default();
            evidence.entries.extend(options.explain.then(|| Pair::new(key, &self.target_key(entry))));
            let origin = Some(entry.origin).filter(|name| !name.is_empty()).map(String::from);
            let confidence = trust * weights.trust(entry, place);
            candidates.push(Candidate { origin, evidence, ..Candidate::new(text, confidence, Method::Lexicon) });
        }
        (!candidates.is_empty()).then(|| Known { candidates, standing: ranked[0].1.standing, is_own: best.is_own })
    }
}
