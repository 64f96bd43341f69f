//! A vocabulary counted from running text.

use std::path::Path;

use super::read::MAX_SOURCE;
use super::sink::Repeats;
use super::{Encoding, Input, Vocabulary};
use crate::text::{self, is_longer};
use crate::{Error, Result};

/// Counts the words of running text, in the order of their first use. Hyphens keep a word together.
pub fn count_words(path: &Path, encoding: Option<Encoding>) -> Result<Vocabulary> {
    read_running_text(path, encoding, |_| {})
}

/// [Counts the words](count_words) of running text, and shows each of its lines to `each`.
pub fn read_running_text(path: &Path, encoding: Option<Encoding>, mut each: impl FnMut(&str)) -> Result<Vocabulary> {
    let mut input = Input::open(path, encoding)?;
    let (mut words, mut repeats) = (Vec::<(Box<str>, u64)>::new(), Repeats::default());
    while let Some(line) = input.next_line()? {
        let line = text::clean(line);
        each(&line);
        for word in running_words(&line) {
            match repeats.earlier(word, words.len(), |index| &words[index].0) {
                Some(earlier) => words[earlier].1 += 1,
                None => words.push((word.into(), 1)),
            }
        }
    }
    if words.is_empty() {
        return Err(Error::file(input.path(), "holds no words"));
    }
    Ok(Vocabulary { words })
}

/// An apostrophe inside a word stays: `don't`, `l'eau`.
pub fn running_words(line: &str) -> impl Iterator<Item = &str> {
    let words = text::tokens(line).into_iter().map(|token| token.trim_matches(['\'', '’', '‘']));
    words.filter(|word| !text::is_copied(word) && !is_longer(word, MAX_SOURCE))
}
