//! The keys of a trie that a word may be a misspelling of.

use crate::store::{NodeId, Trie};
use crate::text::{Symbol, base_letter};

/// The most nodes that one search visits.
const STEPS: usize = 1_500;

/// Calls `found` with each key that differs from `word` in accents and at most `edits` edits, and the edits made.
///
/// An edit adds, drops or changes a letter, swaps two, or exchanges two for a letter beyond ASCII (`oe` and `œ`).
/// A key may be found more than once.
pub fn near(trie: &Trie, word: &[Symbol], edits: u8, found: impl FnMut(u32, u8)) {
    Search { trie, found, steps: STEPS, edits }.visit(Trie::ROOT, word, edits);
}

struct Search<'a, F> {
    trie: &'a Trie,
    found: F,
    steps: usize,
    edits: u8,
}

impl<F: FnMut(u32, u8)> Search<'_, F> {
    fn visit(&mut self, node: NodeId, rest: &[Symbol], spare: u8) {
        let Some(steps) = self.steps.checked_sub(1) else { return };
        self.steps = steps;
        let trie = self.trie;
        match rest.first() {
            None => trie.key(node).into_iter().for_each(|key| (self.found)(key, self.edits - spare)),
            // Accents are free only until an edit is made, which keeps the search narrow.
            Some(&next) if spare < self.edits => {
                trie.child(node, next).into_iter().for_each(|child| self.visit(child, &rest[1..], spare));
            }
            Some(&next) => {
                let base = base_letter(next);
                for (_, child) in trie.children(node).filter(|(label, _)| base_letter(*label) == base) {
                    self.visit(child, &rest[1..], spare);
                }
            }
        }
        let Some(spare) = spare.checked_sub(1) else { return };
        for (label, child) in trie.children(node) {
            self.visit(child, rest, spare);
            let Some((&next, after)) = rest.split_first().filter(|(next, _)| **next != label) else { continue };
            self.visit(child, after, spare);
            if label > 0x7f && !after.is_empty() {
                self.visit(child, &after[1..], spare);
            }
            if next > 0x7f && base_letter(next) == next || base_letter(next) == label {
                trie.children(child).for_each(|(_, second)| self.visit(second, after, spare));
            }
            if let Some(swapped) = trie.child(child, next).filter(|_| after.first() == Some(&label)) {
                self.visit(swapped, &after[1..], spare);
            }
        }
        if let Some((_, after)) = rest.split_first() {
            self.visit(node, after, spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::symbols;

    #[test]
    fn finds_typos_lost_accents_and_ligatures() {
        let keys = ["cœur", "maison", "oeuvre", "élève"];
        let trie = Trie::new(&keys.map(symbols).into_iter().collect());
        let closest = |word| {
            let mut found = Vec::new();
            near(&trie, &symbols(word), 1, |key, edits| found.push((edits, keys[key as usize])));
            found.into_iter().min()
        };
        assert_eq!(closest("eleve"), Some((0, "élève")));
        assert_eq!(closest("coeur"), Some((1, "cœur")));
        assert_eq!(closest("œuvre"), Some((1, "oeuvre")));
        for typo in ["masion", "maisn", "maisson", "naison"] {
            assert_eq!(closest(typo), Some((1, "maison")));
        }
        assert_eq!(closest("raisin"), None);
    }
}
