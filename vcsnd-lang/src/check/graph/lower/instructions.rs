//! The nodes and edges of each instruction.

use super::{Builder, Instance, TooLarge, ZERO, flow, pause, step};
use crate::check::graph::{Action, Arg, Edge, NodeId, Pause, Var};
use vcsnd_core::ir::{AluOp, BlockId, Cond, Instr, Operand, Pc, Reg, Target, TiaReg, Value};
use vcsnd_core::vm::{Exit, Step};

impl<'a> Builder<'a, '_> {
    fn test(&mut self, instance: Instance, start: NodeId, id: NodeId, condition: Cond, args: [Arg; 2]) {
        let pc = self.graph.node(id).pc;
        let edges = [0, 1].map(|skips: u8| {
            let distance = 1 + u32::from(skips);
            let then = step(pc, start + distance, pc.plus(distance));
            self.assign_flag(pc, instance.depth, Arg::Known(skips), then)
        });
        self.define(id, Action::Test(condition), args, None, &edges);
    }

    /// Subtracts 1 from `counter` at node `id`, and returns the node that follows.
    fn decrement(&mut self, id: NodeId, counter: Var) -> NodeId {
        let then = self.reserve(self.graph.node(id).pc);
        let args = [Arg::Var(counter), Arg::Known(u8::MAX)];
        self.define(id, Action::Alu(AluOp::Add), args, Some(counter), &[flow(then)]);
        then
    }

    pub(super) fn instruction(&mut self, instance: Instance, id: NodeId, pc: Pc) -> Result<(), TooLarge> {
        let module = self.module;
        let cell = |register| Var::cell(instance.height, register);
        let written = |target| match target {
            Target::Reg(register) => Some(cell(register)),
            Target::Tia(TiaReg::Audv) => Some(Var::VOLUME),
            Target::Tia(_) | Target::Output(_) => None,
        };
        let next = step(pc, id + 1, pc.plus(1));
        match module[pc].instr {
            Instr::Done => self.pass(id, pause(pc, id + 1, pc.plus(1), Pause::Frames(1))),
            Instr::Wait(frames) => self.pass(id, pause(pc, id + 1, pc.plus(1), Pause::Frames(frames.get()))),
            Instr::Durd(counter) => {
                let counter = cell(counter);
                let test = self.decrement(id, counter);
                let edges = [pause(pc, id, pc, Pause::Countdown(counter)), next];
                self.define(test, Action::Test(Cond::Eq), [Arg::Var(counter), ZERO], None, &edges);
            }
            Instr::Stop => {
                let step = Some(Step { at: pc, exit: Exit::Stop });
                self.pass(id, Edge { to: None, step, ..next });
            }
            Instr::Move(target, Operand::Value(_)) if written(target).is_none() => self.pass(id, next),
            Instr::Move(target, operand) => {
                let args = [self.copied(instance, operand), ZERO];
                self.define(id, Action::Copy, args, written(target), &[next]);
            }
            Instr::Alu(operation, register, operand) => {
                let args = [Arg::Var(cell(register)), self.arg(instance, operand)];
                self.define(id, Action::Alu(operation), args, Some(cell(register)), &[next]);
            }
            Instr::Trunc(register, source) => {
                let bits = Arg::Known(register.fraction_bits() as u8);
                let args = [self.arg(instance, Operand::Source(source)), bits];
                self.define(id, Action::ShiftRight, args, written(Target::Tia(register)), &[next]);
            }
            Instr::Div2(register) => {
                let args = [Arg::Var(cell(register)), Arg::Known(1)];
                self.define(id, Action::ShiftRight, args, Some(cell(register)), &[next]);
            }
            Instr::Go(target) => {
                let to = match module[target].block {
                    block if block == instance.block => id + target.0 - pc.0,
                    script => self.script(script)?,
                };
                let loop_depth = (target <= pc).then_some(instance.depth);
                self.graph.nodes[to as usize].is_loop_head |= loop_depth.is_some();
                self.pass(id, Edge { loop_depth, ..step(pc, to, target) });
            }
            Instr::Ongo { index, choices } => {
                let args = [self.arg(instance, Operand::Source(index)), ZERO];
                let edges: Vec<Edge> = (1..=choices).map(|choice| step(pc, id + choice, pc.plus(choice))).collect();
                self.define(id, Action::Switch, args, None, &edges);
            }
            Instr::Lkup(target, table, index) => {
                let args = [self.arg(instance, Operand::Source(index)), ZERO];
                self.lookup(instance, id, &module[table].entries, args, written(target), next)?;
            }
            Instr::Dect(counter) => {
                let test = self.decrement(id, cell(counter));
                self.test(instance, id, test, Cond::Eq, [Arg::Var(cell(counter)), ZERO]);
            }
            Instr::Zert(source) => {
                let args = [self.arg(instance, Operand::Source(source)), ZERO];
                self.test(instance, id, id, Cond::Eq, args);
            }
            Instr::Compare(left, right, condition) => {
                let args = [Operand::Source(left), right].map(|operand| self.arg(instance, operand));
                self.test(instance, id, id, condition, args);
            }
            Instr::Flgt => self.test(instance, id, id, Cond::Ne, [Arg::Var(Var::flag(instance.depth)), ZERO]),
            Instr::Call(routine, ref arguments) => self.call(instance, id, routine, arguments)?,
            ref instr @ (Instr::Ret | Instr::Retf) => {
                if let Some((to, to_pc)) = instance.caller {
                    let mut edge = step(pc, to, to_pc);
                    if *instr == Instr::Retf {
                        edge = self.assign_flag(pc, instance.depth - 1, Arg::Var(Var::flag(instance.depth)), edge);
                    }
                    self.pass(id, edge);
                }
            }
        }
        Ok(())
    }

    fn lookup(
        &mut self,
        instance: Instance,
        id: NodeId,
        entries: &'a [Value],
        args: [Arg; 2],
        writes: Option<Var>,
        next: Edge,
    ) -> Result<(), TooLarge> {
        if entries.iter().all(|entry| matches!(entry, Value::Known(_))) {
            self.define(id, Action::Lookup(entries), args, writes, &[next]);
            return Ok(());
        }
        self.count(entries.len())?;
        let pc = self.graph.node(id).pc;
        let load = |entry: &Value| match writes {
            Some(_) => {
                let entry = self.copied(instance, Operand::Value(*entry));
                self.assign(pc, writes, entry, next)
            }
            None => next,
        };
        let edges: Vec<Edge> = entries.iter().map(load).collect();
        self.define(id, Action::Switch, args, None, &edges);
        Ok(())
    }

    fn call(&mut self, caller: Instance, id: NodeId, routine: BlockId, arguments: &[Operand]) -> Result<(), TooLarge> {
        if !self.calls.is_sound(routine) {
            return Ok(());
        }
        let pc = self.graph.node(id).pc;
        let (height, depth) = (caller.height + arguments.len() as u8, caller.depth + 1);
        let first = self.instantiate(routine, height, depth, Some((id + 1, pc.plus(1))))?;
        let mut edge = step(pc, first, self.module[routine].code.start);
        edge = self.assign_flag(pc, depth, Arg::Var(Var::flag(caller.depth)), edge);
        for (parameter, argument) in (0..).zip(arguments) {
            let argument = self.copied(caller, *argument);
            edge = self.assign(pc, Some(Var::cell(height, Reg(parameter))), argument, edge);
        }
        self.pass(id, edge);
        Ok(())
    }
}
