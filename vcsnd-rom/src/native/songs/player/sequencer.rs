//! The part of the player that runs at each tick: it counts a note's length, and starts the next.

use super::super::library::{Library, Turn};
use super::super::notes::Notes;
use super::dictionary::{self, Dictionary, Lengths, TURN_DUE};
use super::{
    BOOK, CURSOR, ENTRY, PITCH, PLACE, Packing, Seat, TEMPO, TIMER, WAVEFORM, Writer, order,
};
use crate::asm::{Code, Label, Operand, imm};

const PHRASES: Label = Label::new("song_phrases");

pub struct Sequencer<'a> {
    notes: &'a Notes,
    library: &'a Library,
    seat: Seat,
    turn: Turn,
    dictionary: Dictionary<'a>,
}

impl<'a> Sequencer<'a> {
    pub fn new(
        notes: &'a Notes,
        library: &'a Library,
        seat: Seat,
        packing: Packing,
    ) -> Sequencer<'a> {
        Sequencer {
            notes,
            library,
            seat,
            turn: library.turn,
            dictionary: Dictionary::new(notes, library, packing),
        }
    }

    /// Tells this sequencer's `number`th table of some kind from the other channel's.
    fn table_number(&self, number: usize) -> usize {
        match self.seat {
            Seat::InX => number,
            Seat::Only(channel) => 2 * number + channel,
        }
    }

    fn page_label(&self, book: usize, page: usize) -> Label {
        let earlier: usize = self.library.books[..book]
            .iter()
            .map(|book| book.pages.len())
            .sum();
        PHRASES.nth(self.table_number(earlier + page))
    }

    /// Whether a phrase's byte can go straight to X, which leaves Y free for the cursor.
    fn reads_words_by_x(&self) -> bool {
        self.seat != Seat::InX
            && self.turn == Turn::Later
            && !self.notes.has_tempos()
            && self.dictionary.grids.is_empty()
    }

    pub fn can_pass_cursor(&self) -> bool {
        self.reads_words_by_x()
            && self.dictionary.lengths == Lengths::ByWord
            && !self.notes.lets_envelopes_go_on()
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
                writer
                    .code
                    .comment("The phrase's last note has started: find the next phrase.");
                self.for_book(writer, &mut |writer, book| self.next_phrase(writer, book));
                writer
                    .code
                    .lda(timer)
                    .and(imm(!TURN_DUE))
                    .sta(timer)
                    .bne(ticked)
                    .label(note);
            }
        }
        writer.code.comment("Start the next note.");
        self.for_book(writer, &mut |writer, book| {
            self.start_note(writer, book, shortcut)
        });
        self.unpack_length(&mut writer.code);
        writer.code.label(ticked);
    }

    fn for_book(&self, writer: &mut Writer, body: &mut dyn FnMut(&mut Writer, usize)) {
        let numbers: Vec<u8> = (0..self.library.books.len() as u8).collect();
        writer.choose(
            self.seat.of(BOOK),
            "which order list and notes?",
            &numbers,
            body,
        );
    }

    fn next_phrase(&self, writer: &mut Writer, book: usize) {
        order::next_phrase(writer, self.seat, self.library, self.table_number(book));
    }

    /// Puts the next byte of the phrase in X or in A.
    fn read_phrase(&self, writer: &mut Writer, book: usize) {
        let pages = &self.library.books[book].pages;
        let lowest_entries = pages[1..].iter().rev().map(|page| page.highest_entry + 1);
        let thresholds: Vec<u8> = std::iter::once(0).chain(lowest_entries).collect();
        writer.code.ldy(self.seat.of(PLACE));
        if self.turn == Turn::Later {
            writer.code.inc(self.seat.of(PLACE));
        }
        writer.choose(
            self.seat.of(ENTRY),
            "which table has this entry's phrase?",
            &thresholds,
            &mut |writer, case| {
                let byte = (self.page_label(book, pages.len() - 1 - case) - 1).y();
                if self.reads_words_by_x() {
                    writer.code.ldx(byte)
                } else {
                    writer.code.lda(byte)
                };
            },
        );
    }

    /// Puts the number of the next word in X or in Y. Under [`Turn::AtOnce`] the carry says that it ends its phrase.
    fn read_word(&self, writer: &mut Writer, book: usize) {
        self.read_phrase(writer, book);
        let tempos = self.dictionary.tempos(&self.library.books[book]).len();
        if tempos > 0 {
            let same_tempo = writer.fresh("song_same_tempo");
            writer.code.tay();
            if let Ok(first_without) = u8::try_from(tempos) {
                writer.code.cpy(imm(first_without)).bcs(same_tempo);
            }
            writer
                .code
                .lda(dictionary::TEMPOS.nth(self.table_number(book)).y())
                .sta(TEMPO)
                .tya()
                .label(same_tempo);
        }
        if self.turn == Turn::AtOnce {
            writer
                .code
                .lsr_a()
                .note("the carry is set at the end of a phrase")
                .tay();
        } else if tempos == 0 && !self.reads_words_by_x() {
            writer.code.tay();
        }
    }

    /// Leaves the pitch in A if the length is still to be unpacked.
    fn start_note(&self, writer: &mut Writer, book: usize, shortcut: Option<Label>) {
        let (seat, lengths, grid) = (
            self.seat,
            self.dictionary.lengths,
            self.dictionary.grids.get(book),
        );
        self.read_word(writer, book);
        if lengths == Lengths::ByWord {
            writer
                .code
                .lda(self.column(dictionary::LENGTHS, book))
                .sta(seat.of(TIMER));
        }
        if self.notes.envelopes.notes_have_waveforms {
            writer
                .code
                .lda(self.column(dictionary::WAVEFORMS, book))
                .sta(seat.of(WAVEFORM));
        }
        if grid.is_none() {
            self.start_envelope(writer, book, shortcut);
        }
        writer
            .code
            .lda(self.column(dictionary::PITCHES, book))
            .sta(seat.of(PITCH));
        if let Some(grid) = grid {
            writer
                .code
                .tya()
                .and(imm(grid.width as u8 - 1))
                .note("notes with the same low bits share an envelope")
                .tay();
            self.start_envelope(writer, book, shortcut);
        }
        if lengths == Lengths::ByColumn {
            writer
                .code
                .lda(self.column(dictionary::LENGTHS, book))
                .sta(seat.of(TIMER));
        }
        if let Some(shortcut) = shortcut {
            writer.code.jmp(shortcut);
        }

        let [phrase_over, placed] =
            ["song_phrase_over", "song_placed"].map(|stem| writer.fresh(stem));
        if self.turn == Turn::AtOnce {
            writer
                .code
                .bcs(phrase_over)
                .inc(seat.of(PLACE))
                .bcc(placed)
                .note("always")
                .label(phrase_over);
            self.next_phrase(writer, book);
            writer.code.label(placed);
        }
        if lengths.are_packed() && (grid.is_some() || self.turn == Turn::AtOnce) {
            writer.code.lda(seat.of(PITCH));
        }
    }

    /// The entry of one of a book's tables for the word that was just read.
    fn column(&self, table: Label, book: usize) -> Operand {
        let table = table.nth(self.table_number(book));
        if self.reads_words_by_x() {
            table.x()
        } else {
            table.y()
        }
    }

    fn start_envelope(&self, writer: &mut Writer, book: usize, shortcut: Option<Label>) {
        let (envelope, cursor) = (
            self.column(dictionary::ENVELOPES, book),
            self.seat.of(CURSOR),
        );
        if shortcut.is_some() {
            writer.code.ldy(envelope);
        } else if self.notes.lets_envelopes_go_on() {
            let goes_on = writer.fresh("song_goes_on");
            writer
                .code
                .lda(envelope)
                .beq(goes_on)
                .note("0 lets the envelope go on")
                .sta(cursor)
                .label(goes_on);
        } else {
            writer.code.lda(envelope).sta(cursor);
        }
    }

    /// Takes the pitch in A.
    fn unpack_length(&self, code: &mut Code) {
        match self.dictionary.lengths {
            Lengths::ByWord | Lengths::ByColumn => return,
            Lengths::InPitch => code.lsr_a().note("the pitch's top bits choose the length"),
            Lengths::InPitchAndEnvelope => code
                .lsr(self.seat.of(CURSOR))
                .note("this bit and the pitch's top bits choose the length")
                .ror_a(),
        };
        code.lsr_a().lsr_a().lsr_a().lsr_a().tay();
        code.lda(dictionary::LENGTHS.nth(self.table_number(0)).y())
            .sta(self.seat.of(TIMER));
    }

    pub fn tables(&self, code: &mut Code) {
        self.dictionary.shared_table(code, self.table_number(0));
        for (number, book) in self.library.books.iter().enumerate() {
            self.dictionary
                .tables(code, number, self.table_number(number));
            code.comment(match self.turn {
                Turn::AtOnce => "Phrases: twice the number of each note, plus 1 for the last. Places count from 1.",
                Turn::Later => "Phrases: the number of each note. Places count from 1.",
            });
            for (page_number, page) in book.pages.iter().enumerate() {
                code.label(self.page_label(number, page_number));
                let mut place = 1;
                for phrase in &page.phrases {
                    code.data(self.dictionary.spell(number, phrase))
                        .note(format!("from ${place:02X}"));
                    place += phrase.len();
                }
            }
            order::table(
                code,
                self.notes,
                self.seat,
                self.library,
                number,
                self.table_number(number),
            );
        }
    }
}
