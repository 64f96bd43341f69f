//! A hash table that is two arrays, filled once.

use std::io::{self, Read, Take, Write};

use bytemuck::{Pod, Zeroable};

use super::{Stored, checked, named};

/// A 64-bit fingerprint of a sequence. Model files depend on its value.
pub fn hash<T: Pod>(items: &[T]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(items))
}

/// Extends a fingerprint by one value. Model files depend on its value.
pub const fn mix(state: u64, value: u64) -> u64 {
    let product = (state ^ 0x9e37_79b9_7f4a_7c15) as u128 * (value ^ 0xd6e8_feb8_6659_fd93) as u128;
    product as u64 ^ (product >> 64) as u64
}

/// Maps 64-bit keys, such as fingerprints, to values. It takes one key for another about once in 10^11 lookups.
///
/// Most lookups miss, and a miss reads only the tags, which are few enough to stay in the cache.
#[derive(Clone, Debug)]
pub struct Table<V: Pod> {
    /// By group, a byte for each of its slots: 0 if that is vacant, else seven bits of its key and the highest bit.
    tags: Vec<u64>,
    slots: Vec<Slot<V>>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed)]
struct Slot<V> {
    /// More bits of its key.
    check: u32,
    value: V,
}

const GROUP: usize = 8;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

impl<V: Pod> Table<V> {
    /// The slot that has `key`, or else the vacant one that it would go to, with its tag and check.
    #[inline]
    fn place(&self, key: u64) -> Result<usize, (usize, u64, u32)> {
        let scattered = mix(0, key);
        let mut group = ((u128::from(scattered) * self.tags.len() as u128) >> 64) as usize;
        let (tag, check) = (scattered & 0x7f | 0x80, (key ^ key >> 32) as u32);
        loop {
            let (tags, slot) = (self.tags[group], |bits: u64| group * GROUP + bits.trailing_zeros() as usize / 8);
            let differences = tags ^ (tag * LOW_BITS);
            let mut alike = differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS;
            while alike != 0 {
                if { self.slots[slot(alike)].check } == check {
                    return Ok(slot(alike));
                }
                alike &= alike - 1;
            }
            if !tags & HIGH_BITS != 0 {
                return Err((slot(!tags & HIGH_BITS), tag, check));
            }
            group = if group + 1 == self.tags.len() { 0 } else { group + 1 };
        }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<V> {
        self.place(key).ok().map(|at| self.slots[at].value)
    }

    /// Whether all values pass a test.
    pub fn all(&self, test: impl Fn(V) -> bool) -> bool {
        let tags: &[u8] = bytemuck::cast_slice(&self.tags);
        tags.iter().zip(&self.slots).fold(true, |all, (&tag, slot)| all & ((tag < 0x80) | test(slot.value)))
    }

    /// Of at most so many `entries`. Of those with one key, the last counts.
    pub fn new(most: usize, entries: impl IntoIterator<Item = (u64, V)>) -> Self {
        let groups = most * 3 / 2 / GROUP + 1;
        let mut table = Self { tags: vec![0; groups], slots: bytemuck::zeroed_vec(groups * GROUP) };
        for (key, value) in entries.into_iter().take(most) {
            match table.place(key) {
                Ok(at) => table.slots[at].value = value,
                Err((at, tag, check)) => {
                    table.tags[at / GROUP] |= tag << (at % GROUP * 8);
                    table.slots[at] = Slot { check, value };
                }
            }
        }
        table
    }
}

impl<V: Pod> Default for Table<V> {
    fn default() -> Self {
        Self::new(0, [])
    }
}

impl<V: Pod> FromIterator<(u64, V)> for Table<V> {
    fn from_iter<I: IntoIterator<Item = (u64, V)>>(entries: I) -> Self {
        let entries = Vec::from_iter(entries);
        Self::new(entries.len(), entries)
    }
}

impl<V: Pod> Stored for Table<V> {
    const LAYOUT: u64 = named(Vec::<V>::LAYOUT, "TaggedTable");

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.tags.write(out)?;
        self.slots.write(out)
    }

    fn read(input: &mut Take<&mut dyn Read>) -> io::Result<Self> {
        // A lookup would never end in a full table.
        checked(Self { tags: Vec::read(input)?, slots: Vec::read(input)? }, |Self { tags, slots }| {
            slots.len() == tags.len() * GROUP && tags.iter().any(|tags| !tags & HIGH_BITS != 0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_was_put_in_and_nothing_else() {
        for len in [0, 1, 5, 6, 1000] {
            let table: Table<u32> = (0..len).map(|key| (u64::from(key) << 16, key)).chain([(0, 7)]).collect();
            assert_eq!(table.get(0), Some(7));
            assert!((1..len).all(|key| table.get(u64::from(key) << 16) == Some(key)));
            assert!((1..5000).all(|key| table.get(key).is_none()));
        }
    }
}
