//! Where a candidate has been seen.

use crate::features::features;
use crate::generate::{Attestation, Query, TargetLanguage};
use crate::select::shortlist::Shortlisted;
use crate::text::{Likeness, common_prefix, common_suffix};

features! {
    pub struct Seen {
        /// As in an [`Attestation`].
        uses: f32,
        inside: f32,
        known: f32,
        /// The logarithm of the weight of those uses, and that against what its frequency would suggest.
        weight: f32,
        keyness: f32,
        /// How much commoner it is than the word itself.
        frequency_gain: f32,
        /// In the general dictionary and its vocabulary.
        general_frequency: f32,
        general_uses: f32,
        general_known: f32,
        /// A candidate that translates other words is likelier if they are like this one: how like the closest are.
        origin_likeness: f32 = -1.0,
        origin_prefix: f32 = -1.0,
        origin_suffix: f32 = -1.0,
        /// Whether it is its own translation.
        origin_is_itself: f32 = -1.0,
    }
}

impl Seen {
    /// `likeness` and `itself` are those of the word.
    pub fn of(
        query: &Query,
        general: Option<&TargetLanguage>,
        candidate: &Shortlisted,
        likeness: &Likeness,
        itself: Attestation,
    ) -> Self {
        let (word, text, own) = (query.key, candidate.text, candidate.proposal.attestation);
        let general = general.map(|language| language.attestation(text)).unwrap_or_default();
        let mut seen = Self {
            uses: own.uses.into(),
            inside: own.inside.into(),
            known: own.known.into(),
            frequency_gain: f32::from(own.frequency) - f32::from(itself.frequency),
            general_frequency: general.frequency.into(),
            general_uses: general.uses.into(),
            general_known: general.known.into(),
            ..Self::default()
        };
        let Some((weight, origins)) = (own.uses > 0).then(|| query.knowledge.dictionary.origins(text)) else {
            return seen;
        };
        seen.weight = weight.ln_1p();
        seen.keyness = seen.weight - f32::from(own.frequency) * std::f32::consts::LN_2 / 4.0;
        for origin in origins.filter(|&origin| origin != word) {
            seen.origin_likeness = seen.origin_likeness.max(likeness.ratio(origin));
            seen.origin_prefix = seen.origin_prefix.max(common_prefix(word, origin) as f32 / word.len() as f32);
            seen.origin_suffix = seen.origin_suffix.max(common_suffix(word, origin) as f32 / word.len() as f32);
            seen.origin_is_itself = seen.origin_is_itself.max((origin == text).into());
        }
        seen
    }
}
