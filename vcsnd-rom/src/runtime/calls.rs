//! Starting up, stopping, pausing, and setting inputs.

use super::background::BACKGROUND;
use super::banks::TURNS;
use super::song_level::LEVEL;
use super::{Engines, INIT, PAUSE, PAUSED, REQUEST, RESUME, Runtime, STOP, STOP_ALL, STOP_SONG, setter};
use crate::asm::{Code, Label, imm};
use crate::engine::{ACTIVE, SONG_STOP, input, output, own};
use vcsnd_core::{Call, InputId, OutputId};

/// An `rts` just before `vcsnd_update`.
pub(super) const STAY_PAUSED: Label = Label::new("entry_stay_paused");

impl Runtime<'_> {
    /// `vcsnd_init` runs on into `vcsnd_stop_all`, and that into `vcsnd_stop_song`.
    pub(super) fn emit_init(&self, code: &mut Code, engines: Engines<'_>) {
        let module = self.module();
        let mut init = Code::new();
        for (number, declared) in module.inputs.iter().enumerate() {
            init.lda(imm(declared.first)).sta(input(InputId(number)));
        }
        let outputs = (0..module.outputs.len()).map(|number| output(OutputId(number)));
        let cleared = outputs.flat_map(|output| [output, output + 1]);
        let cleared = cleared.chain(self.has(Call::Pause).then_some(PAUSED));
        let cleared = cleared.chain(self.has(Call::Request).then_some(REQUEST));
        let cleared = cleared.chain(self.has_song_level().then_some(LEVEL)).chain(self.cue_byte());
        for byte in cleared.chain((0..self.turns_size()).map(|byte| TURNS + byte)) {
            init.lda(imm(0)).sta(byte);
        }
        if self.has(Call::StopAll) {
            init.heading("Stops the scripts and the song.").label(STOP_ALL);
        }
        init.lda(imm(0)).optimize(&[]);
        code.heading("Call once, with any RAM contents. The driver's channels fall silent.").label(INIT).append(&init);

        match engines.scripts.and_then(|scripts| scripts.reset.as_ref()) {
            Some(reset) => _ = code.append(reset),
            None => (0..self.script_channels.len()).for_each(|slot| _ = code.sta(ACTIVE + slot)),
        }
        (0..self.background_slots()).for_each(|slot| _ = code.sta(BACKGROUND + slot));
        self.emit_stop_song(code, engines);
    }

    /// Takes A = 0.
    fn emit_stop_song(&self, code: &mut Code, engines: Engines<'_>) {
        let is_entry = self.has(Call::StopSong) && self.has_songs();
        for channel in self.owned_channels() {
            if !is_entry || !self.song_channels.contains(&channel) {
                self.emit_silence(code, channel);
            }
        }
        if is_entry {
            code.heading("Stops the song, and leaves the scripts running.").label(STOP_SONG).lda(imm(0));
            self.emit_silence_song(code, "entry_covered");
        }
        self.emit_release_song(code);
        self.emit_stop_cues(code);
        if let Some(songs) = engines.songs {
            code.label(SONG_STOP).append(&songs.stop);
        }
        if self.has(Call::StopSong) && !self.has_songs() {
            code.comment("There is no song to stop.").label(STOP_SONG);
        }
        if self.has(Call::Stop) && !self.has_scripts() {
            code.comment("There is no script to stop.").label(STOP);
        }
        code.rts();
    }

    pub(super) fn emit_optional_calls(&self, code: &mut Code, engines: Engines<'_>) {
        if self.has(Call::Stop) && self.has_scripts() {
            self.emit_stop(code, engines);
        }
        self.emit_song_level_calls(code);
        for number in self.settable_inputs() {
            self.emit_setter(code, number);
        }
        if self.has(Call::Pause) {
            code.heading("Silences the driver's channels and stops time.").label(PAUSE).ldx(imm(0));
            for channel in self.owned_channels() {
                code.stx(self.heard_volume() + channel);
            }
            code.inx().stx(PAUSED).rts();
            code.heading("Ends a pause.").label(RESUME).lsr(PAUSED).label(STAY_PAUSED).rts();
        }
    }

    fn emit_stop(&self, code: &mut Code, engines: Engines<'_>) {
        let [known, alone, done] = ["entry_stops_jingle", "entry_stop_one", "entry_stopped"].map(Label::new);
        let slot = self.named_slot();
        code.heading("Stops the script on channel X.").label(STOP);
        if self.background_slots() > 0 {
            code.lda(imm(0)).sta(own(BACKGROUND, slot));
        }
        if self.has_jingles() {
            self.ranking(engines).emit_test(code, slot, |rank| rank.is_jingle, known);
            self.emit_stop_jingle(code.bcc(alone));
            code.rts().label(alone);
        }
        if self.shares_a_channel() {
            code.lda(own(ACTIVE, slot)).beq(done).note("leave the song alone");
        }
        self.emit_stop_script(code.lda(imm(0)), slot);
        code.label(done).rts();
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
