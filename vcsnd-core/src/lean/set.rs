//! A set in a sorted vector, which can be read as a slice.

use super::{Arrange, search};
use std::ops::Deref;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SortedSet<T>(Vec<T>);

impl<T> SortedSet<T> {
    pub const fn new() -> Self {
        SortedSet(Vec::new())
    }

    pub fn pop_last(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T: Ord> SortedSet<T> {
    fn place(&self, item: &T) -> Result<usize, usize> {
        search!(self.0.len(), |place| self.0[place].cmp(item))
    }

    pub fn contains(&self, item: &T) -> bool {
        self.place(item).is_ok()
    }

    pub fn get(&self, item: &T) -> Option<&T> {
        Some(&self.0[self.place(item).ok()?])
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, item: T) -> bool {
        let Err(place) = self.place(&item) else {
            return false;
        };
        self.0.insert(place, item);
        true
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, item: &T) -> bool {
        let Ok(place) = self.place(item) else {
            return false;
        };
        self.0.remove(place);
        true
    }
}

impl<T> Default for SortedSet<T> {
    fn default() -> Self {
        SortedSet::new()
    }
}

/// Unlike `collect`, this is quick for many items in any order.
impl<T: Ord> From<Vec<T>> for SortedSet<T> {
    fn from(mut items: Vec<T>) -> Self {
        items.arrange();
        items.dedup();
        SortedSet(items)
    }
}

impl<T> Deref for SortedSet<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Ord> Extend<T> for SortedSet<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.insert(item);
        }
    }
}

impl<'a, T: Ord + Copy> Extend<&'a T> for SortedSet<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) {
        for item in items {
            self.insert(*item);
        }
    }
}

impl<T: Ord> FromIterator<T> for SortedSet<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = SortedSet::new();
        set.extend(items);
        set
    }
}

impl<T> IntoIterator for SortedSet<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a SortedSet<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
