//! Candidates by formal analogy: search the rule index, then solve on the target side.
//!
//! *futilité* has the known relative *futilités* → *trivialities*, and the rules of that alternation
//! give *triviality*. A word with no such relative may reach one through a form that the lexicon lacks.

use super::reason::{Reason, Step};
use super::{Generator, Generators, Pool};
use crate::numeric::keep_best;
use crate::search::{Relative, Sense, TargetRule};
use crate::text::Symbol;

/// Relatives that are followed, and paths that are solved, for one word.
const RELATIVES: usize = 32;
const PATHS: usize = 160;
/// For two steps: forms that are tried between, paths to each, and rules from each.
const MIDDLES: usize = 4;
const FIRST_PATHS: usize = 5;
const SECOND_RULES: usize = 5;
/// Two steps take only alternations that translate one form in so many.
const PRODUCTIVE: f32 = 5_000.0;

/// What the paths to a candidate were like. The rule and stem are those of the best path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clues {
    pub best: f32,
    pub paths: f32,
    /// The chance that some path is right, were they independent.
    pub any: f32,
    pub precision: f32,
    pub count: f32,
    pub shared: f32,
    pub weight: f32,
    pub salience: f32,
    /// 0 if the word and its relative differ in their tail, 1 in their front, 2 otherwise.
    pub kind: f32,
    /// How long the target's own alternation is.
    pub change: f32,
}

/// A relative, one of its translations, and a rule that fits that.
#[derive(Clone, Copy)]
struct Path {
    relative: Relative,
    sense: Sense,
    rule: TargetRule,
    score: f32,
}

#[derive(Default)]
pub struct Buffers {
    relatives: Vec<Relative>,
    paths: Vec<Path>,
    middles: Vec<(u32, f32)>,
    texts: [Vec<Symbol>; 3],
}

/// Fills `paths` with the `most` best paths from `word`, by alternations of at least some productivity.
fn search(
    generators: &Generators,
    word: &[Symbol],
    productivity: f32,
    most: usize,
    relatives: &mut Vec<Relative>,
    paths: &mut Vec<Path>,
) {
    let Generators { dictionary, rules, .. } = generators;
    relatives.clear();
    paths.clear();
    rules.sources.relatives(dictionary, word, |id| rules.productivity(id) >= productivity, relatives);
    let closeness = |relative: &Relative| (relative.shared as f32 / word.len() as f32).powi(2);
    keep_best(relatives, RELATIVES, |relative| closeness(relative) * rules.of(relative.alternation)[0].precision);
    let mut floor = 0.0f32;
    for &relative in relatives.iter() {
        for &sense in dictionary.senses(relative.form) {
            let base = dictionary.target(sense.target);
            for &rule in rules.of(relative.alternation) {
                let score = closeness(&relative) * sense.salience * rule.precision;
                if score < floor {
                    break;
                }
                if rules.alternation(&rule).split(base).is_some() {
                    floor = floor.max(score / 300.0);
                    paths.push(Path { relative, sense, rule, score });
                }
            }
        }
    }
    keep_best(paths, most, |path| path.score);
}

impl Path {
    fn step(&self) -> Step {
        Step { rule: self.rule, z: self.relative.form, z_target: self.sense.target }
    }
}

pub fn propose(generators: &Generators, word: &[Symbol], buffers: &mut Buffers, pool: &mut Pool) {
    let Generators { dictionary, rules, language, .. } = generators;
    let Buffers { relatives, paths, texts: [text, ..], .. } = buffers;
    search(generators, word, 0.0, PATHS, relatives, paths);
    for path in paths.iter() {
        let alternation = rules.alternation(&path.rule);
        alternation.apply(dictionary.target(path.sense.target), text);
        let proposal = pool.add(language, text, Generator::Analogy, path.score, || Reason::Analogy(path.step()));
        if proposal.analogy.paths == 0.0 {
            let source = rules.sources.get(path.relative.alternation);
            let (from, to) = (alternation.from, alternation.to);
            proposal.base = Some(path.sense.target);
            proposal.analogy = Clues {
                best: path.score,
                precision: path.rule.precision,
                count: path.rule.count as f32,
                shared: path.relative.shared as f32,
                weight: path.sense.weight,
                salience: path.sense.salience,
                kind: if source.is_plain() { f32::from(source.from.front != source.to.front) } else { 2.0 },
                change: (from.front.len() + from.tail.len() + to.front.len() + to.tail.len()) as f32,
                ..Clues::default()
            };
        }
        proposal.analogy.paths += 1.0;
        proposal.analogy.any += (1.0 - proposal.analogy.any) * path.score;
    }
}

/// Reaches a known form through one that the lexicon lacks, if the other generators found nothing convincing.
pub fn propose_in_two_steps(generators: &Generators, word: &[Symbol], buffers: &mut Buffers, pool: &mut Pool) {
    let Generators { dictionary, rules, language, .. } = generators;
    let Buffers { relatives, paths, middles, texts: [middle, between, text] } = buffers;
    if pool
        .proposals
        .iter()
        .any(|proposal| proposal.support.iter().sum::<f32>() * language.plausibility(proposal.attestation) > 0.5)
    {
        return;
    }
    let least_productivity = dictionary.len().min(300_000) as f32 / PRODUCTIVE;
    middles.clear();
    rules.sources.fitting(word, &mut |group| {
        // An alternation that takes more off the word is likelier to be the one that made it.
        let from = rules.sources.get(group.start).from;
        let specificity = (1 + from.front.len() + from.tail.len()).pow(2) as f32;
        middles.extend(
            group
                .filter(|&id| rules.productivity(id) >= least_productivity)
                .map(|id| (id, rules.productivity(id) * specificity)),
        );
    });
    keep_best(middles, MIDDLES * 2, |middle| middle.1);
    let mut tried = 0;
    for &(id, _) in middles.iter() {
        rules.sources.get(id).apply(word, middle);
        if dictionary.find(middle).is_some() || tried == MIDDLES {
            continue;
        }
        tried += 1;
        search(generators, middle, least_productivity, FIRST_PATHS, relatives, paths);
        for path in paths.iter().filter(|path| dictionary.form(path.relative.form) != word) {
            rules.alternation(&path.rule).apply(dictionary.target(path.sense.target), between);
            let fitting = rules.of(id).iter().filter(|rule| rules.alternation(rule).split(between).is_some());
            for rule in fitting.take(SECOND_RULES) {
                rules.alternation(rule).apply(between, text);
                let reason = || Reason::TwoSteps {
                    first: path.step(),
                    middle: [middle.clone(), between.clone()],
                    second: *rule,
                };
                let proposal = pool.add(language, text, Generator::TwoSteps, path.score * rule.precision, reason);
                proposal.base.get_or_insert(path.sense.target);
            }
        }
    }
}
