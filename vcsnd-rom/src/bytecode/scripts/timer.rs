//! Times each step of each script on the generated code, and asks the checker for the worst frames.
//!
//! A step runs from the fetch of its opcode to the next source instruction's, or to the end of the turn.

use super::design::Design;
use super::symbols::*;
use crate::asm::Ram;
use crate::engine::{InstructionCost, OWNER, SCRIPT_UPDATE, ScriptCost, ScriptTiming};
use crate::timing::{Machine, Stopwatch};
use std::collections::BTreeMap;
use vcsnd_core::Cycles;
use vcsnd_core::bytecode::script::{Encoded, Form, Placed, format};
use vcsnd_core::ir::{Instr, Pc};
use vcsnd_core::proof::FrameCosts;
use vcsnd_core::vm::{Exit, Step};

#[derive(Default)]
struct Costs {
    resumes: BTreeMap<Pc, Cycles>,
    steps: BTreeMap<Step, Cycles>,
}

impl FrameCosts for Costs {
    fn resume(&self, at: Pc) -> Cycles {
        self.resumes[&at]
    }

    fn step(&self, step: Step) -> Cycles {
        self.steps[&step]
    }
}

/// Where a path through the interpreter ends.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    /// At the instruction with this offset in the unit, if that is known.
    Instruction(Option<usize>),
    TurnOver,
}

/// Times one unit's instructions on channel 0. Channel 1's take the same time.
struct Timer<'t> {
    design: &'t Design<'t>,
    watch: Stopwatch<'t>,
    position: usize,
    unit: &'t Encoded,
}

impl Timer<'_> {
    /// The encoded instructions that do the work of `at`.
    fn ops(&self, at: Pc) -> &[Placed] {
        let (&first, &offset) = (self.unit.starts.range(..=at).next_back())
            .expect("an instruction has a place, or is fused with the one before");
        let ops = &self.unit.ops[self.unit.ops.partition_point(|op| op.offset < offset)..];
        let is_part = |op: &&Placed| op.at == first && op.op.form() != Form::Link;
        &ops[..ops.iter().take_while(is_part).count()]
    }

    fn last_byte(&self, at: Pc) -> usize {
        let last = self.ops(at).last();
        last.map_or(0, |last| last.offset + last.op.size() - 1)
    }

    fn page_number(&self, offset: usize) -> u8 {
        (self.design.units[self.position].first_page + offset / format::PAGE) as u8
    }

    fn set(&self, machine: &mut Machine, ram: Ram, value: u8) {
        if self.watch.image.defines(ram.name) {
            self.watch.set(machine, ram, value);
        }
    }

    fn arrival(&self, machine: &Machine) -> Option<Arrival> {
        if machine.pc == self.watch.address(TURN_OVER) {
            return Some(Arrival::TurnOver);
        }
        if machine.pc != self.watch.address(FETCH) {
            return None;
        }
        let base = self.watch.address(BYTECODE.nth(self.position));
        let page = match self.design.is_paged() {
            true => (self.watch.get(machine, POINTER + 1)).map(|high| high.wrapping_sub((base >> 8) as u8)),
            false => Some(0),
        };
        let Some((page, index)) = page.zip(machine.y) else {
            return Some(Arrival::Instruction(None));
        };
        let offset = usize::from(page) * format::PAGE + usize::from(index);
        let op = &self.unit.ops[self.unit.ops.partition_point(|op| op.offset < offset)];
        (self.unit.starts[&op.at] == offset).then_some(Arrival::Instruction(Some(offset)))
    }

    /// At the start of a turn that goes on at index `index + 1` of the page that holds `offset`.
    fn before_turn(&self, offset: usize, index: u8) -> Machine {
        let mut machine = self.watch.at(TURN);
        machine.x = Some(self.design.bias);
        let bank = self.design.context.bank.map_or(0, |bank| bank.0);
        let page = self.page_number(offset);
        for (ram, value) in [(PAGE, page), (INDEX, index), (OWNER, bank), (FLAG, 0)] {
            self.set(&mut machine, ram, value);
        }
        for counter in [WAIT, WAIT_HIGH] {
            self.set(&mut machine, counter, 0);
        }
        machine
    }

    /// The time from the start of a turn to the fetch of an opcode, and the machine there.
    fn run_to_fetch(&self, start: Machine) -> (Cycles, Machine) {
        let mut paths = self.watch.paths(start, |machine| self.arrival(machine));
        let path = paths.pop().expect("a turn has a path");
        (path.cycles, path.machine)
    }

    fn start_at(&self, at: Pc) -> (Cycles, Machine) {
        let offset = self.unit.starts[&at];
        self.run_to_fetch(self.before_turn(offset, (offset as u8).wrapping_sub(1)))
    }

    /// The time that it takes to go on at `to`, in a turn after the one that `at` ended.
    fn resume(&self, at: Pc, to: Pc) -> Cycles {
        if at == to {
            return self.start_at(to).0;
        }
        let last = self.last_byte(at);
        self.run_to_fetch(self.before_turn(last, last as u8)).0
    }

    /// Where the interpreter is once it has taken `step`, and the next step if that is fused with it.
    fn destination(&self, step: Step) -> Arrival {
        let Exit::To(to) = step.exit else {
            return Arrival::TurnOver;
        };
        let is_ongo = self.ops(step.at)[0].op.form() == Form::Ongo;
        let own_start = self.unit.starts.get(&to).filter(|_| !is_ongo);
        match (own_start, &self.design.module[to].instr) {
            (Some(offset), _) => Arrival::Instruction(Some(*offset)),
            (None, Instr::Go(target)) => Arrival::Instruction(Some(self.unit.starts[target])),
            (None, _) => Arrival::TurnOver,
        }
    }

    fn step(&self, step: Step) -> Cycles {
        if !self.unit.starts.contains_key(&step.at) {
            return Cycles(0);
        }
        let op = &self.design.module[step.at];
        let window = self.unit.windows.window(op.block);
        let (_, mut machine) = self.start_at(step.at);
        let first_cell = self.design.units[self.position].window - window.deepest;
        self.set(&mut machine, WINDOW, 2 * first_cell as u8);
        if let (Instr::Ret | Instr::Retf, Exit::To(to)) = (&op.instr, step.exit) {
            let (call, word) = (self.last_byte(Pc(to.0 - 1)), 2 * (window.calls - 1));
            self.set(&mut machine, RETURN_INDEX + word, call as u8);
            self.set(&mut machine, RETURN_PAGE + word, self.page_number(call));
        }
        if let (Instr::Flgt, Some(flag)) = (&op.instr, self.design.flag)
            && step.exit == Exit::To(step.at.plus(2))
        {
            let byte = self.watch.get(&machine, flag).unwrap_or(0);
            self.set(&mut machine, flag, byte | FLAG_BIT);
        }
        let wanted = [self.destination(step), Arrival::Instruction(None)];
        let paths = self.watch.paths(machine, |machine| self.arrival(machine));
        let taken = paths.iter().filter(|path| path.stop.is_some_and(|end| wanted.contains(&end)));
        let longest = taken.map(|path| path.cycles).max();
        longest.expect("the interpreter can take every step of the model") - self.included_go(step)
    }

    /// A near `ONGO` does its `GO`'s work. The model takes that step too, so it must not be charged twice.
    fn included_go(&self, step: Step) -> Cycles {
        if self.ops(step.at)[0].op.form() == Form::Ongo
            && let Exit::To(at) = step.exit
            && let Instr::Go(target) = self.design.module[at].instr
        {
            let exit = Exit::To(target);
            return self.step(Step { at, exit });
        }
        Cycles(0)
    }
}

