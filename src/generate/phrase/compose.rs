//! Composes a term's translation from those of its parts, bottom up over its spans.

use std::ops::Range;

use super::chart::{Chart, Item, Width};
use super::costs::Costs;
use super::grammar::{BETWEEN, GAPS, WIDEST};
use super::joinery::Joinery;
use super::tokens::{Token, is_balanced, offset, split};
use crate::features::{ABSENT, features};
use crate::generate::reason::Reason;
use crate::generate::{Binding, Generator, Gloss, Pool, Query};
use crate::search::Dictionary;
use crate::store::stored;
use crate::text::{self, HYPHEN, SPACE, Symbol, is_digit, is_placeholder};
use crate::translation::{Method, Pair};

/// The search is wide for the whole term, and for a single token, whose forms are many.
const WHOLE: Width = Width { tried: 120, kept: 48, margin: 10.0 };
const TOKEN: Width = Width { tried: 48, kept: 18, margin: 10.0 };
const PART: Width = Width { tried: 36, kept: 10, margin: 7.0 };
/// It narrows for the parts of a term of more tokens than each of these, and is narrow throughout for more than `LONG`.
const LENGTHS: [usize; 2] = [3, 6];
const LONG: usize = 16;
const NARROW: Width = Width { tried: 6, kept: 2, margin: 4.0 };

features! {
    /// How a candidate was composed.
    pub struct Clues {
        /// Minus its place among the compositions, from 1.
        rank: f32 = ABSENT,
        /// Its score, and how far that is below the best.
        score: f32 = ABSENT,
        gap: f32 = ABSENT,
        costs: Costs,
    }
}

stored! {
    pub struct Composition {}
}

impl Generator for Composition {
    const METHOD: Method = Method::Phrase;
    type Clues = Clues;
    type Buffers = ();

    fn learn(_: &Dictionary) -> Option<Self> {
        Some(Self {})
    }

    fn propose(&self, query: &Query, (): &mut (), pool: &mut Pool) {
        let phrases = &query.knowledge.phrases;
        // The rules know a word that terms have, too, and more of its translations than its links show.
        if !query.is_term && (query.second_opinion || phrases.sources.find(query.key).is_none()) {
            return;
        }
        let texts = split(query.key);
        let (len, has_pairs) = (texts.len(), is_balanced(query.key.iter().copied()));
        let (tokens, mut chart) = (phrases.sources.numbers(&texts), Chart::new(phrases, &texts));
        let joinery = Joinery::new(&phrases.joins, &mut chart);
        let tags = tag_pairs(query.key, &texts);
        let mut composer =
            Composer { query, texts, tags, tokens, chart, joinery, glosses: Vec::new(), unknown_words: 0 };
        // Longer spans are only made by adding to the start of the term.
        let widest = if len > LONG { WIDEST / 3 } else { WIDEST };
        for span in (1..=len)
            .flat_map(|width| (0..=if width > widest { 0 } else { len - width }).map(move |start| start..start + width))
        {
            let splits_brackets = has_pairs && !is_balanced(composer.key(&span).iter().copied());
            let splits_tags = composer.tags.iter().any(|[open, close]| span.contains(open) != span.contains(close));
            if splits_brackets || splits_tags || composer.splits_word(&span) {
                continue;
            }
            if query.deadline.passed() {
                return;
            }
            composer.translate(&span, span.len() > widest);
        }
        composer.harvest(pool);
        pool.glosses = composer.glosses;
    }
}

/// The placeholders that hold words between them as tags do, touching the first and the last.
fn tag_pairs(key: &[Symbol], texts: &[&[Symbol]]) -> Vec<[usize; 2]> {
    let is_letter = |at: usize| {
        key.get(at)
            .and_then(|&symbol| char::from_u32(symbol.into()))
            .is_some_and(|c| c.is_alphabetic() && !text::is_unspaced(c))
    };
    let (mut pairs, mut open) = (Vec::new(), None);
    for (at, text) in texts.iter().enumerate().filter(|(_, text)| is_placeholder(text[0])) {
        match [offset(key, text).wrapping_sub(1), offset(key, text) + 1].map(is_letter) {
            [false, true] => open = Some(at),
            [true, false] => pairs.extend(open.take().map(|open| [open, at])),
            _ => {}
        }
    }
    pairs
}

pub(super) struct Composer<'a> {
    pub query: &'a Query<'a>,
    pub texts: Vec<&'a [Symbol]>,
    tags: Vec<[usize; 2]>,
    pub tokens: Vec<Token>,
    pub chart: Chart<'a>,
    pub joinery: Joinery,
    pub glosses: Vec<Gloss>,
    pub unknown_words: usize,
}

impl<'a> Composer<'a> {
    /// Where a span lies in the key.
    pub fn symbols(&self, span: &Range<usize>) -> Range<usize> {
        let last = self.texts[span.end - 1];
        offset(self.query.key, self.texts[span.start])..offset(self.query.key, last) + last.len()
    }

