//! The model: the user's sources and all that was learned from them. It is shared between threads.

mod answer;
mod audit;
mod bare;
mod capitals;
mod context;
mod decisions;
mod engine;
mod entries;
mod examiner;
mod file;
mod formats;
mod infer;
mod keys;
mod known;
mod learned;
mod material;
mod meaning;
mod message;
mod punctuation;
mod reading;
mod recipe;
mod role;
mod shortcuts;
mod starting;
mod support;
mod train;

use std::io::Write;
use std::path::Path;
use std::sync::RwLock;
use std::sync::atomic::AtomicU64;

pub use audit::{Fault, Finding};
use capitals::Casings;
pub use decisions::Decision;
use decisions::Overlay;
use entries::Entries;
use file::Content;
pub use file::FORMAT_VERSION;
use infer::Origins;
use learned::Learned;
use material::Material;
pub use recipe::Recipe;
pub use role::{Role, Source};
use serde::Serialize;
pub use starting::train_starting_selector;
pub use support::Support;

use crate::measures::HeldOut;
use crate::progress::Progress;
use crate::store::stored;
use crate::text::Casing;
use crate::translation::Methods;
use crate::{Error, Lexicon, Result, Vocabulary};

stored! {
    /// What a model is built with, besides its data.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct BuildSettings {
        /// The source language's tag.
        pub source: String,
        /// The target language's tag.
        pub target: String,
        /// The most entries held out to train the selector. Fewer build faster and rank worse.
        pub held_out: usize,
        /// Methods to leave out, for speed or to see what they add.
        pub without: Methods,
    }
}

impl BuildSettings {
    /// The default for [`Self::held_out`].
    pub const HELD_OUT: usize = 24_000;

    /// The defaults for a language pair.
    pub fn new(source: &str, target: &str) -> Self {
        Self { source: source.into(), target: target.into(), held_out: Self::HELD_OUT, without: Methods::default() }
    }

    fn casings(&self) -> Casings {
        Casings { source: Casing::new(&self.source), target: Casing::new(&self.target) }
    }
}

/// What a model is made of, and how well it did on entries held out of its lexicon.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// Accuracy on single words. Null if there were too few to train on, so that a built-in ranking is used.
    pub held_out_words: Option<HeldOut>,
    /// The same for terms of several words.
    pub held_out_terms: Option<HeldOut>,
}

/// How much each of the selectors' features matters: its name and its share of their gain in training, greatest first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Importances {
    /// For single words. Empty if that selector is not trained.
    pub words: Vec<(String, f32)>,
    /// For terms.
    pub terms: Vec<(String, f32)>,
}

/// What a model file holds.
pub enum Opened {
    /// A model that is ready to use.
    Current(Box<Model>),
    /// A model of another release, which must be built again.
    Outdated {
        /// What it was built from.
        recipe: Recipe,
        /// The file's checksum.
        checksum: u64,
    },
}

impl Opened {
    fn of((content, checksum): (Content, u64)) -> Result<Self> {
        Ok(match content {
            Content::Whole(whole) => {
                whole.1.attach(whole.0.space.as_ref())?;
                Self::Current(Box::new(Model::new(whole.0, whole.1, checksum)))
            }
            Content::Outdated(recipe) => Self::Outdated { recipe, checksum },
        })
    }

    /// The model, built again if it must be.
    pub fn into_model(self, progress: &Progress) -> Result<Model> {
        match self {
            Self::Current(model) => Ok(*model),
            Self::Outdated { recipe, .. } => Model::from_recipe(recipe, progress),
        }
    }
}

/// Translates words for one language pair.
pub struct Model {
    material: Material,
    learned: Learned,
    checksum: u64,
    casings: Casings,
    origins: Origins,
    overlay: RwLock<Overlay>,
    revision: AtomicU64,
}

impl Model {
    /// Learns a model from one lexicon, as [`Self::from_recipe`] does.
    pub fn build(
        lexicon: Lexicon,
        vocabulary: Vocabulary,
        settings: &BuildSettings,
        progress: &Progress,
    ) -> Result<Self> {
        Self::from_recipe(Recipe::new(vec![lexicon.into()], vocabulary, settings.clone()), progress)
    }

