//! What a lexicon's entries mostly do with capitals.

use rustc_hash::FxHashMap;

use super::{has_inner_capital, words};
use crate::model::bare::Bare;
use crate::store::stored;
use crate::text::Case;

/// A word in capitals that is longer than this is no acronym.
pub const ACRONYM: usize = 5;

/// What a spelling counts for where the source does not explain it.
const OWN_SPELLING: u64 = 20;

stored! {
    pub struct Habits {
        /// Whether a source's initial capital is usually on its translation too.
        pub carries: bool,
        /// Whether most entries start with a capital on both sides, and whether most are all capitals.
        pub capitalises: bool,
        pub shouts: bool,
        /// Whether a source with a capital on every word mostly has such a translation.
        pub headlines: bool,
        /// Whether some target words have capitals of their own.
        pub has_own: bool,
    }
}

/// Whether a text has several words, and a capital on each but the shortest.
pub fn is_headline(text: &str) -> bool {
    text.contains(' ') && text.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word.chars().count() <= 3)
}

impl Habits {
    pub fn of(entries: &[Bare]) -> Self {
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
    pub fn is_shouted(&self, entry: &Bare) -> bool {
        let is_long = |side: &str| Case::of(side) == Case::Upper && side.chars().count() > ACRONYM;
        Case::of(&entry.target) == Case::Upper
            && (self.shouts
                || is_long(&entry.source)
                || is_long(&entry.target) && Case::of(&entry.source) == Case::Upper)
    }

    /// How often the entries write each word, where the spelling is the word's own. Nothing, if they have no capitals.
    pub fn spellings<'a>(&self, entries: &'a [Bare]) -> FxHashMap<&'a str, u64> {
        let mut seen = FxHashMap::default();
        let has_capitals = entries.iter().any(|entry| entry.target.contains(char::is_uppercase));
        for entry in entries.iter().filter(|entry| has_capitals && !self.is_shouted(entry)) {
            let is_message = entry.source.contains(' ') && Case::of(&entry.source) == Case::Title && self.carries;
            let follows_habit =
                |at| (self.capitalises || is_message) && at == 0 || self.headlines && is_headline(&entry.source);
            let has_upper = words(&entry.source).any(|(_, word)| Case::of(word) == Case::Upper);
            for (_, word) in words(&entry.target).filter(|&(at, word)| !follows_habit(at) || has_inner_capital(word)) {
                // `[FILE]` as `[DATEI]` says little of how that word is written elsewhere.
                *seen.entry(word).or_default() +=
                    if has_upper && Case::of(word) == Case::Upper { 1 } else { OWN_SPELLING };
            }
        }
        seen
    }
}
