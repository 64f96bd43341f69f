//! Hides a text's protected spans from the engine, and puts them back into a translation.
//!
//! `Copy %s to {dir}` is masked as `Copy ① to ②`, so that it teaches any text of that shape. The symbols are
//! Unicode's noncharacters, which clean text never has. A span takes its quotation marks with it, under another symbol.

use std::borrow::Cow;
use std::ops::Range;

use super::marks::QUOTES;
use super::protected::{Kind, Span, spans};
use super::token::APOSTROPHES;
use super::{HELD_AFTER, Marks, Symbol, continues_word, is_unspaced};

/// Stands for a text's first protected span, and the following symbols for the next ones.
pub const PLACEHOLDER: Symbol = 0xfdd0;
const MOST_PLACEHOLDERS: usize = 32;
/// In a text with no more spans than this, the symbols from this one on stand for quoted spans.
const FIRST_QUOTED: usize = MOST_PLACEHOLDERS / 2;

/// Whether `symbol` stands for a protected span.
pub fn is_placeholder(symbol: Symbol) -> bool {
    usize::from(symbol.wrapping_sub(PLACEHOLDER)) < MOST_PLACEHOLDERS
}

fn is_symbol(c: char) -> bool {
    Symbol::try_from(c).is_ok_and(is_placeholder)
}

/// The first symbol of a placeholder's kind: plain or quoted.
pub fn placeholder_kind(symbol: Symbol) -> &'static [Symbol] {
    const QUOTED: Symbol = PLACEHOLDER + FIRST_QUOTED as Symbol;
    if symbol >= QUOTED { &[QUOTED] } else { &[PLACEHOLDER] }
}

/// Spans with no letter or space between them, as in `%d:%02d` or `<b>%s</b>`, which move as one.
#[derive(Clone)]
struct Group {
    range: Range<usize>,
    /// The same with its quotation marks, if it has any.
    quoted: Option<Range<usize>>,
}

impl Group {
    /// With any quotation marks.
    fn whole(&self) -> Range<usize> {
        self.quoted.as_ref().unwrap_or(&self.range).clone()
    }
}

/// A part of `text` with the quotation marks around it.
fn quoted(text: &str, Range { start, end }: Range<usize>) -> Option<Range<usize>> {
    let (mut before, mut after) = (&text[..start], &text[end..]);
    if before.trim_end().ends_with(HELD_AFTER) && before.ends_with(char::is_whitespace) {
        (before, after) = (before.trim_end(), after.trim_start());
    }
    let (before, after) = QUOTES
        .iter()
        .find_map(|&(open, close)| before.strip_suffix(open).zip(after.strip_prefix(|c| close.contains(c))))?;
    // An apostrophe belongs to its word.
    let is_apostrophe = before.ends_with(continues_word) && text[before.len()..].starts_with(APOSTROPHES)
        || after.starts_with(continues_word) && text[..text.len() - after.len()].ends_with(APOSTROPHES);
    (!is_apostrophe).then_some(before.len()..text.len() - after.len())
}

/// A text and its protected spans.
#[derive(Clone)]
pub struct Mask<'a> {
    text: &'a str,
    spans: Vec<Span>,
    groups: Vec<Group>,
}

impl<'a> Mask<'a> {
    pub fn of(text: &'a str) -> Self {
        let (spans, mut ranges) = (spans(text), Vec::<Range<usize>>::new());
        for Span { range, .. } in &spans {
            let is_glue = |between: &str| between.chars().all(|c| ":/.,-+=@_x".contains(c)) && between.len() <= 2;
            match ranges.last_mut().filter(|last| is_glue(&text[last.end..range.start])) {
                Some(last) => last.end = range.end,
                // The dashes of `--%s` are an option's.
                None => {
                    let bare = text[..range.start].trim_end_matches('-');
                    let is_option = range.start - bare.len() <= 2 && !bare.ends_with(continues_word);
                    ranges.push(if is_option { bare.len() } else { range.start }..range.end)
                }
            }
        }
        let (mut groups, mut done) = (Vec::with_capacity(ranges.len()), 0);
        for (at, range) in ranges.iter().enumerate() {
            let next = ranges.get(at + 1).map_or(text.len(), |next| next.start);
            let is_free = |all: &Range<usize>| ranges.len() <= FIRST_QUOTED && all.start >= done && all.end <= next;
            let group = Group { range: range.clone(), quoted: quoted(text, range.clone()).filter(is_free) };
            done = group.whole().end;
            groups.push(group);
        }
        Self { text, spans, groups }
    }

