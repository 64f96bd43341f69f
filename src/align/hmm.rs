//! Two hidden Markov aligners, one for each direction, trained to agree (Liang, Taskar and Klein 2006).
//!
//! It costs more for each sentence than the IBM models, and needs far fewer sentences: it suits a glossary or a
//! translation memory. Tokens are seen in several views, such as the word and its stem, whose probabilities are averaged.

use std::array::from_fn;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::{Link, Rows, Sentences};

/// Iterations that ignore word order, and iterations that learn it.
const UNORDERED: usize = 3;
const ORDERED: usize = 4;
/// Longer jumps count as this long.
const REACH: usize = 7;
const NULL_PRIOR: f32 = 0.15;
/// Added to each word's total, so that a rare word is sure of nothing.
const SMOOTHING: f32 = 1.0;
/// Two tokens are linked if the mean of the two directions' posteriors exceeds this.
const LINKED: f32 = 0.35;
/// A state with less of the probability than this is not followed.
const NEGLIGIBLE: f32 = 1e-5;

const SOURCE: usize = 0;
const TARGET: usize = 1;

/// The same sentence pairs under one numbering of their tokens.
pub struct View<'a> {
    /// The source sentences and the target sentences.
    pub sides: [&'a Sentences; 2],
    /// How many links a source and a target token are taken to have before any is seen, as for their spelling.
    pub prior: &'a dyn Fn(u32, u32) -> f32,
}

/// A view's translation table. Arrays of two are by the side that is emitted.
struct Table<'a> {
    sides: [&'a Sentences; 2],
    /// By sentence, for each source token and then each target token, the number of that pair.
    cells: Rows<u32>,
    pairs: Vec<Pair>,
    /// By token, the probability that nothing emits it, and the count for the next estimate.
    nulls: [Vec<(f32, f32)>; 2],
}

struct Pair {
    tokens: [u32; 2],
    prior: f32,
    count: f32,
    probabilities: [f32; 2],
}

impl<'a> Table<'a> {
    fn new(&View { sides, prior }: &View<'a>) -> Self {
        let (mut numbers, mut cells, mut pairs) = (FxHashMap::default(), Rows::default(), Vec::new());
        for (source, target) in sides[SOURCE].iter().zip(sides[TARGET].iter()) {
            let tokens = source.iter().flat_map(|&source| target.iter().map(move |&target| [source, target]));
            cells.push(tokens.map(|tokens| {
                *numbers.entry(tokens).or_insert_with(|| {
                    let prior = prior(tokens[SOURCE], tokens[TARGET]);
                    pairs.push(Pair { tokens, prior, count: 0.0, probabilities: [0.01 + 0.1 * prior; 2] });
                    pairs.len() as u32 - 1
                })
            }));
        }
        let nulls = sides.map(|side| vec![(0.01, 0.0); side.items().iter().max().map_or(0, |&last| last as usize + 1)]);
        Self { sides, cells, pairs, nulls }
    }

    fn maximise(&mut self) {
        let mut totals = self.nulls.each_ref().map(|tokens| vec![SMOOTHING; tokens.len()]);
        for pair in &self.pairs {
            (0..2).for_each(|side| totals[side][pair.tokens[side] as usize] += pair.count + pair.prior);
        }
        for pair in &mut self.pairs {
            let count = std::mem::take(&mut pair.count) + pair.prior + 1e-6;
            pair.probabilities = [TARGET, SOURCE].map(|given| count / totals[given][pair.tokens[given] as usize]);
        }
        for nulls in &mut self.nulls {
            let total: f32 = nulls.iter().map(|(_, count)| count).sum();
            nulls.iter_mut().for_each(|null| *null = ((null.1 + 0.01) / (total + SMOOTHING), 0.0));
        }
    }
}

/// Numbers that are worked on together. A row of them is filled up with zeros.
type Lanes = [f32; LANES];
const LANES: usize = 8;

/// One direction's jumps, and its buffers for a sentence pair.
#[derive(Default)]
struct Direction {
    jumps: [f32; 2 * REACH + 1],
    /// By the length of the given side.
    moves: Vec<Moves>,
    /// By emitted token and then given position: first the emission's probability, then its posterior.
    cells: Vec<f32>,
    nulls: Vec<f32>,
    forward: Vec<f32>,
    backward: Vec<f32>,
    scales: Vec<f32>,
    rows: [Vec<Lanes>; 2],
}

