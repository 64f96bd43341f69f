//! Vocabularies: a list of words with optional counts, or the words of running text.

use std::path::Path;

use super::header::{Heading, Role};
use super::layout::{Content, MAX_TITLES};
use super::number::{Number, Numbers, is_number};
use super::read::{MAX_SOURCE, is_longer};
use super::rows::{Row, Table};
use super::sink::Repeats;
use super::{Encoding, FileReport, Input, ReadOptions, Report, Skip, Vocabulary, delimited, workbook};
use crate::{Error, Result, text};

/// Reads `word[<TAB>count]`, or such a table in any other form. A repeated word counts once.
///
/// Of `options`, only the languages, the encoding, the decimal mark and `allow_skips` apply.
pub fn read_vocabulary(path: &Path, options: &ReadOptions) -> Result<(Vocabulary, Report)> {
    let options = &ReadOptions { header: None, ..options.clone() };
    let mut input = Input::open(path, options.encoding)?;
    let (mut words, mut report) = (Vec::new(), FileReport::new(input.path(), "word"));
    let mut take = |table: Table| read_counts(table, options, &mut words, &mut report);
    if let Some(bytes) = input.archive()? {
        let note = workbook::read(bytes, path, None, 1, &mut take)?;
        report.notes.extend(note);
    } else {
        take(delimited::open(input, None, None)?.table()?)?;
    }
    // Relative frequencies become counts in which the rarest word has 1.
    let unit = words.iter().map(|word| word.1).filter(|&count| count > 0.0).fold(1.0, f64::min);
    let words = words.into_iter().map(|(word, count)| (word, ((count / unit).round() as u64).clamp(1, 1 << 48)));
    Ok((Vocabulary { words: words.collect() }, report.verify(options.allow_skips)?.into()))
}

fn read_counts(
    mut table: Table,
    options: &ReadOptions,
    words: &mut Vec<(Box<str>, f64)>,
    report: &mut FileReport,
) -> Result<()> {
    let Columns { header, word, count } = Columns::of(&table, &options.target, options);
    let counts = table.head.iter().filter_map(|row| Some(row.cell(count?)));
    let mut numbers = Numbers::new(options.decimal_mark, counts);
    report.layout = match count {
        Some(count) => format!("{}: words in column {}, counts in column {}", table.kind, word + 1, count + 1),
        None => "a list without counts".into(),
    };
    let is_spaced = table.delimiter == Some(' ');
    let (mut row, mut repeats) = (Row::default(), Repeats::default());
    while table.read(&mut row)? {
        let whole_line = (is_spaced && count.is_none()).then(|| row.cells().collect::<Vec<_>>().join(" "));
        let text = whole_line.as_deref().unwrap_or(row.cell(word));
        let number = match count.map_or("", |column| row.cell(column)) {
            "" => 1.0,
            cell => match numbers.parse(cell) {
                Number::Clear(value) => value,
                // Counts are whole, so the mark separates thousands.
                Number::Either(point, comma) => point.max(comma),
                Number::None => f64::NAN,
            },
        };
        let skip = match row.filler() {
            None if row.line <= header => Some(if row.line == header { Skip::Header } else { Skip::Title }),
            None if text.is_empty() => Some(Skip::NoSource),
            None if is_longer(text, MAX_SOURCE) => Some(Skip::TooLong),
            None if !(number >= 0.0 && number.is_finite()) => Some(Skip::BadWeight),
            filler => filler,
        };
        if let Some(why) = skip {
            report.skip(row.line, why);
        } else if let Some(earlier) = repeats.earlier(text, words.len(), |index| &words[index].0) {
            words[earlier].1 = number.max(words[earlier].1);
            report.skip(row.line, Skip::Repeat);
        } else {
            words.push((text.into(), number));
            report.kept += 1;
        }
    }
    Ok(())
}

/// Where a list keeps its words and their counts.
pub(super) struct Columns {
    /// The line of the header, or 0.
    pub header: u64,
    pub word: usize,
    count: Option<usize>,
}

impl Columns {
    /// The columns of a list of words in `language`.
    pub fn of(table: &Table, language: &str, options: &ReadOptions) -> Self {
        let mut rows: Vec<_> = table.head.iter().filter(|row| row.filler().is_none()).collect();
        let is_counted = |row: &Row| row.filled().count() > 1 && row.cells().any(is_number);
        let has_counts = 2 * rows.iter().filter(|row| is_counted(row)).count() >= rows.len();
        let is_header = |row: &&Row| {
            let headings = Heading::all(row, options);
            match row.filled().count() {
                1 => !has_counts && headings.iter().any(|heading| heading.heads_list(language)),
                filled => {
                    has_counts && !is_counted(row) || headings.iter().filter(|one| one.is_known()).count() == filled
                }
            }
        };
        let is_title = |row: &Row| row.filled().count() == 1 && row.filled().all(|cell| cell.contains(' '));
        let titles = rows.iter().take(MAX_TITLES).take_while(|row| is_title(row)).count();
        let header = match options.header {
            Some(has_header) => rows.first().copied().filter(|_| has_header),
            None => rows.iter().copied().take(titles + 1).find(is_header).filter(|_| rows.len() > 1),
        };
        let line = header.map_or(0, |row| row.line);
        rows.retain(|row| row.line > line && (!has_counts || is_counted(row)));
        let width = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let contents: Vec<_> = (0..width).map(|column| Content::of(&rows, column)).collect();
        let headings = header.map(|row| Heading::all(row, options)).unwrap_or_default();
        let word = (headings.iter().position(|heading| heading.names(language)))
            .or(headings.iter().position(|heading| heading.role == Some(Role::Terms)))
            .or(contents.iter().position(|content| !matches!(content, Content::Empty | Content::Numbers)))
            .or(contents.iter().position(|&content| content != Content::Empty))
            .unwrap_or(0);
        let is_count = |&column: &usize| column != word && contents.get(column) == Some(&Content::Numbers);
        let named = headings.iter().position(|heading| heading.role == Some(Role::Weight));
        Self { header: line, word, count: named.or((word..width).chain(0..word).find(is_count)) }
    }
}

/// Counts the words of running text, in the order of their first use. Hyphens keep a word together.
pub fn count_words(path: &Path, encoding: Option<Encoding>) -> Result<Vocabulary> {
    let mut input = Input::open(path, encoding)?;
    let (mut words, mut repeats) = (Vec::<(Box<str>, u64)>::new(), Repeats::default());
    while let Some(line) = input.next_line()? {
        let line = text::clean(line);
        for word in line.split(' ').filter(|piece| !text::is_copied(piece)).flat_map(words_of) {
            match repeats.earlier(word, words.len(), |index| &words[index].0) {
                Some(earlier) => words[earlier].1 += 1,
                None => words.push((word.into(), 1)),
            }
        }
    }
    if words.is_empty() {
        return Err(Error::file(input.path(), "holds no words"));
    }
    Ok(Vocabulary { words })
}

/// The words in a stretch without spaces. An apostrophe inside one stays: `don't`, `l'eau`.
fn words_of(piece: &str) -> impl Iterator<Item = &str> {
    const JOINERS: [char; 3] = ['-', '\'', '’'];
    let runs =
        piece.split(|c: char| !text::is_word_character(c) && !JOINERS.contains(&c)).flat_map(|run| run.split("--"));
    runs.map(|run| run.trim_matches(JOINERS)).filter(|word| !text::is_copied(word) && !is_longer(word, MAX_SOURCE))
}
