//! The marks around a term, which are set aside while it is translated: a final colon or ellipsis, quotation marks,
//! brackets or a tag around all of it, and a placeholder that is merely appended, as in `Cannot save: %s`.

use super::protected::{Kind, Span, spans};

/// What may end a term and what may start it, without a partner.
const FINAL: &str = ":.,;!?…：。，；！？、؟،।";
const INITIAL: &str = "¿¡•…";
/// Each opening mark, with the marks that close it.
const BRACKETS: [(char, &str); 5] = [('(', ")"), ('[', "]"), ('（', "）"), ('*', "*"), ('<', ">")];
pub(super) const QUOTES: [(char, &str); 11] = [
    ('"', "\""),
    ('\'', "'"),
    ('‚', "‘’"),
    ('“', "”"),
    ('”', "”"),
    ('„', "“”"),
    ('‘', "’"),
    ('«', "»"),
    ('»', "«"),
    ('‹', "›"),
    ('「', "」"),
];

/// Whether each quotation in a text is closed. Single marks are not looked at, since they are apostrophes too.
pub fn closes_its_quotations(text: impl Iterator<Item = char>) -> bool {
    let mut open: Vec<&str> = Vec::new();
    for mark in text.filter(|&c| c == '"' || c >= '«' && !c.is_alphabetic() && !"‘’‚".contains(c)) {
        if open.last().is_some_and(|closing| closing.contains(mark)) {
            open.pop();
        } else if let Some(&(_, closing)) = QUOTES.iter().find(|pair| pair.0 == mark) {
            open.push(closing);
        } else if QUOTES.iter().any(|pair| pair.1.contains(mark)) {
            return false;
        }
    }
    open.is_empty()
}

/// A text taken apart. The three parts add up to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks<'a> {
    /// The marks before the term.
    pub before: &'a str,
    /// The term, which is all of the text if that is nothing but marks.
    pub term: &'a str,
    /// The marks after it.
    pub after: &'a str,
}

impl<'a> Marks<'a> {
    /// Finds the marks around `text`.
    pub fn around(text: &'a str) -> Self {
        if text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric) {
            return Self::none(text);
        }
        let (spans, mut term) = (spans(text), 0..text.len());
        let mut inside = &spans[..];
        while let Some((front, back)) = outermost(&text[term.clone()], term.start, &mut inside) {
            term = term.start + front..term.end - back;
        }
        match term.is_empty() {
            true => Self::none(text),
            false => Self { before: &text[..term.start], term: &text[term.clone()], after: &text[term.end..] },
        }
    }

    /// Takes a placeholder that follows `text` after a colon or in brackets for a mark, if there is one.
    pub(crate) fn appendix(text: &'a str) -> Option<Self> {
        let mut spans = text.contains([':', '：', '(', '（']).then(|| spans(text))?;
        let last = spans.pop()?;
        let front = text[..last.range.start].trim_end();
        let label = match &text[last.range.end..] {
            // The colon of `%d:%d` is part of one figure.
            "" if spans.last().is_some_and(|span| span.range.end + 1 == last.range.start) => return None,
            "" => front.strip_suffix([':', '：'])?,
            ")" | "）" => front.strip_suffix(['(', '（'])?,
            _ => return None,
        };
        let term = label.trim_end();
        (matches!(last.kind, Kind::Sequential | Kind::Named) && !super::is_copied(term)).then(|| Self {
            before: "",
            term,
            after: &text[term.len()..],
        })
    }

    /// Takes all of `text` for the term.
    pub fn none(text: &'a str) -> Self {
        Self { before: "", term: text, after: "" }
    }

    /// Whether there is no mark.
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

/// The bytes of the outermost marks at each end of `text`, which starts at `offset` and holds the `spans`.
fn outermost(text: &str, offset: usize, spans: &mut &[Span]) -> Option<(usize, usize)> {
    let (first, last) = (text.chars().next()?, text.chars().next_back()?);
    let opening = spans.first().filter(|span| span.range.start == offset);
    let closing = spans.last().filter(|span| span.range.end == offset + text.len());
    if closing.is_none() && (last.is_whitespace() || FINAL.contains(last)) {
        return Some((0, last.len_utf8()));
    }
    if opening.is_none() && (first.is_whitespace() || INITIAL.contains(first)) {
        return Some((first.len_utf8(), 0));
    }
    if let Some(dots) = text.strip_prefix("...").map(|rest| text.len() - rest.len()).filter(|_| opening.is_none()) {
        return Some((dots, 0));
    }
    if let (Some(opening), Some(closing), [_, inner @ .., _]) = (opening, closing, *spans) {
        let mut depths = inner.iter().scan(0, |depth, span| {
            *depth += i32::from(span.kind == Kind::OpeningTag) - i32::from(span.kind == Kind::ClosingTag);
            Some(*depth)
        });
        let encloses =
            (opening.kind, closing.kind) == (Kind::OpeningTag, Kind::ClosingTag) && depths.all(|depth| depth >= 0);
        return encloses.then(|| {
            *spans = inner;
            (opening.range.len(), closing.range.len())
        });
    }
    let inner = text.get(first.len_utf8()..text.len() - last.len_utf8())?;
    let is_pair = BRACKETS.iter().chain(&QUOTES).any(|&(open, close)| first == open && close.contains(last));
    (is_pair && opening.or(closing).is_none() && !inner.contains([first, last]))
        .then_some((first.len_utf8(), last.len_utf8()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_set_aside_only_if_they_stand_around_the_whole() {
        for shown in [
            "|Haus|,",
            "|Nom du dossier| :",
            "|Select Certificate|…",
            "<f0>|Haus|</f0>.",
            "<b><i>(|new|)</i></b>",
            "« |maison| »",
            "¿|Qué|?",
            "|Open “%s”|...",
            "|(a) or (b)|",
            "|<b>a</b> or <b>b</b>|",
            "|Tom &amp;|",
            "|patients'|",
            "|?!|",
        ] {
            let text = shown.replace('|', "");
            let Marks { before, term, after } = Marks::around(&text);
            assert_eq!([before, term, after].join("|"), shown);
        }
    }

    #[test]
    fn a_quotation_is_closed_by_its_own_partner() {
        let is_closed = |text: &str| closes_its_quotations(text.chars());
        assert!(["« a “b” »", "»a« „b“", "\"a\" l’eau", "「a」"].into_iter().all(is_closed));
        assert!(!["« a", "«« a", "« a « b", "a」", "“a\""].into_iter().any(is_closed));
    }

    #[test]
    fn only_a_placeholder_after_a_colon_or_in_brackets_is_an_appendix() {
        let appendix = |text| Marks::appendix(text).map(|marks| marks.after);
        assert_eq!(["Open %s: %s", "Échec : {0}", "其他（%d）"].map(appendix), [": %s", " : {0}", "（%d）"].map(Some));
        assert_eq!(["%s: %s", "Open %s", "See: <b>", "Page (%d of 5)", "Name: %s only"].map(appendix), [None; 5]);
        assert_eq!(appendix("Group rows %d:%d"), None);
    }
}
