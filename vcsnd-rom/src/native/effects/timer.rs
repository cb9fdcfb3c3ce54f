//! Times a player of recordings, by running its update from the state in which each frame finds a channel.

use super::Effects;
use super::recording::Frame;
use crate::asm::Ram;
use crate::engine::{ACTIVE, SCRIPT_UPDATE, ScriptCost, ScriptTiming};
use crate::timing::Stopwatch;
use std::collections::BTreeMap;
use vcsnd_core::Cycles;
use vcsnd_core::proof::WorstFrame;

/// One channel at the start of a frame.
#[derive(Clone)]
pub(super) struct Turn {
    /// What is known of its RAM.
    pub state: Vec<(Ram, u8)>,
    /// The bytes of data that this frame reads first.
    pub bytes: usize,
}

/// Where a channel stays when its effect is over.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    AtZero,
    AtLastTurn,
}

/// What a turn adds to an update in which [`ACTIVE`] is 0, on each channel. The two add up.
type Extra = [Cycles; 2];

fn most<'a>(extras: impl Iterator<Item = &'a Extra>) -> Extra {
    extras.fold(Extra::default(), |most, extra| [most[0].max(extra[0]), most[1].max(extra[1])])
}

/// `turns` takes an effect and a channel, and gives a turn for each frame. The last one stands for any that it leaves out.
pub(super) fn time(
    effects: &Effects<'_>,
    watch: Stopwatch<'_>,
    rest: Rest,
    turns: impl Fn(usize, usize) -> Vec<Turn>,
) -> ScriptTiming {
    let (channels, end) = (effects.context.script_channels, effects.context.leave.label());
    let mut at_zero = watch.at(SCRIPT_UPDATE);
    for channel in 0..channels {
        watch.set(&mut at_zero, ACTIVE + channel, 0);
    }
    let base = watch.longest(at_zero.clone(), end);
    let mut timed = BTreeMap::new();
    let mut extra = |turn: Turn| {
        *timed.entry(turn.state).or_insert_with_key(|state| {
            let mut machine = at_zero.clone();
            state.iter().for_each(|(ram, value)| watch.set(&mut machine, *ram, *value));
            watch.longest(machine, end).max(base) - base
        })
    };
    let of_effect = |effect| {
        let first: Vec<Cycles> = turns(effect, 0).into_iter().map(&mut extra).collect();
        let second: Vec<Cycles> = match channels {
            1 => vec![Cycles(0); first.len()],
            _ => turns(effect, 1).into_iter().map(&mut extra).collect(),
        };
        first.into_iter().zip(second).map(Extra::from).collect()
    };
    let extras: Vec<Vec<Extra>> = (0..effects.count()).map(of_effect).collect();

    let (playing, stopping) = (most(extras.iter().flatten()), most(extras.iter().filter_map(|effect| effect.last())));
    let resting = match rest {
        Rest::AtZero => Extra::default(),
        Rest::AtLastTurn => stopping,
    };
    let with_cover = |mask: usize| {
        let turn = |channel: usize| if mask >> channel & 1 == 1 { playing[channel] } else { stopping[channel] };
        base + turn(0) + turn(1)
    };
    let mut timing = ScriptTiming {
        idle: base + resting[0] + resting[1],
        worst: base + playing[0] + playing[1],
        by_cover: Some(std::array::from_fn(with_cover)),
        ..ScriptTiming::default()
    };
    for (effect, (recording, extras)) in effects.recordings.iter().zip(&extras).enumerate() {
        let turns = turns(effect, 0);
        let mut cost = ScriptCost::default();
        for (number, frame) in recording.iter().enumerate() {
            let [first, second] = extras[number.min(extras.len() - 1)];
            let cycles = first.max(second);
            let alone = base + (first + resting[1]).max(second + resting[0]);
            if alone > cost.alone {
                cost = ScriptCost { alone, frame: describe(frame, number, cycles) };
            }
            for step in &frame.steps {
                timing.instructions.entry(step.at).or_default();
            }
            let ender = timing.instructions.entry(frame.ender).or_default();
            ender.cycles = ender.cycles.max(cycles);
            ender.bytes += turns.get(number).map_or(0, |turn| turn.bytes);
        }
        timing.scripts.push(cost);
    }
    timing
}

/// The instruction that ends a frame is charged for all of it, since the others left no code.
fn describe(frame: &Frame, number: usize, cycles: Cycles) -> WorstFrame {
    let mut steps: Vec<_> = frame.steps.iter().map(|step| (*step, Cycles(0))).collect();
    if let Some((_, last)) = steps.last_mut() {
        *last = cycles;
    }
    WorstFrame { cycles, steps, frame: Some(number as u64) }
}
