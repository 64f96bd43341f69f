//! What a generator is given to work from.

use super::{Binding, Knowledge, Neighbourhood, Style};
use crate::Deadline;
use crate::search::Lookup;
use crate::text::Symbol;

/// A key to translate, and what is known about it.
pub struct Query<'a> {
    pub key: &'a [Symbol],
    pub is_term: bool,
    pub style: Style,
    pub knowledge: &'a Knowledge,
    /// The knowledge's dictionary, under the glossary.
    pub lexicon: Lookup<'a>,
    pub neighbourhood: &'a Neighbourhood,
    /// The glossary's terms in the key.
    pub bindings: &'a [Binding<'a>],
    /// What the general dictionary has for the key, or infers.
    pub general: &'a [Offer],
    /// Whether to ignore the key's own entry, so as to get a second opinion on it.
    pub second_opinion: bool,
    pub deadline: &'a Deadline,
    pub consultant: &'a dyn Consultant,
}

/// A translation from outside the generator that asks for it.
#[derive(Clone, Debug)]
pub struct Offer {
    pub text: Vec<Symbol>,
    pub probability: f32,
    /// Its number in the pool that it was inferred in. An entry has none.
    pub inferred: Option<u32>,
}

/// Translates the parts of a term.
pub trait Consultant {
    /// The likeliest translations of a word, by the whole engine.
    fn translate(&self, word: &[Symbol]) -> Vec<Offer>;

    /// The general dictionary's entries for a key.
    fn look_up(&self, key: &[Symbol]) -> Vec<Offer>;
}
