//! Statements with no label.

use super::Body;
use crate::random::{once_in, pick};
use vcsnd_core::ir::Cond;

impl Body<'_> {
    /// One instruction that goes on to the next.
    pub(super) fn plain(&mut self) {
        let (kind, source, value) = (self.rng.u8(..10), self.source(), self.value());
        let changed = if kind < 4 { self.free_register() } else { None };
        let instruction = match (kind, changed.map(|register| self.name(register))) {
            (0, Some(register)) if self.rng.bool() => format!("DIV2 {register}"),
            (1, Some(register)) => format!("{}R {register}, {source}", pick(self.rng, &["ADD", "XOR", "AND"])),
            (_, Some(register)) => format!("{}I {register}, {value}", pick(self.rng, &["ADD", "ADD", "XOR", "AND"])),
            (4, _) => format!("TRUNC {}, {source}", pick(self.rng, &["AUDF", "AUDF", "AUDV"])),
            (5..=7, _) => format!("MOVR {}, {source}", self.target().0),
            _ => {
                let (target, greatest) = self.target();
                format!("MOVI {target}, {}", self.rng.u8(..=greatest))
            }
        };
        self.emit(instruction);
    }

    /// Ends at least one frame.
    pub(super) fn pause(&mut self) {
        let kind = self.rng.u8(..12);
        let counter = if kind < 3 { self.free_register() } else { None };
        if let Some(counter) = counter.map(|register| self.name(register)) {
            let frames = if once_in(self.rng, 40) { 0 } else { self.rng.u8(2..6) };
            if kind == 0 {
                self.emit(format!("ANDI {counter}, 3"));
                self.emit(format!("ADDI {counter}, 2"));
            } else {
                self.emit(format!("MOVI {counter}, {frames}"));
            }
            self.emit(format!("DURD {counter}"));
        } else if kind == 3 && self.scope.features.long_waits {
            let frames = pick(self.rng, &[255, 256, 256, 257, 257, 258, 300, 512, 513, 65535]);
            self.emit(format!("WAIT {frames}"));
        } else if kind < 7 {
            let frames = pick(self.rng, &[1, 2, 2, 2, 3, 3, 4, 5, 9, 17, 33]);
            self.emit(format!("WAIT {frames}"));
        } else {
            self.emit("DONE");
        }
        self.load = u32::from(counter.is_some());
    }

    pub(super) fn test(&mut self) {
        let (kind, source) = (self.rng.u8(..7), self.source());
        let condition =
            if self.rng.bool() { String::new() } else { format!(", {}", pick(self.rng, &Cond::ALL).name()) };
        let counter = if kind == 0 { self.free_register() } else { None };
        let instruction = match (kind, counter) {
            (_, Some(counter)) => format!("DECT {}", self.name(counter)),
            (1, _) => format!("ZERT {source}"),
            (2, _) if self.scope.features.flag => "FLGT".to_owned(),
            (3 | 4, _) => format!("CMPR {source}, {}{condition}", self.source()),
            _ => format!("CMPI {source}, {}{condition}", self.value()),
        };
        self.emit(instruction);
    }

    /// A test, and any kind of instruction for it to skip.
    pub(super) fn guarded(&mut self) {
        let callee = if once_in(self.rng, 4) { self.callee() } else { None };
        self.test();
        if once_in(self.rng, 6) {
            self.test();
        }
        match (callee, self.rng.u8(..16)) {
            (Some(callee), _) => self.emit_call(&callee),
            (_, 0) => self.emit("DONE"),
            (_, 1) => self.emit("WAIT 3"),
            (_, 2) if once_in(self.rng, 3) => self.emit("STOP"),
            (_, 3 | 4) if self.parameters.is_some() => self.emit("RET"),
            (_, 5) if self.parameters.is_some() && self.scope.features.flag => self.emit("RETF"),
            _ => self.plain(),
        }
    }
}
