//! Where the target language puts a space between two tokens: `« mot »` but `„Wort“`, `PNG 图像` or `PNG图像`.

use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;
use rustc_hash::FxHashMap;

use super::compounds::is_link;
use super::tokens::{APOSTROPHE, is_punctuation, is_unspaced, offset, split};
use crate::store::{Table, stored};
use crate::text::{self, SPACE, Symbol, is_digit, is_placeholder, placeholder_kind};

/// What one end of a token is, as far as spacing goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Letter,
    Digit,
    /// A character of a script without spaces.
    Unspaced,
    /// The apostrophe of a clitic, or the space of a dash: nothing is added there.
    Joined,
    /// A straight quotation mark, which opens and closes in turn.
    Opening,
    Closing,
    Mark(Symbol),
}

impl Edge {
    fn code(self) -> u64 {
        match self {
            Self::Letter => 0,
            Self::Digit => 1,
            Self::Unspaced => 2,
            Self::Joined => 3,
            Self::Opening => 4,
            Self::Closing => 5,
            Self::Mark(symbol) => symbol.into(),
        }
    }

    fn of(symbol: Symbol) -> Self {
        match char::from_u32(symbol.into()) {
            _ if symbol == SPACE || symbol == APOSTROPHE => Self::Joined,
            _ if is_placeholder(symbol) => Self::Mark(placeholder_kind(symbol)[0]),
            _ if is_unspaced(symbol) => Self::Unspaced,
            _ if is_digit(symbol) => Self::Digit,
            Some(c) if !text::is_letter(c) => Self::Mark(symbol),
            _ => Self::Letter,
        }
    }

    /// Whether it takes no space on one side, where nothing shows otherwise.
    fn clings(self, marks: &str, categories: [GeneralCategory; 2]) -> bool {
        let Self::Mark(symbol) = self else { return matches!(self, Self::Unspaced | Self::Joined) };
        let category = CodePointMapData::<GeneralCategory>::new().get32(symbol.into());
        let is_wide = matches!(symbol, 0x3000..=0x303f | 0xff00..=0xffef);
        is_wide || categories.contains(&category) || marks.encode_utf16().any(|mark| mark == symbol)
    }
}

/// The two edges that meet between each two tokens.
fn boundaries<'a>(tokens: &'a [&[Symbol]]) -> impl Iterator<Item = (Edge, Edge)> + 'a {
    let edges = tokens.iter().enumerate().map(|(at, &token)| match *token {
        [mark] if mark == APOSTROPHE || mark == Symbol::from(b'"') => {
            let count = |tokens: &[&[Symbol]]| tokens.iter().filter(|&&other| other == token).count();
            [if count(&tokens[..at]) % 2 == 0 && count(&tokens[at..]) > 1 { Edge::Opening } else { Edge::Closing }; 2]
        }
        _ if is_link(token) => [Edge::Joined; 2],
        _ => [token.first(), token.last()].map(|symbol| symbol.map_or(Edge::Joined, |&symbol| Edge::of(symbol))),
    });
    edges.scan(None, |last, [start, end]| Some(last.replace(end).map(|last| (last, start)))).flatten()
}

fn key((left, right): (Edge, Edge)) -> u64 {
    left.code() << 16 | right.code()
}

/// The key of a boundary that the source has too, with a space or without.
fn given(Shown { boundary, is_spaced, .. }: Shown) -> u64 {
    boundary | (1 + u64::from(is_spaced)) << 32
}

/// A boundary that a text has.
#[derive(Clone, Copy)]
struct Shown {
    boundary: u64,
    /// The symbols that meet there.
    ends: [Symbol; 2],
    is_spaced: bool,
}

fn ends(two: &[&[Symbol]]) -> [Symbol; 2] {
    [two[0].last(), two[1].first()].map(|symbol| symbol.copied().unwrap_or(0))
}

fn shown(text: &[Symbol]) -> Vec<Shown> {
    let tokens = split(text);
    let show = |(boundary, two): ((Edge, Edge), &[&[Symbol]])| Shown {
        boundary: key(boundary),
        ends: ends(two),
        is_spaced: offset(text, two[0]) + two[0].len() < offset(text, two[1]),
    };
    boundaries(&tokens).zip(tokens.windows(2)).map(show).collect()
}

/// The source's boundary of the same kind, and at the same placeholder: a tag may touch its word where `%s` does not.
fn same(source: &[Shown], boundary: u64, ends: [Symbol; 2]) -> Option<Shown> {
    let is_same =
        |shown: &&Shown| ends.iter().zip(shown.ends).all(|(&end, other)| end == other || !is_placeholder(end));
    source.iter().filter(|shown| shown.boundary == boundary).find(is_same).copied()
}

stored! {
    pub struct Spacing {
        /// By boundary, the times that it had a space less those that it had none; and the same [`given`] its source's.
        balances: Table<i32>,
    }
}

