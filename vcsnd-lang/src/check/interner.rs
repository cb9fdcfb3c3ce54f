//! A set of lists of numbers.
//!
//! Cargo builds macros without optimisation, and there a `HashMap` of `Vec`s is ten times slower than these loops.

use vcsnd_core::proof::Lists;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    list: u32,
}

const VACANT: Slot = Slot { hash: 0, list: u32::MAX };

/// Numbers distinct lists in the order of their first appearance.
pub struct Interner {
    pub lists: Lists,
    /// Open addressing. The length is a power of two, and at least half are vacant.
    slots: Box<[Slot]>,
}

impl Interner {
    pub fn new() -> Interner {
        Interner { lists: Lists::default(), slots: Box::new([VACANT; 16]) }
    }

    /// The number of `list`, and whether it is new.
    pub fn intern(&mut self, list: &[u32]) -> (u32, bool) {
        let hash = hash(list);
        let mask = self.slots.len() - 1;
        let mut place = hash as usize & mask;
        while self.slots[place].list != VACANT.list {
            let slot = self.slots[place];
            if slot.hash == hash && self.lists.get(slot.list) == list {
                return (slot.list, false);
            }
            place = (place + 1) & mask;
        }
        let number = self.lists.len() as u32;
        self.slots[place] = Slot { hash, list: number };
        self.lists.push(list);
        if number as usize * 2 > mask {
            self.grow();
        }
        (number, true)
    }

    fn grow(&mut self) {
        let mut slots = vec![VACANT; self.slots.len() * 4].into_boxed_slice();
        let mask = slots.len() - 1;
        for slot in &self.slots {
            if slot.list != VACANT.list {
                let mut place = slot.hash as usize & mask;
                while slots[place].list != VACANT.list {
                    place = (place + 1) & mask;
                }
                slots[place] = *slot;
            }
        }
        self.slots = slots;
    }
}

fn hash(mut list: &[u32]) -> u32 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut hash = list.len() as u64;
    while let [word, rest @ ..] = list {
        hash = (hash ^ hash >> 32 ^ (*word as u64) << 8).wrapping_mul(GOLDEN_RATIO);
        list = rest;
    }
    (hash >> 32) as u32
}