/// By state and then position. A state is the last given position that emitted, plus 1.
#[derive(Default)]
struct Moves {
    probabilities: Vec<Lanes>,
    counts: Vec<Lanes>,
}

fn jump(state: usize, position: usize) -> usize {
    (REACH + position + 1).saturating_sub(state).min(2 * REACH)
}

impl Direction {
    /// Turns the emissions into posteriors, whatever the order.
    fn weigh_unordered(&mut self, given: usize) {
        for (cells, null) in self.cells.chunks_mut(given).zip(&self.nulls) {
            let total = cells.iter().sum::<f32>() + null * given as f32 * NULL_PRIOR / (1.0 - NULL_PRIOR);
            cells.iter_mut().for_each(|cell| *cell /= total);
        }
    }

    /// The same, by the order of the words.
    fn weigh_ordered(&mut self, given: usize) {
        self.moves.resize_with(self.moves.len().max(given + 1), Moves::default);
        let (Moves { probabilities, counts }, width) = (&mut self.moves[given], given.div_ceil(LANES));
        if probabilities.is_empty() {
            *counts = vec![[0.0; LANES]; (given + 1) * width];
            *probabilities = counts.clone();
            for (state, row) in probabilities.chunks_mut(width).enumerate() {
                let odds = (0..given).map(|position| self.jumps[jump(state, position)]);
                let scale = (1.0 - NULL_PRIOR) / odds.clone().sum::<f32>();
                row.as_flattened_mut().iter_mut().zip(odds).for_each(|(probability, odds)| *probability = odds * scale);
            }
        }
        forward_backward(self, given);
    }

    fn maximise(&mut self) {
        self.jumps.fill(5.0);
        for (given, moves) in self.moves.drain(..).enumerate().skip(1) {
            for (state, row) in moves.counts.chunks(given.div_ceil(LANES)).enumerate() {
                (0..given).for_each(|position| self.jumps[jump(state, position)] += row.as_flattened()[position]);
            }
        }
        // The outermost stand for all longer jumps, so each of those gets a part.
        [0, 2 * REACH].into_iter().for_each(|far| self.jumps[far] /= 4.0);
    }
}

/// Turns a direction's emissions into posteriors, and counts its moves.
#[multiversion(targets("x86_64+avx2"))]
fn forward_backward(direction: &mut Direction, given: usize) {
    let Direction { moves, cells, nulls, forward, backward, scales, rows: [sums, onward], .. } = direction;
    let (Moves { probabilities, counts }, states, width) = (&mut moves[given], given + 1, given.div_ceil(LANES));
    let clear = |row: &mut Vec<Lanes>| {
        row.clear();
        row.resize(width, [0.0; LANES]);
    };
    forward.clear();
    forward.resize((nulls.len() + 1) * states, 0.0);
    forward[0] = 1.0;
    scales.clear();
    for (step, (emissions, null)) in cells.chunks(given).zip(nulls.iter()).enumerate() {
        let (before, after) = forward[step * states..][..2 * states].split_at_mut(states);
        clear(sums);
        for (state, &mass) in before.iter().enumerate().filter(|(_, mass)| **mass > 0.0) {
            after[state] = mass * NULL_PRIOR * null;
            for (sums, moves) in sums.iter_mut().zip(&probabilities[state * width..]) {
                *sums = from_fn(|lane| sums[lane] + mass * moves[lane]);
            }
        }
        after[1..]
            .iter_mut()
            .zip(sums.as_flattened())
            .zip(emissions)
            .for_each(|((next, sum), emission)| *next += sum * emission);
        let scale = 1.0 / after.iter().sum::<f32>();
        after.iter_mut().for_each(|mass| *mass = if *mass * scale > NEGLIGIBLE { *mass * scale } else { 0.0 });
        scales.push(scale);
    }

    backward.clear();
    backward.resize(states, 1.0);
    clear(onward);
    for (step, cells) in cells.chunks_mut(given).enumerate().rev() {
        for ((onward, cell), backward) in onward.as_flattened_mut().iter_mut().zip(cells.iter()).zip(&backward[1..]) {
            *onward = cell * backward * scales[step];
        }
        clear(sums);
        for (state, &mass) in forward[step * states..][..states].iter().enumerate() {
            if mass == 0.0 {
                backward[state] = 0.0;
                continue;
            }
            let (mut ahead, row) = ([0.0; LANES], state * width);
            for (((sums, onward), moves), counts) in
                sums.iter_mut().zip(onward.iter()).zip(&probabilities[row..]).zip(&mut counts[row..])
            {
                let ways: Lanes = from_fn(|lane| moves[lane] * onward[lane]);
                ahead = from_fn(|lane| ahead[lane] + ways[lane]);
                *sums = from_fn(|lane| sums[lane] + mass * ways[lane]);
                *counts = from_fn(|lane| counts[lane] + mass * ways[lane]);
            }
            backward[state] = backward[state] * NULL_PRIOR * nulls[step] * scales[step] + ahead.iter().sum::<f32>();
        }
        cells.copy_from_slice(&sums.as_flattened()[..given]);
    }
}

