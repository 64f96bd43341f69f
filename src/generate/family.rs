//! The inflections of the neighbours' translations, where the target language has them.

use super::reason::Reason;
use super::{Generator, Hint, Knowledge, Pool, Query};
use crate::search::Dictionary;
use crate::store::stored;
use crate::text::Symbol;
use crate::translation::Method;

/// Translations that are inflected, and in how many ways.
const FAMILIES: usize = 5;
const INFLECTIONS: usize = 16;

stored! {
    pub struct Families {}
}

impl Generator for Families {
    const METHOD: Method = Method::Neighbour;
    type Clues = ();
    type Buffers = Vec<Symbol>;

    fn learn(_: &Dictionary) -> Option<Self> {
        Some(Self {})
    }

    fn propose(&self, query: &Query, text: &mut Vec<Symbol>, pool: &mut Pool) {
        for &Hint { form, target, weight } in query.neighbourhood.hints.iter().take(FAMILIES) {
            inflect(query.knowledge, query.lexicon.target(target), text, |text, rank| {
                let proposal = pool.add(query, text, weight * 0.1 / (rank + 4) as f32, || Reason::Entry(form, target));
                proposal.base.get_or_insert((form, target));
            });
        }
    }
}

/// Passes on each known word that a common alternation makes of `base`, with that alternation's rank.
pub fn inflect(knowledge: &Knowledge, base: &[Symbol], text: &mut Vec<Symbol>, mut each: impl FnMut(&[Symbol], usize)) {
    let fitting =
        knowledge.rules.inflections().take(INFLECTIONS * 6).filter(|inflection| inflection.split(base).is_some());
    for (rank, inflection) in fitting.take(INFLECTIONS).enumerate() {
        inflection.apply(base, text);
        if text != base && knowledge.language.lookup(text).known == 1 {
            each(text, rank);
        }
    }
}
