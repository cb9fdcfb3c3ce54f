//! The 6502 player. It has code only for what its songs use.

mod dictionary;
mod grid;
mod order;
mod reader;
mod sequencer;
mod start;
mod voice;
mod words;

use super::library::{Jumps, Library, Turn};
use super::notes::Notes;
use crate::asm::{Code, Label, Operand, Ram, Variable, imm};
use crate::engine::{Context, SongEngine};
use sequencer::Sequencer;
use voice::Voice;

/// Channel 0's is 0 while no song plays.
const TIMER: Ram = Ram::new("song_timer");
const PITCH: Ram = Ram::new("song_pitch");
const WAVEFORM: Ram = Ram::new("song_waveform");
const CURSOR: Ram = Ram::new("song_cursor");
const PLACE: Ram = Ram::new("song_place");
const ENTRY: Ram = Ram::new("song_entry");
const BOOK: Ram = Ram::new("song_book");
const CLOCK: Ram = Ram::new("song_clock");
const TEMPO: Ram = Ram::new("song_tempo");

const RATES_LOW: Label = Label::new("song_rates_low");
const RATES_HIGH: Label = Label::new("song_rates_high");
const SOUND: Label = Label::new("song_sound");
const DONE: Label = Label::new("song_done");

/// Where a note's sheet or length lies in its [`PITCH`]. `AUDF` ignores these bits.
const SPARE_BITS_SHIFT: u8 = 5;

/// Which tables put two things in a byte, and so spend cycles to save ROM.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    All,
    Envelopes,
    Nothing,
}

/// The channel that some code serves.
#[derive(Clone, Copy, PartialEq)]
enum Seat {
    InX,
    Only(usize),
}

impl Seat {
    /// This channel's byte of a pair.
    fn of(self, pair: Ram) -> Operand {
        match self {
            Seat::InX => pair.x(),
            Seat::Only(channel) => (pair + channel).into(),
        }
    }
}

/// Code under construction, with a supply of labels.
#[derive(Default)]
struct Writer {
    code: Code,
    labels: usize,
}

impl Writer {
    fn fresh(&mut self, stem: &'static str) -> Label {
        self.labels += 1;
        Label::new(stem).nth(self.labels)
    }

    /// Writes `body` for each case, and runs the last one whose threshold `key` reaches. Changes A if there is a choice.
    fn choose(
        &mut self,
        key: Operand,
        what: &'static str,
        thresholds: &[u8],
        body: &mut dyn FnMut(&mut Writer, usize),
    ) {
        if thresholds.len() == 1 {
            return body(self, 0);
        }
        let chosen = self.fresh("song_chosen");
        self.code.lda(key).note(what);
        self.bisect(thresholds, 0, chosen, body);
        self.code.label(chosen);
    }

    fn bisect(&mut self, thresholds: &[u8], first: usize, chosen: Label, body: &mut dyn FnMut(&mut Writer, usize)) {
        let (lower, upper) = thresholds.split_at(thresholds.len() / 2);
        if lower.is_empty() {
            body(self, first);
            self.code.jmp(chosen);
            return;
        }
        let higher = self.fresh("song_case");
        self.code.cmp(imm(upper[0])).bcs(higher);
        self.bisect(lower, first, chosen, body);
        self.code.label(higher);
        self.bisect(upper, first + lower.len(), chosen, body);
    }

    /// Writes `body` once for each seat, with its number. A seat in X is run for both channels.
    fn for_channels(&mut self, seats: &[Seat], mut body: impl FnMut(&mut Writer, usize)) {
        for (number, seat) in seats.iter().enumerate() {
            match seat {
                Seat::InX => {
                    let again = self.fresh("song_channel");
                    self.code.ldx(imm(1)).note("X is the channel").label(again);
                    body(self, number);
                    self.code.dex().bpl(again);
                }
                Seat::Only(channel) => {
                    self.code.comment(format!("Channel {channel}."));
                    body(self, number);
                }
            }
        }
    }
}

