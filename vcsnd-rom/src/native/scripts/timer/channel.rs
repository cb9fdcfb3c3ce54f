//! Runs one channel's code from each instruction to the next, and from each waking to its first instruction.

use super::costs::{Costs, raise};
use crate::asm::{Content, Holder, Label, Mnemonic, Operand};
use crate::engine::ACTIVE;
use crate::native::scripts::emit::Marks;
use crate::native::scripts::graph::{Cause, Expr, Flow, Graph, NodeId, Outcome, Role, Sleep, Value};
use crate::native::scripts::layout::Resume;
use crate::native::scripts::schedule::Place;
use crate::native::scripts::turn::{ADDRESS, Turn};
use crate::timing::{Machine, Stopwatch};
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::Cycles;
use vcsnd_core::vm::{Exit, Step};

pub(super) struct ChannelTimer<'a> {
    pub watch: Stopwatch<'a>,
    turn: Turn<'a>,
    channel: usize,
    marks: &'a Marks,
    /// Where instructions start and where the turn ends.
    stops: BTreeSet<u16>,
    /// The bytes that the scripts' own `JSR`s have pushed when each node runs.
    pushed: &'a [Option<usize>],
    pub costs: Costs,
    pub stack: usize,
}

impl<'a> ChannelTimer<'a> {
    pub fn measure(
        watch: Stopwatch<'a>,
        turn: Turn<'a>,
        channel: usize,
        marks: &'a Marks,
        pushed: &'a [Option<usize>],
    ) -> Self {
        let schedule = &turn.layout.schedule;
        let graph = schedule.graph();
        let stops = BTreeSet::new();
        let mut timer = ChannelTimer { watch, turn, channel, marks, stops, pushed, costs: Costs::default(), stack: 0 };
        let heads = graph.ids().filter(|id| matches!(graph[*id].role, Role::Head(_)));
        let places = heads.map(|head| schedule.place(head)).chain([Place::EndOfTurn]);
        timer.stops = places.filter_map(|place| timer.address(place)).collect();

        for head in graph.ids() {
            if let Role::Head(outcomes) = &graph[head].role {
                outcomes.iter().for_each(|outcome| timer.time_step(head, *outcome));
            }
        }
        let mut wakings: BTreeMap<NodeId, Vec<Machine>> = BTreeMap::new();
        for (mut sleeper, mut sleep) in schedule.sleeps() {
            for chunk in schedule.runs.as_ref().map(|runs| runs.after(sleeper)).into_iter().flatten() {
                let cycles = timer.run(timer.waking(sleeper, sleep), Place::EndOfTurn, 0);
                timer.charge_resumption(sleeper, sleep, Cycles(0));
                (sleeper, sleep) = (chunk.sleeper, chunk.sleep);
                timer.charge(sleeper, Exit::Yield(graph[sleep.resumes].site.pc), cycles);
            }
            let waking = timer.waking(sleeper, sleep);
            wakings.entry(schedule.scripts.landings[sleep.to.0]).or_default().push(waking.clone());
            timer.time_resumption(sleeper, sleep, waking);
        }
        // A sleep that notes nothing down wakes as the one before it did.
        for id in graph.ids().filter(|id| schedule.repeats(*id)) {
            let Flow::Sleep(sleep) = graph[id].flow else {
                continue;
            };
            for waking in wakings.get(&schedule.scripts.landings[sleep.to.0]).into_iter().flatten() {
                timer.time_resumption(id, sleep, waking.clone());
            }
        }
        timer
    }

    /// `None` for a node that got no code.
    fn address(&self, place: Place) -> Option<u16> {
        let has_code = match place {
            Place::EndOfTurn => true,
            Place::STOP => self.turn.layout.schedule.stops(),
            Place::Node(id) => self.marks.known.contains_key(&id),
        };
        has_code.then(|| self.watch.address(self.turn.label(place)))
    }

    fn machine_at(&self, pc: u16) -> Machine {
        Machine::at(pc).with_x(self.channel as u8)
    }

    /// The longest way to `goal` that passes no other instruction. The `RTS` that ends the update is left out.
    fn run(&mut self, start: Machine, goal: Place, pushed: usize) -> Cycles {
        let Some(goal_address) = self.address(goal) else {
            return Cycles(0);
        };
        let rts = Cycles(Operand::None.opcode(Mnemonic::Rts).cycles.into());
        let already_pushed = start.stack.len();
        let mut longest = Cycles(0);
        for path in self.watch.paths(start, |machine| self.stops.get(&machine.pc).copied()) {
            self.stack = self.stack.max(pushed + path.deepest.saturating_sub(already_pushed));
            longest = longest.max(match path.stop {
                Some(address) if address == goal_address => path.cycles,
                None if goal == Place::EndOfTurn => path.cycles - rts,
                _ => continue,
            });
        }
        longest
    }

    fn charge(&mut self, head: NodeId, exit: Exit, cycles: Cycles) {
        let site = self.turn.layout.schedule.graph()[head].site;
        raise(self.costs.steps.entry(Step { at: site.pc, exit }).or_default(), site.cells, cycles);
    }

