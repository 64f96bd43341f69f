//! Capitals.

use analogon::translation::Status;

use crate::{THREE_PAIRS, ask, assert_firsts, build, first, lexicon, model, texts};

#[test]
fn the_answer_follows_the_query() {
    assert_firsts(
        &model(THREE_PAIRS),
        "Futilités=Trivialities, FUTILITÉS=TRIVIALITIES, Futilité=Triviality, FUTILITÉ=TRIVIALITY",
    );
}

#[test]
fn german_capitals_do_not_carry_over() {
    let model = build(lexicon("Hund=dog, Hunde=dogs, Tisch=table, Deutschland=Germany, laufen=run"), "de", "en");
    assert_firsts(&model, "Tische=tables, tische=tables, TISCHE=TABLES, hund=dog, deutschland=Germany, Laufen=run");
}

#[test]
fn target_nouns_keep_their_capital() {
    let model =
        build(lexicon("dog=Hund, dogs=Hunde, table=Tisch, fast=schnell, faster=schneller, small=klein"), "en", "de");
    assert_firsts(&model, "tables=Tische, smaller=kleiner");
}

#[test]
fn the_exact_case_wins() {
    let model = build(lexicon("WHO=OMS, who=qui, UN=ONU, house=maison, iPhone=iPhone"), "en", "fr");
    assert_eq!([texts(&model, "WHO"), texts(&model, "who"), texts(&model, "Who")], [["OMS"], ["qui"], ["Qui"]]);
    assert_firsts(&model, "iphone=iPhone, Iphone=iPhone");
    assert!(first(&model, "un").confidence < 1.0);
}

#[test]
fn sharp_s_is_not_double_s() {
    let model = build(lexicon("Maße=dimensions, Masse=mass, Straße=street"), "de", "en");
    assert_eq!(
        [texts(&model, "maße"), texts(&model, "masse"), texts(&model, "MASSE")],
        [["dimensions"], ["mass"], ["MASS"]]
    );
    assert!(first(&model, "Strasse").text == "street" && first(&model, "Strasse").confidence < 1.0);
    assert_eq!((ask(&model, "STRASSE").status, texts(&model, "STRASSE")), (Status::Known, vec!["STREET".into()]));
}

#[test]
fn a_lexicon_in_capitals_or_sentence_case_answers_like_a_plain_one() {
    for pairs in
        [THREE_PAIRS.to_uppercase(), "Faillite=Bankruptcy, Faillites=Bankruptcies, Futilités=Trivialities".into()]
    {
        assert_firsts(
            &model(&pairs),
            "futilité=triviality, Futilité=Triviality, faillite=bankruptcy, Faillite=Bankruptcy",
        );
    }
}

#[test]
fn turkish_has_two_letters_i() {
    let model = build(lexicon("ılık=warm, ilik=marrow"), "tr", "en");
    assert_firsts(&model, "ILIK=WARM, İLİK=MARROW, Ilık=Warm, i\u{307}lik=marrow");
}

#[test]
fn an_acronym_does_not_make_its_long_translation_shout() {
    let model =
        build(lexicon("Copy URL=Adresse kopieren, Open URL=Adresse öffnen, Copy=Kopieren, Open=Öffnen"), "en", "de");
    assert_firsts(&model, "URL=Adresse, COPY=KOPIEREN");
}

#[test]
fn a_word_is_in_capitals_only_where_its_source_is() {
    let pairs = "read FILE=DATEI lesen, write FILE=DATEI schreiben, open FILE=DATEI öffnen, open file=Datei öffnen, \
        read=lesen, write=schreiben, close=schließen, close folder=Ordner schließen, file=Datei";
    assert_firsts(&build(lexicon(pairs), "en", "de"), "close file=Datei schließen, close FILE=DATEI schließen");
}
