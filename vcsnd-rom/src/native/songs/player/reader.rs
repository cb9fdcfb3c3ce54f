//! The code that starts a note from one book, and that book's tables.

use super::super::library::{Library, Page, Turn};
use super::super::notes::Notes;
use super::dictionary::{Dictionary, Lengths};
use super::{CURSOR, ENTRY, PITCH, PLACE, Packing, Seat, TEMPO, TIMER, WAVEFORM, Writer, order, words};
use crate::asm::{Code, Label, Operand, Ram, imm};

const PHRASES: Label = Label::new("song_phrases");

pub struct Reader<'a> {
    library: &'a Library,
    book: usize,
    seat: Seat,
    dictionary: Dictionary<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(notes: &'a Notes, library: &'a Library, book: usize, seat: Seat, packing: Packing) -> Reader<'a> {
        let dictionary = Dictionary::new(notes, &library.books[book].words, library.turn, packing);
        Reader { library, book, seat, dictionary }
    }

    /// Tells this channel's `number`th table of some kind from the other channel's.
    fn table_number(&self, number: usize) -> usize {
        match self.seat {
            Seat::InX => number,
            Seat::Only(channel) => 2 * number + channel,
        }
    }

    fn table(&self, table: Label) -> Label {
        table.nth(self.table_number(self.book))
    }

    fn pages(&self) -> &[Page] {
        &self.library.books[self.book].pages
    }

    fn page_label(&self, page: usize) -> Label {
        let earlier = self.library.books[..self.book].iter().flat_map(|book| &book.pages);
        PHRASES.nth(self.table_number(earlier.count() + page))
    }

    /// Whether a phrase's byte can go straight to X, which leaves Y free for the cursor.
    fn reads_words_by_x(&self) -> bool {
        let is_plain = self.dictionary.tempos().is_empty() && self.dictionary.grid.is_none();
        self.seat != Seat::InX && self.library.turn == Turn::Later && is_plain
    }

    pub fn can_pass_cursor(&self) -> bool {
        self.reads_words_by_x() && self.dictionary.lengths == Lengths::ByWord && !self.dictionary.lets_envelopes_go_on()
    }

    pub fn next_phrase(&self, writer: &mut Writer) {
        order::next_phrase(writer, self.seat, self.library, self.table_number(self.book));
    }

    /// Puts the next byte of the phrase in X or in A.
    fn read_phrase(&self, writer: &mut Writer) {
        let pages = self.pages();
        let lowest_entries = pages[1..].iter().rev().map(|page| page.highest_entry + 1);
        let thresholds: Vec<u8> = std::iter::once(0).chain(lowest_entries).collect();
        writer.code.ldy(self.seat.of(PLACE));
        if self.library.turn == Turn::Later {
            writer.code.inc(self.seat.of(PLACE));
        }
        let mut read = |writer: &mut Writer, case: usize| {
            let byte = (self.page_label(pages.len() - 1 - case) - 1).y();
            if self.reads_words_by_x() {
                writer.code.ldx(byte)
            } else {
                writer.code.lda(byte)
            };
        };
        writer.choose(self.seat.of(ENTRY), "which table has this entry's phrase?", &thresholds, &mut read);
    }

    /// Puts the number of the next word in X or in Y. Under [`Turn::AtOnce`] the carry says that it ends its phrase.
    fn read_word(&self, writer: &mut Writer) {
        self.read_phrase(writer);
        let same_tempo = writer.fresh("song_same_tempo");
        let (code, tempos) = (&mut writer.code, self.dictionary.tempos().len());
        if tempos > 0 {
            code.tay();
            if let Ok(first_without) = u8::try_from(tempos) {
                code.cpy(imm(first_without)).bcs(same_tempo);
            }
            code.lda(self.table(words::TEMPOS).y()).sta(TEMPO);
            code.tya().label(same_tempo);
        }
        if self.library.turn == Turn::AtOnce {
            code.lsr_a().note("the carry is set at the end of a phrase");
            code.tay();
        } else if tempos == 0 && !self.reads_words_by_x() {
            code.tay();
        }
    }

    /// A table's entry for the word that was just read.
    fn entry(&self, table: Label) -> Operand {
        let table = self.table(table);
        if self.reads_words_by_x() { table.x() } else { table.y() }
    }

    fn copy(&self, code: &mut Code, table: Label, variable: Ram) {
        code.lda(self.entry(table)).sta(self.seat.of(variable));
    }

    pub fn start_note(&self, writer: &mut Writer, shortcut: Option<Label>) {
        let Dictionary { notes, lengths, grid, .. } = &self.dictionary;
        self.read_word(writer);
        if *lengths == Lengths::ByWord {
            self.copy(&mut writer.code, words::LENGTHS, TIMER);
        }
        if notes.envelopes.notes_have_waveforms {
            self.copy(&mut writer.code, words::WAVEFORMS, WAVEFORM);
        }
        if grid.is_none() {
            self.start_envelope(writer, shortcut);
        }
        self.copy(&mut writer.code, words::PITCHES, PITCH);
        if let Some(grid) = grid {
            let code = writer.code.tya().and(imm(grid.width as u8 - 1));
            code.note("notes with the same low bits share an envelope").tay();
            self.start_envelope(writer, shortcut);
        }
        if *lengths == Lengths::ByColumn {
            self.copy(&mut writer.code, words::LENGTHS, TIMER);
        }
        if let Some(shortcut) = shortcut {
            writer.code.jmp(shortcut);
        }
        if self.library.turn == Turn::AtOnce {
            self.step_or_turn(writer);
        }
        if lengths.are_packed() {
            self.unpack_length(&mut writer.code);
        }
    }

    fn start_envelope(&self, writer: &mut Writer, shortcut: Option<Label>) {
        if shortcut.is_some() {
            writer.code.ldy(self.entry(words::ENVELOPES));
        } else if self.dictionary.lets_envelopes_go_on() {
            let goes_on = writer.fresh("song_goes_on");
            let code = writer.code.lda(self.entry(words::ENVELOPES));
            code.beq(goes_on).note("0 lets the envelope go on");
            code.sta(self.seat.of(CURSOR)).label(goes_on);
        } else {
            self.copy(&mut writer.code, words::ENVELOPES, CURSOR);
        }
    }

    fn step_or_turn(&self, writer: &mut Writer) {
        let [over, placed] = ["song_phrase_over", "song_placed"].map(|stem| writer.fresh(stem));
        writer.code.bcs(over).inc(self.seat.of(PLACE));
        writer.code.bcc(placed).note("always").label(over);
        self.next_phrase(writer);
        writer.code.label(placed);
    }

    fn unpack_length(&self, code: &mut Code) {
        let has_lost_pitch = self.dictionary.grid.is_some() || self.library.turn == Turn::AtOnce;
        if has_lost_pitch {
            code.lda(self.seat.of(PITCH));
        }
        if self.dictionary.lengths == Lengths::InPitchAndEnvelope {
            code.lsr(self.seat.of(CURSOR));
            code.note("this bit and the pitch's top bits choose the length").ror_a();
        } else {
            code.lsr_a().note("the pitch's top bits choose the length");
        }
        code.lsr_a().lsr_a().lsr_a().lsr_a().tay();
        code.lda(self.table(words::LENGTHS).y()).sta(self.seat.of(TIMER));
    }

    pub fn tables(&self, code: &mut Code) {
        let table_number = self.table_number(self.book);
        words::tables(code, &self.dictionary, table_number);
        code.comment(match self.library.turn {
            Turn::AtOnce => "Phrases: twice the number of each note, plus 1 for the last.",
            Turn::Later => "Phrases: the number of each note.",
        });
        for (number, page) in self.pages().iter().enumerate() {
            code.label(self.page_label(number));
            let mut place = 1;
            for phrase in &page.phrases {
                code.data(self.dictionary.spell(phrase)).note(format!("from place ${place:02X}"));
                place += phrase.len();
            }
        }
        order::table(code, self.dictionary.notes, self.seat, self.library, self.book, table_number);
    }
}
