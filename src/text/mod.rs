//! Normalisation, case and tokens, shared by building and by querying.
//!
//! A form has a *surface*, which is [`clean`] and is what users get back, and a *key*, which is what
//! is looked up: ` L’Été ` has the surface `L’Été` and the key `l'été`.

mod case;
mod clauses;
mod clitics;
mod language;
mod marks;
mod mask;
pub(crate) mod protected;
mod shortcut;
mod symbol;
mod token;

use std::borrow::Cow;

pub use case::{Case, Casing};
pub(crate) use clauses::clauses;
pub use clitics::Clitics;
use icu_normalizer::ComposingNormalizerBorrowed;
pub(crate) use language::{Fit, Language};
pub use language::{canonical_language, same_language};
pub use marks::Marks;
pub(crate) use marks::closes_its_quotations;
pub(crate) use mask::{Mask, PLACEHOLDER, is_placeholder, placeholder_kind};
pub use protected::protected_spans;
pub use shortcut::Shortcut;
pub(crate) use symbol::{
    HYPHEN, Likeness, SPACE, Symbol, base_letter, common_prefix, common_suffix, is_digit, is_separator, string, symbols,
};
pub(crate) use token::{continues_word, plain_tokens, segments};
pub use token::{is_copied, is_letter, is_mark, is_unspaced, is_word_character, tokens};

/// The spaces at which a line does not break, and the marks that typographers put one after, and before.
pub(crate) const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];
pub(crate) const HELD_AFTER: [char; 2] = ['«', '‹'];
pub(crate) const HELD_BEFORE: [char; 6] = ['»', '›', ':', ';', '!', '?'];

/// Composes accents, trims, makes each run of white space one space, and drops invisible debris.
///
/// Joiners stay: Persian and the Indic scripts spell with them. So does a no-break space that holds a mark to its word.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    // Most text is plain ASCII, and the readers spend a fifth of their time here otherwise.
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && !text.contains("  ") {
        return text.into();
    }
    let is_debris = |c: char| {
        c.is_control() && !c.is_whitespace()
            || matches!(
                c,
                '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{fdd0}'..='\u{fdef}' | '\u{feff}'
            )
    };
    let composer = ComposingNormalizerBorrowed::new_nfc();
    if !text.contains("  ") && !text.contains(|c: char| is_debris(c) || c != ' ' && c.is_whitespace()) {
        return composer.normalize(text);
    }
    let visible = text.replace(is_debris, "");
    let (mut spaced, mut done) = (String::with_capacity(visible.len()), 0);
    for word in visible.split_whitespace() {
        let place = place(&visible, word);
        let holds_mark = spaced.ends_with(HELD_AFTER) || word.starts_with(HELD_BEFORE);
        let kept = visible[done..place.start].chars().find(|c| holds_mark && NO_BREAK.contains(c));
        spaced.extend((!spaced.is_empty()).then_some(kept.unwrap_or(' ')));
        spaced += word;
        done = place.end;
    }
    composer.normalize(&spaced).into_owned().into()
}

/// Whether `text` has more than so many characters. It reads no further than that.
pub fn is_longer(text: &str, characters: usize) -> bool {
    text.len() > characters && text.chars().nth(characters).is_some()
}

/// The bytes that `part`, which is a slice of `text`, takes in it.
pub(crate) fn place(text: &str, part: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Makes curly apostrophes straight, and no-break spaces plain.
pub fn straighten(text: &str) -> Cow<'_, str> {
    const CURLY: [char; 3] = ['’', '‘', 'ʼ'];
    match text.is_ascii() || !text.contains(|c| CURLY.contains(&c) || NO_BREAK.contains(&c)) {
        true => text.into(),
        false => text.replace(CURLY, "'").replace(NO_BREAK, " ").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mess_is_cleaned() {
        assert_eq!(clean("\u{feff} e\u{301}te\u{301}\u{a0}\t chaud\u{200b} "), "été chaud");
        assert_eq!(clean("a\u{a0}b \u{202f}: «\u{a0}c »\u{a0}"), "a b\u{202f}: «\u{a0}c »");
        assert_eq!(clean("می\u{200c}روم"), "می\u{200c}روم");
    }
}
