//! The distinct forms of one side of a lexicon, as numbered symbols.

use std::cmp::Reverse;

use rapidfuzz::distance::levenshtein;
use rustc_hash::FxHashMap;

/// A character's rank in its alphabet, rarest first.
pub(super) type Symbol = u32;

/// Forms, numbered in the order given.
pub(super) struct Forms {
    alphabet: Vec<char>,
    symbols: FxHashMap<char, Symbol>,
    text: Vec<Symbol>,
    ends: Vec<usize>,
}

impl Forms {
    pub fn new(forms: &[impl AsRef<str>]) -> Self {
        let mut counts = FxHashMap::<char, u64>::default();
        forms.iter().flat_map(|form| form.as_ref().chars()).for_each(|c| *counts.entry(c).or_default() += 1);
        let mut alphabet: Vec<_> = counts.keys().copied().collect();
        alphabet.sort_by_key(|c| (counts[c], Reverse(*c)));
        let symbols: FxHashMap<_, _> = alphabet.iter().copied().zip(0..).collect();
        let (mut text, mut ends) = (Vec::new(), vec![0]);
        for form in forms {
            text.extend(form.as_ref().chars().map(|c| symbols[&c]));
            ends.push(text.len());
        }
        Self { alphabet, symbols, text, ends }
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.ends.len() as u32 - 1
    }

    pub fn get(&self, id: u32) -> &[Symbol] {
        &self.text[self.ends[id as usize]..self.ends[id as usize + 1]]
    }

    /// All the characters that no form has become one symbol past the alphabet.
    pub fn encode(&self, word: &str) -> Vec<Symbol> {
        word.chars().map(|c| self.symbols.get(&c).copied().unwrap_or(self.alphabet.len() as Symbol)).collect()
    }

    pub fn spell(&self, symbols: &[Symbol]) -> String {
        symbols.iter().map(|&symbol| self.alphabet[symbol as usize]).collect()
    }

    /// The forms within `radius` edits of `word`. The radius narrows to the closest form's if `shrinks`.
    pub fn near(&self, word: &[Symbol], mut radius: usize, shrinks: bool) -> Vec<u32> {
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
