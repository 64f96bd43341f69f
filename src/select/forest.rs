//! Oblivious trees: each level asks one question of every candidate.
//!
//! That makes scoring free of branches, so that many candidates go through a tree at once.

use bytemuck::{Pod, Zeroable};

use super::features::{FEATURES, Row};
use crate::store::stored;

pub const DEPTH: usize = 6;
pub const LEAVES: usize = 1 << DEPTH;
/// Candidates scored together.
const LANES: usize = 16;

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
    }
}

impl Forest {
    pub fn add_scores(&self, rows: &[Row], scores: &mut [f32]) {
        let mut columns = [[0.0; LANES]; FEATURES];
        for (rows, scores) in rows.chunks(LANES).zip(scores.chunks_mut(LANES)) {
            for (lane, row) in rows.iter().enumerate() {
                columns.iter_mut().zip(row).for_each(|(column, &value)| column[lane] = value);
            }
            let mut sums = [0.0; LANES];
            for tree in &self.trees {
                let mut leaves = [0u32; LANES];
                for (&feature, &threshold) in tree.features.iter().zip(&tree.thresholds) {
                    let column = &columns[feature as usize];
                    (0..LANES).for_each(|lane| leaves[lane] = leaves[lane] * 2 + u32::from(column[lane] > threshold));
                }
                (0..LANES).for_each(|lane| sums[lane] += tree.leaves[leaves[lane] as usize % LEAVES]);
            }
            scores.iter_mut().zip(sums).for_each(|(score, sum)| *score += sum);
        }
    }
}
