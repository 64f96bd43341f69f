//! Gives an answer the capitals that the user expects, from what the lexicon shows of both languages.
//!
//! The engine works on keys. Some capitals belong to the query (*Futilités* gives *Trivialities*), unless
//! the lexicon shows that they do not carry over (*Haus* gives *house*). Others belong to a target word
//! (*London*, *DNA*, German nouns).

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::entries::{Entries, EntryRef, Words};
use crate::numeric::spread;
use crate::store::{Rows, Table, hash, stored};
use crate::text::{self, Case, Casing};

/// The most forms that are looked at.
const FORMS: usize = 500_000;
/// A word in capitals that is longer than this is no acronym.
const ACRONYM: usize = 5;

/// The two languages' ways with case.
pub struct Casings {
    pub source: Casing,
    pub target: Casing,
}

stored! {
    pub struct Capitals {
        habits: Habits,
        /// By target key, the row of its usual spelling, which is empty if that is the key itself.
        usual: Table<u32>,
        spellings: Rows<u8>,
        /// By ending, the share of target words with a capital. Empty unless many have one.
        endings: Table<f32>,
        /// The forms that writing in capitals changes (*straße*, STRASSE), by the key of that writing.
        shouted: Table<u32>,
    }
}

stored! {
    struct Habits {
        /// Whether a source's initial capital is usually on its translation too.
        carries: bool,
        /// Whether most entries start with a capital on both sides, and whether most are all capitals.
        capitalises: bool,
        shouts: bool,
        /// Whether some target words have capitals of their own.
        has_own: bool,
    }
}

/// The words of a text, which are slices of it, with where each starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !text::is_word_character(c)).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}

/// The last five, four, three and two characters.
fn endings(key: &str) -> impl Iterator<Item = u64> {
    [4, 3, 2, 1]
        .into_iter()
        .filter_map(|back| key.char_indices().rev().nth(back))
        .map(|(at, _)| hash(&key.as_bytes()[at..]))
}

impl Habits {
    fn of<'a>(entries: impl Iterator<Item = EntryRef<'a>>) -> Self {
        let (mut all, mut titles, mut carried, mut uppers) = (0, 0, 0, 0);
        for entry in entries {
            let (source, is_cased) =
                (Case::of(entry.source), entry.target.contains(|c: char| c.is_lowercase() || c.is_uppercase()));
            all += 1;
            uppers +=
                usize::from(source == Case::Upper || source == Case::Lower && Case::of(entry.target) == Case::Upper);
            titles += usize::from(source == Case::Title && is_cased);
            carried += usize::from(source == Case::Title && entry.target.starts_with(char::is_uppercase));
        }
        // A few capitalised entries among thousands are names, and say nothing of the rest.
        let carries = carried * 2 >= titles || titles * 20 < all;
        Self { carries, capitalises: carried * 2 > all, shouts: uppers * 2 > all, has_own: false }
    }

    /// Whether an entry is in capitals for no reason of its own.
    fn is_shouted(&self, entry: &EntryRef) -> bool {
        let is_long = |side: &str| Case::of(side) == Case::Upper && side.chars().count() > ACRONYM;
        Case::of(entry.target) == Case::Upper
            && (self.shouts || is_long(entry.source) || is_long(entry.target) && Case::of(entry.source) == Case::Upper)
    }
}

impl Capitals {
    pub fn learn(entries: &Entries, vocabulary: &Words, casings: &Casings) -> Self {
        let sample = || spread(entries.keys.len(), FORMS).flat_map(|form| entries.reviewed(form as u32));
        let mut habits = Habits::of(sample());
        let mut seen: FxHashMap<&str, u64> = FxHashMap::default();
        if sample().any(|entry| entry.target.contains(char::is_uppercase)) {
            for entry in sample().filter(|entry| !habits.is_shouted(entry)) {
                let is_headline = [entry.source, entry.target]
                    .iter()
                    .all(|side| side.split(' ').all(|word| !word.starts_with(char::is_lowercase)));
                let follows_habit = |at| habits.capitalises && (at == 0 || is_headline && entry.source.contains(' '));
                for (_, word) in words(entry.target).filter(|&(at, word)| !follows_habit(at) || has_inner_capital(word))
                {
                    *seen.entry(word).or_default() += 1;
                }
            }
        }
        habits.has_own = seen.keys().any(|word| word.contains(char::is_uppercase));

        // The lexicon's spelling goes before the vocabulary's, the commoner before the rarer, and the key before the rest.
        let listed = vocabulary.iter().filter(|_| habits.has_own).map(|(word, count)| (word, count, false));
        let mut spellings: Vec<_> = (seen.into_iter().map(|(word, count)| (word, count, true)).chain(listed))
            .filter(|_| habits.has_own)
            .map(|(word, count, is_own)| (casings.target.lower(word), std::cmp::Reverse((is_own, count, word))))
            .collect();
        spellings.par_sort_unstable();
        spellings.dedup_by(|a, b| a.0 == b.0);
        let (mut usual, mut rows, mut shares) =
            (Vec::new(), Rows::from_iter([b""]), FxHashMap::<u64, [f32; 2]>::default());
        let mut capitalised = [0.0; 2];
        for (key, std::cmp::Reverse((is_own, _, word))) in &spellings {
            usual.push((hash(key.as_bytes()), if key == word { 0 } else { rows.push_slice(word.as_bytes()) }));
            if *is_own {
                capitalised[usize::from(key != word)] += 1.0;
                endings(key).for_each(|ending| shares.entry(ending).or_default()[usize::from(key != word)] += 1.0);
            }
        }
        shares.retain(|_, _| capitalised[1] * 4.0 > capitalised[0]);

        let shouted = entries.forms().into_par_iter().filter_map(|form| {
            let key = Some(entries.keys.text(form)).filter(|key| !key.is_ascii())?;
            let again = casings.source.key(&casings.source.upper(key));
            (again != key).then(|| (hash(again.as_bytes()), form))
        });
        Self {
            habits,
            usual: usual.into_iter().collect(),
            spellings: rows,
            endings: shares
                .into_iter()
                .map(|(ending, [small, capital])| (ending, capital / (small + capital)))
                .collect(),
            shouted: shouted.collect::<Vec<_>>().into_iter().collect(),
        }
    }

