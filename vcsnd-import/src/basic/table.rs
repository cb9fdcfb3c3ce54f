//! A `data` or `sdata` table, and the sounds that come of one.

use crate::remark::{Remark, quoted};
use crate::text::Word;
use crate::transcribe::Chunk;
use vcsnd_core::ir::TiaReg;
use vcsnd_core::{Channel, Frame};

#[derive(Clone, Copy, Debug)]
pub(super) struct Value<'a> {
    pub byte: u8,
    /// The first of its expression.
    pub word: Word<'a>,
}

impl Value<'_> {
    pub fn shares_line(&self, other: &Value<'_>) -> bool {
        self.word.line == other.word.line
    }

    /// As much of it as the TIA keeps, with a warning if that is not all.
    pub fn cut(&self, register: TiaReg, table: &Table<'_>, warnings: &mut Vec<Remark>) -> u8 {
        let (byte, kept) = (self.byte, self.byte & register.max_value());
        if kept != byte {
            let (name, bits) = (quoted(table.name.text), register.max_value().count_ones());
            let register = register.name();
            let message = format!("{register} {byte} in {name} becomes {kept}, since the TIA keeps {bits} bits of it");
            warnings.push(self.word.place().remark(message));
        }
        kept
    }

    /// A warning for a number such as `010`.
    pub fn doubt(&self) -> Option<Remark> {
        let (text, byte) = (self.word.text, self.byte);
        let decimal = text.parse::<u16>().ok().filter(|decimal| text.starts_with('0') && *decimal >= 10)?;
        let link = if decimal == u16::from(byte) { "but" } else { "since" };
        let message = format!("{} is read as {byte}, {link} dasm takes a leading 0 for octal", quoted(text));
        Some(self.word.place().remark(message))
    }
}

#[derive(Debug)]
pub(super) struct Table<'a> {
    pub name: Word<'a>,
    /// Up to the first that is no byte.
    pub values: Vec<Value<'a>>,
    /// Why `values` is not the whole table.
    pub fault: Option<Remark>,
    /// What ends a sound in it, if no player says.
    pub end_mark: u8,
}

impl Table<'_> {
    /// Whether the value may just fill out the row of an end mark.
    pub fn is_filler(&self, value: &Value<'_>) -> bool {
        value.byte == 0 || value.byte == self.end_mark
    }
}

pub(super) struct Sound {
    pub priority: u8,
    /// One for a script, and both for a song.
    pub channels: Vec<Channel>,
    /// Both channels' registers, each time with a count of frames.
    pub rows: Vec<(Frame, u16)>,
    /// The row that follows the last, unless the sound ends.
    pub loop_start: Option<usize>,
}

impl Sound {
    pub fn chunks(&self, channel: Channel) -> Vec<Chunk> {
        self.rows.iter().map(|&(frame, frames)| Chunk { registers: frame[channel.index()], frames }).collect()
    }
}

/// Why a table gives no sound.
pub(super) enum Miss {
    /// It holds something else, such as a picture.
    NoSound(Remark),
    /// It holds a sound that vcsnd cannot play or cannot understand.
    LeftOut(Remark),
    /// It is damaged, or could be read in two ways.
    Refused(Remark),
}
