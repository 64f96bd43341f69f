//! The words that an encoder has embedded, and their reduction to the fewer numbers that a model keeps.

use super::dense::Dense;
use super::encoder::Encoder;
use super::vectors::{Projection, Vectors};
use crate::numeric::spread;
use crate::text::Symbol;

/// The directions of an encoder's space that are kept. Of LaBSE's 768, these hold 99% of the variance among words.
const WIDTH: usize = 256;
/// Vectors of each language that the directions are found from.
const SAMPLE: usize = 4_000;

/// Sorted words, with the directions of their vectors.
pub struct Embedded {
    pub words: Vec<Vec<Symbol>>,
    directions: Vec<Vec<i8>>,
    pub width: usize,
}

impl Embedded {
    pub fn new(directions: Vec<Vec<i8>>, words: Vec<Vec<Symbol>>, encoder: &Encoder) -> Self {
        Self { words, directions, width: encoder.width() }
    }

    pub fn select(&self, words: impl Iterator<Item = usize>) -> Dense {
        let values = words.flat_map(|word| &self.directions[word]).map(|&code| code.into()).collect();
        Dense { width: self.width, values }.normalised()
    }

    pub fn sample(&self) -> Dense {
        self.select(spread(self.words.len(), SAMPLE))
    }
}

/// Keeps the directions in which the words differ most.
pub fn reduce(sides: [Embedded; 2]) -> (Projection, [Vectors; 2]) {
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
