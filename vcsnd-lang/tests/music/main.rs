//! Music notation. Single examples are in `tests/cases/music`.

mod fuzz;
mod help;
mod lowering;
// The test kit's generator, without the back ends that the rest of the kit builds.
#[path = "../../../vcsnd-testkit/src/random/expression.rs"]
mod expression;
mod random;
mod steering;
mod tempo;
mod time;
mod tokens;
mod tuning;

use vcsnd_core::ir::Song;
use vcsnd_core::vm::SongState;
use vcsnd_core::{Diagnostics, Frame, Program, Settings, Tv};
use vcsnd_lang::{Sources, compile};

fn try_compile(text: &str, tv: Tv) -> Result<Program, Diagnostics> {
    let mut sources = Sources::new();
    sources.add_text("song.vcsnd", text);
    let mut settings = Settings::default();
    settings.tv = Some(tv);
    compile(&sources, &settings)
}

fn song(text: &str, tv: Tv) -> Song {
    let program = try_compile(text, tv).unwrap_or_else(|errors| panic!("{errors}{text}"));
    program.module().sounds[0].song().unwrap().clone()
}

/// Until the song ends.
fn frames(song: &Song) -> impl Iterator<Item = Frame> {
    let mut state = SongState::new(song);
    std::iter::from_fn(move || Some(state.step(song)?.map(|channel| channel.audible())))
}
