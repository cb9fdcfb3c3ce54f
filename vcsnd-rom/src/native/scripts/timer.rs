//! Times each instruction on the generated code, and has the checker find the frame in which they add up to the most.

use super::emit::Marks;
use super::graph::{Cause, Expr, Flow, Graph, NodeId, Outcome, Role, Sleep, Value};
use super::held::Holder;
use super::plan::Place;
use super::turn::{ADDRESS, Bookmark, Layout, Turn};
use crate::asm::{Label, Mnemonic, Operand};
use crate::engine::{ACTIVE, InstructionCost, SCRIPT_UPDATE, ScriptCost, ScriptTiming};
use crate::timing::{Machine, Stopwatch};
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::Cycles;
use vcsnd_core::check::{FrameCosts, WorstFrame};
use vcsnd_core::ir::Pc;
use vcsnd_core::vm::{Exit, Step};

/// What one channel is charged. Whatever has no code is missing, and costs nothing.
#[derive(Debug, Default, PartialEq, Eq)]
struct Costs {
    /// By the cells on the stack.
    steps: BTreeMap<Step, BTreeMap<usize, Cycles>>,
    /// By the cells on the stack and the instruction that ended the last frame.
    resumptions: BTreeMap<Pc, BTreeMap<(usize, Option<Pc>), Cycles>>,
}

fn dearest<K>(costs: Option<&BTreeMap<K, Cycles>>) -> Cycles {
    costs
        .and_then(|costs| costs.values().copied().max())
        .unwrap_or_default()
}

fn raise<K: Ord>(costs: &mut BTreeMap<K, Cycles>, key: K, cycles: Cycles) {
    let cost = costs.entry(key).or_default();
    *cost = cycles.max(*cost);
}

impl FrameCosts for Costs {
    fn resume(&self, at: Pc) -> Cycles {
        dearest(self.resumptions.get(&at))
    }

    fn step(&self, step: Step) -> Cycles {
        dearest(self.steps.get(&step))
    }

    fn step_with(&self, step: Step, cells: usize) -> Cycles {
        self.steps
            .get(&step)
            .and_then(|costs| costs.get(&cells))
            .copied()
            .unwrap_or_default()
    }

    fn resume_with(&self, at: Pc, cells: usize, after: Option<Pc>) -> Cycles {
        let exact = self
            .resumptions
            .get(&at)
            .and_then(|costs| costs.get(&(cells, after)));
        exact.copied().unwrap_or_else(|| self.resume(at))
    }
}

struct ChannelTimer<'a> {
    watch: Stopwatch<'a>,
    turn: Turn<'a>,
    channel: usize,
    marks: &'a Marks,
    /// Where instructions start and where the turn ends.
    stops: BTreeSet<u16>,
    /// The bytes that the scripts' own `JSR`s have pushed when each node runs.
    pushed: &'a [Option<usize>],
    costs: Costs,
    stack: usize,
}

pub(super) fn time(layout: &Layout<'_>, marks: &[Marks], watch: Stopwatch<'_>) -> ScriptTiming {
    let pushed = pushed_before_each(layout.plan.graph());
    let channels = [0, 1].map(|channel| {
        let marks = &marks[channel.min(marks.len() - 1)];
        ChannelTimer::measure(watch, layout.turn(channel), channel, marks, &pushed)
    });
    let mut both_idle = watch.at(SCRIPT_UPDATE);
    channels
        .iter()
        .for_each(|channel| channel.make_idle(&mut both_idle));
    let idle = watch.longest(both_idle, layout.context.leave.label());
    let idle_turns = channels.each_ref().map(ChannelTimer::idle_turn);

    let mut most_extra = [Cycles(0); 2];
    let mut scripts = Vec::new();
    for sound in layout.context.sounds {
        let worst_frame = |channel: usize| {
            layout
                .context
                .program
                .proof()
                .worst_frame(*sound, &channels[channel].costs)
        };
        let first = worst_frame(0);
        let second: WorstFrame = if channels[0].costs == channels[1].costs {
            first.clone()
        } else {
            worst_frame(1)
        };
        let extra = [first.cycles - idle_turns[0], second.cycles - idle_turns[1]];
        most_extra = [0, 1].map(|channel| most_extra[channel].max(extra[channel]));
        let frame = if extra[1] > extra[0] { second } else { first };
        scripts.push(ScriptCost {
            alone: idle + extra[0].max(extra[1]),
            frame,
        });
    }
    ScriptTiming {
        idle,
        worst: idle + most_extra[0] + most_extra[1],
        scripts,
        instructions: instruction_costs(layout, marks, &channels),
        stack: channels[0].stack.max(channels[1].stack),
    }
}

