//! What the back ends give the runtime: engines, which are fragments of 6502 code with their variables.
//!
//! A bank has at most one script engine and one song engine. The runtime puts the entry points around them.
//!
//! Every fragment obeys the rules of a driver. It runs at any address, with no alignment. It touches only its own
//! variables, [`TEMP`], the audio registers and the stack, and it never reads an audio register. The base of an indexed
//! read lies inside the driver, so that the 6502's dummy read cannot switch a bank. Labels and variables of a song
//! engine have stems that start with `song`, and a script engine's have others. Stems that start with `vcsnd_`,
//! `entry_`, `music_`, `channel_` or `juke_` are the runtime's.

mod song_timing;

pub(crate) use song_timing::SongTiming;

use crate::asm::{Code, Label, Mnemonic, Ram, Variable, imm};
use crate::timing::Stopwatch;
use std::collections::BTreeMap;
use std::rc::Rc;
use vcsnd_core::ir::{Bank, BlockId, Pc, TiaReg, Unit};
use vcsnd_core::proof::WorstFrame;
use vcsnd_core::{Channel, Cycles, InputId, Optimize, OutputId, Program, SoundId};

/// Channel 0's audio registers. Channel 1's come one byte after each. The TIA ignores the bits that it has no use for.
/// The runtime may put `AUDV` in RAM, so it lies at no fixed distance from the others.
pub const AUDC: Ram = Ram::new("audc");
pub const AUDF: Ram = Ram::new("audf");
pub const AUDV: Ram = Ram::new("audv");
/// Up to [`MAX_TEMP`] scratch bytes, which the game overwrites between calls.
pub const TEMP: Ram = Ram::new("temp");
pub const MAX_TEMP: usize = 4;
/// A byte for each channel, declared by the runtime: not zero while a script plays there. See [`Context::is_watched`].
pub const ACTIVE: Ram = Ram::new("active");
/// A byte for each channel, in a program of several banks: the bank whose script plays there.
pub const OWNER: Ram = Ram::new("owner");

/// The runtime puts these labels on the fragments of the same names.
pub const SCRIPT_START: Label = Label::new("start_script");
pub const SCRIPT_UPDATE: Label = Label::new("update_scripts");
pub const SONG_START: Label = Label::new("start_song");
pub const SONG_STOP: Label = Label::new("silence_song");
pub const SONG_UPDATE: Label = Label::new("update_song");

/// An engine puts these around each copy of the scripts that it has compiled to code, so that the bank's map can
/// tell them from the player.
pub const COMPILED: Label = Label::new("compiled");
pub const COMPILED_END: Label = Label::new("compiled_end");

pub const fn tia(register: TiaReg) -> Ram {
    match register {
        TiaReg::Audc => AUDC,
        TiaReg::Audf => AUDF,
        TiaReg::Audv => AUDV,
    }
}

/// One byte, declared by the runtime. A program's inputs lie side by side, in order.
pub const fn input(input: InputId) -> Ram {
    Ram::new("in").nth(input.0)
}

/// A byte for each channel, declared by the runtime. A program's outputs lie side by side, in order.
pub const fn output(output: OutputId) -> Ram {
    Ram::new("out").nth(output.0)
}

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

    /// Where timing stops, for [`Stopwatch::longest`].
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

/// What an engine is built for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    /// The units that this engine plays: only scripts, or only songs.
    pub units: &'a [Unit],
    /// Their sounds, in order. A `start` fragment gets a position in this list.
    pub sounds: &'a [SoundId],
    pub optimize: Optimize,
    /// Whether a budget may rule out the layout that `optimize` favours, so that all the others are wanted too.
    pub has_budget: bool,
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
    pub song_output: SongOutput,
    /// Whether anything else may write the registers that the song writes, so that a held note must be written again
    /// in every frame.
    pub song_is_interrupted: bool,
    /// Whether [`SongEngine::is_playing`] is used.
    pub asks_if_playing: bool,
}

