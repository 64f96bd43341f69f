//! Reaches a known form through one that the lexicon lacks, if the other generators found nothing convincing.

use super::analogy::Search;
use super::reason::Reason;
use super::{Generator, Knowledge, Pool, Proposal, Query};
use crate::numeric::keep_best;
use crate::search::Dictionary;
use crate::store::stored;
use crate::text::Symbol;
use crate::translation::Method;

/// Forms that are tried between, paths to each, and rules from each.
const MIDDLES: usize = 3;
const FIRST_PATHS: usize = 5;
const SECOND_RULES: usize = 5;
/// Two steps take only alternations that translate one form in so many.
const PRODUCTIVE: f32 = 5_000.0;

#[derive(Default)]
pub struct Buffers {
    search: Search,
    alternations: Vec<(u32, f32)>,
    middle: Vec<Symbol>,
    between: Vec<Symbol>,
    text: Vec<Symbol>,
}

stored! {
    pub struct TwoSteps {}
}

impl Generator for TwoSteps {
    const METHOD: Method = Method::Analogy;
    type Clues = ();
    type Buffers = Buffers;

    fn learn(_: &Dictionary) -> Option<Self> {
        Some(Self {})
    }

    fn propose(&self, query: &Query, buffers: &mut Buffers, pool: &mut Pool) {
        let (Knowledge { dictionary, rules, language, .. }, lexicon, word) =
            (query.knowledge, query.lexicon, query.key);
        let Buffers { search, alternations, middle, between, text } = buffers;
        let is_convincing =
            |found: &Proposal| found.support_as_translation() * language.plausibility(found.attestation) > 0.5;
        if query.is_term || pool.proposals.iter().any(is_convincing) {
            return;
        }
        let least_productivity = dictionary.len().min(300_000) as f32 / PRODUCTIVE;
        alternations.clear();
        rules.sources.fitting(word, &mut |group| {
            // An alternation that takes more off the word is likelier to be the one that made it.
            let from = rules.sources.get(group.start).from;
            let specificity = (1 + from.front.len() + from.tail.len()).pow(2) as f32;
            let productive = group.filter(|&id| rules.productivity(id) >= least_productivity);
            alternations.extend(productive.map(|id| (id, rules.productivity(id) * specificity)));
        });
        keep_best(alternations, MIDDLES * 2, |alternation| alternation.1);
        let mut tried = 0;
        for &(id, _) in alternations.iter() {
            if !rules.sources.get(id).apply(word, middle) || lexicon.find(middle).is_some() || tried == MIDDLES {
                continue;
            }
            tried += 1;
            let paths = search.paths(query, middle, least_productivity, FIRST_PATHS);
            for path in paths.iter().filter(|path| lexicon.form(path.step.z) != word) {
                let first = path.step;
                rules.alternation(&first.rule).apply(lexicon.target(first.z_target), between);
                let fitting = rules.of(id).iter().filter(|rule| rules.alternation(rule).split(between).is_some());
                for &second in fitting.take(SECOND_RULES) {
                    rules.alternation(&second).apply(between, text);
                    let reason = || Reason::TwoSteps { first, middle: [middle.clone(), between.clone()], second };
                    pool.add(query, text, path.score * second.precision, reason)
                        .base
                        .get_or_insert((first.z, first.z_target));
                }
            }
        }
    }
}
