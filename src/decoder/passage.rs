//! Finds the unknown words and terms of raw text, and repairs another engine's translation of it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::Serialize;

use super::{DecoderCase, KnownWords, MarkReader, MarkedLine, Marks, Replacer};
use crate::context::gapped;
use crate::text::{self, is_word_character};
use crate::translation::{Candidate, Method, Question, Status};
use crate::{Model, Options, Translation};

/// The most tokens in a term.
const LONGEST: usize = 5;
/// Unknown words in a row are one term if that has a translation at least this sure, and surer than theirs are.
const SURE_TERM: f32 = 0.5;
/// The most letters in what an apostrophe may attach to a word.
const CLITIC: usize = 2;

/// A text, and perhaps what another engine made of it.
#[derive(Clone, Debug)]
pub struct Passage {
    /// As its author wrote it.
    pub text: String,
    /// It may have Apertium's or Moses' marks on unknown words.
    pub translation: Option<String>,
}

/// An unknown word or term of a text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    /// Where it starts, in code points.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// As the text has it.
    pub word: String,
    /// Where the candidates come from, or why there are none.
    pub status: Status,
    /// Best first, for this sentence.
    pub candidates: Vec<Candidate>,
}

/// What was found in a [`Passage`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    /// In the order of the text.
    pub spans: Vec<Span>,
    /// The translation, with the words that it had left or marked translated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repaired: Option<String>,
    /// Whether the deadline cut the work on some word short.
    pub partial: bool,
}

/// Reads passages for one model.
pub struct Finder<'a> {
    /// Translates, and knows the words that are not reported.
    pub model: &'a Model,
    /// Takes the place of the model's own words.
    pub known: Option<&'a KnownWords>,
    /// For the candidates of a span.
    pub options: &'a Options,
}

