//! From a model's answer to what a decoder is offered.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use crate::text::{self, Casing};
use crate::translation::{Method, Status};
use crate::{Options, Translation};

/// The chance that a word stays, where the model does not think it worth a mention.
const SLIGHT: f32 = 0.002;
/// A spoiled name does more harm than an untranslated word, so the odds of staying count this many times;
/// and more in lower-cased text, where no capital shows a name, unless the offers become phrases with weights of their own.
const CAUTION: f32 = 1.7;
const BLIND_CAUTION: f32 = 5.0;
/// Translations with less than this share of the best offer's probability are left out.
const CUT_OFF: f32 = 0.05;

/// The case of a decoder's models.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, IntoStaticStr, EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum DecoderCase {
    /// Candidates follow the decoder's phrase table or, without one, are in lower case when the line is.
    #[default]
    Auto,
    /// All in lower case. `annotate` also lowers the input, after reading its capitals.
    Lower,
    /// Candidates keep the capitals that the lexicon gives them.
    Keep,
}

impl DecoderCase {
    /// Whether candidates are lowered, with only `line` to go by.
    pub(super) fn lowers(self, line: &str) -> bool {
        self == Self::Lower || self == Self::Auto && !line.contains(char::is_uppercase)
    }
}

/// What a decoder may write for a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// Unescaped and never empty.
    pub text: String,
    pub probability: f32,
    /// Whether it is the word itself.
    pub stays: bool,
    /// What the word before it must then become.
    pub preceded_by: Option<String>,
}

impl Offer {
    pub fn itself(word: &str, probability: f32) -> Self {
        Self { text: word.into(), probability, stays: true, preceded_by: None }
    }
}

/// Makes offers in one language.
#[derive(Clone, Debug)]
pub struct Offers {
    target: Casing,
    top: usize,
    blind_caution: f32,
}

impl Offers {
    /// Will offer up to `top` translations, and the word itself.
    pub fn new(target: &str, top: usize) -> Self {
        Self { target: Casing::new(target), top, blind_caution: BLIND_CAUTION }
    }

    /// For offers that become [phrases](super::phrases).
    pub fn for_phrases(self) -> Self {
        Self { blind_caution: CAUTION, ..self }
    }

    /// What to ask the model: enough candidates to see how it rates the word itself.
    pub fn options(&self) -> Options {
        Options { top: self.top.max(10), ..Options::default() }
    }

    /// Whether a word is worth asking about.
    pub fn concerns(&self, word: &str) -> bool {
        !text::is_copied(word)
            && !text::is_longer(word, self.options().max_characters)
            && text::protected_spans(word).is_empty()
    }

    /// The offers for `word`, best first and with itself among them, or none if it had best be left alone.
    ///
    /// `translation` is the answer for it in running text. With `lower`, translations are put in lower case.
    pub fn of(&self, word: &str, translation: &Translation, lower: bool) -> Vec<Offer> {
        // A token such as `a|b`, `[x]` or `md5sum` is no word to guess at.
        let is_spelling = |c| text::is_word_character(c) || "'’-‐.· ".contains(c);
        let has_inner_digit = word.trim_matches(char::is_numeric).contains(char::is_numeric);
        if translation.status != Status::Known && (has_inner_digit || !word.chars().all(is_spelling)) {
            return Vec::new();
        }
        let (key, mut itself, mut offers) = (self.target.key(word), Offer::itself(word, SLIGHT), Vec::<Offer>::new());
        let caution = if lower && !word.contains(char::is_uppercase) { self.blind_caution } else { CAUTION };
        for candidate in translation.candidates.iter().filter(|candidate| candidate.confidence > 0.0) {
            let text = text::clean(&candidate.text);
            let text = if lower { self.target.lower(&text) } else { text };
            let (probability, preceded_by) = (candidate.confidence, candidate.preceded_by.clone());
            if candidate.method == Method::Copy || self.target.key(&text) == key {
                itself.probability =
                    (caution * probability / (1.0 + (caution - 1.0) * probability)).max(itself.probability);
            } else if !text.is_empty() && offers.iter().all(|offer| offer.text != text) {
                offers.push(Offer { text: text.into(), probability, stays: false, preceded_by });
            }
        }
        let least = CUT_OFF * offers.iter().map(|offer| offer.probability).fold(itself.probability, f32::max);
        offers.retain(|offer| offer.probability >= least);
        offers.truncate(self.top);
        if !offers.is_empty() {
            offers.push(itself);
            offers.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        }
        offers
    }
}

/// Whether each of the `words` of `line`, given as byte ranges in order, touches a span that is not language.
pub fn protected(line: &str, words: impl Iterator<Item = Range<usize>>) -> Vec<bool> {
    let spans = text::protected_spans(line);
    let is_protected = |word: Range<usize>| {
        spans.get(spans.partition_point(|span| span.end <= word.start)).is_some_and(|span| span.start < word.end)
    };
    words.map(is_protected).collect()
}

/// A probability in three digits, and never 0.
pub fn figure(probability: f32) -> String {
    if (0.1..10.0).contains(&probability) {
        format!("{probability:.3}")
    } else {
        format!("{:.2e}", probability.max(1e-30))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::translation::Candidate;

    pub fn inferred(candidates: &[(&str, f32)]) -> Translation {
        let candidate = |&(text, confidence): &(&str, f32)| Candidate::new(text, confidence, Method::Analogy);
        Translation {
            candidates: candidates.iter().map(candidate).collect(),
            ..Translation::empty("", Status::Inferred)
        }
    }

    fn texts(word: &str, candidates: &[(&str, f32)]) -> Vec<String> {
        Offers::new("en", 5).of(word, &inferred(candidates), true).into_iter().map(|offer| offer.text).collect()
    }

    #[test]
    fn a_confident_translation_leads_and_the_word_is_still_offered() {
        let candidates = [("Garden", 0.8), ("garden", 0.1), ("yard", 0.1), (" ", 0.1), ("guard", 0.001)];
        assert_eq!(texts("gärtchen", &candidates), ["garden", "yard", "gärtchen"]);
    }

    #[test]
    fn a_word_stays_more_readily_where_no_capital_could_show_a_name() {
        let first =
            |word, lower| Offers::new("en", 5).of(word, &inferred(&[("field", 0.5), (word, 0.2)]), lower)[0].stays;
        assert_eq!([first("feld", true), first("feld", false), first("Feld", true)], [true, false, false]);
    }

    #[test]
    fn no_guess_spoils_a_code() {
        assert!(texts("md5sum", &[("md5sums", 0.9)]).is_empty());
    }
}