/// The links of each sentence pair, sorted. No sentence is empty, and each costs the cube of its length.
pub fn align_by_agreement(views: &[View]) -> Rows<Link> {
    let mut tables: Vec<Table> = views.iter().map(Table::new).collect();
    let (mut directions, mut links) = (<[Direction; 2]>::default(), Rows::default());
    let last = UNORDERED + ORDERED;
    for iteration in 0..=last {
        directions.iter_mut().for_each(Direction::maximise);
        for sentence in views[0].sides[SOURCE].numbers() {
            let lengths = views[0].sides.map(|side| side[sentence].len());
            let positions =
                || (0..lengths[SOURCE]).flat_map(|source| (0..lengths[TARGET]).map(move |target| (source, target)));
            let places = |(source, target)| [source * lengths[TARGET] + target, target * lengths[SOURCE] + source];
            for (direction, len) in directions.iter_mut().zip(lengths) {
                direction.cells.clear();
                direction.cells.resize(lengths[SOURCE] * lengths[TARGET], 0.0);
                direction.nulls.clear();
                direction.nulls.resize(len, 0.0);
            }
            for table in &tables {
                for (source, pairs) in table.cells[sentence].chunks(lengths[TARGET]).enumerate() {
                    for (target, &pair) in pairs.iter().enumerate() {
                        let (places, probabilities) =
                            (places((source, target)), table.pairs[pair as usize].probabilities);
                        (0..2).for_each(|side| directions[side].cells[places[side]] += probabilities[side]);
                    }
                }
                for (side, direction) in directions.iter_mut().enumerate() {
                    for (null, &token) in direction.nulls.iter_mut().zip(&table.sides[side][sentence]) {
                        *null += table.nulls[side][token as usize].0;
                    }
                }
            }
            let weigh = if iteration < UNORDERED { Direction::weigh_unordered } else { Direction::weigh_ordered };
            directions.iter_mut().enumerate().for_each(|(side, direction)| weigh(direction, lengths[1 - side]));

            let posteriors = |position| [SOURCE, TARGET].map(|side| directions[side].cells[places(position)[side]]);
            if iteration == last {
                let linked = positions().filter(|&position| posteriors(position).iter().sum::<f32>() > 2.0 * LINKED);
                links.push(linked.map(|(source, target)| Link::new(source as u16, target as u16)));
                continue;
            }
            for table in &mut tables {
                for (source, pairs) in table.cells[sentence].chunks(lengths[TARGET]).enumerate() {
                    for (target, &pair) in pairs.iter().enumerate() {
                        let [one_way, other_way] = posteriors((source, target));
                        if one_way.min(other_way) > NEGLIGIBLE {
                            table.pairs[pair as usize].count += one_way * other_way;
                        }
                    }
                }
                for (side, direction) in directions.iter().enumerate() {
                    for (cells, &token) in direction.cells.chunks(lengths[1 - side]).zip(&table.sides[side][sentence]) {
                        table.nulls[side][token as usize].1 += (1.0 - cells.iter().sum::<f32>()).max(0.0);
                    }
                }
            }
        }
        tables.iter_mut().for_each(Table::maximise);
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_settles_which_of_two_equal_words_is_meant() {
        let mut random = fastrand::Rng::with_seed(1);
        let source: Sentences = (0..200).map(|_| [0, random.u32(1..30), 0, random.u32(30..60)]).collect();
        let links = align_by_agreement(&[View { sides: [&source, &source], prior: &|_, _| 0.0 }]);
        let diagonal = [0, 1, 2, 3].map(|at| Link::new(at, at));
        assert!(links.iter().filter(|links| **links == diagonal).count() > 190);
    }
}
