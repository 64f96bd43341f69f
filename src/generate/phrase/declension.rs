//! Which form of a target word suits its source word's place and its own neighbours (after Chahuneau and others, 2013).
//!
//! Every link of the aligned terms is an example: the form that was written is right, and the word's other forms are not.
//! An ending alone often fits two cases, so it counts too where else a form was seen: *kosza* only ever follows *do*.
//! And a noun shows its gender by what has come before it: *der Termin* and *neuer Termin* call for *einen*, not *eine*.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::classes::Kind;
use super::corpus::Corpus;
use super::inflection::Inflections;
use super::tokens::{Token, packed_ending};
use crate::logistic::Logistic;
use crate::numeric::{spread, tally};
use crate::store::{Rows, hash, mix, stored};
use crate::text::Symbol;

/// The other forms that a word is told from, and the most entries that are learned from.
const RIVALS: usize = 6;
const ENTRIES: usize = 8_000;
const EPOCHS: usize = 3;
/// What is compared of all that has come before a neighbour.
const LEADERS: usize = 4;
/// The other places of a form that are compared with this one.
const SIGHTINGS: usize = 3;

/// A token's fingerprints. The default stands for an end of the text.
#[derive(Clone, Copy, Default)]
pub struct Form {
    pub whole: u64,
    /// Its last one, two and three symbols.
    pub endings: [u64; 3],
    /// Its last two, or all of a short token.
    pub shape: u64,
    /// All of a short token, which may govern the next; longer ones are all alike.
    kind: u64,
    class: u32,
    token: Option<Token>,
}

impl Form {
    pub fn of(token: &[Symbol]) -> Self {
        let (whole, endings) = (hash(token), from_fn(|len| packed_ending(token, len + 1)));
        Self {
            whole,
            endings,
            shape: if token.len() <= 3 { whole } else { endings[1] },
            kind: if token.len() <= 3 { whole } else { 1 },
            class: 0,
            token: None,
        }
    }

    pub(super) fn classed(text: &[Symbol], token: Token, kind: Kind) -> Self {
        Self { class: kind.class + 1, token: Some(token), ..Self::of(text) }
    }

    fn is_short(self) -> bool {
        self.kind != 1
    }

    /// What it tells of the token after it.
    fn lead(self) -> u32 {
        (if self.is_short() { self.shape } else { self.endings[0] }) as u32
    }
}

/// A target token's place, coarsely: what comes before it, what is around its source word, and how that ends.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Place {
    before: u32,
    around: u32,
    ending: u32,
}

/// A [lead](Form::lead) that has come before a token, and how often.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Leader {
    lead: u32,
    count: u32,
}

/// By target token, the commonest first.
fn leaders(corpus: &Corpus, forms: &[Form]) -> Rows<Leader> {
    let mut seen = Vec::new();
    for entry in &corpus.entries {
        let words = entry.head_tokens(&corpus.targets);
        seen.extend(words.windows(2).map(|two| ((two[1], forms[two[0] as usize].lead()), 1)));
    }
    let mut seen = tally(seen);
    seen.retain(|&((token, _), _)| !forms[token as usize].is_short());
    seen.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let leaders = seen.iter().map(|&((token, lead), count)| (token, Leader { lead, count: count as u32 }));
    Rows::grouped(forms.len(), leaders)
}

/// All that bears on the form of a target token.
struct Setting {
    parts: Vec<u64>,
    place: Place,
}

/// For the target token at `to`, which translates the source token at `from`. `is_counted` says that the `leaders`
/// were counted in this very text, among others.
fn setting(
    (source, from): (&[Form], usize),
    (target, to): (&[Form], usize),
    leaders: &Rows<Leader>,
    is_counted: bool,
) -> Setting {
    let beside =
        |forms: &[Form], at: usize, step: isize| forms.get(at.wrapping_add_signed(step)).copied().unwrap_or_default();
    let (own, before, after) = (source[from], beside(target, to, -1), beside(target, to, 1));
    let place = u64::from(from == 0) + 2 * u64::from(from + 1 == source.len()) + 4 * u64::from(to == 0);
    let parts = [
        (place, 0),
        (place, own.endings[0]),
        (u64::from(to == 0), own.endings[2]),
        (own.whole, u64::from(to == 0)),
        (beside(source, from, -1).whole, 0),
        (source[0].whole, to.min(2) as u64),
        (before.shape, 0),
        (before.endings[0], own.endings[0]),
        (before.whole, 0),
        (after.endings[0], u64::from(to == 0)),
        (after.whole, 0),
        (before.class.into(), 0),
        (after.class.into(), u64::from(to == 0)),
        (after.endings[2], u64::from(to == 0)),
        (if to > 1 { target[0].whole } else { 0 }, u64::from(to + 1 == target.len())),
    ];
    let around = mix(beside(source, from, -1).kind, u64::from(beside(source, from, 1).kind == 1));
    let place = Place { before: before.kind as u32, around: around as u32, ending: own.endings[0] as u32 };
    let mut all = Vec::with_capacity(parts.len() + 6 * LEADERS);
    all.extend(parts.into_iter().zip(0..).map(|((a, b), kind)| mix(mix(kind, a), b)));
    for (step, kind) in [(1, 200), (2, 201), (-1, 202)] {
        let Some(neighbour) = beside(target, to, step).token.filter(|&token| leaders.has(token)) else { continue };
        let here = beside(target, to, step - 1).lead();
        let elsewhere = leaders[neighbour].iter().filter(|one| !is_counted || one.count > 1 || one.lead != here);
        for lead in elsewhere.take(LEADERS).map(|one| mix(kind, one.lead.into())) {
            all.push(lead);
            all.extend((step > 0).then(|| mix(lead, before.kind)));
        }
    }
    Setting { parts: all, place }
}

