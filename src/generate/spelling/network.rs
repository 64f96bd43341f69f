//! A small neural network that picks a symbol's unit from the symbols on both sides of it.
//!
//! The joint n-gram model only looks back. This one looks ahead, so that the beam tries few units,
//! and it errs in other places, so that the two together beat either.

use std::ops::Range;

use multiversion::multiversion;

use crate::numeric::quick_exp;
use crate::store::{Rows, mix, stored};
use crate::text::Symbol;

const WIDTH: usize = 64;
/// The most symbols that training visits, over all its passes.
const STEPS: usize = 1_600_000;

/// Passes over the words, or up to twice as many if they are few; and the first step size.
const EPOCHS: usize = 4;
const RATE: f32 = 0.13;
/// The most rows that features are hashed to.
const ROWS: usize = 32_768;
/// Training weighs a symbol's commonest units every time, and one in so many of the others.
const COMMON: u32 = 16;
const STRIDE: u32 = 4;

/// The hidden layer, or what one feature adds to it.
pub type Vector = [f32; WIDTH];

stored! {
    /// One hidden layer over hashed features, and a softmax over the units of a source symbol.
    pub struct Network {
        features: Vec<Vector>,
        units: Vec<Vector>,
        biases: Vec<f32>,
    }
}

/// What has been written before a position.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct History {
    /// The last two units, plus 1.
    units: [u32; 2],
    written: [Symbol; 2],
}

impl History {
    pub fn after(self, unit: u32, written: &[Symbol]) -> Self {
        Self {
            units: [unit + 1, self.units[0]],
            written: written.iter().fold(self.written, |last, &symbol| [symbol, last[0]]),
        }
    }

    fn features(self) -> [u64; 4] {
        let ([unit, earlier], [last, before]) = (self.units.map(u64::from), self.written.map(u64::from));
        [mix(100, unit), mix(101, earlier), mix(102, last), mix(103, before)]
    }
}

/// Substrings around a position, as offset and length.
const WINDOWS: [(isize, isize); 17] = [
    (-4, 1),
    (-3, 1),
    (-2, 1),
    (-1, 1),
    (0, 1),
    (1, 1),
    (2, 1),
    (3, 1),
    (4, 1),
    (-2, 2),
    (-1, 2),
    (0, 2),
    (1, 2),
    (2, 2),
    (-1, 3),
    (0, 3),
    (0, 4),
];

fn surroundings(word: &[Symbol], at: usize) -> [u64; WINDOWS.len() + 4] {
    let window = |salt: usize, start: isize, len: isize| {
        (start..start + len)
            .fold(salt as u64, |state, i| mix(state, word.get(i as usize).map_or(0, |&symbol| symbol.into())))
    };
    let mut features = [0; WINDOWS.len() + 4];
    for (salt, (feature, (offset, len))) in features.iter_mut().zip(WINDOWS).enumerate() {
        *feature = window(salt, at as isize + offset, len);
    }
    // A word's ends betray its origin and its part of speech.
    let end = word.len() as isize;
    let place = mix(53, (word.len() - at).min(7) as u64);
    features[WINDOWS.len()..].copy_from_slice(&[
        window(50, end - 2, 2),
        window(51, end - 3, 3),
        window(52, 0, 2),
        place,
    ]);
    features
}

