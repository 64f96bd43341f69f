//! What words mean, as far as vectors tell: from a pretrained encoder, from word vectors, or from the user's own text.
//!
//! A [`Thesaurus`] knows which words of one language are alike, and is read from vectors or learned from a [`Corpus`].
//! A [`Space`] is an encoder, or a thesaurus for each language, and goes into a model's recipe. The model surveys it
//! for the words that it needs, and builds a bridge from each lexicon that it learns from.

mod alignment;
mod bridge;
mod contexts;
mod corpus;
mod dense;
mod embedded;
mod encoder;
#[cfg_attr(not(feature = "encoder"), expect(dead_code))]
mod lesson;
mod matrix;
mod quiz;
mod space;
mod survey;
mod thesaurus;
mod vectors;
mod word2vec;

pub(crate) use bridge::{Bridge, Placement};
pub(crate) use contexts::Link;
pub use corpus::{Algorithm, Corpus};
pub(crate) use dense::{add, dot, normalise};
pub(crate) use encoder::{Encoder, Kind};
pub(crate) use lesson::Example;
pub use quiz::{Marks, WordNet};
pub use space::Space;
pub(crate) use survey::{Survey, Wanted};
pub use thesaurus::Thesaurus;
