//! The bounds of one bank's entry points.

use super::{Contents, Engines, PLAY, PLAY_ANY, Runtime, STOP, UPDATE};
use crate::asm::Label;
use crate::engine::{SCRIPT_UPDATE, SONG_UPDATE, ScriptTiming, SongTiming};
use crate::timing::{JSR, Machine, Stopwatch};
use vcsnd_core::{Cycles, SoundId};

/// Every time counts the caller's `JSR` and the last `RTS`.
#[derive(Clone)]
pub(crate) struct BankTiming {
    /// What an update spends outside the engines.
    overhead: Cycles,
    pub scripts: ScriptTiming,
    songs: SongTiming,
    /// Each entry point but the update.
    pub calls: Vec<(Label, Cycles)>,
    /// The most bytes that any entry point pushes.
    pub stack: usize,
}

impl BankTiming {
    /// Returns `None` as soon as it is clear that an update may take longer than `limit`.
    pub fn new(
        watch: Stopwatch<'_>,
        runtime: &Runtime<'_>,
        contents: &Contents,
        engines: Engines<'_>,
        limit: Cycles,
    ) -> Option<BankTiming> {
        let overhead = JSR + overhead(watch, runtime, contents, engines);
        let scripts = engines.scripts.map(|engine| (engine.timer)(watch)).unwrap_or_default();
        if overhead + scripts.worst > limit {
            return None;
        }
        let songs = match engines.songs {
            Some(engine) => {
                let left = limit - overhead - scripts.worst;
                SongTiming::new(watch, engine, contents.songs.len(), runtime.song_leave().label(), left)?
            }
            None => SongTiming::default(),
        };

        let mut stack = scripts.stack.max(songs.stack);
        let mut calls = Vec::new();
        for entry in runtime.entry_points().into_iter().filter(|entry| *entry != UPDATE) {
            let mut longest = Cycles(0);
            for path in arguments(watch, entry, contents).into_iter().flat_map(|start| watch.paths_to(start, None)) {
                longest = longest.max(JSR + path.cycles);
                stack = stack.max(path.deepest);
            }
            calls.push((entry, longest));
        }
        Some(BankTiming { overhead, scripts, songs, calls, stack })
    }

    /// An update, whatever is playing.
    pub fn worst(&self) -> Cycles {
        self.overhead + self.scripts.worst + self.songs.worst()
    }

    /// An update in which only `sound` plays, once.
    pub fn alone(&self, contents: &Contents, sound: SoundId) -> Option<Cycles> {
        let script =
            contents.scripts.binary_search(&sound).map(|script| self.scripts.scripts[script].alone + self.songs.idle);
        let song = contents.songs.binary_search(&sound).map(|song| self.scripts.idle + self.songs.songs[song]);
        Some(self.overhead + script.or(song).ok()?)
    }

    pub fn call(&self, entry: Label) -> Cycles {
        let found = self.calls.iter().find(|(label, _)| *label == entry);
        found.map_or(self.worst(), |(_, cycles)| *cycles)
    }

    /// The updates of all the banks together. Each channel's script, and the song, is in only one of them.
    pub fn whole_frame(banks: &[&BankTiming]) -> Cycles {
        let idle: Cycles = banks.iter().map(|bank| bank.overhead + bank.scripts.idle).sum::<Cycles>();
        let song = banks.iter().map(|bank| bank.songs.worst()).max().unwrap_or_default();
        let both_in_one = banks.iter().map(|bank| bank.scripts.worst - bank.scripts.idle).max().unwrap_or_default();
        let mut singles: Vec<Cycles> = banks.iter().map(|bank| bank.dearest_script() - bank.scripts.idle).collect();
        singles.sort();
        idle + song + both_in_one.max(singles.into_iter().rev().take(2).sum::<Cycles>())
    }

    fn dearest_script(&self) -> Cycles {
        self.scripts.scripts.iter().map(|script| script.alone).max().unwrap_or_default()
    }
}

/// Each way in which a game may call `entry`.
fn arguments(watch: Stopwatch<'_>, entry: Label, contents: &Contents) -> Vec<Machine> {
    let on_each_channel = |start: Machine| [start.clone().with_x(0), start.with_x(1)];
    let each_sound = contents.sounds().into_iter().map(|sound| watch.at(entry).with_a(sound.0 as u8));
    match entry {
        PLAY => each_sound.flat_map(on_each_channel).collect(),
        PLAY_ANY => each_sound.collect(),
        STOP => on_each_channel(watch.at(entry)).to_vec(),
        _ => vec![watch.at(entry)],
    }
}

/// The runtime's own code before, between and after the engines.
fn overhead(watch: Stopwatch<'_>, runtime: &Runtime<'_>, contents: &Contents, engines: Engines<'_>) -> Cycles {
    let scripts = engines.scripts.map(|_| (SCRIPT_UPDATE, runtime.scripts_leave(contents).label()));
    let song = engines.songs.map(|_| (SONG_UPDATE, runtime.song_leave().label()));
    let gaps: Vec<(Label, Option<Label>)> = scripts.into_iter().chain(song).collect();
    longest_around(watch, Some(UPDATE), &gaps)
}

/// The longest way from `start` to the return, leaving out the code from the start to the end of each gap.
fn longest_around(watch: Stopwatch<'_>, start: Option<Label>, gaps: &[(Label, Option<Label>)]) -> Cycles {
    let Some(start) = start else { return Cycles(0) };
    let paths = watch.paths_to(watch.at(start), gaps.first().map(|(enter, _)| *enter));
    let rest = gaps.split_first().map(|((_, leave), later)| longest_around(watch, *leave, later));
    let whole = paths.iter().map(|path| path.cycles + path.stop.and(rest).unwrap_or_default());
    whole.max().unwrap_or_default()
}