impl Finder<'_> {
    /// Finds a passage's unknown words, and asks `translate` about each in its sentence.
    pub fn read(&self, passage: &Passage, mut translate: impl FnMut(&Question, &Options) -> Translation) -> Findings {
        let (text, mut partial) = (&*passage.text, false);
        let replacer = Replacer::new(self.model.target(), DecoderCase::Keep);
        // Every question has the same options, so that a word is translated once.
        let options =
            Options { top: self.options.top.max(replacer.options().top), min_confidence: 0.0, ..*self.options };
        let mut ask = |question: &Question| {
            let answer = translate(question, &options);
            partial |= answer.partial;
            answer
        };
        let words = self.words(text);
        let line = passage.translation.as_ref().map(|translation| self.left_in(translation, text, &words));
        let left = line.as_ref().map(MarkedLine::left).unwrap_or_default();
        let question = |place: &Range<usize>| Question {
            word: text[place.clone()].into(),
            context: Some(gapped(&text[..place.start], &text[place.end..])),
            target_context: line.as_ref().zip(left.get(&text[place.clone()])).map(|(line, &word)| line.around(word)),
        };

        let (mut spans, mut read, mut characters) = (Vec::new(), 0, 0);
        for run in self.runs(text, &words, |word| left.contains_key(word)) {
            let mut found: Vec<_> = run.iter().map(|place| (place.clone(), ask(&question(place)))).collect();
            if (2..=LONGEST).contains(&run.len()) {
                let whole = run[0].start..run[run.len() - 1].end;
                let term = ask(&question(&whole));
                if sureness(&term) >= SURE_TERM.max(found.iter().map(|(_, answer)| sureness(answer)).product()) {
                    found = vec![(whole, term)];
                }
            }
            for (place, mut answer) in found {
                answer.trim(self.options);
                let Translation { word, status, candidates, .. } = answer;
                let start = characters + text[read..place.start].chars().count();
                (read, characters) = (place.end, start + word.chars().count());
                spans.push(Span { start, end: characters, word, status, candidates });
            }
        }

        let places: HashMap<&str, &Range<usize>> =
            words.iter().rev().map(|place| (&text[place.clone()], place)).collect();
        let with_source = |asked: &Question, _: &Options| {
            let context = places.get(&*asked.word).and_then(|place| question(place).context);
            ask(&Question { context, ..asked.clone() })
        };
        let repaired = line.as_ref().map(|line| replacer.line(line, with_source));
        Findings { spans, repaired, partial }
    }

    /// The bytes of each word that is language. A clitic such as `l'` is left out of a word that is not known with it.
    fn words(&self, text: &str) -> Vec<Range<usize>> {
        let is_word = |token: &&str| !text::is_copied(token) && !text::is_longer(token, self.options.max_characters);
        let bare = |token| {
            let is_clitic = |piece: &str| !text::is_longer(piece, CLITIC);
            match str::split_once(token, ['\'', '’']).filter(|_| !self.knows(token)) {
                Some((clitic, host)) if is_clitic(clitic) && !is_clitic(host) => host,
                Some((host, clitic)) if is_clitic(clitic) && !is_clitic(host) => host,
                _ => token,
            }
        };
        text::tokens(text).into_iter().filter(is_word).map(bare).map(|word| text::place(text, word)).collect()
    }

    fn knows(&self, word: &str) -> bool {
        match self.known {
            Some(known) => known.contains(word) || known.contains(&word.to_lowercase()),
            None => self.model.knows(word),
        }
    }

    /// The stretches to translate, in runs that only spaces part. A word is taken with the longest entry around it.
    fn runs(&self, text: &str, words: &[Range<usize>], is_left: impl Fn(&str) -> bool) -> Vec<Vec<Range<usize>>> {
        let are_adjacent = |a: &Range<usize>, b: &Range<usize>| text[a.end..b.start].trim().is_empty();
        let (mut runs, mut free) = (Vec::<Vec<Range<usize>>>::new(), 0);
        for (at, place) in words.iter().enumerate() {
            let word = &text[place.clone()];
            if at < free || self.knows(word) && !is_left(word) {
                continue;
            }
            let around = (2..=LONGEST)
                .rev()
                .flat_map(|len| ((at + 1).saturating_sub(len).max(free)..=at).map(move |start| start..start + len));
            let bytes = |some: &Range<usize>| words[some.start].start..words[some.end - 1].end;
            let entry = around.filter(|some| some.end <= words.len()).find(|some| self.model.knows(&text[bytes(some)]));
            free = entry.as_ref().map_or(at + 1, |some| some.end);
            match (entry, runs.last_mut()) {
                (Some(_), _) if self.known.is_none() && !is_left(word) => {}
                (Some(some), _) => runs.extend([vec![bytes(&some)], Vec::new()]),
                (None, Some(run)) if run.last().is_none_or(|last| are_adjacent(last, place)) => run.push(place.clone()),
                (None, _) => runs.push(vec![place.clone()]),
            }
        }
        runs
    }

    /// The translation, with the words that its engine marked or else left as they were.
    fn left_in(&self, translation: &str, text: &str, words: &[Range<usize>]) -> MarkedLine {
        let own: HashSet<&str> = words.iter().map(|place| &text[place.clone()]).collect();
        let has_mark = |mark: &str| {
            let marked = translation.match_indices(mark).map(|(at, _)| &translation[at + mark.len()..]);
            let mut marked = marked.filter_map(|rest| rest.split(|c| !is_word_character(c)).next());
            translation.matches(mark).count() > text.matches(mark).count()
                && marked.any(|word| own.contains(word) || word.len() > 1 && text.contains(word))
        };
        let is_foreign = |word: &str| {
            own.contains(word) && !self.model.is_target_word(word) && !(self.known.is_some() && self.knows(word))
        };
        if has_mark("*") {
            MarkReader::new(Marks::Apertium).read(translation)
        } else if has_mark(Marks::UNKNOWN) {
            MarkReader::new(Marks::Moses { prefix: Marks::UNKNOWN.into(), suffix: String::new() }).read(translation)
        } else {
            MarkReader::read_unmarked(translation, is_foreign)
        }
    }
}

/// The confidence of an answer's first candidate, unless that leaves it untranslated.
fn sureness(answer: &Translation) -> f32 {
    answer.candidates.first().filter(|best| best.method != Method::Copy).map_or(0.0, |best| best.confidence)
}
