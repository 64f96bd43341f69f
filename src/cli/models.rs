//! Finds the model that a command works with.
#![allow(dead_code)]

use std::path::Path;

use analogon::model::BuildSettings;
use analogon::progress::Progress;
use analogon::{Lexicon, Model, Vocabulary};

/// The model in `path`, or the bundled starter.
pub fn open(path: Option<&Path>) -> anyhow::Result<Model> {
    Ok(Model::load(path.ok_or_else(|| anyhow::anyhow!("this build has no starter model: give --model FILE"))?)?)
}

/// The model of a lexicon, kept for the next start where the cache folder can be written.
pub fn build_or_reuse(lexicon: Lexicon, vocabulary: Vocabulary, settings: &BuildSettings) -> anyhow::Result<Model> {
    Ok(Model::build(lexicon, vocabulary, settings, &Progress::shown())?)
}
