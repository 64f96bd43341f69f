//! Marks up the unknown words of a decoder's input line.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::markup::{self, Piece};
use super::offers::{self, Offer, Offers};
use super::phrases::{self, Phrase};
use super::{DecoderCase, KnownWords, Templates};
use crate::context::gapped;
use crate::moses::{SPACES, escape, unescape};
use crate::text::{self, Casing};
use crate::translation::{Question, Status};
use crate::{Error, Options, Result, Translation};

/// The form in which a decoder takes candidates.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, IntoStaticStr, EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    /// Scored candidates for `moses -xml-input inclusive`. The whole line is escaped.
    #[default]
    Moses,
    /// One forced translation in Thot's `phr_pair_annot`. Nothing is escaped.
    Thot,
}

/// How lines are marked up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AnnotateOptions {
    /// The decoder's mark-up.
    pub markup: Markup,
    /// The most translations offered for a word, besides itself.
    pub top: usize,
    /// The case of the decoder's models.
    pub case: DecoderCase,
    /// The power to which probabilities are raised, as Moses gives those of mark-up little weight.
    pub sharpness: f32,
}

impl Default for AnnotateOptions {
    fn default() -> Self {
        Self { markup: Markup::Moses, top: 5, case: DecoderCase::Auto, sharpness: 30.0 }
    }
}

/// Marks up lines for one language pair.
#[derive(Clone)]
pub struct Annotator {
    options: AnnotateOptions,
    source: Casing,
    offers: Offers,
    known: Option<Arc<KnownWords>>,
    templates: Option<Arc<Templates>>,
    rare: u32,
}

/// A token of the input, and what the decoder is offered for it.
struct Token<'a> {
    text: &'a str,
    /// Unescaped, and in the decoder's case.
    word: String,
    /// How many tags come before it.
    tags: usize,
    /// Whether the user's mark-up translates it.
    settled: bool,
    /// `None` if the decoder needs no help with it, or none came in time. Empty if it had best be copied.
    offers: Option<Vec<Offer>>,
    /// Whether it was typed with a capital, and so may be a name.
    has_capital: bool,
}

impl Annotator {
    /// For the languages of two tags.
    pub fn new(source: &str, target: &str, options: AnnotateOptions) -> Result<Self> {
        if !(1..=100).contains(&options.top) {
            return Err(Error::Invalid(format!("top is {}, but must be from 1 to 100", options.top)));
        }
        if !(0.0..=50.0).contains(&options.sharpness) {
            return Err(Error::Invalid(format!("sharpness is {}, but must be from 0 to 50", options.sharpness)));
        }
        let offers = Offers::new(target, options.top);
        Ok(Self { options, source: Casing::new(source), offers, known: None, templates: None, rare: 0 })
    }

    /// Names the words that the decoder knows. Otherwise they are those that the model reports as known.
    pub fn with_known(self, known: impl Into<Arc<KnownWords>>) -> Self {
        Self { known: Some(known.into()), ..self }
    }

    /// Offers Moses the phrases around an unknown word too, and around one that its table counts up to `rare` times.
    /// By default, that number follows from the table's size.
    pub fn with_templates(self, templates: impl Into<Arc<Templates>>, rare: Option<u32>) -> Self {
        let templates = templates.into();
        let (rare, offers) = (rare.unwrap_or_else(|| templates.rare()), self.offers.for_phrases());
        Self { rare, offers, templates: Some(templates), ..self }
    }

