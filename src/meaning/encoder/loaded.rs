//! Finds and loads the encoder that a user names or a model pins, and embeds with it.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::hub::Repository;
use super::network::{BATCH, Network};
use super::{Kind, Pin, Prompt, kept, tuning, words};
use crate::meaning::dense::Dense;
use crate::meaning::lesson::{LEAST_TUNED, Lesson, course_without};
use crate::progress::Progress;
use crate::store::hash;
use crate::{Error, Result, text};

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

    /// Its own words in the language of those that are `Known`, the commonest first.
    pub fn words_like(&self, kind: impl Fn(&str) -> Kind + Sync) -> Result<Vec<String>> {
        words::like(&self.0, kind)
    }

    pub fn embed(&self, keys: &[String], prompt: &Prompt) -> Result<Dense> {
        self.0.embed(keys, prompt)
    }

    /// A prompt for the language of some keys, and the direction of each key's vector by a prompt that was not trained on it.
    pub fn embed_tuned(
        &self,
        keys: &[String],
        lesson: Option<&Lesson>,
        progress: &Progress,
    ) -> Result<(Prompt, Vec<Vec<i8>>)> {
        let (prompt, by_course) = match lesson {
            Some(lesson) => tuning::train(&self.0, lesson, progress)?,
            None if keys.len() < LEAST_TUNED => Default::default(),
            None => (tuning::start(&self.0, keys)?.0, Vec::new()),
        };
        progress.stage(format!("Embedding {} source words", keys.len()), keys.len());
        let mut directions = vec![Vec::new(); keys.len()];
        for course in 0..2 {
            let is_left_out = |(key, _): &(&String, _)| course_without(&text::symbols(key)) == course;
            let (keys, places): (Vec<&String>, Vec<_>) = keys.iter().zip(&mut directions).filter(is_left_out).unzip();
            let keys: Vec<String> = keys.into_iter().cloned().collect();
            let found = self.directions(&keys, by_course.get(course).unwrap_or(&prompt), progress)?;
            places.into_iter().zip(found).for_each(|(place, direction)| *place = direction);
        }
        Ok((prompt, directions))
    }

    fn directions(&self, texts: &[String], prompt: &Prompt, progress: &Progress) -> Result<Vec<Vec<i8>>> {
        let embed = |batch: &[String]| {
            let vectors = self.0.embed(batch, prompt)?;
            progress.advance(batch.len());
            Ok(vectors.rows().map(kept::direction).collect())
        };
        Ok(texts.par_chunks(BATCH).map(embed).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// The direction of each text's vector with no prompt, through the cache.
    pub fn embed_kept(&self, texts: &[String], progress: &Progress) -> Result<Vec<Vec<i8>>> {
        let key = |text: &String| hash(text.as_bytes());
        let path =
            crate::cache::folder().map(|folder| folder.join(format!("embedded-{:016x}.vectors", self.0.checksum)));
        let mut missing: FxHashSet<u64> = texts.iter().map(key).collect();
        let read = |path: &PathBuf| kept::read(path, self.width(), |word| missing.contains(&word));
        let mut found = path.as_ref().map(read).unwrap_or_default();
        let is_due = |text: &&String| !found.contains_key(&key(text)) && missing.remove(&key(text));
        let due: Vec<String> = texts.iter().filter(is_due).cloned().collect();

        progress.stage(format!("Embedding {} target words", due.len()), due.len());
        for some in due.chunks(CHECKPOINT) {
            let new: Vec<_> = some.iter().map(key).zip(self.directions(some, &Prompt::default(), progress)?).collect();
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
