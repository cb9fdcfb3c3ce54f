//! 7800basic's sound effects: a header of three bytes, then chunks of AUDF, AUDC and AUDV.

use super::scan::{Table, Value};
use super::script::Chunk;
use super::{Miss, Sound};
use crate::Remark;
use crate::remark::quoted;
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

fn is_end(chunk: &[Value<'_>; 3]) -> bool {
    chunk.iter().all(|value| value.byte == 0)
}

/// Whether the table is meant as an effect, damaged or not. Any table may start with 16 by chance.
fn is_meant(table: &Table<'_>) -> bool {
    let (chunks, spare) = table.values.as_chunks::<3>();
    let body = chunks.get(1..).unwrap_or_default();
    let has_waveforms = body.iter().all(|[_, audc, _]| audc.byte <= NEW_COUNT);
    let lines = table
        .values
        .chunk_by(|one, other| one.word.line == other.word.line);
    let is_in_threes = lines.take(2).map(<[_]>::len).eq([3, 3]);
    let has_end = spare.is_empty() && body.len() > 1 && body.iter().any(is_end);
    table.is_played
        || table.name.text.to_ascii_lowercase().contains("sfx")
        || has_waveforms && (is_in_threes || has_end)
}

pub(super) fn read(table: &Table<'_>, warnings: &mut Vec<Remark>) -> Result<Sound, Miss> {
    let place = table.name.place();
    if table.values[0].byte == POKEY_HEADER {
        let cause = "it starts with $20, as an effect for the POKEY chip does, and the 2600 has only the TIA";
        return Err(Miss::NoSound(place.remark(cause)));
    }
    if !is_meant(table) {
        let cause =
            "it starts with $10, but has no chunks of AUDF, AUDC and AUDV that end in `0, 0, 0`";
        return Err(Miss::NoSound(place.remark(cause)));
    }
    effect(table, warnings).map_err(Miss::Refused)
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
        last.place()
            .remark(message)
            .help("add it, or look for a chunk that has not three values")
    })?;
    if let Some(spare) = table.values[3 * end..].iter().find(|value| value.byte != 0) {
        let message =
            format!("{name} has ended with `0, 0, 0`, so the values from here on are left out");
        warnings.push(spare.word.place().remark(message));
    }

    let mut cut = |value: &Value<'_>, register: TiaReg| {
        let (byte, kept) = (value.byte, value.byte & register.max_value());
        if kept != byte {
            let (register, bits) = (register.name(), register.max_value().count_ones());
            let message = format!(
                "{register} {byte} in {name} becomes {kept}, since the TIA keeps {bits} bits of it"
            );
            warnings.push(value.word.place().remark(message));
        }
        kept
    };
    let [_, priority, mut count] = triples[0].map(|value| value.byte);
    let mut chunks = Vec::new();
    for [audf, audc, audv] in &triples[1..end] {
        if audc.byte == NEW_COUNT {
            count = audv.byte;
        } else if audv.byte > TiaReg::Audv.max_value() {
            let message = format!(
                "the volume {} in {name} is a loop mark, which vcsnd does not import",
                audv.byte
            );
            let help = "remove the mark, and put a label and a `GO` in the imported script";
            return Err(audv.word.place().remark(message).help(help));
        } else {
            let registers = Registers {
                audf: cut(audf, TiaReg::Audf),
                audc: cut(audc, TiaReg::Audc),
                audv: audv.byte,
            };
            let frames = u16::from(count) + 1;
            chunks.push(Chunk { registers, frames });
        }
    }
    Ok(Sound::Script { priority, chunks })
}
