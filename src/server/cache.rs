//! Answers as the JSON that is sent, so that a hit costs one lookup and one copy.
//!
//! Eviction is first in, first out, with a second chance for an answer that was used. A hit therefore takes no
//! exclusive lock, and a flood of words that never come back does not push out those that do.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;

use crate::Options;
use crate::translation::Status;

/// What an entry costs besides its text: its slots in a half-empty table and queue, and the allocator's rounding.
const OVERHEAD: usize = 200;

/// Everything that an answer depends on.
pub struct Key(Vec<u8>);

impl Key {
    pub fn new(checksum: u64, options: &Options, word: &str) -> Self {
        // Spelt out, so that a new option cannot be forgotten here.
        let &Options { top, min_confidence, explain, max_characters } = options;
        let fields: [&[u8]; _] = [
            &checksum.to_le_bytes(),
            &top.to_le_bytes(),
            &min_confidence.to_le_bytes(),
            &[explain.into()],
            &max_characters.to_le_bytes(),
            word.as_bytes(),
        ];
        Self(fields.concat())
    }
}

struct Entry {
    json: Box<[u8]>,
    status: Status,
    used: AtomicBool,
}

#[derive(Default)]
struct Ledger {
    /// The keys of all entries, the next to go first.
    order: VecDeque<Arc<[u8]>>,
    bytes: usize,
}

pub struct Cache {
    entries: DashMap<Arc<[u8]>, Entry>,
    /// Held for every change to `entries`.
    ledger: Mutex<Ledger>,
    capacity: usize,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Self { entries: DashMap::with_shard_amount(256), ledger: Mutex::default(), capacity }
    }

    /// Appends the answer to `out`, if there is one.
    pub fn copy(&self, key: &Key, out: &mut Vec<u8>) -> Option<Status> {
        let entry = self.entries.get(&*key.0)?;
        if !entry.used.load(Ordering::Relaxed) {
            entry.used.store(true, Ordering::Relaxed);
        }
        out.extend_from_slice(&entry.json);
        Some(entry.status)
    }

    /// Keeps a complete answer, unless it would take more than an eighth of the cache.
    pub fn insert(&self, key: Key, status: Status, json: &[u8]) {
        let cost = cost(&key.0, json);
        if cost > self.capacity / 8 {
            return;
        }
        let key = Arc::<[u8]>::from(key.0);
        let entry = Entry { json: json.into(), status, used: false.into() };
        let mut ledger = self.ledger.lock().unwrap();
        if self.entries.contains_key(&key) {
            return;
        }
        // Bounded, or one insertion into a cache where all was used would go round the whole of it.
        let mut chances = 0..64;
        while ledger.bytes + cost > self.capacity
            && let Some(oldest) = ledger.order.pop_front()
        {
            let mut spared = |entry: &Entry| entry.used.swap(false, Ordering::Relaxed) && chances.next().is_some();
            match self.entries.remove_if(&oldest, |_, entry| !spared(entry)) {
                Some((key, entry)) => ledger.bytes -= self::cost(&key, &entry.json),
                None => ledger.order.push_back(oldest),
            }
        }
        ledger.bytes += cost;
        ledger.order.push_back(key.clone());
        self.entries.insert(key, entry);
    }

    pub fn bytes(&self) -> usize {
        self.ledger.lock().unwrap().bytes
    }
}

fn cost(key: &[u8], json: &[u8]) -> usize {
    key.len() + json.len() + json.len() / 8 + OVERHEAD
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(word: &str) -> Key {
        Key::new(1, &Options::default(), word)
    }

    #[test]
    fn a_flood_stays_within_the_bytes_and_spares_what_is_used() {
        let cache = Cache::new(10_000);
        let has = |word: &str| cache.copy(&key(word), &mut Vec::new()).is_some();
        cache.insert(key("popular"), Status::Known, b"{}");
        for word in 0..1000 {
            cache.insert(key(&word.to_string()), Status::Silent, &[b' '; 100]);
            assert!(cache.bytes() <= 10_000);
            assert!(has("popular"));
        }
        assert!(has("999") && !has("0"));
        assert_eq!(cache.entries.len(), cache.ledger.lock().unwrap().order.len());
    }

    #[test]
    fn an_answer_is_charged_once_and_a_huge_one_is_not_kept() {
        let cache = Cache::new(10_000);
        cache.insert(key("a"), Status::Known, b"{}");
        let bytes = cache.bytes();
        cache.insert(key("a"), Status::Known, b"{}");
        cache.insert(key("b"), Status::Known, &[b' '; 5000]);
        assert_eq!(cache.bytes(), bytes);
    }
}