    /// `line` as one line that is safe for the decoder, with candidates on the words that it does not know.
    pub fn line(&self, line: &str, translate: impl FnMut(&Question, &Options) -> Translation) -> String {
        let line = line.replace(['\n', '\r'], " ");
        let pieces = markup::pieces(&line);
        let tokens = self.tokens(&line, &pieces, translate);
        let phrases = self.phrases(&tokens);
        let mut phrases = phrases.chunk_by(|a, b| a.span == b.span).peekable();
        let (mut tokens, mut marked) = (tokens.iter().enumerate(), String::new());
        for piece in pieces {
            if let Piece::Verbatim(text) = piece {
                marked += text;
                continue;
            }
            let (at, token) = tokens.next().expect("there is one for each such piece");
            let offers = token.offers.as_deref().unwrap_or_default();
            if self.options.markup == Markup::Thot {
                marked += &markup::thot(&token.word, offers);
                continue;
            }
            let mut written = self.written(token).into_owned();
            if self.templates.is_none() && !offers.is_empty() {
                written = markup::around(&written, sharpened(offers, self.options.sharpness, token.has_capital));
            }
            while let Some(same) = phrases.next_if(|same| same[0].span.start == at) {
                let candidates = same.iter().map(|phrase| (phrase.target.as_str().into(), phrase.markup_probability()));
                match &same[0].span {
                    span if span.len() == 1 => written = markup::around(&written, candidates),
                    span => marked += &markup::spanning(span, candidates),
                }
            }
            marked += &written;
        }
        marked
    }

    /// The phrases of [`Self::line`] as rows of a second phrase table, with a score for each of their features.
    pub fn rows(&self, line: &str, translate: impl FnMut(&Question, &Options) -> Translation) -> String {
        let tokens = self.tokens(line, &markup::pieces(line), translate);
        let row = |Phrase { span, target, features }: Phrase| {
            let source: Vec<_> = tokens[span].iter().map(|token| self.written(token)).collect();
            let scores = features.scores().map(|feature| offers::figure(feature.exp()));
            format!("{} ||| {target} ||| {}\n", source.join(" "), scores.join(" "))
        };
        self.phrases(&tokens).into_iter().map(row).collect()
    }

    /// The `candidate<TAB>log probability` lines that Moses expects of its transliteration script for a token.
    pub fn scores(&self, token: &str, mut translate: impl FnMut(&Question, &Options) -> Translation) -> String {
        let word = unescape(token.trim_matches(SPACES));
        if !self.offers.concerns(&word) {
            return String::new();
        }
        let found = translate(&Question::in_text(&word), &self.offers.options());
        let offers = self.offers.of(&word, &found, self.options.case.lowers(&word));
        offers.iter().map(|offer| format!("{}\t{:.3}\n", escape(&offer.text), offer.probability.ln())).collect()
    }

