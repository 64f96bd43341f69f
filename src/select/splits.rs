//! Finds the questions of one oblivious tree, level by level, from histograms of the gradients.
//!
//! Eight columns are counted together, so that no sum waits for the one before. Only the smaller child of each leaf is
//! counted, since its sibling has the rest.

use std::array::from_fn;

use multiversion::multiversion;
use rayon::prelude::*;

use super::forest::{DEPTH, LEAVES};

pub const BINS: usize = 64;
pub const LANES: usize = 8;
pub const REGULARISATION: f32 = 12.0;

/// A gradient and its derivative, or their sums.
pub type Slope = [f32; 2];
/// By bin and then column, the sums over a leaf's rows in that bin or a lower one.
type Histogram = [[Slope; LANES]; BINS];

pub fn plus(a: Slope, b: Slope) -> Slope {
    [a[0] + b[0], a[1] + b[1]]
}

/// How much a leaf with these sums can lower the loss.
#[inline(always)]
fn worth([gradient, curvature]: Slope) -> f32 {
    gradient * gradient / (curvature + REGULARISATION)
}

/// A level's column, the last bin on its lower side, and what it gains.
#[derive(Clone, Copy, Default)]
pub struct Split {
    pub column: usize,
    pub bin: u8,
    pub gain: f32,
}

/// A few columns.
struct Bundle {
    /// By row of the sample.
    bins: Vec<[u8; LANES]>,
    thresholds: [usize; LANES],
    /// By leaf. The first level's answer is the lowest bit of a leaf's number.
    histograms: Vec<Histogram>,
}

/// A row that is counted: its place in the sample, its leaf's parent, and its slope.
type Counted = (u32, u8, Slope);

/// `columns` have each row's bin, and their number of thresholds. `sample` has rows with their slopes.
pub fn find(columns: &[(&[u8], usize)], sample: &[(u32, Slope)]) -> [Split; DEPTH] {
    let bundle = |columns: &[(&[u8], usize)]| {
        let mut bins = vec![[0; LANES]; sample.len()];
        for (lane, (column, _)) in columns.iter().enumerate().take(LANES) {
            bins.iter_mut().zip(sample).for_each(|(bins, &(row, _))| bins[lane] = column[row as usize]);
        }
        let thresholds = from_fn(|lane| columns.get(lane).map_or(0, |column| column.1));
        Bundle { bins, thresholds, histograms: Vec::with_capacity(LEAVES / 2) }
    };
    let mut bundles: Vec<Bundle> = columns.par_chunks(LANES).map(bundle).collect();
    let mut counted: Vec<Counted> = sample.iter().zip(0..).map(|(row, at)| (at, 0, row.1)).collect();
    let (mut leaves, mut is_upper) = (vec![0u8; sample.len()], [false; LEAVES]);
    let mut before = worth(sample.iter().map(|row| row.1).fold([0.0; 2], plus));
    from_fn(|level| {
        let best: Vec<Split> = bundles.par_iter_mut().map(|bundle| deepen(bundle, &counted, &is_upper)).collect();
        let chosen = (0..best.len()).max_by(|&a, &b| best[a].gain.total_cmp(&best[b].gain)).unwrap_or(0);
        let Split { column: lane, bin, gain } = best[chosen];

        let mut excess = [0i32; LEAVES];
        for (leaf, bins) in leaves.iter_mut().zip(&bundles[chosen].bins) {
            excess[usize::from(*leaf) % LEAVES] += if bins[lane] > bin { 1 } else { -1 };
            *leaf |= u8::from(bins[lane] > bin) << level;
        }
        is_upper = excess.map(|excess| excess < 0);
        counted.clear();
        for (at, (&leaf, row)) in leaves.iter().zip(sample).enumerate().filter(|_| level + 1 < DEPTH) {
            let parent = leaf & !(1 << level);
            counted.extend(((leaf != parent) == is_upper[usize::from(parent)]).then_some((at as u32, parent, row.1)));
        }
        Split { column: chosen * LANES + lane, bin, gain: (gain - std::mem::replace(&mut before, gain)).max(0.0) }
    })
}

/// Makes the histograms of the next level, and gives its best split with the worth of all its leaves.
/// By parent, `is_upper` says which child the `counted` rows are in.
#[multiversion(targets("x86_64+avx2"))]
fn deepen(bundle: &mut Bundle, counted: &[Counted], is_upper: &[bool; LEAVES]) -> Split {
    let Bundle { bins, thresholds, histograms } = bundle;
    let parents = histograms.len();
    histograms.resize((2 * parents).max(1), [[[0.0; 2]; LANES]; BINS]);
    let (old, new) = histograms.split_at_mut(parents);
    for &(at, parent, slope) in counted {
        let histogram = &mut new[usize::from(parent)];
        for (lane, &bin) in bins[at as usize].iter().enumerate() {
            let cell = &mut histogram[usize::from(bin) % BINS][lane];
            *cell = plus(*cell, slope);
        }
    }
    for histogram in new.iter_mut() {
        for bin in 1..BINS {
            histogram[bin] = from_fn(|lane| plus(histogram[bin][lane], histogram[bin - 1][lane]));
        }
    }
    for ((lower, upper), &is_upper) in old.iter_mut().zip(new).zip(is_upper) {
        let [lower, upper] = [lower, upper].map(|histogram| histogram.as_flattened_mut().as_flattened_mut());
        for (lower, upper) in lower.iter_mut().zip(upper) {
            (*lower, *upper) = if is_upper { (*lower - *upper, *upper) } else { (*upper, *lower - *upper) };
        }
    }

    let mut gains = [[0.0f32; LANES]; BINS];
    for histogram in histograms.iter() {
        let all = histogram[BINS - 1];
        for (gains, below) in gains.iter_mut().zip(histogram) {
            for lane in 0..LANES {
                let above = [all[lane][0] - below[lane][0], all[lane][1] - below[lane][1]];
                gains[lane] += worth(below[lane]) + worth(above);
            }
        }
    }
    let splits = (0..LANES).flat_map(|column| (0..thresholds[column]).map(move |bin| (column, bin)));
    let splits = splits.map(|(column, bin)| Split { column, bin: bin as u8, gain: gains[bin][column] });
    splits.max_by(|a, b| a.gain.total_cmp(&b.gain)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_questions_that_the_gradients_depend_on() {
        let mut random = fastrand::Rng::with_seed(1);
        let columns: Vec<Vec<u8>> = (0..11).map(|_| (0..4000).map(|_| random.u8(..20)).collect()).collect();
        let gradient = |row: usize| match (columns[9][row] > 4, columns[2][row] > 13) {
            (false, _) => -3.0,
            (true, is_high) => f32::from(is_high),
        };
        let sample: Vec<(u32, Slope)> = (0..4000).step_by(2).map(|row| (row as u32, [gradient(row), 1.0])).collect();
        let splits = find(&columns.iter().map(|bins| (&bins[..], 19)).collect::<Vec<_>>(), &sample);
        assert_eq!([splits[0], splits[1]].map(|split| (split.column, split.bin)), [(9, 4), (2, 13)]);
        assert!(splits[1].gain > 100.0 && splits[2].gain < 1.0);
    }
}
