//! BERT's forward pass, for many short texts at once. Their tokens lie end to end, so none is padding.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;
use serde::Deserialize;

use super::weights::{Tensor, Weights};
use crate::meaning::dense::{add, dot};
use crate::meaning::matrix::{Inputs, Matrix};
use crate::numeric::quick_exp;
use crate::{Error, Result};

/// The keys, and the values, that a [prompt](super::tuning) gives each layer. It lists them so, layer by layer.
pub const PROMPT: usize = 5;

/// What `config.json` says of the network.
#[derive(Deserialize)]
pub struct Config {
    pub hidden_act: String,
    pub hidden_size: usize,
    pub num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
}

pub struct Linear {
    pub weights: Matrix,
    pub bias: Vec<f32>,
}

impl Linear {
    /// From inputs of `width` numbers; to so many `outputs`, if that is fixed.
    pub fn read(file: &Weights, name: &str, width: usize, outputs: Option<usize>) -> Result<Self> {
        let weights = Matrix::new(&file.read(&format!("{name}.weight"), width)?, width);
        let bias = format!("{name}.bias");
        file.tensor(&bias, outputs.unwrap_or(weights.len()))?;
        Ok(Self { bias: file.read(&bias, weights.len())?, weights })
    }

    pub fn outputs(&self) -> usize {
        self.weights.len()
    }

    pub fn apply(&self, inputs: &Inputs) -> Vec<f32> {
        let mut out = Vec::new();
        self.weights.multiply(inputs, &mut out);
        out.chunks_exact_mut(self.outputs()).for_each(|row| add(row, 1.0, &self.bias));
        out
    }
}

pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    fn read(file: &Weights, name: &str, config: &Config) -> Result<Self> {
        let part = |part| file.read(&format!("{name}.LayerNorm.{part}"), config.hidden_size);
        Ok(Self { gain: part("weight")?, bias: part("bias")?, epsilon: config.layer_norm_eps })
    }

    /// Takes a state's mean off it, and gives the inverse of its spread.
    pub fn centre(&self, state: &mut [f32]) -> f32 {
        let (lanes, rest) = state.as_chunks::<8>();
        let sums = lanes.iter().fold([0.0; 8], |sums, lanes| std::array::from_fn(|lane| sums[lane] + lanes[lane]));
        let mean = sums.iter().chain(rest).sum::<f32>() / state.len() as f32;
        state.iter_mut().for_each(|value| *value -= mean);
        1.0 / (dot(state, state) / state.len() as f32 + self.epsilon).sqrt()
    }

    pub fn apply(&self, states: &mut [f32]) {
        for state in states.chunks_exact_mut(self.gain.len()) {
            let inverse = self.centre(state);
            for ((value, gain), bias) in state.iter_mut().zip(&self.gain).zip(&self.bias) {
                *value = *value * inverse * gain + bias;
            }
        }
    }
}

/// A layer's keys and values, a row for each token.
#[derive(Clone, Copy)]
pub struct Attention<'a> {
    pub keys: &'a [f32],
    pub values: &'a [f32],
    pub width: usize,
    pub heads: usize,
    /// The first of the last rows, which are the prompt's.
    pub prompt: usize,
}

impl Attention<'_> {
    /// Where a head's part of a row lies.
    pub fn part(&self, row: usize, head: usize) -> Range<usize> {
        let size = self.width / self.heads;
        row * self.width + head * size..row * self.width + (head + 1) * size
    }

    /// The parts that a head sees for the tokens of a text.
    pub fn seen(&self, text: &Range<usize>, head: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        text.clone().chain(self.prompt..self.keys.len() / self.width).map(move |row| self.part(row, head))
    }

    /// Fills `shares` with a query's attention to each of the parts that it has `seen`.
    pub fn weigh(&self, query: &[f32], seen: impl Iterator<Item = Range<usize>>, shares: &mut Vec<f32>) {
        shares.clear();
        shares.extend(seen.map(|part| dot(query, &self.keys[part]) / (query.len() as f32).sqrt()));
        let greatest = shares.iter().copied().fold(f32::MIN, f32::max);
        shares.iter_mut().for_each(|share| *share = quick_exp(*share - greatest));
        let scale = 1.0 / shares.iter().sum::<f32>();
        shares.iter_mut().for_each(|share| *share *= scale);
    }

    /// Replaces each row of queries by what it attends to in its text.
    pub fn apply<'t>(&self, queries: &mut [f32], texts: impl Iterator<Item = &'t Range<usize>>) {
        let mut shares = Vec::new();
        for (row, text) in queries.chunks_exact_mut(self.width).zip(texts) {
            for (head, query) in row.chunks_exact_mut(self.width / self.heads).enumerate() {
                self.weigh(query, self.seen(text, head), &mut shares);
                query.fill(0.0);
                self.seen(text, head).zip(&shares).for_each(|(part, &share)| add(query, share, &self.values[part]));
            }
        }
    }
}

