//! Weighted translation pairs, the target language's vocabulary, and the files that they come in.
//!
//! Readers stream, and keep the case of the text. Every row ends up as a pair or in the [`Report`].
//! Text comes from an [`Input`], goes to the reader of one of the `formats` or of a `table`, and all pairs pass
//! through one `sink`.

mod concept;
mod folder;
mod format;
pub(crate) mod formats;
pub(crate) mod input;
pub(crate) mod language;
mod options;
mod read;
mod report;
pub mod review;
mod running_text;
pub(crate) mod sink;
pub(crate) mod table;
mod vocabulary;
mod word_list;
mod write;

pub use format::Format;
pub use input::{Encoding, Input};
pub use options::ReadOptions;
pub use read::{read, read_folder_segments, read_input, read_segments};
pub use report::{FileReport, FolderReport, InputReport, Report, Skip};
pub(crate) use running_text::running_words;
pub use running_text::{count_words, read_running_text};
use rustc_hash::FxHashSet;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};
pub use vocabulary::read_vocabulary;
pub use word_list::WordList;
pub use write::{write, write_csv, write_tbx, write_tmx, write_vocabulary};

/// How far an entry can be trusted.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    VariantArray,
    EnumMessage,
    EnumString,
    IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Standing {
    /// Somebody vouches for it. Its weight only ranks it among the word's translations.
    #[default]
    Attested,
    /// A word aligner found it. Its weight counts links or, below 1, is a probability.
    Aligned,
    /// `enrich` proposed it and nobody has reviewed it. Its weight is the confidence it had.
    Unreviewed,
    /// Somebody ruled it out: this target is never offered for this source.
    Forbidden,
}

impl Standing {
    /// The name used in the fourth column of a plain lexicon.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn named(name: &str) -> Option<Self> {
        name.parse().ok()
    }
}

/// A source form and one of its translations.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The source word or term, in the case it was written in.
    pub source: Box<str>,
    /// Its translation, likewise.
    pub target: Box<str>,
    /// Positive and finite; 1 where the file gives none.
    pub weight: f32,
    /// What the weight means.
    pub standing: Standing,
}

impl Entry {
    /// An attested entry of weight 1.
    pub fn new(source: &str, target: &str) -> Self {
        Self { source: source.into(), target: target.into(), weight: 1.0, standing: Standing::Attested }
    }
}

/// Translation pairs. Among a word's translations of equal weight, the earlier ranks first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    /// The pairs. Building a model cleans their text and adds up the weights of repeats.
    pub entries: Vec<Entry>,
}

impl Lexicon {
    /// Whether the target `vocabulary` fits the sources and plainly does not fit the targets.
    pub fn looks_reversed(&self, vocabulary: &Vocabulary) -> bool {
        let is_telling =
            |entry: &&Entry| entry.source != entry.target && !entry.source.contains(' ') && !entry.target.contains(' ');
        let sample = self.entries.iter().step_by(1 + self.entries.len() / 2000).filter(is_telling);
        let sample: Vec<_> =
            sample.map(|entry| [&entry.source, &entry.target].map(|side| side.to_lowercase())).collect();
        let mut unmet: FxHashSet<_> = sample.iter().flatten().map(String::as_str).collect();
        vocabulary.words.iter().for_each(|word| _ = unmet.remove(&*word.0));
        let [sources, targets] = [0, 1].map(|side| sample.iter().filter(|pair| !unmet.contains(&*pair[side])).count());
        sample.len() >= 100 && 5 * sources > 4 * sample.len() && 2 * targets < sample.len()
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Lexicon {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        Self { entries: pairs.into_iter().map(|(source, target)| Entry::new(source, target)).collect() }
    }
}

/// Words of the target language with their counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    /// The words, in the case they were written in. Building a model adds up repeats.
    pub words: Vec<(Box<str>, u64)>,
}
