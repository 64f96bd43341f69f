//! Reads and writes the tags in a decoder's input line.
//!
//! Only what the decoder would parse counts as mark-up. The rest, such as a lone `<` or a tag that is never closed,
//! is text, to be escaped.

use std::borrow::Cow;
use std::ops::Range;

use super::offers::{Offer, figure};
use crate::moses::SPACES;

/// A part of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    /// Spaces or a tag.
    Verbatim(&'a str),
    /// A token, and whether mark-up already says how to translate it.
    Token { text: &'a str, settled: bool },
}

struct Tag<'a> {
    range: Range<usize>,
    name: &'a str,
    kind: Kind,
    /// Whether it translates the words that it encloses.
    settles: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Opening,
    Closing,
    Alone,
}

/// The pieces that make up `line`.
pub fn pieces(line: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut done, mut settling) = (0, 0);
    for tag in balanced_tags(line) {
        split(&line[done..tag.range.start], settling > 0, &mut pieces);
        done = tag.range.end;
        pieces.push(Piece::Verbatim(&line[tag.range]));
        match tag.kind {
            Kind::Opening => settling += usize::from(tag.settles),
            Kind::Closing => settling -= usize::from(tag.settles),
            Kind::Alone => {}
        }
    }
    split(&line[done..], false, &mut pieces);
    pieces
}

fn split<'a>(mut rest: &'a str, settled: bool, pieces: &mut Vec<Piece<'a>>) {
    while !rest.is_empty() {
        let is_space = rest.starts_with(SPACES);
        let text;
        (text, rest) = rest.split_at(rest.find(|c| SPACES.contains(&c) != is_space).unwrap_or(rest.len()));
        pieces.push(if is_space { Piece::Verbatim(text) } else { Piece::Token { text, settled } });
    }
}

fn balanced_tags(line: &str) -> Vec<Tag<'_>> {
    /// How many unclosed tags, such as `<br>` or `<unk>`, a closing tag looks past.
    const REACH: usize = 16;
    let (mut open, mut balanced) = (Vec::<Tag>::new(), Vec::new());
    for tag in line.match_indices('<').filter_map(|(start, _)| tag_at(line, start)) {
        match tag.kind {
            Kind::Opening => open.push(tag),
            Kind::Alone => balanced.push(tag),
            Kind::Closing => {
                let depth = open.iter().rev().take(REACH).position(|opening| opening.name == tag.name);
                if let Some(opening) = depth.and_then(|depth| open.drain(open.len() - 1 - depth..).next()) {
                    balanced.extend([Tag { settles: opening.settles, ..tag }, opening]);
                }
            }
        }
    }
    balanced.sort_unstable_by_key(|tag| tag.range.start);
    balanced
}

fn tag_at(line: &str, start: usize) -> Option<Tag<'_>> {
    let rest = &line[start + 1..];
    let inner = &rest[..rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?];
    let (kind, content) = match (inner.strip_prefix('/'), inner.strip_suffix('/')) {
        (None, None) => (Kind::Opening, inner),
        (Some(content), None) => (Kind::Closing, content),
        (None, Some(content)) => (Kind::Alone, content),
        (Some(_), Some(_)) => return None,
    };
    let (name, mut attributes) = content.split_once(' ').unwrap_or((content, ""));
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:.".contains(c))
    };
    let (mut candidates, mut probabilities) = (0, 0);
    while !attributes.trim().is_empty() {
        let (key, rest) = attributes.trim_start().split_once("=\"").filter(|(key, _)| is_name(key))?;
        let value;
        (value, attributes) = rest.split_once('"')?;
        match key {
            // Moses crashes on an empty candidate and on one in square brackets.
            "translation" | "english" if value.split("||").any(is_fatal) => return None,
            "translation" | "english" => candidates += value.split("||").count(),
            "prob" => probabilities = value.split("||").count(),
            _ => {}
        }
    }
    (is_name(name) && (probabilities == 0 || probabilities == candidates)).then(|| Tag {
        range: start..start + inner.len() + 2,
        name,
        kind,
        settles: candidates > 0 || matches!(name, "ne" | "phr_pair_annot"),
    })
}

fn is_fatal(candidate: &str) -> bool {
    candidate.trim().is_empty() || candidate.split(' ').any(|word| word.starts_with('[') && word.ends_with(']'))
}

/// Moses' tag with escaped candidates and their probabilities, around the token that they translate.
pub fn around<'a>(token: &str, candidates: impl Iterator<Item = (Cow<'a, str>, f32)>) -> String {
    format!("<oov {}>{token}</oov>", attributes(candidates))
}

/// The same for several tokens. It names their positions, since spans may overlap and tags may not.
pub fn spanning<'a>(span: &Range<usize>, candidates: impl Iterator<Item = (Cow<'a, str>, f32)>) -> String {
    format!(r#"<oov span="{}-{}" {}/>"#, span.start, span.end - 1, attributes(candidates))
}

fn attributes<'a>(candidates: impl Iterator<Item = (Cow<'a, str>, f32)>) -> String {
    let (texts, probabilities): (Vec<_>, Vec<_>) =
        candidates.map(|(text, probability)| (text, figure(probability))).unzip();
    let mut texts = texts.join("||");
    // Moses would take the closing quote for part of the value, or for the start of another.
    if texts.ends_with(['\\', '=']) {
        texts.push(' ');
    }
    format!(r#"translation="{texts}" prob="{}""#, probabilities.join("||"))
}

/// Thot's tag with the best offer, unless that is the word itself.
pub fn thot(word: &str, offers: &[Offer]) -> String {
    // Thot has no way to escape a bracket.
    let is_safe = |text: &str| !text.contains(['<', '>']);
    match offers.iter().find(|offer| is_safe(&offer.text)) {
        Some(Offer { text, stays: false, .. }) if is_safe(word) => {
            format!("<phr_pair_annot><src_segm>{word}</src_segm><trg_segm>{text}</trg_segm></phr_pair_annot>")
        }
        _ => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tokens, with a `!` after those that are settled.
    fn tokens(line: &str) -> String {
        let token = |piece| match piece {
            Piece::Token { text, settled } => Some(format!("{text}{}", if settled { "!" } else { "" })),
            Piece::Verbatim(_) => None,
        };
        pieces(line).into_iter().filter_map(token).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn well_formed_tags_are_mark_up() {
        assert_eq!(tokens(r#"<zone> a <n translation="x y||z" prob="1||2">b c</n> <wall /> d </zone>"#), "a b! c! d");
        assert_eq!(tokens("<b> a <unk> </b>"), "a <unk>");
    }

    #[test]
    fn what_moses_would_choke_on_is_text() {
        for line in [
            "a < b > c <",
            "<a> b </c> </> <//>",
            r#"<n translation="x||"> a </n>"#,
            r#"<n translation="[x]"> a </n>"#,
            r#"<n translation="x" prob="1||2"> a </n>"#,
            r#"<n translation="x>y"> a </n>"#,
        ] {
            assert_eq!(tokens(line), line);
        }
    }
}
