//! Which channels the scripts and the songs play on, and where each channel's volume goes.
//!
//! The scripts' RAM has a byte for each channel that they can play on. So under `script_channel 1`, that channel's
//! state is byte 0. A "slot" is such a position, and as an `Option` it is `None` for the one in X.

use super::{Caller, Runtime, TIA_AUDV};
use crate::asm::{Code, Item, Label, Name, Operand, Ram, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, SongOutput, output, own};
use vcsnd_core::{Call, Channel, OutputId, SoundId};

pub(super) fn allowed_channels(sounds: &[SoundId], only: Option<Channel>) -> &'static [usize] {
    match only.map(Channel::index) {
        _ if sounds.is_empty() => &[],
        None => &[0, 1],
        Some(0) => &[0],
        Some(_) => &[1],
    }
}

fn union(some: &[usize], others: &[usize]) -> Vec<usize> {
    (0..2).filter(|channel| some.contains(channel) || others.contains(channel)).collect()
}

/// `code` with each address on page zero moved `by` bytes, if its symbol `is_moved`.
pub(super) fn shifted(code: &Code, by: i32, is_moved: impl Fn(Name) -> bool) -> Code {
    let mut code = code.clone();
    for item in &mut code.items {
        if let Item::Instruction { operand: Operand::Ram(ram) | Operand::RamX(ram) | Operand::RamY(ram), .. } = item
            && is_moved(ram.name)
        {
            ram.offset += by;
        }
    }
    code
}

impl Runtime<'_> {
    /// Whether a script can cover the song.
    pub(super) fn shares_a_channel(&self) -> bool {
        self.script_channels.iter().any(|channel| self.song_channels.contains(channel))
    }

    /// Any other channel is the game's, and no call writes its registers.
    pub(super) fn owned_channels(&self) -> Vec<usize> {
        match self.caller {
            Caller::Game => union(self.script_channels, self.song_channels),
            Caller::Jukebox { .. } => vec![0, 1],
        }
    }

    /// The channels whose volume the engines write to RAM.
    pub(super) fn channels_with_volume_copy(&self) -> Vec<usize> {
        let copies_song = self.has(Call::Volumes) || self.lowers_song_in_place();
        match (self.copies_volumes(), copies_song || self.shares_a_channel() || self.relays_song()) {
            (false, _) => Vec::new(),
            (true, false) => self.script_channels.to_vec(),
            (true, true) => self.owned_channels(),
        }
    }

    /// Channel 0's volume in the TIA itself.
    pub(super) fn heard_volume(&self) -> Ram {
        if self.copies_volumes() { TIA_AUDV } else { AUDV }
    }

    /// Everywhere that silence must be written to take effect at once and to last, as pairs.
    fn volumes(&self, channel: usize) -> impl Iterator<Item = Ram> + use<> {
        let copy = self.channels_with_volume_copy().contains(&channel).then_some(AUDV);
        copy.into_iter().chain([self.heard_volume()])
    }

    /// Takes A = 0.
    pub(super) fn emit_silence(&self, code: &mut Code, channel: usize) {
        for volume in self.volumes(channel) {
            code.sta(volume + channel);
        }
    }

    /// Stops the script in a slot. Takes A = 0.
    pub(super) fn emit_stop_script(&self, code: &mut Code, slot: Option<usize>) {
        let channel = slot.map(|slot| self.script_channels[slot]);
        code.sta(own(ACTIVE, slot));
        for volume in self.volumes(channel.unwrap_or(0)) {
            code.sta(own(volume, channel));
        }
    }

    /// Silences the song wherever no script covers it. Takes A = 0, and changes X.
    pub(super) fn emit_silence_song(&self, code: &mut Code, stem: &'static str) {
        for &channel in self.song_channels {
            let covered = Label::new(stem).nth(channel);
            if let Some(active) = self.active(channel) {
                code.ldx(active).bne(covered).note("a script has this channel");
            }
            self.emit_silence(code, channel);
            code.label(covered);
        }
    }

    /// A channel's byte of [`ACTIVE`], if a script can play there.
    pub(super) fn active(&self, channel: usize) -> Option<Ram> {
        self.script_channels.iter().position(|other| *other == channel).map(|slot| ACTIVE + slot)
    }

    /// The slot of a call that takes a channel in X.
    pub(super) fn named_slot(&self) -> Option<usize> {
        (self.script_channels.len() == 1).then_some(0)
    }

    /// Emits `body` for the only slot, or in a loop over both.
    pub(super) fn for_each_slot(&self, code: &mut Code, again: Label, body: impl FnOnce(&mut Code, Option<usize>)) {
        match self.named_slot() {
            Some(slot) => body(code, Some(slot)),
            None => {
                body(code.ldx(imm(1)).label(again), None);
                code.dex().bpl(again);
            }
        }
    }

    /// A fragment of a script engine, which is written for channel 0 if it serves only one.
    pub(super) fn on_script_channel(&self, fragment: &Code) -> Code {
        let is_by_channel = |name: Name| {
            [AUDC, AUDF, AUDV].iter().any(|ram| ram.name == name) || name.stem == output(OutputId(0)).name.stem
        };
        shifted(fragment, self.script_channels[0] as i32, is_by_channel)
    }

    pub(super) fn song_output(&self) -> SongOutput {
        if self.relays_song() {
            let [audc, audf, audv] = self.relayed_registers();
            SongOutput::To { audc, audf, audv }
        } else if self.shares_a_channel() {
            SongOutput::UnderScripts
        } else {
            let is_copied = self.channels_with_volume_copy().iter().any(|it| self.song_channels.contains(it));
            SongOutput::To { audc: AUDC, audf: AUDF, audv: if is_copied { AUDV } else { self.heard_volume() } }
        }
    }
}
