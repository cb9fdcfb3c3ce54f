//! A `.ttt` file, as TIATracker has it after loading.

use super::json::Json;
use crate::remark::Remark;
use serde_json::Value;
use vcsnd_core::Tv;
use vcsnd_core::ir::Tone;

/// Far more than TIATracker's player holds.
const MAX_PATTERNS: usize = 2_000;
const MAX_ENTRIES: usize = 2_000;

/// The waveform whose note values 0 to 31 are AUDC 4, and 32 to 63 AUDC 12.
pub(super) const COMBINED: u8 = 16;

#[derive(Debug)]
pub(super) struct Song<'a> {
    pub title: &'a str,
    pub author: &'a str,
    pub comment: &'a str,
    pub tv: Tv,
    pub rows_per_beat: usize,
    /// The frequency of A4 by which the editor named the notes.
    pub pitch_guide: Option<f64>,
    pub instruments: Vec<Instrument<'a>>,
    pub drums: Vec<Drum<'a>>,
    pub patterns: Vec<Pattern<'a>>,
    pub channels: [Sequence; 2],
}

#[derive(Debug)]
pub(super) struct Instrument<'a> {
    pub name: &'a str,
    pub waveform: u8,
    pub frames: Vec<Frame>,
    pub sustain: usize,
    pub release: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Frame {
    pub offset: i8,
    pub volume: i8,
}

impl Frame {
    /// The player takes this for the end of an envelope, wherever it stands.
    pub const STOP: Frame = Frame { offset: -8, volume: 0 };
}

#[derive(Debug)]
pub(super) struct Drum<'a> {
    pub name: &'a str,
    /// Without the final ones that would end it anyway.
    pub frames: Vec<DrumFrame>,
    pub overlay: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DrumFrame {
    pub audc: i8,
    pub audf: i8,
    pub volume: i8,
}

impl DrumFrame {
    pub fn is_stop(&self) -> bool {
        self.audc == 0 && self.volume == 0
    }
}

#[derive(Debug)]
pub(super) struct Pattern<'a> {
    pub name: &'a str,
    pub rows: Vec<Row>,
    /// The frames of rows 0, 2, 4 and so on, and of the others, while channel 0 plays this pattern.
    pub speeds: [u8; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    Hold,
    Note { instrument: usize, value: u8 },
    Pause,
    Drum(usize),
    Slide(i8),
}

#[derive(Debug)]
pub(super) struct Sequence {
    pub entries: Vec<Entry>,
    pub start: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub pattern: usize,
    pub goto: Option<usize>,
}

impl Sequence {
    pub fn after(&self, entry: usize) -> Option<usize> {
        let next = self.entries[entry].goto.unwrap_or(entry + 1);
        (next < self.entries.len()).then_some(next)
    }
}

impl Instrument<'_> {
    pub fn highest_value(&self) -> u8 {
        if self.waveform == COMBINED { 63 } else { 31 }
    }

    pub fn tone(&self, value: u8) -> Tone {
        let audc = match (self.waveform, value) {
            (COMBINED, 0..32) => 4,
            (COMBINED, _) => 12,
            (audc, _) => audc,
        };
        let audf = value % 32;
        Tone { audc, audf }
    }
}

/// TIATracker keeps one of each pair of waveforms that sound alike.
fn folded(waveform: i64) -> i8 {
    match waveform {
        5 => 4,
        9 => 7,
        10 => 6,
        13 => 12,
        11 | ..0 | 16.. => 0,
        _ => waveform as i8,
    }
}

fn column(owner: &Json<'_>, key: &str, length: usize) -> Result<Vec<i64>, Remark> {
    let what = "values, as `envelopeLength` says";
    owner.get(key)?.list(length..=length, what, |value| value.whole())
}

