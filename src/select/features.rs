//! Describes each shortlisted candidate as a row of numbers. Trees need no common scale.

use super::shortlist::{self, Support};
use crate::generate::{Ends, Generator, Generators, Pool, is_term, words_of};
use crate::search::{Dictionary, TargetId};
use crate::text::{Likeness, SPACE, Symbol, common_prefix, common_suffix};

pub const FEATURES: usize = 127;

/// One candidate's features. The first is its rough log-probability.
pub type Row = [f32; FEATURES];

/// The score that the trees add to.
pub fn prior(row: &Row) -> f32 {
    row[0]
}

/// The candidates that the selector sees, by their numbers in the pool, and their features.
#[derive(Default)]
pub struct Shortlist {
    pub candidates: Vec<u32>,
    pub rows: Vec<Row>,
}

/// Writes features one after the other.
struct Writer<'a>(&'a mut [f32]);

impl Writer<'_> {
    #[inline]
    fn put<const N: usize>(&mut self, values: [f32; N]) {
        self.0.split_off_mut(..N).expect("FEATURES counts them all").copy_from_slice(&values);
    }
}

impl Shortlist {
    pub fn fill(&mut self, generators: &Generators, word: &[Symbol], pool: &Pool) {
        let Generators { dictionary, language, affinity, phrases, .. } = generators;
        let best = shortlist::pick(language, word, pool, &mut self.candidates);
        let supports: Vec<Support> =
            self.candidates.iter().map(|&c| shortlist::support(language, &pool.proposals[c as usize])).collect();
        let rough = |support: &Support| support.iter().map(|support| support.min(1.0)).sum::<f32>().max(1e-7);
        let all_rough: f32 = supports.iter().map(rough).sum();
        let leader = |generator: Generator| {
            let found = supports
                .iter()
                .position(|own| own[generator as usize] == best[generator as usize] && own[generator as usize] > 0.0);
            Likeness::new(found.map_or(&[], |at| &pool.texts[self.candidates[at]]))
        };
        let (likeness, spelled, composed) =
            (Likeness::new(word), leader(Generator::Spelling), leader(Generator::Compound));
        let (itself, around, ends, len) =
            (language.attestation(word), pool.surroundings, Ends::of(word), word.len() as f32);
        let own_letters = letters(generators, word);
        let assessor = is_term(word).then(|| phrases.assessor(word));
        let spaces = |text: &[Symbol]| text.iter().filter(|&&symbol| symbol == SPACE).count() as f32;

        let hints: Vec<_> = pool.hints.iter().map(|&(_, target, hint)| (dictionary.target(target), hint)).collect();
        let [starts, endings] = pool.witnesses.each_ref().map(|witnesses| Witnesses::new(dictionary, witnesses));

        // Whether to copy turns on how good the best real translation is.
        let (mut contest, mut changed) = ([0.0f32; 4], 0.0);
        for (&candidate, support) in self.candidates.iter().zip(&supports) {
            let proposal = &pool.proposals[candidate as usize];
            if &pool.texts[candidate] == word {
                contest[0] = rough(support) / all_rough;
            } else if rough(support) > changed {
                changed = rough(support);
                contest = [contest[0], changed, proposal.analogy.any, likeness.ratio(&pool.texts[candidate])];
            }
        }

        self.rows.clear();
        self.rows.resize(self.candidates.len(), [0.0; FEATURES]);
        for ((&candidate, support), row) in self.candidates.iter().zip(&supports).zip(&mut self.rows) {
            let (text, proposal, mut out) = (&pool.texts[candidate], &pool.proposals[candidate as usize], Writer(row));
            let seen = proposal.attestation;
            // A word that the vocabulary counts needs no judging by its letters, unless it is to be copied.
            let letters = if text == word {
                own_letters
            } else if seen.frequency > 0 {
                [0.0; 2]
            } else {
                letters(generators, text)
            };
            let cohesion = language.cohesion(text).unwrap_or((-1.0, -1.0));
            // Related words often have related translations, whatever the rules know.
            let (kin, all_kin) = hints.iter().fold((0.0f32, 0.0), |(most, sum), &(other, hint)| {
                let shared = common_prefix(text, other) as f32;
                let kinship = hint * (2.0 * shared / (text.len() + other.len()) as f32).powi(3);
                (most.max(kinship), sum + kinship)
            });

            // A candidate that translates other words is likelier if they are like this one.
            let mut origins = [-1.0f32; 4];
            for other in
                (seen.uses > 0).then(|| dictionary.origins(text)).into_iter().flatten().filter(|&other| other != word)
            {
                let shared = [
                    likeness.ratio(other),
                    common_prefix(word, other) as f32 / len,
                    common_suffix(word, other) as f32 / len,
                    f32::from(other == text),
                ];
                origins = std::array::from_fn(|i| origins[i].max(shared[i]));
            }

            // The first ones are also given relative to the other candidates; see `RELATIVE`.
            out.put([
                rough(support).ln(),
                likeness.ratio(text),
                seen.frequency.into(),
                affinity.agreement(ends, text),
                all_kin,
                letters[0],
            ]);
            out.put(starts.vouch(text, common_prefix));
            out.put(endings.vouch(text, common_suffix));
            out.put(assessor.as_ref().map_or([0.0; 7], |assessor| assessor.assess(text)));
            out.put([0.0; RELATIVE.len()]);
            out.put([rough(support) / all_rough, support.iter().filter(|&&support| support > 0.0).count() as f32]);
            out.put(proposal.support);
            out.put([0, 1, 2, 3, 4].map(|g| support[g] / (best[g] + 1e-12)));
            out.put([0, 1, 2, 3, 4].map(|g| best[g]));

            let analogy = proposal.analogy;
            out.put([
                analogy.best,
                analogy.paths,
                analogy.any,
                analogy.precision,
                analogy.count,
                analogy.shared,
                analogy.shared / len,
            ]);
            out.put([analogy.weight, analogy.salience, analogy.kind, analogy.change]);
            let spelling = proposal.spelling;
            let if_spelled = |clue| if spelling.rank > 0.0 { clue } else { -99.0 };
            out.put(
                [
                    -spelling.rank,
                    spelling.joint,
                    spelling.network,
                    spelling.joint_gap,
                    spelling.network_gap,
                    spelling.worst,
                ]
                .map(if_spelled),
            );
            let compound = proposal.compound;
            out.put([
                compound.best,
                compound.parts,
                compound.shortest_part,
                compound.head_length,
                compound.join,
                compound.join_probability,
            ]);
            [compound.probabilities, compound.counts, compound.saliences].into_iter().for_each(|pair| out.put(pair));
            out.put([proposal.neighbour.closeness, proposal.neighbour.variant, proposal.neighbour.taught, kin]);
            let phrase = proposal.phrase;
            let if_composed = |clue| if phrase.rank > 0.0 { clue } else { -99.0 };
            out.put([-phrase.rank, phrase.gap].map(if_composed));
            out.put(phrase.costs.map(if_composed));
            out.put([phrase.analogies, phrase.kept, assessor.as_ref().map_or(0.0, |assessor| assessor.novelty())]);

            out.put([
                seen.uses.into(),
                seen.inside.into(),
                seen.known.into(),
                f32::from(seen.frequency) - f32::from(itself.frequency),
            ]);
            out.put(origins);
            out.put(contest);
            out.put([words_of(text).map(<[Symbol]>::len).min().unwrap_or(0) as f32]);
            out.put([cohesion.0, cohesion.1, letters[1], letters[0] - own_letters[0]]);
            out.put([
                spelled.ratio(text),
                composed.ratio(text),
                common_prefix(word, text) as f32 / len,
                common_suffix(word, text) as f32,
            ]);
            out.put([
                text.len() as f32,
                text.len() as f32 / len,
                spaces(text) - spaces(word),
                words_of(text).count() as f32,
            ]);
            out.put([
                len,
                itself.frequency.into(),
                itself.uses.into(),
                around.prefix / len,
                around.head / len,
                around.copied,
                around.copying,
            ]);
            debug_assert!(out.0.is_empty(), "{} features are spare", out.0.len());
        }

        for (place, feature) in (FIRST_RELATIVE..).zip(RELATIVE) {
            let [most, next] = self
                .rows
                .iter()
                .fold([-99.0f32; 2], |[most, next], row| [most.max(row[feature]), next.max(most.min(row[feature]))]);
            self.rows
                .iter_mut()
                .for_each(|row| row[place] = row[feature] - if row[feature] == most { next } else { most });
        }
    }
}

