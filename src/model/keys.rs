//! The entries that one engine learns from, as keys, and which of them are held out to train its selectors.

use rayon::prelude::*;

use super::Role;
use super::bare::Bare;
use super::entries::Entries;
use super::material::EntryRef;
use crate::generate::{Frequencies, Style, words_of};
use crate::lexicon::Standing;
use crate::search::KeyPair;
use crate::store::{Rows, hash};
use crate::text::{self, Casing, SPACE, Symbol};

/// The share of forms held out at a time. With more, they would lack relatives that real unknown words have.
const FOLD_SHARE: f32 = 0.1;
/// The most pairs that all folds together learn from, which bounds the time they take. A message counts for several.
const FOLD_PAIRS: usize = 300_000;
const MESSAGE: usize = 3;
const MOST_FOLDS: usize = 10;
/// A lexicon with fewer forms is too small to hold any out.
pub const LEAST_FORMS: usize = 80;
/// A memory's messages of more words are learned from, but not asked: nobody asks for sentences.
const LONGEST_ASKED: usize = 6;

pub struct Pair {
    pub form: u32,
    weight: f32,
    pub role: Role,
    /// Whether it rests on an aligner's single link.
    is_doubtful: bool,
    pub style: Style,
}

/// Pairs, sorted by source.
pub struct Keys {
    /// By form, whether or not it has a pair.
    pub sources: Rows<Symbol>,
    /// By pair.
    pub targets: Rows<Symbol>,
    pub pairs: Vec<Pair>,
}

impl Keys {
    /// Of the reviewed entries that are `wanted`.
    pub fn new(entries: Entries, casing: &Casing, wanted: impl Fn(&EntryRef) -> bool) -> Self {
        let mut keys = Self { sources: Rows::default(), targets: Rows::default(), pairs: Vec::new() };
        for form in entries.forms() {
            keys.sources.push(entries.key(form).encode_utf16());
            for entry in entries.reviewed(form).filter(&wanted) {
                let Bare { target, teaches: true, .. } = Bare::of(entry.source, entry.target) else { continue };
                keys.targets.push(casing.fold(&target).encode_utf16());
                let is_doubtful = entry.standing == Standing::Aligned && entry.weight < 2.0;
                let (weight, style) = (entry.weight.clamp(1e-9, 1e12), Style::of(entry.source));
                keys.pairs.push(Pair { form, weight, role: entry.role, is_doubtful, style });
            }
        }
        keys
    }

    pub fn form_count(&self) -> usize {
        self.pairs.chunk_by(|a, b| a.form == b.form).count()
    }

    pub fn has_memory(&self) -> bool {
        self.pairs.iter().any(|pair| pair.role == Role::Memory)
    }

    /// From 0 to 1, how far it leaves out right translations of the words that it has.
    ///
    /// A small lexicon does if it was aligned from a little text, or gives nearly every word one translation. A memory
    /// is its team's own usage, where a synonym is not right.
    pub fn incompleteness(&self) -> f32 {
        let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let forms = self.form_count() as f32;
        let is_aligned = self.pairs.iter().any(|pair| pair.is_doubtful);
        let thinness = if is_aligned { 1.0 } else { ramp(forms / self.pairs.len().max(1) as f32, 0.85, 0.95) };
        if self.has_memory() { 0.0 } else { thinness * ramp(forms.ln_1p(), 25_000f32.ln(), 5_000f32.ln()) }
    }

