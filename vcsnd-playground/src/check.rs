//! What the page asks after each edit.

use crate::cursor::first_frame;
use crate::document::{Offsets, sources};
use serde_json::{Value, json};
use vcsnd_core::ir::Song;
use vcsnd_core::{FileId, Program};
use vcsnd_editor::{Analysis, Class};

/// The colours, the diagnostics and, if there is no error, the sounds and the inputs.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn check(name: &str, text: &str) -> String {
    let (analysis, offsets) = (Analysis::new(sources(name, text)), Offsets::new(text));
    let highlights = analysis.highlights(FileId(0)).into_iter();
    let highlights = highlights.map(|highlight| json!([offsets.range(highlight.span), class(highlight.class)]));
    let proven = analysis.prove();
    let diagnostics = proven.as_ref().map_or_else(|errors| errors, Program::warnings);
    let answer = json!({
        "highlights": highlights.collect::<Value>(),
        "diagnostics": offsets.diagnostics(diagnostics, Some(&analysis)),
        "program": proven.as_ref().ok().map(outline),
    });
    answer.to_string()
}

fn class(class: Class) -> &'static str {
    match class {
        Class::Comment => "comment",
        Class::Keyword | Class::Mnemonic => "keyword",
        Class::Register => "register",
        Class::Note => "note",
        Class::Number | Class::String => "literal",
        Class::Name(_) => "name",
    }
}

fn outline(program: &Program) -> Value {
    let module = program.module();
    let sounds = module.startable().iter().map(|sound| {
        let loop_start = sound.song().or(sound.effect.as_ref()).map_or(0, loop_start);
        json!({ "name": sound.name, "isSong": sound.song().is_some(), "loopStart": loop_start })
    });
    let inputs = module.inputs.iter().map(|input| {
        json!({ "name": input.name, "least": input.range.start(), "most": input.range.end(), "first": input.first })
    });
    json!({
        "frameRate": program.tv().frame_rate(),
        "sounds": sounds.collect::<Value>(),
        "inputs": inputs.collect::<Value>(),
    })
}

/// The frame by which both tracks have entered their loops.
fn loop_start(song: &Song) -> u32 {
    let of_track = |track: usize| {
        let start = song.tracks[track].loop_start?;
        first_frame(song, |events| events[track] >= start)
    };
    of_track(0).max(of_track(1)).unwrap_or(0)
}
