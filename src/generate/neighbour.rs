//! Candidates that are close at hand: the translations of similar known words and their inflections,
//! target words that look like the word, and the word itself.

use super::reason::Reason;
use super::{Generator, Generators, Pool, TargetLanguage};
use crate::numeric::{keep_best, sigmoid};
use crate::search::{FormId, near};
use crate::text::{HYPHEN, Likeness, Symbol, common_prefix, common_suffix, is_digit, string};
use crate::translation::Pair;

/// Forms that are looked at on each side of the word when sorted by start and by ending, and forms that are used.
const REACH: usize = 12;
const NEIGHBOURS: usize = 10;
/// Forms that vouch for the start of a candidate, and for its end.
const WITNESSES: usize = 6;
/// Translations that are inflected, and in how many ways.
const FAMILIES: usize = 5;
const INFLECTIONS: usize = 16;

/// How the closest known word that gave a candidate is related to the word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clues {
    pub closeness: f32,
    /// 2 if it differs in accents alone, 1 if in one edit, else 0.
    pub variant: f32,
    /// For a word that the lexicon's terms teach, the weight of this translation.
    pub taught: f32,
}

/// What the word's place in the lexicon is like.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    /// The longest start that it shares with a known form, and the longest known form that it ends with.
    pub prefix: f32,
    pub head: f32,
    /// Among its neighbours, the weighted share that are their own translation.
    pub copied: f32,
    /// How much it looks like the words that stay unchanged, in log-odds.
    pub copying: f32,
}

struct Neighbour {
    form: FormId,
    closeness: f32,
    variant: f32,
}

fn neighbours(generators: &Generators, word: &[Symbol], pool: &mut Pool) -> Vec<Neighbour> {
    let dictionary = &generators.dictionary;
    let (mut found, len) = (Vec::with_capacity(32), word.len() as f32);
    let (Ok(place) | Err(place)) = dictionary.forms.search(word);
    let ending = dictionary.by_ending.partition_point(|&form| dictionary.form(form).iter().rev().lt(word.iter().rev()));
    let around = |place: usize| place.saturating_sub(REACH)..(place + REACH).min(dictionary.len());
    let by_start = around(place as usize).map(|form| FormId(form as u32));
    let (starts, mut sharers) = (by_start.len(), [Vec::with_capacity(2 * REACH), Vec::with_capacity(2 * REACH)]);
    for (at, form) in by_start.chain(dictionary.by_ending[around(ending)].iter().copied()).enumerate() {
        let other = dictionary.form(form);
        if other != word {
            let prefix = common_prefix(word, other);
            let suffix = common_suffix(&word[prefix..], &other[prefix..]);
            let (side, shared) = if at < starts { (0, prefix) } else { (1, common_suffix(word, other)) };
            sharers[side].push((form, shared as f32 / len));
            pool.surroundings.prefix = pool.surroundings.prefix.max(prefix as f32);
            // Words end alike by chance far more often than they start alike.
            let shared = prefix as f32 + (suffix as f32 - 2.0).max(0.0) * 0.8;
            found.push(Neighbour { form, closeness: 2.0 * shared / (len + other.len() as f32), variant: 0.0 });
        }
    }
    for (sharers, witnesses) in sharers.iter_mut().zip(&mut pool.witnesses) {
        keep_best(sharers, WITNESSES, |sharer| sharer.1);
        for &(form, share) in sharers.iter() {
            witnesses.extend(dictionary.senses(form).iter().take(3).map(|sense| (sense.target, share, sense.salience)));
        }
    }
    // A stem sorts far from the word when many longer forms lie between.
    for (shared, form) in dictionary.trie.prefixes(&word[..word.len() - 1]) {
        found.push(Neighbour {
            form: FormId(form),
            closeness: 2.0 * shared as f32 / (len + shared as f32),
            variant: 0.0,
        });
    }
    if let Some((start, form)) = (1..word.len()).find_map(|start| Some((start, dictionary.find(&word[start..])?))) {
        pool.surroundings.head = len - start as f32;
        found.push(Neighbour { form, closeness: 1.0 - start as f32 / len, variant: 0.0 });
    }
    near(&dictionary.trie, word, if word.len() > 3 { 0 } else { usize::MAX }, |form, edits| {
        if dictionary.form(FormId(form)) != word {
            let closeness = 1.0 - f32::from(edits) * 1.2 / len;
            found.push(Neighbour { form: FormId(form), closeness, variant: f32::from(2 - edits) });
        }
    });
    found.retain(|neighbour| neighbour.closeness >= 0.45);
    found.sort_unstable_by(|a, b| a.form.cmp(&b.form).then(b.closeness.total_cmp(&a.closeness)));
    found.dedup_by(|later, first| {
        let same = later.form == first.form;
        first.variant = first.variant.max(if same { later.variant } else { 0.0 });
        same
    });
    keep_best(&mut found, NEIGHBOURS, |neighbour| neighbour.closeness);
    found
}

