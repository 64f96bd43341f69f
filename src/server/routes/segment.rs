//! The whole segments that translators' tools send: a word or a term is translated, and a sentence is not.
//!
//! Weblate switches a service off for half an hour after a 503, and keeps an answer for a month. So a segment waits
//! even in a full queue, and one that is not done in time gets a 504 rather than a hurried answer.

use std::sync::Arc;
use std::time::Duration;

use super::translate::Translations;
use crate::server::models::Models;
use crate::server::problem::{Code, Problem};
use crate::server::service::{Batch, Service};
use crate::{Deadline, Model, Translation, text};

/// Weblate waits 5 s for a tmserver.
const LONGEST_WAIT_MS: u32 = 4500;

/// What ends a sentence or a clause.
const STOPS: [char; 14] = ['.', '!', '?', ':', ';', '…', '。', '！', '？', '：', '；', '，', '؟', '।'];

/// The models, and the deadline for a tool's request.
pub async fn begin(service: &Service) -> Result<(Arc<Models>, Deadline), Problem> {
    let deadline = Deadline::after(Duration::from_millis(service.settings.timeout_ms.min(LONGEST_WAIT_MS).into()));
    Ok((service.models(&deadline).await.map_err(|_| late())?, deadline))
}

fn late() -> Problem {
    Problem::new(Code::DeadlineExceeded, "There was no time for a full answer. Try again.")
}

/// The translation of a segment, or `None` for a sentence.
pub async fn translate(
    service: &Arc<Service>,
    model: Arc<Model>,
    segment: &str,
    deadline: Deadline,
) -> Result<Option<Translation>, Problem> {
    let options = service.options();
    let segment = segment.trim();
    if text::is_longer(segment, options.max_characters) {
        return Ok(None);
    }
    let found = if model.knows(segment) { Some((segment, "")) } else { term(segment, service.settings.max_term_words) };
    let Some((term, ending)) = found else { return Ok(None) };
    let json = service.translate(Batch { model, words: vec![term.into()], options, deadline, insist: true }).await?;
    let mut translation = Translations::read(&json)?.into_iter().find(|result| !result.partial).ok_or_else(late)?;
    for candidate in &mut translation.candidates {
        candidate.text += ending;
    }
    Ok(Some(translation))
}

/// The word or term that a segment is, and the punctuation after it if it is one word, as in a label or a menu.
fn term(segment: &str, max_words: usize) -> Option<(&str, &str)> {
    let body = segment.trim_end_matches(STOPS);
    let (term, ending) = (body.trim_end(), &segment[body.len()..]);
    let words = term.split_whitespace().count();
    let has_placeholder =
        term.split("[X").skip(1).any(|rest| rest.trim_start_matches(char::is_numeric).starts_with("X]"));
    let has_clauses = term.contains(['\n', '\r']) || !text::is_copied(term) && term.contains(STOPS);
    // A script without spaces has sentences that look like one word, but it also has stops of its own.
    let ends_sentence = if words == 1 { ending.contains(['。', '！', '？']) } else { !ending.is_empty() };
    ((1..=max_words).contains(&words) && !has_placeholder && !has_clauses && !ends_sentence).then_some((term, ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_terms_are_told_from_sentences() {
        assert_eq!(term("acide gras saturé", 5), Some(("acide gras saturé", "")));
        assert_eq!(term("Fichier\u{a0}:", 5), Some(("Fichier", ":")));
        assert_eq!(term("3.14", 5), Some(("3.14", "")));
        for sentence in ["Il pleut.", "Oui. Non", "a b c d e f", "Bonjour [X12X]", "un\ndeux", "我是学生。", "…", ""]
        {
            assert_eq!(term(sentence, 5), None, "{sentence}");
        }
    }
}
