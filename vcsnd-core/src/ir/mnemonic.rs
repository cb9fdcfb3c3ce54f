//! The instruction table, which the parser, the printer and the manual's reference all follow.

use crate::ir::{AluOp, BlockId, Cond, Instr, Operand, Pc, Source, TableId, Target, Value};
use std::num::NonZeroU16;

/// What may stand in one place of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A register that is read and written.
    Changed,
    /// A register, a TIA register or a published register.
    Written,
    /// `AUDF` or `AUDV`.
    Truncated,
    /// A register or an input.
    Read,
    Byte,
    Frames,
    Label,
    Table,
    Routine,
    /// May be left out.
    Condition,
    /// Any number of registers, inputs and bytes.
    Arguments,
}

impl Slot {
    pub fn is_required(self) -> bool {
        !matches!(self, Slot::Condition | Slot::Arguments)
    }

    fn placeholder(self) -> &'static str {
        match self {
            Slot::Changed => "r",
            Slot::Written => "any",
            Slot::Truncated => "tia",
            Slot::Read => "s",
            Slot::Byte => "n",
            Slot::Frames => "frames",
            Slot::Label => "label",
            Slot::Table => "table",
            Slot::Routine => "routine",
            Slot::Condition => "COND",
            Slot::Arguments => "arg, ...",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Slot::Changed | Slot::Written | Slot::Read => "a register",
            Slot::Truncated => "`AUDF` or `AUDV`",
            Slot::Byte => "a value",
            Slot::Frames => "a number of frames",
            Slot::Label => "a label",
            Slot::Table => "a table",
            Slot::Routine => "a routine",
            Slot::Condition => "a condition",
            Slot::Arguments => "a register or a value",
        }
    }
}

macro_rules! instructions {
    ($($variant:ident $name:literal [$($slot:ident),*] $meaning:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mnemonic { $($variant,)* }

        impl Mnemonic {
            pub const ALL: &[Mnemonic] = &[$(Mnemonic::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Mnemonic::$variant => $name,)* }
            }

            pub fn slots(self) -> &'static [Slot] {
                match self { $(Mnemonic::$variant => &[$(Slot::$slot),*],)* }
            }

            /// What it does, as the manual says it.
            pub fn meaning(self) -> &'static str {
                match self { $(Mnemonic::$variant => $meaning,)* }
            }
        }
    };
}

instructions! {
    Done "DONE" [] "End this frame. The next frame goes on after it."
    Wait "WAIT" [Frames] "`DONE`, from 1 to 65535 times. It uses no register."
    Durd "DURD" [Changed] "Subtract 1 from `r`. Unless that gives 0, end the frame and run this again. A count of N ends N-1 frames, and 0 ends 255."
    Stop "STOP" [] "Set `AUDV` to 0 and leave the channel idle."
    Movi "MOVI" [Written, Byte] "Copy a value, which must fit."
    Movr "MOVR" [Written, Read] "Copy a register, cut to the width of `any`."
    Addi "ADDI" [Changed, Byte] "Add a value to `r`, wrapping."
    Addr "ADDR" [Changed, Read] "Add a register to `r`, wrapping."
    Xori "XORI" [Changed, Byte] "Exclusive-or a value into `r`."
    Xorr "XORR" [Changed, Read] "Exclusive-or a register into `r`."
    Andi "ANDI" [Changed, Byte] "And a value into `r`."
    Andr "ANDR" [Changed, Read] "And a register into `r`."
    Div2 "DIV2" [Changed] "Shift `r` right by one bit."
    Trunc "TRUNC" [Truncated, Read] "Write the whole part of a fixed-point value: `s >> 4` to `AUDV`, or `s >> 3` to `AUDF`."
    Lkup "LKUP" [Written, Table, Read] "Load entry `s` of a table, counting from 0."
    Go "GO" [Label] "Jump to a label of this block, or to the start of a script."
    Ongo "ONGO" [Read] "Take the `s`-th of the `GO` instructions that directly follow, counting from 0."
    Dect "DECT" [Changed] "Subtract 1 from `r`, and skip the next instruction if that gives 0."
    Zert "ZERT" [Read] "Skip the next instruction if `s` is 0."
    Cmpi "CMPI" [Read, Byte, Condition] "Skip the next instruction if `s COND n` holds."
    Cmpr "CMPR" [Read, Read, Condition] "Skip the next instruction if the first register `COND` the second holds."
    Flgt "FLGT" [] "Skip the next instruction if the flag is set."
    Call "CALL" [Routine, Arguments] "Push the arguments, which are registers or values, and run a routine."
    Ret "RET" [] "Return with the caller's flag."
    Retf "RETF" [] "Return with the routine's flag."
}

/// The instructions that come in two forms: with a value, and with a register.
const TWINS: [(Mnemonic, Mnemonic); 5] = [
    (Mnemonic::Movi, Mnemonic::Movr),
    (Mnemonic::Addi, Mnemonic::Addr),
    (Mnemonic::Xori, Mnemonic::Xorr),
    (Mnemonic::Andi, Mnemonic::Andr),
    (Mnemonic::Cmpi, Mnemonic::Cmpr),
];

/// One operand, with its names resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filled {
    Target(Target),
    Operand(Operand),
    Frames(NonZeroU16),
    Label(Pc),
    Table(TableId),
    Routine(BlockId),
    Condition(Cond),
}

impl From<Source> for Filled {
    fn from(source: Source) -> Filled {
        Filled::Operand(Operand::Source(source))
    }
}

impl From<Value> for Filled {
    fn from(value: Value) -> Filled {
        Filled::Operand(Operand::Value(value))
    }
}

