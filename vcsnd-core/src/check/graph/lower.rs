//! Builds the graph of a script.

use super::{Action, Arg, Edge, Graph, Node, NodeId, Pause, Unknown, Var, Vars};
use crate::check::byte_set::ByteSet;
use crate::check::calls::Calls;
use crate::check::lists::Lists;
use crate::ir::{
    AluOp, BlockId, Cond, Instr, Module, Operand, Pc, Reg, Source, Target, TiaReg, Value,
};
use crate::vm::{Exit, Step};
use std::collections::BTreeMap;

/// The most instructions in a script, with those of a routine counted once for each call.
pub const MAX_INSTRUCTIONS: usize = 300_000;

/// The script has more than [`MAX_INSTRUCTIONS`].
pub struct TooLarge;

const ZERO: Arg = Arg::Known(0);

/// One copy of a block. Its instructions start at consecutive nodes.
#[derive(Clone, Copy)]
struct Instance {
    block: BlockId,
    first: NodeId,
    /// Cells on the stack.
    height: u8,
    depth: u8,
    /// Where a return leads.
    caller: Option<(NodeId, Pc)>,
}

struct Builder<'a, 'b> {
    module: &'a Module,
    calls: &'b Calls,
    graph: Graph<'a>,
    pending: Vec<Instance>,
    scripts: BTreeMap<BlockId, NodeId>,
    unknowns: BTreeMap<Unknown, usize>,
    instructions: usize,
}

pub fn lower<'a>(
    module: &'a Module,
    calls: &Calls,
    script: BlockId,
) -> Result<Graph<'a>, TooLarge> {
    let mut builder = Builder {
        module,
        calls,
        graph: Graph {
            nodes: Vec::new(),
            edges: Vec::new(),
            predecessors: Lists::default(),
            unknowns: Vec::new(),
            inputs: Vars::NONE,
        },
        pending: Vec::new(),
        scripts: BTreeMap::new(),
        unknowns: BTreeMap::new(),
        instructions: 0,
    };
    builder.script(script)?;
    while let Some(instance) = builder.pending.pop() {
        for (node, pc) in (instance.first..).zip(module[instance.block].pcs()) {
            let first_edge = builder.graph.edges.len();
            builder.instruction(instance, node, pc)?;
            for edge in &mut builder.graph.edges[first_edge..] {
                edge.cells = instance.height - Reg::COUNT;
            }
        }
    }
    let mut graph = builder.graph;
    let mut predecessors = vec![Vec::new(); graph.nodes.len()];
    for id in graph.ids() {
        for to in graph
            .edges_of(graph.node(id))
            .iter()
            .filter_map(|edge| edge.to)
        {
            predecessors[to as usize].push(id);
        }
    }
    predecessors
        .iter()
        .for_each(|list| graph.predecessors.push(list));
    Ok(graph)
}

fn flow(to: NodeId) -> Edge {
    Edge {
        to: Some(to),
        pause: Pause::None,
        step: None,
        cells: 0,
    }
}

fn step(at: Pc, to: NodeId, to_pc: Pc) -> Edge {
    let exit = Exit::To(to_pc);
    Edge {
        step: Some(Step { at, exit }),
        ..flow(to)
    }
}

fn pause(at: Pc, to: NodeId, to_pc: Pc, pause: Pause) -> Edge {
    let exit = Exit::Yield(to_pc);
    Edge {
        pause,
        step: Some(Step { at, exit }),
        ..flow(to)
    }
}

