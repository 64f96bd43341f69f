//! A linear ranker over a candidate's features and its sparse [patterns](super::patterns), which the trees then correct.
//!
//! Costs and log-probabilities add up, and trees need many examples to learn a sum.

use std::array::from_fn;

use multiversion::multiversion;
use rayon::prelude::*;

use super::describe::{FEATURES, Row};
use super::example::Example;
use crate::features::{ABSENT, Features};
use crate::numeric::{log_sum, spread};
use crate::store::{Rows, stored};

const EPOCHS: usize = 3;
const SPARSE_RATE: f32 = 0.12;
const DENSE_RATE: f32 = 0.03;
/// The share of the dense steps that it takes where it only corrects the starting selector.
const CORRECTING: f32 = 0.5;
/// The part of a candidate's prior that it adds to, where there is no better start.
const PRIOR: f32 = 0.5;
/// Its share, beside the start's, of the score that the trees start from.
const TRUST: f32 = 0.8;
/// Examples are scored by a model that has seen all but one in so many of them.
const PARTS: usize = 3;

type Dense = [f32; FEATURES];

stored! {
    #[derive(Clone)]
    pub struct Linear {
        /// The weight of a row's start.
        start: f32,
        /// By feature, the range that it is held to, and its weight.
        lows: Vec<f32>,
        highs: Vec<f32>,
        dense: Vec<f32>,
        /// By a pattern's fingerprint.
        sparse: Vec<f32>,
    }
    valid if |model| model.sparse.len().is_power_of_two() && [&model.lows, &model.highs, &model.dense].iter().all(|one| one.len() == FEATURES)
}

impl Linear {
    /// Also gives each example its scores by a model that has not seen it, and keeps its finalists.
    pub fn learn(examples: &mut [Example], is_started: bool) -> Self {
        let (start, steps) = Self::untrained(examples, is_started);
        let without = |part| {
            let kept =
                examples.iter().enumerate().filter(|(at, example)| at % PARTS != part && example.right.contains(&true));
            start.clone().fit(kept.map(|(_, example)| example).collect(), &steps)
        };
        let mut models: Vec<Self> = (0..PARTS).into_par_iter().map(without).collect();
        examples.par_iter_mut().enumerate().for_each(|(at, example)| {
            let (mut rows, patterns) = (example.rows(), std::mem::take(&mut example.patterns));
            example.priors = models[at % PARTS].apply(&mut rows, &patterns, |row| example.multiplicities[row]);
            example.set_rows(&rows);
            example.keep_finalists();
        });
        // The mean of the models has seen every example, and its scores are of the size that the trees learn from.
        let mut mean = models.swap_remove(0);
        for other in &models {
            mean.weights_mut().zip(other.dense.iter().chain(&other.sparse)).for_each(|(sum, weight)| *sum += weight);
        }
        mean.weights_mut().for_each(|sum| *sum /= PARTS as f32);
        mean
    }

    fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.dense.iter_mut().chain(&mut self.sparse)
    }

    /// A model with its ranges set, and each feature's step: the inverse of its spread within a word's candidates.
    fn untrained(examples: &[Example], is_started: bool) -> (Self, Dense) {
        let sample: Vec<Vec<Row>> = spread(examples.len(), 300).map(|at| examples[at].rows()).collect();
        let range = |feature: usize| {
            let values = sample.iter().flatten().map(|row| row.values()[feature]);
            let mut values: Vec<f32> = values.filter(|&value| value.abs() < -ABSENT - 1.0).collect();
            values.sort_unstable_by(f32::total_cmp);
            let percentile = |share: f32| values.get((values.len() as f32 * share) as usize).copied().unwrap_or(0.0);
            (percentile(0.02), percentile(0.998))
        };
        let (lows, highs): (Vec<f32>, Vec<f32>) = (0..FEATURES).map(range).unzip();
        let has_patterns = examples.iter().any(|example| !example.patterns.is_empty());
        let sparse = vec![0.0; if has_patterns { (examples.len() * 64).next_power_of_two().min(1 << 18) } else { 1 }];
        let model =
            Self { start: if is_started { 1.0 } else { PRIOR }, lows, highs, dense: vec![0.0; FEATURES], sparse };
        let (mut squares, mut count) = ([0.0f32; FEATURES], 1.0);
        for pair in sample.iter().flat_map(|rows| rows.iter().take(12).zip(rows.iter().skip(1))) {
            let (first, second) = (model.held(pair.0), model.held(pair.1));
            squares = from_fn(|at| squares[at] + (first[at] - second[at]).powi(2));
            count += 1.0;
        }
        let pace = if is_started { CORRECTING } else { 1.0 };
        let step = |at: usize| {
            if squares[at] > 0.0 {
                pace / ((squares[at] / count).sqrt() + 0.05 * (model.highs[at] - model.lows[at]))
            } else {
                0.0
            }
        };
        let steps = from_fn(step);
        (model, steps)
    }

    #[inline(always)]
    fn held(&self, row: &Row) -> Dense {
        let (values, lows, highs) = (&row.values()[..FEATURES], &self.lows[..FEATURES], &self.highs[..FEATURES]);
        from_fn(|at| {
            let raised = if values[at] > lows[at] { values[at] } else { lows[at] };
            if raised < highs[at] { raised } else { highs[at] }
        })
    }

    /// AdaGrad, on the softmax share of the right candidates.
    fn fit(mut self, mut examples: Vec<&Example>, steps: &Dense) -> Self {
        let (mut squares, mut gradients) = (vec![0.3f32; self.sparse.len()], vec![0.0f32; self.sparse.len()]);
        let (mut dense_squares, mut random, mut touched) =
            ([5.0f32; FEATURES], fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..EPOCHS {
            random.shuffle(&mut examples);
            for example @ Example { right, patterns, .. } in &examples {
                let rows = example.rows();
                let (shares, mut gradient) =
                    (self.log_shares(&rows, patterns, |row| example.multiplicities[row]), [0.0; FEATURES]);
                let rightly: f32 =
                    shares.iter().zip(right).filter(|(_, right)| **right).map(|(share, _)| share.exp()).sum();
                for (at, share) in shares.iter().enumerate() {
                    let error = share.exp() * (f32::from(right[at]) / rightly - 1.0);
                    if error.abs() > 0.003 {
                        // The errors of a word add up to nothing only before the small ones are left out.
                        let (own, first) = (self.held(&rows[at]), self.held(&rows[0]));
                        gradient = from_fn(|feature| {
                            gradient[feature] + error * (own[feature] - first[feature]) * steps[feature]
                        });
                        touched.extend(self.slots(patterns, at).inspect(|&slot| gradients[slot] += error));
                    }
                }
                for (at, gradient) in gradient.into_iter().enumerate() {
                    dense_squares[at] += gradient * gradient;
                    self.dense[at] += DENSE_RATE * steps[at] * gradient / dense_squares[at].sqrt();
                }
                for slot in touched.drain(..) {
                    let gradient = std::mem::take(&mut gradients[slot]);
                    squares[slot] += gradient * gradient;
                    self.sparse[slot] += SPARSE_RATE * gradient / squares[slot].sqrt();
                }
            }
        }
        self
    }

    fn slots<'a>(&self, patterns: &'a Rows<u32>, candidate: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (mask, own) =
            (self.sparse.len() - 1, if patterns.is_empty() { &[][..] } else { &patterns[candidate as u32] });
        own.iter().map(move |&pattern| pattern as usize & mask)
    }

    pub fn reads_patterns(&self) -> bool {
        self.sparse.len() > 1
    }

    /// The logarithm of each row's share of the odds. `multiplicity` is that of an [`Example`].
    fn log_shares(&self, rows: &[Row], patterns: &Rows<u32>, multiplicity: impl Fn(usize) -> f32) -> Vec<f32> {
        let sparse = |at: usize| self.slots(patterns, at).map(|slot| self.sparse[slot]).sum::<f32>();
        let score =
            |(at, row): (usize, &Row)| self.start * row.start + dense_score(self, row) + sparse(at) + multiplicity(at);
        let mut scores: Vec<f32> = rows.iter().enumerate().map(score).collect();
        let all = log_sum(scores.iter().copied());
        scores.iter_mut().for_each(|score| *score = (*score - all).max(-25.0));
        scores
    }

    /// Writes its verdict into the rows, and returns the scores that the trees add to.
    pub fn apply(&self, rows: &mut [Row], patterns: &Rows<u32>, multiplicity: impl Fn(usize) -> f32) -> Vec<f32> {
        let mut shares = self.log_shares(rows, patterns, &multiplicity);
        shares.iter_mut().enumerate().for_each(|(at, share)| *share -= multiplicity(at));
        let lead = super::describe::leads(&mut shares.iter().copied());
        rows.iter_mut().zip(&shares).for_each(|(row, &share)| (row.linear, row.linear_lead) = (share, lead(share)));
        // Shares say nothing of whether any candidate is right, which the starts do.
        let level = log_sum(rows.iter().enumerate().map(|(at, row)| row.start + multiplicity(at)));
        rows.iter()
            .enumerate()
            .map(|(at, row)| TRUST * (row.linear + level) + (1.0 - TRUST) * row.start + multiplicity(at))
            .collect()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn dense_score(model: &Linear, row: &Row) -> f32 {
    // Separate sums let the compiler use vector instructions without changing the result.
    let (held, mut sums) = (model.held(row), [0.0; 8]);
    let ((values, last_values), (weights, last_weights)) =
        (held.as_chunks::<8>(), model.dense[..FEATURES].as_chunks::<8>());
    for (values, weights) in values.iter().zip(weights) {
        sums = from_fn(|lane| sums[lane] + values[lane] * weights[lane]);
    }
    sums.iter().sum::<f32>() + last_values.iter().zip(last_weights).map(|(value, weight)| value * weight).sum::<f32>()
}
