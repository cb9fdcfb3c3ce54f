//! One case of the soak test: a random game, built in one of several ways and played against the model.

use crate::{cartridge_agrees_with_model, compile, driver_agrees_with_model, random};
use fastrand::Rng;
use vcsnd_core::{Diagnostics, Settings};
use vcsnd_rom::{Cartridge, Driver};

const DRIVER_FRAMES: usize = 600;
/// A cartridge also draws its picture, so each frame takes far longer to emulate.
const CARTRIDGE_FRAMES: usize = 60;

/// What a case came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The driver that the program's goal chose was played.
    Driver,
    /// So was one that budgets chose, at the exact figures of another goal's.
    Budget,
    /// Each layout was played, briefly.
    EveryLayout,
    /// A cartridge was played under a random joystick.
    Cartridge,
    /// The program does not fit its banks, or a cartridge's blanking time.
    Refused,
}

/// The program of a case.
pub fn source(seed: u64) -> String {
    random::game(&mut Rng::with_seed(seed))
}

/// Panics unless the program was refused for a reason that [`random::game`] allows.
fn refused(errors: &Diagnostics) -> Outcome {
    let is_allowed = |message: &str| message.contains(" is full") || message.contains("blanking time");
    assert!(errors.iter().all(|error| is_allowed(&error.message)), "{errors}");
    Outcome::Refused
}

/// Panics if a trace differs from the model's, a call passes its bound, or a driver touches what is not its own.
pub fn run(seed: u64) -> Outcome {
    let source = source(seed);
    let program = compile(&source, &Settings::default());
    let play = |driver: &Driver<'_>, frames| _ = driver_agrees_with_model(driver, seed, frames);
    let outcome = match seed % 16 {
        0 => Cartridge::build(&program).map(|_| {
            cartridge_agrees_with_model(&program, seed, CARTRIDGE_FRAMES);
            Outcome::Cartridge
        }),
        1 => Driver::build_with_alternatives(&program).map(|(driver, alternatives)| {
            play(&driver, DRIVER_FRAMES);
            let Some(other) = Rng::with_seed(seed).choice(alternatives) else { return Outcome::Driver };
            let (rom, ram, cycles) = (other.totals.rom, other.totals.ram, other.totals.worst_frame);
            let budgets = format!("budget {rom} bytes rom  budget {ram} bytes  budget {cycles} cycles\n");
            let program = compile(&(budgets + &source), &Settings::default());
            play(&Driver::build(&program).unwrap_or_else(|errors| panic!("{errors}")), DRIVER_FRAMES);
            Outcome::Budget
        }),
        2 => {
            let drivers = Driver::every_layout(&program);
            drivers.iter().for_each(|driver| play(driver, DRIVER_FRAMES / 3));
            Ok(if drivers.is_empty() { Outcome::Refused } else { Outcome::EveryLayout })
        }
        _ => Driver::build(&program).map(|driver| {
            play(&driver, DRIVER_FRAMES);
            Outcome::Driver
        }),
    };
    outcome.unwrap_or_else(|errors| refused(&errors))
}