/// What a pass leaves for the [backward](super::backward) one.
#[derive(Default)]
pub struct Tape {
    /// The rows of each text.
    pub texts: Vec<Range<usize>>,
    /// Six for each layer: the queries, keys and values, and the inputs of the first norm, of GELU and of the second norm.
    pub steps: Vec<Vec<f32>>,
}

impl Tape {
    /// In the order of a prompt's.
    pub fn keys_and_values(&self) -> impl Iterator<Item = &Vec<f32>> {
        self.steps.as_chunks::<6>().0.iter().flat_map(|steps| &steps[1..3])
    }
}

pub struct Layer {
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub mix: Linear,
    pub after_attention: Norm,
    pub up: Linear,
    pub down: Linear,
    pub after_all: Norm,
    pub heads: usize,
}

impl Layer {
    fn read(file: &Weights, number: usize, config: &Config) -> Result<Self> {
        let (name, width) = (|part: &str| format!("encoder.layer.{number}.{part}"), config.hidden_size);
        let square = |part: &str| Linear::read(file, &name(part), width, Some(width));
        let up = Linear::read(file, &name("intermediate.dense"), width, None)?;
        Ok(Self {
            query: square("attention.self.query")?,
            key: square("attention.self.key")?,
            value: square("attention.self.value")?,
            mix: square("attention.output.dense")?,
            after_attention: Norm::read(file, &name("attention.output"), config)?,
            down: Linear::read(file, &name("output.dense"), up.outputs(), Some(width))?,
            after_all: Norm::read(file, &name("output"), config)?,
            up,
            heads: config.num_attention_heads,
        })
    }

    /// The next states: of all tokens, or of the `first_only` of each text. `note` is shown what a [`Tape`] keeps.
    pub fn apply(
        &self,
        mut states: Vec<f32>,
        texts: &[Range<usize>],
        prompt: &[f32],
        first_only: bool,
        mut note: impl FnMut(&[f32]),
    ) -> Vec<f32> {
        let width = self.query.outputs();
        let (mut inputs, rows) = (Inputs::new(&states, width), states.len() / width);
        let (mut keys, mut values) = (self.key.apply(&inputs), self.value.apply(&inputs));
        keys.extend_from_slice(&prompt[..prompt.len() / 2]);
        values.extend_from_slice(&prompt[prompt.len() / 2..]);
        if first_only {
            states = texts.iter().flat_map(|text| &states[text.start * width..][..width]).copied().collect();
            inputs = Inputs::new(&states, width);
        }
        let mut attended = self.query.apply(&inputs);
        [&attended, &keys, &values].into_iter().for_each(|all| note(all));
        let seen = texts.iter().flat_map(|text| std::iter::repeat_n(text, if first_only { 1 } else { text.len() }));
        Attention { keys: &keys, values: &values, width, heads: self.heads, prompt: rows }.apply(&mut attended, seen);
        add(&mut states, 1.0, &self.mix.apply(&Inputs::new(&attended, width)));
        note(&states);
        self.after_attention.apply(&mut states);
        let mut inner = self.up.apply(&Inputs::new(&states, width));
        note(&inner);
        gelu(&mut inner);
        add(&mut states, 1.0, &self.down.apply(&Inputs::new(&inner, self.up.outputs())));
        note(&states);
        self.after_all.apply(&mut states);
        states
    }
}

