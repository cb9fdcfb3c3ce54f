//! What the page's scripts play and draw. `assets/sound.js` describes it for them.

use super::listing::row_id;
use crate::study::{Kind, SoundStudy, Study};
use serde_json::{Value, json};
use vcsnd_audio::Length;
use vcsnd_core::ir::Tone;
use vcsnd_core::{Channel, Registers};
use vcsnd_lang::music::pitch_of;

pub fn charts(study: &Study<'_>) -> Value {
    let tv = study.program.tv();
    let tones = (0..16).flat_map(|audc| (0..32).map(move |audf| Tone { audc, audf }));
    let pitches = tones.map(|tone| pitch_of(tone, tv).map(|near| pitch(near.note.0, near.cents)));
    json!({
        "lines": tv.lines(),
        "frameRate": tv.frame_rate(),
        "tickRate": tv.sample_rate(),
        "pitches": pitches.collect::<Value>(),
        "sounds": study.sounds.iter().map(|sound| chart(sound, study)).collect::<Value>(),
    })
}

/// In semitones, on the scale of MIDI's note numbers.
fn pitch(note: i32, cents: f64) -> f64 {
    (f64::from(note) * 100.0 + cents).round() / 100.0
}

fn chart(sound: &SoundStudy<'_>, study: &Study<'_>) -> Value {
    let kinds: Vec<&Kind> = sound.notes_by_kind().into_keys().collect();
    let notes = sound.notes.iter().map(|note| {
        let kind = kinds.partition_point(|kind| **kind < note.kind);
        let row = study.outline.place(note.span).map(row_id);
        json!([note.channel.index(), note.start, note.frames, kind, row])
    });
    let describe = |kind: &&Kind| match kind {
        Kind::Pitched { name, cents, tone } => {
            json!({
                "name": name.to_string(),
                "cents": cents,
                "pitch": pitch(name.0, f64::from(*cents)),
                "tone": tone_number(*tone),
            })
        }
        Kind::Noise(name) => json!({ "name": name, "cents": 0, "pitch": null }),
    };
    let channel = |channel: Channel| runs(sound.frames.iter().map(|frame| pack(frame[channel.index()])));
    let measures = sound.measures.as_ref();
    json!({
        "frames": sound.frames.len(),
        "loops": matches!(sound.length, Length::Loops(_)),
        "channels": Channel::BOTH.map(channel),
        "cycles": measures.map(|measures| runs(measures.cycles.iter().map(|cycles| cycles.0))),
        "bound": measures.map(|measures| measures.costs.worst_frame.0),
        "budget": sound.budget.map(|budget| budget.0),
        "worstFrame": measures.map(|measures| measures.worst_frame()),
        "kinds": kinds.iter().map(describe).collect::<Value>(),
        "notes": notes.collect::<Value>(),
    })
}

/// Its place in `pitches`.
fn tone_number(Tone { audc, audf }: Tone) -> u32 {
    u32::from(audc) << 5 | u32::from(audf)
}

fn pack(Registers { audc, audf, audv }: Registers) -> u32 {
    tone_number(Tone { audc, audf }) << 4 | u32::from(audv)
}

/// Each value, followed by how often it stands in a row.
fn runs(values: impl Iterator<Item = u32>) -> Vec<u32> {
    let values: Vec<u32> = values.collect();
    values.chunk_by(u32::eq).flat_map(|run| [run[0], run.len() as u32]).collect()
}
