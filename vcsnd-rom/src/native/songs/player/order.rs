//! Order lists, and the code that steps through one.

use super::super::tables::{Jumps, OrderList, Turn};
use super::{PLACE, Player, Served};
use crate::asm::{Code, Label, Operand, imm};

const ORDER: Label = Label::new("song_order");
/// In a list: the next bytes say where to go on.
const JUMP: u8 = 0;

impl<'a> Player<'a> {
    fn list(&self, set: usize) -> &'a OrderList {
        &self.orders.lists[self.orders.list_number(set)]
    }

    /// The byte that is `distance` below entry Y.
    pub(super) fn order_byte(&self, set: usize, distance: usize) -> Operand {
        (ORDER.nth(self.orders.list_number(set)) - 1 - distance).y()
    }

    /// After the last note of a song that ends, this reads up to four bytes of the table before, and nothing uses them.
    pub(super) fn next_phrase(&mut self, served: Served, set: usize) {
        let entry = self.entry(served);
        let [here, target_entry, target_place, target_set] =
            [0, 1, 2, 3].map(|distance| self.order_byte(set, distance));
        self.code.ldy(entry);
        if self.list(set).jumps == Jumps::InCode {
            self.step_entry(served, set);
            self.code.lda(here);
        } else {
            let (found, set_number) = (self.fresh("song_found"), self.set_number(served));
            self.code.dey().sty(entry).lda(here).bne(found).note("0 is a jump");
            self.code.lda(target_entry).sta(entry);
            if self.list(set).jumps == Jumps::AcrossSets {
                self.code.lda(target_set).sta(set_number);
            }
            self.code.lda(target_place).label(found);
        }
        self.code.sta(served.of(PLACE)).note("where the next phrase starts");
    }

    /// Stores the entry that follows entry Y, and leaves it in Y. Keeps A.
    pub(super) fn step_entry(&mut self, served: Served, set: usize) {
        let stepped = self.fresh("song_stepped");
        let lines = self.list(set).lines.iter();
        let is_served =
            |part: Option<usize>| part.is_none_or(|part| [Served::InX, Served::Part(part)].contains(&served));
        let jumps =
            lines.filter(|line| is_served(line.part)).filter_map(|line| Some((line.last_entry(), line.jump?.entry)));
        // `dey` tests for the end of the lowest line by itself.
        let (lowest, others): (Vec<_>, Vec<_>) = jumps.partition(|(last, _)| *last == 1);
        for (last, target) in others {
            let goes_on = self.fresh("song_in_order");
            self.code.cpy(imm(last)).bne(goes_on);
            match target {
                0 => self.code.ldy(imm(0)).beq(stepped).note("the song ends"),
                _ => self.code.ldy(imm(target.wrapping_add(1))).note("the track loops"),
            };
            self.code.label(goes_on);
        }
        self.code.dey();
        if let [(_, target @ 1..)] = lowest[..] {
            self.code.bne(stepped).ldy(imm(target)).note("the track loops");
        }
        let entry = self.entry(served);
        self.code.label(stepped).sty(entry);
    }

    pub(super) fn order_lists(&self, code: &mut Code) {
        if self.tables.is_direct {
            return;
        }
        let is_plain = self.tables.turn == Turn::Never;
        let what = if is_plain { "the number of each note" } else { "the place of each phrase" };
        for (number, list) in self.orders.lists.iter().enumerate() {
            code.comment(format!("The order list: {what}. Each line is played from its end to its start."));
            code.label(ORDER.nth(number));
            for line in list.lines.iter().rev() {
                let mut bytes = line.places.clone();
                if is_plain {
                    bytes = self.dictionaries[number].spell(&bytes.into_iter().map(usize::from).collect::<Vec<_>>());
                }
                if let Some(target) = line.jump {
                    bytes.extend(&[JUMP, target.entry, target.place, target.set][..list.jumps.bytes()]);
                }
                let channels =
                    line.part.map_or("both channels".into(), |part| format!("channel {}", self.channels[part]));
                code.data(bytes.into_iter().rev()).note(format!("{}, {channels}", self.notes.melodies[line.song].name));
            }
        }
    }
}
