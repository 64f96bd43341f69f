//! Links the target tokens that the aligner leaves out because it likes one link a word.
//!
//! *fullscreen* is linked to *plein* alone. But wherever it is, *écran* follows, so that is part of the translation.

use rustc_hash::FxHashMap;

use super::compounds::is_link;
use super::corpus::Aligned;
use super::tokens::{Inventory, Token};
use crate::align::Link;
use crate::text;

/// The share of a link's sightings in which a token must stand beside it.
const FAITHFUL: f32 = 0.75;
/// The most tokens that a translation grows by on each side.
const ROUNDS: usize = 2;
/// Stands for any source token, where a link is too rare to judge alone.
const ANY: Token = Token::MAX;

/// A source token, its target token, and whether the place beside that is the one after it.
type Edge = (Token, Token, bool);

/// Each edge of an entry's links, with the link that would take in the token there, if there is one.
fn edges(entry: &Aligned) -> impl Iterator<Item = (Edge, Option<Link>)> {
    let sides = entry.links.iter().flat_map(|link| [(link, false), (link, true)]);
    sides.map(|(link, is_after)| {
        let beside = if is_after { link.target + 1 } else { link.target.wrapping_sub(1) };
        let edge = (entry.source[usize::from(link.source)], entry.target[usize::from(link.target)], is_after);
        (edge, (usize::from(beside) < entry.target.len()).then(|| Link::new(link.source, beside)))
    })
}

pub fn grow_links(entries: &mut [Aligned], targets: &Inventory) {
    for _ in 0..ROUNDS {
        let mut counts = FxHashMap::<(Edge, Option<Token>), f32>::default();
        for entry in entries.iter() {
            let [_, linked] = entry.linked();
            for (edge, link) in edges(entry) {
                let is_free = |link: &Link| !linked[usize::from(link.target)] || entry.links.contains(link);
                let beside = link.filter(is_free).map(|link| entry.target[usize::from(link.target)]);
                for edge in [edge, (ANY, edge.1, edge.2)] {
                    *counts.entry((edge, None)).or_default() += 1.0;
                    beside.inspect(|_| *counts.entry((edge, beside)).or_default() += 1.0);
                }
            }
        }
        for entry in entries.iter_mut() {
            let [_, mut linked] = entry.linked();
            let grown = edges(entry).filter_map(|(edge, link)| {
                let link = link.filter(|link| !linked[usize::from(link.target)])?;
                let token = entry.target[usize::from(link.target)];
                let edge = if counts[&(edge, None)] > 1.0 { edge } else { (ANY, edge.1, edge.2) };
                let is_faithful = counts[&(edge, Some(token))] >= (FAITHFUL * counts[&(edge, None)]).max(2.0);
                let is_word = |text| text::string(text).contains(char::is_alphabetic) && !is_link(text);
                (is_faithful && is_word(&targets.texts[token])).then(|| {
                    linked[usize::from(link.target)] = true;
                    link
                })
            });
            let grown: Vec<Link> = grown.collect();
            entry.links.extend(grown);
            entry.links.sort_unstable();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_token_that_always_stands_beside_a_link_joins_it() {
        let words = ["de", "le", "plein", "écran"].map(text::symbols);
        let entry = |target: [Token; 3]| Aligned {
            source: vec![0],
            target: target.into(),
            links: vec![Link::new(0, 1)],
            keeps_order: true,
        };
        let mut entries = [[0, 2, 3], [1, 2, 3], [1, 2, 3]].map(entry);
        grow_links(&mut entries, &Inventory::new(words.iter().map(Vec::as_slice)));
        assert!(entries.iter().all(|entry| entry.links == [Link::new(0, 1), Link::new(0, 2)]));
    }
}
