//! What an encoder is tuned on: source words, their translations, and the other target words that those must come before.

use rustc_hash::FxHashSet;

use super::dense::{Dense, add, dot};
use super::embedded::Embedded;
use super::vectors::Vectors;
use crate::numeric::{log_sum, spread};
use crate::store::hash;
use crate::text::{self, Symbol};

/// The fewest words that a prompt is made from, and the most heavy ones that it is trained on.
pub const LEAST_TUNED: usize = 100;
const HEAVY: usize = 4_000;
/// The commonest target words that it learns to choose among, and the rank of a word that the vocabulary lacks.
const CHOSEN_AMONG: usize = 40_000;
const UNLISTED: usize = 60_000;
/// What a doubling of a word's rank takes off its cosine.
const RARITY: f32 = 0.02;
/// The words that all courses together have, and the most times that one has a word.
const READ: usize = 6_000;
const EPOCHS: usize = 3;
/// The nearest target words that are told from the translations.
const RIVALS: usize = 32;
/// Turns cosines into log-odds.
const SHARPNESS: f32 = 22.0;
/// A translation with less than this share of the odds is likelier wrong than unknown to the encoder, and counts less.
const HOPELESS: f32 = 1e-4;

#[derive(Default)]
pub struct Example {
    pub word: Vec<Symbol>,
    pub translations: Vec<Vec<Symbol>>,
    /// That of its first entry.
    pub weight: f32,
}

/// Which of two courses leaves a word out.
pub fn course_without(word: &[Symbol]) -> usize {
    (hash(word) >> 63) as usize
}

pub struct Lesson {
    examples: Vec<Example>,
    /// How many of them, at the start, are too heavy to be held out.
    heavy: usize,
    /// Less their mean.
    targets: Vectors,
    /// By target word, what its rarity takes off a cosine. The selector knows that, so the encoder need not learn it.
    handicaps: Vec<f32>,
}

/// The examples to tune on, and how many are heavy. Those have sound translations, so the others only make up for a lack of them.
fn choose(mut examples: Vec<Example>) -> (Vec<Example>, usize) {
    examples.sort_by(|a, b| a.weight.total_cmp(&b.weight));
    let rare = examples.get(examples.len() * 3 / 4).map_or(0.0, |example| example.weight);
    let mut chosen = examples.split_off(examples.partition_point(|example| example.weight <= rare));
    chosen.truncate(HEAVY);
    let heavy = chosen.len();
    if heavy < HEAVY / 3 {
        chosen.extend(spread(examples.len(), READ - heavy).map(|at| std::mem::take(&mut examples[at])));
    }
    (chosen, heavy)
}

impl Lesson {
    /// From the examples that have a translation among the `targets`, if they are enough. `ranks` are the targets' in the vocabulary.
    pub fn new(mut examples: Vec<Example>, targets: &Embedded, ranks: &[Option<usize>]) -> Option<Self> {
        examples.retain_mut(|example| {
            example.translations.retain(|text| targets.words.binary_search(text).is_ok());
            !example.translations.is_empty()
        });
        let (examples, heavy) = Some(choose(examples)).filter(|chosen| chosen.0.len() >= LEAST_TUNED)?;
        let right: FxHashSet<u64> =
            examples.iter().flat_map(|example| &example.translations).map(|word| hash(word)).collect();
        let is_chosen = |&at: &usize| {
            ranks[at].is_some_and(|rank| rank < CHOSEN_AMONG) || right.contains(&hash(&targets.words[at]))
        };
        let (chosen, mean) = (Vec::from_iter((0..ranks.len()).filter(is_chosen)), targets.sample().mean());
        let words = chosen.iter().map(|&at| &targets.words[at]).collect();
        Some(Self {
            examples,
            heavy,
            targets: Vectors::new(words, targets.width, |some| {
                targets.select(chosen[some].iter().copied()).less(&mean)
            }),
            handicaps: chosen
                .iter()
                .map(|&at| RARITY * ((ranks[at].unwrap_or(UNLISTED) + 300) as f32).log2())
                .collect(),
        })
    }

    /// By example.
    pub fn keys(&self) -> Vec<String> {
        self.examples.iter().map(|example| text::string(&example.word)).collect()
    }

    /// The numbers of the examples, as each prompt is trained on them.
    ///
    /// A word that may be held out is in one of two courses, so that the other's prompt meets it as it will an unknown word.
    pub fn courses(&self) -> Vec<Vec<usize>> {
        let count = if self.heavy == self.examples.len() { 1 } else { 2 };
        let course = |course: usize| {
            let is_in = |&at: &usize| at < self.heavy || course_without(&self.examples[at].word) != course;
            let (mut random, mut order) =
                (fastrand::Rng::with_seed(1), Vec::from_iter((0..self.examples.len()).filter(is_in)));
            let epoch = |_| {
                random.shuffle(&mut order);
                order.clone()
            };
            (0..EPOCHS).flat_map(epoch).take(READ / count).collect()
        };
        (0..count).map(course).collect()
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
        let examples = vec![Example { word: symbols("chat"), translations: vec![symbols("cat")], weight: 1.0 }];
        let lesson = Lesson { examples, heavy: 0, targets, handicaps: vec![0.0; 3] };
        let pull = lesson.judge(&[0], &Dense { width: 3, values: vec![0.5, 0.6, 0.6] }).1.values;
        assert!(pull[0] > 1.0 && pull[1] == 0.0 && pull[2] < -1.0, "{pull:?}");
    }

    #[test]
    fn every_word_that_may_be_held_out_is_in_one_course_and_not_in_the_other() {
        let example = |number: usize| Example {
            word: symbols(&number.to_string()),
            translations: Vec::new(),
            weight: if number < 20 { 9.0 } else { 1.0 },
        };
        let (examples, heavy) = choose((0..200).map(example).collect());
        let lesson = Lesson { examples, heavy, targets: Vectors::default(), handicaps: Vec::new() };
        let courses = lesson.courses();
        assert_eq!(lesson.examples.len(), 200);
        for (at, Example { word, weight, .. }) in lesson.examples.iter().enumerate() {
            let without = course_without(word);
            assert!(courses[1 - without].contains(&at));
            assert_eq!(courses[without].contains(&at), *weight > 1.0);
        }
    }
}
