//! Writes the scripts' code, a node at a time.

use super::graph::{Expr, Flow, Graph, Node, NodeId, Role, Sleep, Value};
use super::layout::{Layout, Resume};
use super::runs::STOP_BYTE;
use super::schedule::Place;
use super::select::{Selector, emit_switch, table_label};
use super::turn::{SLEEP, Turn, YIELD};
use crate::asm::{Byte, Code, Holder, Item, Known, Label, Tracker, imm};
use crate::engine::ACTIVE;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::ir::{self, BlockId, BlockKind, Module, Pc, show};

/// What the stopwatch needs to know of one copy of the code.
#[derive(Default)]
pub(super) struct Marks {
    /// What the registers hold where each node starts.
    pub known: BTreeMap<NodeId, Known>,
    /// Where each piece of an instruction starts, in ROM order. The last one ends at `end`.
    pub pieces: Vec<(Pc, Label)>,
    pub end: Option<Label>,
}

struct Emitter<'a> {
    out: Selector<'a>,
    tables: &'a mut Code,
    module: &'a Module,
    marks: Marks,
    /// The node that follows the one being written.
    next: Option<Place>,
    block: Option<BlockId>,
}

pub(super) fn emit_scripts(turn: Turn<'_>, code: &mut Code, tables: &mut Code) -> Marks {
    let (scripts, (own_tables, marks)) = Tracker::write(|code, tracker| {
        let mut tables = Code::new();
        let marks = draft(turn, tracker, code, &mut tables);
        (tables, marks)
    });
    code.append(&scripts);
    tables.append(&own_tables);
    marks
}

fn draft(turn: Turn<'_>, tracker: &mut Tracker, code: &mut Code, tables: &mut Code) -> Marks {
    let schedule = &turn.layout.schedule;
    if turn.layout.resume != Resume::ReturnAddress {
        schedule.sleeps().iter().for_each(|(_, sleep)| tracker.add_entry(turn.label_of(sleep.to)));
    }
    let mut emitter = Emitter {
        out: Selector { code, tracker, turn, unit: 0 },
        tables,
        module: turn.layout.context.program.module(),
        marks: Marks::default(),
        next: None,
        block: None,
    };
    for (position, id) in schedule.order.iter().enumerate() {
        emitter.next = schedule.order.get(position + 1).copied().map(Place::Node);
        emitter.node(*id, &schedule.graph()[*id]);
    }
    let end = turn.label_after(Graph::STOP);
    emitter.out.code.label(end);
    Marks { end: Some(end), ..emitter.marks }
}

/// The tables that are still looked up.
pub(super) fn emit_tables(layout: &Layout<'_>, code: &mut Code) {
    let assigns = layout.schedule.order.iter().flat_map(|id| &layout.schedule.graph()[*id].assigns);
    let used = assigns.filter_map(|assign| match assign.expr {
        Expr::Lookup(table, _) => Some(table),
        _ => None,
    });
    for id in used.collect::<BTreeSet<_>>() {
        let table = &layout.context.program.module()[id];
        code.comment(format!("table {}", table.name)).label(table_label(id));
        code.data(table.entries.iter().map(|entry| match *entry {
            ir::Value::Known(value) => Byte::Known(value),
            ir::Value::Extern(value) => Byte::Extern { value, base: 0 },
        }));
    }
}

