//! Glossaries, memories and dictionaries together, and reviewers' decisions.

use analogon::lexicon::{Entry, Standing};
use analogon::model::{BuildSettings, Decision, Recipe, Role, Source};
use analogon::translation::{Method, Status};
use analogon::{Lexicon, Model, Vocabulary};

use crate::{ask, assert_firsts, build, first, lexicon, texts};

const NOUNS: &str = "folder=Ordner, message=Brief, appointment=Termin, contact=Kontakt, filter=Filter, account=Konto, \
    calendar=Kalender, image=Bild, window=Fenster, label=Etikett, server=Dienst, button=Knopf, entry=Eintrag, field=Feld";
const VERBS: &str = "Delete=löschen, Copy=kopieren, Open=öffnen, Print=drucken, Move=verschieben, Rename=umbenennen, Check=prüfen, Send=senden";

/// Most ways to combine the nouns with a verb or with each other.
fn memory() -> Source {
    let (nouns, verbs, mut lexicon) = (lexicon(NOUNS).entries, lexicon(VERBS).entries, Lexicon::default());
    for (at, noun) in nouns.iter().enumerate() {
        for (_, verb) in verbs.iter().enumerate().filter(|(other, _)| (at + other) % 5 != 0) {
            lexicon.entries.push(Entry::new(
                &format!("{} {}", verb.source, noun.source),
                &format!("{} {}", noun.target, verb.target),
            ));
        }
        for (_, head) in nouns.iter().enumerate().filter(|(other, _)| (at + 2 * other) % 3 == 1 && *other != at) {
            let compound = format!("{}{}", noun.target, head.target.to_lowercase());
            lexicon.entries.push(Entry::new(&format!("{} {}", noun.source, head.source), &compound));
        }
    }
    Source { name: "app.po".into(), role: Role::Memory, lexicon }
}

fn dictionary() -> Source {
    let mut lexicon = lexicon("appointment=Arbeitsstelle, appointment=Termin, folder=Mappe, tree=Baum, tree=Stammbaum");
    lexicon.entries.extend(crate::languages::sample(20).seed.iter().map(|(source, target)| Entry::new(source, target)));
    Source { name: "general.tsv".into(), role: Role::Dictionary, lexicon }
}

fn glossary(entries: Vec<Entry>) -> Source {
    Source { name: "terms.csv".into(), role: Role::Glossary, lexicon: Lexicon { entries } }
}

fn from(sources: Vec<Source>) -> Model {
    let recipe = Recipe::new(sources, Vocabulary::default(), BuildSettings::new("en", "de"));
    Model::from_recipe(recipe, &Default::default()).unwrap()
}

#[test]
fn a_memory_teaches_order_and_compounds() {
    assert_firsts(&from(vec![memory()]), "Delete folder=Ordner löschen, Folder message=Ordnerbrief, Calendar=Kalender");
}

#[test]
fn the_memory_outweighs_a_dictionary_which_fills_its_gaps() {
    let model = from(vec![memory(), dictionary()]);
    let answer = ask(&model, "appointment");
    assert_eq!((answer.status, &*answer.candidates[0].text), (Status::Known, "Termin"));
    assert!(answer.candidates.iter().all(|candidate| candidate.confidence < 1.0));
    assert_firsts(&model, "Delete tree=Baum löschen");
    let (own, general) = (first(&model, "Copy folder"), first(&model, "tree"));
    assert_eq!((own.confidence, own.origin.as_deref()), (1.0, Some("app.po")));
    assert_eq!((general.method, general.origin.as_deref()), (Method::Lexicon, Some("general.tsv")));
}

#[test]
fn a_dictionarys_senses_share_their_confidence() {
    let found = ask(&from(vec![dictionary()]), "tree").candidates;
    assert!(found[0].confidence > found[1].confidence && found[0].confidence + found[1].confidence < 1.0, "{found:?}");
}

#[test]
fn a_glossary_binds_inside_terms_and_forbids() {
    let forbidden = Entry { standing: Standing::Forbidden, ..Entry::new("message", "Brief") };
    let model = from(vec![glossary(vec![Entry::new("folder", "Verzeichnis"), forbidden]), memory(), dictionary()]);
    assert_eq!(texts(&model, "folder"), ["Verzeichnis"]);
    assert_firsts(&model, "Delete folder=Verzeichnis löschen, Folder filter=Verzeichnisfilter");
    for asked in ["message", "Move message"] {
        assert!(texts(&model, asked).iter().all(|text| !text.split(' ').any(|word| word == "Brief")), "{asked}");
    }
}

#[test]
fn roles_follow_from_the_content() {
    let messages: Vec<_> =
        (0..30).map(|n| (format!("Could not open {n} of %s."), format!("{n} von %s fehlt."))).collect();
    assert_eq!(Role::of(&messages.iter().map(|(source, target)| (&**source, &**target)).collect()), Role::Memory);
    assert_eq!(Role::of(&lexicon(NOUNS)), Role::Glossary);
    let senses = (0..6_000).map(|n| Entry::new(&format!("w{}", n / 2), &format!("t{n}")));
    assert_eq!(Role::of(&Lexicon { entries: senses.collect() }), Role::Dictionary);
}

