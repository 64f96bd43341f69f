//! The model file: the same bytes every time, and a clear word on any that are not.

use analogon::lexicon::Standing;
use analogon::model::BuildSettings;
use analogon::{Model, Vocabulary};

use crate::languages::{self, MODEL, SAMPLE};
use crate::{THREE_PAIRS, ask, first, lexicon, model};

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write(&mut bytes).unwrap();
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    Model::from_bytes(bytes).err().expect("the file is refused").to_string()
}

#[test]
fn a_loaded_model_answers_like_the_built_one() {
    let loaded = Model::from_bytes(&bytes(&MODEL)).unwrap();
    assert_eq!(loaded.info(), MODEL.info());
    SAMPLE.test.iter().for_each(|(word, _)| assert_eq!(ask(&loaded, word), ask(&MODEL, word)));
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let mut pairs = languages::sample(24).seed;
    let terms: Vec<_> = pairs
        .windows(2)
        .map(|two| (format!("{} {}", two[0].0, two[1].0), format!("{} {}", two[1].1, two[0].1)))
        .collect();
    pairs.extend(terms);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| languages::build(&pairs))
    };
    let model = on(1);
    assert!(model.info().held_out_terms.is_some());
    assert!(bytes(&model) == bytes(&on(5)));
}

#[test]
fn a_model_carries_all_that_it_was_built_from() {
    let mut pairs = lexicon("Londres=London, faillite=bankruptcy, faillite=failure, l’été=the summer");
    (pairs.entries[2].weight, pairs.entries[2].standing) = (0.25, Standing::Unreviewed);
    let vocabulary = Vocabulary { words: vec![("London".into(), 9), ("summer".into(), 4)] };
    let settings = BuildSettings { held_out: 7, ..BuildSettings::new("fr", "en-GB") };
    let built = Model::build(pairs.clone(), vocabulary.clone(), &settings, &Default::default()).unwrap();
    let model = Model::from_bytes(&bytes(&built)).unwrap();
    assert!(model.info().pairs == 4 && pairs.entries.iter().all(|entry| model.lexicon().entries.contains(entry)));
    assert_eq!((model.vocabulary(), model.settings()), (vocabulary, &settings));
    let again = Model::build(model.lexicon(), model.vocabulary(), model.settings(), &Default::default()).unwrap();
    assert_eq!(again.checksum(), model.checksum());
}

/// If this fails, a stored type has changed: raise the format version, and keep this file opening.
#[test]
fn a_file_of_format_1_opens() {
    let model = Model::from_bytes(include_bytes!("format-1.model")).unwrap();
    assert_eq!(first(&model, "futilité").text, "triviality");
    assert_eq!(first(&model, "fracture du genou").text, "knee fracture");
}

#[test]
fn a_bad_file_is_told_for_what_it_is() {
    let good = bytes(&model(THREE_PAIRS));
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    assert!(refusal(b"").contains("empty"));
    assert!(refusal(b"faillite\tbankruptcy\n").contains("not an analogon model"));
    assert!(refusal(&good[..20]).contains("cut short"));
    assert!(refusal(&good[..good.len() - 1]).contains("cut short"));
    assert!(refusal(&changed(12)).contains("format version 3"));
    assert!(refusal(&changed(good.len() / 2)).contains("damaged"));
    assert!(refusal(&[&good[..], b"\n"].concat()).contains("damaged"));
    assert!(refusal(String::from_utf8_lossy(&good).as_bytes()).contains("as text"));
}

/// `FUZZ_ROUNDS=1000000 cargo test mutated` runs longer.
#[test]
fn mutated_files_never_panic_the_loader() {
    let good = include_bytes!("format-1.model");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(2_000, |rounds| rounds.parse().unwrap()) {
        let mut bad = good.to_vec();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..bad.len());
            match random.u8(..4) {
                0 => bad[at] ^= 1 << random.u8(..8),
                1 => bad[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
                2 => bad.insert(at, random.u8(..)),
                _ => bad.truncate(at.max(32)),
            }
        }
        assert!(bad == good || Model::from_bytes(&bad).is_err());
        // With a header to match, the bytes reach every check of the structure.
        let (len, checksum) = (bad.len() as u64 - 32, xxhash_rust::xxh3::xxh3_64(&bad[32..]));
        bad[16..32].copy_from_slice(&[len.to_le_bytes(), checksum.to_le_bytes()].concat());
        _ = Model::from_bytes(&bad);
    }
}
