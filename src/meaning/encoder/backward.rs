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
        let layers = self.bert.layers.iter().zip(&self.layers).zip(steps.as_chunks().0).rev();
        let through = |((layer, reversed), taped)| through_layer(layer, reversed, taped, texts, &mut states);
        Vec::from_iter(layers.map(through)).into_iter().rev().flatten().collect()
    }
}

fn reverse(Layer { query, key, value, mix, up, down, .. }: &Layer) -> [Reversed; 6] {
    [query, key, value, mix, up, down].map(Reversed::of)
}

/// Turns the gradient of the `states` that a layer gave into that of those it took, and gives that of its prompt.
fn through_layer(
    layer: &Layer,
    [query, key, value, mix, up, down]: &[Reversed; 6],
    [queries, keys, values, attended, inner, all]: &[Vec<f32>; 6],
    texts: &[Range<usize>],
    states: &mut [f32],
) -> Vec<f32> {
    through_norm(&layer.after_all, all, states);
    let mut widened = down.apply(states);
    through_gelu(inner, &mut widened);
    add(states, 1.0, &up.apply(&widened));
    through_norm(&layer.after_attention, attended, states);

    let (width, len) = (layer.query.outputs(), states.len());
    let attention = Attention { keys, values, width, heads: layer.heads, prompt: len / width };
    let [queries, keys, values] = through_attention(&attention, texts, queries, &mix.apply(states));
    for (reversed, gradient) in [(query, &queries), (key, &keys), (value, &values)] {
        add(states, 1.0, &reversed.apply(&gradient[..len]));
    }
    [&keys[len..], &values[len..]].concat()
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
    fn a_layer_s_gradients_point_uphill_as_steeply_as_they_say() {
        const WIDTH: usize = 16;
        let mut random = fastrand::Rng::with_seed(2);
        let [query, key, value, mix, up, down] = [(); 6].map(|()| {
            let weights: Vec<f32> = (0..WIDTH * WIDTH).map(|_| random.f32() - 0.5).collect();
            Linear { weights: Matrix::new(&weights, WIDTH), bias: vec![0.1; WIDTH] }
        });
        let [after_attention, after_all] =
            [(); 2].map(|()| Norm { gain: vec![1.2; WIDTH], bias: vec![0.0; WIDTH], epsilon: 1e-9 });
        let layer = Layer { query, key, value, mix, after_attention, up, down, after_all, heads: 2 };
        let ([states, prompt, wanted], texts, mut taped) =
            (numbers([5, 4, 5].map(|rows| rows * WIDTH)), [0..2, 2..5], Vec::new());
        layer.apply(states.clone(), &texts, &prompt, false, |step| taped.push(step.to_vec()));
        let mut of_states = wanted.clone();
        let of_prompt = through_layer(&layer, &reverse(&layer), &taped.as_chunks().0[0], &texts, &mut of_states);
        for (moved, gradient) in [of_states, of_prompt].iter().enumerate() {
            let (slope, inputs) = (dot(gradient, gradient).sqrt(), [&states, &prompt]);
            let gain = |step: f32| {
                let mut inputs = inputs.map(Vec::clone);
                add(&mut inputs[moved], step / slope, gradient);
                dot(&layer.apply(inputs[0].clone(), &texts, &inputs[1], false, |_| ()), &wanted)
            };
            let found = (gain(0.4) - gain(-0.4)) / 0.8;
            assert!((found / slope - 1.0).abs() < 0.15, "{found} for {slope}");
        }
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
