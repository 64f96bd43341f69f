//! Rules for composing terms, read off aligned ones (hierarchical phrases, after Chiang).
//!
//! A rule has no gap (`de la main → hand`), one (`anomalie de X → abnormal X morphology`), or one at
//! each end (`X du Y → Y X`). Parts with nothing between them are left to [`Joins`](super::joins::Joins).

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::compounds::is_link;
use super::corpus::{Aligned, Corpus};
use super::costs::Costs;
use super::fillers::{Filler, Fillers};
use super::links::{Links, stem_key};
use super::tokens::{Token, is_balanced};
use crate::align::{SpanPair, consistent_spans};
use crate::numeric::keep_best;
use crate::store::{Rows, Table, hash, mix, stored};
use crate::text::{Symbol, is_digit, is_placeholder};

/// The first and the second gap of a rule.
pub const GAPS: [Token; 2] = [u32::MAX - 20, u32::MAX - 21];
/// The most source tokens that a rule spans, and that it has around one gap unless it spans a whole term.
pub const WIDEST: usize = 12;
const AROUND: usize = 5;
/// The most that it spans in a longer entry, which is a sentence; and that it has between two gaps.
const WIDEST_IN_SENTENCE: usize = 5;
pub const BETWEEN: usize = 3;
/// Translations kept for a source side.
const TRANSLATIONS: usize = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    target: u32,
    direct: f32,
    inverse: f32,
    direct_in_short: f32,
    direct_by_stem: f32,
    /// Inside an entry, and at its start.
    direct_in_place: [f32; 2],
    lexical: Lexical,
    count: f32,
    fillers: [Fillers; 2],
}

impl Rule {
    /// Its `costs` with these in its gaps.
    pub fn filled(&self, mut costs: Costs, fillers: [Option<Filler>; 2]) -> Costs {
        for (seen, filler) in self.fillers.iter().zip(fillers) {
            let [like, unlike] = filler.map_or([0.0; 2], |filler| seen.fit(filler, self.count));
            (costs.like, costs.unlike) = (costs.like + like, costs.unlike + unlike);
        }
        costs
    }

    pub fn costs(&self, is_first: bool) -> Costs {
        let &Self { direct, inverse, direct_in_short, direct_by_stem, lexical, count, .. } = self;
        let (lexical_direct, lexical_inverse, singletons) = (lexical.direct, lexical.inverse, f32::from(count == 1.0));
        Costs {
            direct,
            inverse,
            direct_in_short,
            direct_by_stem,
            direct_in_place: self.direct_in_place[usize::from(is_first)],
            lexical_direct,
            lexical_inverse,
            steps: 1.0,
            singletons,
            ..Costs::default()
        }
    }
}

/// The log-probability of a rule's target words given their source words, and the reverse.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Lexical {
    direct: f32,
    inverse: f32,
}

stored! {
    pub struct Grammar {
        /// By the fingerprint of a source side, its row of rules.
        sides: Table<u32>,
        rules: Rows<Rule>,
        targets: Rows<Token>,
    }
    valid if |all| all.sides.all(|row| all.rules.has(row)) && all.rules.items().iter().all(|rule| all.targets.has(rule.target))
}

/// One sighting of a rule.
struct Sighting {
    /// Fingerprints of its two sides.
    source: u64,
    target: u64,
    /// Where its target side is kept: the batch, and the row in that.
    written: (u32, u32),
    lexical: Lexical,
    /// The share of its entry that it spans, and whether it starts that.
    share: f32,
    is_first: bool,
    fillers: [Filler; 2],
}

impl Grammar {
    pub fn rules(&self, source: &[Token]) -> &[Rule] {
        self.sides.get(hash(source)).map_or(&[], |row| &self.rules[row])
    }

    pub fn target(&self, rule: &Rule) -> &[Token] {
        &self.targets[rule.target]
    }

