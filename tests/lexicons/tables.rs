use analogon::lexicon::{Entry, Format, Skip, Standing};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLEAN: &str = "été=summer|pomme de terre=potato|chat=cat";

#[test]
fn mess_reads_as_a_clean_file() {
    for text in [
        "été\tsummer\npomme de terre\tpotato\nchat\tcat",
        "\u{feff}été\tsummer\r\npomme de terre\tpotato\r\nchat\tcat\r\n",
        "été\tsummer\rpomme de terre\tpotato\rchat\tcat\r",
        " e\u{301}te\u{301} \tsummer\t\t\n\n# a note, of ours\npomme\u{a0}de  terre\tpotato\n\t\nchat\tcat\nchat\tcat\n",
        "My glossary, 2026\n\nFrench\tEnglish\nété\tsummer\npomme de terre\tpotato\nchat\tcat\n",
        "Exported;May\nEN-gb;Français (France);Note\nsummer;été;a, b\npotato;pomme de terre;\ncat;chat;\n",
        "# en\tfr\nsummer\tété\npotato\tpomme de terre\ncat\tchat\n",
        "sep=;\nSOURCE;TARGET\nété;summer\npomme de terre;potato\nsource;target\nSOURCE;TARGET\nchat;cat\n",
        "\"été\", \"summer\" ,\n\"pomme\nde terre\",potato,\nchat,cat,\n",
        ",,\n,Terme,Traduction\n,été,summer\n,pomme de terre,potato\n,chat,cat\n",
        "1,été,summer\n2,pomme de terre,potato\n3,chat,cat\n",
        "summer,été,en,fr\npomme de terre,potato,FR,EN\nchat,Katze,fr,de\nchat,cat,fr,en\n",
        "id,sourceLang,targetLang,pos,sourceString,targetString\n1,en,fr_XX,n,summer,été\n2,en,fr_XX,n,potato,pomme de terre\n3,en,fr_XX,n,cat,chat\n",
        "de,term_fr,term_en,year\nSommer,été,summer,1990\nKartoffel,pomme de terre,potato,2001\nKatze,chat,cat,1990\n",
        "été\tsummer\tthe season\npomme de terre\tpotato\t2019\nchat\tcat\n",
    ] {
        let expected = CLEAN.replace("|chat", if text.starts_with("sep") { "|source=target|chat" } else { "|chat" });
        assert_eq!(read("a.txt", text, &fr_en()), expected, "{text:?}");
        assert_eq!(read("a.gz", gzip(utf16(&format!("\u{feff}{text}"))), &fr_en()), expected, "{text:?}");
    }
}

#[test]
fn pairs_are_not_taken_for_headers_comments_or_quotes() {
    for (source, target) in [
        ("source", "source"),
        ("mot", "word"),
        ("français", "french"),
        ("en", "in"),
        ("en", "to"),
        ("es", "it"),
        ("#des", "#of"),
        ("#", "#"),
        ("\"", "\""),
        ("\"chapeau\" de paille", "straw \"hat"),
    ] {
        let text = format!("{source}\t{target}\nchat\tcat\n");
        assert_eq!(read("a.tsv", text, &fr_en()), format!("{source}={target}|chat=cat"));
    }
    assert_eq!(read("a.tsv", "\"a\tb\"\n\"c\td\"\te\n", &fr_en()), "\"a=b\"|c d=e");
    assert_eq!(read("a.csv", "\"a,b\nc,d\n\"e,\"\"f\",g\n", &fr_en()), "\"a=b|c=d|e,\"f=g");
}

#[test]
fn weights_in_any_notation() {
    for text in [
        "a\tb\t0.5\nc\td\t1234\n",
        "a;b;0,5\nc;d;1.234\n",
        "a,b,\"0,5\"\nc,d,1 234\n",
        "a b 0,5\nc d 1234\n",
        "a\tb\t０.５\nc\td\t１２３４\n",
        "count,fr,en\n50%,a,b\n\"1,234.0\",c,d\n",
    ] {
        assert_eq!(read("a.txt", text, &fr_en()), "a=b*0.5|c=d*1234", "{text:?}");
    }
    assert_refused("a.tsv", "a\tb\t2\nc\td\t1,234\n", &fr_en(), "line 2: the weight 1,234 may be 1234 or 1.234");
    let comma = ReadOptions { decimal_mark: Some(','), ..fr_en() };
    assert_eq!(read("a.tsv", "c\td\t1,234\n", &comma), "c=d*1.234");
    assert_eq!(read("a.txt", "a\tb\t2019\n", &ReadOptions { format: Some(Format::Omegat), ..fr_en() }), "a=b");
}

#[test]
fn flags_settle_what_the_file_cannot() {
    let columns = |names: &[&str]| ReadOptions { columns: names.iter().map(|&name| name.into()).collect(), ..fr_en() };
    let wide = "Clé,Libellé,Label,Vu\nk,chat,cat,oui\n";
    assert_refused("a.csv", wide, &fr_en(), "--columns");
    assert_eq!(read("a.csv", wide, &columns(&["libellé", "Label"])), "chat=cat");
    assert_eq!(read("a.csv", wide, &ReadOptions { header: Some(true), ..columns(&["2", "3"]) }), "chat=cat");
    assert_refused("a.csv", wide, &columns(&["Nom", "Label"]), "Clé, Libellé");

    let reverse = ReadOptions { reverse: true, ..fr_en() };
    assert_eq!(read("a.txt", "cat chat\n", &reverse), "chat=cat");
    assert_eq!(read("a.csv", "en,fr\ncat,chat\n", &reverse), "chat=cat");
    let synonyms = ReadOptions { synonyms: Some(";".into()), ..fr_en() };
    assert_eq!(read("a.tsv", "chat; minet\tcat;puss;\n", &synonyms), "chat=cat|chat=puss|minet=cat|minet=puss");
}

