//! The chart in which a term is composed: the best translations of each of its spans.

use std::ops::Range;

use super::Phrases;
use super::classes::Kind;
use super::costs::Costs;
use super::fillers::Filler;
use super::grammar::GAPS;
use super::particles::Expected;
use super::tokens::{Inventory, Token};
use crate::numeric::{keep_best, quick_exp};
use crate::store::{Rows, hash};
use crate::text::{Symbol, is_placeholder};

/// The weights of the two language models, and a bonus for each token that offsets their taste for few.
const FLUENCY: f32 = 0.4;
const AGREEMENT: f32 = 0.15;
const TOKEN_BONUS: f32 = 1.3;
/// The weights of the particles that a translation should not have, and of those that a whole one lacks.
const ADDED: f32 = 0.2;
const LACKING: f32 = 0.6;
/// About what a token costs in fluency, before its neighbours are known.
const TYPICAL_COST: f32 = 2.0;

/// How many translations of a span are scored in full, how many of those are kept, and how far behind the best one may be.
#[derive(Clone, Copy)]
pub struct Width {
    pub tried: usize,
    pub kept: usize,
    pub margin: f32,
}

/// A translation of a span: a rule's target side, with its gaps filled by earlier items.
#[derive(Clone)]
pub struct Item {
    pub span: Range<usize>,
    pub side: u32,
    pub fillers: [Option<u32>; 2],
    pub costs: Costs,
    pub score: f32,
}

pub struct Chart<'a> {
    phrases: &'a Phrases,
    len: usize,
    particles: Expected,
    /// Target tokens that the inventory lacks or does not tell apart, numbered after its own; and how they are scored.
    extras: Rows<Symbol>,
    extras_scored_as: Vec<(Token, Kind)>,
    pub sides: Rows<Token>,
    pub items: Vec<Item>,
    /// By item, its tokens.
    pub outputs: Rows<Token>,
    /// By the start and end of a span, its items, best first.
    cells: Vec<Range<u32>>,
    /// The items proposed for the span at hand, with an estimate for a score.
    pub agenda: Vec<Item>,
    /// For that span: its width, and the least estimate that is still worth proposing.
    width: Width,
    floor: f32,
}

impl<'a> Chart<'a> {
    /// For a term of these tokens.
    pub fn new(phrases: &'a Phrases, source: &[&[Symbol]]) -> Self {
        let len = source.len();
        let (extras, extras_scored_as, sides, items, outputs, agenda) = Default::default();
        Self {
            phrases,
            len,
            particles: phrases.particles.expected(source),
            extras,
            extras_scored_as,
            sides,
            items,
            outputs,
            cells: vec![0..0; (len + 1) * (len + 1)],
            agenda,
            width: Width { tried: 0, kept: 0, margin: 0.0 },
            floor: f32::MIN,
        }
    }

    pub fn cell(&self, span: &Range<usize>) -> Range<u32> {
        self.cells[span.start * (self.len + 1) + span.end].clone()
    }

    /// The number of any target token.
    pub fn token(&mut self, text: &[Symbol]) -> Token {
        let (targets, number) = (&self.phrases.targets, self.phrases.targets.number(text));
        if number != Inventory::UNKNOWN && !text.iter().copied().any(is_placeholder) {
            return number;
        }
        let seen = self.extras.iter().position(|extra| extra == text).map(|at| at as u32);
        targets.texts.len() as u32
            + seen.unwrap_or_else(|| {
                self.extras_scored_as.push((number, self.phrases.target_classes.of(number, text)));
                self.extras.push_slice(text)
            })
    }

    pub fn text(&self, token: Token) -> &[Symbol] {
        let known = &self.phrases.targets.texts;
        match token.checked_sub(known.len() as u32) {
            None => &known[token],
            Some(extra) if self.extras.has(extra) => &self.extras[extra],
            Some(_) => &[],
        }
    }

    /// A token as the language models see it.
    pub fn scored_as(&self, token: Token) -> (Token, Kind) {
        let extra = (token as usize).checked_sub(self.phrases.targets.texts.len());
        let extra = extra.and_then(|extra| self.extras_scored_as.get(extra));
        extra.copied().unwrap_or_else(|| (token, self.phrases.target_classes.of(token, &[])))
    }

    /// An item as the filler of a gap, unless it writes nothing.
    pub fn filler(&self, item: u32) -> Option<Filler> {
        let (&first, &last) = self.outputs[item].first().zip(self.outputs[item].last())?;
        Some(Filler::new((self.text(first), self.scored_as(first).1), self.scored_as(last).1))
    }

