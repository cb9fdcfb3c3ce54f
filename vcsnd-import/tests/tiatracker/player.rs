//! What TIATracker's exporter and its 6502 player do, table for table. It shares nothing with the importer.

use serde_json::Value;
use vcsnd_core::{Frame, Registers};

const STOP: (i64, i64) = (-8, 0);

#[derive(Clone, Copy)]
struct Slot {
    audc: i64,
    attack: usize,
    sustain: usize,
    gap: usize,
}

#[derive(Clone, Copy)]
enum Row {
    Hold,
    Pause,
    Slide(i64),
    Voice(i64),
}

#[derive(Clone, Copy)]
enum Order {
    Pattern(usize),
    Jump(usize),
}

#[derive(Default)]
struct Tables {
    /// From slot 1 on.
    slots: Vec<Slot>,
    envelopes: Vec<(i64, i64)>,
    /// AUDC, AUDF, volume and mark.
    drum_cells: Vec<(i64, i64, i64, bool)>,
    drum_starts: Vec<usize>,
    patterns: Vec<Vec<Row>>,
    has_slides: bool,
    has_overlays: bool,
}

#[derive(Default)]
struct Channel {
    order: Vec<Order>,
    place: usize,
    row: usize,
    voice: i64,
    cursor: usize,
    early: bool,
    registers: Registers,
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn fold(waveform: i64) -> i64 {
    let pairs = [(5, 4), (9, 7), (10, 6), (11, 0), (13, 12)];
    pairs.iter().find(|(from, _)| *from == waveform).map_or(waveform, |(_, to)| *to)
}

impl Tables {
    fn add_instrument(&mut self, instrument: &Value) {
        let offsets = items(&instrument["frequencies"]).iter().map(|offset| number(offset).clamp(-8, 7));
        let volumes = items(&instrument["volumes"]).iter().map(|volume| number(volume).clamp(0, 15));
        let mut frames: Vec<(i64, i64)> = offsets.zip(volumes).collect();
        let release = number(&instrument["releaseStart"]) as usize;
        while frames.len() > release + 1 && frames.last() == Some(&(0, 0)) {
            frames.pop();
        }
        frames.insert(release, STOP);
        frames.push(STOP);
        let attack = self.envelopes.len();
        self.envelopes.extend(frames);
        let waveforms = match number(&instrument["waveform"]) {
            16 => vec![4, 12],
            waveform => vec![fold(waveform)],
        };
        self.slots.extend(waveforms.into_iter().map(|audc| Slot {
            audc,
            attack,
            sustain: attack + number(&instrument["sustainStart"]) as usize,
            gap: attack + release,
        }));
    }

    fn add_drum(&mut self, drum: &Value) {
        let cell = |frame: usize| {
            let waveform = Some(number(&drum["waveforms"][frame])).filter(|audc| (0..16).contains(audc));
            let audf = number(&drum["frequencies"][frame]).clamp(0, 31);
            (fold(waveform.unwrap_or(0)), audf, number(&drum["volumes"][frame]).clamp(0, 15), false)
        };
        let mut cells: Vec<_> = (0..items(&drum["volumes"]).len()).map(cell).collect();
        while matches!(cells.last(), Some((0, _, 0, _))) {
            cells.pop();
        }
        if let Some(last) = cells.last_mut() {
            last.3 = drum["overlay"] == true;
        }
        let start = self.drum_cells.len();
        self.has_overlays |= drum["overlay"] == true;
        self.drum_starts.push(start);
        self.drum_cells[0] = (0, start as i64 % 32, 0, start >= 128);
        self.drum_cells.extend(cells);
        self.drum_cells.push((0, 0, 0, false));
    }

    fn new(song: &Value) -> Tables {
        let mut tables = Tables::default();
        tables.drum_cells.push((0, 0, 0, false));
        tables.patterns.resize(items(&song["patterns"]).len(), Vec::new());
        let (mut slots, mut drums) = ([None; 7], [None; 15]);
        for entry in items(&song["channels"]).iter().flat_map(|channel| items(&channel["sequence"])) {
            let index = number(&entry["patternindex"]) as usize;
            let mut rows = Vec::new();
            for row in items(&song["patterns"][index]["notes"]) {
                let (which, value) = (number(&row["number"]) as usize, number(&row["value"]));
                rows.push(match number(&row["type"]) {
                    0 => Row::Hold,
                    1 => {
                        let instrument = &song["instruments"][which];
                        let slot = *slots[which].get_or_insert_with(|| {
                            let slot = tables.slots.len() as i64 + 1;
                            tables.add_instrument(instrument);
                            slot
                        });
                        let is_second = instrument["waveform"] == 16 && value > 31;
                        Row::Voice(32 * (slot + i64::from(is_second)) + value % 32)
                    }
                    2 => Row::Pause,
                    3 => Row::Voice(*drums[which].get_or_insert_with(|| {
                        tables.add_drum(&song["percussion"][which]);
                        16 + tables.drum_starts.len() as i64
                    })),
                    _ => {
                        tables.has_slides = true;
                        Row::Slide(value)
                    }
                });
            }
            tables.patterns[index] = rows;
        }
        tables
    }

