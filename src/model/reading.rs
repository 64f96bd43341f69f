//! A query taken apart, and a translation dressed in what was set aside.

use std::borrow::Cow;
use std::ops::Range;

use super::punctuation::Punctuation;
use crate::text::{Casing, Marks, Mask, Shortcut};

/// One way to read a query.
pub struct Reading<'a> {
    /// The query, cleaned.
    pub text: &'a str,
    shortcut: Option<Shortcut>,
    marks: Marks<'a>,
    /// Inside the marks.
    appendix: Marks<'a>,
    pub mask: Mask<'a>,
    /// What is left to translate, and its key.
    pub term: Cow<'a, str>,
    pub key: String,
}

impl<'a> Reading<'a> {
    /// The ways to read `text`, from the most literal to the barest. `plain` is the text without its shortcut.
    ///
    /// An entry may have the query as it is, as it has `Nr.`; inference takes the last reading.
    pub fn all(text: &'a str, plain: Option<&'a (String, Shortcut)>, casing: &Casing) -> Vec<Self> {
        let (unmarked, shortcut) = plain.map_or((text, None), |(plain, shortcut)| (plain, Some(*shortcut)));
        let around = Marks::around(unmarked);
        let mut readings = Vec::new();
        let whole = [unmarked, around.term].map(Marks::none);
        let barer = [(!around.is_empty()).then_some(whole[1]), Marks::appendix(around.term)];
        for (marks, appendix) in
            [(whole[0], whole[0])].into_iter().chain(barer.into_iter().flatten().map(|one| (around, one)))
        {
            let mask = Mask::of(appendix.term);
            let mut read = |term: Cow<'a, str>, mask| {
                readings.push(Self { text, shortcut, marks, appendix, mask, key: casing.fold(&term), term })
            };
            if !mask.is_empty() {
                read(appendix.term.into(), mask.clone());
            }
            mask.masked().into_iter().for_each(|masked| read(masked, mask.clone()));
        }
        readings
    }

    /// Whether the term still has protected spans that are not masked.
    pub fn is_literal(&self) -> bool {
        !self.mask.is_empty() && self.term == self.appendix.term
    }

    /// Whether all that is left to translate is one of the query's `clauses`.
    pub fn is_within_one_of(&self, clauses: &[Range<usize>]) -> bool {
        matches!(clauses, [only] if only.len() >= self.appendix.term.len())
    }

    /// A translation of the term as one of the query, unless a protected span would suffer.
    pub fn dress(&self, translation: String, punctuation: &Punctuation) -> Option<String> {
        let whole = match self.is_literal() {
            true => Some(translation).filter(|translation| self.mask.is_kept_by(translation))?,
            false => self.mask.restore(translation, |span| punctuation.quote(span))?,
        };
        if self.marks.is_empty() && self.appendix.is_empty() && self.shortcut.is_none() {
            return Some(whole);
        }
        let mark =
            |label: String| self.shortcut.map(|shortcut| punctuation.shortcuts.put(shortcut, &label)).unwrap_or(label);
        // What stands in brackets is part of a label, and what follows a colon is not.
        let marked = match self.appendix.after.contains([':', '：']) {
            true => punctuation.put(&self.appendix, mark(whole)),
            false => mark(punctuation.put(&self.appendix, whole)),
        };
        // A mark next to a span can run into it, as a stop does into a path.
        let dressed = punctuation.put(&self.marks, marked);
        let unmarked = |text: &str| {
            Shortcut::take_where(text, |word| !self.text.contains(word))
                .filter(|_| self.shortcut.is_some())
                .map_or_else(|| text.into(), |(plain, _)| plain)
        };
        Mask::of(&unmarked(self.text)).is_kept_by(&unmarked(&dressed)).then_some(dressed)
    }
}
