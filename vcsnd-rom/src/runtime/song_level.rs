//! `calls pause_song` and `calls song_volume`, which share a byte.
//!
//! The engines know of neither. A paused song's engine is not run. A quieter song writes its volumes to RAM, and they
//! are lowered on their way from there to the TIA.

use super::Runtime;
use crate::asm::{Code, Label, Ram, imm};
use crate::engine::AUDV;
use vcsnd_core::Call;

pub(crate) const PAUSE_SONG: Label = Label::new("vcsnd_pause_song");
pub(crate) const RESUME_SONG: Label = Label::new("vcsnd_resume_song");
pub(crate) const SONG_VOLUME: Label = Label::new("vcsnd_song_volume");

/// What is taken off the song's volumes. [`IS_PAUSED`] makes that more than any volume.
pub(super) const LEVEL: Ram = Ram::new("music_attenuation");
const IS_PAUSED: u8 = 0x80;
pub(super) const FULL_VOLUME: u8 = 15;

impl Runtime<'_> {
    pub(super) fn pauses_song(&self) -> bool {
        self.has(Call::PauseSong) && self.has_songs()
    }

    fn lowers_song(&self) -> bool {
        self.has(Call::SongVolume) && self.has_songs()
    }

    pub(super) fn has_song_level(&self) -> bool {
        self.pauses_song() || self.lowers_song()
    }

    /// A song that goes through the relay is lowered there instead.
    pub(super) fn lowers_song_in_place(&self) -> bool {
        self.lowers_song() && !self.relays_song()
    }

    pub(super) fn emit_song_level_calls(&self, code: &mut Code) {
        let in_range = Label::new("entry_volume_in_range");
        if self.has(Call::PauseSong) {
            code.heading("From the next update, the song is silent and stands still.").label(PAUSE_SONG);
            if self.has_songs() {
                code.lda(LEVEL).ora(imm(IS_PAUSED)).sta(LEVEL).rts();
            }
            code.heading("Lets the song go on.").label(RESUME_SONG);
            if self.has_songs() {
                code.asl(LEVEL).lsr(LEVEL);
            }
            code.rts();
        }
        if self.has(Call::SongVolume) {
            code.heading("From the next update, 15 - A is taken off the song's volumes.").label(SONG_VOLUME);
            if self.has_songs() {
                code.cmp(imm(FULL_VOLUME)).bcc(in_range).lda(imm(FULL_VOLUME)).label(in_range).eor(imm(FULL_VOLUME));
                if self.pauses_song() {
                    code.asl_a().asl(LEVEL).ror_a().note("keep the pause");
                }
                code.sta(LEVEL);
            }
            code.rts();
        }
    }

    /// Turns a song's volume in A into what is heard. An engine may leave anything in the top four bits.
    pub(super) fn emit_lowered(&self, code: &mut Code, known: Label) {
        code.and(imm(FULL_VOLUME)).sec().sbc(LEVEL).bcs(known).lda(imm(0)).label(known);
    }

    /// Follows the song's engine, which has just written the volume of each channel that no script covers.
    pub(super) fn emit_lower_song(&self, code: &mut Code) {
        for &channel in self.song_channels.iter().filter(|_| self.lowers_song_in_place()) {
            let [known, covered] = ["entry_lowered", "entry_not_lowered"].map(|stem| Label::new(stem).nth(channel));
            if let Some(active) = self.active(channel) {
                code.lda(active).bne(covered).note("a script keeps its volume");
            }
            self.emit_lowered(code.lda(AUDV + channel), known);
            code.sta(AUDV + channel).label(covered);
        }
    }
}
