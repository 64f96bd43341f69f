//! Analogies over tokens: *fracture du pied : fracture de la main = douleur du pied : douleur de la main*.
//!
//! The term is a frame around a filler. Known terms with the same frame (`z`) and with the same filler (`y`)
//! are looked up; where the frame of `y` around the filler of `z` is known too (`x`), the target equation is solved.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashSet;

use super::tokens::{Inventory, Token, split};
use crate::analogy;
use crate::features::features;
use crate::generate::reason::Reason;
use crate::generate::{Generator, Pool, Query};
use crate::numeric::{keep_best, spread};
use crate::search::{Dictionary, FormId};
use crate::store::{Rows, Table, hash, mix, stored};
use crate::translation::Method;

/// The most tokens in a filler, and in a term.
const FILLER: usize = 4;
const LONGEST: usize = 20;
/// Terms looked at for one frame or filler, and equations solved for a term.
const FELLOWS: usize = 16;
const EQUATIONS: usize = 12;

/// A term with a filler marked.
#[derive(Clone, Copy, Pod, Zeroable, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
struct Cut {
    term: u32,
    start: u16,
    end: u16,
}

stored! {
    /// The lexicon's terms, by their frames and fillers.
    #[derive(Default)]
    pub struct Terms {
        tokens: Rows<Token>,
        forms: Vec<FormId>,
        numbers: Table<u32>,
        /// By the fingerprint of a frame or a filler, the row of some cuts that have it.
        rows: Table<u32>,
        cuts: Rows<Cut>,
    }
}

fn fillers(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..=len)
        .flat_map(move |start| (start..=len.min(start + FILLER)).map(move |end| start..end))
        .filter(move |filler| filler.len() < len)
}

fn frame_key(tokens: &[Token], filler: &Range<usize>) -> u64 {
    mix(hash(&tokens[..filler.start]), hash(&tokens[filler.end..]))
}

impl Terms {
    pub fn index(dictionary: &Dictionary, terms: &[FormId], sources: &Inventory) -> Self {
        let numbered = terms.iter().map(|&term| (sources.numbers(&split(dictionary.form(term))), term));
        let (tokens, forms): (Vec<_>, Vec<FormId>) =
            numbered.filter(|(tokens, _)| tokens.len() <= LONGEST && !tokens.contains(&Inventory::UNKNOWN)).unzip();
        let tokens = Rows::from_iter(tokens);
        let mut cuts = Vec::new();
        for (own, term) in tokens.iter().zip(0..) {
            for filler in fillers(own.len()) {
                let cut = |key| (key, Cut { term, start: filler.start as u16, end: filler.end as u16 });
                cuts.push(cut(frame_key(own, &filler)));
                cuts.extend((!filler.is_empty()).then(|| cut(hash(&own[filler.clone()]))));
            }
        }
        cuts.sort_unstable();
        let (alike, mut kept) = (cuts.chunk_by(|a: &(u64, Cut), b| a.0 == b.0), Rows::default());
        let row = |same: &[(u64, Cut)]| (same[0].0, kept.push(spread(same.len(), FELLOWS).map(|at| same[at].1)));
        let rows = Table::new(alike.clone().count(), alike.map(row));
        Self { numbers: tokens.iter().map(hash).zip(0..).collect(), tokens, forms, rows, cuts: kept }
    }

    pub fn is_valid(&self, dictionary: &Dictionary) -> bool {
        let fits = |cut: &Cut| {
            self.tokens.has(cut.term) && cut.start <= cut.end && usize::from(cut.end) <= self.tokens[cut.term].len()
        };
        self.forms.len() == self.tokens.len()
            && self.forms.iter().all(|form| dictionary.forms.has(form.0))
            && self.numbers.all(|term| self.tokens.has(term))
            && self.rows.all(|row| self.cuts.has(row))
            && self.cuts.items().iter().all(fits)
    }

    fn fellows(&self, key: u64) -> impl Iterator<Item = (u32, Range<usize>)> + Clone {
        let cuts = self.rows.get(key).map_or(&[][..], |row| &self.cuts[row]);
        cuts.iter().map(|cut| (cut.term, cut.start.into()..cut.end.into()))
    }

    /// Triples `x`, `y`, `z` that form an analogy with `t`, with the share of `t` that its frame is.
    fn triples(&self, t: &[Token]) -> Vec<([u32; 3], f32)> {
        let (mut triples, mut seen, mut x) = (Vec::new(), FxHashSet::default(), Vec::<Token>::new());
        for filler in fillers(t.len()).filter(|filler| !filler.is_empty()) {
            let same_filler = self.fellows(hash(&t[filler.clone()]));
            for (z, other) in self.fellows(frame_key(t, &filler)) {
                for (y, gap) in same_filler.clone() {
                    x.clear();
                    x.extend(
                        [&self.tokens[y][..gap.start], &self.tokens[z][other.clone()], &self.tokens[y][gap.end..]]
                            .into_iter()
                            .flatten(),
                    );
                    if let Some(x) =
                        self.numbers.get(hash(&x)).filter(|&x| x != y && x != z && seen.insert([x, y.min(z), y.max(z)]))
                    {
                        triples.push(([x, y, z], 1.0 - filler.len() as f32 / t.len() as f32));
                    }
                }
            }
        }
        triples
    }
}

features! {
    pub struct Clues {
        /// The analogies that gave a candidate, and the greatest share of the term that one kept.
        count: f32,
        kept: f32,
    }
}

stored! {
    pub struct TermAnalogies {}
}

impl Generator for TermAnalogies {
    const METHOD: Method = Method::Analogy;
    type Clues = Clues;
    type Buffers = ();

    fn learn(_: &Dictionary) -> Option<Self> {
        Some(Self {})
    }

    fn propose(&self, query: &Query, (): &mut (), pool: &mut Pool) {
        let (dictionary, phrases) = (&query.knowledge.dictionary, &query.knowledge.phrases);
        let Some(tokens) = query.is_term.then(|| split(query.key)).filter(|tokens| tokens.len() <= LONGEST) else {
            return;
        };
        let mut triples = phrases.terms.triples(&phrases.sources.numbers(&tokens));
        keep_best(&mut triples, EQUATIONS * 4, |triple| triple.1);
        let entry = |term: u32| {
            let form = phrases.terms.forms[term as usize];
            (form, dictionary.senses(form)[0].target)
        };
        let triples = triples.into_iter().map(|(terms, kept)| (terms.map(entry), kept));
        let equations =
            triples.map(|(entries, kept)| (entries.map(|entry| split(dictionary.target(entry.1))), entries, kept));
        let solvable = equations.filter(|([x, y, z], ..)| {
            x.len() <= LONGEST && x.iter().all(|token| y.contains(token) || z.contains(token))
        });
        let (joiner, mut text) = (phrases.spacing.joiner(query.key), Vec::new());
        for ([x, y, z], entries, kept) in solvable.take(EQUATIONS) {
            let solutions = analogy::solve(&x, &y, &z, query.deadline).lowest();
            for solution in solutions.take(2).take_while(|solution| solution.degree <= 5) {
                joiner.join(&solution.symbols, &mut text);
                let support = 0.6 * kept / solution.degree.max(1) as f32;
                let clues = &mut pool.add(query, &text, support, || Reason::Terms(entries)).clues.term_analogy;
                *clues = Clues { count: clues.count + 1.0, kept: clues.kept.max(kept) };
            }
        }
    }
}
