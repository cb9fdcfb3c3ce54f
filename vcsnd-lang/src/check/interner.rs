//! A set of lists of numbers.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use vcsnd_core::proof::Lists;

/// Numbers distinct lists in the order of their first appearance.
#[derive(Debug, Default)]
pub struct Interner {
    pub lists: Lists,
    numbers: HashTable<u32>,
}

impl Interner {
    /// The number of `list`, and whether it is new.
    pub fn intern(&mut self, list: &[u32]) -> (u32, bool) {
        let Interner { lists, numbers } = self;
        let hash = |list: &[u32]| FxBuildHasher.hash_one(list);
        match numbers.entry(hash(list), |number| lists.get(*number) == list, |number| hash(lists.get(*number))) {
            Entry::Occupied(entry) => (*entry.get(), false),
            Entry::Vacant(entry) => {
                let number = *entry.insert(lists.len() as u32).get();
                lists.push(list);
                (number, true)
            }
        }
    }
}