    fn slot(&self, voice: i64) -> Slot {
        self.slots[voice as usize / 32 - 1]
    }
}

impl Channel {
    fn new(song: &Value, which: usize) -> Channel {
        let mut channel = Channel::default();
        let start = song[format!("startpattern{which}")].as_i64().unwrap_or(0) as usize;
        let mut jumps = 0;
        for (index, entry) in items(&song["channels"][which]["sequence"]).iter().enumerate() {
            if index == start {
                channel.place = channel.order.len();
            }
            channel.order.push(Order::Pattern(number(&entry["patternindex"]) as usize));
            if let Ok(target) = usize::try_from(number(&entry["gototarget"])) {
                channel.order.push(Order::Jump(target + jumps));
                jumps += 1;
            }
        }
        channel
    }

    /// The next row and its pattern, or `None` past the end of the list.
    fn look(&mut self, tables: &Tables) -> Option<(Row, usize)> {
        loop {
            match *self.order.get(self.place)? {
                Order::Jump(target) => self.place = target,
                Order::Pattern(pattern) => match tables.patterns[pattern].get(self.row) {
                    Some(row) => return Some((*row, pattern)),
                    None => (self.place, self.row) = (self.place + 1, 0),
                },
            }
        }
    }

    fn act(&mut self, row: Row, tables: &Tables) {
        match row {
            Row::Voice(voice @ 32..) => {
                self.voice = voice;
                if !self.early {
                    self.cursor = tables.slot(voice).attack;
                }
            }
            Row::Voice(drum) => (self.voice, self.cursor) = (drum, tables.drum_starts[drum as usize - 17]),
            Row::Pause => self.cursor = tables.slot(self.voice).gap + 1,
            Row::Hold if tables.has_slides => self.act(Row::Slide(0), tables),
            Row::Hold => {}
            Row::Slide(by) => {
                self.voice = (self.voice + by).rem_euclid(256);
                if self.voice >= 248 {
                    self.act(Row::Pause, tables);
                }
            }
        }
    }

    fn sound(&mut self, tables: &Tables) {
        let (audc, audf, audv);
        if self.voice < 32 {
            let is_marked;
            (audc, audf, audv, is_marked) = tables.drum_cells[self.cursor];
            self.cursor += usize::from((audc, audv) != (0, 0));
            if is_marked
                && tables.has_overlays
                && let Some((Row::Voice(voice @ 32..), _)) = self.look(tables)
            {
                (self.voice, self.cursor, self.early) = (voice, tables.slot(voice).sustain, true);
            }
        } else {
            let slot = tables.slot(self.voice);
            if self.cursor == slot.gap {
                self.cursor = slot.sustain;
            }
            let cell = tables.envelopes[self.cursor];
            (audc, audf, audv) = (slot.audc, (self.voice + cell.0).rem_euclid(32), cell.1);
            self.cursor += usize::from(cell != STOP);
        }
        let [audc, audf, audv] = [audc, audf, audv].map(|value| value as u8);
        self.registers = Registers { audc, audf, audv }.audible();
    }
}

/// The song's first `frames` frames, with silence after its end.
pub fn play(song: &Value, frames: usize) -> Vec<Frame> {
    let tables = Tables::new(song);
    let mut channels = [0, 1].map(|which| Channel::new(song, which));
    let has_guard = channels.iter().any(
        |channel| matches!(channel.order[0], Order::Pattern(first) if matches!(tables.patterns[first][0], Row::Hold)),
    );
    let mut trace = Vec::new();
    let mut wait = 0;
    'song: while trace.len() < frames {
        if wait == 0 {
            for (which, channel) in channels.iter_mut().enumerate() {
                let Some((row, pattern)) = channel.look(&tables) else {
                    break 'song;
                };
                if which == 0 {
                    let owner = if song["globalspeed"] == false { &song["patterns"][pattern] } else { song };
                    wait = owner[["oddspeed", "evenspeed"][channel.row % 2]].as_i64().unwrap_or(3);
                }
                channel.act(row, &tables);
                channel.row += 1;
                channel.early = false;
            }
        }
        wait -= 1;
        for channel in channels.iter_mut().filter(|channel| channel.voice != 0 || !has_guard) {
            channel.sound(&tables);
        }
        trace.push(channels.each_ref().map(|channel| channel.registers));
    }
    trace.resize(frames, Frame::default());
    trace
}
