//! Times each instruction on the generated code, and has the checker find the frame in which they add up to the most.

mod channel;
mod costs;

use super::emit::Marks;
use super::graph::{Flow, Graph, NodeId};
use super::layout::Layout;
use crate::engine::{InstructionCost, SCRIPT_UPDATE, ScriptCost, ScriptTiming};
use crate::timing::Stopwatch;
use channel::ChannelTimer;
use std::collections::BTreeMap;
use vcsnd_core::Cycles;
use vcsnd_core::ir::Pc;
use vcsnd_core::proof::FrameCosts;

pub(super) fn time(layout: &Layout<'_>, marks: &[Marks], watch: Stopwatch<'_>) -> ScriptTiming {
    let pushed = pushed_before_each(layout.plan.graph());
    let channels = [0, 1].map(|channel| {
        let marks = &marks[channel.min(marks.len() - 1)];
        ChannelTimer::measure(watch, layout.turn(channel), channel, marks, &pushed)
    });
    let mut both_idle = watch.at(SCRIPT_UPDATE);
    channels.iter().for_each(|channel| channel.make_idle(&mut both_idle));
    let idle = watch.longest(both_idle, layout.context.leave.label());
    let idle_turns = channels.each_ref().map(ChannelTimer::idle_turn);

    let mut most_extra = [Cycles(0); 2];
    let mut scripts = Vec::new();
    for sound in layout.context.sounds {
        let worst_frame = |channel: usize| layout.context.program.proof().worst_frame(*sound, &channels[channel].costs);
        let first = worst_frame(0);
        let second = if channels[0].costs == channels[1].costs { first.clone() } else { worst_frame(1) };
        let extra = [first.cycles - idle_turns[0], second.cycles - idle_turns[1]];
        most_extra = [0, 1].map(|channel| most_extra[channel].max(extra[channel]));
        let frame = if extra[1] > extra[0] { second } else { first };
        scripts.push(ScriptCost { alone: idle + extra[0].max(extra[1]), frame });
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
    for step in layout.context.sounds.iter().flat_map(|sound| layout.context.program.proof().steps(*sound)) {
        let cost = costs.entry(step.at).or_default();
        cost.cycles = channels.iter().map(|channel| channel.costs.step(*step)).fold(cost.cycles, Cycles::max);
    }
    let watch = channels[0].watch;
    for copy in marks {
        let mut ends: Vec<_> = copy.pieces.iter().skip(1).map(|(_, start)| *start).collect();
        ends.extend(copy.end);
        for ((pc, start), &end) in copy.pieces.iter().zip(&ends) {
            costs.entry(*pc).or_default().bytes += usize::from(watch.address(end).wrapping_sub(watch.address(*start)));
        }
    }
    costs
}

fn pushed_before_each(graph: &Graph) -> Vec<Option<usize>> {
    let step = |id: NodeId, pushed: &usize| match &graph[id].flow {
        Flow::Call { routine, back } => vec![(*routine, pushed + 2), (*back, *pushed)],
        Flow::Return(_) => Vec::new(),
        flow => flow.successors().into_iter().map(|to| (to, *pushed)).collect(),
    };
    graph.propagate(0, step, |most, arriving| std::mem::replace(most, arriving.max(*most)) < arriving)
}
