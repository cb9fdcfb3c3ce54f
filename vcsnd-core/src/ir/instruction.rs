//! The instructions of a script.

use super::{BlockId, ExternId, Pc, TableId};
use crate::{InputId, OutputId};
use std::num::NonZeroU16;

/// `REG0` to `REG7`: a cell counted from the top of the channel's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u8);

impl Reg {
    pub const COUNT: u8 = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TiaReg {
    Audc,
    Audf,
    Audv,
}

impl TiaReg {
    pub const ALL: [TiaReg; 3] = [TiaReg::Audc, TiaReg::Audf, TiaReg::Audv];

    /// The greatest value, which is also the mask of the bits that the TIA keeps.
    pub const fn max_value(self) -> u8 {
        match self {
            TiaReg::Audf => 31,
            TiaReg::Audc | TiaReg::Audv => 15,
        }
    }

    /// How far `TRUNC` shifts a byte to the right.
    pub const fn fraction_bits(self) -> u32 {
        self.max_value().leading_zeros()
    }

    pub const fn name(self) -> &'static str {
        match self {
            TiaReg::Audc => "AUDC",
            TiaReg::Audf => "AUDF",
            TiaReg::Audv => "AUDV",
        }
    }
}

/// What an instruction may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Reg(Reg),
    Tia(TiaReg),
    Output(OutputId),
}

/// What an instruction may read as a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Reg(Reg),
    Input(InputId),
}

/// A byte that is fixed before the console starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Known(u8),
    Extern(ExternId),
}

/// The last operand of an instruction that has an `R` and an `I` form, or an argument of `CALL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Source(Source),
    Value(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AluOp {
    Add,
    Xor,
    And,
}

impl AluOp {
    pub const fn apply(self, left: u8, right: u8) -> u8 {
        match self {
            AluOp::Add => left.wrapping_add(right),
            AluOp::Xor => left ^ right,
            AluOp::And => left & right,
        }
    }
}

/// An unsigned comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Cond {
    pub const ALL: [Cond; 6] = [Cond::Eq, Cond::Ne, Cond::Lt, Cond::Le, Cond::Gt, Cond::Ge];

    pub const fn holds(self, left: u8, right: u8) -> bool {
        match self {
            Cond::Eq => left == right,
            Cond::Ne => left != right,
            Cond::Lt => left < right,
            Cond::Le => left <= right,
            Cond::Gt => left > right,
            Cond::Ge => left >= right,
        }
    }

    pub const fn name(self) -> &'static str {
        ["EQ", "NE", "LT", "LE", "GT", "GE"][self as usize]
    }
}

/// One source instruction. A skip goes on two instructions later, which is always inside the block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instr {
    Done,
    Wait(NonZeroU16),
    Durd(Reg),
    Stop,
    /// `MOVR` and `MOVI`.
    Move(Target, Operand),
    /// `ADDR`, `ADDI`, `XORR`, `XORI`, `ANDR` and `ANDI`.
    Alu(AluOp, Reg, Operand),
    /// To `AUDF` or `AUDV`.
    Trunc(TiaReg, Source),
    Div2(Reg),
    /// To a label in the same block, or to the start of a script.
    Go(Pc),
    /// `choices` counts the `GO` instructions that follow: at least 1.
    Ongo {
        index: Source,
        choices: u32,
    },
    Lkup(Target, TableId, Source),
    Dect(Reg),
    Zert(Source),
    /// `CMPR` and `CMPI`.
    Compare(Source, Operand, Cond),
    Flgt,
    /// The first argument becomes the routine's `REG0`.
    Call(BlockId, Vec<Operand>),
    Ret,
    Retf,
}

impl Instr {
    /// Whether it may skip the next instruction.
    pub const fn is_test(&self) -> bool {
        matches!(self, Instr::Dect(_) | Instr::Zert(_) | Instr::Compare(..) | Instr::Flgt)
    }
}

/// How an instruction ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Exit {
    /// The frame goes on at this instruction. An `ONGO` goes to one of its `GO`s.
    To(Pc),
    /// The frame ends, and the script resumes at this instruction: in the next frame, or when a `WAIT` is over.
    Yield(Pc),
    Stop,
}

/// One run of one instruction: the unit that has a cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    pub at: Pc,
    pub exit: Exit,
}
