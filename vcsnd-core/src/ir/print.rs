//! From an instruction back to its source.

use super::mnemonic::{Filled, Mnemonic};
use crate::ir::{Module, Operand, Pc, Source, Target, Value};

/// The instruction at `pc` as an author would write it: `LKUP AUDF, wobble, REG0`, say.
pub fn show(module: &Module, pc: Pc) -> String {
    let (mnemonic, operands) = Mnemonic::split(&module[pc].instr);
    let mut text = mnemonic.name().to_owned();
    for (place, operand) in operands.into_iter().enumerate() {
        text += if place == 0 { " " } else { ", " };
        text += &match operand {
            Filled::Target(Target::Reg(register)) | Filled::Operand(Operand::Source(Source::Reg(register))) => {
                format!("REG{}", register.0)
            }
            Filled::Target(Target::Tia(register)) => register.name().to_owned(),
            Filled::Target(Target::Output(output)) => module[output].name.clone(),
            Filled::Operand(Operand::Source(Source::Input(input))) => module[input].name.clone(),
            Filled::Operand(Operand::Value(Value::Known(value))) if mnemonic == Mnemonic::Addi => {
                value.cast_signed().to_string()
            }
            Filled::Operand(Operand::Value(Value::Known(value))) => value.to_string(),
            Filled::Operand(Operand::Value(Value::Extern(_))) => "{EXPR}".to_owned(),
            Filled::Frames(frames) => frames.to_string(),
            Filled::Label(target) => match &module[target].label {
                Some(label) if module[target].block == module[pc].block => label.clone(),
                _ => module[module[target].block].name.clone(),
            },
            Filled::Table(table) => module[table].name.clone(),
            Filled::Routine(routine) => module[routine].name.clone(),
            Filled::Condition(condition) => condition.name().to_owned(),
        };
    }
    text
}
