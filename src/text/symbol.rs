//! Keys as arrays of fixed-width symbols, which is how the engine sees them, and how alike two are.

use std::sync::LazyLock;

use icu_normalizer::DecomposingNormalizerBorrowed;

/// A UTF-16 code unit: a character, or half of a rare one.
///
/// A vowel sign is a symbol of its own, since that is where Hindi inflects: किताब, किताबें.
/// Keys hold no control character, so the engine may use the symbols below 32 as marks.
pub type Symbol = u16;

pub const SPACE: Symbol = b' ' as Symbol;
pub const HYPHEN: Symbol = b'-' as Symbol;

pub fn symbols(text: &str) -> Vec<Symbol> {
    text.encode_utf16().collect()
}

pub fn string(symbols: &[Symbol]) -> String {
    String::from_utf16_lossy(symbols)
}

/// Whether `symbol` stands between words: a space or a hyphen.
pub fn is_separator(symbol: Symbol) -> bool {
    symbol == SPACE || symbol == HYPHEN
}

/// Whether `symbol` is a digit in any script.
pub fn is_digit(symbol: Symbol) -> bool {
    char::from_u32(symbol.into()).is_some_and(|c| c.is_numeric() && !c.is_alphabetic())
}

/// A letter without its accents.
pub fn base_letter(symbol: Symbol) -> Symbol {
    static BASES: LazyLock<Vec<Symbol>> = LazyLock::new(|| {
        let decomposer = DecomposingNormalizerBorrowed::new_nfd();
        // The alphabets that have accented letters end here.
        ('\0'..'\u{2000}').map(|c| decomposer.normalize_iter([c].into_iter()).next().unwrap_or(c) as Symbol).collect()
    });
    if symbol < 0x80 { symbol } else { BASES.get(symbol as usize).copied().unwrap_or(symbol) }
}

pub fn common_prefix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

pub fn common_suffix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// Compares one form with many, at a few cycles a symbol (Hyyrö's bit-parallel method).
///
/// It is an estimate: it ignores accents, sees the form's first 64 symbols, and confuses those
/// that agree in their last byte.
pub struct Likeness {
    positions: [u64; 256],
    len: usize,
}

impl Likeness {
    pub fn new(form: &[Symbol]) -> Self {
        let mut positions = [0; 256];
        for (at, &symbol) in form.iter().take(64).enumerate() {
            positions[base_letter(symbol) as u8 as usize] |= 1 << at;
        }
        Self { positions, len: form.len() }
    }

    /// The length of the longest common subsequence.
    pub fn shared(&self, other: &[Symbol]) -> usize {
        let unmatched = other.iter().fold(u64::MAX, |row, &symbol| {
            let matches = row & self.positions[base_letter(symbol) as u8 as usize];
            row.wrapping_add(matches) | (row - matches)
        });
        unmatched.count_zeros() as usize
    }

    /// From 0 for nothing in common to 1 for the same letters.
    pub fn ratio(&self, other: &[Symbol]) -> f32 {
        2.0 * self.shared(other) as f32 / (self.len + other.len()).max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likeness_counts_shared_letters_in_order() {
        assert_eq!(Likeness::new(&symbols("futilité")).shared(&symbols("futility")), 7);
        assert_eq!(Likeness::new(&symbols("élève")).ratio(&symbols("eleve")), 1.0);
    }
}
