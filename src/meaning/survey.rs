//! The vectors of the words that one build needs. It is made once, and knows no translation of a word that may be held out.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::embedded::{Embedded, reduce};
use super::lesson::{Example, LEAST_TUNED, Lesson, Reserved, reserve};
use super::space::Space;
use super::vectors::{Projection, Vectors};
use crate::Result;
use crate::progress::Progress;
use crate::store::hash;
use crate::text::{self, Symbol};

/// The most that an encoder embeds of the vocabulary, of the lexicon's other target words, and of its source words.
const LISTED: usize = 60_000;
const USED: usize = 40_000;
const SOURCES: usize = 30_000;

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
    /// What the encoder read the source words with.
    pub(super) prompt: Vec<f32>,
    pub reserved: Reserved,
}

impl<'a> Survey<'a> {
    /// Only a space with an encoder asks what is `wanted`, and offers the encoder's own words for that.
    pub fn new(
        space: &'a Space,
        wanted: impl FnOnce(&dyn Fn() -> Vec<String>) -> Wanted,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(encoder) = space.open()? else {
            let (source, target) = (Cow::Borrowed(&space.0.source), Cow::Borrowed(&space.0.target));
            let is_listed = vec![true; target.len()];
            return Ok(Self {
                space,
                source,
                target,
                is_listed,
                reduction: None,
                prompt: Vec::new(),
                reserved: Reserved::default(),
            });
        };
        let Wanted { mut sources, mut targets, mut listed, changed } = wanted(&|| encoder.words());
        listed.truncate(LISTED);
        let ranks: FxHashMap<u64, usize> = listed.iter().map(|word| hash(word)).zip(0..).collect();
        targets.retain(|word| !ranks.contains_key(&hash(word)));
        targets.truncate(USED);
        targets.append(&mut listed);
        sources.truncate(SOURCES);
        sources.sort_unstable();
        targets.sort_unstable();
        let ranks: Vec<Option<usize>> = targets.iter().map(|word| ranks.get(&hash(word)).copied()).collect();
        let targets = Embedded::new(encoder.embed_kept(&strings(targets.iter()), progress)?, targets, encoder);

        let (examples, reserved) = reserve(changed, &targets.words);
        let prompt = match examples.len() {
            0 if sources.len() < LEAST_TUNED => Vec::new(),
            0 => encoder.prompt(&strings(sources.iter()), None, progress)?,
            _ => {
                let words = strings(examples.iter().map(|example| &example.word));
                encoder.prompt(&words, Some(&Lesson::new(&examples, &targets, &ranks)), progress)?
            }
        };
        let (reduction, [source, target]) = reduce([
            Embedded::new(encoder.embed_all(&strings(sources.iter()), &prompt, progress)?, sources, encoder),
            targets,
        ]);
        let (source, target, is_listed) =
            (Cow::Owned(source), Cow::Owned(target), ranks.iter().map(Option::is_some).collect());
        Ok(Self { space, source, target, is_listed, reduction: Some(reduction), prompt, reserved })
    }
}

fn strings<'k>(keys: impl Iterator<Item = &'k Vec<Symbol>>) -> Vec<String> {
    keys.map(|key| text::string(key)).collect()
}
