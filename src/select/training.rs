//! Trains a selector on held-out words, and measures it on those that its trees did not see.

use rayon::prelude::*;

use super::boost::Binned;
use super::example::Example;
use super::{Calibration, Linear, Selector, Shortlist, Starting, Trained, best_first};
use crate::measures::{Answer, HeldOut};
use crate::progress::Progress;

/// With fewer words that have a right candidate, trees would learn noise.
const LEAST_WORDS: usize = 40;
/// Up to this many words, every one is needed both to train and to calibrate.
const FEW_WORDS: usize = 3_000;

/// From this many on, the starting selector has nothing to add.
const MANY_WORDS: usize = 6_000;

/// Trees for each root of the number of words, and how much of its step each takes.
const TREES_PER_ROOT: f32 = 4.0;
const RATE: f32 = 0.075;
/// Trees that only correct the starting selector are half as many, and take less.
const CORRECTING_RATE: f32 = 0.05;

/// The shortlists of held-out words, marked right and wrong.
#[derive(Clone, Default)]
pub struct Examples(pub(super) Vec<Example>);

impl Examples {
    pub fn push(&mut self, shortlist: &Shortlist, is_doubtful: bool, is_right: impl Fn(u32) -> bool) {
        let right: Vec<bool> = shortlist.candidates.iter().copied().map(is_right).collect();
        self.0.push(Example::new(shortlist, &right, is_doubtful));
    }

    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    /// Learns nothing, and gives no measure, if there is too little to learn from.
    ///
    /// `allowance` is by how many log-odds a candidate is likelier to be right than to be the lexicon's translation.
    pub fn train(self, allowance: f32, progress: &Progress) -> (Selector, Option<HeldOut>) {
        let mut examples = self.0;
        let solvable = examples.iter().filter(|example| example.right.contains(&true)).count();
        if solvable < LEAST_WORDS {
            let (is_started, allowance) = if examples.is_empty() { (false, 0.0) } else { (true, allowance) };
            return (Selector { is_started, allowance, trained: None }, None);
        }
        let is_started = examples.len() < MANY_WORDS;
        examples.par_iter_mut().filter(|_| is_started).for_each(|example| {
            let mut rows = example.rows();
            Starting::apply(example.subject, &mut rows);
            example.set_rows(&rows);
        });
        let linear = Linear::learn(&mut examples, is_started);
        let trees = ((solvable as f32).sqrt() * TREES_PER_ROOT).clamp(40.0, 600.0) as usize;
        let (trees, rate) = if is_started { (trees / 2, CORRECTING_RATE) } else { (trees, RATE) };
        // Wrong references do the trees little harm, but would make every confidence too low.
        let sound = examples.iter().filter(|example| !example.is_doubtful).count();
        let is_measured = |example: &Example| !example.is_doubtful || sound < LEAST_WORDS * 5;
        let is_rotated = examples.iter().filter(|example| is_measured(example)).count() <= FEW_WORDS;
        // Each forest is without one part of the words. With few words, one more is without any.
        let (parts, forests) = if is_rotated { (3, 4) } else { (7, 1) };
        progress.stage("Training the selector", trees * forests);
        let binned = Binned::new(&mut examples);
        let without = |part: usize| binned.train(|word| word % parts != part, (trees, rate), progress);
        let mut forests: Vec<_> = (0..forests).into_par_iter().map(without).collect();

        let (mut unseen, mut end) = (Vec::new(), 0);
        for (word, example) in binned.examples().iter().enumerate() {
            end += example.right.len();
            if let Some((_, scores)) = forests.get(word % parts).filter(|_| is_measured(example)) {
                let scores = example.own_scores(&scores[end - example.right.len()..end]);
                unseen.push(best_first(&scores).into_iter().map(|row| (scores[row], example.right[row])).unzip());
            }
        }
        let calibration = Calibration::fit(&unseen);
        let answer = |(scores, right): &(Vec<f32>, Vec<bool>)| Answer {
            rank: right.iter().position(|&right| right),
            confidence: calibration.confidences(scores, 0.0).first().copied(),
        };
        let answers: Vec<Answer> = unseen.iter().map(answer).collect();
        let (forest, _) = forests.swap_remove(forests.len() - 1);
        (
            Selector { is_started, allowance, trained: Some(Trained { linear, forest, calibration }) },
            Some(HeldOut::of(&answers)),
        )
    }
}
