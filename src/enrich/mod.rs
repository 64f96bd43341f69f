//! Proposes translations for the words and terms that a glossary lacks.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lexicon::review::Proposal;
use crate::lexicon::{Entry, Standing};
use crate::progress::Progress;
use crate::text::{self, Case, Casing};
use crate::translation::{Candidate, Evidence, Status};
use crate::{Deadline, Lexicon, Model, Options, Vocabulary};

/// How many other candidates a reviewer is shown.
const ALTERNATIVES: usize = 4;

/// What became of a list of words.
#[derive(Debug, Default)]
pub struct Enrichment {
    /// One for each word whose best candidate is confident enough, in the list's order.
    pub proposals: Vec<Proposal>,
    /// Words that the lexicon has, and those that need no translation, such as numbers.
    pub known: usize,
    /// Words with no candidate of that confidence.
    pub doubtful: usize,
    /// Lines longer than a term.
    pub overlong: usize,
}

impl Enrichment {
    /// Translates each distinct word, on rayon's current pool.
    pub fn of(model: &Model, mut words: Vec<String>, min_confidence: f32, progress: &Progress) -> Self {
        let mut seen = FxHashSet::default();
        words.retain(|word| seen.insert(text::straighten(&text::clean(word)).into_owned()));
        progress.stage("Translating", words.len());
        let options = Options { top: 1 + ALTERNATIVES, explain: true, ..Options::default() };
        let outcome = |word: &String| {
            let translation = model.translate(word, &options, &Deadline::NONE);
            progress.advance(1);
            match (translation.status, &translation.candidates[..]) {
                (Status::Inferred, [best, others @ ..]) if best.confidence >= min_confidence => Ok(Proposal {
                    source: text::clean(word).into(),
                    target: best.text.clone(),
                    confidence: best.confidence,
                    alternatives: others.iter().map(|other| other.text.clone()).collect(),
                    evidence: evidence(best),
                }),
                (status, _) => Err(status),
            }
        };
        let mut enrichment = Self::default();
        for outcome in words.par_iter().map(outcome).collect::<Vec<_>>() {
            match outcome {
                Ok(proposal) => enrichment.proposals.push(proposal),
                Err(Status::Known | Status::Copied) => enrichment.known += 1,
                Err(Status::Invalid) => enrichment.overlong += 1,
                Err(_) => enrichment.doubtful += 1,
            }
        }
        enrichment
    }

    /// The proposals as entries that stay marked as unreviewed, each weighted by its confidence.
    pub fn lexicon(&self) -> Lexicon {
        let entry = |proposal: &Proposal| Entry {
            weight: ((proposal.confidence * 1000.0).floor() / 1000.0).clamp(0.001, 0.999),
            standing: Standing::Unreviewed,
            ..Entry::new(&proposal.source, &proposal.target)
        };
        Lexicon { entries: self.proposals.iter().map(entry).collect() }
    }
}

/// The method, with one analogy or else the other evidence.
fn evidence(candidate: &Candidate) -> String {
    let evidence = match &candidate.evidence.analogies[..] {
        [first, ..] => Evidence { analogies: vec![first.clone()], ..Evidence::default() },
        [] => candidate.evidence.clone(),
    };
    let (method, shown) = (candidate.method.name(), evidence.to_string());
    if shown.is_empty() { method.into() } else { format!("{method}; {shown}") }
}

/// The words of a counted text that `model` lacks and that occur `min_count` times or more, commonest first.
///
/// A word is spelled without capitals if the text ever does so, since a sentence's first word always has one.
pub fn unknown_words(model: &Model, text: &Vocabulary, min_count: u64) -> Vec<String> {
    let casing = Casing::new(model.source());
    let elides = ["fr", "it", "ca"].iter().any(|language| text::same_language(language, model.source()));
    let (mut words, mut places) = (Vec::<(&str, u64)>::new(), FxHashMap::default());
    for (word, count) in text.words.iter().filter(|(word, _)| !model.knows(word)) {
        let word = if elides { without_elision(word) } else { word };
        let place = *places.entry(casing.key(word)).or_insert(words.len());
        if place == words.len() {
            words.push((word, 0));
        }
        let rank =
            |form| [Case::Lower, Case::Mixed, Case::Title, Case::Upper].iter().position(|&case| case == Case::of(form));
        let (form, total) = words[place];
        words[place] = (if rank(word) < rank(form) { word } else { form }, total + count);
    }
    words.retain(|&(word, count)| count >= min_count && !model.knows(word) && !text::is_copied(word));
    words.sort_by_key(|word| std::cmp::Reverse(word.1));
    words.into_iter().map(|word| word.0.into()).collect()
}

/// `l'eau`, `jusqu'ici` and `dell'acqua` lose their first part; `aujourd'hui` does not.
fn without_elision(word: &str) -> &str {
    let is_elided =
        |start: &str| start.len() <= 2 || ["qu", "ll"].iter().any(|end| start.to_lowercase().ends_with(end));
    word.split_once(['\'', '’']).filter(|(start, _)| is_elided(start)).map_or(word, |(_, rest)| without_elision(rest))
}
