//! What a lexicon teaches that the generators and the selector's features share.

use super::affinity::Affinity;
use super::generator::timed;
use super::phrase::Phrases;
use super::{Frequencies, Generators, TargetLanguage};
use crate::search::{Dictionary, KeyPair, Rules};
use crate::store::stored;
use crate::text::Symbol;
use crate::translation::{Method, Methods};

/// The words that a rule may be tried on in vain for each that it translates.
const PATIENCE: f32 = 100_000.0;

stored! {
    pub struct Knowledge {
        /// The lexicon's pairs, and the word pairs that its terms teach.
        pub dictionary: Dictionary,
        pub language: TargetLanguage,
        pub affinity: Affinity,
        pub phrases: Phrases,
        pub rules: Rules,
        pub generators: Generators,
    }
    valid if |known| known.rules.is_valid(&known.dictionary) && known.phrases.is_valid(&known.dictionary)
}

impl Knowledge {
    /// Where the pairs `are_transliterations`, the speller leaves little for the other generators to find.
    pub fn learn(pairs: Vec<KeyPair>, vocabulary: &Frequencies, without: Methods, are_transliterations: bool) -> Self {
        let (without, patience) = match are_transliterations && !without.contains(Method::Spelling) {
            true => (without.with(Method::Neighbour).with(Method::Compound), PATIENCE / 100.0),
            false => (without, PATIENCE),
        };
        let own = Dictionary::new(pairs.clone());
        let (mut phrases, taught) = timed("phrases", || Phrases::learn(&own));
        let dictionary = match taught.is_empty() || without.contains(Method::Phrase) {
            true => own,
            false => {
                let taught = taught.iter().map(|word| (&word.source[..], &word.target[..], word.weight));
                Dictionary::new(pairs.into_iter().chain(taught).collect())
            }
        };
        let (generators, (rules, (language, affinity))) = rayon::join(
            || Generators::learn(&dictionary, without),
            || {
                phrases.index_terms(&dictionary);
                let language = || timed("language", || TargetLanguage::learn(&dictionary, vocabulary));
                let affinity = || timed("affinity", || Affinity::learn(&dictionary));
                (timed("rules", || Rules::induce(&dictionary, patience)), rayon::join(language, affinity))
            },
        );
        Self { dictionary, language, affinity, phrases, rules, generators }
    }

    /// The `most` likeliest other forms of a target word, each with a probability.
    pub fn other_forms(&self, word: &[Symbol], most: usize) -> Vec<(Vec<Symbol>, f32)> {
        let weight =
            |form: &[Symbol]| if self.language.lookup(form).known == 1 { 1.0 } else { self.language.novelty.max(0.05) };
        let mut forms = self.phrases.inflections.forms(word, most, weight);
        forms.retain(|(_, probability)| *probability > 0.005);
        forms
    }
}
