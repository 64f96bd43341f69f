//! Trains an engine with no input but the lexicon.
//!
//! Some forms are held out, all generators are learned again without them, and translating them gives
//! the selector its examples. Nothing that a held-out pair went into is used to describe its candidates.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::engine::{Engine, Task, Workspace};
use super::keys::{Keys, Pair};
use super::material::{Sentences, Words};
use super::starting::Harvest;
use super::{BuildSettings, Role};
use crate::generate::{Frequencies, Knowledge, Style, are_transliterations, is_term, words_of};
use crate::lexicon::{Vocabulary, running_words};
use crate::meaning::Survey;
use crate::measures::HeldOut;
use crate::numeric::spread;
use crate::progress::Progress;
use crate::search::{FormId, Glossary};
use crate::select::{Examples, Selector};
use crate::store::{Rows, stored};
use crate::text::{self, SPACE, Symbol};

/// The most folds that are learned at a time.
const WAVE: usize = 3;
/// From so many transliterations, the speller learns enough to do without most other generators.
const WELL_SPELLED: usize = 5_000;
/// The log-odds that a word's confidence gains for the translations that an incomplete lexicon leaves out: without a
/// meaning space, and with one, which finds more synonyms. They were measured against fuller lexicons.
const ALLOWANCE: [f32; 2] = [0.55, 1.0];

stored! {
    /// How an engine did on held-out entries, of those kinds that it had enough of.
    #[derive(Clone, Copy)]
    pub struct Accuracy {
        pub on_words: Option<HeldOut>,
        pub on_terms: Option<HeldOut>,
    }
}

/// What an engine is trained from.
pub struct Training<'a> {
    pub keys: &'a Keys,
    pub vocabulary: &'a Words,
    pub sentences: &'a Sentences,
    /// The forms whose entries bind the rest.
    pub binding: &'a [u32],
    pub general: Option<&'a Engine>,
    pub survey: Option<&'a Survey<'a>>,
    pub settings: &'a BuildSettings,
    /// Takes the examples, so that no selector is trained.
    pub harvest: Option<&'a Harvest>,
    pub progress: &'a Progress,
}

/// A key and its right translations, which are doubtful if they rest on an aligner's single link.
#[derive(Clone)]
struct Question<'a> {
    key: &'a [Symbol],
    right: Vec<&'a [Symbol]>,
    is_doubtful: bool,
    style: Style,
}

/// The target words' counts, before any pair is held out.
struct Counted {
    frequencies: Frequencies,
    /// Whether the vocabulary was counted from the text that the pairs come from.
    shares_origin: bool,
    are_transliterations: bool,
    /// A memory's words, which are counted too, and the form that each comes from.
    used: Rows<Symbol>,
    users: Vec<u32>,
}

/// What is learned without some forms.
pub struct Fold {
    pub knowledge: Knowledge,
    pub glossary: Glossary,
}

