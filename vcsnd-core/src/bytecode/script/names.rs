//! What listings and the manual call each form.

use super::{Form, Sink};
use crate::ir::AluOp;
use std::fmt;

impl Sink {
    fn name(self) -> &'static str {
        match self {
            Sink::Cell => "r",
            Sink::Tia(register) => register.name(),
            Sink::Output => "output",
        }
    }
}

fn stem(operation: AluOp) -> &'static str {
    match operation {
        AluOp::Add => "ADD",
        AluOp::Xor => "XOR",
        AluOp::And => "AND",
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match *self {
            Form::Set(sink) => return write!(out, "MOVI {}, n", sink.name()),
            Form::Copy(sink) => return write!(out, "MOVR {}, s", sink.name()),
            Form::Lookup(sink) => return write!(out, "LKUP {}, table, s", sink.name()),
            Form::AluValue(operation) => return write!(out, "{}I r, n", stem(operation)),
            Form::AluSource(operation) => return write!(out, "{}R r, s", stem(operation)),
            Form::Trunc(register) => return write!(out, "TRUNC {}, s", register.name()),
            Form::CompareValue(condition) => return write!(out, "CMPI s, n, {}", condition.name()),
            Form::CompareSource(condition) => return write!(out, "CMPR s, s, {}", condition.name()),
            Form::SetVolumeAndDone => "MOVI AUDV, n and DONE",
            Form::SetArgument => "a value for the next CALL",
            Form::Div2 => "DIV2 r",
            Form::Dect => "DECT r",
            Form::Zert => "ZERT s",
            Form::Flgt => "FLGT",
            Form::Go => "GO",
            Form::GoFar => "GO, to another page",
            Form::Link => "a link to the next page",
            Form::Ongo => "ONGO s",
            Form::OngoFar => "ONGO s, before far GOs",
            Form::Call => "CALL",
            Form::Ret => "RET",
            Form::Retf => "RETF",
            Form::Done => "DONE",
            Form::WaitShort => "WAIT 2 to 8",
            Form::WaitByte => "WAIT 9 to 256",
            Form::WaitWord => "WAIT 257 to 65535",
            Form::Durd => "DURD r",
            Form::Stop => "STOP",
            Form::Pad => "padding",
        };
        out.write_str(name)
    }
}
