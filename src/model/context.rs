//! Ranks a word's candidates anew for its sentence.
//!
//! A model's confidences hold for words like its lexicon's. The unknown words of running text are far more often names,
//! which must stay as they are, so the chance of that is estimated anew and the translations share what is left.

use super::Model;
use super::infer::rounded;
use crate::context::{Place, Surroundings};
use crate::generate::TargetLanguage;
use crate::numeric::sigmoid;
use crate::text::{self, Case, Likeness, Symbol};
use crate::translation::{Candidate, Method, Question, Status};
use crate::{Deadline, Options, Translation};

/// The log-odds that a word stays, as a line in the log-odds of the model's confidences. See `bench/tune.py`.
const STAY_BIAS: f32 = -0.55;
const STAY_PER_COPY: f32 = 0.96;
const STAY_PER_RIVAL: f32 = -0.06;
/// The chance that a word is a name after all if its best translation is wrong. A lexicon with no names cannot tell.
const UNSUSPECTED: f32 = 0.1;
/// The chance that a word with a capital is a name that stays, however sure the model is of a translation;
/// and if that is a mere guess which has a capital too.
const NAME_IF_KNOWN: f32 = 0.1;
const NAME_IF_GUESSED: f32 = 0.4;
/// The share of the rest that a telling capital adds, if the translation is a common word.
const NAME_PER_CAPITAL: f32 = 0.67;
/// Confidences count as at least this far from 0 and 1, and a copy that the model does not list as this.
const DOUBT: f32 = 0.005;
/// A translation so far is clumsier than the text that the fit was learned from.
const FIT: f32 = 0.3;
/// A guess is a name's own form in the target language if it is this sure and this much like the word, and that
/// language has it so many steps of frequency more often than the word.
const RESPELLED: (f32, f32, u8) = (0.25, 0.7, 8);
/// A lexicon too small to calibrate on understates its guesses about this many times, which would keep them out of a text.
const UNDERSTATED: f32 = 1.6;
/// So many candidates are ranked anew, however few are wanted.
const RANKED: usize = 10;

fn log_odds(confidence: f32) -> f32 {
    let confidence = confidence.clamp(DOUBT, 1.0 - DOUBT);
    (confidence / (1.0 - confidence)).ln()
}

impl Model {
    /// Translates a word, in its sentence if the question has one.
    pub fn answer(&self, question: &Question, options: &Options, deadline: &Deadline) -> Translation {
        self.answer_by(question, options, |word, options| self.translate(word, options, deadline))
    }

    /// The same, with `translate` in place of [`Self::translate`]: its answers depend on no sentence, and can be cached.
    pub fn answer_by(
        &self,
        question: &Question,
        options: &Options,
        translate: impl FnOnce(&str, &Options) -> Translation,
    ) -> Translation {
        let Question { word, context, target_context } = question;
        if !question.has_context() {
            return translate(word, options);
        }
        if [context, target_context]
            .into_iter()
            .flatten()
            .any(|sentence| text::is_longer(sentence, Question::LONGEST_CONTEXT))
        {
            let limit = Question::LONGEST_CONTEXT;
            return Translation::invalid(
                word,
                format!("a context is longer than the limit of {limit} characters; send one sentence"),
            );
        }
        let mut answer = translate(word, &Options { top: options.top.max(RANKED), min_confidence: 0.0, ..*options });
        if matches!(answer.status, Status::Known | Status::Inferred) {
            let [source, target] =
                [context, target_context].map(|sentence| text::clean(sentence.as_deref().unwrap_or_default()));
            let word = text::clean(word);
            self.rank_in(&mut answer, &word, &Place::find(&source, Some(&word)), &Place::find(&target, None));
        }
        answer.trim(options);
        answer
    }

    fn rank_in(&self, answer: &mut Translation, word: &str, source: &Place, target: &Place) {
        let (casings, written) = (&self.casings, source.written.unwrap_or(word));
        let key = casings.target.fold(word);
        let (copies, mut others): (Vec<Candidate>, Vec<Candidate>) = std::mem::take(&mut answer.candidates)
            .into_iter()
            .partition(|candidate| candidate.method == Method::Copy || casings.target.fold(&candidate.text) == key);
        let copy = copies.first().map_or(0.0, |copy| copy.confidence);
        let capital = self.capital(written, source, target);
        let stay = self.chance_to_stay(answer.status, (word, written), copy, others.first(), (source, capital));
        let stay = if self.is_rejected(word, word, &self.overlay()) { 0.0 } else { stay };

        // A word that does not stay may still have none of these translations.
        let listed: f32 = others.iter().map(|other| other.confidence).sum();
        let (mass, highest) =
            ((1.0 - stay) * listed / listed.max(1.0 - copy), others.first().map_or(0.0, |best| best.confidence));
        let is_understated = answer.status == Status::Inferred
            && self.learned.accuracy.on_words.is_none()
            && self.learned.engine.words.allowance == 0.0;
        let mass = if is_understated { (mass * UNDERSTATED).min(0.6).max(mass).min(1.0 - stay) } else { mass };
        let surroundings = Surroundings::new(&self.learned.usage, [source, target], [&casings.source, &casings.target]);
        let fit = |candidate: &mut Candidate| {
            let (fit, variant) = surroundings.fit(&candidate.text);
            candidate.preceded_by =
                variant.zip(target.neighbours()).map(|(variant, [before, _])| match Case::of(before) {
                    Case::Lower => variant.into(),
                    _ => casings.target.capitalise(variant),
                });
            (FIT * fit.clamp(-20.0, 20.0)).exp()
        };
        others.iter_mut().for_each(|other| other.confidence *= fit(other));
        let total: f32 = others.iter().map(|other| other.confidence).sum();
        // Only an entry that was certain can be so still.
        let ceiling = if highest < 1.0 { highest.max(0.99) } else { 1.0 };
        others.iter_mut().for_each(|other| other.confidence = rounded((other.confidence * mass / total).min(ceiling)));

        answer.candidates = others;
        if stay > 0.0 {
            let mut itself =
                copies.into_iter().next().unwrap_or_else(|| Candidate::new(answer.word.trim(), 0.0, Method::Copy));
            if capital > 0.0 && itself.method == Method::Copy && written != word {
                itself.text = written.into();
            }
            fit(&mut itself);
            answer.candidates.push(Candidate { confidence: rounded(stay), ..itself });
        }
        answer.candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    }

