//! Composes a term's translation from those of its parts, bottom up over its spans.

use std::ops::Range;

use super::grammar::{BETWEEN, Costs, GAPS, weigh};
use super::tokens::{Inventory, Token, is_balanced, join, split};
use super::{Phrases, WordTranslator};
use crate::Deadline;
use crate::generate::ngram::NGram;
use crate::generate::reason::Reason;
use crate::generate::{Generator, Generators, Pool};
use crate::numeric::keep_best;
use crate::search::Dictionary;
use crate::store::{Rows, hash};
use crate::text::{self, Symbol};
use crate::translation::Pair;

/// Longer spans are only made by adding to the start of the term.
const WIDEST: usize = 14;
/// Translations tried and kept for a span, and for the whole term.
const TRIED: [usize; 2] = [40, 160];
const KEPT: [usize; 2] = [10, 40];
/// The most unknown words that go to the word translator; the rest are copied.
const UNKNOWN_WORDS: usize = 8;
/// The weight of the target language's model, and a bonus for each token that offsets its taste for few.
const FLUENCY: f32 = 0.45;
const TOKEN_BONUS: f32 = 1.0;

/// About what a token costs in fluency for being new.
const UNSEEN: f32 = 2.0;

/// A translation of a span: a rule's target side, with its gaps filled by earlier items.
#[derive(Clone)]
struct Item {
    span: Range<usize>,
    side: u32,
    fillers: [Option<u32>; 2],
    costs: Costs,
    score: f32,
}

struct Composer<'a> {
    phrases: &'a Phrases,
    texts: Vec<&'a [Symbol]>,
    tokens: Vec<Token>,
    /// Target tokens that the inventory lacks, numbered after its own.
    extras: Rows<Symbol>,
    sides: Rows<Token>,
    items: Vec<Item>,
    /// By item, its tokens.
    outputs: Rows<Token>,
    /// By the start and end of a span, its items, best first.
    cells: Vec<Range<u32>>,
    /// The items proposed for the span at hand, with an estimate for a score.
    agenda: Vec<Item>,
    unknown_words: usize,
}

impl Phrases {
    pub fn compose(
        &self,
        generators: &Generators,
        term: &[Symbol],
        words: &mut dyn WordTranslator,
        deadline: &Deadline,
        pool: &mut Pool,
    ) {
        let texts = split(term);
        let len = texts.len();
        let mut composer = Composer {
            phrases: self,
            tokens: texts.iter().map(|text| self.sources.number(text)).collect(),
            texts,
            extras: Rows::default(),
            sides: Rows::default(),
            items: Vec::new(),
            outputs: Rows::default(),
            cells: vec![0..0; (len + 1) * (len + 1)],
            agenda: Vec::new(),
            unknown_words: 0,
        };
        let (has_pairs, mut text) = (is_balanced(term.iter().copied()), Vec::new());
        for span in (1..=len).flat_map(|width| (0..=len - width).map(move |start| start..start + width)) {
            let splits_brackets = has_pairs && !is_balanced(composer.texts[span.clone()].iter().map(|token| token[0]));
            if splits_brackets || composer.splits_compound(&span) || span.len() > WIDEST && span.start > 0 {
                continue;
            }
            if deadline.passed() {
                return;
            }
            composer.apply_rules(&span);
            composer.offer_words(&span, &generators.dictionary, words, &mut text);
            composer.combine(&span);
            composer.fill(&span);
        }
        composer.harvest(generators, pool);
    }
}

