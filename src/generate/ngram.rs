//! An n-gram model over any numbered symbols, with modified Kneser-Ney smoothing.
//!
//! It is stored as an automaton: a state is the longest context that the model has seen. A state's arcs
//! lie together, since waiting for memory is most of what scoring costs.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use crate::store::stored;

/// A context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct State(u32);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Arc {
    symbol: u32,
    log_probability: f32,
    next: State,
}

stored! {
    /// Gives natural logarithms of probabilities.
    pub struct NGram {
        /// A state is the index of its back-off arc, whose `symbol` counts the sorted arcs that follow it.
        arcs: Vec<Arc>,
        start: u32,
    }
    valid if Self::is_valid
}

const START: u32 = u32::MAX - 1;
const END: u32 = u32::MAX - 2;

/// An n-gram while it is counted.
#[derive(Clone, Default)]
struct Gram {
    /// The gram less its last symbol, and less its first.
    context: u32,
    shorter: u32,
    symbol: u32,
    order: u8,
    occurrences: u32,
    /// How many different symbols precede it.
    predecessors: u32,
}

impl Gram {
    /// Kneser-Ney counts contexts instead of occurrences, wherever a gram has contexts.
    fn count(&self) -> u32 {
        if self.predecessors > 0 { self.predecessors } else { self.occurrences }
    }
}

impl NGram {
    /// No context.
    pub const ANYWHERE: State = State(0);

    /// A context of three symbols or more is kept only if it occurs `least_context` times.
    pub fn learn<S: IntoIterator<Item = u32>>(
        sequences: impl Iterator<Item = S>,
        order: usize,
        least_context: u32,
    ) -> Self {
        let grams = count(sequences, order);
        let mut frequencies = vec![[0.0f32; 5]; order + 1];
        for gram in grams[2..].iter().filter(|gram| gram.count() <= 4) {
            frequencies[gram.order as usize][gram.count() as usize] += 1.0;
        }
        let discount = |gram: &Gram| {
            let (n, count) = (frequencies[gram.order as usize].map(|n| n + 1.0), gram.count().min(3) as usize);
            let estimate = count as f32 - (count + 1) as f32 * n[1] / (n[1] + 2.0 * n[2]) * n[count + 1] / n[count];
            estimate.clamp(0.3, count as f32 - 0.05)
        };
        let (mut totals, mut spared) = (vec![0.0f32; grams.len()], vec![0.0f32; grams.len()]);
        for gram in &grams[2..] {
            totals[gram.context as usize] += gram.count() as f32;
            spared[gram.context as usize] += discount(gram);
        }
        // The start is never predicted, so its share is left for symbols never seen.
        let uniform = 1.0 / grams.iter().filter(|gram| gram.order == 1).count() as f32;

        // Short contexts go first, so that those in constant use stay in the cache together.
        let is_state =
            |id: usize| id == 0 || totals[id] > 0.0 && (grams[id].order < 3 || grams[id].occurrences >= least_context);
        let mut sizes = vec![0u32; grams.len()];
        grams[2..].iter().for_each(|gram| sizes[gram.context as usize] += 1);
        let mut contexts: Vec<usize> = (0..grams.len()).filter(|&id| is_state(id)).collect();
        contexts.sort_by_key(|&id| grams[id].order.min(4));
        let (mut states, mut len) = (vec![State(0); grams.len()], 0);
        for &id in &contexts {
            states[id] = State(len);
            len += 1 + sizes[id];
        }

        // A gram comes after its context and its shorter gram, so one pass has what it needs.
        let (mut probabilities, mut arcs) = (vec![uniform; grams.len()], vec![Arc::zeroed(); len as usize]);
        arcs[0].log_probability = (spared[0].max(0.1) / totals[0].max(1.0) * uniform).ln();
        for (id, gram) in grams.iter().enumerate().skip(1) {
            let (context, shorter) = (gram.context as usize, gram.shorter as usize);
            if is_state(id) {
                arcs[states[id].0 as usize] =
                    Arc { symbol: 0, log_probability: (spared[id] / totals[id]).ln(), next: states[shorter] };
            } else {
                states[id] = states[shorter];
            }
            if gram.symbol != START && is_state(context) {
                let own = gram.count() as f32 - discount(gram);
                probabilities[id] = (own + spared[context] * probabilities[shorter]) / totals[context];
                let head = states[context].0 as usize;
                arcs[head].symbol += 1;
                let place = head + arcs[head].symbol as usize;
                arcs[place] = Arc { symbol: gram.symbol, log_probability: probabilities[id].ln(), next: states[id] };
            }
        }
        for id in contexts {
            arcs[states[id].0 as usize + 1..][..sizes[id] as usize].sort_unstable_by_key(|arc| arc.symbol);
        }
        Self { arcs, start: states[1].0 }
    }

