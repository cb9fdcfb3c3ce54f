//! The player of songs in bytecode. [`vcsnd_core::bytecode::song::format`] describes the bytes that it runs.

mod needs;
mod player;
mod ram;

use crate::asm::{Code, Label};
use crate::engine::{Context, SongEngine};
use needs::Needs;
use player::Player;
use vcsnd_core::bytecode::song::{Encoded, Section, lay_out};
use vcsnd_core::ir::Song;

/// The first byte of a song, by its position in [`Context::sounds`].
const SONG: Label = Label::new("song_bytes");

/// The one layout there is. If a song is larger than a bank, only its size means anything.
pub fn layouts(context: &Context<'_>) -> Vec<SongEngine> {
    let module = context.program.module();
    let mut needs = Needs::default();
    let mut data = Code::new();
    for (position, sound) in context.sounds.iter().enumerate() {
        let sound = &module[*sound];
        let Some(song) = sound.song() else {
            return Vec::new();
        };
        let encoded = lay_out(song);
        needs.add(song, &encoded);
        data.comment(format!("The song {}", sound.name)).label(SONG.nth(position));
        list(song, &encoded, &mut data);
    }
    let player = Player { context, needs };
    vec![player.engine(&data)]
}

/// Adds a song's bytes to the listing, a section at a time.
fn list(song: &Song, encoded: &Encoded, data: &mut Code) {
    for (number, (start, section)) in encoded.sections.iter().enumerate() {
        let end = encoded.sections.get(number + 1).map_or(encoded.bytes.len(), |(next, _)| *next);
        data.data(encoded.bytes[*start..end].iter().copied()).note(match *section {
            Section::Header => "its rate, and a link to each track".to_owned(),
            Section::Events => "events: ticks, kind and AUDF, page and AUDC, envelope".to_owned(),
            Section::Envelope(Some(id)) => format!("the envelope {}", song.envelopes[id.0].name),
            Section::Envelope(None) => "the envelope of a rest".to_owned(),
            Section::Phrases => "phrases: a code for each event".to_owned(),
            Section::Track(number) => format!("track {number}: each phrase's page, start and end"),
        });
    }
}
