//! Candidates for a term of several words, and the words that the lexicon's terms teach.
//!
//! The terms, or a memory's segments, are word-aligned as a small parallel text. That gives phrase pairs and rules with
//! gaps (`X distale → distal X`), the ways in which parts are joined, and the target's inflections. A term is composed
//! from those; analogies over tokens are tried too.

mod analogy;
mod chart;
mod classes;
mod compose;
mod compounds;
mod concordance;
mod corpus;
mod costs;
mod declension;
mod fillers;
mod fit;
mod fluency;
mod grammar;
mod growth;
mod inflection;
mod joinery;
mod joins;
mod learn;
mod links;
mod particles;
mod spacing;
mod tokens;
mod words;

pub use analogy::TermAnalogies;
use analogy::Terms;
use classes::Classes;
pub use compose::Composition;
use concordance::Concordance;
use declension::Declension;
pub use declension::Form;
pub use fit::{TermFit, TermScorer};
use fluency::Fluency;
use grammar::Grammar;
use inflection::Inflections;
use joins::Joins;
use links::Links;
use particles::Particles;
use spacing::Spacing;
use tokens::Inventory;
pub use tokens::{is_balanced, is_sign, is_term, is_unspaced, offset, split};

use crate::search::Dictionary;
use crate::store::stored;
use crate::text::Symbol;

stored! {
    /// What the lexicon's terms teach.
    pub struct Phrases {
        sources: Inventory,
        targets: Inventory,
        source_classes: Classes,
        target_classes: Classes,
        links: Links,
        grammar: Grammar,
        joins: Joins,
        pub inflections: Inflections,
        declension: Declension,
        fluency: Fluency,
        particles: Particles,
        spacing: Spacing,
        concordance: Concordance,
        terms: Terms,
    }
    valid if |all| all.concordance.is_valid(all.sources.texts.len(), all.targets.texts.len())
}

impl Phrases {
    /// Whether its terms are those of `dictionary`.
    pub fn is_valid(&self, dictionary: &Dictionary) -> bool {
        self.terms.is_valid(dictionary)
    }

    /// Whether a word is one of those few and short ones whose translation hangs on the words around them.
    pub fn is_function_word(&self, word: &[Symbol]) -> bool {
        let token = self.sources.number(word);
        self.source_classes.is_common(token) && self.links.is_relational(token)
    }

    /// Prepares for analogies among the terms of `dictionary`.
    pub fn index_terms(&mut self, dictionary: &Dictionary) {
        self.terms = Terms::index(dictionary, &learn::terms(dictionary), &self.sources);
    }
}
