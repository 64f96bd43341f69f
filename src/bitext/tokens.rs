//! The tokens of raw text, by rules that hold for any language written with spaces.
//!
//! A word keeps its marks, joiners, inner hyphens and apostrophes. Whether an apostrophe joins two words (`l'eau`)
//! or is a letter (`ng'ombe`) is then decided from the whole text, by [`Clitics`].

use rustc_hash::FxHashMap;

use crate::text::{is_copied, is_word_character};

const APOSTROPHES: [char; 3] = ['\'', '’', '‘'];

/// Splits clean text into words, numbers, addresses, placeholders such as `%s`, and single other characters.
pub fn split<'a>(line: &'a str, tokens: &mut Vec<&'a str>) {
    // The token with an opening apostrophe, which is a quotation mark if a later one closes it.
    let mut opened = None;
    for mut rest in line.split(' ') {
        while !rest.is_empty() {
            let token;
            (token, rest) = rest.split_at(token_length(rest));
            let inner = token.strip_prefix(APOSTROPHES).filter(|inner| !inner.is_empty());
            if inner.is_some() {
                opened = Some(tokens.len());
            }
            tokens.push(token);
            if inner.unwrap_or(token).ends_with(APOSTROPHES)
                && let Some(first) = opened.take()
            {
                let (quote, word) = tokens[first].split_at(tokens[first].ceil_char_boundary(1));
                tokens.splice(first..=first, [quote, word]);
                let last = tokens.pop().expect("one was just pushed");
                let (word, quote) = last.split_at(last.floor_char_boundary(last.len() - 1));
                tokens.extend([word, quote].into_iter().filter(|token| !token.is_empty()));
            }
        }
    }
}

fn token_length(text: &str) -> usize {
    let mut characters = text.char_indices().peekable();
    let Some((_, mut previous)) = characters.next() else { return 0 };
    let opens_word = (previous == '%' || APOSTROPHES.contains(&previous))
        && characters.peek().is_some_and(|next| next.1.is_alphabetic());
    if !is_word_character(previous) && !opens_word {
        return previous.len_utf8();
    }
    while let Some((at, c)) = characters.next() {
        let next = characters.peek().map_or(' ', |next| next.1);
        let continues = is_word_character(c)
            || APOSTROPHES.contains(&c) && is_word_character(previous)
            || matches!(c, '-' | '\u{2010}' | '\u{2011}' | '_' | '·') && is_word_character(next)
            || matches!(c, '.' | ',' | ':') && previous.is_numeric() && next.is_numeric();
        if !continues {
            return if matches!(c, ':' | '.' | '@') { address_length(text).unwrap_or(0).max(at) } else { at };
        }
        previous = c;
    }
    text.len()
}

fn address_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 2000;
    let address = text.trim_end_matches(|c| !is_word_character(c) && c != '/');
    (text.len() <= LONGEST && address.contains(char::is_alphabetic) && is_copied(address)).then_some(address.len())
}

/// The pieces that a text attaches with an apostrophe to what are otherwise words by themselves.
pub struct Clitics<'a> {
    /// For pieces such as `l'` and `'s`.
    hosts: FxHashMap<&'a str, Hosts>,
}

/// What a piece was attached to.
#[derive(Default)]
struct Hosts {
    /// Distinct words that also stand alone.
    free: u32,
    /// Occurrences with such words, less those with others.
    balance: i64,
}

impl<'a> Clitics<'a> {
    /// Finds them among the counts of a text's keys.
    pub fn new(counts: &FxHashMap<&'a str, u64>) -> Self {
        let mut hosts = FxHashMap::<_, Hosts>::default();
        for (word, &count) in counts {
            let mut attach = |clitic, host: &str, shortest| {
                let hosts = hosts.entry(clitic).or_default();
                let is_free = host.chars().count() >= shortest && counts.contains_key(host);
                hosts.free += u32::from(is_free);
                hosts.balance += if is_free { count as i64 } else { -(count as i64) };
            };
            if let Some((at, _)) = inner_apostrophes(word).next() {
                attach(&word[..=at], &word[at + 1..], 1);
            }
            // A short first part is a clitic or a syllable more often than a word.
            if let Some((at, _)) = inner_apostrophes(word).next_back() {
                attach(&word[at..], &word[..at], 2);
            }
        }
        Self { hosts }
    }

    /// The tokens of `form`, whose pieces `key` normalises.
    pub fn split<'f>(&self, form: &'f str, key: impl Fn(&str) -> String) -> Vec<&'f str> {
        let support =
            |piece: &str| self.hosts.get(&*key(piece)).filter(|h| h.free >= 2 && h.balance > 0).map(|h| h.free);
        let before = inner_apostrophes(form).next().map(|(at, mark)| at + mark.len());
        let after = inner_apostrophes(form).next_back().map(|(at, _)| at);
        let cuts = [
            before.and_then(|at| Some((support(&form[..at])?, at))),
            after.and_then(|at| Some((support(&form[at..])?, at))),
        ];
        cuts.into_iter().flatten().max().map_or_else(|| vec![form], |(_, at)| vec![&form[..at], &form[at..]])
    }
}

fn inner_apostrophes(word: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    word.match_indices(|c| APOSTROPHES.contains(&c)).filter(|(at, mark)| *at > 0 && at + mark.len() < word.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spaced(line: &str) -> String {
        let mut tokens = Vec::new();
        split(line, &mut tokens);
        tokens.join(" ")
    }

    #[test]
    fn words_stay_whole() {
        for text in
            ["ng'ombe", "ọ̀rọ̀", "می\u{200c}روم", "हिन्दी", "k'ok'", "'yan", "peut-être", "col·lecció", "3,5", "%s"]
        {
            assert_eq!(spaced(&format!("({text}).")), format!("( {text} ) ."));
        }
        assert_eq!(
            spaced("see https://example.org/a?b=c, or a.b@example.org."),
            "see https://example.org/a?b=c , or a.b@example.org ."
        );
    }

    #[test]
    fn paired_apostrophes_are_quotation_marks() {
        assert_eq!(spaced("‘one’ and 'two ng'ombe' or 'three.'"), "‘ one ’ and ' two ng'ombe ' or ' three . '");
    }

    #[test]
    fn an_apostrophe_splits_where_the_text_shows_a_clitic() {
        let words = "l'eau l'air l'été eau air ng'ombe ng'ambo ng'oa oa john's mary's john mary aujourd'hui";
        let clitics = Clitics::new(&words.split(' ').map(|word| (word, 1)).collect());
        let key = |text: &str| text.to_lowercase().replace('’', "'");
        let split = ["L’été", "Ann's", "ng'oa", "aujourd'hui"].map(|form| clitics.split(form, key).join(" "));
        assert_eq!(split, ["L’ été", "Ann 's", "ng'oa", "aujourd'hui"]);
    }
}
