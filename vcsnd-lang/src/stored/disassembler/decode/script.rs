//! From a unit's bytes back to source instructions. The bytes may be anything.

use super::Damage;
use std::collections::HashMap;
use std::num::NonZeroU16;
use std::ops::Range;
use vcsnd_core::bytecode::script::format::{INPUT_BIT, Kind, PAGE};
use vcsnd_core::bytecode::script::{Form, Links, Row, Sink};
use vcsnd_core::ir::{self, BlockId, BlockKind, Instr, Module, Operand, Pc, Reg, Source, TableId};
use vcsnd_core::ir::{Target, TiaReg, Value};

/// What the header says about a unit. The module already holds the blocks and the tables, with no code.
#[derive(Default)]
pub struct Layout {
    pub blocks: Vec<(BlockId, Range<usize>)>,
    /// By the offset of each table.
    pub tables: HashMap<usize, TableId>,
    pub links: Links,
}

/// An encoded instruction. Each operand is a number: a value, a source byte, a cell's byte or an offset in the unit.
struct Raw {
    form: Form,
    operands: Vec<usize>,
    offset: usize,
    block: BlockId,
}

type Decoded<T> = Result<T, Damage>;

impl Raw {
    fn check<T>(&self, found: Option<T>, cause: &'static str) -> Decoded<T> {
        let offset = self.offset;
        found.ok_or(Damage { offset, cause })
    }
}

/// Reads the instruction at `*offset`, and steps over it.
fn read(code: &[u8], offset: &mut usize, block: BlockId) -> Decoded<Raw> {
    let start = *offset;
    let damage = |cause| Damage { offset: start, cause };
    let second = code.get(start + 1).copied().unwrap_or(0);
    let mut next = || {
        *offset += 1;
        let byte = code.get(*offset - 1).copied();
        byte.ok_or(damage("an instruction is cut off"))
    };
    let opcode = next()?;
    let row = Row::of(opcode, second).ok_or(damage("no instruction has this opcode"))?;
    let added = opcode - row.opcode;
    let page = (start / PAGE) as u8;
    let mut operands = Vec::new();
    for kind in row.operands {
        let [low, high] = match *kind {
            Kind::Small { first, .. } => [first + added, 0],
            Kind::Register => [2 * added, 0],
            Kind::Distance { zero } => [next()?.wrapping_sub(zero).wrapping_add(2 * added), 0],
            Kind::Near => [next()?, page],
            Kind::Far => [next()?, page.wrapping_add(next()?)],
            _ => [next()?, 0],
        };
        operands.push(u16::from_le_bytes([low, high]).into());
    }
    Ok(Raw { form: row.form, operands, offset: start, block })
}

struct Decoder<'a> {
    layout: &'a Layout,
    /// Where each link leads, by its offset.
    links: HashMap<usize, usize>,
    /// The blocks, by their offsets.
    blocks: HashMap<usize, BlockId>,
}

impl Decoder<'_> {
    fn register(&self, raw: &Raw, operand: usize) -> Decoded<Reg> {
        let register = (0..Reg::COUNT).find(|n| 2 * usize::from(*n) == raw.operands[operand]);
        raw.check(register.map(Reg), "an operand is no register")
    }

    fn source(&self, raw: &Raw, operand: usize) -> Decoded<Source> {
        let Some(number) = raw.operands[operand].checked_sub(INPUT_BIT.into()) else {
            return self.register(raw, operand).map(Source::Reg);
        };
        let input = self.layout.links.inputs.get(number).copied();
        raw.check(input.map(Source::Input), "an operand is no input")
    }

    fn target(&self, raw: &Raw, sink: Sink, operand: usize) -> Decoded<Target> {
        match sink {
            Sink::Cell => self.register(raw, operand).map(Target::Reg),
            Sink::Tia(register) => Ok(Target::Tia(register)),
            Sink::Output => {
                let output = self.layout.links.outputs.get(raw.operands[operand]);
                let output = output.copied().map(Target::Output);
                raw.check(output, "an operand is no published register")
            }
        }
    }

    /// What `raw` passes to the next `CALL`, if that is its job.
    fn argument(&self, raw: &Raw) -> Decoded<Option<Operand>> {
        Ok(match raw.form {
            Form::SetArgument => Some(value(raw, 0)),
            Form::Copy(Sink::Cell) if (raw.operands[1] as i8).is_negative() => {
                Some(Operand::Source(self.source(raw, 0)?))
            }
            _ => None,
        })
    }

    /// A `GO` gets its target's offset in place of a [`Pc`], and an `ONGO` no choices yet.
    fn instr(&self, raw: &Raw, arguments: &mut Vec<Operand>) -> Decoded<Instr> {
        let register = |operand| self.register(raw, operand);
        let source = |operand| self.source(raw, operand);
        let read = |operand| source(operand).map(Operand::Source);
        let wait = |more_frames: usize| {
            let frames = NonZeroU16::new((more_frames as u16).wrapping_add(1));
            raw.check(frames.map(Instr::Wait), "a WAIT is too long")
        };
        Ok(match raw.form {
            Form::Set(Sink::Cell) => Instr::Move(Target::Reg(register(0)?), value(raw, 1)),
            Form::Set(sink) => Instr::Move(self.target(raw, sink, 1)?, value(raw, 0)),
            Form::SetVolumeAndDone => Instr::Move(Target::Tia(TiaReg::Audv), value(raw, 0)),
            Form::Copy(sink) => Instr::Move(self.target(raw, sink, 1)?, read(0)?),
            Form::Lookup(sink) => {
                let table = raw.operands.last().and_then(|at| self.layout.tables.get(at));
                let table = raw.check(table, "a LKUP names no table")?;
                Instr::Lkup(self.target(raw, sink, 1)?, *table, source(0)?)
            }
            Form::AluValue(operation) => Instr::Alu(operation, register(0)?, value(raw, 1)),
            Form::AluSource(operation) => Instr::Alu(operation, register(1)?, read(0)?),
            Form::Div2 => Instr::Div2(register(0)?),
            Form::Trunc(register) => Instr::Trunc(register, source(0)?),
            Form::Dect => Instr::Dect(register(0)?),
            Form::Zert => Instr::Zert(source(0)?),
            Form::CompareValue(condition) => Instr::Compare(source(0)?, value(raw, 1), condition),
            Form::CompareSource(condition) => Instr::Compare(source(0)?, read(1)?, condition),
            Form::Flgt => Instr::Flgt,
            Form::Go | Form::GoFar => Instr::Go(Pc(raw.operands[0] as u32)),
            Form::Ongo | Form::OngoFar => Instr::Ongo { index: source(0)?, choices: 0 },
            Form::Call => {
                let routine = raw.check(self.blocks.get(&raw.operands[2]), "a CALL names nothing")?;
                Instr::Call(*routine, std::mem::take(arguments))
            }
            Form::Ret => Instr::Ret,
            Form::Retf => Instr::Retf,
            Form::Done => Instr::Done,
            Form::WaitShort | Form::WaitByte => wait(raw.operands[0])?,
            Form::WaitWord => wait(raw.operands[0] | raw.operands[1] << 8)?,
            Form::Durd => Instr::Durd(register(0)?),
            Form::Stop => Instr::Stop,
            Form::SetArgument | Form::Link | Form::Pad => unreachable!("no source instruction"),
        })
    }

    /// The source instruction that `raw` does as well. A test that holds and only runs on has no instruction to skip.
    fn fused(&self, raw: &Raw, next: Option<&Raw>) -> Option<Instr> {
        match raw.operands[..] {
            _ if raw.form == Form::SetVolumeAndDone => Some(Instr::Done),
            [.., fails, holds] if raw.form.is_test() => {
                let holds = *self.links.get(&holds).unwrap_or(&holds);
                (holds == next?.offset).then_some(Instr::Go(Pc(fails as u32)))
            }
            _ => None,
        }
    }
}

