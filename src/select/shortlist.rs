//! Picks the candidates worth a close look: the best few of each generator, and those that several agree on.

use super::describe::{Row, describe};
use super::patterns;
use super::starting::Subject;
use crate::features::Features;
use crate::generate::{Binding, Pool, Proposal, Query, Style, Support, TargetLanguage, Verdict, is_balanced, is_sign};
use crate::numeric::keep_best;
use crate::store::Rows;
use crate::text::{self, SPACE, Symbol, is_digit, is_placeholder};

/// The most candidates that the selector scores.
const LENGTH: usize = 48;
/// For a key of more symbols it scores fewer: each costs more, and few such are ever right.
const LONG: usize = 100;

/// The candidates that the selector sees, and what it sees of them.
#[derive(Default)]
pub struct Shortlist {
    /// Their numbers in the pool.
    pub candidates: Vec<u32>,
    pub(super) verdicts: Vec<Verdict>,
    pub(super) rows: Vec<Row>,
    /// Empty unless they were asked for.
    pub(super) patterns: Rows<u32>,
    pub(super) subject: Subject,
}

/// A candidate on the shortlist.
pub struct Shortlisted<'a> {
    pub text: &'a [Symbol],
    pub proposal: &'a Proposal,
    /// The generators' support, discounted if it is not made of known words.
    pub support: Support,
    /// Their own estimate of its probability.
    pub rough: f32,
    pub is_copy: bool,
}

impl Shortlist {
    /// `general` is the target language as the general dictionary shows it.
    pub fn fill(&mut self, query: &Query, general: Option<&TargetLanguage>, pool: &Pool) {
        let supports: Vec<Support> =
            pool.proposals.iter().map(|proposal| discounted(&query.knowledge.language, proposal)).collect();
        self.pick(query, pool, &supports);
        let shortlisted = |&number: &u32| {
            let (text, support) = (&pool.texts[number], supports[number as usize]);
            let rough = support.values().iter().map(|support| support.min(1.0)).sum::<f32>().max(1e-7);
            Shortlisted { text, proposal: &pool.proposals[number as usize], support, rough, is_copy: text == query.key }
        };
        describe(query, general, pool, &self.candidates.iter().map(shortlisted).collect::<Vec<_>>(), &mut self.rows);
        self.patterns.clear();
        let is_encoded = query.knowledge.bridge().is_some_and(|bridge| bridge.has_encoder());
        self.subject = if query.is_term {
            Subject::Term
        } else if is_encoded {
            Subject::EncodedWord
        } else {
            Subject::Word
        };
    }

    /// Finds the candidates' sparse patterns too.
    pub fn find_patterns(&mut self, key: &[Symbol], style: Style, pool: &Pool) {
        patterns::find(key, style, self.candidates.iter().map(|&number| &pool.texts[number]), &mut self.patterns);
    }

    fn pick(&mut self, query: &Query, pool: &Pool, supports: &[Support]) {
        // Between the generators' own scales and an equal say for each.
        let mut scales = greatest(supports.iter());
        scales.values_mut().iter_mut().for_each(|best| *best = 1.0 / (*best + 1e-9).sqrt());
        let priority = |own: &Support| {
            own.values().iter().zip(scales.values()).map(|(own, scale)| own * scale).sum::<f32>()
                + f32::from(own.copy > 0.0)
        };
        let (word, verdict) =
            (query.key, |number: u32| Binding::verdict(query.bindings, query.key, &pool.texts[number]));
        let mut ranked: Vec<(u32, f32)> = (0..).zip(supports.iter().map(priority)).collect();
        if word.iter().copied().any(is_digit) {
            ranked.retain(|&(number, _)| keeps_digits(query, &pool.texts[number]));
        }
        if query.is_term {
            let (asked, signs) = (placeholders(word), Vec::from_iter(word.iter().filter(|&&symbol| is_sign(symbol))));
            ranked.retain(|&(number, _)| {
                let text = &pool.texts[number];
                placeholders(text) == asked
                    && (is_glued(word) || !is_glued(text))
                    && signs.iter().all(|sign| text.contains(sign))
            });
        }
        ranked.retain_mut(|(number, priority)| {
            let verdict = verdict(*number);
            *priority *= if verdict == Verdict::Obeys { 1.0 } else { 0.05 };
            verdict != Verdict::Forbidden
        });
        keep_best(&mut ranked, if word.len() > LONG { LENGTH / 4 } else { LENGTH }, |ranked| ranked.1);
        self.candidates.clear();
        self.candidates.extend(
            ranked.into_iter().map(|ranked| ranked.0).filter(|&number| is_well_formed(word, &pool.texts[number])),
        );
        self.verdicts.clear();
        self.verdicts.extend(self.candidates.iter().copied().map(verdict));
    }
}

