//! Chooses the encoded instructions for each source instruction.

use super::format::SHORT_WAIT;
use super::{Field, Form, Links, Op, Sink, Windows};
use crate::ir::{BlockId, BlockKind, Cond, Instr, Module, Operand, Pc, Reg, Source, Target, TiaReg, Value};
use std::collections::BTreeSet;

/// What one source instruction becomes, with the next if the two are fused. A page does not end inside it.
pub(super) struct Atom {
    pub at: Pc,
    pub ops: Vec<Op>,
    pub is_fused: bool,
    /// Whether the instructions before it go on here without a `GO`.
    pub is_continued: bool,
}

pub(super) struct Selector<'a> {
    pub module: &'a Module,
    pub windows: &'a Windows,
    pub links: Links,
    /// The instructions that a `GO` names.
    pub labelled: BTreeSet<Pc>,
    /// The `GO`s and `ONGO`s that need their far forms.
    pub far: BTreeSet<Pc>,
}

fn known(byte: u8) -> Field {
    Field::Value(Value::Known(byte))
}

/// Whether the instruction `distance` before `pc` is in the same block, and passes `test`.
fn follows(module: &Module, pc: Pc, distance: u32, test: impl Fn(&Instr) -> bool) -> bool {
    let start = module[module[pc].block].code.start;
    pc.0 - start.0 >= distance && test(&module[Pc(pc.0 - distance)].instr)
}

/// Whether `pc` can be reached by running on, by a return or by a skip.
pub fn is_continued(module: &Module, pc: Pc) -> bool {
    let runs_on = |instr: &Instr| {
        use Instr::*;
        !matches!(instr, Go(_) | Ongo { .. } | Stop | Ret | Retf)
    };
    follows(module, pc, 1, runs_on) || follows(module, pc, 2, Instr::is_test)
}

