//! One frame. Scripts go first, so that the song is heard in the very frame in which one of them stops.

use super::calls::STAY_PAUSED;
use super::ranks::Ranking;
use super::{Contents, Engines, PAUSED, Runtime, SCRIPTS_DONE, SONG_BANK, SONG_DONE, TIA_AUDV, UPDATE};
use crate::asm::{Code, Label, imm};
use crate::engine::{AUDV, Leave, SCRIPT_UPDATE, SONG_UPDATE, SongEngine};
use vcsnd_core::Call;

impl Runtime<'_> {
    pub(super) fn emit_update(&self, code: &mut Code, contents: &Contents, engines: Engines<'_>) {
        let ranking = self.ranking(engines);
        code.heading("Call once per frame.").label(UPDATE);
        if self.has(Call::Pause) {
            code.lda(PAUSED).bne(STAY_PAUSED);
        }
        self.emit_start_of_frame(code, contents.bank);
        let mut leave = Leave::Return;
        if let Some(scripts) = engines.scripts {
            code.label(SCRIPT_UPDATE).append(&self.on_script_channel(&scripts.update)).label(SCRIPTS_DONE);
            leave = self.scripts_leave(contents);
        }
        if let Some(songs) = engines.songs {
            self.emit_song_update(code, contents, songs, &ranking);
            leave = self.song_leave();
        }
        if leave != Leave::Return {
            self.emit_ending(code, &ranking);
        }
    }

    fn emit_song_update(&self, code: &mut Code, contents: &Contents, engine: &SongEngine, ranking: &Ranking<'_>) {
        let elsewhere = Label::new("entry_song_elsewhere");
        if self.is_banked {
            self.emit_song_turn(code, contents.bank, elsewhere);
        }
        if self.can_hold_song() && !self.relays_song() {
            self.emit_hold_test(code, ranking);
            code.bcc(SONG_UPDATE).lda(imm(0)).note("a script holds the song");
            self.emit_silence_song(code, "entry_held");
            self.song_leave().emit(code);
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

    /// Sets the carry if a script holds the song, and clears it if none does. Changes A.
    pub(super) fn emit_hold_test(&self, code: &mut Code, ranking: &Ranking<'_>) {
        let known = Label::new("entry_hold_known");
        // A jingle is always on channel 0, so channel 1 can only tell more if another kind of script holds the song.
        let is_one_enough =
            self.scripts.iter().map(|script| self.ranks[script.0]).all(|rank| rank.is_jingle || !rank.holds_song);
        for slot in 0..if is_one_enough { 1 } else { self.script_channels.len() } {
            if slot > 0 {
                code.bcs(known);
            }
            ranking.emit_test(code, Some(slot), |rank| rank.holds_song, known.nth(slot));
        }
        code.label(known);
    }

    fn emit_ending(&self, code: &mut Code, ranking: &Ranking<'_>) {
        if self.relays_song() {
            self.emit_relay(code, ranking);
        }
        for channel in self.channels_with_volume_copy() {
            code.lda(AUDV + channel).sta(TIA_AUDV + channel);
        }
        code.rts();
    }
}