impl<'a> Builder<'a, '_> {
    /// A node that leads nowhere, until it is defined.
    fn reserve(&mut self, pc: Pc) -> NodeId {
        self.graph.nodes.push(Node {
            action: Action::Copy,
            args: [ZERO; 2],
            writes: None,
            edges: 0..0,
            pc,
            is_loop_head: false,
        });
        self.graph.nodes.len() as NodeId - 1
    }

    fn define(
        &mut self,
        id: NodeId,
        action: Action<'a>,
        args: [Arg; 2],
        writes: Option<Var>,
        edges: &[Edge],
    ) {
        let first = self.graph.edges.len() as u32;
        self.graph.edges.extend_from_slice(edges);
        let node = &mut self.graph.nodes[id as usize];
        (node.action, node.args, node.writes) = (action, args, writes);
        node.edges = first..first + edges.len() as u32;
    }

    fn pass(&mut self, id: NodeId, edge: Edge) {
        self.define(id, Action::Copy, [ZERO; 2], None, &[edge]);
    }

    /// An edge that copies `value` to `var` and goes on as `then` does.
    fn assign(&mut self, pc: Pc, var: Option<Var>, value: Arg, then: Edge) -> Edge {
        let id = self.reserve(pc);
        self.define(id, Action::Copy, [value, ZERO], var, &[then]);
        flow(id)
    }

    fn assign_flag(&mut self, pc: Pc, depth: u8, value: Arg, then: Edge) -> Edge {
        if self.calls.reads_flag {
            self.assign(pc, Some(Var::flag(depth)), value, then)
        } else {
            then
        }
    }

    fn count(&mut self, instructions: usize) -> Result<(), TooLarge> {
        self.instructions += instructions;
        if self.instructions > MAX_INSTRUCTIONS {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }

    fn instantiate(
        &mut self,
        block: BlockId,
        height: u8,
        depth: u8,
        caller: Option<(NodeId, Pc)>,
    ) -> Result<NodeId, TooLarge> {
        let code = &self.module[block].code;
        if !self.calls.is_sound(block) {
            return Ok(self.reserve(code.start));
        }
        self.count(code.end.index() - code.start.index())?;
        let first = self.graph.nodes.len() as NodeId;
        for pc in self.module[block].pcs() {
            self.reserve(pc);
        }
        self.pending.push(Instance {
            block,
            first,
            height,
            depth,
            caller,
        });
        Ok(first)
    }

    fn script(&mut self, block: BlockId) -> Result<NodeId, TooLarge> {
        if let Some(first) = self.scripts.get(&block) {
            return Ok(*first);
        }
        let first = self.instantiate(block, Reg::COUNT, 0, None)?;
        self.scripts.insert(block, first);
        Ok(first)
    }

    fn unknown(&mut self, unknown: Unknown) -> Arg {
        let unknowns = &mut self.graph.unknowns;
        let number = *self.unknowns.entry(unknown).or_insert_with(|| {
            let range: ByteSet = match unknown {
                Unknown::Input(input) => self.module[input].range.clone().collect(),
                Unknown::Extern(value) => self.module[value]
                    .range
                    .clone()
                    .map(|value| value as u8)
                    .collect(),
            };
            unknowns.push((unknown, range));
            unknowns.len() - 1
        });
        let Some(var) = Var::of_unknown(number) else {
            return Arg::Unknown(number as u32);
        };
        if let Unknown::Input(_) = unknown {
            self.graph.inputs |= Vars::only(var);
        }
        Arg::Var(var)
    }

    fn arg(&mut self, instance: Instance, operand: Operand) -> Arg {
        match operand {
            Operand::Source(Source::Reg(register)) => {
                Arg::Var(Var::cell(instance.height, register))
            }
            Operand::Source(Source::Input(input)) => self.unknown(Unknown::Input(input)),
            Operand::Value(Value::Known(value)) => Arg::Known(value),
            Operand::Value(Value::Extern(value)) => self.unknown(Unknown::Extern(value)),
        }
    }

    fn test(
        &mut self,
        instance: Instance,
        start: NodeId,
        id: NodeId,
        condition: Cond,
        args: [Arg; 2],
    ) {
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
        self.define(
            id,
            Action::Alu(AluOp::Add),
            args,
            Some(counter),
            &[flow(then)],
        );
        then
    }

    fn instruction(&mut self, instance: Instance, id: NodeId, pc: Pc) -> Result<(), TooLarge> {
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
            Instr::Wait(frames) => self.pass(
                id,
                pause(pc, id + 1, pc.plus(1), Pause::Frames(frames.get())),
            ),
            Instr::Durd(counter) => {
                let counter = cell(counter);
                let test = self.decrement(id, counter);
                let edges = [pause(pc, id, pc, Pause::Countdown(counter)), next];
                self.define(
                    test,
                    Action::Test(Cond::Eq),
                    [Arg::Var(counter), ZERO],
                    None,
                    &edges,
                );
            }
            Instr::Stop => {
                let step = Some(Step {
                    at: pc,
                    exit: Exit::Stop,
                });
                self.pass(
                    id,
                    Edge {
                        to: None,
                        step,
                        ..next
                    },
                );
            }
            Instr::Move(target, Operand::Value(_)) if written(target).is_none() => {
                self.pass(id, next)
            }
            Instr::Move(target, operand) => {
                let args = [self.arg(instance, operand), ZERO];
                self.define(id, Action::Copy, args, written(target), &[next]);
            }
            Instr::Alu(operation, register, operand) => {
                let args = [Arg::Var(cell(register)), self.arg(instance, operand)];
                self.define(
                    id,
                    Action::Alu(operation),
                    args,
                    Some(cell(register)),
                    &[next],
                );
            }
            Instr::Trunc(register, source) => {
                let bits = Arg::Known(register.fraction_bits() as u8);
                let args = [self.arg(instance, Operand::Source(source)), bits];
                self.define(
                    id,
                    Action::ShiftRight,
                    args,
                    written(Target::Tia(register)),
                    &[next],
                );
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
                self.graph.nodes[to as usize].is_loop_head |= target <= pc;
                self.pass(id, step(pc, to, target));
            }
            Instr::Ongo { index, choices } => {
                let args = [self.arg(instance, Operand::Source(index)), ZERO];
                let edges: Vec<Edge> = (1..=choices)
                    .map(|choice| step(pc, id + choice, pc.plus(choice)))
                    .collect();
                self.define(id, Action::Switch, args, None, &edges);
            }
            Instr::Lkup(target, table, index) => {
                let args = [self.arg(instance, Operand::Source(index)), ZERO];
                self.lookup(
                    instance,
                    id,
                    &module[table].entries,
                    args,
                    written(target),
                    next,
                )?;
            }
            Instr::Dect(counter) => {
                let test = self.decrement(id, cell(counter));
                self.test(
                    instance,
                    id,
                    test,
                    Cond::Eq,
                    [Arg::Var(cell(counter)), ZERO],
                );
            }
            Instr::Zert(source) => {
                let args = [self.arg(instance, Operand::Source(source)), ZERO];
                self.test(instance, id, id, Cond::Eq, args);
            }
            Instr::Compare(left, right, condition) => {
                let args =
                    [Operand::Source(left), right].map(|operand| self.arg(instance, operand));
                self.test(instance, id, id, condition, args);
            }
            Instr::Flgt => self.test(
                instance,
                id,
                id,
                Cond::Ne,
                [Arg::Var(Var::flag(instance.depth)), ZERO],
            ),
            Instr::Call(routine, ref arguments) => self.call(instance, id, routine, arguments)?,
            ref instr @ (Instr::Ret | Instr::Retf) => {
                if let Some((to, to_pc)) = instance.caller {
                    let mut edge = step(pc, to, to_pc);
                    if *instr == Instr::Retf {
                        edge = self.assign_flag(
                            pc,
                            instance.depth - 1,
                            Arg::Var(Var::flag(instance.depth)),
                            edge,
                        );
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
                let entry = self.arg(instance, Operand::Value(*entry));
                self.assign(pc, writes, entry, next)
            }
            None => next,
        };
        let edges: Vec<Edge> = entries.iter().map(load).collect();
        self.define(id, Action::Switch, args, None, &edges);
        Ok(())
    }

    fn call(
        &mut self,
        caller: Instance,
        id: NodeId,
        routine: BlockId,
        arguments: &[Operand],
    ) -> Result<(), TooLarge> {
        if !self.calls.is_sound(routine) {
            return Ok(());
        }
        let pc = self.graph.node(id).pc;
        let (height, depth) = (caller.height + arguments.len() as u8, caller.depth + 1);
        let first = self.instantiate(routine, height, depth, Some((id + 1, pc.plus(1))))?;
        let mut edge = step(pc, first, self.module[routine].code.start);
        edge = self.assign_flag(pc, depth, Arg::Var(Var::flag(caller.depth)), edge);
        for (parameter, argument) in (0..).zip(arguments) {
            let argument = self.arg(caller, *argument);
            edge = self.assign(pc, Some(Var::cell(height, Reg(parameter))), argument, edge);
        }
        self.pass(id, edge);
        Ok(())
    }
}
