//! Answers for a word by the engine, and says where each candidate comes from.

use std::cell::RefCell;

use super::bare::Bare;
use super::capitals;
use super::decisions::Overlay;
use super::engine::{Task, Workspace};
use super::material::EntryRef;
use super::reading::Reading;
use super::{Model, Role};
use crate::generate::Style;
use crate::text::{self, Case, Symbol};
use crate::translation::{Candidate, Evidence, Method, Pair};
use crate::{Deadline, Options};

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// Four decimals say all that is known, and keep an answer short. A candidate's chance is never nil.
pub fn rounded(confidence: f32) -> f32 {
    ((confidence * 1e4).round().max(1.0) / 1e4).min(1.0)
}

/// A word to infer candidates for.
pub struct Unknown<'a> {
    /// As it was asked, which is what a copy is.
    pub word: &'a str,
    pub reading: &'a Reading<'a>,
    pub overlay: &'a Overlay,
    /// Whether to ignore its own entry.
    pub second_opinion: bool,
}

impl Model {
    fn task<'a>(&'a self, overlay: &'a Overlay) -> Task<'a> {
        self.learned.engine.task(self.learned.general.as_ref(), &overlay.glossary)
    }

    pub(super) fn infer(&self, unknown: &Unknown, options: &Options, deadline: &Deadline) -> Vec<Candidate> {
        self.infer_by(self.task(unknown.overlay), unknown, options, deadline)
    }

    pub(super) fn infer_by(
        &self,
        task: Task,
        unknown: &Unknown,
        options: &Options,
        deadline: &Deadline,
    ) -> Vec<Candidate> {
        let &Unknown { word, reading, overlay, second_opinion } = unknown;
        let is_acronym =
            |token: &&str| Case::of(&reading.term) != Case::Upper && token.chars().skip(1).any(char::is_uppercase);
        let acronyms = reading.term.split(|c| !text::is_word_character(c)).filter(is_acronym);
        let acronyms: Vec<_> = acronyms.map(|token| text::symbols(&self.casings.source.fold(token))).collect();
        let style = if self.learned.engine.reads_style { Style::of(reading.text) } else { Style::default() };
        let task = Task { acronyms: &acronyms, style, explain: options.explain, second_opinion, deadline, ..task };
        let key = text::symbols(&reading.key);
        WORKSPACE.with_borrow_mut(|work| {
            task.rank(&key, work);
            let terms =
                work.bound.iter().flat_map(|&form| self.entries_for(&text::string(task.lexicon().form(form)), overlay));
            let terms: Vec<Bare> = terms
                .filter(|entry| entry.role == Role::Glossary)
                .map(|entry| Bare::of(entry.source, entry.target))
                .collect();
            let mut candidates = Vec::<Candidate>::with_capacity(options.top.min(work.ranking.len()));
            for ranked in work.ranking.iter().take_while(|ranked| rounded(ranked.confidence) >= options.min_confidence)
            {
                if candidates.len() == options.top {
                    break;
                }
                let (found, proposal) =
                    (&work.pool.texts[ranked.candidate], &work.pool.proposals[ranked.candidate as usize]);
                let text = if found == key {
                    Some(word.into())
                } else {
                    let base = || proposal.base.map(|(_, target)| text::string(task.lexicon().target(target)));
                    let spelled =
                        self.learned.capitals.restore(&self.casings, &reading.term, text::string(found), base);
                    reading.dress(
                        self.learned.punctuation.typeset(
                            terms.iter().fold(spelled, |text, term| capitals::as_in_term(&self.casings, text, term)),
                        ),
                        &self.learned.punctuation,
                    )
                };
                // Capitals can make two keys one: STRASSE.
                if let Some(text) = text.filter(|text| candidates.iter().all(|other| other.text != *text)) {
                    candidates.push(Candidate {
                        text,
                        confidence: ranked.confidence,
                        ..self.account(unknown, task, work, ranked.candidate)
                    });
                }
            }
            candidates
        })
    }

