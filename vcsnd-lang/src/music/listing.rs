//! A lowered song as source.

use crate::lex::is_name;
use std::collections::HashSet;
use vcsnd_core::ir::{Envelope, Event, Pitch, Rate, Song, Tone};

/// The lines that go inside `song NAME { }` to give `song` again, on any TV standard.
pub fn listing(song: &Song) -> String {
    let names = names(&song.envelopes);
    let rate = |rate: Rate| u32::from(rate.0) + 1;
    let mut lines = Vec::new();
    if song.rate != Rate::EVERY_FRAME {
        lines.push(format!("rate {}", rate(song.rate)));
    }
    for (name, envelope) in names.iter().zip(&song.envelopes) {
        lines.push(format!("envelope {name} {{ {} }}", fields(envelope)));
    }
    for (number, track) in song.tracks.iter().enumerate() {
        lines.push(format!("track {number} {{"));
        for (index, event) in track.events.iter().enumerate() {
            if track.loop_start == Some(index) {
                lines.push("LOOP".to_owned());
            }
            lines.push(match *event {
                Event::Note { envelope, tone, ticks } => {
                    let name = &names[envelope.0];
                    if song.envelopes[envelope.0].is_fixed() && tone == Tone::default() {
                        format!("    NOTE {name}, {ticks}")
                    } else {
                        format!("    NOTE {name}, {}, {}, {ticks}", tone.audc, tone.audf)
                    }
                }
                Event::Slur { tone, ticks } => format!("    SLUR {}, {}, {ticks}", tone.audc, tone.audf),
                Event::Hold { ticks } => format!("    HOLD {ticks}"),
                Event::Rest { ticks } => format!("    REST {ticks}"),
                Event::Tempo(new) => format!("    TEMPO {}", rate(new)),
            });
        }
        lines.push("}".to_owned());
    }
    lines.iter().map(|line| format!("    {line}\n")).collect()
}

fn names(envelopes: &[Envelope]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(number, envelope): (usize, &Envelope)| {
        let mut name = if is_name(&envelope.name) { envelope.name.clone() } else { format!("envelope_{number}") };
        while !taken.insert(name.clone()) {
            name = format!("{name}_{number}");
        }
        name
    };
    envelopes.iter().enumerate().map(name).collect()
}

fn fields(envelope: &Envelope) -> String {
    let (mut waves, mut pitches) = (Vec::new(), Vec::new());
    for cell in &envelope.cells {
        match cell.pitch {
            Pitch::Offset(offset) => pitches.push(i16::from(offset)),
            Pitch::Fixed(tone) => {
                waves.push(i16::from(tone.audc));
                pitches.push(i16::from(tone.audf));
            }
        }
    }
    let volumes: Vec<i16> = envelope.cells.iter().map(|cell| cell.volume.into()).collect();
    let (once, looped) = volumes.split_at(envelope.loop_start);
    let mut fields = format!("volume {}", spaced(once));
    fields = format!("{} [{}]", fields.trim_end(), spaced(looped));
    if !waves.is_empty() {
        fields += &format!("  wave {}", spaced(held(&waves)));
    }
    if !waves.is_empty() || held(&pitches) != [0] {
        fields += &format!("  pitch {}", spaced(held(&pitches)));
    }
    fields
}

/// Without the repeats at its end, since a list keeps its last value.
fn held(mut values: &[i16]) -> &[i16] {
    while let [.., before, last] = values
        && before == last
    {
        values = &values[..values.len() - 1];
    }
    values
}

fn spaced(values: &[i16]) -> String {
    list_words(values).join(" ")
}

/// A list's values as source, with `9*4` for a run and `9..=4` for a ramp.
pub fn list_words(mut values: &[i16]) -> Vec<String> {
    let mut words = Vec::new();
    while let Some(&first) = values.first() {
        let run = |step: i16| 1 + values.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        let (word, length) = match (run(0), run(1).max(run(-1))) {
            (length @ 3.., _) => (format!("{first}*{length}"), length),
            (_, length @ 5..) => (format!("{first}..={}", values[length - 1]), length),
            _ => (first.to_string(), 1),
        };
        words.push(word);
        values = &values[length..];
    }
    words
}
