//! Trees that were trained on many small lexicons of many languages, from which a small lexicon's selector starts.
//!
//! `scripts/starting_selector.py` makes them. They name their features, so they still serve when others are added.

use std::io::{self, Read, Write};
use std::sync::LazyLock;

use super::Examples;
use super::boost::Binned;
use super::describe::{Row, leads, names};
use super::forest::{self, Tree};
use crate::progress::Progress;
use crate::store::{Rows, Stored, hash, stored};

const FILE: &[u8] = include_bytes!("starting.bin");
/// By [`Subject`].
const TREES: [usize; 3] = [400, 600, 400];
const RATE: f32 = 0.09;

stored! {
    pub struct Starting {
        names: Rows<u8>,
        words: Vec<Tree>,
        terms: Vec<Tree>,
        encoded_words: Vec<Tree>,
    }
}

/// Which of the forests ranks a shortlist. Only an encoder's cosines mean the same in every model.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Word,
    Term,
    EncodedWord,
}

static BUNDLED: LazyLock<Starting> = LazyLock::new(|| {
    let mut all =
        Starting::read(&mut (&mut &*FILE as &mut dyn Read).take(u64::MAX)).expect("the bundled file is whole");
    let present = names();
    let place = |stored| present.iter().position(|name| name.as_bytes() == stored);
    let places: Vec<_> = all.names.iter().map(place).collect();
    for tree in all.words.iter_mut().chain(&mut all.terms).chain(&mut all.encoded_words) {
        for feature in &mut tree.features {
            let place = places[*feature as usize];
            *feature = place.expect("the starting selector is trained anew when a feature goes") as u32;
        }
    }
    all
});

impl Starting {
    /// Changes with the bundled trees.
    pub fn fingerprint() -> u64 {
        hash(FILE)
    }

    /// Trains on examples of every subject, and writes the file that is to be bundled.
    pub fn train(Examples(mut examples): Examples, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
        progress.stage("Training the starting selector", TREES.iter().sum());
        let [words, terms, encoded_words] = [Subject::Word, Subject::Term, Subject::EncodedWord].map(|subject| {
            let mut own: Vec<_> = examples.extract_if(.., |example| example.subject == subject).collect();
            Binned::new(&mut own).train(|_| true, (TREES[subject as usize], RATE), progress).0.trees
        });
        Self { names: names().iter().collect(), words, terms, encoded_words }.write(out)
    }

    /// Writes the bundled trees' verdict into the rows.
    pub fn apply(subject: Subject, rows: &mut [Row]) {
        let mut scores: Vec<f32> = rows.iter().map(|row| row.own.prior).collect();
        let trees = [&BUNDLED.words, &BUNDLED.terms, &BUNDLED.encoded_words][subject as usize];
        forest::add_scores(trees, rows.iter(), &mut scores);
        let lead = leads(&mut scores.iter().copied());
        rows.iter_mut().zip(scores).for_each(|(row, score)| (row.start, row.start_lead) = (score, lead(score)));
    }
}
