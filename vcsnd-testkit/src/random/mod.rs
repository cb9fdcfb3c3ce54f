//! Seeded generators of source text. Except where their names say otherwise, they write programs that are safe by
//! construction, so one that the checker refuses is a fault in the checker.

mod body;
mod effects;
pub mod expression;
mod faulty;
mod game;
mod notation;
mod program;
mod scripts;
mod song;
mod steering;
mod tune;
mod wild;

pub use effects::effects;
pub use faulty::{Faulty, faulty};
pub use game::game;
pub use program::program;
pub use scripts::{Features, scripts, scripts_with};
pub use song::{SongFeatures, song, song_with};
pub use steering::steered_game;
pub use tune::tune;
pub use wild::wild;

use fastrand::Rng;

/// True about once in `times`.
fn once_in(rng: &mut Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// `head { … }`, with labels standing out to the left.
fn block(head: &str, lines: &[String]) -> String {
    let indented = |line: &String| match line.ends_with(':') {
        true => format!("{line}\n"),
        false => format!("    {line}\n"),
    };
    format!("{head} {{\n{}}}\n", lines.iter().map(indented).collect::<String>())
}

fn table(name: &str, entries: impl Iterator<Item = u8>) -> String {
    let entries: Vec<String> = entries.map(|entry| entry.to_string()).collect();
    format!("table {name} {{ {} }}\n", entries.join(", "))
}
