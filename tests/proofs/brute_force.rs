//! Plays a script on the VM with every value of every input in every frame. It shares no code with the checker.

use std::collections::{BTreeSet, HashSet, VecDeque};
use vcsnd_core::ir::{ExternId, Module, Pc, TiaReg};
use vcsnd_core::proof::FrameCosts;
use vcsnd_core::vm::{Exit, ScriptState, Step, Surroundings, Write};
use vcsnd_core::{Cycles, InputId};

const MAX_STATES: usize = 400;
/// The number of steps after which a frame is watched for a state that comes back.
const LONG_FRAME: usize = 200;

#[derive(Debug, Default)]
pub struct Truth {
    pub faults: bool,
    /// Whether there were more states than were tried.
    pub is_partial: bool,
    pub is_audible: bool,
    pub steps: BTreeSet<Step>,
    pub worst: Cycles,
}

struct World<'a> {
    inputs: &'a [u8],
    externs: &'a [u8],
    volume: u8,
}

impl Surroundings for World<'_> {
    fn input(&mut self, input: InputId) -> u8 {
        self.inputs[input.0]
    }

    fn external(&mut self, value: ExternId) -> u8 {
        self.externs[value.0]
    }

    fn apply(&mut self, write: Write) {
        if let Write::Tia(TiaReg::Audv, volume) = write {
            self.volume = volume;
        }
    }
}

/// Every way to take one value from each range.
fn combinations(ranges: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    ranges.fold(vec![Vec::new()], |starts, range| {
        let extended =
            |start: &Vec<u8>| range.iter().map(|value| [start.as_slice(), &[*value]].concat()).collect::<Vec<_>>();
        starts.iter().flat_map(extended).collect()
    })
}

impl Truth {
    pub fn of(module: &Module, entry: Pc, costs: &dyn FrameCosts) -> Truth {
        let mut truth = Truth::default();
        let all_inputs = combinations(module.inputs.iter().map(|input| input.range.clone().collect()));
        let extern_ranges = module.externs.iter().map(|value| value.range.clone().map(|value| value as u8).collect());
        for externs in combinations(extern_ranges) {
            let mut pending = VecDeque::from([ScriptState::new(entry)]);
            let mut seen = HashSet::new();
            while let Some(state) = pending.pop_front() {
                if seen.len() > MAX_STATES || truth.faults {
                    truth.is_partial = true;
                    break;
                }
                for inputs in &all_inputs {
                    let mut world = World { inputs, externs: &externs, volume: 0 };
                    let next = truth.frame(module, state.clone(), &mut world, costs);
                    pending.extend(next.filter(|next| seen.insert(next.clone())));
                }
            }
        }
        truth
    }

    /// Returns the state in which the next frame starts.
    fn frame(
        &mut self,
        module: &Module,
        mut state: ScriptState,
        world: &mut World<'_>,
        costs: &dyn FrameCosts,
    ) -> Option<ScriptState> {
        let mut cycles = costs.resume(state.pc);
        // Brent's method: a loop is noticed once the landmark is inside it and is kept for long enough.
        let mut landmark = None;
        for count in 1usize.. {
            let Ok(step) = state.step(module, world) else {
                break;
            };
            self.steps.insert(step);
            cycles += costs.step(step);
            if !matches!(step.exit, Exit::To(_)) {
                self.worst = self.worst.max(cycles);
                self.is_audible |= world.volume > 0;
                state.waiting = 0;
                return (step.exit != Exit::Stop).then_some(state);
            }
            if landmark.as_ref() == Some(&state) {
                break;
            }
            if count > LONG_FRAME * LONG_FRAME {
                self.is_partial = true;
                return None;
            }
            if count > LONG_FRAME && count.is_power_of_two() {
                landmark = Some(state.clone());
            }
        }
        self.faults = true;
        None
    }
}
