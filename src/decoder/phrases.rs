//! An unknown word's offers as scored phrase pairs: alone, and inside the templates that fit its neighbours.

use std::ops::Range;

use super::offers::Offer;
use super::templates::{LONGEST, Template, Templates};
use crate::moses::escape;

/// What each feature is worth, against 1 for the scores of the main table. See `bench/tune.py`.
const WEIGHTS: [f32; 13] = [12.3, 3.0, 5.9, -1.83, 2.0, 1.55, 1.8, 5.3, 0.6, 2.0, -3.2, 6.1, 3.5];
/// Offers with less than this share of the best one's probability get no templates.
const CUT_OFF: f32 = 0.25;

/// A translation of some of a line's tokens.
pub struct Phrase {
    pub span: Range<usize>,
    /// Escaped.
    pub target: String,
    pub features: [f32; WEIGHTS.len()],
}

impl Phrase {
    /// What mark-up must give as its probability. Moses takes one above 1 for a bonus.
    pub fn markup_probability(&self) -> f32 {
        // Moses divides its logarithm among the main table's scores, so it gets their mean weight.
        self.features.iter().zip(WEIGHTS).map(|(feature, weight)| feature * weight).sum::<f32>().min(60.0).exp()
    }
}

/// The phrases for the word `at`, with `offers` best first. They take in none of `words` outside `reach`.
pub fn around(templates: &Templates, words: &[&str], at: usize, reach: Range<usize>, offers: &[Offer]) -> Vec<Phrase> {
    let (mut phrases, count) = (Vec::new(), templates.source_count(words[at]));
    for offer in offers {
        let (text, lead) = (escape(&offer.text), offer.probability / offers[0].probability);
        let target_counts = text.split(' ').map(|word| templates.target_count(word));
        let of_word = [
            lead.ln(),
            offer.stays.into(),
            // These two offset the language model's taste for common words, and leave it to judge the context.
            target_counts.clone().filter(|&count| count == 0.0).count() as f32,
            target_counts.map(f32::ln_1p).sum(),
            // A rare word's own rows are rivals, and the more it was seen the more of them there are.
            (count > 0.0).into(),
            count.max(1.0).ln(),
        ];
        let mut add = |span, target, of_template: [f32; 7]| {
            let features = [&of_word[..], &of_template].concat().try_into().expect("each has a weight");
            phrases.push(Phrase { span, target, features });
        };
        add(at..at + 1, text.to_string(), [0.0; 7]);
        if lead < CUT_OFF {
            continue;
        }
        let starts = (reach.start..=at).rev().take(LONGEST);
        for span in starts.flat_map(|start| (at + 1..=reach.end.min(start + LONGEST)).map(move |end| start..end)) {
            let found = templates.find(&words[span.clone()], at - span.start, &offer.text);
            for template in found.iter().filter(|template| span.len() > 1 || template.target.len() > 1) {
                let target: Vec<_> = template.target.iter().map(|token| token.unwrap_or(&text)).collect();
                add(span.clone(), target.join(" "), features(template, span.len()));
            }
        }
    }
    phrases
}

/// Of a template whose source has so many tokens.
fn features(template: &Template, tokens: usize) -> [f32; 7] {
    let Template { target, probability, lexical: [inverse, direct], support } = template;
    let trust = (support + 0.2) / (support + 2.0);
    [1.0, probability.ln(), *inverse, *direct, (tokens - 1) as f32, (target.len() - 1) as f32, trust.ln()]
}