impl Composer<'_> {
    fn cell(&self, span: Range<usize>) -> Range<u32> {
        self.cells[span.start * (self.tokens.len() + 1) + span.end].clone()
    }

    /// Whether a span takes part of a hyphenated word, such as *COVID-19*, together with something else.
    fn splits_compound(&self, span: &Range<usize>) -> bool {
        let is_inside =
            |at: usize| at > 0 && at < self.texts.len() && self.texts[at - 1..=at].contains(&&[text::HYPHEN][..]);
        (is_inside(span.start) || is_inside(span.end)) && !(span.start + 1..span.end).all(is_inside)
    }

    fn has_unknown(&self, span: &Range<usize>) -> bool {
        self.tokens[span.clone()].contains(&Inventory::UNKNOWN)
    }

    /// Puts a target side on the agenda, with the better ways to fill its gaps.
    fn propose(&mut self, span: &Range<usize>, side: &[Token], costs: Costs, gaps: &[Range<usize>], rank: usize) {
        // A gap that the side lacks has one way to be filled: with nothing.
        let [firsts, seconds] = [0, 1].map(|gap| {
            let cell = gaps.get(gap).map(|gap| self.cell(gap.clone()));
            cell.clone().unwrap_or(0..1).map(move |item| cell.is_some().then_some(item))
        });
        let own = weigh(&costs) + (TOKEN_BONUS - 4.0 * FLUENCY) * (side.len() - gaps.len()) as f32;
        let side = self.sides.push_slice(side);
        for (i, a) in firsts.enumerate() {
            for b in seconds.clone().take(KEPT[0] / ((i + 1) * (rank + 1))) {
                let score = own + [a, b].iter().flatten().map(|&filler| self.items[filler as usize].score).sum::<f32>();
                self.agenda.push(Item { span: span.clone(), side, fillers: [a, b], costs, score });
            }
        }
    }

    /// Proposes a translation that no rule gave.
    fn offer(&mut self, span: &Range<usize>, text: &[Symbol], probability: f32) {
        let targets = &self.phrases.targets;
        let number = |token| match targets.number(token) {
            Inventory::UNKNOWN => {
                let seen = self.extras.iter().position(|extra| extra == token);
                targets.texts.len() as u32 + seen.map_or_else(|| self.extras.push_slice(token), |at| at as u32)
            }
            known => known,
        };
        let side: Vec<Token> = split(text).into_iter().map(number).collect();
        // The lexicon's terms say nothing against a word that they lack, so its cost in fluency is given back.
        let unseen = side.iter().filter(|&&token| token as usize >= targets.texts.len()).count() as f32;
        self.propose(
            span,
            &side,
            [0.0, 0.0, 0.0, 0.0, 1.5 * probability.max(1e-4).ln() + UNSEEN * unseen.min(1.0), 1.0, 0.0],
            &[],
            0,
        );
    }

    /// Proposes what the lexicon, the word translator and copying make of a span. `text` is a buffer.
    fn offer_words(
        &mut self,
        span: &Range<usize>,
        dictionary: &Dictionary,
        words: &mut dyn WordTranslator,
        text: &mut Vec<Symbol>,
    ) {
        join(self.texts[span.clone()].iter().copied(), text);
        let entry = dictionary.find(text).filter(|_| span.len() < self.tokens.len());
        for sense in entry.iter().flat_map(|&form| dictionary.senses(form)) {
            self.offer(span, dictionary.target(sense.target), sense.salience.powi(2) * 0.3);
        }
        let (is_token, has_unknown) = (span.len() == 1, self.has_unknown(span));
        let is_copied = || text::is_copied(&text::string(text));
        // A short token that the lexicon's terms have and never translate, such as an article, can go.
        if is_token && self.agenda.is_empty() && !has_unknown && text.len() <= 3 && !is_copied() {
            self.offer(span, &[], 0.2);
        }
        let is_word = !super::is_term(text) && span.len() % 2 == 1 && text.first() != Some(&text::HYPHEN);
        if is_word && (is_token && self.agenda.is_empty() || has_unknown && entry.is_none()) {
            self.unknown_words += 1;
            if self.unknown_words <= UNKNOWN_WORDS && !is_copied() {
                words.translate(text).into_iter().for_each(|(text, probability)| self.offer(span, &text, probability));
            }
        }
        // Any token may be a name, an acronym or a number.
        if is_token {
            self.offer(span, text, if self.agenda.is_empty() || is_copied() { 0.2 } else { 0.003 });
        }
    }

    fn apply_rules(&mut self, span: &Range<usize>) {
        let (grammar, mut source) = (&self.phrases.grammar, Vec::new());
        let mut apply = |composer: &mut Self, gaps: &[Range<usize>]| {
            if gaps.iter().any(|gap| composer.cell(gap.clone()).is_empty()) {
                return;
            }
            source.clear();
            let mut at = span.start;
            for (gap, mark) in gaps.iter().zip(GAPS) {
                source.extend(composer.tokens[at..gap.start].iter().chain([&mark]));
                at = gap.end;
            }
            source.extend(&composer.tokens[at..span.end]);
            for (rank, rule) in grammar.rules(&source).iter().enumerate() {
                composer.propose(span, grammar.target(rule), rule.costs, gaps, rank);
            }
        };
        apply(self, &[]);
        for start in span.clone().filter(|_| span.len() <= WIDEST) {
            for end in (start + 1..=span.end).filter(|&end| end - start < span.len()) {
                apply(self, std::slice::from_ref(&(start..end)));
                if start > span.start && end < span.end && end - start <= BETWEEN {
                    apply(self, &[span.start..start, end..span.end]);
                }
            }
        }
    }

    /// Proposes adjacent parts in either order, and a part in its brackets.
    fn combine(&mut self, span: &Range<usize>) {
        for middle in span.start + 1..span.end {
            let edges = [span.start, middle - 1, middle, span.end - 1].map(|at| self.texts[at]);
            // Nothing moves across punctuation, unless a rule says so.
            let is_punctuation = |symbol: Symbol| u8::try_from(symbol).is_ok_and(|byte| byte.is_ascii_punctuation());
            let is_fixed = span.len() > WIDEST || is_punctuation(edges[1][0]) || is_punctuation(edges[2][0]);
            let swapping = if is_fixed { 0.0 } else { self.phrases.grammar.swapping(edges) };
            let gaps = [span.start..middle, middle..span.end];
            for (side, probability) in [(GAPS, 1.0 - swapping), ([GAPS[1], GAPS[0]], swapping)] {
                if probability > 0.0 {
                    self.propose(span, &side, [0.0, 0.0, 0.0, 0.0, probability.ln() - 0.5, 1.0, 0.0], &gaps, 0);
                }
            }
        }
        let brackets = [self.texts[span.start], self.texts[span.end - 1]];
        if span.len() > 2 && !is_balanced(brackets[0].iter().copied()) {
            let before = self.agenda.len();
            self.offer(span, &brackets.concat(), 1.0);
            let side = self.agenda.drain(before..).next().map(|item| item.side);
            if let Some(&[open, close]) = side.map(|side| &self.sides[side]) {
                self.propose(
                    span,
                    &[open, GAPS[0], close],
                    Costs::default(),
                    std::slice::from_ref(&(span.start + 1..span.end - 1)),
                    0,
                );
            }
        }
    }

    /// Scores the most promising of the agenda in full, and keeps the best as the span's items.
    fn fill(&mut self, span: &Range<usize>) {
        let (is_whole, fluency) = (span.len() == self.tokens.len(), &self.phrases.fluency);
        keep_best(&mut self.agenda, TRIED[usize::from(is_whole)], |item| item.score);
        let (mut scored, mut written, mut output) = (Vec::<(u64, u32, Item)>::new(), Rows::default(), Vec::new());
        for mut item in self.agenda.drain(..) {
            output.clear();
            for &token in &self.sides[item.side] {
                match GAPS.iter().position(|&gap| gap == token).and_then(|gap| item.fillers[gap]) {
                    Some(filler) => output.extend_from_slice(&self.outputs[filler]),
                    None => output.push(token),
                }
            }
            for &filler in item.fillers.iter().flatten() {
                item.costs.iter_mut().zip(self.items[filler as usize].costs).for_each(|(cost, more)| *cost += more);
            }
            let mut state = NGram::ANYWHERE;
            let fluent = if is_whole {
                fluency.score(output.iter().copied()).0
            } else {
                output.iter().map(|&token| fluency.step(&mut state, token)).sum()
            };
            item.score = weigh(&item.costs) + FLUENCY * fluent + TOKEN_BONUS * output.len() as f32;
            let fingerprint = hash(&output);
            match scored.iter_mut().find(|other| other.0 == fingerprint) {
                Some(other) if other.2.score < item.score => other.2 = item,
                Some(_) => {}
                None => scored.push((fingerprint, written.push_slice(&output), item)),
            }
        }
        keep_best(&mut scored, KEPT[usize::from(is_whole)], |scored| scored.2.score);
        let first = self.items.len() as u32;
        for (_, output, item) in scored {
            self.outputs.push_slice(&written[output]);
            self.items.push(item);
        }
        self.cells[span.start * (self.tokens.len() + 1) + span.end] = first..self.items.len() as u32;
    }

    fn text(&self, token: Token) -> &[Symbol] {
        let known = &self.phrases.targets.texts;
        token.checked_sub(known.len() as u32).map_or_else(|| &known[token], |extra| &self.extras[extra])
    }

    fn harvest(&self, generators: &Generators, pool: &mut Pool) {
        let (wholes, mut text) = (self.cell(0..self.tokens.len()), Vec::new());
        let gap = |item: u32| self.items[item as usize].score - self.items[wholes.start as usize].score;
        let total: f32 = wholes.clone().map(|item| gap(item).exp()).sum();
        for (item, rank) in wholes.clone().zip(1..) {
            join(self.outputs[item].iter().map(|&token| self.text(token)), &mut text);
            let reason = || Reason::Parts(self.parts(item));
            let proposal =
                pool.add(&generators.language, &text, Generator::Phrase, 0.6 * gap(item).exp() / total, reason);
            if proposal.phrase.rank == 0.0 {
                (proposal.phrase.rank, proposal.phrase.gap, proposal.phrase.costs) =
                    (rank as f32, gap(item), self.items[item as usize].costs);
            }
        }
    }

    /// The rules behind an item, outermost first, with `…` for their gaps.
    fn parts(&self, item: u32) -> Vec<Pair> {
        let Item { span, side, fillers, .. } = &self.items[item as usize];
        let (gap, mut sides) = (text::symbols("…"), [Vec::new(), Vec::new()]);
        let filled = |at: usize| {
            fillers.iter().flatten().map(|&filler| &self.items[filler as usize].span).find(|gap| gap.contains(&at))
        };
        let source = span.clone().filter_map(|at| {
            filled(at).map_or(Some(self.texts[at]), |filled| (filled.start == at).then_some(&gap[..]))
        });
        join(source, &mut sides[0]);
        join(
            self.sides[*side].iter().map(|&token| if GAPS.contains(&token) { &gap[..] } else { self.text(token) }),
            &mut sides[1],
        );
        let own = span
            .clone()
            .any(|at| filled(at).is_none())
            .then(|| Pair::new(&text::string(&sides[0]), &text::string(&sides[1])));
        let in_order =
            self.sides[*side].iter().filter_map(|token| fillers[GAPS.iter().position(|gap| gap == token)?]);
        own.into_iter().chain(in_order.flat_map(|filler| self.parts(filler))).collect()
    }
}
