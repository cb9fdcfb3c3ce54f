//! A program with every name resolved and its music lowered: what the checker, the model and the back ends read.

mod instruction;
pub mod mnemonic;
mod print;
mod registers;
mod song;
mod units;

pub use instruction::{AluOp, Cond, Exit, Instr, Operand, Reg, Source, Step, Target, TiaReg, Value};
pub use print::show;
pub use registers::{Frame, Registers};
pub use song::{Cell, Cues, Envelope, EnvelopeId, EnvelopeOrigin, Event, Pitch, Rate, Song, Ticks, Tone, Track};
pub use units::Unit;

use crate::{Cycles, Diagnostic, InputId, Lint, Settings, SoundId, Span};
use std::collections::BTreeMap;
use std::ops::{Index, Range, RangeInclusive};

/// The place of an instruction in [`Module::code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pc(pub u32);

impl Pc {
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn plus(self, instructions: u32) -> Pc {
        Pc(self.0 + instructions)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub usize);

/// A Rust const expression, `{EXPR}`, numbered by the macro that met it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExternId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bank(pub u8);

/// A value that the source states, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stated<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The caller's settings over the source's.
    pub settings: Settings,
    /// Where the source states the budgets in `settings`, unless the caller overrode them.
    pub budget_span: Option<Span>,
    pub ram_budget_span: Option<Span>,
    pub rom_budget_span: Option<Span>,
    /// From the amount of each budget of time to that amount with its unit, which is what a fix must replace.
    pub time_budgets: BTreeMap<Span, Span>,
    /// The bytes of ROM that the driver may take in each bank whose block states them.
    pub bank_room: BTreeMap<Bank, Stated<u16>>,
    /// Those that a game can start, in source order, and then the second half of each jingle.
    pub sounds: Vec<Sound>,
    pub blocks: Vec<Block>,
    /// The blocks' instructions, back to back.
    pub code: Vec<Op>,
    pub tables: Vec<Table>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub externs: Vec<Extern>,
    pub allowed: Vec<Allow>,
}

#[derive(Clone, Debug)]
pub struct Sound {
    pub name: String,
    /// The name in the source, or the first instruction of a bare script.
    pub span: Span,
    pub kind: SoundKind,
    /// Any text, line breaks included.
    pub title: Option<String>,
    pub author: Option<String>,
    /// Always 0 for a song.
    pub priority: u8,
    pub bank: Option<Stated<Bank>>,
    /// For a whole update in which this sound alone plays, once.
    pub budget: Option<Stated<Cycles>>,
    /// For a driver that holds this sound alone.
    pub ram_budget: Option<Stated<u8>>,
    /// For a script that was lowered from an `effect`, its notes. They are for listings, and no engine plays them.
    pub effect: Option<Song>,
    /// Whether the song is silent and stands still while this script plays.
    pub holds_song: bool,
    /// Whether this script plays whenever its channel has no other. It is no jingle, and does not hold the song.
    pub background: bool,
    /// What a song tells the game as it plays.
    pub cues: Cues,
    /// For a song whose ticks are rows, the input that gives the frames of each. Its least value is at least 1.
    /// The song's own rate is that of the input's first value, and never [`Rate::EVERY_FRAME`].
    pub pace: Option<InputId>,
    /// The other half of a jingle, which is an effect on both channels.
    ///
    /// A jingle is two scripts with one name, priority and bank. The game starts the first, which plays on channel 0,
    /// and that starts the second on channel 1. Both stop in the same frame, or neither ever does.
    pub partner: Option<SoundId>,
}

#[derive(Clone, Debug)]
pub enum SoundKind {
    Script(BlockId),
    Song(Song),
}

/// The body of a script or a routine. Its last instruction is an implicit `STOP` or `RET`.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    pub span: Span,
    pub kind: BlockKind,
    pub code: Range<Pc>,
    pub bank: Option<Stated<Bank>>,
    /// False if a fault in its source was reported. Nothing more can be said about such a block.
    pub intact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Script(SoundId),
    Routine { parameters: u8 },
}

#[derive(Clone, Debug)]
pub struct Op {
    pub instr: Instr,
    pub block: BlockId,
    pub span: Span,
    /// The first label on it, for listings.
    pub label: Option<String>,
    /// The `STOP` or `RET` that stands for running off the block's end.
    pub implicit: bool,
}

