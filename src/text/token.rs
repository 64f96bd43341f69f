//! Kinds of character, and the one way in which text is cut into tokens.
//!
//! A word keeps its marks, joiners, inner hyphens and apostrophes. Whether an apostrophe joins two words (`l'eau`)
//! or is a letter (`ng'ombe`) is then decided from a whole text, by [`Clitics`](super::Clitics).

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use icu_segmenter::WordSegmenter;

use super::protected::spans;

pub(super) const APOSTROPHES: [char; 3] = ['\'', '’', '‘'];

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

/// Whether `c` would join a word that stood beside it.
pub fn continues_word(c: char) -> bool {
    is_word_character(c) && !is_unspaced(c)
}

/// Whether `c` is of a script that puts no spaces between its words.
pub fn is_unspaced(c: char) -> bool {
    use Script as S;
    c >= '\u{e00}'
        && (c == 'ー'
            || [S::Han, S::Hiragana, S::Katakana, S::Thai, S::Lao, S::Khmer, S::Myanmar]
                .contains(&CodePointMapData::<Script>::new().get(c)))
}

/// Whether `text` reads the same in any language: it has no letter outside its protected spans.
pub fn is_copied(text: &str) -> bool {
    let mut done = 0;
    let mut between =
        spans(text).into_iter().map(|span| &text[std::mem::replace(&mut done, span.range.end)..span.range.start]);
    !between.any(|prose| prose.contains(char::is_alphabetic)) && !text[done..].contains(char::is_alphabetic)
}

/// The tokens of clean text, as slices of it: protected spans, words, numbers, and each other visible character alone.
///
/// Scripts without spaces are cut into words by ICU's dictionaries.
pub fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut done) = (Vec::with_capacity(text.len() / 4), 0);
    for span in spans(text) {
        tokens.extend(plain_tokens(&text[done..span.range.start]).flat_map(segments));
        done = span.range.end;
        tokens.push(&text[span.range]);
    }
    tokens.extend(plain_tokens(&text[done..]).flat_map(segments));
    if text.contains(APOSTROPHES) { without_quotation_marks(tokens) } else { tokens }
}

/// The tokens of text that has no protected span. A run of a script without spaces is one token.
pub(crate) fn plain_tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let token;
        (token, rest) = rest.split_at(token_length(rest)?);
        Some(token)
    })
}

/// The words of a token, which is one word unless its script has no spaces.
pub(crate) fn segments(token: &str) -> impl Iterator<Item = &str> {
    let is_run = token.starts_with(is_unspaced);
    let inner = is_run.then(|| WordSegmenter::new_dictionary(Default::default()).segment_str(token).skip(1));
    let mut start = 0;
    let ends = inner.into_iter().flatten().chain((!is_run).then_some(token.len()));
    ends.map(move |end| &token[std::mem::replace(&mut start, end)..end])
}

fn token_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().peekable();
    let (_, mut previous) = characters.next()?;
    let unspaced = is_unspaced(previous);
    let is_inside = |c: char| is_mark(c) || c.is_alphanumeric() && is_unspaced(c) == unspaced;
    let opens_word = APOSTROPHES.contains(&previous)
        && characters.peek().is_some_and(|next| next.1.is_alphabetic() && is_inside(next.1));
    if !is_word_character(previous) && !opens_word {
        return Some(previous.len_utf8());
    }
    while let Some((at, c)) = characters.next() {
        let mut next = || characters.peek().map_or(' ', |next| next.1);
        let continues = is_inside(c)
            || !unspaced
                && match c {
                    '\'' | '’' | '‘' => is_word_character(previous),
                    '-' | '\u{2010}' | '\u{2011}' | '_' | '·' => is_inside(next()),
                    '.' | ',' | ':' => previous.is_numeric() && next().is_numeric(),
                    _ => false,
                };
        if !continues {
            return Some(at);
        }
        previous = c;
    }
    Some(text.len())
}

/// Makes tokens of the apostrophes that open a word and close a later one, since those are quotation marks.
fn without_quotation_marks(words: Vec<&str>) -> Vec<&str> {
    let (mut tokens, mut opened) = (Vec::<&str>::with_capacity(words.len() + 2), None);
    for token in words {
        let inner = token.strip_prefix(APOSTROPHES).filter(|inner| !inner.is_empty());
        if inner.is_some() {
            opened = Some(tokens.len());
        }
        tokens.push(token);
        if inner.unwrap_or(token).ends_with(APOSTROPHES)
            && let Some(first) = opened.take()
        {
            let (quote, word) = tokens[first].split_at(tokens[first].ceil_char_boundary(1));
            tokens.splice(first..=first, [quote, word]);
            let last = tokens.pop().expect("one was just pushed");
            let (word, quote) = last.split_at(last.floor_char_boundary(last.len() - 1));
            tokens.extend([word, quote].into_iter().filter(|token| !token.is_empty()));
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spaced(line: &str) -> String {
        tokens(line).join(" ")
    }

    #[test]
    fn words_stay_whole() {
        for text in
            ["ng'ombe", "ọ̀rọ̀", "می\u{200c}روم", "हिन्दी", "k'ok'", "'yan", "peut-être", "col·lecció", "3,5", "%s"]
        {
            assert_eq!(spaced(&format!("({text}).")), format!("( {text} ) ."));
        }
        assert_eq!(
            spaced("see https://example.org/a?b=c, or a.b@example.org."),
            "see https://example.org/a?b=c , or a.b@example.org ."
        );
    }

    #[test]
    fn paired_apostrophes_are_quotation_marks() {
        assert_eq!(spaced("‘one’ and 'two ng'ombe' or 'three.'"), "‘ one ’ and ' two ng'ombe ' or ' three . '");
    }

    #[test]
    fn scripts_without_spaces_are_cut_into_words() {
        assert_eq!(spaced("删除PNG文件%s。"), "删除 PNG 文件 %s 。");
        assert_eq!(spaced("ファイルを保存"), "ファイル を 保存");
        assert_eq!(spaced("ภาษาไทยง่าย"), "ภาษา ไทย ง่าย");
    }

    #[test]
    fn only_language_neutral_text_is_copied() {
        for text in ["3,14", "…", "https://example.org/é", "www.example.org", "a@example.org", "50 %", "%s: %d"] {
            assert!(is_copied(text), "{text}");
        }
        for text in ["11ème", "mot", "学生", "amig@s", "%s KB"] {
            assert!(!is_copied(text), "{text}");
        }
    }
}
