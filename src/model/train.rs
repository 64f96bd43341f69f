//! Trains the engine with no input but the lexicon.
//!
//! Some forms are held out, all generators are learned again without them, and translating them gives
//! the selector its examples. Nothing that a held-out pair went into is used to describe its candidates.

use rayon::prelude::*;

use super::BuildSettings;
use super::capitals::Casings;
use super::engine::{Desk, Engine, Task};
use super::entries::{Entries, Words};
use crate::generate::{Generators, WordCounts, is_term, words_of};
use crate::lexicon::Standing;
use crate::measures::HeldOut;
use crate::numeric::spread;
use crate::progress::Progress;
use crate::search::{Dictionary, FormId, KeyPair};
use crate::select::{Examples, Selector};
use crate::store::{Rows, hash};
use crate::text::{self, Symbol};

/// The share of forms held out at a time. With more, they would lack relatives that real unknown words have.
const FOLD_SHARE: f32 = 0.1;
/// The most pairs that all folds together learn from, which bounds the time they take.
const FOLD_PAIRS: usize = 300_000;
const MOST_FOLDS: usize = 10;
/// A lexicon with fewer forms is too small to hold any out.
const LEAST_FORMS: usize = 80;

/// The reviewed pairs as keys, sorted by source.
struct Keys {
    sources: Rows<Symbol>,
    targets: Rows<Symbol>,
    /// By pair, its source and its weight.
    pairs: Vec<(u32, f32)>,
}

impl Keys {
    fn new(entries: &Entries, casings: &Casings) -> Self {
        let mut keys =
            Self { sources: Rows::default(), targets: Rows::default(), pairs: Vec::with_capacity(entries.len()) };
        for form in entries.forms() {
            keys.sources.push(entries.keys.text(form).encode_utf16());
            for entry in entries.reviewed(form) {
                keys.targets.push(casings.target.key(entry.target).encode_utf16());
                keys.pairs.push((form, entry.weight.clamp(1e-9, 1e12)));
            }
        }
        keys
    }

    fn pairs(&self, wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = KeyPair<'_>> {
        let all = self.pairs.iter().zip(self.targets.iter());
        all.filter(move |(pair, _)| wanted(pair.0))
            .map(|(&(form, weight), target)| (&self.sources[form], target, weight))
    }

    fn translations(&self, form: u32) -> Vec<&[Symbol]> {
        let first = self.pairs.partition_point(|pair| pair.0 < form);
        (first..self.pairs.len())
            .take_while(|&pair| self.pairs[pair].0 == form)
            .map(|pair| &self.targets[pair as u32])
            .collect()
    }

    /// The forms to hold out, fold by fold, each fold sorted. Unknown words are rare words, so heavy ones stay in.
    fn folds(&self, most: usize) -> Vec<Vec<u32>> {
        let mut forms: Vec<(u32, f32)> = self.pairs.clone();
        forms.dedup_by_key(|pair| pair.0);
        if forms.len() < LEAST_FORMS || most == 0 {
            return Vec::new();
        }
        let (size, rare) = (((forms.len() as f32 * FOLD_SHARE) as usize).min(most), forms.len() * 3 / 4);
        let heaviest = forms.select_nth_unstable_by(rare, |a, b| a.1.total_cmp(&b.1)).1.1;
        let mut forms: Vec<u32> = forms.into_iter().filter(|form| form.1 <= heaviest).map(|form| form.0).collect();
        forms.par_sort_by_cached_key(|&form| (hash(&self.sources[form]), form));
        let is_asked = |form: &u32| !text::is_copied(&text::string(&self.sources[*form]));
        let forms: Vec<u32> = forms
            .into_iter()
            .filter(is_asked)
            .take(most.min(size * (FOLD_PAIRS / self.pairs.len()).clamp(1, MOST_FOLDS)))
            .collect();
        // A last fold that is small would cost as much as any other.
        let mut folds: Vec<Vec<u32>> =
            forms.chunks(size).filter(|fold| fold.len() * 2 > size).map(<[u32]>::to_vec).collect();
        folds.iter_mut().for_each(|fold| fold.sort_unstable());
        folds
    }

    /// Whether the vocabulary is the lexicon's own target side, or was counted from the text that it was learned from.
    fn share_origin(&self, vocabulary: &WordCounts) -> bool {
        let mut listed = vec![false; vocabulary.counts.len()];
        let (mut words, mut missing) = (0, 0);
        for word in self.targets.iter().flat_map(|target| target.split(|&symbol| symbol == text::SPACE)) {
            words += 1;
            match vocabulary.words.search(word) {
                Ok(found) => listed[found as usize] = true,
                Err(_) => missing += usize::from(words_of(word).any(|part| vocabulary.words.search(part).is_err())),
            }
        }
        missing * 200 <= words && listed.iter().filter(|&&listed| listed).count() * 3 > listed.len()
    }
}

