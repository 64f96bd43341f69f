//! Parallel text: word alignment, and the lexicon and phrase table that follow from it.
//!
//! ```
//! use analogon::bitext::{AlignSettings, Alignment, Link, Sentences, Symmetry};
//!
//! // la maison | la fleur | maison, against: the house | the flower | house
//! let source: Sentences = [&[0, 1][..], &[0, 2], &[1]].into_iter().collect();
//! let target: Sentences = [&[0, 1][..], &[0, 2], &[1]].into_iter().collect();
//! let alignment = Alignment::train(&source, &target, &AlignSettings::default(), &Default::default());
//! assert_eq!(alignment.links(1, Symmetry::Intersection), [Link::new(0, 0), Link::new(1, 1)]);
//! ```

mod alignment;
mod escape;
mod ibm;
mod rows;
mod spans;

pub use alignment::{Alignment, Link, Symmetry};
pub use escape::{escape, unescape};
pub use ibm::AlignSettings;
pub use rows::{Rows, Sentences};
pub use spans::{SpanPair, consistent_spans};
