//! The lexicon's terms as a small parallel text: tokenised, with the target's compounds taken apart, and aligned.

use super::classes::Classes;
use super::compounds::{self, is_head, is_link};
use super::growth;
use super::tokens::{Inventory, Token, is_ideograph, split, stem};
use crate::align::{Link, Rows, Sentences, View, align_by_agreement};
use crate::search::{Dictionary, FormId};
use crate::text::{self, Likeness, Symbol, is_placeholder};

/// The most tokens on a side of an entry that is learned from.
const LONGEST: usize = 48;

/// An entry's two sides, as tokens.
pub type Tokenised<'a> = [Vec<&'a [Symbol]>; 2];

/// An entry's tokens and their links.
pub struct Aligned {
    pub source: Vec<Token>,
    pub target: Vec<Token>,
    pub links: Vec<Link>,
    /// Whether its placeholders are in the same order on both sides.
    pub keeps_order: bool,
}

impl Aligned {
    /// The places of the target's [heads](is_head).
    pub fn heads(&self, targets: &Inventory) -> impl Iterator<Item = usize> {
        (0..self.target.len()).filter(|&at| is_head(at, |at| Some(is_link(&targets.texts[*self.target.get(at)?]))))
    }

    /// The tokens in those places.
    pub fn head_tokens(&self, targets: &Inventory) -> Vec<Token> {
        self.heads(targets).map(|at| self.target[at]).collect()
    }

    /// For each source token and for each target token, whether it has a link.
    pub fn linked(&self) -> [Vec<bool>; 2] {
        let mut linked = [vec![false; self.source.len()], vec![false; self.target.len()]];
        for link in &self.links {
            (linked[0][link.source as usize], linked[1][link.target as usize]) = (true, true);
        }
        linked
    }
}

pub struct Corpus {
    pub sources: Inventory,
    pub targets: Inventory,
    pub entries: Vec<Aligned>,
    /// Of the source's tokens, and of the target's.
    pub classes: [Classes; 2],
}

/// The source's tokens, the target's, and the entries.
pub type Alignment = (Inventory, Inventory, Vec<Aligned>);

impl Corpus {
    pub fn new(dictionary: &Dictionary, forms: impl Iterator<Item = FormId>) -> Self {
        let pairs = forms
            .flat_map(|form| dictionary.translations(form).take(3).map(move |target| [dictionary.form(form), target]));
        let fits = |sides: &Tokenised| sides.iter().all(|tokens| (1..=LONGEST).contains(&tokens.len()));
        let entries: Vec<Tokenised> = pairs.map(|pair| pair.map(split)).filter(fits).collect();
        let whole = Self::aligned(&entries);
        let (sources, targets, mut entries) = match compounds::find(&whole) {
            None => whole,
            Some(parts) => {
                let with_parts = entries.iter().map(|[source, target]| {
                    let parts = target.iter().flat_map(|&word| match &parts[whole.1.number(word) as usize][..] {
                        [] => vec![word],
                        parts => parts.iter().map(Vec::as_slice).collect(),
                    });
                    [source.clone(), parts.collect()]
                });
                Self::aligned(&with_parts.collect::<Vec<_>>())
            }
        };
        growth::grow_links(&mut entries, &targets);
        let classes = [
            Classes::learn(&sources, entries.iter().map(|entry| &entry.source[..])),
            Classes::learn(
                &targets,
                entries.iter().map(|entry| entry.head_tokens(&targets)).collect::<Rows<_>>().iter(),
            ),
        ];
        Self { sources, targets, entries, classes }
    }

