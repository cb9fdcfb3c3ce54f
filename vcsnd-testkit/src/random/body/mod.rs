//! The instructions of one script or routine, built from statements that are each safe in any state.

mod compound;
mod simple;

use super::scripts::Scope;
use super::{block, once_in, pick};
use fastrand::Rng;

/// About the most instructions in a frame, which keeps two channels inside a cartridge's blanking time.
const FRAME_LOAD: u32 = 14;
/// The most bytes that nested calls push, which keeps two channels inside the console's RAM.
const STACK_BYTES: u8 = 18;
const CONTROL_WORD_BYTES: u8 = 2;
const MAX_NESTING: u32 = 2;

#[derive(Clone)]
pub struct Routine {
    name: String,
    parameters: u8,
    /// A bit for each of the caller's registers that it may change.
    writes: u8,
    load: u32,
    stack: u8,
}

pub struct Body<'a> {
    rng: &'a mut Rng,
    scope: &'a Scope,
    lines: Vec<String>,
    /// `None` in a script.
    parameters: Option<u8>,
    /// Bits for the registers that the loops around this place count with, and for those that have been changed.
    counters: u8,
    writes: u8,
    /// The most instructions since the frame began: here, anywhere so far, and as allowed.
    load: u32,
    peak_load: u32,
    max_load: u32,
    stack: u8,
    nesting: u32,
}

impl<'a> Body<'a> {
    fn new(rng: &'a mut Rng, scope: &'a Scope, parameters: Option<u8>, max_load: u32) -> Body<'a> {
        let stack = parameters.map_or(0, |count| count + CONTROL_WORD_BYTES);
        Body {
            rng,
            scope,
            lines: Vec::new(),
            parameters,
            counters: 0,
            writes: 0,
            load: 0,
            peak_load: 0,
            max_load,
            stack,
            nesting: 0,
        }
    }

    /// It may go on in any of `scripts`.
    pub fn script(rng: &'a mut Rng, scope: &'a Scope, scripts: &[String]) -> Vec<String> {
        let mut body = Body::new(rng, scope, None, FRAME_LOAD);
        for (register, values) in [("AUDC", 1..16), ("AUDF", 0..32), ("AUDV", 1..16)] {
            if !once_in(body.rng, 8) {
                let value = body.rng.u8(values);
                body.emit(format!("MOVI {register}, {value}"));
            }
        }
        body.lines.push("again:".to_owned());
        let count = body.rng.u32(3..10);
        body.statements(count);
        body.pause();
        match body.rng.u8(..5) {
            0 => {}
            1 => body.emit("STOP"),
            2 if scope.features.chains => {
                let other = pick(body.rng, scripts);
                body.emit(format!("GO {other}"));
            }
            _ => body.emit("GO again"),
        }
        body.lines
    }

    /// Returns its source too.
    pub fn routine(rng: &'a mut Rng, scope: &'a Scope, name: String) -> (Routine, String) {
        let parameters = pick(rng, &[0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8]);
        let max_load = (5 + 2 * scope.routines.len() as u32).min(FRAME_LOAD - 3);
        let mut body = Body::new(rng, scope, Some(parameters), max_load);
        let count = body.rng.u32(1..5);
        body.statements(count);
        if scope.features.flag && body.rng.bool() {
            body.test();
            body.emit("RETF");
            body.emit("RETF");
        } else if body.rng.bool() {
            body.emit("RET");
        }
        let names: Vec<String> = (0..parameters).map(|number| format!("p{number}")).collect();
        let source = block(&format!("routine {name}({})", names.join(", ")), &body.lines);
        let writes = body.writes.unbounded_shr(parameters.into());
        (Routine { name, parameters, writes, load: body.peak_load + 1, stack: body.stack }, source)
    }

    fn emit(&mut self, instruction: impl Into<String>) {
        self.lines.push(instruction.into());
        self.add_load(1);
    }

    fn add_load(&mut self, instructions: u32) {
        self.load += instructions;
        self.peak_load = self.peak_load.max(self.load);
    }

    /// Ends the frame unless it has room for so many more instructions.
    fn make_room(&mut self, instructions: u32) {
        if self.load > 0 && self.load + instructions > self.max_load {
            self.emit("DONE");
            self.load = 0;
        }
    }

    /// A name that no other label of the body has, provided that a line is added before the next is made.
    fn label(&self, role: &str) -> String {
        format!("{role}{}", self.lines.len())
    }

    fn place(&mut self, label: &str) {
        self.lines.push(format!("{label}:"));
    }

    fn registers(&self) -> std::ops::Range<u8> {
        0..(self.scope.features.registers + self.parameters.unwrap_or(0)).min(8)
    }

    fn name(&mut self, register: u8) -> String {
        let is_parameter = Some(register) < self.parameters;
        format!("{}{register}", if is_parameter && self.rng.bool() { "p" } else { "REG" })
    }

    /// A register that may be changed, if there is one.
    fn free_register(&mut self) -> Option<u8> {
        let free: Vec<u8> = self.registers().filter(|register| self.counters & 1 << register == 0).collect();
        let register = self.rng.choice(free)?;
        self.writes |= 1 << register;
        Some(register)
    }

    fn source(&mut self) -> String {
        match self.rng.choice(&self.scope.inputs) {
            Some((input, _)) if once_in(self.rng, 4) => input.clone(),
            _ => {
                let register = self.rng.u8(self.registers());
                self.name(register)
            }
        }
    }

    fn value(&mut self) -> i16 {
        match self.rng.u8(..4) {
            0 => pick(self.rng, &[0, 1, -1, 127, 128, 255, -128, 16, -16]),
            1 => self.rng.i16(0..256),
            _ => self.rng.i16(0..8),
        }
    }

    /// Anything that `MOVI`, `MOVR` and `LKUP` may write, with its greatest value.
    fn target(&mut self) -> (String, u8) {
        match (self.rng.u8(..8), self.rng.choice(&self.scope.outputs)) {
            (0, Some(output)) => return (output.clone(), 255),
            (0..4, _) => {
                if let Some(register) = self.free_register() {
                    return (self.name(register), 255);
                }
            }
            _ => {}
        }
        let (name, greatest) = pick(self.rng, &[("AUDC", 15), ("AUDF", 31), ("AUDF", 31), ("AUDV", 15)]);
        (name.to_owned(), greatest)
    }

    fn statements(&mut self, count: u32) {
        self.nesting += 1;
        for _ in 0..count {
            self.make_room(4);
            let may_nest = self.nesting <= MAX_NESTING;
            match self.rng.u8(..16) {
                0 | 1 => self.pause(),
                2 | 3 => self.guarded(),
                4..=6 if self.call().is_some() => {}
                7 | 8 if self.lookup().is_some() => {}
                9 if may_nest => self.either(),
                10 if may_nest && self.switch().is_some() => {}
                11 if may_nest && self.loop_over_frames().is_some() => {}
                12 if self.loop_in_frame().is_some() => {}
                _ => {
                    self.plain();
                    self.plain();
                }
            }
        }
        self.nesting -= 1;
    }
}
