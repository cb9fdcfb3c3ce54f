//! Options that several commands share. The comments on the fields are the text of `--help`.

use super::values::{self, choice};
use clap::{Args, ValueHint};
use std::path::PathBuf;
use vcsnd_audio::schedule::{Other, Play, Set};
use vcsnd_core::{Backend, Call, CartridgeRam, Cycles, Optimize, Settings, Tv};
use vcsnd_import::{Columns, Options};

#[derive(Args)]
pub struct ProgramFiles {
    /// Source, stored bytecode, or what `import` reads (.ttt, .mid, .bas, .csv, .a26). Together they are one program
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Reading {
    /// The TV standard [default: what the file states, else ntsc]
    #[arg(long, value_parser = choice(Tv::ALL, Tv::name), ignore_case = true)]
    pub tv: Option<Tv>,
    /// The order of the values in a row of a batari Basic table, and any that are fixed, as in audf,frames,audc=4,audv=8 [default: as the program reads it]
    #[arg(long, value_name = "LIST")]
    pub columns: Option<Columns>,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.tv = self.tv;
        options.columns.clone_from(&self.columns);
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Driver (an option wins over what the source states)")]
pub struct DriverOptions {
    /// How sounds become 6502 code [default: whichever suits --optimize and meets the budget]
    #[arg(long, value_parser = choice(Backend::ALL, Backend::name), ignore_case = true)]
    backend: Option<Backend>,
    /// What to spend least of: ROM (size), cycles (speed), RAM (ram), or all three (balanced) [default: size]
    #[arg(long, value_name = "GOAL", value_parser = choice(Optimize::ALL, Optimize::name), ignore_case = true)]
    optimize: Option<Optimize>,
    /// The most that one `jsr vcsnd_update` may take. A scanline is 76 cycles
    #[arg(long, value_name = "CYCLES", allow_negative_numbers = true)]
    budget: Option<u32>,
    /// Optional entry points to add, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = choice(Call::ALL, Call::name), ignore_case = true)]
    calls: Vec<Call>,
    /// Keep the state in the cartridge's RAM: `superchip`, or the addresses of its first byte, as in 0x1020,0x10A0
    #[arg(long, value_name = "WRITE,READ", value_parser = values::cartridge_ram)]
    pub cartridge_ram: Option<CartridgeRam>,
}

impl DriverOptions {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.backend = self.backend;
        settings.optimize = self.optimize;
        settings.budget = self.budget.map(Cycles);
        settings.cartridge_ram = self.cartridge_ram;
        settings.calls.extend(&self.calls);
        settings
    }
}

#[derive(Args)]
#[command(next_help_heading = "What to play")]
pub struct Cues {
    /// Start a sound, given by name or number. May be repeated [default: sound 0 on channel 0 in frame 0]
    #[arg(long = "play", value_name = "NAME[:CHANNEL][@FRAME]", value_parser = values::play)]
    pub plays: Vec<Play>,
    /// Set an input, which clamps the value to its range. May be repeated
    #[arg(long = "set", value_name = "NAME=VALUE[@FRAME]", value_parser = values::set)]
    pub sets: Vec<Set>,
    /// Make another call: play_any=NAME, request=NAME, stop=CHANNEL, stop_song, stop_all, pause, resume, pause_song, resume_song or song_volume=VOLUME. May be repeated
    #[arg(long = "call", value_name = "CALL[=VALUE][@FRAME]", value_parser = values::call)]
    pub others: Vec<(Other, u32)>,
    /// How many frames [default: to the end, or through one loop]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub frames: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Addresses, for --format bin (as 61440, 0xF000 or '$F000')")]
pub struct Placement {
    /// Where the code starts [default: 0xF000]
    #[arg(long, value_name = "ADDRESS", value_parser = values::number::<u16>)]
    pub rom: Option<u16>,
    /// Where the driver's variables start [default: 0x80]
    #[arg(long, value_name = "ADDRESS", value_parser = values::number::<u8>)]
    pub ram: Option<u8>,
    /// Where the scratch bytes start [default: just after the variables]
    #[arg(long, value_name = "ADDRESS", value_parser = values::number::<u8>)]
    pub temp: Option<u8>,
}