/// With one library, a loop serves both channels. With two, each channel has its own code.
pub fn generate(context: &Context<'_>, notes: &Notes, libraries: &[Library], packing: Packing) -> SongEngine {
    let seats: &[Seat] = if libraries.len() == 1 { &[Seat::InX] } else { &[Seat::Only(0), Seat::Only(1)] };
    let mut writer = Writer::default();
    let voice = Voice::new(&notes.envelopes, context.song_output, packing);
    let sequencers: Vec<Sequencer<'_>> =
        libraries.iter().zip(seats).map(|(library, seat)| Sequencer::new(notes, library, *seat, packing)).collect();

    writer.code.lda(TIMER).beq(DONE).note("no song plays");
    if notes.needs_clock() {
        advance_clock(&mut writer.code, notes);
        writer.for_channels(seats, |writer, number| sequencers[number].tick(writer, None));
        writer.code.label(SOUND);
        writer.for_channels(seats, |writer, number| voice.sound(writer, seats[number], None));
    } else {
        writer.for_channels(seats, |writer, number| {
            let shortcut =
                (voice.stores_its_cursor() && sequencers[number].can_pass_cursor()).then(|| writer.fresh("song_cell"));
            sequencers[number].tick(writer, shortcut);
            voice.sound(writer, seats[number], shortcut);
        });
    }
    context.leave.emit(writer.code.label(DONE));

    let mut data = Code::new();
    let start = start::start(notes, libraries, &mut data);
    voice.tables(&mut data);
    sequencers.iter().for_each(|sequencer| sequencer.tables(&mut data));
    if notes.has_tempos() {
        data.comment("Tempos: what the clock gains in a frame, less one.");
        data.label(RATES_LOW).data(notes.rates.iter().map(|rate| rate.0.to_le_bytes()[0]));
        data.label(RATES_HIGH).data(notes.rates.iter().map(|rate| rate.0.to_le_bytes()[1]));
    }

    let mut engine = SongEngine {
        layout: describe(seats, libraries[0].turn, packing),
        variables: variables(notes, libraries),
        start,
        update: writer.code,
        data,
        clock: notes.needs_clock().then_some([CLOCK, CLOCK + 1]),
        phases: vec![CURSOR, CURSOR + 1],
        ..SongEngine::default()
    };
    engine.stop.sta(TIMER);
    engine.is_playing.lda(TIMER);
    engine
}

fn advance_clock(code: &mut Code, notes: &Notes) {
    let [low, high] = if notes.has_tempos() {
        code.ldy(TEMPO);
        [RATES_LOW.y(), RATES_HIGH.y()]
    } else {
        notes.rates[0].0.to_le_bytes().map(imm)
    };
    code.sec().lda(CLOCK).adc(low).sta(CLOCK);
    code.lda(CLOCK + 1).adc(high).sta(CLOCK + 1);
    code.bcc(SOUND).note("no tick in this frame");
}

fn variables(notes: &Notes, libraries: &[Library]) -> Vec<Variable> {
    let has_books = libraries.iter().any(|library| library.jumps == Jumps::AcrossBooks);
    let wanted = [
        (true, TIMER.holds(2, "per channel: ticks until the next note")),
        (true, PITCH.holds(2, "per channel: the note's AUDF")),
        (notes.envelopes.notes_have_waveforms, WAVEFORM.holds(2, "per channel: the note's AUDC")),
        (true, CURSOR.holds(2, "per channel: the envelope's next cell")),
        (true, PLACE.holds(2, "per channel: the phrase's next note")),
        (true, ENTRY.holds(2, "per channel: the phrase's entry in the order list")),
        (has_books, BOOK.holds(2, "per channel: which order list and dictionary it reads")),
        (notes.needs_clock(), CLOCK.holds(2, "a sum that overflows at each tick")),
        (notes.has_tempos(), TEMPO.holds(1, "which tempo is in force")),
    ];
    wanted.into_iter().filter_map(|(is_wanted, variable)| is_wanted.then_some(variable)).collect()
}

fn describe(seats: &[Seat], turn: Turn, packing: Packing) -> String {
    let channels = if seats == [Seat::InX] { "one loop" } else { "unrolled" };
    let tables = match packing {
        Packing::All => "packed tables",
        Packing::Envelopes => "packed envelopes",
        Packing::Nothing => "plain tables",
    };
    let lookahead = if turn == Turn::Later { ", phrases change between notes" } else { "" };
    format!("{channels}, {tables}{lookahead}")
}
