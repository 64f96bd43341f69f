use analogon::Vocabulary;
use analogon::lexicon::WordList;

use super::*;

fn with_file<T>(name: &str, text: &str, read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    read(&folder.path().join(name))
}

fn show(vocabulary: Vocabulary) -> String {
    vocabulary.words.iter().map(|(word, count)| format!("{word}:{count}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn vocabularies_in_any_form() {
    let read = |text| with_file("a.txt", text, |path| show(lexicon::read_vocabulary(path, &fr_en()).unwrap().0));
    for text in [
        "word\t1200\ncat\t1\n",
        "\u{feff}Our words\r\n\r\nToken;Vu\r\nword;1.200;\r\n# a note\r\ncat;1;\r\ncat;1;\r\n",
        "   1200 word\n      1 cat\n",
        "rank,word,count\n1,word,\"1,200\"\n2,cat,1\n",
        "word\t0.12\ncat\t1e-4\n",
    ] {
        assert_eq!(read(text), "word:1200 cat:1", "{text:?}");
    }
    assert_eq!(read("English\nice cream\nhot dog\nsea lion\n"), "ice cream:1 hot dog:1 sea lion:1");
    assert_eq!(read("cat,,\ndog,,\n"), "cat:1 dog:1");
}

#[test]
fn running_text_is_counted() {
    let text = "The cat's well-fed--the cat's (really) 12 www.example.org.\n'The' end";
    let counted = with_file("a.txt", text, |path| show(lexicon::count_words(path, None).unwrap()));
    assert_eq!(counted, "The:2 cat's:2 well-fed:1 the:1 really:1 end:1");
}

#[test]
fn word_lists_in_any_form() {
    for (name, text) in [
        ("a.txt", "été\nsel, poivre\n#chat\nété"),
        (
            "a.txt",
            "\u{feff}Words to do\r\nFrench\r\n e\u{301}te\u{301};;\r\n\r\n# a note\r\n\"sel, poivre\"\r\n#chat\t3\r\nété\r\n",
        ),
        ("a.csv", "id,en,fr\n1,,été\n2,,\"sel, poivre\"\n3,,#chat\n4,,été\n"),
    ] {
        let words: Vec<_> = with_file(name, text, |path| WordList::open(path, &fr_en()).unwrap().flatten().collect());
        assert_eq!(words, ["été", "sel, poivre", "#chat", "été"], "{text:?}");
    }
}

#[test]
fn a_vocabulary_shows_a_lexicon_to_be_reversed() {
    let side = |language: &str| (0..200).map(|n| format!("{language}{n}")).collect::<Vec<_>>();
    let (french, english) = (side("mot"), side("word"));
    let lexicon: Lexicon = french.iter().zip(&english).map(|(source, target)| (&**source, &**target)).collect();
    let reversed = |words: &[String]| {
        lexicon.looks_reversed(&Vocabulary { words: words.iter().map(|word| (word.as_str().into(), 1)).collect() })
    };
    assert!(reversed(&french));
    assert!(!reversed(&english) && !reversed(&[]) && !reversed(&[french.clone(), english].concat()));
}
