//! A song as a driver plays it: at a pace that the game may set, and with its cues.

use super::{Frame, SongState};
use crate::SoundId;
use crate::ir::{Module, Song};

#[derive(Clone, Copy, Debug)]
pub(super) struct Music {
    pub sound: SoundId,
    state: SongState,
    /// The frames that it has played.
    pub frames: u32,
    /// The ticks that it has begun.
    pub ticks: u64,
    /// With a pace, the frames that the row still lasts.
    row_left: u8,
}

impl Music {
    pub fn new(sound: SoundId, song: &Song) -> Music {
        Music { sound, state: SongState::new(song), frames: 0, ticks: 0, row_left: 0 }
    }

    /// Plays one frame, or returns `None` if the song is over.
    pub fn step(&mut self, module: &Module, inputs: &[u8], cue: &mut u8) -> Option<Frame> {
        let sound = &module[self.sound];
        if let Some(pace) = sound.pace {
            self.state.set_tick(self.row_left == 0);
            self.row_left = self.row_left.checked_sub(1).unwrap_or(inputs[pace.0] - 1);
        }
        if self.state.is_tick() {
            *cue = sound.cues.at(self.ticks).map_or(*cue, u8::from);
            self.ticks += 1;
        }
        self.frames = self.frames.saturating_add(1);
        self.state.step(sound.song()?)
    }
}
