//! Gradient boosting of oblivious trees, to put a right candidate first.
//!
//! The loss has two parts: the softmax share that a word's right candidates get together, and, so
//! that scores compare across words, each candidate's own log-loss. Most candidates are plainly wrong
//! and have next to no gradient, so each tree is grown on a sample drawn by the size of the gradient.
//! Work is divided the same way on any number of threads, so the trees are the same.

use rayon::prelude::*;

use super::describe::{FEATURES, names};
use super::example::{Example, Packed, unpack};
use super::forest::{DEPTH, Forest, LEAVES, Tree};
use super::splits::{self, BINS, REGULARISATION, Slope, plus};
use crate::numeric::{quick_exp, spread};
use crate::progress::Progress;
use crate::store::{hash, mix};

/// Rows that a tree is grown on, roughly.
const SAMPLE: f32 = 30_000.0;
/// The weight of the candidates' own log-loss against the softmax.
const POINTWISE: f32 = 0.3;

/// One feature of all rows, as numbers of bins.
struct Column {
    feature: usize,
    /// Decides when it is drawn. It follows from the name, so that a new feature leaves the others' turns alone.
    seed: u64,
    /// A value is in the first bin whose threshold it does not exceed.
    thresholds: Vec<f32>,
    bins: Vec<u8>,
}

/// Some words' rows while they are being fitted.
struct Block {
    first_row: usize,
    /// By word, its rows and whether it is learned from.
    words: Vec<(usize, bool)>,
    right: Vec<bool>,
    scores: Vec<f32>,
    odds: Vec<f32>,
    slopes: Vec<Slope>,
    leaves: Vec<u8>,
}

/// Examples with their features in bins, from which several forests can be grown.
pub struct Binned<'a> {
    examples: &'a [Example],
    columns: Vec<Column>,
}

impl<'a> Binned<'a> {
    /// Takes the rows out of the examples.
    pub fn new(examples: &'a mut [Example]) -> Self {
        let rows: Vec<&Packed> = examples.iter().flat_map(|example| &example.rows).collect();
        let marked = examples.iter().flat_map(|example| example.rows.iter().zip(&example.right));
        let columns = columns(&rows, &marked.filter(|row| *row.1).map(|row| row.0).collect::<Vec<_>>());
        examples.iter_mut().for_each(|example| example.rows = Vec::new());
        Self { examples, columns }
    }

    pub fn examples(&self) -> &'a [Example] {
        self.examples
    }

    /// Learns from the examples whose number `is_kept`. Also gives the score of every row, theirs or not.
    pub fn train(
        &self,
        is_kept: impl Fn(usize) -> bool,
        (trees, rate): (usize, f32),
        progress: &Progress,
    ) -> (Forest, Vec<f32>) {
        const BLOCK: usize = 512;
        let mut blocks: Vec<Block> = Vec::new();
        for (examples, first) in self.examples.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            let scores: Vec<f32> = examples.iter().flat_map(|example| &example.priors).copied().collect();
            blocks.push(Block {
                first_row: blocks.last().map_or(0, |block| block.first_row + block.scores.len()),
                words: examples.iter().zip(first..).map(|(example, at)| (example.right.len(), is_kept(at))).collect(),
                right: examples.iter().flat_map(|example| example.right.iter().copied()).collect(),
                odds: vec![0.0; scores.len()],
                slopes: vec![[0.0; 2]; scores.len()],
                leaves: vec![0; scores.len()],
                scores,
            });
        }
        let wanted = SAMPLE.min(4.0 * (0..self.examples.len()).filter(|&at| is_kept(at)).count() as f32);

        let (mut forest, mut leaves) = (Forest::default(), [0.0; LEAVES]);
        for round in 0..if self.columns.is_empty() { 0 } else { trees as u64 } {
            let sizes: Vec<f32> = blocks.par_iter_mut().map(|block| block.advance(&leaves)).collect();
            let cut = sizes.iter().sum::<f32>() / wanted;
            let sample: Vec<(u32, Slope)> = blocks.par_iter().flat_map_iter(|block| block.sample(cut, round)).collect();
            let mut drawn: Vec<&Column> = self.columns.iter().collect();
            drawn.sort_by_key(|column| mix(round, column.seed));
            drawn.truncate(drawn.len().div_ceil(3).next_multiple_of(splits::LANES));
            let bins: Vec<(&[u8], usize)> = drawn.iter().map(|one| (&one.bins[..], one.thresholds.len())).collect();
            let splits = splits::find(&bins, &sample).map(|split| {
                forest.gains[drawn[split.column].feature] += split.gain;
                (drawn[split.column], split.bin)
            });

            let sums: Vec<_> = blocks.par_iter_mut().map(|block| block.sort_into_leaves(&splits)).collect();
            leaves = std::array::from_fn(|leaf| {
                let [gradient, curvature] = sums.iter().fold([0.0; 2], |sum, block| plus(sum, block[leaf]));
                -rate * (gradient / (curvature + REGULARISATION)).clamp(-3.0, 3.0)
            });
            let features = splits.map(|(column, _)| column.feature as u32);
            let thresholds = splits.map(|(column, bin)| column.thresholds[bin as usize]);
            forest.trees.push(Tree { features, thresholds, leaves });
            progress.advance(1);
        }
        blocks.iter_mut().for_each(|block| _ = block.advance(&leaves));
        (forest, blocks.into_iter().flat_map(|block| block.scores).collect())
    }
}

