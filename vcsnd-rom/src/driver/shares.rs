//! Which sounds the bytes of a driver serve.
//!
//! Engines pack their sounds together, each in its own way, so none of them is asked. A byte serves the sounds that
//! read it when they play.

use super::{Driver, Profile};
use crate::asm::Item;
use crate::costs::{BankCosts, Content};
use std::collections::BTreeMap;
use vcsnd_core::SoundId;

/// The bytes of scripts and songs that serve exactly these sounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// In order. With one, the bytes are its own.
    pub sounds: Vec<SoundId>,
    /// How many there are.
    pub bytes: usize,
    /// How many of `bytes` nothing was seen to read. They are taken to serve the same sounds as their neighbours.
    pub unread: usize,
}

impl Driver<'_> {
    /// Divides up all the bytes that the banks' maps give to scripts and songs. `profiles` has one for each sound
    /// that a game can start.
    #[doc(hidden)]
    pub fn shares(&self, profiles: &[Profile]) -> Vec<Share> {
        let mut shares: BTreeMap<Vec<SoundId>, Share> = BTreeMap::new();
        for (bank, built) in self.costs.banks.iter().zip(&self.plan.banks) {
            let item_ends = built.code.items.iter().map(Item::size).scan(0, |end, size| {
                *end += size;
                Some(*end)
            });
            let item_ends: Vec<usize> = item_ends.collect();
            for content in [Content::Scripts, Content::Songs] {
                for (sounds, is_read) in self.users(bank, content, profiles, &item_ends) {
                    let share = shares.entry(sounds.clone()).or_insert(Share { sounds, bytes: 0, unread: 0 });
                    share.bytes += 1;
                    share.unread += usize::from(!is_read);
                }
            }
        }
        shares.into_values().collect()
    }

    /// For each byte of this content, the sounds that it serves, and whether they were seen to read it.
    fn users(
        &self,
        bank: &BankCosts,
        content: Content,
        profiles: &[Profile],
        item_ends: &[usize],
    ) -> Vec<(Vec<SoundId>, bool)> {
        let module = self.program.module();
        let is_of_kind = |sound: &SoundId| module[*sound].song().is_some() == (content == Content::Songs);
        let sounds = bank.sounds.iter().copied().filter(|sound| !module.is_second_half(*sound));
        let sounds: Vec<SoundId> = sounds.filter(is_of_kind).collect();
        let regions = bank.map.iter().filter(|region| region.content == content);
        let offsets: Vec<usize> = regions.flat_map(|region| region.offset..region.offset + region.size).collect();
        let readers = |offset: &usize| {
            let readers = sounds.iter().copied().filter(|sound| profiles[sound.index()].is_read[*offset]);
            Some((*offset, readers.collect::<Vec<_>>())).filter(|(_, readers)| !readers.is_empty())
        };
        let read: BTreeMap<usize, Vec<SoundId>> = offsets.iter().filter_map(readers).collect();

        let item_of = |offset: usize| item_ends.partition_point(|end| *end <= offset);
        let users = |offset: usize| {
            let neighbours = [read.range(..=offset).next_back(), read.range(offset..).next()];
            // A table's unread entries go with its others, and code that did not run goes with the code before it.
            let nearest = neighbours.into_iter().flatten().min_by_key(|(other, _)| item_of(**other) != item_of(offset));
            // If there is only one sound to serve, nothing is guessed.
            (nearest.map_or(&sounds, |(_, readers)| readers).clone(), sounds.len() == 1 || read.contains_key(&offset))
        };
        offsets.into_iter().map(users).collect()
    }
}
