//! A pair as the engine learns it: without its shortcut and the marks around it, and with its protected spans masked.
//!
//! `_Copy %s:` → `_Copier %s :` is learned as `Copy ①` → `Copier ①`.

use std::borrow::Cow;

use crate::text::{self, Marks, Mask, Shortcut};

pub struct Bare<'a> {
    pub source: Cow<'a, str>,
    pub target: Cow<'a, str>,
    /// False if its sides have different placeholders, or nothing else. Then they are not masked.
    pub teaches: bool,
}

impl<'a> Bare<'a> {
    pub fn of(source: &'a str, target: &'a str) -> Self {
        let is_plain = |text: &str| text.chars().all(|c| c == ' ' || c.is_alphabetic() && !c.is_ascii_uppercase());
        let is_simple =
            |text: &str| text.split(' ').all(|word| is_plain(word.strip_prefix(char::is_uppercase).unwrap_or(word)));
        if is_simple(source) && is_simple(target) {
            return Self { source: source.into(), target: target.into(), teaches: true };
        }
        let Some((source, _)) = Shortcut::take(source) else {
            // Where the source's shortcut passes for code, as in `/Help/_About`, the target's would be learned as a letter.
            let is_marked =
                source.contains('_') && Shortcut::take_where(target, |word| !source.contains(word)).is_some();
            let bare = Self::unmarked(source, target);
            return Self { teaches: bare.teaches && !is_marked, ..bare };
        };
        let target = Shortcut::take_where(target, |word| !source.contains(word))
            .map_or_else(|| target.into(), |(target, _)| target);
        let Bare { source, target, teaches } = Bare::unmarked(&source, &target);
        Self { source: source.into_owned().into(), target: target.into_owned().into(), teaches }
    }

    fn unmarked(source: &'a str, target: &'a str) -> Self {
        let terms = marks(source, target).map(|marks| marks.term);
        let [source, target] = appendices(terms).map_or(terms, |both| both.map(|marks| marks.term));
        let (from, to) = (Mask::of(source), Mask::of(target));
        let is_code = !from.is_empty() && text::is_copied(source);
        match from.masked().zip(from.masked_translation(&to)).filter(|_| !is_code) {
            Some((source, target)) => Self { source, target, teaches: true },
            None => Self {
                source: source.into(),
                target: target.into(),
                teaches: !is_code && from.is_prose() && to.is_prose(),
            },
        }
    }
}

/// The marks around each side of a pair. They belong to a term if only one side has any, as the stop of `Nr.` does.
pub fn marks<'a>(source: &'a str, target: &'a str) -> [Marks<'a>; 2] {
    let (from, to) = (Marks::around(source), Marks::around(target));
    let is_abbreviation = from.after == "." && to.is_empty() && !from.term.contains(' ');
    if from.is_empty() || is_abbreviation { [source, target].map(Marks::none) } else { [from, to] }
}

/// The placeholder that is appended to each of two terms, if it is the same one.
pub fn appendices(terms: [&str; 2]) -> Option<[Marks<'_>; 2]> {
    let both = [Marks::appendix(terms[0])?, Marks::appendix(terms[1])?];
    let [from, to] = both.map(|marks| text::protected_spans(marks.after).pop().map(|span| &marks.after[span]));
    (from == to).then_some(both)
}
