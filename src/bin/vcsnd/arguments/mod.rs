//! The command line. The comments here are the text of `--help`.

mod import;
mod options;
mod values;

pub use options::{Cues, DriverOptions, Placement, ProgramFiles, Reading};
pub use values::ExportFormat;

use clap::{Args, Parser, Subcommand, ValueHint};
use std::path::PathBuf;
use values::choice;
use vcsnd_audio::SampleRate;
use vcsnd_core::CartridgeSize;
use vcsnd_rom::Prefix;

/// The part of a help page that shows examples, as pairs of a purpose and a call.
macro_rules! examples {
    ($($purpose:literal: $call:literal,)*) => {
        concat!("\x1b[1;4mExamples:\x1b[0m", $("\n  # ", $purpose, "\n  vcsnd ", $call,)*)
    };
}

/// Sound and music for the Atari 2600, compiled to small 6502 code with a proven cycle bound
#[derive(Parser)]
#[command(name = "vcsnd", version, max_term_width = 110, after_help = examples! {
    "Hear a sound again at each save": "play laser.vcsnd --watch",
    "Make a cartridge for an emulator or a console": "build tune.vcsnd effects.vcsnd -o jukebox.bin",
    "Make a driver for your own dasm game": "export tune.vcsnd effects.vcsnd --format dasm -o sound",
    "See where the bytes and the cycles go": "report tune.vcsnd -o tune.html",
})]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Check(Check),
    Trace(Trace),
    Build(Build),
    Export(Export),
    Import(Import),
    Render(Render),
    Play(Listen),
    Report(Report),
    Disasm(Disasm),
    Lsp(Lsp),
    Completions(Completions),
}

/// Prove a program safe and within its budgets, and write nothing
#[derive(Args)]
#[command(after_help = examples! {
    "Check two files as one program": "check tune.vcsnd effects.vcsnd",
    "Fail if an update may take more than 5 scanlines": "check effects.vcsnd --budget 380",
})]
pub struct Check {
    #[command(flatten)]
    pub program: ProgramFiles,
    #[command(flatten)]
    pub driver: DriverOptions,
}

/// Print the six audio registers of each frame, as CSV
#[derive(Args)]
#[command(after_help = examples! {
    "The first sound, to its end or through one loop": "trace laser.vcsnd",
    "An effect on channel 1, a second into a song": "trace game.vcsnd --play theme --play laser:1@60 --frames 120",
    "An input that changes in frame 30": "trace engine.vcsnd --set speed=4 --set speed=20@30 --frames 60",
})]
pub struct Trace {
    #[command(flatten)]
    pub program: ProgramFiles,
    #[command(flatten)]
    pub cues: Cues,
}

/// Make a jukebox cartridge that plays each sound
#[derive(Args)]
#[command(after_help = examples! {
    "The smallest cartridge that holds both files": "build tune.vcsnd effects.vcsnd -o jukebox.bin",
    "For a PAL console, with the fastest driver": "build tune.vcsnd --tv pal --optimize speed -o tune-pal.bin",
})]
pub struct Build {
    #[command(flatten)]
    pub program: ProgramFiles,
    /// The cartridge image to write, or - for standard output
    #[arg(short, long, value_name = "OUT.bin", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// The cartridge's size [default: what the source states, else 4k or the smallest that holds everything]
    #[arg(long, value_parser = choice(CartridgeSize::ALL, CartridgeSize::name), ignore_case = true)]
    pub size: Option<CartridgeSize>,
    /// Follow priorities as a game does, where the jukebox would play whatever is chosen
    #[arg(long)]
    pub priorities: bool,
    #[command(flatten)]
    pub driver: DriverOptions,
}

/// Write the driver and the sounds for a game of your own
#[derive(Args)]
#[command(after_help = examples! {
    "For dasm, with vcsnd_pause and vcsnd_resume": "export game.vcsnd --format dasm --calls pause -o sound",
    "Machine code for fixed addresses": "export game.vcsnd --format bin --rom 0xF800 --ram 0x80 --temp 0xF0 -o sound",
})]
pub struct Export {
    #[command(flatten)]
    pub program: ProgramFiles,
    /// What to write
    #[arg(long, ignore_case = true)]
    pub format: ExportFormat,
    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub output: PathBuf,
    /// What every file name and symbol starts with, so that a game can have two drivers
    #[arg(long, value_name = "NAME", default_value_t)]
    pub prefix: Prefix,
    /// The size of the game's cartridge, which tells its banks and hotspots [default: what the source states, else the smallest with its banks]
    #[arg(long, value_parser = choice(CartridgeSize::ALL, CartridgeSize::name), ignore_case = true)]
    pub size: Option<CartridgeSize>,
    #[command(flatten)]
    pub driver: DriverOptions,
    #[command(flatten)]
    pub placement: Placement,
}

