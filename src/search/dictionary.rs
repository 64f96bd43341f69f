//! The lexicon as the engine sees it: keys only, numbered in sorted order.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::numeric::spread;
use crate::store::{Rows, Table, Trie, hash, stored};
use crate::text::{SPACE, Symbol};

/// A source form, by its rank in sorted order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct FormId(pub u32);

/// A translation, by its rank in sorted order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TargetId(pub u32);

/// One translation of a form.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sense {
    pub target: TargetId,
    pub weight: f32,
    /// How typical of the form it is, up to 1: the root of its share of the form's weight.
    pub salience: f32,
}

/// A source key, a target key and their weight.
pub type KeyPair<'a> = (&'a [Symbol], &'a [Symbol], f32);

stored! {
    /// Source forms with their translations, the heaviest first.
    pub struct Dictionary {
        pub forms: Rows<Symbol>,
        pub targets: Rows<Symbol>,
        pub trie: Trie,
        senses: Rows<Sense>,
        /// Two bits for each form, by its fingerprint: a Bloom filter, which is quicker to ask than the trie.
        filter: Vec<u64>,
        /// The forms in the order of their reversed keys.
        pub by_ending: Vec<FormId>,
        /// By target, a few of the forms that it translates; and the targets by their fingerprints.
        origins: Rows<FormId>,
        target_ids: Table<TargetId>,
        /// By target, the weight of all its pairs.
        weights: Vec<f32>,
    }
    valid if Self::is_valid
}

impl Dictionary {
    /// The translations of a form that the engine draws on. The cap bounds every loop over senses.
    pub const SENSES: usize = 12;

    /// Repeated pairs add up. Among equal weights, the earlier pair ranks first.
    pub fn new(mut pairs: Vec<KeyPair>) -> Self {
        pairs.par_sort_by_key(|pair| pair.0);
        let mut by_target: Vec<u32> = (0..pairs.len() as u32).collect();
        by_target.par_sort_by_key(|&pair| pairs[pair as usize].1);

        let (mut targets, mut target_of) = (Rows::default(), vec![TargetId(0); pairs.len()]);
        let groups: Vec<_> = by_target.chunk_by(|&a, &b| pairs[a as usize].1 == pairs[b as usize].1).collect();
        for same in groups {
            let target = TargetId(targets.push_slice(pairs[same[0] as usize].1));
            let mut first = same[0] as usize;
            for pair in same.iter().map(|&pair| pair as usize) {
                target_of[pair] = target;
                if pair != first && pairs[pair].0 == pairs[first].0 {
                    pairs[first].2 += std::mem::take(&mut pairs[pair].2);
                } else {
                    first = pair;
                }
            }
        }

        let (mut forms, mut senses, mut row) = (Rows::default(), Rows::default(), Vec::new());
        let mut target_of = target_of.into_iter();
        for same in pairs.chunk_by(|a, b| a.0 == b.0) {
            forms.push_slice(same[0].0);
            let total: f32 = same.iter().map(|pair| pair.2).sum();
            let sense =
                |(pair, target): (&KeyPair, _)| Sense { target, weight: pair.2, salience: (pair.2 / total).sqrt() };
            row.extend(same.iter().zip(&mut target_of).map(sense).filter(|sense| sense.weight > 0.0));
            row.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            senses.push(row.drain(..));
        }
        let mut by_ending: Vec<FormId> = (0..forms.len() as u32).map(FormId).collect();
        by_ending.par_sort_unstable_by(|a, b| forms[a.0].iter().rev().cmp(forms[b.0].iter().rev()));
        let mut reversed: Vec<_> = senses
            .iter()
            .zip(0..)
            .flat_map(|(row, form)| row.iter().map(move |sense| (sense.target, FormId(form))))
            .collect();
        reversed.par_sort_unstable();
        let mut origins = Rows::default();
        reversed
            .chunk_by(|a, b| a.0 == b.0)
            .for_each(|same| _ = origins.push(spread(same.len(), Self::SENSES).map(|i| same[i].1)));
        let target_ids = targets.iter().map(hash).zip((0..).map(TargetId)).collect();
        let mut filter = vec![0; (forms.len() / 4).next_power_of_two()];
        for form in forms.iter() {
            let (word, bits) = filter_bits(form, filter.len());
            filter[word] |= bits;
        }
        let mut weights = vec![0.0; targets.len()];
        senses.items().iter().for_each(|sense| weights[sense.target.0 as usize] += sense.weight);
        Self { trie: Trie::new(&forms), forms, targets, senses, filter, by_ending, origins, target_ids, weights }
    }

