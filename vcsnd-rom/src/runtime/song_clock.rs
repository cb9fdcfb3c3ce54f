//! Cues, and a tempo that follows an input.
//!
//! Both need the song's ticks, and an engine may count time in any way that sounds the same. So the runtime counts
//! them too. For a song with a `pace` it then sets the engine's clock, to force or prevent a tick in each frame.

use super::banks::HOLD;
use super::{Caller, Contents, Runtime};
use crate::asm::{Byte, Code, Label, Ram, Variable, imm};
use crate::engine::{SongEngine, input};
use std::collections::BTreeSet;
use vcsnd_core::ir::{Cues, Rate};
use vcsnd_core::{InputId, SoundId};

pub(crate) const CUE: Ram = Ram::new("vcsnd_cue");
/// The cue of a frame that has been played into the relay, and has not been heard yet.
const HELD_CUE: Ram = Ram::new("music_held_cue");
/// The ticks until the next entry of the list of cues, or 0 after the last.
const CUE_WAIT: Ram = Ram::new("music_cue_wait");
const NEXT_CUE: Ram = Ram::new("music_next_cue");
/// It starts at all ones, and each overflow is a tick.
const COUNT: Ram = Ram::new("music_count");
/// The song's place among the program's kinds of [`Ticking`].
const TICKING: Ram = Ram::new("music_ticking");

const TICK: Label = Label::new("entry_tick");
const COUNTED: Label = Label::new("entry_counted");
const CUE_LIST: Label = Label::new("entry_cues");
const CUE_LOOP: Label = Label::new("entry_cue_loop");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ticking {
    Paced(InputId),
    At(Rate),
}

/// An entry is two bytes: the ticks until the next, and a cue or 0. Two zeros lead on to the address that follows them.
/// The first entry is due at tick 0.
fn emit_cue_list(tables: &mut Code, song: SoundId, Cues { list, looped }: &Cues) {
    let mut ticks = BTreeSet::from_iter(list.iter().map(|(tick, _)| *tick).chain([0]));
    ticks.extend(looped.as_ref().map(|looped| looped.start));
    let ends = ticks.iter().skip(1).copied().map(Some).chain([looped.as_ref().map(|looped| looped.end)]);
    tables.label(CUE_LIST.nth(song.0));
    let mut cues = list.iter().peekable();
    for (&tick, end) in ticks.iter().zip(ends) {
        if looped.as_ref().is_some_and(|looped| looped.start == tick) {
            tables.label(CUE_LOOP.nth(song.0));
        }
        let mut cue = cues.next_if(|(at, _)| *at == tick).map_or(0, |(_, cue)| cue.get());
        let mut wait = end.map_or(0, |end| end - tick);
        while wait > u8::MAX.into() {
            tables.data([u8::MAX, std::mem::take(&mut cue)]);
            wait -= u32::from(u8::MAX);
        }
        tables.data([wait as u8, cue]);
    }
    if looped.is_some() {
        tables.data([0, 0]).data([CUE_LOOP.nth(song.0).low(), CUE_LOOP.nth(song.0).high()]);
    }
}

/// Sets `ram` to the byte of song Y.
fn emit_set_for_song(code: &mut Code, tables: &mut Code, ram: Ram, table: Label, bytes: Vec<Byte>) {
    if bytes.iter().all(|byte| *byte == bytes[0]) {
        code.lda(imm(bytes[0]));
    } else {
        tables.label(table).data(bytes);
        code.lda(table.y());
    }
    code.sta(ram);
}