pub fn propose(generators: &Generators, word: &[Symbol], pool: &mut Pool) {
    let Generators { dictionary, language, rules, .. } = generators;
    if let Some(form) = dictionary.find(word).filter(|_| !pool.second_opinion) {
        for sense in dictionary.senses(form) {
            let (text, support) = (dictionary.target(sense.target), 0.9 * sense.salience.powi(2));
            let proposal = pool.add(language, text, Generator::Phrase, support, || Reason::Taught(form, sense.target));
            proposal.neighbour.taught = sense.weight;
        }
    }

    let is_inflected = pool.proposals.iter().any(|proposal| proposal.analogy.paths > 0.0);
    let (mut copied, mut all) = (0.0, 0.01);
    for Neighbour { form, closeness, variant } in neighbours(generators, word, pool) {
        for &sense in dictionary.senses(form) {
            let (text, hint) = (dictionary.target(sense.target), closeness.powi(4) * sense.salience);
            all += hint;
            copied += if text == dictionary.form(form) { hint } else { 0.0 };
            pool.hints.push((form, sense.target, hint));
            // A word that lacks only its accents is all but known. One edit away, it is a typo unless a rule fits.
            let support = hint * [0.04, if is_inflected { 0.04 } else { 0.15 }, 0.9][variant as usize];
            let proposal =
                pool.add(language, text, Generator::Neighbour, support, || Reason::Entry(form, sense.target));
            proposal.base.get_or_insert(sense.target);
            proposal.neighbour.closeness = proposal.neighbour.closeness.max(closeness);
            proposal.neighbour.variant = proposal.neighbour.variant.max(variant);
        }
    }
    pool.surroundings.copied = copied / all;
    keep_best(&mut pool.hints, 16, |hint| hint.2);

    let mut text = Vec::new();
    for at in 0..pool.hints.len().min(FAMILIES) {
        let (form, target, hint) = pool.hints[at];
        let base = dictionary.target(target);
        let fitting = rules.inflections().take(INFLECTIONS * 6).filter(|inflection| inflection.split(base).is_some());
        for (inflection, rank) in fitting.take(INFLECTIONS).zip(4..) {
            inflection.apply(base, &mut text);
            if text != base && language.lookup(&text).known == 1 {
                let proposal = pool
                    .add(language, &text, Generator::Family, hint * 0.1 / rank as f32, || Reason::Entry(form, target));
                proposal.base.get_or_insert(target);
            }
        }
    }
}

/// Proposes the target words that are almost the word, or almost one of its best candidates.
pub fn propose_lookalikes(language: &TargetLanguage, word: &[Symbol], pool: &mut Pool) {
    propose_hyphenations(language, word, pool);
    let (likeness, mut found) = (Likeness::new(word), Vec::new());
    near(&language.words, word, if word.len() > 6 { 4 } else { usize::MAX }, |lookalike, _| found.push(lookalike));
    found.sort_unstable();
    found.dedup();
    for text in found.into_iter().map(|lookalike| &language.spellings[lookalike]).filter(|&text| text != word) {
        pool.add(language, text, Generator::Lookalike, 0.01 * likeness.ratio(text).powi(8), || Reason::Lookalike);
    }
}

/// Proposes the best candidates so far with a hyphen put in or taken out, where the target language has that.
fn propose_hyphenations(language: &TargetLanguage, word: &[Symbol], pool: &mut Pool) {
    let mut best: Vec<(u32, f32)> =
        (0..).zip(pool.proposals.iter().map(|proposal| proposal.support.iter().sum())).collect();
    keep_best(&mut best, 3, |candidate| candidate.1);
    let mut variant = Vec::new();
    for (candidate, support) in best {
        let text = pool.texts[candidate].to_vec();
        for at in 2..text.len().saturating_sub(1).min(24) {
            let (gap, rest): (&[Symbol], _) =
                if text[at] == HYPHEN { (&[], &text[at + 1..]) } else { (&[HYPHEN], &text[at..]) };
            variant.clear();
            [&text[..at], gap, rest].iter().for_each(|piece| variant.extend_from_slice(piece));
            let seen = language.lookup(&variant);
            if seen.frequency > 0 || seen.uses > 0 {
                let [word, text, spelled] = [word, &text, &variant].map(string);
                let reason = || Reason::Units(vec![Pair::new(&word, &text), Pair::new(&text, &spelled)]);
                pool.add(language, &variant, Generator::Lookalike, 0.05 * support, reason);
            }
        }
    }
}

/// Proposes the word itself, unless the two languages never write alike.
pub fn propose_copy(generators: &Generators, word: &[Symbol], pool: &mut Pool) {
    let Generators { language, affinity, .. } = generators;
    pool.surroundings.copying = affinity.copying(word);
    if affinity.copy_rate > 0.0
        || word.iter().any(|&symbol| is_digit(symbol) || language.letters.has_seen(symbol.into()))
    {
        let chance = sigmoid(pool.surroundings.copying).min(0.02 + 3.0 * affinity.copy_rate);
        pool.add(language, word, Generator::Copy, chance, || Reason::None);
    }
}
