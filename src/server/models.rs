//! The loaded language pairs: choosing one for a request, and replacing them while requests run.

use std::sync::{Arc, mpsc};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::problem::{Code, Problem};
use super::service::Service;
use crate::text::same_language;
use crate::{Error, Model, Result};

/// Gives one model, at the start and again for each reload.
pub type Source = Box<dyn Fn() -> Result<Model> + Send>;

/// One model for each language pair. A request keeps the model it chose, whatever is loaded meanwhile.
pub struct Models(Vec<Arc<Model>>);

impl Models {
    fn new(models: Vec<Arc<Model>>) -> Result<Self> {
        for (at, model) in models.iter().enumerate() {
            if models[..at].iter().any(|other| fits(other, Some(model.source()), Some(model.target()), same_tag)) {
                let pair = name(model);
                return Err(Error::Invalid(format!("two models translate {pair}: build one from both lexicons")));
            }
        }
        Ok(Self(models))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.0.iter()
    }

    /// The one model that fits. `pt` fits `pt-BR`, unless there is also a model for `pt` itself.
    pub fn choose(&self, source: Option<&str>, target: Option<&str>) -> Result<Arc<Model>, Problem> {
        for same in [same_tag, same_language] {
            let mut fitting = self.iter().filter(|model| fits(model, source, target, same));
            match (fitting.next(), fitting.next()) {
                (Some(model), None) => return Ok(model.clone()),
                (Some(_), Some(_)) => return Err(self.refusal(Code::AmbiguousPair, "Several models fit")),
                _ => {}
            }
        }
        Err(self.refusal(Code::UnknownPair, "No model fits"))
    }

    fn refusal(&self, code: Code, reason: &str) -> Problem {
        let pairs = self.iter().map(|model| name(model)).collect::<Vec<_>>().join(", ");
        Problem::new(code, format!("{reason}. Set `source` and `target` to one of: {pairs}."))
    }
}

fn fits(model: &Model, source: Option<&str>, target: Option<&str>, same: fn(&str, &str) -> bool) -> bool {
    source.is_none_or(|tag| same(tag, model.source())) && target.is_none_or(|tag| same(tag, model.target()))
}

fn same_tag(a: &str, b: &str) -> bool {
    a.len() == b.len() && same_language(a, b)
}

fn name(model: &Model) -> String {
    format!("{} → {}", model.source(), model.target())
}

/// Loads the models on a thread of their own, and again for each message sent to it.
/// The receiver gets the error if the first load fails.
pub fn keep_loaded(sources: Vec<Source>, service: Arc<Service>) -> (mpsc::SyncSender<()>, UnboundedReceiver<Error>) {
    let (ask, asked) = mpsc::sync_channel(1);
    let (fail, failure) = unbounded_channel();
    std::thread::spawn(move || {
        let first = sources.iter().map(|source| load(source).map(Arc::new)).collect::<Result<_>>();
        let mut current = match first.and_then(Models::new) {
            Ok(models) => publish(&service, models, "ready"),
            Err(error) => return drop(fail.send(error)),
        };
        for () in asked {
            let mut whole = true;
            let mut report = |error: &Error| {
                tracing::error!("reload failed, so the old model stays: {error}");
                whole = false;
            };
            let fresh = sources
                .iter()
                .zip(current.iter())
                .map(|(source, old)| load(source).inspect_err(&mut report).map_or_else(|_| old.clone(), Arc::new));
            if let Ok(models) = Models::new(fresh.collect()).inspect_err(report) {
                current = publish(&service, models, "serving");
            }
            if whole { &service.metrics.reloads } else { &service.metrics.failed_reloads }.increment(1);
        }
    });
    (ask, failure)
}

fn load(source: &Source) -> Result<Model> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(source))
        .unwrap_or_else(|_| Err(Error::Invalid("the program failed while loading a model".into())))
}

fn publish(service: &Service, models: Models, message: &str) -> Arc<Models> {
    let models = Arc::new(models);
    service.models.send_replace(Some(models.clone()));
    for model in models.iter() {
        tracing::info!(checksum = %format_args!("{:016x}", model.checksum()), "{message}: {}", name(model));
    }
    models
}
