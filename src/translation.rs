//! What is asked of a model and what it answers, in the shape that the HTTP API sends.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use crate::store::stored;

/// How to translate a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The most candidates to give.
    pub top: usize,
    /// Candidates of lower confidence are left out.
    pub min_confidence: f32,
    /// Whether candidates carry their evidence.
    pub explain: bool,
    /// A longer word or term is invalid.
    pub max_characters: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 5, min_confidence: 0.0, explain: false, max_characters: 256 }
    }
}

/// A word or term, and what is known of the sentence that it stands in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a word, or an object with `word` and `context`")]
pub struct Question {
    /// What to translate.
    pub word: String,
    /// Its sentence, which has the word or a [gap](Self::GAP) in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// The translation so far, with a gap for the word.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_context: Option<String>,
}

impl Question {
    /// Marks the word's place in a sentence.
    pub const GAP: &str = "___";
    /// The most characters in a context.
    pub const LONGEST_CONTEXT: usize = 4096;

    /// For a word that was met in running text, of which nothing else is known.
    pub fn in_text(word: &str) -> Self {
        Self { context: Some(Self::GAP.into()), ..word.into() }
    }

    /// Whether it has a sentence in either language.
    pub fn has_context(&self) -> bool {
        [&self.context, &self.target_context].into_iter().flatten().any(|sentence| !sentence.trim().is_empty())
    }
}

impl<T: Into<String>> From<T> for Question {
    fn from(word: T) -> Self {
        Self { word: word.into(), context: None, target_context: None }
    }
}

/// The answer for one word or term.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    /// The word as it was asked.
    pub word: String,
    /// Where the candidates come from, or why there are none.
    pub status: Status,
    /// Whether the deadline cut the work short, so that the candidates are the best so far.
    pub partial: bool,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Why the word is invalid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Translation {
    /// An answer with no candidate.
    pub fn empty(word: &str, status: Status) -> Self {
        Self { word: word.into(), status, partial: status == Status::Timeout, candidates: Vec::new(), error: None }
    }

    /// Keeps the candidates that `options` ask for. If none is left, the status says so.
    pub(crate) fn trim(&mut self, options: &Options) {
        self.candidates.retain(|candidate| candidate.confidence >= options.min_confidence);
        self.candidates.truncate(options.top);
        self.status = match self.status {
            Status::Inferred if self.candidates.is_empty() && self.partial => Status::Timeout,
            Status::Inferred | Status::Copied if self.candidates.is_empty() => Status::Silent,
            status => status,
        };
    }

    /// The answer for a word that cannot be translated, with the reason.
    pub fn invalid(word: &str, error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..Self::empty(word, Status::Invalid) }
    }
}

/// Where an answer comes from, or why there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The lexicon has the word.
    Known,
    /// The candidates were worked out from other entries.
    Inferred,
    /// A number, a URL or punctuation.
    Copied,
    /// Nothing to offer.
    Silent,
    /// Nothing was found in time.
    Timeout,
    /// Empty or too long.
    Invalid,
}

impl Status {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The main origin of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray, IntoStaticStr, EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// An entry for the word itself.
    Lexicon,
    /// Formal analogy with three entries, in one step or two.
    Analogy,
    /// The translations of the word's parts.
    Compound,
    /// The word respelled as the lexicon respells others.
    Spelling,
    /// The translations of a term's words and phrases.
    Phrase,
    /// The translation of a similar known word, or a similar word of the vocabulary.
    Neighbour,
    /// The word itself.
    Copy,
    /// A word that lies close to it in the model's meaning space, or the translation of one.
    Meaning,
}

impl Method {
    /// The name used in JSON and TSV.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

stored! {
    /// A set of methods. The default is empty.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Methods {
        bits: u32,
    }
}

impl Methods {
    /// Whether `method` is one of them.
    pub fn contains(self, method: Method) -> bool {
        self.bits >> method as u32 & 1 == 1
    }

    pub(crate) fn with(self, method: Method) -> Self {
        Self { bits: self.bits | 1 << method as u32 }
    }
}

impl FromIterator<Method> for Methods {
    fn from_iter<I: IntoIterator<Item = Method>>(methods: I) -> Self {
        Self { bits: methods.into_iter().fold(0, |bits, method| bits | 1 << method as u32) }
    }
}

