//! `enrich`, `export`, `solve` and `check`, run as a user runs them.

use std::process::Output;

use tempfile::TempDir;

const GLOSSARY: &str = "faillite\tbankruptcy\nfaillites\tbankruptcies\nfutilités\ttrivialities\nactivités\tactivities\nqualités\tqualities\n=rarités\t=rarities\n";

/// A folder with `glossary.tsv` and its model `m`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("glossary.tsv", GLOSSARY);
        desk.ok("build glossary.tsv --source fr --target en --output m");
        desk
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, line: &str) -> Output {
        assert_cmd::cargo::cargo_bin_cmd!("analogon").current_dir(&self.0).args(line.split(' ')).output().unwrap()
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn fails(&self, line: &str, hint: &str) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(hint), "{message}");
    }
}

#[test]
fn unreviewed_proposals_never_come_back_as_certain() {
    let desk = Desk::new();
    desk.write("words", "futilité\nfaillite\n42\nfutilité\n");
    desk.ok("enrich --model m words --output new.tsv --min-confidence 0.01");
    let new = desk.read("new.tsv");
    assert!(
        new.starts_with("futilité\ttriviality\t0.") && new.ends_with("\tunreviewed\n") && new.lines().count() == 1,
        "{new}"
    );

    desk.ok("build glossary.tsv new.tsv --source fr --target en --output m2");
    desk.ok("export --model m2 --output all.tsv");
    desk.ok("build all.tsv --source fr --target en --output m3");
    let answer: serde_json::Value =
        serde_json::from_str(&desk.ok("translate --model m3 --format json futilité")).unwrap();
    assert_eq!((&answer["status"], &answer["candidates"][0]["text"]), (&"inferred".into(), &"triviality".into()));
    assert!(answer["candidates"][0]["confidence"].as_f64().unwrap() < 1.0);

    desk.ok("enrich --model m words --output new.tsv --min-confidence 1");
    assert_eq!(desk.read("new.tsv"), "");
}

#[test]
fn only_accepted_rows_come_back_from_a_review() {
    let desk = Desk::new();
    desk.write("words", "futilité\nactivité\nqualité\n=rarité\n");
    desk.ok("enrich --model m words --output review.csv");
    let review = desk.read("review.csv");
    assert!(
        review.starts_with('\u{feff}') && review.contains("bankruptcies : ") && review.contains("\"'=rarité\""),
        "{review}"
    );
    desk.fails("build review.csv --source fr --target en --output m2", "skipped 4: not accepted");

    let marks = ["", r#""Yes","""#, r#""no","""#, r#""x","'-ness""#, r#""oui","sum""#];
    let marked: Vec<_> = review.lines().zip(marks).map(|(row, mark)| row.replacen(r#""","""#, mark, 1)).collect();
    desk.write("review.csv", &marked.join("\n"));
    desk.ok("build review.csv --source fr --target en --output m2");
    assert_eq!(desk.ok("export --model m2"), "=rarité\tsum\nfutilité\ttriviality\nqualité\t-ness\n");
    desk.ok("build review.csv --source en --target fr --output m2");
    assert_eq!(desk.ok("export --model m2"), "-ness\tqualité\nsum\t=rarité\ntriviality\tfutilité\n");

    desk.fails("enrich --model m words --output review.csv", "--force");
    desk.write("review.csv", &marked.join("\n").replace("Yes", "futility"));
    desk.fails("build review.csv --source fr --target en --output m2", "line 2: the column `accept`");
}

#[test]
fn running_text_gives_its_unknown_words_commonest_first() {
    let desk = Desk::new();
    desk.write("text", "Futilité ! L'activité, 12 faillites.\nl’activité (futilité) d'activité qualité");
    desk.ok("enrich --model m text --text --min-count 2 --min-confidence 0 --output new.tsv");
    let new = desk.read("new.tsv");
    assert_eq!(new.lines().map(|line| line.split('\t').next().unwrap()).collect::<Vec<_>>(), ["activité", "futilité"]);
}

#[test]
fn no_input_or_glossary_is_overwritten() {
    let desk = Desk::new();
    desk.write("words", "futilité\n");
    desk.fails("enrich --model m words --output ./words --force", "also an input");
    desk.fails("enrich --model m words --output m --force", "also an input");
    desk.fails("export --model m --output m", "also an input");
    desk.fails("enrich --model m words --output glossary.tsv", "--force");
    assert_eq!((&*desk.read("words"), &*desk.read("glossary.tsv")), ("futilité\n", GLOSSARY));
}

#[test]
fn equations_are_solved_and_checked() {
    let desk = Desk(tempfile::tempdir().unwrap());
    assert_eq!(desk.ok("solve --all even usual unevenly").lines().count(), 72);
    assert_eq!(desk.ok("solve --all --solver lepage even usual unevenly").lines().count(), 21);
    let factors = "  x  read  er\n  y  read  able\n  z  do    er\n  t  do    able\n";
    assert_eq!(desk.ok("solve --top 1 --explain reader readable doer"), format!("doable\tdegree 2\n{factors}"));
    assert_eq!(desk.ok("check reader readable doer doable"), "2\n");
    for line in ["check reader readable doer doably", "solve abc d e"] {
        assert_eq!(desk.run(line).status.code(), Some(1));
    }
}
