//! The instructions of one script or routine, built from statements that are each safe in any state.

use super::scripts::Scope;
use super::{block, once_in, pick};
use fastrand::Rng;
use vcsnd_core::ir::Cond;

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
        let source = block(
            &format!("routine {name}({})", names.join(", ")),
            &body.lines,
        );
        let writes = body.writes.unbounded_shr(parameters.into());
        (
            Routine {
                name,
                parameters,
                writes,
                load: body.peak_load + 1,
                stack: body.stack,
            },
            source,
        )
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
        format!(
            "{}{register}",
            if is_parameter && self.rng.bool() {
                "p"
            } else {
                "REG"
            }
        )
    }

    /// A register that may be changed, if there is one.
    fn free_register(&mut self) -> Option<u8> {
        let free: Vec<u8> = self
            .registers()
            .filter(|register| self.counters & 1 << register == 0)
            .collect();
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
        let (name, greatest) = pick(
            self.rng,
            &[("AUDC", 15), ("AUDF", 31), ("AUDF", 31), ("AUDV", 15)],
        );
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

    /// One instruction that goes on to the next.
    fn plain(&mut self) {
        let (kind, source, value) = (self.rng.u8(..10), self.source(), self.value());
        let changed = if kind < 4 { self.free_register() } else { None };
        let instruction = match (kind, changed.map(|register| self.name(register))) {
            (0, Some(register)) if self.rng.bool() => format!("DIV2 {register}"),
            (1, Some(register)) => format!(
                "{}R {register}, {source}",
                pick(self.rng, &["ADD", "XOR", "AND"])
            ),
            (_, Some(register)) => format!(
                "{}I {register}, {value}",
                pick(self.rng, &["ADD", "ADD", "XOR", "AND"])
            ),
            (4, _) => format!(
                "TRUNC {}, {source}",
                pick(self.rng, &["AUDF", "AUDF", "AUDV"])
            ),
            (5..=7, _) => format!("MOVR {}, {source}", self.target().0),
            _ => {
                let (target, greatest) = self.target();
                format!("MOVI {target}, {}", self.rng.u8(..=greatest))
            }
        };
        self.emit(instruction);
    }

    /// Ends at least one frame.
    fn pause(&mut self) {
        let kind = self.rng.u8(..12);
        let counter = if kind < 3 { self.free_register() } else { None };
        if let Some(counter) = counter.map(|register| self.name(register)) {
            let frames = if once_in(self.rng, 40) {
                0
            } else {
                self.rng.u8(2..6)
            };
            if kind == 0 {
                self.emit(format!("ANDI {counter}, 3"));
                self.emit(format!("ADDI {counter}, 2"));
            } else {
                self.emit(format!("MOVI {counter}, {frames}"));
            }
            self.emit(format!("DURD {counter}"));
        } else if kind == 3 && self.scope.features.long_waits {
            let frames = pick(
                self.rng,
                &[255, 256, 256, 257, 257, 258, 300, 512, 513, 65535],
            );
            self.emit(format!("WAIT {frames}"));
        } else if kind < 7 {
            let frames = pick(self.rng, &[1, 2, 2, 2, 3, 3, 4, 5, 9, 17, 33]);
            self.emit(format!("WAIT {frames}"));
        } else {
            self.emit("DONE");
        }
        self.load = u32::from(counter.is_some());
    }

    fn test(&mut self) {
        let (kind, source) = (self.rng.u8(..7), self.source());
        let condition = if self.rng.bool() {
            String::new()
        } else {
            format!(", {}", pick(self.rng, &Cond::ALL).name())
        };
        let counter = if kind == 0 {
            self.free_register()
        } else {
            None
        };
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
    fn guarded(&mut self) {
        let callee = if once_in(self.rng, 4) {
            self.callee()
        } else {
            None
        };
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

    /// One of a few short branches, each with its label, which all end here.
    fn branches(&mut self, labels: &[String]) {
        let (end, load, mut most_load) = (self.label("end"), self.load, 0);
        for (number, label) in labels.iter().enumerate() {
            self.place(label);
            self.load = load;
            self.statements(1);
            if number + 1 < labels.len() {
                self.emit(format!("GO {end}"));
            }
            most_load = most_load.max(self.load);
        }
        self.place(&end);
        self.load = most_load;
        self.plain();
    }

    fn either(&mut self) {
        let labels = [self.label("then"), self.label("else")];
        self.test();
        self.emit(format!("GO {}", labels[1]));
        self.branches(&labels);
    }

    /// Something to read that is below `entries`.
    fn index(&mut self, entries: usize) -> Option<String> {
        let fitting = self
            .scope
            .inputs
            .iter()
            .find(|(_, range)| usize::from(*range.end()) < entries);
        if let Some((input, _)) = fitting.filter(|_| self.rng.bool()) {
            return Some(input.clone());
        }
        let register = self.free_register()?;
        let index = self.name(register);
        if !once_in(self.rng, 3) {
            self.emit(format!("ADDI {index}, 1"));
        }
        if !entries.is_power_of_two() {
            self.emit(format!("CMPI {index}, {entries}, LT"));
            self.emit(format!("MOVI {index}, 0"));
        } else if entries < 256 {
            self.emit(format!("ANDI {index}, {}", entries - 1));
        }
        Some(index)
    }

    fn switch(&mut self) -> Option<()> {
        let choices = self.rng.usize(1..=4);
        let index = self.index(choices)?;
        let labels: Vec<String> = (0..choices)
            .map(|choice| self.label(&format!("case{choice}_")))
            .collect();
        self.emit(format!("ONGO {index}"));
        self.lines
            .extend(labels.iter().map(|label| format!("GO {label}")));
        self.add_load(1);
        self.branches(&labels);
        Some(())
    }

    fn lookup(&mut self) -> Option<()> {
        let (table, entries) = self.rng.choice(&self.scope.tables)?;
        let index = self.index(*entries)?;
        let (target, _) = self.target();
        self.emit(format!("LKUP {target}, {table}, {index}"));
        Some(())
    }

    /// Runs what `inside` writes `times` times, counting down or up.
    fn repeat(&mut self, times: u8, inside: impl FnOnce(&mut Self)) -> Option<()> {
        let register = self.free_register()?;
        let (counter, head, counts_down) = (
            self.name(register),
            self.label("loop"),
            !once_in(self.rng, 3),
        );
        self.emit(format!(
            "MOVI {counter}, {}",
            if counts_down { times } else { 0 }
        ));
        self.place(&head);
        self.counters |= 1 << register;
        inside(self);
        self.counters &= !(1 << register);
        if counts_down {
            self.emit(format!("DECT {counter}"));
        } else {
            self.emit(format!("ADDI {counter}, 1"));
            let condition = pick(self.rng, &["EQ", "GE"]);
            self.emit(format!("CMPI {counter}, {times}, {condition}"));
        }
        self.emit(format!("GO {head}"));
        Some(())
    }

    fn loop_over_frames(&mut self) -> Option<()> {
        let (times, count) = (self.rng.u8(2..6), self.rng.u32(1..4));
        self.repeat(times, |body| {
            body.load = body.load.max(4);
            body.statements(count);
            body.pause();
        })
    }

    fn loop_in_frame(&mut self) -> Option<()> {
        const ROUND_LOAD: u32 = 4;
        let times = self.rng.u8(2..=3);
        let load = u32::from(times) * ROUND_LOAD;
        if load > self.max_load {
            return None;
        }
        self.make_room(load);
        self.repeat(times, Body::plain)?;
        self.add_load(load - ROUND_LOAD);
        Some(())
    }

    /// A routine that may be called here, with room made for it in the frame.
    fn callee(&mut self) -> Option<Routine> {
        let record = self
            .parameters
            .map_or(0, |count| count + CONTROL_WORD_BYTES);
        let fits = |routine: &&Routine| {
            routine.writes & self.counters == 0
                && record + routine.stack <= STACK_BYTES
                && routine.load <= self.max_load
        };
        let routines: Vec<&Routine> = self.scope.routines.iter().filter(fits).collect();
        let routine = self.rng.choice(routines)?.clone();
        self.make_room(routine.load + 1);
        self.writes |= routine.writes;
        self.stack = self.stack.max(record + routine.stack);
        Some(routine)
    }

    fn emit_call(&mut self, routine: &Routine) {
        let mut call = format!("CALL {}", routine.name);
        for _ in 0..routine.parameters {
            let argument = if self.rng.bool() {
                self.source()
            } else {
                self.value().to_string()
            };
            call += &format!(", {argument}");
        }
        self.emit(call);
        self.add_load(routine.load);
    }

    fn call(&mut self) -> Option<()> {
        let routine = self.callee()?;
        self.emit_call(&routine);
        if self.scope.features.flag && self.rng.bool() {
            self.emit("FLGT");
            self.plain();
        }
        Some(())
    }
}