fn discounted(language: &TargetLanguage, proposal: &Proposal) -> Support {
    let (plausibility, mut support) = (language.plausibility(proposal.attestation), proposal.support);
    support.values_mut().iter_mut().for_each(|support| *support *= plausibility);
    // A name that no word list has is still best left alone, and the general dictionary knows words of its own.
    support.copy = proposal.support.copy * plausibility.sqrt();
    support.general = proposal.support.general * plausibility.sqrt();
    support
}

/// Each generator's greatest support.
pub fn greatest<'a>(supports: impl Iterator<Item = &'a Support>) -> Support {
    supports.fold(Support::default(), |mut best, own| {
        best.values_mut().iter_mut().zip(own.values()).for_each(|(best, own)| *best = best.max(*own));
        best
    })
}

/// Which placeholders a text has, and how many.
fn placeholders(text: &[Symbol]) -> (u32, usize) {
    let found = text.iter().filter(|&&symbol| is_placeholder(symbol));
    found.fold((0, 0), |(set, count), &symbol| (set | 1 << (symbol - text::PLACEHOLDER), count + 1))
}

/// Whether a placeholder is written onto the end of a word, in a script that has spaces.
fn is_glued(text: &[Symbol]) -> bool {
    text.windows(2).any(|two| is_placeholder(two[1]) && char::from_u32(two[0].into()).is_some_and(char::is_lowercase))
}

fn numbers(text: &[Symbol]) -> Vec<&[Symbol]> {
    text.split(|&symbol| !is_digit(symbol)).filter(|number| !number.is_empty()).collect()
}

/// A word's numbers stay as they are. A term's may move, and *second* may become *2nd*.
fn keeps_digits(query: &Query, candidate: &[Symbol]) -> bool {
    let (asked, mut given) = (numbers(query.key), numbers(candidate));
    match query.is_term {
        true => asked
            .iter()
            .all(|number| given.iter().position(|other| other == number).map(|at| given.swap_remove(at)).is_some()),
        false => asked == given,
    }
}

/// Whether splicing has left a text that could be a key, with its brackets and quotations whole.
fn is_well_formed(word: &[Symbol], text: &[Symbol]) -> bool {
    let brackets = |text: &[Symbol]| {
        text.iter().filter(|&&symbol| matches!(char::from_u32(symbol.into()), Some('(' | '[' | '（'))).count()
    };
    let starts_well =
        |word: &[Symbol]| word.first().is_some_and(|&first| !char::from_u32(first.into()).is_some_and(text::is_mark));
    let is_closed =
        |text: &[Symbol]| text::closes_its_quotations(text.iter().filter_map(|&symbol| char::from_u32(symbol.into())));
    text == word
        || (is_closed(text) || !is_closed(word))
            && text.split(|&symbol| symbol == SPACE).all(starts_well)
            && char::decode_utf16(text.iter().copied()).all(|c| c.is_ok_and(|c| !c.is_control()))
            && (is_balanced(text.iter().copied()) && brackets(text) >= brackets(word)
                || !is_balanced(word.iter().copied()))
}
