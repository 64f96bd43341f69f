//! The target words that a lexicon or its vocabulary has. The list is large, so all folds of a training share it.

use std::sync::Arc;

use rayon::prelude::*;

use crate::store::{Rows, Table, Trie, hash, stored};
use crate::text::Symbol;

/// Vocabulary keys with their counts, in any order and with repeats.
#[derive(Default)]
pub struct WordCounts {
    pub words: Rows<Symbol>,
    pub counts: Vec<u64>,
}

stored! {
    pub struct WordList {
        numbers: Table<u32>,
        pub trie: Trie,
        /// Sorted and distinct.
        pub spellings: Rows<Symbol>,
    }
    valid if |list| list.trie.is_valid(list.spellings.len()) && list.numbers.all(|word| list.spellings.has(word))
}

impl WordList {
    pub fn find(&self, text: &[Symbol]) -> Option<u32> {
        self.numbers.get(hash(text))
    }
}

/// How often each word of a list has been met.
#[derive(Clone)]
pub struct Frequencies {
    pub list: Arc<WordList>,
    pub counts: Vec<f32>,
}

impl Frequencies {
    /// Lists the `vocabulary`, and `others` that it may lack.
    pub fn new<'a>(vocabulary: &'a WordCounts, others: impl Iterator<Item = &'a [Symbol]>) -> Self {
        let mut words: Vec<&[Symbol]> = vocabulary.words.iter().chain(others).collect();
        words.par_sort();
        words.dedup();
        let mut spellings = Rows::with_capacity(words.len(), words.iter().map(|word| word.len()).sum());
        words.into_iter().for_each(|word| _ = spellings.push_slice(word));
        let numbers = || Table::new(spellings.len(), spellings.iter().map(hash).zip(0..));
        let (numbers, trie) = rayon::join(numbers, || Trie::new(&spellings));
        let mut all =
            Self { counts: vec![0.0; spellings.len()], list: Arc::new(WordList { numbers, trie, spellings }) };
        vocabulary.words.iter().zip(&vocabulary.counts).for_each(|(word, &count)| all.add(word, count as f32));
        all
    }

    pub fn of(&self, word: &[Symbol]) -> f32 {
        self.list.find(word).map_or(0.0, |word| self.counts[word as usize])
    }

    /// Changes a listed word's count, which stays at 0 or more.
    pub fn add(&mut self, word: &[Symbol], change: f32) {
        if let Some(word) = self.list.find(word) {
            self.counts[word as usize] = (self.counts[word as usize] + change).max(0.0);
        }
    }
}
