//! What the runtime tells an engine about the driver around it.

use super::{ACTIVE, AUDC, AUDF, AUDV, OWNER, OWNER_BANK, own};
use crate::asm::{Code, Label, Mnemonic, Ram, imm};
use std::collections::BTreeMap;
use vcsnd_core::ir::{Bank, BlockId, Unit};
use vcsnd_core::{Channel, Program, SoundId};

/// How an `update` fragment ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    Return,
    /// With a jump to the label, which directly follows the fragment. A jump at the fragment's very end is dropped.
    To(Label),
}

impl Leave {
    pub fn emit(self, code: &mut Code) -> &mut Code {
        match self {
            Leave::Return => code.rts(),
            Leave::To(label) => code.jmp(label),
        }
    }

    /// Where timing stops, for [`Stopwatch::longest`](crate::timing::Stopwatch::longest).
    pub fn label(self) -> Option<Label> {
        match self {
            Leave::Return => None,
            Leave::To(label) => Some(label),
        }
    }
}

/// Where a song engine sends its sound.
#[derive(Clone, Copy, PartialEq)]
pub enum SongOutput {
    /// To these registers, of which each has channel 1's after it, with no questions asked.
    To { audc: Ram, audf: Ram, audv: Ram },
    /// To the TIA, but not on a channel whose [`ACTIVE`] byte is set. The song keeps time there, unheard.
    UnderScripts,
}

impl SongOutput {
    pub const TIA: SongOutput = SongOutput::To { audc: AUDC, audf: AUDF, audv: AUDV };

    /// `AUDC`, `AUDF` and `AUDV` of channel 0.
    pub fn registers(self) -> [Ram; 3] {
        match self {
            SongOutput::To { audc, audf, audv } => [audc, audf, audv],
            SongOutput::UnderScripts => [AUDC, AUDF, AUDV],
        }
    }
}

/// All that the runtime must know about the script on a channel, in the order in which [`Keys`](super::Keys) sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub priority: u8,
    pub holds_song: bool,
    pub is_jingle: bool,
}

/// What an engine is built for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    /// The units that this engine plays: only scripts, or only songs.
    pub units: &'a [Unit],
    /// Their sounds, in order. A `start` fragment gets a position in this list.
    pub sounds: &'a [SoundId],
    pub leave: Leave,
    /// Set if the program has several banks. Their engines share RAM, and the two channels may play from different
    /// ones. So each of a script engine's variables is a run of pairs, with channel 0's byte first in each.
    pub bank: Option<Bank>,
    /// Whether anything but the script engine uses [`ACTIVE`]. If so, the byte is not zero exactly from `start` until
    /// the update in which the script stops, and the runtime may stop a script by clearing it. The engine then
    /// leaves an idle channel's audio registers alone.
    pub is_watched: bool,
    /// How many channels the script engine serves: 2, or 1 under `script_channel`. An engine for one channel is
    /// written as if for channel 0, with X = 0 in `start` and one byte where it would have a pair. The runtime moves
    /// its writes of audio registers and outputs to the right channel.
    pub script_channels: usize,
    /// By sound number.
    pub ranks: &'a [Rank],
    /// Whether the script engine leaves [`STOPPING`](super::STOPPING) in [`ACTIVE`] after a script's last frame, for the
    /// runtime to stop it at the start of the next. Only a player of recordings can know that in time.
    pub stops_ahead: bool,
    pub song_output: SongOutput,
    /// Whether anything else may write the registers that the song writes, so that a held note must be written again
    /// in every frame.
    pub song_is_interrupted: bool,
    /// Whether the driver has `vcsnd_is_playing`.
    pub asks_if_playing: bool,
}

impl Context<'_> {
    /// The position in `units` of each script and routine.
    pub fn unit_of_each_block(&self) -> BTreeMap<BlockId, usize> {
        let units = self.units.iter().enumerate();
        units.flat_map(|(position, unit)| unit.blocks.iter().map(move |block| (*block, position))).collect()
    }

    /// The rank of one of [`sounds`](Self::sounds). With several banks the runtime keeps ranks itself, so all are alike.
    pub fn rank(&self, script: usize) -> Rank {
        if self.bank.is_some() { Rank::default() } else { self.ranks[self.sounds[script].0] }
    }

    /// Whether the runtime would ask [`Keys`](super::Keys) which script plays.
    pub fn identifies_scripts(&self) -> bool {
        self.asks_if_playing && self.bank.is_none() && self.sounds.len() > 1
    }

    /// The channel that a script engine's `start` serves: its only one, or `None` for channel X.
    pub fn started_channel(&self) -> Option<usize> {
        (self.script_channels == 1).then_some(0)
    }

    /// In a program of several banks, branches to `skip` unless `channel` plays from this one. `None` is channel X.
    /// Changes Y, or A if scripts [stop ahead](Self::stops_ahead).
    pub fn skip_other_banks(&self, code: &mut Code, channel: Option<usize>, skip: Label) {
        let Some(bank) = self.bank else { return };
        if self.stops_ahead {
            code.lda(own(OWNER, channel)).and(imm(OWNER_BANK)).cmp(imm(bank.0 & OWNER_BANK));
        } else {
            code.ldy(own(OWNER, channel)).cpy(imm(bank.0));
        }
        code.bne(skip).note("another bank serves this channel");
    }

    /// For a song: branches to `covered` if a script plays on `channel`, or on channel X for `None`. It emits nothing
    /// where no script can. It changes A and keeps the carry. `heard` is a fresh label for its own use.
    pub fn skip_if_covered(&self, code: &mut Code, channel: Option<usize>, covered: Label, heard: Label) {
        if self.song_output != SongOutput::UnderScripts {
            return;
        }
        let only = self.program.module().settings.script_channel.map(Channel::index);
        match (only, channel) {
            (None, None) => code.lda(ACTIVE.x()),
            (None, Some(channel)) => code.lda(ACTIVE + channel),
            (Some(only), Some(channel)) if only != channel => return,
            (Some(_), Some(_)) => code.lda(ACTIVE),
            (Some(only), None) => {
                code.txa().emit(if only == 0 { Mnemonic::Bne } else { Mnemonic::Beq }, heard.into()).lda(ACTIVE)
            }
        };
        code.bne(covered).note("a script has the channel").label(heard);
    }
}
