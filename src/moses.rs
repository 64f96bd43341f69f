//! Moses' text formats: the rows of a phrase table, and the eight entities.
//!
//! Moses never decodes the entities: its models are trained on escaped text.

use std::borrow::Cow;

/// What separates tokens. A no-break space does not, and a line break would add a line.
pub const SPACES: [char; 4] = [' ', '\t', '\n', '\r'];

/// The tokens of a line or a phrase.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(SPACES).filter(|token| !token.is_empty())
}

/// The fields of `la maison ||| the house ||| 0.5 0.32 1 0.56 ||| 0-0 1-1 ||| 2 1 1`. Those it lacks are empty.
#[derive(Clone, Copy, Debug)]
pub struct TableRow<'a> {
    /// Escaped tokens.
    pub source: &'a str,
    /// Likewise.
    pub target: &'a str,
    /// Usually p(source|target), its lexical weight, p(target|source) and its lexical weight.
    pub scores: &'a str,
    /// Pairs of a source and a target position.
    pub links: &'a str,
    /// Of the target, the source and the pair.
    pub counts: &'a str,
}

impl<'a> TableRow<'a> {
    /// Splits a line, if it has two fields or more.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (mut bars, mut start) = (memchr::memchr_iter(b'|', line.as_bytes()), 0);
        let mut field = || {
            let rest = line.get(start..)?;
            let end = bars.find(|&bar| bar >= start && line[bar..].starts_with("|||")).unwrap_or(line.len());
            let field = &rest[..end - start];
            start = end + 3;
            Some(field.trim_matches(SPACES))
        };
        let (source, target) = (field()?, field()?);
        let [scores, links, counts] = [(); 3].map(|()| field().unwrap_or_default());
        Some(Self { source, target, scores, links, counts })
    }
}

const ENTITIES: [(char, &str); 8] = [
    ('&', "&amp;"),
    ('|', "&#124;"),
    ('<', "&lt;"),
    ('>', "&gt;"),
    ('\'', "&apos;"),
    ('"', "&quot;"),
    ('[', "&#91;"),
    (']', "&#93;"),
];

/// Plain text as Moses needs it. For text that may be escaped already, [`unescape`] it first.
pub fn escape(text: &str) -> Cow<'_, str> {
    let entity = |c: char| ENTITIES.iter().find(|entity| entity.0 == c).map(|entity| entity.1);
    if !text.contains(|c| entity(c).is_some()) {
        return text.into();
    }
    text.char_indices().map(|(at, c)| entity(c).unwrap_or(&text[at..at + c.len_utf8()])).collect()
}

/// Undoes [`escape`], once: `&amp;lt;` gives `&lt;`.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('&') {
        let (c, entity) = *ENTITIES.iter().find(|entity| rest[at..].starts_with(entity.1)).unwrap_or(&('&', "&"));
        plain.push_str(&rest[..at]);
        plain.push(c);
        rest = &rest[at + entity.len()..];
    }
    (plain + rest).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_may_lack_its_later_fields() {
        let fields =
            |line| TableRow::parse(line).map(|row| [row.source, row.target, row.scores, row.links, row.counts]);
        assert_eq!(fields("a|b c ||| d ||| 1 ||| 0-0 ||| 2 1 1 ||| |||"), Some(["a|b c", "d", "1", "0-0", "2 1 1"]));
        assert_eq!(fields("é|||"), Some(["é", "", "", "", ""]));
        assert_eq!(fields("a || b"), None);
    }

    #[test]
    fn escaping_is_undone_exactly_once() {
        assert_eq!(escape("[é|<'\">]&"), "&#91;é&#124;&lt;&apos;&quot;&gt;&#93;&amp;");
        for text in ["[é|<'\">]&", "&lt;", "R&D &", "&amp;amp;"] {
            assert_eq!(unescape(&escape(text)), text);
        }
        assert_eq!(unescape("R&D &eacute; l&apos;"), "R&D &eacute; l'");
    }
}
