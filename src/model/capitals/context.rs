//! Whether a word inside a text has a capital, by what stands before it. Only many texts can teach that.

use super::{Casings, endings, words};
use crate::logistic::Logistic;
use crate::model::bare::Bare;
use crate::store::{hash, mix};
use crate::text::{self, Case};

/// The fewest words inside texts that it is learned from.
const LEAST_WORDS: usize = 3_000;

/// What tells whether the word at `at` of a key has a capital. `typed` is whether the source has it with one, if at all.
pub fn clues(key: &str, at: usize, word: &str, typed: Option<bool>) -> impl Iterator<Item = u64> + Clone + use<> {
    let before = key[..at].trim_end();
    let previous = match before.chars().next_back() {
        Some(mark) if !text::is_word_character(mark) => u64::from(mark),
        _ => hash(before.rsplit(|c| !text::is_word_character(c)).next().unwrap_or_default().as_bytes()),
    };
    let (own, is_last) = (hash(word.as_bytes()), at + word.len() == key.len());
    let mut clues = vec![
        0,
        own,
        mix(1, own),
        mix(2, previous),
        mix(previous, own),
        mix(own, is_last.into()),
        mix(3, typed.map_or(2, u64::from)),
    ];
    clues.extend(endings(word).map(|ending| mix(4, ending)));
    clues.into_iter()
}

/// Whether `source` has the word `key` with a capital, if it has it.
pub fn typed(casings: &Casings, source: &str, key: &str) -> Option<bool> {
    words(source)
        .find(|(_, word)| casings.source.lower(word) == key)
        .map(|(_, word)| word.starts_with(char::is_uppercase))
}

pub fn learn(entries: &[Bare], casings: &Casings) -> Option<Logistic> {
    let mut examples = Vec::new();
    for entry in entries.iter().filter(|entry| Case::of(&entry.target) != Case::Upper) {
        let key = casings.target.lower(&entry.target);
        for ((at, word), (_, written)) in words(&key)
            .zip(words(&entry.target))
            .filter(|((at, word), _)| *at > 0 && word.starts_with(char::is_lowercase))
        {
            examples.push((
                clues(&key, at, word, typed(casings, &entry.source, word)),
                written.starts_with(char::is_uppercase),
            ));
        }
    }
    (examples.len() >= LEAST_WORDS).then(|| {
        let mut model = Logistic::new(examples.len() / 4);
        let (mut squares, mut random) = (model.squares(), fastrand::Rng::with_seed(1));
        for _ in 0..(200_000 / examples.len()).clamp(2, 12) {
            random.shuffle(&mut examples);
            examples.iter().for_each(|(clues, is_capital)| model.train(&mut squares, clues.clone(), *is_capital));
        }
        model
    })
}
