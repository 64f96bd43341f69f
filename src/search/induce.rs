//! Induces the rule index from a lexicon.
//!
//! 1. Entries whose translations sort close together, and whose sources are related, show source alternations.
//! 2. Each form is looked up as an unknown word would be, which gives every alternation its cases.
//! 3. The cases show target alternations, and how often each is right where it fits.
//!
//! Every step works on a bounded sample, so that a huge family or lexicon costs no more than a large one.

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::alternation::{Alternation, Morphology};
use super::patterns::{Patterns, group_key};
use super::rules::Example;
use super::{Dictionary, FormId, Rules, TargetId, TargetRule};
use crate::numeric::{keep_best, spread};
use crate::store::Rows;
use crate::text::{Likeness, Symbol, common_prefix, common_suffix};

/// Entries that are compared with their followers, and how many followers.
const ANCHORS: usize = 100_000;
const WINDOW: usize = 16;
/// Forms that are looked up in step 2.
const PROBES: usize = 300_000;
/// Cases examined for one source alternation.
const CASES: usize = 1_500;
/// Alternations kept for the same affixes: those that keep the front, and those that change it.
const SAME_FRONT: usize = 160;
const OTHER_FRONT: usize = 24;
/// Circumfixes and inner changes kept in all.
const COMPLEX: usize = 1_000;
/// Target rules kept for one source alternation.
const TARGET_RULES: usize = 24;
/// Failures assumed for every rule, so that one seen once is not trusted fully.
const DOUBT: f32 = 1.5;

type Code = Vec<Symbol>;

impl Rules {
    /// An alternation is kept if it translates a word for every so many, the `patience`, that it is tried on.
    pub fn induce(dictionary: &Dictionary, patience: f32) -> Self {
        let (source, target) = (Morphology::of(&dictionary.forms), Morphology::of(&dictionary.targets));
        let mut codes = source_alternations(dictionary, source);
        Patterns::prune(&mut codes, |one| &one.0, |one| one.1 as f32 * patience, dictionary, source);
        let patterns = Patterns::new(&mut codes, |(code, _)| code, source);

        let probes: Vec<FormId> = dictionary.sample(PROBES).collect();
        let cases_of = |forms: &[FormId]| {
            let (mut cases, mut relatives) = (Vec::new(), Vec::new());
            for &y in forms {
                patterns.relatives(dictionary, dictionary.form(y), |_| true, &mut relatives);
                cases.extend(relatives.drain(..).map(|x| (x.alternation, x.form, y)));
            }
            cases
        };
        let mut cases: Vec<_> = probes.par_chunks(1024).flat_map_iter(cases_of).collect();
        cases.par_sort_unstable();

        let by_alternation: Vec<_> = cases.chunk_by(|a, b| a.0 == b.0).collect();
        let mut found: Vec<_> = by_alternation
            .into_par_iter()
            .map(|cases| (&codes[cases[0].0 as usize].0, target_rules(dictionary, target, cases)))
            .filter(|(_, rules)| !rules.is_empty())
            .collect();
        // A rule's own first case would not have been there for it to translate.
        let worth = |rule: &TargetRule| (rule.count as f32 - 0.8) * rule.precision * patience;
        Patterns::prune(
            &mut found,
            |one| one.0,
            |one| one.1.iter().map(|rule| worth(&rule.1)).sum(),
            dictionary,
            source,
        );
        let sources = Patterns::new(&mut found, |(code, _)| code, source);

        let mut uses: FxHashMap<&Code, u32> = FxHashMap::default();
        for (code, rule) in found.iter().flat_map(|(_, rules)| rules) {
            *uses.entry(code).or_default() += rule.count;
        }
        let mut commonest: Vec<_> = uses.into_iter().collect();
        commonest.sort_unstable_by_key(|&(code, uses)| (std::cmp::Reverse(uses), code));
        let numbers: FxHashMap<&Code, u32> = commonest.iter().map(|(code, _)| *code).zip(0..).collect();
        let mut rules = Rows::default();
        for (_, found) in &found {
            rules.push(found.iter().map(|(code, rule)| TargetRule { alternation: numbers[code], ..*rule }));
        }
        let yields: Vec<f32> =
            rules.iter().map(|rules| rules.iter().map(|rule| rule.count as f32 * rule.precision).sum()).collect();
        let best_yield = yields.iter().copied().fold(0.0, f32::max);
        Self { sources, rules, yields, best_yield, targets: commonest.iter().map(|(code, _)| code).collect() }
    }
}

/// How often an alternation must be seen. A small lexicon needs those seen once.
fn least_count(dictionary: &Dictionary, alternation: Alternation) -> u32 {
    let pairs = dictionary.pair_count();
    if alternation.is_plain() {
        1 + u32::from(pairs > 150_000)
    } else {
        1 + u32::from(pairs > 300) + u32::from(pairs > 30_000)
    }
}

