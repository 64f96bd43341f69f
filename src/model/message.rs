//! Answers for a message of several [clauses](crate::text::clauses), from the answers for each.

use std::ops::Range;

use super::Model;
use crate::text::Mask;
use crate::translation::{Candidate, Method, Pair};
use crate::{Deadline, Options};

/// The chance that a clause reads in a message as it does alone.
const AS_ALONE: f32 = 0.9;
/// The most candidates for a message.
const WAYS: usize = 48;

/// Whether a mark is as wide as an ideograph, and so brings its own room.
fn is_wide(mark: char) -> bool {
    matches!(mark, '\u{3000}'..='\u{303f}' | '\u{ff01}'..='\u{ff20}')
}

fn joined(start: &str, between: &str, clause: &str) -> String {
    let is_roomy = between == " " && clause.starts_with(is_wide) || start.ends_with(is_wide);
    [start, if is_roomy { between.trim_start() } else { between }, clause].concat()
}

impl Model {
    /// Empty if a clause has no candidate that can stand beside the others.
    pub(super) fn by_clauses(
        &self,
        text: &str,
        clauses: &[Range<usize>],
        options: &Options,
        deadline: &Deadline,
    ) -> Vec<Candidate> {
        let options = &Options { top: options.top.min(WAYS), ..*options };
        let (mut messages, mut done) = (vec![Candidate::new("", 1.0, Method::Phrase)], 0);
        for clause in clauses {
            let (between, source) = (&text[done..clause.start], &text[clause.clone()]);
            let found = self.translate(source, options, deadline).candidates;
            let mut ways: Vec<_> =
                messages.iter().flat_map(|start| found.iter().map(move |next| (start, next))).collect();
            // Entries are equally certain, and keep their order.
            ways.sort_by(|a, b| (b.0.confidence * b.1.confidence).total_cmp(&(a.0.confidence * a.1.confidence)));
            let extend = |&(start, next): &(&Candidate, &Candidate)| {
                let mut message = if clauses.len() == 1 { next.clone() } else { start.clone() };
                message.text = joined(&start.text, between, &next.text);
                message.confidence = AS_ALONE * start.confidence * next.confidence;
                if clauses.len() > 1 {
                    let pair = || Pair::new(&self.casings.source.key(source), &self.casings.target.key(&next.text));
                    message.evidence.parts.extend(options.explain.then(pair));
                    message.evidence.entries.extend_from_slice(&next.evidence.entries);
                    message.origin = message.origin.or_else(|| next.origin.clone());
                }
                message
            };
            (messages, done) = (ways.iter().take(options.top).map(extend).collect(), clause.end);
        }
        messages.iter_mut().for_each(|message| message.text = joined(&message.text, &text[done..], ""));
        // An entry may number its placeholders, and the numbers are others in a longer message.
        let mask = Mask::of(text);
        messages.retain(|message| !mask.is_broken_by(&Mask::of(&message.text)));
        messages
    }
}
