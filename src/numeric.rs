//! Sampling, ranking and log-odds, as all the learners use them.

use rayon::prelude::*;

/// At most `most` of the indices below `len`, evenly spread: a sample that is the same on every run.
pub fn spread(len: usize, most: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    let taken = len.min(most);
    (0..taken).map(move |i| (i as u64 * len as u64 / taken as u64) as usize)
}

/// Keeps the `most` items of highest score, best first. Equal inputs give equal results.
pub fn keep_best<T>(items: &mut Vec<T>, most: usize, score: impl Fn(&T) -> f32) {
    let order = |a: &T, b: &T| score(b).total_cmp(&score(a));
    if items.len() > most {
        items.select_nth_unstable_by(most, order);
        items.truncate(most);
    }
    items.sort_unstable_by(order);
}

/// The probability that has these log-odds.
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// `e^x` to about five digits, from `e^-80` to `e^80`. Unlike the exact function, it runs on the vector units.
#[inline(always)]
pub fn quick_exp(x: f32) -> f32 {
    /// Adding it leaves a number's nearest integer in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-80.0, 80.0);
    let doublings = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (doublings - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(doublings.to_bits() << 23))
}

/// Sorts items and adds up the counts of repeats.
pub fn tally<T: Ord + Send>(mut items: Vec<(T, u64)>) -> Vec<(T, u64)> {
    items.par_sort();
    items.dedup_by(|repeat, first| {
        let is_repeat = repeat.0 == first.0;
        first.1 = first.1.saturating_add(if is_repeat { repeat.1 } else { 0 });
        is_repeat
    });
    items
}

/// The logarithm of the sum of the numbers whose logarithms are given.
pub fn log_sum(logs: impl Iterator<Item = f32> + Clone) -> f32 {
    let greatest = logs.clone().fold(f32::MIN, f32::max);
    greatest + logs.map(|log| (log - greatest).exp()).sum::<f32>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_exponential_is_close_to_the_exact_one() {
        for x in (-7000..7000).map(|step| step as f32 / 100.0) {
            assert!((quick_exp(x) / x.exp() - 1.0).abs() < 2e-5, "{x}");
        }
        assert!(quick_exp(f32::MIN) < 1e-30);
    }
}
