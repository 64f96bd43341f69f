//! What a model does with its meaning space: which words it has embedded, and a word's known neighbours.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Model;
use super::bare::Bare;
use super::entries::Entries;
use super::learned::Learned;
use super::material::{EntryRef, Material};
use crate::generate::{Knowledge, is_term, segmented};
use crate::meaning::{Bridge, Encoder, Example, Kind, Space, Survey, Wanted};
use crate::progress::Progress;
use crate::store::hash;
use crate::text::{self, Casing, Symbol};
use crate::translation::{Method, Neighbour};
use crate::{Options, Result};

/// With no vocabulary, the most of an encoder's own words that stand in for one.
const BORROWED: usize = 30_000;
/// The translations of a word that an encoder is tuned on.
const SENSES: usize = 4;

type Key = Vec<Symbol>;
type Counts = FxHashMap<Key, f32>;

/// The vectors that a build needs, if it has a space.
pub fn survey<'m>(material: &'m Material, entries: Entries, progress: &Progress) -> Result<Option<Survey<'m>>> {
    let Some(space) = material.space.as_ref().filter(|_| !material.settings.without.contains(Method::Meaning)) else {
        return Ok(None);
    };
    let wanted = |encoder: &Encoder| {
        let casing = material.settings.casings().target;
        let (mut sources, mut targets) = (FxHashMap::default(), FxHashMap::default());
        for (key, entry) in
            entries.forms().flat_map(|form| entries.reviewed(form).map(move |entry| (entries.key(form), entry)))
        {
            count(&mut sources, key, entry.weight);
            count(&mut targets, &casing.fold(entry.target), entry.weight);
        }
        let vocabulary = material.vocabulary.keyed(&casing);
        let listed =
            vocabulary.words.iter().zip(&vocabulary.counts).filter(|(word, _)| has_letters(word) && !is_term(word));
        let listed = match vocabulary.counts.is_empty() {
            true => borrowed(encoder, &casing, &sources, &targets)?,
            false => heaviest_first(listed.map(|(word, &count)| (word.to_vec(), count as f32)).collect()),
        };
        let [sources, targets] = [sources, targets].map(|counts| heaviest_first(counts.into_iter().collect()));
        let example = |form| {
            let word = Some(text::symbols(entries.key(form))).filter(|word| has_letters(word) && !is_term(word))?;
            let target = |entry: EntryRef| text::symbols(&casing.fold(&Bare::of(entry.source, entry.target).target));
            let translations: Vec<Key> = entries.reviewed(form).take(SENSES).map(target).collect();
            (!translations.contains(&word)).then_some(Example {
                word,
                translations,
                weight: entries.reviewed(form).next()?.weight,
            })
        };
        Ok(Wanted { sources, targets, listed, changed: entries.forms().filter_map(example).collect() })
    };
    let known = || entries.forms().map(|form| hash(&text::symbols(entries.key(form)))).collect();
    Survey::new(space, wanted, known, progress).map(Some)
}

/// The encoder's own words in the language of the `targets`, the commonest first.
fn borrowed(encoder: &Encoder, casing: &Casing, sources: &Counts, targets: &Counts) -> Result<Vec<Key>> {
    let key = |word: &str| text::symbols(&casing.key(word));
    let letters: FxHashSet<Symbol> = targets.keys().flatten().copied().collect();
    let kind = |word: &str| match key(word) {
        key if targets.contains_key(&key) && !sources.contains_key(&key) => Kind::Known,
        key if 2 * key.iter().filter(|letter| letters.contains(letter)).count() > key.len() => Kind::Possible,
        _ => Kind::Foreign,
    };
    let (words, mut seen) = (encoder.words_like(kind)?, FxHashSet::default());
    Ok(words.iter().map(|word| key(word)).filter(|key| seen.insert(hash(key))).take(BORROWED).collect())
}

