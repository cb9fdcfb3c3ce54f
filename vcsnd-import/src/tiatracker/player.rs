//! The tables of TIATracker's 6502 player, as far as they change what it plays.

use super::file::{COMBINED, Frame, Row, Song};
use crate::remark::{Place, Remark};

#[derive(Debug)]
pub(super) struct Player {
    /// The first slot of each instrument, or 0.
    slots: [usize; 7],
    has_slides: bool,
    /// Whether the silence before a channel's first sound acts as an overlay drum.
    pub leads_in: bool,
}

impl Player {
    /// Warns where the song does not fit the player, or would take another path there.
    pub fn new(song: &Song<'_>, warnings: &mut Vec<Remark>) -> Player {
        let entries = song.channels.iter().flat_map(|channel| &channel.entries);
        let (mut slots, mut slot_count, mut cells) = ([0; 7], 0, 0);
        let (mut drums, mut drum_cells, mut last_drum) = (Vec::new(), 0, 0);
        let mut has_slides = false;
        for row in entries.clone().flat_map(|entry| &song.patterns[entry.pattern].rows) {
            match *row {
                Row::Note { instrument, .. } if slots[instrument] == 0 => {
                    slots[instrument] = slot_count + 1;
                    let instrument = &song.instruments[instrument];
                    slot_count += 1 + usize::from(instrument.waveform == COMBINED);
                    let tail = instrument.frames[instrument.release + 1..].iter().rev();
                    let dropped = tail.take_while(|frame| **frame == Frame { offset: 0, volume: 0 });
                    cells += instrument.frames.len() - dropped.count() + 2;
                }
                Row::Drum(drum) if !drums.contains(&drum) => {
                    drums.push(drum);
                    last_drum = drum_cells + 1;
                    drum_cells += song.drums[drum].frames.len() + 1;
                }
                Row::Slide(_) => has_slides = true,
                _ => {}
            }
        }
        let mut patterns: Vec<usize> = entries.clone().map(|entry| entry.pattern).collect();
        patterns.sort_unstable();
        patterns.dedup();
        let order = entries.map(|entry| 1 + usize::from(entry.goto.is_some())).sum();
        for (needed, limit, what) in [
            (slot_count, 7, "instruments, counting a combined pure tone twice"),
            (cells, 256, "bytes of envelopes"),
            (drum_cells, 256, "frames of drums"),
            (patterns.len(), 128, "patterns"),
            (order, 256, "sequence entries and gotos"),
        ] {
            if needed > limit {
                warnings.push(Place::File.remark(format!(
                    "the song has {needed} {what}, and TIATracker's player holds {limit}; it plays here as written"
                )));
            }
        }
        warn_of_gotos(song, warnings);

        let opens_with_hold =
            |channel: usize| song.patterns[song.channels[channel].entries[0].pattern].rows[0] == Row::Hold;
        // The player then reads the table of drum starts as a frame, whose top bit is the overlay mark.
        let leads_in =
            last_drum >= 128 && drums.iter().any(|drum| song.drums[*drum].overlay) && !(0..2).any(opens_with_hold);
        Player { slots, has_slides, leads_in }
    }

    /// Whether the player takes a hold or a slide that leaves this note sounding for a pause.
    pub fn mistakes_for_pause(&self, instrument: usize, value: u8) -> bool {
        self.has_slides && (248..256).contains(&(self.slots[instrument] * 32 + usize::from(value)))
    }
}

/// The exporter corrects a goto's target by the gotos before the goto, where it needs those before the target.
fn warn_of_gotos(song: &Song<'_>, warnings: &mut Vec<Remark>) {
    for (number, channel) in song.channels.iter().enumerate() {
        let gotos_before = |entry: usize| {
            let earlier = channel.entries[..entry].iter();
            earlier.filter(|entry| entry.goto.is_some()).count()
        };
        for (index, entry) in channel.entries.iter().enumerate() {
            if let Some(target) = entry.goto
                && gotos_before(index) != gotos_before(target)
            {
                let place = Place::Json(format!("channels[{number}].sequence[{index}]"));
                warnings.push(place.remark(format!(
                    "TIATracker's player misses the target of this goto; here it leads to entry {target}, as written"
                )));
            }
        }
    }
}
