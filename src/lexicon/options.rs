//! What the user says about a file that the file cannot say itself.

use super::{Encoding, Format, Standing};

/// How to read a file. What is left out is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The source language's tag, which picks columns and entries.
    pub source: String,
    /// The target language's tag.
    pub target: String,
    /// The kind of file.
    pub format: Option<Format>,
    /// The encoding of text that has no byte order mark.
    pub encoding: Option<Encoding>,
    /// What stands between cells.
    pub delimiter: Option<char>,
    /// A workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// The columns of source, target and perhaps weight, by header or by number from 1.
    pub columns: Vec<String>,
    /// Whether a table has a header.
    pub header: Option<bool>,
    /// Swaps source and target in a file that does not name its languages.
    pub reverse: bool,
    /// What stands between synonyms in one cell.
    pub synonyms: Option<String>,
    /// `.` or `,`.
    pub decimal_mark: Option<char>,
    /// The standing of the pairs that the file does not mark.
    pub standing: Option<Standing>,
    /// Accepts a file of which most rows are faulty.
    pub allow_skips: bool,
}

impl ReadOptions {
    /// The defaults for a language pair.
    pub fn new(source: &str, target: &str) -> Self {
        Self { source: source.into(), target: target.into(), ..Self::default() }
    }
}