#[inline(always)]
fn dot(a: &Vector, b: &Vector) -> f32 {
    // Separate sums let the compiler use vector instructions without changing the result.
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

#[inline(always)]
fn add(to: &mut Vector, scale: f32, from: &Vector) {
    for lane in 0..WIDTH {
        to[lane] += scale * from[lane];
    }
}

#[inline(always)]
fn rectified(sum: &Vector) -> Vector {
    let mut hidden = *sum;
    for x in &mut hidden {
        *x = if *x > 0.0 { *x } else { 0.0 };
    }
    hidden
}

impl Network {
    /// Whether it can choose among so many units.
    pub fn is_valid(&self, units: usize) -> bool {
        self.features.len().is_power_of_two() && [self.units.len(), self.biases.len()] == [units; 2]
    }

    fn row(&self, feature: u64) -> usize {
        feature as usize & (self.features.len() - 1)
    }

    #[inline(always)]
    fn sum(&self, mut sum: Vector, features: &[u64]) -> Vector {
        for &feature in features {
            add(&mut sum, 1.0, &self.features[self.row(feature)]);
        }
        sum
    }

    /// What the word tells about one position, before the hidden layer's threshold.
    pub fn context(&self, word: &[Symbol], at: usize) -> Vector {
        self.sum([0.0; WIDTH], &surroundings(word, at))
    }

    /// Fills `scores` with the log-probability of each of `units`, among them.
    pub fn choose(&self, context: &Vector, history: Option<History>, units: &[u32], scores: &mut Vec<f32>) {
        scores.resize(units.len(), 0.0);
        score(self, context, history.map(History::features).as_ref().map_or(&[], |features| features), units, scores);
    }

    /// Learns from words and their units. `choices` gives a symbol's units, `written` a unit's target symbols.
    /// `effort`, up to 1, scales the most steps that it takes.
    pub fn learn(
        words: &Rows<Symbol>,
        spelled: &Rows<u32>,
        written: &Rows<Symbol>,
        effort: f32,
        choices: impl Fn(Symbol) -> Range<u32>,
    ) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noise =
            |count, scale: f32| (0..count).map(|_| [(); WIDTH].map(|()| (random.f32() - 0.5) * scale)).collect();
        let symbols = words.items().len();
        let rows = (symbols / 2).next_power_of_two().clamp(1 << 10, ROWS);
        let mut biases = vec![0.5f32; written.len()];
        spelled.items().iter().for_each(|&unit| biases[unit as usize] += 1.0);
        biases.iter_mut().for_each(|count| *count = count.ln());
        let network = Self { features: noise(rows, 0.1), units: noise(written.len(), 0.2), biases };
        let mut trainer =
            Trainer { network, squares: [vec![0.0; rows], vec![0.0; written.len()]], rivals: Vec::new(), turn: 0 };

        let mut order: Vec<u32> = (0..words.len() as u32).collect();
        let visits = ((STEPS as f32 * effort) as usize * words.len() / symbols)
            .min(words.len() * (400_000 / symbols).clamp(EPOCHS, 2 * EPOCHS));
        let mut features = Vec::new();
        for visit in 0..visits {
            if visit % order.len() == 0 {
                random.shuffle(&mut order);
            }
            let example = order[visit % order.len()];
            let (word, mut history) = (&words[example], History::default());
            let rate = RATE * (1.05 - visit as f32 / visits as f32);
            for (at, &unit) in spelled[example].iter().enumerate() {
                let choices = choices(word[at]);
                if choices.len() > 1 && choices.contains(&unit) {
                    // Dropping features keeps it from learning words by heart; dropping the history teaches it to look ahead.
                    let dropped = random.u32(..) & random.u32(..) & random.u32(..);
                    features.clear();
                    features.extend(
                        surroundings(word, at).into_iter().zip(0..).filter(|(_, i)| dropped >> i & 1 == 0).map(|f| f.0),
                    );
                    if random.u8(..4) > 0 {
                        features.extend(history.features());
                    }
                    step(&mut trainer, &features, choices, unit, rate);
                }
                history = history.after(unit, &written[unit]);
            }
        }
        trainer.network
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn score(network: &Network, context: &Vector, features: &[u64], units: &[u32], scores: &mut [f32]) {
    let hidden = rectified(&network.sum(*context, features));
    for (score, &unit) in scores.iter_mut().zip(units) {
        *score = network.biases[unit as usize] + dot(&hidden, &network.units[unit as usize]);
    }
    let best = scores.iter().fold(f32::MIN, |best, &score| if score > best { score } else { best });
    let total: f32 = scores.iter().filter(|&&score| score > best - 6.0).map(|score| quick_exp(score - best)).sum();
    let normaliser = best + total.ln();
    scores.iter_mut().for_each(|score| *score -= normaliser);
}

/// AdaGrad, with one step size for each row of weights.
struct Trainer {
    network: Network,
    squares: [Vec<f32>; 2],
    rivals: Vec<(u32, f32)>,
    turn: u32,
}

/// Moves the network towards choosing `right` among `choices`, given `features`.
#[multiversion(targets("x86_64+avx2"))]
fn step(trainer: &mut Trainer, features: &[u64], choices: Range<u32>, right: u32, rate: f32) {
    let Trainer { network, squares, rivals, turn } = trainer;
    let hidden = rectified(&network.sum([0.0; WIDTH], features));
    // Of the rarer units only every few take a turn, each standing for those skipped.
    *turn = (*turn + 1) % STRIDE;
    let rare = choices.end.min(choices.start + COMMON);
    let others = (choices.start..rare).chain((rare + *turn..choices.end).step_by(STRIDE as usize));
    rivals.clear();
    let mut best = f32::MIN;
    for unit in [right].into_iter().chain(others.filter(|&unit| unit != right)) {
        let stands_for = if unit >= rare && unit != right { (STRIDE as f32).ln() } else { 0.0 };
        let score = network.biases[unit as usize] + dot(&hidden, &network.units[unit as usize]) + stands_for;
        best = best.max(score);
        rivals.push((unit, score));
    }
    rivals.retain(|&(unit, score)| score > best - 6.0 || unit == right);
    if rivals.len() == 1 {
        return;
    }
    rivals.iter_mut().for_each(|rival| rival.1 = quick_exp(rival.1 - best));
    let total: f32 = rivals.iter().map(|rival| rival.1).sum();

    let (mut gradient, strength) = ([0.0; WIDTH], dot(&hidden, &hidden) / WIDTH as f32);
    for &(unit, odds) in rivals.iter() {
        let (error, unit) = (f32::from(unit == right) - odds / total, unit as usize);
        add(&mut gradient, error, &network.units[unit]);
        squares[1][unit] += error * error * strength;
        add(&mut network.units[unit], rate * error / (squares[1][unit] + 0.3).sqrt(), &hidden);
    }
    for (gradient, &active) in gradient.iter_mut().zip(&hidden) {
        *gradient = if active > 0.0 { *gradient } else { 0.0 };
    }
    let square = dot(&gradient, &gradient) / WIDTH as f32;
    for &feature in features {
        let row = network.row(feature);
        squares[0][row] += square;
        add(&mut network.features[row], rate / (squares[0][row] + 0.3).sqrt(), &gradient);
    }
}
