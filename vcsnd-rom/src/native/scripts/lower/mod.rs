//! From instructions to the flow graph.

mod calls;
mod operands;

pub(super) use operands::constant;

use super::graph::{Assign, Cause, Expr, Flow, Graph, Node, NodeId, Outcome, Role, Site, Sleep, Test, Value, Var};
use super::reach::Reach;
use crate::engine::Context;
use operands::comparison;
use std::collections::BTreeMap;
use vcsnd_core::ir::{Instr, Module, Pc, Reg, TiaReg};
use vcsnd_core::vm::Exit;

/// Who counts the frames of a `WAIT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waiting {
    /// The script wakes in each frame to do it.
    InScript,
    /// The channel's turn lets the script sleep for up to 256 frames.
    InTurn,
}

struct Lowering<'a> {
    module: &'a Module,
    reach: &'a Reach,
    waiting: Waiting,
    heads: BTreeMap<Site, NodeId>,
    graph: Graph,
    /// The node whose instruction is being lowered.
    head: NodeId,
}

pub(super) fn lower(context: &Context<'_>, reach: &Reach, waiting: Waiting) -> Graph {
    let module = context.program.module();
    let unit_of = context.unit_of_each_block();
    let blank = |site: &Site| Node {
        site: *site,
        unit: unit_of[&module[site.pc].block],
        role: Role::Part,
        assigns: Vec::new(),
        flow: Flow::Stop,
    };
    let stop = reach.sites.last();
    let nodes: Vec<_> = stop.into_iter().chain(&reach.sites).map(blank).collect();
    let mut lowering = Lowering {
        module,
        reach,
        waiting,
        heads: reach.sites.iter().copied().zip((1..).map(NodeId)).collect(),
        graph: Graph { nodes, entries: Vec::new() },
        head: Graph::STOP,
    };
    for site in &reach.sites {
        lowering.instruction(*site);
    }
    for pc in context.sounds.iter().filter_map(|sound| module.entry(*sound)) {
        lowering.entry(Site { pc, cells: 0 });
    }
    lowering.graph
}

fn sleep(frames: u16, to: NodeId, resumes: NodeId) -> Flow {
    Flow::Sleep(Sleep { frames, to, resumes, is_silent: false })
}

