//! Ranks a word's candidates and says how likely each is to be right.
//!
//! A rough probability, summed from the generators' own estimates, picks a shortlist. Boosted trees,
//! trained on words held out of the lexicon, correct it; a logistic curve turns their score into a
//! calibrated confidence. With too few words to train on, the rough probability stands, made cautious.

mod boost;
mod calibration;
mod features;
mod forest;
mod shortlist;
mod training;

use calibration::Calibration;
pub use features::Shortlist;
use forest::Forest;
pub use training::Examples;

use crate::store::stored;

/// The highest confidence that an untrained selector gives.
const CAUTION: f32 = 0.6;

stored! {
    /// The default is untrained.
    #[derive(Default)]
    pub struct Selector {
        trained: Option<Trained>,
    }
}

stored! {
    struct Trained {
        forest: Forest,
        calibration: Calibration,
    }
}

/// A candidate, by its number in the pool, and the probability that it is right.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub candidate: u32,
    pub confidence: f32,
}

impl Selector {
    /// Fills `ranking` with the shortlisted candidates, best first.
    pub fn rank(&self, shortlist: &Shortlist, ranking: &mut Vec<Ranked>) {
        let mut scores: Vec<f32> = shortlist.rows.iter().map(features::prior).collect();
        if let Some(Trained { forest, .. }) = &self.trained {
            forest.add_scores(&shortlist.rows, &mut scores);
        }
        let order = best_first(&scores);
        let sorted: Vec<f32> = order.iter().map(|&row| scores[row]).collect();
        let confidences = match &self.trained {
            Some(trained) => trained.calibration.confidences(&sorted),
            None => {
                let total: f32 = sorted.iter().map(|score| score.exp()).sum();
                sorted.iter().map(|score| CAUTION * score.exp() / (total + 0.25)).collect()
            }
        };
        ranking.clear();
        ranking.extend(
            order
                .iter()
                .zip(confidences)
                .map(|(&row, confidence)| Ranked { candidate: shortlist.candidates[row], confidence }),
        );
    }
}

fn best_first(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}
