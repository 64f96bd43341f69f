//! The beam search that writes a word's spellings, drawn towards known target words but not bound to them.

use super::network::History;
use super::{DIGIT, Speller, choices, fold_digits};
use crate::features::{ABSENT, features};
use crate::generate::ngram::State;
use crate::generate::reason::Reason;
use crate::generate::{Pool, Proposal, Query, TargetLanguage};
use crate::numeric::keep_best;
use crate::store::{NodeId, Trie, mix};
use crate::text::{Symbol, base_letter, is_separator, string};
use crate::translation::Pair;

/// Hypotheses kept at each position: those that start a known word, and the others.
const GUIDED: usize = 12;
const FREE: usize = 10;
/// Units tried for a symbol, and the least log-probability at which one is.
const OPTIONS: usize = 9;
const LEAST_OPTION: f32 = -7.0;
/// A hypothesis this far below the best is dropped.
const MARGIN: f32 = 7.5;
/// By how much a known word that another generator is sure of narrows that margin.
const HASTE: f32 = 3.0;
/// By how much each nat that the best has lost narrows that margin.
const NARROWING: f32 = 0.3;
/// A word is given up once the network scores its best start below this, or sooner if another generator is sure.
const HOPELESS: f32 = -8.0;
/// A speller that is more reliable than this never gives up.
const MAINSTAY: f32 = 0.5;
/// The network's share of a unit's score; the rest is the n-gram model's.
const NETWORK_SHARE: f32 = 0.48;
/// What the backward model takes over from the forward one, once a spelling is whole.
const BACKWARD_SHARE: f32 = 0.22;
/// Stands for a unit that copies its symbol: a digit, or one never seen.
const COPIED: u32 = u32::MAX - 8;

features! {
    /// How the models scored a candidate. Gaps are to the word's best spelling.
    pub struct Clues {
        /// Minus its place, from 1.
        rank: f32 = ABSENT,
        joint: f32 = ABSENT,
        network: f32 = ABSENT,
        joint_gap: f32 = ABSENT,
        network_gap: f32 = ABSENT,
        backward_gap: f32 = ABSENT,
        /// The network's score for the least likely unit.
        worst: f32 = ABSENT,
    }
}

#[derive(Clone, Copy)]
struct Hypothesis {
    /// The models' score, plus the pull of the known words that it can still become.
    priority: f32,
    joint: f32,
    network: f32,
    worst: f32,
    state: State,
    history: History,
    node: Option<NodeId>,
    /// A fingerprint of what it has written.
    written: u64,
    parent: u32,
    unit: u32,
}

impl Hypothesis {
    fn score(&self) -> f32 {
        self.joint * (1.0 - NETWORK_SHARE) + self.network * NETWORK_SHARE
    }
}

#[derive(Default)]
pub struct Beam {
    /// All that were kept, position after position.
    kept: Vec<Hypothesis>,
    extended: Vec<Hypothesis>,
    order: Vec<(f32, u32)>,
    word: Vec<Symbol>,
    options: Vec<u32>,
    scores: Vec<f32>,
    /// The histories met at this position, and the options' scores after each.
    histories: Vec<History>,
    chosen: Vec<f32>,
    text: Vec<Symbol>,
}

/// What a known word of this frequency adds to a score, against an unknown one.
fn pull(language: &TargetLanguage, frequency: Option<u8>) -> f32 {
    frequency.map_or(language.novelty.max(0.03).ln(), |frequency| f32::from(frequency.min(48)) * 0.035)
}

impl Speller {
    fn unit<'a>(&'a self, unit: u32, symbol: &'a Symbol) -> &'a [Symbol] {
        if unit == COPIED { std::slice::from_ref(symbol) } else { &self.written[unit] }
    }

