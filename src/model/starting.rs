//! Gathers the examples of many lexicons, to train the starting selector on.

use std::path::Path;
use std::sync::Mutex;

use super::Recipe;
use super::learned::Learned;
use crate::Result;
use crate::progress::Progress;
use crate::select::{Examples, Starting};

pub type Harvest = Mutex<Examples>;

/// Trains the selector that small lexicons start from, and writes the file that the crate bundles.
pub fn train_starting_selector(recipes: Vec<Recipe>, output: &Path, progress: &Progress) -> Result<()> {
    let (harvest, quiet) = (Harvest::default(), Progress::default());
    progress.stage("Translating held-out entries", recipes.len());
    for recipe in recipes {
        let (material, forms) = recipe.into_material(&quiet)?;
        Learned::new(&material, forms, Some(&harvest), &quiet)?;
        progress.advance(1);
    }
    let examples = harvest.into_inner().expect("a panic would have come through");
    crate::atomic::write(output, |out| Starting::train(examples, out, progress))
}
