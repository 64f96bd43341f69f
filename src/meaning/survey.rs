//! The vectors of the words that one build needs. It is made once, and knows no translation of a word that may be held out.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dense::{Dense, normalise};
use super::encoder::Encoder;
use super::lesson::{Example, Lesson};
use super::space::Space;
use super::vectors::{Projection, Vectors};
use crate::Result;
use crate::numeric::spread;
use crate::progress::Progress;
use crate::store::hash;
use crate::text::{self, Symbol};

/// The most that an encoder embeds of the vocabulary, of the lexicon's other target words, and of its source words.
const LISTED: usize = 60_000;
const USED: usize = 40_000;
const SOURCES: usize = 30_000;
/// The directions of an encoder's space that are kept. Of LaBSE's 768, these hold 99% of the variance among words.
const WIDTH: usize = 256;
/// Vectors of each language that the directions are found from.
const SAMPLE: usize = 4_000;

/// The fewest words that a prompt is made from, and the most that it is trained on.
const LEAST_TUNED: usize = 100;
const TUNED: usize = 4_000;
/// The commonest target words that it learns to choose among, and what a doubling of a word's rank takes off its cosine.
const CHOSEN_AMONG: usize = 40_000;
const RARITY: f32 = 0.02;

/// Distinct keys, the most wanted first.
pub struct Wanted {
    /// The lexicon's words.
    pub sources: Vec<Vec<Symbol>>,
    pub targets: Vec<Vec<Symbol>>,
    /// Target words that were not taken from the lexicon.
    pub listed: Vec<Vec<Symbol>>,
    /// The lexicon's words that change when translated, in any order.
    pub changed: Vec<Example>,
}

pub struct Survey<'a> {
    pub(super) space: &'a Space,
    pub(super) source: Cow<'a, Vectors>,
    pub(super) target: Cow<'a, Vectors>,
    /// By target word, whether it would be there if the lexicon lacked it.
    pub(super) is_listed: Vec<bool>,
    /// Takes an encoder's vector to its place here.
    pub(super) reduction: Option<Projection>,
    /// What the encoder read the source words with, and the fingerprints of those that it was trained on.
    pub(super) prompt: Vec<f32>,
    tuned: FxHashSet<u64>,
    reserved: u64,
}

impl<'a> Survey<'a> {
    /// Only a space with an encoder asks what is `wanted`, and offers the encoder's own words for that.
    pub fn new(
        space: &'a Space,
        wanted: impl FnOnce(&dyn Fn() -> Vec<String>) -> Wanted,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(encoder) = space.open()? else {
            let (source, target) = (Cow::Borrowed(&space.0.source), Cow::Borrowed(&space.0.target));
            let is_listed = vec![true; target.len()];
            return Ok(Self {
                space,
                source,
                target,
                is_listed,
                reduction: None,
                prompt: Vec::new(),
                tuned: FxHashSet::default(),
                reserved: u64::MAX,
            });
        };
        let Wanted { mut sources, mut targets, mut listed, changed } = wanted(&|| encoder.words());
        listed.truncate(LISTED);
        let ranks: FxHashMap<u64, usize> = listed.iter().map(|word| hash(word)).zip(0..).collect();
        targets.retain(|word| !ranks.contains_key(&hash(word)));
        targets.truncate(USED);
        targets.append(&mut listed);
        sources.truncate(SOURCES);
        sources.sort_unstable();
        targets.sort_unstable();
        let ranks: Vec<Option<usize>> = targets.iter().map(|word| ranks.get(&hash(word)).copied()).collect();
        let targets = Embedded::new(encoder.embed_kept(&strings(targets.iter()), progress)?, targets, encoder);

        let (examples, reserved) = reserve(changed, &targets.words);
        let prompt = match examples.len() {
            0 if sources.len() < LEAST_TUNED => Vec::new(),
            0 => encoder.prompt(&strings(sources.iter()), None, progress)?,
            _ => {
                let words = strings(examples.iter().map(|example| &example.word));
                encoder.prompt(&words, Some(&lesson(&examples, &targets, &ranks)), progress)?
            }
        };
        let (reduction, [source, target]) = reduce([
            Embedded::new(encoder.embed_all(&strings(sources.iter()), &prompt, progress)?, sources, encoder),
            targets,
        ]);
        let (source, target, is_listed) =
            (Cow::Owned(source), Cow::Owned(target), ranks.iter().map(Option::is_some).collect());
        Ok(Self {
            space,
            source,
            target,
            is_listed,
            reduction: Some(reduction),
            prompt,
            tuned: examples.iter().map(|example| hash(&example.word)).collect(),
            reserved,
        })
    }