    /// A candidate's method, origin and evidence.
    fn account(&self, unknown: &Unknown, task: Task, work: &Workspace, candidate: u32) -> Candidate {
        let (key, overlay) = (&unknown.reading.key, unknown.overlay);
        let (found, proposal) = (&work.pool.texts[candidate], &work.pool.proposals[candidate as usize]);
        let mut method = proposal.main_method();
        let entry = |source: &str, target: &str| {
            self.entries_for(source, overlay)
                .into_iter()
                .find(|entry| entry.is_reviewed() && self.target_key(entry) == target)
        };
        let offer = work.offers.iter().find(|offer| offer.text == found);
        if let (Method::Lexicon, Some(general), Some(work), Some(number)) =
            (method, task.of_general(), &work.general, offer.and_then(|offer| offer.inferred))
        {
            return self.account(unknown, general, work, number);
        }

        let mut evidence = Evidence::default();
        if task.explain {
            evidence = work.pool.evidence(key, candidate, task.lexicon(), &task.knowledge.rules, &|source, target| {
                entry(source, target).is_some()
            });
        }
        let listed = offer.and_then(|_| entry(key, &text::string(found)));
        let pair = Pair::new(key, &text::string(found));
        match listed {
            Some(_) => evidence.entries.extend(task.explain.then_some(pair)),
            // The dictionary has the pair only inside its terms.
            None if method == Method::Lexicon => {
                method = Method::Phrase;
                evidence.parts.extend(task.explain.then_some(pair));
            }
            None => {}
        }
        let origin = match method {
            Method::Copy => None,
            Method::Lexicon => listed.map(|entry| entry.origin),
            _ if self.origins.is_sole && overlay.glossary.is_empty() => self.origins.own.as_deref(),
            _ => {
                let string = |symbols: &[Symbol]| text::string(symbols);
                let base = proposal.base.and_then(|(form, target)| {
                    entry(&string(task.lexicon().form(form)), &string(task.lexicon().target(target)))
                });
                let is_general = self.learned.general.is_some() && task.general.is_none()
                    || proposal.clues.phrase.costs.general < 0.0;
                base.map(|entry: EntryRef| entry.origin).or(if is_general {
                    &self.origins.general
                } else {
                    &self.origins.own
                }
                .as_deref())
            }
        };
        let origin = origin.filter(|name| !name.is_empty()).map(String::from);
        Candidate { origin, evidence, ..Candidate::new("", 0.0, method) }
    }

    /// Every candidate that is considered for `word`, as a key, with the methods that propose it.
    ///
    /// This shows what the selector had to choose from. The word's own entry, if any, is not special.
    pub fn proposals(&self, word: &str) -> Vec<(String, Vec<Method>)> {
        let (text, overlay) = (text::clean(word), self.overlay());
        let readings = Reading::all(&text, None, &self.casings.source);
        let is_asked = |reading: &&Reading| {
            !text.is_empty() && !text::is_longer(&text, Options::default().max_characters) && !reading.is_literal()
        };
        let Some(reading) = readings.last().filter(is_asked) else { return Vec::new() };
        WORKSPACE.with_borrow_mut(|work| {
            self.task(&overlay).shortlist(&text::symbols(&reading.key), work);
            let proposed = work.pool.texts.iter().zip(&work.pool.proposals).filter_map(|(found, proposal)| {
                let text = reading.dress(text::string(found), &self.learned.punctuation)?;
                Some((self.casings.target.key(&text), proposal.methods().map(|(method, _)| method).collect()))
            });
            proposed.collect()
        })
    }
}

/// The sources that a candidate is put down to when it rests on no one entry: the largest of each engine.
#[derive(Default)]
pub struct Origins {
    own: Option<String>,
    general: Option<String>,
    is_sole: bool,
}

impl Origins {
    /// Of each source's name, role and size.
    pub fn of(sources: &[(&str, Role, usize)], has_two_engines: bool) -> Self {
        let largest = |wanted: &dyn Fn(Role) -> bool| {
            sources.iter().filter(|source| wanted(source.1)).max_by_key(|source| source.2).map(|source| source.0.into())
        };
        let own = largest(&|role| !has_two_engines || role != Role::Dictionary);
        Self { general: largest(&|role| role == Role::Dictionary).or(own.clone()), own, is_sole: sources.len() == 1 }
    }
}
