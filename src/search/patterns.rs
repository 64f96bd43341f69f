//! Source alternations, indexed by the affixes that they ask of a word.

use super::alternation::{Alternation, KEPT, Morphology};
use super::{Dictionary, FormId};
use crate::store::{NodeId, Rows, Trie, stored};
use crate::text::Symbol;

/// In an index key, parts the reversed tail from the front.
const STEM: Symbol = 0;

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
        /// Grouped by the affixes that they ask for, and within a group by the front that they give.
        codes: Rows<Symbol>,
        /// Finds a group by its reversed tail and its front.
        trie: Trie,
        /// Where each group starts among `codes`, and where the last one ends.
        groups: Vec<u32>,
        /// By alternation, how many from it on give the same front, and the [`opening`] of its new tail.
        runs: Vec<u16>,
        openings: Vec<u8>,
        shortest_stem: usize,
    }
}

/// The index key of the affixes that an alternation asks for.
pub fn group_key(code: &[Symbol]) -> Vec<Symbol> {
    let from = Alternation::decode(code).from;
    from.tail.iter().rev().chain(&[STEM]).chain(from.front).copied().collect()
}

/// A number below 64 for how a tail starts, so that one bit can rule out most of them.
fn opening(first: Option<Symbol>) -> u8 {
    first.map_or(0, |symbol| if symbol == KEPT { 1 } else { 2 + (symbol % 62) as u8 })
}

impl Patterns {
    /// Indexes alternations, and sorts `items` to match their numbers.
    pub fn new<T>(items: &mut [T], code: impl Fn(&T) -> &[Symbol], morphology: Morphology) -> Self {
        items.sort_by_cached_key(|item| (group_key(code(item)), Alternation::decode(code(item)).to.front.to_vec()));
        let (mut keys, mut groups) = (Rows::default(), vec![0]);
        for group in items.chunk_by(|a, b| Alternation::decode(code(a)).from == Alternation::decode(code(b)).from) {
            keys.push(group_key(code(&group[0])));
            groups.push(groups[groups.len() - 1] + group.len() as u32);
        }
        let codes: Rows<Symbol> = items.iter().map(code).collect();
        let all: Vec<Alternation> = codes.iter().map(Alternation::decode).collect();
        let runs = all
            .chunk_by(|a, b| (a.from, a.to.front) == (b.from, b.to.front))
            .flat_map(|run| (1..=run.len() as u16).rev())
            .collect();
        let openings = all.iter().map(|alternation| opening(alternation.to.tail.first().copied())).collect();
        Self { trie: Trie::new(&keys), codes, groups, runs, openings, shortest_stem: morphology.shortest_stem }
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

    /// Appends the known forms that the alternations which are `wanted` turn `word` into.
    pub fn relatives(
        &self,
        dictionary: &Dictionary,
        word: &[Symbol],
        wanted: impl Fn(u32) -> bool,
        out: &mut Vec<Relative>,
    ) {
        let forms = &dictionary.trie;
        let own_path: Vec<NodeId> = forms.path(word).collect();
        self.fitting(word, &mut |mut group| {
            let from = self.get(group.start).from;
            let (stem, tail) = word[from.front.len()..].split_at(word.len() - from.front.len() - from.tail.len());
            let shared = stem.len() + from.tail.iter().filter(|&&symbol| symbol == KEPT).count();
            while !group.is_empty() {
                let run = group.start..group.start + u32::from(self.runs[group.start as usize]);
                group.start = run.end;
                let front = self.get(run.start).to.front;
                let stem_end = match front.iter().eq(from.front) {
                    true => own_path.get(front.len() + stem.len() - 1).copied(),
                    false if run.clone().any(&wanted) => {
                        forms.walk(Trie::ROOT, front).and_then(|node| forms.walk(node, stem))
                    }
                    false => None,
                };
                let Some(stem_end) = stem_end else { continue };
                let ends_here = u64::from(forms.key(stem_end).is_some());
                let open =
                    forms.children(stem_end).fold(ends_here | 2, |open, (label, _)| open | 1 << opening(Some(label)));
                for id in run.filter(|&id| open >> self.openings[id as usize] & 1 == 1 && wanted(id)) {
                    let end = self.get(id).new_tail(tail).try_fold(stem_end, |node, symbol| forms.child(node, symbol));
                    out.extend(end.and_then(|node| forms.key(node)).map(|form| Relative {
                        form: FormId(form),
                        alternation: id,
                        shared,
                    }));
                }
            }
        });
    }
}