    fn tokens<'a>(
        &self,
        line: &str,
        pieces: &[Piece<'a>],
        mut translate: impl FnMut(&Question, &Options) -> Translation,
    ) -> Vec<Token<'a>> {
        let (options, mut tags, mut tokens) = (self.offers.options(), 0, Vec::new());
        let (plain, places) = self.plain(pieces);
        let mut places = offers::protected(&plain, places.iter().cloned()).into_iter().zip(places);
        let lower = match (self.options.case, self.known.as_ref().and_then(|known| known.is_lower_case())) {
            (DecoderCase::Auto, Some(lower)) => lower,
            (case, _) => case.lowers(line),
        };
        for &piece in pieces {
            let (text, settled) = match piece {
                Piece::Token { text, settled } => (text, settled),
                Piece::Verbatim(text) => {
                    tags += usize::from(text.starts_with('<'));
                    continue;
                }
            };
            let (is_protected, place) = places.next().expect("there is one for each token");
            let typed = &plain[place.clone()];
            let word = if self.options.case == DecoderCase::Lower { self.source.lower(typed) } else { typed.into() };
            let is_neutral = is_protected || text::is_copied(&word);
            let is_open = !settled && self.is_wanting(&word, is_neutral);
            let question =
                || Question { context: Some(gapped(&plain[..place.start], &plain[place.end..])), ..typed.into() };
            // Most words are the lexicon's own, and their sentence need not be read.
            let is_asked = is_open && !is_neutral && self.offers.concerns(typed);
            let is_listed =
                is_asked && self.known.is_none() && translate(&typed.into(), &options).status == Status::Known;
            let found = (is_asked && !is_listed)
                .then(|| translate(&question(), &options))
                .filter(|found| found.status != Status::Timeout && self.is_of_use(&word, found.status));
            // A number or a path needs no translation, but templates can still place it.
            let is_placed = is_open && is_neutral && !text::is_longer(&word, options.max_characters);
            let offers = found.map(|found| self.offers.of(&word, &found, lower)).or(is_placed.then(Vec::new));
            let has_capital = typed.contains(char::is_uppercase);
            tokens.push(Token { text, word: word.into_owned(), tags, settled, offers, has_capital });
        }
        tokens
    }

    /// A token as its author typed it.
    fn typed<'a>(&self, token: &'a str) -> Cow<'a, str> {
        if self.options.markup == Markup::Moses { unescape(token) } else { token.into() }
    }

    /// The line as its author typed it, and the bytes of each token there.
    fn plain(&self, pieces: &[Piece]) -> (String, Vec<Range<usize>>) {
        let (mut plain, mut places) = (String::new(), Vec::new());
        for piece in pieces {
            if let Piece::Token { text, .. } = piece {
                let start = plain.len();
                plain += &self.typed(text);
                places.push(start..plain.len());
                plain.push(' ');
            }
        }
        (plain, places)
    }

    /// Whether the decoder lacks a word, or has seen too little of one that needs translating.
    fn is_wanting(&self, word: &str, is_neutral: bool) -> bool {
        let is_rare = |table: &Templates| table.source_count(word) <= self.rare as f32 && !is_neutral;
        !self.known.as_ref().is_some_and(|known| known.contains(word))
            || self.rare > 0 && self.templates.as_deref().is_some_and(is_rare)
    }

    fn is_of_use(&self, word: &str, status: Status) -> bool {
        match &self.known {
            None => status != Status::Known,
            // A mere guess must not overrule the decoder's own rows, however few they are.
            Some(known) => status == Status::Known || !known.contains(word),
        }
    }

    /// The phrases for all tokens that have offers, sorted by span. There are none without templates.
    fn phrases(&self, tokens: &[Token]) -> Vec<Phrase> {
        let Some(templates) = &self.templates else { return Vec::new() };
        let words: Vec<&str> = tokens.iter().map(|token| &*token.word).collect();
        let (mut phrases, mut start) = (Vec::new(), 0);
        // No phrase reaches across the user's own mark-up.
        for stretch in tokens.chunk_by(|a, b| a.tags == b.tags && a.settled == b.settled) {
            let reach = start..start + stretch.len();
            for (at, token) in reach.clone().zip(stretch) {
                let Some(offers) = &token.offers else { continue };
                let itself = [Offer::itself(&token.word, 1.0)];
                let offers = if offers.is_empty() { &itself[..] } else { offers };
                phrases.extend(phrases::around(templates, &words, at, reach.clone(), offers));
            }
            start = reach.end;
        }
        phrases.sort_by_key(|phrase| (phrase.span.start, phrase.span.end));
        phrases
    }

    /// A token as Moses must get it.
    fn written<'a>(&self, token: &'a Token) -> Cow<'a, str> {
        let is_bare = self.known.as_ref().is_some_and(|known| known.is_left_unescaped(token.text));
        if is_bare { token.text.into() } else { escape(&token.word) }
    }
}

