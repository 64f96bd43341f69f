//! The sparse features of a candidate, from which the [linear ranker](super::linear) learns which words and endings go
//! together: *the query starts with "new", and the candidate's first word ends in "-es"*.

use crate::generate::{Form, Style, split};
use crate::store::{Rows, mix};
use crate::text::Symbol;

/// The most tokens on a side that are paired with each on the other.
const PAIRED: usize = 6;

fn views(text: &[Symbol]) -> Vec<Form> {
    split(text).into_iter().map(Form::of).collect()
}

/// Fills `patterns` with a row for each candidate of `key`.
pub fn find<'a>(
    key: &[Symbol],
    style: Style,
    candidates: impl Iterator<Item = &'a [Symbol]>,
    patterns: &mut Rows<u32>,
) {
    let (read, mut row) = (views(key), Vec::new());
    patterns.clear();
    for written in candidates.map(views) {
        let mut add = |kind: u64, a: u64, b: u64| row.push(mix(mix(kind, a), b) as u32);
        add(0, read.len() as u64, written.len() as u64);
        for (at, token) in written.iter().enumerate() {
            let place = u64::from(at == 0) + 2 * u64::from(at + 1 == written.len());
            [(1, token.whole), (2, token.endings[2]), (3, token.shape), (4, token.endings[0])]
                .into_iter()
                .for_each(|(kind, view)| add(kind, place, view));
            if let Some(next) = written.get(at + 1) {
                add(5, token.shape, next.shape);
                add(6, token.endings[0], next.endings[0]);
                add(7, token.endings[0], next.whole);
                add(8, token.whole, next.endings[0]);
            }
            // How a message starts often calls for a little word somewhere, and for an ending after that.
            if let Some(first) = read.first() {
                add(10, first.endings[2], token.shape);
                add(
                    11,
                    mix(first.endings[2], written.get(at.wrapping_sub(1)).map_or(0, |before| before.shape)),
                    token.endings[0],
                );
            }
            read.iter().take(if at < PAIRED { PAIRED } else { 0 }).for_each(|source| add(9, source.whole, token.whole));
        }
        let ends = |tokens: &[Form]| [tokens.first().copied(), tokens.last().copied().filter(|_| tokens.len() > 1)];
        for (source, from) in ends(&read).into_iter().zip([16, 32]) {
            for (target, to) in ends(&written).into_iter().zip([0, 8]) {
                let Some((source, target)) = source.zip(target) else { continue };
                add(from + to, source.whole, target.shape);
                add(from + to + 1, source.shape, target.shape);
                add(from + to + 2, source.endings[2], target.endings[2]);
                add(from + to + 3, source.endings[0], target.endings[0]);
            }
        }
        for (token, to) in ends(&written).into_iter().zip([48, 56]) {
            let Some((token, style)) = token.zip(style.code()) else { continue };
            add(to, style, token.whole);
            add(to + 1, style, token.shape);
            add(to + 2, style, token.endings[0]);
        }
        patterns.push(row.drain(..));
    }
}