impl Mnemonic {
    pub fn named(word: &str) -> Option<Mnemonic> {
        let mut all = Mnemonic::ALL.iter().copied();
        all.find(|mnemonic| mnemonic.name().eq_ignore_ascii_case(word))
    }

    /// `CMPI s, n[, COND]`, say.
    pub fn usage(self) -> String {
        let mut usage = self.name().to_owned();
        for (place, slot) in self.slots().iter().enumerate() {
            let text = [if place == 0 { " " } else { ", " }, slot.placeholder()].concat();
            usage += &if slot.is_required() { text } else { format!("[{text}]") };
        }
        usage
    }

    /// The form that takes a register where this one takes a value, or the other way round.
    pub fn twin(self) -> Option<Mnemonic> {
        let &(one, other) = TWINS.iter().find(|(one, other)| self == *one || self == *other)?;
        Some(if self == one { other } else { one })
    }

    /// The instruction with these operands, if they suit it. `choices` counts the `GO`s that follow it.
    pub fn join(self, operands: &[Filled], choices: u32) -> Option<Instr> {
        use {Filled as F, Mnemonic as M};
        let alu = match self {
            M::Xori | M::Xorr => AluOp::Xor,
            M::Andi | M::Andr => AluOp::And,
            _ => AluOp::Add,
        };
        Some(match (self, operands) {
            (M::Done, []) => Instr::Done,
            (M::Stop, []) => Instr::Stop,
            (M::Flgt, []) => Instr::Flgt,
            (M::Ret, []) => Instr::Ret,
            (M::Retf, []) => Instr::Retf,
            (M::Wait, &[F::Frames(frames)]) => Instr::Wait(frames),
            (M::Go, &[F::Label(target)]) => Instr::Go(target),
            (M::Durd, &[F::Target(Target::Reg(r))]) => Instr::Durd(r),
            (M::Div2, &[F::Target(Target::Reg(r))]) => Instr::Div2(r),
            (M::Dect, &[F::Target(Target::Reg(r))]) => Instr::Dect(r),
            (M::Zert, &[F::Operand(Operand::Source(s))]) => Instr::Zert(s),
            (M::Ongo, &[F::Operand(Operand::Source(index))]) if choices > 0 => Instr::Ongo { index, choices },
            (M::Movi | M::Movr, &[F::Target(to), F::Operand(from)]) => Instr::Move(to, from),
            (
                M::Addi | M::Addr | M::Xori | M::Xorr | M::Andi | M::Andr,
                &[F::Target(Target::Reg(r)), F::Operand(with)],
            ) => Instr::Alu(alu, r, with),
            (M::Trunc, &[F::Target(Target::Tia(to)), F::Operand(Operand::Source(s))]) => Instr::Trunc(to, s),
            (M::Lkup, &[F::Target(to), F::Table(table), F::Operand(Operand::Source(s))]) => Instr::Lkup(to, table, s),
            (M::Cmpi | M::Cmpr, &[F::Operand(Operand::Source(s)), F::Operand(with), ref rest @ ..]) => match *rest {
                [F::Condition(condition)] => Instr::Compare(s, with, condition),
                _ => Instr::Compare(s, with, Cond::Eq),
            },
            (M::Call, &[F::Routine(routine), ref arguments @ ..]) => {
                let operand = |argument: &Filled| match *argument {
                    F::Operand(operand) => Some(operand),
                    _ => None,
                };
                Instr::Call(routine, arguments.iter().map(operand).collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        })
    }

    /// The reverse of [`join`](Self::join).
    pub fn split(instr: &Instr) -> (Mnemonic, Vec<Filled>) {
        use {Filled as F, Mnemonic as M};
        let changed = |register| F::Target(Target::Reg(register));
        let form = |with_value: Mnemonic, operand| match operand {
            Operand::Value(_) => with_value,
            Operand::Source(_) => with_value.twin().unwrap_or(with_value),
        };
        match *instr {
            Instr::Done => (M::Done, vec![]),
            Instr::Stop => (M::Stop, vec![]),
            Instr::Flgt => (M::Flgt, vec![]),
            Instr::Ret => (M::Ret, vec![]),
            Instr::Retf => (M::Retf, vec![]),
            Instr::Wait(frames) => (M::Wait, vec![F::Frames(frames)]),
            Instr::Go(target) => (M::Go, vec![F::Label(target)]),
            Instr::Durd(r) => (M::Durd, vec![changed(r)]),
            Instr::Div2(r) => (M::Div2, vec![changed(r)]),
            Instr::Dect(r) => (M::Dect, vec![changed(r)]),
            Instr::Zert(s) => (M::Zert, vec![s.into()]),
            Instr::Ongo { index, .. } => (M::Ongo, vec![index.into()]),
            Instr::Move(to, from) => (form(M::Movi, from), vec![F::Target(to), F::Operand(from)]),
            Instr::Alu(op, r, with) => {
                let with_value = match op {
                    AluOp::Add => M::Addi,
                    AluOp::Xor => M::Xori,
                    AluOp::And => M::Andi,
                };
                (form(with_value, with), vec![changed(r), F::Operand(with)])
            }
            Instr::Trunc(to, s) => (M::Trunc, vec![F::Target(Target::Tia(to)), s.into()]),
            Instr::Lkup(to, table, s) => (M::Lkup, vec![F::Target(to), F::Table(table), s.into()]),
            Instr::Compare(s, with, condition) => {
                let mut operands = vec![s.into(), F::Operand(with)];
                operands.extend((condition != Cond::Eq).then_some(F::Condition(condition)));
                (form(M::Cmpi, with), operands)
            }
            Instr::Call(routine, ref arguments) => {
                let mut operands = vec![F::Routine(routine)];
                operands.extend(arguments.iter().copied().map(F::Operand));
                (M::Call, operands)
            }
        }
    }
}