/// Escaped offers, with their probabilities raised to a power and made to sum to 1. What may be a name keeps its chance.
fn sharpened(offers: &[Offer], power: f32, may_be_name: bool) -> impl Iterator<Item = (Cow<'_, str>, f32)> {
    let weight = move |offer: &Offer| {
        let least = if offer.stays && may_be_name { offer.probability / (1.001 - offer.probability) } else { 0.0 };
        (offer.probability / offers[0].probability).powf(power).max(least)
    };
    let total: f32 = offers.iter().map(weight).sum();
    offers.iter().map(move |offer| (escape(&offer.text), weight(offer) / total))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decoder::offers::tests::inferred;

    fn translate(Question { word, .. }: &Question, _: &Options) -> Translation {
        match &**word {
            "gärtchen" => inferred(&[("Garden", 0.9)]),
            "Gärtchen" => inferred(&[("Garden", 0.9), ("Gärtchen", 0.1)]),
            "d'or" => inferred(&[("a|\"b\" [c]", 0.9)]),
            "a|b" => inferred(&[("guess", 0.9)]),
            "dir\\" => Translation { status: Status::Known, ..inferred(&[("folder", 0.9)]) },
            "das" => Translation { status: Status::Known, ..inferred(&[("the", 1.0)]) },
            _ => Translation::empty(word, Status::Silent),
        }
    }

    /// The marked line without its probabilities.
    fn annotate(line: &str, known: Option<KnownWords>, options: AnnotateOptions) -> String {
        let marked = Annotator { known: known.map(Arc::new), ..Annotator::new("de", "en", options).unwrap() }
            .line(line, translate);
        let mut parts = marked.split(" prob=\"");
        parts.next().into_iter().chain(parts.map(|part| part.split_once('"').unwrap().1)).collect()
    }

    fn plainly(line: &str) -> String {
        annotate(line, None, AnnotateOptions::default())
    }

    #[test]
    fn unknown_words_get_candidates_and_themselves() {
        assert_eq!(plainly("das  gärtchen 42"), r#"das  <oov translation="garden||gärtchen">gärtchen</oov> 42"#);
    }

    #[test]
    fn everything_is_escaped_exactly_once() {
        let expected = r#"<oov translation="a&#124;&quot;b&quot; &#91;c&#93;||d&apos;or">d&apos;or</oov>"#;
        assert_eq!(plainly("d'or"), expected);
        assert_eq!(plainly("d&apos;or"), expected);
        assert_eq!(plainly("a|b < [x] &amp; &\nc"), "a&#124;b &lt; &#91;x&#93; &amp; &amp; c");
        let marked = annotate("dir\\", Some(KnownWords::default()), AnnotateOptions::default());
        assert_eq!(marked, r#"<oov translation="folder||dir\ ">dir\</oov>"#);
    }

    #[test]
    fn what_is_not_language_gets_no_candidates() {
        let annotator = Annotator::new("de", "en", AnnotateOptions::default()).unwrap();
        let line = "/etc/motd --dry-run %(Name)s {{ gärtchen }} touch(1) getName";
        assert_eq!(annotator.line(line, |_, _| inferred(&[("x", 1.0)])), line);
    }

    #[test]
    fn sharpening_leaves_a_name_its_chance() {
        let marked = Annotator::new("de", "en", AnnotateOptions::default()).unwrap().line("Gärtchen", translate);
        assert!(marked.starts_with(r#"<oov translation="Garden||Gärtchen" prob="0.841||0.159""#), "{marked}");
    }

    #[test]
    fn annotating_twice_changes_nothing() {
        let annotator = Annotator::new("de", "en", AnnotateOptions::default()).unwrap();
        let once = annotator.line("<zone> das gärtchen </zone> d'or < dir\\", translate);
        assert_eq!(annotator.line(&once, translate), once);
    }

    #[test]
    fn the_decoders_own_words_decide_what_is_unknown() {
        let known = KnownWords::from_iter(["gärtchen", "d&apos;or"]);
        let marked = annotate("das gärtchen d'or", Some(known), AnnotateOptions::default());
        assert_eq!(marked, r#"<oov translation="the||das">das</oov> gärtchen d&apos;or"#);
    }

    #[test]
    fn candidates_come_in_the_decoders_case() {
        let with = |case| annotate("Gärtchen", None, AnnotateOptions { case, ..Default::default() });
        assert_eq!(with(DecoderCase::Auto), r#"<oov translation="Garden||Gärtchen">Gärtchen</oov>"#);
        assert_eq!(with(DecoderCase::Lower), r#"<oov translation="garden||gärtchen">gärtchen</oov>"#);
    }

    #[test]
    fn thot_gets_one_translation_and_no_entities() {
        let options = AnnotateOptions { markup: Markup::Thot, ..Default::default() };
        let marked = annotate("l' gärtchen", None, options.clone());
        assert_eq!(
            marked,
            "l' <phr_pair_annot><src_segm>gärtchen</src_segm><trg_segm>garden</trg_segm></phr_pair_annot>"
        );
        assert_eq!(annotate(&marked, None, options), marked);
    }
}
