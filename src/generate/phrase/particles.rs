//! The little words that a translation needs though they translate no one word: *wird* for an *-ing* at the start.
//!
//! Links cannot tell when those come, so each has a logistic model over the whole source.

use std::array::from_fn;

use super::corpus::{Aligned, Corpus};
use super::links::Links;
use super::tokens::{Inventory, Token, packed_ending};
use crate::numeric::{keep_best, quick_exp, spread};
use crate::store::{hash, mix, stored};
use crate::text::Symbol;

/// Some particles, with a bit for each.
pub type Set = u32;

const PARTICLES: usize = Set::BITS as usize;
const ENTRIES: usize = 10_000;
const EPOCHS: usize = 3;
const RATE: f32 = 0.2;
/// Longer entries have most particles somewhere, and teach little.
const LONGEST: usize = 12;

/// A number for each particle.
type Scores = [f32; PARTICLES];

stored! {
    pub struct Particles {
        tokens: Vec<Token>,
        /// By a clue's fingerprint. The first row is the bias.
        weights: Vec<Scores>,
    }
    valid if |all| all.tokens.len() <= PARTICLES && all.weights.len().is_power_of_two()
}

fn clues(source: &[&[Symbol]]) -> Vec<u64> {
    let mut clues = vec![0, mix(1, source.len().min(8) as u64)];
    for (at, &token) in source.iter().enumerate() {
        let place = if at > 0 && at + 1 == source.len() { 2 } else { at.min(1) as u64 };
        let ending = |len| packed_ending(token, len);
        clues.extend([hash(token), mix(2 + place, hash(token)), mix(5 + place, ending(2)), mix(8 + place, ending(3))]);
        clues.extend(source.get(at + 1).map(|next| mix(hash(token), hash(next))));
    }
    let [first, last] = [source.first(), source.last()].map(|token| token.map_or(0, |token| packed_ending(token, 2)));
    clues.extend([mix(mix(11, first), last), mix(mix(12, first), source.len().min(4) as u64)]);
    clues
}

/// The target tokens that most often have no link, and some of the commonest.
fn choose(entries: &[&Aligned], targets: &Inventory, links: &Links) -> Vec<Token> {
    let mut counts = vec![0.0f32; targets.texts.len()];
    for &token in entries.iter().flat_map(|entry| &entry.target) {
        counts[token as usize] += links.targets.rate(token) + 0.05;
    }
    let mut tokens: Vec<Token> = targets.texts.numbers().filter(|&token| counts[token as usize] > 3.0).collect();
    keep_best(&mut tokens, PARTICLES, |&token| counts[token as usize]);
    tokens
}

impl Particles {
    pub fn learn(Corpus { sources, targets, entries, .. }: &Corpus, links: &Links) -> Self {
        let short: Vec<_> = entries.iter().filter(|entry| entry.source.len() <= LONGEST).collect();
        let entries: Vec<_> = spread(short.len(), ENTRIES).map(|at| short[at]).collect();
        let tokens = choose(&entries, targets, links);
        let rows = if tokens.is_empty() { 1 } else { (4 * entries.len()).next_power_of_two().min(1 << 14) };
        let mut model = Self { tokens, weights: vec![[0.0; PARTICLES]; rows] };
        let example = |entry: &&Aligned| {
            let source: Vec<_> = entry.source.iter().map(|&token| &sources.texts[token]).collect();
            (clues(&source), entry.target.iter().fold(0, |set, &token| set | model.mark(token)))
        };
        let mut examples: Vec<(Vec<u64>, Set)> = entries.iter().map(example).collect();
        model.weights[0] = from_fn(|at| {
            let with = examples.iter().filter(|(_, set)| set >> at & 1 == 1).count();
            ((with + 1) as f32 / (examples.len() - with + 1) as f32).ln()
        });
        let (mut squares, mut random) = (vec![[0.5; PARTICLES]; rows], fastrand::Rng::with_seed(1));
        for _ in 0..EPOCHS {
            random.shuffle(&mut examples);
            for (clues, set) in &examples {
                let odds = model.odds(clues);
                let errors: Scores = from_fn(|at| (set >> at & 1) as f32 - 1.0 / (1.0 + quick_exp(-odds[at])));
                for row in clues.iter().map(|&clue| clue as usize & (rows - 1)) {
                    let (squares, weights) = (&mut squares[row], &mut model.weights[row]);
                    *squares = from_fn(|at| squares[at] + errors[at] * errors[at]);
                    *weights = from_fn(|at| weights[at] + RATE * errors[at] / squares[at].sqrt());
                }
            }
        }
        model
    }

    /// A target token as a set, which is empty if it is no particle.
    pub fn mark(&self, token: Token) -> Set {
        self.tokens.iter().zip(0..).fold(0, |set, (&other, at)| set | Set::from(other == token) << at)
    }

    fn odds(&self, clues: &[u64]) -> Scores {
        let rows = clues.iter().map(|&clue| &self.weights[clue as usize & (self.weights.len() - 1)]);
        rows.fold([0.0; PARTICLES], |sum, row| from_fn(|at| sum[at] + row[at]))
    }

    pub fn expected(&self, source: &[&[Symbol]]) -> Expected {
        let odds = self.odds(&clues(source));
        Expected { odds, likely: (0..self.tokens.len()).fold(0, |set, at| set | Set::from(odds[at] > 0.0) << at) }
    }
}

/// Each particle's log-odds for one source, and those that are likelier to come than not.
pub struct Expected {
    odds: Scores,
    likely: Set,
}

impl Expected {
    /// How much less likely a set is than the likeliest: by the particles that it adds, and by those that it lacks.
    pub fn costs(&self, set: Set) -> [f32; 2] {
        [set & !self.likely, self.likely & !set].map(|wrong| {
            let rests = std::iter::successors(Some(wrong), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(|rest| -self.odds[rest.trailing_zeros() as usize].abs()).sum()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::split;
    use crate::search::Dictionary;
    use crate::text::symbols;

    #[test]
    fn an_ending_calls_for_a_word_that_no_link_shows() {
        let pair = |(verb, noun): (char, char), ending, particle| {
            [format!("{verb}ab{ending} {noun}cd"), format!("{noun}ox {particle}{verb}yz")].map(|side| symbols(&side))
        };
        let both = ('a'..'i').flat_map(|verb| ('k'..'s').map(move |noun| (verb, noun)));
        let pairs: Vec<_> = both.flat_map(|both| [pair(both, "", ""), pair(both, "ing", "wird ")]).collect();
        let dictionary =
            Dictionary::new(pairs.iter().map(|[source, target]| (&source[..], &target[..], 1.0)).collect());
        let corpus = Corpus::new(&dictionary, dictionary.ids());
        let particles = Particles::learn(&corpus, &Links::count(&corpus));
        let with = particles.mark(corpus.targets.number(&symbols("wird")));
        let gain = |source: &str| {
            let expected = particles.expected(&split(&symbols(source)));
            expected.costs(with).iter().sum::<f32>() - expected.costs(0).iter().sum::<f32>()
        };
        assert!(
            gain("moving files") > 0.5 && gain("zab files") < -0.5,
            "{}, {}",
            gain("moving files"),
            gain("zab files")
        );
    }
}
