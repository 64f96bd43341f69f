//! What the vocabulary and the lexicon's translations say of the target language.
//!
//! It is evidence, never a filter: many right translations are in no word list.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::ngram::NGram;
use super::word_list::{Frequencies, WordList};
use crate::numeric::spread;
use crate::search::Dictionary;
use crate::store::{NodeId, Table, hash, stored};
use crate::text::{Symbol, is_separator};

/// Where a text has been seen. The counts stop at 255.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Attestation {
    /// In the vocabulary: 0 if absent, else 1 and then 4 more for each doubling. For several words, the rarest's.
    pub frequency: u8,
    /// Entries that it is the whole translation of.
    pub uses: u8,
    /// Longer translations that have it as a word or as two words in a row.
    pub inside: u8,
    /// 1 if each of its words has been seen somewhere.
    pub known: u8,
}

stored! {
    /// The words of the target language and the way they are spelled.
    pub struct TargetLanguage {
        /// It may list words that this lexicon lacks.
        pub words: Arc<WordList>,
        /// By listed word, and by the fingerprint of any other text.
        listed: Vec<Attestation>,
        others: Table<Attestation>,
        /// Whether any of those others is one word.
        has_unlisted_words: bool,
        /// By node of the list's trie, the frequency of the commonest known word below it, and at least 1; or 0 if none is.
        promise: Vec<u8>,
        pub letters: NGram,
        /// The share of translations that use a word seen nowhere else.
        pub novelty: f32,
    }
    valid if Self::is_valid
}

/// The words of a key: what lies between its spaces and hyphens.
pub fn words_of(text: &[Symbol]) -> impl DoubleEndedIterator<Item = &[Symbol]> + Clone {
    text.split(|&symbol| is_separator(symbol)).filter(|word| !word.is_empty())
}

/// Each two words in a row, with the space or hyphen between them.
fn word_pairs(text: &[Symbol]) -> impl Iterator<Item = &[Symbol]> {
    let ends = (0..=text.len()).filter(|&at| text.get(at).is_none_or(|&symbol| is_separator(symbol)));
    let starts = [0].into_iter().chain(ends.clone().map(|end| end + 1));
    starts.zip(ends.skip(1)).map(|(start, end)| &text[start..end])
}

impl TargetLanguage {
    pub fn learn(dictionary: &Dictionary, Frequencies { list, counts }: &Frequencies) -> Self {
        let counted = |&count: &f32| match count >= 1.0 {
            true => Attestation { frequency: (1.0 + 4.0 * count.log2()) as u8, known: 1, ..Attestation::default() },
            false => Attestation::default(),
        };
        let (mut listed, mut others) =
            (counts.iter().map(counted).collect::<Vec<_>>(), FxHashMap::<u64, Attestation>::default());
        let mut has_unlisted_words = false;
        let mut note = |text: &[Symbol], change: &dyn Fn(&mut Attestation)| {
            let seen = match list.find(text) {
                Some(word) => &mut listed[word as usize],
                None => {
                    has_unlisted_words |= !text.iter().copied().any(is_separator);
                    others.entry(hash(text)).or_default()
                }
            };
            let before = *seen;
            change(seen);
            before
        };
        for sense in dictionary.ids().flat_map(|form| dictionary.all_senses(form)) {
            note(dictionary.target(sense.target), &|seen| seen.uses = seen.uses.saturating_add(1));
        }
        let mut used = Vec::new();
        for target in dictionary.targets.iter() {
            for word in words_of(target) {
                let is_inside = u8::from(word.len() < target.len());
                if note(word, &|seen| (seen.inside, seen.known) = (seen.inside.saturating_add(is_inside), 1)).inside
                    == 0
                {
                    used.push(word);
                }
            }
            for pair in word_pairs(target).filter(|pair| pair.len() < target.len()) {
                note(pair, &|seen| seen.inside = seen.inside.saturating_add(1));
            }
        }

        let counted: Vec<u32> = list.spellings.numbers().filter(|&word| counts[word as usize] >= 1.0).collect();
        let sample = spread(counted.len(), 20_000).map(|i| &list.spellings[counted[i]]);
        let lettered = spread(used.len(), 40_000).map(|i| used[i]).chain(sample);
        let letters = NGram::learn(lettered.map(|word| word.iter().map(|&symbol| symbol.into())), 5, 3);
        let promise = list.trie.maxima(|word| listed[word as usize].frequency.max(listed[word as usize].known));
        let (words, others) = (list.clone(), others.into_iter().collect());
        let language = Self { words, listed, others, has_unlisted_words, promise, letters, novelty: 0.0 };

        let is_novel = |word: &[Symbol]| {
            let Attestation { frequency, uses, inside, .. } = language.lookup(word);
            frequency == 0 && u32::from(uses) + u32::from(inside) <= 1
        };
        let sample = dictionary.sample(5_000);
        let tried = sample.len();
        let novel =
            sample.filter(|&form| dictionary.translations(form).take(1).flat_map(words_of).any(is_novel)).count();
        Self { novelty: (novel + 1) as f32 / (tried + 1) as f32, ..language }
    }

