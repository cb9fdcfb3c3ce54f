//! The code that counts rows.
//!
//! Where it can, it staggers the channels. Channel 0 fetches its next note in a row's last frame, after it has sounded,
//! and channel 1 in the next row's first, before it sounds. So no frame fetches two notes, and that takes no RAM.

use super::super::groove::{Groove, MOST_ROWS};
use super::super::notes::{Counting, Notes};
use super::update::DONE;
use super::{PITCH, Player, ROW, SPARE_BITS_SHIFT, Served, Unrolling};
use crate::asm::{Code, Label, Operand, imm};
use std::collections::BTreeMap;

const GROOVES: Label = Label::new("song_grooves");
/// In the table of grooves. Any other value starts a row, and is stored in [`ROW`].
const ROW_ENDS: u8 = 0;
const ROW_GOES_ON: u8 = 0x80;
/// The index of the table's first byte. The lowest value that it stores is one less, and is not [`ROW_ENDS`].
const FIRST_TICK: usize = 2;

const ONE_ROW: u8 = 1 << SPARE_BITS_SHIFT;
/// The top bits of a pitch count up, and a note's last row has them all set.
pub const LAST_ROW: u8 = top_bits(1);

/// The top bits of the pitch of a note that lasts `rows`.
pub const fn top_bits(rows: u8) -> u8 {
    (MOST_ROWS as u8 - rows) * ONE_ROW
}

/// How the player tells where a row starts.
#[derive(Debug, PartialEq, Eq)]
pub enum RowCounter {
    /// Each tick is a row, or there are no rows.
    None,
    /// Every row has this many ticks.
    Even(u8),
    /// [`ROW`] goes round its song's stretch of a table that has a byte for each tick.
    Table { ticks: Vec<u8>, starts: BTreeMap<Groove, u8> },
}

pub fn can_count_rows(notes: &Notes) -> bool {
    match RowCounter::new(notes) {
        RowCounter::Table { ticks, .. } => FIRST_TICK + ticks.len() <= ROW_GOES_ON.into(),
        _ => true,
    }
}

impl RowCounter {
    pub fn new(notes: &Notes) -> RowCounter {
        let grooves = || notes.melodies.iter().map(|melody| &melody.groove);
        let first = &notes.melodies[0].groove;
        match first.rows() {
            _ if notes.counting != Counting::Rows => return RowCounter::None,
            [1] if grooves().all(|groove| groove == first) => return RowCounter::None,
            [ticks] if grooves().all(|groove| groove == first) => return RowCounter::Even(*ticks as u8),
            _ => {}
        }
        let (mut ticks, mut starts) = (Vec::new(), BTreeMap::new());
        for groove in grooves() {
            // The stretch runs from the groove's second tick to its first, which leads back.
            let before = FIRST_TICK - 1 + ticks.len();
            starts.entry(groove.clone()).or_insert_with(|| {
                let starts_row = |tick: usize| groove.tick_of(groove.row_at(tick)) == tick;
                ticks.extend((1..=groove.period()).map(|tick| match tick {
                    _ if starts_row(tick) => (before + tick % groove.period()) as u8,
                    _ if starts_row(tick + 1) && notes.is_staggered() => ROW_ENDS,
                    _ => ROW_GOES_ON,
                }));
                (before + groove.period() - 1) as u8
            });
        }
        RowCounter::Table { ticks, starts }
    }

    /// What [`ROW`] holds before the first frame of a song with this groove.
    pub fn start(&self, groove: &Groove) -> Option<u8> {
        match self {
            RowCounter::None => None,
            RowCounter::Even(_) => Some(0),
            RowCounter::Table { starts, .. } => Some(starts[groove]),
        }
    }

    pub fn table(&self, code: &mut Code) {
        if let RowCounter::Table { ticks, .. } = self {
            code.comment(format!(
                "Grooves, from tick {FIRST_TICK}: $80 within a row, 0 where channel 0 fetches early, and where a row \
                 starts the tick to go on from."
            ));
            code.label(GROOVES).data(ticks.iter().copied());
        }
    }
}

fn groove_at_y() -> Operand {
    (GROOVES - FIRST_TICK).y()
}

