//! Search, solve and select for one key: the generators and the selectors, put together.

use crate::Deadline;
use crate::generate::{Generators, WordTranslator, Workspace, is_term};
use crate::select::{Ranked, Selector, Shortlist};
use crate::store::stored;
use crate::text::Symbol;

/// Translations that an unknown word offers to the term around it.
const OFFERED: usize = 5;

stored! {
    /// All that is learned about keys.
    pub struct Engine {
        pub generators: Generators,
        pub words: Selector,
        pub terms: Selector,
    }
}

/// The buffers for one key, which hold its outcome until the next.
#[derive(Default)]
pub struct Desk {
    pub work: Workspace,
    pub shortlist: Shortlist,
    pub ranking: Vec<Ranked>,
    /// For the words inside a term.
    inner: Option<Box<Desk>>,
}

/// How to go about one key.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub generators: &'a Generators,
    /// Ranks the translations of the words inside a term.
    pub words: &'a Selector,
    /// The term's acronyms, which are copied if they are unknown.
    pub acronyms: &'a [Vec<Symbol>],
    pub explain: bool,
    /// Whether to ignore the key's own entry.
    pub second_opinion: bool,
    pub deadline: &'a Deadline,
}

impl<'a> Task<'a> {
    pub fn new(generators: &'a Generators, words: &'a Selector) -> Self {
        Self { generators, words, acronyms: &[], explain: false, second_opinion: false, deadline: &Deadline::NONE }
    }

    /// Fills the desk's pool and shortlist. Returns false if the deadline cut that short.
    pub fn shortlist(self, key: &[Symbol], desk: &mut Desk) -> bool {
        desk.work.pool.reset(self.explain, self.second_opinion);
        let mut words =
            InnerWords { task: Self { explain: false, second_opinion: false, ..self }, desk: &mut desk.inner };
        let is_whole = self.generators.propose(key, &mut words, &mut desk.work, self.deadline);
        desk.shortlist.fill(self.generators, key, &desk.work.pool);
        is_whole
    }
}

impl Engine {
    pub fn task(&self) -> Task<'_> {
        Task::new(&self.generators, &self.words)
    }

    /// Fills the desk's ranking too.
    pub fn rank(&self, task: Task, key: &[Symbol], desk: &mut Desk) -> bool {
        let is_whole = task.shortlist(key, desk);
        (if is_term(key) { &self.terms } else { &self.words }).rank(&desk.shortlist, &mut desk.ranking);
        is_whole
    }
}

struct InnerWords<'a> {
    task: Task<'a>,
    desk: &'a mut Option<Box<Desk>>,
}

impl WordTranslator for InnerWords<'_> {
    fn translate(&mut self, word: &[Symbol]) -> Vec<(Vec<Symbol>, f32)> {
        if self.task.acronyms.iter().any(|acronym| acronym == word) {
            return vec![(word.to_vec(), 1.0)];
        }
        let desk = self.desk.get_or_insert_default();
        self.task.shortlist(word, desk);
        self.task.words.rank(&desk.shortlist, &mut desk.ranking);
        desk.ranking
            .iter()
            .take(OFFERED)
            .map(|ranked| (desk.work.pool.texts[ranked.candidate].to_vec(), ranked.confidence))
            .collect()
    }
}
