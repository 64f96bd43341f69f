//! Gives an answer the capitals that the user expects, from what the lexicon shows of both languages.
//!
//! The engine works on keys. Some capitals belong to the query (*Futilités* gives *Trivialities*), unless
//! the lexicon shows that they do not carry over (*Haus* gives *house*). Others belong to a target word
//! (*London*, *DNA*, German nouns).

mod context;
mod habits;

use std::borrow::Cow;

use context::{clues, typed};
use habits::{ACRONYM, Habits, is_headline};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bare::Bare;
use super::entries::Entries;
use super::material::Words;
use crate::logistic::Logistic;
use crate::numeric::spread;
use crate::store::{Rows, Table, hash, mix, stored};
use crate::text::{self, Case, Casing};

/// The most forms that are looked at.
const FORMS: usize = 500_000;

/// The fewest entries of the user's own that show habits.
const LEAST_OWN: usize = 50;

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
        in_context: Option<Logistic>,
        /// The forms that writing in capitals changes (*straße*, STRASSE), by the key of that writing.
        shouted: Table<u32>,
        /// The source words that are in capitals even where their neighbours are not; and each with the key of a
        /// target word that then is.
        acronyms: Table<()>,
    }
}

/// The words of a text, which are slices of it, with where each starts.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !text::is_word_character(c)).filter(|word| !word.is_empty());
    words.map(|word| (text::place(text, word).start, word))
}

fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}

fn is_short_upper(text: &str) -> bool {
    text.chars().count() <= ACRONYM && Case::of(text) == Case::Upper
}

fn uppers(text: &str) -> impl Iterator<Item = &str> {
    words(text).map(|(_, word)| word).filter(|word| Case::of(word) == Case::Upper)
}

/// The last five, four, three and two characters.
fn endings(key: &str) -> impl Iterator<Item = u64> {
    [4, 3, 2, 1]
        .into_iter()
        .filter_map(|back| key.char_indices().rev().nth(back))
        .map(|(at, _)| hash(&key.as_bytes()[at..]))
}

/// Gives the words of `text` that are forms of a glossary term's the capitals that the term has of its own.
pub fn as_in_term(casings: &Casings, mut text: String, term: &Bare) -> String {
    let is_own = |&(at, word): &(usize, &str)| {
        has_inner_capital(word)
            || word.starts_with(char::is_uppercase) && (at > 0 || Case::of(&term.source) == Case::Lower)
    };
    for (_, spelling) in words(&term.target).filter(is_own) {
        let key = casings.target.lower(spelling);
        let found = words(&text).find(|(_, word)| word.starts_with(&*key)).map(|(at, _)| at);
        if let Some(at) = found {
            text.replace_range(at..at + key.len(), spelling);
        }
    }
    text
}

