//! The worst frame of each song, found by running the player until its state repeats.
//!
//! The longest path through the player is a bound for any song. The search ends early if a frame takes that path, and
//! settles for that bound if it runs out of steps.

use super::{ACTIVE, SONG_START, SONG_STOP, SONG_UPDATE, SongEngine, SongSteps};
use crate::asm::{Item, Label, Operand, Ram};
use crate::timing::{Machine, Placement, Stopwatch};
use std::collections::HashSet;
use vcsnd_core::Cycles;

/// The cycles that the search may simulate for one song. That is over half an hour of a song that needs no clock.
const MOST_CYCLES: u64 = 16_000_000;

/// A frame under scripts that comes this close to the longest path is given that path's time, to end the search sooner.
const NEAR_ENOUGH: Cycles = Cycles(4);

/// A time for each way in which scripts can cover the song. Bit N of the index is set if byte N of [`ACTIVE`] is.
type ByCover = [Cycles; 4];

/// Bounds on a song engine's `update`.
#[derive(Clone, Debug, Default)]
pub(crate) struct SongTiming {
    pub idle: Cycles,
    /// For each of the bank's songs while no script plays, the frames after its end included.
    pub songs: Vec<Cycles>,
    by_cover: ByCover,
    pub stack: usize,
}

/// The engine's variables between two frames, as plain numbers so that they are hashed in one piece.
type State = Vec<u16>;
const UNKNOWN: u16 = u16::MAX;

struct Search<'a> {
    watch: Stopwatch<'a>,
    end: Option<Label>,
    limit: Cycles,
    /// The addresses of the bytes that make up a [`State`].
    followed: Vec<u8>,
    /// Those of the clock. Following it would multiply the states by thousands, so a frame may or may not be a tick.
    clock: Vec<u8>,
    /// The places in a [`State`] of [`SongEngine::phases`].
    phases: Vec<usize>,
    /// Each phase, with a value that it has been seen to move on from.
    moving: HashSet<(usize, u16)>,
    /// The address of [`ACTIVE`], if the engine reads it.
    active: Option<u8>,
    longest_paths: ByCover,
    /// The longest paths of a frame that starts with the clock at 0, and so is a tick only at the highest rate.
    longest_waits: ByCover,
    stack: usize,
    steps: &'a SongSteps,
}

fn reads_active(item: &Item) -> bool {
    matches!(item, Item::Instruction { operand: Operand::Ram(ram) | Operand::RamX(ram), .. } if ram.name == ACTIVE.name)
}

impl SongTiming {
    /// Returns `None` as soon as a frame passes `limit`.
    pub fn new(
        watch: Stopwatch<'_>,
        engine: &SongEngine,
        songs: usize,
        end: Option<Label>,
        limit: Cycles,
    ) -> Option<SongTiming> {
        if watch.placement != Placement::Anywhere {
            return SongTiming::search(Search::new(watch, engine, end, limit), songs);
        }
        if engine.timing.get().is_none() {
            _ = engine.timing.set(SongTiming::search(Search::new(watch, engine, end, limit), songs)?);
        }
        engine.timing.get().filter(|timing| timing.worst() <= limit).cloned()
    }

    fn search(mut search: Search<'_>, songs: usize) -> Option<SongTiming> {
        let watch = search.watch;
        let mut by_cover = search.worst_after(watch.at(SONG_STOP).with_a(0))?;
        let idle = by_cover.into_iter().max().unwrap_or_default();
        let mut alone = Vec::new();
        for song in 0..songs {
            let worst = search.worst_after(watch.at(SONG_START).with_y(song as u8))?;
            by_cover = std::array::from_fn(|cover| by_cover[cover].max(worst[cover]));
            alone.push(worst[0]);
        }
        Some(SongTiming { idle, songs: alone, by_cover, stack: search.stack })
    }

    pub fn worst(&self) -> Cycles {
        self.worst_covered().into_iter().max().unwrap_or_default()
    }

    /// The worst of any song or none. Bit N of the index is set if byte N of [`ACTIVE`] is.
    pub fn worst_covered(&self) -> ByCover {
        self.by_cover
    }
}

