//! The order of work in a frame.

use super::super::tables::Turn;
use super::dictionary::TURN_DUE;
use super::rows::RowCounter;
use super::{CLOCK, Player, Served, TEMPO, TIMER, Unrolling};
use crate::asm::{Code, Label, imm};

const RATES_LOW: Label = Label::new("song_rates_low");
const RATES_HIGH: Label = Label::new("song_rates_high");
const SOUND: Label = Label::new("song_sound");
pub const DONE: Label = Label::new("song_done");

impl Player<'_> {
    /// Whether the channels can share a loop. They cannot if their tables differ, or if one may not be written.
    fn can_loop(&self) -> bool {
        self.channels.len() == 2
            && !self.tables.is_split
            && self.context.program.module().settings.song_channel.is_none()
    }

    pub(super) fn fetches_in_loop(&self) -> bool {
        self.can_loop() && self.layout.unrolling != Unrolling::Everything
    }

    pub(super) fn sounds_in_loop(&self) -> bool {
        self.can_loop() && self.layout.unrolling == Unrolling::Nothing
    }

    /// Runs `body` for each part, the last first. A merged order list relies on that order.
    fn for_each_part(&mut self, is_loop: bool, body: impl Fn(&mut Self, Served)) {
        if is_loop {
            let again = self.fresh("song_channel");
            self.code.ldx(imm(1)).note("X is the channel").label(again);
            body(self, Served::InX);
            self.code.dex().bpl(again);
        } else {
            for (part, channel) in self.channels.iter().enumerate().rev() {
                self.code.comment(format!("Channel {channel}."));
                body(self, Served::Part(part));
            }
        }
    }

    /// Whether the player asks if a song plays only where it would move on in one. Its cursors must then be settled
    /// while none does, which takes a few bytes more and saves cycles in most frames.
    pub(super) fn idles_by_settling(&self) -> bool {
        let has_even_rows = self.notes.is_staggered() && matches!(self.row_counter, RowCounter::Even(_));
        // The silence that ends a song may be a cell inside another envelope, which would play on from there.
        let last_phrases = self.tables.plays.iter().filter(|play| play.next.is_none()).map(|play| play.phrase);
        let mut last_notes = last_phrases.filter_map(<[_]>::last).map(|note| self.notes.note(*note));
        has_even_rows
            && self.cells.settles
            && !self.sounds_in_loop()
            && last_notes.all(|note| self.cells.settles_at_once(note))
    }

    pub(super) fn skip_if_idle(&mut self, idle: Label) {
        let running = self.running();
        self.code.lda(running).beq(idle).note("no song plays");
    }

    pub(super) fn update(&mut self) {
        if !self.idles_by_settling() {
            self.skip_if_idle(DONE);
        }
        if self.notes.is_staggered() {
            self.update_staggered();
        } else if self.counts_rows() || self.notes.needs_clock() {
            self.advance_clock();
            self.count_row(SOUND);
            self.for_each_part(self.fetches_in_loop(), |player, served| match player.counts_rows() {
                true => player.count_down_rows(served, None),
                false => player.count_down_timer(served, None),
            });
            self.code.label(SOUND);
            if !self.cells.is_steady {
                self.for_each_part(self.sounds_in_loop(), |player, served| player.sound(served, None));
            }
        } else {
            self.for_each_part(self.sounds_in_loop(), |player, served| {
                let shortcut = player.can_pass_cursor(served).then(|| player.fresh("song_cell"));
                player.count_down_timer(served, shortcut);
                player.sound(served, shortcut);
            });
        }
        self.context.leave.emit(self.code.label(DONE));
    }

    /// Goes to [`SOUND`] unless this frame is a tick.
    fn advance_clock(&mut self) {
        if !self.notes.needs_clock() {
            return;
        }
        let [low, high] = if self.notes.has_tempos() {
            self.code.ldy(TEMPO);
            [RATES_LOW.y(), RATES_HIGH.y()]
        } else {
            self.notes.rates[0].0.to_le_bytes().map(imm)
        };
        self.code.sec().lda(CLOCK).adc(low).sta(CLOCK);
        self.code.lda(CLOCK + 1).adc(high).sta(CLOCK + 1);
        self.code.bcc(SOUND).note("no tick in this frame");
    }

    /// Runs off its end. With a `shortcut`, a new note jumps there instead, with its cursor in Y and not in RAM.
    fn count_down_timer(&mut self, served: Served, shortcut: Option<Label>) {
        let (timer, counted) = (served.of(TIMER), self.fresh("song_counted"));
        self.code.dec(timer);
        if self.tables.turn == Turn::Later {
            let note = self.fresh("song_note");
            self.code.beq(note).bpl(counted).note("the note goes on");
            self.code.comment("The phrase's last note has started: find the next phrase.");
            self.in_each_set(served, &mut |player, set| player.next_phrase(served, set));
            self.code.lda(timer).and(imm(!TURN_DUE)).sta(timer);
            self.code.bne(counted).label(note);
        } else {
            self.code.bne(counted).note("the note goes on");
        }
        self.fetch(served, shortcut, counted);
        self.code.label(counted);
    }

    pub(super) fn time_tables(&self, code: &mut Code) {
        self.row_counter.table(code);
        if self.notes.has_tempos() {
            let rates = || self.notes.rates.iter().map(|rate| rate.0.to_le_bytes());
            code.comment("Tempos: what the clock gains in a frame, less one.");
            code.label(RATES_LOW).data(rates().map(|[low, _]| low));
            code.label(RATES_HIGH).data(rates().map(|[_, high]| high));
        }
    }
}
