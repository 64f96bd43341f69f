//! The candidates for one word, merged across generators.

use rustc_hash::FxHashMap;

use super::reason::Reason;
use super::{Attestation, TargetLanguage, analogy, compound, neighbour, phrase, spelling};
use crate::search::{FormId, TargetId};
use crate::store::{Rows, hash};
use crate::text::Symbol;
use crate::translation::Method;

/// A source of candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    Analogy,
    TwoSteps,
    Spelling,
    Compound,
    /// The translation of a similar known word.
    Neighbour,
    /// An inflection of such a translation.
    Family,
    /// A target word spelled almost like the word, or like another candidate.
    Lookalike,
    Copy,
    /// A term composed from its parts, or a word that the lexicon's terms teach.
    Phrase,
    TermAnalogy,
}

impl Generator {
    pub const ALL: [Self; 10] = [
        Self::Analogy,
        Self::TwoSteps,
        Self::Spelling,
        Self::Compound,
        Self::Neighbour,
        Self::Family,
        Self::Lookalike,
        Self::Copy,
        Self::Phrase,
        Self::TermAnalogy,
    ];

    pub fn method(self) -> Method {
        match self {
            Self::Analogy | Self::TwoSteps | Self::TermAnalogy => Method::Analogy,
            Self::Spelling => Method::Spelling,
            Self::Compound => Method::Compound,
            Self::Neighbour | Self::Family | Self::Lookalike => Method::Neighbour,
            Self::Copy => Method::Copy,
            Self::Phrase => Method::Phrase,
        }
    }
}

/// What is known about one candidate.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub attestation: Attestation,
    /// By generator, a rough probability that the candidate is right; 0 if it did not propose it.
    pub support: [f32; Generator::ALL.len()],
    /// The known translation that it was derived from, which shows how to capitalise it.
    pub base: Option<TargetId>,
    pub analogy: analogy::Clues,
    pub spelling: spelling::Clues,
    pub compound: compound::Clues,
    pub neighbour: neighbour::Clues,
    pub phrase: phrase::Clues,
}

/// The candidates for one word, numbered from 0, and what was noticed about the word.
#[derive(Default)]
pub struct Pool {
    pub texts: Rows<Symbol>,
    pub proposals: Vec<Proposal>,
    /// The entries of similar known words, each with its weight as a hint.
    pub hints: Vec<(FormId, TargetId, f32)>,
    /// The translations of the forms that start most like the word, and of those that end most like it,
    /// each with the share of the word that its form has, and its salience.
    pub witnesses: [Vec<(TargetId, f32, f32)>; 2],
    pub surroundings: neighbour::Surroundings,
    /// Whether the word's own entry is to be ignored, so as to get a second opinion on it.
    pub(super) second_opinion: bool,
    pub(super) reasons: Vec<(u32, f32, Reason)>,
    explains: bool,
    numbers: FxHashMap<u64, u32>,
}

impl Pool {
    /// Empties the pool for the next word.
    pub fn reset(&mut self, explains: bool, second_opinion: bool) {
        self.texts.clear();
        self.proposals.clear();
        self.hints.clear();
        self.witnesses.iter_mut().for_each(Vec::clear);
        self.reasons.clear();
        self.numbers.clear();
        self.surroundings = Default::default();
        (self.explains, self.second_opinion) = (explains, second_opinion);
    }

    /// Adds a generator's `support` to the candidate `text`. The reason is only made if it will be shown.
    pub(super) fn add(
        &mut self,
        language: &TargetLanguage,
        text: &[Symbol],
        generator: Generator,
        support: f32,
        reason: impl FnOnce() -> Reason,
    ) -> &mut Proposal {
        let fingerprint = hash(text);
        let number = *self.numbers.entry(fingerprint).or_insert_with(|| {
            self.proposals.push(Proposal { attestation: language.attestation(text), ..Proposal::default() });
            self.texts.push_slice(text)
        });
        if self.explains {
            self.reasons.push((number, support, reason()));
        }
        let proposal = &mut self.proposals[number as usize];
        proposal.support[generator as usize] += support.max(f32::MIN_POSITIVE);
        proposal
    }
}
