//! Cuts words into an encoder's tokens.

use std::cmp::Ordering;
use std::path::Path;

use tokenizers::Tokenizer;

use crate::{Error, Result};

/// What WordPiece and SentencePiece make of text that they cannot spell.
const UNKNOWN: [&str; 2] = ["[UNK]", "<unk>"];
/// The most tokens of a text that are read, which bounds its cost.
const LONGEST: usize = 24;

pub type Tokens = Vec<u32>;

pub struct Reader(Tokenizer);

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        let mut tokenizer = Tokenizer::from_bytes(bytes).map_err(|problem| Error::file(path, problem))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|problem| Error::file(path, problem))?;
        Ok(Self(tokenizer))
    }

    /// The tokens that are whole words, in the order of their numbers, which is roughly that of their frequency.
    pub fn words(&self) -> Vec<(String, u32)> {
        let mut tokens: Vec<(String, u32)> = self.0.get_vocab(false).into_iter().collect();
        tokens.sort_unstable_by_key(|token| token.1);
        // SentencePiece marks a word's start, and WordPiece its other parts.
        let mark = if tokens.iter().any(|token| token.0.starts_with("##")) { "" } else { "▁" };
        let words = tokens.iter().filter_map(|(text, token)| Some((text.strip_prefix(mark)?.to_owned(), *token)));
        words.filter(|(word, _)| !word.is_empty() && word.chars().all(crate::text::is_letter)).collect()
    }

    /// The one or two ways to read a key, which has lost its case.
    ///
    /// The encoder knows names and German nouns only with a capital, and then cuts them into fewer tokens. Where the
    /// count does not tell, the language's `capitals` do; and if the cuts then differ, each may hold a piece of the sense.
    pub fn readings(&self, key: &str, capitals: bool) -> Result<Vec<Tokens>> {
        let mut letters = key.chars();
        let capitalised: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let (small, capital) = (self.tokens(key)?, self.tokens(&capitalised)?);
        let is_unknown = UNKNOWN.iter().filter_map(|name| self.0.token_to_id(name)).any(|id| capital.contains(&id));
        let differences = small.iter().zip(&capital).filter(|(small, capital)| small != capital).count();
        Ok(match capital.len().cmp(&small.len()) {
            _ if is_unknown => vec![small],
            Ordering::Equal if capitals && differences > 1 => vec![capital, small],
            Ordering::Equal if capitals => vec![capital],
            Ordering::Less => vec![capital],
            _ => vec![small],
        })
    }

    fn tokens(&self, text: &str) -> Result<Tokens> {
        let encoded = self.0.encode_fast(text, true);
        let encoded =
            encoded.map_err(|problem| Error::Invalid(format!("the encoder's tokenizer failed: {problem}")))?;
        let mut tokens = encoded.get_ids().to_vec();
        let last = tokens.pop().ok_or_else(|| Error::Invalid("the encoder's tokenizer gave no token".into()))?;
        tokens.truncate(LONGEST - 1);
        tokens.push(last);
        Ok(tokens)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_word_is_read_in_the_case_that_the_encoder_knows_best() {
        let tokens: Vec<&str> =
            "[UNK] Paris par ##is gut Gu ##t ab Ab ##fall richt ##ern Richter ##n ß".split(' ').collect();
        let numbers: serde_json::Map<_, _> =
            tokens.iter().zip(0..).map(|(&token, at)| (token.into(), json!(at))).collect();
        let model = json!({"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": numbers});
        let reader = Reader(json!({"version": "1.0", "added_tokens": [], "model": model}).to_string().parse().unwrap());
        let read = |key: &str, capitals: bool| {
            let spell = |text: Tokens| Vec::from_iter(text.iter().map(|&token| tokens[token as usize])).join(" ");
            Vec::from_iter(reader.readings(key, capitals).unwrap().into_iter().map(spell)).join(", ")
        };
        for (key, expected) in [
            ("paris", ["Paris", "Paris"]),
            ("gut", ["gut", "gut"]),
            ("ß", ["ß", "ß"]),
            ("abfall", ["ab ##fall", "Ab ##fall"]),
            ("richtern", ["richt ##ern", "Richter ##n, richt ##ern"]),
        ] {
            assert_eq!([false, true].map(|capitals| read(key, capitals)), expected);
        }
    }
}
