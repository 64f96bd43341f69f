//! APy and tmserver, as Weblate and OmegaT call them.

use serde_json::{Value, json};

use crate::harness::Server;

fn apy(server: &Server, query: &str) -> (Value, Value) {
    let mut answer = server.get(&format!("/apy/translate?langpair=fr_FR|en_US&key=&{query}")).ok();
    assert_eq!(answer["responseDetails"].is_null(), answer["responseStatus"] == 200);
    (answer["responseStatus"].take(), answer["responseData"]["translatedText"].take())
}

#[test]
fn apy_answers_words_and_declines_sentences() {
    let server = Server::french(&["apy_min_confidence=0"]);
    let pairs = json!([{"sourceLanguage": "fr", "targetLanguage": "en"}]);
    assert_eq!(server.get("/apy/listPairs").ok()["responseData"], pairs);
    assert_eq!(apy(&server, "q=futilit%C3%A9s&markUnknown=no"), (json!(200), json!("trivialities")));
    assert_eq!(apy(&server, "q=chat%C2%A0:"), (json!(200), json!("cat:")));
    assert_eq!(apy(&server, "q=merci+beaucoup+!"), (json!(200), json!("thank you!")));
    assert_eq!(apy(&server, "q=Le+chat+dort."), (json!(422), json!("")));
    assert_eq!(server.get("/apy/translate?langpair=en|fr&q=cat").ok()["responseStatus"], 404);
    server.get("/apy/translate?q=chat").refused(422, "invalid_request", "langpair");
}

#[test]
fn apy_never_passes_off_a_doubtful_guess() {
    let server = Server::french(&["apy_min_confidence=1"]);
    assert_eq!(apy(&server, "q=futilit%C3%A9s&markUnknown=no"), (json!(404), json!("")));
    assert_eq!(apy(&server, "q=futilit%C3%A9s"), (json!(200), json!("*futilités")));
    assert_eq!(apy(&server, "q=chat&markUnknown=no"), (json!(200), json!("cat")));
    assert_eq!(apy(&server, "q=test&markUnknown=no"), (json!(200), json!("*test")), "Weblate's probe");
}

#[test]
fn tmserver_gives_our_scores_or_nothing() {
    let server = Server::french(&[]);
    assert_eq!(server.get("/tmserver/languages/").ok(), json!({"sourceLanguages": ["fr"], "targetLanguages": ["en"]}));
    let ours = server.get("/v1/translate?word=futilités").ok()["results"][0]["candidates"][0]["confidence"].as_f64();
    let expected =
        json!({"source": "futilités", "target": "trivialities", "quality": (ours.unwrap() * 100.0).round() as u8});
    assert_eq!(server.get("/tmserver/fr/en_gb/unit/futilit%C3%A9s").ok()[0], expected);
    assert_eq!(server.get("/tmserver/fr/en/unit/et%2Fou").ok()[0]["target"], "and/or");
    for declined in ["fr/en/unit/Le%20chat%20dort.", "fr/en/unit/chat%20%5BX5X%5D", "en/de/unit/test"] {
        assert_eq!(server.get(&format!("/tmserver/{declined}")).ok(), json!([]));
    }
}

#[test]
fn a_hurried_answer_is_not_left_for_weblate_to_keep() {
    let server = Server::french(&["timeout_ms=0"]);
    server.get("/tmserver/fr/en/unit/futilit%C3%A9s").refused(504, "deadline_exceeded", "again");
    assert_eq!(apy(&server, "q=futilit%C3%A9s"), (json!(504), json!("")));
}
