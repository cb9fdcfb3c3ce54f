//! The ends of iterator chains, as plain loops. The standard ones generate a dozen functions or more at each use.

#![expect(clippy::while_let_on_iterator, reason = "`for` would generate `into_iter` as well")]

pub trait Gather: Iterator + Sized {
    fn collect_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }

    /// `map`, and then `collect_vec`.
    fn map_vec<T>(mut self, mut change: impl FnMut(Self::Item) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(change(item));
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
