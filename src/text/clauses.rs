//! The parts of a message that are translated each on its own: sentences, a label and what follows its colon, a remark in
//! brackets, and the lines and headings that mark-up sets apart.

use std::ops::Range;

use super::marks::closes_its_quotations;
use super::protected::{Kind, Span, spans};
use super::{is_copied, is_word_character, place};

const STOPS: [char; 4] = [':', '.', '!', '?'];
/// These need no space after them.
const WIDE_STOPS: [char; 4] = ['：', '。', '！', '？'];
/// A word of no more letters than this may be an abbreviation.
const ABBREVIATED: usize = 4;

/// The bytes of each clause that has words. A clause keeps its own marks; between two there is no language.
pub fn clauses(text: &str) -> Vec<Range<usize>> {
    let spans = spans(text);
    let Some(mut cuts) = tags(text, &spans) else { return std::iter::once(0..text.len()).collect() };
    let has_placeholder = spans.iter().any(|span| matches!(span.kind, Kind::Sequential | Kind::Named));
    let (mut depth, mut start, mut later) = (0, 0, spans.iter().peekable());
    for (at, c) in text.char_indices() {
        while later.next_if(|span| span.range.end <= at).is_some() {}
        if later.peek().is_some_and(|span| span.range.contains(&at)) {
            continue;
        }
        let end = at + c.len_utf8();
        let cut = match c {
            // A term's brackets often finish its phrase. Beside a placeholder they hold a remark.
            '(' if depth == 0 && has_placeholder && is_last_bracket(&text[..at], &text[end..]) => Some(at),
            _ if depth == 0 && ends_clause(&text[start..at], c, &text[end..]) => Some(end),
            _ => None,
        };
        depth += i32::from(matches!(c, '(' | '[' | '（')) - i32::from(matches!(c, ')' | ']' | '）'));
        if let Some(cut) = cut.filter(|&cut| closes_its_quotations(text[start..cut].chars())) {
            cuts.push(cut..cut);
            start = cut;
        }
    }
    cuts.sort_unstable_by_key(|cut| (cut.start, cut.end));
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
    let parts =
        starts.zip(cuts.iter().map(|cut| cut.start).chain([text.len()])).map(|(start, end)| text[start..end].trim());
    parts.filter(|part| !part.is_empty() && !is_copied(part)).map(|part| place(text, part)).collect()
}

/// The tags and line breaks, unless a tag stands among words, where it must move with them.
fn tags(text: &str, spans: &[Span]) -> Option<Vec<Range<usize>>> {
    let is_break = |span: &Span| {
        ["<br>", "<br/>", "<br />", "\\n"].iter().any(|one| text[span.range.clone()].eq_ignore_ascii_case(one))
    };
    let tags: Vec<&Span> = spans
        .iter()
        .filter(|span| matches!(span.kind, Kind::OpeningTag | Kind::ClosingTag) || is_break(span))
        .collect();
    let runs = tags.chunk_by(|a, b| text[a.range.end..b.range.start].trim().is_empty());
    runs.map(|run| {
        let all = run[0].range.start..run[run.len() - 1].range.end;
        let (before, after) = (text[..all.start].trim_end(), text[all.end..].trim_start());
        let is_edge = before.is_empty() || after.is_empty() || before.ends_with(STOPS) || before.ends_with(WIDE_STOPS);
        (is_edge || run.iter().any(|span| is_break(span))).then_some(all)
    })
    .collect()
}

fn is_last_bracket(before: &str, after: &str) -> bool {
    before.ends_with(' ') && after.split_once(')').is_some_and(|(_, rest)| !rest.contains(is_word_character))
}

fn ends_clause(before: &str, mark: char, after: &str) -> bool {
    let Some(next) = after.strip_prefix(' ').filter(|_| STOPS.contains(&mark)) else {
        return WIDE_STOPS.contains(&mark) && !after.starts_with(WIDE_STOPS);
    };
    let last = before.rsplit(' ').next().unwrap_or(before);
    let is_abbreviation = last.len() == before.trim().len()
        || last.contains('.')
        || last.chars().count() <= ABBREVIATED && last.chars().all(char::is_alphanumeric);
    mark == ':' || !next.starts_with(char::is_lowercase) && (mark != '.' || !is_abbreviation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_cut_only_where_no_grammar_reaches_across() {
        for shown in [
            "|Calendar:| |from %s to %s|",
            "|Zoom factor:| %d:1",
            "|The disk is broken.| |Try again?| |Yes|",
            "|Data| |(from %s).|",
            "<br><b>|Channel modes:|</b> %s<br>|None|",
            "|Saved|\\n|Close it|",
            "|错误：||磁盘已满。|",
            "|Use <b>this</b> one: it is newer|",
            "|Hemiplegia (left side)|",
            "|Infection with E. Coli, e.g. Sepsis|",
            "|Approx. Size|",
            "|Open “Re: Hello” now|",
            "|Group rows %d:%d|",
        ] {
            let text = shown.replace('|', "");
            let expected: Vec<&str> = shown.split('|').skip(1).step_by(2).collect();
            assert_eq!(clauses(&text).into_iter().map(|clause| &text[clause]).collect::<Vec<_>>(), expected);
        }
    }
}
