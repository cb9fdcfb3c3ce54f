//! One frame. Scripts go first, so that the song is heard in the very frame in which one of them stops.

use super::calls::STAY_PAUSED;
use super::{
    Contents, Engines, PAUSED, Runtime, SCRIPTS_DONE, SONG_BANK, SONG_DONE, SONG_REGISTERS, TIA_AUDV, UPDATE,
    song_bank_mark,
};
use crate::asm::{Code, Label, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, Leave, SCRIPT_UPDATE, SONG_UPDATE, SongEngine};
use vcsnd_core::Call;

impl Runtime<'_> {
    pub(super) fn emit_update(&self, code: &mut Code, contents: &Contents, engines: Engines<'_>) {
        code.heading("Call once per frame.").label(UPDATE);
        if self.has(Call::Pause) {
            code.lda(PAUSED).bne(STAY_PAUSED);
        }
        let mut leave = Leave::Return;
        if let Some(scripts) = engines.scripts {
            code.label(SCRIPT_UPDATE).append(&scripts.update).label(SCRIPTS_DONE);
            leave = self.scripts_leave(contents);
        }
        if let Some(songs) = engines.songs {
            self.emit_song_update(code, contents, songs);
            leave = self.song_leave();
        }
        if leave != Leave::Return {
            self.emit_ending(code);
        }
    }

    fn emit_song_update(&self, code: &mut Code, contents: &Contents, engine: &SongEngine) {
        let elsewhere = Label::new("entry_song_elsewhere");
        if self.is_banked {
            code.lda(SONG_BANK).cmp(imm(song_bank_mark(contents.bank)));
            code.bne(elsewhere).note("no song of this bank plays");
        }
        code.label(SONG_UPDATE).append(&engine.update).label(SONG_DONE);
        if self.is_banked {
            if self.has(Call::IsPlaying) {
                code.append(&engine.is_playing).bne(elsewhere);
                code.lda(imm(0)).sta(SONG_BANK).note("tell the other banks that it is over");
            }
            code.label(elsewhere);
        }
    }

    fn emit_ending(&self, code: &mut Code) {
        if self.relays_song() {
            let [channel, covered] = ["entry_relay", "entry_relayed"].map(Label::new);
            code.comment("The song is heard wherever no script plays.");
            code.ldx(imm(1)).label(channel).lda(ACTIVE.x()).bne(covered);
            for (&song, &heard) in SONG_REGISTERS.iter().zip(&[AUDC, AUDF, AUDV]) {
                code.lda(song.x()).sta(heard.x());
            }
            code.label(covered).dex().bpl(channel);
        }
        if self.restores_volume() {
            code.lda(AUDV).sta(TIA_AUDV).lda(AUDV + 1).sta(TIA_AUDV + 1);
        }
        code.rts();
    }
}