fn has_letters(word: &[Symbol]) -> bool {
    text::string(word).contains(char::is_alphabetic)
}

fn count(counts: &mut Counts, key: &str, weight: f32) {
    let key = text::symbols(key);
    let words = if is_term(&key) { segmented(&key) } else { vec![key] };
    for word in words.into_iter().filter(|word| has_letters(word) && !is_term(word)) {
        *counts.entry(word).or_default() += weight;
    }
}

/// Ties fall as if by chance, so that a cut favours no part of the alphabet.
fn heaviest_first(mut counts: Vec<(Key, f32)>) -> Vec<Key> {
    counts.sort_by_cached_key(|(word, count)| (std::cmp::Reverse(count.to_bits()), hash(word)));
    counts.into_iter().map(|(word, _)| word).collect()
}

impl Learned {
    /// That of the user's own material first.
    fn bridges(&self) -> impl Iterator<Item = (&Knowledge, &Bridge)> {
        let engines = [&self.engine].into_iter().chain(&self.general);
        engines.filter_map(|engine| Some((&engine.knowledge, engine.knowledge.bridge()?)))
    }

    /// Gives what was read from a file its space, and loads that space's encoder.
    pub(super) fn attach(&self, space: Option<&Space>) -> Result<()> {
        for (space, (_, bridge)) in space.into_iter().cycle().zip(self.bridges()) {
            space.open()?;
            bridge.attach(space);
        }
        Ok(())
    }
}

impl Model {
    /// How many words it is best to [foresee](Self::foresee) at a time.
    pub const FORESIGHT: usize = 24;

    /// The meaning space that it uses, if any.
    pub fn space(&self) -> Option<&Space> {
        self.material.space.as_ref().filter(|_| self.learned.bridges().next().is_some())
    }

    /// Places words in the meaning space that are about to be translated, which is twice as fast for several together.
    /// It changes no answer, and costs nothing without a space.
    pub fn foresee<'w>(&self, words: impl Iterator<Item = &'w str>) {
        if self.space().is_some() {
            let keys: Vec<Key> = words.filter_map(|word| self.key_to_place(word)).collect();
            self.learned.bridges().for_each(|(knowledge, _)| knowledge.foresee(keys.iter().map(Vec::as_slice), None));
        }
    }

    /// Does `work` on each item on rayon's current pool, in order, having foreseen the item's `word`.
    pub fn par_map<T: Sync, U: Send>(
        &self,
        items: &[T],
        word: fn(&T) -> &str,
        work: impl Fn(&T) -> U + Sync,
    ) -> Vec<U> {
        if self.space().is_none() {
            return items.par_iter().map(&work).collect();
        }
        let of_run = |run: &[T]| {
            self.foresee(run.iter().map(word));
            run.iter().map(&work).collect::<Vec<_>>()
        };
        items.par_chunks(Self::FORESIGHT).flat_map_iter(of_run).collect()
    }

    fn key_to_place(&self, word: &str) -> Option<Key> {
        let key = (!text::is_longer(word, Options::default().max_characters)).then(|| self.casings.source.key(word))?;
        (!text::is_copied(&key)).then(|| text::symbols(&key))
    }

    /// The `most` source words of the lexicon that are nearest to `word` in meaning, or nothing if it has no space.
    /// The list is empty if the space lacks the word.
    pub fn neighbours(&self, word: &str, most: usize) -> Option<Vec<Neighbour>> {
        self.space()?;
        let key = self.key_to_place(word);
        let found =
            self.learned.bridges().flat_map(|(_, bridge)| key.iter().flat_map(|key| bridge.neighbours(key, most)));
        let mut found: Vec<Neighbour> = found.collect();
        found.sort_by(|a, b| b.similarity.total_cmp(&a.similarity).then_with(|| a.word.cmp(&b.word)));
        found.dedup_by(|a, b| a.word == b.word);
        found.truncate(most);
        Some(found)
    }
}