#[test]
fn a_decision_shows_at_once_in_related_words_and_can_be_withdrawn() {
    let pairs = "button=Knopf, lamp=Lampe, lamps=Lampen, cat=Katze, cats=Katzen, red lamp=rote Lampe, red cat=rote Katze, red=rot";
    let model = build(lexicon(pairs), "en", "de");
    let before = [ask(&model, "button"), ask(&model, "buttons")];
    model.decide("button", "Schaltfläche", Some(Decision::Accept));
    model.decide("button", "Knopf", Some(Decision::Reject));
    assert_eq!((texts(&model, "button"), model.revision() > 0), (vec!["Schaltfläche".into()], true));
    assert_firsts(&model, "buttons=Schaltflächen, red button=rote Schaltfläche");
    assert_eq!(first(&model, "buttons").origin.as_deref(), Some(Model::DECISIONS));

    ["Schaltfläche", "Knopf"].into_iter().for_each(|translation| model.decide("button", translation, None));
    assert_eq!([ask(&model, "button"), ask(&model, "buttons")], before);
}

#[test]
fn a_rejection_holds_for_a_copy_and_for_another_spelling() {
    let model = build(lexicon("Straße=road, Straße=street"), "de", "en");
    assert_firsts(&model, "STRASSE=ROAD, 12=12");
    model.decide_all([("STRASSE", "ROAD"), ("12", "12")].map(|(word, text)| (word, text, Some(Decision::Reject))));
    assert_eq!([texts(&model, "STRASSE"), texts(&model, "12")], [vec!["STREET"], vec![]]);
}

#[test]
fn an_accepted_word_is_a_part_for_compounds() {
    let model = build(
        lexicon("arbeit=work, markt=market, arbeitsmarkt=work market, platz=place, arbeitsplatz=work place"),
        "de",
        "en",
    );
    model.decide("arbeit", "labour", Some(Decision::Accept));
    model.decide("kampf", "dispute", Some(Decision::Accept));
    assert_firsts(&model, "arbeitskampf=labour dispute");
}

#[test]
fn translations_follow_the_teams_typography() {
    let pairs = "Open “%s”=Ouvrir «\u{a0}%s\u{a0}», Close “%s”=Fermer «\u{a0}%s\u{a0}», Open the image=Ouvrir l’image, \
        Open=Ouvrir, Close=Fermer, Print=Imprimer, the image=l’image, Name:=Nom\u{a0}:, Size:=Taille\u{a0}:";
    let model = build(lexicon(pairs), "en", "fr");
    assert_firsts(
        &model,
        "Name:=Nom\u{a0}:, Print:=Imprimer\u{a0}:, Close the image=Fermer l’image, Print “%s”=Imprimer «\u{a0}%s\u{a0}»",
    );
}

#[test]
fn a_memory_is_certain_of_other_marks_only_as_far_as_it_is_consistent() {
    let confidences = |with_ellipsis: &str| {
        let mut memory = memory();
        for noun in lexicon(NOUNS).entries {
            memory
                .lexicon
                .entries
                .push(Entry::new(&format!("Add {}", noun.source), &format!("{} anlegen", noun.target)));
            let other = format!("{} {with_ellipsis}…", noun.target);
            memory.lexicon.entries.push(Entry::new(&format!("Add {}…", noun.source), &other));
        }
        let model = from(vec![memory]);
        ["Copy folder", "Copy folder…"].map(|string| first(&model, string).confidence)
    };
    assert_eq!(confidences("anlegen"), [1.0, 1.0]);
    assert!(matches!(confidences("erstellen"), [1.0, 0.5..0.7]));
}

#[test]
fn a_glossarys_label_does_not_bind_a_preposition() {
    let mut memory = memory();
    for (at, noun) in lexicon(NOUNS).entries.iter().enumerate() {
        for verb in lexicon(VERBS).entries.iter().skip(at % 3).step_by(2) {
            let (asked, [noun, verb]) = (format!("{} {}", verb.source, noun.source), [&noun.target, &verb.target]);
            for (start, translation) in [
                ("Unable to", format!("Kann {noun} nicht {verb}")),
                ("Click to", format!("Klicken, um {noun} zu {verb}")),
                ("Time to", format!("Jetzt {noun} {verb}")),
            ] {
                memory.lexicon.entries.push(Entry::new(&format!("{start} {}", asked.to_lowercase()), &translation));
            }
        }
    }
    let model = from(vec![glossary(vec![Entry::new("To", "Empfänger")]), memory]);
    assert_firsts(&model, "To=Empfänger, Unable to copy folder=Kann Ordner nicht kopieren");
}