/// Turn a TIATracker song, a MIDI file, BASIC or sfx.asm sound tables, a cartridge image or a trace in CSV into source
#[derive(Args)]
#[command(after_help = examples! {
    "A TIATracker song": "import theme.ttt -o theme.vcsnd",
    "The first 16 bars of two tracks of a MIDI file": "import march.mid --tracks 1,3 --bars 1-16 -o march.vcsnd",
    "batari Basic tables whose rows start with the pitch": "import game.bas --columns audf,audc,audv,frames -o game.vcsnd",
    "What a cartridge plays once its game is started": "import game.a26 --press reset@60 --skip 70 -o level.vcsnd",
})]
pub struct Import {
    /// The file to convert, or - for standard input. Its contents tell its format
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// The source file to write, or - for standard output
    #[arg(short, long, value_name = "OUT.vcsnd", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub options: import::ImportOptions,
}

/// Write the sound to a WAV file
#[derive(Args)]
#[command(after_help = examples! {
    "The first sound, to its end or through one loop": "render tune.vcsnd -o tune.wav",
    "Ten seconds of an effect over a song": "render game.vcsnd --play theme --play laser:1@60 --frames 600 -o mix.wav",
})]
pub struct Render {
    #[command(flatten)]
    pub program: ProgramFiles,
    /// The 16-bit mono WAV file to write, or - for standard output
    #[arg(short, long, value_name = "OUT.wav", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// Samples in a second, from 8000 to 384000
    #[arg(long, value_name = "HZ", default_value_t)]
    pub rate: SampleRate,
    /// Write the TIA's own levels, two to a scanline, with no filter
    #[arg(long, conflicts_with = "rate")]
    pub raw: bool,
    #[command(flatten)]
    pub cues: Cues,
}

/// Play on the sound card
#[derive(Args)]
#[command(after_help = examples! {
    "Hear one effect again at each save": "play effects.vcsnd --play laser --watch",
    "Work on the end of a song": "play tune.vcsnd --watch --from 1800",
})]
pub struct Listen {
    #[command(flatten)]
    pub program: ProgramFiles,
    /// Play again each time that a file is saved, until Ctrl-C
    #[arg(short, long)]
    pub watch: bool,
    /// Leave out the frames before this one
    #[arg(long, value_name = "FRAME", default_value = "0", allow_negative_numbers = true, value_parser = values::frame)]
    pub from: u32,
    #[command(flatten)]
    pub cues: Cues,
}

/// Write a web page that plays each sound and shows its notes, bytes and cycles
#[derive(Args)]
#[command(after_help = examples! {
    "One page, which needs no other file and no network": "report tune.vcsnd effects.vcsnd -o sound.html",
    "The figures, for a build script": "report effects.vcsnd --json",
})]
pub struct Report {
    #[command(flatten)]
    pub program: ProgramFiles,
    /// The file to write, or - for standard output [default with --json: -]
    #[arg(short, long, value_name = "OUT.html", value_hint = ValueHint::FilePath, required_unless_present = "json")]
    pub output: Option<PathBuf>,
    /// Write the figures as JSON instead of a page
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub driver: DriverOptions,
}

/// Print stored bytecode as source that compiles back to the same bytes
#[derive(Args)]
#[command(after_help = examples! {
    "Read what `export --format bytecode` wrote": "disasm sound/vcsnd.vcsb",
})]
pub struct Disasm {
    /// A file that `export --format bytecode` wrote, or - for standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// The source file to write, or - for standard output
    #[arg(short, long, value_name = "OUT.vcsnd", value_hint = ValueHint::FilePath, default_value = "-")]
    pub output: PathBuf,
}

/// Serve an editor with errors, hover and completion, over the Language Server Protocol
#[derive(Args)]
#[command(after_help = examples! {
    "The command to put in an editor's settings": "lsp",
})]
pub struct Lsp {
    /// Changes nothing. Some editors add it by themselves.
    #[arg(long, hide = true)]
    stdio: bool,
}

/// Print a script that makes a shell complete this command's arguments
#[derive(Args)]
#[command(after_help = examples! {
    "bash": "completions bash > ~/.local/share/bash-completion/completions/vcsnd",
    "fish": "completions fish > ~/.config/fish/completions/vcsnd.fish",
})]
pub struct Completions {
    /// The shell to write for
    #[arg(ignore_case = true)]
    pub shell: clap_complete::Shell,
}
