//! Takes a term's key apart into numbered tokens.

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Ideographic};
use icu_properties::{CodePointMapData, CodePointSetData};

use crate::store::{Rows, Trie, stored};
use crate::text::{self, HYPHEN, SPACE, Symbol, is_placeholder, placeholder_kind};

/// A token's number in its language's [`Inventory`].
pub type Token = u32;

pub const APOSTROPHE: Symbol = b'\'' as Symbol;
const SLASH: Symbol = b'/' as Symbol;

/// Whether a key is a term of several words.
pub fn is_term(key: &[Symbol]) -> bool {
    key.iter().any(|&symbol| symbol == SPACE || symbol == SLASH || is_placeholder(symbol))
        || key.iter().copied().any(is_unspaced) && text::tokens(&text::string(key)).len() > 1
}

pub fn is_unspaced(symbol: Symbol) -> bool {
    char::from_u32(symbol.into()).is_some_and(text::is_unspaced)
}

pub fn is_ideograph(symbol: Symbol) -> bool {
    symbol >= 0x3000 && CodePointSetData::new::<Ideographic>().contains32(symbol.into())
}

fn is_in(group: GeneralCategoryGroup, symbol: Symbol) -> bool {
    group.contains(CodePointMapData::<GeneralCategory>::new().get32(symbol.into()))
}

pub fn is_punctuation(symbol: Symbol) -> bool {
    is_in(GeneralCategoryGroup::Punctuation, symbol)
}

/// Whether a symbol is a sign that reads the same in any language, such as `×`, `+` or `€`.
pub fn is_sign(symbol: Symbol) -> bool {
    is_in(
        GeneralCategoryGroup::MathSymbol
            .union(GeneralCategoryGroup::CurrencySymbol)
            .union(GeneralCategoryGroup::OtherSymbol),
        symbol,
    )
}

/// The start of a token, which its inflections mostly share.
pub fn stem(token: &[Symbol]) -> &[Symbol] {
    &token[..token.len().min(4)]
}

/// The last `len` symbols of a token, or all of it.
pub fn ending(token: &[Symbol], len: usize) -> &[Symbol] {
    &token[token.len().saturating_sub(len)..]
}

/// The same as one number, for up to three symbols.
pub fn packed_ending(token: &[Symbol], len: usize) -> u64 {
    ending(token, len).iter().fold(1, |end, &symbol| end << 16 | u64::from(symbol))
}

/// Where a token of `key` starts in it.
pub fn offset(key: &[Symbol], token: &[Symbol]) -> usize {
    (token.as_ptr().addr() - key.as_ptr().addr()) / size_of::<Symbol>()
}

/// The tokens of a key, as slices of it. They are finer than words, so that a small lexicon sees each more often:
/// a hyphen, a clitic and an ideograph stand alone.
pub fn split(key: &[Symbol]) -> Vec<&[Symbol]> {
    let (mut at, mut tokens) = (0, Vec::with_capacity(key.len() / 3 + 1));
    // Most keys are plain words, and each candidate of a term comes through here.
    if key.iter().all(|&symbol| matches!(symbol, SPACE | 0x61..=0x7a | 0xdf..=0xf6 | 0xf8..=0x24f)) {
        tokens.extend(key.split(|&symbol| symbol == SPACE).filter(|word| !word.is_empty()));
        return tokens;
    }
    for word in text::plain_tokens(&text::string(key)) {
        at += key[at..].iter().take_while(|&&symbol| symbol == SPACE).count();
        let mut push = |word: &str| {
            let Some(word) = key.get(at..at + word.encode_utf16().count()) else { return };
            // A dash between spaces is another mark than a hyphen, so it keeps them.
            match &key[at.saturating_sub(1)..] {
                [SPACE, HYPHEN | SLASH, SPACE, ..] => tokens.push(&key[at - 1..at + 2]),
                [SPACE, HYPHEN, HYPHEN, SPACE, ..] => tokens.push(&key[at - 1..at + 3]),
                [HYPHEN, HYPHEN, SPACE, ..] if at > 1 && key[at - 2] == SPACE => {}
                _ => split_word(word, &mut tokens),
            }
            at += word.len();
        };
        let is_all_ideographs = word.encode_utf16().all(is_ideograph);
        if is_all_ideographs { push(word) } else { text::segments(word).for_each(push) }
    }
    tokens
}

fn split_word<'a>(word: &'a [Symbol], tokens: &mut Vec<&'a [Symbol]>) {
    let stands_alone = |symbol| symbol == HYPHEN || is_ideograph(symbol);
    for mut rest in word.chunk_by(|&a, &b| !stands_alone(a) && !stands_alone(b)) {
        while let Some(at) = rest.iter().skip(1).position(|&symbol| symbol == APOSTROPHE).map(|at| at + 1) {
            // The apostrophe goes with the shorter side: l'os, Crohn's.
            let token;
            (token, rest) = rest.split_at(at + usize::from(2 * at < rest.len()));
            tokens.push(token);
        }
        tokens.push(rest);
    }
}

/// Whether every bracket among `symbols` has its partner there.
pub fn is_balanced(symbols: impl Iterator<Item = Symbol>) -> bool {
    let mut depth = 0u32;
    for symbol in symbols.filter_map(|symbol| u8::try_from(symbol).ok()) {
        match symbol {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth == 0 => return false,
            b')' | b']' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

stored! {
    /// The distinct tokens of one language. All plain placeholders are one token, and all quoted ones another.
    pub struct Inventory {
        pub texts: Rows<Symbol>,
        trie: Trie,
    }
    valid if |all| all.trie.is_valid(all.texts.len())
}

fn generalised(token: &[Symbol]) -> &[Symbol] {
    token.first().filter(|&&symbol| is_placeholder(symbol)).map_or(token, |&symbol| placeholder_kind(symbol))
}

impl Inventory {
    pub const UNKNOWN: Token = u32::MAX - 16;

    pub fn new<'a>(tokens: impl Iterator<Item = &'a [Symbol]>) -> Self {
        let mut tokens: Vec<_> = tokens.map(generalised).collect();
        tokens.sort_unstable();
        tokens.dedup();
        let texts = tokens.into_iter().collect();
        Self { trie: Trie::new(&texts), texts }
    }

    pub fn number(&self, token: &[Symbol]) -> Token {
        self.find(token).unwrap_or(Self::UNKNOWN)
    }

    pub fn find(&self, token: &[Symbol]) -> Option<Token> {
        self.trie.get(generalised(token))
    }

    /// The tokens that `text` starts with, shortest first, each with its length.
    pub fn prefixes(&self, text: &[Symbol]) -> impl Iterator<Item = (usize, Token)> {
        self.trie.prefixes(text)
    }

    pub fn numbers(&self, tokens: &[&[Symbol]]) -> Vec<Token> {
        tokens.iter().map(|token| self.number(token)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clitics_hyphens_and_ideographs_stand_alone() {
        let key = text::symbols("l'os sous-cutané - crohn's (2,5) patients' 维生素d");
        let tokens: Vec<String> = split(&key).into_iter().map(text::string).collect();
        assert_eq!(tokens.join("|"), "l'|os|sous|-|cutané| - |crohn|'s|(|2,5|)|patients|'|维|生|素|d");
    }
}
