//! The worst frame of each song, found by running the player until its state repeats.

use super::{SONG_START, SONG_STOP, SONG_UPDATE, SongEngine};
use crate::asm::{Label, Ram};
use crate::timing::{Machine, Stopwatch};
use std::collections::HashSet;
use vcsnd_core::Cycles;

/// Half an hour of frames. A song that has not repeated by then gets the bound of the player's longest path.
const MAX_STATES: usize = 110_000;

/// Bounds on a song engine's `update`.
#[derive(Clone, Default)]
pub(crate) struct SongTiming {
    pub idle: Cycles,
    /// For each of the bank's songs, the frames after its end included.
    pub songs: Vec<Cycles>,
    pub stack: usize,
}

/// The engine's variables between two frames.
type State = Vec<Option<u8>>;

struct Search<'a> {
    watch: Stopwatch<'a>,
    engine: &'a SongEngine,
    end: Option<Label>,
    limit: Cycles,
    /// The addresses of the bytes that make up a [`State`].
    followed: Vec<u8>,
    /// Those of [`SongEngine::phases`].
    phases: Vec<u8>,
    stack: usize,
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
        // A 16-bit clock would multiply the states by thousands. Leaving it out covers every order of ticks.
        let forgotten: Vec<u8> = engine.clock.iter().flatten().map(|ram| watch.image.zero_page(*ram)).collect();
        let bytes: Vec<_> = engine
            .variables
            .iter()
            .flat_map(|variable| {
                (0..variable.size).map(|offset| watch.image.zero_page(Ram { name: variable.name, offset: 0 } + offset))
            })
            .collect();
        let followed: Vec<_> = bytes.iter().copied().filter(|address| !forgotten.contains(address)).collect();
        let phases: Vec<_> = engine.phases.iter().map(|ram| watch.image.zero_page(*ram)).collect();
        let mut search = Search { watch, engine, end, limit, followed, phases, stack: 0 };

        let idle = search.worst_after(watch.at(SONG_STOP).with_a(0))?;
        let starts = (0..songs).map(|song| watch.at(SONG_START).with_y(song as u8));
        let songs = starts.map(|start| search.worst_after(start)).collect::<Option<Vec<_>>>()?;
        Some(SongTiming { idle, songs, stack: search.stack })
    }

    pub fn worst(&self) -> Cycles {
        self.songs.iter().copied().fold(self.idle, Cycles::max)
    }
}

impl Search<'_> {
    /// The longest of all the frames that can follow the call that `start` is in.
    fn worst_after(&mut self, start: Machine) -> Option<Cycles> {
        let clocks: &[Option<u8>] = if self.engine.clock.is_some() { &[Some(0xFF), Some(0)] } else { &[None] };
        let mut pending: Vec<State> = Vec::new();
        self.run(start, None, &mut pending);
        let mut seen: HashSet<Vec<u16>> = HashSet::new();
        let mut worst = Cycles(0);
        while let Some(mut state) = pending.pop() {
            // As plain numbers, a state is hashed in one piece.
            let key: Vec<u16> = state.iter().map(|byte| byte.map_or(u16::MAX, u16::from)).collect();
            if seen.contains(&key) {
                continue;
            }
            if self.engine.clock.is_some() && self.forget_what_moves(&mut state) {
                pending.push(state);
                continue;
            }
            seen.insert(key);
            if seen.len() > MAX_STATES {
                let update = self.watch.at(SONG_UPDATE);
                return Some(self.run(update, self.end, &mut pending)).filter(|bound| *bound <= self.limit);
            }
            for clock in clocks {
                worst = worst.max(self.run(self.update(&state, *clock), self.end, &mut pending));
            }
            if worst > self.limit {
                return None;
            }
        }
        Some(worst)
    }

    /// A machine at the start of a frame, with `clock` in both bytes of the clock.
    fn update(&self, state: &State, clock: Option<u8>) -> Machine {
        let mut machine = self.watch.at(SONG_UPDATE);
        for (address, value) in self.followed.iter().zip(state) {
            machine.write(*address, *value);
        }
        for byte in self.engine.clock.iter().flatten() {
            self.watch.set(&mut machine, *byte, clock);
        }
        machine
    }

    /// Forgets each phase that the next frame changes, and returns whether there was one. An envelope that moves
    /// would multiply the states. One that stands still adds few, and shows that a resting channel is cheap.
    fn forget_what_moves(&self, state: &mut State) -> bool {
        let mut has_forgotten = false;
        for path in self.watch.paths_to(self.update(state, Some(0)), self.end) {
            for (address, value) in self.followed.iter().zip(&mut *state) {
                let moves = self.phases.contains(address) && path.machine.read(*address) != *value;
                has_forgotten |= moves && value.take().is_some();
            }
        }
        has_forgotten
    }

    /// Adds the states in which the code may end, and returns its longest time.
    fn run(&mut self, start: Machine, end: Option<Label>, states: &mut Vec<State>) -> Cycles {
        let mut longest = Cycles(0);
        for path in self.watch.paths_to(start, end) {
            longest = longest.max(path.cycles);
            self.stack = self.stack.max(path.deepest);
            let state: State = self.followed.iter().map(|address| path.machine.read(*address)).collect();
            if states.last() != Some(&state) {
                states.push(state);
            }
        }
        longest
    }
}
