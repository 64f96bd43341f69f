//! A space, tied to one lexicon: it finds the target words, and the known source words, that lie nearest to any word.
//!
//! All that rests on the lexicon's pairs is here, so the bridge of a fold knows nothing of the pairs held out of it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::alignment::align;
use super::contexts::Link;
use super::dense::{Dense, add, dot, normalise};
use super::encoder::Prompt;
use super::space::{Space, Unstored};
use super::survey::Survey;
use super::vectors::{Projection, Vectors};
use crate::numeric::{sigmoid, spread};
use crate::search::{Dictionary, FormId};
use crate::store::{hash, stored};
use crate::text::{self, Symbol};
use crate::translation::Neighbour;

/// The nearest known words and target words that a placement has.
const KNOWN: usize = 17;
const TARGETS: usize = 64;
/// The most forms that the map is fitted on, and that are kept from it to see how far it can be trusted.
const FITTED: usize = 20_000;
const TRIED: usize = 300;
/// Separate spaces are not mapped with fewer pairs.
const LEAST_PAIRS: usize = 20;
/// CSLS takes half the mean cosine of a target word's nearest few, among so many source words, off its every cosine.
const HUB_SAMPLE: usize = 1_000;
const HUB_NEAREST: usize = 5;
/// The placements that are remembered, at least.
const REMEMBERED: usize = 2_048;

/// Where a word lies.
pub struct Placement {
    /// Among the source words, and among the target words. The second is empty if there are none.
    pub vector: Vec<f32>,
    pub mapped: Vec<f32>,
    /// The closest first: known words by their cosine, and target words by CSLS.
    pub known: Vec<Link>,
    pub targets: Vec<Link>,
}

type Placements = FxHashMap<u64, Arc<Placement>>;

stored! {
    pub struct Bridge {
        /// What an encoder reads the source words with.
        prompt: Prompt,
        reduction: Option<Projection>,
        map: Option<Projection>,
        /// The lexicon's source words.
        pub known: Vectors,
        pub targets: Vectors,
        /// By target word.
        pub handicaps: Vec<f32>,
        /// How often the nearest target word was right, and the nearest known word's first translation.
        pub target_trust: f32,
        pub known_trust: f32,
        /// The weights that tell from its vector whether a word is its own translation, and last their bias.
        staying: Vec<f32>,
        space: Unstored<OnceLock<Space>>,
        /// The latest, and those before.
        recent: Unstored<Mutex<[Placements; 2]>>,
    }
    valid if Self::is_valid
}

