//! Many short lists in one array.

use std::io::{self, Read, Take, Write};
use std::ops::{Index, Range};

use bytemuck::Pod;

use super::{Stored, checked, named};

/// Lists of `T`, numbered from 0 in the order they were pushed.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<T> {
    /// Where each row starts, and where the last one ends.
    bounds: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { bounds: vec![0], items: Vec::new() }
    }
}

impl<T: Copy> Rows<T> {
    /// With room for so many rows and items.
    pub(crate) fn with_capacity(rows: usize, items: usize) -> Self {
        let mut bounds = Vec::with_capacity(rows + 1);
        bounds.push(0);
        Self { bounds, items: Vec::with_capacity(items) }
    }

    /// Sorts items into the `rows` rows that come with them, keeping their order. Reads `items` twice.
    pub(crate) fn grouped(rows: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self
    where
        T: Default,
    {
        let mut bounds = vec![0u32; rows + 1];
        items.clone().for_each(|(row, _)| bounds[row as usize + 1] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let mut sorted = vec![T::default(); total as usize];
        items.for_each(|(row, item)| {
            let next = &mut bounds[row as usize + 1];
            sorted[*next as usize] = item;
            *next += 1;
        });
        Self { items: sorted, bounds }
    }

    /// Rows of the same lengths that hold `items`.
    pub(crate) fn with_items<U>(&self, items: Vec<U>) -> Rows<U> {
        assert_eq!(items.len(), self.items.len());
        Rows { items, bounds: self.bounds.clone() }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The numbers of all rows.
    pub fn numbers(&self) -> Range<u32> {
        0..self.len() as u32
    }

    /// Whether there is a row of this number.
    pub fn has(&self, row: u32) -> bool {
        (row as usize) < self.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a row and returns its number.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) -> u32 {
        self.items.extend(row);
        self.bounds.push(self.items.len().try_into().expect("inputs are limited to fewer than 2^32 items"));
        self.len() as u32 - 1
    }

    /// The same, from a slice.
    pub fn push_slice(&mut self, row: &[T]) -> u32 {
        self.push(row.iter().copied())
    }

    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.bounds.truncate(1);
        self.items.clear();
    }

    /// Where a row lies among [`Self::items`].
    pub fn range(&self, row: u32) -> Range<usize> {
        self.bounds[row as usize] as usize..self.bounds[row as usize + 1] as usize
    }

    /// All rows, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.numbers().map(|row| &self[row])
    }

    /// In sorted rows, the number of the row that equals `key`, or else of the first one after it.
    pub fn search(&self, key: &[T]) -> Result<u32, u32>
    where
        T: Ord,
    {
        let (mut low, mut high) = (0, self.len() as u32);
        while low < high {
            let middle = low + (high - low) / 2;
            match self[middle].cmp(key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Ok(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }
}

impl Rows<u8> {
    /// Whether every row is text.
    pub(crate) fn is_text(&self) -> bool {
        let is_cut_well = |text: &str| self.bounds.iter().all(|&bound| text.is_char_boundary(bound as usize));
        std::str::from_utf8(&self.items).is_ok_and(is_cut_well)
    }

    /// A row that was pushed as text.
    pub fn text(&self, row: u32) -> &str {
        std::str::from_utf8(&self[row]).unwrap_or_default()
    }
}

impl<T: Copy> Index<u32> for Rows<T> {
    type Output = [T];

    fn index(&self, row: u32) -> &[T] {
        &self.items[self.range(row)]
    }
}

impl<T: Copy, R: AsRef<[T]>> FromIterator<R> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut all = Self::default();
        for row in rows {
            all.push_slice(row.as_ref());
        }
        all
    }
}

impl<T: Pod> Stored for Rows<T> {
    const LAYOUT: u64 = named(Vec::<T>::LAYOUT, "Rows");

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.bounds.write(out)?;
        self.items.write(out)
    }

    fn read(input: &mut Take<&mut dyn Read>) -> io::Result<Self> {
        let rows = Self { bounds: Vec::read(input)?, items: Vec::read(input)? };
        checked(rows, |Self { bounds, items }| {
            bounds.is_sorted() && bounds.last().is_some_and(|&end| end as usize == items.len())
        })
    }
}
