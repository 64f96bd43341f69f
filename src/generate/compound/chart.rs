//! Splits a word from left to right, keeping the best translations of each prefix.

use super::{Choice, Compounds, JOINS};
use crate::features::features;
use crate::generate::reason::Reason;
use crate::generate::{Pool, Query, TargetLanguage};
use crate::numeric::keep_best;
use crate::store::Rows;
use crate::text::{HYPHEN, SPACE, Symbol, is_separator, string};
use crate::translation::Pair;

/// Longer words are not split, and nor are terms of more than two words.
const LONGEST: usize = 64;
/// Translations kept for a prefix, and for the whole word.
const PREFIXES: usize = 12;
const WHOLES: usize = 48;
/// A translation with less than this share of the best score is not looked up.
const HOPELESS: f32 = 0.002;
/// What a translation gains by being in the lexicon.
const ATTESTED: f32 = 4.0;
/// What each part beyond the second costs.
const EXTRA_PART: f32 = 0.25;

features! {
    /// What a candidate's best split was like.
    pub struct Clues {
        best: f32,
        parts: f32,
        shortest_part: f32,
        /// The last modifier.
        modifier: PartClues,
        head: PartClues,
        head_length: f32,
        join: f32,
        join_probability: f32,
    }
}

features! {
    pub struct PartClues {
        probability: f32,
        count: f32,
        salience: f32,
    }
}

/// A translation of a prefix. Its text is the row of the same number.
#[derive(Clone, Copy)]
struct Item {
    /// The prefix's length, and the item for the prefix before its last part.
    end: usize,
    before: Option<usize>,
    score: f32,
    /// Those of its last part.
    joins: [f32; JOINS],
    clues: Clues,
}

#[derive(Default)]
pub struct Chart {
    items: Vec<Item>,
    texts: Rows<Symbol>,
    /// By item, the translation of its last part.
    last_parts: Rows<Symbol>,
    text: Vec<Symbol>,
}

/// A way to make an item: a choice, after an earlier item by some join, with that join's probability.
#[derive(Clone, Copy)]
struct Extension<'a> {
    start: usize,
    choice: Choice<'a>,
    after: Option<(usize, usize, f32)>,
    score: f32,
}

impl Compounds {
    pub(super) fn split(&self, query: &Query, chart: &mut Chart, pool: &mut Pool) {
        let (word, language) = (query.key, &query.knowledge.language);
        if !(2..=LONGEST).contains(&word.len()) || word.iter().filter(|&&symbol| symbol == SPACE).count() > 1 {
            return;
        }
        chart.items.clear();
        chart.texts.clear();
        chart.last_parts.clear();
        let (mut pending, mut ready, mut choices) = (Vec::new(), Vec::new(), Vec::new());
        let mut best_whole = 0.0f32;
        for start in 0..=word.len() {
            let first_item = chart.items.len();
            ready.extend(pending.extract_if(.., |way: &mut Extension| way.start + way.choice.len == start));
            keep_best(&mut ready, if start == word.len() { WHOLES } else { PREFIXES }, |way| way.score);
            ready.drain(..).for_each(|way| self.record(way, chart));
            let rest = &word[start..];
            if rest.is_empty() || start > 0 && chart.items.len() == first_item {
                continue;
            }

            self.modifiers_at(query.lexicon, rest, &mut choices);
            if start > 0 {
                self.heads_at(query.lexicon, rest, &mut choices);
            }
            self.unchanged_parts(language, word, start, &mut choices);
            let hyphenated = start > 0 && word[start - 1] == HYPHEN;
            let best = choices.iter().map(|choice| choice.probability).fold(0.0, f32::max);
            for choice in choices.drain(..) {
                if start == 0 {
                    pending.push(Extension { start, choice, after: None, score: choice.probability });
                    continue;
                }
                let is_head = choice.len == rest.len();
                let (tried, cost) = if is_head { (PREFIXES, 1.0) } else { (2, EXTRA_PART) };
                if !is_head && choice.probability < best / 20.0 {
                    continue;
                }
                let own_joins = self.join_weights(&choice);
                for (before, item) in chart.items.iter().enumerate().skip(first_item).take(tried) {
                    let joins = self.join_probabilities(item.joins, own_joins, hyphenated);
                    let least = if is_head { 0.03 } else { 0.3 };
                    for (join, &probability) in
                        joins.iter().enumerate().filter(|(_, probability)| **probability > least)
                    {
                        let mut score = item.score * choice.probability * probability * cost;
                        // An unlikely pairing that the lexicon has word for word is still worth a look.
                        if is_head {
                            if score < best_whole * HOPELESS {
                                continue;
                            }
                            best_whole = best_whole.max(score);
                            self.write(&chart.texts[before as u32], join, choice.text, &mut chart.text);
                            let seen = language.lookup(&chart.text);
                            score *= if seen.uses > 0 || seen.inside > 0 { ATTESTED } else { 1.0 };
                        }
                        pending.push(Extension { start, choice, after: Some((before, join, probability)), score });
                    }
                }
            }
        }

        for (number, item) in chart.items.iter().enumerate().filter(|(_, item)| item.end == word.len()) {
            let reason = || Reason::Parts(self.parts(word, chart, number));
            let support = (item.score * 0.5).min(0.5) * (0.3 + 0.7 * self.rate);
            let proposal = pool.add(query, &chart.texts[number as u32], support, reason);
            if proposal.clues.compound.parts == 0.0 {
                proposal.clues.compound = Clues { best: item.score, ..item.clues };
            }
        }
    }