impl Bridge {
    /// `is_target` says whether a target word may be proposed, given whether it is listed apart from the lexicon.
    pub fn learn(survey: &Survey, dictionary: &Dictionary, is_target: impl Fn(&[Symbol], bool) -> bool) -> Self {
        let Survey { source, target, .. } = survey;
        let placed: Vec<(FormId, u32)> =
            dictionary.ids().filter_map(|form| Some((form, source.find(dictionary.form(form))?))).collect();
        let known = source.mapped(&placed.iter().map(|one| one.1).collect::<Vec<_>>(), source.width(), |same| same);
        // Words that stay as they are would only show that a space knows their spelling.
        let is_changed =
            |(form, _): &&(FormId, u32)| dictionary.translations(*form).all(|text| text != dictionary.form(*form));
        let changed: Vec<_> = placed.iter().filter(is_changed).copied().collect();
        let tried: Vec<_> = spread(changed.len(), TRIED.min(changed.len() / 10)).map(|at| changed[at]).collect();
        let fitted = if changed.len() >= FITTED { &changed } else { &placed };
        let fitted = spread(fitted.len(), FITTED).map(|at| fitted[at]).filter(|one| tried.binary_search(one).is_err());
        let pairs = fitted.flat_map(|(form, word)| {
            let senses = dictionary.senses(form).iter().take(3);
            senses.filter_map(move |sense| Some((word, target.find(dictionary.target(sense.target))?, sense.salience)))
        });
        let (pairs, shared): (Vec<_>, _) = (pairs.collect(), survey.reduction.is_some());

        let (mut map, mut targets, mut handicaps) = (None, Vectors::default(), Vec::new());
        if pairs.len() >= LEAST_PAIRS || shared && !source.is_empty() && !target.is_empty() {
            let [from_source, from_target] = align(source, target, &pairs, shared);
            let width = from_source.widths().1;
            let is_kept = |&word: &u32| is_target(&target.words[word], survey.is_listed[word as usize]);
            let kept: Vec<u32> = target.words.numbers().filter(is_kept).collect();
            targets = target.mapped(&kept, width, |vectors| from_target.apply(vectors));
            let sample: Vec<u32> = spread(known.len(), HUB_SAMPLE).map(|word| word as u32).collect();
            handicaps = hubness(&targets, &known.mapped(&sample, width, |vectors| from_source.apply(vectors)));
            map = Some(from_source);
        }
        let (reduction, space) = (survey.reduction.clone(), Unstored(survey.space.clone().into()));
        let (prompt, target_trust, known_trust, recent) = (survey.prompt.clone(), 0.0, 0.0, Unstored::default());
        let stays: Vec<bool> = placed.iter().map(|one| !is_changed(&one)).collect();
        let staying = probe(&known, &stays);
        let bridge = Self {
            prompt,
            reduction,
            map,
            known,
            targets,
            handicaps,
            target_trust,
            known_trust,
            staying,
            space,
            recent,
        };

        // With few words to try, an encoder is taken to be fair, and a map made from so few to be poor.
        let (mut by_target, mut by_known) = (if shared { 4.0 } else { 0.5 }, 0.5);
        for ((form, _), placement) in tried.iter().zip(bridge.locate(source.select(tried.iter().map(|one| one.1)))) {
            let is_right = |text: &[Symbol]| dictionary.translations(*form).any(|right| right == text);
            let first = placement.targets.first().map(|link| &bridge.targets.words[link.to]);
            let mut others = placement.known.iter().filter_map(|link| dictionary.find(&bridge.known.words[link.to]));
            let offered = others.find(|other| other != form).and_then(|other| dictionary.translations(other).next());
            by_target += f32::from(first.is_some_and(is_right));
            by_known += f32::from(offered.is_some_and(is_right));
        }
        let [target_trust, known_trust] = [by_target, by_known].map(|right| right / (tried.len() + 10) as f32);
        Self { target_trust, known_trust, ..bridge }
    }

    fn is_valid(&self) -> bool {
        let Self { reduction, map, known, targets, handicaps, .. } = self;
        handicaps.len() == targets.len()
            && self.staying.len() == known.width() + 1
            && reduction.as_ref().is_none_or(|reduction| reduction.widths().1 == known.width())
            && map.as_ref().map_or(targets.is_empty(), |map| map.widths() == (known.width(), targets.width()))
    }

    pub fn has_encoder(&self) -> bool {
        self.reduction.is_some()
    }

    /// The log-odds that a word with this vector is its own translation.
    pub fn staying(&self, vector: &[f32]) -> f32 {
        log_odds(&self.staying, vector)
    }

