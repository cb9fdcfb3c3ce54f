//! The part of the player that runs at each tick: it counts a note's length, and has the next one read.

use super::super::library::{Library, Turn};
use super::super::notes::Notes;
use super::dictionary::TURN_DUE;
use super::reader::Reader;
use super::{BOOK, Packing, Seat, TIMER, Writer};
use crate::asm::{Code, Label, imm};

pub struct Sequencer<'a> {
    seat: Seat,
    turn: Turn,
    /// One for each book.
    readers: Vec<Reader<'a>>,
}

impl<'a> Sequencer<'a> {
    pub fn new(notes: &'a Notes, library: &'a Library, seat: Seat, packing: Packing) -> Sequencer<'a> {
        let reader = |book| Reader::new(notes, library, book, seat, packing);
        Sequencer { seat, turn: library.turn, readers: (0..library.books.len()).map(reader).collect() }
    }

    pub fn can_pass_cursor(&self) -> bool {
        self.readers.iter().all(Reader::can_pass_cursor)
    }

    /// Runs off its end. With a `shortcut`, a new note jumps there instead, with its cursor in Y and not in RAM.
    pub fn tick(&self, writer: &mut Writer, shortcut: Option<Label>) {
        let (timer, ticked) = (self.seat.of(TIMER), writer.fresh("song_ticked"));
        writer.code.dec(timer);
        match self.turn {
            Turn::AtOnce => {
                writer.code.bne(ticked).note("the note goes on");
            }
            Turn::Later => {
                let note = writer.fresh("song_note");
                writer.code.beq(note).bpl(ticked).note("the note goes on");
                writer.code.comment("The phrase's last note has started: find the next phrase.");
                self.for_book(writer, &|writer, reader| reader.next_phrase(writer));
                writer.code.lda(timer).and(imm(!TURN_DUE)).sta(timer);
                writer.code.bne(ticked).label(note);
            }
        }
        writer.code.comment("Start the next note.");
        self.for_book(writer, &|writer, reader| reader.start_note(writer, shortcut));
        writer.code.label(ticked);
    }

    fn for_book(&self, writer: &mut Writer, body: &dyn Fn(&mut Writer, &Reader<'_>)) {
        let numbers: Vec<u8> = (0..self.readers.len() as u8).collect();
        let mut body = |writer: &mut Writer, book: usize| body(writer, &self.readers[book]);
        writer.choose(self.seat.of(BOOK), "which order list and notes?", &numbers, &mut body);
    }

    pub fn tables(&self, code: &mut Code) {
        self.readers.iter().for_each(|reader| reader.tables(code));
    }
}
