//! A trie in one array, with each node's children side by side.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Rows, stored};
use crate::text::{Symbol, common_prefix};

/// A prefix of some key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    first_child: u32,
    /// The number of the key that ends here, plus 1; or 0.
    key: u32,
    children: u16,
    label: Symbol,
}

stored! {
    /// Finds sorted keys, and their numbers, by prefix.
    pub struct Trie {
        nodes: Vec<Node>,
    }
    valid if |trie| trie.node_count() > 0
}

impl Trie {
    pub const ROOT: NodeId = NodeId(0);

    /// `keys` are sorted and distinct.
    pub fn new(keys: &Rows<Symbol>) -> Self {
        let shared: usize = keys.iter().zip(keys.iter().skip(1)).map(|(a, b)| common_prefix(a, b)).sum();
        let mut nodes = Vec::with_capacity(1 + keys.items().len() - shared);
        nodes.push(Node::zeroed());
        // Depth first, so that the unbranched end of a key shares a cache line or two.
        let mut open = vec![(0, 0, 0..keys.len() as u32)];
        while let Some((node, depth, mut below)) = open.pop() {
            let is_key = !below.is_empty() && keys[below.start].len() == depth;
            nodes[node].key = if is_key { below.start + 1 } else { 0 };
            nodes[node].first_child = nodes.len() as u32;
            below.start += u32::from(is_key);
            while !below.is_empty() {
                let label = keys[below.start][depth];
                let end = below.clone().find(|&key| keys[key][depth] != label).unwrap_or(below.end);
                open.push((nodes.len(), depth + 1, below.start..end));
                nodes.push(Node { label, ..Node::zeroed() });
                nodes[node].children += 1;
                below.start = end;
            }
        }
        Self { nodes }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it can be walked, and leads to no number from `keys` on.
    pub fn is_valid(&self, keys: usize) -> bool {
        let reach = |node: &Node| node.first_child as usize + node.children as usize;
        self.nodes.iter().all(|node| reach(node) <= self.nodes.len() && node.key as usize <= keys)
    }

    fn child_range(&self, node: NodeId) -> Range<usize> {
        let node = &self.nodes[node.0 as usize];
        node.first_child as usize..node.first_child as usize + node.children as usize
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = (Symbol, NodeId)> {
        self.child_range(node).map(|child| (self.nodes[child].label, NodeId(child as u32)))
    }

    #[inline]
    pub fn child(&self, node: NodeId, label: Symbol) -> Option<NodeId> {
        let range = self.child_range(node);
        let at = self.nodes[range.clone()].binary_search_by_key(&label, |child| child.label).ok()?;
        Some(NodeId((range.start + at) as u32))
    }

    #[inline]
    pub fn walk(&self, node: NodeId, labels: &[Symbol]) -> Option<NodeId> {
        labels.iter().try_fold(node, |node, &label| self.child(node, label))
    }

    /// The nodes of the non-empty prefixes of `text`, as far as keys have them.
    pub fn path(&self, text: &[Symbol]) -> impl Iterator<Item = NodeId> {
        text.iter().scan(Self::ROOT, |node, &label| {
            *node = self.child(*node, label)?;
            Some(*node)
        })
    }

    /// The keys that `text` starts with, shortest first: the length and the number of each.
    pub fn prefixes(&self, text: &[Symbol]) -> impl Iterator<Item = (usize, u32)> {
        self.path(text).zip(1..).filter_map(|(node, len)| Some((len, self.key(node)?)))
    }

    /// The number of the key that ends at `node`.
    pub fn key(&self, node: NodeId) -> Option<u32> {
        self.nodes[node.index()].key.checked_sub(1)
    }

    pub fn get(&self, key: &[Symbol]) -> Option<u32> {
        self.key(self.walk(Self::ROOT, key)?)
    }

    /// For each node, the greatest value among the keys at or below it. Index it with [`NodeId::index`].
    pub fn maxima(&self, value: impl Fn(u32) -> u8) -> Vec<u8> {
        let mut maxima = vec![0; self.nodes.len()];
        for node in (0..self.nodes.len() as u32).rev().map(NodeId) {
            let below = maxima[self.child_range(node)].iter().copied().max();
            maxima[node.index()] = self.key(node).map(&value).max(below).unwrap_or(0);
        }
        maxima
    }
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::symbols;

    #[test]
    fn finds_keys_and_their_prefixes() {
        let trie = Trie::new(&["a", "art", "arts", "été"].map(symbols).into_iter().collect());
        assert_eq!(trie.get(&symbols("été")), Some(3));
        assert_eq!(trie.get(&symbols("ar")), None);
        assert_eq!(trie.prefixes(&symbols("artiste")).collect::<Vec<_>>(), [(1, 0), (3, 1)]);
        let ar = trie.walk(Trie::ROOT, &symbols("ar")).unwrap();
        assert_eq!(trie.maxima(|key| [9, 2, 5, 7][key as usize])[ar.index()], 5);
    }
}
