//! The interpreter's listing as it grows, and how far the instruction at its end has been decoded.

use super::design::Design;
use super::symbols::{BYTECODE, FETCH, NEXT, POINTER, RESTORE};
use crate::asm::{Code, Label, Operand, Ram, Tracker};
use crate::engine::TEMP;

/// How far an instruction has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// A holds the opcode.
    #[default]
    Opcode,
    /// A holds twice the opcode.
    Doubled,
    /// A and X hold twice the opcode plus the channel, which finds the register that the opcode names.
    Decoded,
    /// Y has moved on to the second byte, and A holds that.
    SecondByte,
    /// Y has moved on to the second byte. A holds the first register's value, and X finds the second register.
    Pair,
}

/// What the tree of compares and a handler have done so far, which decides what is left to do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Whether X has left the channel's number, to index a register.
    pub x_has_moved: bool,
    pub stage: Stage,
}

pub struct Emitter<'p> {
    pub design: &'p Design<'p>,
    pub code: &'p mut Code,
    tracker: &'p mut Tracker,
    pub progress: Progress,
    /// The scratch bytes in use: a copy of the channel's number, and one for a value that waits.
    pub channel_copy: Option<Ram>,
    pub spare: Option<Ram>,
    labels: usize,
}

impl<'p> Emitter<'p> {
    pub fn new(design: &'p Design<'p>, code: &'p mut Code, tracker: &'p mut Tracker) -> Emitter<'p> {
        Emitter {
            design,
            code,
            tracker,
            progress: Progress { x_has_moved: design.x_roams(), ..Progress::default() },
            channel_copy: None,
            spare: None,
            labels: 0,
        }
    }

    pub fn temp_size(&self) -> usize {
        let bytes = [self.channel_copy, self.spare].into_iter().flatten();
        2 * usize::from(self.design.is_paged()) + bytes.count()
    }

    pub fn channel_copy(&mut self) -> Ram {
        let free = TEMP + self.temp_size();
        *self.channel_copy.get_or_insert(free)
    }

    pub fn spare(&mut self) -> Ram {
        let free = TEMP + self.temp_size();
        *self.spare.get_or_insert(free)
    }

    pub fn label(&mut self, stem: &'static str) -> Label {
        self.labels += 1;
        Label::new(stem).nth(self.labels)
    }

    /// Byte Y of the page.
    pub fn byte(&self) -> Operand {
        match self.design.is_paged() {
            true => POINTER.pointer_y(),
            false => BYTECODE.nth(0).y(),
        }
    }

    /// Loads the instruction's next byte.
    pub fn read_byte(&mut self) -> &mut Code {
        let byte = self.byte();
        self.code.iny().lda(byte)
    }

    /// What the carry holds. A handler sets this where it knows how a sum turns out.
    pub fn carry(&mut self) -> &mut Option<bool> {
        &mut self.tracker.known(self.code).carry
    }

    /// Adds a byte to A.
    pub fn add(&mut self, operand: impl Into<Operand>) -> &mut Code {
        if *self.carry() != Some(false) {
            self.code.clc();
        }
        self.code.adc(operand)
    }

    pub fn move_x(&mut self) -> &mut Code {
        self.progress.x_has_moved = true;
        self.code.tax()
    }

    /// Makes X the channel's number. It may change the N and Z flags.
    pub fn restore_x(&mut self) -> &mut Code {
        if std::mem::take(&mut self.progress.x_has_moved) {
            let channel = self.channel_copy();
            self.code.ldx(channel).note("the channel");
        }
        self.code
    }

    /// Where to go when Y is at the instruction's last byte.
    pub fn next(&mut self) -> Label {
        if self.design.x_roams() || !self.progress.x_has_moved {
            return NEXT;
        }
        self.channel_copy();
        RESTORE
    }

    /// Goes on with the instruction at byte Y.
    pub fn fetch(&mut self) {
        if !self.design.x_roams() {
            self.restore_x();
        }
        self.code.jmp(FETCH);
    }

    pub fn go_on(&mut self) {
        let next = self.next();
        self.code.jmp(next);
    }
}
