//! Times a reel by running the update at each of its positions.

use super::recording::Recording;
use super::reel::Reel;
use crate::engine::{ACTIVE, InstructionCost, Leave, SCRIPT_UPDATE, ScriptCost, ScriptTiming};
use crate::timing::Stopwatch;
use std::rc::Rc;
use vcsnd_core::Cycles;
use vcsnd_core::check::WorstFrame;

pub(super) struct Timer {
    pub recordings: Rc<[Recording]>,
    pub reel: Rc<Reel>,
    pub frame_size: usize,
    pub leave: Leave,
}

impl Timer {
    fn update(&self, watch: Stopwatch<'_>, positions: [u8; 2]) -> Cycles {
        let mut machine = watch.at(SCRIPT_UPDATE);
        watch.set(&mut machine, ACTIVE, positions[0]);
        watch.set(&mut machine, ACTIVE + 1, positions[1]);
        watch.longest(machine, self.leave.label())
    }

    pub fn time(&self, watch: Stopwatch<'_>) -> ScriptTiming {
        let first_idle = self.update(watch, [0, 0]);
        // What each position adds on each channel. The channels take their turns one after the other, so it adds up.
        let extra = |position| {
            [[position, 0], [0, position]]
                .map(|positions| self.update(watch, positions) - first_idle)
        };
        let extras: Vec<[Cycles; 2]> = (0..self.reel.first + self.reel.slots.len())
            .map(|position| extra(position as u8))
            .collect();
        let most = |positions: &[u8]| -> [Cycles; 2] {
            [0, 1].map(|channel| {
                positions
                    .iter()
                    .map(|at| extras[usize::from(*at)][channel])
                    .max()
                    .unwrap_or_default()
            })
        };

        // Unless it is watched, a channel rests at the end of the effect that it played last.
        let effects: Vec<Vec<u8>> = (0..self.recordings.len())
            .map(|effect| self.reel.positions(effect).collect())
            .collect();
        let ends: Vec<u8> = effects
            .iter()
            .filter_map(|positions| positions.last().copied())
            .collect();
        let resting = if self.reel.first == 0 {
            most(&ends)
        } else {
            [Cycles(0); 2]
        };
        let mut timing = ScriptTiming {
            idle: first_idle + resting.into_iter().sum(),
            worst: first_idle + most(&effects.concat()).into_iter().sum(),
            ..ScriptTiming::default()
        };

        for (recording, positions) in self.recordings.iter().zip(&effects) {
            let mut cost = ScriptCost::default();
            let at_each_frame = positions.iter().chain(positions.last().into_iter().cycle());
            for (number, (frame, position)) in recording.iter().zip(at_each_frame).enumerate() {
                let [first, second] = extras[usize::from(*position)];
                let alone = first_idle + (first + resting[1]).max(second + resting[0]);
                let cycles = first.max(second);
                for step in &frame.steps {
                    timing.instructions.entry(step.at).or_default();
                }
                let ender: &mut InstructionCost =
                    timing.instructions.entry(frame.ender).or_default();
                ender.cycles = ender.cycles.max(cycles);
                ender.bytes += if number < positions.len() {
                    self.frame_size
                } else {
                    0
                };
                if alone > cost.alone {
                    let mut steps: Vec<_> =
                        frame.steps.iter().map(|step| (*step, Cycles(0))).collect();
                    if let Some((_, last)) = steps.last_mut() {
                        *last = cycles;
                    }
                    cost = ScriptCost {
                        alone,
                        frame: WorstFrame {
                            cycles,
                            steps,
                            frame: Some(number as u64),
                        },
                    };
                }
            }
            timing.scripts.push(cost);
        }
        timing
    }
}
