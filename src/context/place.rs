//! A word's place in its sentence.

use std::ops::Range;

use crate::text::{self, continues_word};
use crate::translation::Question;

/// The tokens on each side of a word that are read, and about the bytes that they take.
const REACH: usize = 30;
const REACH_BYTES: usize = 300;
/// A stop after a capitalised word of so few letters may end an abbreviation, and not the sentence.
const ABBREVIATION: usize = 3;

/// The tokens of a sentence without one word.
#[derive(Debug, Default)]
pub struct Place<'a> {
    pub tokens: Vec<&'a str>,
    /// How many of them come before the word, if it was found.
    pub at: Option<usize>,
    /// The word as the sentence has it.
    pub written: Option<&'a str>,
}

impl<'a> Place<'a> {
    /// The place of the gap in `sentence`, or else of `word`, in any case.
    pub fn find(sentence: &'a str, word: Option<&str>) -> Self {
        let gap =
            sentence.find(Question::GAP).map(|at| at..sentence.len() - sentence[at..].trim_start_matches('_').len());
        let found = word.filter(|_| gap.is_none()).and_then(|word| find(sentence, word));
        let written = found.clone().map(|found| &sentence[found]);
        let Some(place) = gap.or(found) else { return Self { tokens: text::tokens(sentence), ..Self::default() } };
        Self {
            written,
            ..Self::between(&text::tokens(&sentence[..place.start]), &text::tokens(&sentence[place.end..]))
        }
    }

    pub fn between(before: &[&'a str], after: &[&'a str]) -> Self {
        let (before, after) = (&before[before.len().saturating_sub(REACH)..], &after[..after.len().min(REACH)]);
        Self { tokens: [before, after].concat(), at: Some(before.len()), written: None }
    }

    /// The tokens on its two sides, with an empty one for an end of the sentence. A word that stands alone has none.
    pub fn neighbours(&self) -> Option<[&'a str; 2]> {
        let (before, after) = self.tokens.split_at(self.at.filter(|_| !self.tokens.is_empty())?);
        Some([before.last(), after.first()].map(|token| token.copied().unwrap_or_default()))
    }

    /// From 1 for a telling capital in `word`, through 0 for no evidence, to below 0 for a telling small letter.
    ///
    /// A capital says less the more the sentence's common words have them too, as in a heading or in German.
    pub fn capital(&self, word: &str, is_common: impl Fn(&str) -> bool) -> f32 {
        let Some(at) = self.at else { return 0.0 };
        if !has_capital(word) {
            let is_telling = word.contains(char::is_lowercase) && self.tokens.iter().copied().any(has_capital);
            return if is_telling { -0.5 } else { 0.0 };
        }
        if self.opens(at) {
            return 0.0;
        }
        let is_inside = |&other: &usize| {
            self.tokens[other].contains(char::is_alphabetic)
                && (other == at || !self.opens(other))
                && !self.is_abbreviation(other)
        };
        let words = (0..self.tokens.len()).filter(is_inside).map(|other| self.tokens[other]);
        let capitals = words.clone().filter(|word| has_capital(word) && is_common(word)).count() as f32;
        (1.0 - 3.0 * capitals / words.count().max(1) as f32).max(0.0)
    }

    fn is_abbreviation(&self, at: usize) -> bool {
        let token = self.tokens[at];
        self.tokens.get(at + 1) == Some(&".")
            && text::Case::of(token) != text::Case::Lower
            && !text::is_longer(token, ABBREVIATION)
            && token.starts_with(char::is_uppercase)
    }

    /// Whether what follows so many tokens starts a sentence.
    fn opens(&self, at: usize) -> bool {
        let Some(word) = self.tokens[..at].iter().rposition(|token| token.contains(char::is_alphanumeric)) else {
            return true;
        };
        let marks = &self.tokens[word + 1 + usize::from(word + 1 < at && self.is_abbreviation(word))..at];
        marks.iter().any(|mark| matches!(*mark, "." | "!" | "?" | ":" | "…" | "¿" | "¡"))
    }
}

fn has_capital(token: &str) -> bool {
    token.contains(char::is_uppercase)
}

/// Where `word` stands whole in `sentence`: as it is, or else in another case.
fn find(sentence: &str, word: &str) -> Option<Range<usize>> {
    let is_edge = |at: usize| !(sentence[..at].ends_with(continues_word) && sentence[at..].starts_with(continues_word));
    let in_any_case = |start: usize| {
        let mut rest = sentence[start..].chars();
        let is_same = word.chars().all(|own| rest.next().is_some_and(|c| c.to_lowercase().eq(own.to_lowercase())));
        is_same.then(|| start..sentence.len() - rest.as_str().len())
    };
    let exact = sentence.match_indices(word).map(|(start, _)| start..start + word.len());
    let loose = sentence.char_indices().map(|(start, _)| start).filter(|&start| is_edge(start)).filter_map(in_any_case);
    exact.chain(loose).find(|found| is_edge(found.start) && is_edge(found.end))
}

/// The text near a gap that has `before` and `after` on its sides.
pub fn gapped(before: &str, after: &str) -> String {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH_BYTES))..];
    let after = &after[..after.floor_char_boundary(REACH_BYTES)];
    // The text's own underscores must not pass for the gap.
    [before, after].map(|side| side.replace("__", "_ ")).join(&format!(" {} ", Question::GAP))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_whole_and_in_any_case() {
        let place = Place::find("Les chats, l'Été et été.", Some("chat"));
        assert_eq!((place.at, place.tokens.len()), (None, 7));
        assert_eq!(Place::find("Les chats, l'Été et été.", Some("été")).neighbours(), Some(["et", "."]));
        assert_eq!(Place::find("Voici l'Été", Some("été")).written, Some("Été"));
        assert_eq!(Place::find("a ____ b", None).neighbours(), Some(["a", "b"]));
        assert_eq!(Place::find(&gapped("a___b", "c"), None).neighbours(), Some(["b", "c"]));
    }

    #[test]
    fn capitals_tell_only_inside_a_sentence_that_has_few() {
        let of = |sentence, word| Place::find(sentence, Some(word)).capital(word, |other| !other.ends_with('x'));
        let line = "« Ax voit Bx. Il dort. Cx dx";
        assert_eq!(["Ax", "Bx", "Cx", "dx"].map(|word| of(line, word)), [0.0, 1.0, 0.0, -0.5]);
        assert_eq!(of("Voici M. Bx.", "Bx"), 1.0);
        assert_eq!(of("Der Mann sieht Bx", "Bx"), 0.0);
        assert_eq!(of("ax voit bx", "bx"), 0.0);
    }
}
