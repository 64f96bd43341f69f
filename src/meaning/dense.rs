//! The little linear algebra that spaces need, on rows of floats that lie end to end.

use std::array::from_fn;

use multiversion::multiversion;
use rayon::prelude::*;

/// Separate sums let the compiler use vector instructions without changing the result.
const LANES: usize = 16;

#[multiversion(targets("x86_64+avx2"))]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, last_a), (b, last_b), mut sums) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>(), [0.0; LANES]);
    for (a, b) in a.iter().zip(b) {
        sums = from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let quarters: [f32; 4] = from_fn(|at| (sums[at] + sums[at + 8]) + (sums[at + 4] + sums[at + 12]));
    quarters.iter().sum::<f32>() + last_a.iter().zip(last_b).map(|(a, b)| a * b).sum::<f32>()
}

/// Adds `factor` times `other` to `sum`.
#[multiversion(targets("x86_64+avx2"))]
pub fn add(sum: &mut [f32], factor: f32, other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

/// Gives a vector the length 1, unless it has none.
pub fn normalise(vector: &mut [f32]) {
    let inverse = 1.0 / dot(vector, vector).sqrt().max(1e-20);
    vector.iter_mut().for_each(|value| *value *= inverse);
}

/// A matrix, row by row.
#[derive(Clone)]
pub struct Dense {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Dense {
    pub fn zeros(len: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; len * width] }
    }

    /// The same on every run.
    pub fn random(len: usize, width: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        Self { width, values: (0..len * width).map(|_| random.f32() - 0.5).collect() }
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.width.max(1)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.width.max(1))
    }

    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        self.values.par_chunks_exact_mut(self.width.max(1))
    }

    pub fn select(&self, rows: impl Iterator<Item = usize>) -> Self {
        Self { width: self.width, values: rows.flat_map(|row| self.row(row)).copied().collect() }
    }

    pub fn add(&mut self, factor: f32, other: &Self) {
        add(&mut self.values, factor, &other.values);
    }

    /// With each row multiplied by its factor.
    pub fn scaled(mut self, factors: impl Iterator<Item = f32>) -> Self {
        for (row, factor) in self.values.chunks_exact_mut(self.width.max(1)).zip(factors) {
            row.iter_mut().for_each(|value| *value *= factor);
        }
        self
    }

    pub fn mean(&self) -> Vec<f32> {
        let mut mean = vec![0.0; self.width];
        self.rows().for_each(|row| add(&mut mean, 1.0 / self.len() as f32, row));
        mean
    }

    /// With `vector` taken from each row.
    pub fn less(mut self, vector: &[f32]) -> Self {
        self.values.chunks_exact_mut(self.width.max(1)).for_each(|row| add(row, -1.0, vector));
        self
    }

    /// With each row of length 1.
    pub fn normalised(mut self) -> Self {
        self.values.chunks_exact_mut(self.width.max(1)).for_each(normalise);
        self
    }

    pub fn transposed(&self) -> Self {
        let column = |column| self.rows().map(move |row| row[column]);
        Self { width: self.len(), values: (0..self.width).flat_map(column).collect() }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::zeros(self.len(), other.width);
        let parts = product
            .values
            .par_chunks_mut((4 * other.width).max(1))
            .zip(self.values.par_chunks((4 * self.width).max(1)));
        parts.for_each(|(out, rows)| add_products(out, rows, self.width, other.width, &other.values));
        product
    }

    /// Its transpose times `other`: the sum of the outer products of their rows.
    pub fn correlated(&self, other: &Self) -> Self {
        const ROWS: usize = 256;
        let mut sum = Self::zeros(self.width, other.width);
        for (own, others) in
            self.values.chunks((ROWS * self.width).max(1)).zip(other.values.chunks((ROWS * other.width).max(1)))
        {
            let [own, others] =
                [(self.width, own), (other.width, others)].map(|(width, values)| Self { width, values: values.into() });
            sum.add(1.0, &own.transposed().times(&others));
        }
        sum
    }

    /// Its singular values, the greatest first, and its right singular vectors as rows. By Hestenes' rotations.
    pub fn decomposed(mut self) -> (Vec<f32>, Self) {
        const SWEEPS: usize = 12;
        let (len, width) = (self.len(), self.width);
        // Products of squares would overflow otherwise.
        let reach = self.values.iter().fold(1e-30f32, |reach, value| reach.max(value.abs()));
        self.values.iter_mut().for_each(|value| *value /= reach);
        for _ in 0..SWEEPS {
            let (mut squares, mut is_settled) = (self.rows().map(|row| dot(row, row)).collect::<Vec<_>>(), true);
            for (a, b) in (0..len).flat_map(|a| (a + 1..len).map(move |b| (a, b))) {
                let shared = dot(self.row(a), self.row(b));
                if shared.abs() > 1e-4 * (squares[a] * squares[b]).abs().sqrt() + 1e-30 {
                    let skew = (squares[b] - squares[a]) / (2.0 * shared);
                    let tangent = skew.signum() / (skew.abs() + skew.hypot(1.0));
                    let (before, after) = self.values.split_at_mut(b * width);
                    rotate(&mut before[a * width..][..width], &mut after[..width], tangent);
                    squares[a] -= tangent * shared;
                    squares[b] += tangent * shared;
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
        }
        let mut order: Vec<(usize, f32)> = self.rows().map(|row| dot(row, row).sqrt()).enumerate().collect();
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        let vectors = self.select(order.iter().map(|found| found.0)).normalised();
        (order.into_iter().map(|found| found.1 * reach).collect(), vectors)
    }

    /// For a covariance, the matrix whose rows give coordinates that are uncorrelated and of variance 1.
    /// `damping` is added to each variance first, as a share of their mean.
    pub fn whitening(self, damping: f32) -> Self {
        let (variances, axes) = self.decomposed();
        let least = damping * variances.iter().sum::<f32>() / variances.len() as f32 + 1e-20;
        axes.scaled(variances.iter().map(|variance| (variance + least).powf(-0.5)))
    }

    /// Columns that span the same space, at right angles and of length 1.
    pub fn orthonormal(&self) -> Self {
        self.times(&self.correlated(self).whitening(1e-6).transposed())
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn rotate(a: &mut [f32], b: &mut [f32], tangent: f32) {
    let cosine = 1.0 / tangent.hypot(1.0);
    let sine = cosine * tangent;
    a.iter_mut().zip(b).for_each(|(a, b)| (*a, *b) = (cosine * *a - sine * *b, sine * *a + cosine * *b));
}

/// Adds to each row of `out` the product of the same row of `rows` with `matrix`.
#[multiversion(targets("x86_64+avx2"))]
fn add_products(out: &mut [f32], rows: &[f32], depth: usize, width: usize, matrix: &[f32]) {
    const STRIP: usize = 64;
    for (out, row) in out.chunks_exact_mut(width).zip(rows.chunks_exact(depth)) {
        let (strips, rest) = out.as_chunks_mut::<STRIP>();
        let done = strips.len() * STRIP;
        for (at, strip) in strips.iter_mut().enumerate() {
            let mut sums = *strip;
            for (factor, other) in row.iter().zip(matrix.chunks_exact(width)) {
                sums.iter_mut().zip(&other.as_chunks::<STRIP>().0[at]).for_each(|(sum, other)| *sum += factor * other);
            }
            *strip = sums;
        }
        for (factor, other) in row.iter().zip(matrix.chunks_exact(width)).filter(|_| done < width) {
            rest.iter_mut().zip(&other[done..]).for_each(|(sum, other)| *sum += factor * other);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn singular_values_and_vectors_give_back_the_covariance() {
        let matrix = Dense::random(70, 70);
        let (values, vectors) = matrix.clone().decomposed();
        assert!(values.is_sorted_by(|a, b| a >= b));
        let scaled = vectors.scaled(values.into_iter());
        let (found, expected) = (scaled.correlated(&scaled), matrix.transposed().times(&matrix));
        assert!(found.values.iter().zip(&expected.values).all(|(a, b)| (a - b).abs() < 1e-2));
    }
}
