//! Builds the graph of a script.

mod instructions;

use super::{Action, Arg, Edge, Graph, Node, NodeId, Pause, Unknown, Var, Vars};
use crate::check::byte_set::ByteSet;
use crate::check::calls::Calls;
use std::collections::BTreeMap;
use vcsnd_core::ir::{BlockId, Module, Operand, Pc, Reg, Source, Value};
use vcsnd_core::proof::Lists;
use vcsnd_core::vm::{Exit, Step};

/// The most instructions in a script, with those of a routine counted once for each call.
pub const MAX_INSTRUCTIONS: usize = 300_000;

/// The script has more than [`MAX_INSTRUCTIONS`].
pub struct TooLarge;

const ZERO: Arg = Arg::Known(0);

/// One copy of a block. Its instructions start at consecutive nodes.
#[derive(Clone, Copy, Debug)]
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
    unknowns: BTreeMap<Unknown, Arg>,
    instructions: usize,
}

pub fn lower<'a>(module: &'a Module, calls: &Calls, script: BlockId) -> Result<Graph<'a>, TooLarge> {
    let mut builder = Builder {
        module,
        calls,
        graph: Graph {
            nodes: Vec::new(),
            edges: Vec::new(),
            predecessors: Lists::default(),
            unknowns: Vec::new(),
            unknown_variables: Vec::new(),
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
        for to in graph.edges_of(graph.node(id)).iter().filter_map(|edge| edge.to) {
            predecessors[to as usize].push(id);
        }
    }
    predecessors.iter().for_each(|list| graph.predecessors.push(list));
    Ok(graph)
}

fn flow(to: NodeId) -> Edge {
    Edge { to: Some(to), pause: Pause::None, step: None, cells: 0, loop_depth: None }
}

fn step(at: Pc, to: NodeId, to_pc: Pc) -> Edge {
    let exit = Exit::To(to_pc);
    Edge { step: Some(Step { at, exit }), ..flow(to) }
}

fn pause(at: Pc, to: NodeId, to_pc: Pc, pause: Pause) -> Edge {
    let exit = Exit::Yield(to_pc);
    Edge { pause, step: Some(Step { at, exit }), ..flow(to) }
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

    fn define(&mut self, id: NodeId, action: Action<'a>, args: [Arg; 2], writes: Option<Var>, edges: &[Edge]) {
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
        if self.calls.reads_flag { self.assign(pc, Some(Var::flag(depth)), value, then) } else { then }
    }

    fn count(&mut self, instructions: usize) -> Result<(), TooLarge> {
        self.instructions += instructions;
        if self.instructions > MAX_INSTRUCTIONS { Err(TooLarge) } else { Ok(()) }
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
        self.pending.push(Instance { block, first, height, depth, caller });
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

    /// Gives `unknown` a variable if that leaves `kept_free` for others.
    fn unknown(&mut self, unknown: Unknown, kept_free: usize) -> Arg {
        let Graph { unknowns, unknown_variables, inputs, .. } = &mut self.graph;
        *self.unknowns.entry(unknown).or_insert_with(|| {
            let range: ByteSet = match unknown {
                Unknown::Input(input) => self.module[input].range.clone().collect(),
                Unknown::Extern(value) => self.module[value].range.clone().map(|value| value as u8).collect(),
            };
            let (number, used) = (unknowns.len() as u32, unknown_variables.len());
            unknowns.push((unknown, range));
            let Some(var) = Var::of_unknown(used + kept_free).and(Var::of_unknown(used)) else {
                return Arg::Unknown(number);
            };
            unknown_variables.push(number);
            if let Unknown::Input(_) = unknown {
                *inputs |= Vars::only(var);
            }
            Arg::Var(var)
        })
    }

    fn arg(&mut self, instance: Instance, operand: Operand) -> Arg {
        match operand {
            Operand::Source(Source::Reg(register)) => Arg::Var(Var::cell(instance.height, register)),
            Operand::Source(Source::Input(input)) => self.unknown(Unknown::Input(input), 0),
            Operand::Value(Value::Known(value)) => Arg::Known(value),
            Operand::Value(Value::Extern(value)) => self.unknown(Unknown::Extern(value), 0),
        }
    }

    /// An operand that is only copied. A script may have hundreds of such `{EXPR}`s, and they must not use up the variables.
    fn copied(&mut self, instance: Instance, operand: Operand) -> Arg {
        const KEPT_FREE: usize = 16;
        match operand {
            Operand::Value(Value::Extern(value)) => self.unknown(Unknown::Extern(value), KEPT_FREE),
            _ => self.arg(instance, operand),
        }
    }
}
