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
    let pushed = pushed_before_each(layout.schedule.graph());
    let measure = |channel: usize| {
        let marks = &marks[channel.min(marks.len() - 1)];
        ChannelTimer::measure(watch, layout.turn(channel), channel, marks, &pushed)
    };
    let channels: Vec<ChannelTimer<'_>> = (0..layout.context.script_channels).map(measure).collect();
    let mut all_idle = watch.at(SCRIPT_UPDATE);
    channels.iter().for_each(|channel| channel.make_idle(&mut all_idle));
    let idle = watch.longest(all_idle, layout.context.leave.label());
    let idle_turns: Vec<Cycles> = channels.iter().map(ChannelTimer::idle_turn).collect();

    // What a script adds to an idle update, on each channel.
    let mut most_extra = vec![Cycles(0); channels.len()];
    let mut scripts = Vec::new();
    for sound in layout.context.sounds {
        let worst_frame =
            |channel: &ChannelTimer<'_>| layout.context.program.proof().worst_frame(*sound, &channel.costs);
        let first = worst_frame(&channels[0]);
        let mut cost = ScriptCost::default();
        for (number, channel) in channels.iter().enumerate() {
            let frame = if channel.costs == channels[0].costs { first.clone() } else { worst_frame(channel) };
            let extra = frame.cycles - idle_turns[number];
            most_extra[number] = most_extra[number].max(extra);
            if idle + extra > cost.alone {
                cost = ScriptCost { alone: idle + extra, frame };
            }
        }
        scripts.push(cost);
    }
    ScriptTiming {
        idle,
        worst: idle + most_extra.into_iter().sum(),
        by_cover: None,
        scripts,
        instructions: instruction_costs(layout, marks, &channels),
        stack: channels.iter().map(|channel| channel.stack).max().unwrap_or(0),
    }
}

fn instruction_costs(
    layout: &Layout<'_>,
    marks: &[Marks],
    channels: &[ChannelTimer<'_>],
) -> BTreeMap<Pc, InstructionCost> {
    let mut costs: BTreeMap<Pc, InstructionCost> = BTreeMap::new();
    for step in layout.context.sounds.iter().flat_map(|sound| layout.context.program.proof().steps(*sound)) {
        let cost = costs.entry(step.at).or_default();
        cost.cycles = channels.iter().map(|channel| channel.costs.step(*step)).fold(cost.cycles, Cycles::max);
    }
    let watch = channels[0].watch;
    for copy in marks {
        let ends = copy.pieces.iter().skip(1).map(|(_, start)| *start).chain(copy.end);
        for ((pc, start), end) in copy.pieces.iter().zip(ends) {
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
