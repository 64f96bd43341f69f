//! The other forms that a target word may take, from the endings that alternate among one source word's translations.
//!
//! *folder* is linked to *katalog*, *katalogu* and *katalogów*, so a word seen only as *widoku* may also be *widok*.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::corpus::Corpus;
use super::tokens::{Token, ending, stem};
use crate::numeric::keep_best;
use crate::store::{Rows, Table, hash, stored};
use crate::text::{Symbol, common_prefix};

/// The most symbols that an ending has, and that are looked at to choose among the changes.
const ENDING: usize = 3;
const CONTEXT: usize = 4;
pub const SHORTEST_STEM: usize = 3;
/// Changes kept for a context.
const CHANGES: usize = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Change {
    probability: f32,
    dropped: u16,
    /// Filled up with zeros.
    added: [Symbol; ENDING],
}

stored! {
    pub struct Inflections {
        /// By the fingerprint of a word's last symbols, its row of changes.
        contexts: Table<u32>,
        changes: Rows<Change>,
    }
    valid if |all| all.contexts.all(|row| all.changes.has(row))
}

impl Inflections {
    pub fn learn(Corpus { sources, targets, entries, .. }: &Corpus) -> Self {
        let linked = entries.iter().flat_map(|entry| {
            let tokens =
                entry.links.iter().map(|link| (entry.source[link.source as usize], entry.target[link.target as usize]));
            tokens.map(|(source, target)| (stem(&sources.texts[source]), target))
        });
        let mut linked: Vec<(&[Symbol], Token)> =
            linked.filter(|pair| targets.texts[pair.1].len() >= SHORTEST_STEM).collect();
        linked.sort_unstable();
        linked.dedup();
        let mut relatives: Vec<(Token, Token)> = Vec::new();
        for (at, &(source, word)) in linked.iter().enumerate() {
            for &(_, other) in linked[at + 1..].iter().take(24).take_while(|other| other.0 == source) {
                let [a, b] = [word, other].map(|token| &targets.texts[token]);
                if common_prefix(a, b) >= SHORTEST_STEM.max(a.len().max(b.len()).saturating_sub(ENDING)) {
                    relatives.extend([(word, other), (other, word)]);
                }
            }
        }
        relatives.sort_unstable();
        relatives.dedup();

        let (mut words, mut counts) = (FxHashMap::<u64, f32>::default(), FxHashMap::default());
        let contexts = |word: Token, shortest: usize| {
            let word = &targets.texts[word];
            (shortest.max(1)..=CONTEXT.min(word.len())).map(move |len| hash(ending(word, len)))
        };
        for same in relatives.chunk_by(|a, b| a.0 == b.0) {
            contexts(same[0].0, 1).for_each(|context| *words.entry(context).or_default() += 1.0);
            for &(word, other) in same {
                let [from, to] = [word, other].map(|token| &targets.texts[token]);
                let kept = common_prefix(from, to);
                let added: [Symbol; ENDING] = std::array::from_fn(|at| to.get(kept + at).copied().unwrap_or(0));
                for context in contexts(word, from.len() - kept) {
                    *counts.entry((context, (from.len() - kept) as u16, added)).or_insert(0.0f32) += 1.0;
                }
            }
        }
        let mut counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1.0).collect();
        counts.sort_unstable_by_key(|(change, _)| *change);
        let (mut numbers, mut changes) = (Vec::new(), Rows::default());
        for same in counts.chunk_by(|a, b| a.0.0 == b.0.0) {
            let change = |&((context, dropped, added), count)| Change {
                probability: (count - 0.5) / (words[&context] + 3.0),
                dropped,
                added,
            };
            let mut row: Vec<Change> = same.iter().map(change).collect();
            keep_best(&mut row, CHANGES, |change| change.probability);
            numbers.push((same[0].0.0, changes.push(row)));
        }
        Self { contexts: numbers.into_iter().collect(), changes }
    }

    /// The `most` likeliest other forms of `word`, each with a probability. `weight` says how real a form looks.
    pub fn forms(&self, word: &[Symbol], most: usize, weight: impl Fn(&[Symbol]) -> f32) -> Vec<(Vec<Symbol>, f32)> {
        let (mut forms, mut trust) = (Vec::<(Vec<Symbol>, f32)>::new(), 1.0);
        for row in (1..=CONTEXT.min(word.len())).rev().filter_map(|len| self.contexts.get(hash(ending(word, len)))) {
            for change in &self.changes[row] {
                let Some(kept) = word.len().checked_sub(change.dropped.into()).filter(|&kept| kept >= SHORTEST_STEM)
                else {
                    continue;
                };
                let added = change.added.split(|&symbol| symbol == 0).next().unwrap_or_default();
                if !forms.iter().any(|(form, _)| {
                    form.len() == kept + added.len() && form[..kept] == word[..kept] && form.ends_with(added)
                }) {
                    let form = [&word[..kept], added].concat();
                    let probability = trust * change.probability * weight(&form);
                    forms.push((form, probability));
                }
            }
            // A longer context that lacks a change speaks against it.
            trust *= 0.5;
        }
        keep_best(&mut forms, most, |form| form.1);
        forms
    }
}
