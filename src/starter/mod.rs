//! The bundled German to English lexicon. Its data is GPL; `CREDITS.md` beside this file says whose it is.

use std::path::Path;

use crate::lexicon::{self, Input, ReadOptions};
use crate::model::BuildSettings;
use crate::progress::Progress;
use crate::{Model, Result, Vocabulary};

const LEXICON: &[u8] = include_bytes!("de-en.tsv.gz");
const VOCABULARY: &[u8] = include_bytes!("en.txt.gz");
/// Fewer than usual, so that the first start is quick.
const HELD_OUT: usize = 6_000;

/// Changes whenever the bundled data does.
pub fn fingerprint() -> u64 {
    crate::store::mix(crate::store::hash(LEXICON), crate::store::hash(VOCABULARY))
}

/// Builds the starter model, which takes some seconds.
pub fn build(progress: &Progress) -> Result<Model> {
    let (lexicon, _) =
        lexicon::read_input(Input::new(LEXICON, Path::new("de-en.tsv.gz"), None)?, &ReadOptions::new("de", "en"))?;
    let (mut lines, mut vocabulary) = (Input::new(VOCABULARY, Path::new("en.txt.gz"), None)?, Vocabulary::default());
    while let Some(word) = lines.next_line()? {
        vocabulary.words.push((word.into(), 1));
    }
    Model::build(lexicon, vocabulary, &BuildSettings { held_out: HELD_OUT, ..BuildSettings::new("de", "en") }, progress)
}
