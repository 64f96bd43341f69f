//! The immutable model that answers queries. So far it knows its own entries only.

use std::path::Path;

use serde::Serialize;
use utoipa::ToSchema;

use crate::lexicon::Entry;
use crate::progress::Progress;
use crate::text::{self, Casing};
use crate::translation::{Candidate, Method, Status};
use crate::{Deadline, Error, Lexicon, Options, Result, Translation, Vocabulary};

/// What a model is built with, besides its data.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildSettings {
    /// The source language's tag.
    pub source: String,
    /// The target language's tag.
    pub target: String,
}

impl BuildSettings {
    /// The defaults for a language pair.
    pub fn new(source: &str, target: &str) -> Self {
        Self { source: source.into(), target: target.into() }
    }
}

/// What a model is made of, and how well it did on words held out of its lexicon.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ModelInfo {
    /// The source language's tag.
    pub source: String,
    /// The target language's tag.
    pub target: String,
    /// The model file's checksum, in hexadecimal.
    pub checksum: String,
    /// Translation pairs.
    pub pairs: usize,
    /// Distinct source forms.
    pub forms: usize,
    /// Words in the vocabulary.
    pub vocabulary: usize,
}

/// A lexicon and all that was learned from it.
pub struct Model {
    settings: BuildSettings,
    pairs: Vec<(String, String)>,
    checksum: u64,
}

impl Model {
    /// Learns a model, on rayon's current pool.
    pub fn build(
        lexicon: Lexicon,
        _vocabulary: Vocabulary,
        settings: &BuildSettings,
        _progress: &Progress,
    ) -> Result<Self> {
        let casing = Casing::new(&settings.source);
        let mut pairs: Vec<_> = lexicon.entries.iter().map(|e| (casing.key(&e.source), e.target.to_string())).collect();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        let checksum = xxhash_rust::xxh3::xxh3_64(format!("{settings:?}{pairs:?}").as_bytes());
        Ok(Self { settings: settings.clone(), pairs, checksum })
    }

    /// Reads a model file into memory, so that the file may then change or go.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        let (source, target, pairs, checksum) = serde_json::from_slice(&bytes).map_err(|e| Error::file(path, e))?;
        Ok(Self { settings: BuildSettings { source, target }, pairs, checksum })
    }

    /// Writes the model file atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        crate::atomic::write(path, |out| {
            Ok(serde_json::to_writer(out, &(self.source(), self.target(), &self.pairs, self.checksum))?)
        })
    }

    /// The source language's tag.
    pub fn source(&self) -> &str {
        &self.settings.source
    }

    /// The target language's tag.
    pub fn target(&self) -> &str {
        &self.settings.target
    }

    /// Identifies the model: two with one checksum give the same answers.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// A summary for users.
    pub fn info(&self) -> ModelInfo {
        ModelInfo {
            source: self.source().into(),
            target: self.target().into(),
            checksum: format!("{:016x}", self.checksum),
            pairs: self.pairs.len(),
            forms: self.pairs.chunk_by(|a, b| a.0 == b.0).count(),
            vocabulary: 0,
        }
    }

    /// The lexicon that the model was built from.
    pub fn lexicon(&self) -> Lexicon {
        Lexicon { entries: self.pairs.iter().map(|(s, t)| Entry::new(s, t)).collect() }
    }

    /// The vocabulary that the model was built from.
    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary::default()
    }

    /// Whether the lexicon has `word`, in any case.
    pub fn knows(&self, word: &str) -> bool {
        let key = Casing::new(self.source()).key(word);
        self.pairs.binary_search_by(|pair| pair.0.cmp(&key)).is_ok()
    }

    /// Translates a word or a term, with buffers that belong to the calling thread.
    pub fn translate(&self, word: &str, options: &Options, deadline: &Deadline) -> Translation {
        let key = Casing::new(self.source()).key(word);
        let sure =
            |text: &str, method| Candidate { text: text.into(), confidence: 1.0, method, evidence: Default::default() };
        if key.is_empty() || key.chars().count() > options.max_characters {
            return Translation::invalid(word, format!("a word has 1 to {} characters", options.max_characters));
        }
        let known =
            self.pairs[self.pairs.partition_point(|pair| pair.0 < key)..].iter().take_while(|pair| pair.0 == key);
        let candidates: Vec<_> = known.take(options.top).map(|pair| sure(&pair.1, Method::Lexicon)).collect();
        if !candidates.is_empty() {
            Translation { candidates, ..Translation::empty(word, Status::Known) }
        } else if text::is_copied(word) {
            Translation { candidates: vec![sure(word, Method::Copy)], ..Translation::empty(word, Status::Copied) }
        } else {
            Translation::empty(word, if deadline.passed() { Status::Timeout } else { Status::Silent })
        }
    }
}
