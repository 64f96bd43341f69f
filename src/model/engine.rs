//! Generate, describe and score, for one key.

use std::cell::RefCell;

use crate::Deadline;
use crate::generate::{Binding, Buffers, Consultant, Knowledge, Neighbourhood, Offer, Pool, Query, Style, is_term};
use crate::search::{FormId, Glossary, Lookup};
use crate::select::{Ranked, Selector, Shortlist};
use crate::store::stored;
use crate::text::Symbol;

/// Translations that an unknown word offers to the term around it.
const OFFERED: usize = 5;
/// What the general dictionary offers for a key: entries, or else inferred translations.
const GENERAL_SENSES: usize = 32;
const GENERAL_GUESSES: usize = 8;
/// How much less likely each of a dictionary's senses is than the one before it, at equal weights.
pub const LATER_SENSE: f32 = 0.7;

stored! {
    /// All that is learned about keys, from the user's own material or from general dictionaries.
    pub struct Engine {
        pub knowledge: Knowledge,
        pub words: Selector,
        pub terms: Selector,
        /// Whether its selectors were told how each key was written.
        pub reads_style: bool,
    }
}

/// The buffers for one key, which hold its outcome until the next.
#[derive(Default)]
pub struct Workspace {
    pub pool: Pool,
    pub shortlist: Shortlist,
    pub ranking: Vec<Ranked>,
    /// What the general dictionary offered, and where it inferred that.
    pub offers: Vec<Offer>,
    pub general: Option<Box<Workspace>>,
    /// The glossary's forms in the key.
    pub bound: Vec<FormId>,
    buffers: Buffers,
    neighbourhood: Neighbourhood,
    /// For the words inside a term.
    inner: Option<Box<Workspace>>,
}

/// How to go about one key.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub knowledge: &'a Knowledge,
    pub words: &'a Selector,
    pub terms: &'a Selector,
    /// The engine of the general dictionaries, if this is that of the user's own material.
    pub general: Option<&'a Engine>,
    pub glossary: &'a Glossary,
    /// The term's acronyms, which are copied if they are unknown.
    pub acronyms: &'a [Vec<Symbol>],
    pub style: Style,
    pub explain: bool,
    /// Whether to ignore the key's own entry.
    pub second_opinion: bool,
    pub deadline: &'a Deadline,
}

impl Engine {
    pub fn task<'a>(&'a self, general: Option<&'a Engine>, glossary: &'a Glossary) -> Task<'a> {
        Task { terms: &self.terms, ..Task::for_words(&self.knowledge, &self.words, general, glossary) }
    }

    /// The entries for a key, each with its share of the key's uses.
    fn entries(&self, key: &[Symbol]) -> Vec<Offer> {
        let dictionary = &self.knowledge.dictionary;
        let senses = dictionary.find(key).into_iter().flat_map(|form| dictionary.all_senses(form)).take(GENERAL_SENSES);
        // Later senses fall off more slowly than a user would be told, since the selector has the last word.
        let shares = senses.zip(1..).map(|(sense, rank)| (sense, sense.weight / rank as f32));
        let total: f32 = shares.clone().map(|(_, share)| share).sum();
        shares
            .map(|(sense, share)| Offer {
                text: dictionary.target(sense.target).to_vec(),
                probability: share / total,
                inferred: None,
            })
            .collect()
    }
}

impl<'a> Task<'a> {
    /// With one selector for all keys, as while that for terms is still to be trained.
    pub fn for_words(
        knowledge: &'a Knowledge,
        words: &'a Selector,
        general: Option<&'a Engine>,
        glossary: &'a Glossary,
    ) -> Self {
        let deadline = &Deadline::NONE;
        Self {
            knowledge,
            words,
            terms: words,
            general,
            glossary,
            acronyms: &[],
            style: Style::default(),
            explain: false,
            second_opinion: false,
            deadline,
        }
    }

