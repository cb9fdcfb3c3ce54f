//! Times tables of frames by running the update at each position.

use super::recording::{Frame, Recording};
use crate::engine::{ACTIVE, Leave, SCRIPT_UPDATE, ScriptCost, ScriptTiming};
use crate::timing::{Machine, Stopwatch};
use std::rc::Rc;
use vcsnd_core::Cycles;
use vcsnd_core::proof::WorstFrame;

/// Where a channel stays when its effect is over.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    AtZero,
    AtLastPosition,
}

pub(super) struct Timer {
    pub recordings: Rc<[Recording]>,
    /// What [`ACTIVE`] holds in each frame of each effect. A last silence may be left out.
    pub positions: Vec<Vec<u8>>,
    /// Sets whatever else tells a channel which effect it plays.
    pub aim: fn(Stopwatch<'_>, &mut Machine, usize, usize),
    pub rest: Rest,
    pub frame_size: usize,
    pub leave: Leave,
}

/// What a position adds to an update at position 0, on each channel. They take turns, so the two add up.
type Extra = [Cycles; 2];

fn most<'a>(extras: impl Iterator<Item = &'a Extra>) -> Extra {
    extras.fold(Extra::default(), |most, extra| [most[0].max(extra[0]), most[1].max(extra[1])])
}

impl Timer {
    pub fn time(&self, watch: Stopwatch<'_>) -> ScriptTiming {
        let mut at_zero = watch.at(SCRIPT_UPDATE);
        watch.set(&mut at_zero, ACTIVE, 0);
        watch.set(&mut at_zero, ACTIVE + 1, 0);
        let base = watch.longest(at_zero.clone(), self.leave.label());
        let extra = |effect, position: u8| -> Extra {
            [0, 1].map(|channel| {
                let mut machine = at_zero.clone();
                watch.set(&mut machine, ACTIVE + channel, position);
                (self.aim)(watch, &mut machine, channel, effect);
                watch.longest(machine, self.leave.label()) - base
            })
        };
        let of_effect =
            |(effect, positions): (usize, &Vec<u8>)| positions.iter().map(|at| extra(effect, *at)).collect::<Vec<_>>();
        let extras: Vec<Vec<Extra>> = self.positions.iter().enumerate().map(of_effect).collect();
        let resting = match self.rest {
            Rest::AtZero => Extra::default(),
            Rest::AtLastPosition => most(extras.iter().filter_map(|effect| effect.last())),
        };

        let mut timing = ScriptTiming {
            idle: base + resting[0] + resting[1],
            worst: base + most(extras.iter().flatten()).into_iter().sum::<Cycles>(),
            ..ScriptTiming::default()
        };
        for (recording, extras) in self.recordings.iter().zip(&extras) {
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
                ender.bytes += self.frame_size * usize::from(number < extras.len());
            }
            timing.scripts.push(cost);
        }
        timing
    }
}

/// The instruction that ends a frame is charged for all of it, since the others left no code.
fn describe(frame: &Frame, number: usize, cycles: Cycles) -> WorstFrame {
    let mut steps: Vec<_> = frame.steps.iter().map(|step| (*step, Cycles(0))).collect();
    if let Some((_, last)) = steps.last_mut() {
        *last = cycles;
    }
    WorstFrame { cycles, steps, frame: Some(number as u64) }
}
