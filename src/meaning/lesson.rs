//! What an encoder is tuned on: source words, their translations, and the other target words that those must come before.

use super::dense::{Dense, add, dot};
use super::vectors::Vectors;
use crate::numeric::log_sum;
use crate::text::Symbol;

/// The words that are trained on in all, and the most times that one is.
const READ: usize = 6_000;
const EPOCHS: usize = 3;
/// The nearest target words that are told from the translations.
const RIVALS: usize = 32;
/// Turns cosines into log-odds.
const SHARPNESS: f32 = 22.0;
/// A translation with less than this share of the odds is likelier wrong than unknown to the encoder, and counts less.
const HOPELESS: f32 = 1e-4;

pub struct Example {
    pub word: Vec<Symbol>,
    pub translations: Vec<Vec<Symbol>>,
    /// That of its first entry.
    pub weight: f32,
}

pub struct Lesson<'a> {
    pub examples: &'a [Example],
    /// Less their mean.
    pub targets: Vectors,
    /// By target word, what its rarity takes off a cosine. The selector knows that, so the encoder need not learn it.
    pub handicaps: Vec<f32>,
}

impl Lesson<'_> {
    /// The numbers of the examples, as they are trained on.
    pub fn order(&self) -> Vec<usize> {
        let (mut random, mut order) = (fastrand::Rng::with_seed(1), Vec::from_iter(0..self.examples.len()));
        let epoch = |_| {
            random.shuffle(&mut order);
            order.clone()
        };
        (0..EPOCHS).flat_map(epoch).take(READ).collect()
    }

    /// For the vectors of some examples: the log-likelihood of their translations, and the directions that raise it.
    pub fn judge(&self, examples: &[usize], vectors: &Dense) -> (f32, Dense) {
        let Self { targets, handicaps, .. } = self;
        let (mut likelihood, mut pulls) = (0.0, Dense::zeros(vectors.len(), vectors.width));
        for (at, (&example, nearest)) in examples.iter().zip(targets.nearest(vectors, handicaps, RIVALS)).enumerate() {
            let Example { word, translations, .. } = &self.examples[example];
            let right: Vec<u32> = translations.iter().filter_map(|text| targets.find(text)).collect();
            // Whether a word stays as it is, is the selector's to say.
            let rivals =
                nearest.iter().map(|link| link.to).filter(|&to| !right.contains(&to) && targets.words[to] != **word);
            let words: Vec<u32> = right.iter().copied().chain(rivals).collect();
            let all = targets.select(words.iter().copied());
            let score = |(vector, &word)| SHARPNESS * (dot(vectors.row(at), vector) - handicaps[word as usize]);
            let scores: Vec<f32> = all.rows().zip(&words).map(score).collect();
            let total = log_sum(scores.iter().copied());
            let shares: Vec<f32> = scores.iter().map(|score| (score - total).exp()).collect();
            let rightly: f32 = shares[..right.len()].iter().sum();
            likelihood += (rightly + HOPELESS).ln();
            for (place, (vector, share)) in all.rows().zip(shares).enumerate() {
                let error = share * (f32::from(place < right.len()) - rightly) / (rightly + HOPELESS);
                add(pulls.row_mut(at), SHARPNESS * error, vector);
            }
        }
        (likelihood, pulls)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::symbols;

    #[test]
    fn a_word_is_pulled_to_its_translation_and_from_its_rivals_but_not_from_itself() {
        let words = ["cat", "chat", "talk"].map(symbols);
        let axes = Dense { width: 3, values: vec![1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0] };
        let targets = Vectors::new(words.iter().collect(), 3, |some| axes.select(some));
        let examples = [Example { word: symbols("chat"), translations: vec![symbols("cat")], weight: 1.0 }];
        let lesson = Lesson { examples: &examples, targets, handicaps: vec![0.0; 3] };
        let pull = lesson.judge(&[0], &Dense { width: 3, values: vec![0.5, 0.6, 0.6] }).1.values;
        assert!(pull[0] > 1.0 && pull[1] == 0.0 && pull[2] < -1.0, "{pull:?}");
    }
}
