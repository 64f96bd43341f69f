//! Oblivious trees: each level asks one question of every candidate.
//!
//! That makes scoring free of branches, so that many candidates go through a tree at once.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

use super::describe::{FEATURES, Row, names};
use crate::features::Features;
use crate::numeric::keep_best;
use crate::store::{Rows, stored};

pub const DEPTH: usize = 6;
pub const LEAVES: usize = 1 << DEPTH;
/// A model's own trees see only the best candidates by the scores before them: so many, and none further behind than this.
const FINALISTS: usize = LANES;
const HOPELESS: f32 = 9.0;
/// Candidates, and trees, that are scored together.
const LANES: usize = 16;
const BATCH: usize = 16;

/// A row's leaf has a bit for each level, first level highest: whether its feature exceeds the threshold.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tree {
    pub features: [u32; DEPTH],
    pub thresholds: [f32; DEPTH],
    pub leaves: [f32; LEAVES],
}

stored! {
    pub struct Forest {
        pub trees: Vec<Tree>,
        /// By feature, its name and what splitting on it gained in training.
        names: Rows<u8>,
        pub gains: Vec<f32>,
    }
    valid if Self::is_valid
}

impl Default for Forest {
    fn default() -> Self {
        Self { trees: Vec::new(), names: names().iter().collect(), gains: vec![0.0; FEATURES] }
    }
}

impl Forest {
    fn is_valid(&self) -> bool {
        let is_valid = |tree: &Tree| {
            tree.features.iter().all(|&feature| (feature as usize) < FEATURES)
                && tree.leaves.iter().all(|leaf| leaf.abs() < 1e3)
        };
        self.names == Self::default().names && self.gains.len() == FEATURES && self.trees.iter().all(is_valid)
    }

    /// Adds to the scores of the [`finalists`], and keeps the other rows behind those.
    pub fn correct(&self, rows: &[Row], scores: &mut [f32]) {
        let finalists = finalists(scores);
        let mut corrected: Vec<f32> = finalists.iter().map(|&row| scores[row]).collect();
        let least = |scores: &[f32]| scores.iter().copied().fold(f32::MAX, f32::min);
        let before = least(&corrected);
        add_scores(&self.trees, finalists.iter().map(|&row| &rows[row]), &mut corrected);
        let fall = (before - least(&corrected)).max(0.0);
        scores.iter_mut().for_each(|score| *score -= fall);
        finalists.into_iter().zip(corrected).for_each(|(row, score)| scores[row] = score);
    }

    /// Each feature's name and its share of the gain, greatest first.
    pub fn importances(&self) -> Vec<(String, f32)> {
        let total = self.gains.iter().sum::<f32>().max(1e-9);
        let mut shares: Vec<(String, f32)> =
            (0..).zip(&self.gains).map(|(at, gain)| (self.names.text(at).into(), gain / total)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }
}

/// The rows that are worth the trees' time, best first.
pub fn finalists(scores: &[f32]) -> Vec<usize> {
    let least = scores.iter().copied().fold(f32::MIN, f32::max) - HOPELESS;
    let mut rows: Vec<usize> = (0..scores.len()).filter(|&row| scores[row] > least).collect();
    keep_best(&mut rows, FINALISTS, |&row| scores[row]);
    rows
}

pub fn add_scores<'a>(trees: &[Tree], mut rows: impl Iterator<Item = &'a Row>, scores: &mut [f32]) {
    let mut columns = [[0.0; LANES]; FEATURES];
    for scores in scores.chunks_mut(LANES) {
        for (lane, row) in rows.by_ref().take(LANES).enumerate() {
            columns.iter_mut().zip(row.values()).for_each(|(column, &value)| column[lane] = value);
        }
        add_leaves(trees, &columns, scores);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_leaves(trees: &[Tree], columns: &[[f32; LANES]; FEATURES], scores: &mut [f32]) {
    // Vectors find the leaves quickly but fetch them slowly, so the two are kept apart.
    let mut found = [[0u32; LANES]; BATCH];
    for trees in trees.chunks(BATCH) {
        for (tree, found) in trees.iter().zip(&mut found) {
            let mut leaves = [0; LANES];
            for (&feature, &threshold) in tree.features.iter().zip(&tree.thresholds) {
                for (leaf, &value) in leaves.iter_mut().zip(&columns[feature as usize]) {
                    *leaf = *leaf * 2 + u32::from(value > threshold);
                }
            }
            *found = leaves;
        }
        for (lane, score) in scores.iter_mut().enumerate().take(LANES) {
            *score +=
                trees.iter().zip(&found).map(|(tree, leaves)| tree.leaves[leaves[lane] as usize % LEAVES]).sum::<f32>();
        }
    }
}