    /// Offers the parts at `start` that may stay as they are: names set off by a hyphen, and target words.
    fn unchanged_parts<'a>(
        &self,
        language: &TargetLanguage,
        word: &'a [Symbol],
        start: usize,
        out: &mut Vec<Choice<'a>>,
    ) {
        let rest = &word[start..];
        let mut offer = |text: &'a [Symbol], len: usize, probability| {
            if len < word.len() && !text.is_empty() {
                out.push(Choice { len, text, probability, count: 0.0, salience: -1.0, joins: [0; JOINS] });
            }
        };
        let end = rest.iter().position(|&symbol| is_separator(symbol)).unwrap_or(rest.len());
        if start == 0 || is_separator(word[start - 1]) {
            offer(&rest[..end], (end + 1).min(rest.len()), 0.1);
        }
        let words =
            language.words.trie.prefixes(&rest[..end]).filter(|&(_, word)| language.has(word)).map(|(len, _)| len);
        for len in words.filter(|&len| len as f32 >= self.telling_length && (start == 0 || len == rest.len())) {
            offer(&rest[..len], len, 0.004 * len as f32);
        }
    }

    /// How a translation has been joined. One that is no word, such as a plural ending, is hardly joined otherwise.
    fn join_weights(&self, choice: &Choice) -> [f32; JOINS] {
        let doubt = if choice.salience == 0.0 && choice.text.len() < 4 { 0.01 } else { 2.0 };
        std::array::from_fn(|join| f32::from(choice.joins[join]) + doubt * self.join_shares.get(join).unwrap_or(&0.0))
    }

    fn join_probabilities(&self, left: [f32; JOINS], right: [f32; JOINS], hyphenated: bool) -> [f32; JOINS] {
        let mut odds = [0.0; JOINS];
        for (join, &share) in self.join_shares.iter().enumerate() {
            let keeps_hyphen = hyphenated && self.joins[join as u32] == [HYPHEN];
            odds[join] = left[join] * right[join] / (share + 0.01) * if keeps_hyphen { 6.0 } else { 1.0 };
        }
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }

    fn write(&self, modifier: &[Symbol], join: usize, head: &[Symbol], out: &mut Vec<Symbol>) {
        let [first, last] = if self.swaps[join] == 1 { [head, modifier] } else { [modifier, head] };
        out.clear();
        [first, &self.joins[join as u32], last].iter().for_each(|piece| out.extend_from_slice(piece));
    }

    fn record(&self, Extension { start, choice, after, score }: Extension, chart: &mut Chart) {
        let mut clues = Clues { parts: 0.0, shortest_part: f32::MAX, ..Clues::default() };
        if let Some((before, join, join_probability)) = after {
            self.write(&chart.texts[before as u32], join, choice.text, &mut chart.text);
            clues = Clues { join: join as f32, join_probability, ..chart.items[before].clues };
        } else {
            choice.text.clone_into(&mut chart.text);
        }
        clues.parts += 1.0;
        clues.shortest_part = clues.shortest_part.min(choice.len as f32);
        clues.head_length = choice.len as f32;
        let head = PartClues { probability: choice.probability, count: choice.count, salience: choice.salience };
        clues.modifier = std::mem::replace(&mut clues.head, head);
        chart.texts.push_slice(&chart.text);
        chart.last_parts.push_slice(choice.text);
        chart.items.push(Item {
            end: start + choice.len,
            before: after.map(|after| after.0),
            score,
            joins: self.join_weights(&choice),
            clues,
        });
    }

    /// An item's parts, in the order of its translation.
    fn parts(&self, word: &[Symbol], chart: &Chart, number: usize) -> Vec<Pair> {
        let item = &chart.items[number];
        let mut parts = item.before.map(|before| self.parts(word, chart, before)).unwrap_or_default();
        let source = &word[item.before.map_or(0, |before| chart.items[before].end)..item.end];
        let last = Pair::new(string(source).trim_end(), &string(&chart.last_parts[number as u32]));
        parts.insert(if self.swaps[item.clues.join as usize] == 1 { 0 } else { parts.len() }, last);
        parts
    }
}
