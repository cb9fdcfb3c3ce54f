//! Order lists, and the code that steps through one.

use super::super::library::{Bookmark, Jumps, Library};
use super::super::notes::Notes;
use super::{BOOK, ENTRY, PLACE, Seat, Writer};
use crate::asm::{Code, Label, imm};

const ORDER: Label = Label::new("song_order");
const JUMP: u8 = 0;

/// After the last note of a song that ends, this reads up to four bytes of the table before, and nothing uses them.
pub fn next_phrase(writer: &mut Writer, seat: Seat, library: &Library, table_number: usize) {
    let entry_below = |distance: usize| (ORDER.nth(table_number) - 1 - distance).y();
    writer.code.ldy(seat.of(ENTRY));
    if library.jumps == Jumps::InCode {
        step_or_loop(writer, library);
        writer.code.sty(seat.of(ENTRY)).lda(entry_below(0));
    } else {
        let found = writer.fresh("song_found");
        let code = &mut writer.code;
        code.dey().sty(seat.of(ENTRY)).lda(entry_below(0)).bne(found).note("0 is a jump");
        code.lda(entry_below(1)).sta(seat.of(ENTRY));
        if library.jumps == Jumps::AcrossBooks {
            code.lda(entry_below(3)).sta(seat.of(BOOK));
        }
        code.lda(entry_below(2)).label(found);
    }
    writer.code.sta(seat.of(PLACE)).note("where the next phrase starts");
}

fn step_or_loop(writer: &mut Writer, library: &Library) {
    let entries = &library.books[0].entries;
    let (last, others) = entries.split_last().expect("a book has an entry");
    for (entry, target) in others.iter().filter_map(|entry| Some((entry.at, entry.jump?))) {
        let goes_on = writer.fresh("song_in_order");
        writer.code.cpy(imm(entry.entry)).bne(goes_on);
        writer.code.ldy(imm(target.entry.wrapping_add(1))).note("the track loops").label(goes_on);
    }
    writer.code.dey();
    if let Some(target) = last.jump {
        let goes_on = writer.fresh("song_in_order");
        writer.code.bne(goes_on).ldy(imm(target.entry)).note("the track loops").label(goes_on);
    }
}

fn jump_bytes(target: Bookmark, jumps: Jumps) -> Vec<u8> {
    match jumps {
        Jumps::InCode => Vec::new(),
        Jumps::InList => vec![JUMP, target.entry, target.place],
        Jumps::AcrossBooks => vec![JUMP, target.entry, target.place, target.book],
    }
}

pub fn table(code: &mut Code, notes: &Notes, seat: Seat, library: &Library, book: usize, table_number: usize) {
    code.comment("The order list: the place of each phrase. Each line is played from its end to its start.");
    code.label(ORDER.nth(table_number));
    for track in library.books[book].entries.chunk_by(|entry, next| entry.track == next.track).rev() {
        let mut bytes: Vec<u8> = track.iter().map(|entry| entry.at.place).collect();
        if let Some(target) = track[track.len() - 1].jump {
            bytes.extend(jump_bytes(target, library.jumps));
        }
        let (song, channel) = match seat {
            Seat::InX => (track[0].track / 2, track[0].track % 2),
            Seat::Only(channel) => (track[0].track, channel),
        };
        code.data(bytes.into_iter().rev()).note(format!("{}, channel {channel}", notes.melodies[song].name));
    }
}
