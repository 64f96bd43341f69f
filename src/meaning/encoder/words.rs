//! Picks one language's words out of an encoder's tokens, which are in all its languages.
//!
//! The first layer's vector of a token shows its language far better than its spelling does.

use rayon::prelude::*;

use super::Kind;
use super::network::Network;
use crate::meaning::dense::{Dense, add, dot};
use crate::numeric::spread;
use crate::{Error, Result};

/// The most tokens that stand for a group.
const SAMPLE: usize = 16_000;
/// How far a word must lie towards the known ones, against the middle one of those.
const TOWARDS: f32 = 0.5;
/// Words that lie from here to there are of related languages, or of the same field in any. So much of their direction is taken off.
const NEARLY: f32 = 0.3;
const CONTRAST: f32 = 0.3;
/// Fewer known words show no direction.
const LEAST_KNOWN: usize = 10;

/// The commonest first.
pub fn like(network: &Network, kind: impl Fn(&str) -> Kind + Sync) -> Result<Vec<String>> {
    let mut words: Vec<(Kind, u32, String)> =
        network.reader.words().into_par_iter().map(|(word, token)| (kind(&word), token, word)).collect();
    let sample = |tokens: Vec<u32>| {
        let rows = spread(tokens.len(), SAMPLE).map(|at| network.bert.token(tokens[at])).collect::<Result<Vec<_>>>()?;
        Ok::<_, Error>(Dense { width: network.bert.width(), values: rows.concat() }.normalised())
    };
    let all = sample(words.iter().map(|word| word.1).collect())?;
    let centre = all.mean();
    let known = sample(words.iter().filter(|word| word.0 == Kind::Known).map(|word| word.1).collect())?.less(&centre);
    words.retain(|word| word.0 != Kind::Foreign);
    if known.len() < LEAST_KNOWN {
        return Ok(words.into_iter().map(|word| word.2).collect());
    }
    let (direction, least) = boundary(&known, &all.less(&centre));
    let mut found = Vec::new();
    for (_, token, word) in words {
        found.extend((dot(&sample(vec![token])?.less(&centre).values, &direction) >= least).then_some(word));
    }
    Ok(found)
}

/// The direction in which the `known` vectors lie among `all`, and how far along it their like begin.
fn boundary(known: &Dense, all: &Dense) -> (Vec<f32>, f32) {
    let middle = |direction: &[f32]| {
        // A known word is measured without its own part in the direction.
        let reach = |row| dot(row, direction) - dot(row, row) / known.len() as f32;
        let mut reaches: Vec<f32> = known.rows().map(reach).collect();
        *reaches.select_nth_unstable_by(known.len() / 2, f32::total_cmp).1
    };
    let mut direction = known.mean();
    let near = NEARLY * middle(&direction)..TOWARDS * middle(&direction);
    let misses = all.select((0..all.len()).filter(|&at| near.contains(&dot(all.row(at), &direction)))).mean();
    let shared = dot(&direction, &misses) / dot(&misses, &misses).max(1e-12);
    add(&mut direction, -CONTRAST * shared, &misses);
    let least = TOWARDS * middle(&direction);
    (direction, least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_s_unknown_words_lie_past_the_boundary_and_those_of_its_relative_do_not() {
        const WIDTH: usize = 64;
        let mut random = fastrand::Rng::with_seed(1);
        let mut language = |mean: [f32; 2], len: usize| {
            let value = |at: usize| mean.get(at % WIDTH).unwrap_or(&0.0) + 0.3 * (random.f32() - 0.5);
            Dense { width: WIDTH, values: (0..len * WIDTH).map(value).collect() }
        };
        let (known, own, relative) = (language([1.0, 0.0], 20), language([1.0, 0.0], 50), language([0.35, 0.8], 50));
        let all = [&own.values[..], &relative.values, &language([0.0, 0.0], 900).values].concat();
        let (direction, least) = boundary(&known, &Dense { width: WIDTH, values: all });
        let past = |words: &Dense| words.rows().filter(|row| dot(row, &direction) >= least).count();
        assert_eq!([past(&own), past(&relative)], [50, 0]);
    }
}
