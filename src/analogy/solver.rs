//! The exact solver of `x : y = z : ?`, which gives each solution once, lowest degree first.
//!
//! It walks the tree of the solutions' prefixes once for each degree. A prefix carries all the lattice
//! positions that can write it, so no solution is met twice. The lattice knows what each position will
//! still cost, so no branch is entered that lacks a solution within the degree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::CutShort;
use super::lattice::{Cost, Lattice, Position};
use crate::Deadline;

/// The most positions to visit between two solutions. It bounds memory too, at 8 bytes each.
const MAX_EFFORT: usize = 1 << 22;

/// A `t` for which `x : y = z : t` holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<S> {
    /// The fourth term.
    pub symbols: Vec<S>,
    /// The degree of the analogy.
    pub degree: usize,
}

/// The solutions of `x : y = z : ?`, lowest degree first, worked out as they are asked for.
pub fn solve<'a, S: Eq + Clone>(x: &'a [S], y: &'a [S], z: &'a [S], deadline: &Deadline) -> Solutions<'a, S> {
    let left_over = left_over(x, y, z);
    let lattice = left_over.as_ref().map(|_| Lattice::new([x, y, z], None, deadline)).transpose();
    let left_over = left_over.unwrap_or_default();
    Solutions {
        cut_short: lattice.is_err(),
        lattice: lattice.ok().flatten(),
        deadline: deadline.clone(),
        length: left_over.len(),
        unseen: arrangements(&left_over),
        degree: 0,
        next_degree: Some(0),
        is_last_walk: false,
        branches: Vec::new(),
        prefix: Vec::new(),
        effort: 0,
    }
}

/// The symbols that every solution is made of: those of `y` and `z`, less those of `x`.
fn left_over<'a, S: Eq>(x: &[S], y: &'a [S], z: &'a [S]) -> Option<Vec<&'a S>> {
    let mut symbols: Vec<_> = y.iter().chain(z).collect();
    for symbol in x {
        symbols.swap_remove(symbols.iter().position(|&other| other == symbol)?);
    }
    Some(symbols)
}

/// The number of distinct orders of `symbols`, or `u64::MAX` if there are too many to count.
fn arrangements<S: Eq>(symbols: &[S]) -> u64 {
    let grow = |count: u64, n: usize| {
        let alike = symbols[..=n].iter().filter(|&other| *other == symbols[n]).count();
        Some(count.checked_mul(n as u64 + 1)? / alike as u64)
    };
    (0..symbols.len()).try_fold(1, grow).unwrap_or(u64::MAX)
}

/// A prefix still to be visited: its parent's, plus one symbol.
struct Branch<'a, S> {
    parent_length: usize,
    symbol: Option<&'a S>,
    positions: Vec<Reverse<(Position, Cost)>>,
}

/// The iterator that [`solve`] returns.
pub struct Solutions<'a, S> {
    lattice: Option<Lattice<'a, S>>,
    deadline: Deadline,
    cut_short: bool,
    /// The length of every solution.
    length: usize,
    /// Orders of the symbols not given yet. A run of one letter has one, and countless paths to it.
    unseen: u64,
    degree: usize,
    /// The least degree of the paths that this walk has put off.
    next_degree: Option<usize>,
    is_last_walk: bool,
    branches: Vec<Branch<'a, S>>,
    prefix: Vec<S>,
    effort: usize,
}

impl<'a, S: Eq + Clone> Solutions<'a, S> {
    /// Whether the deadline or a limit ended the list, so that there may be other solutions.
    pub fn cut_short(&self) -> bool {
        self.cut_short
    }

    /// Only the solutions of the lowest degree.
    pub fn lowest(mut self) -> impl Iterator<Item = Solution<S>> {
        self.is_last_walk = true;
        self.next_degree = self.lattice.as_ref().and_then(Lattice::degree);
        self
    }

    fn search(&mut self) -> Result<Option<Solution<S>>, CutShort> {
        self.effort = 0;
        while self.unseen > 0 {
            let Some(branch) = self.branches.pop() else {
                let Some(degree) = self.next_degree.take() else { break };
                self.degree = degree;
                let positions = vec![Reverse((Position::default(), Cost::ZERO))];
                self.branches.push(Branch { parent_length: 0, symbol: None, positions });
                continue;
            };
            self.prefix.truncate(branch.parent_length);
            self.prefix.extend(branch.symbol.cloned());
            // A solution of lower degree was given by an earlier walk.
            if self.visit(branch.positions.into())? == self.degree && self.prefix.len() == self.length {
                self.unseen -= 1;
                return Ok(Some(Solution { symbols: self.prefix.clone(), degree: self.degree }));
            }
        }
        Ok(None)
    }

    /// Queues the branches of the current prefix, and returns the least degree of a solution that starts with it.
    fn visit(&mut self, mut positions: BinaryHeap<Reverse<(Position, Cost)>>) -> Result<usize, CutShort> {
        let mut least = usize::MAX;
        let Some(lattice) = &self.lattice else { return Ok(least) };
        let siblings = self.branches.len();
        while let Some(Reverse((at, mut spent))) = positions.pop() {
            while let Some(&Reverse((_, other))) = positions.peek().filter(|next| next.0.0 == at) {
                spent = spent.or(other);
                positions.pop();
            }
            self.effort += 1;
            if self.effort > MAX_EFFORT || self.effort % 4096 == 1 && self.deadline.passed() {
                return Err(CutShort);
            }
            least = lattice.remaining(at).map_or(least, |rest| least.min(spent.joined(rest)));
            for step in lattice.steps(at).into_iter().flatten() {
                let Some(rest) = lattice.remaining(step.to) else { continue };
                let cost = spent.then(step.kind);
                let (degree, next) = (cost.joined(rest), Reverse((step.to, cost)));
                if degree > self.degree {
                    let least = self.next_degree.map_or(degree, |other| other.min(degree));
                    self.next_degree = (!self.is_last_walk).then_some(least);
                } else if step.writes.is_none() {
                    positions.push(next);
                } else if let Some(branch) = self.branches[siblings..].iter_mut().find(|b| b.symbol == step.writes) {
                    branch.positions.push(next);
                } else {
                    let parent_length = self.prefix.len();
                    self.branches.push(Branch { parent_length, symbol: step.writes, positions: vec![next] });
                }
            }
        }
        Ok(least)
    }
}

impl<S: Eq + Clone> Iterator for Solutions<'_, S> {
    type Item = Solution<S>;

    fn next(&mut self) -> Option<Solution<S>> {
        if self.cut_short {
            return None;
        }
        let found = self.search();
        self.cut_short = found.is_err();
        found.ok().flatten()
    }
}
