//! Learns parts, links and joins from the entries whose translation is made of their parts' translations.
//!
//! The first round takes entries where both parts' translations are found. The second also takes those
//! where one is, and the rest of the translation then teaches the other part, even one that is no word.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Choice, Compounds, JOINS, Parts, Rendering};
use crate::search::{Dictionary, FormId};
use crate::store::{Rows, Trie, keep_best};
use crate::text::{HYPHEN, SPACE, Symbol, is_separator};

/// The most forms that are analysed, and the most renderings kept for a part.
const FORMS: usize = 400_000;
const RENDERINGS: usize = 14;
/// The longest text between two translations, and the longest link.
const LONGEST_JOIN: usize = 8;
const LONGEST_LINK: usize = 2;

type Text<'a> = &'a [Symbol];

/// An entry taken apart.
#[derive(Clone, Copy)]
struct Analysis<'a> {
    /// The modifier and the head, and their translations.
    parts: [Text<'a>; 2],
    renderings: [Text<'a>; 2],
    /// Whether the head's translation comes first, and what stands between.
    join: (bool, Text<'a>),
    weight: f32,
}

impl Compounds {
    pub fn learn(dictionary: &Dictionary) -> Self {
        let mut compounds = Self::from_analyses(dictionary, &[], 0.0);
        // Any short link is possible until some have been seen.
        let mut letters = dictionary.forms.items().iter().take(100_000).copied().collect::<Vec<_>>();
        letters.sort_unstable();
        let mut letters: Vec<_> = letters.chunk_by(|a, b| a == b).collect();
        keep_best(&mut letters, 10, |same| same.len() as f32);
        let short = letters.iter().flat_map(|a| letters.iter().map(|b| vec![a[0], b[0]]).chain([vec![a[0]]]));
        for link in short.filter(|link| !link.iter().copied().any(is_separator)) {
            compounds.links.push(link);
            compounds.link_weights.push(0.1);
        }

        for (round, forms) in [FORMS / 4, FORMS].into_iter().enumerate() {
            let forms: Vec<FormId> = dictionary.sample(forms).collect();
            let analyse_all = |forms: &[FormId]| {
                let (mut choices, mut analyses, mut found) = (Default::default(), Vec::new(), 0);
                for &form in forms {
                    let before = analyses.len();
                    compounds.analyse(dictionary, form, round > 0, &mut choices, &mut analyses);
                    found += usize::from(analyses.len() > before);
                }
                (analyses, found)
            };
            let (analyses, found): (Vec<_>, Vec<usize>) = forms.par_chunks(2048).map(analyse_all).unzip();
            let rate = found.iter().sum::<usize>() as f32 / forms.len().max(1) as f32;
            compounds = Self::from_analyses(dictionary, &analyses.concat(), rate);
        }
        compounds
    }

    /// Appends the analyses of a form's translations; with `loosely`, also those that find only one part.
    fn analyse<'a: 'c, 'c>(
        &'c self,
        dictionary: &'a Dictionary,
        form: FormId,
        loosely: bool,
        [modifiers, heads]: &mut [Vec<Choice<'c>>; 2],
        out: &mut Vec<Analysis<'a>>,
    ) {
        let word = dictionary.form(form);
        let shortest = (self.telling_length / 2.0).round().max(1.0) as usize;
        if word.len() < 2 * shortest || word.len() > 60 || dictionary.translations(form).all(|target| target == word) {
            return;
        }
        modifiers.clear();
        heads.clear();
        self.modifiers_at(dictionary, word, modifiers);
        modifiers.retain(|modifier| (shortest..=word.len() - shortest).contains(&modifier.len));
        (shortest..=word.len() - shortest).for_each(|split| self.heads_at(dictionary, &word[split..], heads));

        for sense in dictionary.senses(form).iter().filter(|sense| dictionary.target(sense.target) != word) {
            let (target, before) = (dictionary.target(sense.target), out.len());
            let analysis = |split: usize, swapped: bool, first: usize, last: usize, weight: f32| {
                let (first, rest) = target.split_at(first);
                let (between, last) = rest.split_at(rest.len() - last);
                let renderings = if swapped { [last, first] } else { [first, last] };
                Analysis {
                    parts: word.split_at(split).into(),
                    renderings,
                    join: (swapped, between),
                    weight: weight * sense.salience.sqrt(),
                }
            };
            let at_start = |choice: &&Choice| choice.text.len() < target.len() && target.starts_with(choice.text);
            let at_end = |choice: &&Choice| choice.text.len() < target.len() && target.ends_with(choice.text);
            for (swapped, firsts, lasts) in [(false, &*modifiers, &*heads), (true, &*heads, &*modifiers)] {
                for first in firsts.iter().filter(at_start) {
                    for last in lasts.iter().filter(|last| first.len + last.len == word.len()).filter(at_end) {
                        let Some(between) = target.get(first.text.len()..target.len() - last.text.len()) else {
                            continue;
                        };
                        let is_join = between.len() <= LONGEST_JOIN
                            && between.first().into_iter().chain(between.last()).all(|&s| is_separator(s));
                        let split = if swapped { last.len } else { first.len };
                        if is_join && out[before..].iter().all(|found| found.parts[0].len() != split) {
                            out.push(analysis(split, swapped, first.text.len(), last.text.len(), 1.0));
                        }
                    }
                }
            }
            if !loosely || out.len() > before {
                continue;
            }

            let mut best: Option<(f32, Analysis)> = None;
            for ((between, &swap), &share) in self.joins.iter().zip(&self.swaps).zip(&self.join_shares) {
                let swapped = swap == 1;
                if share < 0.1 && (swapped || between.len() > 1) {
                    continue;
                }
                for (is_head, found, others) in [(false, &*modifiers, &*heads), (true, &*heads, &*modifiers)] {
                    let is_first = is_head == swapped;
                    for choice in found.iter().filter(|choice| if is_first { at_start(choice) } else { at_end(choice) })
                    {
                        let Some(rest) =
                            target.len().checked_sub(choice.text.len() + between.len()).filter(|&rest| rest > 0)
                        else {
                            continue;
                        };
                        let (first, last) =
                            if is_first { (choice.text.len(), rest) } else { (rest, choice.text.len()) };
                        let is_closed_too_soon = between.is_empty()
                            && (choice.text.len() <= shortest
                                || is_separator(target[first])
                                || is_separator(target[first - 1]));
                        // A long part is not translated by an ending, as *maschinen* would be in Fräsmaschinen, cutters.
                        let is_out_of_scale = between.is_empty() && word.len() - choice.len > 3 * rest + 1;
                        if !target[first..].starts_with(between) || is_closed_too_soon || is_out_of_scale {
                            continue;
                        }
                        let is_other_known = others.iter().any(|other| other.len + choice.len == word.len());
                        let score = f32::from(is_other_known) * 2.0
                            + between.len().min(2) as f32
                            + choice.probability
                            + choice.len as f32 * 0.1;
                        if best.is_none_or(|best| score > best.0) {
                            let split = if is_head { word.len() - choice.len } else { choice.len };
                            best = Some((
                                score,
                                analysis(split, swapped, first, last, if is_other_known { 0.7 } else { 0.5 }),
                            ));
                        }
                    }
                }
            }
            out.extend(best.map(|best| best.1));
        }
    }

    fn from_analyses(dictionary: &Dictionary, analyses: &[Analysis], rate: f32) -> Self {
        // Before any evidence, translations are joined in order, by a space, a hyphen or nothing.
        let usual: [((bool, Text), f32); 3] =
            [((false, &[SPACE]), 1.0), ((false, &[HYPHEN]), 0.2), ((false, &[]), 0.2)];
        let joins = commonest(analyses.iter().map(|analysis| (analysis.join, analysis.weight)).chain(usual), JOINS);
        let all_joins: f32 = joins.iter().map(|join| join.1).sum();
        let numbered: Vec<_> = analyses
            .iter()
            .filter_map(|found| Some((found, joins.iter().position(|join| join.0 == found.join)?)))
            .collect();

        let links = analyses.iter().filter_map(|Analysis { parts: [modifier, _], renderings, .. }| {
            let translates = |len| {
                dictionary
                    .find(&modifier[..len])
                    .is_some_and(|form| dictionary.translations(form).any(|t| t == renderings[0]))
            };
            let len =
                (modifier.len().saturating_sub(LONGEST_LINK)..=modifier.len()).rev().find(|&len| translates(len))?;
            Some((&modifier[len..], 1.0))
        });
        let free: [Text; 3] = [&[], &[HYPHEN], &[SPACE]];
        let mut links = commonest(links.filter(|link| !free[1..].contains(&link.0)), 8);
        let most = links.first().map_or(1.0, |link| link.1);
        links.retain(|link| !link.0.is_empty() && link.1 > most / 200.0);
        let links: Vec<(Text, f32)> = free.map(|link| (link, most)).into_iter().chain(links).collect();

        let [modifiers, heads] = [0, 1].map(|role| Parts::count(&numbered, role));
        Self {
            modifiers,
            heads,
            links: links.iter().map(|link| link.0).collect(),
            link_weights: links.iter().map(|link| (link.1 / most).sqrt()).collect(),
            joins: joins.iter().map(|join| join.0.1).collect(),
            swaps: joins.iter().map(|join| join.0.0.into()).collect(),
            join_shares: joins.iter().map(|join| join.1 / all_joins).collect(),
            rate,
            telling_length: Self::telling_length(dictionary),
        }
    }
}

/// The `most` items of greatest summed weight.
fn commonest<T: Copy + Ord + std::hash::Hash>(items: impl Iterator<Item = (T, f32)>, most: usize) -> Vec<(T, f32)> {
    let mut weights: FxHashMap<T, f32> = FxHashMap::default();
    items.for_each(|(item, weight)| *weights.entry(item).or_default() += weight);
    let mut weights: Vec<_> = weights.into_iter().collect();
    weights.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    weights.truncate(most);
    weights
}

impl Parts {
    /// Counts the parts in one `role`, from analyses with the number of their join.
    fn count(analyses: &[(&Analysis, usize)], role: usize) -> Self {
        let mut uses: Vec<_> = analyses
            .iter()
            .map(|(found, join)| (found.parts[role], found.renderings[role], *join, found.weight))
            .collect();
        uses.par_sort_by_key(|&(part, rendering, ..)| (part, rendering));
        let (mut parts, mut renderings, mut totals, mut texts) =
            (Rows::default(), Rows::default(), Vec::new(), Rows::default());
        for part in uses.chunk_by(|a, b| a.0 == b.0) {
            let weight = |uses: &[(Text, Text, usize, f32)]| uses.iter().map(|used| used.3).sum::<f32>();
            let mut ways: Vec<_> = part.chunk_by(|a, b| a.1 == b.1).map(|same| (same, weight(same))).collect();
            keep_best(&mut ways, RENDERINGS, |way| way.1);
            parts.push_slice(part[0].0);
            totals.push(weight(part));
            renderings.push(ways.into_iter().map(|(same, count)| {
                let uses = |join| same.iter().filter(|used| used.2 == join).count() * 255 / same.len().max(255);
                Rendering {
                    text: texts.push_slice(same[0].1),
                    count,
                    joins: std::array::from_fn(|join| uses(join) as u8),
                }
            }));
        }
        Self { trie: Trie::new(&parts), renderings, totals, texts }
    }
}
