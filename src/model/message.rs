//! Answers for a message of several [clauses](crate::text::clauses), from the answers for each.

use std::ops::Range;

use super::Model;
use crate::translation::{Candidate, Evidence, Method, Pair};
use crate::{Deadline, Options};

/// The chance that a clause reads in a message as it does alone.
const AS_ALONE: f32 = 0.9;

/// Whether a mark is as wide as an ideograph, and so brings its own room.
fn is_wide(mark: char) -> bool {
    matches!(mark, '\u{3000}'..='\u{303f}' | '\u{ff01}'..='\u{ff20}')
}

fn append(message: &mut String, between: &str, clause: &str) {
    let is_roomy = between == " " && clause.starts_with(is_wide) || message.ends_with(is_wide);
    *message += if is_roomy { between.trim_start() } else { between };
    *message += clause;
}

impl Model {
    pub(super) fn by_clauses(
        &self,
        text: &str,
        clauses: &[Range<usize>],
        options: &Options,
        deadline: &Deadline,
    ) -> Vec<Candidate> {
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
                message.text.clone_from(&start.text);
                append(&mut message.text, between, &next.text);
                message.confidence = AS_ALONE * start.confidence * next.confidence;
                if clauses.len() > 1 {
                    message.origin = message.origin.or(next.origin.clone());
                    let Evidence { parts, entries, .. } = &mut message.evidence;
                    let pair = || Pair::new(&self.casings.source.key(source), &self.casings.target.key(&next.text));
                    parts.extend(options.explain.then(pair));
                    entries.extend_from_slice(&next.evidence.entries);
                }
                message
            };
            (messages, done) = (ways.iter().take(options.top).map(extend).collect(), clause.end);
        }
        messages.iter_mut().for_each(|message| append(&mut message.text, &text[done..], ""));
        messages
    }
}