impl Runtime<'_> {
    /// A jukebox has nobody to tell.
    fn cues(&self, song: SoundId) -> Option<&Cues> {
        Some(&self.module()[song].cues).filter(|cues| self.caller == Caller::Game && !cues.list.is_empty())
    }

    fn has_cues(&self, songs: &[SoundId]) -> bool {
        songs.iter().any(|song| self.cues(*song).is_some())
    }

    fn holds_cues(&self) -> bool {
        self.has_cues(&self.songs) && self.holds_relayed_song()
    }

    /// `None` if the song can pass for any kind: it has no cue, and no song's clock is ever set.
    fn ticking(&self, song: SoundId) -> Option<Ticking> {
        let module = self.module();
        match (module[song].pace, self.cues(song)) {
            (Some(input), _) => Some(Ticking::Paced(input)),
            (None, Some(_)) => Some(Ticking::At(module[song].song()?.rate)),
            _ => self.songs.iter().any(|song| module[*song].pace.is_some()).then_some(Ticking::At(Rate::EVERY_FRAME)),
        }
    }

    fn tickings(&self, songs: &[SoundId]) -> Vec<Ticking> {
        Vec::from_iter(BTreeSet::from_iter(songs.iter().filter_map(|song| self.ticking(*song))))
    }

    fn count_size(&self) -> usize {
        let sizes = self.tickings(&self.songs).into_iter().map(|ticking| match ticking {
            Ticking::At(Rate::EVERY_FRAME) => 0,
            Ticking::Paced(_) => 1,
            Ticking::At(_) => 2,
        });
        sizes.max().unwrap_or(0)
    }

    /// Those of no size are not needed.
    pub(super) fn song_clock_variables(&self) -> [Variable; 6] {
        let has_cues = usize::from(self.has_cues(&self.songs));
        [
            CUE.holds(has_cues, "the song's last cue"),
            HELD_CUE.holds(self.holds_cues().into(), "a cue that waits with the song"),
            CUE_WAIT.holds(has_cues, "the ticks until the next cue"),
            NEXT_CUE.holds(2 * has_cues, "the address of the next cue"),
            COUNT.holds(self.count_size(), "the time until the song's next tick"),
            TICKING.holds((self.tickings(&self.songs).len() > 1).into(), "how the song counts its ticks"),
        ]
    }

    /// For `vcsnd_init`.
    pub(super) fn cue_byte(&self) -> Option<Ram> {
        self.has_cues(&self.songs).then_some(CUE)
    }

    /// Takes A = 0.
    pub(super) fn emit_stop_cues(&self, code: &mut Code) {
        if self.has_cues(&self.songs) {
            code.sta(CUE_WAIT);
        }
        if self.holds_cues() {
            code.sta(HELD_CUE);
        }
    }

    /// For song Y. Changes A.
    pub(super) fn emit_start_song_clock(&self, code: &mut Code, tables: &mut Code, contents: &Contents) {
        let songs = &contents.songs;
        let mut set = |ram: Ram, stem: &'static str, byte: &dyn Fn(SoundId) -> Byte| {
            emit_set_for_song(code, tables, ram, Label::new(stem), songs.iter().copied().map(byte).collect());
        };
        if let Some(first) = songs.iter().find(|song| self.cues(**song).is_some()) {
            let list = |song: SoundId| CUE_LIST.nth(self.cues(song).map_or(first.0, |_| song.0));
            set(CUE_WAIT, "entry_has_cues", &|song| u8::from(self.cues(song).is_some()).into());
            set(NEXT_CUE, "entry_cues_low", &|song| list(song).low());
            set(NEXT_CUE + 1, "entry_cues_high", &|song| list(song).high());
        }
        let all = self.tickings(&self.songs);
        if self.tickings(songs).len() > 1 {
            let place = |song| all.iter().position(|ticking| Some(*ticking) == self.ticking(song)).unwrap_or(0) as u8;
            set(TICKING, "entry_tickings", &|song| place(song).into());
        }
        if self.count_size() > 0 {
            code.lda(imm(u8::MAX));
            (0..self.count_size()).for_each(|byte| _ = code.sta(COUNT + byte));
        }
        if self.holds_cues() {
            code.lda(imm(0)).sta(HELD_CUE);
        }
    }

    /// Comes just before the engine plays a frame.
    pub(super) fn emit_song_clock(&self, code: &mut Code, tables: &mut Code, contents: &Contents, engine: &SongEngine) {
        let (all, here) = (self.tickings(&self.songs), self.tickings(&contents.songs));
        for (place, &ticking) in all.iter().enumerate().filter(|(_, ticking)| here.contains(ticking)) {
            let [within_row, other] = ["entry_within_row", "entry_other_ticking"].map(|it| Label::new(it).nth(place));
            if here.last() != Some(&ticking) {
                code.lda(TICKING).cmp(imm(place as u8)).bne(other);
            }
            match ticking {
                Ticking::Paced(pace) => {
                    let [low, high] = engine.clock.expect("only an engine with a clock plays such a song");
                    code.ldx(imm(0)).inc(COUNT).bne(within_row).txa().sec().sbc(input(pace)).sta(COUNT).dex();
                    code.label(within_row).stx(low).stx(high).note("force a tick, or prevent one").txa().beq(COUNTED);
                }
                Ticking::At(Rate::EVERY_FRAME) => {}
                Ticking::At(Rate(rate)) => {
                    code.sec();
                    for (byte, part) in rate.to_le_bytes().into_iter().enumerate() {
                        code.lda(COUNT + byte).adc(imm(part)).sta(COUNT + byte);
                    }
                    code.bcc(COUNTED);
                }
            }
            code.jmp(TICK).label(other);
        }
        code.label(TICK);
        if self.has_cues(&contents.songs) {
            self.emit_next_cue(code, tables, &contents.songs);
        }
        code.label(COUNTED);
    }

    fn emit_next_cue(&self, code: &mut Code, tables: &mut Code, songs: &[SoundId]) {
        let no_cue = Label::new("entry_no_cue");
        let lists = || songs.iter().filter_map(|song| Some((*song, self.cues(*song)?)));
        code.lda(CUE_WAIT).beq(COUNTED).dec(CUE_WAIT).bne(COUNTED);
        code.ldy(imm(1)).lda(NEXT_CUE.pointer_y()).beq(no_cue).sta(if self.holds_cues() { HELD_CUE } else { CUE });
        code.label(no_cue).dey().lda(NEXT_CUE.pointer_y()).sta(CUE_WAIT).beq(COUNTED).note("that was the last");
        code.lda(NEXT_CUE).clc().adc(imm(2)).sta(NEXT_CUE).tya().adc(NEXT_CUE + 1).sta(NEXT_CUE + 1);
        if lists().any(|(_, cues)| cues.looped.is_some()) {
            code.lda(NEXT_CUE.pointer_y()).iny().ora(NEXT_CUE.pointer_y()).bne(COUNTED);
            code.iny().lda(NEXT_CUE.pointer_y()).tax().iny().lda(NEXT_CUE.pointer_y()).sta(NEXT_CUE + 1).stx(NEXT_CUE);
        }
        tables.comment("Each song's cues: the ticks until the next, and the cue. Two zeros lead back to the loop.");
        lists().for_each(|(song, cues)| emit_cue_list(tables, song, cues));
    }

    /// For the relay, which is the first to know that a frame is heard.
    pub(super) fn emit_release_cue(&self, code: &mut Code) {
        let waits = Label::new("entry_cue_waits");
        if self.holds_cues() {
            code.bit(HOLD).bmi(waits).lda(HELD_CUE).beq(waits).sta(CUE).lda(imm(0)).sta(HELD_CUE).label(waits);
        }
    }
}
