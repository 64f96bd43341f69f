//! Gives an answer the capitals that the user expects, from what the lexicon shows of both languages.
//!
//! The engine works on keys. Some capitals belong to the query (*Futilités* gives *Trivialities*), unless
//! the lexicon shows that they do not carry over (*Haus* gives *house*). Others belong to a target word
//! (*London*, *DNA*, German nouns).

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
/// A word in capitals that is longer than this is no acronym.
const ACRONYM: usize = 5;

/// The fewest entries of the user's own that show habits, and words inside them that show where capitals go.
const LEAST_OWN: usize = 50;
const LEAST_IN_CONTEXT: usize = 3_000;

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
        /// Whether a word inside a text has a capital, by what stands before it. Only many texts can teach that.
        in_context: Option<Logistic>,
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
        /// Whether a source with a capital on every word mostly has such a translation.
        headlines: bool,
        /// Whether some target words have capitals of their own.
        has_own: bool,
    }
}

/// The words of a text, which are slices of it, with where each starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !text::is_word_character(c)).filter(|word| !word.is_empty());
    words.map(|word| (text::place(text, word).start, word))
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

/// Whether a text has several words, and a capital on each but the shortest.
fn is_headline(text: &str) -> bool {
    text.contains(' ') && text.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word.chars().count() <= 3)
}

/// What tells whether the word at `at` of a key has a capital. `typed` is whether the source has it with one, if at all.
fn clues(key: &str, at: usize, word: &str, typed: Option<bool>) -> impl Iterator<Item = u64> + Clone + use<> {
    let before = key[..at].trim_end();
    let previous = match before.chars().next_back() {
        Some(mark) if !text::is_word_character(mark) => u64::from(mark),
        _ => hash(before.rsplit(|c| !text::is_word_character(c)).next().unwrap_or_default().as_bytes()),
    };
    let (own, is_last) = (hash(word.as_bytes()), at + word.len() == key.len());
    let mut clues = vec![
        0,
        own,
        mix(1, own),
        mix(2, previous),
        mix(previous, own),
        mix(own, is_last.into()),
        mix(3, typed.map_or(2, u64::from)),
    ];
    clues.extend(endings(word).map(|ending| mix(4, ending)));
    clues.into_iter()
}

/// Whether `source` has the word `key` with a capital, if it has it.
fn typed(casings: &Casings, source: &str, key: &str) -> Option<bool> {
    words(source)
        .find(|(_, word)| casings.source.lower(word) == key)
        .map(|(_, word)| word.starts_with(char::is_uppercase))
}

