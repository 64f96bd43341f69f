//! Finds and loads the encoder that a user names or a model pins, and embeds with it.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::hub::Repository;
use super::network::{BATCH, Network};
use super::tuning::Tuning;
use super::{Pin, kept};
use crate::meaning::dense::Dense;
use crate::meaning::lesson::Lesson;
use crate::progress::Progress;
use crate::store::hash;
use crate::{Error, Result};

/// Names a folder to use in place of the one that a model pins.
const OVERRIDE: &str = "ANALOGON_ENCODER";
/// Words that are embedded between two writes to the cache.
const CHECKPOINT: usize = 200 * BATCH;

pub struct Encoder(Network);

impl Encoder {
    pub fn obtain(name: &str, progress: &Progress) -> Result<(Pin, Self)> {
        let (name, revision, folder) = if Path::new(name).is_dir() {
            let folder = std::path::absolute(name).map_err(Error::io(name.as_ref()))?;
            (folder.to_string_lossy().into(), None, folder)
        } else {
            let (name, revision) = name.split_once('@').unwrap_or((name, "main"));
            let repository = Repository::new(name)?;
            let commit = repository.fetch(revision, progress)?;
            (name.into(), Some(commit.clone()), repository.snapshot(&commit))
        };
        progress.stage("Loading the encoder", 1);
        let network = Network::open(&folder)?;
        Ok((Pin { name, revision, checksum: network.checksum }, Self(network)))
    }

    pub fn open(pin: &Pin) -> Result<Self> {
        let given = std::env::var_os(OVERRIDE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let (folder, cure) = match (given, &pin.revision) {
            (Some(folder), _) => (folder, String::new()),
            (None, None) => (pin.name.clone().into(), String::new()),
            (None, Some(commit)) => (
                Repository::new(&pin.name)?.snapshot(commit),
                format!("get it with `analogon neighbours fetch {pin}`, or "),
            ),
        };
        let refusal = |problem: String| {
            Error::Invalid(format!(
                "the model needs the encoder {pin}, but {problem}; {cure}set {OVERRIDE} to its folder"
            ))
        };
        if !folder.is_dir() {
            return Err(refusal(format!("there is no folder {}", folder.display())));
        }
        let network = Network::open(&folder).map_err(|error| refusal(format!("that cannot be loaded ({error})")))?;
        if network.checksum != pin.checksum {
            return Err(refusal(format!("the files in {} are not those that it was built with", folder.display())));
        }
        Ok(Self(network))
    }

    pub fn width(&self) -> usize {
        self.0.width()
    }

    /// The whole words among its tokens, in the order of their numbers, which is roughly that of their frequency.
    pub fn words(&self) -> Vec<String> {
        self.0.words()
    }

    /// For a build, and so on all threads.
    fn best_known(&self, keys: &[String]) -> Result<Vec<String>> {
        keys.par_iter().map(|key| self.0.best_known(key)).collect()
    }

    pub fn embed(&self, keys: &[String], prompt: &[f32]) -> Result<Dense> {
        self.0.embed(&keys.iter().map(|key| self.0.best_known(key)).collect::<Result<Vec<_>>>()?, prompt)
    }

    /// A prompt for the language of some keys: those of the `lesson`, if there is one.
    pub fn prompt(&self, keys: &[String], lesson: Option<&Lesson>, progress: &Progress) -> Result<Vec<f32>> {
        let words = self.best_known(keys)?;
        let mut tuning = Tuning::start(&self.0, &words)?;
        lesson.map(|lesson| tuning.train(&words, lesson, progress)).transpose()?;
        Ok(tuning.prompt)
    }

    fn directions(&self, texts: &[String], prompt: &[f32], progress: &Progress) -> Result<Vec<Vec<i8>>> {
        let embed = |batch: &[String]| {
            let vectors = self.0.embed(batch, prompt)?;
            progress.advance(batch.len());
            Ok(vectors.rows().map(kept::direction).collect())
        };
        Ok(texts.par_chunks(BATCH).map(embed).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// The direction of each key's vector, on all threads.
    pub fn embed_all(&self, keys: &[String], prompt: &[f32], progress: &Progress) -> Result<Vec<Vec<i8>>> {
        progress.stage(format!("Embedding {} source words", keys.len()), keys.len());
        self.directions(&self.best_known(keys)?, prompt, progress)
    }

    /// The same with no prompt, and so through the cache.
    pub fn embed_kept(&self, keys: &[String], progress: &Progress) -> Result<Vec<Vec<i8>>> {
        let texts = self.best_known(keys)?;
        let key = |text: &String| hash(text.as_bytes());
        let path =
            crate::cache::folder().map(|folder| folder.join(format!("encoded-{:016x}.vectors", self.0.checksum)));
        let mut missing: FxHashSet<u64> = texts.iter().map(key).collect();
        let read = |path: &PathBuf| kept::read(path, self.width(), |word| missing.contains(&word));
        let mut found = path.as_ref().map(read).unwrap_or_default();
        let is_due = |text: &&String| !found.contains_key(&key(text)) && missing.remove(&key(text));
        let due: Vec<String> = texts.iter().filter(is_due).cloned().collect();

        progress.stage(format!("Embedding {} target words", due.len()), due.len());
        for some in due.chunks(CHECKPOINT) {
            let new: Vec<_> = some.iter().map(key).zip(self.directions(some, &[], progress)?).collect();
            let keep = |path: &PathBuf| {
                crate::cache::create(path.parent()?).and_then(|()| kept::append(path, self.width(), &new)).err()
            };
            if let Some(error) = path.as_ref().and_then(keep) {
                tracing::warn!("the vectors are not kept for the next build ({error}); set ANALOGON_CACHE_DIR");
            }
            found.extend(new);
        }
        Ok(texts.iter().map(|text| found[&key(text)].clone()).collect())
    }
}
