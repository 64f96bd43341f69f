//! A trained model on words that it has not seen.

use analogon::eval::TestSet;
use analogon::model::{BuildSettings, Recipe, Role, Source};
use analogon::translation::{Analogy, Method};
use analogon::{Lexicon, Model, Vocabulary, analogy};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::languages::{MODEL, SAMPLE};
use crate::{ask, build, first};

#[test]
fn every_generator_contributes_and_confidence_is_honest() {
    let pairs = SAMPLE.test.iter().map(|(source, target)| (&**source, &**target)).collect();
    let scores = TestSet::new(&pairs, "xx", "yy").score(|word| ask(&MODEL, word));
    assert!(scores.top_1 > 0.75, "{scores:#?}");
    assert!(scores.calibration_error < 0.12, "{scores:#?}");
    for method in [Method::Analogy, Method::Compound, Method::Spelling, Method::Copy] {
        let finds = |(word, right): &&(String, String)| {
            MODEL.proposals(word).iter().any(|(text, methods)| text == right && methods.contains(&method))
        };
        assert!(SAMPLE.test.iter().filter(finds).count() >= 10, "{method:?}");
    }
    let held_out = MODEL.info().held_out_words.expect("the selector was trained");
    assert!((held_out.top_1 - scores.top_1).abs() < 0.15, "{held_out:?} against {}", scores.top_1);
}

#[test]
fn the_lexicon_s_own_text_does_not_give_away_held_out_words_beside_a_word_list() {
    let pairs =
        |pairs: &[(String, String)]| pairs.iter().map(|(source, target)| (&**source, &**target)).collect::<Lexicon>();
    let lines = || SAMPLE.seed.iter().map(|pair| &pair.1[..]);
    let listed = (0..5_000).map(|number| format!("w{number}").into());
    let words = lines().flat_map(str::split_whitespace).map(Box::from).chain(listed).map(|word| (word, 1)).collect();
    let recipe = Recipe::new(vec![pairs(&SAMPLE.seed).into()], Vocabulary { words }, BuildSettings::new("xx", "yy"));
    let sentences = lines().map(|line| ["".into(), line.into()]).collect();
    let model = Model::from_recipe(Recipe { sentences, ..recipe }, &Default::default()).unwrap();
    let scores = TestSet::new(&pairs(&SAMPLE.test), "xx", "yy").score(|word| ask(&model, word));
    assert!(scores.calibration_error < 0.05, "{scores:#?}");
}

#[test]
fn each_method_can_be_left_out_alone() {
    let mut pairs = crate::languages::sample(30).seed;
    pairs.extend(
        [("ba de ku", "ti mo"), ("ba de lo", "ra mo"), ("fi de ku", "ti su")]
            .map(|(source, target)| (source.into(), target.into())),
    );
    let asked: Vec<String> = crate::languages::sample(30)
        .test
        .into_iter()
        .map(|pair| pair.0)
        .chain(["fi de lo".into(), "ku".into()])
        .collect();
    let all = [Method::Analogy, Method::Compound, Method::Spelling, Method::Phrase, Method::Neighbour, Method::Copy];
    for left_out in all {
        let settings =
            BuildSettings { held_out: 0, without: [left_out].into_iter().collect(), ..BuildSettings::new("xx", "yy") };
        let lexicon = pairs.iter().map(|(source, target)| (&**source, &**target)).collect();
        let model = Model::build(lexicon, Vocabulary::default(), &settings, &Default::default()).unwrap();
        let used: Vec<Method> =
            asked.iter().flat_map(|word| model.proposals(word)).flat_map(|(_, methods)| methods).collect();
        all.iter().for_each(|method| {
            assert_eq!(used.contains(method), *method != left_out, "{method:?} without {left_out:?}")
        });
        let is_taught =
            model.proposals("ku").iter().any(|(text, methods)| text == "ti" && methods.contains(&Method::Phrase));
        assert_eq!(is_taught, left_out != Method::Phrase, "without {left_out:?}");
    }
}

