//! One script, an instruction at a time.

use crate::ir::{Exit, ExternId, Instr, Module, Operand, Pc, Reg, Source, Step, Target, TiaReg, Value};
use crate::{InputId, OutputId};

/// What an instruction does outside its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    /// The value is already cut to the register's width.
    Tia(TiaReg, u8),
    Output(OutputId, u8),
}

/// What a script reads and writes besides its own state.
pub trait Surroundings {
    fn input(&mut self, input: InputId) -> u8;
    fn external(&mut self, value: ExternId) -> u8;
    fn apply(&mut self, write: Write);
}

/// What a checked program never does.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    IndexPastEnd { index: u8, entries: usize },
    ReturnOutsideRoutine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ControlWord {
    return_to: Pc,
    flag: bool,
    cells: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScriptState {
    pub pc: Pc,
    /// Whole frames of a `WAIT` that are still to pass. The caller counts them down.
    pub waiting: u16,
    pub flag: bool,
    /// The register stack, with `REG0` last.
    cells: Vec<u8>,
    calls: Vec<ControlWord>,
}

impl ScriptState {
    pub fn new(entry: Pc) -> ScriptState {
        ScriptState { pc: entry, waiting: 0, flag: false, cells: vec![0; Reg::COUNT.into()], calls: Vec::new() }
    }

    fn cell(&mut self, register: Reg) -> &mut u8 {
        let top = self.cells.len() - 1;
        &mut self.cells[top - usize::from(register.0)]
    }

    fn read(&mut self, source: Source, world: &mut impl Surroundings) -> u8 {
        match source {
            Source::Reg(register) => *self.cell(register),
            Source::Input(input) => world.input(input),
        }
    }

    fn evaluate(&mut self, operand: Operand, world: &mut impl Surroundings) -> u8 {
        match operand {
            Operand::Source(source) => self.read(source, world),
            Operand::Value(Value::Known(value)) => value,
            Operand::Value(Value::Extern(value)) => world.external(value),
        }
    }

    fn write(&mut self, target: Target, value: u8, world: &mut impl Surroundings) {
        match target {
            Target::Reg(register) => *self.cell(register) = value,
            Target::Tia(register) => world.apply(Write::Tia(register, value & register.max_value())),
            Target::Output(output) => world.apply(Write::Output(output, value)),
        }
    }

    fn decrement(&mut self, register: Reg) -> u8 {
        let cell = self.cell(register);
        *cell = cell.wrapping_sub(1);
        *cell
    }

    fn test(&mut self, skips: bool) -> Exit {
        self.flag = skips;
        Exit::To(self.pc.plus(1 + u32::from(skips)))
    }

    fn index(&mut self, source: Source, entries: usize, world: &mut impl Surroundings) -> Result<u8, Fault> {
        let index = self.read(source, world);
        if usize::from(index) < entries { Ok(index) } else { Err(Fault::IndexPastEnd { index, entries }) }
    }

    /// Runs the instruction at `pc`.
    pub fn step(&mut self, module: &Module, world: &mut impl Surroundings) -> Result<Step, Fault> {
        let at = self.pc;
        let next = at.plus(1);
        let mut exit = Exit::To(next);
        match module[at].instr {
            Instr::Done => exit = Exit::Yield(next),
            Instr::Wait(frames) => {
                self.waiting = frames.get() - 1;
                exit = Exit::Yield(next);
            }
            Instr::Durd(counter) => {
                if self.decrement(counter) != 0 {
                    exit = Exit::Yield(at);
                }
            }
            Instr::Stop => {
                world.apply(Write::Tia(TiaReg::Audv, 0));
                exit = Exit::Stop;
            }
            Instr::Move(target, operand) => {
                let value = self.evaluate(operand, world);
                self.write(target, value, world);
            }
            Instr::Alu(operation, register, operand) => {
                let value = self.evaluate(operand, world);
                let cell = self.cell(register);
                *cell = operation.apply(*cell, value);
            }
            Instr::Trunc(register, source) => {
                let whole = self.read(source, world) >> register.fraction_bits();
                world.apply(Write::Tia(register, whole));
            }
            Instr::Div2(register) => *self.cell(register) >>= 1,
            Instr::Go(target) => exit = Exit::To(target),
            Instr::Ongo { index, choices } => {
                exit = Exit::To(next.plus(self.index(index, choices as usize, world)?.into()));
            }
            Instr::Lkup(target, table, index) => {
                let entries = &module[table].entries;
                let entry = entries[usize::from(self.index(index, entries.len(), world)?)];
                let value = self.evaluate(Operand::Value(entry), world);
                self.write(target, value, world);
            }
            Instr::Dect(counter) => {
                let left = self.decrement(counter);
                exit = self.test(left == 0);
            }
            Instr::Zert(source) => {
                let value = self.read(source, world);
                exit = self.test(value == 0);
            }
            Instr::Compare(left, right, condition) => {
                let holds = condition.holds(self.read(left, world), self.evaluate(right, world));
                exit = self.test(holds);
            }
            Instr::Flgt => exit = self.test(self.flag),
            Instr::Call(routine, ref arguments) => {
                let values: Vec<u8> = arguments.iter().map(|argument| self.evaluate(*argument, world)).collect();
                self.cells.extend(values.iter().rev());
                self.calls.push(ControlWord { return_to: next, flag: self.flag, cells: values.len() as u8 });
                exit = Exit::To(module[routine].code.start);
            }
            ref ret @ (Instr::Ret | Instr::Retf) => {
                let control = self.calls.pop().ok_or(Fault::ReturnOutsideRoutine)?;
                self.cells.truncate(self.cells.len() - usize::from(control.cells));
                if *ret == Instr::Ret {
                    self.flag = control.flag;
                }
                exit = Exit::To(control.return_to);
            }
        }
        if let Exit::To(pc) | Exit::Yield(pc) = exit {
            self.pc = pc;
        }
        Ok(Step { at, exit })
    }
}