    pub fn key_pairs(&self, wanted: impl Fn(&Pair) -> bool) -> impl Iterator<Item = KeyPair<'_>> {
        let all = self.pairs.iter().zip(self.targets.iter());
        all.filter(move |(pair, _)| wanted(pair)).map(|(pair, target)| (&self.sources[pair.form], target, pair.weight))
    }

    /// The pairs of a form, each with its target.
    pub fn of(&self, form: u32) -> impl Iterator<Item = (&Pair, &[Symbol])> {
        let first = self.pairs.partition_point(|pair| pair.form < form);
        self.pairs[first..]
            .iter()
            .zip(first as u32..)
            .take_while(move |(pair, _)| pair.form == form)
            .map(|(pair, at)| (pair, &self.targets[at]))
    }

    pub fn is_doubtful(&self, form: u32) -> bool {
        self.of(form).all(|(pair, _)| pair.is_doubtful)
    }

    /// Whether its source is something that a user might ask for.
    pub fn is_asked(&self, pair: &Pair) -> bool {
        let key = text::string(&self.sources[pair.form]);
        let words = || text::tokens(&key).into_iter().filter(|token| token.contains(char::is_alphabetic)).count();
        !text::is_copied(&key) && (pair.role != Role::Memory || words() <= LONGEST_ASKED)
    }

    /// The forms to hold out, fold by fold, each fold sorted. Unknown words are rare words, so heavy ones stay in.
    pub fn folds(&self, most: usize) -> Vec<Vec<u32>> {
        let mut firsts: Vec<&Pair> = self.pairs.chunk_by(|a, b| a.form == b.form).map(|same| &same[0]).collect();
        if firsts.len() < LEAST_FORMS || most == 0 {
            return Vec::new();
        }
        let work: usize = self.pairs.iter().map(|pair| if pair.role == Role::Memory { MESSAGE } else { 1 }).sum();
        let affordable = (FOLD_PAIRS / work).clamp(1, MOST_FOLDS);
        let (size, rare) = (((firsts.len() as f32 * FOLD_SHARE) as usize).min(most), firsts.len() * 3 / 4);
        let heaviest = firsts.select_nth_unstable_by(rare, |a, b| a.weight.total_cmp(&b.weight)).1.weight;
        firsts.retain(|pair| pair.role == Role::Memory || pair.weight <= heaviest);
        firsts.par_sort_by_cached_key(|pair| (hash(&self.sources[pair.form]), pair.form));
        let asked = firsts.into_iter().filter(|pair| self.is_asked(pair)).take(most.min(size * affordable));
        let forms: Vec<u32> = asked.map(|pair| pair.form).collect();
        // A last fold that is small would cost as much as any other, so the forms are dealt out evenly.
        let count = ((forms.len() + size / 2) / size).max(1);
        let mut folds: Vec<Vec<u32>> = forms.chunks(forms.len().div_ceil(count).max(1)).map(<[u32]>::to_vec).collect();
        folds.iter_mut().for_each(|fold| fold.sort_unstable());
        folds
    }

    /// Whether the vocabulary is the lexicon's own target side, or counts the text that it was learned from.
    ///
    /// A word list that is added to that text hides it, so the words of the running `text` are tried on their own too.
    pub fn share_origin(&self, vocabulary: &Frequencies, text: impl FnOnce() -> Frequencies) -> bool {
        match self.overlap(vocabulary) {
            (true, false) => self.overlap(&text()) == (true, true),
            (is_covered, _) => is_covered,
        }
    }

    /// Whether a vocabulary has nearly all of the target words, and whether those are much of it.
    fn overlap(&self, vocabulary: &Frequencies) -> (bool, bool) {
        let mut is_used = vec![false; vocabulary.counts.len()];
        let (mut words, mut missing) = (0, 0);
        for word in self.targets.iter().flat_map(|target| target.split(|&symbol| symbol == SPACE)) {
            words += 1;
            match vocabulary.list.find(word).filter(|&found| vocabulary.counts[found as usize] > 0.0) {
                Some(found) => is_used[found as usize] = true,
                None => missing += usize::from(words_of(word).any(|part| vocabulary.of(part) == 0.0)),
            }
        }
        let counted = vocabulary.counts.iter().filter(|&&count| count > 0.0).count();
        (missing * 200 <= words, is_used.iter().filter(|&&is_used| is_used).count() * 3 > counted)
    }
}
