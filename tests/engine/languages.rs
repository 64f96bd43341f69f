//! A made-up language pair with inflection, cognates, compounds and names, large enough to train on.

use std::sync::LazyLock;

use analogon::Model;

pub type Pairs = Vec<(String, String)>;

/// Entries to learn from, and others to test on.
pub struct Sample {
    pub seed: Pairs,
    pub test: Pairs,
}

pub static SAMPLE: LazyLock<Sample> = LazyLock::new(|| sample(120));
pub static MODEL: LazyLock<Model> = LazyLock::new(|| build(&SAMPLE.seed));

pub fn build(pairs: &Pairs) -> Model {
    crate::build(pairs.iter().map(|(source, target)| (&**source, &**target)).collect(), "xx", "yy")
}

pub fn sample(stems: usize) -> Sample {
    let mut random = fastrand::Rng::with_seed(7);
    let mut word = |syllables: usize| -> String {
        let mut letter = |of: &str| random.choice(of.chars().collect::<Vec<_>>()).unwrap();
        (0..syllables).flat_map(|_| [letter("bdfklmnprstv"), letter("aeiou")]).collect()
    };
    let (mut pairs, mut previous) = (Pairs::new(), (word(3), word(2)));
    for stem in 0..stems {
        let (source, target, cognate, name) = (word(3), word(2), word(4), word(3) + "ski");
        pairs.push((format!("{source}en"), format!("{target}s")));
        pairs.push((format!("ge{source}t"), format!("{target}ed")));
        pairs.push((format!("{}s{source}", previous.0), format!("{} {target}", previous.1)));
        pairs.push((format!("{cognate}ik"), format!("{}ic", cognate.replace('k', "c").replace('f', "ph"))));
        pairs.push((name.clone(), name));
        // Nothing can find this one's translation, so a confidence has something to be honest about.
        pairs.extend((stem % 2 == 0).then(|| (word(4), word(3))));
        pairs.push((source.clone(), target.clone()));
        previous = (source, target);
    }
    let (test, seed): (Vec<_>, Vec<_>) = pairs.into_iter().enumerate().partition(|(at, _)| at % 7 == 3);
    Sample { seed: seed.into_iter().map(|pair| pair.1).collect(), test: test.into_iter().map(|pair| pair.1).collect() }
}
