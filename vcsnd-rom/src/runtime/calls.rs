//! Starting up, stopping, pausing, asking, and setting inputs.

use super::{
    Engines, INIT, IS_PLAYING, PAUSE, PAUSED, RESUME, Runtime, SCRIPT_NUMBER, SONG_BANK, SONG_NUMBER, SONG_REGISTERS,
    STOP, STOP_ALL, STOP_SONG, TIA_AUDV, setter,
};
use crate::asm::{Code, Label, Ram, imm};
use crate::engine::{ACTIVE, AUDV, SONG_STOP, input, output};
use vcsnd_core::{Call, InputId, OutputId};

/// An `rts` just before `vcsnd_update`.
pub(super) const STAY_PAUSED: Label = Label::new("entry_stay_paused");

impl Runtime<'_> {
    /// Everywhere that silence must be written to take effect at once and to last.
    fn volumes(&self) -> Vec<Ram> {
        if self.restores_volume() { vec![AUDV, TIA_AUDV] } else { vec![AUDV] }
    }

    /// `vcsnd_init` runs on into `vcsnd_stop_all`, and that into `vcsnd_stop_song`.
    pub(super) fn emit_init(&self, code: &mut Code, engines: Engines<'_>) {
        let module = self.module();
        code.heading("Call once, with any RAM contents. Both channels fall silent.").label(INIT);
        let mut in_a = None;
        let mut load = |code: &mut Code, value: u8| {
            if in_a.replace(value) != Some(value) {
                code.lda(imm(value));
            }
        };
        for (number, declared) in module.inputs.iter().enumerate() {
            load(code, declared.first);
            code.sta(input(InputId(number)));
        }
        let outputs = (0..module.outputs.len()).map(|number| output(OutputId(number)));
        let mut cleared: Vec<Ram> = outputs.flat_map(|output| [output, output + 1]).collect();
        cleared.extend(self.has(Call::Pause).then_some(PAUSED));
        if !cleared.is_empty() || !self.has(Call::StopAll) {
            load(code, 0);
        }
        for byte in cleared {
            code.sta(byte);
        }

        if self.has(Call::StopAll) {
            code.heading("Stops both scripts and the song.").label(STOP_ALL).lda(imm(0));
        }
        if let Some(reset) = engines.scripts.and_then(|scripts| scripts.reset.as_ref()) {
            code.append(reset);
        } else if self.has_scripts {
            code.sta(ACTIVE).sta(ACTIVE + 1);
        }
        self.emit_stop_song(code, engines);
    }

    fn emit_stop_song(&self, code: &mut Code, engines: Engines<'_>) {
        let is_entry = self.has(Call::StopSong) && self.has_songs;
        if is_entry {
            code.heading("Stops the song, and leaves the scripts running.").label(STOP_SONG).lda(imm(0));
        }
        for channel in 0..2 {
            let covered = (is_entry && self.has_scripts).then_some(Label::new("entry_covered").nth(channel));
            if let Some(covered) = covered {
                code.ldx(ACTIVE + channel).bne(covered).note("a script has this channel");
            }
            for volume in self.volumes() {
                code.sta(volume + channel);
            }
            if let Some(covered) = covered {
                code.label(covered);
            }
            if self.relays_song() {
                code.sta(SONG_REGISTERS[2] + channel);
            }
        }
        if self.has_song_bank() {
            code.sta(SONG_BANK);
        }
        if let Some(songs) = engines.songs {
            code.label(SONG_STOP).append(&songs.stop);
        }
        if self.has(Call::StopSong) && !self.has_songs {
            code.comment("There is no song to stop.").label(STOP_SONG);
        }
        if self.has(Call::Stop) && !self.has_scripts {
            code.comment("There is no script to stop.").label(STOP);
        }
        code.rts();
    }

    pub(super) fn emit_optional_calls(&self, code: &mut Code, engines: Engines<'_>) {
        if self.has(Call::Stop) && self.has_scripts {
            self.emit_stop(code);
        }
        if self.has(Call::IsPlaying) {
            self.emit_is_playing(code, engines);
        }
        for number in self.settable_inputs() {
            self.emit_setter(code, number);
        }
        if self.has(Call::Pause) {
            let volume = if self.restores_volume() { TIA_AUDV } else { AUDV };
            code.heading("Silences both channels and stops time.").label(PAUSE);
            code.ldx(imm(0)).stx(volume).stx(volume + 1).inx().stx(PAUSED).rts();
            code.heading("Ends a pause.").label(RESUME).lsr(PAUSED).label(STAY_PAUSED).rts();
        }
    }

    fn emit_stop(&self, code: &mut Code) {
        let done = Label::new("entry_stopped");
        code.heading("Stops the script on channel X.").label(STOP);
        if self.has_songs {
            code.lda(ACTIVE.x()).beq(done).note("leave the song alone");
        }
        code.lda(imm(0)).sta(ACTIVE.x());
        for volume in self.volumes() {
            code.sta(volume.x());
        }
        code.label(done).rts();
    }

    fn emit_is_playing(&self, code: &mut Code, engines: Engines<'_>) {
        let [yes, no, channel, other] = ["entry_yes", "entry_no", "entry_ask", "entry_other"].map(Label::new);
        code.heading("Returns A = 1 if sound A is playing, else 0, with the Z flag to match.").label(IS_PLAYING);
        if self.has_scripts {
            code.ldx(imm(1)).label(channel).ldy(ACTIVE.x()).beq(other);
            code.cmp(SCRIPT_NUMBER.x()).beq(yes).label(other).dex().bpl(channel);
        }
        if self.has_songs {
            code.cmp(SONG_NUMBER).bne(no);
            match engines.songs {
                Some(songs) if !self.is_banked => code.append(&songs.is_playing),
                _ => code.lda(SONG_BANK),
            };
            code.bne(yes);
        }
        code.label(no).lda(imm(0)).rts().label(yes).lda(imm(1)).rts();
    }

    fn emit_setter(&self, code: &mut Code, number: InputId) {
        let declared = &self.module()[number];
        let (least, most) = declared.range.clone().into_inner();
        code.heading(format!("Sets the input {} to A, clamped from {least} to {most}.", declared.name));
        code.label(setter(number));
        if least > 0 {
            let high_enough = Label::new("entry_high_enough").nth(number.0);
            code.cmp(imm(least)).bcs(high_enough).lda(imm(least)).label(high_enough);
        }
        if most < u8::MAX {
            let low_enough = Label::new("entry_low_enough").nth(number.0);
            code.cmp(imm(most)).bcc(low_enough).lda(imm(most)).label(low_enough);
        }
        code.sta(input(number)).rts();
    }
}
