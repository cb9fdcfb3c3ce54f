//! From a place in the source to a place in a sound.

use crate::document::{Offsets, sources};
use serde_json::json;
use std::ops::Range;
use vcsnd_core::ir::Song;
use vcsnd_core::vm::SongState;
use vcsnd_core::{FileId, Settings, SoundId, Span};
use vcsnd_lang::index::Index;
use vcsnd_lang::lex::Kind;
use vcsnd_lang::{Analysis, Sources};

/// An hour. A song's clock may take longer than that to repeat.
const SEARCHED_FRAMES: u32 = 216_000;

/// The sound at `cursor`, and the frame in which the bar at the cursor first starts if it is among notes.
///
/// Where several sounds play that bar, the one called `preferred` wins. The answer is `null` outside any sound.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn locate(name: &str, text: &str, cursor: u32, preferred: &str) -> String {
    let sources = sources(name, text);
    let Analysis { module, index, .. } = vcsnd_lang::analyze(&sources, &Settings::default());
    let offset = Offsets::new(text).byte(cursor);
    let cursor = Span::new(FileId(0), offset..offset);
    let mut sounds: Vec<SoundId> = module.sound_ids().take(module.startable().len()).collect();
    sounds.sort_by_key(|sound| module[*sound].name != preferred);

    let among_notes = bars(&sources, &index, cursor).into_iter().find_map(|bar| {
        sounds.iter().find_map(|id| {
            let song = module[*id].song().or(module[*id].effect.as_ref())?;
            let is_in_bar = |span: &Span| bar.contains(&span.start);
            song.tracks.iter().flat_map(|track| &track.spans).find(|span| is_in_bar(span))?;
            let frame =
                first_frame(song, |events| (0..2).any(|track| is_in_bar(&song.tracks[track].spans[events[track]])));
            Some((*id, Some(frame?)))
        })
    });
    let in_definition = || {
        let around = index.definitions.iter().filter(|definition| definition.extent.contains(cursor));
        let names: Vec<Span> = around.map(|definition| definition.span).collect();
        sounds.iter().find(|id| names.contains(&module[**id].span)).map(|id| (*id, None))
    };
    let found = among_notes.or_else(in_definition);
    json!(found.map(|(sound, frame)| json!({ "sound": module[sound].name, "frame": frame }))).to_string()
}

/// The bar that holds `cursor`, and then those before it on its line. A line with no `|` is one bar.
fn bars(sources: &Sources, index: &Index, cursor: Span) -> Vec<Range<u32>> {
    let Some((_, line)) = sources.line(cursor) else { return Vec::new() };
    let bar_lines = index.tokens.iter().filter(|token| token.kind == Kind::Punct('|') && line.contains(token.span));
    let edges: Vec<u32> =
        [line.start].into_iter().chain(bar_lines.map(|token| token.span.end)).chain([line.end]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).filter(|bar| bar.start <= cursor.start).rev().collect()
}

/// The first frame in which the two tracks are at events for which `is_wanted` holds.
pub fn first_frame(song: &Song, is_wanted: impl Fn([usize; 2]) -> bool) -> Option<u32> {
    let mut state = SongState::new(song);
    let mut events = (0..SEARCHED_FRAMES).map_while(|frame| state.step(song).map(|_| (frame, state.events())));
    events.find(|(_, events)| is_wanted(*events)).map(|(frame, _)| frame)
}
