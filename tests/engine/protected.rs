//! Placeholders, tags, paths and the marks around a term.

use std::sync::LazyLock;

use analogon::Model;
use analogon::text::protected_spans;
use analogon::translation::{Method, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{ask, assert_firsts, build, first, lexicon, model, texts};

static MESSAGES: LazyLock<Model> = LazyLock::new(|| {
    let pairs = [
        ("Copy %s", "%s kopieren"),
        ("Copy folder", "Ordner kopieren"),
        ("Delete folder", "Ordner löschen"),
        ("Delete message", "Nachricht löschen"),
        ("Delete %s from %s", "%1$s aus %2$s löschen"),
        ("{0} of {1}", "von {1}: {0}"),
        ("%d folder", "ein Ordner"),
        ("Today %l:%M %p", "Heute %H:%M"),
        ("_Save", "_Speichern"),
        ("Folder:", "Ordner :"),
        ("Message:", "Nachricht :"),
        ("Name", "Name"),
        ("House", "Haus"),
        ("No.", "Nummer"),
        ("No", "Nein"),
    ];
    build(pairs.into_iter().collect(), "en", "de")
});

fn spans(text: &str) -> Vec<&str> {
    protected_spans(text).into_iter().map(|range| &text[range]).collect()
}

#[test]
fn one_placeholder_teaches_every_other() {
    assert_firsts(
        &MESSAGES,
        "Copy {name}={name} kopieren, Copy /etc/Motd=/etc/Motd kopieren, Delete %(Name)s=%(Name)s löschen",
    );
    assert_eq!(first(&MESSAGES, "Copy %s").confidence, 1.0);
    assert!(first(&MESSAGES, "Copy {name}").confidence < 1.0);
    assert_eq!(first(&MESSAGES, "Copy {name}").evidence.entries[0].target, "{name} kopieren");
}

#[test]
fn only_numbered_placeholders_change_places() {
    assert_eq!(first(&MESSAGES, "{a} of {b}").text, "von {b}: {a}");
    assert!(texts(&MESSAGES, "%d of %s").iter().all(|text| spans(text) == ["%d", "%s"]));
}

#[test]
fn an_entry_that_loses_its_placeholder_is_not_offered() {
    assert!(texts(&MESSAGES, "%d folder").iter().all(|text| text.contains("%d")));
    assert_firsts(&MESSAGES, "Delete %s from %s=%1$s aus %2$s löschen, Today %l:%M %p=Heute %H:%M");
}

#[test]
fn marks_are_put_back_as_the_target_writes_them() {
    let expected = [
        ("House,", "Haus,"),
        ("House.", "Haus."),
        ("House:", "Haus :"),
        ("Folder", "Ordner"),
        ("<f0>House</f0>", "<f0>Haus</f0>"),
        ("Copy message…", "Nachricht kopieren…"),
        ("Save", "Speichern"),
        ("&House", "&Haus"),
        ("Ho_use...", "Ha_us..."),
        ("House(_X)", "_Haus"),
        ("No.", "Nummer"),
        ("No!", "Nein!"),
    ];
    expected.iter().for_each(|(asked, wanted)| assert_eq!(first(&MESSAGES, asked).text, *wanted));
}

#[test]
fn a_copy_is_the_input() {
    for word in ["km/h", "hOuSeY", "Cafe\u{301}x", "Xy\u{a0}Zw"] {
        let copy = ask(&MESSAGES, word).candidates.into_iter().find(|candidate| candidate.method == Method::Copy);
        assert_eq!(copy.expect(word).text, word);
    }
    assert_eq!((ask(&MESSAGES, "%s: %d").status, texts(&MESSAGES, "%s: %d")), (Status::Copied, vec!["%s: %d".into()]));
}

#[test]
fn an_apostrophe_keeps_its_space() {
    let model = model(
        "droits des patients=patients' rights, devoirs des parents=parents' duties, droits des parents=parents' rights",
    );
    assert_firsts(&model, "devoirs des patients=patients' duties");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_candidate_alters_drops_or_repeats_a_span(pieces in prop::collection::vec((
        prop::sample::select(&[
            "Copy", "Delete", "folder", "message", "of", "from", "Housing", "KB", "“", "”", ":", "%s", "%d", "%1$s", "%(Name)s",
            "%@", "%1", "{0}", "{Folder}", "{{x}}", "${x}", "<b>folder</b>", "<i><f0>of</f0></i>", "<br/>", "&amp;", "[X8X]",
            "\\n", "/etc/Motd", "Copy.txt", "--Delete", "touch(1)", "getName", "1.2.3", "https://example.org/Copy",
        ][..]),
        prop::sample::select(&[" ", " ", " ", ""][..]),
    ), 1..7)) {
        let term: String = pieces.iter().flat_map(|&(piece, gap)| [piece, gap]).collect();
        let asked = spans(&term);
        let is_unnumbered = |span: &&str| ["%s", "%d", "%@"].contains(span);
        for candidate in ask(&MESSAGES, &term).candidates.iter().filter(|candidate| candidate.confidence < 1.0) {
            let given = spans(&candidate.text);
            for span in &asked {
                let count = |spans: &[&str]| spans.iter().filter(|other| *other == span).count();
                prop_assert_eq!(count(&asked), count(&given), "{} in {:?}", span, candidate.text);
            }
            prop_assert!(asked.iter().copied().filter(is_unnumbered).eq(given.iter().copied().filter(is_unnumbered)));
            let mut open = Vec::new();
            for tag in given.iter().filter(|span| span.starts_with('<') && !span.ends_with("/>")) {
                match tag.strip_prefix("</") {
                    Some(name) => prop_assert_eq!(open.pop(), Some(name), "{:?}", candidate.text),
                    None => open.push(&tag[1..]),
                }
            }
        }
    }
}

#[test]
fn a_quoted_placeholder_gets_the_targets_quotation_marks_whichever_it_had() {
    let pairs = "Open “%s”=»%s« öffnen, Close “%s”=»%s« schließen, Open=Öffnen, Print=Drucken, Print %s=%s drucken";
    let model = build(lexicon(pairs), "en", "de");
    assert_firsts(&model, "Open '%s'=»%s« öffnen, Close \"{0}\"=»{0}« schließen, Print %s=%s drucken");
    for text in texts(&model, "Print “%s”").into_iter().filter(|text| text != "Print “%s”") {
        assert!(text.contains("»%s«"), "{text}");
    }
}

#[test]
fn an_appended_placeholder_leaves_a_label_as_it_is() {
    let pairs = "Size: %s=大小：%s, Name: %s=名称：%s, Zoom (%s)=缩放 (%s), Reason=原因, Open...=打开…, Save...=保存…";
    assert_firsts(
        &build(lexicon(pairs), "en", "zh"),
        "Reason: {1}=原因：{1}, Size=大小, _Reason: %s=原因(_R)：%s, _Reason (%d)...=原因 (%d)(_R)…",
    );
}

#[test]
fn a_shortcut_goes_where_the_team_has_put_it() {
    let german = build(lexicon("_Edit=_Bearbeiten, Edit %s=%s bearbeiten"), "en", "de");
    assert_firsts(&german, "_Edit %s=%s _bearbeiten, Edi_t %s=%s bearbei_ten");
    let chinese = build(lexicon("_Undo %s=撤销(_U) %s, Redo %s=重做 %s"), "en", "zh");
    assert_firsts(&chinese, "_Redo %s=重做(_R) %s");
}

#[test]
fn no_candidate_leaves_a_quotation_open() {
    let pairs = "layer dialog=dialogue « calque », path dialog=dialogue « chemin », new layer=nouveau calque, \
        new path=nouveau chemin, brush=brosse, dialog size=taille du dialogue";
    let model = build(lexicon(pairs), "en", "fr");
    assert!(texts(&model, "brush dialog").contains(&"dialogue « brosse »".into()));
    for text in ["brush dialog", "new path dialog", "layer size"].into_iter().flat_map(|term| texts(&model, term)) {
        assert_eq!(text.matches('«').count(), text.matches('»').count(), "{text}");
    }
}

#[test]
fn a_message_is_translated_clause_by_clause() {
    for (asked, expected) in [
        ("Folder: Copy message", "Ordner : Nachricht kopieren"),
        ("Copy folder. Delete message?", "Ordner kopieren. Nachricht löschen?"),
        ("<br><b>Delete folder:</b> %s<br>", "<br><b>Ordner löschen :</b> %s<br>"),
        ("Copy folder (delete %s)", "Ordner kopieren (%s löschen)"),
        ("Message: %d:1", "Nachricht : %d:1"),
    ] {
        let found = first(&MESSAGES, asked);
        assert_eq!((&found.text[..], found.confidence < 1.0), (expected, true));
    }
    let parts = first(&MESSAGES, "Copy folder. Delete message?").evidence.parts;
    assert_eq!(Vec::from_iter(parts.iter().map(|pair| &pair.target[..])), ["ordner kopieren.", "nachricht löschen?"]);
}

#[test]
fn a_clause_s_numbered_placeholders_are_not_mixed_with_the_others() {
    let found = texts(&MESSAGES, "Copy %s. Delete %s from %s");
    assert!(!found.is_empty() && found.iter().all(|text| spans(text) == ["%s"; 3]), "{found:?}");
}

#[test]
fn notation_beside_a_placeholder_stays_whole() {
    for (asked, kept) in [
        ("Copy folder %d:%d", "%d:%d"),
        ("Copy 0x%04x folder", "0x%04x"),
        ("Copy folder %d × %d", "×"),
        ("+++ %s folder", "+++ %s"),
        ("Copy <b>folder</b> %s message", "<b>Ordner</b> "),
    ] {
        assert!(first(&MESSAGES, asked).text.contains(kept), "{:#?}", first(&MESSAGES, asked));
    }
}

#[test]
fn a_shortcut_in_a_menu_path_is_not_learned_as_a_letter() {
    let pairs = "/Help/_Translator Information=/Pomoc/Inform_acje o tłumaczach, Plugin=Wtyczka";
    let found = texts(&build(lexicon(pairs), "en", "pl"), "Plugin Information");
    assert!(found.iter().all(|text| !text.contains('_')), "{found:?}");
}
