//! Finds the stretches of a corpus whose sentences do not translate each other, as after a lost line.
//!
//! The aligner links something in any pair. But in a true pair most common words get a translation that they often
//! have, and in a false one few do. That takes enough true pairs to learn from, and jargon can look like a fault.
//! Sentence lengths need no learning and know no jargon, so they are asked too.

use std::ops::Range;

use super::entries::LinkCounts;
use super::{Corpus, Links};

/// A word is judged if it occurs this often, and a link is usual if it joins such a share of both words' occurrences.
const MIN_COUNT: u64 = 5;
const USUAL_SHARE: f64 = 0.1;
/// The text's normal rate of usual links is that of its best windows of this many judged words.
const WINDOW: u32 = 400;
/// Links have collapsed under this share of the normal rate.
const COLLAPSED: f64 = 0.55;
/// How often a source's length suits its own target better than a neighbour's: about 0.9, or 0.5 if they are unrelated.
const LENGTHS_UNRELATED: f64 = 0.65;
const LENGTHS_RELATED: f64 = 0.85;
/// How many successes a stretch must fall short by, so that it is not chance.
const MIN_DEFICIT: f64 = 40.0;

/// How many of a pair's trials spoke for it.
#[derive(Clone, Copy)]
struct Tally {
    passed: u32,
    judged: u32,
}

impl Corpus {
    /// The stretches of pairs that align far worse than true pairs do, in order.
    pub fn collapses(&self, links: &Links) -> Vec<Range<usize>> {
        let (by_links, by_lengths) = (self.usual_links(links), self.suitable_lengths());
        let mut found = stretches_under(COLLAPSED * normal_rate(&by_links), &by_links);
        found.retain(|pairs| rate(&by_lengths[pairs.clone()]) < LENGTHS_RELATED);
        for pairs in stretches_under(LENGTHS_UNRELATED, &by_lengths) {
            let covered: usize =
                found.iter().map(|old| (old.start.max(pairs.start)..old.end.min(pairs.end)).len()).sum();
            // Links are the more precise, where they saw most of it.
            if 2 * covered < pairs.len() {
                found.retain(|old| old.end <= pairs.start || old.start >= pairs.end);
                found.push(pairs);
            }
        }
        found.sort_unstable_by_key(|pairs| pairs.start);
        found
    }

    fn usual_links(&self, links: &Links) -> Vec<Tally> {
        let counts = LinkCounts::new(self, &links.sure);
        let is_judged = |word| self.source.count(word) >= MIN_COUNT;
        let is_usual = |&(source, target): &(u32, u32)| {
            let count = counts.get((source, target));
            let occurrences = self.source.count(source).max(self.target.count(target));
            is_judged(source) && count > 2 && f64::from(count) >= USUAL_SHARE * occurrences as f64
        };
        let tally = |pair: u32| {
            let passed = links.sure[pair].iter().map(|&link| self.words(pair, link)).filter(is_usual).count();
            let judged = self.source.sentences[pair].iter().filter(|&&form| is_judged(self.source.word(form))).count();
            Tally { passed: passed as u32, judged: judged as u32 }
        };
        self.numbers().map(tally).collect()
    }

    fn suitable_lengths(&self) -> Vec<Tally> {
        let ratio = self.target.tokens() as f64 / self.source.tokens() as f64;
        let tally = |pair: u32| {
            let own = self.target.sentences[pair].len();
            let misfit = |length: usize| (length as f64 - ratio * self.source.sentences[pair].len() as f64).abs();
            let neighbours =
                [pair.wrapping_sub(1), pair + 1].into_iter().filter(|&other| self.numbers().contains(&other));
            let lengths = neighbours.map(|other| self.target.sentences[other].len());
            let rivals = lengths.filter(|&length| own > 0 && length > 0 && length.abs_diff(own) >= 4);
            let passed = rivals.clone().filter(|&length| misfit(own) < misfit(length)).count();
            Tally { passed: passed as u32, judged: rivals.count() as u32 }
        };
        self.numbers().map(tally).collect()
    }
}

fn rate(tallies: &[Tally]) -> f64 {
    let sum = |part: fn(&Tally) -> u32| tallies.iter().map(|tally| f64::from(part(tally))).sum::<f64>();
    sum(|tally| tally.passed) / sum(|tally| tally.judged).max(1.0)
}

fn normal_rate(tallies: &[Tally]) -> f64 {
    let mut judged = 0;
    let window_ends = |tally: &Tally| {
        judged = if judged >= WINDOW { 0 } else { judged } + tally.judged;
        judged >= WINDOW
    };
    let mut rates: Vec<_> = tallies.split_inclusive(window_ends).map(rate).collect();
    // The last window is short, so its rate is unsure.
    rates.pop();
    rates.sort_unstable_by(|a, b| b.total_cmp(a));
    rates.get(rates.len() / 10).copied().unwrap_or(0.0)
}

/// By a cumulative sum: a stretch runs from where the deficit was last 0 to where it peaks.
fn stretches_under(rate: f64, tallies: &[Tally]) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let (mut start, mut deficit, mut peak) = (0, 0.0, (0.0, 0));
    for (pair, tally) in tallies.iter().enumerate() {
        deficit += rate * f64::from(tally.judged) - f64::from(tally.passed);
        if deficit >= peak.0 {
            peak = (deficit, pair + 1);
        }
        if deficit <= (peak.0 - 2.0 * MIN_DEFICIT).max(0.0) || pair + 1 == tallies.len() {
            if peak.0 >= MIN_DEFICIT {
                stretches.push(start..peak.1);
            }
            (start, deficit, peak) = (pair + 1, 0.0, (0.0, 0));
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_bad_stretches_are_found_and_single_bad_pairs_are_not() {
        let is_bad = |pair: u32| (300..400).contains(&pair) || pair >= 700 || pair % 50 == 25;
        let tallies: Vec<_> =
            (0..1000).map(|pair| Tally { passed: if is_bad(pair) { 2 } else { 12 }, judged: 20 }).collect();
        assert_eq!(stretches_under(COLLAPSED * normal_rate(&tallies), &tallies), [300..400, 700..1000]);
    }
}