fn instruction_costs(
    layout: &Layout<'_>,
    marks: &[Marks],
    channels: &[ChannelTimer<'_>; 2],
) -> BTreeMap<Pc, InstructionCost> {
    let mut costs: BTreeMap<Pc, InstructionCost> = BTreeMap::new();
    for step in layout
        .context
        .sounds
        .iter()
        .flat_map(|sound| layout.context.program.proof().steps(*sound))
    {
        let cost = costs.entry(step.at).or_default();
        cost.cycles = channels
            .iter()
            .map(|channel| channel.costs.step(*step))
            .fold(cost.cycles, Cycles::max);
    }
    let watch = channels[0].watch;
    for copy in marks {
        let ends = copy
            .pieces
            .iter()
            .skip(1)
            .map(|(_, start)| *start)
            .chain(copy.end);
        for ((pc, start), end) in copy.pieces.iter().zip(ends) {
            costs.entry(*pc).or_default().bytes +=
                usize::from(watch.address(end).wrapping_sub(watch.address(*start)));
        }
    }
    costs
}

fn pushed_before_each(graph: &Graph) -> Vec<Option<usize>> {
    let step = |id: NodeId, pushed: &usize| match &graph[id].flow {
        Flow::Call { routine, back } => vec![(*routine, pushed + 2), (*back, *pushed)],
        Flow::Return(_) => Vec::new(),
        flow => flow
            .successors()
            .into_iter()
            .map(|to| (to, *pushed))
            .collect(),
    };
    graph.propagate(0, step, |most, arriving| {
        std::mem::replace(most, arriving.max(*most)) < arriving
    })
}

impl<'a> ChannelTimer<'a> {
    fn measure(
        watch: Stopwatch<'a>,
        turn: Turn<'a>,
        channel: usize,
        marks: &'a Marks,
        pushed: &'a [Option<usize>],
    ) -> Self {
        let plan = &turn.layout.plan;
        let graph = plan.graph();
        let stops = BTreeSet::new();
        let mut timer = ChannelTimer {
            watch,
            turn,
            channel,
            marks,
            stops,
            pushed,
            costs: Costs::default(),
            stack: 0,
        };
        let heads = graph
            .ids()
            .filter(|id| matches!(graph[*id].role, Role::Head(_)));
        let places = heads.map(|head| plan.place(head)).chain([Place::EndOfTurn]);
        timer.stops = places.filter_map(|place| timer.address(place)).collect();

        for head in graph.ids() {
            if let Role::Head(outcomes) = &graph[head].role {
                outcomes
                    .iter()
                    .for_each(|outcome| timer.time_step(head, *outcome));
            }
        }
        let mut wakings: BTreeMap<NodeId, Vec<Machine>> = BTreeMap::new();
        for (mut sleeper, mut sleep) in plan.sleeps() {
            for chunk in plan
                .runs
                .as_ref()
                .map(|runs| runs.after(sleeper))
                .into_iter()
                .flatten()
            {
                let cycles = timer.run(timer.waking(sleeper, sleep), Place::EndOfTurn, 0);
                timer.charge_resumption(sleeper, sleep, Cycles(0));
                (sleeper, sleep) = (chunk.sleeper, chunk.sleep);
                timer.charge(sleeper, Exit::Yield(graph[sleep.resumes].site.pc), cycles);
            }
            let waking = timer.waking(sleeper, sleep);
            wakings
                .entry(plan.scripts.landings[sleep.to.0])
                .or_default()
                .push(waking.clone());
            timer.time_resumption(sleeper, sleep, waking);
        }
        // A sleep that notes nothing down wakes as the one before it did.
        for id in graph.ids().filter(|id| plan.repeats(*id)) {
            let Flow::Sleep(sleep) = graph[id].flow else {
                continue;
            };
            for waking in wakings
                .get(&plan.scripts.landings[sleep.to.0])
                .into_iter()
                .flatten()
            {
                timer.time_resumption(id, sleep, waking.clone());
            }
        }
        timer
    }

    /// `None` for a node that got no code.
    fn address(&self, place: Place) -> Option<u16> {
        let has_code = match place {
            Place::EndOfTurn => true,
            Place::STOP => self.turn.layout.plan.stops(),
            Place::Node(id) => self.marks.held.contains_key(&id),
        };
        has_code.then(|| self.watch.address(self.turn.label(place)))
    }

    fn machine_at(&self, pc: u16) -> Machine {
        let mut machine = Machine::at(pc);
        machine.x = Some(self.channel as u8);
        machine
    }

    /// The longest way to `goal` that passes no other instruction. The `RTS` that ends the update is left out.
    fn run(&mut self, start: Machine, goal: Place, pushed: usize) -> Cycles {
        let Some(goal_address) = self.address(goal) else {
            return Cycles(0);
        };
        let rts = Cycles(Operand::None.opcode(Mnemonic::Rts).cycles.into());
        let already_pushed = start.stack.len();
        let mut longest = Cycles(0);
        for path in self
            .watch
            .paths(start, |machine| self.stops.get(&machine.pc).copied())
        {
            self.stack = self
                .stack
                .max(pushed + path.deepest.saturating_sub(already_pushed));
            longest = longest.max(match path.stop {
                Some(address) if address == goal_address => path.cycles,
                None if goal == Place::EndOfTurn => path.cycles - rts,
                _ => continue,
            });
        }
        longest
    }

    fn charge(&mut self, head: NodeId, exit: Exit, cycles: Cycles) {
        let site = self.turn.layout.plan.graph()[head].site;
        raise(
            self.costs
                .steps
                .entry(Step { at: site.pc, exit })
                .or_default(),
            site.cells,
            cycles,
        );
    }

    fn time_step(&mut self, head: NodeId, outcome: Outcome) {
        let plan = &self.turn.layout.plan;
        let graph = plan.graph();
        let Place::Node(first) = plan.place(head) else {
            return;
        };
        let is_own_code = match first {
            Graph::STOP => outcome.exit == Exit::Stop,
            _ => graph[first].site == graph[head].site,
        };
        let Some(start) = self.address(Place::Node(first)).filter(|_| is_own_code) else {
            return;
        };
        let mut machine = self.machine_at(start);
        for assign in &graph[first].assigns {
            if let Expr::Lookup(table, index) = assign.expr {
                let last = self.turn.layout.context.program.module()[table]
                    .entries
                    .len()
                    - 1;
                self.assume(&mut machine, first, index, last as u8);
            }
        }
        match (&graph[first].flow, outcome.cause) {
            (Flow::Switch { on, .. }, Some(Cause::Case(case))) => {
                self.assume(&mut machine, first, *on, case)
            }
            (Flow::Return(_), Some(Cause::CalledBy(call))) => {
                if self.address(Place::Node(call)).is_none() {
                    return;
                }
                let back = self.watch.address(self.turn.label_after(call) - 1);
                machine.stack.extend(back.to_be_bytes().map(Some));
            }
            _ => {}
        }
        let goal = outcome
            .next
            .map_or(Place::EndOfTurn, |next| plan.place(next));
        let cycles = self.run(machine, goal, self.pushed[first.0].unwrap_or(0));
        self.charge(head, outcome.exit, cycles);
    }

    /// Gives a variable or an input a value, wherever the code of `node` looks for it.
    fn assume(&self, machine: &mut Machine, node: NodeId, value: Value, byte: u8) {
        match self
            .turn
            .operand(self.turn.layout.plan.graph()[node].unit, value)
        {
            Operand::Ram(ram) => self.watch.set(machine, ram, byte),
            Operand::RamX(ram) => self.watch.set(machine, ram + self.channel, byte),
            _ => {}
        }
        let holds = |holder| self.marks.held[&node].has(holder, Expr::Copy(value));
        machine.a = holds(Holder::A).then_some(byte);
        machine.y = holds(Holder::Y).then_some(byte);
        machine.zero = holds(Holder::ZeroFlag).then_some(byte == 0);
    }

    fn time_resumption(&mut self, sleeper: NodeId, sleep: Sleep, waking: Machine) {
        let plan = &self.turn.layout.plan;
        let cycles = self.run(waking, plan.place(sleep.resumes), 0);
        self.charge_resumption(sleeper, sleep, cycles);
    }

    fn charge_resumption(&mut self, sleeper: NodeId, sleep: Sleep, cycles: Cycles) {
        let plan = &self.turn.layout.plan;
        let (sleeper, resumes) = (&plan.graph()[sleeper], plan.graph()[sleep.resumes].site);
        let after = (sleeper.role != Role::Entry).then_some(sleeper.site.pc);
        raise(
            self.costs.resumptions.entry(resumes.pc).or_default(),
            (resumes.cells, after),
            cycles,
        );
    }

    /// At the beginning of the turn that follows a sleep.
    fn waking(&self, sleeper: NodeId, sleep: Sleep) -> Machine {
        let layout = self.turn.layout;
        let mut machine = self.machine_at(self.watch.address(self.turn.beginning()));
        let active = ACTIVE + self.channel;
        match layout.bookmark {
            Bookmark::State => self
                .watch
                .set(&mut machine, active, layout.state(sleeper, sleep)),
            Bookmark::Vector => {
                self.watch.set(&mut machine, active, 1);
                self.point_vector(&mut machine, self.turn.label_of(sleep.to));
            }
            Bookmark::ReturnAddress => {
                let [low, high] = self
                    .watch
                    .address(self.turn.label_after(sleeper) - 1)
                    .to_le_bytes();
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

    fn make_idle(&self, machine: &mut Machine) {
        if self.turn.layout.idles_by_vector() {
            self.point_vector(machine, self.turn.label(Place::EndOfTurn));
        } else {
            self.watch.set(machine, ACTIVE + self.channel, 0);
        }
    }

    fn idle_turn(&self) -> Cycles {
        let mut machine = self.machine_at(self.watch.address(self.turn.beginning()));
        self.make_idle(&mut machine);
        self.watch
            .longest(machine, Some(self.turn.label(Place::EndOfTurn)))
    }
}
