//! The distinct forms of one side of a lexicon, as numbered symbols.

use std::cmp::Reverse;

use rapidfuzz::distance::levenshtein;
use rustc_hash::FxHashMap;

use crate::store::Rows;

/// A character's rank in its alphabet, rarest first.
pub(super) type Rank = u32;

/// Forms, numbered in the order given.
pub(super) struct Forms {
    alphabet: Vec<char>,
    symbols: FxHashMap<char, Rank>,
    texts: Rows<Rank>,
}

impl Forms {
    pub fn new(forms: &[impl AsRef<str>]) -> Self {
        let mut counts = FxHashMap::<char, u64>::default();
        forms.iter().flat_map(|form| form.as_ref().chars()).for_each(|c| *counts.entry(c).or_default() += 1);
        let mut alphabet: Vec<_> = counts.keys().copied().collect();
        alphabet.sort_by_key(|c| (counts[c], Reverse(*c)));
        let symbols: FxHashMap<_, _> = alphabet.iter().copied().zip(0..).collect();
        let mut texts = Rows::default();
        forms.iter().for_each(|form| _ = texts.push(form.as_ref().chars().map(|c| symbols[&c])));
        Self { alphabet, symbols, texts }
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        self.texts.numbers()
    }

    pub fn get(&self, id: u32) -> &[Rank] {
        &self.texts[id]
    }

    /// All the characters that no form has become one symbol past the alphabet.
    pub fn encode(&self, word: &str) -> Vec<Rank> {
        word.chars().map(|c| self.symbols.get(&c).copied().unwrap_or(self.alphabet.len() as Rank)).collect()
    }

    pub fn spell(&self, symbols: &[Rank]) -> String {
        symbols.iter().map(|&symbol| self.alphabet[symbol as usize]).collect()
    }

    /// The forms within `radius` edits of `word`. The radius narrows to the closest form's if `shrinks`.
    pub fn near(&self, word: &[Rank], mut radius: usize, shrinks: bool) -> Vec<u32> {
        let (comparator, mut found) = (levenshtein::BatchComparator::new(word.iter().copied()), Vec::new());
        for id in self.ids() {
            let form = self.get(id);
            if form.len().abs_diff(word.len()) > radius {
                continue;
            }
            let distance = comparator.distance(form.iter().copied());
            if shrinks && distance < radius {
                radius = distance;
                found.clear();
            }
            found.extend((distance <= radius).then_some(id));
        }
        found
    }
}
