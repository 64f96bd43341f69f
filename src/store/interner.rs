//! Numbers for strings.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Rows;

/// Numbers strings from 0, in the order in which they first come.
#[derive(Clone, Default)]
pub struct Interner {
    texts: Rows<u8>,
    ids: HashTable<u32>,
}

impl Interner {
    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn find(&self, text: &str) -> Option<u32> {
        self.ids.find(FxBuildHasher.hash_one(text.as_bytes()), |&id| self.texts[id] == *text.as_bytes()).copied()
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        self.find(text).unwrap_or_else(|| {
            let id = self.texts.push_slice(text.as_bytes());
            let hash = |id: &u32| FxBuildHasher.hash_one(&self.texts[*id]);
            *self.ids.insert_unique(hash(&id), id, hash).get()
        })
    }

    pub fn text(&self, id: u32) -> &str {
        self.texts.text(id)
    }

    /// By number.
    pub fn into_strings(self) -> Vec<String> {
        self.texts.numbers().map(|id| self.text(id).into()).collect()
    }
}
