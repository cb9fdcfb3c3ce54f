//! The native player of songs, against the model.

mod compose;
mod costs;
mod limits;
mod ram;
mod random;
mod steps;

use vcsnd_core::{Backend, Channel, Cycles, Model, Optimize, Program};
use vcsnd_rom::Driver;
use vcsnd_testkit::{Game, audible, compile, settings};

const MOST_LAYOUTS: usize = 9;

fn native(text: &str, optimize: Optimize) -> Program {
    compile(text, &settings(Backend::Native, optimize))
}

fn build(program: &Program) -> Driver<'_> {
    Driver::build(program).unwrap_or_else(|errors| panic!("{errors}"))
}

fn layout_of<'a>(driver: &'a Driver<'_>) -> &'a str {
    &driver.costs().banks[0].layout
}

/// Plays each song for `frames` without a break, and returns the longest frame.
fn play_through(driver: &Driver<'_>, frames: usize) -> Cycles {
    let program = driver.program();
    let (mut game, mut model) = (Game::at(driver, 0, 0), Model::new(program));
    let mut longest = Cycles(0);
    for (song, name) in program.sounds() {
        game.play(song, Channel::Zero);
        model.play(song, Channel::Zero);
        for frame in 0..frames {
            let layout = layout_of(driver);
            assert_eq!(audible(game.update()), audible(model.update()), "frame {frame} of {name}, {layout}");
            longest = longest.max(game.cycles);
        }
    }
    longest
}

fn play_every_layout(text: &str, frames: usize) {
    let program = native(text, Optimize::Size);
    let drivers = Driver::every_layout(&program);
    assert!((1..=MOST_LAYOUTS).contains(&drivers.len()), "{} layouts for:\n{text}", drivers.len());
    for driver in &drivers {
        play_through(driver, frames);
    }
}
