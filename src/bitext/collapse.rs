//! Finds the stretches of a corpus whose sentences do not translate each other, as after a lost line.
//!
//! The aligner links something in any pair. But in a true pair most words get a translation that they often have,
//! and in a false one few do. Rare words say nothing either way.

use std::ops::Range;

use super::entries::LinkCounts;
use super::{Corpus, Links};

/// A word is judged if it occurs this often, and a link is usual if it joins such a share of both words' occurrences.
const MIN_COUNT: u64 = 5;
const USUAL_SHARE: f64 = 0.1;
/// The text's normal rate of usual links is that of its best windows of this many judged words.
const WINDOW: u32 = 400;
/// A stretch has collapsed if its rate is under this share of the normal one, by [`MIN_DEFICIT`] links in all.
const COLLAPSED: f64 = 0.55;
const MIN_DEFICIT: f64 = 40.0;

/// A stretch of pairs that align far worse than the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Collapse {
    /// The pairs, counted from 0.
    pub pairs: Range<usize>,
    /// The share of its common words that have one of their usual translations.
    pub rate: f64,
    /// The same share where the text aligns well.
    pub normal: f64,
}

impl Corpus {
    /// The collapsed stretches, in order.
    pub fn collapses(&self, links: &Links) -> Vec<Collapse> {
        let counts = LinkCounts::new(self, &links.sure);
        let tally = |pair: usize| {
            let is_judged = |word| self.source.count(word) >= MIN_COUNT;
            let is_usual = |&(source, target): &(u32, u32)| {
                let count = counts.get((source, target));
                let occurrences = self.source.count(source).max(self.target.count(target));
                is_judged(source) && count > 2 && f64::from(count) >= USUAL_SHARE * occurrences as f64
            };
            let usual = links.sure[pair].iter().map(|&link| self.words(pair, link)).filter(is_usual).count();
            let judged = self.source.sentences[pair].iter().filter(|&&form| is_judged(self.source.word(form))).count();
            Tally { usual: usual as u32, judged: judged as u32 }
        };
        find(&(0..self.pairs()).map(tally).collect::<Vec<_>>())
    }
}

#[derive(Clone, Copy)]
struct Tally {
    usual: u32,
    judged: u32,
}

fn rate(tallies: &[Tally]) -> f64 {
    let sum = |part: fn(&Tally) -> u32| tallies.iter().map(|tally| f64::from(part(tally))).sum::<f64>();
    sum(|tally| tally.usual) / sum(|tally| tally.judged).max(1.0)
}

fn find(tallies: &[Tally]) -> Vec<Collapse> {
    let mut judged = 0;
    let window_ends = |tally: &Tally| {
        judged = if judged >= WINDOW { 0 } else { judged } + tally.judged;
        judged >= WINDOW
    };
    let mut rates: Vec<_> = tallies.split_inclusive(window_ends).map(rate).collect();
    // The last window is short, so its rate is unsure.
    rates.pop();
    rates.sort_unstable_by(|a, b| b.total_cmp(a));
    let Some(&normal) = rates.get(rates.len() / 10) else { return Vec::new() };
    // A cumulative sum: a stretch runs from where the deficit was last 0 to where it peaks.
    let mut collapses = Vec::new();
    let (mut start, mut deficit, mut peak) = (0, 0.0, (0.0, 0));
    for (pair, tally) in tallies.iter().enumerate() {
        deficit += COLLAPSED * normal * f64::from(tally.judged) - f64::from(tally.usual);
        if deficit >= peak.0 {
            peak = (deficit, pair + 1);
        }
        if deficit <= (peak.0 - 2.0 * MIN_DEFICIT).max(0.0) || pair + 1 == tallies.len() {
            if peak.0 >= MIN_DEFICIT {
                collapses.push(Collapse { pairs: start..peak.1, rate: rate(&tallies[start..peak.1]), normal });
            }
            (start, deficit, peak) = (pair + 1, 0.0, (0.0, 0));
        }
    }
    collapses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_bad_stretches_are_found_and_single_bad_pairs_are_not() {
        let is_bad = |pair: usize| (300..400).contains(&pair) || pair >= 700 || pair % 50 == 25;
        let tallies: Vec<_> =
            (0..1000).map(|pair| Tally { usual: if is_bad(pair) { 2 } else { 12 }, judged: 20 }).collect();
        assert_eq!(
            find(&tallies).into_iter().map(|collapse| collapse.pairs).collect::<Vec<_>>(),
            [300..400, 700..1000]
        );
        assert_eq!(find(&tallies[..300]), []);
    }
}
