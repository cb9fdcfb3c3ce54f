//! The spelling of single values on the command line.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::str::FromStr;
use vcsnd_audio::Action;
use vcsnd_audio::schedule::{Other, Play, Set};
use vcsnd_core::{CartridgeRam, Channel};

/// Finding a length means playing up to the last call. This is 46 hours in, and takes under a second.
const LAST_CUE_FRAME: u32 = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ExportFormat {
    /// Two files to include in a dasm game
    Dasm,
    /// A module for ca65, with a header for cc65
    Ca65,
    /// Two files to include in a 64tass game
    #[value(name = "64tass")]
    Tass64,
    /// Includes for batari Basic
    Bb,
    /// Machine code for fixed addresses, with its symbols
    Bin,
    /// Portable bytecode, which every command reads as it reads source
    Bytecode,
}

/// `NAME[:CHANNEL][@FRAME]`
pub fn play(text: &str) -> Result<Play, String> {
    let (text, frame) = split_frame(text)?;
    let (sound, channel) = match text.split_once(':').unwrap_or((text, "0")) {
        ("", _) => return Err("expected a sound's name, as in laser:1@60".to_owned()),
        (sound, "0") => (sound, Channel::Zero),
        (sound, "1") => (sound, Channel::One),
        _ => return Err("the channel after `:` must be 0 or 1".to_owned()),
    };
    Ok(Play { sound: sound.to_owned(), channel, frame })
}

/// `NAME=VALUE[@FRAME]`
pub fn set(text: &str) -> Result<Set, String> {
    let (text, frame) = split_frame(text)?;
    let (input, value) = text.split_once('=').ok_or("expected an input's name and a value, as in speed=12@60")?;
    Ok(Set { input: input.to_owned(), value: number(value)?, frame })
}

/// `superchip` or `WRITE,READ`
pub fn cartridge_ram(text: &str) -> Result<CartridgeRam, String> {
    match text.split_once(',') {
        Some((write, read)) => Ok(CartridgeRam::new(number(write.trim())?, number(read.trim())?)),
        None if text.eq_ignore_ascii_case("superchip") => Ok(CartridgeRam::SUPERCHIP),
        None => Err("expected `superchip`, or an address to write and one to read, as in 0x1020,0x10A0".to_owned()),
    }
}

/// `CALL[=VALUE][@FRAME]`
pub fn call(text: &str) -> Result<(Other, u32), String> {
    let (text, frame) = split_frame(text)?;
    let text = text.strip_prefix("vcsnd_").unwrap_or(text);
    let action = match text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value))) {
        ("play_any", Some(sound)) => return Ok((Other::Start(Action::PlayAny, sound.to_owned()), frame)),
        ("request", Some(sound)) => return Ok((Other::Start(Action::Request, sound.to_owned()), frame)),
        ("stop", Some("0")) => Action::Stop(Channel::Zero),
        ("stop", Some("1")) => Action::Stop(Channel::One),
        ("stop_song", None) => Action::StopSong,
        ("stop_all", None) => Action::StopAll,
        ("pause", None) => Action::Pause,
        ("resume", None) => Action::Resume,
        ("pause_song", None) => Action::PauseSong,
        ("resume_song", None) => Action::ResumeSong,
        ("song_volume", Some(volume)) => Action::SongVolume(number(volume)?),
        _ => {
            return Err("expected play_any=NAME, request=NAME, stop=0, stop=1, stop_song, stop_all, pause, resume, \
                        pause_song, resume_song or song_volume=VOLUME, as in song_volume=8@60"
                .to_owned());
        }
    };
    Ok((Other::Plain(action), frame))
}

fn split_frame(text: &str) -> Result<(&str, u32), String> {
    let (rest, digits) = text.split_once('@').unwrap_or((text, "0"));
    Ok((rest, frame(digits)?))
}

pub fn frame(text: &str) -> Result<u32, String> {
    let frame = text.parse().ok().filter(|frame| *frame <= LAST_CUE_FRAME);
    frame.ok_or_else(|| format!("expected a frame from 0 to {LAST_CUE_FRAME}, not `{text}`"))
}

/// An unsigned number, in decimal or hexadecimal.
pub fn number<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let hexadecimal = ["0x", "0X", "$"].iter().find_map(|prefix| text.strip_prefix(prefix));
    let value = hexadecimal.map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    let greatest = u64::MAX >> (64 - 8 * size_of::<T>());
    value
        .ok()
        .and_then(|value| value.try_into().ok())
        .ok_or_else(|| format!("expected a number from 0 to {greatest} (0x{greatest:X})"))
}

/// One of the library's choices, with their names in the help and the completions.
pub fn choice<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + FromStr<Err = String> + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|word| word.parse::<T>())
}
