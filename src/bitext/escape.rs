//! Moses' eight entities. Moses never decodes them: its models are trained on escaped text.

use std::borrow::Cow;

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
    fn escaping_is_undone_exactly_once() {
        assert_eq!(escape("[é|<'\">]&"), "&#91;é&#124;&lt;&apos;&quot;&gt;&#93;&amp;");
        for text in ["[é|<'\">]&", "&lt;", "R&D &", "&amp;amp;"] {
            assert_eq!(unescape(&escape(text)), text);
        }
        assert_eq!(unescape("R&D &eacute; l&apos;"), "R&D &eacute; l'");
    }
}
