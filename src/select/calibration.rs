//! Turns a word's scores into probabilities, by logistic curves fitted on words that the trees never saw.

use crate::numeric::{log_sum, sigmoid};
use crate::store::stored;

const INPUTS: usize = 4;
type Inputs = [f32; INPUTS];

/// Takes the score for log-odds. A curve with little data stays near it.
const PLAIN: Inputs = [0.0, 1.0, 0.0, 0.0];
const RIDGE: f32 = 2.0;

stored! {
    pub struct Calibration {
        /// The weights for a word's first candidate, and for the others.
        curves: Vec<Inputs>,
    }
    valid if |calibration| calibration.curves.len() == 2
}

/// For scores sorted best first: a constant, the score, its log-share among them, and a bend for high scores.
fn inputs(scores: &[f32]) -> impl Iterator<Item = Inputs> {
    let all = log_sum(scores.iter().copied());
    scores.iter().map(move |&score| [1.0, score, score - all, score.max(0.0)])
}

fn probability(weights: &Inputs, inputs: &Inputs) -> f32 {
    sigmoid(weights.iter().zip(inputs).map(|(weight, input)| weight * input).sum())
}

impl Calibration {
    /// `words` have their scores, best first, and whether each candidate is right.
    pub fn fit(words: &[(Vec<f32>, Vec<bool>)]) -> Self {
        let points = |ranks: std::ops::Range<usize>| {
            let of_words = words.iter().map(|(scores, right)| inputs(scores).zip(right.iter().copied()));
            of_words.flat_map(|points| points.take(ranks.end).skip(ranks.start)).collect::<Vec<_>>()
        };
        Self { curves: vec![fit_curve(&points(0..1)), fit_curve(&points(1..12))] }
    }

    /// For scores sorted best first. The confidences never rise, and none is certain. `allowance` adds to their log-odds.
    pub fn confidences(&self, scores: &[f32], allowance: f32) -> Vec<f32> {
        let mut ceiling = 0.999f32;
        let confidence = |(rank, inputs): (usize, Inputs)| {
            let mut weights = self.curves[rank.min(1)];
            weights[0] += allowance;
            ceiling = ceiling.min(probability(&weights, &inputs));
            ceiling
        };
        inputs(scores).enumerate().map(confidence).collect()
    }
}

/// Newton's method, one weight at a time.
fn fit_curve(points: &[(Inputs, bool)]) -> Inputs {
    let mut weights = PLAIN;
    for input in (0..INPUTS).cycle().take(INPUTS * 30) {
        let (mut gradient, mut curvature) = (RIDGE * (weights[input] - PLAIN[input]), RIDGE);
        for (inputs, right) in points {
            let p = probability(&weights, inputs);
            gradient += (p - f32::from(*right)) * inputs[input];
            curvature += p * (1.0 - p) * inputs[input] * inputs[input];
        }
        weights[input] -= (gradient / curvature).clamp(-0.5, 0.5);
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overconfident_scores_are_brought_down() {
        // Scores that claim 95% are right 60% of the time.
        let words: Vec<_> = (0..1000).map(|word| (vec![3.0], vec![word % 5 < 3])).collect();
        let confidence = Calibration::fit(&words).confidences(&[3.0], 0.0)[0];
        assert!((confidence - 0.6).abs() < 0.02, "{confidence}");
    }
}
