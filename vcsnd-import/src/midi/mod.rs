//! Standard MIDI Files, arranged for two voices.
//!
//! `file` reads the notes, `time` quantises them, `voices` picks a melody and a bass, `pitch` transposes those to fit
//! the TIA, and `score` writes them down.

mod drums;
mod file;
mod pitch;
mod score;
mod size;
mod time;
mod voices;

use crate::input::Input;
use crate::remark::{Place, Remark, quoted};
use crate::write::{Names, Page, comment};
use file::{File, Part};
use score::Score;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use time::{Bar, Clock, Time};
use vcsnd_core::Tv;
use vcsnd_lang::lex::quote;
use voices::Event;

const MAX_BARS: usize = 10_000;
/// In quarter notes a minute.
const TEMPOS: RangeInclusive<f64> = 10.0..=600.0;
/// The list of tracks is cut off after this many.
const MAX_LISTED: usize = 64;

/// The chosen tracks of a file, in musical time.
struct Piece<'p> {
    input: &'p Input<'p>,
    file: &'p File,
    events: Vec<Event>,
    tempos: BTreeMap<Time, f64>,
}

impl Piece<'_> {
    /// The events that sound in `bars`, cut to them.
    fn events_in(&self, bars: &[Bar]) -> Vec<Event> {
        let (start, end) = (bars[0].start, bars[bars.len() - 1].end);
        let heard = self
            .events
            .iter()
            .filter(|event| event.start < end && (event.start >= start || event.key().is_some() && event.end > start));
        heard.map(|event| Event { start: event.start.max(start), end: event.end.min(end), ..*event }).collect()
    }

    fn score<'b>(&self, bars: &'b [Bar]) -> Score<'b> {
        let (start, bar_end) = (bars[0].start, bars[bars.len() - 1].end);
        let lines = voices::channels(&self.events_in(bars));
        let loops = self.input.options.loops;
        // Only the piece's last bar stops with its last note.
        let last_end = self.events.iter().map(|event| event.end).max().unwrap_or(bar_end);
        let end = if loops { bar_end } else { bar_end.min(last_end) };
        let first_tempo = self.tempos.range(..=start).next_back().map_or(120.0, |(_, tempo)| *tempo);
        let mut tempos: Vec<_> =
            [(&start, &first_tempo)].into_iter().chain(self.tempos.range(start + 1..end.max(start + 1))).collect();
        tempos.dedup_by_key(|(_, tempo)| **tempo);
        let tempos = tempos.into_iter().map(|(time, tempo)| (*time, *tempo)).collect();
        Score { bars, end, tempos, fit: pitch::fit(&lines, self.input.options.tv.unwrap_or(Tv::Ntsc)), lines, loops }
    }

    fn source(&self, score: &Score<'_>) -> String {
        let mut page = Page::default();
        if !self.file.copyright.is_empty() {
            page.line(comment(&self.file.copyright));
        }
        page.open(&format!("song {}", Names::default().claim(self.input.stem, "song")));
        if !self.file.title.is_empty() {
            page.line(format!("title {}", quote(&self.file.title)));
        }
        score.write(&mut page);
        page.close();
        self.input.heading(Some(Tv::Ntsc)) + &page.text
    }
}

pub(crate) fn import(input: &Input<'_>, warnings: &mut Vec<Remark>, notes: &mut Vec<String>) -> Result<String, Remark> {
    let options = input.options;
    let file = file::read(input.bytes, warnings)?;
    let count = file.parts.len();
    if count == 0 {
        return Err(Place::File.remark("the MIDI file has no notes"));
    } else if let Some(number) = options.tracks.iter().find(|number| !(1..=count).contains(number)) {
        let message = format!("there is no track {number}: those with notes are numbered from 1 to {count}");
        return Err(Place::File.remark(message).help("an import without `--tracks` lists them"));
    }
    let chosen: Vec<usize> =
        (0..count).filter(|at| options.tracks.is_empty() || options.tracks.contains(&(at + 1))).collect();
    let parts: Vec<&Part> = chosen.iter().map(|at| &file.parts[*at]).collect();
    let clock = Clock::new(&file, &parts)?;
    let events = voices::events(&parts, &clock);
    let all_bars = clock.bars(&file, events.iter().map(|event| event.end).max().unwrap_or(0));
    if all_bars.len() > MAX_BARS {
        return Err(Place::File.remark(format!("the piece is longer than the limit of {MAX_BARS} bars")));
    }
    let (first, last) = match &options.bars {
        Some(bars) => (*bars.0.start() as usize, all_bars.len().min(*bars.0.end() as usize)),
        None => (1 + all_bars.partition_point(|bar| bar.end <= events[0].start), all_bars.len()),
    };
    let bars = all_bars.get(first - 1..last).filter(|bars| !bars.is_empty());
    let bars = bars.ok_or_else(|| Place::File.remark(format!("there is no bar {first}: the piece has {last}")))?;

    let piece = Piece { input, file: &file, tempos: tempos(&file, &clock, &parts, warnings), events };
    let score = piece.score(bars);
    if score.lines.iter().all(Vec::is_empty) {
        return Err(Place::File.remark(format!("bars {first} to {last} have no notes")));
    }
    notes.extend(track_list(&file, &chosen, &piece.events_in(bars), &score));
    notes.push(format!("bars {first} to {last} of {} are imported", all_bars.len()));
    notes.extend(changes(&score, &clock));

    let source = piece.source(&score);
    if let Some(count) = size::bars_that_fit(&source, bars.len(), |count| piece.source(&piece.score(&bars[..count])))? {
        let help = match count {
            0 => "import fewer tracks with `--tracks`".to_owned(),
            _ => {
                format!("cut it in the source, or import those bars alone with `--bars {first}-{}`", first + count - 1)
            }
        };
        let fitting = if count > 0 { format!("; bars {first}-{} would", first + count - 1) } else { String::new() };
        warnings.push(Place::File.remark(format!("the song will not fit a bank{fitting}")).help(help));
    }
    Ok(source)
}

