//! Respells a word as the lexicon respells others: cognates, and names across scripts.
//!
//! A word is written one source symbol at a time, each becoming a *unit* of zero or more target
//! symbols. A joint n-gram model over units and a small network score the choices together.

mod align;
mod beam;
mod network;

use std::ops::Range;

use align::Aligner;
use beam::{Beam, Clues};
use network::Network;
use rustc_hash::FxHashMap;

use super::ngram::NGram;
use super::{Generator, Pool, Query};
use crate::numeric::spread;
use crate::search::{Dictionary, KeyPair};
use crate::store::{Rows, stored};
use crate::text::{SPACE, Symbol, is_digit, is_placeholder};
use crate::translation::Method;

/// Longer forms are neither learned from nor respelled.
const LONGEST: usize = 40;
/// The most pairs that are aligned.
const PAIRS: usize = 120_000;
/// The most units that a source symbol may choose from.
const CHOICES: usize = 200;
const ORDER: usize = 7;
const LEAST_CONTEXT: u32 = 2;
/// Stands for every digit, since digits are never altered.
const DIGIT: Symbol = b'0' as Symbol;

stored! {
    /// The units, numbered by source symbol and then by falling count, and their models.
    pub struct Speller {
        /// By unit, its source symbol and what it writes.
        sources: Vec<Symbol>,
        written: Rows<Symbol>,
        joint: NGram,
        /// The same from right to left, which gives a second opinion on whole spellings.
        backward: NGram,
        network: Network,
        /// Roughly, the chance that a word's translation is among its spellings.
        reliability: f32,
    }
    valid if |speller| speller.written.len() == speller.sources.len() && speller.network.is_valid(speller.sources.len())
}

/// Whether a key is written as one word, as a name of several words is in a script without spaces.
fn is_word(key: &[Symbol]) -> bool {
    !key.iter().any(|&symbol| symbol == SPACE || is_placeholder(symbol))
}

fn fold_digits(form: &[Symbol]) -> impl Iterator<Item = Symbol> {
    form.iter().map(|&symbol| if is_digit(symbol) { DIGIT } else { symbol })
}

/// The units that `symbol` may become.
fn choices(sources: &[Symbol], symbol: Symbol) -> Range<u32> {
    let start = sources.partition_point(|&source| source < symbol);
    let count = sources[start..sources.len().min(start + CHOICES)].partition_point(|&source| source == symbol);
    start as u32..(start + count) as u32
}

/// Whether nearly all pairs are respellings and next to none a copy, as with names in another script.
pub fn are_transliterations(pairs: &[KeyPair]) -> bool {
    const SAMPLE: usize = 5_000;
    let sample: Vec<_> = spread(pairs.len(), SAMPLE).map(|at| (pairs[at].0, pairs[at].1)).collect();
    let is_respelled = |&(source, target): &(&[Symbol], &[Symbol])| {
        source != target && is_word(source) && source.len().max(target.len()) <= LONGEST
    };
    let respelled: Vec<_> = sample.iter().copied().filter(is_respelled).collect();
    respelled.len() * 100 > sample.len() * 99 && Aligner::learn(&respelled).explains_nearly_all()
}

impl Generator for Speller {
    const METHOD: Method = Method::Spelling;
    type Clues = Clues;
    type Buffers = Beam;

    fn propose(&self, query: &Query, beam: &mut Beam, pool: &mut Pool) {
        if query.key.len() <= LONGEST && is_word(query.key) {
            self.spell(query, beam, pool);
        }
    }

    fn learn(dictionary: &Dictionary) -> Option<Self> {
        let is_short =
            |form: &[Symbol]| form.len() <= LONGEST && form.iter().filter(|&&symbol| symbol == SPACE).count() < 2;
        let words = dictionary.sample(PAIRS * 4).filter(|&form| is_word(dictionary.form(form)));
        let pairs = words
            .flat_map(|form| dictionary.translations(form).take(5).map(move |target| (dictionary.form(form), target)));
        let (copies, changed): (Vec<_>, Vec<_>) =
            pairs.filter(|pair| is_short(pair.0) && is_short(pair.1)).partition(|pair| pair.0 == pair.1);
        // Copying has a generator of its own. A few copies show which letters stay; many would drown the changes.
        let copies = spread(copies.len(), (changed.len() / 8).max(300)).map(|i| copies[i]);
        let mut sides = [Rows::default(), Rows::default()];
        for (source, target) in spread(changed.len(), PAIRS).map(|i| changed[i]).chain(copies) {
            sides[0].push(fold_digits(source));
            sides[1].push(fold_digits(target));
        }
        let pairs: Vec<_> = sides[0].iter().zip(sides[1].iter()).collect();
        if pairs.len() < 8 {
            return None;
        }

        let (mut words, mut units) = (Rows::default(), Rows::default());
        for (&(source, mut target), lengths) in pairs.iter().zip(Aligner::learn(&pairs).align(&pairs)) {
            let Some(lengths) = lengths else { continue };
            words.push_slice(source);
            units.push(
                source
                    .iter()
                    .zip(lengths)
                    .map(|(&symbol, len)| (symbol, target.split_off(..len as usize).unwrap_or_default())),
            );
        }
        if words.len() < 4 {
            return None;
        }
        let mut counts: FxHashMap<(Symbol, &[Symbol]), u32> = FxHashMap::default();
        units.items().iter().for_each(|&unit| *counts.entry(unit).or_default() += 1);
        let mut inventory: Vec<_> = counts.keys().copied().collect();
        inventory.sort_unstable_by_key(|unit| (unit.0, std::cmp::Reverse(counts[unit]), unit.1));
        let numbers: FxHashMap<_, u32> = inventory.iter().copied().zip(0..).collect();
        let mut spelled = Rows::default();
        units.iter().for_each(|units| _ = spelled.push(units.iter().map(|unit| numbers[unit])));

        let sources: Vec<Symbol> = inventory.iter().map(|unit| unit.0).collect();
        let written = inventory.iter().map(|unit| unit.1).collect();
        let joint = NGram::learn(spelled.iter().map(|units| units.iter().copied()), ORDER, LEAST_CONTEXT);
        let backward = NGram::learn(spelled.iter().map(|units| units.iter().rev().copied()), ORDER, LEAST_CONTEXT);
        // The more of the lexicon is respelled, the more a good speller is worth.
        let rate = words.len() as f32 / pairs.len() as f32;
        let network = Network::learn(&words, &spelled, &written, rate.max(0.2), |symbol| choices(&sources, symbol));
        let experience = words.len() as f32 / (words.len() + 200) as f32;
        Some(Self { sources, written, joint, backward, network, reliability: 0.7 * rate * experience })
    }
}
