//! 7800basic's sound effects: a header of three bytes, then chunks of AUDF, AUDC and AUDV.

use super::scan::Program;
use super::table::{Miss, Sound, Table, Value};
use crate::remark::{Remark, quoted};
use crate::text::Word;
use std::collections::{HashMap, HashSet};
use vcsnd_core::ir::TiaReg;
use vcsnd_core::{Channel, Registers};

const TIA_HEADER: u8 = 0x10;
const POKEY_HEADER: u8 = 0x20;
/// In a chunk's second byte: the third is the new count of frames.
const NEW_COUNT: u8 = 0x10;

/// Whether the table starts as a 7800basic effect does.
pub(super) fn has_header(table: &Table<'_>) -> bool {
    let first = table.values.first();
    first.is_some_and(|first| [TIA_HEADER, POKEY_HEADER].contains(&first.byte))
}

fn is_end(chunk: &[Value<'_>; 3]) -> bool {
    chunk.iter().all(|value| value.byte == 0)
}

/// Whether the second value of each chunk could be an AUDC.
fn has_waveforms(table: &Table<'_>) -> bool {
    let (triples, _) = table.values.as_chunks::<3>();
    triples.iter().skip(1).all(|[_, audc, _]| audc.byte <= NEW_COUNT)
}

/// Whether the table is a header and whole chunks, of which one ends an effect.
pub(super) fn is_whole(table: &Table<'_>) -> bool {
    let (triples, spare) = table.values.as_chunks::<3>();
    spare.is_empty() && triples.len() > 2 && triples.iter().any(is_end) && has_waveforms(table)
}

/// What a program asks of 7800basic's own players.
pub(super) struct Calls<'a> {
    /// Each table that a `playsfx` names, with the first pitch offset that one gives it.
    played: HashMap<&'a str, Option<Word<'a>>>,
    songs: Vec<Word<'a>>,
    /// Every word in those songs.
    in_songs: HashSet<&'a str>,
}

impl<'a> Calls<'a> {
    pub fn new(program: &Program<'a>) -> Calls<'a> {
        let mut played = HashMap::new();
        for line in &program.code {
            for (at, [keyword, name]) in line.words.array_windows().enumerate() {
                if keyword.is("playsfx") {
                    let offset = line.words.get(at + 2).filter(|word| !word.is_any(&[":", "else", "0"]));
                    let first: &mut Option<Word> = played.entry(name.text).or_default();
                    *first = first.or(offset.copied());
                }
            }
        }
        let in_songs = program.songs.iter().flat_map(|song| &song.words).map(|word| word.text).collect();
        Calls { played, songs: program.songs.iter().map(|song| song.name).collect(), in_songs }
    }

    pub fn exist(&self) -> bool {
        !self.played.is_empty() || !self.songs.is_empty()
    }

    pub fn plays(&self, table: &Table<'_>) -> bool {
        self.played.contains_key(table.name.text)
    }

    pub fn is_instrument(&self, table: &Table<'_>) -> bool {
        self.in_songs.contains(table.name.text)
    }

    /// Why each song is left out.
    pub fn songs(&self) -> impl Iterator<Item = Remark> {
        self.songs.iter().map(|name| {
            name.place()
                .remark(format!("{} is a song for 7800basic's tracker, which vcsnd does not read", quoted(name.text)))
        })
    }

    /// Whether the table is meant as an effect for the TIA, damaged or not, which marks its program as 7800basic.
    pub fn is_effect(&self, table: &Table<'_>) -> bool {
        match table.values.first().map(|first| first.byte) {
            Some(POKEY_HEADER) => false,
            // The player takes any other first byte for the TIA's.
            _ if self.plays(table) => true,
            first => first == Some(TIA_HEADER) && is_like_an_effect(table),
        }
    }

    pub fn read(&self, table: &Table<'_>, warnings: &mut Vec<Remark>) -> Result<Vec<Sound>, Miss> {
        let (place, name) = (table.name.place(), quoted(table.name.text));
        if self.is_effect(table) {
            if let Some(Some(offset)) = self.played.get(table.name.text) {
                let message = format!("{name} is imported without the offset that `playsfx` adds to its pitch here");
                warnings
                    .push(offset.place().remark(message).help("add the offset to each AUDF in a copy of the script"));
            }
            effect(table, warnings).map(|sound| vec![sound]).map_err(Miss::Refused)
        } else if table.values.first().is_some_and(|first| first.byte == POKEY_HEADER) {
            let cause =
                format!("{name} starts with $20, as an effect for the POKEY chip does, and the 2600 has only the TIA");
            let miss = if self.plays(table) || is_like_an_effect(table) { Miss::LeftOut } else { Miss::NoSound };
            Err(miss(place.remark(cause)))
        } else {
            let cause = format!("{name} is not $10, a priority, a count, and chunks that end in `0, 0, 0`");
            Err(Miss::NoSound(table.fault.clone().unwrap_or(place.remark(cause))))
        }
    }
}

/// Any table may start with 16 by chance, so its name or its shape must agree.
fn is_like_an_effect(table: &Table<'_>) -> bool {
    let lines = table.values.chunk_by(Value::shares_line);
    let is_in_threes = lines.take(2).map(<[_]>::len).eq([3, 3]);
    table.name.text.to_ascii_lowercase().contains("sfx") || is_whole(table) || is_in_threes && has_waveforms(table)
}

fn effect(table: &Table<'_>, warnings: &mut Vec<Remark>) -> Result<Sound, Remark> {
    if let Some(fault) = &table.fault {
        return Err(fault.clone());
    }
    let name = quoted(table.name.text);
    let (triples, _) = table.values.as_chunks::<3>();
    let end = (1..triples.len()).find(|index| is_end(&triples[*index]));
    let end = end.ok_or_else(|| {
        let last = table.values.last().map_or(table.name, |last| last.word);
        let message = format!("the effect {name} does not end with the chunk `0, 0, 0`");
        last.place().remark(message).help("add it, or look for a chunk that has not three values")
    })?;
    if let Some(spare) = table.values[3 * end..].iter().find(|value| value.byte != 0) {
        let message = format!("{name} has ended with `0, 0, 0`, so the values from here on are left out");
        warnings.push(spare.word.place().remark(message));
    }

    let [_, priority, mut count] = triples[0].map(|value| value.byte);
    let mut rows = Vec::new();
    for [audf, audc, audv] in &triples[1..end] {
        if audc.byte == NEW_COUNT {
            count = audv.byte;
        } else if audv.byte > TiaReg::Audv.max_value() {
            let message = format!("the volume {} in {name} is a loop mark, which vcsnd does not import", audv.byte);
            let help = "remove the mark, and put a label and a `GO` in the imported script";
            return Err(audv.word.place().remark(message).help(help));
        } else {
            let registers = Registers {
                audf: audf.cut(TiaReg::Audf, table, warnings),
                audc: audc.cut(TiaReg::Audc, table, warnings),
                audv: audv.byte,
            };
            rows.push(([registers, Registers::default()], u16::from(count) + 1));
        }
    }
    Ok(Sound { priority, channels: vec![Channel::Zero], rows, loop_start: None })
}
