//! The keys of a trie that a word may be a misspelling of.

use crate::store::{NodeId, Trie};
use crate::text::{Symbol, base_letter};

/// The most branchings that one search tries.
const STEPS: usize = 64;

/// Calls `found` with each key that differs from `word` in accents and at most one edit, and with the number of edits.
///
/// An edit adds, drops or changes a letter, swaps two, or exchanges two for a letter beyond ASCII (`oe` and `œ`).
/// None is made in the first `intact` symbols, where a trie branches most. A key may be found more than once.
pub fn near(trie: &Trie, word: &[Symbol], intact: usize, mut found: impl FnMut(u32, u8)) {
    let mut open = vec![(Trie::ROOT, 0)];
    for _ in 0..STEPS + word.len() {
        let Some((node, at)) = open.pop() else { return };
        let rest = &word[at..];
        match rest.first().map(|&next| base_letter(next)) {
            Some(base) => open.extend(
                trie.children(node).filter(|child| base_letter(child.0) == base).map(|child| (child.1, at + 1)),
            ),
            None => trie.key(node).into_iter().for_each(|key| found(key, 0)),
        }
        if at >= intact {
            edit(trie, node, rest, |node, rest| {
                trie.walk(node, rest).and_then(|end| trie.key(end)).into_iter().for_each(|key| found(key, 1))
            });
        }
    }
}

/// Calls `finish` with where each edit at the start of `rest` leads, and what is left.
fn edit(trie: &Trie, node: NodeId, rest: &[Symbol], mut finish: impl FnMut(NodeId, &[Symbol])) {
    for (label, child) in trie.children(node) {
        finish(child, rest);
        let Some((&next, after)) = rest.split_first().filter(|(next, _)| **next != label) else { continue };
        finish(child, after);
        if label > 0x7f && !after.is_empty() {
            finish(child, &after[1..]);
        }
        if next > 0x7f && [next, label].contains(&base_letter(next)) {
            trie.children(child).for_each(|(_, second)| finish(second, after));
        }
        if after.first() == Some(&label) {
            trie.child(child, next).into_iter().for_each(|swapped| finish(swapped, &after[1..]));
        }
    }
    if let Some((_, after)) = rest.split_first() {
        finish(node, after);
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
            near(&trie, &symbols(word), 0, |key, edits| found.push((edits, keys[key as usize])));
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
