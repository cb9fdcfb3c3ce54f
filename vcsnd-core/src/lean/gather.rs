//! The ends of iterator chains, as plain loops. The standard ones generate a dozen functions or more at each use.

#![expect(clippy::while_let_on_iterator, reason = "`for` would generate `into_iter` as well")]

use std::ops::AddAssign;

pub trait Gather: Iterator + Sized {
    fn collect_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }

    /// `map`, and then `collect_vec`. Each other `_vec` method ends its adapter likewise.
    fn map_vec<T>(mut self, mut change: impl FnMut(Self::Item) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(change(item));
        }
        items
    }

    fn filter_vec(mut self, mut keep: impl FnMut(&Self::Item) -> bool) -> Vec<Self::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            if keep(&item) {
                items.push(item);
            }
        }
        items
    }

    fn filter_map_vec<T>(mut self, mut change: impl FnMut(Self::Item) -> Option<T>) -> Vec<T> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            if let Some(item) = change(item) {
                items.push(item);
            }
        }
        items
    }

    fn flat_map_vec<I: IntoIterator>(mut self, mut expand: impl FnMut(Self::Item) -> I) -> Vec<I::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push_all(expand(item));
        }
        items
    }

    /// Like `map_vec`, but it stops at the first `None`.
    fn map_some<T>(mut self, mut change: impl FnMut(Self::Item) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(change(item)?);
        }
        Some(items)
    }

    /// Like `map_some`, but it goes on after a `None`, so that `change` can report every fault.
    fn map_all<T>(mut self, mut change: impl FnMut(Self::Item) -> Option<T>) -> Option<Vec<T>> {
        let (mut items, mut is_whole) = (Vec::new(), true);
        while let Some(item) = self.next() {
            match change(item) {
                Some(item) => items.push(item),
                None => is_whole = false,
            }
        }
        is_whole.then_some(items)
    }

    /// Like `map_vec`, but it stops at the first error.
    fn map_ok<T, E>(mut self, mut change: impl FnMut(Self::Item) -> Result<T, E>) -> Result<Vec<T>, E> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            match change(item) {
                Ok(item) => items.push(item),
                Err(error) => return Err(error),
            }
        }
        Ok(items)
    }

    fn sum_of<T: Default + AddAssign>(mut self, mut amount: impl FnMut(Self::Item) -> T) -> T {
        let mut sum = T::default();
        while let Some(item) = self.next() {
            sum += amount(item);
        }
        sum
    }

    fn count_if(mut self, mut counts: impl FnMut(&Self::Item) -> bool) -> usize {
        let mut count = 0;
        while let Some(item) = self.next() {
            count += usize::from(counts(&item));
        }
        count
    }

    /// `map`, and then `greatest`.
    fn greatest_of<T: Ord>(mut self, mut value_of: impl FnMut(Self::Item) -> T) -> Option<T> {
        let mut greatest = value_of(self.next()?);
        while let Some(item) = self.next() {
            greatest = greatest.max(value_of(item));
        }
        Some(greatest)
    }

    fn least(mut self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut least = self.next()?;
        while let Some(item) = self.next() {
            least = least.min(item);
        }
        Some(least)
    }

    fn greatest(mut self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut greatest = self.next()?;
        while let Some(item) = self.next() {
            greatest = greatest.max(item);
        }
        Some(greatest)
    }

    /// The first of several, like `min_by_key`.
    fn least_by_key<K: Ord>(mut self, mut key_of: impl FnMut(&Self::Item) -> K) -> Option<Self::Item> {
        let mut least = self.next()?;
        let mut least_key = key_of(&least);
        while let Some(item) = self.next() {
            let key = key_of(&item);
            if key < least_key {
                (least, least_key) = (item, key);
            }
        }
        Some(least)
    }

    /// The last of several, like `max_by_key`.
    fn greatest_by_key<K: Ord>(mut self, mut key_of: impl FnMut(&Self::Item) -> K) -> Option<Self::Item> {
        let mut greatest = self.next()?;
        let mut greatest_key = key_of(&greatest);
        while let Some(item) = self.next() {
            let key = key_of(&item);
            if key >= greatest_key {
                (greatest, greatest_key) = (item, key);
            }
        }
        Some(greatest)
    }
}

impl<I: Iterator> Gather for I {}

/// `extend`, for a vector.
pub trait PushAll<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}
