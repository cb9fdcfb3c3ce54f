//! Leaves out the instructions that would change nothing, so that an engine can be written plainly.

use super::{Code, Content, Holder, Item, Known, Label, Mnemonic, Name, Operand, Tracker};
use std::collections::HashSet;

impl Code {
    /// Drops each load, transfer, `clc` and `sec` whose result is there already, and turns a load of what another
    /// register holds into a transfer. No way through the code gets longer.
    ///
    /// `entries` are the labels that other code jumps to, or at which a stopwatch starts. A label needs no mention if
    /// no branch or `jmp` of this listing leads to it, or if the listing takes its address.
    pub fn optimize(&mut self, entries: &[Label]) {
        let (jumps, others): (Vec<Item>, Vec<Item>) = self.items.iter().cloned().partition(is_jump);
        let [jumped_to, addressed]: [HashSet<Name>; 2] = [jumps, others].map(|items| Code { items }.used_labels());
        let is_entry = |name: &Name| {
            !jumped_to.contains(name) || addressed.contains(name) || entries.iter().any(|entry| entry.name == *name)
        };
        (*self, ()) = Tracker::write(|code, tracker| {
            for (position, item) in self.items.iter().enumerate() {
                let mut item = item.clone();
                match &mut item {
                    Item::Label(name) if is_entry(name) => tracker.add_entry(Label { name: *name, offset: 0 }),
                    Item::Instruction { mnemonic, operand, .. } => {
                        let are_flags_read = may_read_flags(&self.items[position + 1..]);
                        match cheapest(tracker.known(code), *mnemonic, *operand, are_flags_read) {
                            Some(instruction) => (*mnemonic, *operand) = instruction,
                            None => continue,
                        }
                    }
                    _ => {}
                }
                code.items.push(item);
            }
        });
    }
}

fn is_jump(item: &Item) -> bool {
    matches!(item, Item::Instruction { mnemonic, .. } if *mnemonic == Mnemonic::Jmp || mnemonic.opposite().is_some())
}

/// Whether the N and Z flags may be read by `following`, or by whatever it leads to, before they are set again.
fn may_read_flags(following: &[Item]) -> bool {
    use Mnemonic::*;
    let verdict = following.iter().find_map(|item| match item {
        Item::Label(_) | Item::Comment(_) => None,
        Item::Instruction { mnemonic: Sta | Stx | Sty | Clc | Sec | Clv | Cld | Pha | Nop | Txs, .. } => None,
        Item::Instruction { mnemonic: Jsr | Rts, .. } | Item::Data { .. } => Some(true),
        Item::Instruction { .. } => Some(is_jump(item)),
    });
    verdict.unwrap_or(true)
}

/// The cheapest instruction that does the work of this one, or `None` if there is no work to do.
fn cheapest(known: &Known, mnemonic: Mnemonic, operand: Operand, are_flags_read: bool) -> Option<(Mnemonic, Operand)> {
    let Some(register) = Holder::loaded_by(mnemonic) else {
        let is_done = matches!((mnemonic, known.carry), (Mnemonic::Clc, Some(false)) | (Mnemonic::Sec, Some(true)));
        return (!is_done).then_some((mnemonic, operand));
    };
    let content = Content::read_by(mnemonic, operand);
    if known.holds(register, content) && (!are_flags_read || known.holds(Holder::Flags, Content::In(register))) {
        return None;
    }
    // A stopwatch may not know the other register, and has to see that a branch after a constant is always taken.
    let is_constant_tested = are_flags_read && matches!(operand, Operand::Immediate(_));
    let transfers = [
        (Mnemonic::Tya, Holder::Y),
        (Mnemonic::Txa, Holder::X),
        (Mnemonic::Tax, Holder::A),
        (Mnemonic::Tay, Holder::A),
    ];
    let transfer = transfers.into_iter().find(|(transfer, source)| {
        !is_constant_tested && Holder::loaded_by(*transfer) == Some(register) && known.holds(*source, content)
    });
    Some(transfer.map_or((mnemonic, operand), |(transfer, _)| (transfer, Operand::None)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asm::{Ram, imm};

    const P: Ram = Ram::new("p");
    const Q: Ram = Ram::new("q");
    const THERE: Label = Label::new("there");

    /// The bytes that the pass saves.
    fn saving(entries: &[Label], write: fn(&mut Code) -> &mut Code) -> usize {
        let mut code = Code::new();
        let before = write(&mut code).size();
        code.optimize(entries);
        before - code.size()
    }

    #[test]
    fn a_load_goes_only_if_neither_the_register_nor_a_flag_that_is_read_would_change() {
        assert_eq!(saving(&[], |code| code.sta(P).lda(P).ldy(Q).rts()), 2);
        assert_eq!(saving(&[], |code| code.eor(Q).sta(P).lda(P).beq(THERE)), 2);
        assert_eq!(saving(&[], |code| code.sta(P).ldy(Q).lda(P).beq(THERE)), 0);
        assert_eq!(saving(&[], |code| code.sta(P).inc(P).lda(P).ldy(Q)), 0);
    }

    #[test]
    fn an_index_may_reach_any_variable() {
        assert_eq!(saving(&[], |code| code.lda(P).sty(Q.x()).lda(P).tay()), 0);
        assert_eq!(saving(&[], |code| code.lda(P.x()).sty(Q.x()).lda(P.x()).tay()), 2);
        assert_eq!(saving(&[], |code| code.lda(P.x()).dex().lda(P.x()).tay()), 0);
        assert_eq!(saving(&[], |code| code.lda(P.pointer_y()).inc(P + 1).lda(P.pointer_y()).tax()), 0);
    }

    #[test]
    fn a_load_of_what_another_register_holds_becomes_a_transfer() {
        assert_eq!(saving(&[], |code| code.ldy(P).lda(P).rts()), 1);
    }

    #[test]
    fn a_branch_tells_the_carry_on_both_its_ways() {
        let write: fn(&mut Code) -> &mut Code = |code| code.bcc(THERE).sec().rts().label(THERE).clc().rts();
        assert_eq!((saving(&[], write), saving(&[THERE], write)), (2, 1));
    }

    #[test]
    fn a_loop_keeps_only_what_its_way_back_keeps() {
        assert_eq!(saving(&[], |code| code.clc().label(THERE).clc().dex().bpl(THERE)), 1);
        assert_eq!(saving(&[], |code| code.clc().label(THERE).clc().adc(imm(1)).dex().bpl(THERE)), 0);
    }

    #[test]
    fn nothing_is_known_after_a_call_or_where_a_table_leads() {
        assert_eq!(saving(&[], |code| code.clc().jsr(THERE).clc().label(THERE).clc().rts()), 0);
        assert_eq!(saving(&[], |code| code.bcc(THERE).rts().label(THERE).clc().rts().low_bytes(&[THERE])), 0);
    }
}
