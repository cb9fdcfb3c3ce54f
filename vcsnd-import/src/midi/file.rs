//! Reads a Standard MIDI File into notes, tempos and meters, all timed in the file's ticks.

use crate::remark::{Place, Remark};
use midly::{EventIter, Format, MetaMessage, MidiMessage, Timing, TrackEventKind};
use std::collections::{BTreeMap, VecDeque};

/// A symphony has some 50,000 notes.
const MAX_NOTES: usize = 200_000;
const MAX_EVENTS: usize = 2_000_000;
const DRUM_CHANNEL: u8 = 9;

const CHANNEL_VOLUME: u8 = 7;
const EXPRESSION: u8 = 11;
const SUSTAIN_PEDAL: u8 = 64;

/// What one track of the file plays on one MIDI channel. The user calls this a track.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub name: String,
    pub channel: u8,
    pub notes: Vec<Note>,
    pub has_bends: bool,
    pub has_pedal: bool,
}

impl Part {
    pub fn is_drums(&self) -> bool {
        self.channel == DRUM_CHANNEL
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub start: u64,
    pub end: u64,
    pub key: u8,
    /// The velocity, scaled by the channel's volume and expression.
    pub loudness: u32,
}

#[derive(Default)]
pub(super) struct File {
    pub ticks_per_quarter: u64,
    /// Microseconds in a quarter note, from each tick on.
    pub tempos: BTreeMap<u64, u32>,
    /// Beats in a bar and in a whole note, from each tick on.
    pub meters: BTreeMap<u64, (u8, u8)>,
    /// Those that have notes.
    pub parts: Vec<Part>,
    pub title: String,
    pub copyright: String,
    events: usize,
    notes: usize,
}

fn damage(bytes: &[u8], unread: &[u8], message: impl Into<String>) -> Remark {
    let offset = unread.as_ptr().addr().wrapping_sub(bytes.as_ptr().addr());
    Place::Byte(offset.min(bytes.len())).remark(message).help("export the file again from the program that made it")
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).trim_matches(['\0', ' ']).to_owned()
}

pub(super) fn read(bytes: &[u8], warnings: &mut Vec<Remark>) -> Result<File, Remark> {
    let bad_header = || damage(bytes, bytes, "the MIDI file's header is cut off or damaged");
    // midly negates the first byte of a timecode division, which overflows for this one.
    if bytes.windows(14).take(4096).any(|header| header.starts_with(b"MThd") && header[12] == 0x80) {
        return Err(bad_header());
    }
    let (header, mut tracks) = midly::parse(bytes).map_err(|_| bad_header())?;
    let count = tracks.size_hint().0;
    match header.format {
        Format::Sequential if count > 1 => {
            let remark = Place::Byte(8).remark("this is a MIDI file of format 2, whose tracks are separate pieces");
            return Err(remark.help("vcsnd reads formats 0 and 1, so save the piece that you want in one of those"));
        }
        Format::SingleTrack if count > 1 => {
            warnings.push(
                Place::Byte(8).remark(format!("format 0 has one track, but this file has {count}; they play together")),
            );
        }
        _ => {}
    }
    let ticks_per_quarter = match header.timing {
        Timing::Metrical(ticks) => ticks.as_int().into(),
        Timing::Timecode(frames, ticks) => (frames.as_f32() * f32::from(ticks)).round() as u64,
    };
    if ticks_per_quarter == 0 {
        return Err(Place::Byte(12).remark("the MIDI file's header says that a quarter note has 0 ticks"));
    }

    let mut file = File { ticks_per_quarter, ..File::default() };
    for number in 1..=count {
        let unread = tracks.unread();
        let events = tracks.next().and_then(Result::ok);
        let cut_off = || damage(bytes, unread, format!("the file is cut off or damaged in track {number} of {count}"));
        file.read_track(bytes, events.ok_or_else(cut_off)?, number)?;
    }
    if let Timing::Timecode(..) = header.timing {
        // Ticks are parts of a second, so a quarter note is taken to be one.
        file.tempos = BTreeMap::from([(0, 1_000_000)]);
    }
    Ok(file)
}

