//! Scripts, with the routines, tables, inputs and published registers that they share.

use super::body::{Body, Routine};
use super::{block, once_in, pick, table};
use fastrand::Rng;
use std::ops::RangeInclusive;

/// What a set of scripts may use. Back ends leave out what a program lacks, so small sets matter as much as full ones.
#[derive(Clone, Debug)]
pub struct Features {
    /// How many scripts.
    pub scripts: usize,
    /// From 1 to 8, besides parameters.
    pub registers: u8,
    /// How many routines.
    pub routines: usize,
    /// How many tables.
    pub tables: usize,
    /// How many inputs.
    pub inputs: usize,
    /// How many published registers.
    pub outputs: usize,
    /// `FLGT` and `RETF`.
    pub flag: bool,
    /// Whether scripts state a `priority`.
    pub priorities: bool,
    /// `WAIT`s of more than 255 frames.
    pub long_waits: bool,
    /// `GO` from one script to another.
    pub chains: bool,
}

impl Features {
    /// Any mix of them.
    pub fn random(rng: &mut Rng) -> Features {
        let mut some = |most| {
            if once_in(rng, 3) { 0 } else { rng.usize(1..=most) }
        };
        Features {
            routines: some(4),
            tables: some(3),
            inputs: some(2),
            outputs: some(2) * some(1),
            scripts: rng.usize(1..=4),
            registers: pick(rng, &[1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 8]),
            flag: rng.bool(),
            priorities: rng.bool(),
            long_waits: once_in(rng, 4),
            chains: rng.bool(),
        }
    }
}

/// The names that a body may use.
pub struct Scope {
    pub features: Features,
    pub inputs: Vec<(String, RangeInclusive<u8>)>,
    pub outputs: Vec<String>,
    pub tables: Vec<(String, usize)>,
    pub routines: Vec<Routine>,
}

/// From one to four scripts, with a random choice of [`Features`].
pub fn scripts(rng: &mut Rng) -> String {
    let features = Features::random(rng);
    scripts_with(rng, &features)
}

/// Scripts that use at most these features.
pub fn scripts_with(rng: &mut Rng, features: &Features) -> String {
    let (mut scope, declarations) = Scope::declare(rng, features);
    declarations + &scope.group(rng, "")
}

impl Scope {
    /// Returns the source of the inputs and the published registers too.
    pub fn declare(rng: &mut Rng, features: &Features) -> (Scope, String) {
        let mut source = String::new();
        let input = |number| {
            let range = pick(rng, &[0..=1, 0..=3, 0..=3, 1..=4, 2..=7, 0..=15, 0..=31, 100..=200, 0..=255]);
            let (name, first) = (format!("knob{number}"), rng.u8(range.clone()));
            source += &format!("input {name} in {range:?} = {first}\n");
            (name, range)
        };
        let inputs = (0..features.inputs).map(input).collect();
        let outputs: Vec<String> = (0..features.outputs).map(|number| format!("cue{number}")).collect();
        source.extend(outputs.iter().map(|name| format!("publish {name}\n")));
        let scope = Scope { features: features.clone(), inputs, outputs, tables: Vec::new(), routines: Vec::new() };
        (scope, source)
    }

    /// Scripts, routines and tables whose names end in `suffix`, and which use no other group's.
    pub fn group(&mut self, rng: &mut Rng, suffix: &str) -> String {
        let mut source = String::new();
        self.tables.clear();
        self.routines.clear();
        for number in 0..self.features.tables {
            let length = if once_in(rng, 30) { 256 } else { pick(rng, &[1, 2, 3, 4, 4, 5, 8, 8, 11, 16, 32]) };
            let (name, greatest) = (format!("steps{number}{suffix}"), pick(rng, &[3, 15, 31, 255]));
            source += &table(&name, (0..length).map(|_| rng.u8(..=greatest)));
            self.tables.push((name, length));
        }
        for number in 0..self.features.routines {
            let (routine, text) = Body::routine(rng, self, format!("part{number}{suffix}"));
            source += &text;
            self.routines.push(routine);
        }
        let names: Vec<String> = (0..self.features.scripts).map(|number| format!("sound{number}{suffix}")).collect();
        for name in &names {
            let mut lines = Body::script(rng, self, &names);
            if self.features.priorities && !once_in(rng, 3) {
                lines.insert(0, format!("priority {}", pick(rng, &[0, 1, 1, 2, 127, 128, 255])));
            }
            source += &block(&format!("script {name}"), &lines);
        }
        source
    }
}
