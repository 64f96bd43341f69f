//! The vectors of the words that one build needs. It is made once, and no vector gives away a held-out word's translation.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::embedded::{Embedded, reduce};
use super::encoder::{Encoder, Prompt};
use super::lesson::{Example, Lesson};
use super::space::Space;
use super::vectors::{Projection, Vectors};
use crate::Result;
use crate::progress::Progress;
use crate::store::hash;
use crate::text::{self, Symbol};

/// The most that an encoder embeds of the vocabulary, of the lexicon's other target words, and of its source words.
const LISTED: usize = 120_000;
const USED: usize = 40_000;
const SOURCES: usize = 30_000;
/// The least share of the source vectors that must be of unknown words.
const LEAST_UNKNOWN: f32 = 0.05;

/// Distinct keys, the most wanted first.
pub struct Wanted {
    /// The lexicon's words.
    pub sources: Vec<Vec<Symbol>>,
    pub targets: Vec<Vec<Symbol>>,
    /// Target words that were not taken from the lexicon.
    pub listed: Vec<Vec<Symbol>>,
    /// The lexicon's words that change when translated, in any order.
    pub changed: Vec<Example>,
}

pub struct Survey<'a> {
    pub(super) space: &'a Space,
    pub(super) source: Cow<'a, Vectors>,
    pub(super) target: Cow<'a, Vectors>,
    /// By target word, whether it would be there if the lexicon lacked it.
    pub(super) is_listed: Vec<bool>,
    /// Takes an encoder's vector to its place here.
    pub(super) reduction: Option<Projection>,
    /// What the encoder is to read other source words with.
    pub(super) prompt: Prompt,
    /// Whether it has vectors for enough words that the lexicon lacks to be of use. Those of the lexicon's own text
    /// have not, and held-out words, which do have theirs, would teach the selector to rely on them.
    pub is_telling: bool,
}

impl<'a> Survey<'a> {
    /// Only a space with an encoder asks what is `wanted`, and only one without for the fingerprints of the `known` forms.
    pub fn new(
        space: &'a Space,
        wanted: impl FnOnce(&Encoder) -> Result<Wanted>,
        known: impl FnOnce() -> FxHashSet<u64>,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(encoder) = space.open()? else {
            let (source, target) = (Cow::Borrowed(&space.0.source), Cow::Borrowed(&space.0.target));
            let (is_listed, known) = (vec![true; target.len()], known());
            let words = || source.words.iter().filter(|word| !text::is_copied(&text::string(word)));
            let unknown = words().filter(|word| !known.contains(&hash(word))).count();
            let is_telling = unknown as f32 > LEAST_UNKNOWN * words().count() as f32;
            if !is_telling {
                tracing::warn!(
                    "the lexicon has nearly every source word that has a vector, so the vectors will not translate; give more text"
                );
            }
            return Ok(Self {
                space,
                source,
                target,
                is_listed,
                reduction: None,
                prompt: Prompt::default(),
                is_telling,
            });
        };
        let Wanted { mut sources, mut targets, mut listed, mut changed } = wanted(encoder)?;
        listed.truncate(LISTED);
        let ranks: FxHashMap<u64, usize> = listed.iter().map(|word| hash(word)).zip(0..).collect();
        targets.retain(|word| !ranks.contains_key(&hash(word)));
        targets.truncate(USED);
        targets.append(&mut listed);
        sources.truncate(SOURCES);
        sources.sort_unstable();
        targets.sort_unstable();
        let ranks: Vec<Option<usize>> = targets.iter().map(|word| ranks.get(&hash(word)).copied()).collect();
        let targets = Embedded::new(encoder.embed_kept(&strings(&targets), progress)?, targets, encoder);

        changed.retain(|example| sources.binary_search(&example.word).is_ok());
        let lesson = Lesson::new(changed, &targets, &ranks);
        let (prompt, directions) = encoder.embed_tuned(&strings(&sources), lesson.as_ref(), progress)?;
        let (reduction, [source, target]) = reduce([Embedded::new(directions, sources, encoder), targets]);
        let (source, target, is_listed) =
            (Cow::Owned(source), Cow::Owned(target), ranks.iter().map(Option::is_some).collect());
        Ok(Self { space, source, target, is_listed, reduction: Some(reduction), prompt, is_telling: true })
    }
}

fn strings(keys: &[Vec<Symbol>]) -> Vec<String> {
    keys.iter().map(|key| text::string(key)).collect()
}