    fn is_valid(&self) -> bool {
        self.promise.len() == self.words.trie.node_count() && self.listed.len() == self.words.spellings.len()
    }

    /// Where exactly this text has been seen.
    pub fn lookup(&self, text: &[Symbol]) -> Attestation {
        let may_be_other = || self.has_unlisted_words || text.iter().copied().any(is_separator);
        let other = || may_be_other().then(|| self.others.get(hash(text)))?;
        self.words.find(text).map(|word| self.listed[word as usize]).or_else(other).unwrap_or_default()
    }

    /// Whether a word of the list is known.
    pub fn has(&self, word: u32) -> bool {
        self.listed[word as usize].known == 1
    }

    /// Where this text has been seen, judging a text of several words by its words too.
    pub fn attestation(&self, text: &[Symbol]) -> Attestation {
        let whole = self.lookup(text);
        if whole.known == 1 || !text.iter().any(|&symbol| is_separator(symbol)) {
            return whole;
        }
        let (frequency, known) = words_of(text)
            .map(|word| self.lookup(word))
            .fold((u8::MAX, 1), |(frequency, known), word| (frequency.min(word.frequency), known & word.known));
        Attestation { frequency, known, ..whole }
    }

    /// How often each two words in a row of `text` have been seen: the least, and the share seen at all.
    pub fn cohesion(&self, text: &[Symbol]) -> Option<(f32, f32)> {
        let counts =
            word_pairs(text).map(|pair| self.lookup(pair)).map(|seen| f32::from(seen.uses) + f32::from(seen.inside));
        let (least, seen, all) =
            counts.fold((f32::MAX, 0.0, 0.0), |(least, seen, all), n| (n.min(least), seen + n.min(1.0), all + 1.0));
        (all > 0.0).then_some((least, seen / all))
    }

    /// By how much to trust a candidate for being, or not being, made of known words.
    pub fn plausibility(&self, attestation: Attestation) -> f32 {
        let unknown = self.novelty.max(0.02);
        let common = if attestation.uses > 0 { 1.0 } else { (0.25 + f32::from(attestation.frequency) / 50.0).min(1.0) };
        if attestation.known == 1 { common.max(unknown) } else { unknown }
    }

    /// The frequency of the commonest known word that starts like `node`, if one does.
    pub fn promise(&self, node: NodeId) -> Option<u8> {
        Some(self.promise[node.index()]).filter(|&frequency| frequency > 0)
    }

    /// The frequency of the known word that ends at `node`, if one does.
    pub fn frequency(&self, node: NodeId) -> Option<u8> {
        self.words.trie.key(node).filter(|&word| self.has(word)).map(|word| self.listed[word as usize].frequency)
    }
}
