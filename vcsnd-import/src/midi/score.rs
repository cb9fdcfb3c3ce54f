//! Writes two lines as a song in notation, with a bar on each line.

use super::pitch::{Fit, WAVES};
use super::time::{Bar, Time, fraction};
use super::voices::{Event, Sound};
use crate::write::{Page, Patterns};
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_lang::music::{DEFAULT_TOLERANCE, Note, Tuning};

/// Each note holds one tone. Its attack sets it apart from a note of the same pitch before it.
const INSTRUMENTS: [(&str, &str); 2] = [("lead", "15 13 12 11 [10]"), ("bass", "13 11 10 9 [8]")];

pub(super) struct Score<'s> {
    pub bars: &'s [Bar],
    /// The last bar may stop short, at this time.
    pub end: Time,
    /// Quarter notes in a minute, from each time on. The first is at the first bar's start.
    pub tempos: BTreeMap<Time, f64>,
    pub lines: [Vec<Event>; 2],
    pub fit: Fit,
    pub loops: bool,
}

fn length(length: Time) -> String {
    match fraction(length) {
        (1, unit) => format!("/{unit}"),
        (3, unit @ (4 | 8 | 16 | 32)) => format!("/{}.", unit / 2),
        (count, unit) => format!(":{count}/{unit}"),
    }
}

impl Score<'_> {
    /// Writes the statements of the song's body.
    pub fn write(&self, page: &mut Page) {
        let (beats, unit) = self.bars[0].meter;
        self.tempos.values().take(1).for_each(|tempo| page.line(format!("tempo {tempo} bpm")));
        page.line(format!("meter {beats}/{unit}"));
        if self.fit.shifts[0] != 0 {
            page.line(format!("transpose {}", self.fit.shifts[0]));
        }
        if self.fit.reference != Tuning::CONCERT {
            page.line(format!("tuning {} hz", self.fit.reference));
        }
        let worst = self.fit.keys.iter().flat_map(BTreeMap::values).map(|note| note.cents.abs()).fold(0.0, f64::max);
        if worst > f64::from(DEFAULT_TOLERANCE) {
            page.line(format!("tolerance {} cents", worst.ceil()));
        }
        if self.has_notes_on_one_tone() {
            page.line("allow same_tone");
        }

        page.gap();
        for channel in (0..2).filter(|channel| !self.fit.keys[*channel].is_empty()) {
            let ((name, volume), waves) = (INSTRUMENTS[channel], WAVES[channel].iter().map(u8::to_string));
            page.line(format!(
                "instrument {name} {{ wave {}  volume {volume} }}",
                waves.collect::<Vec<_>>().join(", ")
            ));
        }
        let drums = self.lines[1]
            .iter()
            .filter_map(|event| if let Sound::Drum(drum) = event.sound { Some(drum) } else { None });
        for (name, fields) in drums.collect::<BTreeSet<_>>().into_iter().map(|drum| drum.definition()) {
            page.line(format!("drum {name} {{ {fields} }}"));
        }

        let mut patterns = Patterns::default();
        let channels = [0, 1].map(|channel| {
            if channel == 1 && self.lines[1].is_empty() {
                return [Vec::new(), Vec::new()];
            }
            let (opening, bars) = self.channel(channel);
            let [mut lines, none] = patterns.fold(["melody", "backing"][channel], [bars, Vec::new()]);
            lines.splice(..0, opening);
            if self.loops { [none, lines] } else { [lines, none] }
        });
        patterns.write(page, &channels);
    }

    pub fn has_notes_on_one_tone(&self) -> bool {
        self.lines.iter().zip(&self.fit.keys).any(|(line, keys)| {
            let placed: Vec<_> = line.iter().filter_map(Event::key).map(|key| keys[&key]).collect();
            placed.array_windows().any(|[one, other]| one.key != other.key && one.tone == other.tone)
        })
    }

    /// What holds for the whole channel, and its bars. A bar states what may differ from bar to bar, so that it means the
    /// same in a pattern.
    fn channel(&self, channel: usize) -> (Option<String>, Vec<String>) {
        let line = &self.lines[channel];
        let steady_volume =
            line.first().map(|first| first.volume).filter(|first| line.iter().all(|it| it.volume == *first));
        let has_one_meter = self.bars.iter().all(|bar| bar.meter == self.bars[0].meter);
        let instrument = (!self.fit.keys[channel].is_empty()).then(|| INSTRUMENTS[channel].0.to_owned());
        let volume = steady_volume.filter(|volume| *volume < 15).map(|volume| format!("volume {volume}"));
        let opening = instrument.into_iter().chain(volume).reduce(|one, other| format!("{one} {other}"));

        let bars = self.bars.iter().map(|bar| {
            let mut words = Vec::from_iter((!has_one_meter).then(|| format!("meter {}/{}", bar.meter.0, bar.meter.1)));
            let (mut now, mut volume) = (bar.start, steady_volume);
            while now < bar.end.min(self.end) {
                let mut until = bar.end.min(self.end);
                if channel == 0 {
                    let change = self.tempos.get(&now).filter(|_| now > self.bars[0].start);
                    words.extend(change.map(|tempo| format!("tempo {tempo} bpm")));
                    until = self.tempos.range(now + 1..until).next().map_or(until, |(time, _)| *time);
                }
                let event = line.get(line.partition_point(|event| event.end <= now));
                let (word, end) = match event {
                    Some(event) if event.start == now => {
                        if volume.replace(event.volume) != Some(event.volume) {
                            words.push(format!("volume {}", event.volume));
                        }
                        (self.name(channel, event.sound), event.end)
                    }
                    Some(event) if event.start < now => ("-".to_owned(), event.end),
                    _ => (".".to_owned(), event.map_or(until, |event| event.start)),
                };
                words.push(word + &length(end.min(until) - now));
                now = end.min(until);
            }
            words.extend((now == bar.end).then(|| "|".to_owned()));
            words.join(" ")
        });
        (opening, bars.collect())
    }

    fn name(&self, channel: usize, sound: Sound) -> String {
        match sound {
            Sound::Key(key) => Note(self.fit.keys[channel][&key].key - self.fit.shifts[0]).to_string(),
            Sound::Drum(drum) => drum.definition().0.to_owned(),
        }
    }
}
