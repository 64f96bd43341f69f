//! Meaning from word vectors and from text, and `neighbours`.

use crate::Folder;

const ANIMALS: [&str; 5] = ["cat", "dog", "goat", "horse", "mouse"];
const SEATS: [&str; 5] = ["bench", "chair", "couch", "sofa", "stool"];
const DRINKS: [&str; 5] = ["beer", "juice", "milk", "tea", "wine"];
const USES: [([&str; 5], [&str; 4]); 3] = [
    (ANIMALS, ["feed", "stroke", "tame", "chase"]),
    (SEATS, ["upholster", "carry", "mend", "paint"]),
    (DRINKS, ["pour", "sip", "spill", "brew"]),
];

/// Each noun with each of its verbs, six times.
fn corpus(sentence: impl Fn(&str, &str) -> String) -> String {
    let uses =
        USES.iter().flat_map(|(nouns, verbs)| nouns.iter().flat_map(move |noun| verbs.map(|verb| (verb, *noun))));
    uses.map(|(verb, noun)| sentence(verb, noun)).collect::<String>().repeat(6)
}

#[test]
fn neighbours_are_learned_from_each_kind_of_corpus_by_each_method() {
    let parsed = |verb: &str, noun: &str| {
        format!(
            "1\t{noun}s\t{noun}\tNOUN\t_\t_\t2\tnsubj:pass\t_\t_\n2\t{verb}ed\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n\n"
        )
    };
    let folder = Folder::with(&[
        ("plain.txt", &corpus(|verb, noun| format!("{verb} {noun}\n"))),
        ("parsed.conllu", &corpus(parsed)),
        ("triples.tsv", &corpus(|verb, noun| format!("{verb}\tobj\t{noun}\t2\n"))),
    ]);
    for (file, context) in [("plain.txt", "mend •"), ("parsed.conllu", "mend obj •"), ("triples.tsv", "mend obj •")]
    {
        for method in ["markov", "depglove"] {
            folder.ok(&format!("neighbours build {file} --method {method} --output en.space"));
            let found = folder.ok("neighbours --space en.space --top 4 Chair");
            let is_seat = |line: &&str| SEATS.contains(&line.split('\t').nth(1).unwrap()) && line.contains(context);
            assert_eq!(found.lines().filter(is_seat).count(), 4, "{file}, {method}: {found}");
        }
    }
    assert_eq!(folder.pipe("neighbours --space en.space", "zebra\n").0, "zebra\t\t\t\n");
}

#[test]
fn a_space_has_classes_and_sits_a_test() {
    let synset =
        |(words, number): (&[&str], u32)| format!("{number:08} 05 n 02 {} 0 {} 0 000 | a gloss\n", words[0], words[1]);
    let synsets: String = [&ANIMALS[..2], &SEATS[..2], &DRINKS[..2]].into_iter().zip(1..).map(synset).collect();
    let folder = Folder::with(&[("en.txt", &corpus(|verb, noun| format!("{verb} {noun}\n"))), ("data.noun", &synsets)]);
    folder.ok("neighbours build en.txt --output en.space --threads 1");
    let first = std::fs::read(folder.path("en.space")).unwrap();
    folder.ok("neighbours build en.txt --output en.space --threads 3");
    assert!(std::fs::read(folder.path("en.space")).unwrap() == first);
    assert!(folder.ok("neighbours eval --space en.space .").ends_with("all\t3\t100.0%\t100.0%\t100.0%\n"));

    std::fs::write(folder.path("cut.space"), &first[..first.len() - 1]).unwrap();
    folder.fails("neighbours --space cut.space cat", "damaged or cut short");
    folder.write("short.txt", "too few words");
    folder.fails("neighbours build short.txt --output short.space", "too short");

    folder.write("many.txt", &corpus(|verb, noun| format!("{verb} {noun}\n{verb} {noun}s\n")));
    folder.ok("neighbours build many.txt --method markov --output en.space");
    let classes = folder.ok("neighbours classes --space en.space");
    let is_of_seats =
        |class: &str| class.split('\t').filter(|word| SEATS.contains(&word.trim_end_matches('s'))).count() == 10;
    assert!(classes.lines().any(|class| is_of_seats(class) && class.split('\t').count() == 10), "{classes}");
    folder.write("en.tsv", "cat\tchat\n");
    folder.fails("build en.tsv --source en --target fr --source-vectors en.space --output en.model", "depglove");
}

#[test]
fn source_text_offers_a_neighbours_translation_with_the_contexts() {
    let text = corpus(|verb, noun| format!("{verb} {noun}\n"));
    let folder = Folder::with(&[("en.txt", &text), ("en.tsv", "cat\tchat\nsofa\tcanapé\nwine\tvin\n")]);
    folder.ok("build en.tsv --source en --target fr --source-text en.txt --output en.model");
    let found = folder.ok("translate --model en.model --explain couch");
    let best = found.lines().find(|line| line.contains("\tmeaning\t")).unwrap();
    assert!(
        best.starts_with("couch\tcanapé\t")
            && best.contains("sofa → canapé; meaning: sofa 1.00 (")
            && best.contains("mend •"),
        "{found}"
    );
    assert!(folder.ok("neighbours --model en.model --top 1 couch").starts_with("couch\tsofa\t"));

    folder.ok("build en.tsv --source en --target fr --source-text en.txt --without meaning --output en.model");
    folder.fails("neighbours --model en.model couch", "no meaning space");
}