/// With the error function of Abramowitz and Stegun 7.1.28, which needs no exponential.
#[multiversion(targets("x86_64+avx2"))]
fn gelu(values: &mut [f32]) {
    const TERMS: [f32; 7] = [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    for value in values {
        let size = value.abs();
        let x = if size < 8.0 { size } else { 8.0 } * std::f32::consts::FRAC_1_SQRT_2;
        let power = (0..4).fold(TERMS.iter().fold(0.0, |sum, term| sum * x + term), |power, _| power * power);
        *value = 0.5 * (*value + size - size / power);
    }
}

pub struct Bert {
    file: Weights,
    tokens: Tensor,
    /// Each with the first segment's embedding added.
    positions: Vec<f32>,
    norm: Norm,
    pub layers: Vec<Layer>,
    /// Whether a text's vector is the last state of its first token, rather than the mean of all.
    pub by_first: bool,
}

impl Bert {
    pub fn read(file: Weights, config: &Config, by_first: bool) -> Result<Self> {
        let width = config.hidden_size;
        let segment = file.read("embeddings.token_type_embeddings.weight", width)?;
        let mut positions = file.read("embeddings.position_embeddings.weight", width)?;
        positions.chunks_exact_mut(width).for_each(|position| add(position, 1.0, &segment));
        let layers = (0..config.num_hidden_layers).into_par_iter().map(|number| Layer::read(&file, number, config));
        Ok(Self {
            tokens: file.tensor("embeddings.word_embeddings.weight", width)?,
            positions,
            norm: Norm::read(&file, "embeddings", config)?,
            layers: layers.collect::<Result<_>>()?,
            by_first,
            file,
        })
    }

    pub fn width(&self) -> usize {
        self.tokens.width
    }

    /// A token's vector, as the first layer takes it.
    pub fn token(&self, token: u32) -> Result<Vec<f32>> {
        self.file.rows(self.tokens, token as usize, 1)
    }

    /// Each text's vector. No text may be empty; the prompt may be.
    pub fn pooled(&self, texts: &[&[u32]], prompt: &[f32], mut tape: Option<&mut Tape>) -> Result<Vec<f32>> {
        let each = if prompt.is_empty() { 0 } else { 2 * PROMPT * self.width() };
        if prompt.len() != each * self.layers.len() {
            return Err(Error::Invalid("the model's prompt does not fit its encoder".into()));
        }
        let (width, mut states, mut positions, mut spans) = (self.tokens.width, Vec::new(), Vec::new(), Vec::new());
        for text in texts {
            let first = states.len() / width;
            for (&token, position) in text.iter().zip(self.positions.chunks_exact(width)) {
                states.extend(self.token(token)?);
                positions.extend(position);
            }
            spans.push(first..states.len() / width);
        }
        add(&mut states, 1.0, &positions);
        self.norm.apply(&mut states);
        let is_cut = self.by_first && tape.is_none();
        for (at, layer) in self.layers.iter().enumerate() {
            let note = |step: &[f32]| tape.iter_mut().for_each(|tape| tape.steps.push(step.to_vec()));
            states =
                layer.apply(states, &spans, &prompt[at * each..][..each], is_cut && at + 1 == self.layers.len(), note);
        }
        if is_cut {
            return Ok(states);
        }
        let mut means = vec![0.0; texts.len() * width];
        for (mean, span) in means.chunks_exact_mut(width).zip(&spans) {
            let tokens = self.pooled_tokens(span);
            tokens.clone().for_each(|token| add(mean, 1.0 / tokens.len() as f32, &states[token * width..]));
        }
        tape.into_iter().for_each(|tape| tape.texts.clone_from(&spans));
        Ok(means)
    }

    /// Those of a text whose mean is its vector.
    pub fn pooled_tokens(&self, text: &Range<usize>) -> Range<usize> {
        if self.by_first { text.start..text.start + 1 } else { text.clone() }
    }
}