    /// Whether the encoder may have been tuned on a word, which then cannot stand for an unknown one.
    pub fn has_seen(&self, word: &[Symbol]) -> bool {
        hash(word) > self.reserved || self.tuned.contains(&hash(word))
    }
}

fn strings<'k>(keys: impl Iterator<Item = &'k Vec<Symbol>>) -> Vec<String> {
    keys.map(|key| text::string(key)).collect()
}

/// The examples to tune on, and a fingerprint above which all words are given up for that.
///
/// Heavy words come first, since their translations are sound and none is held out. Of the others, at least half are left
/// to the selector, and as many that stay as they are go with them, so that it sees both kinds in their true shares.
fn reserve(mut examples: Vec<Example>, targets: &[Vec<Symbol>]) -> (Vec<Example>, u64) {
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
    let reserved = examples.last().map_or(u64::MAX, |example| hash(&example.word) - 1);
    chosen.append(&mut examples);
    if chosen.len() < LEAST_TUNED { (Vec::new(), u64::MAX) } else { (chosen, reserved) }
}

/// `ranks` are those of the `targets` in the vocabulary.
fn lesson<'e>(examples: &'e [Example], targets: &Embedded, ranks: &[Option<usize>]) -> Lesson<'e> {
    let right: FxHashSet<u64> =
        examples.iter().flat_map(|example| &example.translations).map(|word| hash(word)).collect();
    let is_chosen =
        |&at: &usize| ranks[at].is_some_and(|rank| rank < CHOSEN_AMONG) || right.contains(&hash(&targets.words[at]));
    let (chosen, mean) = (Vec::from_iter((0..ranks.len()).filter(is_chosen)), targets.sample().mean());
    let words = chosen.iter().map(|&at| &targets.words[at]).collect();
    Lesson {
        examples,
        targets: Vectors::new(words, targets.width, |some| targets.select(chosen[some].iter().copied()).less(&mean)),
        handicaps: chosen.iter().map(|&at| RARITY * ((ranks[at].unwrap_or(LISTED) + 300) as f32).log2()).collect(),
    }
}

/// Sorted words, with the directions of their vectors.
struct Embedded {
    words: Vec<Vec<Symbol>>,
    directions: Vec<Vec<i8>>,
    width: usize,
}

impl Embedded {
    fn new(directions: Vec<Vec<i8>>, words: Vec<Vec<Symbol>>, encoder: &Encoder) -> Self {
        Self { words, directions, width: encoder.width() }
    }

    fn select(&self, words: impl Iterator<Item = usize>) -> Dense {
        let values = words.flat_map(|word| &self.directions[word]).map(|&code| code.into()).collect();
        let mut vectors = Dense { width: self.width, values };
        vectors.values.chunks_exact_mut(self.width).for_each(normalise);
        vectors
    }

    fn sample(&self) -> Dense {
        self.select(spread(self.words.len(), SAMPLE))
    }
}

/// Keeps the directions in which the words differ most.
fn reduce(sides: [Embedded; 2]) -> (Projection, [Vectors; 2]) {
    let width = sides[0].width;
    let sample = Dense { width, values: sides.iter().flat_map(|side| side.sample().values).collect() };
    let mean = sample.mean();
    let centred = sample.less(&mean);
    let (covariance, kept) = (centred.correlated(&centred), WIDTH.min(width));
    // A few words span too few directions to choose among, so the encoder's own stand in for the rest.
    let mut damped = covariance.clone();
    let least = 1e-3 * (0..width).map(|at| covariance.row(at)[at]).sum::<f32>() / width as f32 + 1e-9;
    (0..width).for_each(|at| damped.row_mut(at)[at] += least);
    let axes = (0..4).fold(Dense::random(width, kept), |axes, _| damped.times(&axes).orthonormal().orthonormal());
    let reduction = Projection::new(mean, &axes.transposed());
    let vectors =
        sides.map(|side| Vectors::new(side.words.iter().collect(), kept, |some| reduction.apply(side.select(some))));
    (reduction, vectors)
}
