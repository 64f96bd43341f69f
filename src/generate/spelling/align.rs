//! Finds the lexicon's pairs that are respellings, and aligns their characters by EM.
//!
//! Each source symbol becomes a few target symbols, or none: *qualité* is `q:q u:u a:a l:l i:i t:t é:y`.
//! Pairs that chance explains better than such units do, like *chien* and *dog*, are left out
//! (transliteration mining, after Sajjad, Fraser and Schmid).

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::numeric::spread;
use crate::store::{Rows, mix};
use crate::text::Symbol;

/// Pairs that EM runs on.
const SAMPLE: usize = 16_000;
const ITERATIONS: usize = 6;
/// Taken off each unit's count, so that a pair cannot explain itself.
const DISCOUNT: f32 = 0.9;

/// A respelling is likelier than chance by at least this, in nats for each target symbol.
const LEAST_GAIN: f32 = 0.5;

pub type Spelled<'a> = (&'a [Symbol], &'a [Symbol]);

/// Unit probabilities, as ratios to the chance of their target symbols.
pub struct Aligner {
    /// The most target symbols in a unit.
    longest: usize,
    ratios: FxHashMap<u64, f32>,
    /// By source symbol, the weight of units that it has not been seen in.
    unseen: FxHashMap<Symbol, f32>,
    lengths: Vec<f32>,
    /// The share of pairs that are respellings.
    rate: f64,
}

/// A unit while EM runs.
struct Unit {
    source: Symbol,
    len: usize,
    chance: f32,
    ratio: f32,
    count: f32,
}

/// Calls `visit` with the source position, target position, length and fingerprint of each unit that a pair could use.
#[inline]
fn lattice((source, target): Spelled, longest: usize, mut visit: impl FnMut(usize, usize, usize, u64)) {
    for (i, &symbol) in source.iter().enumerate() {
        let rest = (source.len() - i - 1) * longest;
        // Far from the diagonal lie only alignments that nobody wants.
        let diagonal = i * target.len() / source.len();
        for j in
            diagonal.saturating_sub(3 + longest / 2)..=(i * longest).min(diagonal + 3 + longest / 2).min(target.len())
        {
            let mut key = mix(0, symbol.into());
            for len in 0..=longest.min(target.len() - j) {
                if len > 0 {
                    key = mix(key, target[j + len - 1].into());
                }
                if target.len() - j - len <= rest {
                    visit(i, j, len, key);
                }
            }
        }
    }
}

impl Aligner {
    pub fn learn(pairs: &[Spelled]) -> Self {
        let pairs: Vec<Spelled> = spread(pairs.len(), SAMPLE).map(|i| pairs[i]).collect();
        let size = |side: fn(&Spelled) -> usize| pairs.iter().map(side).sum::<usize>() as f32;
        let (target_size, mut frequencies) = (size(|pair| pair.1.len()), vec![0.0f32; 1 << 16]);
        pairs.iter().flat_map(|pair| pair.1).for_each(|&symbol| frequencies[symbol as usize] += 1.0 / target_size);
        let growth = target_size / size(|pair| pair.0.len());
        let longest = ((2.0 * growth + 1.2) as usize).clamp(2, 8);
        let mut lengths: Vec<f32> =
            (0..=longest).map(|len| (-2.0 * (len as f32 - growth).abs() / growth.max(1.0)).exp()).collect();
        let sum: f32 = lengths.iter().sum();
        lengths.iter_mut().for_each(|p| *p /= sum);

        // An arc is the cell it leaves, the cell it enters, and its unit.
        let (mut numbers, mut units, mut arcs) = (FxHashMap::default(), Vec::new(), Rows::<(u16, u16, u32)>::default());
        let mut row = Vec::new();
        for &(source, target) in &pairs {
            lattice((source, target), longest, |i, j, len, key| {
                let unit = *numbers.entry(key).or_insert_with(|| {
                    let written = &target[j..j + len];
                    let chance = written.iter().map(|&symbol| frequencies[symbol as usize]).product();
                    let ratio = lengths[len] * if written == [source[i]] { 8.0 } else { 1.0 };
                    units.push(Unit { source: source[i], len, chance, ratio, count: 0.0 });
                    units.len() as u32 - 1
                });
                let cell = i * (target.len() + 1) + j;
                row.push((cell as u16, (cell + target.len() + 1 + len) as u16, unit));
            });
            arcs.push(row.drain(..));
        }

        let mut aligner =
            Self { longest, ratios: FxHashMap::default(), unseen: FxHashMap::default(), lengths, rate: 0.5 };
        for iteration in 0..ITERATIONS {
            aligner.expect(&pairs, &arcs, &mut units, iteration > 1);
            aligner.maximise(&mut units);
        }
        let kept = numbers.into_iter().filter(|&(_, unit)| units[unit as usize].count > DISCOUNT);
        aligner.ratios = kept.map(|(key, unit)| (key, units[unit as usize].ratio)).collect();
        aligner
    }

