//! A way to get `AUDC` that is faster than four shifts and takes next to no ROM.
//!
//! Tables of about 130 to 160 frames cannot both lie within a page at the promised size, and the shifts leave no cycle
//! for crossing one. So the volume's byte becomes an index instead. Its high half is free, and picks one of 16 bytes
//! of the tables themselves: one whose low half happens to be the wanted `AUDC`. To improve the odds, each pitch is
//! stored with a spare bit below it, and a few bytes are added for what is still missing.

use super::reel::Reel;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// The values that a byte's low half may be given, one bit for each.
type Choices = u16;
const ANY: Choices = Choices::MAX;

/// The tables in ROM order, as one run of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Loan {
    pub volumes: Vec<u8>,
    pub spares_before: Vec<u8>,
    /// Shifted left by one bit.
    pub pitches: Vec<u8>,
    pub spares_after: Vec<u8>,
    /// How far into them the index counts from.
    pub base: usize,
}

/// `AUDV` and `AUDC`.
type Voice = (u8, u8);

impl Loan {
    /// With as few spare bytes as will do. `volumes` and `pitches` are the tables of `reel` as they would be without it.
    pub fn find(
        reel: &Reel,
        volumes: &[u8],
        pitches: &[u8],
        spares: RangeInclusive<usize>,
    ) -> Option<Loan> {
        let heard = |slot: usize| reel.slots[slot].filter(|registers| registers.audv > 0);
        let voices: BTreeSet<Voice> = (0..volumes.len())
            .filter_map(heard)
            .map(|heard| (heard.audv, heard.audc))
            .collect();
        // An effect's end may hold a position there, which is read with no shift.
        let pitch = |(slot, pitch): (usize, &u8)| match (heard(slot), *pitch) {
            (Some(_), pitch) => (pitch << 1, 0b11 << (pitch << 1 & 15)),
            (None, _) if reel.slots[slot].is_some() || !reel.is_chained => (0, ANY),
            (None, position) => (position, 1 << (position & 15)),
        };
        let pitches: Vec<(u8, Choices)> = pitches.iter().enumerate().map(pitch).collect();
        let volumes: Vec<(u8, Choices)> = volumes
            .iter()
            .map(|volume| (*volume, 1 << (volume & 15)))
            .collect();

        let mut splits =
            spares.flat_map(|spares| (0..=spares).map(move |before| (before, spares - before)));
        splits.find_map(|(before, after)| {
            let cells = [
                &volumes[..],
                &vec![(0, ANY); before],
                &pitches,
                &vec![(0, ANY); after],
            ]
            .concat();
            // The pitches have the better odds, so the index covers the last bytes, in each alignment.
            let last = cells.len().saturating_sub(256);
            let mut bases = last.saturating_sub(8)..last + 24;
            let (base, indices) =
                bases.find_map(|base| Some((base, lend(cells.get(base..)?, &voices)?)))?;

            let mut bytes: Vec<u8> = cells.iter().map(|(byte, _)| *byte).collect();
            for (&(_, audc), &index) in &indices {
                let byte = &mut bytes[base + usize::from(index)];
                *byte = *byte & 0xF0 | audc;
            }
            for (slot, byte) in bytes[..volumes.len()].iter_mut().enumerate() {
                *byte = heard(slot).map_or(*byte, |heard| indices[&(heard.audv, heard.audc)]);
            }
            let spares_after = bytes.split_off(bytes.len() - after);
            let pitches = bytes.split_off(volumes.len() + before);
            let spares_before = bytes.split_off(volumes.len());
            Some(Loan {
                volumes: bytes,
                spares_before,
                pitches,
                spares_after,
                base,
            })
        })
    }
}

/// Finds each voice an index that ends in its volume, of a cell that can end in its waveform.
fn lend(cells: &[(u8, Choices)], voices: &BTreeSet<Voice>) -> Option<BTreeMap<Voice, u8>> {
    let mut is_lent = [false; 256];
    let lend_one = |&(audv, audc): &Voice| {
        let choices = |index: u8| {
            cells
                .get(usize::from(index))
                .map_or(0, |(_, choices)| *choices)
        };
        let indices = (audv..=u8::MAX).step_by(16);
        let suitable = indices
            .filter(|index| choices(*index) >> audc & 1 == 1 && !is_lent[usize::from(*index)]);
        let index = suitable.min_by_key(|index| choices(*index).count_ones())?;
        is_lent[usize::from(index)] = true;
        Some(((audv, audc), index))
    };
    voices.iter().map(lend_one).collect()
}
