//! Kinds of character, the tokens of a term, and the inputs that need no translation.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

/// Whether `c` belongs to the character before it: a combining mark or a joiner.
pub fn is_mark(c: char) -> bool {
    c >= '\u{300}'
        && (matches!(c, '\u{200c}' | '\u{200d}')
            || GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c)))
}

/// Whether `c` is a letter or a mark on one.
pub fn is_letter(c: char) -> bool {
    c.is_alphabetic() || is_mark(c)
}

/// Whether `c` is a letter, a mark or a digit.
pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || is_mark(c)
}

/// Whether `text` reads the same in any language: a number, punctuation, a URL or a mail address.
pub fn is_copied(text: &str) -> bool {
    let is_address = || {
        text.contains("://")
            || text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."))
            || text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
    };
    !text.contains(char::is_alphabetic) || !text.contains(' ') && is_address()
}

/// The tokens of a term, as slices of it: words, and each other visible character alone.
///
/// An apostrophe ends the word that it follows, so `l'os (droit)` gives `l'`, `os`, `(`, `droit`, `)`.
/// A number keeps its decimal mark.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let mut previous = rest.chars().next()?;
        let mut end = previous.len_utf8();
        if is_word_character(previous) {
            for c in rest[end..].chars() {
                let decimal =
                    matches!(c, '.' | ',') && previous.is_numeric() && rest[end + 1..].starts_with(char::is_numeric);
                let apostrophe = matches!(c, '\'' | '’');
                if is_word_character(c) || decimal || apostrophe {
                    end += c.len_utf8();
                }
                if !is_word_character(c) && !decimal {
                    break;
                }
                previous = c;
            }
        }
        let token;
        (token, rest) = rest.split_at(end);
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_split_at_elision_and_punctuation() {
        let found: Vec<_> = tokens("l'os (sous-cutané) 2,5 mm.").collect();
        assert_eq!(found, ["l'", "os", "(", "sous", "-", "cutané", ")", "2,5", "mm", "."]);
    }

    #[test]
    fn only_language_neutral_text_is_copied() {
        for text in ["3,14", "…", "https://example.org/é", "www.example.org", "a@example.org", "50 %"] {
            assert!(is_copied(text), "{text}");
        }
        for text in ["11ème", "mot", "学生", "amig@s"] {
            assert!(!is_copied(text), "{text}");
        }
    }
}
