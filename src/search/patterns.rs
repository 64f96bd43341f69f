//! Source alternations, indexed by the affixes that they ask of a word.

use super::alternation::{Alternation, KEPT, Morphology};
use super::{Dictionary, FormId, Glossary};
use crate::store::{NodeId, Rows, Trie, stored};
use crate::text::Symbol;

/// In an index key, parts the reversed tail from the front.
const STEM: Symbol = 0;

/// Stands for the opening of an alternation that changes the front.
const NEW_FRONT: u8 = 63;

/// A known form that a source alternation leads to.
#[derive(Clone, Copy, Debug)]
pub struct Relative {
    pub form: FormId,
    pub alternation: u32,
    /// How many symbols of the word it keeps.
    pub shared: usize,
}

stored! {
    /// Alternations that lead from a word to the forms it may be related to.
    pub struct Patterns {
        /// Grouped by the affixes that they ask for.
        codes: Rows<Symbol>,
        /// Finds a group by its reversed tail and its front.
        trie: Trie,
        /// Where each group starts among `codes`, and where the last one ends.
        groups: Vec<u32>,
        /// By alternation, the [`opening`] of its new tail, or [`NEW_FRONT`].
        openings: Vec<u8>,
        shortest_stem: usize,
    }
    valid if Self::is_valid
}

/// The index key of the affixes that an alternation asks for.
pub fn group_key(code: &[Symbol]) -> Vec<Symbol> {
    let from = Alternation::decode(code).from;
    from.tail.iter().rev().chain(&[STEM]).chain(from.front).copied().collect()
}

/// A number below 63 for how a tail starts, so that one bit can rule out most of them.
fn opening(first: Option<Symbol>) -> u8 {
    first.map_or(0, |symbol| if symbol == KEPT { 1 } else { 2 + (symbol % 61) as u8 })
}

impl Patterns {
    /// Indexes alternations, and sorts `items` to match their numbers.
    pub fn new<T>(items: &mut [T], code: impl Fn(&T) -> &[Symbol], morphology: Morphology) -> Self {
        items.sort_by_cached_key(|item| group_key(code(item)));
        let (mut keys, mut groups) = (Rows::default(), vec![0]);
        for group in items.chunk_by(|a, b| Alternation::decode(code(a)).from == Alternation::decode(code(b)).from) {
            keys.push(group_key(code(&group[0])));
            groups.push(groups[groups.len() - 1] + group.len() as u32);
        }
        let codes: Rows<Symbol> = items.iter().map(code).collect();
        let opening = |Alternation { from, to, .. }| {
            if from.front == to.front { opening(to.tail.first().copied()) } else { NEW_FRONT }
        };
        let openings = codes.iter().map(Alternation::decode).map(opening).collect();
        Self { trie: Trie::new(&keys), codes, groups, openings, shortest_stem: morphology.shortest_stem }
    }

    /// Drops the alternations that would be tried on many words for each that they translate.
    /// `worth` is how many tries on the dictionary's forms one has earned.
    pub fn prune<T>(
        items: &mut Vec<T>,
        code: impl Fn(&T) -> &[Symbol],
        worth: impl Fn(&T) -> f32,
        dictionary: &Dictionary,
        morphology: Morphology,
    ) {
        let (patterns, sample) = (Self::new(items, code, morphology), dictionary.sample(2_000));
        let (mut tries, weight) = (vec![0.0; items.len()], dictionary.len() as f32 / sample.len() as f32);
        for form in sample {
            patterns.fitting(dictionary.form(form), &mut |group| group.for_each(|id| tries[id as usize] += weight));
        }
        // Most new tails are ruled out by their opening alone.
        let cost = |&opening: &u8| if opening == NEW_FRONT { 1.0 } else { 0.15 };
        let mut costs = tries.iter().zip(patterns.openings.iter().map(cost)).map(|(tries, cost)| tries * cost);
        items.retain(|item| costs.next().is_some_and(|cost| cost <= worth(item)));
    }

