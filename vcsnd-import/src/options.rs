//! What the user states about a file.

use crate::columns::Columns;
use crate::remark::quoted;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use vcsnd_core::Tv;

/// What a file cannot say about itself. An option that does not apply to the file's format draws a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The TV standard that the source states. By default, the file's own, or else NTSC.
    pub tv: Option<Tv>,
    /// The names of the BASIC tables to import. By default, all that hold sound.
    pub tables: Vec<String>,
    /// The order of the values in a row of a batari Basic table. By default, as the program's code reads them.
    pub columns: Option<Columns>,
    /// The value that ends a sound in a batari Basic table. By default, what the program's code tests for, or else 255.
    pub end_mark: Option<u8>,
    /// Whether a trace repeats, or a batari Basic table whose layout is stated.
    pub loops: bool,
    /// How many rows of a trace make a second. By default, what the trace states, or else a row is a frame.
    pub tick_rate: Option<TickRate>,
    /// How many frames of a cartridge to listen to. By default, until it repeats or has fallen silent.
    pub frames: Option<u32>,
    /// How many frames a cartridge runs before that.
    pub skip: u32,
    /// What is pressed while a cartridge runs.
    pub presses: Vec<Press>,
    /// The tracks of a MIDI file to take notes from, by their numbers in the import's list. By default, all.
    pub tracks: Vec<usize>,
    /// The bars of a MIDI file to import. By default, all.
    pub bars: Option<Bars>,
}

/// `FIRST-LAST`, or one number for both.
fn range(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
}

/// Ticks in a second, from 1 to 1,000. It is parsed from a number such as `50` or `59.94`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickRate {
    millihertz: u32,
}

impl TickRate {
    pub(crate) fn hertz(self) -> f64 {
        f64::from(self.millihertz) / 1000.0
    }
}

impl FromStr for TickRate {
    type Err = String;

    fn from_str(text: &str) -> Result<TickRate, String> {
        let hertz = text.to_ascii_lowercase().trim_end_matches("hz").trim().parse::<f64>().ok();
        let hertz = hertz.filter(|hertz| (1.0..=1000.0).contains(hertz));
        let hertz = hertz.ok_or_else(|| format!("{} is no tick rate: expected hertz from 1 to 1000", quoted(text)))?;
        Ok(TickRate { millihertz: (hertz * 1000.0).round() as u32 })
    }
}

/// Bars of a piece, counted from 1. It is parsed from `9-16`, or from `9` for one bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bars(pub(crate) RangeInclusive<u32>);

impl FromStr for Bars {
    type Err = String;

    fn from_str(text: &str) -> Result<Bars, String> {
        let bars = range(text).filter(|bars| *bars.start() > 0).map(Bars);
        bars.ok_or_else(|| format!("{} is no range of bars: expected one such as 1-16", quoted(text)))
    }
}

impl fmt::Display for Bars {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.0.start(), self.0.end())
    }
}

/// Where the console reads a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    /// SWCHA
    Joysticks,
    /// SWCHB
    Switches,
    /// INPT4 in bit 0, and INPT5 in bit 1.
    Buttons,
}

const CONTROLS: [(&str, Port, u8); 15] = [
    ("reset", Port::Switches, 0x01),
    ("select", Port::Switches, 0x02),
    ("bw", Port::Switches, 0x08),
    ("difficulty", Port::Switches, 0x40),
    ("up", Port::Joysticks, 0x10),
    ("down", Port::Joysticks, 0x20),
    ("left", Port::Joysticks, 0x40),
    ("right", Port::Joysticks, 0x80),
    ("fire", Port::Buttons, 0x01),
    ("difficulty2", Port::Switches, 0x80),
    ("up2", Port::Joysticks, 0x01),
    ("down2", Port::Joysticks, 0x02),
    ("left2", Port::Joysticks, 0x04),
    ("right2", Port::Joysticks, 0x08),
    ("fire2", Port::Buttons, 0x02),
];

/// A switch or a joystick that is held for some frames, counted from 0 at the first VSYNC.
///
/// It is parsed from `fire@60-90`, or from `reset@60`, which holds it for five frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Press {
    pub(crate) port: Port,
    pub(crate) bit: u8,
    pub(crate) frames: RangeInclusive<u32>,
}

impl FromStr for Press {
    type Err = String;

    fn from_str(text: &str) -> Result<Press, String> {
        let (name, when) = text.split_once('@').unwrap_or((text, ""));
        let &(_, port, bit) =
            CONTROLS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                format!("{} is no control: expected {}", quoted(name), CONTROLS.map(|(name, ..)| name).join(", "))
            })?;
        let frames = range(when).ok_or_else(|| format!("expected frames, as in `{name}@60` or `{name}@60-90`"))?;
        // A game may look at its controls only every few frames.
        let last = if when.contains('-') { *frames.end() } else { frames.end().saturating_add(4) };
        Ok(Press { port, bit, frames: *frames.start()..=last })
    }
}
