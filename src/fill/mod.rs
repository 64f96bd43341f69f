//! Fills the empty targets of a PO file, an XLIFF file or a table with suggestions, and leaves all other bytes alone.
//!
//! Each format finds its [`Gap`]s, and says how a suggestion is written into one.

mod document;
mod po;
mod table;
mod xliff;

use std::ops::Range;
use std::path::Path;

use document::Document;

use crate::lexicon::formats::catalogue::Languages;
use crate::lexicon::language::Wanted;
use crate::lexicon::{Format, ReadOptions};
use crate::progress::Progress;
use crate::text::protected::{Kind, spans};
use crate::{Deadline, Error, Model, Options, Result};

/// A file with its suggestions.
#[derive(Debug)]
pub struct Filled {
    /// The new content, in the file's own encoding.
    pub bytes: Vec<u8>,
    /// The lines of the targets that were filled.
    pub lines: Vec<u64>,
    /// How many targets are still empty.
    pub left: usize,
    /// How the suggestions are marked, or `None` in a table that has no column for it.
    pub mark: Option<&'static str>,
}

/// The empty targets of a file.
struct Gaps<'a> {
    all: Vec<Gap<'a>>,
    mark: Option<&'static str>,
}

/// An empty target.
struct Gap<'a> {
    line: u64,
    /// What to translate, such as a singular and a plural. It is filled only if all of them have a suggestion.
    originals: Vec<String>,
    write: Writer<'a>,
}

/// The edits that put the suggestions in place and mark them, unless the format cannot hold them.
type Writer<'a> = Box<dyn Fn(&[Suggestion]) -> Option<Vec<Edit>> + Send + Sync + 'a>;

struct Suggestion {
    text: String,
    confidence: f32,
}

/// Replaces some bytes of the decoded text.
#[derive(Clone, PartialEq)]
struct Edit {
    span: Range<usize>,
    text: String,
}

impl Edit {
    fn insert(at: usize, text: impl Into<String>) -> Self {
        Self { span: at..at, text: text.into() }
    }
}

/// Fills the file at `path` with the model's answers that reach `min_confidence`, on rayon's current pool.
pub fn fill(
    path: &Path,
    model: &Model,
    options: &ReadOptions,
    min_confidence: f32,
    progress: &Progress,
) -> Result<Filled> {
    let document = Document::open(path, options.encoding)?;
    let gaps = match options.format.or_else(|| Format::recognise(path, &document.text)) {
        Some(Format::Po) => po::gaps(&document, options)?,
        Some(format) if format.is_xml() => xliff::gaps(&document, options)?,
        format @ (None | Some(Format::Tsv | Format::Csv | Format::Omegat)) => table::gaps(&document, format, options)?,
        Some(_) => return Err(Error::file(path, CANNOT_FILL)),
    };
    progress.stage("Translating", gaps.all.len());
    let edits = |gap: &Gap| {
        progress.advance(1);
        let suggestions = gap.originals.iter().map(|original| suggest(original, model, min_confidence));
        let edits = (gap.write)(&suggestions.collect::<Option<Vec<_>>>()?)?;
        edits.iter().all(|edit| document.can_hold(&edit.text)).then_some((gap.line, edits))
    };
    let found = model.par_map(&gaps.all, |gap| gap.originals.first().map_or("", |original| original), edits);
    let (lines, edits): (Vec<_>, Vec<_>) = found.into_iter().flatten().unzip();
    let bytes = document.encode(&apply(&document.text, 0..document.text.len(), edits.into_iter().flatten().collect()));
    Ok(Filled { bytes, left: gaps.all.len() - lines.len(), lines, mark: gaps.mark })
}

const CANNOT_FILL: &str = "only PO, XLIFF, CSV and TSV can be filled; save it as one of them, not compressed";

/// The bytes `within` of `text`, edited. Gaps that share a mark give the same edit, which is made once.
fn apply(text: &str, within: Range<usize>, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    edits.dedup();
    let (mut edited, mut done) = (String::with_capacity(within.len()), within.start);
    for Edit { span, text: new } in edits {
        edited.extend([&text[done..span.start], &new]);
        done = span.end;
    }
    edited + &text[done..within.end]
}

/// The best answer that keeps the placeholders, with the white space of `original` around it.
fn suggest(original: &str, model: &Model, min_confidence: f32) -> Option<Suggestion> {
    let core = original.trim();
    // Text that is laid out in lines or columns is no short string, and would lose its layout.
    if core.contains(['\n', '\r', '\t']) || core.contains("  ") {
        return None;
    }
    let answer = model.translate(core, &Options { min_confidence, ..Options::default() }, &Deadline::NONE);
    let best = answer.candidates.into_iter().find(|candidate| have_same_placeholders(core, &candidate.text))?;
    let (before, after) =
        (&original[..original.len() - original.trim_start().len()], &original[original.trim_end().len()..]);
    Some(Suggestion { text: [before, &best.text, after].concat(), confidence: best.confidence })
}

/// A lexicon's own entry may have dropped one, and a program that formats the string would then fail.
fn have_same_placeholders(a: &str, b: &str) -> bool {
    let of_kind = |text: &str, kind: Kind| {
        let spans = spans(text).into_iter().filter(|span| span.kind == kind);
        let mut found: Vec<_> = spans.map(|span| text[span.range].to_owned()).collect();
        if kind == Kind::Named {
            found.sort();
        }
        found
    };
    ['%', '{', '}'].iter().all(|&mark| a.matches(mark).count() == b.matches(mark).count())
        && [Kind::Sequential, Kind::Named].iter().all(|&kind| of_kind(a, kind) == of_kind(b, kind))
}

/// Fails unless a catalogue with these languages goes the model's way.
fn check_direction(languages: &Languages, options: &ReadOptions) -> Result<(), String> {
    let ReadOptions { source, target, .. } = options;
    if languages.is_swapped(&Wanted::new(source, target)).is_ok_and(|swapped| swapped != Some(true)) {
        return Ok(());
    }
    let named = |side: &str, language: &Option<String>| language.as_ref().map(|name| format!(" {side} {name:.40}"));
    let [from, into] =
        [named("from", &languages.original), named("into", &languages.translation)].map(Option::unwrap_or_default);
    Err(format!("it is to be translated{from}{into}, but the model is from {source} into {target}"))
}
