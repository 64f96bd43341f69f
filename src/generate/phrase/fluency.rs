//! How natural a sequence of target tokens is: by its words, and by its endings and classes, which show agreement and
//! order in new phrases.

use super::classes::Kind;
use super::corpus::{Aligned, Corpus};
use super::tokens::{Inventory, Token};
use crate::generate::ngram::NGram;
use crate::store::stored;
use crate::text::Symbol;

/// Entries of up to so many source tokens are labels and terms, whose forms differ from those of sentences.
const SHORT: usize = 5;

stored! {
    pub struct Fluency {
        words: NGram,
        pub endings: NGram,
        /// Without the modifiers of compounds, which nothing agrees with.
        pub classes: NGram,
        /// Of [`initial`]s.
        pub initials: NGram,
    }
}

/// A common token, or the first symbol of any other: what tells *de* from *d'*, and *a* from *an*.
pub fn initial(text: &[Symbol], kind: Kind) -> u32 {
    if kind.class == kind.shape { kind.shape } else { text.first().copied().unwrap_or(0).into() }
}

impl Fluency {
    pub fn learn(Corpus { entries, targets, classes: [_, classes], .. }: &Corpus) -> Self {
        let kind = |token: Token| classes.of(token, &[]);
        let classes_of_heads =
            |entry: &Aligned| entry.heads(targets).map(|at| kind(entry.target[at]).class).collect::<Vec<_>>();
        let short = entries.iter().filter(|entry| entry.source.len() <= SHORT);
        let initial = |&token: &Token| initial(&targets.texts[token], kind(token));
        Self {
            initials: NGram::learn(entries.iter().map(|entry| entry.target.iter().map(initial)), 2, 1),
            words: NGram::learn(entries.iter().map(|entry| entry.target.iter().copied()), 4, 1),
            endings: NGram::learn(short.map(|entry| entry.target.iter().map(|&token| kind(token).shape)), 3, 1),
            classes: NGram::learn(entries.iter().map(classes_of_heads), 4, 2),
        }
    }

    /// The log-probability of an entry's words, and of their least likely step.
    pub fn of_words(&self, tokens: impl Iterator<Item = Token>) -> (f32, f32) {
        self.words.score(tokens.map(|token| token.min(Inventory::UNKNOWN)))
    }

    /// The log-probability of tokens and of their shapes, as a whole entry or as a part of one.
    pub fn of_part(&self, tokens: impl Iterator<Item = (Token, Kind)>, is_whole: bool) -> [f32; 2] {
        let models = [&self.words, &self.endings];
        let mut states = models.map(|model| if is_whole { model.start() } else { NGram::ANYWHERE });
        let mut sums = [0.0; 2];
        for (token, kind) in tokens {
            sums[0] += self.words.step(&mut states[0], token.min(Inventory::UNKNOWN));
            sums[1] += self.endings.step(&mut states[1], kind.shape);
        }
        std::array::from_fn(|at| sums[at] + if is_whole { models[at].end(states[at]) } else { 0.0 })
    }
}
