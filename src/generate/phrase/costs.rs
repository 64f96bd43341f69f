//! What the steps of a composition cost. The chart weighs that into one score, and the selector sees each part.

use crate::features::{Features, features};

features! {
    /// What a composition costs: log-probabilities, and counts.
    pub struct Costs {
        /// Of the rules' target sides given their source sides, and the reverse.
        direct: f32,
        inverse: f32,
        /// The first again, counting a sighting by the share of its entry that it is.
        direct_in_short: f32,
        /// The first again: of any forms of the same stems, and among the sightings that start an entry or do not, as this.
        direct_by_stem: f32,
        direct_in_place: f32,
        /// The same two word by word.
        lexical_direct: f32,
        lexical_inverse: f32,
        /// Of the ways in which parts were joined.
        joins: f32,
        /// Of words that were inferred, copied or dropped; of those from the general dictionary; and of new inflections.
        guesses: f32,
        general: f32,
        inflections: f32,
        /// How far what is in the gaps is like what they have held, and how far it is not.
        like: f32,
        unlike: f32,
        /// Steps, and those by a rule that was seen only once.
        steps: f32,
        singletons: f32,
    }
}

impl Costs {
    /// The costs as one score.
    pub fn weigh(&self) -> f32 {
        const WEIGHTS: Costs = Costs {
            direct: 0.1,
            inverse: 0.3,
            direct_in_short: 0.25,
            direct_by_stem: 0.15,
            direct_in_place: 0.2,
            lexical_direct: 0.15,
            lexical_inverse: 0.3,
            joins: 0.8,
            guesses: 0.8,
            general: 0.8,
            inflections: 0.7,
            like: 0.7,
            unlike: -2.5,
            steps: -0.3,
            singletons: -0.3,
        };
        self.values().iter().zip(WEIGHTS.values()).map(|(cost, weight)| cost * weight).sum()
    }

    pub fn add(&mut self, more: &Self) {
        self.values_mut().iter_mut().zip(more.values()).for_each(|(cost, more)| *cost += more);
    }
}