/// Translations of forms that share one end with the word: each with the share, and its weight.
struct Witnesses<'a>(Vec<(&'a [Symbol], f32, f32)>);

impl<'a> Witnesses<'a> {
    fn new(dictionary: &'a Dictionary, found: &[(TargetId, f32, f32)]) -> Self {
        let total: f32 = found.iter().map(|&(_, share, salience)| share.powi(3) * salience).sum();
        Self(
            found
                .iter()
                .map(|&(target, share, salience)| {
                    (dictionary.target(target), share, share.powi(3) * salience / (total + 1e-6))
                })
                .collect(),
        )
    }

    /// How far they share that end with a candidate too: their vote, and the most that one accounts for.
    fn vouch(&self, text: &[Symbol], common: impl Fn(&[Symbol], &[Symbol]) -> usize) -> [f32; 2] {
        let step = 1.0 / text.len() as f32;
        self.0.iter().fold([0.0; 2], |[vote, most], &(other, share, weight)| {
            let agreed = (common(text, other) as f32 * step).min(share);
            [vote + weight * agreed, most.max(agreed)]
        })
    }
}

/// The features that are repeated as their lead over the best other candidate, and where.
const RELATIVE: [usize; 11] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 15];
const FIRST_RELATIVE: usize = 17;

/// How much a text's letters look like the target language: on average, and at their least.
fn letters(generators: &Generators, text: &[Symbol]) -> [f32; 2] {
    let language = &generators.language;
    let unknown = words_of(text).filter(|word| word.len() == text.len() || language.lookup(word).known == 0);
    let scores = unknown.map(|word| (language.letters.score(word.iter().map(|&symbol| symbol.into())), word.len()));
    scores.fold([0.0; 2], |[mean, least], ((sum, worst), len)| [mean.min(sum / (len + 1) as f32), least.min(worst)])
}