/// The tempo from each time on, to a hundredth of a beat a minute.
fn tempos(file: &File, clock: &Clock, parts: &[&Part], warnings: &mut Vec<Remark>) -> BTreeMap<Time, f64> {
    let end = parts.iter().flat_map(|part| &part.notes).map(|note| note.end).max().unwrap_or(0);
    let stated =
        file.tempos.range(..=end).map(|(tick, microseconds)| (*tick, (6e9 / f64::from(*microseconds)).round() / 100.0));
    let (slowest, fastest) = TEMPOS.into_inner();
    if let Some((_, tempo)) = stated.clone().find(|(_, tempo)| !TEMPOS.contains(tempo)) {
        warnings.push(Place::File.remark(format!("a tempo of {tempo} bpm is brought within {slowest} to {fastest}")));
    }
    stated.map(|(tick, tempo)| (clock.other(tick), tempo.clamp(slowest, fastest))).collect()
}

/// A line for each track, which says what became of its notes.
fn track_list(file: &File, chosen: &[usize], heard: &[Event], score: &Score<'_>) -> Vec<String> {
    let describe = |(at, part): (usize, &Part)| {
        let name = if part.name.is_empty() { String::new() } else { format!(" {}", quoted(&part.name)) };
        let kind = if part.is_drums() { "drums".to_owned() } else { format!("MIDI channel {}", part.channel + 1) };
        let head = format!("track {}{name} ({kind})", at + 1);
        let Some(number) = chosen.iter().position(|other| *other == at) else { return format!("{head} is not chosen") };
        let count = |events: &[Event]| events.iter().filter(|event| event.part == number).count();
        let (all, [melody, bass]) = (count(heard), score.lines.each_ref().map(|line| count(line)));
        let lost = [(part.has_bends, ", and its pitch bends"), (part.has_pedal, ", and its sustain pedal")];
        let lost: String = lost.into_iter().filter_map(|(has, what)| has.then_some(what)).collect();
        format!(
            "{head} has {all} notes: {melody} on channel 0, {bass} on channel 1, {} dropped{lost}",
            all - melody - bass
        )
    };
    let more = file.parts.len().checked_sub(MAX_LISTED + 1).map(|more| format!("and {} more tracks", more + 1));
    file.parts.iter().enumerate().take(MAX_LISTED).map(describe).chain(more).collect()
}

/// What was done to the notes that are kept.
fn changes(score: &Score<'_>, clock: &Clock) -> impl Iterator<Item = String> {
    let keys = score
        .lines
        .iter()
        .zip(&score.fit.keys)
        .flat_map(|(line, keys)| line.iter().filter_map(Event::key).map(|key| keys[&key]));
    let folded = keys.filter(|note| note.is_folded).count();
    let lines =
        ["melody", "bass"].into_iter().zip(score.fit.shifts).zip(&score.fit.keys).filter(|(_, keys)| !keys.is_empty());
    let shifts: Vec<String> = lines
        .filter(|((_, shift), _)| *shift != 0)
        .map(|((line, shift), _)| format!("the {line} by {shift:+}"))
        .collect();
    let changes = [
        (!shifts.is_empty()).then(|| format!("transposed to fit the TIA, in semitones: {}", shifts.join(", "))),
        (folded > 0).then(|| format!("{folded} notes that the TIA lacks are moved to another octave")),
        score
            .has_notes_on_one_tone()
            .then(|| "some neighbouring notes share a tone; remove `allow same_tone` to see which".to_owned()),
        (clock.worst_shift >= 1.0)
            .then(|| format!("quantised: no note starts more than {:.0} ms from its time", clock.worst_shift.ceil())),
    ];
    changes.into_iter().flatten()
}