/// The vocabulary as it would be had the text lacked the `held_out` pairs.
fn without<'a>(vocabulary: &WordCounts, held_out: impl Iterator<Item = KeyPair<'a>>) -> WordCounts {
    let mut rest = vocabulary.clone();
    for (_, target, weight) in held_out {
        for word in target.split(|&symbol| symbol == text::SPACE).filter_map(|word| vocabulary.words.search(word).ok())
        {
            rest.counts[word as usize] = rest.counts[word as usize].saturating_sub(weight.ceil() as u64);
        }
    }
    rest
}

/// A key and its right translations, which are doubtful if they rest on an aligner's single link.
#[derive(Clone)]
struct Question<'a> {
    key: &'a [Symbol],
    right: Vec<&'a [Symbol]>,
    is_doubtful: bool,
}

/// The words that only held-out terms teach: just those that a new term brings.
fn taught_words<'a>(all: &'a Dictionary, fold: &Dictionary, keys: &Keys) -> Vec<Question<'a>> {
    let is_new = |&form: &FormId| fold.find(all.form(form)).is_none() && keys.sources.search(all.form(form)).is_err();
    all.ids()
        .filter(is_new)
        .map(|form| Question { key: all.form(form), right: all.translations(form).collect(), is_doubtful: true })
        .collect()
}

fn examples(folds: &[(&Generators, Vec<Question>)], words: &Selector, progress: &Progress) -> Examples {
    progress.stage("Translating held-out entries", folds.iter().map(|fold| fold.1.len()).sum());
    let batches: Vec<_> = folds
        .iter()
        .flat_map(|(generators, questions)| questions.chunks(256).map(move |batch| (*generators, batch)))
        .collect();
    let answered = batches.into_par_iter().map_init(Desk::default, |desk, (generators, batch)| {
        let mut examples = Examples::default();
        for Question { key, right, is_doubtful } in batch {
            Task::new(generators, words).shortlist(key, desk);
            examples.push(&desk.shortlist, *is_doubtful, |candidate| right.contains(&&desk.work.pool.texts[candidate]));
        }
        progress.advance(batch.len());
        examples
    });
    answered.reduce(Examples::default, |mut all, more| {
        all.append(more);
        all
    })
}

/// The engine, and how it did on held-out words and on held-out terms.
pub fn train(
    entries: &Entries,
    vocabulary: &Words,
    settings: &BuildSettings,
    progress: &Progress,
) -> (Engine, [Option<HeldOut>; 2]) {
    let casings = &settings.casings();
    let (keys, vocabulary) = rayon::join(|| Keys::new(entries, casings), || vocabulary.keyed(&casings.target));
    let folds = keys.folds(settings.held_out);
    let share_origin = !folds.is_empty() && keys.share_origin(&vocabulary);
    progress.stage("Learning rules and spellings", folds.len() + 1);
    let learn_without = |fold: &[u32]| {
        let is_held_out = |form| fold.binary_search(&form).is_ok();
        let rest = share_origin.then(|| without(&vocabulary, keys.pairs(is_held_out)));
        let generators = Generators::learn(
            keys.pairs(|form| !is_held_out(form)).collect(),
            rest.as_ref().unwrap_or(&vocabulary),
            settings.without,
        );
        progress.advance(1);
        generators
    };
    let (generators, of_folds): (_, Vec<_>) =
        rayon::join(|| learn_without(&[]), || folds.par_iter().map(|fold| learn_without(fold)).collect());

    let (mut words, mut terms) = (Vec::new(), Vec::new());
    for (fold, of_fold) in folds.iter().zip(&of_folds) {
        let is_doubtful =
            |form| entries.reviewed(form).all(|entry| entry.standing == Standing::Aligned && entry.weight < 2.0);
        let questions = fold.iter().map(|&form| Question {
            key: &keys.sources[form],
            right: keys.translations(form),
            is_doubtful: is_doubtful(form),
        });
        let (of_terms, mut of_words): (Vec<Question>, Vec<Question>) =
            questions.partition(|question| is_term(question.key));
        if !of_terms.is_empty() {
            let taught = taught_words(&generators.dictionary, &of_fold.dictionary, &keys);
            of_words.extend(spread(taught.len(), of_terms.len()).map(|word| taught[word].clone()));
        }
        words.push((of_fold, of_words));
        terms.push((of_fold, of_terms));
    }
    let (words, on_words) = examples(&words, &Selector::default(), progress).train(progress);
    let (terms, on_terms) = examples(&terms, &words, progress).train(progress);
    (Engine { generators, words, terms }, [on_words, on_terms])
}