impl Lowering<'_> {
    fn site(&self) -> Site {
        self.graph[self.head].site
    }

    /// The head of another instruction at the same depth. One that cannot run is as good as a `STOP`.
    fn head_at(&self, pc: Pc) -> NodeId {
        self.heads.get(&Site { pc, ..self.site() }).copied().unwrap_or(Graph::STOP)
    }

    fn assign(&mut self, assign: Assign) {
        self.graph[self.head].assigns.push(assign);
    }

    fn part(&mut self, assigns: Vec<Assign>, flow: Flow) -> NodeId {
        let Node { site, unit, .. } = self.graph[self.head];
        self.graph.nodes.push(Node { site, unit, role: Role::Part, assigns, flow });
        NodeId(self.graph.nodes.len() - 1)
    }

    fn entry(&mut self, site: Site) {
        self.head = self.heads[&site];
        let registers = (0..Reg::COUNT).map(|register| site.cell(Reg(register)));
        let state = registers.chain([Var::Flag]).chain(TiaReg::ALL.map(Var::Tia));
        let clear = self.part(state.map(|var| var.set(Expr::known(0))).collect(), Flow::Go(self.head));
        let entry = self.part(Vec::new(), sleep(1, clear, self.head));
        self.graph[clear].role = Role::Clearing;
        self.graph[entry].role = Role::Entry;
        self.graph.entries.push(entry);
    }

    fn instruction(&mut self, site: Site) {
        self.head = self.heads[&site];
        let outcome = |exit| {
            let next = if let Exit::To(pc) = exit { Some(self.head_at(pc)) } else { None };
            Outcome { exit, next, cause: None }
        };
        let mut outcomes: Vec<Outcome> = self.reach.exits(site.pc).map(outcome).collect();
        let next = self.head_at(site.pc.plus(1));
        let module = self.module;
        let mut then_next = |target: Var, expr| {
            self.assign(target.set(expr));
            Flow::Go(next)
        };
        let flow = match module[site.pc].instr {
            Instr::Move(target, operand) => then_next(site.target(target), Expr::Copy(site.operand(operand))),
            Instr::Alu(operation, register, operand) => {
                let cell = site.cell(register);
                then_next(cell, Expr::Alu(operation, Value::Var(cell), site.operand(operand)))
            }
            Instr::Trunc(register, source) => {
                then_next(Var::Tia(register), Expr::ShiftRight(site.source(source), register.fraction_bits()))
            }
            Instr::Div2(register) => {
                then_next(site.cell(register), Expr::ShiftRight(Value::Var(site.cell(register)), 1))
            }
            Instr::Lkup(target, table, index) => {
                then_next(site.target(target), Expr::Lookup(table, site.source(index)))
            }
            Instr::Done => sleep(1, next, next),
            Instr::Wait(frames) => self.wait(frames.get(), next),
            Instr::Stop => Flow::Go(Graph::STOP),
            Instr::Go(target) => Flow::Go(self.head_at(target)),
            Instr::Durd(counter) => {
                self.assign(site.cell(counter).decrement());
                let again = self.part(Vec::new(), sleep(1, self.head, self.head));
                let ways = [(Exit::To(site.pc.plus(1)), next), (Exit::Yield(site.pc), again)];
                self.branch(Test::is_zero(Value::Var(site.cell(counter))), ways)
            }
            Instr::Dect(counter) => {
                self.assign(site.cell(counter).decrement());
                self.skip_if(Test::is_zero(Value::Var(site.cell(counter))), true)
            }
            Instr::Zert(source) => self.skip_if(Test::is_zero(site.source(source)), true),
            Instr::Compare(left, right, condition) => {
                let (test, result) = comparison(site.source(left), condition, site.operand(right));
                self.skip_if(test, result)
            }
            Instr::Flgt => {
                let ways = [1, 2].map(|ahead| site.pc.plus(ahead)).map(|pc| (Exit::To(pc), self.head_at(pc)));
                self.branch(Test::is_zero(Value::Var(Var::Flag)), ways)
            }
            Instr::Ongo { index, .. } => {
                for outcome in &mut outcomes {
                    if let Exit::To(choice) = outcome.exit {
                        outcome.cause = Some(Cause::Case((choice.0 - site.pc.0 - 1) as u8));
                    }
                }
                switch(site.source(index), &outcomes)
            }
            Instr::Call(routine, ref arguments) => self.call(routine, arguments, &mut outcomes),
            Instr::Ret | Instr::Retf => self.leave_routine(&mut outcomes),
        };
        self.graph[self.head].flow = flow;
        self.graph[self.head].role = Role::Head(outcomes);
    }

    /// Takes the first way if `test` holds, and tests nothing if the checker ruled one of them out.
    fn branch(&self, test: Test, [yes, no]: [(Exit, NodeId); 2]) -> Flow {
        let is_possible = |exit| self.reach.exits(self.site().pc).any(|possible| possible == exit);
        match (is_possible(yes.0), is_possible(no.0)) {
            (true, true) => Flow::Branch { test, yes: yes.1, no: no.1 },
            (true, false) => Flow::Go(yes.1),
            (false, _) => Flow::Go(no.1),
        }
    }

    fn skip_if(&mut self, test: Test, result: bool) -> Flow {
        let ways = [result, !result].map(|skips| {
            let pc = self.site().pc.plus(1 + u32::from(skips));
            let set_flag = vec![Var::Flag.set(Expr::known(skips.into()))];
            (Exit::To(pc), self.part(set_flag, Flow::Go(self.head_at(pc))))
        });
        self.branch(test, ways)
    }

    fn wait(&mut self, frames: u16, next: NodeId) -> Flow {
        const ROUND: u16 = 256;
        let rounds = frames.div_ceil(ROUND);
        let first_round = frames - (rounds - 1) * ROUND;
        let counts_frames = self.waiting == Waiting::InScript && frames > 1;
        let counters = [(Var::Rounds, rounds, rounds > 1), (Var::Frames, first_round, counts_frames)];
        let again = self.part(Vec::new(), Flow::Stop);
        let mut wake = next;
        for &(counter, count, _) in counters.iter().filter(|(.., is_needed)| *is_needed) {
            self.assign(counter.set(Expr::known(count as u8)));
            let test = Test::is_zero(Value::Var(counter));
            wake = self.part(vec![counter.decrement()], Flow::Branch { test, yes: wake, no: again });
        }
        let (first, later) = if counts_frames { (1, 1) } else { (first_round, ROUND) };
        self.graph[again].flow = sleep(later, wake, next);
        sleep(first, wake, next)
    }
}

fn switch(on: Value, outcomes: &[Outcome]) -> Flow {
    let case = |outcome: &Outcome| match outcome.cause {
        Some(Cause::Case(case)) => Some((case, outcome.next?)),
        _ => None,
    };
    let cases: Vec<(u8, NodeId)> = outcomes.iter().filter_map(case).collect();
    match cases[..] {
        [] => Flow::Go(Graph::STOP),
        [(_, only)] => Flow::Go(only),
        _ => Flow::Switch { on, cases },
    }
}
