//! The entries that are most like a query, and how far their translations bear a candidate out.
//!
//! It needs no alignment, so it is right where the aligner was not, and it sees which sense fits this context.

use rustc_hash::FxHashMap;

use super::Phrases;
use super::corpus::Corpus;
use super::fit::Written;
use super::links::stem_key;
use super::tokens::Token;
use crate::features::{ABSENT, features};
use crate::numeric::keep_best;
use crate::store::{Rows, mix, stored};

/// The shortest entries that are kept for a token, and the entries that a query is compared with: a bit for each.
const POSTINGS: usize = 96;
const CLOSEST: usize = u32::BITS as usize;
/// The most tokens of a query that are looked up.
const TOKENS: usize = 8;

stored! {
    pub struct Concordance {
        sources: Rows<Token>,
        targets: Rows<Token>,
        /// By source token, entries that have it, and its inverse document frequency.
        postings: Rows<u32>,
        rarities: Vec<f32>,
    }
}

features! {
    pub struct Usage {
        /// The entries that have all of the query's tokens.
        containing: f32,
        /// Among those, the weighted share whose translation has all of the candidate's tokens; their stems; and each
        /// two of them in a row.
        with_words: f32 = ABSENT,
        with_stems: f32 = ABSENT,
        with_order: f32 = ABSENT,
        /// The greatest share of them that have a stem which the candidate lacks.
        missing: f32 = ABSENT,
        /// For the candidate's tokens, the share of the close entries with some query token that have it too.
        mean_word: f32 = ABSENT,
        least_word: f32 = ABSENT,
        mean_stem: f32 = ABSENT,
        least_stem: f32 = ABSENT,
        /// The closest entries whose translation starts as the candidate does, and ends so.
        same_start: f32 = ABSENT,
        same_end: f32 = ABSENT,
    }
}

impl Concordance {
    pub fn index(corpus: &Corpus) -> Self {
        let mut entries: Vec<_> = corpus.entries.iter().filter(|entry| entry.source.len() > 1).collect();
        entries.sort_by_key(|entry| entry.source.len());
        let mut postings = vec![Vec::new(); corpus.sources.texts.len()];
        for (entry, number) in entries.iter().zip(0u32..) {
            entry.source.iter().for_each(|&token| postings[token as usize].push(number));
        }
        postings.iter_mut().for_each(Vec::dedup);
        Self {
            sources: entries.iter().map(|entry| &entry.source).collect(),
            targets: entries.iter().map(|entry| &entry.target).collect(),
            rarities: postings.iter().map(|with| ((entries.len() + 2) as f32 / (with.len() + 1) as f32).ln()).collect(),
            postings: postings.iter().map(|with| &with[..with.len().min(POSTINGS)]).collect(),
        }
    }

    /// The entries of several tokens.
    pub fn len(&self) -> usize {
        self.sources.len()
    }

    pub fn is_valid(&self, source_tokens: usize, target_tokens: usize) -> bool {
        [self.postings.len(), self.rarities.len()] == [source_tokens; 2]
            && self.sources.len() == self.targets.len()
            && self.postings.items().iter().all(|&entry| self.sources.has(entry))
            && self.targets.items().iter().all(|&token| (token as usize) < target_tokens)
    }
}

/// A set of the close entries.
type Entries = u32;

/// The entries closest to one query.
#[derive(Default)]
pub struct CloseEntries {
    weights: [f32; CLOSEST],
    /// Those that have each known token of the query, and those that have all.
    with_token: Vec<Entries>,
    containing: Entries,
    /// By a [`Mark`] of their translations.
    marked: FxHashMap<u64, Entries>,
    /// The stems that most of the containing entries have, with that share.
    expected: Vec<(u64, f32)>,
}

/// The close entries that have a target token, as a word and as a stem; and the greatest share that those are of the
/// ones with some token of the query.
#[derive(Clone, Copy)]
pub struct Presence {
    token: Token,
    stem: u64,
    entries: [Entries; 2],
    shares: [f32; 2],
}

enum Mark {
    Word(Token),
    Pair(Token, Token),
    First(Token),
    Last(Token),
}

impl Mark {
    fn key(self) -> u64 {
        match self {
            Self::Word(token) => mix(1 << 32, token.into()),
            Self::First(token) => mix(2 << 32, token.into()),
            Self::Last(token) => mix(3 << 32, token.into()),
            Self::Pair(first, second) => mix(first.into(), second.into()),
        }
    }
}