/// The dearest turn in which no instruction runs, if the page is `page` and nothing is known of the rest.
fn quiet_turn(design: &Design<'_>, watch: &Stopwatch<'_>, page: u8) -> Cycles {
    let mut machine = watch.at(TURN);
    machine.x = Some(design.bias);
    watch.set(&mut machine, PAGE, page);
    let ends = [TURN_OVER, FETCH].map(|label| watch.address(label));
    let paths = watch.paths(machine, |at| ends.iter().position(|end| *end == at.pc));
    let quiet = paths.iter().filter(|path| path.stop == Some(0));
    quiet.map(|path| path.cycles).max().unwrap_or_default()
}

/// All of an update but the turns.
fn around_turns(design: &Design<'_>, watch: &Stopwatch<'_>) -> Cycles {
    let after_turn = |channel: u8, end| {
        let mut machine = watch.at(TURN_OVER);
        machine.x = Some(design.bias + channel);
        watch.longest(machine, end)
    };
    let between = if design.context.script_channels == 2 { after_turn(1, Some(TURN)) } else { Cycles(0) };
    watch.longest(watch.at(SCRIPT_UPDATE), Some(TURN)) + between + after_turn(0, design.context.leave.label())
}

pub fn time(design: &Design<'_>, stopwatch: Stopwatch<'_>) -> ScriptTiming {
    // A const expression changes a value, and no branch depends on a value that is known.
    let watch = stopwatch.ignoring_patches();
    let proof = design.context.program.proof();
    let (around, idle) = (around_turns(design, &watch), quiet_turn(design, &watch, 0));
    let quiet = idle.max(quiet_turn(design, &watch, 1));
    let channels = design.context.script_channels as u32;
    let mut timing = ScriptTiming { idle: around + idle * channels, ..ScriptTiming::default() };
    let mut costs = Costs::default();
    for (sound, entry) in design.context.sounds.iter().zip(&design.entries) {
        let timer = Timer { design, watch, position: entry.unit, unit: &design.units[entry.unit].encoded };
        let mut resumes = vec![(entry.pc, timer.start_at(entry.pc).0)];
        for &step in proof.steps(*sound) {
            if costs.steps.contains_key(&step) {
                continue;
            }
            let cycles = timer.step(step);
            costs.steps.insert(step, cycles);
            if let Exit::Yield(to) = step.exit {
                resumes.push((to, timer.resume(step.at, to)));
            }
            let own = timer.ops(step.at).iter().filter(|op| op.at == step.at);
            let bytes = own.map(|placed| placed.op.size()).sum();
            let known = timing.instructions.entry(step.at).or_default();
            let cycles = cycles.max(known.cycles);
            *known = InstructionCost { bytes, cycles };
        }
        for (at, cycles) in resumes {
            let known = costs.resumes.entry(at).or_default();
            *known = cycles.max(*known);
        }
        let frame = proof.worst_frame(*sound, &costs);
        let turn = frame.cycles.max(quiet);
        timing.worst = timing.worst.max(around + turn * channels);
        let alone = around + turn + idle * (channels - 1);
        timing.scripts.push(ScriptCost { alone, frame });
    }
    timing
}
