//! Answers one query: from the lexicon if it has the word, else by inference.

use super::Model;
use super::decisions::Overlay;
use super::infer::{Unknown, rounded};
use super::known::Known;
use super::reading::Reading;
use crate::generate::Binding;
use crate::lexicon::Standing;
use crate::text::{self, Shortcut};
use crate::translation::{Candidate, Method, Status};
use crate::{Deadline, Options, Translation};

/// A word whose best entry is less sure than this also gets inferred candidates, unless that is one of several senses.
const SURE_ENOUGH: f32 = 0.8;

/// What is done about a word, given its entries.
enum Course {
    Answer,
    /// The entries compete with inferred candidates.
    Compete,
    /// The engine ranks the entries among its own candidates.
    Rank,
}

impl Model {
    /// Translates a word or a term, with buffers that belong to the calling thread.
    ///
    /// Once `deadline` has passed, it answers with the best so far. Known words are answered regardless.
    pub fn translate(&self, word: &str, options: &Options, deadline: &Deadline) -> Translation {
        let limit = options.max_characters;
        // No amount of composing shortens a text by more than this, so a huge one is refused unread.
        let text = (word.len() / 16 <= limit).then(|| text::clean(word)).filter(|text| !text::is_longer(text, limit));
        let Some(text) = text else {
            return Translation::invalid(
                word,
                format!("longer than the limit of {limit} characters; send one word or term at a time"),
            );
        };
        if text.is_empty() {
            return Translation::invalid(word, "the word is empty");
        }
        // A copy is the input, byte for byte, unless that has what could break a line of output.
        let copy = if word.trim().contains(char::is_control) { &text } else { word.trim() };
        let (plain, overlay) = (Shortcut::take(&text), self.overlay());
        let readings = Reading::all(&text, plain.as_ref(), &self.casings.source);
        let known = readings.iter().find_map(|reading| self.known(reading, &overlay, options));
        let barest = readings.last().filter(|reading| !reading.is_literal());
        let mut partial = false;
        let mut infer = |options: &Options, second_opinion| {
            let Some(reading) = barest else { return Vec::new() };
            let candidates =
                self.infer(&Unknown { word: copy, reading, overlay: &overlay, second_opinion }, options, deadline);
            // A generator that the deadline cuts short does not say so.
            partial = deadline.passed();
            candidates
        };

        let is_copied = text::is_copied(plain.as_ref().map_or(&text, |(plain, _)| plain));
        let (status, mut candidates) = match known {
            Some(known) if !is_copied || known.standing == Standing::Attested => {
                let status = if known.standing == Standing::Unreviewed { Status::Inferred } else { Status::Known };
                let candidates = match self.course(&known, barest.filter(|_| !is_copied), &overlay) {
                    Course::Answer => known.candidates,
                    Course::Compete => {
                        let all = Options { top: options.top.saturating_add(10), min_confidence: 0.0, ..*options };
                        self.compete(known.candidates, infer(&all, true))
                    }
                    Course::Rank => {
                        Some(infer(options, false)).filter(|_| !deadline.passed()).unwrap_or(known.candidates)
                    }
                };
                (status, candidates)
            }
            _ if is_copied => (Status::Copied, vec![Candidate::new(copy, 1.0, Method::Copy)]),
            _ => {
                let clauses = text::clauses(&text);
                let is_divided = clauses.first().is_some_and(|first| first.len() < text.len())
                    && barest.is_none_or(|reading| !reading.is_within_one_of(&clauses));
                let divided = is_divided.then(|| self.by_clauses(&text, &clauses, options, deadline));
                let candidates = divided.filter(|found| !found.is_empty()).unwrap_or_else(|| infer(options, false));
                partial = deadline.passed();
                (Status::Inferred, candidates)
            }
        };

        candidates.iter_mut().for_each(|candidate| candidate.confidence = rounded(candidate.confidence));
        // Copies, and the entries of another spelling, have not been held to the decisions on this one.
        candidates.retain(|candidate| !self.is_rejected(&text, &candidate.text, &overlay));
        let mut answer = Translation { word: word.into(), status, partial, candidates, error: None };
        answer.trim(options);
        if let Some(reading) = barest.filter(|_| options.explain) {
            answer
                .candidates
                .iter_mut()
                .flat_map(|candidate| candidate.evidence.texts_mut())
                .for_each(|text| reading.mask.show(text));
        }
        answer
    }

    fn course(&self, known: &Known, reading: Option<&Reading>, overlay: &Overlay) -> Course {
        let Some(reading) = reading.filter(|_| !known.is_own && known.standing != Standing::Unreviewed) else {
            return Course::Answer;
        };
        let is_bound = || {
            let (key, task) = (text::symbols(&reading.key), self.learned.engine.task(None, &overlay.glossary));
            let rules = &task.knowledge.rules;
            Binding::all_in(&key, task.lexicon(), rules, rules)
                .iter()
                .any(|binding| binding.symbols.len() < key.len() || binding.form.is_some())
        };
        let is_listed = self.entries().find(&reading.key).is_some();
        if is_listed && (self.learned.general.is_some() || !overlay.glossary.is_empty() && is_bound()) {
            Course::Rank
        } else if (known.standing == Standing::Aligned || !is_listed) && known.candidates[0].confidence < SURE_ENOUGH {
            Course::Compete
        } else {
            Course::Answer
        }
    }

    /// Lets weak entries and inferred candidates compete: each backs the other where they agree.
    fn compete(&self, mut entries: Vec<Candidate>, inferred: Vec<Candidate>) -> Vec<Candidate> {
        let keys: Vec<String> = entries.iter().map(|entry| self.casings.target.key(&entry.text)).collect();
        let room = 1.0 - entries[0].confidence / 2.0;
        for mut other in inferred {
            match keys.iter().position(|key| *key == self.casings.target.key(&other.text)).map(|at| &mut entries[at]) {
                Some(entry) => {
                    entry.confidence = (entry.confidence + (1.0 - entry.confidence) * other.confidence).min(0.99)
                }
                None => {
                    other.confidence *= room;
                    entries.push(other);
                }
            }
        }
        entries.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        entries
    }

    /// Whether the lexicon has `word`, in any case and whatever marks stand around it.
    pub fn knows(&self, word: &str) -> bool {
        let text = text::clean(word);
        let (plain, overlay) = (Shortcut::take(&text), self.overlay());
        let is_known = |reading: &Reading| {
            let is_shouted = text::Case::of(&reading.term) == text::Case::Upper
                && self.learned.capitals.unshout(&reading.key).is_some();
            is_shouted || !self.entries_for(&reading.key, &overlay).is_empty()
        };
        Reading::all(&text, plain.as_ref(), &self.casings.source).iter().any(is_known)
    }
}