impl CloseEntries {
    pub fn find(Phrases { concordance, targets, links, .. }: &Phrases, query: &[Token]) -> Self {
        let known: Vec<Token> =
            query.iter().copied().filter(|&token| concordance.postings.has(token)).take(TOKENS).collect();
        let mut close: Vec<(u32, f32)> = Vec::new();
        known.iter().for_each(|&token| close.extend(concordance.postings[token].iter().map(|&entry| (entry, 0.0))));
        close.sort_unstable_by_key(|(entry, _)| *entry);
        close.dedup_by_key(|(entry, _)| *entry);
        for (entry, closeness) in &mut close {
            let source = &concordance.sources[*entry];
            let shared =
                known.iter().filter(|token| source.contains(token)).map(|&token| concordance.rarities[token as usize]);
            let in_order = query.windows(2).filter(|two| source.windows(2).any(|other| other == *two)).count();
            *closeness = (shared.sum::<f32>() + 2.0 * in_order as f32).powi(2) / (source.len() + query.len()) as f32;
        }
        keep_best(&mut close, 4 * CLOSEST, |entry| entry.1);
        // Each token gets its share of the places, or the rarest would take them all.
        let mut room = vec![CLOSEST / known.len().max(1); known.len()];
        close.retain(|&(entry, _)| {
            let free = known
                .iter()
                .zip(&mut room)
                .find(|(token, room)| **room > 0 && concordance.sources[entry].contains(token));
            free.map(|(_, room)| *room -= 1).is_some()
        });

        let mut found = Self { with_token: vec![0; known.len()], ..Self::default() };
        found.marked.reserve(close.len() * 16);
        let mut stems = Vec::new();
        for (place, &(entry, closeness)) in close.iter().enumerate() {
            let (source, target, bit) = (&concordance.sources[entry], &concordance.targets[entry], 1 << place);
            found.weights[place] = closeness;
            known
                .iter()
                .zip(&mut found.with_token)
                .filter(|(token, _)| source.contains(token))
                .for_each(|(_, with)| *with |= bit);
            let is_containing = query.iter().all(|token| source.contains(token));
            found.containing |= if is_containing { bit } else { 0 };
            let mut mark = |key| *found.marked.entry(key).or_default() |= bit;
            for &token in target {
                let stem = stem_key(&targets.texts[token]);
                mark(Mark::Word(token).key());
                mark(stem);
                stems.extend((is_containing && links.targets.weight(token) > 0.5).then_some(stem));
            }
            target.windows(2).for_each(|two| mark(Mark::Pair(two[0], two[1]).key()));
            target
                .first()
                .filter(|_| source.first() == query.first())
                .into_iter()
                .for_each(|&token| mark(Mark::First(token).key()));
            target
                .last()
                .filter(|_| source.last() == query.last())
                .into_iter()
                .for_each(|&token| mark(Mark::Last(token).key()));
        }
        stems.sort_unstable();
        stems.dedup();
        // Of a single entry, every word would seem to belong to the query.
        let doubt = 1.0 - 1.0 / found.containing.count_ones().max(1) as f32;
        found.expected =
            stems.into_iter().map(|stem| (stem, doubt * found.share(found.with(stem), found.containing))).collect();
        keep_best(&mut found.expected, 6, |stem| stem.1);
        found
    }

    fn with(&self, key: u64) -> Entries {
        self.marked.get(&key).copied().unwrap_or(0)
    }

    fn weight(&self, mut entries: Entries) -> f32 {
        let mut sum = 0.0;
        while entries != 0 {
            sum += self.weights[entries.trailing_zeros() as usize];
            entries &= entries - 1;
        }
        sum
    }

    fn share(&self, entries: Entries, among: Entries) -> f32 {
        if entries & among == 0 { 0.0 } else { self.weight(entries & among) / self.weight(among) }
    }

    pub fn presence(&self, &Written { number, stem, .. }: &Written) -> Presence {
        let entries = [Mark::Word(number).key(), stem].map(|key| self.with(key));
        let share = |set| self.with_token.iter().map(|&among| self.share(set, among)).fold(0.0, f32::max);
        Presence { token: number, stem, entries, shares: entries.map(share) }
    }

    pub fn usage<'a>(&self, candidate: impl ExactSizeIterator<Item = &'a Presence> + Clone) -> Usage {
        let mut usage = Usage { containing: self.containing.count_ones() as f32, ..Usage::default() };
        let tokens = candidate.clone().map(|found| found.token);
        let (Some(first), Some(last), false) = (tokens.clone().next(), tokens.clone().last(), self.marked.is_empty())
        else {
            return usage;
        };
        if self.containing != 0 {
            let [words, stems] = [0, 1].map(|by| candidate.clone().fold(!0, |all, found| all & found.entries[by]));
            let pairs = tokens.clone().zip(tokens.skip(1)).map(|(one, next)| self.with(Mark::Pair(one, next).key()));
            [usage.with_words, usage.with_stems, usage.with_order] =
                [words, stems, pairs.fold(words, |all, set| all & set)].map(|set| self.share(set, self.containing));
            let lacking = self.expected.iter().find(|(stem, _)| candidate.clone().all(|found| found.stem != *stem));
            usage.missing = lacking.map_or(0.0, |(_, share)| *share);
        }
        let summary = |by: usize| {
            let shares = candidate.clone().map(|found| found.shares[by]);
            shares.fold((0.0, 1.0f32), |(mean, least), share| (mean + share / candidate.len() as f32, least.min(share)))
        };
        (usage.mean_word, usage.least_word) = summary(0);
        (usage.mean_stem, usage.least_stem) = summary(1);
        usage.same_start = self.weight(self.with(Mark::First(first).key()));
        usage.same_end = self.weight(self.with(Mark::Last(last).key()));
        usage
    }
}