/// Each with the times that it was seen.
fn source_alternations(dictionary: &Dictionary, morphology: Morphology) -> Vec<(Code, usize)> {
    let mut entries: Vec<(TargetId, FormId)> = dictionary
        .ids()
        .flat_map(|form| dictionary.senses(form).iter().map(move |sense| (sense.target, form)))
        .collect();
    let target_stem = Morphology::of(&dictionary.targets).shortest_stem;
    let mut seen: Vec<Code> = Vec::new();
    for backwards in [false, true] {
        if backwards {
            let reversed = |target| dictionary.target(target).iter().rev();
            entries.par_sort_by(|a, b| reversed(a.0).cmp(reversed(b.0)));
        } else {
            entries.par_sort_unstable();
        }
        let shown_by = |anchor: usize| {
            let (target, x) = (dictionary.target(entries[anchor].0), dictionary.form(entries[anchor].1));
            let (likeness, mut code, mut shown) = (Likeness::new(x), Vec::new(), Vec::new());
            for &(other, y) in entries[anchor + 1..].iter().take(WINDOW) {
                let (other, y) = (dictionary.target(other), dictionary.form(y));
                let shared = if backwards { common_suffix(target, other) } else { common_prefix(target, other) };
                if shared < target_stem.max(target.len().min(other.len()) / 2) && target != other {
                    break;
                }
                // Equal translations were paired on the way forwards, and two copied names show nothing.
                if x == y || backwards && target == other || x == target && y == other && entries.len() > 1_000 {
                    continue;
                }
                if morphology.plain(x, y, &mut code) {
                    shown.push(canonical(&code));
                }
                if morphology.complex(x, &likeness, y, &mut code) {
                    shown.push(canonical(&code));
                }
            }
            shown
        };
        let anchors: Vec<usize> = spread(entries.len(), ANCHORS).collect();
        seen.par_extend(anchors.into_par_iter().flat_map_iter(shown_by));
    }
    seen.par_sort_unstable();

    let mut counted = Vec::new();
    for same in seen.chunk_by(|a, b| a == b) {
        let alternation = Alternation::decode(&same[0]);
        if same.len() as u32 >= least_count(dictionary, alternation) {
            for direction in [alternation, alternation.reversed()] {
                let mut code = Vec::new();
                direction.encode(&mut code);
                let other_front = direction.from.front != direction.to.front;
                counted.push(((group_key(&code), other_front), std::cmp::Reverse(same.len()), code));
            }
        }
    }
    // Each pattern slows every lookup, and the rare ones are mostly chance.
    counted.par_sort_unstable_by(|a, b| (a.1, &a.2).cmp(&(b.1, &b.2)));
    let mut room = COMPLEX;
    counted.retain(|(_, _, code)| {
        Alternation::decode(code).is_plain() || room.checked_sub(1).inspect(|&left| room = left).is_some()
    });
    counted.par_sort_unstable();
    let groups = counted.chunk_by(|a, b| a.0 == b.0);
    let kept = groups.flat_map(|group| group.iter().take(if group[0].0.1 { OTHER_FRONT } else { SAME_FRONT }));
    kept.map(|(_, seen, code)| (code.clone(), seen.0)).collect()
}

/// The same code for both directions of an alternation.
fn canonical(code: &[Symbol]) -> Code {
    let (alternation, mut canonical) = (Alternation::decode(code), Vec::with_capacity(code.len()));
    (if alternation.from < alternation.to { alternation } else { alternation.reversed() }).encode(&mut canonical);
    canonical
}

/// The target rules of one source alternation, whose `cases` lead from a word `y` to a form `x`.
fn target_rules(
    dictionary: &Dictionary,
    morphology: Morphology,
    cases: &[(u32, FormId, FormId)],
) -> Vec<(Code, TargetRule)> {
    let cases = || spread(cases.len(), CASES).map(|case| (cases[case].1, cases[case].2));
    let mut tally = hashbrown::HashMap::<Code, (f32, TargetRule), FxBuildHasher>::default();
    let mut code = Vec::new();
    for (x, y) in cases() {
        for sense in dictionary.senses(x) {
            let (from, mut likeness) = (dictionary.target(sense.target), None);
            for to in dictionary.translations(y) {
                if morphology.in_first_word(from, to, &mut code)
                    || morphology.plain(from, to, &mut code)
                    || morphology.complex(from, likeness.get_or_insert_with(|| Likeness::new(from)), to, &mut code)
                {
                    let example = Example { x, x_target: sense.target, y };
                    let unseen = TargetRule { alternation: 0, precision: 0.0, count: 0, examples: [example; 2] };
                    let (right, rule) = tally.entry_ref(&code[..]).or_insert((0.0, unseen));
                    *right += sense.salience;
                    rule.count += 1;
                    rule.examples[1] = example;
                }
            }
        }
    }
    let mut rules: Vec<_> = tally
        .into_iter()
        .filter(|(code, (_, rule))| rule.count >= least_count(dictionary, Alternation::decode(code)))
        .collect();
    rules.sort_unstable_by(|a, b| b.1.0.total_cmp(&a.1.0).then_with(|| a.0.cmp(&b.0)));
    rules.truncate(TARGET_RULES * 2);
    let senses: Vec<_> =
        cases().flat_map(|(x, _)| dictionary.senses(x)).map(|s| (dictionary.target(s.target), s.salience)).collect();
    for (code, (right, rule)) in &mut rules {
        let alternation = Alternation::decode(code);
        let tried: f32 = senses.iter().filter(|sense| alternation.split(sense.0).is_some()).map(|sense| sense.1).sum();
        rule.precision = *right / (tried + DOUBT);
    }
    keep_best(&mut rules, TARGET_RULES, |(_, (right, rule))| right * rule.precision.sqrt());
    rules.sort_by(|a, b| b.1.1.precision.total_cmp(&a.1.1.precision));
    rules.into_iter().map(|(code, (_, rule))| (code, rule)).collect()
}