/// Bins the features that vary. Thresholds are as dense among the few right rows as among all.
fn columns(rows: &[&Packed], right: &[&Packed]) -> Vec<Column> {
    let sample: Vec<&Packed> =
        [rows, right].iter().flat_map(|rows| spread(rows.len(), 3_000).map(|row| rows[row])).collect();
    let names = names();
    let thresholds_of = |feature: usize| {
        let mut values: Vec<f32> = sample.iter().map(|row| unpack(row[feature])).collect();
        values.sort_unstable_by(f32::total_cmp);
        // A value that most rows have, such as 0 for "not proposed", gets one bin and not most of them.
        let mut values: Vec<f32> =
            values.chunk_by(|a, b| a == b).flat_map(|same| same.iter().take(60).copied()).collect();
        let greatest = values.last().copied();
        values = spread(values.len(), BINS - 1).map(|i| values[i]).filter(|&value| Some(value) != greatest).collect();
        values.dedup();
        let bins = vec![0; if values.is_empty() { 0 } else { rows.len() }];
        Column { feature, seed: hash(names[feature].as_bytes()), thresholds: values, bins }
    };
    let mut columns: Vec<Column> =
        (0..FEATURES).into_par_iter().map(thresholds_of).filter(|column| !column.thresholds.is_empty()).collect();
    // Neighbouring features share a cache line, and a table of every packed value spares a search for each.
    columns.par_chunks_mut(8).for_each(|columns| {
        let bin_of =
            |column: &Column, value| column.thresholds.partition_point(|&threshold| threshold < unpack(value)) as u8;
        let is_worth_tables = rows.len() > usize::from(u16::MAX) / 2;
        let table = |column| (0..=u16::MAX).map(|value| bin_of(column, value)).collect::<Vec<u8>>();
        let tables: Vec<Vec<u8>> = columns.iter().filter(|_| is_worth_tables).map(table).collect();
        for (at, row) in rows.iter().enumerate() {
            for (place, column) in columns.iter_mut().enumerate() {
                let value = row[column.feature];
                column.bins[at] =
                    tables.get(place).map_or_else(|| bin_of(column, value), |table| table[usize::from(value)]);
            }
        }
    });
    columns
}

fn importance([gradient, curvature]: Slope) -> f32 {
    gradient.abs() + curvature
}

impl Block {
    /// Adds the last tree's leaves to the scores and works out the slopes. Returns their total importance.
    fn advance(&mut self, leaves: &[f32; LEAVES]) -> f32 {
        self.scores.iter_mut().zip(&self.leaves).for_each(|(score, &leaf)| *score += leaves[leaf as usize % LEAVES]);
        self.odds.iter_mut().zip(&self.scores).for_each(|(odds, score)| *odds = quick_exp(score.clamp(-30.0, 30.0)));
        let (mut end, mut total) = (0, 0.0);
        for &(size, is_kept) in &self.words {
            end += size;
            if !is_kept {
                continue;
            }
            let rows = self.odds[end - size..end].iter().zip(&self.right[end - size..end]);
            let rows = rows.map(|(&odds, &right)| (odds, f32::from(right)));
            let [all, rightly] = rows.clone().fold([0.0; 2], |sum, (odds, right)| plus(sum, [odds, odds * right]));
            let (per_all, per_right) = if rightly > 0.0 { (1.0 / all, 1.0 / rightly) } else { (0.0, 0.0) };
            for (slope, (odds, right)) in self.slopes[end - size..end].iter_mut().zip(rows) {
                let (own, share) = (odds / (1.0 + odds), odds * per_all);
                *slope = [
                    POINTWISE * (own - right) + share - right * odds * per_right,
                    POINTWISE * own * (1.0 - own) + share * (1.0 - share),
                ];
                total += importance(*slope);
            }
        }
        total
    }

    /// Draws each row with a chance of its importance over `cut`, and scales it up to make good for that.
    fn sample(&self, cut: f32, round: u64) -> impl Iterator<Item = (u32, Slope)> {
        let mut due = (mix(round, self.first_row as u64) >> 40) as f32 / (1 << 24) as f32 * cut;
        (self.first_row as u32..).zip(&self.slopes).filter_map(move |(row, &slope)| {
            let weight = importance(slope).min(cut);
            due -= weight;
            (due < 0.0).then(|| {
                due += cut;
                (row, slope.map(|value| value * cut / weight))
            })
        })
    }

    fn sort_into_leaves(&mut self, splits: &[(&Column, u8); DEPTH]) -> [Slope; LEAVES] {
        self.leaves.fill(0);
        for &(column, threshold) in splits {
            let bins = &column.bins[self.first_row..];
            self.leaves
                .iter_mut()
                .zip(bins)
                .for_each(|(leaf, &bin)| *leaf = leaf.wrapping_mul(2) | u8::from(bin > threshold));
        }
        let mut sums = [[0.0; 2]; LEAVES];
        for (&leaf, &slope) in self.leaves.iter().zip(&self.slopes) {
            sums[leaf as usize % LEAVES] = plus(sums[leaf as usize % LEAVES], slope);
        }
        sums
    }
}
