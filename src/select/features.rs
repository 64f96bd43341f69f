//! Describes each shortlisted candidate as a row of numbers. Trees need no common scale.

use super::shortlist::{self, Support};
use crate::generate::{Assessor, Attestation, Ends, Generator, Generators, Pool, Proposal, is_term, words_of};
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
        let best = shortlist::pick(&generators.language, word, pool, &mut self.candidates);
        let entrant = |&number: &u32| {
            let proposal = &pool.proposals[number as usize];
            Entrant { text: &pool.texts[number], proposal, support: shortlist::support(&generators.language, proposal) }
        };
        let entrants: Vec<Entrant> = self.candidates.iter().map(entrant).collect();
        let contest = Contest::new(generators, word, pool, &entrants, best);
        self.rows.clear();
        self.rows.resize(entrants.len(), [0.0; FEATURES]);
        for (entrant, row) in entrants.iter().zip(&mut self.rows) {
            let (mut out, letters, kinship) = (Writer(row), contest.letters(entrant), contest.kinship(entrant.text));
            contest.put_comparable(entrant, letters[0], kinship[1], &mut out);
            out.put([0.0; RELATIVE.len()]);
            contest.put_support(entrant, &mut out);
            contest.put_clues(entrant.proposal, kinship[0], &mut out);
            contest.put_attestation(entrant, &mut out);
            contest.put_shape(entrant.text, letters, &mut out);
            debug_assert!(out.0.is_empty(), "{} features are spare", out.0.len());
        }
        for (place, feature) in (FIRST_RELATIVE..).zip(RELATIVE) {
            let values = self.rows.iter().map(|row| row[feature]);
            let [most, next] = values.fold([-99.0f32; 2], |[most, next], x| [most.max(x), next.max(most.min(x))]);
            for row in &mut self.rows {
                row[place] = row[feature] - if row[feature] == most { next } else { most };
            }
        }
    }
}

/// A shortlisted candidate.
struct Entrant<'a> {
    text: &'a [Symbol],
    proposal: &'a Proposal,
    support: Support,
}

impl Entrant<'_> {
    /// The generators' own estimate of its probability.
    fn rough(&self) -> f32 {
        self.support.iter().map(|support| support.min(1.0)).sum::<f32>().max(1e-7)
    }
}

