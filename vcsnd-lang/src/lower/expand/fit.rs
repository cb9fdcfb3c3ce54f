//! Notes that take another time than their lengths say: tuplets and grace notes.

use super::Expander;
use crate::lower::score::Time;
use crate::resolve::music::piece::Length;
use vcsnd_core::Diagnostic;
use vcsnd_core::ir::Stated;

/// How much of a part had been written out at some point.
#[derive(Clone, Copy)]
struct Mark {
    time: Time,
    onsets: usize,
    tempos: usize,
    ramps: usize,
    cues: usize,
}

fn scaled(time: Time, to: Time, from: Time) -> Time {
    (u128::from(time) * u128::from(to) / u128::from(from.max(1))) as Time
}

impl Expander<'_, '_, '_> {
    /// Runs `write`, whose bar lines count from its own start, and returns where it began.
    fn apart(&mut self, write: impl FnOnce(&mut Self) -> Option<()>) -> Option<Mark> {
        let part = &self.part;
        let mark = Mark {
            time: part.length,
            onsets: part.onsets.len(),
            tempos: part.tempos.len(),
            ramps: part.ramps.len(),
            cues: part.cues.len(),
        };
        let outer_bars = self.start_bars();
        write(self)?;
        self.bars = outer_bars;
        self.report.spend(self.part.onsets.len() - mark.onsets).map(|()| mark)
    }

    /// Stretches or squeezes all that follows `mark` to `length`.
    fn rescale(&mut self, mark: Mark, length: Time) {
        let natural = self.part.length - mark.time;
        let moved = |time: Time| mark.time + scaled(time - mark.time, length, natural);
        for onset in &mut self.part.onsets[mark.onsets..] {
            if !onset.is_grace {
                onset.length = moved(onset.at + onset.length) - moved(onset.at);
            }
            onset.at = moved(onset.at);
        }
        for (at, _) in &mut self.part.tempos[mark.tempos..] {
            *at = moved(*at);
        }
        for cue in &mut self.part.cues[mark.cues..] {
            cue.at = moved(cue.at);
        }
        for ramp in &mut self.part.ramps[mark.ramps..] {
            ramp.times = moved(ramp.times.start)..moved(ramp.times.end);
        }
    }

    /// Fits what `write` adds into `length`, if there is one.
    pub(super) fn fitted(
        &mut self,
        length: Option<Stated<Length>>,
        write: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let Some(stated) = length else {
            return write(self);
        };
        let (length, mark) = (self.time(stated)?, self.apart(write)?);
        if self.part.length == mark.time {
            let error = Diagnostic::error(stated.span, "there are no notes to fit into this length");
            return self.report.stop(error.help("put them in the group, as in `[C5 D5 E5]/4`"));
        }
        self.rescale(mark, length);
        self.move_to(mark.time + length, stated.span)
    }

    /// Makes grace notes of what `write` adds. They take no time until [`Self::place_graces`].
    pub(super) fn grace(&mut self, write: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let mark = self.apart(write)?;
        self.part.onsets[mark.onsets..].iter_mut().for_each(|onset| onset.is_grace = true);
        self.rescale(mark, 0);
        self.part.length = mark.time;
        Some(())
    }

    /// Gives each run of grace notes its time out of the note after it, and at most half of that.
    pub(super) fn place_graces(&mut self) -> Option<()> {
        let mut first = 0;
        while let Some(skipped) = self.part.onsets[first..].iter().position(|onset| onset.is_grace) {
            first += skipped;
            let (at, span) = (self.part.onsets[first].at, self.part.onsets[first].origin.span);
            let count = self.part.onsets[first..].iter().take_while(|onset| onset.is_grace).count();
            let end = self.part.onsets.get(first + count + 1).map_or(self.part.length, |next| next.at);
            let (graces, rest) = self.part.onsets[first..].split_at_mut(count);
            let Some(main) = rest.first_mut().filter(|main| main.at == at) else {
                let error = Diagnostic::error(span, "no note follows this grace note");
                return self.report.stop(error.help("put it directly before the note that it takes its time from"));
            };
            let wanted = graces.iter().fold(0, |sum: Time, grace| sum.saturating_add(grace.length));
            let granted = wanted.min((end - at) / 2);
            for grace in graces {
                (grace.at, grace.length, grace.is_grace) = (main.at, scaled(grace.length, granted, wanted), false);
                main.at += grace.length;
                main.length = main.length.saturating_sub(grace.length);
            }
        }
        Some(())
    }
}
