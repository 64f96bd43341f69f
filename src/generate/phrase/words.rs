//! The translations of a term's words that no rule gives: entries, guesses, copies and new inflections.

use std::ops::Range;

use super::chart::{Chart, Item};
use super::compose::Composer;
use super::costs::Costs;
use super::tokens::{Inventory, Token, is_punctuation, is_term, is_unspaced};
use crate::generate::{Binding, Gloss, Offer};
use crate::text::{self, HYPHEN, Symbol, is_placeholder};

/// The most unknown words that go to the word translator; the rest are copied.
const UNKNOWN_WORDS: usize = 8;
/// A word's best translations that are inflected, and the forms that each gets.
const INFLECTED: usize = 3;
const FORMS: usize = 7;
/// The most senses that are taken from the general dictionary.
const SENSES: usize = 12;
/// About what a token costs in fluency for being new.
const UNSEEN: f32 = 2.0;

fn guess(probability: f32) -> Costs {
    Costs { guesses: 1.5 * probability.max(1e-4).ln(), steps: 1.0, ..Costs::default() }
}

impl Composer<'_> {
    fn offer(&mut self, span: &Range<usize>, text: &[Symbol], mut costs: Costs) {
        let written = self.query.knowledge.phrases.written(text);
        // The lexicon's terms say nothing against a word that they lack, so its cost in fluency is given back.
        if written.iter().any(|token| token.number == Inventory::UNKNOWN) {
            costs.guesses += UNSEEN;
        }
        let side: Vec<Token> = written.iter().map(|token| self.chart.token(token.text)).collect();
        let side = self.chart.sides.push(side);
        self.chart.propose(span, side, &costs, [None; 2]);
    }

    /// Offers translations from outside the terms, and notes them as what the span may mean.
    fn offer_all(
        &mut self,
        span: &Range<usize>,
        offers: impl IntoIterator<Item = Offer>,
        costs: impl Fn(f32) -> Costs,
    ) {
        for Offer { text, probability, .. } in offers {
            self.offer(span, &text, costs(probability));
            self.glosses.push(Gloss { symbols: self.symbols(span), text, probability });
        }
    }

    /// Proposes nothing but the glossary's translations for its term, in their various forms.
    pub fn offer_binding(&mut self, span: &Range<usize>, binding: &Binding) {
        let (lexicon, key) = (self.query.lexicon, self.key(span));
        let Some(form) = binding.form else { return };
        if lexicon.form(form) != key && !is_term(key) {
            self.offer_all(span, self.query.consultant.translate(key), guess);
        }
        let probability = if lexicon.form(form) == key { 1.0 } else { 0.1 };
        self.offer_all(
            span,
            lexicon.translations(form).map(|text| Offer { text: text.to_vec(), probability, inferred: None }),
            guess,
        );
        self.inflect(span);
    }

    /// Proposes what the lexicon, the general dictionary, the word translator and copying make of a span.
    pub fn offer_words(&mut self, span: &Range<usize>) {
        let (dictionary, key, is_token) = (&self.query.knowledge.dictionary, self.key(span), span.len() == 1);
        if key.iter().copied().any(is_placeholder) {
            return if is_token {
                self.offer(span, key, guess(1.0))
            };
        }
        let is_whole = span.len() == self.tokens.len();
        let entry = dictionary.find(key).filter(|_| !is_whole);
        let senses = entry.iter().flat_map(|&form| dictionary.senses(form));
        let entries = senses.map(|sense| Offer {
            text: dictionary.target(sense.target).to_vec(),
            probability: 0.3 * sense.salience.powi(2),
            inferred: None,
        });
        self.offer_all(span, entries, guess);
        let is_own = !self.chart.agenda.is_empty();
        let general = if is_whole { Vec::new() } else { self.query.consultant.look_up(key) };
        let is_listed = !general.is_empty();
        let costs =
            |probability: f32| Costs { general: probability.max(1e-3).ln() - 3.0, steps: 1.0, ..Costs::default() };
        self.offer_all(span, general.into_iter().take(SENSES), costs);

        let unlinked = self.query.knowledge.phrases.links.sources.rate(self.tokens[span.start]);
        // An article comes before a word. The *A* of *Plan A*, and the *s* of `%%s`, stand for themselves.
        let follows = self.texts.get(span.end).is_some_and(|next| next.iter().any(|&symbol| !is_punctuation(symbol)));
        let is_label = key.len() == 1 && !is_unspaced(key[0]) && !is_punctuation(key[0]) && !follows;
        if is_token && unlinked > 0.25 && !is_label {
            self.offer(span, &[], guess(0.4 * unlinked));
        }
        let is_copied = || text::is_copied(&text::string(key));
        let is_new = entry.is_none() && self.tokens[span.clone()].contains(&Inventory::UNKNOWN);
        let is_word = key.first() != Some(&HYPHEN) && key.last() != Some(&HYPHEN);
        if (is_token && !is_own || is_new && !is_listed) && is_word && !is_term(key) && !is_copied() && !is_whole {
            self.unknown_words += 1;
            if self.unknown_words <= UNKNOWN_WORDS {
                self.offer_all(span, self.query.consultant.translate(key), guess);
            }
        }
        if is_token {
            self.inflect(span);
            // Any token may be a name, an acronym or a number.
            self.offer(
                span,
                key,
                guess(if self.chart.agenda.is_empty() || is_copied() || is_label { 0.2 } else { 0.003 }),
            );
        }
    }

    /// Proposes other forms of the last word of the best translations on the agenda.
    fn inflect(&mut self, span: &Range<usize>) {
        let knowledge = self.query.knowledge;
        let (Chart { agenda, sides, .. }, mut best) = (&self.chart, Vec::<Item>::with_capacity(INFLECTED));
        for _ in 0..INFLECTED {
            let is_new = |item: &&Item| best.iter().all(|other| sides[other.side] != sides[item.side]);
            let next = agenda.iter().filter(is_new).max_by(|a, b| a.score.total_cmp(&b.score));
            best.extend(next.cloned());
        }
        // A new form of a word that is far behind would not be kept.
        best.retain(|item| item.score + self.chart.slack([None; 2]) > 3.0);
        for item in best {
            let mut side = self.chart.sides[item.side].to_vec();
            let Some(last) = side.pop() else { continue };
            for (form, probability) in knowledge.other_forms(self.chart.text(last), FORMS) {
                let token = self.chart.token(&form);
                let is_new =
                    knowledge.phrases.targets.find(&form).is_none() && knowledge.phrases.targets.texts.has(last);
                let costs =
                    Costs { inflections: probability.ln() - 1.0 + if is_new { UNSEEN } else { 0.0 }, ..item.costs };
                let side = self.chart.sides.push(side.iter().copied().chain([token]));
                self.chart.propose(span, side, &costs, [None; 2]);
            }
        }
    }
}