impl Selector<'_> {
    pub fn block(&mut self, block: BlockId, atoms: &mut Vec<Atom>) {
        let module = self.module;
        let code = &module[block].code;
        let mut at = code.start;
        while at < code.end {
            let is_continued = is_continued(module, at);
            let is_reached = is_continued || at == code.start || self.labelled.contains(&at);
            let fused = self.fuse(at);
            let is_fused = fused.is_some();
            if is_reached || !module[at].implicit {
                atoms.push(Atom { at, ops: fused.map_or_else(|| self.ops(at), |op| vec![op]), is_fused, is_continued });
            }
            at = at.plus(1 + u32::from(is_fused));
        }
    }

    /// One instruction for this one and the next, if there is one and nothing else leads to the next.
    fn fuse(&mut self, at: Pc) -> Option<Op> {
        let (module, next) = (self.module, at.plus(1));
        if module[at].implicit || self.labelled.contains(&next) || follows(module, at, 1, Instr::is_test) {
            return None;
        }
        match (&module[at].instr, &module[next].instr) {
            (Instr::Move(Target::Tia(TiaReg::Audv), Operand::Value(volume)), _) if self.wait(next) == Some(1) => {
                Some(Op::new(Form::SetVolumeAndDone, [Field::Value(*volume)]))
            }
            (test, Instr::Go(target)) if test.is_test() && !self.far.contains(&next) => {
                let mut op = self.op(at);
                let if_it_fails = op.fields.len() - 2;
                op.fields[if_it_fails] = Field::Code(*target);
                Some(op)
            }
            _ => None,
        }
    }

    fn wait(&self, at: Pc) -> Option<u16> {
        match self.module[at].instr {
            Instr::Done => Some(1),
            Instr::Wait(frames) => Some(frames.get()),
            _ => None,
        }
    }

    fn cell(&self, at: Pc, register: Reg) -> Field {
        Field::Cell(self.windows.cell(self.module[at].block, register))
    }

    fn source(&mut self, at: Pc, source: Source) -> Field {
        match source {
            Source::Reg(register) => self.cell(at, register),
            Source::Input(input) => Field::Input(self.links.input(input)),
        }
    }

    fn sink(&mut self, at: Pc, target: Target) -> (Sink, Option<Field>) {
        match target {
            Target::Reg(register) => (Sink::Cell, Some(self.cell(at, register))),
            Target::Tia(register) => (Sink::Tia(register), None),
            Target::Output(id) => (Sink::Output, Some(Field::Output(self.links.output(id)))),
        }
    }

    /// The size of a routine's record, and its control word.
    fn record(&self, routine: BlockId) -> [Field; 2] {
        let cells = match self.module[routine].kind {
            BlockKind::Routine { parameters } => parameters,
            BlockKind::Script(_) => 0,
        };
        let control_word = self.windows.window(routine).calls.saturating_sub(1);
        [known(2 * cells), known((2 * control_word) as u8)]
    }

    fn ops(&mut self, at: Pc) -> Vec<Op> {
        let mut ops = Vec::new();
        if let Instr::Call(_, arguments) = &self.module[at].instr {
            for (cell, argument) in (-(arguments.len() as i8)..).zip(arguments) {
                let (form, argument) = match *argument {
                    Operand::Value(value) => (Form::SetArgument, Field::Value(value)),
                    Operand::Source(source) => (Form::Copy(Sink::Cell), self.source(at, source)),
                };
                ops.push(Op::new(form, [argument, Field::Cell(cell)]));
            }
        }
        ops.push(self.op(at));
        ops
    }

    fn op(&mut self, at: Pc) -> Op {
        let module = self.module;
        let is_far = self.far.contains(&at);
        let mut op = match module[at].instr {
            Instr::Done | Instr::Wait(_) => wait(self.wait(at).unwrap_or(1)),
            Instr::Durd(counter) => Op::new(Form::Durd, [self.cell(at, counter)]),
            Instr::Stop => Op::new(Form::Stop, []),
            Instr::Move(target, Operand::Value(value)) => {
                let (sink, place) = self.sink(at, target);
                let mut fields = vec![Field::Value(value)];
                fields.extend(place);
                if sink == Sink::Cell {
                    fields.reverse();
                }
                Op::new(Form::Set(sink), fields)
            }
            Instr::Move(target, Operand::Source(source)) => {
                let (source, (sink, place)) = (self.source(at, source), self.sink(at, target));
                Op::new(Form::Copy(sink), [source].into_iter().chain(place))
            }
            Instr::Alu(operation, register, Operand::Value(value)) => {
                let fields = [self.cell(at, register), Field::Value(value)];
                Op::new(Form::AluValue(operation), fields)
            }
            Instr::Alu(operation, register, Operand::Source(source)) => {
                let fields = [self.source(at, source), self.cell(at, register)];
                Op::new(Form::AluSource(operation), fields)
            }
            Instr::Trunc(to, source) => Op::new(Form::Trunc(to), [self.source(at, source)]),
            Instr::Div2(register) => Op::new(Form::Div2, [self.cell(at, register)]),
            Instr::Go(target) if is_far => Op::new(Form::GoFar, [Field::Code(target)]),
            Instr::Go(target) => Op::new(Form::Go, [Field::Code(target)]),
            Instr::Ongo { index, .. } if is_far => Op::new(Form::OngoFar, [self.source(at, index)]),
            Instr::Ongo { index, .. } => Op::new(Form::Ongo, [self.source(at, index)]),
            Instr::Lkup(target, table, index) => {
                let (index, (sink, place)) = (self.source(at, index), self.sink(at, target));
                Op::new(Form::Lookup(sink), [index].into_iter().chain(place).chain([Field::Table(table)]))
            }
            Instr::Dect(counter) => Op::new(Form::Dect, [self.cell(at, counter)]),
            Instr::Zert(source) => Op::new(Form::Zert, [self.source(at, source)]),
            Instr::Compare(left, right, condition) => self.compare(at, left, right, condition),
            Instr::Flgt => Op::new(Form::Flgt, []),
            Instr::Call(routine, _) => {
                let [cells, control_word] = self.record(routine);
                let entry = Field::Code(module[routine].code.start);
                Op::new(Form::Call, [cells, control_word, entry])
            }
            Instr::Ret => Op::new(Form::Ret, self.record(module[at].block)),
            Instr::Retf => Op::new(Form::Retf, self.record(module[at].block)),
        };
        if op.form().is_test() {
            op.fields.extend([at.plus(1), at.plus(2)].map(Field::Code));
        }
        op
    }

    fn compare(&mut self, at: Pc, left: Source, right: Operand, condition: Cond) -> Op {
        if let (Operand::Source(right), Cond::Gt | Cond::Le) = (right, condition) {
            let mirrored = if condition == Cond::Gt { Cond::Lt } else { Cond::Ge };
            return self.compare(at, right, Operand::Source(left), mirrored);
        }
        let left = self.source(at, left);
        let (form, right) = match right {
            Operand::Value(value) => (Form::CompareValue(condition), Field::Value(value)),
            Operand::Source(source) => (Form::CompareSource(condition), self.source(at, source)),
        };
        Op::new(form, [left, right])
    }
}

fn wait(frames: u16) -> Op {
    let [low, high] = (frames - 1).to_le_bytes().map(known);
    match frames {
        1 => Op::new(Form::Done, []),
        _ if frames <= SHORT_WAIT => Op::new(Form::WaitShort, [low]),
        _ if frames <= 256 => Op::new(Form::WaitByte, [low]),
        _ => Op::new(Form::WaitWord, [low, high]),
    }
}
