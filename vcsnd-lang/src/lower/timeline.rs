//! When each row starts, on the clock that both channels share.

use super::expand::Score;
use super::report::{Origin, Report};
use crate::music::cycle::shorten;
use crate::resolve::music::piece::{Piece, Tempo};
use vcsnd_core::ir::{Rate, Stated};
use vcsnd_core::{Diagnostic, Lint, Tv};

/// The clock's 16 bits then keep any tempo to within a quarter of a frame in a minute.
const MAX_FRAMES_PER_TICK: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
struct Row {
    ticks: u32,
    rate: Rate,
}

/// The rows of a tempo, which take turns.
type Groove = Vec<Row>;

fn groove(ticks: impl Iterator<Item = u32>, ticks_per_frame: f64) -> Groove {
    let rate = Rate(((ticks_per_frame * 65_536.0).round() - 1.0) as u16);
    ticks.map(|ticks| Row { ticks, rate }).collect()
}

/// The groove whose rows take these fractional numbers of frames, unless they average less than one.
///
/// Few ticks to a row keep a song's lengths alike across changes of tempo. `fine` asks for as many as can be.
fn fit(frames: &[f64], fine: bool) -> Option<Groove> {
    let total: f64 = frames.iter().sum();
    if total < frames.len() as f64 {
        return None;
    }
    let ticks = match fine || frames.len() > 1 {
        true => total.floor(),
        false => (total / MAX_FRAMES_PER_TICK).ceil(),
    };
    let (mut elapsed, mut start) = (0.0, 0);
    let shares = frames.iter().enumerate().map(|(row, length)| {
        elapsed += length;
        let latest = ticks as u32 - (frames.len() - 1 - row) as u32;
        let end = ((ticks * elapsed / total).round() as u32).clamp(start + 1, latest);
        end - std::mem::replace(&mut start, end)
    });
    Some(groove(shares, ticks / total))
}

fn groove_of(tempo: &Tempo, piece: &Piece, tv: Tv, fine: bool) -> Option<Groove> {
    match tempo {
        Tempo::Bpm(bpm, swing) => {
            let row = 60.0 * tv.frame_rate() / (bpm * f64::from(piece.beat));
            let first = row * f64::from(*swing) / 50.0;
            match swing {
                50 => fit(&[row], fine),
                _ => fit(&[first, 2.0 * row - first], fine),
            }
        }
        Tempo::Frames(rows) => {
            let mut rows = rows.clone();
            shorten(&mut rows, 0, 0, u8::eq);
            let stretch = tv.frame_rate() / piece.written_for.unwrap_or(tv).frame_rate();
            if stretch >= 1.0 {
                return Some(groove(rows.into_iter().map(u32::from), 1.0 / stretch));
            }
            let frames: Vec<f64> = rows.iter().map(|row| f64::from(*row) * stretch).collect();
            fit(&frames, fine)
        }
    }
}

fn playable(tempo: Stated<&Tempo>, piece: &Piece, tv: Tv, fine: bool, report: &mut Report<'_>) -> Groove {
    groove_of(tempo.value, piece, tv, fine).unwrap_or_else(|| {
        let site = piece.name.span;
        let origin = Origin { site, ..Origin::at(tempo.span) };
        report.step(origin, Lint::TempoLimit, |span| {
            let tv = tv.name().to_uppercase();
            let message = format!("at this tempo a row is shorter than a frame on {tv}");
            Diagnostic::warning(Lint::TempoLimit, span, message)
                .note("each row takes one frame, so the song is slower than written")
                .help("use fewer rows to a beat, or a slower tempo")
        });
        groove(std::iter::once(1), 1.0)
    })
}

pub struct Timeline {
    /// Those from `loop_start` on repeat for ever.
    rows: Vec<Row>,
    loop_start: usize,
    /// The first tick of each row, and of the one after the last.
    starts: Vec<u64>,
}

impl Timeline {
    pub fn new(piece: &Piece, score: &Score<'_>, tv: Tv, fine: bool, report: &mut Report<'_>) -> Option<Timeline> {
        let line = &score.lines[0];
        let first = Stated { value: &piece.tempo.value, span: piece.tempo.span };
        let mut changes = vec![(0, first)];
        changes.extend(&line.intro.tempos);
        // A loop that changes the tempo starts each turn as it started the first.
        let mut turn = None;
        if let Some(looped) = &line.looped {
            for (row, tempo) in looped.tempos.iter().filter(|(row, _)| *row < looped.rows) {
                changes.push((line.intro.rows + row, *tempo));
                turn = Some(line.intro.rows..line.intro.rows + looped.rows);
            }
        }

        let mut rows = Vec::new();
        let mut loop_start = 0;
        for (index, (start, tempo)) in changes.iter().enumerate() {
            let end = changes.get(index + 1).map(|(next, _)| *next);
            let end = end.or(turn.as_ref().map(|turn| turn.end));
            if end == Some(*start) {
                continue;
            }
            let groove = playable(*tempo, piece, tv, fine, report);
            let count = end.map_or(groove.len(), |end| (end - start) as usize);
            report.spend(count + groove.len())?;
            loop_start = turn.as_ref().map_or(*start, |turn| turn.start) as usize;
            rows.extend(groove.iter().cycle().take(count));
        }
        let loop_start = shorten(&mut rows, loop_start, 0, Row::eq);
        let mut starts = vec![0];
        for (index, row) in rows.iter().enumerate() {
            starts.push(starts[index] + u64::from(row.ticks));
        }
        Some(Timeline { rows, loop_start, starts })
    }

    /// The whole turns of the loop before `row`, and the first row that has the same future.
    fn place(&self, row: u64) -> (u64, usize) {
        let period = (self.rows.len() - self.loop_start) as u64;
        match row.checked_sub(self.loop_start as u64) {
            Some(past) => (past / period, self.loop_start + (past % period) as usize),
            None => (0, row as usize),
        }
    }

    pub fn phase(&self, row: u64) -> usize {
        self.place(row).1
    }

    pub fn tick(&self, row: u64) -> u64 {
        let (turns, phase) = self.place(row);
        self.starts[phase] + turns * (self.starts[self.rows.len()] - self.starts[self.loop_start])
    }

    pub fn rate(&self, row: u64) -> Rate {
        self.rows[self.phase(row)].rate
    }
}