    /// Whether every arc leads to a state, and backing off ends.
    fn is_valid(&self) -> bool {
        let (mut is_state, mut at) = (vec![false; self.arcs.len()], 0);
        while let Some(back_off) = self.arcs.get(at).filter(|back_off| (back_off.next.0 as usize) < at.max(1)) {
            is_state[at] = true;
            at += 1 + back_off.symbol as usize;
        }
        let leads_well = |state: u32| is_state.get(state as usize) == Some(&true);
        at == self.arcs.len() && leads_well(self.start) && self.arcs.iter().all(|arc| leads_well(arc.next.0))
    }

    /// A state's back-off arc and its other arcs.
    #[inline]
    fn arcs(&self, state: State) -> (Arc, &[Arc]) {
        let back_off = self.arcs[state.0 as usize];
        (back_off, &self.arcs[state.0 as usize + 1..][..back_off.symbol as usize])
    }

    /// The context at the start of a sequence.
    pub fn start(&self) -> State {
        State(self.start)
    }

    /// Scores `symbol` and moves past it.
    #[inline]
    pub fn step(&self, state: &mut State, symbol: u32) -> f32 {
        let mut score = 0.0;
        loop {
            let (back_off, arcs) = self.arcs(*state);
            // Where symbols are numbered without gaps, each has its own place among those with no context.
            let own = Some(symbol as usize).filter(|&at| arcs.get(at).is_some_and(|arc| arc.symbol == symbol));
            if let Some(found) = own.or_else(|| arcs.binary_search_by_key(&symbol, |arc| arc.symbol).ok()) {
                *state = arcs[found].next;
                return score + arcs[found].log_probability;
            }
            score += back_off.log_probability;
            if std::mem::replace(state, back_off.next) == Self::ANYWHERE {
                return score;
            }
        }
    }

    pub fn has_seen(&self, symbol: u32) -> bool {
        self.arcs(Self::ANYWHERE).1.binary_search_by_key(&symbol, |arc| arc.symbol).is_ok()
    }

    /// Scores the end of the sequence.
    pub fn end(&self, mut state: State) -> f32 {
        self.step(&mut state, END)
    }

    /// Scores a whole sequence, and its least likely step.
    pub fn score(&self, symbols: impl IntoIterator<Item = u32>) -> (f32, f32) {
        let mut state = self.start();
        let steps = symbols.into_iter().chain([END]).map(|symbol| self.step(&mut state, symbol));
        steps.fold((0.0, 0.0), |(sum, worst), step| (sum + step, step.min(worst)))
    }
}

/// All grams up to `order`. The first two are the empty gram and the start of a sequence.
fn count<S: IntoIterator<Item = u32>>(sequences: impl Iterator<Item = S>, order: usize) -> Vec<Gram> {
    let mut grams = vec![Gram::default(), Gram { symbol: START, order: 1, ..Gram::default() }];
    let mut ids: FxHashMap<(u32, u32), u32> = FxHashMap::default();
    let (mut contexts, mut ending_here) = (Vec::new(), Vec::new());
    for sequence in sequences {
        contexts.clear();
        contexts.extend([0, 1]);
        for symbol in sequence.into_iter().chain([END]) {
            ending_here.clear();
            ending_here.push(0);
            for (len, &context) in contexts.iter().take(order).enumerate() {
                let shorter = ending_here[len];
                let id = *ids.entry((context, symbol)).or_insert_with(|| {
                    grams[shorter as usize].predecessors += 1;
                    grams.push(Gram { context, shorter, symbol, order: len as u8 + 1, ..Gram::default() });
                    grams.len() as u32 - 1
                });
                grams[id as usize].occurrences += 1;
                ending_here.push(id);
            }
            std::mem::swap(&mut contexts, &mut ending_here);
        }
    }
    grams
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_add_up_to_one_in_every_context() {
        let words = ["banana", "bandana", "nab", "ban", "abba"];
        let model = NGram::learn(words.iter().map(|word| word.chars().map(u32::from)), 4, 2);
        let mut state = model.start();
        for next in "bandab".chars() {
            let seen: f32 = "abdn?".chars().map(|c| model.step(&mut { state }, c.into()).exp()).sum();
            let total = seen + model.end(state).exp();
            assert!((total - 1.0).abs() < 1e-4, "{total} before {next}");
            model.step(&mut state, next.into());
        }
        let score = |word: &str| model.score(word.chars().map(u32::from)).0;
        assert!(score("bana") > score("nbaa"));
    }
}
