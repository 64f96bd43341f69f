//! What all requests share, and the way of a word through the cache and the pool.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, watch};

use super::cache::{Cache, Key};
use super::metrics::Metrics;
use super::models::Models;
use super::pool::{Pool, Ticket};
use super::problem::{Code, Problem};
use super::settings::Settings;
use crate::translation::Status;
use crate::{Deadline, Model, Options, Translation};

/// This many cached words are copied sooner than a worker is woken.
const FEW_WORDS: usize = 32;

/// For this long past a deadline the model is still asked, since it finds known words at once.
const GRACE: Duration = Duration::from_millis(10);

pub struct Service {
    pub settings: Settings,
    /// `None` until the first load has ended.
    pub models: watch::Sender<Option<Arc<Models>>>,
    pub draining: AtomicBool,
    pub metrics: Metrics,
    pub cache: Cache,
    pub pool: Pool,
    /// An equation cannot be split into turns and may take long, so equations leave one worker to the words.
    pub solvers: Semaphore,
}

/// Words to translate, within the limits.
pub struct Batch {
    pub model: Arc<Model>,
    pub words: Vec<String>,
    pub options: Options,
    pub deadline: Deadline,
    /// Whether to wait in a full queue rather than be refused.
    pub insist: bool,
}

impl Batch {
    fn key(&self, word: &str) -> Key {
        Key::new(self.model.checksum(), &self.options, word)
    }

