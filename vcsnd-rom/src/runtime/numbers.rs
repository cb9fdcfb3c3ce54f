//! From a sound's number to its position among a bank's scripts or its songs, which is what an engine takes.

use super::Contents;
use crate::asm::{Code, Label, imm};
use vcsnd_core::SoundId;

const PLACES: Label = Label::new("entry_places");

/// A call starts with the number in A.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a> {
    contents: &'a Contents,
    /// Unless the scripts have consecutive numbers, and the songs too, a table gives each sound a place, scripts
    /// first. [`emit_split`](Self::emit_split) then moves the number to Y.
    has_table: bool,
}

fn is_run(sounds: &[SoundId]) -> bool {
    sounds.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0)
}

/// From a number in A or Y, leaves in Y its position among `count` numbers from `first`. One sound needs no position.
fn subtract_first(code: &mut Code, first: usize, count: usize, is_in_y: bool) {
    if count == 1 {
        return;
    }
    if first <= 3 {
        if !is_in_y {
            code.tay();
        }
        for _ in 0..first {
            code.dey();
        }
    } else {
        if is_in_y {
            code.tya();
        }
        code.sec().sbc(imm(first as u8)).tay();
    }
}

impl Numbers<'_> {
    pub fn new(contents: &Contents) -> Numbers<'_> {
        Numbers { contents, has_table: !is_run(&contents.scripts) || !is_run(&contents.songs) }
    }

    pub fn emit_table(self, tables: &mut Code) {
        if self.has_table {
            let sounds = [&self.contents.scripts[..], &self.contents.songs].concat();
            let place = |number| sounds.iter().position(|sound| sound.0 == number).unwrap_or(0) as u8;
            let last = sounds.iter().map(|sound| sound.0).max().unwrap_or(0);
            tables.comment("Each sound's place among this bank's scripts and songs.");
            tables.label(PLACES).data((0..=last).map(place));
        }
    }

    /// Runs on for a script, and for a song branches to `song` if the bank has both. The other methods follow this.
    pub fn emit_split(self, code: &mut Code, song: Label) {
        let Contents { scripts, songs, .. } = self.contents;
        if self.has_table {
            code.tay();
        }
        match (scripts.first(), songs.first()) {
            (Some(_), Some(_)) if self.has_table => code.lda(PLACES.y()).cmp(imm(scripts.len() as u8)).bcs(song),
            (Some(script), Some(first)) if script < first => code.cmp(imm(first.0 as u8)).bcs(song),
            (Some(script), Some(_)) => code.cmp(imm(script.0 as u8)).bcc(song),
            (None, _) if self.has_table => code.lda(PLACES.y()),
            _ => code,
        };
    }

    pub fn emit_number_to_y(self, code: &mut Code) {
        if !self.has_table {
            code.tay();
        }
    }

    /// Whether the split leaves the number in Y, and not in A.
    pub fn is_in_y(self) -> bool {
        self.has_table
    }

    /// `is_in_y` says that the number has been moved there, so that A may have changed.
    pub fn emit_script_position(self, code: &mut Code, is_in_y: bool) {
        let scripts = &self.contents.scripts;
        if self.has_table {
            code.lda(PLACES.y()).tay();
        } else {
            subtract_first(code, scripts[0].0, scripts.len(), is_in_y);
        }
    }

    pub fn emit_song_position(self, code: &mut Code) {
        let Contents { scripts, songs, .. } = self.contents;
        subtract_first(code, if self.has_table { scripts.len() } else { songs[0].0 }, songs.len(), false);
    }
}
