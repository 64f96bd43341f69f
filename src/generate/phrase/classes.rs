//! Something like parts of speech, found from each token's neighbours and its ending.
//!
//! All uses of a token are in one class, which explains them best (after Christodoulopoulos and others, 2011).

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::tokens::{Inventory, Token, ending};
use crate::store::{Rows, Table, hash, mix, stored};
use crate::text::Symbol;

const CLASSES: usize = 32;
const ITERATIONS: usize = 8;
/// A token with this share of all uses stands for itself, as function words do; any other for its ending.
const COMMON: f32 = 0.003;
/// The uses of a token count as no more than this many, so that the commonest do not decide all classes.
const MOST_USES: f32 = 6.0;
const SMOOTHING: f32 = 0.3;

stored! {
    pub struct Classes {
        /// By token, its class; and the fingerprint of its ending, or of all of it if it is common.
        classes: Vec<u8>,
        shapes: Vec<u32>,
        /// By shape, the class of a new token.
        usual: Table<u8>,
    }
    valid if |all| all.classes.len() == all.shapes.len()
}

/// What is known of a token's grammar.
#[derive(Clone, Copy, Default)]
pub struct Kind {
    pub shape: u32,
    /// Its class, or its shape if it is common.
    pub class: u32,
}

fn shape(text: &[Symbol]) -> u32 {
    hash(text) as u32 >> 1
}

impl Classes {
    /// Stands for the class of a common token.
    const OWN: u8 = u8::MAX;

    pub fn learn<'a>(inventory: &Inventory, sentences: impl Iterator<Item = &'a [Token]> + Clone) -> Self {
        let mut uses = vec![0.0f32; inventory.texts.len()];
        sentences.clone().flatten().for_each(|&token| uses[token as usize] += 1.0);
        let common = (uses.iter().sum::<f32>() * COMMON).max(20.0);
        let is_common = |token: Token| uses[token as usize] > common && inventory.texts[token].len() <= 4;
        let shape_of = |token: Token| ending(&inventory.texts[token], if is_common(token) { 4 } else { 2 });
        let shapes: Vec<u32> = inventory.texts.numbers().map(|token| shape(shape_of(token))).collect();

        let (mut numbers, mut seen) = (FxHashMap::<u64, u32>::default(), Vec::new());
        let mut note = |token: Token, clue: u64, weight: f32| {
            let next = numbers.len() as u32;
            seen.push((token, (*numbers.entry(clue).or_insert(next), weight)));
        };
        for sentence in sentences.filter(|sentence| sentence.len() > 1) {
            for (at, &token) in sentence.iter().enumerate().filter(|(_, token)| !is_common(**token)) {
                for (side, beside) in [at.wrapping_sub(1), at + 1].into_iter().enumerate() {
                    let neighbour = sentence.get(beside).map_or(0, |&other| shapes[other as usize]);
                    note(token, mix(side as u64, neighbour.into()), (MOST_USES / uses[token as usize]).min(1.0));
                }
            }
        }
        for (text, token) in inventory.texts.iter().zip(0..).filter(|&(_, token)| !is_common(token)) {
            (1..=3).for_each(|len| note(token, mix(1 + len as u64, hash(ending(text, len))), 0.7));
        }
        let clues = Rows::grouped(shapes.len(), seen.into_iter());
        let mut classes: Vec<u8> = shapes.iter().map(|shape| (*shape as usize % CLASSES) as u8).collect();
        (0..ITERATIONS).for_each(|_| reassign(&clues, numbers.len(), &mut classes));

        let mut votes = FxHashMap::<u32, [u32; CLASSES]>::default();
        for (token, class) in (0..).zip(&mut classes) {
            votes.entry(shapes[token as usize]).or_default()[usize::from(*class)] += 1;
            *class = if is_common(token) { Self::OWN } else { *class };
        }
        let usual = |votes: [u32; CLASSES]| (0..CLASSES).max_by_key(|&class| votes[class]).unwrap_or(0) as u8;
        Self { classes, shapes, usual: votes.into_iter().map(|(shape, votes)| (shape.into(), usual(votes))).collect() }
    }

    pub fn is_common(&self, token: Token) -> bool {
        self.classes.get(token as usize) == Some(&Self::OWN)
    }

    /// The token's text is given in case the inventory lacks it.
    pub fn of(&self, token: Token, text: &[Symbol]) -> Kind {
        let shape = self.shapes.get(token as usize).copied().unwrap_or_else(|| shape(ending(text, 2)));
        match self.classes.get(token as usize).copied().or_else(|| self.usual.get(shape.into())) {
            Some(Self::OWN) => Kind { shape, class: shape },
            class => Kind { shape, class: class.unwrap_or(Self::OWN).into() },
        }
    }
}

/// Moves each token to the class in which the other tokens make its clues likeliest.
fn reassign(clues: &Rows<(u32, f32)>, distinct: usize, classes: &mut [u8]) {
    let (mut counts, mut totals) = (vec![[SMOOTHING; CLASSES]; distinct], [SMOOTHING * distinct as f32; CLASSES]);
    for (clues, &class) in clues.iter().zip(&*classes) {
        for &(clue, weight) in clues {
            counts[clue as usize][usize::from(class)] += weight;
            totals[usize::from(class)] += weight;
        }
    }
    let logs: Vec<[f32; CLASSES]> =
        counts.iter().map(|row| from_fn(|class| (row[class] / totals[class]).ln())).collect();
    for (clues, class) in clues.iter().zip(classes) {
        let (mut scores, own) = ([0.0; CLASSES], usize::from(*class));
        for &(clue, weight) in clues {
            let (logs, count) = (&logs[clue as usize], counts[clue as usize][own]);
            scores = from_fn(|class| scores[class] + weight * logs[class]);
            // Close to the logarithm of what is left without this use.
            scores[own] -= weight * 2.0 * weight / (2.0 * count - weight);
        }
        *class = (0..CLASSES).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0) as u8;
    }
}
