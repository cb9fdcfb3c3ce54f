//! Starting a sound: from its number to the engine that plays it, past the priorities.

use super::{
    Contents, Engines, PLAY, PLAY_ANY, PRIORITY, Runtime, SCRIPT_NUMBER, SONG_BANK, SONG_NUMBER, song_bank_mark,
};
use crate::asm::{Code, Label, imm};
use crate::engine::{ACTIVE, OWNER, SCRIPT_START, SONG_START, ScriptEngine, SongEngine};
use vcsnd_core::{Call, SoundId};

const SLOTS: Label = Label::new("entry_slots");
const PRIORITIES: Label = Label::new("entry_priorities");
const PLAY_SCRIPT: Label = Label::new("entry_play_script");
const PLAY_SONG: Label = Label::new("entry_play_song");

fn is_run(sounds: &[SoundId]) -> bool {
    sounds.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0)
}

/// How a sound's number becomes its position among an engine's sounds.
#[derive(Clone, Copy, PartialEq)]
enum Numbering {
    /// The bank's scripts have consecutive numbers, and so have its songs. The number is in A.
    Runs,
    /// A table gives each sound a slot, scripts first. The number is in Y.
    Slots,
}

/// From a number in A or Y, leaves its position in the run `sounds` in Y. One sound needs no position.
fn subtract_first(code: &mut Code, sounds: &[SoundId], is_in_y: bool) {
    match sounds {
        [_] => {}
        [SoundId(first @ ..=3), ..] => {
            if !is_in_y {
                code.tay();
            }
            for _ in 0..*first {
                code.dey();
            }
        }
        _ => {
            if is_in_y {
                code.tya();
            }
            code.sec().sbc(imm(sounds[0].0 as u8)).tay();
        }
    }
}

impl Runtime<'_> {
    pub(super) fn emit_play(&self, code: &mut Code, tables: &mut Code, contents: &Contents, engines: Engines<'_>) {
        let Contents { scripts, songs, .. } = contents;
        if self.has(Call::PlayAny) {
            self.emit_play_any(code, !scripts.is_empty());
        }
        code.heading("Starts sound A: a script on channel X, or a song on both.").label(PLAY);

        let numbering = if is_run(scripts) && is_run(songs) { Numbering::Runs } else { Numbering::Slots };
        if numbering == Numbering::Slots {
            let slots = [&scripts[..], songs].concat();
            let slot = |number| slots.iter().position(|sound| sound.0 == number).unwrap_or(0) as u8;
            let last = slots.iter().map(|sound| sound.0).max().unwrap_or(0);
            tables.comment("Each sound's place among this bank's scripts and songs.");
            tables.label(SLOTS).data((0..=last).map(slot));
            code.tay();
        }
        match (scripts.first(), songs.first(), numbering) {
            (Some(_), Some(_), Numbering::Slots) => code.lda(SLOTS.y()).cmp(imm(scripts.len() as u8)).bcs(PLAY_SONG),
            (Some(script), Some(song), _) if script < song => code.cmp(imm(song.0 as u8)).bcs(PLAY_SONG),
            (Some(script), Some(_), _) => code.cmp(imm(script.0 as u8)).bcc(PLAY_SONG),
            (None, _, Numbering::Slots) => code.lda(SLOTS.y()),
            _ => code,
        };
        if let Some(engine) = engines.scripts {
            self.emit_play_script(code, tables, contents, engine, numbering);
        }
        if let Some(engine) = engines.songs {
            self.emit_play_song(code, contents, engine, numbering);
        }
    }

    fn emit_play_any(&self, code: &mut Code, has_scripts: bool) {
        code.heading("Starts sound A on a free channel, or else on the one of lower priority.").label(PLAY_ANY);
        if has_scripts {
            let zero = Label::new("entry_channel_zero");
            code.ldx(imm(1)).ldy(ACTIVE + 1).beq(PLAY).ldy(ACTIVE);
            if self.has_priorities {
                code.beq(zero).ldy(PRIORITY).cpy(PRIORITY + 1).bcs(PLAY).label(zero);
            } else {
                code.bne(PLAY);
            }
            code.dex();
        }
    }

    fn emit_play_script(
        &self,
        code: &mut Code,
        tables: &mut Code,
        contents: &Contents,
        engine: &ScriptEngine<'_>,
        numbering: Numbering,
    ) {
        let refused = Label::new("entry_refused");
        let is_in_y = self.has_priorities || self.has(Call::IsPlaying);
        if is_in_y && numbering == Numbering::Runs {
            code.tay();
        }
        if self.has_priorities {
            let last = contents.scripts.last().map_or(0, |sound| sound.0);
            let priorities = self.module().sounds[..=last].iter().map(|sound| sound.priority);
            tables.comment("Each sound's priority.").label(PRIORITIES).data(priorities);
            code.lda(ACTIVE.x()).beq(PLAY_SCRIPT).note("the channel is free");
            code.lda(PRIORITIES.y()).cmp(PRIORITY.x()).bcc(refused).note("its script has a higher priority");
            code.label(PLAY_SCRIPT).lda(PRIORITIES.y()).sta(PRIORITY.x());
        }
        if self.has(Call::IsPlaying) {
            code.sty(SCRIPT_NUMBER.x());
        }
        match numbering {
            Numbering::Runs => subtract_first(code, &contents.scripts, is_in_y),
            Numbering::Slots => _ = code.lda(SLOTS.y()).tay(),
        }
        if self.is_banked {
            code.lda(imm(contents.bank.0)).sta(OWNER.x());
        }
        code.label(SCRIPT_START).append(&engine.start).label(refused).rts();
    }

    /// With slots, A holds the song's.
    fn emit_play_song(&self, code: &mut Code, contents: &Contents, engine: &SongEngine, numbering: Numbering) {
        code.label(PLAY_SONG);
        if self.has(Call::IsPlaying) {
            match numbering {
                Numbering::Runs => code.sta(SONG_NUMBER),
                Numbering::Slots => code.sty(SONG_NUMBER),
            };
        }
        let slots: Vec<SoundId> = (contents.scripts.len()..).map(SoundId).take(contents.songs.len()).collect();
        subtract_first(code, if numbering == Numbering::Runs { &contents.songs } else { &slots }, false);
        if self.is_banked {
            code.lda(imm(song_bank_mark(contents.bank))).sta(SONG_BANK);
        }
        code.label(SONG_START).append(&engine.start).rts();
    }
}
