//! Ranks a word's candidates and says how likely each is to be right.
//!
//! A rough probability, summed from the generators' own estimates, picks a shortlist, and each candidate on it is
//! described. Boosted trees, trained on words held out of the lexicon, correct that estimate; a logistic curve turns
//! their score into a calibrated confidence. A small lexicon's trees only correct the [starting selector](starting). With
//! too few words to hold any out, the rough probability stands, made cautious.

mod boost;
mod calibration;
mod describe;
mod example;
mod forest;
mod linear;
mod patterns;
mod shortlist;
mod splits;
mod starting;
mod training;

use calibration::Calibration;
pub use describe::names as feature_names;
use forest::Forest;
use linear::Linear;
pub use shortlist::Shortlist;
pub use starting::Starting;
use starting::Subject;
pub use training::Examples;

use crate::generate::Verdict;
use crate::store::stored;

/// The highest confidence that an untrained selector gives.
const CAUTION: f32 = 0.6;
/// What it takes from a term's candidate that has likely lost a word, as one that is another entry's translation has.
const LOSS: f32 = 0.7;
/// The highest confidence in a candidate that seems to leave a word of the term out.
const INCOMPLETE: f32 = 0.45;
/// What the copy loses against the translations, with a small lexicon.
const UNLISTED: f32 = 0.7;
/// The most that a candidate gains by using a glossary's term, and how far one that does not falls behind it.
const OBEDIENCE: f32 = 3.0;

stored! {
    /// The default is untrained.
    #[derive(Default)]
    pub struct Selector {
        /// Whether the starting selector has the first word.
        is_started: bool,
        /// The log-odds that its confidences gain for right translations that the lexicon leaves out.
        pub allowance: f32,
        trained: Option<Trained>,
    }
}

stored! {
    struct Trained {
        linear: Linear,
        forest: Forest,
        calibration: Calibration,
    }
}

/// A candidate, by its number in the pool, and the probability that it is right.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub candidate: u32,
    pub confidence: f32,
}

impl Selector {
    /// The starting selector alone.
    pub const STARTED: Self = Self { is_started: true, allowance: 0.0, trained: None };

    /// Whether a shortlist must have its patterns to be ranked.
    pub fn reads_patterns(&self) -> bool {
        self.trained.as_ref().is_some_and(|trained| trained.linear.reads_patterns())
    }

    /// Each feature's name, and its share of what the trees gained in training. Empty if there are none.
    pub fn importances(&self) -> Vec<(String, f32)> {
        self.trained.as_ref().map(|trained| trained.forest.importances()).unwrap_or_default()
    }

    /// Fills `ranking` with the shortlisted candidates, best first.
    pub fn rank(&self, shortlist: &mut Shortlist, ranking: &mut Vec<Ranked>) {
        let Shortlist { candidates, verdicts, rows, patterns, subject } = shortlist;
        let is_term = *subject == Subject::Term;
        if self.is_started {
            Starting::apply(*subject, rows);
        }
        let is_incomplete =
            |row: &describe::Row| is_term && !self.is_started && (row.seen.uses > 0.0 || row.fit.drops_a_word());
        let mut scores: Vec<f32> = rows.iter().map(|row| row.start - LOSS * f32::from(is_incomplete(row))).collect();
        if let Some(trained) = &self.trained {
            scores = trained.linear.apply(rows, patterns, |_| 0.0);
            trained.forest.correct(rows, &mut scores);
        }
        if self.is_started && !is_term {
            prefer_translations(rows, &mut scores);
        }
        obey(verdicts, &mut scores);
        let order = best_first(&scores);
        let sorted: Vec<f32> = order.iter().map(|&row| scores[row]).collect();
        let confidences = match &self.trained {
            Some(trained) => trained.calibration.confidences(&sorted, self.allowance),
            None if self.is_started => Calibration::fit(&[]).confidences(&sorted, self.allowance),
            None => {
                let total: f32 = sorted.iter().map(|score| score.exp()).sum();
                sorted.iter().map(|score| CAUTION * score.exp() / (total + 0.25)).collect()
            }
        };
        ranking.clear();
        let mut ceiling = 1.0f32;
        for (row, confidence) in order.into_iter().zip(confidences) {
            ceiling =
                ceiling.min(confidence).min(if is_term && rows[row].fit.drops_a_word() { INCOMPLETE } else { 1.0 });
            ranking.push(Ranked { candidate: candidates[row], confidence: ceiling });
        }
    }
}

/// A small lexicon lists few of a word's translations, so the others count as wrong in training, as a right copy never
/// does. This makes up for that, and leaves the best score where it was.
fn prefer_translations(rows: &[describe::Row], scores: &mut [f32]) {
    let best = |scores: &[f32]| scores.iter().copied().fold(f32::MIN, f32::max);
    let Some(copy) = rows.iter().position(|row| row.support.given.copy > 0.0) else { return };
    let before = best(scores);
    scores[copy] -= UNLISTED;
    let fall = before - best(scores);
    scores.iter_mut().for_each(|score| *score += fall);
}

/// Puts the candidates that follow the glossary best before the others, whose support for the rest of the word they take over.
fn obey(verdicts: &[Verdict], scores: &mut [f32]) {
    let Some(best) = verdicts.iter().min().filter(|&best| verdicts.iter().any(|other| other != best)) else { return };
    let highest = |obeys: bool| {
        let among = verdicts.iter().zip(&*scores).filter(|(verdict, _)| (*verdict == best) == obeys);
        among.map(|(_, &score)| score).fold(f32::MIN, f32::max)
    };
    let (obedient, other) = (highest(true), highest(false));
    let gain = (other - obedient).clamp(0.0, OBEDIENCE);
    let loss = (other - (obedient + gain) + OBEDIENCE).max(0.0);
    verdicts.iter().zip(scores).for_each(|(verdict, score)| *score += if verdict == best { gain } else { -loss });
}

fn best_first(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}
