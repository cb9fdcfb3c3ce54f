//! The player's 6502 code.
//!
//! All of a song is read through [`POINTER`], whose low byte stays that of the song's address: its high byte chooses a
//! page of the song, and Y is the index there. X counts the tracks. No branch depends on where the song lies.

use super::SONG;
use super::needs::Needs;
use super::ram::*;
use crate::asm::{Code, Label, Operand, imm};
use crate::engine::{Context, SongEngine, own};
use std::ops::Range;
use vcsnd_core::Channel;
use vcsnd_core::bytecode::song::format::{self, kind};

// The code tells these from other bytes by the Z flag alone.
const _: () = assert!(format::TEMPO == 0 && format::REPEAT == 0);

const LOW_BYTES: Label = Label::new("song_low_bytes");
const HIGH_BYTES: Label = Label::new("song_high_bytes");

pub(super) struct Player<'a> {
    pub context: &'a Context<'a>,
    pub needs: Needs,
}

impl Player<'_> {
    pub fn engine(&self, songs: &Code) -> SongEngine {
        let mut engine = SongEngine {
            layout: "phrases of events".to_owned(),
            variables: variables(self.needs, self.tracks().len(), self.has_several()),
            temp_size: if self.has_several() { 3 } else { 2 },
            start: self.start(),
            update: self.update(),
            clock: self.needs.clock.then_some([CLOCK, CLOCK + 1]),
            phases: (0..self.tracks().len()).map(|track| CELL + track).collect(),
            ..SongEngine::default()
        };
        engine.stop.sta(TIMER);
        engine.is_playing.lda(TIMER);
        if self.has_several() {
            let songs: Vec<_> = (0..self.context.sounds.len()).map(|position| SONG.nth(position)).collect();
            engine.data.label(LOW_BYTES).low_bytes(&songs);
            engine.data.label(HIGH_BYTES).high_bytes(&songs);
        }
        engine.data.append(songs);
        engine
    }

    fn has_several(&self) -> bool {
        self.context.sounds.len() > 1
    }

    /// The one channel that is heard, under `song_channel`.
    fn only_channel(&self) -> Option<usize> {
        self.context.program.module().settings.song_channel.map(Channel::index)
    }

    /// The tracks that are read. Track 0 holds the changes of tempo, even where it is not heard.
    fn tracks(&self) -> Range<usize> {
        match self.only_channel() {
            Some(channel) if channel == 0 || !self.needs.tempo => channel..channel + 1,
            _ => 0..2,
        }
    }

    fn first_page(&self) -> Operand {
        if self.has_several() { FIRST_PAGE.into() } else { imm(SONG.nth(0).high()) }
    }

    /// Sets the pointer's low byte, and [`FIRST_PAGE`], for song Y.
    fn open_song(&self, code: &mut Code) {
        if self.has_several() {
            code.lda(HIGH_BYTES.y()).sta(FIRST_PAGE).lda(LOW_BYTES.y());
        } else {
            code.lda(imm(SONG.nth(0).low()));
        }
        code.sta(POINTER);
    }

    /// Points at the song's page A.
    fn turn_to_page(&self, code: &mut Code) {
        code.clc().adc(self.first_page()).sta(PAGE);
    }

    /// Points at the low byte of the header's rate.
    fn turn_to_rate(&self, code: &mut Code) {
        code.lda(self.first_page()).sta(PAGE).ldy(imm(format::RATE_AT));
    }

    fn start(&self) -> Code {
        let mut code = Code::new();
        if self.has_several() {
            code.sty(NUMBER).lda(HIGH_BYTES.y());
        } else {
            code.lda(self.first_page());
        }
        let tracks = self.tracks();
        (0..tracks.len()).for_each(|track| _ = code.sta(ENTRY_PAGE + track));
        if self.needs.tempo {
            self.open_song(&mut code);
            self.turn_to_rate(&mut code);
            code.lda(AT_Y).sta(RATE).iny().lda(AT_Y).sta(RATE + 1);
        }
        for (track, index) in format::TRACK_AT[tracks.clone()].iter().enumerate() {
            code.lda(imm(*index)).sta(ENTRY + track);
        }
        code.ldy(imm(1));
        (0..tracks.len()).for_each(|track| _ = code.sty(TIMER + track));
        code.dey().note("the header reads as a phrase that is over");
        (0..tracks.len()).for_each(|track| _ = code.sty(CODE + track));
        if self.needs.clock {
            code.dey().sty(CLOCK).sty(CLOCK + 1).note("frame 0 is a tick");
        }
        code
    }

    fn update(&self) -> Code {
        const PLAYING: Label = Label::new("song_playing");
        const TICK: Label = Label::new("song_tick");
        const TICKED: Label = Label::new("song_ticked");
        const BOTH_TICKED: Label = Label::new("song_both_ticked");
        const SOUND: Label = Label::new("song_sound");
        const SOUNDED: Label = Label::new("song_sounded");

        let mut code = Code::new();
        code.lda(TIMER).bne(PLAYING);
        self.context.leave.emit(&mut code).label(PLAYING);
        if self.has_several() {
            code.ldy(NUMBER);
        }
        self.open_song(&mut code);
        if self.needs.clock {
            self.run_clock(&mut code);
            code.bcc(BOTH_TICKED);
        }
        let last_track = self.tracks().len() as u8 - 1;
        code.ldx(imm(last_track)).label(TICK).dec(TIMER.x()).bne(TICKED);
        self.find_phrase(&mut code);
        self.find_event(&mut code);
        self.start_event(&mut code, TICKED);
        code.label(TICKED);
        if last_track > 0 {
            code.dex().bpl(TICK);
        }
        code.label(BOTH_TICKED).ldx(imm(last_track)).label(SOUND);
        self.find_cell(&mut code);
        self.sound_cell(&mut code, SOUNDED);
        code.label(SOUNDED);
        if self.only_channel().is_none() {
            code.dex().bpl(SOUND);
        }
        self.context.leave.emit(&mut code);
        code
    }

    /// Sets the carry if this frame is a tick.
    fn run_clock(&self, code: &mut Code) {
        code.comment("Is this frame a tick?");
        if self.needs.tempo {
            code.sec().lda(CLOCK).adc(RATE).sta(CLOCK);
            code.lda(CLOCK + 1).adc(RATE + 1).sta(CLOCK + 1);
        } else {
            self.turn_to_rate(code);
            code.sec().lda(CLOCK).adc(AT_Y).sta(CLOCK).iny();
            code.lda(CLOCK + 1).adc(AT_Y).sta(CLOCK + 1);
        }
    }

    /// Points at the next code.
    fn find_phrase(&self, code: &mut Code) {
        const NEW_PHRASE: Label = Label::new("song_new_phrase");
        const IN_PHRASE: Label = Label::new("song_in_phrase");

        code.comment("Go on to the track's next phrase, if this one is over");
        code.lda(ENTRY_PAGE.x()).sta(PAGE).ldy(ENTRY.x());
        code.lda(CODE.x()).cmp(AT_Y).bne(IN_PHRASE);
        code.iny().lda(AT_Y).bpl(NEW_PHRASE);
        code.and(imm(!format::LINK)).note("a link, as at the loop");
        code.clc().adc(self.first_page()).sta(ENTRY_PAGE.x());
        code.iny().lda(AT_Y).tay().lda(ENTRY_PAGE.x()).sta(PAGE);
        code.label(NEW_PHRASE).iny().lda(AT_Y).sta(CODE.x()).iny().sty(ENTRY.x());
        code.label(IN_PHRASE).dey().dey().lda(AT_Y).note("the phrase's page");
        self.turn_to_page(code);
        code.ldy(CODE.x());
    }

    /// From the next code, points at its event.
    fn find_event(&self, code: &mut Code) {
        const NO_TEMPO: Label = Label::new("song_no_tempo");
        const NAMED: Label = Label::new("song_named_event");
        const FOUND: Label = Label::new("song_event");

        code.comment("Find the event that the next code names").lda(AT_Y);
        if self.needs.tempo {
            code.bne(NO_TEMPO);
            code.iny().lda(AT_Y).sta(RATE).iny().lda(AT_Y).sta(RATE + 1);
            code.iny().lda(AT_Y).label(NO_TEMPO);
        }
        code.iny().sty(CODE.x());
        if self.needs.inline_events {
            code.cmp(imm(format::INLINE)).bne(NAMED);
            code.tya().clc().adc(imm(format::EVENT_BYTES as u8)).sta(CODE.x());
            code.jmp(FOUND).note("the event itself follows").label(NAMED);
        }
        code.tay();
        if self.needs.far_events {
            code.and(imm(format::CODE_PAGE));
            self.turn_to_page(code);
            code.tya().and(imm(!format::CODE_PAGE)).tay();
        } else {
            code.lda(self.first_page()).sta(PAGE);
        }
        code.label(FOUND);
    }

    fn start_event(&self, code: &mut Code, done: Label) {
        const NOTE: Label = Label::new("song_note");

        code.lda(AT_Y).sta(TIMER.x()).iny().lda(AT_Y);
        if self.needs.holds {
            code.cmp(imm(kind::HOLD)).bcs(done).note("a hold changes nothing else");
        }
        code.sta(PITCH.x()).iny();
        if self.needs.slurs {
            code.and(imm(kind::SLUR)).beq(NOTE);
            code.lda(SHAPE.x()).and(imm(0xF0)).note("a slur keeps the envelope");
            code.ora(AT_Y).sta(SHAPE.x()).jmp(done).label(NOTE);
        }
        code.lda(AT_Y).sta(SHAPE.x()).iny().lda(AT_Y).sta(CELL.x());
    }

    /// Points at this frame's cell, and moves the envelope on. With drums, sets the carry if the cell is a drum's.
    fn find_cell(&self, code: &mut Code) {
        const FOUND: Label = Label::new("song_cell_found");
        const MOVED_ON: Label = Label::new("song_moved_on");

        code.comment("Take the envelope's next cell");
        code.lda(SHAPE.x()).lsr_a().lsr_a().lsr_a().lsr_a();
        self.turn_to_page(code);
        code.ldy(CELL.x()).lda(AT_Y).bne(FOUND);
        code.iny().lda(AT_Y).note("after the last, the cell to repeat from").tay().sty(CELL.x());
        code.label(FOUND).inc(CELL.x());
        if self.needs.drums {
            code.lda(PITCH.x()).asl_a().bcc(MOVED_ON);
            code.inc(CELL.x()).note("a drum's cell has two bytes").label(MOVED_ON);
        }
    }

    fn sound_cell(&self, code: &mut Code, done: Label) {
        const OFFSET: Label = Label::new("song_offset_cell");
        const WAVEFORM: Label = Label::new("song_waveform");

        let [audc, audf, audv] = self.context.song_output.registers().map(|pair| own(pair, self.only_channel()));
        self.context.skip_if_covered(code, self.only_channel(), done, Label::new("song_heard"));
        code.lda(AT_Y);
        if self.needs.drums {
            code.bcc(OFFSET).sta(audf).iny().lda(AT_Y).sta(audv);
            code.lsr_a().lsr_a().lsr_a().lsr_a().jmp(WAVEFORM).label(OFFSET);
        }
        code.sta(audv).lsr_a().lsr_a().lsr_a().lsr_a();
        code.clc().adc(PITCH.x()).adc(imm(-format::OFFSET_BIAS as u8)).sta(audf);
        code.lda(SHAPE.x()).label(WAVEFORM).sta(audc);
    }
}
