//! Progress of long jobs, on standard error and only where that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

/// One bar that the stages of a job take in turn. The default draws nothing.
#[derive(Clone, Debug)]
pub struct Progress(ProgressBar);

impl Default for Progress {
    fn default() -> Self {
        Self(ProgressBar::hidden())
    }
}

impl Progress {
    /// A bar on standard error.
    pub fn shown() -> Self {
        let style = ProgressStyle::with_template("{msg:32} {wide_bar} {percent:>3}% {elapsed}");
        Self(ProgressBar::new(1).with_style(style.expect("the template is valid")))
    }

    /// Starts a stage of `steps` steps.
    pub fn stage(&self, name: impl Into<String>, steps: usize) {
        let name = name.into();
        tracing::debug!(stage = name, elapsed = ?self.0.elapsed());
        self.0.set_position(0);
        self.0.set_length(steps as u64);
        self.0.set_message(name);
    }

    /// Counts finished steps of the stage.
    pub fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }

    /// Removes the bar.
    pub fn finish(&self) {
        self.0.finish_and_clear();
    }
}
