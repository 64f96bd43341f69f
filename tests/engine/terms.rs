//! Terms of several words.

use analogon::Model;
use analogon::translation::Status;

use crate::accuracy::assert_true_analogies;
use crate::{ask, assert_firsts, first, model};

fn glossary() -> Model {
    model(
        "douleur du pied=foot pain, douleur du genou=knee pain, fracture du pied=foot fracture, fracture du coude=elbow fracture, \
         douleur chronique=chronic pain, toux chronique=chronic cough, fracture ouverte=open fracture, plaie ouverte=open wound, \
         toux sèche=dry cough, peau sèche=dry skin, plaie du genou=knee wound, douleur de l'épaule=shoulder pain, \
         plaie de l'épaule=shoulder wound, lésion du SNC=CNS lesion, lésion chronique=chronic lesion, lésion du coude=elbow lesion, \
         brûlure=burn, brûlures=burns, ampoule=blister",
    )
}

#[test]
fn an_analogy_over_tokens_is_shown() {
    let best = first(&glossary(), "fracture du genou");
    assert_eq!((&*best.text, &*best.evidence.analogies[0].source[3]), ("knee fracture", "fracture du genou"));
    assert!(assert_true_analogies(&glossary(), "fracture du genou") > 0);
}

#[test]
fn parts_are_composed_in_the_learned_order() {
    assert_firsts(
        &glossary(),
        "brûlure du coude=elbow burn, brûlure chronique=chronic burn, fracture de l’épaule=shoulder fracture",
    );
}

#[test]
fn an_unknown_word_inside_goes_to_the_word_engine() {
    let best = first(&glossary(), "ampoules du pied");
    assert_eq!(best.text, "foot blisters");
    assert!(best.evidence.parts.iter().any(|part| part.source == "ampoules" && part.target == "blisters"));
}

#[test]
fn terms_teach_their_words() {
    let answer = ask(&glossary(), "genou");
    assert_eq!((answer.status, &*answer.candidates[0].text), (Status::Inferred, "knee"));
}

#[test]
fn acronyms_digits_and_brackets_survive() {
    let model = glossary();
    assert_firsts(&model, "douleur du SNC=CNS pain, Lésion du LCR=LCR lesion");
    for (term, kept) in
        [("toux sèche (COVID-19)", "(COVID-19)"), ("fracture du pied (2,5 mm)", "2,5"), ("lésion de l'ADNmt", "ADNmt")]
    {
        assert!(first(&model, term).text.contains(kept), "{:#?}", ask(&model, term));
    }
}

#[test]
fn the_longest_term_is_answered_and_a_longer_text_refused() {
    let model = glossary();
    assert_eq!(ask(&model, &"toux sèche ".repeat(23)).status, Status::Inferred);
    assert_eq!(ask(&model, &"toux sèche ".repeat(24)).status, Status::Invalid);
}