#[test]
fn doubt_is_an_error_that_names_the_cure() {
    for (text, hint) in [
        ("", "empty"),
        ("chat\nchien\n", "--delimiter"),
        ("a,b;c\nd,e;f\n", "--delimiter"),
        ("chat\t12\nchien\t3\n", "vocabulary"),
        ("German,Spanish\nKatze,gato\n", "not fr and en"),
        ("fr-FR,fr-CA,en\nvoiture,char,car\n", "region"),
        ("Katze,gato,de,es\n", "has de, es"),
        ("a\tb\t1\nc\td\t2\ne\tf\t3\ng\th\tsee\ni\tj\tabove\n", "mixes numbers and text"),
        ("fr,en\na,b\nc,\nd,\n", "--allow-skips"),
    ] {
        assert_refused("a.txt", text, &fr_en(), hint);
    }
}

#[test]
fn bad_bytes_are_refused_with_their_line() {
    let latin = b"chat\tcat\n\xe9t\xe9\tsummer\n";
    assert_refused("a.tsv", latin, &fr_en(), "line 2: not valid UTF-8");
    assert_refused("a.tsv", utf16("chat\tcat\n"), &fr_en(), "--encoding");
    assert_refused(
        "a.tsv",
        [utf16("\u{feff}a\tb\nc"), vec![0, 0xd8, 9, 0]].concat(),
        &fr_en(),
        "line 2: not valid UTF-16",
    );
    assert_refused("a.gz", &gzip("chat\tcat\n")[..20], &fr_en(), "cut short");
    let options = ReadOptions { encoding: "latin-1".parse().ok(), ..fr_en() };
    assert_eq!(read("a.tsv", latin, &options), "chat=cat|été=summer");
}

#[test]
fn every_row_is_accounted_for() {
    let text = "fr,en,weight\na,b,1\na,b,1\nc,,1\nd,e,0\nf,g, h,2\n\ni,j,2\nk,l,3\n";
    let (_, report) = try_read("a.csv", text, &fr_en()).unwrap();
    let reasons = [Skip::Header, Skip::Repeat, Skip::NoTarget, Skip::BadWeight, Skip::ExtraCells, Skip::Empty];
    assert_eq!((report.kept, reasons.map(|why| report.skipped(why))), (3, [1; 6]));
    for part in ["3 pairs, read as CSV: source in column 1 (fr)", "fr: a  →  en: b", "1: no target (line 4)"] {
        assert!(report.to_string().contains(part), "{report}");
    }
}

#[test]
fn files_merge_and_keep_their_own_weights() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("a.tsv", "a\tb\t2\na\tb\t2\n"), ("b.csv", "en,fr\nb,a\n")].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let (lexicon, _) = lexicon::read(&paths, &fr_en()).unwrap();
    assert_eq!(lexicon.entries, [Entry { weight: 2.0, ..Entry::new("a", "b") }, Entry::new("a", "b")]);
}

#[test]
fn link_counts_are_not_taken_as_certain() {
    let counts: String = (1..=2000).map(|n| format!("s{n}\tt{n}\t{}\n", 2000 / n)).collect();
    let ranks: String = (1..=2000).map(|n| format!("s{n}\tt{n}\t{}\n", n % 5 + 1)).collect();
    let standing = |text: &[u8], options| try_read("a.tsv", text, &options).unwrap().0.entries[0].standing;
    assert_eq!(standing(counts.as_bytes(), fr_en()), Standing::Aligned);
    assert_eq!(standing(ranks.as_bytes(), fr_en()), Standing::Attested);

    let vouched = ReadOptions { standing: Some(Standing::Attested), ..fr_en() };
    let mut written = Vec::new();
    lexicon::write(&try_read("a.tsv", counts, &vouched).unwrap().0, &mut written).unwrap();
    assert_eq!(standing(&written, fr_en()), Standing::Attested);
}

fn awkward_entry() -> impl Strategy<Value = Entry> {
    let text = || "(source|target|fr|en|de|term|weight|1|0,5|#|\"|,|;|<tmx|msgid \"|sep=|\\|\\|\\||NULL|é|aligned)( ?[a1#\",;]){0,3}";
    let weight = prop::sample::select(vec![1.0, 1.0, 1.234, 0.001, 1e-9, 40.0]);
    let standing =
        prop::sample::select(vec![Standing::Attested, Standing::Attested, Standing::Aligned, Standing::Unreviewed]);
    (text(), text(), weight, standing).prop_map(|(source, target, weight, standing)| Entry {
        weight,
        standing,
        ..Entry::new(&source, &target)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_lexicon_reads_back(mut entries in prop::collection::vec(awkward_entry(), 1..6)) {
        let mut seen = std::collections::HashSet::new();
        entries.retain(|entry| seen.insert((entry.source.clone(), entry.target.clone())));
        let (lexicon, mut written) = (Lexicon { entries }, Vec::new());
        lexicon::write(&lexicon, &mut written).unwrap();
        let read = try_read("a.txt", &written, &fr_en()).map(|read| read.0).map_err(|error| error.to_string());
        prop_assert_eq!(read, Ok(lexicon), "{}", String::from_utf8_lossy(&written));
    }
}