    /// What the word's case says, as [`Place::capital`] gives it: in the source or, failing that, in the translation.
    fn capital(&self, written: &str, source: &Place, target: &Place) -> f32 {
        match source.at {
            Some(_) => source.capital(written, |other| self.entries().find(&self.casings.source.fold(other)).is_some()),
            None => target.capital(written, |other| self.is_target_word(other) && !self.has_own_capital(other, "a")),
        }
    }

    /// The chance that a word, as it was asked and as its sentence has it, stays untranslated.
    fn chance_to_stay(
        &self,
        status: Status,
        (word, written): (&str, &str),
        copy: f32,
        rival: Option<&Candidate>,
        (place, capital): (&Place, f32),
    ) -> f32 {
        let Some(Candidate { text, confidence: rival, .. }) = rival else { return copy };
        if written.contains(char::is_uppercase) && status != Status::Known && self.is_respelling(word, text, *rival) {
            return copy.max(NAME_IF_KNOWN);
        }
        // A small letter rules out a name, but not a command or a loanword that the model itself would copy.
        let capital = if copy >= *rival { capital.max(0.0) } else { capital };
        let evidence = self.learned.usage.staying(place, capital, &self.casings.source);
        let odds = STAY_BIAS + STAY_PER_COPY * log_odds(copy) + STAY_PER_RIVAL * log_odds(*rival) + evidence;
        let stay = 1.0 - (1.0 - UNSUSPECTED * (1.0 - rival)) * sigmoid(-odds);
        if !written.contains(char::is_uppercase) {
            return if copy == 0.0 && stay < DOUBT { 0.0 } else { stay };
        }
        // `Baker` has a capital only because `Boulanger` has. `Germany` has its own, and `vanities` for `Eitelkeiten` none.
        let keeps_capital =
            text.starts_with(char::is_uppercase) || word != written && self.has_own_capital(text, written);
        let borrows_capital = keeps_capital && !self.has_own_capital(text, &self.casings.source.lower(written));
        let anywhere = if keeps_capital && status != Status::Known { NAME_IF_GUESSED } else { NAME_IF_KNOWN };
        let telling = if borrows_capital { capital.max(0.0) } else { 0.0 };
        stay.max(anywhere + (1.0 - anywhere) * NAME_PER_CAPITAL * telling)
    }

    /// Whether a guess looks like *Philadelphia* for *Philadelphie*, and not like *Samb* for *Samba*.
    fn is_respelling(&self, word: &str, guess: &str, confidence: f32) -> bool {
        let (sure, alike, commoner) = RESPELLED;
        let [word, guess] = [word, guess].map(|text| text::symbols(&self.casings.target.fold(text)));
        let frequency =
            |key: &[Symbol]| self.languages().map(|language| language.lookup(key).frequency).max().unwrap_or(0);
        confidence >= sure
            && Likeness::new(&word).ratio(&guess) >= alike
            && frequency(&guess) >= frequency(&word).saturating_add(commoner)
    }

    fn languages(&self) -> impl Iterator<Item = &TargetLanguage> {
        [&self.learned.engine].into_iter().chain(&self.learned.general).map(|engine| &engine.knowledge.language)
    }

    /// Whether `translation` starts with a capital where it translates `word`.
    fn has_own_capital(&self, translation: &str, word: &str) -> bool {
        let key = self.casings.target.fold(translation);
        self.learned.capitals.restore(&self.casings, word, key, || None).starts_with(char::is_uppercase)
    }

    /// Whether the model has met `word` in the target language: in a translation, the vocabulary or running text.
    pub fn is_target_word(&self, word: &str) -> bool {
        let key = self.casings.target.key(word);
        self.learned.usage.has_target(&key)
            || self.languages().any(|language| language.lookup(&text::symbols(&key)).known == 1)
    }
}