    /// Learns a model, on rayon's current pool. The same input gives the same model on any number of threads.
    ///
    /// # Errors
    /// If there is no usable pair, or more than 1 GiB of text or 65,535 sources.
    pub fn from_recipe(recipe: Recipe, progress: &Progress) -> Result<Self> {
        let (material, forms) = recipe.into_material(progress)?;
        let learned = Learned::new(&material, forms, None, progress)?;
        progress.finish();
        let (_, checksum) = file::measure(&material, &learned);
        Ok(Self::new(material, learned, checksum))
    }

    fn new(material: Material, learned: Learned, checksum: u64) -> Self {
        let (casings, origins) =
            (material.settings.casings(), Origins::of(&material.pairs.summary(), learned.general.is_some()));
        let model =
            Self { material, learned, checksum, casings, origins, overlay: RwLock::default(), revision: 0.into() };
        Self { overlay: RwLock::new(model.first_overlay()), ..model }
    }

    /// Reads a model file into memory, so that the file may then change or go.
    ///
    /// # Errors
    /// If it cannot be read, or is damaged, cut short, of a later format or no model, or its encoder is missing; the
    /// message says which.
    pub fn open(path: &Path) -> Result<Opened> {
        let file = std::fs::File::open(path).map_err(Error::io(path))?;
        let metadata = file.metadata().map_err(Error::io(path))?;
        if !metadata.is_file() {
            return Err(Error::file(path, "a model must be a regular file"));
        }
        file::read(file, metadata.len(), path).and_then(Opened::of)
    }

    /// [Opens](Self::open) a model file. One of another release is built again from what it carries, which takes as long
    /// as building it did.
    pub fn load(path: &Path) -> Result<Self> {
        Self::open(path)?.into_model(&Progress::default())
    }

    /// Reads a model from the bytes of its file, as [`Self::load`] does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Opened::of(file::read(bytes, bytes.len() as u64, Path::new("model"))?)?.into_model(&Progress::default())
    }

    /// Writes the model file atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        crate::atomic::write(path, |out| self.write(out))
    }

    /// Writes the bytes of the model file.
    pub fn write(&self, out: &mut dyn Write) -> std::io::Result<()> {
        file::write(&self.material, &self.learned, out)
    }

    /// Identifies what this program learns. It uses a model file as it is only if that was written with the same.
    pub fn fingerprint() -> u64 {
        Learned::fingerprint()
    }

    /// The settings that it was built with.
    pub fn settings(&self) -> &BuildSettings {
        &self.material.settings
    }

    /// The source language's tag.
    pub fn source(&self) -> &str {
        &self.settings().source
    }

    /// The target language's tag.
    pub fn target(&self) -> &str {
        &self.settings().target
    }

    /// Identifies the model: two with one checksum and the same decisions give the same answers.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// A summary for users.
    pub fn info(&self) -> ModelInfo {
        ModelInfo {
            source: self.source().into(),
            target: self.target().into(),
            checksum: format!("{:016x}", self.checksum),
            pairs: self.material.pairs.len(),
            forms: self.learned.forms.len(),
            vocabulary: self.material.vocabulary.iter().len(),
            held_out_words: self.learned.accuracy.on_words,
            held_out_terms: self.learned.accuracy.on_terms,
        }
    }

    /// How much each feature matters to it.
    pub fn importances(&self) -> Importances {
        Importances { words: self.learned.engine.words.importances(), terms: self.learned.engine.terms.importances() }
    }

    /// All that the model was built from, with each source's entries sorted.
    pub fn recipe(&self) -> Recipe {
        (&self.material).into()
    }

    /// The entries of all its sources and its decisions, sorted.
    pub fn lexicon(&self) -> Lexicon {
        self.with_decisions(self.material.pairs.to_lexicon())
    }

    /// The vocabulary that the model was built from, sorted.
    pub fn vocabulary(&self) -> Vocabulary {
        self.material.vocabulary.to_vocabulary()
    }

    fn entries(&self) -> Entries<'_> {
        Entries { pairs: &self.material.pairs, index: &self.learned.forms }
    }
}
