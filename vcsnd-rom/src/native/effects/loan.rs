//! A way to get `AUDC` that is faster than four shifts and takes next to no ROM.
//!
//! Two tables of about 130 to 160 frames cannot both lie within a page at the promised size, and the shifts leave no
//! cycle for crossing one. So `AUDC` is worked out as the low half of a sum: the pitch, a carry that the pitch's top
//! bit gives, and a byte borrowed from the tables themselves. The volume's byte is that byte's index, so its free high
//! half picks among 16. One of them nearly always fits, and a few spare bytes serve the frames where none does.

use super::reel::Reel;
use std::ops::Range;
use vcsnd_core::Registers;

pub(super) const CARRY: u8 = 0x80;
/// The bytes that an index reaches.
const REACH: usize = 256;

/// The tables in ROM order.
#[derive(PartialEq)]
pub(super) struct Loan {
    pub volumes: Vec<u8>,
    pub spares_before: Vec<u8>,
    pub pitches: Vec<u8>,
    pub spares_after: Vec<u8>,
    /// How far into them an index counts from.
    pub base: usize,
}

/// A byte of the tables, or `None` if it may be anything.
type Cell = Option<u8>;

/// A set of values from 0 to 15.
type Halves = u16;

/// What has to be added to a frame's pitch.
fn shortfall(frame: Registers) -> u8 {
    frame.audc.wrapping_sub(frame.audf) & 15
}

/// The shortfalls that a byte makes up, without the carry and with it.
fn made_up_by(byte: u8) -> Halves {
    0b11_u16.rotate_left(u32::from(byte & 15))
}

/// The indices that give `volume`.
fn indices(volume: u8, cells: usize) -> impl Iterator<Item = usize> + Clone {
    (usize::from(volume)..cells.min(REACH)).step_by(16)
}

impl Loan {
    /// With as few spare bytes as will do. `volumes` and `pitches` are what the tables of `reel` hold without a loan.
    pub fn find(reel: &Reel, volumes: &[u8], pitches: &[u8], most_spares: usize) -> Option<Loan> {
        let heard = |slot: usize| reel.slots[slot].filter(|frame| frame.audv > 0);
        let frames: Vec<(usize, Registers)> =
            (0..volumes.len()).filter_map(|slot| Some((slot, heard(slot)?))).collect();
        let mut shortfalls: [Halves; 16] = [0; 16];
        for (_, frame) in &frames {
            shortfalls[usize::from(frame.audv)] |= 1 << shortfall(*frame);
        }
        let is_read = |slot: usize| heard(slot).is_some() || reel.is_chained && reel.slots[slot].is_none();
        let pitches: Vec<Cell> = (0..pitches.len()).map(|slot| is_read(slot).then_some(pitches[slot])).collect();
        let volumes: Vec<Cell> = volumes.iter().copied().map(Some).collect();

        let mut splits = (0..=most_spares).flat_map(|spares| (0..=spares).map(move |before| (before, spares - before)));
        splits.find_map(|(before, after)| {
            let cells = [&volumes[..], &vec![None; before], &pitches, &vec![None; after]].concat();
            let (base, mut bytes) =
                bases(cells.len()).find_map(|base| Some((base, fill(&cells, base, shortfalls)?)))?;
            let first_pitch = volumes.len() + before;
            // This changes only high halves, so no sum that is already settled changes.
            for &(slot, frame) in &frames {
                let fits = |index: &usize| made_up_by(bytes[base + index]) >> shortfall(frame) & 1 == 1;
                let index = indices(frame.audv, bytes.len() - base).find(fits)?;
                if bytes[base + index] & 15 != shortfall(frame) {
                    bytes[first_pitch + slot] |= CARRY;
                }
                bytes[slot] = index as u8;
            }
            let spares_after = bytes.split_off(bytes.len() - after);
            let pitches = bytes.split_off(first_pitch);
            let spares_before = bytes.split_off(volumes.len());
            Some(Loan { volumes: bytes, spares_before, pitches, spares_after, base })
        })
    }
}

/// Every place from which an index reaches nearly all of its 256 bytes.
fn bases(cells: usize) -> Range<usize> {
    0..(cells + 16).saturating_sub(REACH)
}

/// Gives the free cells values, so that each volume's shortfalls can be made up by a byte that it indexes.
fn fill(cells: &[Cell], base: usize, shortfalls: [Halves; 16]) -> Option<Vec<u8>> {
    let mut chosen = Vec::new();
    for (volume, wanted) in (0..).zip(shortfalls) {
        let places = indices(volume, cells.len() - base).map(|index| base + index);
        let mut missing =
            places.clone().filter_map(|place| cells[place]).fold(wanted, |left, byte| left & !made_up_by(byte));
        let mut free = places.filter(|place| cells[*place].is_none());
        while missing != 0 {
            let byte = missing.trailing_zeros() as u8;
            chosen.push((free.next()?, byte));
            missing &= !made_up_by(byte);
        }
    }
    let mut bytes: Vec<u8> = cells.iter().map(|cell| cell.unwrap_or(0)).collect();
    for (place, byte) in chosen {
        bytes[place] = byte;
    }
    Some(bytes)
}
