//! The target words that mean most nearly what the word does, and the translations of the known words that do.
//!
//! It runs last, since it also notes how close in meaning every other generator's candidate is.

use super::family::inflect;
use super::phrase::is_unspaced;
use super::reason::Reason;
use super::{Ends, Generator, Knowledge, Pool, Query, is_term, words_of};
use crate::features::{ABSENT, features};
use crate::meaning::{Bridge, Link, Placement, Survey, add, dot, normalise};
use crate::numeric::{keep_best, sigmoid};
use crate::search::Dictionary;
use crate::store::stored;
use crate::text::{self, Likeness, Symbol, common_prefix};
use crate::translation::{Method, Neighbour};

/// The nearest target words and known words that are drawn on, and each known word's senses.
const TARGETS: usize = 14;
const KNOWN: usize = 6;
const SENSES: usize = 4;
/// The nearest words whose cosines give a list its scale.
const SCALE: usize = 16;
/// Rare words crowd round every word, so a target word's share grows as this power of its count.
const COMMON: f32 = 0.35;
/// The best of these candidates that are inflected.
const INFLECTED: usize = 4;
/// The words that a candidate translates, which are compared with the word.
const ORIGINS: usize = 6;
/// A word without a vector borrows that of one which shares this much of its start.
const STEM: f32 = 0.7;

features! {
    pub struct Clues {
        /// Of the word and the candidate; that less the best candidate's; and its CSLS less the nearest target word's.
        cosine: f32 = ABSENT,
        cosine_lead: f32 = ABSENT,
        csls_lead: f32 = ABSENT,
        /// 1 if it has a vector of its own, and less if that is borrowed.
        placed: f32,
        /// Its cosine with the translations of the words that are like the word: in meaning, and in form.
        with_neighbours: f32 = ABSENT,
        with_relatives: f32 = ABSENT,
        /// The first of those, less its cosine with these words themselves: how far they move towards it when translated.
        shift: f32 = ABSENT,
        /// Minus the logarithm of its place among the nearest target words.
        rank: f32 = -5.0,
        /// The word's greatest cosine with a word that it translates, less that with the nearest known word.
        origin_lead: f32 = ABSENT,
        /// The share of the nearest target words that start as it does.
        stem: f32,
        word: Surroundings,
    }
}

features! {
    /// What all of a word's candidates have in common.
    pub struct Surroundings {
        /// Its CSLS with the nearest target word, and its cosine with the nearest known word.
        nearest_target: f32 = ABSENT,
        nearest_known: f32 = ABSENT,
        /// A name's nearest target word is spelled like it, and its known neighbours stay as they are.
        likeness: f32,
        copied: f32,
        /// The log-odds that it stays as it is, by its vector alone.
        staying: f32,
    }
}

stored! {
    pub struct Meanings {
        bridge: Bridge,
        /// Without that, the bridge only lists neighbours.
        is_telling: bool,
    }
}

impl Knowledge {
    /// Adds the generator of meanings. `has_vocabulary` says that the language's known words include a word list.
    pub fn learn_meanings(&mut self, survey: &Survey, has_vocabulary: bool) {
        let is_target = |word: &[Symbol], is_listed: bool| {
            let seen = self.language.lookup(word);
            let is_known = seen.known == 1;
            seen.uses > 0
                || seen.inside > 0
                || if has_vocabulary { is_listed && is_known } else { is_listed || is_known }
        };
        let bridge = Bridge::learn(survey, &self.dictionary, is_target);
        self.generators.meaning = Some(Meanings { bridge, is_telling: survey.is_telling });
    }

    pub fn bridge(&self) -> Option<&Bridge> {
        self.generators.meaning.as_ref().map(|meanings| &meanings.bridge)
    }

    /// Places together the unknown words among some keys and inside them. A build has most in its `survey`.
    pub fn foresee<'k>(&self, keys: impl Iterator<Item = &'k [Symbol]>, survey: Option<&Survey>) {
        if let Some(bridge) = self.bridge() {
            let words = keys.flat_map(|key| if is_term(key) { words_of(key).collect() } else { vec![key] });
            let words: Vec<_> = words.filter(|word| self.dictionary.find(word).is_none()).collect();
            survey.inspect(|survey| bridge.foresee_in(survey, &words));
            bridge.foresee(&words);
        }
    }
}

/// The words of a key, also in a script without spaces.
pub fn segmented(key: &[Symbol]) -> Vec<Vec<Symbol>> {
    let words = |run: &[Symbol]| match run.iter().copied().any(is_unspaced) {
        true => text::tokens(&text::string(run)).into_iter().map(text::symbols).collect(),
        false => vec![run.to_vec()],
    };
    words_of(key).flat_map(words).collect()
}

/// Each link's share of belief. Spaces differ in how their cosines spread, so the list itself gives the scale.
fn shares(links: &[Link]) -> Vec<f32> {
    let (Some(first), Some(last)) = (links.first(), links.iter().take(SCALE).next_back()) else { return Vec::new() };
    let scale = (first.weight - last.weight).max(1e-3) / 4.0;
    let odds = links.iter().map(|link| ((link.weight - first.weight) / scale).exp());
    let total: f32 = odds.clone().sum();
    odds.map(|odds| odds / total).collect()
}

