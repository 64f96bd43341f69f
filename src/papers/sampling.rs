//! The sampling solver: the solutions are the shuffles of `y` and `z` with `x` taken out, so draw some shuffles.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::Deadline;

/// The most ways to take `x` out of one shuffle. Runs of one letter have astronomically many.
const MAX_WAYS: u32 = 256;

pub(super) fn solve<S: Copy + Eq + Hash>(
    terms: [&[S]; 3],
    rate: u32,
    seed: u64,
    deadline: &Deadline,
    found: &mut impl FnMut(&[S]),
) {
    let [x, y, z] = terms;
    // Seeding by the equation makes the answer independent of threads and of the order of the words.
    let mut rng = fastrand::Rng::with_seed(seed ^ FxBuildHasher.hash_one(terms));
    let mut complement = Complement { x, shuffle: Vec::new(), latest: vec![0; x.len()], solution: Vec::new(), ways: 0 };
    for _ in (0..rate).take_while(|draw| draw % 64 != 0 || !deadline.passed()) {
        let (mut first, mut second) = if rng.bool() { (y, z) } else { (z, y) };
        complement.shuffle.clear();
        while !first.is_empty() {
            let (piece, rest) = first.split_at(rng.usize(1..=first.len()));
            complement.shuffle.extend(piece);
            (first, second) = (second, rest);
        }
        complement.shuffle.extend(second);
        if complement.prepare().is_some() {
            complement.remove(0, 0, found);
        }
    }
}

/// What is left of a shuffle once `x` is taken out of it, in each possible way.
struct Complement<'a, S> {
    x: &'a [S],
    shuffle: Vec<S>,
    /// The last place that each symbol of `x` can take and leave room for the rest, so that no way is a dead end.
    latest: Vec<usize>,
    solution: Vec<S>,
    ways: u32,
}

impl<S: Copy + Eq> Complement<'_, S> {
    fn prepare(&mut self) -> Option<()> {
        let mut end = self.shuffle.len();
        for (symbol, latest) in self.x.iter().zip(&mut self.latest).rev() {
            end = self.shuffle[..end].iter().rposition(|other| other == symbol)?;
            *latest = end;
        }
        self.ways = 0;
        Some(())
    }

    fn remove(&mut self, index: usize, from: usize, found: &mut impl FnMut(&[S])) {
        let length = self.solution.len();
        if let Some(&symbol) = self.x.get(index) {
            for place in from..=self.latest[index] {
                if self.shuffle[place] == symbol && self.ways < MAX_WAYS {
                    self.remove(index + 1, place + 1, found);
                }
                self.solution.push(self.shuffle[place]);
            }
        } else {
            self.solution.extend(&self.shuffle[from..]);
            self.ways += 1;
            found(&self.solution);
        }
        self.solution.truncate(length);
    }
}