    fn aligned(entries: &[Tokenised]) -> Alignment {
        let [sources, targets] =
            [0, 1].map(|side| Inventory::new(entries.iter().flat_map(|sides| sides[side].iter().copied())));
        // The letters that link a compound's parts translate nothing, so the aligner is not shown them.
        let shown = |tokens: &[&[Symbol]]| {
            (0..tokens.len() as u16).filter(|&at| !is_link(tokens[at as usize])).collect::<Vec<_>>()
        };
        let view = |inventories: [&Inventory; 2], of: fn(&[Symbol]) -> &[Symbol]| -> [Sentences; 2] {
            [0, 1].map(|side| {
                let tokens = entries.iter().map(|sides| sides[side].iter().filter(|token| !is_link(token)));
                tokens
                    .map(|tokens| tokens.map(|token| inventories[side].number(of(token))).collect::<Vec<_>>())
                    .collect()
            })
        };
        let stems = [&sources, &targets].map(|inventory| Inventory::new(inventory.texts.iter().map(stem)));
        let (by_word, by_stem) = (view([&sources, &targets], |word| word), view(stems.each_ref(), stem));
        // Counting cannot tell apart two words that occur once, in the same term. Their spelling can.
        let likenesses: Vec<Likeness> = sources.texts.iter().map(Likeness::new).collect();
        let is_cognate = |source: u32, target: u32| {
            let (text, other) = (&sources.texts[source], &targets.texts[target]);
            f32::from(text == other || text.len() > 3 && likenesses[source as usize].ratio(other) > 0.66)
        };
        let links: Rows<Link> = align_by_agreement(&[
            View { sides: by_word.each_ref(), prior: &is_cognate },
            View { sides: by_stem.each_ref(), prior: &|_, _| 0.0 },
        ]);

        let entries = entries.iter().zip(links.iter()).map(|([source, target], links)| {
            let places = shown(target);
            let links = links.iter().map(|link| Link::new(link.source, places[link.target as usize]));
            let is_free = |link: &Link| {
                !is_placeholder(source[link.source as usize][0]) && !is_placeholder(target[link.target as usize][0])
            };
            let placeholders = (0..).zip(source).filter(|(_, token)| is_placeholder(token[0]));
            let given: Vec<Link> = placeholders
                .filter_map(|(at, token)| Some(Link::new(at, target.iter().position(|other| other == token)? as u16)))
                .collect();
            let keeps_order = given.is_sorted_by_key(|link| link.target);
            let mut links: Vec<Link> = links.filter(is_free).chain(given).collect();
            link_whole_words(source, &mut links, |link| &mut link.source);
            link_whole_words(target, &mut links, |link| &mut link.target);
            links.sort_unstable();
            Aligned { source: sources.numbers(source), target: targets.numbers(target), links, keeps_order }
        });
        let entries = entries.collect();
        (sources, targets, entries)
    }
}

/// Gives an ideograph that has no link those of the nearest one in its word. The aligner likes one link a word, and
/// would teach that *density* is the first half of 密度.
fn link_whole_words(tokens: &[&[Symbol]], links: &mut Vec<Link>, end: fn(&mut Link) -> &mut u16) {
    let mut start = 0;
    for run in tokens.chunk_by(|a, b| is_ideograph(a[0]) == is_ideograph(b[0])) {
        let (text, mut first) =
            (if is_ideograph(run[0][0]) { text::string(&run.concat()) } else { String::new() }, start);
        for word in text::segments(&text) {
            let places = first..first + word.encode_utf16().count() as u16;
            first = places.end;
            let own: Vec<(u16, Link)> =
                links.iter().map(|&link| (*end(&mut { link }), link)).filter(|(at, _)| places.contains(at)).collect();
            for place in places {
                let nearest =
                    own.iter().map(|(at, _)| *at).min_by_key(|at| at.abs_diff(place)).filter(|&at| at != place);
                for &(_, mut link) in own.iter().filter(|(at, _)| Some(*at) == nearest) {
                    *end(&mut link) = place;
                    links.push(link);
                }
            }
        }
        start += run.len() as u16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_to_half_a_word_takes_in_the_rest() {
        let (key, mut links) = (text::symbols("png 的密度"), vec![Link::new(0, 0), Link::new(1, 2)]);
        link_whole_words(&split(&key), &mut links, |link| &mut link.target);
        assert_eq!(links, [Link::new(0, 0), Link::new(1, 2), Link::new(1, 3)]);
    }
}