/// One proposed translation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The translation, in the case that suits the word.
    pub text: String,
    /// The probability that it is a right translation.
    pub confidence: f32,
    /// Its main origin.
    pub method: Method,
    /// The name of the source that it rests on most.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// What the word before the gap in a target context must become, as *a* must become *an*.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preceded_by: Option<String>,
    /// Why it is proposed. Empty unless asked for.
    #[serde(flatten)]
    pub evidence: Evidence,
}

impl Candidate {
    /// One with no origin and no evidence.
    pub fn new(text: impl Into<String>, confidence: f32, method: Method) -> Self {
        Self { text: text.into(), confidence, method, origin: None, preceded_by: None, evidence: Evidence::default() }
    }
}

/// What supports a candidate. All text is in lexicon-key form, and empty fields are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// Up to three analogies whose first three terms on each side are lexicon pairs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub analogies: Vec<Analogy>,
    /// Two analogies in a row: the first infers the pair that the second uses as its third.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Analogy>,
    /// The parts of a compound or term with their translations, in the order of the translation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Pair>,
    /// The character units by which the word was respelled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<Pair>,
    /// The lexicon entries that were drawn on, such as that of a similar word.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<Pair>,
    /// The words close in meaning that it was found through: target words, or the sources of `entries`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub neighbours: Vec<Neighbour>,
}

impl Evidence {
    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let analogies = self.analogies.iter_mut().chain(&mut self.steps);
        let pairs = self.parts.iter_mut().chain(&mut self.units).chain(&mut self.entries);
        let terms = analogies.flat_map(|analogy| analogy.source.iter_mut().chain(&mut analogy.target));
        terms.chain(pairs.flat_map(|pair| [&mut pair.source, &mut pair.target]))
    }
}

/// One line: `x : y = z : t ⇒ x' : y' = z' : t'` for each analogy, then the other kinds by name.
impl std::fmt::Display for Evidence {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let side = |[x, y, z, t]: &[String; 4]| format!("{x} : {y} = {z} : {t}");
        let analogy = |analogy: &Analogy| format!("{} ⇒ {}", side(&analogy.source), side(&analogy.target));
        let pairs = |pairs: &[Pair]| {
            pairs.iter().map(|pair| format!("{} → {}", pair.source, pair.target)).collect::<Vec<_>>().join(", ")
        };
        let steps = self.steps.iter().map(analogy).collect::<Vec<_>>().join(", then ");
        let named = [
            ("steps", steps),
            ("parts", pairs(&self.parts)),
            ("spelling", pairs(&self.units)),
            ("entries", pairs(&self.entries)),
            ("meaning", self.neighbours.iter().map(Neighbour::to_string).collect::<Vec<_>>().join(", ")),
        ];
        let named = named.into_iter().filter(|kind| !kind.1.is_empty()).map(|(name, shown)| format!("{name}: {shown}"));
        out.write_str(&self.analogies.iter().map(analogy).chain(named).collect::<Vec<_>>().join("; "))
    }
}

/// `x : y = z : t` in both languages, where `t` is the word and its candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analogy {
    /// The four source forms.
    pub source: [String; 4],
    /// Their translations.
    pub target: [String; 4],
}

/// A word that is close to another in meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbour {
    /// Its key.
    pub word: String,
    /// How close it is, up to 1.
    pub similarity: f32,
    /// Where a corpus has both words, with `•` in their place. Empty unless the space was learned from text.
    pub contexts: Vec<String>,
}

impl Neighbour {
    pub(crate) fn new(word: String, similarity: f32, contexts: Vec<String>) -> Self {
        Self { word, similarity: (similarity.clamp(-1.0, 1.0) * 1e4).round() / 1e4, contexts }
    }
}

/// `stool 0.61 (sit on •; wooden •)`
impl std::fmt::Display for Neighbour {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {:.2}", self.word, self.similarity)?;
        if self.contexts.is_empty() { Ok(()) } else { write!(out, " ({})", self.contexts.join("; ")) }
    }
}

/// A piece of source text and what it became.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The source text.
    pub source: String,
    /// The target text.
    pub target: String,
}

impl Pair {
    /// Copies both sides.
    pub fn new(source: &str, target: &str) -> Self {
        Self { source: source.into(), target: target.into() }
    }
}