impl Capitals {
    /// The habits are those of the user's own entries, if there are enough.
    pub fn learn(entries: Entries, vocabulary: &Words, casings: &Casings) -> Self {
        let (mut own, mut general) = (Vec::new(), Vec::new());
        let sample = spread(entries.forms().len(), FORMS).flat_map(|form| entries.reviewed(form as u32));
        sample.for_each(|entry| {
            if entry.is_own() { &mut own } else { &mut general }.push(Bare::of(entry.source, entry.target))
        });
        if own.len() < LEAST_OWN {
            own.append(&mut general);
        }
        let mut habits = Habits::of(&own);
        let (seen, seen_in_general) = (habits.spellings(&own), Habits::of(&general).spellings(&general));
        habits.has_own = seen.keys().chain(seen_in_general.keys()).any(|word| word.contains(char::is_uppercase));
        let in_context = context::learn(&own[..own.len().min(FORMS / 10)], casings)
            .filter(|_| habits.capitalises && !habits.headlines);

        // The lexicon's spelling goes before the vocabulary's, the commoner before the rarer, and the key before the rest.
        let (mut best, mut plain) = (FxHashMap::<Cow<str>, (u8, u64, &str)>::default(), Vec::new());
        let listed = || vocabulary.iter().filter(|_| habits.has_own);
        let is_plain = |&(word, _): &(&str, u64)| casings.target.lower(word) == word;
        let from = |rank: u8| move |(word, count)| (rank, count, word);
        let seen = seen_in_general.into_iter().map(from(1)).chain(seen.into_iter().map(from(2)));
        for one in listed().filter(|word| !is_plain(word)).map(from(0)).chain(seen.filter(|_| habits.has_own)) {
            let best = best.entry(casings.target.lower(one.2)).or_insert(one);
            *best = one.max(*best);
        }
        // Most of a vocabulary has no other spelling, and need only be noted.
        for one @ (_, _, word) in listed().filter(is_plain).map(from(0)) {
            match best.get_mut(word) {
                Some(best) => *best = one.max(*best),
                None => plain.push(hash(word.as_bytes())),
            }
        }
        let (mut usual, mut rows, mut shares) =
            (Vec::new(), Rows::from_iter([b""]), FxHashMap::<u64, [f32; 2]>::default());
        let mut capitalised = [0.0; 2];
        for (key, (rank, _, word)) in &best {
            usual.push((hash(key.as_bytes()), if key == word { 0 } else { rows.push_slice(word.as_bytes()) }));
            if *rank > 0 {
                capitalised[usize::from(key != word)] += 1.0;
                endings(key).for_each(|ending| shares.entry(ending).or_default()[usize::from(key != word)] += 1.0);
            }
        }
        shares.retain(|_, _| capitalised[1] * 4.0 > capitalised[0]);

        let shouted = entries.forms().into_par_iter().filter_map(|form| {
            let key = Some(entries.key(form)).filter(|key| !key.is_ascii())?;
            let again = casings.source.key(&casings.source.upper(key));
            (again != key).then(|| (hash(again.as_bytes()), form))
        });
        let mixed = own.iter().filter(|entry| entry.source.contains(char::is_lowercase));
        let mut acronyms = Vec::new();
        for entry in mixed {
            let sources: Vec<u64> = uppers(&entry.source).map(|word| hash(word.as_bytes())).collect();
            let targets = uppers(&entry.target).map(|word| hash(casings.target.lower(word).as_bytes()));
            let is_parallel = uppers(&entry.target).count() == sources.len();
            let pairs =
                sources.iter().zip(targets).filter(|_| is_parallel).map(|(&source, target)| mix(source, target));
            acronyms.extend(pairs.chain(sources.iter().copied()).map(|key| (key, ())));
        }
        Self {
            acronyms: acronyms.into_iter().collect(),
            habits,
            usual: Table::new(plain.len() + usual.len(), plain.into_iter().map(|word| (word, 0)).chain(usual)),
            spellings: rows,
            in_context,
            endings: shares
                .into_iter()
                .map(|(ending, [small, capital])| (ending, capital / (small + capital)))
                .collect(),
            shouted: shouted.collect::<Vec<_>>().into_iter().collect(),
        }
    }

    /// Whether it is whole, for a lexicon of so many forms.
    pub fn is_valid(&self, forms: usize) -> bool {
        self.usual.all(|row| self.spellings.has(row)) && self.shouted.all(|form| (form as usize) < forms)
    }

    /// The form that gives `key` when it is written in capitals and read back.
    pub fn unshout(&self, key: &str) -> Option<u32> {
        self.shouted.get(hash(key.as_bytes()))
    }

    /// Whether a query in another case is likely another word than this entry's: *who* is not *WHO*.
    pub fn is_acronym(&self, source: &str) -> bool {
        !self.habits.shouts && is_short_upper(source)
    }