/// What all of a word's candidates are compared with.
struct Contest<'a> {
    generators: &'a Generators,
    pool: &'a Pool,
    word: &'a [Symbol],
    /// The word as the target language sees it.
    itself: Attestation,
    own_letters: [f32; 2],
    ends: Ends,
    likeness: Likeness,
    assessor: Option<Assessor<'a>>,
    hints: Vec<(&'a [Symbol], f32)>,
    witnesses: [Witnesses<'a>; 2],
    /// Each generator's greatest support, and the best spelling and compound.
    best: Support,
    leaders: [Likeness; 2],
    all_rough: f32,
    /// The copy's share, and what the best real translation is like: whether to copy turns on both.
    copy_and_rival: [f32; 4],
}

impl<'a> Contest<'a> {
    fn new(
        generators: &'a Generators,
        word: &'a [Symbol],
        pool: &'a Pool,
        entrants: &[Entrant],
        best: Support,
    ) -> Self {
        let (dictionary, likeness) = (&generators.dictionary, Likeness::new(word));
        let all_rough: f32 = entrants.iter().map(Entrant::rough).sum();
        let leaders = [Generator::Spelling, Generator::Compound].map(|generator| {
            let best = best[generator as usize];
            let leader = entrants.iter().find(|entrant| entrant.support[generator as usize] == best && best > 0.0);
            Likeness::new(leader.map_or(&[], |leader| leader.text))
        });
        let (mut copy, mut rival) = (0.0, [0.0; 3]);
        for entrant in entrants {
            if entrant.text == word {
                copy = entrant.rough() / all_rough;
            } else if entrant.rough() > rival[0] {
                rival = [entrant.rough(), entrant.proposal.analogy.any, likeness.ratio(entrant.text)];
            }
        }
        Self {
            generators,
            pool,
            word,
            itself: generators.language.attestation(word),
            own_letters: letters(generators, word),
            ends: Ends::of(word),
            likeness,
            assessor: is_term(word).then(|| generators.phrases.assessor(word)),
            hints: pool.hints.iter().map(|&(_, target, hint)| (dictionary.target(target), hint)).collect(),
            witnesses: pool.witnesses.each_ref().map(|witnesses| Witnesses::new(dictionary, witnesses)),
            best,
            leaders,
            all_rough,
            copy_and_rival: [copy, rival[0], rival[1], rival[2]],
        }
    }

    /// A length as a share of the word's.
    fn share(&self, symbols: usize) -> f32 {
        symbols as f32 / self.word.len() as f32
    }

    /// A word that the vocabulary counts needs no judging by its letters, unless it is to be copied.
    fn letters(&self, entrant: &Entrant) -> [f32; 2] {
        if entrant.text == self.word {
            self.own_letters
        } else if entrant.proposal.attestation.frequency > 0 {
            [0.0; 2]
        } else {
            letters(self.generators, entrant.text)
        }
    }

    /// Related words often have related translations, whatever the rules know: the most from one, and from all.
    fn kinship(&self, text: &[Symbol]) -> [f32; 2] {
        self.hints.iter().fold([0.0; 2], |[most, sum], &(other, hint)| {
            let kinship = hint * (2.0 * common_prefix(text, other) as f32 / (text.len() + other.len()) as f32).powi(3);
            [most.max(kinship), sum + kinship]
        })
    }

    /// The features that [`RELATIVE`] picks from.
    fn put_comparable(&self, entrant: &Entrant, letters: f32, kinship: f32, out: &mut Writer) {
        let (text, frequency) = (entrant.text, entrant.proposal.attestation.frequency.into());
        let agreement = self.generators.affinity.agreement(self.ends, text);
        out.put([entrant.rough().ln(), self.likeness.ratio(text), frequency, agreement, kinship, letters]);
        out.put(self.witnesses[0].vouch(text, common_prefix));
        out.put(self.witnesses[1].vouch(text, common_suffix));
        out.put(self.assessor.as_ref().map_or([0.0; 7], |assessor| assessor.assess(text)));
    }

    fn put_support(&self, entrant: &Entrant, out: &mut Writer) {
        let proposers = entrant.support.iter().filter(|&&support| support > 0.0).count();
        out.put([entrant.rough() / self.all_rough, proposers as f32]);
        out.put(entrant.proposal.support);
        out.put([0, 1, 2, 3, 4].map(|g| entrant.support[g] / (self.best[g] + 1e-12)));
        out.put([0, 1, 2, 3, 4].map(|g| self.best[g]));
    }

    /// What each generator noted.
    fn put_clues(&self, proposal: &Proposal, kinship: f32, out: &mut Writer) {
        let Proposal { analogy, spelling, compound, neighbour, phrase, .. } = proposal;
        out.put([analogy.best, analogy.paths, analogy.any, analogy.precision, analogy.count, analogy.shared]);
        out.put([analogy.shared / self.word.len() as f32, analogy.weight, analogy.salience]);
        out.put([analogy.kind, analogy.change]);
        let if_spelled = |clue| if spelling.rank > 0.0 { clue } else { -99.0 };
        out.put([-spelling.rank, spelling.joint, spelling.network].map(if_spelled));
        out.put([spelling.joint_gap, spelling.network_gap, spelling.worst].map(if_spelled));
        out.put([compound.best, compound.parts, compound.shortest_part, compound.head_length]);
        out.put([compound.join, compound.join_probability]);
        [compound.probabilities, compound.counts, compound.saliences].into_iter().for_each(|pair| out.put(pair));
        out.put([neighbour.closeness, neighbour.variant, neighbour.taught, kinship]);
        let if_composed = |clue| if phrase.rank > 0.0 { clue } else { -99.0 };
        out.put([-phrase.rank, phrase.gap].map(if_composed));
        out.put(phrase.costs.map(if_composed));
        out.put([phrase.analogies, phrase.kept, self.assessor.as_ref().map_or(0.0, Assessor::novelty)]);
    }

    /// Where the candidate has been seen.
    fn put_attestation(&self, &Entrant { text, proposal, .. }: &Entrant, out: &mut Writer) {
        let Attestation { frequency, uses, inside, known } = proposal.attestation;
        out.put([uses.into(), inside.into(), known.into(), f32::from(frequency) - f32::from(self.itself.frequency)]);
        // A candidate that translates other words is likelier if they are like this one.
        let others = (uses > 0).then(|| self.generators.dictionary.origins(text)).into_iter().flatten();
        out.put(others.filter(|&other| other != self.word).fold([-1.0f32; 4], |most, other| {
            let [prefix, suffix] = [common_prefix(self.word, other), common_suffix(self.word, other)];
            let shared = [self.likeness.ratio(other), self.share(prefix), self.share(suffix), f32::from(other == text)];
            std::array::from_fn(|i| most[i].max(shared[i]))
        }));
        out.put(self.copy_and_rival);
    }

    /// What the candidate and the word look like.
    fn put_shape(&self, text: &[Symbol], letters: [f32; 2], out: &mut Writer) {
        let (word, around, len) = (self.word, self.pool.surroundings, self.word.len() as f32);
        let spaces = |text: &[Symbol]| text.iter().filter(|&&symbol| symbol == SPACE).count() as f32;
        let cohesion = self.generators.language.cohesion(text).unwrap_or((-1.0, -1.0));
        out.put([words_of(text).map(<[Symbol]>::len).min().unwrap_or(0) as f32]);
        out.put([cohesion.0, cohesion.1, letters[1], letters[0] - self.own_letters[0]]);
        out.put(self.leaders.each_ref().map(|leader| leader.ratio(text)));
        out.put([self.share(common_prefix(word, text)), common_suffix(word, text) as f32]);
        out.put([
            text.len() as f32,
            self.share(text.len()),
            spaces(text) - spaces(word),
            words_of(text).count() as f32,
        ]);
        out.put([len, self.itself.frequency.into(), self.itself.uses.into()]);
        out.put([around.prefix / len, around.head / len, around.copied, around.copying]);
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