#[test]
fn text_with_no_unknown_word_changes_no_answer_but_still_lists_neighbours() {
    let words = USES.iter().flat_map(|(nouns, verbs)| nouns.iter().chain(verbs));
    let lexicon: String = words.map(|word| format!("{word}\t{word}a\n")).collect();
    let folder = Folder::with(&[("en.txt", &corpus(|verb, noun| format!("{verb} {noun}\n"))), ("en.tsv", &lexicon)]);
    let build = "build en.tsv --source en --target xx --output en.model";
    let answer = |flags: &str| {
        let said = folder.command(&format!("{build}{flags}")).output().unwrap().stderr;
        (String::from_utf8(said).unwrap(), folder.ok("translate --model en.model --top 9 cats sofas"))
    };
    let (plain, (said, answers)) = (answer("").1, answer(" --source-text en.txt"));
    assert!(answers == plain && said.contains("the vectors will not translate"), "{said}");
    assert!(folder.ok("neighbours --model en.model --top 4 sofa").contains("chair"));
}

#[test]
fn vectors_are_mapped_by_the_lexicon_in_every_format_and_confidence_stays_honest() {
    const WIDTH: usize = 12;
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..8).map(|_| random.lowercase()).collect::<String>();
    let pairs: Vec<[String; 2]> = (0..500).map(|_| [word(), word()]).collect();
    let mut vector = || std::array::from_fn::<f32, WIDTH, _>(|_| random.f32() - 0.5);
    let sources: Vec<_> = pairs.iter().map(|_| vector()).collect();
    // The target space is the source's, turned; but every fourth word lies anywhere.
    let turned = |(source, at): (&[f32; WIDTH], usize)| {
        if at % 4 == 0 { vector() } else { std::array::from_fn(|axis| -source[(axis + 5) % WIDTH]) }
    };
    let targets: Vec<_> = sources.iter().zip(0..).map(turned).collect();
    let text = |side: usize, vectors: &[[f32; WIDTH]]| -> String {
        pairs
            .iter()
            .zip(vectors)
            .map(|(pair, vector)| format!("{} {} \n", pair[side], vector.map(|x| x.to_string()).join(" ")))
            .collect()
    };
    let table = |pairs: &[[String; 2]]| pairs.iter().map(|pair| pair.join("\t") + "\n").collect::<String>();
    let folder = Folder::with(&[
        ("seed.tsv", &table(&pairs[..400])),
        ("test.tsv", &table(&pairs[400..])),
        ("xx.vec", &format!("500 {WIDTH}\n{}", text(0, &sources))),
        ("glove.txt", &format!("\u{feff}{}", text(0, &sources).replace(" \n", "\r\n"))),
        ("yy.vec", &text(1, &targets)),
        ("cut.vec", &format!("501 {WIDTH}\n{}", text(0, &sources))),
        ("ragged.vec", "a 1 2 3\nb 1 2\n"),
    ]);
    let records = pairs
        .iter()
        .zip(&sources)
        .map(|(pair, vector)| [pair[0].as_bytes(), b" ", &vector.map(f32::to_le_bytes).concat(), b"\n"].concat());
    let binary = [format!("500 {WIDTH}\n").into_bytes()].into_iter().chain(records).collect::<Vec<_>>().concat();
    std::fs::write(folder.path("xx.bin"), binary).unwrap();

    let neighbours = |file: &str| folder.ok(&format!("neighbours --space {file} {}", pairs[7][0]));
    assert!(
        neighbours("xx.vec").lines().count() == 10
            && ["glove.txt", "xx.bin"].iter().all(|file| neighbours(file) == neighbours("xx.vec"))
    );
    folder.fails("neighbours --space cut.vec a", "promises 501 words");
    folder.fails("neighbours --space ragged.vec a", "line 2: expected a word and 3 numbers");

    folder
        .ok("build seed.tsv --source xx --target yy --source-vectors xx.bin --target-vectors yy.vec --output xx.model");
    let scores: serde_json::Value = serde_json::from_str(&folder.ok("eval --model xx.model --json test.tsv")).unwrap();
    let share = |name: &str| scores[name].as_f64().unwrap();
    assert!((0.7..0.8).contains(&share("top_1")) && share("calibration_error") < 0.1, "{scores}");
}

#[cfg(not(feature = "encoder"))]
#[test]
fn a_program_without_the_encoder_names_the_feature() {
    let folder = Folder::with(&[("fr.tsv", "chat\tcat\n")]);
    folder.fails("build fr.tsv --source fr --target en --encoder . --output fr.model", "--features encoder");
}