    /// The case that a query asks of a translation. An acronym's capitals are not for the words that render it.
    fn case(&self, query: &str, translation: &str) -> Case {
        let is_rendered = || {
            is_short_upper(query)
                && self.acronyms.get(hash(query.as_bytes())).is_some()
                && translation.chars().count() > ACRONYM
        };
        match Case::of(query) {
            Case::Upper if is_rendered() => {
                if self.habits.capitalises {
                    Case::Title
                } else {
                    Case::Lower
                }
            }
            case => case,
        }
    }

    /// The translation in an entry whose source has other capitals than the query.
    pub fn adapt(&self, casings: &Casings, query: &str, entry: &Bare) -> String {
        let first = words(&entry.target).next().map_or("", |word| word.1);
        let is_habit = self.habits.capitalises
            && !has_inner_capital(first)
            && self.spelling(&casings.target.lower(first)).is_none_or(str::is_empty);
        let text = if self.habits.is_shouted(entry) {
            casings.target.lower(&entry.target).into_owned()
        } else if is_habit && Case::of(query) == Case::Lower {
            entry.target.replacen(first, &casings.target.lower(first), 1)
        } else {
            entry.target.to_string()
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
        let case = self.case(query, &key);
        if case == Case::Upper || case == Case::Lower && !self.habits.has_own {
            return self.follow(casings, query, key);
        }
        let (mut text, mut done, mut base) = (String::with_capacity(key.len()), 0, Some(base));
        for (at, word) in words(&key) {
            let usual = self.spelling(word);
            let in_context = self
                .in_context
                .as_ref()
                .filter(|_| at > 0)
                .map(|model| model.score(clues(&key, at, word, typed(casings, query, word))));
            // A name or an acronym that comes through unchanged keeps the query's capitals. A headline's are no sign of a name.
            let is_name = |place| {
                if self.habits.carries {
                    place > 0 && (usual.is_none() || !is_headline(query))
                } else {
                    usual.is_none()
                }
            };
            let kept = words(query).find(|&(place, typed)| {
                (has_inner_capital(typed)
                    || in_context.is_none() && is_name(place) && typed.starts_with(char::is_uppercase))
                    && casings.source.lower(typed) == word
            });
            let is_capital = match (kept.map(|typed| typed.1).or(usual), in_context) {
                (Some(spelling), _) if has_inner_capital(spelling) || in_context.is_none() && !spelling.is_empty() => {
                    Err(spelling)
                }
                _ if self.habits.headlines && is_headline(query) && word.chars().count() > 3 => Ok(true),
                (_, Some(log_odds)) if log_odds.abs() > 1.0 => Ok(log_odds > 0.0),
                (Some(spelling), log_odds) => {
                    Ok(log_odds.unwrap_or(0.0) + if spelling.is_empty() { -0.5 } else { 1.0 } > 0.0)
                }
                (None, _) => Ok(self.is_noun(word, base.take().filter(|_| word == key).and_then(|base| base()))),
            };
            text.push_str(&key[done..at]);
            let is_paired =
                |upper: &str| self.acronyms.get(mix(hash(upper.as_bytes()), hash(word.as_bytes()))).is_some();
            match is_capital {
                _ if kept.is_none() && query.contains(char::is_lowercase) && uppers(query).any(is_paired) => {
                    text.push_str(&casings.target.upper(word))
                }
                Ok(true) => text.push_str(&casings.target.capitalise(word)),
                Ok(false) => text.push_str(word),
                Err(spelling) => text.push_str(spelling),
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
        let word = |at: usize| words(query).nth(at).map_or("", |(_, word)| word);
        match self.case(query, &text) {
            Case::Upper => casings.target.upper(&text).into_owned(),
            // In `iCalendar File`, the second word shows what the first cannot.
            Case::Mixed if !has_inner_capital(word(0)) || !word(1).starts_with(char::is_uppercase) => text,
            Case::Title | Case::Mixed
                if self.habits.carries && !words(&text).take(1).any(|word| has_inner_capital(word.1)) =>
            {
                casings.target.capitalise(&text)
            }
            _ => text,
        }
    }
}