/// From 1 to 256 bytes that `LKUP` reads.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub span: Span,
    pub entries: Vec<Value>,
    pub bank: Option<Stated<Bank>>,
}

/// One byte that the game sets and both channels read.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub span: Span,
    pub range: RangeInclusive<u8>,
    pub first: u8,
}

/// A write-only register of each channel that the game reads. It is 0 at first and outlives sounds.
#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Extern {
    pub span: Span,
    /// What a const assertion enforces. A negative value stands for its low byte.
    pub range: RangeInclusive<i16>,
}

/// A kind of warning that is silenced within `scope`, or everywhere.
#[derive(Clone, Copy, Debug)]
pub struct Allow {
    pub lint: Lint,
    pub scope: Option<Span>,
}

impl Block {
    pub fn pcs(&self) -> impl Iterator<Item = Pc> + use<> {
        (self.code.start.0..self.code.end.0).map(Pc)
    }
}

impl Sound {
    /// A sound that states nothing about itself.
    pub fn new(name: String, span: Span, kind: SoundKind) -> Sound {
        Sound {
            name,
            span,
            kind,
            title: None,
            author: None,
            priority: 0,
            bank: None,
            budget: None,
            ram_budget: None,
            effect: None,
            holds_song: false,
            background: false,
            cues: Cues::default(),
            pace: None,
            partner: None,
        }
    }

    pub fn song(&self) -> Option<&Song> {
        match &self.kind {
            SoundKind::Song(song) => Some(song),
            SoundKind::Script(_) => None,
        }
    }
}

impl Module {
    /// Where a script starts. A song has no such place.
    pub fn entry(&self, sound: SoundId) -> Option<Pc> {
        match self[sound].kind {
            SoundKind::Script(block) => Some(self[block].code.start),
            SoundKind::Song(_) => None,
        }
    }

    pub fn sound_ids(&self) -> impl Iterator<Item = SoundId> + use<> {
        (0..self.sounds.len()).map(SoundId)
    }

    /// Whether this is the half of a jingle that plays on channel 1, which a game never starts or names.
    pub fn is_second_half(&self, sound: SoundId) -> bool {
        self[sound].partner.is_some_and(|first| first < sound)
    }

    /// Whether some sound of the program can play on `channel`. If none can, the channel is the game's.
    pub fn owns(&self, channel: crate::Channel) -> bool {
        let Settings { song_channel, script_channel, .. } = self.settings;
        let mut limits =
            self.sounds.iter().map(|sound| if sound.song().is_some() { song_channel } else { script_channel });
        limits.any(|only| only.is_none_or(|only| only == channel))
    }

    /// The sounds that a game can start. Each one's position is its number.
    pub fn startable(&self) -> &[Sound] {
        &self.sounds[..self.sound_ids().take_while(|sound| !self.is_second_half(*sound)).count()]
    }

    /// Whether the program or any of its sounds has a budget, for time, RAM or ROM.
    pub fn has_budget(&self) -> bool {
        let has_own = |sound: &Sound| sound.budget.is_some() || sound.ram_budget.is_some();
        let is_for_rom = self.settings.rom_budget.is_some() || !self.bank_room.is_empty();
        is_for_rom
            || self.settings.budget.is_some()
            || self.settings.ram_budget.is_some()
            || self.sounds.iter().any(has_own)
    }

    /// Whether the source silences this warning.
    pub fn allows(&self, diagnostic: &Diagnostic) -> bool {
        let covers = |scope: Span| diagnostic.span.is_some_and(|span| scope.contains(span));
        self.allowed.iter().any(|allow| Some(allow.lint) == diagnostic.lint && allow.scope.is_none_or(covers))
    }
}

macro_rules! indexed {
    ($($id:ty => $field:ident: $item:ty;)*) => {$(
        impl Index<$id> for Module {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }
    )*};
}

indexed! {
    SoundId => sounds: Sound;
    BlockId => blocks: Block;
    TableId => tables: Table;
    ExternId => externs: Extern;
    crate::InputId => inputs: Input;
    crate::OutputId => outputs: Output;
}

impl Index<Pc> for Module {
    type Output = Op;
    fn index(&self, pc: Pc) -> &Op {
        &self.code[pc.index()]
    }
}