    pub(super) fn spell(&self, query: &Query, beam: &mut Beam, pool: &mut Pool) {
        let (word, language) = (query.key, &query.knowledge.language);
        let is_seen = |symbol| !choices(&self.sources, symbol).is_empty();
        beam.word.clear();
        beam.word.extend(fold_digits(word).map(|symbol| if is_seen(symbol) { symbol } else { base_letter(symbol) }));
        if beam.word.iter().filter(|&&symbol| is_seen(symbol)).count() * 2 < word.len() {
            return;
        }
        beam.kept.clear();
        beam.kept.push(Hypothesis {
            priority: 0.0,
            joint: 0.0,
            network: 0.0,
            worst: 0.0,
            state: self.joint.start(),
            history: History::default(),
            node: Some(Trie::ROOT),
            written: 0,
            parent: 0,
            unit: 0,
        });
        let known = pool.proposals.iter().filter(|found| found.attestation.known == 1);
        let sureness = known.map(Proposal::support_as_translation).fold(0.0, f32::max).min(1.0);
        let (mut live, margin) = (0, MARGIN - HASTE * sureness);
        // Where spelling is the main hope, as for names in another script, even a poor one is the best there is.
        let least = if self.reliability > MAINSTAY || pool.proposals.len() < 10 {
            f32::MIN
        } else {
            HOPELESS * (1.0 - 0.3 * sureness)
        };
        for (at, symbol) in word.iter().enumerate() {
            self.extend(language, (at, symbol), live, margin, beam);
            live = beam.kept.len();
            prune(beam, live);
            if beam.kept.get(live).is_none_or(|best| best.network < least) {
                return;
            }
        }
        self.harvest(query, live, beam, pool);
    }

    /// Fills `beam.extended` with the continuations of the hypotheses from `live` on.
    fn extend(
        &self,
        language: &TargetLanguage,
        (at, symbol): (usize, &Symbol),
        live: usize,
        margin: f32,
        beam: &mut Beam,
    ) {
        let Beam { kept, extended, word, options, scores, histories, chosen, .. } = beam;
        let (context, units) = (self.network.context(word, at), choices(&self.sources, word[at]));
        options.clear();
        if units.is_empty() || word[at] == DIGIT {
            options.push(COPIED);
        } else {
            options.extend(units.clone());
            self.network.choose(&context, None, options, scores);
            let score = |unit: &u32| scores[(unit - units.start) as usize];
            options.retain(|unit| score(unit) > LEAST_OPTION);
            keep_best(options, OPTIONS, score);
        }

        // A word whose best spelling is already unlikely is no cognate, and not worth a wide search.
        let margin = (margin + kept[live].network.min(0.0) * NARROWING).max(MARGIN / 3.0);
        let is_last = at + 1 == word.len();
        let (mut floor, most_pull) = (f32::MIN, pull(language, Some(u8::MAX)));
        extended.clear();
        histories.clear();
        chosen.clear();
        for (parent, from) in kept.iter().enumerate().skip(live) {
            if from.score() + most_pull < floor {
                continue;
            }
            let met = histories.iter().position(|&history| history == from.history).unwrap_or(histories.len());
            if met == histories.len() {
                histories.push(from.history);
                if options.len() > 1 {
                    self.network.choose(&context, Some(from.history), options, scores);
                    chosen.extend_from_slice(scores);
                } else {
                    chosen.push(0.0);
                }
            }
            for (&unit, &choice) in options.iter().zip(&chosen[met * options.len()..]) {
                // The n-gram model seldom likes a unit much more than the network does.
                let hoped = from.score() + choice * 0.8;
                if hoped + most_pull < floor {
                    continue;
                }
                let written = self.unit(unit, symbol);
                let node = from
                    .node
                    .and_then(|node| written.iter().try_fold(node, |node, &next| follow(language, node, next)));
                let frequency =
                    node.and_then(|node| if is_last { language.frequency(node) } else { language.promise(node) });
                let pull = pull(language, frequency);
                if hoped + pull < floor {
                    continue;
                }
                let mut next = Hypothesis {
                    network: from.network + choice,
                    worst: from.worst.min(choice),
                    history: from.history.after(unit, written),
                    node: node.filter(|_| frequency.is_some()),
                    written: written.iter().fold(from.written, |state, &symbol| mix(state, symbol.into())),
                    parent: parent as u32,
                    unit,
                    ..*from
                };
                next.joint += self.joint.step(&mut next.state, unit);
                if is_last {
                    next.joint += self.joint.end(next.state);
                }
                next.priority = next.score() + pull;
                floor = floor.max(next.priority - margin);
                extended.push(next);
            }
        }
        extended.retain(|hypothesis| hypothesis.priority >= floor);
    }