    fn time_step(&mut self, head: NodeId, outcome: Outcome) {
        let schedule = &self.turn.layout.schedule;
        let graph = schedule.graph();
        let Place::Node(first) = schedule.place(head) else {
            return;
        };
        let is_own_code = match first {
            Graph::STOP => outcome.exit == Exit::Stop,
            _ => graph[first].site == graph[head].site,
        };
        let Some(start) = self.address(Place::Node(first)).filter(|_| is_own_code) else {
            return;
        };
        // A last jump to the end of the turn is dropped, which may leave nothing of a node.
        if Some(start) == self.address(Place::EndOfTurn) {
            return;
        }
        let mut machine = self.machine_at(start);
        for assign in &graph[first].assigns {
            if let Expr::Lookup(table, index) = assign.expr {
                let last = self.turn.layout.context.program.module()[table].entries.len() - 1;
                self.assume(&mut machine, first, index, last as u8);
            }
        }
        match (&graph[first].flow, outcome.cause) {
            (Flow::Switch { on, .. }, Some(Cause::Case(case))) => self.assume(&mut machine, first, *on, case),
            (Flow::Return(_), Some(Cause::CalledBy(call))) => {
                if self.address(Place::Node(call)).is_none() {
                    return;
                }
                let back = self.watch.address(self.turn.label_after(call) - 1);
                machine.stack.extend(back.to_be_bytes().map(Some));
            }
            _ => {}
        }
        let goal = outcome.next.map_or(Place::EndOfTurn, |next| schedule.place(next));
        let cycles = self.run(machine, goal, self.pushed[first.0].unwrap_or(0));
        self.charge(head, outcome.exit, cycles);
    }

    /// Gives a variable or an input a value, wherever the code of `node` looks for it.
    fn assume(&self, machine: &mut Machine, node: NodeId, value: Value, byte: u8) {
        let operand = self.turn.operand(self.turn.layout.schedule.graph()[node].unit, value);
        match operand {
            Operand::Ram(ram) => self.watch.set(machine, ram, byte),
            Operand::RamX(ram) => self.watch.set(machine, ram + self.channel, byte),
            _ => {}
        }
        let holds = |holder| self.marks.known[&node].holds(holder, Content::Of(operand));
        machine.a = holds(Holder::A).then_some(byte);
        machine.y = holds(Holder::Y).then_some(byte);
        machine.zero = holds(Holder::Flags).then_some(byte == 0);
    }

    fn time_resumption(&mut self, sleeper: NodeId, sleep: Sleep, waking: Machine) {
        let schedule = &self.turn.layout.schedule;
        let cycles = self.run(waking, schedule.place(sleep.resumes), 0);
        self.charge_resumption(sleeper, sleep, cycles);
    }

    fn charge_resumption(&mut self, sleeper: NodeId, sleep: Sleep, cycles: Cycles) {
        let schedule = &self.turn.layout.schedule;
        let (sleeper, resumes) = (&schedule.graph()[sleeper], schedule.graph()[sleep.resumes].site);
        let after = (sleeper.role != Role::Entry).then_some(sleeper.site.pc);
        raise(self.costs.resumptions.entry(resumes.pc).or_default(), (resumes.cells, after), cycles);
    }

    /// At the beginning of the turn that follows a sleep.
    fn waking(&self, sleeper: NodeId, sleep: Sleep) -> Machine {
        let layout = self.turn.layout;
        let mut machine = self.machine_at(self.watch.address(self.turn.beginning()));
        let active = ACTIVE + self.channel;
        match layout.resume {
            Resume::State => self.watch.set(&mut machine, active, layout.state(sleeper, sleep)),
            Resume::Vector => {
                self.watch.set(&mut machine, active, 1);
                self.point_vector(&mut machine, self.turn.label_of(sleep.to));
            }
            Resume::ReturnAddress => {
                let [low, high] = self.watch.address(self.turn.label_after(sleeper) - 1).to_le_bytes();
                self.watch.set(&mut machine, ADDRESS + self.channel, low);
                self.watch.set(&mut machine, active, high);
            }
        }
        machine
    }

    fn point_vector(&self, machine: &mut Machine, to: Label) {
        let [low, high] = self.watch.address(to).to_le_bytes();
        self.watch.set(machine, self.turn.vector(), low);
        self.watch.set(machine, self.turn.vector() + 1, high);
    }

    pub fn make_idle(&self, machine: &mut Machine) {
        if self.turn.layout.idles_by_vector() {
            self.point_vector(machine, self.turn.label(Place::EndOfTurn));
        } else {
            self.watch.set(machine, ACTIVE + self.channel, 0);
        }
    }

    pub fn idle_turn(&self) -> Cycles {
        let mut machine = self.machine_at(self.watch.address(self.turn.beginning()));
        self.make_idle(&mut machine);
        self.watch.longest(machine, Some(self.turn.label(Place::EndOfTurn)))
    }
}