    pub fn explains_nearly_all(&self) -> bool {
        self.rate >= 0.9
    }

    /// The probability that a pair is a respelling, given how much likelier than chance its units are.
    fn posterior(&self, ratio: f64) -> f64 {
        // Chance has to pick the target's length too, which the units do along the way.
        let odds = self.rate * ratio * 8.0;
        odds / (odds + 1.0 - self.rate)
    }

    fn expect(&mut self, pairs: &[Spelled], arcs: &Rows<(u16, u16, u32)>, units: &mut [Unit], mines: bool) {
        units.iter_mut().for_each(|unit| unit.count = 0.0);
        let (mut forward, mut backward, mut respellings) = (Vec::new(), Vec::new(), 0.0);
        for ((source, target), arcs) in pairs.iter().zip(arcs.iter()) {
            let last = (source.len() + 1) * (target.len() + 1) - 1;
            for cells in [&mut forward, &mut backward] {
                cells.clear();
                cells.resize(last + 1, 0.0f64);
            }
            forward[0] = 1.0;
            for &(from, to, unit) in arcs {
                forward[to as usize] += forward[from as usize] * f64::from(units[unit as usize].ratio);
            }
            if !forward[last].is_normal() {
                continue;
            }
            let weight = if mines { self.posterior(forward[last]) } else { 1.0 };
            respellings += weight;
            backward[last] = weight / forward[last];
            for &(from, to, unit) in arcs.iter().rev() {
                let unit = &mut units[unit as usize];
                let onward = backward[to as usize] * f64::from(unit.ratio);
                backward[from as usize] += onward;
                unit.count += (forward[from as usize] * onward) as f32;
            }
        }
        if mines {
            self.rate = (respellings / pairs.len() as f64).clamp(0.01, 0.99);
        }
    }

    fn maximise(&mut self, units: &mut [Unit]) {
        let mut totals = vec![(1.0f32, 1.0f32); 1 << 16];
        for unit in units.iter() {
            let (total, spared) = &mut totals[unit.source as usize];
            *total += unit.count;
            *spared += unit.count.min(DISCOUNT);
        }
        for unit in units {
            let (total, spared) = totals[unit.source as usize];
            unit.ratio =
                ((unit.count - DISCOUNT).max(0.0) / unit.chance.max(1e-30) + spared * self.lengths[unit.len]) / total;
        }
        let seen = (0..=Symbol::MAX).zip(totals).filter(|(_, (total, _))| *total > 1.0);
        self.unseen = seen.map(|(symbol, (total, spared))| (symbol, spared / total)).collect();
    }

    /// For each pair that is a respelling, how many target symbols each source symbol becomes.
    pub fn align(&self, pairs: &[Spelled]) -> Vec<Option<Vec<u8>>> {
        pairs.par_iter().map_init(Vec::new, |cells, &pair| self.best_path(pair, cells)).collect()
    }

    fn best_path(&self, (source, target): Spelled, cells: &mut Vec<(f64, u8)>) -> Option<Vec<u8>> {
        let width = target.len() + 1;
        cells.clear();
        cells.resize((source.len() + 1) * width, (0.0, 0));
        cells[0].0 = 1.0;
        let unseen: Vec<f32> = source.iter().map(|symbol| self.unseen.get(symbol).copied().unwrap_or(1.0)).collect();
        lattice((source, target), self.longest, |i, j, len, key| {
            let ratio = self.ratios.get(&key).copied().unwrap_or(unseen[i] * self.lengths[len]);
            let (score, next) = (cells[i * width + j].0 * f64::from(ratio), (i + 1) * width + j + len);
            if score > cells[next].0 {
                cells[next] = (score, len as u8);
            }
        });
        let mut cell = cells.len() - 1;
        // Where nearly all pairs are respellings, the odd ones are worth learning from too.
        if cells[cell].0 == 0.0
            || !self.explains_nearly_all() && (cells[cell].0.ln() as f32) < LEAST_GAIN * target.len() as f32
        {
            return None;
        }
        let mut lengths = vec![0; source.len()];
        for len in lengths.iter_mut().rev() {
            *len = cells[cell].1;
            cell -= width + *len as usize;
        }
        Some(lengths)
    }
}