fn value(raw: &Raw, operand: usize) -> Operand {
    Operand::Value(Value::Known(raw.operands[operand] as u8))
}

/// Adds the unit's instructions to `module`, with no labels and no implicit ends.
///
/// Whatever the checker refuses, such as an index past a table's end, is left for it to find.
pub fn decode(bytes: &[u8], layout: &Layout, module: &mut Module) -> Decoded<()> {
    let mut decoder = Decoder { layout, links: HashMap::new(), blocks: HashMap::new() };
    let mut raws = Vec::new();
    for (block, range) in &layout.blocks {
        decoder.blocks.insert(range.start, *block);
        let mut offset = range.start;
        while offset < range.end {
            let raw = read(&bytes[..range.end], &mut offset, *block)?;
            match raw.form {
                Form::Pad => {}
                Form::Link => _ = decoder.links.insert(raw.offset, raw.operands[0]),
                _ => raws.push(raw),
            }
        }
    }

    let first = module.code.len();
    let (mut pcs, mut origins, mut arguments) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, raw) in raws.iter().enumerate() {
        let pc = Pc(module.code.len() as u32);
        pcs.insert(raw.offset, pc);
        if let Some(argument) = decoder.argument(raw)? {
            arguments.push(argument);
            continue;
        }
        let instr = decoder.instr(raw, &mut arguments)?;
        raw.check(arguments.is_empty().then_some(()), "arguments have no CALL")?;
        let fused = decoder.fused(raw, raws.get(index + 1));
        for instr in [instr].into_iter().chain(fused) {
            origins.push(raw);
            push(module, raw.block, instr);
        }
    }
    resolve(module, first, &origins, &pcs)
}

fn push(module: &mut Module, block: BlockId, instr: Instr) {
    let pc = Pc(module.code.len() as u32);
    let code = &mut module.blocks[block.0].code;
    let start = if code.is_empty() { pc } else { code.start };
    *code = start..pc.plus(1);
    module.code.push(ir::Op { instr, block, span: Default::default(), label: None, implicit: false });
}

/// Turns offsets into instructions and counts each `ONGO`'s list, from instruction `first` on.
fn resolve(module: &mut Module, first: usize, origins: &[&Raw], pcs: &HashMap<usize, Pc>) -> Decoded<()> {
    let mut jumps_after = 0;
    for (index, raw) in origins.iter().enumerate().rev() {
        let mut instr = module.code[first + index].instr.clone();
        match &mut instr {
            Instr::Go(target) => {
                let is_label = |pc: &&Pc| {
                    module.code.get(pc.index()).is_some_and(|op| {
                        let block = &module[op.block];
                        let is_script = matches!(block.kind, BlockKind::Script(_));
                        op.block == raw.block || is_script && block.code.start == **pc
                    })
                };
                let found = pcs.get(&target.index()).filter(is_label);
                *target = *raw.check(found, "a GO leads to no instruction that it may name")?;
            }
            Instr::Ongo { choices, .. } => *choices = jumps_after,
            _ => {}
        }
        let is_jump = matches!(instr, Instr::Go(_));
        jumps_after = if is_jump { jumps_after + 1 } else { 0 };
        module.code[first + index].instr = instr;
    }
    Ok(())
}
