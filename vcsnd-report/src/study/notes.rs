//! The notes of a sound, for its piano roll.

use super::replay;
use vcsnd_core::ir::{Envelope, Event, Song, Tone};
use vcsnd_core::vm::SongState;
use vcsnd_core::{Channel, Frame, Program, Registers, SoundId, Span, Tv};
use vcsnd_lang::music::{self, pitch_of};

#[derive(Clone, Debug)]
pub struct Note {
    pub channel: Channel,
    pub start: usize,
    pub frames: usize,
    pub kind: Kind,
    /// The note as written, or the instruction that set its pitch.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `cents` says how sharp `tone` is of `name`.
    Pitched { name: music::Note, cents: i16, tone: Tone },
    /// A drum's name, or a waveform that has no pitch.
    Noise(String),
}

impl Kind {
    /// With no `cents` from the note that the author named, the nearest note is taken.
    fn of(tone: Tone, cents: Option<i16>, tv: Tv) -> Kind {
        let Some(nearest) = pitch_of(tone, tv) else {
            return Kind::Noise(format!("AUDC {}", tone.audc));
        };
        let cents = cents.unwrap_or(nearest.cents.round() as i16);
        let name = music::Note::nearest(f64::from(nearest.note.pitch()) + nearest.cents - f64::from(cents));
        Kind::Pitched { name, cents, tone }
    }

    /// An envelope that holds its own tones is a drum, or an arpeggio that spans two waveforms. A drum neither plays a
    /// named note nor sustains.
    fn of_fixed(envelope: &Envelope, is_named: bool, tv: Tv) -> Kind {
        let first_tone = |from: usize| {
            let mut cells = envelope.cells[from..].iter();
            cells.find_map(|cell| tone_of(cell.registers(Tone::default())))
        };
        match first_tone(0) {
            Some(tone) if is_named || first_tone(envelope.loop_start).is_some() => Kind::of(tone, None, tv),
            _ => Kind::Noise(envelope.name.clone()),
        }
    }
}

/// An envelope that is written out, as the disassembler writes it, has only its name to tell.
fn is_release(envelope: &Envelope) -> bool {
    envelope.origin.map_or_else(|| envelope.name.ends_with("_release"), |origin| origin.is_release)
}

fn tone_of(Registers { audc, audf, audv }: Registers) -> Option<Tone> {
    (audv > 0).then_some(Tone { audc, audf })
}

/// The notes that are heard in `frames`, which are those of `sound` when it is started on channel 0.
pub fn of(program: &Program, sound: SoundId, frames: &[Frame]) -> Vec<Note> {
    let (module, tv) = (program.module(), program.tv());
    let script_channel = module.settings.script_channel.unwrap_or(Channel::Zero);
    match (module[sound].song(), &module[sound].effect) {
        (Some(song), _) => of_song(song, frames.len(), tv),
        (_, Some(jingle)) if module[sound].partner.is_some() => of_song(jingle, frames.len(), tv),
        // Whichever channel it is written for, it plays on the one that it is started on.
        (_, Some(effect)) => {
            let notes = of_song(effect, frames.len(), tv).into_iter();
            notes.map(|note| Note { channel: script_channel, ..note }).collect()
        }
        (None, None) => of_script(program, sound, script_channel, frames),
    }
}

/// A script's note lasts while one tone is heard. A noise lasts while its waveform is.
fn of_script(program: &Program, sound: SoundId, channel: Channel, frames: &[Frame]) -> Vec<Note> {
    let module = program.module();
    let mut notes: Vec<Note> = Vec::new();
    for (frame, (registers, run)) in frames.iter().zip(replay::frames(module, sound)).enumerate() {
        let Some((tone, setter)) = tone_of(registers[channel.index()]).zip(run.tone_setter) else { continue };
        let kind = Kind::of(tone, None, program.tv());
        match notes.last_mut() {
            Some(note) if note.kind == kind && note.start + note.frames == frame => note.frames += 1,
            _ => notes.push(Note { channel, start: frame, frames: 1, kind, span: module[setter].span }),
        }
    }
    notes
}

/// An event of a song, in the frame in which it starts.
pub struct Onset {
    pub frame: usize,
    pub channel: Channel,
    pub event: usize,
}

pub fn onsets(song: &Song, frames: usize) -> Vec<Onset> {
    let mut state = SongState::new(song);
    let mut onsets = Vec::new();
    let mut sounding = [None; 2];
    for frame in 0..frames {
        if state.step(song).is_none() {
            break;
        }
        for (channel, event) in Channel::BOTH.into_iter().zip(state.events()) {
            if sounding[channel.index()].replace(event) != Some(event) {
                onsets.push(Onset { frame, channel, event });
            }
        }
    }
    onsets
}

/// A song's note lasts from its event to its last audible frame, release included, whatever its envelope does to the pitch.
fn of_song(song: &Song, frames: usize, tv: Tv) -> Vec<Note> {
    let mut state = SongState::new(song);
    let mut onsets = onsets(song, frames).into_iter().peekable();
    let mut notes: Vec<Note> = Vec::new();
    let mut sounding: [Option<usize>; 2] = [None; 2];
    for (frame, registers) in (0..frames).map_while(|_| state.step(song)).enumerate() {
        while let Some(Onset { channel, event, .. }) = onsets.next_if(|onset| onset.frame == frame) {
            let track = &song.tracks[channel.index()];
            let kind = match track.events[event] {
                Event::Note { envelope, .. } if song.envelopes[envelope.0].is_fixed() => {
                    let is_named = track.cents[event].is_some();
                    Kind::of_fixed(&song.envelopes[envelope.0], is_named, tv)
                }
                Event::Note { tone, .. } | Event::Slur { tone, .. } => Kind::of(tone, track.cents[event], tv),
                Event::Hold { .. } | Event::Rest { .. } | Event::Tempo(_) => continue,
            };
            let releases = matches!(track.events[event], Event::Note { envelope, .. }
                if is_release(&song.envelopes[envelope.0]));
            if releases && sounding[channel.index()].is_some_and(|note| notes[note].kind == kind) {
                continue;
            }
            let span = track.spans[event];
            sounding[channel.index()] = Some(notes.len());
            notes.push(Note { channel, start: frame, frames: 0, kind, span });
        }
        for (note, registers) in sounding.into_iter().zip(registers) {
            if let Some(note) = note.filter(|_| registers.audv > 0) {
                notes[note].frames = frame + 1 - notes[note].start;
            }
        }
    }
    notes.retain(|note| note.frames > 0);
    notes
}
