//! What an encoder is tuned on: source words, their translations, and the other target words that those must come before.

use rustc_hash::FxHashSet;

use super::dense::{Dense, add, dot};
use super::embedded::Embedded;
use super::vectors::Vectors;
use crate::numeric::log_sum;
use crate::store::hash;
use crate::text::Symbol;

/// The fewest words that a prompt is made from, and the most that it is trained on.
pub const LEAST_TUNED: usize = 100;
const TUNED: usize = 4_000;
/// The commonest target words that it learns to choose among, and the rank of a word that the vocabulary lacks.
const CHOSEN_AMONG: usize = 40_000;
const UNLISTED: usize = 60_000;
/// What a doubling of a word's rank takes off its cosine.
const RARITY: f32 = 0.02;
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

/// The words that are given up for tuning, and so cannot stand for unknown ones. The default has none.
#[derive(Default)]
pub struct Reserved {
    /// Fingerprints: those of the examples, and the least of a range that goes with them.
    tuned: FxHashSet<u64>,
    from: Option<u64>,
}

impl Reserved {
    pub fn has(&self, word: &[Symbol]) -> bool {
        self.from.is_some_and(|from| hash(word) >= from) || self.tuned.contains(&hash(word))
    }
}

/// Chooses the examples to tune on, among those with a translation in the sorted `targets`.
///
/// Heavy words come first, since their translations are sound and few are held out. Of the others, at least half are left
/// to the selector; and words that stay as they are go in the same share, so that it still sees both kinds as they come.
pub fn reserve(mut examples: Vec<Example>, targets: &[Vec<Symbol>]) -> (Vec<Example>, Reserved) {
    examples.retain_mut(|example| {
        example.translations.retain(|text| targets.binary_search(text).is_ok());
        !example.translations.is_empty()
    });
    examples.sort_by(|a, b| a.weight.total_cmp(&b.weight));
    let rare = examples.get(examples.len() * 3 / 4).map_or(0.0, |example| example.weight);
    let mut chosen = examples.split_off(examples.partition_point(|example| example.weight <= rare));
    chosen.truncate(TUNED);
    examples.retain(|example| hash(&example.word) > u64::MAX / 2);
    examples.sort_by_cached_key(|example| std::cmp::Reverse(hash(&example.word)));
    examples.truncate(if chosen.len() < TUNED / 3 { TUNED - chosen.len() } else { 0 });
    let from = examples.last().map(|example| hash(&example.word));
    chosen.append(&mut examples);
    let tuned = chosen.iter().map(|example| hash(&example.word)).collect();
    if chosen.len() < LEAST_TUNED { Default::default() } else { (chosen, Reserved { tuned, from }) }
}

pub struct Lesson<'a> {
    examples: &'a [Example],
    /// Less their mean.
    targets: Vectors,
    /// By target word, what its rarity takes off a cosine. The selector knows that, so the encoder need not learn it.
    handicaps: Vec<f32>,
}

impl<'a> Lesson<'a> {
    /// `ranks` are those of the `targets` in the vocabulary.
    pub fn new(examples: &'a [Example], targets: &Embedded, ranks: &[Option<usize>]) -> Self {
        let right: FxHashSet<u64> =
            examples.iter().flat_map(|example| &example.translations).map(|word| hash(word)).collect();
        let is_chosen = |&at: &usize| {
            ranks[at].is_some_and(|rank| rank < CHOSEN_AMONG) || right.contains(&hash(&targets.words[at]))
        };
        let (chosen, mean) = (Vec::from_iter((0..ranks.len()).filter(is_chosen)), targets.sample().mean());
        let words = chosen.iter().map(|&at| &targets.words[at]).collect();
        Self {
            examples,
            targets: Vectors::new(words, targets.width, |some| {
                targets.select(chosen[some].iter().copied()).less(&mean)
            }),
            handicaps: chosen
                .iter()
                .map(|&at| RARITY * ((ranks[at].unwrap_or(UNLISTED) + 300) as f32).log2())
                .collect(),
        }
    }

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