    fn symbol(&self, number: usize) -> Option<char> {
        let place = number + if self.groups.get(number)?.quoted.is_some() { FIRST_QUOTED } else { 0 };
        char::from_u32(u32::from(PLACEHOLDER) + place as u32).filter(|_| place < MOST_PLACEHOLDERS)
    }

    fn group(&self, symbol: char) -> Option<&Group> {
        (0..self.groups.len()).find(|&number| self.symbol(number) == Some(symbol)).map(|number| &self.groups[number])
    }

    /// A group with its quotation marks, or with none.
    fn marks(&self, group: &Group) -> Marks<'a> {
        let (text, range, all) = (self.text, &group.range, group.whole());
        Marks { before: &text[all.start..range.start], term: &text[range.clone()], after: &text[range.end..all.end] }
    }

    /// Where the span that ends the text starts, with its quotation marks.
    pub fn last_place(&self) -> Option<usize> {
        self.groups.last().map(Group::whole).filter(|all| all.end == self.text.len()).map(|all| all.start)
    }

    /// The first span that is quoted, and the same span in a `translation`, quoted or not.
    pub fn quotation<'t>(&self, translation: &Mask<'t>) -> Option<(Marks<'a>, Marks<'t>)> {
        let (group, identity) = self.groups.iter().zip(self.identities()).find(|(group, _)| group.quoted.is_some())?;
        let (same, _) =
            translation.groups.iter().zip(translation.identities()).find(|(_, other)| *other == identity)?;
        Some((self.marks(group), translation.marks(same)))
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Whether it has no placeholder and no mark-up, so that it can be read as words if it must.
    pub fn is_prose(&self) -> bool {
        self.texts().all(|(text, kind)| kind == Kind::Literal && !text.starts_with(['%', '$', '<', '&', '\\']))
    }

    /// Writes the spans in place of their symbols, in a text that is only to be read.
    pub fn show(&self, text: &mut String) {
        while let Some((at, symbol)) = text.char_indices().find(|&(_, c)| is_symbol(c)) {
            let span = self.group(symbol).map_or("{}", |group| &self.text[group.whole()]).replace(is_symbol, "");
            text.replace_range(at..at + symbol.len_utf8(), &span);
        }
    }

    /// The text with a symbol for each span, unless it has too many.
    pub fn masked(&self) -> Option<Cow<'a, str>> {
        self.masked_as(self, 0..self.groups.len())
    }

    /// With the symbols of these groups of a `source`. Quotation marks that the source lacks stay in the text.
    fn masked_as(&self, source: &Mask, numbers: impl IntoIterator<Item = usize>) -> Option<Cow<'a, str>> {
        let (mut masked, mut done) = (String::new(), 0);
        for (Group { range, quoted }, number) in self.groups.iter().zip(numbers) {
            let hidden = quoted.as_ref().filter(|_| source.groups[number].quoted.is_some()).unwrap_or(range);
            masked.push_str(&self.text[done..hidden.start]);
            masked.push(source.symbol(number)?);
            done = hidden.end;
        }
        Some(if done == 0 { self.text.into() } else { (masked + &self.text[done..]).into() })
    }

    /// A translation of the text, masked with the same symbols, if it has the same spans.
    pub fn masked_translation<'t>(&self, translation: &Mask<'t>) -> Option<Cow<'t, str>> {
        let mut own: Vec<Option<String>> = self.identities().map(Some).collect();
        let number = |identity| {
            let number = own.iter().position(|own| own.as_ref() == Some(&identity))?;
            own[number].take().map(|_| number)
        };
        let numbers: Vec<usize> = translation.identities().map(number).collect::<Option<_>>()?;
        translation.masked_as(self, numbers).filter(|_| translation.groups.len() == self.groups.len())
    }

    /// Each group, with its `%s` numbered, since a translation that reorders them writes `%2$s`.
    fn identities(&self) -> impl Iterator<Item = String> {
        let (mut spans, mut arguments) = (self.spans.iter().peekable(), 0);
        self.groups.iter().map(move |Group { range: group, .. }| {
            let (mut identity, mut done) = (String::new(), group.start);
            while let Some(Span { range, kind }) = spans.next_if(|span| span.range.end <= group.end) {
                if *kind == Kind::Sequential {
                    arguments += 1;
                    identity += &format!("{}{arguments}$", &self.text[done..=range.start]);
                    done = range.start + 1;
                }
            }
            identity + &self.text[done..group.end]
        })
    }

    /// Puts the spans back into a masked translation, if that leaves each of them whole and in a valid order.
    /// `quote` writes a quoted one in the target language's way.
    pub fn restore(&self, translation: String, quote: impl Fn(&Marks) -> String) -> Option<String> {
        if self.is_empty() {
            return self.is_kept_by(&translation).then_some(translation);
        }
        let (mut restored, mut wants_space) = (String::new(), None);
        for (at, c) in translation.char_indices() {
            if !is_symbol(c) {
                if c != ' ' || wants_space != Some(false) {
                    restored.push(c);
                }
                wants_space = None;
                continue;
            }
            let whole @ Group { range: group, quoted } = self.group(c)?;
            if quoted.is_some() {
                let (span, rest) = (quote(&self.marks(whole)), &translation[at + c.len_utf8()..]);
                if self::quoted(&translation, at..at + c.len_utf8()).is_some() {
                    return None;
                }
                // In a script without spaces, curly quotation marks bring their own room.
                let is_roomy = span.starts_with(['“', '‘', '「']);
                if is_roomy && restored.trim_end().ends_with(is_unspaced) {
                    restored.truncate(restored.trim_end().len());
                }
                restored += &span;
                wants_space = (is_roomy && rest.trim_start().starts_with(is_unspaced)).then_some(false);
                continue;
            }
            // Mark-up has no width, so it touches its neighbours as it did in the source.
            let (before, span, after) = (&self.text[..group.start], &self.text[group.clone()], &self.text[group.end..]);
            if span.starts_with(['<', '\\', '&', '[']) && before.ends_with(|c| c != ' ') {
                restored.truncate(restored.trim_end().len());
            }
            restored.push_str(span);
            wants_space =
                (span.ends_with(['>', ';', ']']) || span.starts_with('\\')).then(|| !after.starts_with(|c| c != ' '));
        }
        self.is_kept_by(&restored).then_some(restored)
    }

    /// Whether `translation` has each span once, unnumbered placeholders in order, tags nested, and no new placeholder.
    pub fn is_kept_by(&self, translation: &str) -> bool {
        if translation.contains(is_symbol) {
            return false;
        }
        let other = Mask::of(translation);
        let is_own = |(text, kind): &(&str, Kind)| *kind != Kind::Literal || self.texts().any(|own| own.0 == *text);
        let mut sides = [self.texts().collect::<Vec<_>>(), other.texts().filter(is_own).collect()];
        for spans in &mut sides {
            spans.sort_by_key(|&(text, kind)| (kind != Kind::Sequential).then_some(text));
        }
        sides[0] == sides[1] && (other.is_nested() || !self.is_nested() && self.tags().eq(other.tags()))
    }

    /// Whether a program could fail on `translation`, because its placeholders ask for other arguments.
    ///
    /// A date's format is written anew for each language, so it is not held to that.
    pub fn is_broken_by(&self, translation: &Mask) -> bool {
        let arguments = |mask: &Mask| {
            let spans = mask.texts().filter(|(_, kind)| matches!(kind, Kind::Sequential | Kind::Named));
            let mut sequence = 0;
            let numbered = spans.map(|(text, kind)| {
                sequence += usize::from(kind == Kind::Sequential);
                if kind == Kind::Sequential { format!("{}{sequence}${}", &text[..1], &text[1..]) } else { text.into() }
            });
            numbered.collect::<std::collections::BTreeSet<String>>()
        };
        let is_date =
            |(text, kind): (&str, Kind)| kind == Kind::Sequential && text.ends_with(|c| "aAbBHIklmMRTyYZ".contains(c));
        arguments(self) != arguments(translation) && !self.texts().chain(translation.texts()).any(is_date)
    }

    fn texts(&self) -> impl Iterator<Item = (&'a str, Kind)> {
        self.spans.iter().map(|span| (&self.text[span.range.clone()], span.kind))
    }

    fn tags(&self) -> impl Iterator<Item = (&'a str, Kind)> {
        self.texts().filter(|(_, kind)| matches!(kind, Kind::OpeningTag | Kind::ClosingTag))
    }

    fn is_nested(&self) -> bool {
        let name = |tag: &'a str| tag.trim_start_matches(['<', '/']).split([' ', '>']).next();
        let mut open = Vec::new();
        let are_closed_in_order = self.tags().all(|(tag, kind)| match kind {
            Kind::OpeningTag => {
                open.push(name(tag));
                true
            }
            _ => open.pop() == Some(name(tag)),
        });
        are_closed_in_order && open.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes the placeholders as circled digits, black if quoted.
    fn symbols(text: &str) -> String {
        text.replace('①', "\u{fdd0}").replace('②', "\u{fdd1}").replace('❶', "\u{fde0}")
    }

    fn restore(source: &str, translation: &str) -> Option<String> {
        Mask::of(source).restore(symbols(translation), |marks| format!("„{}“", marks.term))
    }

    #[test]
    fn a_pair_is_masked_alike_on_both_sides() {
        let masked = |source, target| Mask::of(source).masked_translation(&Mask::of(target)).map(Cow::into_owned);
        assert_eq!(Mask::of("%d:%02d in {a}").masked().unwrap(), symbols("① in ②"));
        assert_eq!(masked("%d of %s", "%2$s 的 %1$d"), Some(symbols("② 的 ①")));
        assert_eq!(masked("%d file", "eine Datei"), None);
        assert_eq!(masked("option --%s, Re-%s", "Option --%s, Re-%s"), Some(symbols("Option ①, Re-②")));
        assert_eq!(masked("option '--%s'", "Option »--%s«"), Some(symbols("Option ❶")));
    }

    #[test]
    fn a_span_takes_the_quotation_marks_that_the_source_gives_it() {
        let masked = |source, target| Mask::of(source).masked_translation(&Mask::of(target)).unwrap().into_owned();
        assert_eq!(masked("open '%s' as %s", "ouvrir « %s » en « %s »"), symbols("ouvrir ❶ en « ② »"));
        assert_eq!(masked("open “%s”", "打开“%s”"), symbols("打开❶"));
        assert_eq!(masked("l'%s' %s", "l'%s' %s"), symbols("l'①' ②"));
        assert_eq!(restore("open \"%s\" as %s", "❶ als ② öffnen").unwrap(), "„%s“ als %s öffnen");
        assert_eq!(restore("open %s", "❶ öffnen"), None);
        assert_eq!(restore("open '%s'", "»❶« öffnen"), None);
        assert_eq!(masked("URI “%s”", "URI“%s”"), symbols("URI❶"));
        let wide =
            Mask::of("file '%s' is big").restore(symbols("文件 ❶ 过大"), |marks| format!("“{}”", marks.term));
        assert_eq!(wide.unwrap(), "文件“%s”过大");
    }

    #[test]
    fn only_a_whole_translation_is_restored() {
        assert_eq!(restore("{a} of {b}", "② ①").unwrap(), "{b} {a}");
        assert_eq!(restore("see <b>this</b> now", "voir ① ceci ② ici").unwrap(), "voir <b>ceci</b> ici");
        for (source, broken) in
            [("%d of %s", "② ①"), ("%s x", "① ①"), ("%s x", "x"), ("<b>x</b> y", "② x ①"), ("x", "%s"), ("%1 x", "①2")]
        {
            assert_eq!(restore(source, broken), None, "{source} as {broken}");
        }
    }

    #[test]
    fn an_entry_may_renumber_its_placeholders_or_rewrite_a_date() {
        let is_broken = |source, target| Mask::of(source).is_broken_by(&Mask::of(target));
        assert!(is_broken("%d file", "eine Datei") && is_broken("%d of %s", "%s de %d"));
        assert!(!is_broken("%d of %s", "%2$s de %1$d") && !is_broken("%l:%M %p", "%H:%M"));
    }
}
