//! Translates unknown words by formal analogy with a bilingual lexicon.

pub mod atomic;
pub mod deadline;
pub mod error;
pub mod measures;
pub mod progress;
pub mod settings;

pub mod text;

mod store;

pub mod analogy;

pub mod lexicon;

pub mod bitext;

pub mod translation;

mod search;

mod generate;

mod select;

pub mod model;

pub mod decoder;
pub mod enrich;
pub mod eval;
pub mod papers;
pub mod server;
#[cfg(feature = "starter")]
pub mod starter;

pub use deadline::Deadline;
pub use error::{Error, Result};
pub use lexicon::{Lexicon, Vocabulary};
pub use model::Model;
pub use translation::{Options, Translation};
