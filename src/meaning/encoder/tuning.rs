//! Fits an encoder to one lexicon's source language, by a *prompt*: a few more keys and values that every layer attends to
//! (Li and Liang, 2021).
//!
//! A lone word does not say what language it is in, so French *tenterai* passes for Indonesian. A prompt starts as the
//! mean of some of the language's words, and is then trained to bring words to their translations. It adds no token to
//! a query, and its last row stands in for the mark that ends one, so a word costs less with it than without.

use rayon::prelude::*;

use super::Prompt;
use super::backward::{Backward, Reversed};
use super::bert::{PROMPT, Tape};
use super::network::Network;
use super::reader::Tokens;
use crate::meaning::dense::{Dense, add, dot};
use crate::meaning::lesson::Lesson;
use crate::numeric::spread;
use crate::progress::Progress;
use crate::{Error, Result};

/// The words that a prompt starts from, and how many of them make one text.
const STARTED: usize = 96;
const IN_A_ROW: usize = 8;
/// The words that prompts are compared on.
const ASSESSED: usize = 400;
/// The words of a step, and of the parts of it that run side by side.
const STEP: usize = 32;
const PART: usize = 8;
/// The first step of Adam, against the spread of a layer's keys or values.
const RATE: f32 = 0.06;

/// An untrained prompt from some keys of a language, and for each of its numbers how widely such numbers spread.
pub fn start(network: &Network, keys: &[String]) -> Result<(Prompt, Vec<f32>)> {
    let read = |at: usize| Ok(network.reader.readings(&keys[at], false)?.swap_remove(0));
    let words: Vec<Tokens> = spread(keys.len(), STARTED).map(read).collect::<Result<_>>()?;
    let join = |row: &[Tokens]| {
        let inner = row.iter().flat_map(|word| word.get(1..word.len() - 1).unwrap_or_default());
        row[0].first().into_iter().chain(inner).chain(row[0].last()).copied().collect()
    };
    let (texts, mut tape) = (Vec::from_iter(words.chunks(IN_A_ROW).map(join)), Tape::default());
    network.pass(&texts, &[], Some(&mut tape))?;
    let (mut rows, mut spreads, mut random) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
    for values in tape.keys_and_values() {
        // The marks at a text's ends belong to no language.
        let all = Dense { width: network.bert.width(), values: values.to_vec() };
        let inner = all.select(tape.texts.iter().flat_map(|text| text.start + 1..text.end - 1));
        let spread = (dot(&inner.values, &inner.values) / inner.values.len().max(1) as f32).sqrt();
        // Equal rows would learn the same.
        rows.extend(
            inner.mean().repeat(PROMPT - 1).into_iter().map(|value| value + 0.2 * spread * (random.f32() - 0.5)),
        );
        rows.extend(all.select(tape.texts.iter().map(|text| text.end - 1)).mean());
        spreads.resize(rows.len(), spread);
    }
    Ok((Prompt { rows, capitals: false }, spreads))
}

/// A prompt for all words, and those of the lesson's courses, whose mean it is. If the encoder does better without, there are none.
pub fn train(network: &Network, lesson: &Lesson, progress: &Progress) -> Result<(Prompt, Vec<Prompt>)> {
    let (keys, courses) = (lesson.keys(), lesson.courses());
    progress.stage("Tuning the encoder", courses.iter().map(Vec::len).sum());
    let sample: Vec<usize> = spread(keys.len(), ASSESSED).collect();
    let assess = |prompt: &Prompt| {
        let vectors = network.embed(&Vec::from_iter(sample.iter().map(|&word| keys[word].clone())), prompt)?;
        let centre = vectors.mean();
        Ok::<_, Error>((lesson.judge(&sample, &vectors.less(&centre).normalised()).0, centre))
    };
    let better = |[first, second]: [Prompt; 2]| {
        let (by_first, by_second) = rayon::join(|| assess(&first), || assess(&second));
        let (by_first, by_second) = (by_first?, by_second?);
        Ok::<_, Error>(if by_second.0 > by_first.0 { (second, by_second.1) } else { (first, by_first.1) })
    };
    let (start, spreads) = start(network, &keys)?;
    let (start, centre) = better([false, true].map(|capitals| Prompt { capitals, ..start.clone() }))?;
    let (backward, dense) = (Backward::of(&network.bert), network.dense.as_ref().map(|dense| Reversed::of(&dense.0)));
    let tuning = Tuning { network, backward, dense, lesson, keys: &keys, centre, spreads };
    let prompts =
        courses.iter().map(|course| tuning.follow(start.clone(), course, progress)).collect::<Result<Vec<_>>>()?;
    let rows = Dense { width: start.rows.len(), values: prompts.iter().flat_map(|one| one.rows.clone()).collect() };
    let (prompt, _) = better([Prompt { rows: rows.mean(), ..start }, Prompt::default()])?;
    Ok(if prompt.rows.is_empty() { Default::default() } else { (prompt, prompts) })
}

struct Tuning<'a> {
    network: &'a Network,
    backward: Backward<'a>,
    dense: Option<Reversed>,
    lesson: &'a Lesson,
    keys: &'a [String],
    /// The mean of the words' vectors.
    centre: Vec<f32>,
    spreads: Vec<f32>,
}

impl Tuning<'_> {
    /// Trains by Adam.
    fn follow(&self, mut prompt: Prompt, course: &[usize], progress: &Progress) -> Result<Prompt> {
        let mut moments = vec![[0.0f32; 2]; prompt.rows.len()];
        for (step, done) in course.chunks(STEP).zip(0..) {
            let parts = step.par_chunks(PART).enumerate().map(|(turn, part)| self.gradient(part, turn, &prompt));
            let mut sum = vec![0.0; prompt.rows.len()];
            parts.collect::<Result<Vec<_>>>()?.iter().for_each(|part| add(&mut sum, 1.0, part));
            let rate = RATE * (1.0 - (done as usize * STEP) as f32 / course.len() as f32);
            let [first_share, second_share] = [0.9f32, 0.99].map(|kept| (1.0 - kept) / (1.0 - kept.powi(done + 1)));
            for (((value, [mean, square]), gradient), spread) in
                prompt.rows.iter_mut().zip(&mut moments).zip(sum).zip(&self.spreads)
            {
                *mean += first_share * (gradient - *mean);
                *square += second_share * (gradient * gradient - *square);
                *value += rate * spread * *mean / (square.sqrt() + 1e-9);
            }
            progress.advance(step.len());
        }
        Ok(prompt)
    }

    /// For some examples. The two readings of a word take turns.
    fn gradient(&self, examples: &[usize], turn: usize, prompt: &Prompt) -> Result<Vec<f32>> {
        let read = |&word: &usize| {
            let mut readings = self.network.reader.readings(&self.keys[word], prompt.capitals)?;
            Ok(readings.swap_remove(turn % readings.len()))
        };
        let (texts, mut tape) = (examples.iter().map(read).collect::<Result<Vec<_>>>()?, Tape::default());
        let raw = self.network.pass(&texts, &prompt.rows, Some(&mut tape))?;
        let centred = raw.clone().normalised().less(&self.centre);
        let pulls = self.lesson.judge(examples, &centred.clone().normalised()).1;
        let mut pull = through_units(&raw, through_units(&centred, pulls)).values;
        if let Some((_, true)) = self.network.dense {
            pull.iter_mut().zip(&raw.values).for_each(|(pull, tanh)| *pull *= 1.0 - tanh * tanh);
        }
        Ok(self.backward.apply(&tape, &self.dense.as_ref().map(|dense| dense.apply(&pull)).unwrap_or(pull)))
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
