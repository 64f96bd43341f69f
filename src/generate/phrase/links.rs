//! Which tokens translate which, counted in the aligned terms.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::corpus::{Aligned, Corpus};
use super::tokens::{Token, stem};
use crate::store::{Table, hash, mix, stored};
use crate::text::Symbol;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LinkProbability {
    /// Of the target given the source, and the reverse.
    pub direct: f32,
    pub inverse: f32,
}

stored! {
    pub struct Links {
        words: Table<LinkProbability>,
        stems: Table<LinkProbability>,
        pub sources: Unlinked,
        pub targets: Unlinked,
        /// Sorted.
        relational: Vec<Token>,
    }
}

/// What a token is counted under among the stems.
pub fn stem_key(token: &[Symbol]) -> u64 {
    hash(stem(token))
}

impl Links {
    pub fn count(Corpus { sources, targets, entries, .. }: &Corpus) -> Self {
        let [source_stems, target_stems] =
            [sources, targets].map(|all| all.texts.iter().map(stem_key).collect::<Vec<_>>());
        let linked: Vec<_> = entries.iter().map(Aligned::linked).collect();
        let uses = |side: usize| {
            entries
                .iter()
                .zip(&linked)
                .flat_map(move |(entry, linked)| [&entry.source, &entry.target][side].iter().zip(&linked[side]))
        };
        Self {
            words: probabilities(entries, u64::from, u64::from),
            stems: probabilities(entries, |token| source_stems[token as usize], |token| target_stems[token as usize]),
            sources: Unlinked::count(sources.texts.len(), uses(0)),
            targets: Unlinked::count(targets.texts.len(), uses(1)),
            relational: relational(entries, sources.texts.len()),
        }
    }

    /// Whether a source token has no one usual translation and seldom ends a text, as a preposition does.
    pub fn is_relational(&self, token: Token) -> bool {
        self.relational.binary_search(&token).is_ok()
    }

    pub fn of_words(&self, source: Token, target: Token) -> LinkProbability {
        self.words.get(mix(source.into(), target.into())).unwrap_or_default()
    }

    /// By [`stem_key`].
    pub fn of_stems(&self, source: u64, target: u64) -> LinkProbability {
        self.stems.get(mix(source, target)).unwrap_or_default()
    }

    /// For each source token and each target token of an entry, the log-probability of its best link, or of having none.
    pub fn token_costs(&self, Aligned { source, target, links, .. }: &Aligned) -> [Vec<f32>; 2] {
        let mut best = [vec![0.0f32; source.len()], vec![0.0f32; target.len()]];
        for link in links {
            let (from, to) = (link.source as usize, link.target as usize);
            let probability = self.of_words(source[from], target[to]);
            best[0][from] = best[0][from].max(probability.inverse);
            best[1][to] = best[1][to].max(probability.direct);
        }
        for ((best, tokens), unlinked) in best.iter_mut().zip([source, target]).zip([&self.sources, &self.targets]) {
            for (best, &token) in best.iter_mut().zip(tokens) {
                *best = if *best > 0.0 { *best } else { 0.002 + 0.4 * unlinked.rate(token).powi(2) }.ln();
            }
        }
        best
    }
}

fn relational(entries: &[Aligned], tokens: usize) -> Vec<Token> {
    /// The most of its uses that have one translation, and that end their entry.
    const USUAL: f32 = 0.6;
    const LAST: f32 = 0.1;
    let [mut uses, mut usual, mut last] = [(); 3].map(|()| vec![0.0f32; tokens]);
    let mut pairs = FxHashMap::<(Token, Token), f32>::default();
    for Aligned { source, target, links, .. } in entries {
        source.iter().for_each(|&token| uses[token as usize] += 1.0);
        source.last().into_iter().for_each(|&token| last[token as usize] += 1.0);
        for (from, to) in links.iter().map(|link| (source[link.source as usize], target[link.target as usize])) {
            let count = pairs.entry((from, to)).or_default();
            *count += 1.0;
            usual[from as usize] = usual[from as usize].max(*count);
        }
    }
    (0..tokens).filter(|&at| usual[at] < USUAL * uses[at] && last[at] < LAST * uses[at]).map(|at| at as Token).collect()
}

fn probabilities(
    entries: &[Aligned],
    source: impl Fn(Token) -> u64,
    target: impl Fn(Token) -> u64,
) -> Table<LinkProbability> {
    let (mut counts, mut totals) = (FxHashMap::<(u64, u64), f32>::default(), <[FxHashMap<u64, f32>; 2]>::default());
    for entry in entries {
        for link in &entry.links {
            let pair = (source(entry.source[link.source as usize]), target(entry.target[link.target as usize]));
            *counts.entry(pair).or_default() += 1.0;
        }
        entry.source.iter().for_each(|&token| *totals[0].entry(source(token)).or_default() += 1.0);
        entry.target.iter().for_each(|&token| *totals[1].entry(target(token)).or_default() += 1.0);
    }
    let shares = |((source, target), count): ((u64, u64), f32)| {
        let share = |total: f32| (count / (total + 0.3)).min(1.0);
        (mix(source, target), LinkProbability { direct: share(totals[0][&source]), inverse: share(totals[1][&target]) })
    };
    counts.into_iter().map(shares).collect()
}

stored! {
    /// By token, the share of its uses in which it has no translation of its own.
    ///
    /// That tells the words that come and go, such as articles, from those that carry meaning.
    pub struct Unlinked {
        rates: Vec<f32>,
    }
}

impl Unlinked {
    fn count<'a>(tokens: usize, uses: impl Iterator<Item = (&'a Token, &'a bool)>) -> Self {
        // A few uses without a link are more often the aligner's failing than the word's nature.
        const DOUBT: f32 = 3.0;
        let (mut unlinked, mut all) = (vec![0.0; tokens], vec![DOUBT; tokens]);
        for (&token, &is_linked) in uses {
            unlinked[token as usize] += f32::from(!is_linked);
            all[token as usize] += 1.0;
        }
        Self { rates: unlinked.iter().zip(all).map(|(unlinked, all)| unlinked / all).collect() }
    }

    pub fn rate(&self, token: Token) -> f32 {
        self.rates.get(token as usize).copied().unwrap_or(0.0)
    }

    /// How much it matters that a token is accounted for, up to 1.
    pub fn weight(&self, token: Token) -> f32 {
        (1.0 - self.rate(token)).powi(2)
    }
}
