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
        shortest_stem: usize,
    }
}

/// The index key of the affixes that an alternation asks for.
pub fn group_key(code: &[Symbol]) -> Vec<Symbol> {
    let from = Alternation::decode(code).from;
    from.tail.iter().rev().chain(&[STEM]).chain(from.front).copied().collect()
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
        let codes = items.iter().map(code).collect();
        Self { codes, trie: Trie::new(&keys), groups, shortest_stem: morphology.shortest_stem }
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
        self.fitting(word, &mut |group| {
            let Some((stem, tail)) = self.get(group.start).split(word) else { return };
            // Alternations that give the same front share the walk to the end of the stem.
            let mut walked: Option<(&[Symbol], Option<NodeId>)> = None;
            for id in group.filter(|&id| wanted(id)) {
                let alternation = self.get(id);
                let front = alternation.to.front;
                let stem_end = match walked {
                    Some((same, node)) if same.iter().eq(front) => node,
                    _ => forms.walk(Trie::ROOT, front).and_then(|node| forms.walk(node, stem)),
                };
                walked = Some((front, stem_end));
                let end =
                    stem_end.and_then(|node| alternation.new_tail(tail).try_fold(node, |node, s| forms.child(node, s)));
                if let Some(form) = end.and_then(|node| forms.key(node)) {
                    let shared = stem.len() + alternation.from.tail.iter().filter(|&&symbol| symbol == KEPT).count();
                    out.push(Relative { form: FormId(form), alternation: id, shared });
                }
            }
        });
    }
}
