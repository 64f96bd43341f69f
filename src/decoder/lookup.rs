//! Answers for a filter's words, from a model or the service: asked for in batches, and remembered.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Client;
use crate::translation::Status;
use crate::{Deadline, Model, Options, Translation};

/// With more words than this remembered, all are forgotten.
const REMEMBERED: usize = 50_000;
/// Words a request: far below the service's limits, and quick enough for its deadline.
const REQUEST_WORDS: usize = 200;
/// A failed service is left alone for this many times as long as it took to fail, so that waiting costs little.
const PAUSE_FACTOR: u32 = 20;
const MIN_PAUSE: Duration = Duration::from_millis(200);

/// What translates.
pub enum Backend {
    /// A model in this process.
    Model(Box<Model>),
    /// The service.
    Service(Client),
}

/// A backend that never fails: while the service does, its words get [`Status::Timeout`].
pub struct Lookup {
    backend: Backend,
    answers: HashMap<String, Translation>,
    /// When to try the service again, once it has failed.
    retry: Option<Instant>,
    warn: fn(&str),
}

impl Lookup {
    /// Calls `warn` with the reason the first time that the service fails.
    pub fn new(backend: Backend, warn: fn(&str)) -> Self {
        Self { backend, answers: HashMap::new(), retry: None, warn }
    }

    /// The source and target language tags; `und` where the service cannot be asked.
    pub fn languages(&mut self) -> (String, String) {
        match &self.backend {
            Backend::Model(model) => (model.source().into(), model.target().into()),
            Backend::Service(client) => match client.languages() {
                (Some(source), Some(target)) => (source.into(), target.into()),
                _ => (self.ask(&["0".into()], 1))
                    .map_or(("und".into(), "und".into()), |answer| (answer.source, answer.target)),
            },
        }
    }

    /// Applies `filter` to each line. It runs twice: first to learn which words it asks for, then with the answers.
    pub fn filter<F>(&mut self, lines: &[String], filter: F) -> Vec<String>
    where
        F: Fn(&str, &mut dyn FnMut(&str, &Options) -> Translation) -> String,
    {
        if self.answers.len() > REMEMBERED {
            self.answers.clear();
        }
        let (mut missing, mut options) = (BTreeSet::new(), Options::default());
        let mut first_try = |line: &String| {
            let mut complete = true;
            let filtered = filter(line, &mut |word, asked| {
                if !self.answers.contains_key(word) {
                    (complete, options) = (false, asked.clone());
                    missing.insert(word.to_owned());
                }
                self.answer(word)
            });
            complete.then_some(filtered)
        };
        let tried: Vec<_> = lines.iter().map(&mut first_try).collect();
        self.fetch(missing.into_iter().collect(), &options);
        let second_try = |line: &str| filter(line, &mut |word, _| self.answer(word));
        tried.into_iter().zip(lines).map(|(filtered, line)| filtered.unwrap_or_else(|| second_try(line))).collect()
    }

    fn answer(&self, word: &str) -> Translation {
        self.answers.get(word).cloned().unwrap_or_else(|| Translation::empty(word, Status::Timeout))
    }

    fn fetch(&mut self, words: Vec<String>, options: &Options) {
        let translations: Vec<_> = match &self.backend {
            Backend::Model(model) => {
                words.par_iter().map(|word| model.translate(word, options, &Deadline::NONE)).collect()
            }
            Backend::Service(_) => {
                let answers = words.chunks(REQUEST_WORDS).map_while(|words| self.ask(words, options.top));
                answers.flat_map(|answer| answer.results).collect()
            }
        };
        self.answers.extend(words.into_iter().zip(translations).filter(|(_, found)| found.status != Status::Timeout));
    }

    fn ask(&mut self, words: &[String], top: usize) -> Option<super::client::Answer> {
        let started = Instant::now();
        let Backend::Service(client) = &self.backend else { return None };
        if self.retry.is_some_and(|retry| started < retry) {
            return None;
        }
        let failed = |reason: &String| {
            if self.retry.is_none() {
                (self.warn)(reason);
            }
            self.retry = Some(Instant::now() + MIN_PAUSE.max(started.elapsed() * PAUSE_FACTOR));
        };
        client.translate(words, top).inspect_err(failed).ok()
    }
}
