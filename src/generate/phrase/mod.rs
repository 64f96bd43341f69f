//! Candidates for a term of several words, and the words that the lexicon's terms teach.
//!
//! The terms are word-aligned as a small parallel text. That gives phrase pairs and rules with gaps
//! (`X distale → distal X`), from which a term is composed; analogies over tokens are tried too.

mod analogy;
mod compose;
mod grammar;
mod learn;
mod tokens;

use analogy::Terms;
use grammar::Grammar;
use tokens::{Inventory, Token, split};
pub use tokens::{is_balanced, is_term};

use super::ngram::NGram;
use crate::store::{Table, stored};
use crate::text::{Likeness, Symbol};

/// Translates the words of a term that the lexicon lacks.
pub trait WordTranslator {
    /// The likeliest translations of a key, each with its probability.
    fn translate(&mut self, word: &[Symbol]) -> Vec<(Vec<Symbol>, f32)>;
}

/// How a term's candidate came about.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clues {
    /// Among the compositions, from 1; 0 if it is not one.
    pub rank: f32,
    /// How far its composition scored below the best.
    pub gap: f32,
    /// Summed over that composition's rules.
    pub costs: grammar::Costs,
    /// The analogies over tokens that gave it, and the greatest share of the term that one kept.
    pub analogies: f32,
    pub kept: f32,
}

stored! {
    /// What the lexicon's terms teach.
    pub struct Phrases {
        sources: Inventory,
        targets: Inventory,
        /// By [`link_key`], the probability of the target token given the source token, and the reverse.
        links: Table<[f32; 2]>,
        grammar: Grammar,
        /// Over target tokens.
        fluency: NGram,
        terms: Terms,
    }
}

fn link_key(source: Token, target: Token) -> u64 {
    u64::from(source) << 32 | u64::from(target)
}

/// A term, ready to be compared with its candidates.
pub struct Assessor<'a> {
    phrases: &'a Phrases,
    tokens: Vec<(Token, Likeness, usize)>,
}

impl Phrases {
    pub fn assessor(&self, term: &[Symbol]) -> Assessor<'_> {
        let tokens = split(term)
            .into_iter()
            .map(|token| (self.sources.number(token), Likeness::new(token), token.len()))
            .collect();
        Assessor { phrases: self, tokens }
    }
}

impl Assessor<'_> {
    /// The share of the term's tokens that the lexicon's terms lack.
    pub fn novelty(&self) -> f32 {
        self.tokens.iter().filter(|token| token.0 == Inventory::UNKNOWN).count() as f32 / self.tokens.len() as f32
    }

    /// How well the term's tokens account for the candidate's (in all, and the worst), the reverse, and how
    /// fluent the candidate is (in all, by token, and at its worst).
    pub fn assess(&self, candidate: &[Symbol]) -> [f32; 7] {
        let Phrases { targets, links, fluency, .. } = self.phrases;
        let written = split(candidate);
        let numbers: Vec<Token> = written.iter().map(|token| targets.number(token)).collect();
        let (mut explained, mut covered) = (vec![1e-3f32; written.len()], vec![1e-3f32; self.tokens.len()]);
        for ((source, likeness, len), covered) in self.tokens.iter().zip(&mut covered) {
            for ((text, &target), explained) in written.iter().zip(&numbers).zip(&mut explained) {
                let cognate = if *len > 3 { 0.5 * likeness.ratio(text).powi(6) } else { 0.0 };
                let [direct, inverse] = links.get(link_key(*source, target)).unwrap_or_default();
                *explained = explained.max(direct).max(cognate);
                *covered = covered.max(inverse).max(direct).max(cognate);
            }
        }
        // Short tokens are mostly function words, which come and go.
        let summary = |values: &[f32], lengths: &mut dyn Iterator<Item = usize>| {
            let logs = values.iter().zip(lengths).map(|(value, len)| value.ln() * if len > 3 { 1.0 } else { 0.2 });
            logs.fold([0.0f32; 2], |[sum, worst], log| [sum + log, worst.min(log)])
        };
        let [explained, least_explained] = summary(&explained, &mut written.iter().map(|token| token.len()));
        let [covered, least_covered] = summary(&covered, &mut self.tokens.iter().map(|token| token.2));
        let (fluent, least_fluent) = fluency.score(numbers.iter().copied());
        [explained, least_explained, covered, least_covered, fluent, fluent / (numbers.len() + 1) as f32, least_fluent]
    }
}
