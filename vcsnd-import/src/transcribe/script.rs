//! Writes a run of register values as a script.

use vcsnd_core::Registers;

/// What one channel holds for some frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    pub registers: Registers,
    pub frames: u16,
}

/// Joins neighbours that sound the same, as far as one `WAIT` reaches.
fn joined(chunks: &[Chunk]) -> Vec<Chunk> {
    let mut chunks = chunks.to_vec();
    chunks.dedup_by(|next, kept| {
        let is_same = next.registers.audible() == kept.registers.audible();
        let frames = kept.frames.checked_add(next.frames).filter(|_| is_same);
        frames.map(|frames| kept.frames = frames).is_some()
    });
    chunks
}

/// A script with a line for each chunk, which writes only the registers that change and are heard.
pub(crate) fn script(name: &str, priority: u8, chunks: &[Chunk]) -> String {
    let mut source = format!("script {name} {{\n");
    if priority > 0 {
        source += &format!("    priority {priority}\n");
    }
    if chunks.iter().all(|chunk| chunk.registers.audv == 0) {
        source += "    allow inaudible\n";
    }
    let mut held = Registers::default();
    for Chunk { registers, frames } in joined(chunks) {
        let wanted = match registers.audv {
            0 => Registers { audv: 0, ..held },
            _ => registers,
        };
        source += "    ";
        for (register, old, new) in
            [("AUDC", held.audc, wanted.audc), ("AUDF", held.audf, wanted.audf), ("AUDV", held.audv, wanted.audv)]
        {
            let write = (old != new).then(|| format!("MOVI {register}, {new}"));
            source += &format!("{:15}", write.unwrap_or_default());
        }
        source += &match frames {
            1 => "DONE\n".to_owned(),
            _ => format!("WAIT {frames}\n"),
        };
        held = wanted;
    }
    source + "}\n"
}
