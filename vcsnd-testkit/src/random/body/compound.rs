//! Branches, loops, look-ups and calls.

use super::{Body, CONTROL_WORD_BYTES, Routine, STACK_BYTES};
use crate::random::{once_in, pick};

impl Body<'_> {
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

    pub(super) fn either(&mut self) {
        let labels = [self.label("then"), self.label("else")];
        self.test();
        self.emit(format!("GO {}", labels[1]));
        self.branches(&labels);
    }

    /// Something to read that is below `entries`.
    fn index(&mut self, entries: usize) -> Option<String> {
        let fitting = self.scope.inputs.iter().find(|(_, range)| usize::from(*range.end()) < entries);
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

    pub(super) fn switch(&mut self) -> Option<()> {
        let choices = self.rng.usize(1..=4);
        let index = self.index(choices)?;
        let labels: Vec<String> = (0..choices).map(|choice| self.label(&format!("case{choice}_"))).collect();
        self.emit(format!("ONGO {index}"));
        self.lines.extend(labels.iter().map(|label| format!("GO {label}")));
        self.add_load(1);
        self.branches(&labels);
        Some(())
    }

    pub(super) fn lookup(&mut self) -> Option<()> {
        let (table, entries) = self.rng.choice(&self.scope.tables)?;
        let index = self.index(*entries)?;
        let (target, _) = self.target();
        self.emit(format!("LKUP {target}, {table}, {index}"));
        Some(())
    }

    /// Runs what `inside` writes `times` times, counting down or up.
    fn repeat(&mut self, times: u8, inside: impl FnOnce(&mut Self)) -> Option<()> {
        let register = self.free_register()?;
        let (counter, head, counts_down) = (self.name(register), self.label("loop"), !once_in(self.rng, 3));
        self.emit(format!("MOVI {counter}, {}", if counts_down { times } else { 0 }));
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

    pub(super) fn loop_over_frames(&mut self) -> Option<()> {
        let (times, count) = (self.rng.u8(2..6), self.rng.u32(1..4));
        self.repeat(times, |body| {
            body.load = body.load.max(4);
            body.statements(count);
            body.pause();
        })
    }

    pub(super) fn loop_in_frame(&mut self) -> Option<()> {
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
    pub(super) fn callee(&mut self) -> Option<Routine> {
        let record = self.parameters.map_or(0, |count| count + CONTROL_WORD_BYTES);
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

    pub(super) fn emit_call(&mut self, routine: &Routine) {
        let mut call = format!("CALL {}", routine.name);
        for _ in 0..routine.parameters {
            let argument = if self.rng.bool() { self.source() } else { self.value().to_string() };
            call += &format!(", {argument}");
        }
        self.emit(call);
        self.add_load(routine.load);
    }

    pub(super) fn call(&mut self) -> Option<()> {
        let routine = self.callee()?;
        self.emit_call(&routine);
        if self.scope.features.flag && self.rng.bool() {
            self.emit("FLGT");
            self.plain();
        }
        Some(())
    }
}
