//! Joins the translations of two adjacent spans of a term, in the ways that [`Joins`] finds likely.

use std::ops::Range;

use super::chart::Chart;
use super::compose::Composer;
use super::costs::Costs;
use super::grammar::GAPS;
use super::joins::{Joins, Part, Scores};
use super::tokens::Token;
use crate::numeric::quick_exp;
use crate::text::Symbol;

/// The least probability of a way that is tried.
const LIKELY: f32 = 0.01;

/// What one term's spans share.
pub struct Joinery {
    /// The chart's side for each way, and for plain order.
    ways: Vec<u32>,
    plain: u32,
    /// By item, its odds as a first part and as a second, once they were needed.
    odds: Vec<[Option<Scores>; 2]>,
}

impl Joinery {
    pub fn new(joins: &Joins, chart: &mut Chart) -> Self {
        let side = |(swaps, connector): (bool, &[Token])| {
            let [first, last] = if swaps { [GAPS[1], GAPS[0]] } else { GAPS };
            chart.sides.push([first].into_iter().chain(connector.iter().copied()).chain([last]))
        };
        Self { ways: joins.ways().map(side).collect(), plain: chart.sides.push(GAPS), odds: Vec::new() }
    }
}

fn costs(probability: f32) -> Costs {
    Costs { joins: probability.ln() - 0.5, steps: 1.0, ..Costs::default() }
}

impl Composer<'_> {
    /// Proposes each two adjacent parts that make up a span.
    pub fn join_parts(&mut self, span: &Range<usize>, keeps_order: bool) {
        self.joinery.odds.resize(self.chart.items.len(), [None; 2]);
        let least_cost = -costs(1.0).weigh();
        for middle in span.start + 1..span.end {
            // Nothing moves across punctuation, unless a rule says so.
            let is_punctuation = |text: &&[Symbol]| {
                text.iter().all(|&symbol| u8::try_from(symbol).is_ok_and(|byte| !byte.is_ascii_alphanumeric()))
            };
            let is_fixed =
                keeps_order || self.is_notation(middle) || self.texts[middle - 1..=middle].iter().any(is_punctuation);
            for fillers in self.fillers(&[span.start..middle, middle..span.end], 0) {
                let slack = self.chart.slack(fillers) - least_cost;
                if slack <= 0.0 {
                    continue;
                }
                let odds =
                    [0, 1].map(|part| fillers[part].filter(|_| !is_fixed).and_then(|item| self.odds(item, part)));
                let [Some(first), Some(second)] = odds else {
                    self.chart.propose(span, self.joinery.plain, &costs(1.0), fillers);
                    continue;
                };
                let least = LIKELY.max(quick_exp(-slack / Costs { joins: 1.0, ..Costs::default() }.weigh()));
                for (&side, probability) in self.joinery.ways.iter().zip(Joins::probabilities([&first, &second])) {
                    if probability > least {
                        self.chart.propose(span, side, &costs(probability), fillers);
                    }
                }
            }
        }
    }

    /// Those of an item as the first or second `part`, unless it writes nothing.
    fn odds(&mut self, item: u32, part: usize) -> Option<Scores> {
        let (Self { chart, texts, tokens, .. }, phrases) = (&*self, &self.query.knowledge.phrases);
        if self.joinery.odds[item as usize][part].is_none() {
            let (span, output) = (&chart.items[item as usize].span, &chart.outputs[item]);
            let source =
                [span.start, span.end - 1].map(|at| (texts[at], phrases.source_classes.of(tokens[at], texts[at])));
            let target = [output.first()?, output.last()?].map(|&token| (chart.text(token), chart.scored_as(token).1));
            self.joinery.odds[item as usize][part] =
                Some(phrases.joins.odds(&Part { is_second: part == 1, source, target }));
        }
        self.joinery.odds[item as usize][part]
    }
}