#[test]
fn features_have_distinct_names_and_their_shares_add_up() {
    let features = MODEL.importances().words;
    let names: std::collections::BTreeSet<_> = features.iter().map(|(name, _)| &**name).collect();
    assert!(names.len() == features.len() && names.contains("clues.spelling.rank"));
    assert!((features.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-3);
}

#[test]
fn each_method_shows_its_own_evidence() {
    for (word, _) in &SAMPLE.test {
        for candidate in ask(&MODEL, word).candidates {
            let evidence = &candidate.evidence;
            let spells = |pairs: &[analogon::translation::Pair]| {
                pairs.iter().map(|pair| &*pair.source).collect::<String>() == *word
            };
            let is_explained = match candidate.method {
                Method::Analogy => !evidence.analogies.is_empty() || evidence.steps.len() == 2,
                Method::Compound => spells(&evidence.parts),
                Method::Spelling => spells(&evidence.units),
                Method::Neighbour => !evidence.entries.is_empty() || !evidence.units.is_empty(),
                Method::Copy => candidate.text == *word,
                Method::Lexicon | Method::Phrase | Method::Meaning => false,
            };
            assert!(is_explained, "{word}: {candidate:#?}");
        }
    }
}

#[test]
fn spelling_keeps_digits_and_unseen_letters() {
    assert_eq!(first(&MODEL, "kaloфafik").text, "caloфaphic");
    assert_eq!(first(&MODEL, "kalo23fafik").text, "calo23phaphic");
}

#[test]
fn a_vocabulary_made_of_the_lexicon_does_not_flatter_the_selector() {
    let lexicon = SAMPLE.seed.iter().map(|(source, target)| (&**source, &**target)).collect();
    let words = SAMPLE.seed.iter().flat_map(|pair| pair.1.split(' ')).map(|word| (word.into(), 1)).collect();
    let model =
        Model::build(lexicon, Vocabulary { words }, &BuildSettings::new("xx", "yy"), &Default::default()).unwrap();
    // Trained as if every right translation were listed, it would distrust all that are not.
    let right = SAMPLE.test.iter().filter(|(word, translation)| {
        ask(&model, word).candidates.first().is_some_and(|first| first.text == *translation && first.confidence > 0.5)
    });
    assert!(right.count() * 10 > SAMPLE.test.len() * 7);
}

/// Asserts that the evidence for `word` is formal analogy, on characters, from pairs of the lexicon.
pub fn assert_true_analogies(model: &Model, word: &str) -> usize {
    let lexicon = model.lexicon();
    let is_entry = |analogy: &Analogy, at: usize| {
        lexicon.entries.iter().any(|entry| {
            entry.source.to_lowercase() == analogy.source[at] && entry.target.to_lowercase() == analogy.target[at]
        })
    };
    let holds = |analogy: &Analogy| {
        [&analogy.source, &analogy.target].iter().all(|side| {
            let [x, y, z, t] = side.each_ref().map(|term| term.chars().collect::<Vec<_>>());
            analogy::degree(&x, &y, &z, &t).is_some()
        })
    };
    let mut shown = 0;
    for candidate in ask(model, word).candidates {
        let (analogies, steps) = (&candidate.evidence.analogies, &candidate.evidence.steps);
        assert!(analogies.len() <= 3);
        for analogy in analogies.iter().chain(steps.last()) {
            assert_eq!(
                [&analogy.source[3], &analogy.target[3]],
                [&word.to_lowercase(), &candidate.text.to_lowercase()]
            );
        }
        for analogy in analogies.iter().chain(steps.first()) {
            assert!(holds(analogy) && (0..3).all(|at| is_entry(analogy, at)), "{analogy:?}");
        }
        if let [first, second] = &steps[..] {
            assert!(holds(second) && (0..2).all(|at| is_entry(second, at)), "{second:?}");
            assert_eq!([&first.source[3], &first.target[3]], [&second.source[2], &second.target[2]]);
        }
        shown += analogies.len() + steps.len();
    }
    shown
}

#[test]
fn the_analogies_of_a_trained_model_are_true() {
    assert!(SAMPLE.test.iter().map(|(word, _)| assert_true_analogies(&MODEL, word)).sum::<usize>() > 50);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Few letters make many accidental analogies. Two of them share half of their UTF-16.
    #[test]
    fn every_analogy_shown_is_true(
        pairs in prop::collection::vec(("[ab𞤢𞤣]{1,5}( [ab]{1,2})?", "[xy𞤤𞤥]{1,5}([ -][xy]{1,2})?"), 1..40),
        words in prop::collection::vec("[ab𞤢𞤣]{1,6}( [ab]{1,2})?", 8),
    ) {
        let model = build(pairs.iter().map(|(source, target)| (&**source, &**target)).collect(), "xx", "yy");
        words.iter().for_each(|word| _ = assert_true_analogies(&model, word));
    }

    #[test]
    fn any_text_gets_an_orderly_answer(word in "[a-z0-9 ()'\\-\\PC\\pM\\pC]{0,30}") {
        let candidates = ask(&MODEL, &word).candidates;
        prop_assert!(candidates.is_sorted_by(|a, b| a.confidence >= b.confidence));
        for candidate in candidates {
            prop_assert!(candidate.confidence > 0.0 && candidate.confidence <= 1.0);
            prop_assert!(!candidate.text.is_empty() && !candidate.text.contains(char::is_control));
        }
    }
}

#[test]
fn confidence_allows_for_synonyms_only_where_a_lexicon_may_leave_them_out() {
    let pairs = crate::languages::sample(60).seed;
    let mean = |role| {
        let lexicon = pairs.iter().map(|(source, target)| (&**source, &**target)).collect();
        let sources = vec![Source { name: String::new(), role, lexicon }];
        let recipe = Recipe::new(sources, Vocabulary::default(), BuildSettings::new("xx", "yy"));
        let model = Model::from_recipe(recipe, &Default::default()).unwrap();
        let asked = crate::languages::sample(60).test;
        asked.iter().map(|(word, _)| first(&model, word).confidence).sum::<f32>() / asked.len() as f32
    };
    let (glossary, memory) = (mean(Role::Glossary), mean(Role::Memory));
    assert!(glossary > memory + 0.01, "{glossary} against {memory}");
}
