//! How well a candidate fits a query token by token, whichever generator made it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Phrases;
use super::classes::Kind;
use super::compounds::{is_head, is_link, split_unknown};
use super::concordance::{CloseEntries, Presence, Usage};
use super::declension::Form;
use super::fluency::initial;
use super::inflection::SHORTEST_STEM;
use super::joins::{Joins, Part};
use super::links::stem_key;
use super::particles::{Expected, Set};
use super::tokens::{Inventory, Token, offset, split};
use crate::features::features;
use crate::generate::{Gloss, NGram};
use crate::numeric::sigmoid;
use crate::store::{Rows, hash};
use crate::text::{Likeness, Symbol};

/// The probability of a link that was never seen.
const UNSEEN: f32 = 1e-3;
/// The most tokens of a query whose joins are judged, and the least probability of a link that they go by.
const JOINED: usize = 4;
const LINKED: f32 = 0.05;

features! {
    pub struct TermFit {
        /// How well the query's tokens account for the candidate's, and the reverse; as words, and as stems.
        explained: Coverage,
        covered: Coverage,
        stems_explained: Coverage,
        stems_covered: Coverage,
        /// How natural the candidate is: in all, by token, and at its worst; and the same by its endings.
        fluency: f32,
        mean_fluency: f32,
        least_fluency: f32,
        agreement: f32,
        mean_agreement: f32,
        least_agreement: f32,
        /// Its tokens that the lexicon's terms lack, and its stems that come more often than the query's do.
        new_tokens: f32,
        repeats: f32,
        usage: Usage,
        /// The log-odds against the particles that it has, and against its lacking the others.
        added_particles: f32,
        lacking_particles: f32,
        /// How well its words' forms suit their places; and the log-odds of that for its first word and its last.
        forms: Coverage,
        first_form: f32,
        last_form: f32,
        /// How natural its words' classes are: in all, by token, and at its worst.
        grammar: f32,
        mean_grammar: f32,
        least_grammar: f32,
        /// How much less likely the tokens before make their first letters than those are anywhere.
        initials: Coverage,
        /// How likely the order of each two neighbours' translations is, with what stands between; and how many were told.
        joins: Coverage,
        joined: f32,
    }
}

features! {
    /// Log-probabilities of tokens, weighted by how much each matters.
    pub struct Coverage {
        all: f32,
        worst: f32,
    }
}

impl Coverage {
    fn add(&mut self, probability: f32, weight: f32) {
        let cost = probability.ln() * weight;
        (self.all, self.worst) = (self.all + cost, self.worst.min(cost));
    }
}

impl TermFit {
    /// Whether nothing in the candidate accounts for some word of the query that is seldom left out.
    pub fn drops_a_word(&self) -> bool {
        self.stems_covered.worst < UNSEEN.ln() * 0.7
    }
}

/// A candidate's token.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub text: &'a [Symbol],
    pub number: Token,
    pub stem: u64,
}

struct Read<'a> {
    text: &'a [Symbol],
    number: Token,
    stem: u64,
    kind: Kind,
    likeness: Likeness,
    weight: f32,
    /// The stems of what it was translated as by other means than the terms' links, with their probabilities.
    glosses: Vec<(u64, f32)>,
}

/// A target token, compared with the query. Candidates share most of theirs.
#[derive(Clone, Copy)]
struct Judged {
    /// Its row among the texts, and among the covers.
    row: u32,
    number: Token,
    stem: u64,
    kind: Kind,
    form: Form,
    is_link: bool,
    weight: f32,
    /// The probability of its best link, as a word and as a stem; and the query's token that the second leads to.
    explained: [f32; 2],
    origin: Option<usize>,
    presence: Presence,
    particle: Set,
}

/// A query, ready to be compared with its candidates.
pub struct TermScorer<'a> {
    phrases: &'a Phrases,
    tokens: Vec<Read<'a>>,
    forms: Vec<Form>,
    repeats: f32,
    close: CloseEntries,
    particles: Expected,
    /// By the fingerprint of a candidate's word, its tokens among the `judged`.
    words: FxHashMap<u64, Range<usize>>,
    judged: Vec<Judged>,
    texts: Rows<Symbol>,
    /// For each of the query's tokens, how well a target token accounts for it: as a word, and as a stem.
    covers: Rows<[f32; 2]>,
}

fn repeats(stems: impl Iterator<Item = (u64, f32)> + Clone) -> f32 {
    stems
        .clone()
        .enumerate()
        .filter(|&(at, (stem, _))| stems.clone().take(at).any(|other| other.0 == stem))
        .map(|(_, (_, weight))| weight)
        .sum()
}

