//! Logistic regression on hashed features.

use crate::numeric::{log_sum, sigmoid};
use crate::store::{Rows, stored};

stored! {
    pub struct Logistic {
        weights: Vec<f32>,
    }
    valid if |model| model.weights.len().is_power_of_two()
}

impl Logistic {
    pub fn new(examples: usize) -> Self {
        Self { weights: vec![0.0; (examples * 16).next_power_of_two().min(1 << 18)] }
    }

    /// What [`Self::train`] starts with.
    pub fn squares(&self) -> Vec<f32> {
        vec![1.0; self.weights.len()]
    }

    fn slot(&self, feature: u64) -> usize {
        feature as usize & (self.weights.len() - 1)
    }

    /// In log-odds.
    pub fn score(&self, features: impl Iterator<Item = u64>) -> f32 {
        features.map(|feature| self.weights[self.slot(feature)]).sum()
    }

    /// One step of AdaGrad.
    pub fn train(&mut self, squares: &mut [f32], features: impl Iterator<Item = u64> + Clone, label: bool) {
        self.train_from(0.0, squares, features, label);
    }

    /// The same for a model that corrects given log-odds.
    pub fn train_from(
        &mut self,
        odds: f32,
        squares: &mut [f32],
        features: impl Iterator<Item = u64> + Clone,
        label: bool,
    ) {
        let error = f32::from(label) - sigmoid(odds + self.score(features.clone()));
        self.step(squares, features, error);
    }

    /// One step towards putting the first of some alternatives before the others, whose scores still read as log-odds.
    pub fn train_to_choose(&mut self, squares: &mut [f32], alternatives: &Rows<u64>) {
        const OWN_LOSS: f32 = 0.3;
        let scores: Vec<f32> = alternatives.iter().map(|features| self.score(features.iter().copied())).collect();
        let all = log_sum(scores.iter().copied());
        for (at, (features, &score)) in alternatives.iter().zip(&scores).enumerate() {
            let (label, peers) = if at == 0 { (1.0, 1) } else { (0.0, scores.len() - 1) };
            let error = label - (score - all).exp() + OWN_LOSS * (label - sigmoid(score)) / peers as f32;
            if error.abs() > 0.01 {
                self.step(squares, features.iter().copied(), error);
            }
        }
    }

    fn step(&mut self, squares: &mut [f32], features: impl Iterator<Item = u64>, error: f32) {
        for feature in features {
            let slot = self.slot(feature);
            squares[slot] += error * error;
            self.weights[slot] += 0.15 * error / squares[slot].sqrt();
        }
    }
}