impl<'a> Search<'a> {
    fn new(watch: Stopwatch<'a>, engine: &'a SongEngine, end: Option<Label>, limit: Cycles) -> Search<'a> {
        let address = |ram: Ram| watch.image.zero_page(ram);
        let clock: Vec<u8> = engine.clock.into_iter().flatten().map(address).collect();
        let bytes = engine.variables.iter().flat_map(|variable| {
            (0..variable.size).map(|offset| address(Ram { name: variable.name, offset: 0 } + offset))
        });
        let followed: Vec<u8> = bytes.filter(|byte| !clock.contains(byte)).collect();
        let place_of = |phase: &Ram| followed.iter().position(|byte| *byte == address(*phase));
        let phases = engine.phases.iter().filter_map(place_of).collect();
        let active = engine.update.items.iter().chain(&engine.data.items).any(reads_active).then(|| address(ACTIVE));
        let (moving, longest_paths, longest_waits) = Default::default();
        let mut search = Search {
            watch,
            end,
            limit,
            followed,
            clock,
            phases,
            moving,
            active,
            longest_paths,
            longest_waits,
            stack: 0,
            steps: &engine.steps,
        };
        search.longest_paths = search.longest_with(None);
        search.longest_waits = search.longest_with(Some(0));
        search
    }

    /// The longest paths with nothing known but the clock.
    fn longest_with(&mut self, clock: Option<u8>) -> ByCover {
        let unknown = vec![UNKNOWN; self.followed.len()];
        std::array::from_fn(|cover| self.run(self.frame(&unknown, clock, cover), self.end).0)
    }

    /// The longest of all the frames that can follow the call that `start` is in.
    fn worst_after(&mut self, start: Machine) -> Option<ByCover> {
        let most_cycles = self.steps.cycles.get() + MOST_CYCLES;
        let (_, started) = self.run(start, None);
        let mut pending = self.states(&started);
        let mut seen: HashSet<State> = HashSet::new();
        let mut worst = ByCover::default();
        while let Some(mut state) = pending.pop() {
            if seen.contains(&state) {
                continue;
            }
            let (cycles, machines) = self.run(self.frame(&state, Some(u8::MAX), 0), self.end);
            // A clock that has not moved ticks in every frame, or belongs to a song that is over.
            let has_moved = |machine: &Machine| self.clock.iter().any(|byte| machine.read(*byte) != Some(u8::MAX));
            let may_wait = machines.iter().any(has_moved);
            if may_wait && self.forget_what_moves(&mut state) {
                pending.push(state);
                continue;
            }
            pending.extend(self.states(&machines));

            worst[0] = worst[0].max(cycles);
            for (cover, worst) in worst.iter_mut().enumerate().take(if self.active.is_some() { 4 } else { 1 }) {
                if cover > 0 && *worst + NEAR_ENOUGH >= self.longest_paths[cover] {
                    *worst = self.longest_paths[cover];
                } else if cover > 0 {
                    *worst = (*worst).max(self.run(self.frame(&state, Some(u8::MAX), cover), self.end).0);
                }
                if may_wait && *worst < self.longest_waits[cover] {
                    *worst = (*worst).max(self.run(self.frame(&state, Some(0), cover), self.end).0);
                }
            }
            if self.active.is_none() {
                worst = [worst[0]; 4];
            }
            seen.insert(state);
            if self.steps.cycles.get() > most_cycles {
                worst = self.longest_paths;
            }
            if worst.iter().any(|worst| *worst > self.limit) {
                return None;
            }
            if worst == self.longest_paths {
                break;
            }
        }
        Some(worst)
    }

    /// A machine at the start of a frame, with `clock` in both bytes of the clock.
    fn frame(&self, state: &State, clock: Option<u8>, cover: usize) -> Machine {
        let mut machine = self.watch.at(SONG_UPDATE);
        // These go first, since the second byte may be one of the song's own.
        for (byte, bit) in self.active.into_iter().flat_map(|active| [(active, 1), (active.wrapping_add(1), 2)]) {
            machine.write(byte, Some(cover as u8 & bit));
        }
        for (byte, value) in self.followed.iter().zip(state) {
            machine.write(*byte, u8::try_from(*value).ok());
        }
        for byte in &self.clock {
            machine.write(*byte, clock);
        }
        machine
    }

    /// Forgets each phase that a frame between two ticks changes, and returns whether there was one. An envelope that
    /// moves would multiply the states. One that stands still adds few, and shows that a resting channel is cheap.
    fn forget_what_moves(&mut self, state: &mut State) -> bool {
        let known: Vec<(usize, u16)> =
            self.phases.iter().map(|phase| (*phase, state[*phase])).filter(|(_, value)| *value != UNKNOWN).collect();
        if known.iter().any(|phase| !self.moving.contains(phase)) {
            let (_, machines) = self.run(self.frame(state, Some(0), 0), self.end);
            for next in self.states(&machines) {
                self.moving.extend(known.iter().filter(|(phase, value)| next[*phase] != *value));
            }
        }
        let moving: Vec<_> = known.iter().filter(|phase| self.moving.contains(phase)).collect();
        moving.iter().for_each(|(phase, _)| state[*phase] = UNKNOWN);
        !moving.is_empty()
    }

    /// The longest time that the code may take, and each way in which it may end.
    fn run(&mut self, start: Machine, end: Option<Label>) -> (Cycles, Vec<Machine>) {
        let mut longest = Cycles(0);
        let ends = self.watch.paths_to(start, end).into_iter().map(|path| {
            longest = longest.max(path.cycles);
            self.stack = self.stack.max(path.deepest);
            self.steps.cycles.update(|cycles| cycles + u64::from(path.cycles.0));
            path.machine
        });
        let machines = ends.collect();
        (longest, machines)
    }

    fn states(&self, machines: &[Machine]) -> Vec<State> {
        let state = |machine: &Machine| {
            self.followed.iter().map(|byte| machine.read(*byte).map_or(UNKNOWN, u16::from)).collect()
        };
        let mut states: Vec<State> = machines.iter().map(state).collect();
        states.dedup();
        states
    }
}
