//! The native back end's scripts and effects.

mod agreement;
mod bounds;
mod corners;
mod effects;
mod exact;

use vcsnd_core::{Backend, Channel, Cycles, Optimize, Program, SoundId};
use vcsnd_lang::Sources;
use vcsnd_rom::Driver;
use vcsnd_seeds::seeds;
use vcsnd_testkit::{Game, compile, settings};

fn native(source: &str, optimize: Optimize) -> Program {
    compile(source, &settings(Backend::Native, optimize))
}

/// `None` if the checker refuses it, or if a frame takes longer than a television waits.
fn if_playable(source: &str) -> Option<Program> {
    let mut sources = Sources::new();
    sources.add_text("wild.vcsnd", source);
    let program = vcsnd_lang::compile(&sources, &settings(Backend::Native, Optimize::Size)).ok()?;
    let worst_frame = Driver::build(&program).unwrap().costs().worst_frame;
    (worst_frame < Cycles::SCANLINE * 262).then_some(program)
}

/// Prints the source if the test fails.
struct Witness<'a>(&'a str);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.0);
        }
    }
}

/// The longest update with `sound` on both channels, in a driver that starts on a page.
fn longest_update(driver: &Driver<'_>, sound: SoundId, frames: usize) -> Cycles {
    let mut game = Game::at(driver, 0, 0);
    Channel::BOTH.into_iter().for_each(|channel| game.play(sound, channel));
    let update = |_| {
        game.update();
        game.cycles
    };
    (0..frames).map(update).max().unwrap_or_default()
}
