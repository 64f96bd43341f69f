//! Words with their vectors, and the search for the nearest.

use rayon::prelude::*;

use super::contexts::Link;
use super::dense::{Dense, add};
use super::matrix::{Inputs, Matrix};
use crate::numeric::{keep_best, spread};
use crate::store::{Rows, stored};
use crate::text::Symbol;

/// Rows that are compared with all inputs at a time, so that the products stay in cache.
const SLICE: usize = 1024;

stored! {
    /// Keys in sorted order, each with a vector of length 1.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Vectors {
        pub words: Rows<Symbol>,
        matrix: Matrix,
    }
    valid if |all| all.words.len() == all.matrix.len()
}

impl Vectors {
    /// `make` gives the vectors of some of the sorted `words`, by their numbers.
    pub fn new(words: Rows<Symbol>, width: usize, make: impl Fn(std::ops::Range<usize>) -> Dense + Sync) -> Self {
        let part = |first: usize| Matrix::new(&make(first..words.len().min(first + SLICE)).normalised().values, width);
        let parts: Vec<Matrix> = (0..words.len()).into_par_iter().step_by(SLICE).map(part).collect();
        Self { matrix: Matrix::joined(parts, width), words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn width(&self) -> usize {
        self.matrix.width()
    }

    pub fn find(&self, key: &[Symbol]) -> Option<u32> {
        self.words.search(key).ok()
    }

    pub fn vector(&self, word: u32) -> Vec<f32> {
        self.matrix.row(word as usize)
    }

    pub fn select(&self, words: impl Iterator<Item = u32>) -> Dense {
        let mut all = Dense::zeros(0, self.width());
        words.for_each(|word| all.values.extend(self.vector(word)));
        all
    }

    /// At most `most` vectors, spread over the alphabet.
    pub fn sample(&self, most: usize) -> Dense {
        self.select(spread(self.len(), most).map(|word| word as u32))
    }

    /// Some of the words, in order, with their vectors changed to ones of `width` numbers.
    pub fn mapped(&self, words: &[u32], width: usize, change: impl Fn(Dense) -> Dense + Sync) -> Self {
        let keys = words.iter().map(|&word| &self.words[word]).collect();
        Self::new(keys, width, |some| change(self.select(words[some].iter().copied())))
    }

    /// For each of `vectors`, the `most` words whose cosine with it is greatest once their `handicaps`, if any, are taken off.
    pub fn nearest(&self, vectors: &Dense, handicaps: &[f32], most: usize) -> Vec<Vec<Link>> {
        let (inputs, mut cosines) = (Inputs::new(&vectors.values, vectors.width), Vec::new());
        let mut found = vec![(Vec::new(), f32::MIN); vectors.len()];
        for first in (0..self.len()).step_by(SLICE) {
            let rows = first..self.len().min(first + SLICE);
            let stride = self.matrix.multiply_rows(rows.clone(), &inputs, &mut cosines);
            for ((best, floor), cosines) in found.iter_mut().zip(cosines.chunks_exact_mut(stride)) {
                add(cosines, -1.0, handicaps.get(rows.clone()).unwrap_or_default());
                for (&weight, to) in cosines[..rows.len()].iter().zip(first as u32..) {
                    if weight > *floor {
                        best.push(Link { to, weight });
                        if best.len() >= 2 * most + 8 {
                            keep_best(best, most, |link| link.weight);
                            *floor = best.last().map_or(f32::MAX, |link| link.weight);
                        }
                    }
                }
            }
        }
        found.iter_mut().for_each(|(best, _)| keep_best(best, most, |link| link.weight));
        found.into_iter().map(|found| found.0).collect()
    }
}

stored! {
    /// A linear map from one space into another.
    #[derive(Clone)]
    pub struct Projection {
        /// Is taken off first.
        mean: Vec<f32>,
        axes: Matrix,
    }
    valid if |map| map.mean.len() == map.axes.width() && map.axes.len() > 0
}

impl Projection {
    pub fn new(mean: Vec<f32>, axes: &Dense) -> Self {
        Self { mean, axes: Matrix::new(&axes.values, axes.width) }
    }

    /// The numbers in a vector before, and after.
    pub fn widths(&self) -> (usize, usize) {
        (self.axes.width(), self.axes.len())
    }

    /// The results have the length 1.
    pub fn apply(&self, vectors: Dense) -> Dense {
        let mut mapped = Dense::zeros(0, self.axes.len());
        self.axes.multiply(&Inputs::new(&vectors.less(&self.mean).values, self.mean.len()), &mut mapped.values);
        mapped.normalised()
    }
}