    pub fn lexicon(&self) -> Lookup<'a> {
        Lookup { dictionary: &self.knowledge.dictionary, glossary: self.glossary }
    }

    /// The same task for the general dictionaries' engine.
    pub fn of_general(self) -> Option<Self> {
        let (Engine { knowledge, words, terms, .. }, style) = (self.general?, Style::default());
        Some(Self { knowledge, words, terms, general: None, style, ..self })
    }

    /// Generates and describes: fills the workspace's pool and shortlist.
    pub fn shortlist(self, key: &[Symbol], work: &mut Workspace) {
        let Workspace { pool, shortlist, offers, general, buffers, neighbourhood, inner, .. } = work;
        neighbourhood.find(self.knowledge, key);
        let mut bindings = Binding::all_in(
            key,
            self.lexicon(),
            &self.of_general().unwrap_or(self).knowledge.rules,
            &self.knowledge.rules,
        );
        // The entry for the label *To* says nothing of the word in *failed to open*.
        bindings.retain(|found| {
            found.symbols.len() == key.len() || !self.knowledge.phrases.is_function_word(&key[found.symbols.clone()])
        });
        *offers = self.general.map(|general| general.entries(key)).unwrap_or_default();
        // A word that has an entry may mean more than its parts do.
        if bindings.is_empty() && offers.is_empty() && !is_term(key) && self.knowledge.dictionary.find(key).is_none() {
            bindings = Binding::in_compound(key, self.lexicon());
        }
        work.bound.clear();
        work.bound.extend(bindings.iter().filter_map(|binding| binding.form));
        if let Some(task) =
            self.of_general().filter(|_| offers.is_empty() || bindings.iter().any(|binding| binding.form.is_some()))
        {
            offers.extend(Self { second_opinion: true, ..task }.offers(
                key,
                GENERAL_GUESSES,
                general.get_or_insert_default(),
            ));
        }
        let query = Query {
            key,
            is_term: is_term(key),
            style: self.style,
            knowledge: self.knowledge,
            lexicon: self.lexicon(),
            neighbourhood,
            bindings: &bindings,
            general: offers,
            second_opinion: self.second_opinion,
            deadline: self.deadline,
            consultant: &InnerWords {
                task: Self { style: Style::default(), explain: false, second_opinion: false, ..self },
                work: RefCell::new(inner),
            },
        };
        pool.reset(self.explain);
        self.knowledge.generators.propose(&query, buffers, pool);
        shortlist.fill(&query, self.general.map(|general| &general.knowledge.language), pool);
    }

    /// Scores too: fills the workspace's ranking.
    pub fn rank(self, key: &[Symbol], work: &mut Workspace) {
        self.shortlist(key, work);
        let selector = if is_term(key) { self.terms } else { self.words };
        if selector.reads_patterns() {
            work.shortlist.find_patterns(key, self.style, &work.pool);
        }
        selector.rank(&mut work.shortlist, &mut work.ranking);
    }

    /// The `most` best translations of a key.
    fn offers(self, key: &[Symbol], most: usize, work: &mut Workspace) -> Vec<Offer> {
        self.rank(key, work);
        let offer = |&Ranked { candidate, confidence }: &Ranked| Offer {
            text: work.pool.texts[candidate].to_vec(),
            probability: confidence,
            inferred: Some(candidate),
        };
        work.ranking.iter().take(most).map(offer).collect()
    }
}

struct InnerWords<'a> {
    task: Task<'a>,
    work: RefCell<&'a mut Option<Box<Workspace>>>,
}

impl Consultant for InnerWords<'_> {
    fn translate(&self, word: &[Symbol]) -> Vec<Offer> {
        if self.task.acronyms.iter().any(|acronym| acronym == word) {
            return vec![Offer { text: word.to_vec(), probability: 1.0, inferred: None }];
        }
        self.task.offers(word, OFFERED, self.work.borrow_mut().get_or_insert_default())
    }

    fn look_up(&self, key: &[Symbol]) -> Vec<Offer> {
        self.task.general.map(|general| general.entries(key)).unwrap_or_default()
    }
}
