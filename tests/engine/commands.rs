//! `build`, `translate` and `eval`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const LEXICON: &str = "faillite\tbankruptcy\nfaillites\tbankruptcies\nfutilités\ttrivialities\n";

/// A folder with `fr.tsv` and its `fr.model`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fr.tsv"), LEXICON).unwrap();
    let (_, summary) = succeed(&folder, "build fr.tsv --source fr --target en --output fr.model", "");
    assert!(summary.contains("3 pairs") && summary.contains("built-in ranking"), "{summary}");
    folder
}

fn command(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_analogon"));
    command.current_dir(folder).args(line.split(' '));
    command
}

fn succeed(folder: &TempDir, line: &str, input: &str) -> (String, String) {
    let done = assert_cmd::Command::from_std(command(folder, line)).write_stdin(input).assert().success();
    let [out, errors] =
        [&done.get_output().stdout, &done.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    (out, errors)
}

fn failure(folder: &TempDir, line: &str) -> String {
    let done = command(folder, line).output().unwrap();
    assert!(!done.status.success() && done.stdout.is_empty());
    String::from_utf8(done.stderr).unwrap()
}

#[test]
fn translate_answers_in_order_in_tsv_and_json() {
    let folder = folder();
    let (tsv, _) = succeed(&folder, "translate --model fr.model --top 1", "\u{feff}futilité\r\nыыы\nfaillite\n12");
    let rows: Vec<Vec<&str>> = tsv.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!([rows[0][0], rows[0][1], rows[0][3]], ["futilité", "triviality", "analogy"]);
    assert_eq!(
        rows[1..],
        [["ыыы", "", "", ""], ["faillite", "bankruptcy", "1.0000", "lexicon"], ["12", "12", "1.0000", "copy"]]
    );

    let (json, _) = succeed(&folder, "translate --model fr.model --format json --explain futilité", "");
    let answer: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(answer["candidates"][0]["analogies"][0]["target"][3], "triviality");
}

#[test]
fn translate_answers_each_line_at_once_and_ends_quietly_on_a_closed_pipe() {
    let folder = folder();
    let mut command = command(&folder, "translate --model fr.model");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "faillite").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("bankruptcy"));
    writeln!(input, "faillites").unwrap();
    drop(input);
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty(), "{done:?}");
}

#[test]
fn eval_scores_and_warns_of_known_words() {
    let folder = folder();
    std::fs::write(folder.path().join("test.tsv"), "futilité\ttriviality\nfaillite\tfailure\n").unwrap();
    let (json, warning) = succeed(&folder, "eval --model fr.model --json --pool test.tsv", "");
    let scores: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!([&scores["top_1"], &scores["news"]["mrr"], &scores["pool"]["right"]], [0.5; 3]);
    assert!(warning.contains("already has 1"));
    assert!(succeed(&folder, "eval --model fr.model test.tsv", "").0.contains("50.0%"));
}

#[test]
fn a_failed_build_loses_nothing() {
    let folder = folder();
    let before = std::fs::read(folder.path().join("fr.model")).unwrap();
    assert!(failure(&folder, "build fr.tsv --source fr --target en --output fr.tsv").contains("also an input"));
    assert!(failure(&folder, "build none.tsv --source fr --target en --output fr.model").contains("none.tsv"));
    assert!(failure(&folder, "build fr.tsv --source fr --target en --output none/fr.model").contains("none/fr.model"));
    assert!(failure(&folder, "translate --model fr.tsv mot").contains("analogon build"));
    assert_eq!(std::fs::read(folder.path().join("fr.model")).unwrap(), before);
    assert_eq!(std::fs::read_to_string(folder.path().join("fr.tsv")).unwrap(), LEXICON);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
