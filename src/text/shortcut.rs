//! The mark that gives a label its keyboard shortcut: `_Save`, `E&xit`, `~Open`, or `保存(_S)`.

use super::protected::spans;
use super::{is_unspaced, is_word_character};

const MARKS: [char; 3] = ['_', '&', '~'];

/// A mark, and the letter that it stood before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut {
    mark: char,
    letter: char,
}

impl Shortcut {
    /// The text without its shortcut, if it plainly has one. `file_name` and `R&D` have none.
    pub fn take(text: &str) -> Option<(String, Self)> {
        Self::take_where(text, |_| false)
    }

    /// The same, where `is_marked` settles a word that may as well be an identifier, such as `te_mplate`.
    pub fn take_where(text: &str, is_marked: impl Fn(&str) -> bool) -> Option<(String, Self)> {
        text.match_indices(MARKS).take(8).find_map(|(at, _)| Self::take_at(text, at, &is_marked))
    }

    fn take_at(text: &str, at: usize, is_marked: &impl Fn(&str) -> bool) -> Option<(String, Self)> {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let letter = after.chars().next().filter(|c| c.is_alphanumeric())?;
        let shortcut = Self { mark: text.as_bytes()[at].into(), letter };
        let is_in_word = |c: char| is_word_character(c) || MARKS.contains(&c);
        let (start, end) =
            (before.trim_end_matches(is_in_word).len(), text.len() - after.trim_start_matches(is_in_word).len());
        let (word, front) = (&text[start..end], &text[start..at]);
        let is_in_code = spans(text)
            .iter()
            .any(|span| span.range.contains(&at) && (span.range.start < start || span.range.end > end));
        if is_in_code || word.matches(MARKS).count() > 1 {
            return None;
        }
        if let (Some(label), Some(rest)) = (before.strip_suffix('('), after[letter.len_utf8()..].strip_prefix(')')) {
            return Some((format!("{}{rest}", label.trim_end()), shortcut));
        }
        let is_plain = match front.is_empty() {
            true => shortcut.mark != '~' || letter.is_uppercase(),
            // `Tool_box` and `E&xit` are labels; `Boa_Vista` and `AT&T` are not.
            false => {
                letter.is_lowercase()
                    && (shortcut.mark != '_' || front.starts_with(char::is_uppercase) || !word.is_ascii())
            }
        };
        (is_plain || is_marked(word)).then(|| (format!("{before}{after}"), shortcut))
    }

    /// Marks the same letter in a translation, or else its first. A script with no keys of its own gets `(_S)`.
    pub fn put(&self, translation: &str) -> String {
        self.put_preferring(translation, None, translation.len())
    }

    /// Its letter, in lower case.
    pub(crate) fn key(self) -> char {
        self.letter.to_lowercase().next().unwrap_or(self.letter)
    }

    /// The same, unless there is a letter at the `preferred` byte. `(_S)` goes to `end`.
    pub(crate) fn put_preferring(&self, translation: &str, preferred: Option<usize>, end: usize) -> String {
        let protected = spans(translation);
        let letters = translation.char_indices().filter(|&(at, c)| {
            c.is_alphanumeric() && !is_unspaced(c) && !protected.iter().any(|span| span.range.contains(&at))
        });
        let same = letters.clone().filter(|(_, c)| c.to_lowercase().eq(self.letter.to_lowercase()));
        let initial = same.clone().find(|&(at, _)| !translation[..at].ends_with(is_word_character));
        let has_keys = !translation.contains(|c| is_unspaced(c) || matches!(c, '가'..='힣'));
        let preferred = letters.clone().find(|&(at, _)| Some(at) == preferred);
        match preferred.or(initial).or(same.clone().next()).or(letters.clone().next().filter(|_| has_keys)) {
            Some((at, _)) => format!("{}{}{}", &translation[..at], self.mark, &translation[at..]),
            None => {
                format!("{}({}{}){}", &translation[..end], self.mark, self.letter.to_uppercase(), &translation[end..])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_lose_their_marks_and_code_keeps_its_own() {
        let labels = [
            ("_Save", "Save"),
            ("E&xit", "Exit"),
            ("New Tool_box", "New Toolbox"),
            ("保存(_S)…", "保存…"),
            ("Ré_péter %s", "Répéter %s"),
            ("_Open file_name", "Open file_name"),
        ];
        for (marked, plain) in labels {
            assert_eq!(Shortcut::take(marked).expect(marked).0, plain);
        }
        for text in ["file_name", "R&D", "a & b", "&amp;", "__init__", "~/bin", "~5", "%(_x)s", "Boa_Vista", "/a/_b"] {
            assert_eq!(Shortcut::take(text), None, "{text}");
        }
        assert_eq!(Shortcut::take_where("as te_mplate", |word| word == "te_mplate").unwrap().0, "as template");
    }

    #[test]
    fn the_mark_goes_to_the_same_letter_and_never_into_a_placeholder() {
        let shortcut = Shortcut::take("_Save").unwrap().1;
        let marked = ["Alles speichern", "Enregistrer", "%s öffnen", "保存"].map(|text| shortcut.put(text));
        assert_eq!(marked, ["Alles _speichern", "Enregi_strer", "%s _öffnen", "保存(_S)"]);
    }
}