impl Training<'_> {
    pub fn run(&self) -> (Engine, Accuracy) {
        let (held_out, counted) = (self.keys.folds(self.settings.held_out), self.count());
        self.progress.stage("Learning and translating held-out entries", 2 * held_out.len() + 1);
        let learn = |forms: &[u32]| self.learn_without(forms, &counted);
        let learn_all = |folds: &[Vec<u32>]| folds.par_iter().map(|forms| learn(forms)).collect::<Vec<Fold>>();
        // A fold is as large as a model, so there are no more at a time than threads to learn them.
        let width = rayon::current_num_threads().min(WAVE);
        let (first, later) = held_out.split_at(held_out.len().min(width - 1));
        let (Fold { mut knowledge, .. }, folds) = rayon::join(|| learn(&[]), || learn_all(first));
        let [mut of_words, mut of_terms] = <[Examples; 2]>::default();
        for (wave, folds) in [(first, folds)].into_iter().chain(later.chunks(width).map(|wave| (wave, learn_all(wave))))
        {
            for (forms, mut fold) in wave.iter().zip(folds) {
                // Terms are asked first, so that a space changes the answer to none that has no unknown word.
                let [words, terms] = self.questions(forms, &knowledge, &fold);
                of_terms.append(self.examples(&fold, &terms));
                self.add_meanings(&mut fold.knowledge);
                of_words.append(self.examples(&fold, &words));
                self.progress.advance(1);
            }
        }
        self.add_meanings(&mut knowledge);
        let incompleteness = if counted.are_transliterations { 0.0 } else { self.keys.incompleteness() };
        drop(counted);

        if let Some(mut harvest) = self.harvest.and_then(|harvest| harvest.lock().ok()) {
            let [words, terms] = [&mut of_words, &mut of_terms].map(std::mem::take);
            harvest.append(words);
            // Terms are asked without the space, so they are those of the same lexicon alone.
            if self.survey.is_none() {
                harvest.append(terms);
            }
        }
        let (words, on_words) = of_words.train(
            incompleteness * ALLOWANCE[usize::from(self.survey.is_some_and(|survey| survey.is_telling))],
            self.progress,
        );
        let (terms, on_terms) = of_terms.train(0.0, self.progress);
        (Engine { knowledge, words, terms, reads_style: self.keys.has_memory() }, Accuracy { on_words, on_terms })
    }

    /// The words and the terms that a fold is asked.
    fn questions<'q>(&'q self, forms: &[u32], all: &'q Knowledge, fold: &Fold) -> [Vec<Question<'q>>; 2] {
        let has_memory = self.keys.has_memory();
        let question = |&form: &u32| Question {
            key: &self.keys.sources[form],
            right: self.keys.of(form).map(|(_, target)| target).collect(),
            is_doubtful: self.keys.is_doubtful(form),
            style: self.keys.of(form).next().filter(|_| has_memory).map(|(pair, _)| pair.style).unwrap_or_default(),
        };
        let (terms, mut words): (Vec<Question>, Vec<Question>) =
            forms.iter().map(question).partition(|question| is_term(question.key));
        // A memory's words are inflected for their sentences, so they stand in only where it has no others.
        let has_own_words = has_memory && words.len() * 10 > terms.len();
        if !terms.is_empty() && !has_own_words {
            let taught = self.taught_words(all, &fold.knowledge);
            words.extend(spread(taught.len(), terms.len()).map(|word| taught[word].clone()));
        }
        [words, terms]
    }

    fn count(&self) -> Counted {
        let (mut used, mut users) = (Rows::default(), Vec::new());
        let pairs = self.keys.pairs.iter().zip(self.keys.targets.iter());
        for (pair, target) in pairs.take(if self.keys.has_memory() { usize::MAX } else { 0 }) {
            for word in
                text::tokens(&text::string(target)).into_iter().filter(|word| word.contains(char::is_alphabetic))
            {
                used.push(word.encode_utf16());
                users.push(pair.form);
            }
        }
        let others = self.keys.targets.iter().flat_map(words_of).chain(used.iter());
        let casing = self.settings.casings().target;
        let mut frequencies = Frequencies::new(&self.vocabulary.keyed(&casing), others);
        let shares_origin = self.keys.share_origin(&frequencies, || {
            // Parallel text is not counted into the vocabulary.
            let lines = self.sentences.iter().filter(|(source, _)| source.is_empty()).map(|(_, target)| target);
            let distinct: FxHashSet<&str> = lines.flat_map(running_words).collect();
            let words = Words::new(Vocabulary { words: distinct.into_iter().map(|word| (word.into(), 1)).collect() });
            Frequencies::new(&words.keyed(&casing), std::iter::empty())
        });
        used.iter().for_each(|word| frequencies.add(word, 1.0));
        let are_transliterations = are_transliterations(&self.keys.key_pairs(|_| true).collect::<Vec<_>>());
        Counted { frequencies, shares_origin, are_transliterations, used, users }
    }

    fn learn_without(&self, held_out: &[u32], counted: &Counted) -> Fold {
        let Counted { frequencies, shares_origin, are_transliterations, used, users } = counted;
        let is_kept = |form: u32| held_out.binary_search(&form).is_err();
        // The vocabulary as it would be had the text lacked the pairs.
        let mut vocabulary = frequencies.clone();
        for (_, target, weight) in self.keys.key_pairs(|pair| *shares_origin && !is_kept(pair.form)) {
            target.split(|&symbol| symbol == SPACE).for_each(|word| vocabulary.add(word, -weight.ceil()));
        }
        used.iter().zip(users).filter(|&(_, &form)| !is_kept(form)).for_each(|(word, _)| vocabulary.add(word, -1.0));
        let knowledge = Knowledge::learn(
            self.keys.key_pairs(|pair| is_kept(pair.form)).collect(),
            &vocabulary,
            self.settings.without,
            *are_transliterations && self.keys.pairs.len() >= WELL_SPELLED,
        );

        let mut glossary = Glossary::default();
        for &form in self.binding.iter().filter(|&&form| is_kept(form)) {
            let is_binding = |(pair, _): &(&Pair, _)| pair.role == Role::Glossary;
            glossary.set(
                &self.keys.sources[form],
                &self.keys.of(form).filter(is_binding).map(|(_, target)| target.to_vec()).collect::<Vec<_>>(),
                &[],
            );
        }
        self.progress.advance(1);
        Fold { knowledge, glossary }
    }

    /// What is learned without some sorted forms.
    pub fn without(&self, held_out: &[u32]) -> Fold {
        let mut fold = self.learn_without(held_out, &self.count());
        self.add_meanings(&mut fold.knowledge);
        fold
    }

    fn add_meanings(&self, knowledge: &mut Knowledge) {
        self.survey.inspect(|survey| knowledge.learn_meanings(survey, self.vocabulary.iter().len() > 0));
    }

    /// The words that only held-out terms teach: just those that a new term brings.
    fn taught_words<'k>(&self, all: &'k Knowledge, fold: &Knowledge) -> Vec<Question<'k>> {
        let all = &all.dictionary;
        let has_entry = |key| self.keys.sources.search(key).is_ok_and(|form| self.keys.of(form).next().is_some());
        let is_new = |&form: &FormId| fold.dictionary.find(all.form(form)).is_none() && !has_entry(all.form(form));
        let question = |form| Question {
            key: all.form(form),
            right: all.translations(form).collect(),
            is_doubtful: true,
            style: Style::default(),
        };
        all.ids().filter(is_new).map(question).collect()
    }

    /// The unknown words inside a term are ranked by the starting selector, since no other is trained yet.
    fn examples(&self, fold: &Fold, questions: &[Question]) -> Examples {
        let has_memory = self.keys.has_memory();
        let task = Task::for_words(&fold.knowledge, &Selector::STARTED, self.general, &fold.glossary);
        let answered = questions.par_chunks(32).map_init(Workspace::default, |work, batch| {
            let mut examples = Examples::default();
            for knowledge in [&fold.knowledge].into_iter().chain(self.general.map(|general| &general.knowledge)) {
                knowledge.foresee(batch.iter().map(|question| question.key), self.survey);
            }
            for &Question { key, ref right, is_doubtful, style } in batch {
                Task { style, ..task }.shortlist(key, work);
                if has_memory || is_term(key) {
                    work.shortlist.find_patterns(key, style, &work.pool);
                }
                examples.push(&work.shortlist, is_doubtful, |candidate| right.contains(&&work.pool.texts[candidate]));
            }
            examples
        });
        answered.reduce(Examples::default, |mut all, more| {
            all.append(more);
            all
        })
    }
}
