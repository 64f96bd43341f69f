//! A held-out word's shortlist, kept small until the selector is trained.

use super::Shortlist;
use super::describe::{FEATURES, Row};
use super::forest::finalists;
use super::starting::Subject;
use crate::features::Features;
use crate::store::Rows;

/// So many first candidates are all kept, and then one in so many.
const WHOLE: usize = 14;
const THINNING: usize = 4;

/// A row in half the space. Values are rounded up, so that a threshold of this precision parts them as it does whole ones.
pub type Packed = [u16; FEATURES];

fn pack(row: &Row) -> Packed {
    let round_up = |value: f32| (value.to_bits().saturating_add(if value > 0.0 { 0xffff } else { 0 }) >> 16) as u16;
    std::array::from_fn(|feature| round_up(row.values()[feature]))
}

pub fn unpack(value: u16) -> f32 {
    f32::from_bits(u32::from(value) << 16)
}

/// The shortlist of one held-out word, and which of its candidates are right.
#[derive(Clone)]
pub struct Example {
    pub rows: Vec<Packed>,
    /// The scores that the trees add to.
    pub priors: Vec<f32>,
    /// The logarithm of the number of candidates that each row stands for. Its prior includes that.
    pub multiplicities: Vec<f32>,
    pub patterns: Rows<u32>,
    pub right: Vec<bool>,
    /// Whether its translations are too doubtful to measure by.
    pub is_doubtful: bool,
    pub subject: Subject,
}

impl Example {
    /// Keeps only some of the wrong candidates at the end of the shortlist, each of which then stands for several.
    pub fn new(shortlist: &Shortlist, right: &[bool], is_doubtful: bool) -> Self {
        let is_whole = |at: usize| at < WHOLE || right[at];
        let kept: Vec<usize> = (0..right.len()).filter(|&at| is_whole(at) || at % THINNING == THINNING - 1).collect();
        let multiplicity = |at: usize| if is_whole(at) { 0.0 } else { (THINNING as f32).ln() };
        let with_patterns = kept.iter().filter(|_| !shortlist.patterns.is_empty());
        let patterns = with_patterns.map(|&at| &shortlist.patterns[at as u32]);
        let mut all = Rows::with_capacity(kept.len(), patterns.clone().map(<[u32]>::len).sum());
        patterns.for_each(|row| _ = all.push_slice(row));
        Self {
            rows: kept.iter().map(|&at| pack(&shortlist.rows[at])).collect(),
            priors: kept.iter().map(|&at| shortlist.rows[at].own.prior + multiplicity(at)).collect(),
            multiplicities: kept.iter().map(|&at| multiplicity(at)).collect(),
            patterns: all,
            right: kept.iter().map(|&at| right[at]).collect(),
            is_doubtful,
            subject: shortlist.subject,
        }
    }

    /// Keeps the rows that a model's own trees would see.
    pub fn keep_finalists(&mut self) {
        fn pick<T: Copy>(all: &mut Vec<T>, kept: &[usize]) {
            *all = kept.iter().map(|&row| all[row]).collect();
        }
        let kept = finalists(&self.own_scores(&self.priors));
        pick(&mut self.rows, &kept);
        pick(&mut self.priors, &kept);
        pick(&mut self.multiplicities, &kept);
        pick(&mut self.right, &kept);
    }

    /// Its rows' scores, each as that of one candidate.
    pub fn own_scores(&self, scores: &[f32]) -> Vec<f32> {
        scores.iter().zip(&self.multiplicities).map(|(score, multiplicity)| score - multiplicity).collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        self.rows
            .iter()
            .map(|row| {
                *bytemuck::from_bytes(bytemuck::cast_slice(&std::array::from_fn::<_, FEATURES, _>(|at| {
                    unpack(row[at])
                })))
            })
            .collect()
    }

    pub fn set_rows(&mut self, rows: &[Row]) {
        self.rows.iter_mut().zip(rows).for_each(|(packed, row)| *packed = pack(row));
    }
}
