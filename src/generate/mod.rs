//! Proposes candidates for an unknown word or term, each with the clues that the selector weighs.
//!
//! Every generator is learned from the lexicon alone, and does a bounded amount of work for a word.

mod affinity;
mod analogy;
mod compound;
mod evidence;
mod language;
mod neighbour;
mod ngram;
mod phrase;
mod pool;
mod reason;
mod spelling;

pub use affinity::{Affinity, Ends};
use compound::Compounds;
pub use language::{Attestation, TargetLanguage, WordCounts, words_of};
use phrase::Phrases;
pub use phrase::{Assessor, WordTranslator, is_balanced, is_term};
pub use pool::{Generator, Pool, Proposal};
use spelling::Speller;

use crate::Deadline;
use crate::search::{Dictionary, KeyPair, Rules};
use crate::store::stored;
use crate::text::Symbol;
use crate::translation::{Method, Methods};

stored! {
    /// All generators, and the dictionary that they were learned from.
    pub struct Generators {
        /// The lexicon's pairs, and the word pairs that its terms teach.
        pub dictionary: Dictionary,
        pub language: TargetLanguage,
        pub affinity: Affinity,
        pub phrases: Phrases,
        rules: Rules,
        speller: Option<Speller>,
        compounds: Compounds,
        without: Methods,
    }
}

/// The buffers that one thread reuses from word to word.
#[derive(Default)]
pub struct Workspace {
    pub pool: Pool,
    analogy: analogy::Buffers,
    beam: spelling::Beam,
    chart: compound::Chart,
}

impl Generators {
    /// Learns all generators but those `without` which the user wants to do.
    pub fn learn(pairs: Vec<KeyPair>, vocabulary: &WordCounts, without: Methods) -> Self {
        let own = Dictionary::new(pairs.clone());
        let (phrases, taught) = timed("phrases", || Phrases::learn(&own));
        let dictionary = match taught.is_empty() || without.contains(Method::Phrase) {
            true => own,
            false => {
                Dictionary::new(pairs.into_iter().chain(taught.iter().map(|(s, t, w)| (&s[..], &t[..], *w))).collect())
            }
        };
        let spelling = || if without.contains(Method::Spelling) { None } else { Speller::learn(&dictionary) };
        let ((speller, affinity), (rules, (compounds, language))) = rayon::join(
            || (timed("spelling", spelling), timed("affinity", || Affinity::learn(&dictionary))),
            || {
                let compounds = timed("compounds", || Compounds::learn(&dictionary));
                let language = timed("language", || TargetLanguage::learn(&dictionary, vocabulary));
                (timed("rules", || Rules::induce(&dictionary)), (compounds, language))
            },
        );
        Self { dictionary, language, affinity, phrases, rules, speller, compounds, without }
    }

    /// Fills the workspace's pool for the key `word`. Returns false if the deadline cut that short.
    ///
    /// `words` translates the words of a term.
    pub fn propose(
        &self,
        word: &[Symbol],
        words: &mut dyn WordTranslator,
        work: &mut Workspace,
        deadline: &Deadline,
    ) -> bool {
        use Generator::*;
        let Workspace { pool, analogy, beam, chart } = work;
        // The cheap and dependable come first, so that a short deadline still gets them.
        let order = match is_term(word) {
            true => [Analogy, Neighbour, Compound, Phrase, TermAnalogy, Lookalike, Copy],
            false => [Analogy, Neighbour, Compound, Spelling, TwoSteps, Lookalike, Copy],
        };
        for generator in order.into_iter().filter(|generator| !self.without.contains(generator.method())) {
            if deadline.passed() {
                return false;
            }
            match generator {
                Analogy => analogy::propose(self, word, analogy, pool),
                TwoSteps => analogy::propose_in_two_steps(self, word, analogy, pool),
                TermAnalogy => self.phrases.analogise(self, word, deadline, pool),
                Neighbour | Family => neighbour::propose(self, word, pool),
                Lookalike => neighbour::propose_lookalikes(&self.language, word, pool),
                Compound => self.compounds.propose(self, word, chart, pool),
                Spelling => self.speller.iter().for_each(|speller| speller.propose(&self.language, word, beam, pool)),
                Phrase => self.phrases.compose(self, word, words, deadline, pool),
                Copy => neighbour::propose_copy(self, word, pool),
            }
        }
        true
    }
}

fn timed<T>(part: &str, learn: impl FnOnce() -> T) -> T {
    let start = std::time::Instant::now();
    let learned = learn();
    tracing::debug!(part, took = ?start.elapsed(), "learned");
    learned
}