impl Generator for Meanings {
    const METHOD: Method = Method::Meaning;
    type Clues = Clues;
    type Buffers = Vec<Symbol>;

    /// The lexicon alone gives no space: see [`Knowledge::learn_meanings`].
    fn learn(_: &Dictionary) -> Option<Self> {
        None
    }

    fn propose(&self, query: &Query, text: &mut Vec<Symbol>, pool: &mut Pool) {
        if query.is_term || !self.is_telling {
            return;
        }
        let placement = self.bridge.place(query.key);
        let mut translations = Vec::new();
        if let Some(placement) = &placement {
            let mut best = self.nearest_targets(query, placement, pool);
            translations = self.neighbours_translations(query, placement, pool);
            best.extend(&translations);
            keep_best(&mut best, INFLECTED, |found| found.1);
            let ends = Ends::of(query.key);
            for (base, support, link) in best {
                inflect(query.knowledge, base, text, |form, _| {
                    let fit = sigmoid(query.knowledge.affinity.agreement(ends, form));
                    pool.add(query, form, 0.15 * support * fit, || self.reason(query, base, link));
                });
            }
        }
        let relatives = query.neighbourhood.hints.iter().map(|hint| (query.lexicon.target(hint.target), hint.weight));
        let centres = [self.centre(translations.iter().map(|found| (found.0, found.1))), self.centre(relatives)];
        self.describe(query, placement.as_deref(), &centres, pool);
    }
}

/// The word that a candidate was found through.
#[derive(Clone, Copy)]
enum Through {
    Target(f32),
    Known(Link),
}

type Found<'a> = (&'a [Symbol], f32, Through);

impl Meanings {
    fn reason(&self, query: &Query, base: &[Symbol], through: Through) -> Reason {
        match through {
            Through::Target(cosine) => Reason::Meaning(Neighbour::new(text::string(base), cosine, Vec::new()), None),
            Through::Known(link) => Reason::Meaning(self.bridge.explain(query.key, link), Some(text::string(base))),
        }
    }