    fn is_valid(&self) -> bool {
        let Self { forms, targets, trie, senses, filter, by_ending, origins, target_ids, weights } = self;
        [senses.len(), by_ending.len()] == [forms.len(); 2]
            && [origins.len(), weights.len()] == [targets.len(); 2]
            && trie.is_valid(forms.len())
            && filter.len().is_power_of_two()
            && senses.iter().all(|row| !row.is_empty())
            && senses.items().iter().all(|sense| targets.has(sense.target.0))
            && by_ending.iter().chain(origins.items()).all(|form| forms.has(form.0))
            && target_ids.all(|target| targets.has(target.0))
    }

    pub fn len(&self) -> usize {
        self.forms.len()
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = FormId> + Clone + use<> {
        self.sample(usize::MAX)
    }

    /// At most `most` forms, spread over the alphabet.
    pub fn sample(&self, most: usize) -> impl ExactSizeIterator<Item = FormId> + Clone + use<> {
        spread(self.len(), most).map(|form| FormId(form as u32))
    }

    pub fn find(&self, key: &[Symbol]) -> Option<FormId> {
        let (word, bits) = filter_bits(key, self.filter.len());
        if self.filter[word] & bits == bits { self.trie.get(key).map(FormId) } else { None }
    }

    pub fn form(&self, form: FormId) -> &[Symbol] {
        &self.forms[form.0]
    }

    pub fn target(&self, target: TargetId) -> &[Symbol] {
        &self.targets[target.0]
    }

    pub fn all_senses(&self, form: FormId) -> &[Sense] {
        &self.senses[form.0]
    }

    /// The first [`Self::SENSES`] senses.
    pub fn senses(&self, form: FormId) -> &[Sense] {
        let all = self.all_senses(form);
        &all[..all.len().min(Self::SENSES)]
    }

    /// The keys of a form's main translations.
    pub fn translations(&self, form: FormId) -> impl Iterator<Item = &[Symbol]> {
        self.senses(form).iter().map(|sense| self.target(sense.target))
    }

    /// The weight of all pairs that have `text` as their translation, and some of their forms.
    pub fn origins(&self, text: &[Symbol]) -> (f32, impl Iterator<Item = &[Symbol]>) {
        let target = self.target_ids.get(hash(text)).map(|TargetId(target)| target);
        let (weight, forms) =
            target.map_or((0.0, &[][..]), |target| (self.weights[target as usize], &self.origins[target]));
        (weight, forms.iter().map(|&form| self.form(form)))
    }

    pub fn pair_count(&self) -> usize {
        self.senses.items().len()
    }
}

/// Which of a filter's `words` stands for `key`, and by which bits.
fn filter_bits(key: &[Symbol], words: usize) -> (usize, u64) {
    let fingerprint = hash(key);
    ((fingerprint >> 12) as usize & (words - 1), 1 << (fingerprint & 63) | 1 << (fingerprint >> 6 & 63))
}

/// The mean length of the space-separated words in `keys`.
pub fn mean_word_length(keys: &Rows<Symbol>) -> f32 {
    let spaces = keys.items().iter().filter(|&&symbol| symbol == SPACE).count();
    (keys.items().len() - spaces) as f32 / (keys.len() + spaces).max(1) as f32
}
