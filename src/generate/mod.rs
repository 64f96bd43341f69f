//! Proposes candidates for an unknown word or term, each with the clues that the selector weighs.
//!
//! Every generator is learned from the lexicon alone, and does a bounded amount of work for a word.

mod affinity;
mod analogy;
mod binding;
mod compound;
mod copy;
mod evidence;
mod family;
mod general;
mod generator;
mod knowledge;
mod language;
mod lookalike;
mod meaning;
mod neighbour;
mod neighbourhood;
mod ngram;
mod other_form;
mod phrase;
mod pool;
mod query;
mod reason;
mod spelling;
mod style;
mod taught;
mod two_steps;
mod word_list;

pub use affinity::Ends;
pub use binding::{Binding, Verdict, honours};
use generator::{Generator, generators};
pub use knowledge::Knowledge;
pub use language::{Attestation, TargetLanguage, words_of};
pub use meaning::segmented;
pub use neighbourhood::{Hint, Neighbourhood, Surroundings, Witness};
pub use ngram::NGram;
pub use phrase::{Form, TermFit, TermScorer, is_balanced, is_sign, is_term, offset, split};
pub use pool::{Gloss, Pool, Proposal};
pub use query::{Consultant, Offer, Query};
pub use spelling::are_transliterations;
pub use style::Style;
pub use word_list::{Frequencies, WordCounts};

// In the order in which they run. The cheap and dependable come first, so that a short deadline still gets them.
generators! {
    copy: copy::Copier,
    analogy: analogy::Analogies,
    taught: taught::TaughtWords,
    general: general::GeneralDictionary,
    neighbour: neighbour::Neighbours,
    family: family::Families,
    other_form: other_form::OtherForms,
    compound: compound::Compounds,
    spelling: spelling::Speller,
    phrase: phrase::Composition,
    term_analogy: phrase::TermAnalogies,
    two_steps: two_steps::TwoSteps,
    lookalike: lookalike::Lookalikes,
    meaning: meaning::Meanings,
}
