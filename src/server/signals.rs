//! What the operating system can ask of the service.

use std::io;

#[cfg(unix)]
use tokio::signal::unix;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Signal {
    Reload,
    Terminate,
    Interrupt,
}

/// Catches signals from the moment it is made.
pub struct Signals {
    #[cfg(unix)]
    streams: [unix::Signal; 3],
}

#[cfg(unix)]
impl Signals {
    pub fn new() -> io::Result<Self> {
        use unix::{SignalKind, signal};
        Ok(Self {
            streams: [
                signal(SignalKind::hangup())?,
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
            ],
        })
    }

    pub async fn next(&mut self) -> Signal {
        let [hangup, terminate, interrupt] = &mut self.streams;
        tokio::select! {
            _ = hangup.recv() => Signal::Reload,
            _ = terminate.recv() => Signal::Terminate,
            _ = interrupt.recv() => Signal::Interrupt,
        }
    }
}

#[cfg(not(unix))]
impl Signals {
    pub fn new() -> io::Result<Self> {
        Ok(Self {})
    }

    pub async fn next(&mut self) -> Signal {
        _ = tokio::signal::ctrl_c().await;
        Signal::Interrupt
    }
}
