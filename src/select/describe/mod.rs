//! Describes each shortlisted candidate as a row of named numbers. Trees need no common scale.

mod attestation;
mod kinship;
mod shape;
mod support;

use attestation::Seen;
use kinship::{Kin, Vouching};
use shape::{Shape, Shapes};
use support::{Backing, Field};

use super::shortlist::Shortlisted;
use crate::features::{Features, features};
use crate::generate::{Clues, Ends, Pool, Query, Style, Surroundings, TargetLanguage, TermFit, TermScorer};
use crate::text::Likeness;

features! {
    /// All that the trees know of a candidate.
    pub struct Row {
        own: Compared,
        /// Its lead over the best other candidate.
        lead: Compared,
        support: Backing,
        clues: Clues,
        kin: Vouching,
        seen: Seen,
        shape: Shape,
        fit: TermFit,
        word: Word,
        /// Its score by the [starting selector](super::starting), or else its prior; and its lead in that.
        start: f32,
        start_lead: f32,
        /// Its log-share by the [linear ranker](super::linear), and its lead in that.
        linear: f32,
        linear_lead: f32,
    }
}

pub const FEATURES: usize = size_of::<Row>() / size_of::<f32>();

features! {
    /// The features that count mostly against those of the other candidates.
    pub struct Compared {
        /// The logarithm of the generators' own estimate.
        prior: f32,
        likeness: f32,
        frequency: f32,
        /// How well its ends go with the word's.
        agreement: f32,
        kinship: f32,
        same_start: f32,
        same_end: f32,
        explained: f32,
        covered: f32,
        fluency: f32,
        mean_fluency: f32,
        endings: f32,
        usage: f32,
        forms: f32,
    }
}

features! {
    /// What all of a word's candidates have in common.
    pub struct Word {
        length: f32,
        /// Where the word itself has been seen in the target language.
        frequency: f32,
        uses: f32,
        /// The share of its tokens that the lexicon's terms lack.
        novelty: f32,
        surroundings: Surroundings,
        style: Style,
    }
}

/// The name of each number in a [`Row`].
pub fn names() -> Vec<String> {
    let mut names = Vec::with_capacity(FEATURES);
    Row::names("", &mut names);
    names
}

/// Fills `rows`. `general` is the target language as the general dictionary shows it.
pub fn describe(
    query: &Query,
    general: Option<&TargetLanguage>,
    pool: &Pool,
    candidates: &[Shortlisted],
    rows: &mut Vec<Row>,
) {
    let (knowledge, key) = (query.knowledge, query.key);
    let (likeness, ends, itself) = (Likeness::new(key), Ends::of(key), knowledge.language.attestation(key));
    let (field, kin, shapes) = (Field::of(candidates, &likeness), Kin::of(query), Shapes::of(query, candidates));
    let mut scorer = TermScorer::new(&knowledge.phrases, key, query.is_term, &pool.glosses);
    let word = Word {
        length: key.len() as f32,
        frequency: itself.frequency.into(),
        uses: itself.uses.into(),
        novelty: scorer.as_ref().map_or(1.0, TermScorer::novelty),
        surroundings: query.neighbourhood.surroundings,
        style: query.style,
    };
    rows.clear();
    rows.extend(candidates.iter().map(|candidate| {
        let &Shortlisted { text, proposal, .. } = candidate;
        let (kin, fit) = (kin.vouch(text), scorer.as_mut().map_or_else(TermFit::default, |scorer| scorer.fit(text)));
        let own = Compared {
            prior: candidate.rough.ln(),
            likeness: likeness.ratio(text),
            frequency: proposal.attestation.frequency.into(),
            agreement: knowledge.affinity.agreement(ends, text),
            kinship: kin.all_hints,
            same_start: kin.start.vote,
            same_end: kin.end.vote,
            explained: fit.stems_explained.all,
            covered: fit.stems_covered.all,
            fluency: fit.fluency,
            mean_fluency: fit.mean_fluency,
            endings: fit.mean_agreement,
            usage: fit.usage.mean_word,
            forms: fit.forms.all,
        };
        let (support, shape) = (field.backing(candidate), shapes.of_candidate(candidate));
        let seen = Seen::of(query, general, candidate, &likeness, itself);
        Row {
            own,
            lead: own,
            support,
            clues: proposal.clues,
            kin,
            seen,
            shape,
            fit,
            word,
            start: own.prior,
            start_lead: 0.0,
            linear: 0.0,
            linear_lead: 0.0,
        }
    }));
    for feature in 0..Compared::default().values().len() {
        let lead = leads(&mut rows.iter().map(|row| row.own.values()[feature]));
        rows.iter_mut().for_each(|row| row.lead.values_mut()[feature] = lead(row.own.values()[feature]));
    }
}

/// Gives how far one of `values` is above the greatest of the others.
pub fn leads(values: &mut dyn Iterator<Item = f32>) -> impl Fn(f32) -> f32 + use<> {
    let (most, next) = values.fold((-99.0f32, -99.0f32), |(most, next), x| (most.max(x), next.max(most.min(x))));
    move |value| value - if value == most { next } else { most }
}