    fn is_valid(&self) -> bool {
        self.groups.is_sorted_by(|a, b| a < b)
            && self.groups.last().is_some_and(|&end| end as usize == self.len())
            && self.trie.is_valid(self.groups.len() - 1)
            && self.codes.iter().all(Alternation::is_code)
            && self.openings.len() == self.len()
            && self.openings.iter().all(|&opening| opening <= NEW_FRONT)
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn get(&self, alternation: u32) -> Alternation<'_> {
        Alternation::decode(&self.codes[alternation])
    }

    /// Calls `found` with the numbers of each group of alternations that fits `word`.
    pub fn fitting(&self, word: &[Symbol], found: &mut impl FnMut(std::ops::Range<u32>)) {
        self.descend(Trie::ROOT, word, 0, found);
    }

    /// `rest` is the word less the tail matched so far, of which `kept` symbols stay.
    fn descend(&self, node: NodeId, rest: &[Symbol], kept: usize, found: &mut impl FnMut(std::ops::Range<u32>)) {
        let Some((&last, before)) = rest.split_last() else { return };
        let mut front = self.trie.child(node, STEM);
        for (len, &symbol) in rest.iter().enumerate() {
            let Some(at) = front.filter(|_| rest.len() - len + kept >= self.shortest_stem) else { break };
            if let Some(group) = self.trie.key(at) {
                found(self.groups[group as usize]..self.groups[group as usize + 1]);
            }
            front = self.trie.child(at, symbol);
        }
        for (label, kept) in [(last, kept), (KEPT, kept + 1)] {
            if let Some(child) = self.trie.child(node, label) {
                self.descend(child, before, kept, found);
            }
        }
    }

    /// Appends the glossary's forms that an alternation turns `word` into.
    pub fn relatives_in(&self, glossary: &Glossary, word: &[Symbol], out: &mut Vec<Relative>) {
        if glossary.is_empty() {
            return;
        }
        let mut text = Vec::new();
        self.fitting(word, &mut |group| {
            let Some((stem, tail)) = self.get(group.start).split(word) else { return };
            for alternation in group {
                self.get(alternation).write(stem, tail, &mut text);
                out.extend(glossary.find(&text).map(|form| Relative { form, alternation, shared: stem.len() }));
            }
        });
    }

    /// Appends the known forms that the alternations which are `wanted` turn `word` into.
    pub fn relatives(
        &self,
        dictionary: &Dictionary,
        word: &[Symbol],
        wanted: impl Fn(u32) -> bool,
        out: &mut Vec<Relative>,
    ) {
        let forms = &dictionary.trie;
        let (own_path, mut text): (Vec<NodeId>, _) = (forms.path(word).collect(), Vec::with_capacity(2 * word.len()));
        self.fitting(word, &mut |group| {
            let first = self.get(group.start);
            let (from, Some((stem, tail))) = (first.from, first.split(word)) else { return };
            let shared = stem.len() + from.tail.iter().filter(|&&symbol| symbol == KEPT).count();
            // Where the front stays, only the tails that known forms have after the stem can lead anywhere.
            let stem_end = own_path.get(word.len() - tail.len() - 1).copied();
            let open = stem_end.map_or(0, |node| {
                let always = u64::from(forms.key(node).is_some()) | 1 << opening(Some(KEPT));
                forms.children(node).fold(always, |open, (label, _)| open | 1 << opening(Some(label)))
            });
            for id in group.filter(|&id| (open | 1 << NEW_FRONT) >> self.openings[id as usize] & 1 == 1 && wanted(id)) {
                let alternation = self.get(id);
                let form = match stem_end.filter(|_| self.openings[id as usize] != NEW_FRONT) {
                    Some(node) => {
                        let end = alternation.new_tail(tail).try_fold(node, |node, symbol| forms.child(node, symbol));
                        end.and_then(|node| forms.key(node)).map(FormId)
                    }
                    None => {
                        alternation.write(stem, tail, &mut text);
                        dictionary.find(&text)
                    }
                };
                out.extend(form.map(|form| Relative { form, alternation: id, shared }));
            }
        });
    }
}
