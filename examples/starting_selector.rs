//! Trains the starting selector on the lexicons that `scripts/starting_selector.py` has made.
//!
//! Each argument after the output file is `SOURCE,TARGET,ROLE=FILE,…`, where a role may also be `vocabulary` or `encoder`.

use std::path::Path;

use analogon::lexicon::{self, ReadOptions};
use analogon::meaning::Space;
use analogon::model::{BuildSettings, Recipe, Role, Source, train_starting_selector};
use analogon::progress::Progress;
use anyhow::Context;
use strum::VariantArray;

/// So that no lexicon outweighs the others.
const HELD_OUT: usize = 1_500;

fn recipe(argument: &str) -> anyhow::Result<Recipe> {
    let [source, target, inputs @ ..] = &argument.split(',').collect::<Vec<_>>()[..] else {
        anyhow::bail!("no languages")
    };
    let settings = BuildSettings { held_out: HELD_OUT, ..BuildSettings::new(source, target) };
    let (mut recipe, options) =
        (Recipe::new(Vec::new(), Default::default(), settings), ReadOptions::new(source, target));
    for input in inputs {
        let (role, path) = input.split_once('=').context("an input has no role")?;
        match Role::VARIANTS.iter().find(|known| known.name() == role) {
            Some(&role) => {
                recipe.sources.push(Source { name: String::new(), role, lexicon: lexicon::read(&[path], &options)?.0 })
            }
            None if role == "encoder" => recipe.space = Some(Space::of_encoder(path, &Progress::default())?),
            None => recipe.vocabulary = lexicon::read_vocabulary(Path::new(path), &options)?.0,
        }
    }
    Ok(recipe)
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let output = arguments.next().context("name the output file")?;
    let recipes = arguments.map(|argument| recipe(&argument).context(argument)).collect::<anyhow::Result<_>>()?;
    Ok(train_starting_selector(recipes, Path::new(&output), &Progress::shown())?)
}
