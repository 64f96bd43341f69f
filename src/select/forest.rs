//! Oblivious trees: each level asks one question of every candidate.
//!
//! That makes scoring free of branches, so that many candidates go through a tree at once.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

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
            scores.iter_mut().zip(sums(&self.trees, &columns)).for_each(|(score, sum)| *score += sum);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn sums(trees: &[Tree], columns: &[[f32; LANES]; FEATURES]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for tree in trees {
        let mut leaves = [0u32; LANES];
        for (&feature, &threshold) in tree.features.iter().zip(&tree.thresholds) {
            for (leaf, &value) in leaves.iter_mut().zip(&columns[feature as usize]) {
                *leaf = *leaf * 2 + u32::from(value > threshold);
            }
        }
        for (sum, leaf) in sums.iter_mut().zip(leaves) {
            *sum += tree.leaves[leaf as usize % LEAVES];
        }
    }
    sums
}
