//! Fits an encoder to one lexicon's source language, by a *prompt*: a few more keys and values that every layer attends to
//! (Li and Liang, 2021).
//!
//! A lone word does not say what language it is in, so French *tenterai* passes for Indonesian. A prompt starts as the
//! mean of some of the language's words, and is then trained to bring words to their translations. It adds no token to
//! a query, and so costs next to nothing.

use rayon::prelude::*;

use super::backward::{Backward, Reversed};
use super::bert::{PROMPT, Tape};
use super::network::{BATCH, Network};
use crate::meaning::dense::{Dense, add, dot};
use crate::meaning::lesson::Lesson;
use crate::numeric::spread;
use crate::progress::Progress;
use crate::{Error, Result};

/// The words that a prompt starts from, and how many of them make one text.
const STARTED: usize = 96;
const IN_A_ROW: usize = 8;
/// The words of a step, and of the parts of it that run side by side.
const STEP: usize = 32;
const PART: usize = 8;
/// The first step of Adam, against the spread of a layer's keys or values.
const RATE: f32 = 0.06;

pub struct Tuning<'a> {
    network: &'a Network,
    pub prompt: Vec<f32>,
    /// For each of its numbers, how widely such numbers spread.
    spreads: Vec<f32>,
}

impl<'a> Tuning<'a> {
    /// From words of the language, of which there must be some.
    pub fn start(network: &'a Network, words: &[String]) -> Result<Self> {
        let words: Vec<&str> = spread(words.len(), STARTED).map(|at| &words[at][..]).collect();
        let (texts, mut tape) = (Vec::from_iter(words.chunks(IN_A_ROW).map(|row| row.join(" "))), Tape::default());
        network.pass(&texts, &[], Some(&mut tape))?;
        let (mut tuning, mut random) =
            (Self { network, prompt: Vec::new(), spreads: Vec::new() }, fastrand::Rng::with_seed(1));
        for values in tape.keys_and_values() {
            // The marks at a text's ends belong to no language.
            let inner = tape.texts.iter().flat_map(|text| text.start + 1..text.end - 1);
            let rows = Dense { width: network.bert.width(), values: values.to_vec() }.select(inner);
            let (mean, spread) =
                (rows.mean(), (dot(&rows.values, &rows.values) / rows.values.len().max(1) as f32).sqrt());
            // Equal rows would learn the same.
            tuning
                .prompt
                .extend(mean.repeat(PROMPT).into_iter().map(|value| value + 0.2 * spread * (random.f32() - 0.5)));
            tuning.spreads.resize(tuning.prompt.len(), spread);
        }
        Ok(tuning)
    }

    /// `words` are the lesson's, as the encoder is to read them. A prompt that does worse than none is emptied.
    pub fn train(&mut self, words: &[String], lesson: &Lesson, progress: &Progress) -> Result<()> {
        let Self { network, prompt, spreads } = self;
        let sample: Vec<usize> = spread(words.len(), 8 * BATCH).collect();
        let texts = |some: &[usize]| Vec::from_iter(some.iter().map(|&word| words[word].clone()));
        let assess = |prompt: &[f32]| {
            let vectors = network.embed(&texts(&sample), prompt)?;
            let centre = vectors.mean();
            Ok::<_, Error>((lesson.judge(&sample, &vectors.less(&centre).normalised()).0, centre))
        };
        let (unprompted, started) = rayon::join(|| assess(&[]), || assess(prompt));
        let ((unprompted, _), (_, centre)) = (unprompted?, started?);
        let (backward, dense) =
            (Backward::of(&network.bert), network.dense.as_ref().map(|dense| Reversed::of(&dense.0)));
        let gradient = |part: &[usize], prompt: &[f32]| {
            let mut tape = Tape::default();
            let raw = Dense { width: centre.len(), values: network.pass(&texts(part), prompt, Some(&mut tape))? };
            let centred = raw.clone().normalised().less(&centre);
            let mut pull =
                through_units(&raw, through_units(&centred, lesson.judge(part, &centred.clone().normalised()).1))
                    .values;
            if let Some((_, true)) = network.dense {
                pull.iter_mut().zip(&raw.values).for_each(|(pull, tanh)| *pull *= 1.0 - tanh * tanh);
            }
            Ok(backward.apply(&tape, &dense.as_ref().map(|dense| dense.apply(&pull)).unwrap_or(pull)))
        };

        let (order, mut moments) = (lesson.order(), vec![[0.0f32; 2]; prompt.len()]);
        progress.stage("Tuning the encoder", order.len());
        for (step, done) in order.chunks(STEP).zip(0..) {
            let parts = step.par_chunks(PART).map(|part| gradient(part, prompt)).collect::<Result<Vec<_>>>()?;
            let mut sum = vec![0.0; prompt.len()];
            parts.iter().for_each(|part| add(&mut sum, 1.0, part));
            let rate = RATE * (1.0 - (done as usize * STEP) as f32 / order.len() as f32);
            let [first_share, second_share] = [0.9f32, 0.99].map(|kept| (1.0 - kept) / (1.0 - kept.powi(done + 1)));
            for (((value, [mean, square]), gradient), spread) in
                prompt.iter_mut().zip(&mut moments).zip(sum).zip(&*spreads)
            {
                *mean += first_share * (gradient - *mean);
                *square += second_share * (gradient * gradient - *square);
                *value += rate * spread * *mean / (square.sqrt() + 1e-9);
            }
            progress.advance(step.len());
        }
        if assess(prompt)?.0 < unprompted {
            prompt.clear();
        }
        Ok(())
    }
}

/// Turns the gradient of some vectors, [normalised](Dense::normalised), into theirs.
fn through_units(vectors: &Dense, mut gradient: Dense) -> Dense {
    for (vector, gradient) in vectors.rows().zip(gradient.values.chunks_exact_mut(vectors.width)) {
        let square = dot(vector, vector).max(1e-12);
        add(gradient, -dot(gradient, vector) / square, vector);
        gradient.iter_mut().for_each(|value| *value /= square.sqrt());
    }
    gradient
}
