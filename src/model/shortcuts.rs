//! Where the team puts a label's shortcut: *_Edit* has been *_Bearbeiten* before, so it is not *B_earbeiten* now.

use rustc_hash::FxHashMap;

use super::material::EntryRef;
use crate::store::{Table, hash, mix, stored};
use crate::text::{Mask, Shortcut, common_prefix};

stored! {
    pub struct Shortcuts {
        /// By a target word and the source's letter, the bytes of the word that mostly come before the mark.
        places: Table<u32>,
        /// Whether one in brackets comes before a final placeholder: `重做(_R) %s`.
        leads: bool,
    }
}

/// Each word of a label, as its bytes and its key in the table.
fn words(label: &str, shortcut: Shortcut) -> impl Iterator<Item = (std::ops::Range<usize>, u64)> {
    let key = move |word: &str| mix(hash(word.to_lowercase().as_bytes()), shortcut.key().into());
    super::capitals::words(label).map(move |(at, word)| (at..at + word.len(), key(word)))
}

impl Shortcuts {
    pub fn learn<'a>(entries: impl Iterator<Item = EntryRef<'a>>) -> Self {
        let (mut places, mut lead) = (FxHashMap::<u64, Vec<u32>>::default(), 0);
        for EntryRef { source, target, .. } in entries {
            let Some((source, shortcut)) = Shortcut::take(source) else { continue };
            let Some((label, _)) = Shortcut::take_where(target, |word| !source.contains(word)) else { continue };
            let at = common_prefix(label.as_bytes(), target.as_bytes());
            if label.len() + 1 < target.len() {
                lead += Mask::of(&label).last_place().map_or(0, |last| if at <= last { 1 } else { -1 });
            } else if let Some((word, key)) = words(&label, shortcut).find(|(word, _)| word.contains(&at)) {
                places.entry(key).or_default().push((at - word.start) as u32);
            }
        }
        let usual = |(key, mut seen): (u64, Vec<u32>)| {
            seen.sort_unstable();
            Some((key, seen.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?[0]))
        };
        Self { places: places.into_iter().filter_map(usual).collect(), leads: lead > 0 }
    }

    pub fn put(&self, shortcut: Shortcut, label: &str) -> String {
        let usual = |(word, key): (std::ops::Range<usize>, u64)| Some(word.start + self.places.get(key)? as usize);
        let last = self.leads.then(|| Mask::of(label).last_place()).flatten();
        let end = label[..last.unwrap_or(label.len())].trim_end().len();
        shortcut.put_preferring(label, words(label, shortcut).find_map(usual), end)
    }
}
