//! BERT's backward pass: how a change to the prompt would move the texts' vectors. The weights stay as they are.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::bert::{Attention, Bert, Layer, Linear, Norm, Tape};
use crate::meaning::dense::{Dense, add, dot};
use crate::meaning::matrix::{Inputs, Matrix};
use crate::numeric::quick_exp;

/// A layer's weights, turned round to take a gradient from its outputs to its inputs.
pub struct Reversed(Matrix);

impl Reversed {
    pub fn of(linear: &Linear) -> Self {
        let weights = &linear.weights;
        let values = (0..weights.len()).flat_map(|row| weights.row(row)).collect();
        Self(Matrix::new(&Dense { width: weights.width(), values }.transposed().values, weights.len()))
    }

    pub fn apply(&self, gradient: &[f32]) -> Vec<f32> {
        let mut out = Vec::new();
        self.0.multiply(&Inputs::new(gradient, self.0.width()), &mut out);
        out
    }
}

pub struct Backward<'a> {
    bert: &'a Bert,
    layers: Vec<[Reversed; 6]>,
}

impl<'a> Backward<'a> {
    pub fn of(bert: &'a Bert) -> Self {
        let reverse = |Layer { query, key, value, mix, up, down, .. }: &Layer| {
            [query, key, value, mix, up, down].map(Reversed::of)
        };
        Self { bert, layers: bert.layers.par_iter().map(reverse).collect() }
    }

    /// The gradient of the prompt that a pass was taped with, given that of what it pooled.
    pub fn apply(&self, Tape { texts, steps }: &Tape, pooled: &[f32]) -> Vec<f32> {
        let width = self.bert.width();
        let mut states = vec![0.0; texts.last().map_or(0, |text| text.end) * width];
        for (text, pooled) in texts.iter().zip(pooled.chunks_exact(width)) {
            let tokens = self.bert.pooled_tokens(text);
            tokens
                .clone()
                .for_each(|token| add(&mut states[token * width..][..width], 1.0 / tokens.len() as f32, pooled));
        }
        let mut prompt = Vec::new();
        for ((layer, reversed), taped) in self.bert.layers.iter().zip(&self.layers).zip(steps.as_chunks().0).rev() {
            let ([query, key, value, mix, up, down], [queries, keys, values, attended, inner, all]) = (reversed, taped);
            through_norm(&layer.after_all, all, &mut states);
            let mut widened = down.apply(&states);
            through_gelu(inner, &mut widened);
            add(&mut states, 1.0, &up.apply(&widened));
            through_norm(&layer.after_attention, attended, &mut states);

            let attention = Attention { keys, values, width, heads: layer.heads, prompt: states.len() / width };
            let [queries, keys, values] = through_attention(&attention, texts, queries, &mix.apply(&states));
            prompt.push([&keys[states.len()..], &values[states.len()..]].concat());
            for (reversed, gradient) in [(query, queries), (key, keys), (value, values)] {
                let earlier = reversed.apply(&gradient[..states.len()]);
                add(&mut states, 1.0, &earlier);
            }
        }
        prompt.into_iter().rev().flatten().collect()
    }
}

/// Turns the gradient of what a norm gave into that of its `inputs`.
fn through_norm(norm: &Norm, inputs: &[f32], gradient: &mut [f32]) {
    let width = norm.gain.len();
    for (input, gradient) in inputs.chunks_exact(width).zip(gradient.chunks_exact_mut(width)) {
        let mut centred = input.to_vec();
        let inverse = norm.centre(&mut centred);
        gradient.iter_mut().zip(&norm.gain).for_each(|(value, gain)| *value *= gain * inverse);
        norm.centre(gradient);
        add(gradient, -dot(gradient, &centred) * inverse * inverse / width as f32, &centred);
    }
}