    /// The direction among the target words of some known words, each with a weight.
    pub fn centre_of_known<'l>(&self, words: impl Iterator<Item = (&'l Link, f32)>) -> Option<Vec<f32>> {
        let mut sum = Dense::zeros(1, self.known.width());
        words.for_each(|(link, weight)| add(&mut sum.values, weight, &self.known.vector(link.to)));
        normalise(&mut sum.values);
        Some(self.map.as_ref()?.apply(sum).values)
    }

    /// Gives a bridge that was read from a file its space, which must be open.
    pub fn attach(&self, space: &Space) {
        _ = self.space.0.set(space.clone());
    }

    fn locate(&self, vectors: Dense) -> Vec<Placement> {
        let mapped = self.map.as_ref().map(|map| map.apply(vectors.clone()));
        let mut targets = mapped.iter().flat_map(|mapped| self.targets.nearest(mapped, &self.handicaps, TARGETS));
        let place = |(at, known)| Placement {
            vector: vectors.row(at).to_vec(),
            mapped: mapped.as_ref().map(|mapped| mapped.row(at).to_vec()).unwrap_or_default(),
            known,
            targets: targets.next().unwrap_or_default(),
        };
        self.known.nearest(&vectors, &[], KNOWN).into_iter().enumerate().map(place).collect()
    }

    /// The vectors among the source words of those keys that have one, by their places among `keys`.
    fn vectors(&self, keys: &[&[Symbol]]) -> Option<(Vec<usize>, Dense)> {
        let found = self.space.0.get()?.vectors(keys, &self.prompt);
        let (places, vectors) = found.inspect_err(|error| tracing::error!("the encoder failed: {error}")).ok()?;
        let width = self.reduction.as_ref().map_or(self.known.width(), |reduction| reduction.widths().0);
        (vectors.width == width).then(|| match &self.reduction {
            Some(reduction) => (places, reduction.apply(vectors)),
            None => (places, vectors),
        })
    }

    fn remembered(&self, key: &[Symbol]) -> Option<Arc<Placement>> {
        let (recent, key) = (self.recent.0.lock().unwrap_or_else(PoisonError::into_inner), hash(key));
        recent.iter().find_map(|placements| placements.get(&key).cloned())
    }

    /// Places keys that will soon be asked for. Together they cost half as much, and get the same places.
    pub fn foresee(&self, keys: &[&[Symbol]]) {
        let new: Vec<&[Symbol]> = keys.iter().copied().filter(|key| self.remembered(key).is_none()).collect();
        let Some((places, vectors)) = self.vectors(&new).filter(|found| !found.0.is_empty()) else { return };
        self.remember(places.into_iter().map(|at| new[at]), vectors);
    }

    /// The same for those keys whose vectors the survey has.
    pub fn foresee_in(&self, survey: &Survey, keys: &[&[Symbol]]) {
        let (found, words): (Vec<&[Symbol]>, Vec<u32>) =
            keys.iter().filter_map(|&key| Some((key, survey.source.find(key)?))).unzip();
        if !found.is_empty() {
            self.remember(found.into_iter(), survey.source.select(words.into_iter()));
        }
    }

    fn remember<'k>(&self, keys: impl Iterator<Item = &'k [Symbol]>, vectors: Dense) {
        let placements = self.locate(vectors);
        let [latest, earlier] = &mut *self.recent.0.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.len() >= REMEMBERED {
            *earlier = std::mem::take(latest);
        }
        latest.extend(keys.map(hash).zip(placements.into_iter().map(Arc::new)));
    }

    /// Where a key lies, if the space has it.
    pub fn place(&self, key: &[Symbol]) -> Option<Arc<Placement>> {
        self.foresee(&[key]);
        self.remembered(key)
    }

    /// The `most` known words nearest to `key`, but for itself.
    pub fn neighbours(&self, key: &[Symbol], most: usize) -> Vec<Neighbour> {
        let Some((_, vectors)) = self.vectors(&[key]) else { return Vec::new() };
        let links = self.known.nearest(&vectors, &[], most.min(self.known.len()) + 1).into_iter().flatten();
        links.filter(|link| self.known.words[link.to] != *key).take(most).map(|link| self.explain(key, link)).collect()
    }

    /// A known word near `key`, with the contexts that they share.
    pub fn explain(&self, key: &[Symbol], known: Link) -> Neighbour {
        let word = &self.known.words[known.to];
        let shared =
            |Space(space): &Space| Some(space.contexts.shared(space.source.find(key)?, space.source.find(word)?));
        Neighbour::new(text::string(word), known.weight, self.space.0.get().and_then(shared).unwrap_or_default())
    }
}

/// For each target word, half its mean cosine with the nearest `sources`.
fn hubness(targets: &Vectors, sources: &Vectors) -> Vec<f32> {
    let words: Vec<u32> = targets.words.numbers().collect();
    let nearest = words
        .par_chunks(64)
        .flat_map_iter(|some| sources.nearest(&targets.select(some.iter().copied()), &[], HUB_NEAREST));
    nearest.map(|links| 0.5 * links.iter().map(|link| link.weight).sum::<f32>() / links.len().max(1) as f32).collect()
}

fn log_odds(weights: &[f32], vector: &[f32]) -> f32 {
    weights.split_last().map_or(0.0, |(bias, weights)| bias + dot(weights, vector))
}

/// Logistic regression from the vectors to their `labels`.
fn probe(vectors: &Vectors, labels: &[bool]) -> Vec<f32> {
    const STEPS: usize = 60_000;
    let (mut weights, mut random) = (vec![0.0; vectors.width() + 1], fastrand::Rng::with_seed(1));
    let steps = STEPS.min(8 * labels.len());
    for step in 0..steps {
        let word = random.usize(..labels.len());
        let vector = vectors.vector(word as u32);
        let error = f32::from(labels[word]) - sigmoid(log_odds(&weights, &vector));
        let change = 0.4 * (1.0 - step as f32 / steps as f32) * error;
        add(&mut weights[..vector.len()], change, &vector);
        weights[vector.len()] += 0.05 * change;
    }
    weights
}
