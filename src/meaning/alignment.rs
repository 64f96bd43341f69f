//! Maps two spaces into one, so that the two words of a pair lie close.
//!
//! Each space is whitened, the two are turned onto each other (Procrustes), and each shared direction is weighed by how
//! well the pairs agree along it: the steps of Artetxe, Labaka and Agirre (2018), which make up canonical correlation.

use super::vectors::{Projection, Vectors};

/// Vectors that stand for all of a space, and how many pairs they count as.
const SAMPLE: usize = 4_000;
const PRIOR: f32 = 4_000.0;
/// How little separate spaces are whitened, and a shared one, whose encoder was tuned on its own distances.
const DAMPING: [f32; 2] = [0.1, 1.0];
const WIDTH: usize = 256;

/// `pairs` are a source word, a target word and a weight. Spaces that are `shared` start as one, and few pairs leave them so.
pub fn align(source: &Vectors, target: &Vectors, pairs: &[(u32, u32, f32)], shared: bool) -> [Projection; 2] {
    let side = |all: &Vectors, word: fn(&(u32, u32, f32)) -> u32| {
        let sample = all.sample(SAMPLE);
        let mean = sample.mean();
        let share = (PRIOR / sample.len() as f32).sqrt();
        let centred = sample.less(&mean).scaled(std::iter::repeat(share));
        let paired = all.select(pairs.iter().map(word)).less(&mean).scaled(pairs.iter().map(|pair| pair.2.sqrt()));
        (mean, centred.correlated(&centred), paired)
    };
    let ((source_mean, mut source_spread, sources), (target_mean, mut target_spread, targets)) =
        (side(source, |pair| pair.0), side(target, |pair| pair.1));
    let mut agreement = sources.correlated(&targets);
    if shared {
        source_spread.add(1.0, &target_spread);
        source_spread = source_spread.scaled(std::iter::repeat(0.5));
        target_spread = source_spread.clone();
        agreement.add(1.0, &source_spread);
    }
    source_spread.add(1.0, &sources.correlated(&sources));
    target_spread.add(1.0, &targets.correlated(&targets));
    let [source_white, target_white] =
        [source_spread, target_spread].map(|spread| spread.whitening(DAMPING[usize::from(shared)]));

    let agreement = source_white.times(&agreement).times(&target_white.transposed());
    let (correlations, target_axes) = agreement.clone().decomposed();
    let target_axes = target_axes.select(0..WIDTH.min(source.width()).min(target.width()));
    let power = if shared { 1.0 } else { 0.5 };
    let weights = |power: f32| correlations.iter().map(move |correlation| correlation.max(1e-4).powf(power));
    let source_axes = target_axes.times(&agreement.transposed()).scaled(weights(power - 1.0));
    [
        Projection::new(source_mean, &source_axes.times(&source_white)),
        Projection::new(target_mean, &target_axes.scaled(weights(power)).times(&target_white)),
    ]
}
