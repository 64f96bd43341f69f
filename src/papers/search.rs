//! The three searches for `x : y = z : t`, which differ in the forms that they try as `x`.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use rapidfuzz::distance::levenshtein;
use rustc_hash::FxHashMap;

use super::Search;
use super::forms::{Forms, Rank};
use super::tree_count::TreeCount;
use crate::analogy;

/// How many 3-grams span the space, and how many forms are taken from it, in the 2012 talk.
const SAMPLE: usize = 1000;
/// Bounds memory where nearly every triple is an analogy, as among runs of one letter.
const MAX_ANALOGIES: usize = 1 << 20;

pub(super) struct Searcher {
    search: Search,
    radii: [usize; 2],
    tree: TreeCount,
    trigrams: Option<Trigrams>,
}

impl Searcher {
    pub fn new(forms: &Forms, search: Search, radii: [usize; 2]) -> Self {
        let trigrams = (search == Search::SampTc).then(|| Trigrams::new(forms));
        Self { search, radii, tree: TreeCount::new(forms, forms.ids()), trigrams }
    }

    /// The analogies of `t`, and whether the search was cut short.
    /// `x : z = y : t` is the same analogy as `x : y = z : t`, so only one of the two is listed.
    pub fn analogies(&self, forms: &Forms, t: &[Rank], stop: &dyn Fn() -> bool) -> (Vec<[u32; 3]>, bool) {
        let sample = match &self.trigrams {
            Some(trigrams) => Some(trigrams.closest(t)),
            None => (self.search == Search::Neighbours).then(|| forms.near(t, self.radii[0], false)),
        };
        let firsts = sample.map(|ids| TreeCount::new(forms, ids.into_iter()));
        let is_near = |a: &[Rank], b: &[Rank]| {
            self.search != Search::Neighbours
                || levenshtein::distance(a.iter().copied(), b.iter().copied()) <= self.radii[1]
        };
        let (mut found, mut checked) = (Vec::new(), 0u32);
        let outcome = self.tree.triples(firsts.as_ref().unwrap_or(&self.tree), t, stop, &mut |[xs, ys, zs]| {
            for (&x, (place, &y)) in xs.iter().flat_map(|x| ys.iter().enumerate().map(move |y| (x, y))) {
                for &z in if std::ptr::eq(ys, zs) { &zs[place..] } else { zs } {
                    let [a, b, c] = [x, y, z].map(|id| forms.get(id));
                    // `degree` starts with the test of the first and last symbols.
                    if analogy::degree(a, b, c, t).is_some() && (is_near(a, b) || is_near(a, c)) {
                        found.push([x, y, z]);
                    }
                    checked = checked.wrapping_add(1);
                    if found.len() == MAX_ANALOGIES || checked.is_multiple_of(64) && stop() {
                        return ControlFlow::Break(());
                    }
                }
            }
            ControlFlow::Continue(())
        });
        (found, outcome.is_break())
    }
}

/// Forms as binary vectors over the commonest character 3-grams.
struct Trigrams {
    holders: FxHashMap<[Rank; 3], Vec<u32>>,
    /// How many of the 3-grams each form has.
    sizes: Vec<u32>,
}

impl Trigrams {
    fn new(forms: &Forms) -> Self {
        let mut holders = FxHashMap::<_, Vec<u32>>::default();
        for id in forms.ids() {
            trigrams(forms.get(id)).into_iter().for_each(|trigram| holders.entry(trigram).or_default().push(id));
        }
        let mut holders: Vec<_> = holders.into_iter().collect();
        holders.sort_unstable_by_key(|(trigram, ids)| (Reverse(ids.len()), *trigram));
        holders.truncate(SAMPLE);
        let mut sizes = vec![0; forms.ids().len()];
        holders.iter().flat_map(|holder| &holder.1).for_each(|&id| sizes[id as usize] += 1);
        Self { holders: holders.into_iter().collect(), sizes }
    }

    /// The closest forms by cosine.
    fn closest(&self, t: &[Rank]) -> Vec<u32> {
        let mut shared = vec![0u32; self.sizes.len()];
        trigrams(t)
            .iter()
            .filter_map(|trigram| self.holders.get(trigram))
            .flatten()
            .for_each(|&id| shared[id as usize] += 1);
        // The square of the cosine, less the factor that all forms share.
        let closeness = |id: u32| f64::from(shared[id as usize].pow(2)) / f64::from(self.sizes[id as usize].max(1));
        let mut ids: Vec<_> = (0..shared.len() as u32).collect();
        if ids.len() > SAMPLE {
            ids.select_nth_unstable_by(SAMPLE, |&a, &b| closeness(b).total_cmp(&closeness(a)).then(a.cmp(&b)));
            ids.truncate(SAMPLE);
        }
        ids
    }
}

fn trigrams(form: &[Rank]) -> Vec<[Rank; 3]> {
    let mut trigrams: Vec<_> = form.array_windows().copied().collect();
    trigrams.sort_unstable();
    trigrams.dedup();
    trigrams
}
