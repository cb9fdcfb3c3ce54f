//! The code that starts a note: it reads a byte of the phrase, and copies that word of the dictionary to RAM.

use super::super::tables::Turn;
use super::dictionary::Lengths;
use super::words::{ENVELOPES, LENGTHS, PITCHES, TEMPOS, WAVEFORMS};
use super::{CURSOR, PITCH, PLACE, Player, SET, Served, TEMPO, TIMER, WAVEFORM, words};
use crate::asm::{Code, Label, Operand, imm};
use std::collections::BTreeMap;

const PHRASES: Label = Label::new("song_phrases");

/// From the page at each entry, the lowest entry of each stretch that has one page.
fn stretches(pages: &BTreeMap<u8, usize>) -> Vec<(u8, usize)> {
    let mut stretches: Vec<(u8, usize)> = pages.iter().map(|(entry, page)| (*entry, *page)).collect();
    stretches.dedup_by_key(|(_, page)| *page);
    stretches
}

impl Player<'_> {
    fn sets_of(&self, served: Served) -> Vec<usize> {
        match served {
            Served::InX => (0..self.tables.sets.len()).collect(),
            Served::Part(part) => self.tables.sets_of(part),
        }
    }

    pub(super) fn set_number(&self, served: Served) -> Operand {
        if self.set_bytes() > 1 { served.of(SET) } else { SET.into() }
    }

    /// Writes `body` for each table set, and runs the one that is in use.
    pub(super) fn in_each_set(&mut self, served: Served, body: &mut dyn FnMut(&mut Self, usize)) {
        let cases: Vec<(u8, usize)> = self.sets_of(served).into_iter().map(|set| (set as u8, set)).collect();
        self.choose(self.set_number(served), "which order list and notes?", &cases, body);
    }

    /// Whether a phrase's byte can go straight to X, which leaves Y free for the cursor.
    fn reads_words_by_x(&self, served: Served, set: usize) -> bool {
        let dictionary = &self.dictionaries[set];
        served != Served::InX
            && self.tables.turn == Turn::Later
            && dictionary.tempos().is_empty()
            && dictionary.grid.is_none()
    }

    /// Whether a new note can hand its cursor to [`sound`](Self::sound) in Y.
    pub(super) fn can_pass_cursor(&self, served: Served) -> bool {
        let suits = |set: usize| {
            let dictionary = &self.dictionaries[set];
            self.reads_words_by_x(served, set)
                && dictionary.lengths == Lengths::ByWord
                && !dictionary.lets_envelopes_go_on()
        };
        self.cells.always_store_cursor() && self.sets_of(served).into_iter().all(suits)
    }

    /// Starts the next note. It runs off its end or goes to `exit`, or with a `shortcut` goes there.
    pub(super) fn fetch(&mut self, served: Served, shortcut: Option<Label>, exit: Label) {
        self.code.comment("Start the next note.");
        self.in_each_set(served, &mut |player, set| {
            player.read_word(served, set);
            player.copy_word(served, set, shortcut);
            let unpacks_length = player.dictionaries[set].lengths.are_packed();
            match player.tables.turn {
                Turn::AtOnce => player.step_or_turn(served, set, (!unpacks_length).then_some(exit)),
                Turn::Never if player.tables.is_direct => player.step_entry(served, set),
                _ => {}
            }
            if unpacks_length {
                player.unpack_length(served, set);
            }
        });
    }

    fn page_label(&self, set: usize, page: usize) -> Label {
        PHRASES.nth(self.tables.sets[..set].iter().map(|set| set.pages.len()).sum::<usize>() + page)
    }

    /// Puts the next byte of the phrase in X or in A.
    fn read_phrase(&mut self, served: Served, set: usize) {
        self.code.ldy(served.of(PLACE));
        if self.tables.turn == Turn::Later {
            self.code.inc(served.of(PLACE));
        }
        let read = |player: &mut Self, pages: &BTreeMap<u8, usize>| {
            let key = player.entry(served);
            player.choose(key, "which page has this entry's phrase?", &stretches(pages), &mut |player, page| {
                let byte = (player.page_label(set, page) - 1).y();
                if player.reads_words_by_x(served, set) {
                    player.code.ldx(byte)
                } else {
                    player.code.lda(byte)
                };
            });
        };
        let pages = [0, 1].map(|part| self.orders.pages.get(&(set, part)).cloned().unwrap_or_default());
        if let Served::Part(part) = served {
            return read(self, &pages[part]);
        }
        let [left, right] = &pages;
        let both: BTreeMap<u8, usize> = left.iter().chain(right).map(|(entry, page)| (*entry, *page)).collect();
        let entry_tells = left.iter().all(|(entry, page)| both[entry] == *page);
        let channel_tells = pages.iter().all(|pages| stretches(pages).len() == 1) && stretches(&both).len() > 1;
        if entry_tells && !channel_tells {
            return read(self, &both);
        }
        let [other, chosen] = ["song_case", "song_chosen"].map(|stem| self.fresh(stem));
        self.code.txa().bne(other).note("each channel has its own phrases");
        read(self, left);
        self.code.jmp(chosen).label(other);
        read(self, right);
        self.code.label(chosen);
    }

    /// Puts the number of the next word in X or in Y. Under [`Turn::AtOnce`] the carry says that it ends its phrase.
    fn read_word(&mut self, served: Served, set: usize) {
        if self.tables.turn != Turn::Never {
            self.read_phrase(served, set);
        } else {
            let entry = self.entry(served);
            self.code.ldy(entry);
            if self.tables.is_direct {
                return;
            }
            let word = self.order_byte(set, 0);
            self.code.lda(word);
            self.step_entry(served, set);
        }
        let tempos = self.dictionaries[set].tempos().len();
        if tempos > 0 {
            let same_tempo = self.fresh("song_same_tempo");
            self.code.tay();
            if let Ok(first_without) = u8::try_from(tempos) {
                self.code.cpy(imm(first_without)).bcs(same_tempo);
            }
            self.code.lda(TEMPOS.nth(set).y()).sta(TEMPO).tya().label(same_tempo);
        }
        if self.tables.turn == Turn::AtOnce {
            self.code.lsr_a().note("the carry is set at the end of a phrase").tay();
        } else if tempos == 0 && !self.reads_words_by_x(served, set) {
            self.code.tay();
        }
    }

    /// Keeps the carry, except in a player that has no envelopes.
    fn copy_word(&mut self, served: Served, set: usize, shortcut: Option<Label>) {
        let dictionary = &self.dictionaries[set];
        let is_by_x = self.reads_words_by_x(served, set);
        let first_number = usize::from(self.tables.is_direct);
        let column = |table: Label| {
            let base = table.nth(set) - first_number;
            if is_by_x { base.x() } else { base.y() }
        };
        let start_envelope = |player: &mut Self| {
            if shortcut.is_some() {
                player.code.ldy(column(ENVELOPES));
                return;
            }
            player.code.lda(column(ENVELOPES));
            if player.cells.is_steady {
                return player.write_packed_cell(served);
            }
            let goes_on = player.fresh("song_goes_on");
            if dictionary.lets_envelopes_go_on() {
                player.code.beq(goes_on).note("0 lets the envelope go on");
            }
            player.code.sta(served.of(CURSOR)).label(goes_on);
        };

        if dictionary.lengths == Lengths::ByWord {
            self.code.lda(column(LENGTHS)).sta(served.of(TIMER));
        }
        if self.notes.envelopes.notes_have_waveforms {
            self.code.lda(column(WAVEFORMS)).sta(served.of(WAVEFORM));
        }
        if dictionary.grid.is_none() {
            start_envelope(self);
        }
        let [_, audf, _] = self.registers(served);
        self.code.lda(column(PITCHES)).sta(if self.cells.is_steady { audf } else { served.of(PITCH) });
        if let Some(grid) = &dictionary.grid {
            self.code.tya().and(imm(grid.width as u8 - 1)).note("notes with the same low bits share an envelope").tay();
            start_envelope(self);
        }
        if dictionary.lengths == Lengths::ByColumn {
            self.code.lda(column(LENGTHS)).sta(served.of(TIMER));
        }
        if let Some(shortcut) = shortcut {
            self.code.jmp(shortcut);
        }
    }

    /// Moves on in the phrase, or to the next one if the carry is set. It may go to `exit`.
    fn step_or_turn(&mut self, served: Served, set: usize, exit: Option<Label>) {
        let [over, placed] = ["song_phrase_over", "song_placed"].map(|stem| self.fresh(stem));
        if !self.fetches_compactly() {
            self.code.bcs(over);
        }
        self.code.inc(served.of(PLACE)).bcc(exit.unwrap_or(placed)).label(over);
        self.next_phrase(served, set);
        self.code.label(placed);
    }

    fn unpack_length(&mut self, served: Served, set: usize) {
        if self.dictionaries[set].grid.is_some() || self.tables.turn == Turn::AtOnce {
            self.code.lda(served.of(PITCH));
        }
        if self.dictionaries[set].lengths == Lengths::InPitchAndEnvelope {
            self.code.lsr(served.of(CURSOR)).note("this bit and the pitch's top bits choose the length").ror_a();
        } else {
            self.code.lsr_a().note("the pitch's top bits choose the length");
        }
        self.code.lsr_a().lsr_a().lsr_a().lsr_a().tay();
        self.code.lda(LENGTHS.nth(set).y()).sta(served.of(TIMER));
    }

    /// The dictionaries and the phrases.
    pub(super) fn note_tables(&self, code: &mut Code) {
        for (number, (set, dictionary)) in self.tables.sets.iter().zip(self.dictionaries).enumerate() {
            words::tables(code, dictionary, number);
            match self.tables.turn {
                Turn::AtOnce => code.comment("Phrases: twice the number of each note, plus 1 for the last."),
                Turn::Later => code.comment("Phrases: the number of each note."),
                Turn::Never => continue,
            };
            for (page, phrases) in set.pages.iter().enumerate() {
                code.label(self.page_label(number, page));
                let mut place = 1;
                for phrase in phrases {
                    code.data(dictionary.spell(phrase)).note(format!("from place ${place:02X}"));
                    place += phrase.len();
                }
            }
        }
    }
}
