//! Checks each operand against its place in the instruction.

use super::Resolver;
use super::names::{Definition, Meaning, Wanted};
use crate::ast::{Operand, Scope};
use crate::lex::{Register, Token};
use crate::suggest::nearest;
use std::num::NonZeroU16;
use vcsnd_core::ir::mnemonic::{Filled, Mnemonic, Slot};
use vcsnd_core::ir::{BlockKind, Cond, Source, Target, TiaReg};
use vcsnd_core::{Diagnostic, InputId, Span};

const REGISTER: Wanted = Wanted {
    noun: "register",
    suits: |meaning| matches!(meaning, Meaning::Parameter(_) | Meaning::Input(_) | Meaning::Output(_)),
    reserved: &["AUDC", "AUDF", "AUDV", "REG0"],
    remedy: "the registers are `AUDC`, `AUDF`, `AUDV` and `REG0` to `REG7`",
};
const LABEL: Wanted = Wanted {
    noun: "label",
    suits: |meaning| matches!(meaning, Meaning::Label(_) | Meaning::Script(_)),
    reserved: &[],
    remedy: "put `NAME:` before the instruction to go to",
};
const TABLE: Wanted = Wanted {
    noun: "table",
    suits: |meaning| matches!(meaning, Meaning::Table(_)),
    reserved: &[],
    remedy: "define it with `table NAME { ... }`",
};
const ROUTINE: Wanted = Wanted {
    noun: "routine",
    suits: |meaning| matches!(meaning, Meaning::Routine(_)),
    reserved: &[],
    remedy: "define it with `routine NAME() { ... }`",
};

/// Where an operand stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub mnemonic: Mnemonic,
    pub mnemonic_span: Span,
    pub slot: Slot,
    pub scope: Scope,
    pub block: BlockKind,
    /// The operand before it, if there is one and it is sound.
    pub before: Option<Filled>,
    /// Whether it is the one operand in which the instruction differs from its twin.
    pub is_second: bool,
}

/// Anything that a script can read or write.
#[derive(Clone, Copy)]
enum Cell {
    Target(Target),
    Input(InputId),
}

impl Resolver<'_, '_> {
    pub fn operand(&mut self, operand: &Operand<'_>, place: Place) -> Option<Filled> {
        let is_register = self.cell(operand, place.scope).is_some() || matches!(operand, Operand::Register(..));
        match place.slot {
            Slot::Changed | Slot::Written | Slot::Truncated | Slot::Read => self.register(operand, place),
            Slot::Arguments if is_register => self.register(operand, Place { slot: Slot::Read, ..place }),
            Slot::Byte | Slot::Frames if is_register => {
                let message = format!("`{}` takes a value, but this is a register", place.mnemonic.name());
                let error = Diagnostic::error(operand.span(), message);
                self.fail(match place.mnemonic.twin() {
                    Some(twin) => error
                        .help(format!("use `{}` with a register", twin.name()))
                        .fix(place.mnemonic_span, twin.name()),
                    None => error.help("`DURD` counts frames in a register").fix(place.mnemonic_span, "DURD"),
                })
            }
            Slot::Byte | Slot::Arguments => match place.before {
                Some(Filled::Target(Target::Tia(register))) => {
                    let what = format!("`{}`", register.name());
                    self.byte(operand, place.scope, 0..=register.max_value().into(), &what)
                }
                _ => self.byte(operand, place.scope, super::ANY_BYTE, "a byte"),
            }
            .map(Filled::from),
            Slot::Frames => {
                let frames = self.number(operand, place.scope, 1..=u16::MAX.into(), "`WAIT`")?;
                NonZeroU16::new(frames as u16).map(Filled::Frames)
            }
            Slot::Label | Slot::Table | Slot::Routine => self.reference(operand, place),
            Slot::Condition => self.condition(operand),
        }
    }