impl Player<'_> {
    /// Goes to `within` unless a row starts at this tick.
    pub(super) fn count_row(&mut self, within: Label) {
        match self.row_counter {
            RowCounter::None => {}
            RowCounter::Even(ticks) => {
                self.code.dec(ROW).bpl(within).note("the row goes on").lda(imm(ticks - 1)).sta(ROW);
            }
            RowCounter::Table { .. } => {
                self.code.inc(ROW).ldy(ROW).lda(groove_at_y()).bmi(within).note("the row goes on").sta(ROW);
            }
        }
    }

    /// Whether to save five bytes for ten cycles in each fetch. That is too dear where a frame may fetch twice.
    pub(super) fn fetches_compactly(&self) -> bool {
        let fetches_once = self.notes.is_staggered() || self.channels.len() == 1;
        self.counts_rows() && self.layout.unrolling == Unrolling::Nothing && fetches_once
    }

    /// Takes a row off the note, or fetches the next. It runs off its end, or goes to `exit` if that is shorter.
    pub(super) fn count_down_rows(&mut self, served: Served, exit: Option<Label>) {
        let [counted, note] = ["song_counted", "song_note"].map(|stem| self.fresh(stem));
        let (pitch, exit) = (served.of(PITCH), exit.unwrap_or(counted));
        self.code.lda(pitch).note("its top bits count the note's rows");
        if self.fetches_compactly() {
            self.code.clc();
        } else {
            self.code.cmp(imm(LAST_ROW)).bcs(note);
        }
        self.code.adc(imm(ONE_ROW)).sta(pitch).bcc(exit).note("the note goes on").label(note);
        if self.idles_by_settling() && served != Served::InX {
            self.skip_if_idle(exit);
        }
        self.fetch(served, None, exit);
        self.code.label(counted);
    }

    pub(super) fn update_staggered(&mut self) {
        let [first, second] = ["song_first_channel", "song_second_channel"].map(Label::new);
        if self.sounds_in_loop() {
            self.code.ldx(imm(0)).note("X is the channel").label(first);
            self.sound(Served::InX, None);
            self.code.txa().bne(DONE);
            self.fetch_one_note(second);
            self.code.label(second).ldx(imm(1)).bne(first).note("always");
        } else {
            self.code.comment("Channel 0.");
            self.sound(Served::Part(0), None);
            self.fetch_one_note(second);
            self.code.label(second).comment("Channel 1.");
            self.sound(Served::Part(1), None);
        }
    }

    /// Counts a row for the channel whose turn it is, if any. In a loop over the channels, X is 0 at its start.
    fn fetch_one_note(&mut self, done: Label) {
        let [row_starts, chosen] = ["song_row_starts", "song_count_row"].map(Label::new);
        self.code.comment("Channel 0 moves on in a row's last frame, and channel 1 in the next row's first.").inc(ROW);
        let even_ticks = if let RowCounter::Even(ticks) = self.row_counter { Some(*ticks) } else { None };
        if even_ticks.is_none() {
            self.code.ldy(ROW).ldx(groove_at_y());
        }
        self.code.bmi(done).note("the row goes on");
        let start_row = |code: &mut Code| match even_ticks {
            Some(ticks) => _ = code.lda(imm(1u8.wrapping_sub(ticks))).sta(ROW),
            None => _ = code.stx(ROW),
        };

        if !self.fetches_in_loop() {
            self.code.bne(row_starts);
            self.count_down_rows(Served::Part(0), Some(done));
            start_row(self.code.jmp(done).label(row_starts));
            return self.count_down_rows(Served::Part(1), None);
        }
        let is_in_loop = self.sounds_in_loop();
        if self.idles_by_settling() {
            self.skip_if_idle(done);
        }
        if even_ticks.is_some() && !is_in_loop {
            self.code.ldx(ROW).note("X is the channel");
        }
        start_row(self.code.beq(chosen));
        match even_ticks {
            None => _ = self.code.ldx(imm(1)),
            Some(_) if is_in_loop => _ = self.code.inx(),
            Some(_) => {}
        }
        self.code.label(chosen);
        self.count_down_rows(Served::InX, None);
    }
}