impl Emitter<'_> {
    fn node(&mut self, id: NodeId, node: &Node) {
        let turn = self.out.turn;
        let schedule = &turn.layout.schedule;
        self.out.unit = node.unit;
        self.introduce(node);
        self.mark(node.site.pc, turn.label(Place::Node(id)));
        self.out.known().has_channel_in_x = turn.channel.is_none();
        self.marks.known.insert(id, self.out.known().clone());

        let start = self.out.code.items.len();
        for assign in &node.assigns {
            self.out.assign(*assign);
        }
        match node.flow {
            Flow::Go(to) => self.jump(schedule.place(to)),
            Flow::Branch { test, yes, no } => {
                let branch = self.out.test(test);
                // What follows needs no jump, and the turn's ending is the most likely to be out of a branch's reach.
                let suits_jump = |to: NodeId| match schedule.place(to) {
                    place if Some(place) == self.next => 2,
                    Place::STOP | Place::EndOfTurn => 1,
                    Place::Node(_) => 0,
                };
                let (branch, taken, other) = match branch.opposite() {
                    Some(opposite) if suits_jump(yes) > suits_jump(no) => (opposite, no, yes),
                    _ => (branch, yes, no),
                };
                self.out.code.emit(branch, turn.label_of(taken).into());
                self.name_target(taken);
                self.jump(schedule.place(other));
            }
            Flow::Switch { on, ref cases } => {
                self.out.load_and_test(Holder::Y, on);
                let cases: Vec<(u8, Label)> = cases.iter().map(|(case, to)| (*case, turn.label_of(*to))).collect();
                cases.iter().for_each(|(_, to)| self.out.tracker.add_entry(*to));
                emit_switch(self.out.code, self.tables, &cases, turn.numbered("choices", id));
            }
            Flow::Call { routine, back } => {
                self.out.code.jsr(turn.label_of(routine)).label(turn.label_after(id));
                self.jump(schedule.place(back));
            }
            Flow::Return(_) => _ = self.out.code.rts(),
            Flow::Sleep(_) if schedule.repeats(id) => self.jump(Place::EndOfTurn),
            Flow::Sleep(sleep) => self.sleep(id, sleep, node.role == Role::Entry),
            Flow::Stop => unreachable!("the turn has the one stop"),
        }
        self.annotate(start, node);
    }

    fn mark(&mut self, pc: Pc, label: Label) {
        self.marks.pieces.push((pc, label));
        self.out.code.label(label);
    }

    /// Names the script or routine that the code passes into, and a label of the source.
    fn introduce(&mut self, node: &Node) {
        let op = &self.module[node.site.pc];
        if self.block.replace(op.block) != Some(op.block) {
            let block = &self.module[op.block];
            let kind = if let BlockKind::Script(_) = block.kind { "script" } else { "routine" };
            self.out.code.comment(format!("{kind} {}", block.name));
        }
        if let (Role::Head(_), Some(label)) = (&node.role, &op.label) {
            self.out.code.comment(format!("{label}:"));
        }
    }

    /// Puts the source beside the first instruction from `start` on.
    fn annotate(&mut self, start: usize, node: &Node) {
        let text = match node.role {
            Role::Head(_) => show(self.module, node.site.pc),
            Role::Clearing => "a script starts with zeros".into(),
            Role::Part | Role::Entry => return,
        };
        if let Some(Item::Instruction { note, .. }) = self.out.code.items.get_mut(start) {
            *note = text.into();
        }
    }

    /// Puts the source's label for `to`, if it has one, beside the last instruction.
    fn name_target(&mut self, to: NodeId) {
        let schedule = &self.out.turn.layout.schedule;
        let landing = &schedule.graph()[schedule.scripts.landings[to.0]];
        if let (Role::Head(_), Some(label)) = (&landing.role, &self.module[landing.site.pc].label) {
            self.out.code.note(format!("to {label}"));
        }
    }

    fn jump(&mut self, to: Place) {
        match to {
            _ if Some(to) == self.next => {}
            Place::EndOfTurn if self.out.turn.returns() => _ = self.out.code.rts(),
            Place::EndOfTurn => _ = self.out.code.jmp(self.out.turn.label(to)),
            Place::Node(node) => {
                self.out.code.jmp(self.out.turn.label(to));
                self.name_target(node);
            }
        }
    }

    fn sleep(&mut self, id: NodeId, sleep: Sleep, is_entry: bool) {
        let turn = self.out.turn;
        let state = || turn.layout.state(id, sleep);
        match turn.layout.resume {
            Resume::ReturnAddress => {
                match sleep.frames {
                    _ if is_entry => {}
                    1 => _ = self.out.code.jsr(YIELD),
                    frames => {
                        self.out.load(Holder::A, Value::Known(frames as u8));
                        self.out.code.jsr(SLEEP);
                    }
                }
                self.out.code.label(turn.label_after(id));
                self.go_on(id, sleep);
            }
            _ if is_entry => {}
            Resume::State if turn.returns() => {
                self.out.put(Value::Known(state()), turn.own(ACTIVE));
                self.out.code.rts();
            }
            Resume::State => {
                // Loaded even if A has it. A node with no code would lie where other sleeps pass,
                // and the stopwatch would take them for arriving at it.
                self.out.code.lda(imm(state())).jmp(turn.park());
            }
            Resume::Vector => {
                let to = turn.label_of(sleep.to);
                self.out.code.lda(imm(to.low())).sta(turn.vector()).lda(imm(to.high())).sta(turn.vector() + 1);
                self.jump(Place::EndOfTurn);
            }
        }
    }

    /// What a sleep's return address points at.
    fn go_on(&mut self, id: NodeId, sleep: Sleep) {
        let turn = self.out.turn;
        let schedule = &turn.layout.schedule;
        let then = schedule.place(schedule.after_run(id, sleep));
        let Some(runs) = &schedule.runs else {
            return self.jump(then);
        };
        for chunk in runs.after(id) {
            self.mark(schedule.graph()[chunk.sleeper].site.pc, turn.label(Place::Node(chunk.sleeper)));
            self.out.code.data(chunk.bytes.iter().copied()).note(chunk.describe());
            self.out.code.label(turn.label_after(chunk.sleeper));
        }
        if then == Place::STOP {
            self.out.code.data([STOP_BYTE]).note("STOP");
        } else {
            self.out.code.clc().note("code follows");
            self.jump(then);
        }
    }
}
