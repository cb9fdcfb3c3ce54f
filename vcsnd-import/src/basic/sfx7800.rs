//! 7800basic's sound effects: a header of three bytes, then chunks of AUDF, AUDC and AUDV.

use super::scan::{Table, Value};
use super::{Miss, Sound};
use crate::remark::{Remark, quoted};
use crate::transcribe::Chunk;
use vcsnd_core::Registers;
use vcsnd_core::ir::TiaReg;

const TIA_HEADER: u8 = 0x10;
const POKEY_HEADER: u8 = 0x20;
/// In a chunk's second byte: the third is the new count of frames.
const NEW_COUNT: u8 = 0x10;

/// Whether the table starts as a 7800basic effect does.
pub(super) fn has_header(table: &Table<'_>) -> bool {
    let first = table.values.first();
    first.is_some_and(|first| [TIA_HEADER, POKEY_HEADER].contains(&first.byte))
}

/// Whether the table is an effect for the TIA, which marks its program as 7800basic.
pub(super) fn is_effect(table: &Table<'_>) -> bool {
    table.values.first().is_some_and(|first| first.byte == TIA_HEADER) && is_meant(table)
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

/// Whether the table is meant as an effect, damaged or not. Any table may start with 16 by chance.
fn is_meant(table: &Table<'_>) -> bool {
    let lines = table.values.chunk_by(Value::shares_line);
    let is_in_threes = lines.take(2).map(<[_]>::len).eq([3, 3]);
    table.is_played
        || table.name.text.to_ascii_lowercase().contains("sfx")
        || is_whole(table)
        || is_in_threes && has_waveforms(table)
}

pub(super) fn read(table: &Table<'_>, warnings: &mut Vec<Remark>) -> Result<Sound, Miss> {
    let place = table.name.place();
    let name = quoted(table.name.text);
    match table.values.first().map(|first| first.byte) {
        Some(TIA_HEADER) if is_meant(table) => effect(table, warnings).map_err(Miss::Refused),
        Some(POKEY_HEADER) => {
            let cause =
                format!("{name} starts with $20, as an effect for the POKEY chip does, and the 2600 has only the TIA");
            Err(Miss::NoSound(place.remark(cause)))
        }
        _ => {
            let cause = format!("{name} is not $10, a priority, a count, and chunks that end in `0, 0, 0`");
            let cause = table.fault.clone().unwrap_or(place.remark(cause));
            Err(if table.is_played { Miss::Refused(cause) } else { Miss::NoSound(cause) })
        }
    }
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
    let mut chunks = Vec::new();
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
            let frames = u16::from(count) + 1;
            chunks.push(Chunk { registers, frames });
        }
    }
    Ok(Sound::Script { priority, chunks })
}
