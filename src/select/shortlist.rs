//! Picks the candidates worth a close look: the best few of each generator, and those that several agree on.

use crate::generate::{Generator, Pool, Proposal, TargetLanguage, is_balanced, is_term};
use crate::numeric::keep_best;
use crate::text::{self, SPACE, Symbol, is_digit};

/// The most candidates that the selector scores.
pub const LENGTH: usize = 48;

/// By generator, a candidate's support, discounted if it is not made of known words.
pub type Support = [f32; Generator::ALL.len()];

pub fn support(language: &TargetLanguage, proposal: &Proposal) -> Support {
    let plausibility = language.plausibility(proposal.attestation);
    let mut support = proposal.support.map(|support| support * plausibility);
    // A name that no word list has is still best left alone.
    support[Generator::Copy as usize] = proposal.support[Generator::Copy as usize] * plausibility.sqrt();
    support
}

/// Fills `candidates`, and returns each generator's greatest support.
pub fn pick(language: &TargetLanguage, word: &[Symbol], pool: &Pool, candidates: &mut Vec<u32>) -> Support {
    let supports: Vec<Support> = pool.proposals.iter().map(|proposal| support(language, proposal)).collect();
    let best = supports.iter().fold(Support::default(), |best, own| std::array::from_fn(|g| best[g].max(own[g])));
    // Between the generators' own scales and an equal say for each.
    let scales = best.map(|best| 1.0 / (best + 1e-9).sqrt());
    let priority = |own: &Support| {
        own.iter().zip(scales).map(|(own, scale)| own * scale).sum::<f32>()
            + own[Generator::Copy as usize].min(1e-9) * 1e9
    };
    let mut ranked: Vec<(u32, f32)> = (0..).zip(supports.iter().map(priority)).collect();
    let has_digits = word.iter().copied().any(is_digit);
    if has_digits {
        ranked.retain(|&(candidate, _)| keeps_digits(word, &pool.texts[candidate]));
    }
    keep_best(&mut ranked, LENGTH, |ranked| ranked.1);
    candidates.clear();
    candidates.extend(
        ranked.into_iter().map(|ranked| ranked.0).filter(|&candidate| is_well_formed(word, &pool.texts[candidate])),
    );
    best
}

fn numbers(text: &[Symbol]) -> Vec<&[Symbol]> {
    text.split(|&symbol| !is_digit(symbol)).filter(|number| !number.is_empty()).collect()
}

/// A word's numbers stay as they are. A term's may move, and *second* may become *2nd*.
fn keeps_digits(word: &[Symbol], candidate: &[Symbol]) -> bool {
    let (asked, mut given) = (numbers(word), numbers(candidate));
    match is_term(word) {
        true => asked
            .iter()
            .all(|number| given.iter().position(|other| other == number).map(|at| given.swap_remove(at)).is_some()),
        false => asked == given,
    }
}

/// Whether splicing has left a text that could be a key, with its brackets whole.
fn is_well_formed(word: &[Symbol], text: &[Symbol]) -> bool {
    let brackets =
        |text: &[Symbol]| text.iter().filter(|&&symbol| symbol == u16::from(b'(') || symbol == u16::from(b'[')).count();
    let starts_well =
        |word: &[Symbol]| word.first().is_some_and(|&first| !char::from_u32(first.into()).is_some_and(text::is_mark));
    text == word
        || text.split(|&symbol| symbol == SPACE).all(starts_well)
            && char::decode_utf16(text.iter().copied()).all(|c| c.is_ok())
            && (is_balanced(text.iter().copied()) && brackets(text) >= brackets(word)
                || !is_balanced(word.iter().copied()))
}