fn instrument(json: Json<'_>) -> Result<Instrument<'_>, Remark> {
    let length: usize = json.get("envelopeLength")?.within(2..=99, "a length")?;
    let (offsets, volumes) = (column(&json, "frequencies", length)?, column(&json, "volumes", length)?);
    let frame =
        |(offset, volume): (i64, i64)| Frame { offset: offset.clamp(-8, 7) as i8, volume: volume.clamp(0, 15) as i8 };
    let last = length as i64 - 1;
    let sustain: i64 = json.get("sustainStart")?.within(0..=last - 1, "a frame")?;
    Ok(Instrument {
        name: json.label("name"),
        waveform: match json.get("waveform")?.within(0..=16, "a waveform")? {
            COMBINED => COMBINED,
            audc => folded(audc.into()).cast_unsigned(),
        },
        frames: offsets.into_iter().zip(volumes).map(frame).collect(),
        sustain: sustain as usize,
        release: json.get("releaseStart")?.within(sustain + 1..=last, "a frame")?,
    })
}

fn drum(json: Json<'_>) -> Result<Drum<'_>, Remark> {
    let length: usize = json.get("envelopeLength")?.within(1..=99, "a length")?;
    let waveforms = column(&json, "waveforms", length)?;
    let (dividers, volumes) = (column(&json, "frequencies", length)?, column(&json, "volumes", length)?);
    let frame = |index: usize| DrumFrame {
        audc: folded(waveforms[index]),
        audf: dividers[index].clamp(0, 31) as i8,
        volume: volumes[index].clamp(0, 15) as i8,
    };
    let mut frames: Vec<DrumFrame> = (0..length).map(frame).collect();
    while frames.pop_if(|frame| frame.is_stop()).is_some() {}
    Ok(Drum { name: json.label("name"), frames, overlay: json.get("overlay")?.flag()? })
}

fn row(json: Json<'_>, instruments: &[Instrument<'_>]) -> Result<Row, Remark> {
    Ok(match json.get("type")?.within(0..=4, "a row's type")? {
        0_u8 => Row::Hold,
        1 => {
            let instrument: usize = json.get("number")?.within(0..=6, "an instrument")?;
            let value: u8 = json.get("value")?.within(0..=63, "a note")?;
            let value = value & instruments[instrument].highest_value();
            Row::Note { instrument, value }
        }
        2 => Row::Pause,
        3 => Row::Drum(json.get("number")?.within(0..=14, "a drum")?),
        _ => Row::Slide(json.get("value")?.within(-7..=7, "a slide")?),
    })
}

/// The names mislead: TIATracker counts rows from 1 here.
fn speeds(json: &Json<'_>) -> Result<[u8; 2], Remark> {
    let speed = |key| json.get(key)?.within(1..=15, "a speed");
    Ok([speed("oddspeed")?, speed("evenspeed")?])
}

fn sequence(json: &Json<'_>, start: Option<Json<'_>>, patterns: usize) -> Result<Sequence, Remark> {
    let entries = json.get("sequence")?.list(1..=MAX_ENTRIES, "entries", Ok)?;
    let last = entries.len() as i64 - 1;
    let entry = |json: &Json<'_>| {
        let goto: i64 = json.get("gototarget")?.within(-1..=last, "an entry")?;
        Ok(Entry {
            pattern: json.get("patternindex")?.within(0..=patterns as i64 - 1, "a pattern")?,
            goto: usize::try_from(goto).ok(),
        })
    };
    Ok(Sequence {
        entries: entries.iter().map(entry).collect::<Result<_, Remark>>()?,
        start: start.map_or(Ok(0), |start| start.within(0..=last, "an entry"))?,
    })
}

pub(super) fn read(document: &Value) -> Result<Song<'_>, Remark> {
    let json = Json::root(document);
    if json.optional("patterns").is_none() && json.optional("channels").is_none() {
        let help = match json.optional("envelopeLength") {
            Some(_) => "it looks like one instrument or drum; import a song that uses it",
            None => "a `.ttt` file has `instruments`, `percussion`, `patterns` and `channels`",
        };
        return Err(json.place().remark("this JSON is no TIATracker song").help(help));
    }
    if let Some(version) = json.optional("version")
        && version.whole()? > 1
    {
        let help = "a newer TIATracker than 1.3 wrote this file, and its format is not known";
        return Err(version.expected("version 1").help(help));
    }
    let tv = match json.label("tvmode") {
        "pal" => Tv::Pal,
        "ntsc" => Tv::Ntsc,
        _ => return Err(json.get("tvmode")?.expected("`pal` or `ntsc`")),
    };
    let is_global = json.optional("globalspeed").map_or(Ok(true), |flag| flag.flag())?;
    let global_speeds = is_global.then(|| speeds(&json)).transpose()?;
    let instruments = json.get("instruments")?.list(7..=7, "instruments", instrument)?;
    let drums = json.get("percussion")?.list(15..=15, "drums", drum)?;
    let patterns = json.get("patterns")?.list(1..=MAX_PATTERNS, "patterns", |json| {
        Ok(Pattern {
            name: json.label("name"),
            rows: json.get("notes")?.list(1..=127, "rows", |json| row(json, &instruments))?,
            speeds: match (global_speeds, json.optional("evenspeed")) {
                (Some(speeds), _) => speeds,
                (None, Some(_)) => speeds(&json)?,
                (None, None) => [3, 3],
            },
        })
    })?;
    let channels = json.get("channels")?.list(2..=2, "channels", Ok)?;
    let channel = |number: usize| {
        let start = json.optional(&format!("startpattern{number}"));
        sequence(&channels[number], start, patterns.len())
    };
    let beat = json.optional("rowsperbeat");
    Ok(Song {
        title: json.label("metaName"),
        author: json.label("metaAuthor"),
        comment: json.label("metaComment"),
        tv,
        rows_per_beat: beat.and_then(|rows| rows.within(1..=96, "").ok()).unwrap_or(4),
        pitch_guide: document["pitchGuideBaseFrequency"].as_f64(),
        channels: [channel(0)?, channel(1)?],
        instruments,
        drums,
        patterns,
    })
}
