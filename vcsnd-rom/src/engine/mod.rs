//! What the back ends give the runtime: engines, which are fragments of 6502 code with their variables.
//!
//! A bank has at most one script engine and one song engine. The runtime puts the entry points around them.
//!
//! Every fragment obeys the rules of a driver. It runs at any address, with no alignment. It touches only its own
//! variables, [`TEMP`], the audio registers and the stack, and it never reads an audio register. The base of an indexed
//! read lies inside the driver, so that the 6502's dummy read cannot switch a bank. Labels and variables of a song
//! engine have stems that start with `song`, and a script engine's have others. Stems that start with `vcsnd_`,
//! `entry_`, `music_`, `channel_` or `juke_` are the runtime's, and `export_` is the exports'.

mod context;
mod song_timing;

pub use context::{Context, Leave, Rank, SongOutput};
pub(crate) use song_timing::SongTiming;

use crate::asm::{Code, Label, Operand, Ram, Variable};
use crate::timing::Stopwatch;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;
use vcsnd_core::ir::{Pc, TiaReg};
use vcsnd_core::proof::WorstFrame;
use vcsnd_core::{Cycles, InputId, OutputId};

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
/// The bits of [`OWNER`] that hold the bank, where the runtime uses the others.
pub const OWNER_BANK: u8 = 0x0F;
/// In [`ACTIVE`]: the script has played its last frame. See [`Context::stops_ahead`].
pub const STOPPING: u8 = 1;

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

/// A channel's byte of a pair, or channel X's for `None`.
pub fn own(pair: Ram, channel: Option<usize>) -> Operand {
    channel.map_or(pair.x(), |channel| (pair + channel).into())
}

/// One byte, declared by the runtime. A program's inputs lie side by side, in order.
pub const fn input(input: InputId) -> Ram {
    Ram::new("in").nth(input.0)
}

/// A byte for each channel, declared by the runtime. A program's outputs lie side by side, in order.
pub const fn output(output: OutputId) -> Ram {
    Ram::new("out").nth(output.0)
}

/// One way to play a bank's scripts.
pub struct ScriptEngine<'a> {
    /// A few words for the build's summary.
    pub layout: String,
    /// The last lies directly before [`ACTIVE`], which the engine may use as it likes if it is not watched.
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
    /// `None` if [`ACTIVE`] only tells whether a script plays.
    pub keys: Option<Keys>,
    pub timer: Rc<dyn Fn(Stopwatch<'_>) -> ScriptTiming + 'a>,
}

/// What [`ACTIVE`] tells about the script on a channel. With these, priorities and `vcsnd_is_playing` take no RAM.
///
/// The fragments get a script in Y and a channel in X, as `start` does. They change only A, and run off their ends.
pub struct Keys {
    /// For each of [`Context::sounds`], the values that the byte takes. A higher [`Rank`] has higher ones.
    pub ranges: Vec<RangeInclusive<u8>>,
    /// Loads the highest value of any script with the same priority. With `None`, the runtime makes a table of them.
    pub ceiling: Option<Code>,
    /// Sets the carry if the script plays on the channel. Used only if [`Context::identifies_scripts`].
    pub is_playing: Code,
}

/// Bounds on a script engine's `update`, from [`SCRIPT_UPDATE`] to its [`Leave`].
/// A channel that another bank serves counts as idle.
#[derive(Clone, Default)]
pub struct ScriptTiming {
    pub idle: Cycles,
    /// With any script on each channel, or none.
    pub worst: Cycles,
    /// The same for each set of channels that still have a script after the update, as a mask with a bit for each of
    /// [`Context::script_channels`]. The song is quicker on those. `None` stands for `worst` in all four.
    pub by_cover: Option<[Cycles; 4]>,
    /// For each of [`Context::sounds`].
    pub scripts: Vec<ScriptCost>,
    /// What each instruction that can run takes.
    pub instructions: BTreeMap<Pc, InstructionCost>,
    /// The most bytes that it pushes.
    pub stack: usize,
}

impl ScriptTiming {
    /// See [`by_cover`](Self::by_cover).
    pub fn worst_covering(&self) -> [Cycles; 4] {
        self.by_cover.unwrap_or([self.worst; 4])
    }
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
    /// Tells which song plays, if one byte can.
    pub position: Option<SongPosition>,
    /// Plays a frame. While a song plays, and in the frame that finds it over, this leaves all three registers right
    /// whatever they held before (`AUDV` is enough for silence). With no song, it writes silence or nothing.
    /// Unless [`Context::song_is_interrupted`], it may count on them to hold what it last wrote. It need not write a
    /// channel on which no song has a note. What it leaves in its variables does not depend on [`ACTIVE`].
    pub update: Code,
    /// Whatever else it needs: subroutines, then tables.
    pub data: Code,
    /// The two bytes of the clock's sum, if there is a clock. The stopwatch sets both to $FF to force a tick,
    /// and both to 0 to prevent one.
    pub clock: Option<[Ram; 2]>,
    /// The bytes that follow envelopes from frame to frame. Under a clock the stopwatch treats them as unknown
    /// while they move, so nothing else that the engine keeps may depend on them.
    pub phases: Vec<Ram>,
    /// Where timing this engine counts its work.
    pub steps: Rc<SongSteps>,
    /// Its timing at any address, once that is known. It is the same beside every script engine.
    pub(crate) timing: OnceCell<SongTiming>,
}

/// A byte that keeps to a range of its own for each song, while that song plays.
#[derive(Clone, Debug)]
pub struct SongPosition {
    pub byte: Ram,
    /// For each of [`Context::sounds`]. They do not overlap, and none holds 0.
    pub ranges: Vec<RangeInclusive<u8>>,
}

/// The work that a build has spent on its songs. Unlike wall time it is the same everywhere, so tests can limit it.
#[derive(Debug, Default)]
pub struct SongSteps {
    /// Changes that the searches for phrases have tried.
    pub moves: Cell<u64>,
    /// Cycles of the players that have been simulated to find their worst frames.
    pub cycles: Cell<u64>,
}