    fn cell(&self, operand: &Operand<'_>, scope: Scope) -> Option<Cell> {
        Some(match operand {
            Operand::Register(Register::General(register), _) => Cell::Target(Target::Reg(*register)),
            Operand::Register(Register::Tia(register), _) => Cell::Target(Target::Tia(*register)),
            Operand::Name(name) => match self.constants.names.find(name.text, scope)?.meaning {
                Meaning::Parameter(register) => Cell::Target(Target::Reg(register)),
                Meaning::Output(output) => Cell::Target(Target::Output(output)),
                Meaning::Input(input) => Cell::Input(input),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn register(&mut self, operand: &Operand<'_>, place: Place) -> Option<Filled> {
        let (Some(cell), Operand::Register(_, token) | Operand::Name(token)) =
            (self.cell(operand, place.scope), operand)
        else {
            return self.not_a_register(operand, place);
        };
        let (name, mnemonic) = (token.text, place.mnemonic.name());
        let (message, help) = match (place.slot, cell) {
            (Slot::Read, Cell::Target(Target::Reg(register))) => {
                return Some(Source::Reg(register).into());
            }
            (Slot::Read, Cell::Input(input)) => {
                return (!self.faulty.inputs.contains(&input)).then_some(Source::Input(input).into());
            }
            (Slot::Changed, Cell::Target(target @ Target::Reg(_)))
            | (Slot::Truncated, Cell::Target(target @ Target::Tia(TiaReg::Audf | TiaReg::Audv)))
            | (Slot::Written, Cell::Target(target)) => return Some(Filled::Target(target)),
            (Slot::Truncated, _) => (
                format!("`TRUNC` writes `AUDF` or `AUDV`, not `{name}`"),
                "`DIV2` shifts a register, and `MOVR` copies one".to_owned(),
            ),
            (_, Cell::Input(_)) => (
                format!("`{name}` is an input, which only the game can change"),
                format!("work on a copy: `MOVR REG0, {name}`"),
            ),
            _ => (
                format!("`{name}` is write-only, so `{mnemonic}` cannot read it"),
                format!("keep the value in a register, and copy it with `MOVR {name}, REG0`"),
            ),
        };
        self.fail(Diagnostic::error(token.span, message).help(help))
    }

    fn not_a_register<T>(&mut self, operand: &Operand<'_>, place: Place) -> Option<T> {
        match operand {
            Operand::Register(Register::OfOneChannel(register), token) => {
                let message = format!("`{}` names one channel, but a script plays on either", token.text);
                let help =
                    format!("write `{}`: the game chooses the channel when it starts the sound", register.name());
                return self.fail(Diagnostic::error(token.span, message).help(help).replace_with(register.name()));
            }
            Operand::Name(name) => {
                let found = self.constants.names.require(*name, place.scope, REGISTER, self.diagnostics)?;
                if !matches!(found.meaning, Meaning::Constant(_)) {
                    return self.fail(self.mismatch(*name, found, place)?.help(REGISTER.remedy));
                }
            }
            _ => {}
        }
        let message = format!("`{}` takes a register here, but this is a value", place.mnemonic.name());
        let error = Diagnostic::error(operand.span(), message);
        self.fail(match (place.mnemonic, place.mnemonic.twin()) {
            (_, Some(twin)) if place.is_second => {
                error.help(format!("use `{}` with a value", twin.name())).fix(place.mnemonic_span, twin.name())
            }
            (Mnemonic::Durd, _) => error.help("`WAIT` takes a number of frames").fix(place.mnemonic_span, "WAIT"),
            _ => error.help(format!("write `{}`", place.mnemonic.usage())),
        })
    }

    fn mismatch(&self, name: Token<'_>, found: Definition<'_>, place: Place) -> Option<Diagnostic> {
        self.constants.names.mismatch(name, found, place.slot.description())
    }

    fn reference(&mut self, operand: &Operand<'_>, place: Place) -> Option<Filled> {
        let usage = format!("write `{}`", place.mnemonic.usage());
        let &Operand::Name(name) = operand else {
            let message = format!("expected the name of {}", place.slot.description());
            return self.fail(Diagnostic::error(operand.span(), message).help(usage));
        };
        let wanted = match place.slot {
            Slot::Label => LABEL,
            Slot::Table => TABLE,
            _ => ROUTINE,
        };
        let found = self.constants.names.require(name, place.scope, wanted, self.diagnostics)?;
        let (help, mnemonic) = match (place.slot, found.meaning) {
            (Slot::Label, Meaning::Script(_)) if matches!(place.block, BlockKind::Routine { .. }) => {
                let message = format!("a routine cannot `GO` out of itself to the script `{}`", name.text);
                let help = "return with `RET`, or with `RETF` to tell the caller which way to go";
                return self.fail(Diagnostic::error(name.span, message).help(help));
            }
            (Slot::Label, Meaning::Label(target) | Meaning::Script(target)) => {
                return Some(Filled::Label(target));
            }
            (Slot::Table, Meaning::Table(table)) => {
                return (!self.faulty.tables.contains(&table)).then_some(Filled::Table(table));
            }
            (Slot::Routine, Meaning::Routine(routine)) => return Some(Filled::Routine(routine)),
            (Slot::Label, Meaning::Routine(_)) => ("a routine is entered with `CALL`", Some("CALL")),
            (Slot::Routine, Meaning::Label(_) | Meaning::Script(_)) => ("use `GO`, or make it a `routine`", Some("GO")),
            (Slot::Label | Slot::Routine, Meaning::Song) => ("only the game can start a song", None),
            (Slot::Label | Slot::Routine, Meaning::Effect) => ("only the game can start an effect", None),
            _ => (usage.as_str(), None),
        };
        let error = self.mismatch(name, found, place)?.help(help);
        self.fail(match mnemonic {
            Some(mnemonic) => error.fix(place.mnemonic_span, mnemonic),
            None => error,
        })
    }

    fn condition(&mut self, operand: &Operand<'_>) -> Option<Filled> {
        let word = match operand {
            Operand::Name(word) => word.text,
            _ => "",
        };
        if let Some(&condition) = Cond::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(word)) {
            return Some(Filled::Condition(condition));
        }
        let error = Diagnostic::error(operand.span(), "expected a condition")
            .note("the conditions are `EQ`, `NE`, `LT`, `LE`, `GT` and `GE`");
        self.fail(error.suggest(nearest(word, Cond::ALL.map(Cond::name))))
    }
}