    /// The answer up to its first result.
    fn opening(&self, capacity: usize) -> Vec<u8> {
        let mut json = Vec::with_capacity(capacity + 64);
        for (name, tag) in [(r#"{"source":"#, self.model.source()), (r#","target":"#, self.model.target())] {
            json.extend_from_slice(name.as_bytes());
            write_json(&mut json, &tag);
        }
        json.extend_from_slice(br#","results":["#);
        json
    }
}

impl Service {
    pub fn new(settings: Settings) -> io::Result<Self> {
        let threads = NonZeroUsize::new(settings.threads.into()).map_or_else(std::thread::available_parallelism, Ok)?;
        Ok(Self {
            models: watch::Sender::new(None),
            draining: false.into(),
            metrics: Metrics::new(),
            cache: Cache::new(settings.cache_bytes),
            pool: Pool::new(threads.get(), settings.queue_words.get())?,
            solvers: Semaphore::new((threads.get() - 1).max(1)),
            settings,
        })
    }

    /// The deadline of a request that arrived at `start`.
    pub fn deadline(&self, start: Instant, timeout_ms: Option<u32>) -> Result<Deadline, Problem> {
        let timeout = timeout_ms.unwrap_or(self.settings.timeout_ms);
        Problem::check_limit(
            "`timeout_ms`",
            timeout as usize,
            self.settings.max_timeout_ms as usize,
            "max_timeout_ms",
        )?;
        Ok(Deadline::after(Duration::from_millis(timeout.into()).saturating_sub(start.elapsed())))
    }

    /// The options of a request that sets none.
    pub fn options(&self) -> Options {
        let (top, max_characters) = (self.settings.top.get(), self.settings.max_characters.get());
        Options { top, max_characters, ..Options::default() }
    }

    /// The models. A request that comes before they have loaded waits for as long as its deadline allows.
    pub async fn models(&self, deadline: &Deadline) -> Result<Arc<Models>, Problem> {
        if self.models.borrow().is_none()
            && let Some(at) = deadline.at()
        {
            _ = tokio::time::timeout_at(at.into(), self.models.subscribe().wait_for(Option::is_some)).await;
        }
        let models = self.models.borrow().clone();
        models.ok_or_else(|| Problem::new(Code::NotReady, "The models are loading. Try again when /ready answers."))
    }

    /// Does one piece of work on the pool.
    pub async fn run_one<T: Send + 'static>(
        &self,
        ticket: Ticket,
        work: impl Fn() -> Result<T, Problem> + Send + Sync + 'static,
    ) -> Result<T, Problem> {
        let only = |mut results: Vec<_>| results.pop().flatten().unwrap_or_else(|| Err(Problem::panic()));
        self.pool.run(ticket, &self.metrics.queue_time, move |_| work(), only).await?
    }

    /// The JSON of a whole answer to `/v1/translate`, joined from that of each word.
    pub async fn translate(self: &Arc<Self>, batch: Batch) -> Result<Vec<u8>, Problem> {
        tracing::trace!(words = ?batch.words, "translating");
        if let Some(json) = self.recall(&batch) {
            return Ok(json);
        }
        let ticket = Ticket { insist: batch.insist, ..Ticket::new(batch.words.len(), &batch.deadline) };
        let job = Arc::new((self.clone(), batch));
        let shared = job.clone();
        let each = move |item: usize| shared.0.answer(&shared.1, &shared.1.words[item]);
        let finish = move |answers| job.0.join(&job.1, answers);
        Ok(self.pool.run(ticket, &self.metrics.queue_time, each, finish).await?)
    }

    /// The answer to a few words that are all in the cache.
    fn recall(&self, batch: &Batch) -> Option<Vec<u8>> {
        let mut statuses = [Status::Silent; FEW_WORDS];
        let statuses = statuses.get_mut(..batch.words.len())?;
        let mut json = batch.opening(900);
        for (word, status) in batch.words.iter().zip(&mut *statuses) {
            *status = self.cache.copy(&batch.key(word), &mut json)?;
            json.push(b',');
        }
        self.metrics.cache_hits.increment(statuses.len() as u64);
        statuses.iter().for_each(|&status| self.metrics.word(status));
        Some(closed(json))
    }

    fn answer(&self, batch: &Batch, word: &str) -> Vec<u8> {
        let mut json = Vec::new();
        let key = batch.key(word);
        if let Some(status) = self.cache.copy(&key, &mut json) {
            self.metrics.cache_hits.increment(1);
            self.metrics.word(status);
            return json;
        }
        let translation = if batch.deadline.at().is_some_and(|at| at.elapsed() > GRACE) {
            Translation::empty(word, Status::Timeout)
        } else {
            batch.model.translate(word, &batch.options, &batch.deadline)
        };
        json.reserve(96 + 80 * translation.candidates.len());
        write_json(&mut json, &translation);
        self.metrics.cache_misses.increment(1);
        self.metrics.word(translation.status);
        if translation.partial {
            self.metrics.partial.increment(1);
        } else if translation.status != Status::Invalid {
            self.cache.insert(key, translation.status, &json);
        }
        json
    }

    fn join(&self, batch: &Batch, answers: Vec<Option<Vec<u8>>>) -> Vec<u8> {
        let mut json = batch.opening(answers.iter().flatten().map(|answer| answer.len() + 1).sum());
        for (word, answer) in batch.words.iter().zip(answers) {
            if let Some(answer) = answer {
                json.extend_from_slice(&answer);
            } else {
                self.metrics.panics.increment(1);
                write_json(&mut json, &Translation::invalid(word, "the program failed on this word; please report it"));
            }
            json.push(b',');
        }
        closed(json)
    }
}

fn closed(mut json: Vec<u8>) -> Vec<u8> {
    json.pop_if(|last| *last == b',');
    json.extend_from_slice(b"]}");
    json
}

pub fn write_json(out: &mut Vec<u8>, value: &impl serde::Serialize) {
    serde_json::to_writer(out, value).expect("answers hold only what JSON can express");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::BuildSettings;

    #[test]
    fn a_word_that_panicked_is_invalid_and_the_others_stand() {
        let (lexicon, settings) = ([("chat", "cat")].into_iter().collect(), BuildSettings::new("fr", "en"));
        let model = Model::build(lexicon, Default::default(), &settings, &Default::default()).unwrap().into();
        let service = Service::new(Settings::default()).unwrap();
        let words = vec!["fatal".into(), "chat".into()];
        let batch = Batch { model, words, options: service.options(), deadline: Deadline::NONE, insist: false };

        let json = service.join(&batch, vec![None, Some(service.answer(&batch, "chat"))]);

        let answer: serde_json::Value = serde_json::from_slice(&json).unwrap();
        assert_eq!([&answer["results"][0]["status"], &answer["results"][1]["status"]], ["invalid", "known"]);
        assert!(service.metrics.render().contains("analogon_panics_total 1"));
    }
}
