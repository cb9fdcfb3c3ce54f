//! The public Rust items of release ab95cf4, with their types. If this stops compiling, so do users' programs.
//!
//! It compiles against that release as it stands, so never edit a line: a later release adds a file of its own.
//! The macros' syntax and consts are held by `tests/macros`.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub};
use std::str::FromStr;
use std::{io, vec};
use vcsnd::*;
use vcsnd_import::{Columns, ImportError, Imported, Options, Place, Remark};
use vcsnd_speaker::NoDevice;

macro_rules! types_of {
    ($($item:expr => $type:ty;)*) => { $(const _: $type = $item;)* };
}

macro_rules! fields_of {
    ($($type:ty { $($field:tt: $field_type:ty),* })*) => {
        $($(const _: fn($type) -> $field_type = |value| value.$field;)*)*
    };
}

macro_rules! traits_of {
    ($([$($type:ty),*]: [$($bounds:tt)*])*) => {$(
        const _: () = {
            const fn has<T: Send + Sync + Debug + $($bounds)*>() {}
            $(has::<$type>();)*
        };
    )*};
}

type Checked<T> = Result<T, Diagnostics>;
type Frames = vec::IntoIter<Frame>;

types_of! {
    compile => fn(&Sources, &Settings) -> Checked<Program>;
    check_budgets => fn(&Program) -> Checked<()>;
    render_diagnostics => fn(&Diagnostics, &Sources, bool) -> String;

    Script::program => fn(&Script) -> Program;
    Script::record => fn(&Script, u32, SampleRate) -> Vec<i16>;
    BEEP.bytes() => &[u8];
    BEEP.to_array() => [u8; BEEP.bytes().len()];
    BEEP.worst_cycles() => u32;
    BEEP.ram_bytes() => usize;

    Builder::new => fn() -> Builder;
    Builder::sound => fn(Builder, String, Script) -> Builder;
    Builder::sound => fn(Builder, &'static str, Script) -> Builder;
    Builder::settings => fn(Builder, Settings) -> Builder;
    Builder::program => fn(&Builder) -> Checked<Program>;
    Builder::cartridge => fn(&Builder) -> Checked<Cartridge>;

    Sources::MAX_FILE_BYTES => usize;
    Sources::new => fn() -> Sources;
    Sources::add_text => for<'a> fn(&'a mut Sources, &'static str, String) -> &'a mut Sources;
    Sources::add_file => for<'a> fn(&'a mut Sources, String, &[u8]) -> Checked<&'a mut Sources>;
    Sources::location => for<'a> fn(&'a Sources, &Diagnostic) -> Option<Location<'a>>;

    Diagnostics::MAX_ERRORS => usize;
    |all| all.iter().collect() => fn(&Diagnostics) -> Vec<&Diagnostic>;
    Diagnostics::is_empty => fn(&Diagnostics) -> bool;
    Diagnostics::has_errors => fn(&Diagnostics) -> bool;
    Diagnostics::error_count => fn(&Diagnostics) -> usize;
    [Severity::Error, Severity::Warning] => [Severity; 2];

    Program::warnings => fn(&Program) -> &Diagnostics;
    Program::tv => fn(&Program) -> Tv;
    |program| program.sounds().collect() => fn(&Program) -> Vec<(SoundId, &str)>;
    Program::sound => fn(&Program, &str) -> Option<SoundId>;
    Program::input => fn(&Program, &str) -> Option<InputId>;
    Program::output => fn(&Program, &str) -> Option<OutputId>;
    SoundId::index => fn(SoundId) -> usize;
    InputId::index => fn(InputId) -> usize;
    OutputId::index => fn(OutputId) -> usize;

    [Backend::ALL, &[Backend::Bytecode, Backend::Native]] => [&[Backend]; 2];
    [Optimize::ALL, &[Optimize::Size, Optimize::Speed]] => [&[Optimize]; 2];
    [CartridgeSize::ALL, &[CartridgeSize::K4, CartridgeSize::K8]] => [&[CartridgeSize]; 2];
    [Tv::ALL, &[Tv::Ntsc, Tv::Pal, Tv::Pal60]] => [&[Tv]; 2];
    [Call::ALL, &[Call::PlayAny, Call::Stop, Call::StopSong, Call::StopAll, Call::Pause, Call::IsPlaying]] => [&[Call]; 2];
    [Backend::Native.name(), Optimize::Size.name(), CartridgeSize::K4.name(), Tv::Pal.name(), Call::Stop.name()] => [&str; 5];
    [Tv::Pal.lines(), Tv::Pal.color_clock()] => [u32; 2];
    [Tv::frame_rate, Tv::sample_rate] => [fn(Tv) -> f64; 2];

    Channel::BOTH => [Channel; 2];
    match Channel::One { Channel::Zero | Channel::One => Channel::One.index() } => usize;
    [Cycles(1_u32), Cycles::SCANLINE] => [Cycles; 2];
    Cycles::scanlines => fn(Cycles) -> f64;
    [Registers { audc: 0_u8, audf: 0_u8, audv: 0_u8 }; 2] => Frame;
    Registers::audible => fn(Registers) -> Registers;

    Model::new => fn(&'static Program) -> Model<'static>;
    Model::play => fn(&mut Model<'static>, SoundId, Channel);
    Model::play_any => fn(&mut Model<'static>, SoundId);
    Model::stop => fn(&mut Model<'static>, Channel);
    [Model::stop_song, Model::stop_all, Model::pause, Model::resume] => [fn(&mut Model<'static>); 4];
    Model::is_playing => fn(&Model<'static>, SoundId) -> bool;
    Model::is_idle => fn(&Model<'static>) -> bool;
    Model::set_input => fn(&mut Model<'static>, InputId, u8);
    Model::output => fn(&Model<'static>, OutputId, Channel) -> u8;
    Model::update => fn(&mut Model<'static>) -> Frame;

    Cartridge::build => fn(&Program) -> Checked<Cartridge>;
    Cartridge::bytes => fn(&Cartridge) -> &[u8];
    Cartridge::costs => fn(&Cartridge) -> &Costs;
    Cartridge::warnings => fn(&Cartridge) -> &Diagnostics;
    [Driver::build, Driver::survey] => [fn(&'static Program) -> Checked<Driver<'static>>; 2];
    Driver::costs => for<'a> fn(&'a Driver<'static>) -> &'a Costs;
    Driver::profile => fn(&Driver<'static>, SoundId, usize) -> Vec<Cycles>;
    Driver::export => fn(&Driver<'static>, Format) -> Checked<Vec<ExportFile>>;
    Driver::link => fn(&Driver<'static>, Addresses) -> Checked<Vec<Blob>>;
    Blob::symbol => fn(&Blob, &str) -> Option<u32>;
    [Format::Dasm, Format::Ca65, Format::BatariBasic] => [Format; 3];
    Format::Bin(Addresses { rom: 0_u16, ram: 0_u8, temp: Some(0_u8) }) => Format;

    Performance::new => fn(&'static Program) -> Performance<'static>;
    Performance::play => for<'a> fn(&'a mut Performance<'static>, SoundId, Channel, u32) -> &'a mut Performance<'static>;
    Performance::set_input => for<'a> fn(&'a mut Performance<'static>, InputId, u8, u32) -> &'a mut Performance<'static>;
    |it| (it.frames(1_u32).len(), it.frames(1).next()) => fn(&Performance<'_>) -> (usize, Option<Frame>);
    |it, rate| it.record(1_u32, rate).collect() => fn(&Performance<'_>, SampleRate) -> Vec<i16>;
    Performance::length => fn(&Performance<'static>) -> Length;
    [Length::Ends(1_u32), Length::Loops(1_u32), Length::Endless] => [Length; 3];
    Length::frames => fn(Length) -> Option<u32>;
    Recording::new => fn(Frames, Tv, SampleRate) -> Recording<Frames>;
    Recording::raw => fn(Frames, Tv) -> Recording<Frames>;
    Recording::write_wav => fn(Recording<Frames>, Vec<u8>) -> io::Result<()>;
    SampleRate::new(44_100_u32).unwrap().hertz() => u32;

    vcsnd_import::MAX_FILE_BYTES => usize;
    vcsnd_import::import => fn(&str, &[u8], &Options) -> Result<Imported, ImportError>;
    Remark::location => fn(&Remark, &str) -> String;
    || [Place::File, Place::Text { line: 1_usize, column: 1_usize }, Place::Json(String::new())] => fn() -> [Place; 3];
    |attempts| NoDevice { attempts } => fn(Vec<String>) -> NoDevice;
    || vcsnd_speaker::play(|_: SampleRate| std::iter::empty(), &mut || true) => fn() -> Result<(), NoDevice>;
}

fields_of! {
    Diagnostic { severity: Severity, message: String, notes: Vec<String>, help: Option<String> }
    Location<'static> { file: &'static str, line: usize, column: usize }
    Settings { tv: Option<Tv>, backend: Option<Backend>, optimize: Option<Optimize>, size: Option<CartridgeSize> }
    Settings { budget: Option<Cycles>, ram_budget: Option<u8>, calls: BTreeSet<Call> }
    Costs { backend: Backend, worst_frame: Cycles, ram: usize, scratch: usize, stack: usize }
    Costs { banks: Vec<BankCosts>, ram_map: Vec<Region>, sounds: Vec<SoundCosts>, calls: Vec<CallCosts> }
    BankCosts { number: u8, used: usize, free: usize, layout: String }
    BankCosts { sounds: Vec<SoundId>, worst_update: Cycles, map: Vec<Region> }
    SoundCosts { bank: u8, worst_frame: Cycles }
    CallCosts { name: String, worst: Cycles }
    Region { name: String, offset: usize, size: usize }
    Blob { bank: u8, bytes: Vec<u8>, symbols: Vec<(String, u32)> }
    ExportFile { name: String, bytes: Vec<u8> }
    Options { columns: Option<Columns>, tv: Option<Tv> }
    Imported { source: String, warnings: Vec<Remark> }
    Remark { place: Place, message: String, help: Option<String> }
    ImportError { file_name: String, cause: Remark }
}

traits_of! {
    [Program, Model<'_>, Cartridge, Driver<'_>, Performance<'_>, Blob, Costs, BankCosts, SoundCosts, CallCosts]: [Clone]
    [Builder, Sources]: [Clone + Default]
    [Diagnostic, Region, ExportFile, Imported, Remark, Place]: [Clone + Eq]
    [Settings, Options]: [Clone + Eq + Default]
    [Addresses, Format, Length]: [Copy + Eq]
    [Location<'_>]: [Copy + Eq + Display]
    [Script]: [Copy + Eq + Hash]
    [Registers]: [Copy + Eq + Hash + Default]
    [Severity]: [Copy + Ord]
    [Channel, SoundId, InputId, OutputId]: [Copy + Ord + Hash]
    [Backend, Optimize, CartridgeSize, Tv, Call]: [Copy + Ord + Hash + Display + FromStr<Err = String>]
    [SampleRate]: [Copy + Ord + Hash + Default + Display + FromStr<Err = String>]
    [Columns]: [Clone + Eq + Display + FromStr<Err = String>]
    [Cycles]: [Copy + Ord + Hash + Default + Display + AddAssign + Sum]
    [Cycles]: [Add<Output = Cycles> + Sub<Output = Cycles> + Mul<u32, Output = Cycles>]
    [Diagnostics]: [Clone + Eq + Default + Error + From<Diagnostic>]
    [ImportError]: [Clone + Eq + Error]
    [NoDevice]: [Error]
    [Recording<Frames>]: [Clone + Iterator<Item = i16>]
}

const BEEP: Script = sound_script! { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 10 };

/// The facade's items are also public in the crates that define them.
#[expect(unused_imports, reason = "the imports are the test")]
mod siblings {
    use vcsnd_audio::{Length, Performance, Recording, SampleRate};
    use vcsnd_core::{
        Backend, Call, CartridgeSize, Channel, Cycles, Diagnostic, Diagnostics, Frame, InputId, Model, Optimize,
        OutputId, Program, Registers, Settings, Severity, SoundId, Tv,
    };
    use vcsnd_lang::{Location, Sources, compile};
    use vcsnd_rom::{
        Addresses, BankCosts, Blob, CallCosts, Cartridge, Costs, Driver, ExportFile, Format, Region, SoundCosts, check,
    };
}

#[test]
fn released_choices_keep_their_spellings() {
    assert_eq!(["size", "speed"].map(str::parse), [Optimize::Size, Optimize::Speed].map(Ok));
    assert_eq!(["bytecode", "native"].map(str::parse), [Backend::Bytecode, Backend::Native].map(Ok));
    assert_eq!(["4k", "8k"].map(str::parse), [CartridgeSize::K4, CartridgeSize::K8].map(Ok));
    assert_eq!(["ntsc", "pal", "pal60"].map(str::parse), [Tv::Ntsc, Tv::Pal, Tv::Pal60].map(Ok));
    assert_eq!(
        ["play_any", "stop", "stop_song", "stop_all", "pause", "is_playing"].map(str::parse),
        [Call::PlayAny, Call::Stop, Call::StopSong, Call::StopAll, Call::Pause, Call::IsPlaying].map(Ok)
    );
}
