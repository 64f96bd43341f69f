//! What a model was built from, as its file holds it. Nothing here depends on how the engine learns.
//!
//! A change to these structs is a new file format, which needs a reader for the old one in `formats`.

use rayon::prelude::*;
use strum::VariantArray;

use super::{BuildSettings, Recipe, Role, Source};
use crate::generate::WordCounts;
use crate::lexicon::{Entry, Standing};
use crate::meaning::Space;
use crate::numeric::tally;
use crate::store::{Rows, stored};
use crate::text::{self, Casing};
use crate::{Lexicon, Vocabulary};

stored! {
    pub struct Material {
        pub settings: BuildSettings,
        pub pairs: Pairs,
        pub vocabulary: Words,
        pub sentences: Sentences,
        pub space: Option<Space>,
    }
}

stored! {
    /// The sources, and all their entries.
    #[derive(Default)]
    pub struct Pairs {
        /// By source.
        names: Rows<u8>,
        roles: Vec<u8>,
        /// By entry.
        sources: Rows<u8>,
        targets: Rows<u8>,
        weights: Vec<f32>,
        standings: Vec<u8>,
        origins: Vec<u16>,
    }
    valid if Self::is_valid
}

/// One of the [`Pairs`].
#[derive(Clone, Copy, Debug)]
pub struct EntryRef<'a> {
    pub source: &'a str,
    pub target: &'a str,
    pub weight: f32,
    pub standing: Standing,
    /// Its source's name and role.
    pub origin: &'a str,
    pub role: Role,
}

impl EntryRef<'_> {
    /// Whether it may be learned from.
    pub fn is_reviewed(&self) -> bool {
        self.standing < Standing::Unreviewed
    }

    /// Whether it is the user's own word, as against a dictionary's or an aligner's.
    pub fn is_own(&self) -> bool {
        self.standing == Standing::Attested && self.role != Role::Dictionary
    }
}

impl Pairs {
    /// With no entries yet.
    pub fn of(sources: &[Source]) -> Self {
        let roles = sources.iter().map(|source| source.role as u8).collect();
        Self { names: sources.iter().map(|source| &source.name).collect(), roles, ..Self::default() }
    }

    fn is_valid(&self) -> bool {
        [self.sources.len(), self.targets.len(), self.standings.len(), self.origins.len()] == [self.len(); 4]
            && [&self.names, &self.sources, &self.targets].into_iter().all(Rows::is_text)
            && self.names.len() == self.roles.len()
            && self.roles.iter().all(|&role| usize::from(role) < Role::VARIANTS.len())
            && self.standings.iter().all(|&standing| usize::from(standing) < Standing::VARIANTS.len())
            && self.origins.iter().all(|&origin| usize::from(origin) < self.roles.len())
            && self.weights.iter().all(|&weight| weight > 0.0 && weight.is_finite())
    }

    pub fn push(&mut self, entry: &Entry, origin: u16) {
        self.sources.push_slice(entry.source.as_bytes());
        self.targets.push_slice(entry.target.as_bytes());
        self.weights.push(entry.weight.min(f32::MAX));
        self.standings.push(entry.standing as u8);
        self.origins.push(origin);
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn get(&self, entry: u32) -> EntryRef<'_> {
        let origin = self.origins[entry as usize];
        EntryRef {
            source: self.sources.text(entry),
            target: self.targets.text(entry),
            weight: self.weights[entry as usize],
            standing: Standing::VARIANTS[usize::from(self.standings[entry as usize])],
            origin: self.names.text(origin.into()),
            role: Role::VARIANTS[usize::from(self.roles[usize::from(origin)])],
        }
    }

    /// Each source's name and role, and the number of its entries.
    pub fn summary(&self) -> Vec<(&str, Role, usize)> {
        let mut all: Vec<_> = (0..)
            .zip(&self.roles)
            .map(|(at, &role)| (self.names.text(at), Role::VARIANTS[usize::from(role)], 0))
            .collect();
        self.origins.iter().for_each(|&origin| all[usize::from(origin)].2 += 1);
        all
    }

    fn entry(&self, entry: usize) -> Entry {
        let EntryRef { source, target, weight, standing, .. } = self.get(entry as u32);
        Entry { weight, standing, ..Entry::new(source, target) }
    }

    pub fn to_lexicon(&self) -> Lexicon {
        Lexicon { entries: (0..self.len()).map(|entry| self.entry(entry)).collect() }
    }

    pub fn to_sources(&self) -> Vec<Source> {
        let empty =
            |(name, role, _): (&str, Role, usize)| Source { name: name.into(), role, lexicon: Lexicon::default() };
        let mut sources: Vec<Source> = self.summary().into_iter().map(empty).collect();
        for (entry, &origin) in self.origins.iter().enumerate() {
            sources[usize::from(origin)].lexicon.entries.push(self.entry(entry));
        }
        sources
    }
}

pub fn clean(text: &mut Box<str>) {
    let cleaned = text::clean(text);
    if cleaned != **text {
        *text = cleaned.into();
    }
}

stored! {
    /// The vocabulary, sorted.
    #[derive(Default)]
    pub struct Words {
        words: Rows<u8>,
        counts: Vec<u64>,
    }
    valid if |all| all.words.len() == all.counts.len() && all.words.is_text()
}

impl Words {
    pub fn new(Vocabulary { mut words }: Vocabulary) -> Self {
        words.par_iter_mut().for_each(|(word, _)| clean(word));
        words.retain(|(word, _)| !word.is_empty());
        let words = tally(words);
        Self {
            words: words.iter().map(|word| word.0.as_bytes()).collect(),
            counts: words.iter().map(|word| word.1).collect(),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.counts.iter().enumerate().map(|(word, &count)| (self.words.text(word as u32), count))
    }

    pub fn keyed(&self, casing: &Casing) -> WordCounts {
        let mut words = Rows::with_capacity(self.words.len(), self.words.items().len());
        self.iter().for_each(|(word, _)| _ = words.push(casing.fold(word).encode_utf16()));
        WordCounts { words, counts: self.counts.iter().map(|&count| count.max(1)).collect() }
    }

    pub fn to_vocabulary(&self) -> Vocabulary {
        Vocabulary { words: self.iter().map(|(word, count)| (word.into(), count)).collect() }
    }
}

stored! {
    /// Running text, sentence by sentence. A source is empty where there was only target text.
    #[derive(Default)]
    pub struct Sentences {
        sources: Rows<u8>,
        targets: Rows<u8>,
    }
    valid if |all| all.sources.len() == all.targets.len() && all.sources.is_text() && all.targets.is_text()
}

impl Sentences {
    /// Keeps as many of the first pairs as [`Recipe::SENTENCE_BYTES`] allows.
    pub fn new(mut pairs: Vec<[Box<str>; 2]>) -> Self {
        pairs.par_iter_mut().flatten().for_each(clean);
        let (mut all, mut bytes) = (Self::default(), 0);
        for [source, target] in pairs.iter().filter(|[_, target]| !target.is_empty()) {
            bytes += source.len() + target.len();
            if bytes > Recipe::SENTENCE_BYTES {
                break;
            }
            all.sources.push_slice(source.as_bytes());
            all.targets.push_slice(target.as_bytes());
        }
        all
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources.numbers().map(|pair| (self.sources.text(pair), self.targets.text(pair)))
    }
}
