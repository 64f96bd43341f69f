//! The target words that are almost the word, or almost one of its best candidates.

use super::reason::Reason;
use super::{Generator, Pool, Proposal, Query};
use crate::numeric::keep_best;
use crate::search::{Dictionary, near};
use crate::store::stored;
use crate::text::{HYPHEN, Likeness, Symbol, string};
use crate::translation::{Method, Pair};

stored! {
    pub struct Lookalikes {}
}

impl Generator for Lookalikes {
    const METHOD: Method = Method::Neighbour;
    type Clues = ();
    type Buffers = ();

    fn learn(_: &Dictionary) -> Option<Self> {
        Some(Self {})
    }

    fn propose(&self, query: &Query, (): &mut (), pool: &mut Pool) {
        if query.is_term {
            return;
        }
        propose_hyphenations(query, pool);
        let (word, language) = (query.key, &query.knowledge.language);
        let (likeness, mut found) = (Likeness::new(word), Vec::new());
        near(&language.words.trie, word, if word.len() > 6 { 4 } else { usize::MAX }, |lookalike, _| {
            found.push(lookalike)
        });
        found.retain(|&lookalike| language.has(lookalike));
        found.sort_unstable();
        found.dedup();
        for text in found.into_iter().map(|lookalike| &language.words.spellings[lookalike]).filter(|&text| text != word)
        {
            pool.add(query, text, 0.01 * likeness.ratio(text).powi(8), || Reason::Lookalike);
        }
    }
}

/// Proposes the best candidates so far with a hyphen put in or taken out, where the target language has that.
fn propose_hyphenations(query: &Query, pool: &mut Pool) {
    let mut best: Vec<(u32, f32)> = (0..).zip(pool.proposals.iter().map(Proposal::support_as_translation)).collect();
    keep_best(&mut best, 3, |candidate| candidate.1);
    let mut variant = Vec::new();
    for (candidate, support) in best {
        let text = pool.texts[candidate].to_vec();
        for at in 2..text.len().saturating_sub(1).min(24) {
            let (gap, rest): (&[Symbol], _) =
                if text[at] == HYPHEN { (&[], &text[at + 1..]) } else { (&[HYPHEN], &text[at..]) };
            variant.clear();
            [&text[..at], gap, rest].iter().for_each(|piece| variant.extend_from_slice(piece));
            let seen = query.knowledge.language.lookup(&variant);
            if seen.frequency > 0 || seen.uses > 0 {
                let [word, text, spelled] = [query.key, &text, &variant].map(string);
                let reason = || Reason::Units(vec![Pair::new(&word, &text), Pair::new(&text, &spelled)]);
                pool.add(query, &variant, 0.05 * support, reason);
            }
        }
    }
}
