//! How the target language writes its marks: `Name:` may be `Nom :` or `名称：`, and `l'eau` may be `l’eau`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::bare::{appendices, marks};
use super::material::EntryRef;
use super::shortcuts::Shortcuts;
use crate::store::{Rows, Table, hash, stored};
use crate::text::{HELD_AFTER, HELD_BEFORE, Marks, Mask, NO_BREAK, Shortcut};

stored! {
    pub struct Punctuation {
        /// By the fingerprint of the source's [`frame`], the row of the target's.
        rows: Table<u32>,
        frames: Rows<u8>,
        /// Pairs of a mark as keys have it, and as the translators mostly type it.
        typography: Rows<u8>,
        pub shortcuts: Shortcuts,
    }
    valid if |all| all.typography.len() % 2 == 0 && all.rows.all(|row| all.frames.has(row))
}

/// Stands for the frame of any quotation marks around a placeholder.
const QUOTED: &str = "quoted";

/// The marks, with a line break where the term was.
fn frame(marks: &Marks) -> String {
    format!("{}\n{}", marks.before, marks.after)
}

/// The marks that most of these texts type otherwise than keys have them.
fn typography<'a>(texts: impl Iterator<Item = &'a str>) -> Rows<u8> {
    let texts: Vec<&str> =
        texts.filter(|text| text.contains(|c: char| c != ' ' && !c.is_alphanumeric())).take(20_000).collect();
    let spaces = [' ', NO_BREAK[0], NO_BREAK[1]];
    let before = HELD_BEFORE.map(|mark| spaces.map(|space| format!("{space}{mark}")));
    let after = HELD_AFTER.map(|mark| spaces.map(|space| format!("{mark}{space}")));
    let mut habits = Rows::default();
    for ways in before.into_iter().chain(after).chain([["'", "’", "ʼ"].map(String::from)]) {
        let counts = ways.each_ref().map(|way| texts.iter().filter(|text| text.contains(way)).count());
        if let Some(usual) = (1..ways.len()).find(|&way| 2 * counts[way] > counts.iter().sum()) {
            [0, usual].into_iter().for_each(|way| _ = habits.push_slice(ways[way].as_bytes()));
        }
    }
    habits
}

impl Punctuation {
    /// Keeps the commonest way, if two entries show it. The marks around a term are never dropped, and tags never changed.
    pub fn learn<'a>(entries: impl Iterator<Item = EntryRef<'a>> + Clone) -> Self {
        let typography = typography(entries.clone().map(|entry| entry.target));
        let shortcuts = Shortcuts::learn(entries.clone());
        let mut counts = FxHashMap::<String, FxHashMap<String, u32>>::default();
        let mut count =
            |from: &str, to: &str| *counts.entry(from.into()).or_default().entry(to.into()).or_default() += 1;
        for entry in entries {
            // A shortcut in brackets would hide the end of its label.
            let plain = [entry.source, entry.target]
                .map(|side| Shortcut::take(side).map_or(Cow::from(side), |(plain, _)| plain.into()));
            let around @ [from, to] = marks(&plain[0], &plain[1]);
            let sides = |marks: &Marks| [marks.before, marks.after].map(str::is_empty);
            let all = [Some(around), appendices([from.term, to.term])].into_iter().flatten();
            for [from, to] in all.filter(|[from, to]| !from.is_empty() && sides(from) == sides(to)) {
                let frames = [from, to].map(|marks| frame(&marks));
                let [from, to] = frames.each_ref().map(|frame| Mask::of(frame));
                from.masked().zip(from.masked_translation(&to)).inspect(|(from, to)| count(from, to));
            }
            let quoted = Some(Mask::of(from.term)).filter(|mask| !mask.is_empty());
            if let Some((from, to)) = quoted.and_then(|mask| mask.quotation(&Mask::of(to.term))) {
                count(&frame(&from), &frame(&to));
                count(QUOTED, &frame(&to));
            }
        }
        let mut frames = Rows::default();
        let usual = counts.iter().filter_map(|(from, ways)| {
            let (to, _) =
                ways.iter().filter(|(_, count)| **count >= 2).max_by_key(|&(to, count)| (count, to == from, to))?;
            Some((hash(from.as_bytes()), frames.push_slice(to.as_bytes())))
        });
        Self { rows: usual.collect(), frames, typography, shortcuts }
    }

    /// A key's apostrophes, and its spaces beside marks, as the translators type them.
    pub fn typeset(&self, key: String) -> String {
        let habits =
            self.typography.numbers().step_by(2).map(|row| [row, row + 1].map(|row| self.typography.text(row)));
        habits.fold(key, |text, [plain, typed]| if text.contains(plain) { text.replace(plain, typed) } else { text })
    }

    fn usual(&self, frame: &str) -> Option<&str> {
        self.rows.get(hash(frame.as_bytes())).map(|row| self.frames.text(row))
    }

    /// A quoted placeholder, in the target's quotation marks.
    pub fn quote(&self, span: &Marks) -> String {
        let own = frame(span);
        self.usual(&own).or(self.usual(QUOTED)).unwrap_or(&own).replacen('\n', span.term, 1)
    }

    /// Puts a source's marks around its translation, in the target's way.
    pub fn put(&self, marks: &Marks, translation: String) -> String {
        if marks.is_empty() {
            return translation;
        }
        let own = frame(marks);
        let mask = Mask::of(&own);
        let usual = mask.masked().and_then(|own| mask.restore(self.usual(&own)?.into(), |span| self.quote(span)));
        let usual = usual.as_ref().and_then(|frame| frame.split_once('\n'));
        // A space before a colon is the source language's own habit.
        let unspaced = Some(marks.after.trim_start()).filter(|after| after.starts_with([':', ';', '!', '?']));
        let (before, after) = usual.unwrap_or((marks.before, unspaced.unwrap_or(marks.after)));
        // An abbreviation's stop also ends the sentence.
        let translation = translation.strip_suffix('.').filter(|_| after.starts_with('.')).unwrap_or(&translation);
        format!("{before}{translation}{after}")
    }
}
