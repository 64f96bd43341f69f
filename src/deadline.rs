//! When to stop working on a word.
//!
//! Dropping a future does not stop a thread, so the search asks its deadline between steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A time limit that can also be cancelled. Clones share the cancellation.
#[derive(Clone, Debug, Default)]
pub struct Deadline(Option<Arc<Limit>>);

#[derive(Debug)]
struct Limit {
    at: Instant,
    cancelled: AtomicBool,
}

impl Deadline {
    /// No limit, and no way to cancel.
    pub const NONE: Self = Self(None);

    /// Passes `limit` from now.
    pub fn after(limit: Duration) -> Self {
        let at = Instant::now().checked_add(limit);
        Self(at.map(|at| Arc::new(Limit { at, cancelled: AtomicBool::new(false) })))
    }

    /// When it passes, unless cancelled first.
    pub fn at(&self) -> Option<Instant> {
        self.0.as_ref().map(|limit| limit.at)
    }

    /// Makes it pass now, as when the client has left.
    pub fn cancel(&self) {
        if let Some(limit) = &self.0 {
            limit.cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Whether work should stop. Costs one reading of the clock.
    pub fn passed(&self) -> bool {
        self.0.as_ref().is_some_and(|limit| limit.cancelled.load(Ordering::Relaxed) || Instant::now() >= limit.at)
    }
}