    pub fn key(&self, span: &Range<usize>) -> &'a [Symbol] {
        &self.query.key[self.symbols(span)]
    }

    /// The glossary's term that a token is part of.
    fn binding(&self, at: usize) -> Option<&'a Binding<'a>> {
        let start = offset(self.query.key, self.texts[at]);
        self.query.bindings.iter().find(|binding| binding.form.is_some() && binding.symbols.contains(&start))
    }

    /// Whether the token `at` and the one before it are a figure and a placeholder that touch, as in `0x%04x`.
    pub fn is_notation(&self, at: usize) -> bool {
        let has = |kind: fn(Symbol) -> bool| self.texts[at - 1..=at].iter().any(|text| kind(text[0]));
        has(is_placeholder) && has(is_digit) && !self.key(&(at - 1..at + 1)).contains(&SPACE)
    }

    /// Whether a span takes part of a hyphenated word, such as *COVID-19*, together with something else.
    fn splits_word(&self, span: &Range<usize>) -> bool {
        let is_inside = |at: usize| {
            at > 0
                && at < self.texts.len()
                && (self.texts[at - 1..=at].contains(&&[HYPHEN][..]) || self.is_notation(at))
        };
        (is_inside(span.start) || is_inside(span.end)) && !(span.start + 1..span.end).all(is_inside)
    }

    /// Fills the chart's cell for a span. One that `is_long` is only extended to the right.
    fn translate(&mut self, span: &Range<usize>, is_long: bool) {
        let symbols = self.symbols(span);
        self.chart.open(self.width(span.len()));
        match self.binding(span.start).filter(|binding| binding.symbols.end >= symbols.end) {
            Some(binding) if binding.symbols == symbols && span.len() < self.tokens.len() => {
                self.offer_binding(span, binding)
            }
            Some(_) if span.len() < self.tokens.len() => {}
            _ if self.tags.contains(&[span.start, span.end - 1]) => {}
            _ if is_long => self.join_parts(span, true),
            _ => {
                self.apply_rules(span);
                self.offer_words(span);
                self.join_parts(span, false);
            }
        }
        self.enclose(span);
        self.chart.fill(span);
    }

    /// For a span of `len` tokens.
    fn width(&self, len: usize) -> Width {
        let all = self.tokens.len();
        let Width { tried, kept, margin } = match len {
            _ if all > LONG => return if len == all { PART } else { NARROW },
            _ if len == all => return WHOLE,
            1 => TOKEN,
            _ => PART,
        };
        let steps = LENGTHS.partition_point(|&length| length < all);
        Width { tried: tried / (steps + 1), kept: kept / (steps + 1), margin: margin - steps as f32 }
    }

    /// The better ways to fill one or two gaps: fewer, the lower the `rank` of the rule.
    pub fn fillers(&self, gaps: &[Range<usize>], rank: usize) -> impl Iterator<Item = [Option<u32>; 2]> + use<> {
        // A gap that the side lacks has one way to be filled: with nothing.
        let [firsts, seconds] = [0, 1].map(|gap| {
            let cell = gaps.get(gap).map(|gap| self.chart.cell(gap));
            cell.clone().unwrap_or(0..1).map(move |item| cell.is_some().then_some(item))
        });
        let most = self.width(1).kept;
        firsts.enumerate().flat_map(move |(at, first)| {
            seconds.clone().take(most / ((at + 1) * (rank + 1))).map(move |second| [first, second])
        })
    }

    fn apply_rules(&mut self, span: &Range<usize>) {
        let mut source = Vec::with_capacity(span.len());
        self.apply(span, &[], &mut source);
        for start in span.clone() {
            for end in (start + 1..=span.end).filter(|&end| end - start < span.len()) {
                self.apply(span, std::slice::from_ref(&(start..end)), &mut source);
                if start > span.start && end < span.end && end - start <= BETWEEN {
                    self.apply(span, &[span.start..start, end..span.end], &mut source);
                }
            }
        }
    }

    /// Proposes the rules whose source side is a span less its gaps.
    fn apply(&mut self, span: &Range<usize>, gaps: &[Range<usize>], source: &mut Vec<Token>) {
        if gaps.iter().any(|gap| self.chart.cell(gap).is_empty()) {
            return;
        }
        source.clear();
        let mut at = span.start;
        for (gap, mark) in gaps.iter().zip(GAPS) {
            source.extend(self.tokens[at..gap.start].iter().chain([&mark]));
            at = gap.end;
        }
        source.extend(&self.tokens[at..span.end]);
        let phrases = &self.query.knowledge.phrases;
        let (rules, read) =
            (phrases.grammar.rules(source), span.clone().filter(|at| !gaps.iter().any(|gap| gap.contains(at))));
        if rules.is_empty() || read.clone().any(|at| self.binding(at).is_some()) {
            return;
        }
        let placeholders: Vec<Token> =
            read.filter(|&at| is_placeholder(self.texts[at][0])).map(|at| self.chart.token(self.texts[at])).collect();
        for (rank, rule) in rules.iter().enumerate() {
            let (costs, mut own) = (rule.costs(span.start == 0), placeholders.iter().copied());
            let is_placeholder =
                |token| phrases.targets.texts.has(token) && is_placeholder(phrases.targets.texts[token][0]);
            let written = phrases.grammar.target(rule).iter();
            let side = self.chart.sides.push(written.map(|&token| {
                if own.len() > 0 && is_placeholder(token) { own.next().unwrap_or(token) } else { token }
            }));
            let cost = -costs.weigh();
            for fillers in self.fillers(gaps, if gaps.is_empty() { 0 } else { rank }) {
                if self.chart.slack(fillers) > cost {
                    let costs = rule.filled(costs, fillers.map(|item| self.chart.filler(item?)));
                    self.chart.propose(span, side, &costs, fillers);
                }
            }
        }
    }

    /// Proposes a part in its brackets or tags.
    fn enclose(&mut self, span: &Range<usize>) {
        let (open, close) = (self.texts[span.start], self.texts[span.end - 1]);
        let has_brackets = !is_balanced(open.iter().copied()) && is_balanced(open.iter().chain(close).copied());
        if span.len() > 2 && has_brackets || self.tags.contains(&[span.start, span.end - 1]) {
            let side = [self.chart.token(open), GAPS[0], self.chart.token(close)];
            let side = self.chart.sides.push(side);
            for fillers in self.fillers(std::slice::from_ref(&(span.start + 1..span.end - 1)), 0) {
                self.chart.propose(span, side, &Costs::default(), fillers);
            }
        }
    }

    fn harvest(&self, pool: &mut Pool) {
        let (chart, joiner) = (&self.chart, self.query.knowledge.phrases.spacing.joiner(self.query.key));
        let (wholes, mut text) = (chart.cell(&(0..self.tokens.len())), Vec::new());
        let gap = |item: u32| chart.items[item as usize].score - chart.items[wholes.start as usize].score;
        let total: f32 = wholes.clone().map(|item| gap(item).exp()).sum();
        // A few terms teach too little to outweigh an analogy. But where spaces part the words, each has its own meaning.
        let terms = self.query.knowledge.phrases.concordance.len() as f32;
        let trust = (if self.query.is_term { 0.6 } else { 0.4 })
            * ((terms + 0.5) / (terms + 12.0)).max(if self.query.key.contains(&SPACE) { 0.6 } else { 0.0 });
        for (item, rank) in wholes.clone().zip(1..) {
            joiner.join(&chart.outputs[item].iter().map(|&token| chart.text(token)).collect::<Vec<_>>(), &mut text);
            let proposal =
                pool.add(self.query, &text, trust * gap(item).exp() / total, || Reason::Parts(self.parts(item)));
            if proposal.clues.phrase.rank == ABSENT {
                let Item { score, costs, .. } = chart.items[item as usize];
                proposal.clues.phrase = Clues { rank: -rank as f32, score, gap: gap(item), costs };
            }
        }
    }

    /// The rules behind an item, outermost first, with `…` for their gaps.
    fn parts(&self, item: u32) -> Vec<Pair> {
        let Item { span, side, fillers, .. } = &self.chart.items[item as usize];
        let (gap, side) = (text::symbols("…"), &self.chart.sides[*side]);
        let filled = |at: usize| {
            fillers
                .iter()
                .flatten()
                .map(|&filler| &self.chart.items[filler as usize].span)
                .find(|gap| gap.contains(&at))
        };
        let source = span.clone().filter_map(|at| {
            filled(at).map_or(Some(self.texts[at]), |filled| (filled.start == at).then_some(&gap[..]))
        });
        let target = side.iter().map(|&token| if GAPS.contains(&token) { &gap[..] } else { self.chart.text(token) });
        let joiner = self.query.knowledge.phrases.spacing.joiner(self.query.key);
        let [source, target] = [source.collect::<Vec<_>>(), target.collect()].map(|tokens| {
            // A gap is spaced as a word is.
            let (word, mut joined) = ([0x2135], Vec::new());
            joiner.join(
                &tokens.into_iter().map(|token| if token == gap { &word[..] } else { token }).collect::<Vec<_>>(),
                &mut joined,
            );
            text::string(&joined).replace('ℵ', "…")
        });
        let own = span.clone().any(|at| filled(at).is_none()).then_some(Pair { source, target });
        let in_order = side.iter().filter_map(|token| fillers[GAPS.iter().position(|gap| gap == token)?]);
        own.into_iter().chain(in_order.flat_map(|filler| self.parts(filler))).collect()
    }
}