/// One MIDI channel within a track.
struct ChannelState {
    part: Part,
    /// For each key, the notes that have not ended, oldest first.
    sounding: BTreeMap<u8, VecDeque<usize>>,
    volume: u32,
    expression: u32,
}

impl ChannelState {
    fn new(channel: u8) -> ChannelState {
        let part = Part { name: String::new(), channel, notes: Vec::new(), has_bends: false, has_pedal: false };
        ChannelState { part, sounding: BTreeMap::new(), volume: 100, expression: 127 }
    }

    fn play(&mut self, message: MidiMessage, now: u64) {
        let notes = &mut self.part.notes;
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                self.sounding.entry(key.as_int()).or_default().push_back(notes.len());
                // A note that starts a fade from nothing is still heard.
                let loudness = u32::from(vel.as_int()) * self.volume.max(1) * self.expression.max(32);
                notes.push(Note { start: now, end: u64::MAX, key: key.as_int(), loudness });
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                if let Some(note) = self.sounding.get_mut(&key.as_int()).and_then(VecDeque::pop_front) {
                    notes[note].end = now;
                }
            }
            MidiMessage::Controller { controller, value } => match controller.as_int() {
                CHANNEL_VOLUME => self.volume = value.as_int().into(),
                EXPRESSION => self.expression = value.as_int().into(),
                SUSTAIN_PEDAL => self.part.has_pedal |= value >= 64,
                _ => {}
            },
            MidiMessage::PitchBend { bend } => self.part.has_bends |= bend.as_int() != 0,
            _ => {}
        }
    }
}

impl File {
    fn read_track(&mut self, bytes: &[u8], mut events: EventIter<'_>, number: usize) -> Result<(), Remark> {
        let mut channels: BTreeMap<u8, ChannelState> = BTreeMap::new();
        let (mut now, mut name) = (0, String::new());
        loop {
            let (unread, status) = (events.unread(), events.running_status());
            let Some(event) = events.next() else { break };
            let event = event
                .map_err(|_| damage(bytes, unread, format!("an event of track {number} is cut off or malformed")))?;
            // By the standard, any other event ends a running status. Real files go on with it, and players accept that.
            *events.running_status_mut() = events.running_status().or(status);
            now += u64::from(event.delta.as_int());
            match event.kind {
                TrackEventKind::Midi { channel, message } => {
                    self.notes += usize::from(matches!(message, MidiMessage::NoteOn { vel, .. } if vel > 0));
                    channels
                        .entry(channel.as_int())
                        .or_insert_with(|| ChannelState::new(channel.as_int()))
                        .play(message, now);
                }
                TrackEventKind::Meta(MetaMessage::Tempo(tempo)) if tempo == 0 => {
                    return Err(damage(bytes, unread, "this tempo gives a quarter note no time"));
                }
                TrackEventKind::Meta(MetaMessage::Tempo(tempo)) => _ = self.tempos.insert(now, tempo.as_int()),
                TrackEventKind::Meta(MetaMessage::TimeSignature(beats @ 1..=32, power @ ..=5, ..)) => {
                    self.meters.insert(now, (beats, 1 << power));
                }
                TrackEventKind::Meta(MetaMessage::TrackName(it) | MetaMessage::InstrumentName(it))
                    if name.is_empty() =>
                {
                    name = text(it);
                }
                TrackEventKind::Meta(MetaMessage::Copyright(it)) if self.copyright.is_empty() => {
                    self.copyright = text(it)
                }
                TrackEventKind::Meta(MetaMessage::EndOfTrack) => break,
                _ => {}
            }
            self.events += 1;
            if self.events > MAX_EVENTS || self.notes > MAX_NOTES {
                let message = format!("the file has more than the limit of {MAX_NOTES} notes or {MAX_EVENTS} events");
                return Err(Place::File.remark(message));
            }
        }
        if number == 1 {
            self.title.clone_from(&name);
        }
        for ChannelState { mut part, .. } in channels.into_values().filter(|state| !state.part.notes.is_empty()) {
            part.notes.iter_mut().for_each(|note| note.end = note.end.min(now));
            self.parts.push(Part { name: name.clone(), ..part });
        }
        Ok(())
    }
}