fn learn_in_context(entries: &[Bare], casings: &Casings) -> Option<Logistic> {
    let mut examples = Vec::new();
    for entry in entries.iter().filter(|entry| Case::of(&entry.target) != Case::Upper) {
        let key = casings.target.lower(&entry.target);
        for ((at, word), (_, written)) in words(&key)
            .zip(words(&entry.target))
            .filter(|((at, word), _)| *at > 0 && word.starts_with(char::is_lowercase))
        {
            examples.push((
                clues(&key, at, word, typed(casings, &entry.source, word)),
                written.starts_with(char::is_uppercase),
            ));
        }
    }
    (examples.len() >= LEAST_IN_CONTEXT).then(|| {
        let mut model = Logistic::new(examples.len() / 4);
        let (mut squares, mut random) = (model.squares(), fastrand::Rng::with_seed(1));
        for _ in 0..(200_000 / examples.len()).clamp(2, 12) {
            random.shuffle(&mut examples);
            examples.iter().for_each(|(clues, is_capital)| model.train(&mut squares, clues.clone(), *is_capital));
        }
        model
    })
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

impl Habits {
    fn of(entries: &[Bare]) -> Self {
        let (all, mut titles, mut carried, mut uppers, mut headlines, mut headlined) = (entries.len(), 0, 0, 0, 0, 0);
        for Bare { source, target, .. } in entries {
            let (case, is_cased) = (Case::of(source), target.contains(|c: char| c.is_lowercase() || c.is_uppercase()));
            uppers += usize::from(case == Case::Upper || case == Case::Lower && Case::of(target) == Case::Upper);
            titles += usize::from(case == Case::Title && is_cased);
            carried += usize::from(case == Case::Title && target.starts_with(char::is_uppercase));
            if is_headline(source) && is_cased && target.contains(' ') {
                headlines += 1;
                headlined += usize::from(is_headline(target));
            }
        }
        // A few capitalised entries among thousands are names, and say nothing of the rest.
        let (carries, capitalises) = (carried * 2 >= titles || titles * 20 < all, carried * 2 > all);
        Self {
            carries,
            capitalises,
            shouts: uppers * 2 > all,
            headlines: capitalises && headlined * 5 > headlines * 4,
            has_own: false,
        }
    }

    /// Whether an entry is in capitals for no reason of its own.
    fn is_shouted(&self, entry: &Bare) -> bool {
        let is_long = |side: &str| Case::of(side) == Case::Upper && side.chars().count() > ACRONYM;
        Case::of(&entry.target) == Case::Upper
            && (self.shouts
                || is_long(&entry.source)
                || is_long(&entry.target) && Case::of(&entry.source) == Case::Upper)
    }

    /// How often the entries write each word, where the spelling is the word's own. Nothing, if they have no capitals.
    fn spellings<'a>(&self, entries: &'a [Bare]) -> FxHashMap<&'a str, u64> {
        let mut seen = FxHashMap::default();
        let has_capitals = entries.iter().any(|entry| entry.target.contains(char::is_uppercase));
        for entry in entries.iter().filter(|entry| has_capitals && !self.is_shouted(entry)) {
            let follows_habit = |at| self.capitalises && at == 0 || self.headlines && is_headline(&entry.source);
            for (_, word) in words(&entry.target).filter(|&(at, word)| !follows_habit(at) || has_inner_capital(word)) {
                *seen.entry(word).or_default() += 1;
            }
        }
        seen
    }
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
        let in_context = learn_in_context(&own[..own.len().min(FORMS / 10)], casings)
            .filter(|_| habits.capitalises && !habits.headlines);

        // The lexicon's spelling goes before the vocabulary's, the commoner before the rarer, and the key before the rest.
        let from = |rank: u8| move |(word, count)| (rank, count, word);
        let listed = vocabulary
            .iter()
            .map(from(0))
            .chain(seen_in_general.into_iter().map(from(1)))
            .chain(seen.into_iter().map(from(2)));
        let mut spellings: Vec<_> = if habits.has_own {
            listed.map(|seen| (casings.target.lower(seen.2), std::cmp::Reverse(seen))).collect()
        } else {
            Vec::new()
        };
        spellings.par_sort_unstable();
        spellings.dedup_by(|a, b| a.0 == b.0);
        let (mut usual, mut rows, mut shares) =
            (Vec::new(), Rows::from_iter([b""]), FxHashMap::<u64, [f32; 2]>::default());
        let mut capitalised = [0.0; 2];
        for (key, std::cmp::Reverse((rank, _, word))) in &spellings {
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
        Self {
            habits,
            usual: usual.into_iter().collect(),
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
        Case::of(source) == Case::Upper && !self.habits.shouts && source.chars().count() <= ACRONYM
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
        let case = Case::of(query);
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
            match is_capital {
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
        match Case::of(query) {
            Case::Upper => casings.target.upper(&text).into_owned(),
            // In `iCalendar File`, the second word shows what the first cannot.
            Case::Mixed if !words(query).nth(1).is_some_and(|word| word.1.starts_with(char::is_uppercase)) => text,
            Case::Title | Case::Mixed
                if self.habits.carries && !words(&text).take(1).any(|word| has_inner_capital(word.1)) =>
            {
                casings.target.capitalise(&text)
            }
            _ => text,
        }
    }
}
