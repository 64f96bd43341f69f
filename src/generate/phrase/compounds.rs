//! The target language's closed compounds, taken apart so that they can be put together in new ways.
//!
//! *Reminder window → Erinnerungsfenster* becomes `erinnerung`, a *link* token `s`, and `fenster`.

use rustc_hash::FxHashMap;

use super::corpus::Alignment;
use super::tokens::{Inventory, Token, stem};
use crate::text::Symbol;

/// Starts a token that is written between two parts, with no space.
pub const LINK: Symbol = 2;
const LONGEST_LINK: usize = 2;
const SHORTEST_PART: usize = 3;
/// A language closes its compounds if this share of its words are shown to be some.
const LEAST_SHARE: f32 = 0.04;

pub fn is_link(token: &[Symbol]) -> bool {
    token.first() == Some(&LINK)
}

/// Whether the token `at` stands for its word in a sentence's grammar: a compound's last part does, and no other.
pub fn is_head(at: usize, is_link: impl Fn(usize) -> Option<bool>) -> bool {
    is_link(at) != Some(true) && is_link(at + 1) != Some(true)
}

fn link(letters: &[Symbol]) -> Vec<Symbol> {
    [&[LINK], letters].concat()
}

/// By target token, its parts and their links, or nothing if it is no compound. `None` if next to none is.
pub fn find(alignment @ (_, targets, entries): &Alignment) -> Option<Vec<Vec<Vec<Symbol>>>> {
    let words = Words::count(alignment);
    let texts = &targets.texts;
    let mut votes = FxHashMap::<(Token, usize), f32>::default();
    for entry in entries.iter().filter(|entry| entry.source.len() > 1) {
        for &word in entry.target.iter().filter(|&&word| texts[word].len() > 2 * SHORTEST_PART) {
            for at in SHORTEST_PART..=texts[word].len() - SHORTEST_PART {
                let evidence = words.evidence(&entry.source, texts[word].split_at(at));
                if evidence > 0.0 {
                    *votes.entry((word, at)).or_default() += evidence;
                }
            }
        }
    }
    let mut cuts = vec![(0.0, 0); texts.len()];
    for ((word, at), votes) in votes {
        let cut = &mut cuts[word as usize];
        if votes > 0.4 * words.counts[word as usize] && (votes, at) > *cut {
            *cut = (votes, at);
        }
    }
    let compounds = cuts.iter().filter(|cut| cut.1 > 0).count();
    let cut = |word: &[Symbol]| cuts.get(targets.number(word) as usize).map(|cut| cut.1).filter(|&at| at > 0);
    let parts = |word| if cut(word).is_some() { words.parts(word, &cut) } else { Vec::new() };
    (compounds >= 2 && compounds as f32 > LEAST_SHARE * texts.len() as f32).then(|| texts.iter().map(parts).collect())
}

/// The target's words, and the source tokens that their stems are linked to.
struct Words<'a> {
    inventory: &'a Inventory,
    counts: Vec<f32>,
    translations: FxHashMap<(Token, &'a [Symbol]), f32>,
    source_counts: Vec<f32>,
}

impl<'a> Words<'a> {
    fn count((sources, targets, entries): &'a Alignment) -> Self {
        let (mut counts, mut source_counts) = (vec![0.0; targets.texts.len()], vec![0.0; sources.texts.len()]);
        let mut translations = FxHashMap::default();
        for entry in entries {
            entry.target.iter().for_each(|&token| counts[token as usize] += 1.0);
            entry.source.iter().for_each(|&token| source_counts[token as usize] += 1.0);
            for link in &entry.links {
                let (source, target) = (entry.source[link.source as usize], entry.target[link.target as usize]);
                *translations.entry((source, stem(&targets.texts[target]))).or_default() += 1.0;
            }
        }
        Self { inventory: targets, counts, translations, source_counts }
    }

    fn uses(&self, word: &[Symbol]) -> f32 {
        self.counts.get(self.inventory.number(word) as usize).copied().unwrap_or(0.0)
    }

    /// The commonest word that a modifier is, less some linking letters.
    fn unlinked<'w>(&self, modifier: &'w [Symbol]) -> Option<&'w [Symbol]> {
        let lengths = modifier.len().saturating_sub(LONGEST_LINK).max(SHORTEST_PART)..=modifier.len();
        lengths
            .map(|len| &modifier[..len])
            .filter(|word| self.uses(word) > 0.0)
            .max_by_key(|word| self.uses(word) as u32)
    }

    /// How much an entry's source shows that a word of its translation has this modifier and head.
    fn evidence(&self, source: &[Token], (modifier, head): (&[Symbol], &[Symbol])) -> f32 {
        let (is_head_word, word) = (self.uses(head) > 0.0, self.unlinked(modifier));
        if !is_head_word
            && (word != Some(modifier) && word.is_none_or(|word| modifier.len() - word.len() > 1) || head.len() < 5)
        {
            return 0.0;
        }
        let origin = |part: &[Symbol], other: Option<Token>| {
            let translates = |token: &Token| {
                let links = self.translations.get(&(*token, stem(part))).copied().unwrap_or(0.0);
                links > 0.04 * self.source_counts[*token as usize] && Some(*token) != other
            };
            source.iter().copied().find(translates)
        };
        let of_head = origin(head, None);
        let of_modifier = origin(word.unwrap_or(modifier), of_head);
        let signs = [is_head_word, word.is_some(), of_head.is_some(), of_modifier.is_some()];
        let is_short = modifier.len().min(head.len()) == SHORTEST_PART;
        match signs.iter().filter(|&&sign| sign).count() {
            4 => 1.0 + 0.01 * head.len() as f32,
            3 if !is_short => 0.6 + 0.01 * head.len() as f32,
            _ => 0.0,
        }
    }

    fn parts(&self, word: &[Symbol], cut: &impl Fn(&[Symbol]) -> Option<usize>) -> Vec<Vec<Symbol>> {
        let Some((modifier, head)) = cut(word).map(|at| word.split_at(at)) else { return vec![word.to_vec()] };
        let first = self.unlinked(modifier).unwrap_or(modifier);
        [self.parts(first, cut), vec![link(&modifier[first.len()..])], self.parts(head, cut)].concat()
    }
}

/// The fewest tokens of the inventory that make up a word which it lacks.
pub fn split_unknown(inventory: &Inventory, word: &[Symbol]) -> Option<Vec<Token>> {
    fn split(inventory: &Inventory, word: &[Symbol], cuts: usize) -> Option<Vec<Token>> {
        if cuts == 0 {
            return Some(vec![inventory.find(word).filter(|_| word.len() >= SHORTEST_PART)?]);
        }
        let modifiers: Vec<_> = inventory.prefixes(word).filter(|(len, _)| *len >= SHORTEST_PART).collect();
        modifiers.into_iter().rev().find_map(|(len, modifier)| {
            (len..word.len().min(len + LONGEST_LINK + 1)).find_map(|end| {
                let link = inventory.find(&link(&word[len..end]))?;
                Some([vec![modifier, link], split(inventory, &word[end..], cuts - 1)?].concat())
            })
        })
    }
    inventory.find(&[LINK]).and_then(|_| (1..=2).find_map(|cuts| split(inventory, word, cuts)))
}
