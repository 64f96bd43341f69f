//! How the translations of two adjacent parts are joined: in order or swapped, and with what between them.
//!
//! *layer mode* is *mode de calque* in French, *Ebenenmodus* in German and *tryb warstwy* in Polish.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::classes::Kind;
use super::corpus::Corpus;
use super::grammar::tight_spans;
use super::tokens::{Token, packed_ending};
use crate::numeric::quick_exp;
use crate::store::{Rows, hash, mix, stored};
use crate::text::Symbol;

/// The most ways to join.
pub const WAYS: usize = 16;
/// The most tokens between two translations, and in a part that is learned from.
const BETWEEN: usize = 2;
const WIDEST: usize = 4;
const EPOCHS: usize = 3;

/// A number for each way.
pub type Scores = [f32; WAYS];

/// What tells how a part joins its neighbour: the first and last token of its source and of its translation.
pub struct Part<'a> {
    pub is_second: bool,
    pub source: [(&'a [Symbol], Kind); 2],
    pub target: [(&'a [Symbol], Kind); 2],
}

type Clues = [u64; 17];

impl Part<'_> {
    fn clues(&self) -> Clues {
        let ([first, last], [start, end]) = (self.source.map(|token| token.0), self.target.map(|token| token.0));
        let is_one_word = u64::from(first.as_ptr() == last.as_ptr()) + 2 * u64::from(start == end);
        let classes = [self.source, self.target].map(|tokens| tokens.map(|token| u64::from(token.1.class)));
        let clues = [
            hash(first),
            hash(last),
            packed_ending(first, 3),
            packed_ending(last, 3),
            packed_ending(last, 1),
            is_one_word,
            hash(start),
            hash(end),
            start.first().copied().unwrap_or(0).into(),
            packed_ending(start, 2),
            packed_ending(end, 1),
            packed_ending(end, 3),
            classes[0][0],
            classes[0][1],
            classes[1][0],
            classes[1][1],
            classes[0][0] << 32 | classes[1][0],
        ];
        from_fn(|at| mix(clues[at], (2 * at + usize::from(self.is_second)) as u64))
    }
}

stored! {
    /// A softmax over the ways, on hashed clues.
    pub struct Joins {
        /// By way, whether the second part comes first, and what stands between.
        swaps: Vec<u8>,
        connectors: Rows<Token>,
        /// The first row is the ways' bias.
        weights: Vec<Scores>,
    }
    valid if |joins| joins.swaps.len() == joins.connectors.len() && joins.swaps.len() <= WAYS && joins.weights.len() > 1
}

impl Joins {
    pub fn learn(corpus: &Corpus) -> Self {
        let (mut examples, mut counts) = (Vec::new(), FxHashMap::<(bool, &[Token]), f32>::default());
        let described = |side: usize, token: Token| {
            (&[&corpus.sources, &corpus.targets][side].texts[token], corpus.classes[side].of(token, &[]))
        };
        for entry in &corpus.entries {
            let (spans, [_, linked]) = (tight_spans(entry, WIDEST), entry.linked());
            let pairs = spans.iter().flat_map(|first| spans.iter().map(move |second| [first, second]));
            for parts @ [first, second] in pairs.filter(|[first, second]| first.0.end == second.0.start) {
                let swapped = second.1.start < first.1.start;
                let between = if swapped { second.1.end..first.1.start } else { first.1.end..second.1.start };
                if between.start > between.end || between.len() > BETWEEN || linked[between.clone()].contains(&true) {
                    continue;
                }
                let clues = [0, 1].map(|part| {
                    let (source, target) = parts[part];
                    let source = [source.start, source.end - 1].map(|at| described(0, entry.source[at]));
                    let target = [target.start, target.end - 1].map(|at| described(1, entry.target[at]));
                    Part { is_second: part == 1, source, target }.clues()
                });
                // What is asked is short, so short entries count for more.
                let weight = ((first.0.len() + second.0.len()) as f32 / entry.source.len() as f32).sqrt();
                let way = (swapped, &entry.target[between]);
                *counts.entry(way).or_default() += weight;
                examples.push((clues, way, weight));
            }
        }
        // Before any evidence, parts mostly stay in order.
        *counts.entry((false, &[])).or_default() += 1.7;
        *counts.entry((true, &[])).or_default() += 0.3;
        let total: f32 = examples.iter().map(|example| example.2).sum();
        let mut ways: Vec<_> =
            counts.into_iter().filter(|(way, count)| way.1.is_empty() || *count > total / 600.0).collect();
        ways.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        ways.truncate(WAYS);

        let mut weights = vec![[0.0; WAYS]; (examples.len() * 2).clamp(64, 1 << 15)];
        weights[0] = from_fn(|way| ways.get(way).map_or(-99.0, |way| way.1.ln()));
        let (swaps, connectors) =
            (ways.iter().map(|way| way.0.0.into()).collect(), ways.iter().map(|way| way.0.1).collect());
        let (mut joins, mut random) = (Self { swaps, connectors, weights }, fastrand::Rng::with_seed(1));
        let mut squares = vec![1.0f32; joins.weights.len()];
        for _ in 0..EPOCHS {
            random.shuffle(&mut examples);
            for (clues, way, weight) in &examples {
                let Some(right) = ways.iter().position(|other| other.0 == *way) else { continue };
                let found = Self::probabilities([&joins.odds_of(clues.as_flattened(), true), &[1.0; WAYS]]);
                let errors: Scores = from_fn(|way| weight * (f32::from(way == right) - found[way]));
                for &clue in clues.as_flattened() {
                    let row = joins.row(clue);
                    squares[row] += errors[right] * errors[right];
                    let step = 0.2 / squares[row].sqrt();
                    joins.weights[row].iter_mut().zip(errors).for_each(|(weight, error)| *weight += step * error);
                }
            }
        }
        joins
    }

    fn row(&self, clue: u64) -> usize {
        1 + (((clue >> 32) * (self.weights.len() as u64 - 1)) >> 32) as usize
    }

    /// The odds of each way by some clues, perhaps with its bias. The greatest is 1.
    fn odds_of(&self, clues: &[u64], is_biased: bool) -> Scores {
        let rows = clues.iter().map(|&clue| &self.weights[self.row(clue)]);
        let start = if is_biased { self.weights[0] } else { [0.0; WAYS] };
        let scores = rows.fold(start, |sum, row| from_fn(|way| sum[way] + row[way]));
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        // The ways that are not in use stay out, and no product of two odds is too small for a float.
        from_fn(|way| if scores[way] < -50.0 { 0.0 } else { quick_exp((scores[way] - best).max(-30.0)) })
    }

    /// What one part says for each way.
    pub fn odds(&self, part: &Part) -> Scores {
        self.odds_of(&part.clues(), !part.is_second)
    }

    /// By way, given the odds of both parts.
    pub fn probabilities([first, second]: [&Scores; 2]) -> Scores {
        let odds: Scores = from_fn(|way| first[way] * second[way]);
        let scale = 1.0 / odds.iter().sum::<f32>();
        from_fn(|way| odds[way] * scale)
    }

    /// Each way: whether it swaps the parts, and what it puts between them.
    pub fn ways(&self) -> impl Iterator<Item = (bool, &[Token])> {
        self.swaps.iter().map(|&swap| swap == 1).zip(self.connectors.iter())
    }
}