/// Fills `found` with the features of a form in a setting, given the `others` in which it was seen.
fn features(Setting { parts, place }: &Setting, form: Form, others: &[Place], found: &mut Vec<u64>) {
    found.clear();
    found.extend(parts.iter().flat_map(|&part| [mix(part, form.endings[0]), mix(part, form.endings[1])]));
    // A long ending shows the paradigm, but is too rare to go with the finer parts of the setting.
    found.extend([0, 1, 6].map(|at| mix(parts[at], form.endings[2])));
    found.push(mix(parts[0], form.whole));
    let both = |kind: u64, here: u32, there: u32| mix(kind, u64::from(here) << 32 | u64::from(there));
    let has = |is_like: &dyn Fn(&Place) -> bool| u32::from(others.iter().any(is_like));
    let likeness = has(&|other| other.before == place.before)
        + has(&|other| other.before == place.before && other.ending == place.ending);
    found.push(both(100, place.before.min(2), likeness + 4 * others.len() as u32));
    for other in others.iter().cycle().take(SIGHTINGS) {
        let before = both(101, place.before, other.before);
        let endings = both(102, place.ending, other.ending);
        found.extend([
            before,
            endings,
            both(103, place.around, other.around),
            mix(before, form.endings[0]),
            mix(before, endings),
        ]);
    }
}

stored! {
    pub struct Declension {
        model: Logistic,
        /// By target token, a few of its places, with one to spare for training.
        places: Rows<Place>,
        leaders: Rows<Leader>,
    }
}

impl Declension {
    pub fn learn(corpus @ Corpus { sources, targets, entries, classes }: &Corpus, inflections: &Inflections) -> Self {
        let [source_forms, target_forms] = [(sources, &classes[0]), (targets, &classes[1])].map(|(all, classes)| {
            all.texts
                .iter()
                .zip(0..)
                .map(|(text, token)| Form::classed(text, token, classes.of(token, text)))
                .collect::<Vec<_>>()
        });
        let (leaders, mut examples) = (leaders(corpus, &target_forms), Vec::new());
        for entry in spread(entries.len(), ENTRIES).map(|at| &entries[at]) {
            let source: Vec<Form> = entry.source.iter().map(|&token| source_forms[token as usize]).collect();
            let words: Vec<usize> = entry.heads(targets).collect();
            let target: Vec<Form> = words.iter().map(|&at| target_forms[entry.target[at] as usize]).collect();
            for (to, &at) in words.iter().enumerate() {
                let link = entry.links.iter().find(|link| link.target as usize == at);
                let setting = link.map(|link| setting((&source, link.source.into()), (&target, to), &leaders, true));
                examples.extend(setting.map(|setting| (setting, entry.target[at], None)));
            }
        }
        fastrand::Rng::with_seed(1).shuffle(&mut examples);
        let mut seen = vec![Vec::new(); targets.texts.len()];
        for (setting, token, own) in &mut examples {
            let places = &mut seen[*token as usize];
            if places.len() <= SIGHTINGS {
                *own = Some(places.len());
                places.push(setting.place);
            }
        }
        let realness = |form: &[Symbol]| if targets.find(form).is_some() { 1.0 } else { 0.2 };
        let rivals_of = |text: &[Symbol]| {
            let forms = inflections.forms(text, RIVALS, realness);
            forms.iter().map(|(form, _)| Form { token: targets.find(form), ..Form::of(form) }).collect::<Vec<_>>()
        };
        let rivals: Vec<_> = targets.texts.iter().map(rivals_of).collect();
        examples.retain(|&(_, token, _)| !rivals[token as usize].is_empty());

        let mut learned = Self { model: Logistic::new(examples.len()), places: seen.iter().collect(), leaders };
        let (mut squares, mut found, mut others) = (learned.model.squares(), Vec::new(), Vec::new());
        let mut alternatives = Rows::default();
        for (setting, token, own) in examples.iter().cycle().take(EPOCHS * examples.len()) {
            // A form's own place must not vouch for it.
            others.clone_from(&seen[*token as usize]);
            own.map(|own| others.swap_remove(own));
            others.truncate(SIGHTINGS);
            features(setting, target_forms[*token as usize], &others, &mut found);
            alternatives.clear();
            alternatives.push_slice(&found);
            for &rival in &rivals[*token as usize] {
                features(setting, rival, learned.places_of(rival), &mut found);
                alternatives.push_slice(&found);
            }
            learned.model.train_to_choose(&mut squares, &alternatives);
        }
        learned
    }

    fn places_of(&self, form: Form) -> &[Place] {
        let places = form.token.filter(|&token| self.places.has(token)).map_or(&[][..], |token| &self.places[token]);
        &places[..places.len().min(SIGHTINGS)]
    }

    /// The log-odds that the token at `to` in the target has the right form, if it translates that place in the `source`.
    pub fn score(&self, source: (&[Form], usize), (target, to): (&[Form], usize), found: &mut Vec<u64>) -> f32 {
        features(&setting(source, (target, to), &self.leaders, false), target[to], self.places_of(target[to]), found);
        self.model.score(found.iter().copied())
    }
}