impl Context<'_> {
    /// The position in `units` of each script and routine.
    pub fn unit_of_each_block(&self) -> BTreeMap<BlockId, usize> {
        let units = self.units.iter().enumerate();
        units.flat_map(|(position, unit)| unit.blocks.iter().map(move |block| (*block, position))).collect()
    }

    /// In a program of several banks, branches to `skip` unless `channel`, or channel X for `None`, plays from this
    /// one. Changes Y.
    pub fn skip_other_banks(&self, code: &mut Code, channel: Option<usize>, skip: Label) {
        if let Some(bank) = self.bank {
            code.ldy(channel.map_or(OWNER.x(), |channel| (OWNER + channel).into()))
                .cpy(imm(bank.0))
                .bne(skip)
                .note("another bank serves this channel");
        }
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

/// One way to play a bank's scripts.
pub struct ScriptEngine<'a> {
    /// A few words for the build's summary.
    pub layout: String,
    /// They directly follow [`ACTIVE`], which the engine may use as it likes if it is not watched.
    pub variables: Vec<Variable>,
    pub temp_size: usize,
    /// Tables that go at the very start of the driver, to keep them within a page. Nearly always empty.
    pub prelude: Code,
    /// Makes both channels idle. `None` if clearing [`ACTIVE`] does that, as it must if that is watched.
    /// It gets A = 0, keeps it, and runs off its end.
    pub reset: Option<Code>,
    /// Starts script Y on channel X, with its registers as good as zero, and runs off its end.
    /// Y is not set if there is one script.
    pub start: Code,
    /// Plays a frame on both channels.
    pub update: Code,
    /// Whatever else it needs: subroutines, then tables.
    pub data: Code,
    pub timer: Rc<dyn Fn(Stopwatch<'_>) -> ScriptTiming + 'a>,
}

/// Bounds on a script engine's `update`, from [`SCRIPT_UPDATE`] to its [`Leave`].
/// A channel that another bank serves counts as idle.
#[derive(Clone, Default)]
pub struct ScriptTiming {
    pub idle: Cycles,
    /// With any script on each channel, or none.
    pub worst: Cycles,
    /// For each of [`Context::sounds`].
    pub scripts: Vec<ScriptCost>,
    /// What each instruction that can run takes.
    pub instructions: BTreeMap<Pc, InstructionCost>,
    /// The most bytes that it pushes.
    pub stack: usize,
}

#[derive(Clone, Default)]
pub struct ScriptCost {
    /// With this script on either channel, and the other idle.
    pub alone: Cycles,
    /// The instructions that make up that frame.
    pub frame: WorstFrame,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct InstructionCost {
    pub bytes: usize,
    /// At most.
    pub cycles: Cycles,
}

/// One way to play a bank's songs. The runtime times it by running each song until it repeats.
///
/// With nothing known about RAM, no fragment may loop, except over the two channels, or jump through a pointer.
#[derive(Default)]
pub struct SongEngine {
    /// A few words for the build's summary.
    pub layout: String,
    pub variables: Vec<Variable>,
    pub temp_size: usize,
    /// From any state of RAM, makes `update` play nothing. It gets A = 0 and runs off its end.
    pub stop: Code,
    /// Starts song Y from any state of RAM, and runs off its end. Y is not set if there is one song.
    pub start: Code,
    /// Sets the Z flag if no song plays, and runs off its end. A song plays from `start` until the update that
    /// finds it over. It may change A only.
    pub is_playing: Code,
    /// Plays a frame. While a song plays, and in the frame that finds it over, this leaves all three registers right
    /// whatever they held before (`AUDV` is enough for silence). With no song, it writes silence or nothing.
    pub update: Code,
    /// Whatever else it needs: subroutines, then tables.
    pub data: Code,
    /// The two bytes of the clock's sum, if there is a clock. The stopwatch sets both to $FF to force a tick,
    /// and both to 0 to prevent one.
    pub clock: Option<[Ram; 2]>,
    /// The bytes that follow envelopes from frame to frame. Under a clock the stopwatch treats them as unknown
    /// while they move, so nothing else that the engine keeps may depend on them.
    pub phases: Vec<Ram>,
}
