//! Marks up the unknown words of a decoder's input line.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::markup::{self, Piece};
use super::offers::{self, Context, Offer, Offers};
use super::{DecoderCase, KnownWords};
use crate::bitext::{escape, unescape};
use crate::text::Casing;
use crate::translation::Status;
use crate::{Error, Options, Result, Translation};

/// The form in which a decoder takes candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    /// Scored candidates for `moses -xml-input inclusive`. The whole line is escaped.
    #[default]
    Moses,
    /// One forced translation in Thot's `phr_pair_annot`. Nothing is escaped.
    Thot,
}

/// How lines are marked up.
#[derive(Clone, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(default)]
pub struct AnnotateOptions {
    /// The decoder's mark-up.
    pub markup: Markup,
    /// The most translations offered for a word, besides itself.
    #[schema(minimum = 1, maximum = 100, default = 5)]
    pub top: usize,
    /// The case of the decoder's models.
    pub case: DecoderCase,
    /// The power to which probabilities are raised, as Moses gives those of mark-up little weight.
    #[schema(minimum = 0, maximum = 50)]
    pub sharpness: f32,
}

impl Default for AnnotateOptions {
    fn default() -> Self {
        Self { markup: Markup::Moses, top: 5, case: DecoderCase::Auto, sharpness: 30.0 }
    }
}

/// Marks up lines for one language pair.
#[derive(Clone, Debug)]
pub struct Annotator {
    options: AnnotateOptions,
    source: Casing,
    offers: Offers,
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
        Ok(Self { source: Casing::new(source), offers: Offers::new(target, options.top), options })
    }

    /// `line` as one line that is safe for the decoder, with candidates on the words that are not `known`.
    ///
    /// Without `known`, those are the words that `translate` does not report as known.
    pub fn line(
        &self,
        line: &str,
        known: Option<&KnownWords>,
        mut translate: impl FnMut(&str, &Options) -> Translation,
    ) -> String {
        let line = line.replace(['\n', '\r'], " ");
        let pieces = markup::pieces(&line);
        let options = self.offers.options();
        let mut tokens = Vec::new();
        for piece in &pieces {
            if let Piece::Token { text, settled } = *piece {
                let word = if self.options.markup == Markup::Moses { unescape(text) } else { text.into() };
                let is_listed = known.is_some_and(|known| known.contains(&self.in_decoder_case(&word)));
                let translation = (!settled && !is_listed && self.offers.concerns(&word))
                    .then(|| translate(&word, &options))
                    .filter(|translation| known.is_some() || translation.status != Status::Known);
                tokens.push((word, translation));
            }
        }
        let unknown: Vec<_> = tokens.iter().map(|(word, translation)| (&**word, translation.is_some())).collect();
        let mut tokens = tokens.iter().zip(offers::capitals(&unknown));
        let lower = match (self.options.case, known.and_then(KnownWords::is_lower_case)) {
            (DecoderCase::Auto, Some(lower)) => lower,
            (case, _) => case.lowers(&line),
        };
        let write = |piece| -> Cow<str> {
            let text = match piece {
                Piece::Verbatim(text) => return text.into(),
                Piece::Token { text, .. } => text,
            };
            let ((word, translation), capital) = tokens.next().expect("there is one for each token");
            let word = self.in_decoder_case(word);
            let context = Context { capital, lower };
            let offers = translation.as_ref().map_or(Vec::new(), |found| self.offers.of(&word, found, context));
            match self.options.markup {
                Markup::Moses if known.is_some_and(|known| known.is_left_unescaped(text)) => text.into(),
                Markup::Moses => moses(&word, &offers, self.options.sharpness).into(),
                Markup::Thot => thot(&word, &offers).into(),
            }
        };
        pieces.into_iter().map(write).collect()
    }

    /// The `candidate<TAB>log probability` lines that Moses expects of its transliteration script for a token.
    pub fn scores(&self, token: &str, mut translate: impl FnMut(&str, &Options) -> Translation) -> String {
        let word = unescape(token.trim_matches(markup::SPACES));
        if !self.offers.concerns(&word) {
            return String::new();
        }
        let context = Context { capital: 0.0, lower: self.options.case.lowers(&word) };
        let offers = self.offers.of(&word, &translate(&word, &self.offers.options()), context);
        offers.iter().map(|offer| format!("{}\t{:.3}\n", escape(&offer.text), offer.probability.ln())).collect()
    }

    fn in_decoder_case<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.options.case == DecoderCase::Lower { self.source.lower(word) } else { word.into() }
    }
}

fn moses(word: &str, offers: &[Offer], sharpness: f32) -> String {
    let Some(best) = offers.first() else { return escape(word).into() };
    let mut texts = offers.iter().map(|offer| escape(&offer.text)).collect::<Vec<_>>().join("||");
    // Moses would take the closing quote for part of the value, or for the start of another.
    if texts.ends_with(['\\', '=']) {
        texts.push(' ');
    }
    let weights = offers.iter().map(|offer| (offer.probability / best.probability).powf(sharpness));
    let total: f32 = weights.clone().sum();
    let probabilities = weights.map(|weight| offers::figure(weight / total)).collect::<Vec<_>>().join("||");
    format!(r#"<oov translation="{texts}" prob="{probabilities}">{}</oov>"#, escape(word))
}

fn thot(word: &str, offers: &[Offer]) -> String {
    // Thot has no way to escape a bracket.
    let is_safe = |text: &str| !text.contains(['<', '>']);
    match offers.iter().find(|offer| is_safe(&offer.text)) {
        Some(Offer { text, stays: false, .. }) if is_safe(word) => {
            format!("<phr_pair_annot><src_segm>{word}</src_segm><trg_segm>{text}</trg_segm></phr_pair_annot>")
        }
        _ => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decoder::offers::tests::inferred;

    fn translate(word: &str, _: &Options) -> Translation {
        match word {
            "gärtchen" | "Gärtchen" => inferred(&[("Garden", 0.9)]),
            "d'or" => inferred(&[("a|\"b\" [c]", 0.9)]),
            "a|b" => inferred(&[("guess", 0.9)]),
            "dir\\" => Translation { status: Status::Known, ..inferred(&[("folder", 0.9)]) },
            "das" => Translation { status: Status::Known, ..inferred(&[("the", 1.0)]) },
            _ => Translation::empty(word, Status::Silent),
        }
    }

    /// The marked line without its probabilities.
    fn annotate(line: &str, known: Option<&KnownWords>, options: AnnotateOptions) -> String {
        let marked = Annotator::new("de", "en", options).unwrap().line(line, known, translate);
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
        let marked = annotate("dir\\", Some(&KnownWords::default()), AnnotateOptions::default());
        assert_eq!(marked, r#"<oov translation="folder||dir\ ">dir\</oov>"#);
    }

    #[test]
    fn annotating_twice_changes_nothing() {
        let annotator = Annotator::new("de", "en", AnnotateOptions::default()).unwrap();
        let once = annotator.line("<zone> das gärtchen </zone> d'or < dir\\", None, translate);
        assert_eq!(annotator.line(&once, None, translate), once);
    }

    #[test]
    fn the_decoders_own_words_decide_what_is_unknown() {
        let known = KnownWords::from_iter(["gärtchen", "d&apos;or"]);
        let marked = annotate("das gärtchen d'or", Some(&known), AnnotateOptions::default());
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