impl<'a> TermScorer<'a> {
    /// Gives nothing for a word that no term has.
    pub fn new(phrases: &'a Phrases, key: &'a [Symbol], is_term: bool, glosses: &[Gloss]) -> Option<Self> {
        if !is_term && phrases.sources.find(key).is_none() {
            return None;
        }
        let read = |token: &'a [Symbol]| {
            let number = phrases.sources.number(token);
            let own = glosses.iter().filter(|gloss| gloss.symbols.contains(&offset(key, token)));
            let stems = own
                .flat_map(|gloss| phrases.written(&gloss.text).into_iter().map(|word| (word.stem, gloss.probability)));
            let (stem, likeness, weight) =
                (stem_key(token), Likeness::new(token), phrases.links.sources.weight(number));
            let kind = phrases.source_classes.of(number, token);
            Read { text: token, number, stem, kind, likeness, weight, glosses: stems.collect() }
        };
        let (tokens, forms): (Vec<Read>, _) =
            split(key).into_iter().map(|token| (read(token), Form::of(token))).unzip();
        let close = CloseEntries::find(phrases, &tokens.iter().map(|token| token.number).collect::<Vec<_>>());
        Some(Self {
            phrases,
            particles: phrases.particles.expected(&tokens.iter().map(|token| token.text).collect::<Vec<_>>()),
            repeats: repeats(tokens.iter().map(|token| (token.stem, token.weight))),
            tokens,
            forms,
            close,
            words: FxHashMap::default(),
            judged: Vec::new(),
            texts: Rows::default(),
            covers: Rows::default(),
        })
    }

    /// The share of the query's tokens that the lexicon's terms lack.
    pub fn novelty(&self) -> f32 {
        self.tokens.iter().filter(|token| token.number == Inventory::UNKNOWN).count() as f32 / self.tokens.len() as f32
    }

    fn judge(&mut self, target: &Written) -> Judged {
        let (Phrases { links, target_classes, .. }, Written { text, number, stem }) = (self.phrases, *target);
        let (mut explained, mut origin, kind) = ([UNSEEN; 2], None, target_classes.of(number, text));
        self.covers.push(self.tokens.iter().enumerate().map(|(from, source)| {
            let is_comparable = source.text.len() > 3 && source.text.len().abs_diff(text.len()) < 6;
            let cognate = if is_comparable { 0.5 * source.likeness.ratio(text).powi(6) } else { 0.0 };
            let gloss = source.glosses.iter().find(|gloss| gloss.0 == stem).map_or(0.0, |gloss| gloss.1.max(0.02));
            let other = cognate.max(if source.stem == stem { 0.1 } else { 0.0 });
            let stems = links.of_stems(source.stem, stem);
            let words = if stems.direct > 0.0 { links.of_words(source.number, number) } else { stems };
            let link = [words.direct.max(other), stems.direct.max(other).max(gloss)];
            origin = if link[1] > explained[1] { Some(from) } else { origin };
            explained = [explained[0].max(link[0]), explained[1].max(link[1])];
            [link[0].max(words.inverse), link[1].max(stems.inverse)]
        }));
        Judged {
            row: self.texts.push_slice(text),
            number,
            stem,
            kind,
            form: Form::classed(text, number, kind),
            is_link: is_link(text),
            weight: links.targets.weight(number),
            explained,
            origin,
            presence: self.close.presence(target),
            particle: self.phrases.particles.mark(number),
        }
    }

    fn tokens_of(&mut self, candidate: &[Symbol]) -> Vec<Judged> {
        let mut tokens = Vec::with_capacity(candidate.len() / 3 + 1);
        for word in split(candidate) {
            let known = self.words.get(&hash(word)).cloned();
            let range = known.unwrap_or_else(|| {
                let first = self.judged.len();
                for token in self.phrases.parts(word) {
                    let judged = self.judge(&token);
                    self.judged.push(judged);
                }
                self.words.insert(hash(word), first..self.judged.len());
                first..self.judged.len()
            });
            tokens.extend_from_slice(&self.judged[range]);
        }
        tokens
    }

    pub fn fit(&mut self, candidate: &[Symbol]) -> TermFit {
        let Phrases { fluency, declension, .. } = self.phrases;
        let (mut written, mut fit) = (self.tokens_of(candidate), TermFit::default());
        let places = (0..written.len()).filter(|&at| is_head(at, |at| Some(written.get(at)?.is_link)));
        let (heads, steps) = (Vec::from_iter(places.map(|at| written[at])), (written.len() + 1) as f32);
        let summary = |(all, worst): (f32, f32)| (all, all / steps, worst);
        (fit.fluency, fit.mean_fluency, fit.least_fluency) =
            summary(fluency.of_words(written.iter().map(|token| token.number)));
        (fit.agreement, fit.mean_agreement, fit.least_agreement) =
            summary(fluency.endings.score(written.iter().map(|token| token.kind.shape)));
        (fit.grammar, fit.mean_grammar, fit.least_grammar) =
            summary(fluency.classes.score(heads.iter().map(|token| token.kind.class)));
        let mut state = fluency.initials.start();
        for initial in written.iter().map(|token| initial(&self.texts[token.row], token.kind)) {
            let gain =
                fluency.initials.step(&mut state, initial) - fluency.initials.step(&mut { NGram::ANYWHERE }, initial);
            fit.initials = Coverage { all: fit.initials.all + gain, worst: fit.initials.worst.min(gain) };
        }
        fit.usage = self.close.usage(written.iter().map(|token| &token.presence));
        [fit.added_particles, fit.lacking_particles] =
            self.particles.costs(written.iter().fold(0, |set, token| set | token.particle));
        if self.tokens.len() <= JOINED {
            self.judge_joins(&written, &mut fit);
        }

        written.retain(|token| !token.is_link);
        for (from, source) in self.tokens.iter().enumerate() {
            let best = |by: usize| written.iter().map(|token| self.covers[token.row][from][by]).fold(UNSEEN, f32::max);
            fit.covered.add(best(0), source.weight);
            fit.stems_covered.add(best(1), source.weight);
        }
        for token in &written {
            fit.explained.add(token.explained[0], token.weight);
            fit.stems_explained.add(token.explained[1], token.weight);
        }
        let (forms, mut found) = (Vec::from_iter(heads.iter().map(|token| token.form)), Vec::with_capacity(64));
        for (to, token) in heads.iter().enumerate() {
            let Some(from) = token.origin.filter(|_| self.texts[token.row].len() >= SHORTEST_STEM) else { continue };
            fit.last_form = declension.score((&self.forms, from), (&forms, to), &mut found);
            fit.first_form = if to == 0 { fit.last_form } else { fit.first_form };
            fit.forms.add(sigmoid(fit.last_form), 1.0);
        }
        fit.new_tokens = written.iter().filter(|token| token.number == Inventory::UNKNOWN).count() as f32;
        fit.repeats = repeats(written.iter().map(|token| (token.stem, token.weight))) - self.repeats;
        fit
    }

    /// A rule may bring its own little words and order, which nothing has then weighed against those of a join.
    fn judge_joins(&self, written: &[Judged], fit: &mut TermFit) {
        let is_from = |at: usize, from: usize| written[at].origin == Some(from) && written[at].explained[1] > LINKED;
        let translation = |from: usize| {
            let start = (0..written.len()).find(|&at| is_from(at, from))?;
            Some(start..(start..written.len()).rfind(|&at| is_from(at, from))? + 1)
        };
        let (spans, joins) = (Vec::from_iter((0..self.tokens.len()).map(translation)), &self.phrases.joins);
        for (from, two) in spans.windows(2).enumerate() {
            let [Some(first), Some(second)] = two else { continue };
            let swaps = second.start < first.start;
            let between = if swaps { second.end..first.start } else { first.end..second.start };
            if between.start > between.end || spans.iter().flatten().any(|span| between.contains(&span.start)) {
                continue;
            }
            let odds = [(0, first), (1, second)].map(|(part, span)| {
                let (source, ends) = (&self.tokens[from + part], [span.start, span.end - 1].map(|at| &written[at]));
                let target = ends.map(|token| (&self.texts[token.row], token.kind));
                joins.odds(&Part { is_second: part == 1, source: [(source.text, source.kind); 2], target })
            });
            let connector = written[between].iter().map(|token| &token.number);
            let way = joins.ways().position(|way| way.0 == swaps && way.1.iter().eq(connector.clone()));
            fit.joins.add(way.map_or(0.0, |way| Joins::probabilities(odds.each_ref())[way]) + 2.0 * UNSEEN, 1.0);
            fit.joined += 1.0;
        }
    }
}

impl Phrases {
    /// The tokens of a target text, with its compounds taken apart.
    pub(super) fn written<'a>(&'a self, text: &'a [Symbol]) -> Vec<Written<'a>> {
        split(text).into_iter().flat_map(|token| self.parts(token)).collect()
    }

    /// A token, or its parts if it is a compound.
    fn parts<'a>(&'a self, token: &'a [Symbol]) -> impl Iterator<Item = Written<'a>> {
        let number = self.targets.number(token);
        let parts = (number == Inventory::UNKNOWN).then(|| split_unknown(&self.targets, token)).flatten();
        let whole = parts.is_none().then_some((token, number));
        let parts = parts.into_iter().flatten().map(|part| (&self.targets.texts[part], part));
        parts.chain(whole).map(|(text, number)| Written { text, number, stem: stem_key(text) })
    }
}
