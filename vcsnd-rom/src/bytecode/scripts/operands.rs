//! Finds the registers, inputs and outputs that an instruction names.

use super::bias::FIRST_CARRY;
use super::design::Linkage;
use super::emitter::{Emitter, Stage};
use super::symbols::{CELLS, FLAG_BIT, PAGE, WINDOW};
use super::usage::{Access, CellAccess, Handler, LinkAccess};
use crate::asm::{Label, Operand, Ram, imm};
use crate::engine;
use vcsnd_core::bytecode::script::format::{DISTANCES, INPUT_BIT};
use vcsnd_core::{InputId, OutputId};

impl Linkage {
    /// The table of where each page's list starts, and the lists.
    pub fn labels(self) -> [Label; 2] {
        match self {
            Linkage::Inputs => ["first_input", "input_numbers"].map(Label::new),
            Linkage::Outputs => ["first_output", "output_numbers"].map(Label::new),
        }
    }

    /// What an operand has besides the unit's number.
    pub fn mark(self) -> u8 {
        match self {
            Linkage::Inputs => INPUT_BIT,
            Linkage::Outputs => 0,
        }
    }
}

/// Indexing on page zero wraps around, so a base can make up for whatever else X holds.
fn wrapped(base: Ram, offset: isize) -> Operand {
    let offset = i32::from(offset as i8);
    Ram { offset, ..base }.x()
}