    pub fn extract(corpus: &Corpus, links: &Links) -> Self {
        let batches = corpus.entries.par_chunks(512).enumerate().map(|(batch, entries)| {
            let mut reader =
                Reader { corpus, links, batch: batch as u32, sightings: Vec::new(), targets: Rows::default() };
            entries.iter().for_each(|entry| reader.read(entry));
            (reader.sightings, reader.targets)
        });
        let (sightings, written): (Vec<_>, Vec<_>) = batches.unzip();
        let mut batches = sightings.into_iter();
        let mut sightings: Vec<Sighting> = Vec::with_capacity(batches.as_slice().iter().map(Vec::len).sum());
        batches.by_ref().for_each(|batch| sightings.extend(batch));
        sightings.par_sort_unstable_by_key(|sighting| (sighting.source, sighting.target, sighting.written));
        let mut target_counts: FxHashMap<u64, f32> = FxHashMap::default();
        sightings.iter().for_each(|sighting| *target_counts.entry(sighting.target).or_default() += 1.0);

        let (mut sides, mut rules, mut targets, mut ways) = (Vec::new(), Rows::default(), Rows::default(), Vec::new());
        let in_short = |sightings: &[Sighting]| sightings.iter().map(|sighting| sighting.share.powi(2)).sum::<f32>();
        let in_place = |sightings: &[Sighting]| {
            let first = sightings.iter().filter(|sighting| sighting.is_first).count();
            [sightings.len() - first, first].map(|count| count as f32)
        };
        let (stems, mut by_stem) = (Vec::from_iter(corpus.targets.texts.iter().map(stem_key)), FxHashMap::default());
        let stems_of = |&Sighting { written: (batch, row), .. }: &Sighting| {
            let stem = |&token: &Token| stems.get(token as usize).copied().unwrap_or(token.into());
            written[batch as usize][row].iter().map(stem).fold(0, mix)
        };
        for side in sightings.chunk_by(|a, b| a.source == b.source) {
            let (all_in_short, all_in_place) = (in_short(side), in_place(side));
            side.iter().for_each(|sighting| *by_stem.entry(stems_of(sighting)).or_insert(0.0) += 1.0);
            ways.extend(side.chunk_by(|a, b| a.target == b.target).map(|same| {
                let count = same.len() as f32;
                let given = |all: f32| ((count - 0.3) / (all + 0.2)).ln();
                let best = |of: fn(&Lexical) -> f32| {
                    same.iter().map(|sighting| of(&sighting.lexical)).fold(f32::MIN, f32::max)
                };
                let rule = Rule {
                    target: 0,
                    direct: given(side.len() as f32),
                    inverse: given(target_counts[&same[0].target]),
                    direct_in_short: (in_short(same) / (all_in_short + 0.05)).ln(),
                    direct_by_stem: ((by_stem[&stems_of(&same[0])] - 0.3f32) / (side.len() as f32 + 0.2)).ln(),
                    direct_in_place: [0, 1].map(|place| {
                        let overall = (count - 0.3) / (side.len() as f32 + 0.2);
                        ((0.8 * in_place(same)[place] + overall) / (all_in_place[place] + 1.0)).ln()
                    }),
                    lexical: Lexical {
                        direct: best(|lexical| lexical.direct),
                        inverse: best(|lexical| lexical.inverse),
                    },
                    count,
                    fillers: [0, 1].map(|gap| {
                        let mut fillers = Fillers::default();
                        same.iter().for_each(|sighting| fillers.add(sighting.fillers[gap]));
                        fillers
                    }),
                };
                (same[0].written, rule)
            }));
            side.iter().for_each(|sighting| _ = by_stem.remove(&stems_of(sighting)));
            keep_best(&mut ways, TRANSLATIONS, |(_, rule)| rule.costs(true).weigh().max(rule.costs(false).weigh()));
            let stored = ways
                .drain(..)
                .map(|((batch, row), rule)| Rule { target: targets.push_slice(&written[batch as usize][row]), ..rule });
            sides.push((side[0].source, rules.push(stored)));
        }
        Self { sides: sides.into_iter().collect(), rules, targets }
    }
}

/// The pairs of spans that translate each other and have a linked token at each end.
pub fn tight_spans(entry: &Aligned, widest: usize) -> Vec<SpanPair> {
    let (mut spans, linked) = (spans(entry, widest), entry.linked());
    spans.retain(|span| is_tight(span, &linked));
    spans
}

fn spans(Aligned { source, target, links, .. }: &Aligned, widest: usize) -> Vec<SpanPair> {
    let mut spans = consistent_spans(links, source.len(), target.len(), 3 * widest);
    spans.retain(|(from, to)| from.len() <= widest && to.len() <= 3 * from.len() + 3);
    spans
}

fn is_tight((from, to): &SpanPair, [sources, targets]: &[Vec<bool>; 2]) -> bool {
    sources[from.start] && sources[from.end - 1] && targets[to.start] && targets[to.end - 1]
}

fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Reads rules off a batch of entries.
struct Reader<'a> {
    corpus: &'a Corpus,
    links: &'a Links,
    batch: u32,
    sightings: Vec<Sighting>,
    targets: Rows<Token>,
}

impl Reader<'_> {
    fn read(&mut self, entry: &Aligned) {
        let (len, linked, costs) = (entry.source.len(), entry.linked(), self.links.token_costs(entry));
        let mut spans = spans(entry, if len <= WIDEST { WIDEST } else { WIDEST_IN_SENTENCE });
        // A badly aligned entry is consistent with nearly every span, and teaches little.
        if spans.len() > 150 {
            spans.retain(|span| is_tight(span, &linked));
        }
        let tight: Vec<&SpanPair> = spans.iter().filter(|span| is_tight(span, &linked)).collect();
        let is_cut_off = |at: usize| is_link(&self.corpus.targets.texts[entry.target[at]]);
        let spans: Vec<&SpanPair> =
            spans.iter().filter(|(_, to)| !is_cut_off(to.start) && !is_cut_off(to.end - 1)).collect();
        let mut sides = <[Vec<Token>; 2]>::default();
        for outer in spans {
            let mut sight = |gaps: &[&SpanPair]| self.sight(entry, &costs, outer, gaps, &mut sides);
            sight(&[]);
            let is_inner = |gap: &&SpanPair| {
                gap.0.len() < outer.0.len() && contains(&outer.0, &gap.0) && contains(&outer.1, &gap.1)
            };
            for gap in tight.iter().copied().filter(is_inner) {
                if outer.0.len() - gap.0.len() <= AROUND || outer.0.len() == len {
                    sight(&[gap]);
                }
                if gap.0.start == outer.0.start {
                    let is_last = |second: &&SpanPair| {
                        second.0.end == outer.0.end && (gap.0.end + 1..=gap.0.end + BETWEEN).contains(&second.0.start)
                    };
                    tight.iter().copied().filter(is_last).filter(is_inner).for_each(|second| sight(&[gap, second]));
                }
            }
        }
    }

    /// Notes the rule that is `outer` less its `gaps`. `costs` are those of each source and each target token.
    fn sight(
        &mut self,
        entry: &Aligned,
        costs: &[Vec<f32>; 2],
        outer: &SpanPair,
        gaps: &[&SpanPair],
        sides: &mut [Vec<Token>; 2],
    ) {
        let [inverse, direct] = [(0, &entry.source), (1, &entry.target)].map(|(side, tokens)| {
            let span = |pair: &SpanPair| if side == 0 { pair.0.clone() } else { pair.1.clone() };
            let mut cost = 0.0;
            sides[side].clear();
            for at in span(outer) {
                match gaps.iter().zip(GAPS).find(|(gap, _)| span(gap).contains(&at)) {
                    Some((gap, mark)) => sides[side].extend((span(gap).start == at).then_some(mark)),
                    None => {
                        cost += costs[side][at];
                        sides[side].push(tokens[at]);
                    }
                }
            }
            cost
        });
        let Corpus { sources, targets, classes: [_, classes], .. } = self.corpus;
        let [read, written] = [(&sides[0], sources), (&sides[1], targets)].map(|(side, inventory)| {
            side.iter().filter(|token| !GAPS.contains(token)).map(|&token| &inventory.texts[token])
        });
        // Brackets and numbers must come through, whatever one entry did with them.
        let is_kept = |text: &[Symbol]| match text.iter().copied().find(|&symbol| is_digit(symbol)) {
            Some(digit) => written.clone().any(|other| other.contains(&digit)),
            None => is_balanced(text.iter().copied()) || written.clone().any(|other| other == text),
        };
        // A rule writes its placeholders in the order in which it reads them.
        if read.clone().all(is_kept) && (entry.keeps_order || read.filter(|text| is_placeholder(text[0])).count() < 2) {
            self.sightings.push(Sighting {
                source: hash(&sides[0]),
                target: hash(&sides[1]),
                written: (self.batch, self.targets.push_slice(&sides[1])),
                lexical: Lexical { direct, inverse },
                is_first: outer.0.start == 0,
                fillers: [0, 1].map(|gap| {
                    let Some((_, held)) = gaps.get(gap) else { return Filler::default() };
                    let [first, last] = [held.start, held.end - 1].map(|at| entry.target[at]);
                    Filler::new((&targets.texts[first], classes.of(first, &[])), classes.of(last, &[]))
                }),
                share: outer.0.len() as f32 / entry.source.len() as f32,
            });
        }
    }
}
