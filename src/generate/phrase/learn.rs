//! Aligns the lexicon's terms, and learns from the links.

use super::compounds::is_link;
use super::concordance::Concordance;
use super::corpus::Corpus;
use super::grammar::tight_spans;
use super::tokens::{Token, is_term, is_unspaced};
use super::{Declension, Fluency, Grammar, Inflections, Joins, Links, Particles, Phrases, Spacing, Terms};
use crate::generate::generator::timed;
use crate::numeric::spread;
use crate::search::{Dictionary, FormId};
use crate::text::{self, HYPHEN, Symbol, is_digit, is_placeholder};

/// The most terms that are learned from, and single words that help to align them.
const TERMS: usize = 40_000;
const WORDS: usize = 20_000;
/// The weight of one sighting of a word pair inside a term, against 1 for an entry.
const SIGHTING: f32 = 0.4;
/// The most tokens in a word that terms teach, and the most words in its translation.
const TAUGHT_TOKENS: usize = 4;
const TAUGHT_WORDS: usize = 3;

/// A word pair that the lexicon has only inside its terms.
pub struct Taught {
    pub source: Vec<Symbol>,
    pub target: Vec<Symbol>,
    pub weight: f32,
}

fn sample(dictionary: &Dictionary, of_terms: bool, most: usize) -> Vec<FormId> {
    let forms: Vec<FormId> = dictionary.ids().filter(|&form| is_term(dictionary.form(form)) == of_terms).collect();
    spread(forms.len(), most).map(|at| forms[at]).collect()
}

/// The terms that are learned from.
pub fn terms(dictionary: &Dictionary) -> Vec<FormId> {
    sample(dictionary, true, TERMS)
}

impl Phrases {
    pub fn learn(dictionary: &Dictionary) -> (Self, Vec<Taught>) {
        let (terms, words) = (terms(dictionary), sample(dictionary, false, WORDS));
        let forms = || terms.iter().chain(&words).copied();
        let corpus = timed("alignment", || Corpus::new(dictionary, forms().filter(|_| !terms.is_empty())));
        let pairs = |form| dictionary.translations(form).take(3).map(move |target| [dictionary.form(form), target]);
        let (links, spacing) = (Links::count(&corpus), Spacing::learn(forms().flat_map(pairs)));
        let grammar = timed("grammar", || Grammar::extract(&corpus, &links));
        let (joins, inflections) = (timed("joins", || Joins::learn(&corpus)), Inflections::learn(&corpus));
        let (fluency, concordance) = (Fluency::learn(&corpus), Concordance::index(&corpus));
        let declension = timed("declension", || Declension::learn(&corpus, &inflections));
        let (taught, particles) = (taught_words(&corpus, &spacing), Particles::learn(&corpus, &links));
        let (Corpus { sources, targets, classes: [source_classes, target_classes], .. }, terms) =
            (corpus, Terms::default());
        (
            Self {
                sources,
                targets,
                source_classes,
                target_classes,
                links,
                grammar,
                joins,
                inflections,
                declension,
                fluency,
                particles,
                spacing,
                concordance,
                terms,
            },
            taught,
        )
    }
}

/// The words of terms with the few tokens that they are linked to.
fn taught_words(Corpus { sources, targets, entries, .. }: &Corpus, spacing: &Spacing) -> Vec<Taught> {
    let is_word = |tokens: &[Token]| {
        let is_prose = |text: &[Symbol]| {
            !text.iter().any(|&symbol| is_digit(symbol) || is_placeholder(symbol))
                && text::string(text).contains(char::is_alphabetic)
        };
        let texts = || tokens.iter().map(|&token| &sources.texts[token]);
        match texts().collect::<Vec<_>>()[..] {
            [word] => is_prose(word),
            [first, [HYPHEN], second] => is_prose(first) && is_prose(second),
            _ => texts().all(|text| is_unspaced(text[0])) && !is_term(&texts().collect::<Vec<_>>().concat()),
        }
    };
    let is_short = |tokens: &[Token]| {
        let texts = || tokens.iter().map(|&token| &targets.texts[token]);
        let words = texts().filter(|text| !is_link(text) && !is_unspaced(text[0])).count();
        words <= TAUGHT_WORDS && !texts().any(|text| is_placeholder(text[0]))
    };
    let mut sightings: Vec<(&[Token], &[Token])> = Vec::new();
    for entry in entries {
        let spans = tight_spans(entry, TAUGHT_TOKENS).into_iter().filter(|(from, _)| from.len() < entry.source.len());
        let pairs = spans.map(|(from, to)| (&entry.source[from], &entry.target[to]));
        sightings.extend(pairs.filter(|(source, target)| is_word(source) && is_short(target)));
    }
    sightings.sort_unstable();
    let joiner = spacing.joiner(&[]);
    let pair = |same: &[(&[Token], &[Token])]| {
        let (source, mut target) =
            (same[0].0.iter().flat_map(|&token| &sources.texts[token]).copied().collect(), Vec::new());
        joiner.join(&same[0].1.iter().map(|&token| &targets.texts[token]).collect::<Vec<_>>(), &mut target);
        Taught { source, target, weight: same.len() as f32 * SIGHTING }
    };
    sightings.chunk_by(|a, b| a == b).map(pair).collect()
}
