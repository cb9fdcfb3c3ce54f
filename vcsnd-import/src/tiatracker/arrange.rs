//! Follows each channel through its sequence, and settles what every row means there.

use super::file::{Row, Song};
use super::player::Player;
use crate::remark::{Place, Remark};
use std::collections::{BTreeSet, HashMap};
use vcsnd_core::ir::Tone;
use vcsnd_lang::music::shorten;

/// A loop is played again until it starts as it did before, which a slide can put off for 64 turns.
const MAX_VISITS: usize = 20_000;

/// What a row becomes in notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Hold,
    Note(usize, Tone),
    Rest,
    Drum(usize),
    /// The silent overlay drum of [`Player::leads_in`].
    LeadIn,
    Slide(i8),
    /// A slide from one waveform of the combined pure tone to the other.
    Slur(usize, Tone),
}

/// A pattern as it plays after what came before. Nearly every pattern has only one variant.
#[derive(Debug)]
pub(super) struct Variant {
    pub pattern: usize,
    pub items: Vec<Item>,
    /// Whether a note may still be held when it starts.
    pub follows_note: bool,
}

/// The variants that a channel plays.
#[derive(Debug)]
pub(super) struct Order {
    pub variants: Vec<usize>,
    pub loop_start: Option<usize>,
    /// The patterns of the entries that it never reaches.
    pub skipped: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Arrangement {
    pub variants: Vec<Variant>,
    pub orders: [Order; 2],
    /// Each instrument with each AUDF that it is played at.
    pub dividers: BTreeSet<(usize, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sounding {
    /// A drum, or nothing.
    Other,
    Note {
        instrument: usize,
        value: u8,
        is_held: bool,
    },
}

struct Arranger<'a> {
    song: &'a Song<'a>,
    player: Player,
    variants: Vec<Variant>,
    numbers: HashMap<(usize, Vec<Item>), usize>,
    dividers: BTreeSet<(usize, u8)>,
    /// Each with its pattern and its row.
    defects: BTreeSet<(usize, usize, &'static str)>,
}

impl Arranger<'_> {
    fn item(&mut self, row: Row, sounding: &mut Sounding) -> (Item, Option<&'static str>) {
        let (item, mut defect) = match (row, &mut *sounding) {
            (Row::Hold | Row::Slide(0), _) => (Item::Hold, None),
            (Row::Note { instrument, value }, _) => {
                *sounding = Sounding::Note { instrument, value, is_held: true };
                let tone = self.song.instruments[instrument].tone(value);
                (Item::Note(instrument, tone), None)
            }
            (Row::Drum(drum), _) => {
                *sounding = Sounding::Other;
                (Item::Drum(drum), None)
            }
            (Row::Pause, Sounding::Other) => {
                (Item::Rest, Some("this pause follows no note, so it changes nothing here"))
            }
            (Row::Pause, Sounding::Note { is_held, .. }) => {
                let again = "this pause follows another, so it changes nothing here";
                (Item::Rest, (!std::mem::take(is_held)).then_some(again))
            }
            (Row::Slide(_), Sounding::Other) => (Item::Hold, Some("this slide follows no note, so it is left out")),
            (Row::Slide(by), Sounding::Note { instrument, value, is_held }) => {
                let (item, defect) = self.slide(*instrument, value, by);
                let late = "this slide follows a pause, so it bends only the release";
                (item, defect.or((!*is_held).then_some(late)))
            }
        };
        if let Sounding::Note { instrument, value, .. } = *sounding {
            self.dividers.insert((instrument, value % 32));
            if matches!(row, Row::Hold | Row::Slide(_)) && self.player.mistakes_for_pause(instrument, value) {
                defect = defect
                    .or(Some("TIATracker's player takes this row for a pause; here the note goes on, as written"));
            }
        }
        (item, defect)
    }

    fn slide(&self, number: usize, value: &mut u8, by: i8) -> (Item, Option<&'static str>) {
        let instrument = &self.song.instruments[number];
        let (from, wanted) = (value.cast_signed(), value.cast_signed() + by);
        let to = wanted.clamp(0, instrument.highest_value().cast_signed());
        *value = to.cast_unsigned();
        if from / 32 != to / 32 {
            let jump = "this slide passes between AUDC 4 and AUDC 12, so its pitch jumps, as in TIATracker";
            return (Item::Slur(number, instrument.tone(*value)), Some(jump));
        }
        let item = if to == from { Item::Hold } else { Item::Slide(to - from) };
        let stop = "this slide passes AUDF 0 or 31 and stops there; TIATracker's player would change instrument";
        (item, (to != wanted).then_some(stop))
    }

    fn variant(&mut self, pattern: usize, sounding: &mut Sounding, lead_in: Option<usize>) -> usize {
        let follows_note = matches!(sounding, Sounding::Note { is_held: true, .. });
        let mut items = Vec::new();
        let mut last_defect = None;
        for (index, row) in self.song.patterns[pattern].rows.iter().enumerate() {
            let (item, defect) = self.item(*row, sounding);
            items.push(if lead_in == Some(index) { Item::LeadIn } else { item });
            if let Some(defect) = defect.filter(|_| defect != last_defect) {
                self.defects.insert((pattern, index, defect));
            }
            last_defect = defect;
        }
        let number = *self.numbers.entry((pattern, items.clone())).or_insert_with(|| {
            self.variants.push(Variant { pattern, items, follows_note });
            self.variants.len() - 1
        });
        self.variants[number].follows_note |= follows_note;
        number
    }

    /// The visit and the row just before the channel's first sound, if that is a note which the player starts early.
    fn lead_in(&self, entries: &[usize], channel: usize) -> Option<(usize, usize)> {
        let rows = entries.iter().enumerate().flat_map(|(visit, entry)| {
            let pattern = &self.song.patterns[self.song.channels[channel].entries[*entry].pattern];
            pattern.rows.iter().enumerate().map(move |(index, row)| ((visit, index), *row))
        });
        let mut before = None;
        for (place, row) in rows {
            match row {
                Row::Hold | Row::Slide(0) => before = Some(place),
                Row::Note { .. } if self.player.leads_in => return before,
                _ => break,
            }
        }
        None
    }

    fn order(&mut self, channel: usize) -> Result<Order, Remark> {
        let sequence = &self.song.channels[channel];
        let path = || std::iter::successors(Some(sequence.start), |entry| sequence.after(*entry));
        let mut is_reached = vec![false; sequence.entries.len()];
        let once: Vec<usize> = path().take_while(|entry| !std::mem::replace(&mut is_reached[*entry], true)).collect();
        let again = path().nth(once.len());
        let earliest = once.iter().position(|entry| Some(*entry) == again);
        let lead_in = self.lead_in(&once, channel);

        let (mut variants, mut loop_start) = (Vec::new(), None);
        let mut visits = HashMap::new();
        let mut sounding = Sounding::Other;
        for (visit, entry) in path().enumerate() {
            let is_special = lead_in.is_some_and(|(last, _)| visit <= last);
            if let Some(start) = visits.insert((entry, sounding, is_special), visit) {
                loop_start = earliest.map(|earliest| shorten(&mut variants, start, earliest, usize::eq));
                break;
            }
            if visit == MAX_VISITS {
                let place = Place::Json(format!("channels[{channel}]"));
                let message = format!("its slides do not settle within {MAX_VISITS} patterns");
                return Err(place.remark(message).help("put a note into the loop"));
            }
            let row = lead_in.filter(|(at, _)| *at == visit).map(|(_, row)| row);
            variants.push(self.variant(sequence.entries[entry].pattern, &mut sounding, row));
        }
        let entries = sequence.entries.iter().zip(is_reached);
        let skipped = entries.filter(|(_, is_reached)| !is_reached);
        Ok(Order { variants, loop_start, skipped: skipped.map(|(entry, _)| entry.pattern).collect() })
    }
}

pub(super) fn arrange(song: &Song<'_>, warnings: &mut Vec<Remark>) -> Result<Arrangement, Remark> {
    let mut arranger = Arranger {
        song,
        player: Player::new(song, warnings),
        variants: Vec::new(),
        numbers: HashMap::new(),
        dividers: BTreeSet::new(),
        defects: BTreeSet::new(),
    };
    let orders = [arranger.order(0)?, arranger.order(1)?];
    for (pattern, row, message) in std::mem::take(&mut arranger.defects) {
        warnings.push(Place::Json(format!("patterns[{pattern}].notes[{row}]")).remark(message));
    }

    // A pattern that is never played is still the composer's work, so it is kept.
    let played: BTreeSet<usize> = arranger.variants.iter().map(|variant| variant.pattern).collect();
    for (pattern, spare) in song.patterns.iter().enumerate() {
        if !played.contains(&pattern) {
            let mut sounding = Sounding::Other;
            let items = spare.rows.iter().map(|row| match (*row, sounding) {
                (Row::Slide(by), Sounding::Other) if by != 0 => Item::Slide(by),
                _ => arranger.item(*row, &mut sounding).0,
            });
            let items = items.collect();
            arranger.variants.push(Variant { pattern, items, follows_note: true });
        }
    }
    Ok(Arrangement { variants: arranger.variants, orders, dividers: arranger.dividers })
}
