//! Lepage's solver: align `x` with `y` and with `z` by cheapest edit paths, and read two paths in step.
//!
//! Insertions are free, so a cheapest path is one that keeps as many symbols of `x` as it can. Two paths
//! give a solution if each symbol of `x` is kept by at least one. It is then replaced as the other replaces it.

use std::ops::Range;

use crate::Deadline;

/// The most orders to try for the insertions of one pair of paths.
const MAX_ORDERS: usize = 64;

/// What a path does with one symbol of `x`.
#[derive(Clone)]
pub(super) struct Edit {
    /// The symbols of the other term that take its place: one, or none.
    becomes: Range<usize>,
    kept: bool,
}

/// Up to `most` cheapest paths from `x` to `other`, those along the diagonal first.
pub(super) fn paths<S: Eq>(x: &[S], other: &[S], most: usize) -> Vec<Vec<Edit>> {
    let width = other.len() + 1;
    let mut costs = vec![0; (x.len() + 1) * width];
    let moves = |costs: &[usize], i: usize, j: usize| {
        let diagonal =
            (j > 0).then(|| (i - 1, j - 1, costs[(i - 1) * width + j - 1] + usize::from(x[i - 1] != other[j - 1])));
        let inserted = (j > 0).then(|| (i, j - 1, costs[i * width + j - 1]));
        [diagonal, inserted, Some((i - 1, j, costs[(i - 1) * width + j] + 1))].into_iter().flatten()
    };
    for (i, j) in (1..=x.len()).flat_map(|i| (0..width).map(move |j| (i, j))) {
        costs[i * width + j] = moves(&costs, i, j).map(|step| step.2).min().unwrap_or(0);
    }
    // A walk back from the end writes each edit before any walk that branches from it is resumed.
    let (mut found, mut path) = (Vec::new(), vec![Edit { becomes: 0..0, kept: false }; x.len()]);
    let mut stack = vec![(x.len(), other.len(), None)];
    while let Some((i, j, edit)) = stack.pop().filter(|_| found.len() < most) {
        if let Some(edit) = edit {
            path[i] = edit;
        }
        if i == 0 {
            found.push(path.clone());
            continue;
        }
        for (to_i, to_j, _) in moves(&costs, i, j).filter(|step| step.2 == costs[i * width + j]).rev() {
            let edit = Edit { becomes: to_j..j, kept: to_j < j && x[i - 1] == other[to_j] };
            stack.push((to_i, to_j, (to_i < i).then_some(edit)));
        }
    }
    found
}

pub(super) fn solve<S: Copy + Eq>(
    [x, y, z]: [&[S]; 3],
    most: usize,
    deadline: &Deadline,
    found: &mut impl FnMut(&[S]),
) {
    let (to_y, to_z) = (paths(x, y, most), paths(x, z, most));
    let mut solution = Vec::new();
    for first in to_y.iter().take_while(|_| !deadline.passed()) {
        for second in to_z.iter().filter(|second| first.iter().zip(*second).all(|(a, b)| a.kept || b.kept)) {
            // Where both paths insert at one place, either insertion can come first: a bit of `order` says which.
            for order in 0..MAX_ORDERS {
                let (mut j, mut k, mut clashes) = (0, 0, 0);
                solution.clear();
                for place in 0..=x.len() {
                    let (a, b) = (first.get(place), second.get(place));
                    let mut inserted =
                        [&y[j..a.map_or(y.len(), |a| a.becomes.start)], &z[k..b.map_or(z.len(), |b| b.becomes.start)]];
                    if inserted.iter().all(|piece| !piece.is_empty()) && 1 << clashes < MAX_ORDERS {
                        inserted.rotate_left(order >> clashes & 1);
                        clashes += 1;
                    }
                    solution.extend(inserted.into_iter().flatten());
                    if let Some((a, b)) = a.zip(b) {
                        solution.extend(if a.kept { &z[b.becomes.clone()] } else { &y[a.becomes.clone()] });
                        (j, k) = (a.becomes.end, b.becomes.end);
                    }
                }
                found(&solution);
                if order + 1 == 1 << clashes {
                    break;
                }
            }
        }
    }
}
