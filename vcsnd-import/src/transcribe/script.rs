//! Writes a run of register values as a script.

use super::recording::Recording;
use vcsnd_core::Registers;

/// A recording whose only sound is on channel 0, within this many frames, is taken for an effect.
const MAX_EFFECT_FRAMES: usize = 300;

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

/// The recording as a script, if it is an effect and no song.
pub(crate) fn effect(name: &str, recording: &Recording) -> Option<String> {
    let mut numbered = recording.frames.iter().enumerate();
    let is_short =
        numbered.all(|(number, [zero, one])| one.audv == 0 && (zero.audv == 0 || number < MAX_EFFECT_FRAMES));
    (is_short && recording.loop_start.is_none()).then(|| {
        let chunks = recording.frames.iter().map(|[registers, _]| Chunk { registers: *registers, frames: 1 });
        script(name, 0, &chunks.collect::<Vec<_>>(), None)
    })
}

/// A script with a line for each chunk, which writes only the registers that change and are heard.
/// After its last chunk it ends, or goes back to the one at `loop_start`.
pub(crate) fn script(name: &str, priority: u8, chunks: &[Chunk], loop_start: Option<usize>) -> String {
    let mut source = format!("script {name} {{\n");
    if priority > 0 {
        source += &format!("    priority {priority}\n");
    }
    if chunks.iter().all(|chunk| chunk.registers.audv == 0) {
        source += "    allow inaudible\n";
    }
    let (once, looped) = chunks.split_at(loop_start.unwrap_or(chunks.len()));
    source += &lines(once, [Some(0); 3]);
    if !looped.is_empty() {
        source += &format!("again:\n{}    GO again\n", lines(looped, [None; 3]));
    }
    source + "}\n"
}

/// `held` has AUDC, AUDF and AUDV before the first chunk, where they are known.
fn lines(chunks: &[Chunk], mut held: [Option<u8>; 3]) -> String {
    let mut source = String::new();
    for Chunk { registers: Registers { audc, audf, audv }, frames } in joined(chunks) {
        source += "    ";
        for ((register, new), old) in [("AUDC", audc), ("AUDF", audf), ("AUDV", audv)].into_iter().zip(&mut held) {
            let is_written = (audv > 0 || register == "AUDV") && old.replace(new) != Some(new);
            source += &format!("{:15}", if is_written { format!("MOVI {register}, {new}") } else { String::new() });
        }
        source += &match frames {
            1 => "DONE\n".to_owned(),
            _ => format!("WAIT {frames}\n"),
        };
    }
    source
}