impl Emitter<'_> {
    /// Steps over an operand, and returns what it names. It changes A and X unless the access is fixed.
    /// An operand in the opcode must come first, while A still holds that.
    pub fn locate(&mut self, handler: &Handler, operand: usize) -> Operand {
        let in_opcode = handler.is_in_opcode(operand).then_some(handler.row.opcode);
        let is_reached = operand == 1 && self.progress.stage == Stage::SecondByte;
        if in_opcode.is_none() && !is_reached {
            self.code.iny();
        }
        match handler.operands[operand] {
            Access::Cell(cell) => self.cell(cell, in_opcode),
            Access::Input(input) => self.input(input),
            Access::Output(output) => self.output(output),
            other => unreachable!("{other:?} has no one place"),
        }
    }

    /// Like [`locate`](Self::locate), but keeps A.
    pub fn locate_target(&mut self, handler: &Handler, operand: usize) -> Operand {
        if handler.operands[operand].is_fixed() {
            return self.locate(handler, operand);
        }
        let spare = self.spare();
        self.code.sta(spare);
        let target = self.locate(handler, operand);
        self.code.lda(spare);
        target
    }

    /// Steps over an operand, and loads what it names. The Z flag is the value's.
    pub fn load(&mut self, handler: &Handler, operand: usize) {
        let Access::CellOrInput(cell, input) = handler.operands[operand] else {
            let source = self.locate(handler, operand);
            self.code.lda(source);
            return;
        };
        let (is_input, loaded) = (self.label("is_input"), self.label("loaded"));
        let before = self.progress;
        self.read_byte().bmi(is_input);
        let source = self.cell(cell, None);
        self.code.lda(source).jmp(loaded).label(is_input);
        let cell_moves_x = self.progress.x_has_moved;
        self.progress = before;
        let source = self.input(input);
        self.code.lda(source).label(loaded);
        self.progress.x_has_moved |= cell_moves_x;
        // Using the carry past here would change `Script::worst_cycles`, on which users assert.
        *self.carry() = None;
    }

    /// Loads the first operand, and returns what the second names.
    pub fn load_with_target(&mut self, handler: &Handler) -> Operand {
        let Some((window, first)) = handler.decoded_pair().zip(handler.row.second_byte()) else {
            self.load(handler, 0);
            return self.locate_target(handler, 1);
        };
        self.decode_pair(handler);
        let cell = window.unwrap_or(0) as isize - isize::from(handler.row.opcode);
        wrapped(CELLS, 2 * cell - isize::from(first + DISTANCES / 2))
    }

    /// Goes on to [`Stage::Pair`]. The N flag is then bit 7 of X.
    pub fn decode_pair(&mut self, handler: &Handler) {
        if self.progress.stage == Stage::Pair {
            return;
        }
        let (byte, spare) = (self.byte(), self.spare());
        let source = self.locate(handler, 0);
        self.code.iny();
        self.add(byte).note("the distance to the second register");
        self.code.sta(spare).lda(source).ldx(spare);
        let carry = self.carries(handler.row.second_byte().unwrap_or(0));
        *self.carry() = handler.decodes_opcode().then_some(carry);
        self.progress.stage = Stage::Pair;
    }

    /// Whether a sum that finds a register carries, if it is `byte` for the first register of channel 0 and no bias.
    fn carries(&self, byte: u8) -> bool {
        self.design.bias > 0 && byte >= FIRST_CARRY
    }

    /// Goes on to [`Stage::Decoded`]. The N flag is then bit 7 of X.
    pub fn decode_opcode(&mut self, opcode: u8) {
        if self.progress.stage == Stage::Decoded {
            return;
        }
        if self.progress.x_has_moved {
            if self.progress.stage != Stage::Doubled {
                self.code.asl_a();
            }
            let channel = self.channel_copy();
            self.code.adc(channel);
        } else {
            self.code.cpx(imm(1)).rol_a();
        }
        self.move_x().note("twice the opcode, plus the channel");
        *self.carry() = Some(self.carries(2 * opcode));
        self.progress.stage = Stage::Decoded;
    }

    fn cell(&mut self, access: CellAccess, in_opcode: Option<u8>) -> Operand {
        let byte = self.byte();
        let (first_cell, note) = match (access, in_opcode) {
            (CellAccess::Fixed(cell), _) => {
                self.restore_x();
                return (CELLS + 2 * cell).x();
            }
            (CellAccess::InWindow(number), _) => {
                self.restore_x().lda(WINDOW.x());
                self.move_x().note("the window");
                return wrapped(CELLS, 2 * isize::from(number));
            }
            (CellAccess::Decoded(Some(window)), Some(opcode)) => {
                self.decode_opcode(opcode);
                return wrapped(CELLS, 2 * (window as isize - isize::from(opcode)));
            }
            (CellAccess::Decoded(None), Some(_)) => {
                self.restore_x().asl_a();
                *self.carry() = Some(false);
                self.add(WINDOW.x());
                (0, "twice the opcode, plus the window")
            }
            (CellAccess::Decoded(Some(window)), None) => {
                if self.progress.x_has_moved {
                    let channel = self.channel_copy();
                    self.code.lda(channel);
                } else {
                    self.code.txa();
                }
                self.code.ora(byte);
                (window, "the register, plus the channel")
            }
            (CellAccess::Decoded(None), None) => {
                self.restore_x().lda(WINDOW.x());
                self.add(byte);
                (0, "the register, plus the window")
            }
        };
        self.move_x().note(note);
        let opcode = isize::from(in_opcode.unwrap_or(0));
        wrapped(CELLS, 2 * (first_cell as isize - opcode))
    }

    /// Loads a number that is the program's for an input or an output, less what this returns.
    fn link_number(&mut self, access: LinkAccess, linkage: Linkage) -> isize {
        let byte = self.byte();
        if let LinkAccess::Shifted(shift) = access {
            self.code.lda(byte);
            return isize::from(shift) - isize::from(linkage.mark());
        }
        let [starts, numbers] = linkage.labels();
        self.restore_x().lda(PAGE.x());
        if self.design.flag == Some(PAGE) {
            self.code.and(imm(!FLAG_BIT));
        }
        self.move_x().lda((starts - 1).x());
        self.add(byte).tax().lda(numbers.x());
        self.code.note("the program's number for the script's");
        0
    }

    fn input(&mut self, access: LinkAccess) -> Operand {
        if let LinkAccess::Fixed(input) = access {
            return input.into();
        }
        let shift = self.link_number(access, Linkage::Inputs);
        self.move_x().note("the input");
        // Here alone X lacks the bias.
        wrapped(engine::input(InputId(0)), shift + isize::from(self.design.bias))
    }

    fn output(&mut self, access: LinkAccess) -> Operand {
        if let LinkAccess::Fixed(output) = access {
            self.restore_x();
            return output.x();
        }
        let shift = self.link_number(access, Linkage::Outputs);
        let channel = self.channel_copy();
        self.code.asl_a().adc(channel);
        self.move_x().note("the output, plus the channel");
        wrapped(engine::output(OutputId(0)), 2 * shift)
    }
}
