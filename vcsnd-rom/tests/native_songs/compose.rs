//! Random songs of a chosen size, with the corners that tidy music lacks: silence inside an envelope, loops that start
//! on a hold or a slur or just after a change of tempo, and tracks that loop at different times.

use fastrand::Rng;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub envelopes: usize,
    pub most_cells: usize,
    pub dividers: u8,
    pub lengths: &'static [u8],
    /// The distinct bars of each track, and how many it plays.
    pub stock: usize,
    pub bars: usize,
    pub bar_events: usize,
    /// The first is the song's, and 65536 alone needs no clock.
    pub rates: &'static [u32],
    pub slurs_change_waveform: bool,
    pub ends: bool,
}

impl Recipe {
    pub const SMALL: Recipe = Recipe {
        envelopes: 3,
        most_cells: 6,
        dividers: 6,
        lengths: &[1, 2, 3, 6],
        stock: 3,
        bars: 6,
        bar_events: 5,
        rates: &[65536],
        slurs_change_waveform: false,
        ends: false,
    };

    pub fn random(rng: &mut Rng) -> Recipe {
        let lengths: [&[u8]; 6] = [
            &[1],
            &[2, 2, 6, 40],
            &[2, 4],
            &[1, 2, 3, 6],
            &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
            &[3, 3, 3, 127, 128, 255],
        ];
        let rates: [&[u32]; 4] = [&[65536], &[65536], &[40000], &[65536, 30000, 50001]];
        Recipe {
            envelopes: rng.usize(1..7),
            most_cells: rng.usize(1..12),
            dividers: rng.u8(1..=32),
            lengths: lengths[rng.usize(..lengths.len())],
            stock: rng.usize(1..6),
            bars: rng.usize(1..9),
            bar_events: rng.usize(1..14),
            rates: rates[rng.usize(..rates.len())],
            slurs_change_waveform: rng.bool(),
            ends: rng.u8(..4) == 0,
        }
    }

    pub fn song(&self, name: &str, seed: u64) -> String {
        let rng = &mut Rng::with_seed(seed);
        let envelopes: Vec<String> = (0..self.envelopes).map(|number| self.envelope(number, rng)).collect();
        let tracks = [0, 1].map(|channel| self.track(channel, rng));
        let loop_starts = tracks.each_ref().map(|track| if self.ends { 0 } else { rng.usize(..track.len()) });
        let ticks =
            [0, 1].map(|channel| tracks[channel][loop_starts[channel]..].iter().map(|(_, ticks)| ticks).sum::<usize>());
        let [first, second] = [0, 1].map(|channel| {
            let mut lines: Vec<String> = tracks[channel].iter().map(|(line, _)| line.clone()).collect();
            // Loops of unrelated lengths would take very long to come round together.
            let missing = ticks[1 - channel].saturating_sub(ticks[channel]);
            lines.extend((0..missing).step_by(255).map(|held| format!("HOLD {}", (missing - held).min(255))));
            if !self.ends {
                lines.insert(loop_starts[channel], "LOOP".into());
            }
            lines.join("\n")
        });
        let (rate, envelopes) = (self.rates[0], envelopes.join("\n"));
        format!("song {name} {{\nrate {rate}\n{envelopes}\ntrack 0 {{\n{first}\n}}\ntrack 1 {{\n{second}\n}}\n}}\n")
    }

    fn is_drum(envelope: usize) -> bool {
        envelope % 3 == 2
    }

    fn envelope(&self, number: usize, rng: &mut Rng) -> String {
        let cells = rng.usize(self.most_cells.div_ceil(2)..=self.most_cells);
        let loop_start = if rng.bool() { cells - 1 } else { rng.usize(..cells) };
        let bend = rng.i8(0..8);
        let mut list = |count: usize, low: i8, high: i8| {
            (0..count).map(|_| format!("{} ", rng.i8(low..=high))).collect::<String>()
        };
        let volumes = format!("volume {}[{}]", list(loop_start, 0, 15), list(cells - loop_start, 0, 15));
        if Recipe::is_drum(number) {
            format!("envelope e{number} {{ {volumes} wave {} pitch {} }}", list(cells, 0, 15), list(cells, 0, 31))
        } else {
            format!("envelope e{number} {{ {volumes} pitch {} }}", list(cells, -bend, bend))
        }
    }

    /// Each event with its ticks. No slur follows a drum, wherever the loop starts.
    fn track(&self, channel: usize, rng: &mut Rng) -> Vec<(String, usize)> {
        let stock: Vec<_> = (0..self.stock).map(|_| self.bar(channel, rng)).collect();
        let mut events = vec![("NOTE e0, 4, 9, 2".to_owned(), 2)];
        for bar in 0..self.bars {
            events.extend_from_slice(&stock[if bar < stock.len() { bar } else { rng.usize(..stock.len()) }]);
        }
        events
    }

    fn bar(&self, channel: usize, rng: &mut Rng) -> Vec<(String, usize)> {
        let mut events = Vec::new();
        let mut is_drum = false;
        for left in (0..self.bar_events).rev() {
            if channel == 0 && self.rates.len() > 1 && rng.u8(..6) == 0 {
                events.push((format!("TEMPO {}", self.rates[rng.usize(..self.rates.len())]), 0));
            }
            let ticks = self.lengths[rng.usize(..self.lengths.len())];
            let waveform = if self.slurs_change_waveform && rng.bool() { 12 } else { 4 };
            let (divider, envelope) = (31 - rng.u8(..self.dividers), rng.usize(..self.envelopes));
            let line = match rng.u8(..10) {
                0 => format!("REST {ticks}"),
                1 | 2 if !is_drum => format!("HOLD {ticks}"),
                3 | 4 if !is_drum => format!("SLUR {waveform}, {divider}, {ticks}"),
                _ if Recipe::is_drum(envelope) && left > 0 => format!("NOTE e{envelope}, {ticks}"),
                _ => format!(
                    "NOTE e{}, {waveform}, {divider}, {ticks}",
                    envelope - usize::from(Recipe::is_drum(envelope))
                ),
            };
            is_drum = line.starts_with("NOTE") && line.matches(',').count() == 1;
            events.push((line, ticks.into()));
        }
        events
    }
}