    /// The form that gives `key` when it is written in capitals and read back.
    pub fn unshout(&self, key: &str) -> Option<u32> {
        self.shouted.get(hash(key.as_bytes()))
    }

    /// Whether a query in another case is likely another word than this entry's: *who* is not *WHO*.
    pub fn is_acronym(&self, entry: &EntryRef) -> bool {
        Case::of(entry.source) == Case::Upper && !self.habits.shouts && entry.source.chars().count() <= ACRONYM
    }

    /// The translation in an entry whose source has other capitals than the query.
    pub fn adapt(&self, casings: &Casings, query: &str, entry: &EntryRef) -> String {
        let first = words(entry.target).next().map_or("", |word| word.1);
        let is_habit = self.habits.capitalises
            && !has_inner_capital(first)
            && self.spelling(&casings.target.lower(first)).is_none_or(str::is_empty);
        let text = if self.habits.is_shouted(entry) {
            casings.target.lower(entry.target).into_owned()
        } else if is_habit && Case::of(query) == Case::Lower {
            entry.target.replacen(first, &casings.target.lower(first), 1)
        } else {
            entry.target.into()
        };
        self.follow(casings, query, text)
    }

    /// The spelling of an inferred `key`. `base` is the known translation that it was made from.
    pub fn restore(
        &self,
        casings: &Casings,
        query: &str,
        key: String,
        base: impl FnOnce() -> Option<String>,
    ) -> String {
        let case = Case::of(query);
        if case == Case::Upper || case == Case::Lower && !self.habits.has_own {
            return self.follow(casings, query, key);
        }
        let (mut text, mut done, mut base) = (String::with_capacity(key.len()), 0, Some(base));
        for (at, word) in words(&key) {
            let usual = self.spelling(word);
            // A name or an acronym that comes through unchanged keeps the query's capitals.
            let typed = words(query).find(|&(place, typed)| {
                let is_name = if self.habits.carries { place > 0 } else { usual.is_none() };
                (has_inner_capital(typed) || is_name && typed.starts_with(char::is_uppercase))
                    && casings.source.lower(typed) == word
            });
            text.push_str(&key[done..at]);
            match typed.map(|typed| typed.1).or(usual) {
                Some("") => text.push_str(word),
                Some(spelling) => text.push_str(spelling),
                None if self.is_noun(word, base.take().filter(|_| word == key).and_then(|base| base())) => {
                    text.push_str(&casings.target.capitalise(word))
                }
                None => text.push_str(word),
            }
            done = at + word.len();
        }
        self.follow(casings, query, text + &key[done..])
    }

    fn spelling(&self, key: &str) -> Option<&str> {
        self.usual.get(hash(key.as_bytes())).map(|row| self.spellings.text(row))
    }

    /// Whether a new target word is of a kind that has a capital: by its ending or, if that leaves doubt, by its base.
    fn is_noun(&self, key: &str, base: Option<String>) -> bool {
        let by_base = base.and_then(|base| self.spelling(&base)).map(|spelling| Case::of(spelling) == Case::Title);
        let by_ending = endings(key).find_map(|ending| self.endings.get(ending));
        by_ending.unwrap_or(0.5) + by_base.map_or(0.0, |capital| if capital { 0.45 } else { -0.45 }) > 0.5
    }

    /// Adds the capitals that the query's own call for.
    fn follow(&self, casings: &Casings, query: &str, text: String) -> String {
        match Case::of(query) {
            Case::Upper => casings.target.upper(&text).into_owned(),
            Case::Title if self.habits.carries && !words(&text).take(1).any(|word| has_inner_capital(word.1)) => {
                casings.target.capitalise(&text)
            }
            _ => text,
        }
    }
}