/// By the sigmoid form of GELU, which is close enough for a gradient.
#[multiversion(targets("x86_64+avx2"))]
fn through_gelu(inputs: &[f32], gradient: &mut [f32]) {
    for (value, input) in gradient.iter_mut().zip(inputs) {
        let gate = 1.0 / (1.0 + quick_exp(-1.702 * input));
        *value *= gate + 1.702 * input * gate * (1.0 - gate);
    }
}

/// The gradients of the queries, the keys and the values, given that of what was `attended` to.
fn through_attention(
    attention: &Attention,
    texts: &[Range<usize>],
    queries: &[f32],
    attended: &[f32],
) -> [Vec<f32>; 3] {
    let (Attention { keys, values, .. }, mut shares) = (*attention, Vec::new());
    let [mut of_queries, mut of_keys, mut of_values] = [queries, keys, values].map(|all| vec![0.0; all.len()]);
    for (text, token) in texts.iter().flat_map(|text| text.clone().map(move |token| (text, token))) {
        for head in 0..attention.heads {
            let own = attention.part(token, head);
            let (query, gradient, seen) = (&queries[own.clone()], &attended[own.clone()], attention.seen(text, head));
            attention.weigh(query, seen.clone(), &mut shares);
            let worth = |other: &Range<usize>| dot(gradient, &values[other.clone()]);
            let mean: f32 = seen.clone().zip(&shares).map(|(other, share)| share * worth(&other)).sum();
            for (other, &share) in seen.zip(&shares) {
                let pull = share * (worth(&other) - mean) / (query.len() as f32).sqrt();
                add(&mut of_queries[own.clone()], pull, &keys[other.clone()]);
                add(&mut of_keys[other.clone()], pull, query);
                add(&mut of_values[other], share, gradient);
            }
        }
    }
    [of_queries, of_keys, of_values]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares a gradient with what a small step in each input does to `gain`.
    fn assert_is_gradient(gradient: &[f32], inputs: &[f32], gain: impl Fn(&[f32]) -> f32) {
        for (at, expected) in gradient.iter().enumerate() {
            let moved = |step: f32| {
                let mut inputs = inputs.to_vec();
                inputs[at] += step;
                gain(&inputs)
            };
            let found = (moved(0.01) - moved(-0.01)) / 0.02;
            assert!((found - expected).abs() < 2e-3, "{at}: {found} for {expected}");
        }
        assert!(gradient.iter().any(|value| value.abs() > 0.05));
    }

    fn numbers<const N: usize>(lens: [usize; N]) -> [Vec<f32>; N] {
        let mut random = fastrand::Rng::with_seed(1);
        lens.map(|len| (0..len).map(|_| 2.0 * random.f32() - 1.0).collect())
    }

    #[test]
    fn a_norm_s_gradient_is_its_slope() {
        let [gain, bias, inputs, wanted] = numbers([6, 6, 12, 12]);
        let (norm, mut gradient) = (Norm { gain, bias, epsilon: 1e-9 }, wanted.clone());
        through_norm(&norm, &inputs, &mut gradient);
        assert_is_gradient(&gradient, &inputs, |inputs| {
            let mut states = inputs.to_vec();
            norm.apply(&mut states);
            dot(&states, &wanted)
        });
    }

    #[test]
    fn attention_s_gradients_are_its_slopes_for_the_prompt_too() {
        let ([inputs, wanted], texts) = (numbers([20 + 28 + 28, 20]), [0..2, 2..5]);
        fn parts(all: &[f32]) -> (&[f32], Attention<'_>) {
            (&all[..20], Attention { keys: &all[20..48], values: &all[48..], width: 4, heads: 2, prompt: 5 })
        }
        let (queries, attention) = parts(&inputs);
        assert_is_gradient(&through_attention(&attention, &texts, queries, &wanted).concat(), &inputs, |inputs| {
            let (queries, attention) = parts(inputs);
            let mut attended = queries.to_vec();
            attention.apply(&mut attended, texts.iter().flat_map(|text| text.clone().map(move |_| text)));
            dot(&attended, &wanted)
        });
    }
}
