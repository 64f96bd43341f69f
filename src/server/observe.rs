//! Request ids, logs and request metrics.
//!
//! A request is known by its route's pattern and never by its URL, which may hold users' words or a key.

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::service::Service;
use super::settings::{LogFormat, Settings};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Sends the process's logs, and its panics, to standard error as the settings say.
pub fn start_logging(settings: &Settings) {
    // Other crates' logs are left out: they would quote URLs.
    let ours = tracing_subscriber::registry().with(Targets::new().with_target("analogon", settings.log));
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = lines.with_ansi(std::io::stderr().is_terminal()).log_internal_errors(false);
    _ = match settings.log_format {
        LogFormat::Text => ours.with(lines).try_init(),
        LogFormat::Json => ours.with(lines.json().flatten_event(true).with_span_list(false)).try_init(),
    };
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panic");
        // The message may quote a user's word.
        tracing::trace!(cause = panic.payload_as_str(), "panic");
    }));
}

/// Gives a request its id, and logs and counts its outcome.
pub async fn observe(State(service): State<Arc<Service>>, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let id = request.headers().get(REQUEST_ID).filter(|id| is_plain(id.as_bytes())).cloned().unwrap_or_else(new_id);
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("none", MatchedPath::as_str);
    let method = request.method().clone();
    let request_id = id.to_str().unwrap_or_default();

    let mut response = next.run(request).instrument(tracing::debug_span!("request", request_id)).await;

    let (status, took) = (response.status(), start.elapsed());
    service.metrics.request(route, status, took);
    let (method, ms) = (method.as_str(), took.as_micros() as f64 / 1000.0);
    if status == StatusCode::INTERNAL_SERVER_ERROR {
        tracing::error!(request_id, method, route, status = status.as_u16(), ms, "failed");
    } else {
        tracing::debug!(request_id, method, route, status = status.as_u16(), ms, "answered");
    }
    response.headers_mut().insert(REQUEST_ID, id);
    response
}

/// Whether a client's own id is fit for a log line.
fn is_plain(id: &[u8]) -> bool {
    (1..=128).contains(&id.len()) && id.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:=/+".contains(byte))
}

fn new_id() -> HeaderValue {
    HeaderValue::try_from(format!("{:016x}", fastrand::u64(..))).expect("hexadecimal digits are allowed in a header")
}
