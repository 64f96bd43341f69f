//! Weighted translation pairs, and the target language's vocabulary.

/// How far an entry can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// Somebody vouches for it. Its weight only ranks it among the word's translations.
    #[default]
    Attested,
    /// A word aligner found it. Its weight counts links or, below 1, is a probability.
    Aligned,
    /// `enrich` proposed it and nobody has reviewed it. Its weight is the confidence it had.
    Unreviewed,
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