impl Spacing {
    /// From pairs of a source and its translation.
    pub fn learn<'a>(pairs: impl Iterator<Item = [&'a [Symbol]; 2]>) -> Self {
        let mut balances = FxHashMap::<u64, i32>::default();
        for [source, target] in pairs {
            let mut of_source = None;
            for Shown { boundary, ends, is_spaced } in shown(target) {
                // Words always have a space between them, and most entries have nothing else.
                let source = (boundary != 0).then(|| &*of_source.get_or_insert_with(|| shown(source)));
                for key in [boundary].into_iter().chain(source.and_then(|all| same(all, boundary, ends)).map(given)) {
                    *balances.entry(key).or_default() += if is_spaced { 1 } else { -1 };
                }
            }
        }
        Self { balances: balances.into_iter().filter(|(_, balance)| balance.abs() > 1).collect() }
    }

    /// For writing the translations of `source`, whose own spacing counts where the lexicon shows none.
    pub fn joiner(&self, source: &[Symbol]) -> Joiner<'_> {
        let is_code = |code: &&[Symbol]| {
            let is_figure = |symbol: Symbol| is_digit(symbol) || is_placeholder(symbol);
            is_figure(code[0]) && is_figure(code[2]) && code[1] != SPACE && matches!(Edge::of(code[1]), Edge::Mark(_))
        };
        let codes = source.windows(3).filter(is_code).map(|code| [code[0], code[1], code[2]]).collect();
        Joiner { spacing: self, source: shown(source), codes }
    }
}

pub struct Joiner<'a> {
    spacing: &'a Spacing,
    source: Vec<Shown>,
    /// The marks that the source has tight between figures or placeholders, as in `%d:1`, with those.
    codes: Vec<[Symbol; 3]>,
}

impl Joiner<'_> {
    /// Writes tokens as one key.
    pub fn join(&self, tokens: &[&[Symbol]], out: &mut Vec<Symbol>) {
        out.clear();
        let between = boundaries(tokens).zip(tokens.windows(2));
        let spaces = [false].into_iter().chain(between.map(|(boundary, two)| self.is_spaced(boundary, ends(two))));
        let is_code = |at: usize| match tokens.get(at.wrapping_sub(1)..at + 2) {
            Some(&[&[.., before], &[mark], &[after, ..]]) => self.codes.contains(&[before, mark, after]),
            _ => false,
        };
        for (at, (token, is_spaced)) in tokens.iter().zip(spaces).enumerate() {
            out.extend((is_spaced && !is_code(at) && !is_code(at - 1)).then_some(SPACE));
            out.extend_from_slice(&token[usize::from(is_link(token))..]);
        }
    }

    fn is_spaced(&self, boundary @ (left, right): (Edge, Edge), ends: [Symbol; 2]) -> bool {
        use GeneralCategory::{ClosePunctuation, FinalPunctuation, InitialPunctuation, OpenPunctuation};
        // Beside a mark, a placeholder is spaced as a word is, until the lexicon shows otherwise.
        let is_span = |edge| matches!(edge, Edge::Mark(symbol) if is_placeholder(symbol));
        let as_word = |edge, other| if is_span(edge) && matches!(other, Edge::Mark(_)) { Edge::Letter } else { edge };
        let balance = |key| self.spacing.balances.get(key);
        let shown = same(&self.source, key(boundary), ends);
        // What stands beside a placeholder as it did in the source, and is no punctuation, belongs to it: `0x%04x`.
        let is_notation = ends.iter().any(|&end| is_placeholder(end)) && !ends.iter().any(|&end| is_punctuation(end));
        if let Some(shown) = shown.filter(|shown| is_notation && shown.ends == ends) {
            return shown.is_spaced;
        }
        let learned = shown.and_then(|shown| balance(given(shown))).or_else(|| balance(key(boundary)));
        let learned = learned.or_else(|| balance(key((as_word(left, right), as_word(right, left)))));
        let (learned, as_source) = (learned.map(|balance| balance > 0), || shown.map(|shown| shown.is_spaced));
        learned.or_else(as_source).unwrap_or_else(|| {
            !(left == Edge::Opening
                || right == Edge::Closing
                || left.clings("-/¿¡", [OpenPunctuation, InitialPunctuation])
                || right.clings("-/,.;:!?%+…", [ClosePunctuation, FinalPunctuation]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rejoined(spacing: &Spacing, term: &str) -> String {
        let (key, mut joined) = (text::symbols(term), Vec::new());
        spacing.joiner(&[]).join(&split(&key), &mut joined);
        text::string(&joined)
    }

    #[test]
    fn joining_undoes_splitting() {
        let terms = [
            "l'os sous-cutané (type 2,5), droit/gauche",
            "crohn's disease",
            "patients' duties",
            "a \"b\" - c",
            "维生素d缺乏",
            "invalid option -- x",
        ];
        terms.iter().for_each(|term| assert_eq!(rejoined(&Spacing::learn([].into_iter()), term), *term));
    }

    #[test]
    fn the_lexicon_shows_where_spaces_go() {
        let shown = ["ouvrir « a » : b", "fermer « c » : d", "png 图像", "gif 图像"].map(text::symbols);
        let spacing = Spacing::learn(shown.iter().map(|text| [&[][..], text]));
        assert_eq!(rejoined(&spacing, "voir «x»: y"), "voir « x » : y");
        assert_eq!(rejoined(&spacing, "tiff图像"), "tiff 图像");
    }

    #[test]
    fn a_space_that_follows_the_source_goes_on_doing_so() {
        let shown = ["[+]a", "[+]b", "[+]c", "[+]d", "[a] b", "[c] d"].map(text::symbols);
        let spacing = Spacing::learn(shown.iter().map(|text| [&text[..]; 2]));
        for key in ["[x] y", "[+]y"].map(text::symbols) {
            let mut joined = Vec::new();
            spacing.joiner(&key).join(&split(&key), &mut joined);
            assert_eq!(joined, key);
        }
    }
}