    fn nearest_targets(&self, query: &Query, placement: &Placement, pool: &mut Pool) -> Vec<Found<'_>> {
        let Bridge { targets, handicaps, target_trust, .. } = &self.bridge;
        let weigh = |(&link, share): (&Link, f32)| {
            let doublings = f32::from(query.knowledge.language.lookup(&targets.words[link.to]).frequency) / 4.0;
            (link, share * (COMMON * doublings).exp2())
        };
        let mut best: Vec<(Link, f32)> = placement.targets.iter().zip(shares(&placement.targets)).map(weigh).collect();
        keep_best(&mut best, TARGETS, |found| found.1);
        let total: f32 = best.iter().map(|found| found.1).sum();
        let propose = |(link, share): (Link, f32)| {
            let (word, support) = (&targets.words[link.to], target_trust * share / total);
            let through = Through::Target(link.weight + handicaps[link.to as usize]);
            pool.add(query, word, support, || self.reason(query, word, through));
            (word, support, through)
        };
        best.into_iter().map(propose).collect()
    }

    fn neighbours_translations<'q>(&self, query: &Query<'q>, placement: &Placement, pool: &mut Pool) -> Vec<Found<'q>> {
        let (words, mut found) = (&self.bridge.known.words, Vec::new());
        let others: Vec<Link> = placement.known.iter().copied().filter(|link| words[link.to] != *query.key).collect();
        for (&link, share) in others.iter().zip(shares(&others)).take(KNOWN) {
            let Some(form) = query.lexicon.find(&words[link.to]) else { continue };
            for sense in query.lexicon.senses(form).iter().take(SENSES) {
                let (text, support) =
                    (query.lexicon.target(sense.target), self.bridge.known_trust * share * sense.salience);
                let proposal = pool.add(query, text, support, || self.reason(query, text, Through::Known(link)));
                proposal.base.get_or_insert((form, sense.target));
                found.push((text, support, Through::Known(link)));
            }
        }
        found
    }

    /// A target word's number and 1; or else that of a word with the same stem, and how much they share.
    fn stand_in(&self, word: &[Symbol]) -> Option<(u32, f32)> {
        let words = &self.bridge.targets.words;
        let (Ok(place) | Err(place)) = words.search(word);
        let shared = |other: u32| common_prefix(word, &words[other]) as f32 / word.len().max(words[other].len()) as f32;
        let around = (place.saturating_sub(3)..place + 2).filter(|&other| words.has(other));
        around.map(|other| (other, shared(other))).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|found| found.1 >= STEM)
    }

    /// A target text's vector, its handicap, and how far those are its own. Several words are taken as their sum.
    fn vector(&self, text: &[Symbol]) -> Option<(Vec<f32>, f32, f32)> {
        let Bridge { targets, handicaps, .. } = &self.bridge;
        if let Some(word) = targets.find(text) {
            return Some((targets.vector(word), handicaps[word as usize], 1.0));
        }
        let words: Vec<(u32, f32)> = segmented(text).iter().map(|word| self.stand_in(word)).collect::<Option<_>>()?;
        let (mut sum, mut handicap, mut placed) = (vec![0.0; targets.width()], 0.0, 1.0 / words.len() as f32);
        for &(word, shared) in &words {
            add(&mut sum, 1.0, &targets.vector(word));
            handicap += handicaps[word as usize] / words.len() as f32;
            placed *= shared;
        }
        normalise(&mut sum);
        (!words.is_empty()).then_some((sum, handicap, placed))
    }

    /// The direction of some target texts, each with a weight.
    fn centre<'t>(&self, texts: impl Iterator<Item = (&'t [Symbol], f32)>) -> Option<Vec<f32>> {
        let mut sum = None;
        for (vector, weight) in texts.filter_map(|(text, weight)| Some((self.vector(text)?.0, weight))) {
            add(sum.get_or_insert_with(|| vec![0.0; vector.len()]), weight, &vector);
        }
        sum.iter_mut().for_each(|sum| normalise(sum));
        sum
    }

    fn describe(&self, query: &Query, placement: Option<&Placement>, centres: &[Option<Vec<f32>>; 2], pool: &mut Pool) {
        let Bridge { known, targets, .. } = &self.bridge;
        let (nearest, neighbours) = placement.map_or((&[][..], &[][..]), |found| (&found.targets, &found.known));
        let nearest_target = nearest.first().map(|link| link.weight);
        let neighbours: Vec<Link> =
            neighbours.iter().copied().filter(|link| known.words[link.to] != *query.key).collect();
        let nearest_known = neighbours.first().map(|link| link.weight);
        let is_copied = |word: &[Symbol]| {
            query.lexicon.find(word).is_some_and(|form| query.lexicon.translations(form).any(|text| text == word))
        };
        let copied = neighbours.iter().zip(shares(&neighbours)).filter(|(link, _)| is_copied(&known.words[link.to]));
        let word = Surroundings {
            nearest_target: nearest_target.unwrap_or(ABSENT),
            nearest_known: nearest_known.unwrap_or(ABSENT),
            likeness: nearest.first().map_or(0.0, |link| Likeness::new(query.key).ratio(&targets.words[link.to])),
            copied: copied.map(|(_, share)| share).sum(),
            staying: placement.map_or(0.0, |found| self.bridge.staying(&found.vector)),
        };
        let start = self.bridge.centre_of_known(neighbours.iter().zip(shares(&neighbours)).take(KNOWN));
        let shares = shares(&nearest[..nearest.len().min(SCALE)]);
        for (text, proposal) in pool.texts.iter().zip(&mut pool.proposals) {
            let clues = &mut proposal.clues.meaning;
            clues.word = word;
            let starts_alike = |(link, share): (&Link, &f32)| {
                let other = &targets.words[link.to];
                share * (common_prefix(text, other) as f32 / text.len().max(other.len()) as f32).powi(2)
            };
            clues.stem = nearest.iter().zip(&shares).map(starts_alike).sum();
            if let Some((vector, handicap, placed)) = self.vector(text) {
                clues.placed = placed;
                [clues.with_neighbours, clues.with_relatives] =
                    centres.each_ref().map(|centre| centre.as_ref().map_or(ABSENT, |centre| dot(centre, &vector)));
                if let Some(start) = start.as_ref().filter(|_| clues.with_neighbours > ABSENT) {
                    clues.shift = clues.with_neighbours - dot(start, &vector);
                }
                if let Some((placement, best)) = placement.zip(nearest_target) {
                    clues.cosine = dot(&placement.mapped, &vector);
                    clues.csls_lead = clues.cosine - handicap - best;
                    clues.rank =
                        -(nearest.partition_point(|link| link.weight > best + clues.csls_lead + 0.005) as f32).ln_1p();
                }
            }
            if let Some((placement, best)) = placement.zip(nearest_known).filter(|_| proposal.attestation.uses > 0) {
                let origins =
                    query.knowledge.dictionary.origins(text).1.filter(|&origin| origin != query.key).take(ORIGINS);
                let leads = origins
                    .filter_map(|origin| Some(dot(&known.vector(known.find(origin)?), &placement.vector) - best));
                clues.origin_lead = leads.fold(ABSENT, f32::max);
            }
        }
        // The word itself is always close to itself, which says little.
        let others = pool.texts.iter().zip(&pool.proposals).filter(|(text, _)| *text != query.key);
        let best = others.map(|(_, proposal)| proposal.clues.meaning.cosine).fold(0.0, f32::max);
        for clues in
            pool.proposals.iter_mut().map(|proposal| &mut proposal.clues.meaning).filter(|clues| clues.cosine > ABSENT)
        {
            clues.cosine_lead = clues.cosine - best;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_with_and_without_spaces() {
        let words = segmented(&text::symbols("gimp-datei 打开文件"));
        assert_eq!(words, ["gimp", "datei", "打开", "文件"].map(text::symbols));
    }
}
