use std::collections::BTreeMap;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::written::{self, Unit};
use super::*;

/// Every solution with its degree, straight from the definition: try each first factor, then the rest.
fn by_definition(x: &[u8], y: &[u8], z: &[u8]) -> BTreeMap<Vec<u8>, usize> {
    if x.is_empty() && y.is_empty() && z.is_empty() {
        return [(Vec::new(), 0)].into();
    }
    let mut solutions = BTreeMap::new();
    for (same, other) in [(y, z), (z, y)] {
        for shared in (0..=x.len()).filter(|&n| same.starts_with(&x[..n])) {
            for copied in (0..=other.len()).filter(|&n| n + shared > 0) {
                for (rest, degree) in by_definition(&x[shared..], &same[shared..], &other[copied..]) {
                    let least = solutions.entry([&other[..copied], &rest].concat()).or_insert(usize::MAX);
                    *least = (degree + 1).min(*least);
                }
            }
        }
    }
    solutions
}

fn word(longest: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(b'a'..=b'c', 0..=longest)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_solver_agrees_with_the_definition(x in word(3), y in word(4), z in word(4)) {
        let found: Vec<_> = solve(&x, &y, &z, &Deadline::NONE).map(|s| (s.symbols, s.degree)).collect();
        prop_assert!(found.is_sorted_by_key(|solution| solution.1));
        let expected = by_definition(&x, &y, &z);
        prop_assert_eq!(found.len(), expected.len());
        prop_assert_eq!(is_solvable([&x, &y, &z]), !expected.is_empty());
        let lowest = solve(&x, &y, &z, &Deadline::NONE).lowest().map(|s| (s.symbols, s.degree));
        prop_assert!(lowest.eq(found.iter().take_while(|solution| solution.1 == found[0].1).cloned()));
        prop_assert_eq!(BTreeMap::from_iter(found), expected);
    }

    #[test]
    fn the_checker_agrees_with_the_definition(x in word(3), y in word(4), z in word(4), other in word(5)) {
        let expected = by_definition(&x, &y, &z);
        let reversed = expected.keys().map(|t| t.iter().rev().copied().collect());
        for t in expected.keys().cloned().chain(reversed).chain([other]) {
            prop_assert_eq!(degree(&x, &y, &z, &t), expected.get(&t).copied());
        }
    }

    #[test]
    fn factors_spell_the_terms_and_attain_the_degree(x in word(4), y in word(7), z in word(7)) {
        for Solution { symbols: t, degree } in solve(&x, &y, &z, &Deadline::NONE).take(30) {
            let terms = [&x[..], &y, &z, &t];
            let factors = factorise(terms, &Deadline::NONE).unwrap().unwrap();
            prop_assert_eq!(factors.len(), degree);
            let pieces: Vec<[&[u8]; 4]> = factors.iter().map(|f| std::array::from_fn(|n| &terms[n][f[n].clone()])).collect();
            prop_assert!(pieces.iter().all(|[x, y, z, t]| x == y && z == t || x == z && y == t));
            for n in 0..4 {
                prop_assert_eq!(pieces.iter().flat_map(|piece| piece[n]).copied().collect::<Vec<_>>(), terms[n]);
            }
        }
    }
}

#[test]
fn the_talks_equations() {
    for (terms, count, first) in
        [(["even", "usual", "unevenly"], 72, "unusually"), (["éditeur", "e\u{301}dition", "dicteur"], 110, "diction")]
    {
        let solutions = written::solve(terms, Unit::Characters, usize::MAX, &Deadline::NONE).unwrap().solutions;
        assert_eq!((solutions.len(), &*solutions[0].text), (count, first));
        assert!(solutions[0].degree < solutions[1].degree);
    }
}

#[test]
fn the_talks_sentences_have_degree_six() {
    let terms = ["this guy drinks too much", "this boat sinks", "these guys drank too much", "these boats sank"];
    assert_eq!(written::check(terms, Unit::Characters, &Deadline::NONE).unwrap().degree, Some(6));
    assert!(!written::check(terms, Unit::Tokens, &Deadline::NONE).unwrap().analogy);
}

#[test]
fn tokens_are_symbols() {
    let solved = written::solve(["red wine", "red apple", "green wine"], Unit::Tokens, 1, &Deadline::NONE).unwrap();
    assert_eq!((&*solved.solutions[0].text, solved.more, solved.partial), ("green apple", true, false));
}

#[test]
fn a_run_of_one_letter_has_one_solution() {
    let run = [b'a'; 100];
    let mut solutions = solve(&run[..70], &run, &run, &Deadline::NONE);
    assert_eq!(solutions.by_ref().map(|solution| solution.symbols.len()).collect::<Vec<_>>(), [130]);
    assert!(!solutions.cut_short());
}

#[test]
fn limits_are_reported() {
    let (run, passed) = ("a".repeat(MAX_SYMBOLS), Deadline::after(Duration::ZERO));
    assert!(written::solve([&run; 3].map(String::as_str), Unit::Characters, 5, &passed).unwrap().partial);
    assert!(written::check([&run; 4].map(String::as_str), Unit::Characters, &passed).unwrap().partial);
    let error = written::solve([&(run + "a"), "a", "a"], Unit::Characters, 5, &passed).unwrap_err();
    assert!(error.to_string().contains("at most 256 characters"));
}
