//! What a model would say of its own entries, had it never seen them.
//!
//! All generators are learned again without the entries, as in training. The selectors stay the model's own.

use rayon::prelude::*;

use super::Model;
use super::decisions::Overlay;
use super::engine::Task;
use super::infer::Unknown;
use super::keys::Keys;
use super::material::{EntryRef, Words};
use super::reading::Reading;
use super::train::Training;
use crate::meaning::Survey;
use crate::progress::Progress;
use crate::text::{self, Shortcut};
use crate::translation::{Candidate, Evidence};
use crate::{Deadline, Options};

const CANDIDATES: usize = 10;
/// The candidates that keep their evidence, which takes much room.
const EXPLAINED: usize = 3;

/// What the rest of a lexicon makes of one source text.
pub struct Opinion<'a> {
    pub form: u32,
    /// The text's entries and its candidates, each after the key of its translation.
    pub entries: Vec<(String, EntryRef<'a>)>,
    pub candidates: Vec<(String, Candidate)>,
}

impl Opinion<'_> {
    /// The confidence of the candidate that has this key, or 0.
    pub fn confidence(&self, key: &str) -> f32 {
        self.candidates.iter().find(|one| one.0 == key).map_or(0.0, |one| one.1.confidence)
    }

    pub fn has_entry(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.0 == key)
    }
}

/// Examines the entries of the main engine, so a general dictionary only if the model has little else.
pub struct Examiner<'a> {
    pub model: &'a Model,
    keys: Keys,
    survey: Option<Survey<'a>>,
    overlay: Overlay,
}

impl<'a> Examiner<'a> {
    pub fn new(model: &'a Model) -> Self {
        let keys = Keys::new(model.entries(), &model.casings.target, |entry| Self::examines(model, entry));
        let survey = super::meaning::survey(&model.material, model.entries(), &Progress::default());
        let survey = survey.inspect_err(|error| tracing::error!("the encoder failed: {error}")).ok().flatten();
        Self { model, keys, survey, overlay: model.first_overlay() }
    }

    fn examines(model: &Model, entry: &EntryRef) -> bool {
        entry.is_reviewed() && (entry.is_own() || model.learned.general.is_none())
    }

    /// The entries of a form that are examined.
    pub fn entries(&self, form: u32) -> impl Iterator<Item = EntryRef<'a>> + use<'a> {
        let model = self.model;
        model.entries().of(form).filter(move |entry| Self::examines(model, entry))
    }

    /// The forms that can be asked, in order: words and terms, and not a memory's sentences.
    pub fn forms(&self) -> Vec<u32> {
        let firsts = self.keys.pairs.chunk_by(|a, b| a.form == b.form).map(|same| &same[0]);
        let is_short =
            |&form: &u32| !text::is_longer(self.model.entries().key(form), Options::default().max_characters);
        firsts.filter(|pair| self.keys.is_asked(pair)).map(|pair| pair.form).filter(is_short).collect()
    }

    /// Learns without some sorted `forms`, and translates each of their source texts.
    pub fn opinions(&self, forms: &[u32], explain: bool, progress: &Progress) -> Vec<Opinion<'a>> {
        let (Self { model, keys, .. }, none) = (self, Words::default());
        let vocabulary = if model.learned.general.is_none() { &model.material.vocabulary } else { &none };
        let (engine, general) = (&model.learned.engine, model.learned.general.as_ref());
        let (binding, settings, survey) = (&model.learned.binding, model.settings(), self.survey.as_ref());
        let fold = Training {
            keys,
            vocabulary,
            sentences: &model.material.sentences,
            binding,
            general,
            survey,
            settings,
            harvest: None,
            progress: &Progress::default(),
        }
        .without(forms);
        let task = Task { knowledge: &fold.knowledge, ..engine.task(general, &fold.glossary) };
        let of_form = |&form: &u32| {
            fold.knowledge.foresee([&keys.sources[form]].into_iter(), survey);
            let mut entries: Vec<_> = self.entries(form).collect();
            entries.sort_by_key(|entry| entry.source);
            let opinion = |entries: &[EntryRef<'a>]| Opinion {
                form,
                entries: entries.iter().map(|&entry| (model.casings.target.key(entry.target), entry)).collect(),
                candidates: self.candidates(task, entries[0].source, entries.len().max(CANDIDATES), explain),
            };
            progress.advance(1);
            entries.chunk_by(|a, b| a.source == b.source).map(opinion).collect::<Vec<_>>()
        };
        forms.par_iter().flat_map_iter(of_form).collect()
    }

    fn candidates(&self, task: Task, word: &str, top: usize, explain: bool) -> Vec<(String, Candidate)> {
        let (model, plain) = (self.model, Shortcut::take(word));
        let readings = Reading::all(word, plain.as_ref(), &model.casings.source);
        let Some(reading) = readings.last().filter(|reading| !reading.is_literal()) else { return Vec::new() };
        let unknown = Unknown { word, reading, overlay: &self.overlay, second_opinion: false };
        let mut candidates =
            model.infer_by(task, &unknown, &Options { top, explain, ..Options::default() }, &Deadline::NONE);
        candidates.iter_mut().skip(EXPLAINED).for_each(|candidate| candidate.evidence = Evidence::default());
        candidates.iter_mut().flat_map(|one| one.evidence.texts_mut()).for_each(|text| reading.mask.show(text));
        candidates.into_iter().map(|candidate| (model.casings.target.key(&candidate.text), candidate)).collect()
    }
}