    fn harvest(&self, query: &Query, live: usize, beam: &mut Beam, pool: &mut Pool) {
        let (Beam { kept, text, .. }, word) = (beam, query.key);
        let finished = &kept[live..];
        let path = |last| {
            std::iter::successors(Some(last), |one: &&Hypothesis| Some(&kept[one.parent as usize])).take(word.len())
        };
        let backward = |last| self.backward.score(path(last).map(|hypothesis| hypothesis.unit)).0;
        let scored: Vec<[f32; 4]> = finished
            .iter()
            .map(|last| (last, backward(last)))
            .map(|(last, backward)| {
                [last.joint, last.network, backward, last.score() + BACKWARD_SHARE * (backward - last.joint)]
            })
            .collect();
        let best = |by: usize| scored.iter().map(|scores| scores[by]).fold(f32::MIN, f32::max);
        let [best_joint, best_network, best_backward, best_score] = std::array::from_fn(best);
        let total: f32 = scored.iter().map(|&[.., score]| (score - best_score).exp()).sum();
        for ((last, [.., backward, score]), rank) in finished.iter().zip(scored.iter().copied()).zip(1..) {
            let units = word.iter().rev().zip(path(last)).map(|(symbol, one)| (*symbol, self.unit(one.unit, symbol)));
            text.clear();
            text.extend(units.clone().flat_map(|(_, written)| written.iter().rev()));
            text.reverse();
            let support = (score - best_score).exp() / total * self.reliability;
            let reason = || Reason::Units(pieces(units.collect()));
            pool.add(query, text, support, reason).clues.spelling = Clues {
                rank: -rank as f32,
                joint: last.joint / (word.len() + 1) as f32,
                network: last.network,
                joint_gap: last.joint - best_joint,
                network_gap: last.network - best_network,
                backward_gap: backward - best_backward,
                worst: last.worst,
            };
        }
    }
}

/// Moves on in the known words; after a whole word, a space or hyphen starts the next.
fn follow(language: &TargetLanguage, node: NodeId, symbol: Symbol) -> Option<NodeId> {
    let starts_next = || is_separator(symbol) && language.frequency(node).is_some();
    language.words.trie.child(node, symbol).or_else(|| starts_next().then_some(Trie::ROOT))
}

/// Keeps the best extensions, one for each text.
fn prune(beam: &mut Beam, live: usize) {
    beam.order.clear();
    beam.order.extend(beam.extended.iter().zip(0..).map(|(hypothesis, at)| (hypothesis.priority, at)));
    keep_best(&mut beam.order, 2 * (FREE + GUIDED), |entry| entry.0);
    let mut room = [FREE, GUIDED];
    for hypothesis in beam.order.iter().map(|entry| &beam.extended[entry.1 as usize]) {
        let room = &mut room[usize::from(hypothesis.node.is_some())];
        if let Some(same) = beam.kept[live..].iter_mut().find(|kept| kept.written == hypothesis.written) {
            // Two ways to write one text add up.
            let gain = (hypothesis.priority - same.priority).exp().ln_1p();
            (same.joint, same.network) = (same.joint + gain, same.network + gain);
        } else if *room > 0 {
            *room -= 1;
            beam.kept.push(*hypothesis);
        }
    }
}

/// Joins units, given last first, for reading: unchanged runs together, and a silent symbol with the one before.
fn pieces(backwards: Vec<(Symbol, &[Symbol])>) -> Vec<Pair> {
    let mut pieces: Vec<[Vec<Symbol>; 2]> = Vec::new();
    for (symbol, written) in backwards.into_iter().rev() {
        let is_unchanged = written == [symbol];
        match pieces.last_mut() {
            Some([source, target])
                if if source == target { is_unchanged } else { written.is_empty() || target.is_empty() } =>
            {
                source.push(symbol);
                target.extend(written);
            }
            _ => pieces.push([vec![symbol], written.to_vec()]),
        }
    }
    pieces.iter().map(|[source, target]| Pair { source: string(source), target: string(target) }).collect()
}
