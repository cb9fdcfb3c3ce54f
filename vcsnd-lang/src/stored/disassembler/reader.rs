//! Reads what [`Writer`](crate::stored::wire::Writer) writes, and says what is wrong with a file.

use super::decode::Damage;
use crate::lex::is_name;
use crate::stored::VERSION;
use crate::stored::wire::MORE;
use std::fmt;

/// Why a file cannot be read as bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unreadable {
    NotBytecode,
    Version(u8),
    /// A setting or an extension that a later release has added.
    Unknown {
        offset: usize,
    },
    CutOff {
        size: usize,
    },
    Checksum,
    Damaged {
        offset: usize,
        cause: &'static str,
    },
}

impl Unreadable {
    pub fn help(&self) -> &'static str {
        match self {
            Unreadable::NotBytecode => "`vcsnd export --format bytecode` writes such files",
            Unreadable::Version(VERSION..) | Unreadable::Unknown { .. } => {
                "install a newer vcsnd, or export it again with this one"
            }
            _ => "export it again from its source, and copy it as a binary file, not as text",
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unreadable::NotBytecode => write!(out, "it does not start as vcsnd's bytecode does"),
            Unreadable::Version(version) => {
                write!(out, "the bytecode has format version {version}, and this vcsnd reads versions 1 to {VERSION}")
            }
            Unreadable::Unknown { offset } => {
                write!(out, "the bytecode states something at byte {offset} that this vcsnd does not know")
            }
            Unreadable::CutOff { size } => write!(out, "the bytecode is cut off at byte {size}"),
            Unreadable::Checksum => write!(out, "the bytecode is damaged: its checksum is wrong"),
            Unreadable::Damaged { offset, cause } => {
                write!(out, "the bytecode is damaged at byte {offset}: {cause}")
            }
        }
    }
}

impl std::error::Error for Unreadable {}

pub type Read<T> = Result<T, Unreadable>;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub rest: &'a [u8],
    /// Of the next byte, in the file.
    pub offset: usize,
}

impl<'a> Reader<'a> {
    pub fn new(rest: &'a [u8], offset: usize) -> Reader<'a> {
        Reader { rest, offset }
    }

    pub fn damaged(&self, cause: &'static str) -> Unreadable {
        self.locate(Damage { offset: 0, cause })
    }

    /// Damage that is counted from the next byte.
    pub fn locate(&self, Damage { offset, cause }: Damage) -> Unreadable {
        Unreadable::Damaged { offset: self.offset + offset, cause }
    }

    pub fn take(&mut self, size: usize) -> Read<&'a [u8]> {
        let too_long = self.damaged("something is longer than the part that holds it");
        let taken = self.rest.split_off(..size).ok_or(too_long)?;
        self.offset += size;
        Ok(taken)
    }

    pub fn number<T: TryFrom<u64>>(&mut self) -> Read<T> {
        let too_large = self.damaged("a number is too large");
        let mut number = 0;
        for shift in (0..u32::BITS).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & !MORE) << shift;
            if byte < MORE {
                return T::try_from(number).map_err(|_| too_large);
            }
        }
        Err(too_large)
    }

    /// A position in a list of `count` items.
    pub fn index(&mut self, count: usize) -> Read<usize> {
        let past_end = self.damaged("a number names nothing");
        let index = self.number()?;
        (index < count).then_some(index).ok_or(past_end)
    }

    pub fn text(&mut self) -> Read<String> {
        let damaged = self.damaged("a text is not UTF-8");
        let size = self.number()?;
        String::from_utf8(self.take(size)?.to_vec()).map_err(|_| damaged)
    }

    pub fn name(&mut self) -> Read<String> {
        let damaged = self.damaged("a name is not valid");
        Some(self.text()?).filter(|text| is_name(text)).ok_or(damaged)
    }

    pub fn list<T>(&mut self, most: usize, mut read: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let too_long = self.damaged("a list is longer than its limit");
        let count: usize = self.number()?;
        if count > most {
            return Err(too_long);
        }
        (0..count).map(|_| read(self)).collect()
    }

    pub fn optional<T>(&mut self, read: impl FnMut(&mut Self) -> Read<T>) -> Read<Option<T>> {
        Ok(self.list(1, read)?.pop())
    }

    pub fn finish(self) -> Read<()> {
        match self.rest {
            [] => Ok(()),
            _ => Err(self.damaged("there are bytes after the end")),
        }
    }
}
