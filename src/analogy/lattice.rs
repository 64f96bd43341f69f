//! The ways to read `x`, `y` and `z` in step, with the fewest factors that remain from each position.
//!
//! Each step takes a symbol from `y` or `z`, and either matches it in `x` or writes it to `t`.
//! A step belongs to one kind of factor, so the degree of a path is its number of runs of one kind.

use super::{CutShort, MAX_SYMBOLS};
use crate::Deadline;

/// How many symbols of `x`, `y` and `z` have been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(u16, u16, u16);

impl Position {
    /// The offsets into `x`, `y`, `z` and `t`.
    #[inline]
    pub fn offsets(self) -> [usize; 4] {
        [self.0.into(), self.1.into(), self.2.into(), (self.1 + self.2 - self.0).into()]
    }
}

/// The two kinds of factor, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `x = y` and `z = t`.
    Straight = 1,
    /// `x = z` and `y = t`.
    Crossed = 2,
}

/// The fewest factors on part of a path, above two bits for the kinds that its open end can then have.
///
/// Any other kind costs exactly one factor more, so it need not be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost(u16);

impl Cost {
    pub const ZERO: Self = Self(0);
    const DEAD_END: Self = Self(u16::MAX);

    fn factors(self) -> usize {
        usize::from(self.0 >> 2)
    }

    /// The cost with one more step at the open end.
    pub fn then(self, kind: Kind) -> Self {
        let opens_factor = self.0 & kind as u16 == 0;
        Self(((self.0 >> 2) + u16::from(opens_factor)) << 2 | kind as u16)
    }

    /// The better of two ways.
    pub fn or(self, other: Self) -> Self {
        if self.factors() == other.factors() { Self(self.0 | other.0) } else { self.min(other) }
    }

    /// The degree of the path made of this part and `rest`.
    pub fn joined(self, rest: Self) -> usize {
        self.factors() + rest.factors() - usize::from(self.0 & rest.0 & 3 != 0)
    }
}

/// A move to the next position.
pub(super) struct Step<'a, S> {
    pub to: Position,
    pub kind: Kind,
    /// The symbol that goes to `t`, unless `x` took it.
    pub writes: Option<&'a S>,
}

/// The cost from every reachable position to the end: two bytes each, 34 MB at the very most.
pub(super) struct Lattice<'a, S> {
    terms: [&'a [S]; 3],
    /// What the steps must write, when checking and not solving.
    t: Option<&'a [S]>,
    /// Zero where not visited, so that the pages which no path reaches are never touched.
    costs: Vec<u16>,
    end: Position,
    visited: u32,
}

impl<'a, S: Eq> Lattice<'a, S> {
    pub fn new(terms: [&'a [S]; 3], t: Option<&'a [S]>, deadline: &Deadline) -> Result<Self, CutShort> {
        if terms.iter().any(|term| term.len() > MAX_SYMBOLS) {
            return Err(CutShort);
        }
        let costs = vec![0; terms.iter().map(|term| term.len() + 1).product()];
        let [x, y, z] = terms.map(|term| term.len() as u16);
        let mut lattice = Self { terms, t, costs, end: Position(x, y, z), visited: 0 };
        lattice.explore(Position::default(), deadline)?;
        Ok(lattice)
    }

    /// The least degree of any path, if there is a path.
    pub fn degree(&self) -> Option<usize> {
        self.remaining(Position::default()).map(Cost::factors)
    }

    /// The cost from a reachable position to the end, if the end can be reached.
    pub fn remaining(&self, at: Position) -> Option<Cost> {
        Some(Cost(self.costs[self.index(at)])).filter(|&cost| cost != Cost::DEAD_END)
    }

    #[inline(always)]
    pub fn steps(&self, at: Position) -> [Option<Step<'a, S>>; 4] {
        let Position(i, j, k) = at;
        let [in_x, in_y, in_z, in_t] = at.offsets();
        let (x, y, z) = (self.terms[0].get(in_x), self.terms[1].get(in_y), self.terms[2].get(in_z));
        let fits = |symbol: Option<&S>| symbol.is_some() && self.t.is_none_or(|t| t.get(in_t) == symbol);
        let step = |possible: bool, to, kind, writes| possible.then_some(Step { to, kind, writes });
        [
            step(x.is_some() && x == y, Position(i + 1, j + 1, k), Kind::Straight, None),
            step(x.is_some() && x == z, Position(i + 1, j, k + 1), Kind::Crossed, None),
            step(fits(z), Position(i, j, k + 1), Kind::Straight, z),
            step(fits(y), Position(i, j + 1, k), Kind::Crossed, y),
        ]
    }

    /// Where each factor of a best path starts and ends. Each is as long as it can be.
    pub fn factors(&self) -> Vec<(Position, Position)> {
        let mut factors: Vec<(Position, Position)> = Vec::new();
        let (mut at, mut spent) = (Position::default(), Cost::ZERO);
        loop {
            let best = self.steps(at).into_iter().flatten().filter_map(|step| {
                let cost = spent.then(step.kind);
                Some((cost.joined(self.remaining(step.to)?), cost, step.to))
            });
            let Some((_, cost, to)) = best.min() else { return factors };
            match factors.last_mut() {
                Some(last) if cost == spent => last.1 = to,
                _ => factors.push((at, to)),
            }
            (at, spent) = (to, cost);
        }
    }

    fn index(&self, at: Position) -> usize {
        let [i, j, k, _] = at.offsets();
        (i * (self.terms[1].len() + 1) + j) * (self.terms[2].len() + 1) + k
    }

    /// Fills in the cost from `at`. The recursion is as deep as `y` and `z` are long.
    fn explore(&mut self, at: Position, deadline: &Deadline) -> Result<Cost, CutShort> {
        if at == self.end {
            return Ok(Cost::ZERO);
        }
        if self.visited.is_multiple_of(1 << 14) && deadline.passed() {
            return Err(CutShort);
        }
        self.visited += 1;
        let mut best = Cost::DEAD_END;
        for step in self.steps(at).iter().flatten() {
            let rest = match self.costs[self.index(step.to)] {
                0 => self.explore(step.to, deadline)?,
                known => Cost(known),
            };
            if rest != Cost::DEAD_END {
                best = best.or(rest.then(step.kind));
            }
        }
        let index = self.index(at);
        self.costs[index] = best.0;
        Ok(best)
    }
}