    /// Starts on the next span.
    pub fn open(&mut self, width: Width) {
        (self.width, self.floor) = (width, f32::MIN);
    }

    fn filled(&self, fillers: [Option<u32>; 2]) -> f32 {
        fillers.iter().flatten().map(|&filler| self.items[filler as usize].score).sum()
    }

    /// How much may still be spent on a side with these items in its gaps.
    pub fn slack(&self, fillers: [Option<u32>; 2]) -> f32 {
        self.filled(fillers) - self.floor
    }

    /// Puts a target side on the agenda, with these items in its gaps, unless it is hopeless.
    pub fn propose(&mut self, span: &Range<usize>, side: u32, costs: &Costs, fillers: [Option<u32>; 2]) {
        let tokens = self.sides[side].len() as f32 - fillers.iter().flatten().count() as f32;
        let score = costs.weigh() + (TOKEN_BONUS - TYPICAL_COST) * tokens + self.filled(fillers);
        if score > self.floor {
            self.floor = self.floor.max(score - self.width.margin);
            self.agenda.push(Item { span: span.clone(), side, fillers, costs: *costs, score });
        }
    }

    /// Scores the most promising of the agenda in full, and keeps the best as the span's items.
    pub fn fill(&mut self, span: &Range<usize>) {
        let (fluency, width, mut agenda) = (&self.phrases.fluency, self.width, std::mem::take(&mut self.agenda));
        let hopeful = agenda.iter().zip(0..).filter(|(item, _)| item.score >= self.floor);
        let mut order: Vec<(f32, usize)> = hopeful.map(|(item, at)| (item.score, at)).collect();
        keep_best(&mut order, width.tried, |item| item.0);
        let (mut scored, mut output) = (Vec::<Scored>::with_capacity(order.len()), Vec::with_capacity(32));
        let mut written = Rows::with_capacity(order.len(), order.len() * (2 * span.len() + 2));
        for (_, at) in order {
            let item = &mut agenda[at];
            output.clear();
            for &token in &self.sides[item.side] {
                match GAPS.iter().position(|&gap| gap == token).and_then(|gap| item.fillers[gap]) {
                    Some(filler) => output.extend_from_slice(&self.outputs[filler]),
                    None => output.push(token),
                }
            }
            item.fillers.iter().flatten().for_each(|&filler| item.costs.add(&self.items[filler as usize].costs));
            let (fingerprint, weighed) = (hash(&output), item.costs.weigh());
            if let Some(other) = scored.iter_mut().find(|other| other.fingerprint == fingerprint) {
                // The ways to one text add up, and the best stands for all.
                let score = weighed + other.naturalness;
                let gain = quick_exp(-(score - other.score).abs()).ln_1p();
                (other.item, other.score) =
                    (if score > other.score { at } else { other.item }, score.max(other.score) + gain);
                continue;
            }
            let [words, endings] =
                fluency.of_part(output.iter().map(|&token| self.scored_as(token)), span.len() == self.len);
            let particles = output.iter().fold(0, |set, &token| set | self.phrases.particles.mark(token));
            let [added, lacking] = self.particles.costs(particles);
            let naturalness = FLUENCY * words
                + AGREEMENT * endings
                + TOKEN_BONUS * output.len() as f32
                + ADDED * added
                + if span.len() == self.len { LACKING * lacking } else { 0.0 };
            let (output, score) = (written.push_slice(&output), weighed + naturalness);
            scored.push(Scored { fingerprint, output, naturalness, score, item: at });
        }
        keep_best(&mut scored, width.kept, |scored| scored.score);
        let least = scored.first().map_or(0.0, |best| best.score - width.margin);
        let first = self.items.len() as u32;
        for Scored { output, item, score, .. } in scored.into_iter().filter(|scored| scored.score >= least) {
            self.outputs.push_slice(&written[output]);
            self.items.push(Item { score, ..agenda[item].clone() });
        }
        agenda.clear();
        self.agenda = agenda;
        self.cells[span.start * (self.len + 1) + span.end] = first..self.items.len() as u32;
    }
}

struct Scored {
    fingerprint: u64,
    output: u32,
    /// The part of its score that depends on its tokens alone.
    naturalness: f32,
    score: f32,
    /// On the agenda.
    item: usize,
}
