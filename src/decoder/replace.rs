//! Translates the words that a system's output marks as unknown.

use std::ops::Range;

use super::DecoderCase;
use super::offers::{self, Context, Offers};
use crate::moses::{SPACES, escape, unescape};
use crate::text::is_word_character;
use crate::translation::Status;
use crate::{Options, Translation};

/// How English words in capitals can start that only look as if Moses had marked them.
const UNMARKED: [&str; 3] = ["UNKNOW", "UNKIND", "UNKEMPT"];

/// How a system marks the words that it copied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marks {
    /// Whole tokens of escaped text, as by `moses -mark-unknown`.
    Moses {
        /// `UNK`, unless Moses was given `-unknown-word-prefix`.
        prefix: String,
        /// Empty, unless it was given `-unknown-word-suffix`.
        suffix: String,
    },
    /// A star before a word of plain text.
    Apertium,
}

/// A word of the output, without its marks.
struct Word<'a> {
    text: &'a str,
    /// Where it stands with its marks, if it has them.
    marked: Option<Range<usize>>,
}

impl Marks {
    fn words<'a>(&self, line: &'a str) -> Vec<Word<'a>> {
        let mut words = Vec::new();
        let mut start = 0;
        for token in line.split(SPACES) {
            let found = self.find(token);
            if found.is_empty() && !token.is_empty() {
                words.push(Word { text: token, marked: None });
            }
            let place =
                |(text, range): (_, Range<usize>)| Word { text, marked: Some(start + range.start..start + range.end) };
            words.extend(found.into_iter().map(place));
            start += token.len() + 1;
        }
        words
    }

    /// The marked words between two spaces.
    fn find<'a>(&self, token: &'a str) -> Vec<(&'a str, Range<usize>)> {
        match self {
            Self::Moses { prefix, suffix } => (token.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix)))
                .filter(|word| !word.is_empty() && !UNMARKED.iter().any(|start| token.starts_with(start)))
                .map(|word| (word, 0..token.len()))
                .into_iter()
                .collect(),
            Self::Apertium => {
                let word_after = |(star, _)| {
                    let rest: &str = &token[star + 1..];
                    let (word, after) = rest.split_at(rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()));
                    // Apertium does not escape the stars of `a*b`, `*2` or `*emphasis*`.
                    let is_mark = word.contains(char::is_alphabetic)
                        && !token[..star].ends_with(is_word_character)
                        && !after.starts_with('*');
                    is_mark.then_some((word, star..star + 1 + word.len()))
                };
                token.match_indices('*').filter_map(word_after).collect()
            }
        }
    }
}

/// Replaces marked words by their likeliest translation, which may be the word itself.
#[derive(Clone, Debug)]
pub struct Replacer {
    marks: Marks,
    case: DecoderCase,
    offers: Offers,
}

impl Replacer {
    /// For output in the language of the tag `target`.
    pub fn new(target: &str, marks: Marks, case: DecoderCase) -> Self {
        Self { marks, case, offers: Offers::new(target, 1) }
    }

    /// `line` without its marks. A word for which no answer came in time keeps them.
    pub fn line(&self, line: &str, mut translate: impl FnMut(&str, &Options) -> Translation) -> String {
        let words = self.marks.words(line);
        let unknown: Vec<_> = words.iter().map(|word| (word.text, word.marked.is_some())).collect();
        let is_moses = self.marks != Marks::Apertium;
        let lower = match self.case {
            DecoderCase::Auto => is_moses && words.iter().all(|word| self.case.lowers(word.text)),
            case => case.lowers(line),
        };
        let (mut replaced, mut done) = (String::new(), 0);
        for (Word { text, marked }, capital) in words.into_iter().zip(offers::capitals(&unknown)) {
            let Some(range) = marked else { continue };
            let word = if is_moses { unescape(text) } else { text.into() };
            let mut offers = Vec::new();
            if self.offers.concerns(&word) {
                let translation = translate(&word, &self.offers.options());
                if translation.status == Status::Timeout {
                    continue;
                }
                offers = self.offers.of(&word, &translation, Context { capital, lower });
            }
            replaced += &line[done..range.start];
            replaced += &match offers.first().filter(|best| !best.stays) {
                Some(best) if is_moses => escape(&best.text),
                Some(best) => best.text.as_str().into(),
                None => text.into(),
            };
            done = range.end;
        }
        replaced + &line[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decoder::offers::tests::inferred;

    fn replace(line: &str, marks: Marks) -> String {
        Replacer::new("en", marks, DecoderCase::Auto).line(line, |word, _| match word {
            "gärtchen" => inferred(&[("Garden", 0.9)]),
            "d'or" => inferred(&[("gold's", 0.9)]),
            "slow" => Translation::empty(word, Status::Timeout),
            _ => Translation::empty(word, Status::Silent),
        })
    }

    #[test]
    fn moses_output_stays_escaped() {
        let marks = |prefix: &str, suffix: &str| Marks::Moses { prefix: prefix.into(), suffix: suffix.into() };
        let line = "the UNKgärtchen UNKd&apos;or UNK42 UNKxyz UNKslow ";
        assert_eq!(replace(line, marks("UNK", "")), "the garden gold&apos;s 42 xyz UNKslow ");
        assert_eq!(replace("UNK UNKNOWN UNKNATO", marks("UNK", "")), "UNK UNKNOWN NATO");
        assert_eq!(replace("a <<gärtchen>> <<b", marks("<<", ">>")), "a garden <<b");
    }

    #[test]
    fn only_a_star_that_starts_a_word_is_apertiums() {
        let line = "a (*gärtchen), *xyz/*gärtchen. 2*x * *2 *bold* **bold**";
        assert_eq!(replace(line, Marks::Apertium), "a (Garden), xyz/Garden. 2*x * *2 *bold* **bold**");
    }
}
