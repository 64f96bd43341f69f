//! Many short lists in one allocation.

use std::ops::{Index, Range};

/// Sentences as token ids. Ids should be dense, since tables are as long as the highest.
pub type Sentences = Rows<u32>;

/// A list of lists, stored end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<T> {
    items: Vec<T>,
    /// Starts with 0, and has one more element than there are rows.
    bounds: Vec<usize>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T: Copy> Rows<T> {
    /// Sorts items into the `rows` rows that come with them, keeping their order. Reads `items` twice.
    pub(super) fn grouped(rows: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self
    where
        T: Default,
    {
        let mut bounds = vec![0; rows + 1];
        items.clone().for_each(|(row, _)| bounds[row as usize + 1] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let mut sorted = vec![T::default(); total];
        items.for_each(|(row, item)| {
            let next = &mut bounds[row as usize + 1];
            sorted[*next] = item;
            *next += 1;
        });
        Self { items: sorted, bounds }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.bounds.push(self.items.len());
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.bounds.windows(2).map(|bounds| &self.items[bounds[0]..bounds[1]])
    }

    /// The items of all rows.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a row lies among [`Self::items`].
    pub(super) fn range(&self, row: usize) -> Range<usize> {
        self.bounds[row]..self.bounds[row + 1]
    }

    /// Rows of the same lengths that hold `items`.
    pub(super) fn with_items<U>(&self, items: Vec<U>) -> Rows<U> {
        assert_eq!(items.len(), self.items.len());
        Rows { items, bounds: self.bounds.clone() }
    }
}

impl<T: Copy> Index<usize> for Rows<T> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.items[self.range(row)]
    }
}

impl<T: Copy, R: AsRef<[T]>> FromIterator<R> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut all = Self::default();
        rows.into_iter().for_each(|row| all.push(row.as_ref().iter().copied()));
        all
    }
}
