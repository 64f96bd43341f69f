use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::forms::Forms;
use super::search::Searcher;
use super::*;
use crate::model::BuildSettings;
use crate::progress::Progress;
use crate::translation::Status;
use crate::{Deadline, Model, Options, Vocabulary, analogy};

fn solutions(terms: [&str; 3], settings: SolverSettings) -> Vec<String> {
    let found = settings.solve(terms.map(str::as_bytes), &Deadline::NONE);
    found.into_iter().map(|solution| String::from_utf8(solution.0).unwrap()).collect()
}

fn searched(forms: &Forms, t: &str, search: Search) -> Vec<[u32; 3]> {
    let (found, _) = Searcher::new(forms, search, [3, 1]).analogies(forms, &forms.encode(t), &|| false);
    let mut found: Vec<_> = found.into_iter().map(|[x, y, z]| [x, y.min(z), y.max(z)]).collect();
    found.sort_unstable();
    found
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn searches_find_what_brute_force_finds(mut words in prop::collection::vec("[a-d]{1,4}", 1..30), t in "[a-d]{1,5}", wide: bool) {
        if wide {
            // An alphabet past 64 symbols, in which some share a bit.
            words.push(('一'..).take(126).collect());
        }
        let forms = Forms::new(&BTreeSet::from_iter(&words).into_iter().collect::<Vec<_>>());
        let (symbols, mut expected) = (forms.encode(&t), Vec::new());
        for x in forms.ids() {
            for (y, z) in forms.ids().flat_map(|y| (y..forms.ids().end).map(move |z| (y, z))) {
                expected.extend(analogy::degree(forms.get(x), forms.get(y), forms.get(z), &symbols).map(|_| [x, y, z]));
            }
        }
        prop_assert_eq!(&searched(&forms, &t, Search::FullTc), &expected);
        prop_assert_eq!(&searched(&forms, &t, Search::SampTc), &expected);
        let distance = |a: u32, b: &[u32]| rapidfuzz::distance::levenshtein::distance(forms.get(a).to_vec(), b.to_vec());
        expected.retain(|&[x, y, z]| distance(x, &symbols) <= 3 && [y, z].iter().any(|&id| distance(x, forms.get(id)) <= 1));
        prop_assert_eq!(searched(&forms, &t, Search::Neighbours), expected);
    }

    #[test]
    fn every_solver_gives_true_solutions(x in "[a-c]{0,4}", y in "[a-c]{0,6}", z in "[a-c]{0,6}") {
        for solver in [Solver::Exact, Solver::Sampling, Solver::Lepage] {
            for t in solutions([&x, &y, &z], SolverSettings { solver, rate: 20, ..SolverSettings::default() }) {
                prop_assert!(analogy::degree(x.as_bytes(), y.as_bytes(), z.as_bytes(), t.as_bytes()).is_some(), "{solver:?}: {t}");
            }
        }
    }
}

const EQUATION: [&str; 3] = ["even", "usual", "unevenly"];

#[test]
fn sampling_reaches_every_solution_and_follows_its_seed() {
    let sample = |rate, seed| solutions(EQUATION, SolverSettings { solver: Solver::Sampling, rate, seed, paths: 0 });
    let all = sample(50_000, 0);
    assert_eq!((all.len(), &*all[0]), (72, "unusually"));
    assert_eq!(sample(100, 1), sample(100, 1));
    assert_ne!(sample(100, 1), sample(100, 2));
}

#[test]
fn lepage_gives_the_slides_solutions_and_six_more() {
    assert_eq!(
        lepage::paths(b"even", b"usual", usize::MAX).len() * lepage::paths(b"even", b"unevenly", usize::MAX).len(),
        681
    );
    let found = solutions(EQUATION, SolverSettings { solver: Solver::Lepage, paths: 681, ..SolverSettings::default() });
    let slide = "uunsually usuaunlly usuunalyl unusually usunually uunslyual unulysual uunsualyl unuslyual unusualyl \
                 usunualyl uunsulyal unusulyal usunulyal usuunally";
    let (more, shared): (BTreeSet<_>, BTreeSet<_>) = found.iter().map(String::as_str).partition(|t| t.contains("unly"));
    assert_eq!((shared, more.len()), (slide.split(' ').collect(), 6));
}

#[test]
fn each_method_translates() {
    let pairs =
        [("faillite", "bankruptcy"), ("faillites", "bankruptcies"), ("futilités", "trivialities"), ("utile", "futile")];
    let settings = BuildSettings::new("fr", "en");
    let model =
        Model::build(pairs.into_iter().collect(), Vocabulary::default(), &settings, &Progress::default()).unwrap();
    let options = Options { explain: true, ..Options::default() };
    let translate = |word, settings| Translator::new(&model, settings).translate(word, &options, &Deadline::NONE);
    for search in [Search::FullTc, Search::SampTc, Search::Neighbours] {
        for solver in [Solver::Exact, Solver::Sampling, Solver::Lepage] {
            let solver = SolverSettings { solver, ..SolverSettings::default() };
            let found = translate("Futilité", Settings { search, solver, ..Settings::default() }).candidates;
            let right =
                found.iter().find(|candidate| candidate.text == "triviality").expect("it is among the first five");
            assert_eq!(right.evidence.analogies[0].target[0], "bankruptcies");
        }
    }
    let baseline = |one| translate("futilité", Settings { baseline: Some(one), ..Settings::default() }).candidates;
    assert_eq!([Baseline::Base1, Baseline::Base2].map(|one| baseline(one).remove(0).text), ["futile", "trivialities"]);
    assert_eq!(
        translate("futilité", Settings { selection: Selection::Vocabulary, ..Settings::default() }).status,
        Status::Silent
    );
    assert_eq!(
        translate("futilité", Settings { time_limit: Duration::ZERO, ..Settings::default() }).status,
        Status::Timeout
    );
    assert_eq!(translate("faillite", Settings::default()).status, Status::Known);
}
