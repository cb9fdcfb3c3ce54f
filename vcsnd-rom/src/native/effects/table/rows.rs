//! The frames of all the effects in one list of rows, so that one byte says where a channel is.

use super::super::Effects;
use super::super::recording::{Recording, runs};
use std::cmp::Reverse;
use std::ops::RangeInclusive;
use vcsnd_core::Registers;

/// The most frames that the three spare bits of a pitch can count.
const LONGEST_TIMED_ROW: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Row {
    /// It ends an effect.
    End,
    Sound {
        audc: u8,
        audf: u8,
        audv: u8,
        frames: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A row for each frame.
    Frames,
    /// The same, but the effects lie in order and share nothing, so that each one's end can hold its start in place
    /// of a pitch. That saves a table of starts, and makes starting an effect slower.
    Chained,
    /// A row lasts several frames if they are alike.
    Timed,
}

/// A channel's position counts down, so each effect lies backwards, with its end first.
/// Effects of a higher rank lie at higher positions.
pub(super) struct Rows {
    pub form: Form,
    /// The position of the first row. It is 1 if position 0 has to mean "idle" and nothing else.
    pub first: usize,
    pub rows: Vec<Row>,
    /// For each effect, from its end to its frame 0.
    pub positions: Vec<RangeInclusive<u8>>,
    /// The effects that have rows of their own, in the order of the rows. Each of the others is the tail of one.
    pub owners: Vec<usize>,
}

impl Rows {
    /// Returns `None` if a byte cannot number the rows.
    pub fn new(effects: &Effects<'_>, form: Form) -> Option<Rows> {
        let context = &effects.context;
        let backwards: Vec<Vec<Row>> =
            effects.recordings.iter().map(|frames| backwards(effects, frames, form)).collect();
        // The runtime stops an effect after its last frame, so there has to be one.
        if context.stops_ahead && backwards.iter().any(|rows| rows.len() == 1) {
            return None;
        }
        let mut order: Vec<usize> = (0..effects.count()).collect();
        if form != Form::Chained {
            order.sort_by_key(|effect| (context.rank(*effect), Reverse(backwards[*effect].len())));
        }

        let shares_tails = form != Form::Chained && !context.identifies_scripts();
        let first = usize::from(context.is_watched);
        let (mut rows, mut positions, mut owners) = (Vec::new(), vec![0..=0; effects.count()], Vec::<usize>::new());
        for effect in order {
            let own = &backwards[effect];
            let host = owners.iter().find(|owner| {
                shares_tails && context.rank(**owner) == context.rank(effect) && backwards[**owner].starts_with(own)
            });
            let end = match host {
                Some(host) => usize::from(*positions[*host].start()),
                None => {
                    owners.push(effect);
                    rows.extend(own);
                    first + rows.len() - own.len()
                }
            };
            positions[effect] = end as u8..=u8::try_from(end + own.len() - 1).ok()?;
        }
        Some(Rows { form, first, rows, positions, owners })
    }

    pub fn at(&self, position: u8) -> Row {
        self.rows[usize::from(position) - self.first]
    }

    /// Each effect's frame 0.
    pub fn starts(&self) -> impl Iterator<Item = u8> {
        self.positions.iter().map(|positions| *positions.end())
    }

    /// Each different row once, with the end first.
    pub fn distinct(&self) -> Vec<Row> {
        let mut rows = self.rows.clone();
        rows.sort();
        rows.dedup();
        rows
    }

    /// The waveform of everything that is heard, if there is only one.
    pub fn only_waveform(&self) -> Option<u8> {
        let mut heard = self.rows.iter().filter_map(|row| match *row {
            Row::Sound { audc, audv: 1.., .. } => Some(audc),
            _ => None,
        });
        let first = heard.next().unwrap_or(0);
        heard.all(|audc| audc == first).then_some(first)
    }
}

fn backwards(effects: &Effects<'_>, recording: &Recording, form: Form) -> Vec<Row> {
    let mut runs: Vec<(Registers, usize)> = runs(recording).collect();
    // Unless something watches the channel, a last silence is as good as the end.
    runs.pop_if(|(registers, _)| !effects.context.is_watched && registers.audv == 0);
    // The player tells the runtime of the stop when it reads the last row, which must be in the last frame.
    if let Some((registers, frames @ 2..)) = runs.last_mut().filter(|_| effects.context.stops_ahead) {
        *frames -= 1;
        let last = (*registers, 1);
        runs.push(last);
    }
    let longest = if form == Form::Timed { LONGEST_TIMED_ROW } else { 1 };
    let rows = runs.into_iter().flat_map(|(Registers { audc, audf, audv }, frames)| {
        let row = move |before: usize| Row::Sound { audc, audf, audv, frames: (frames - before).min(longest) as u8 };
        (0..frames).step_by(longest).map(row)
    });
    let mut rows: Vec<Row> = rows.chain([Row::End]).collect();
    rows.reverse();
    rows
}
