//! A listing under construction.

use super::{Byte, Label, Mnemonic, Name, Operand};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// The text of a comment. It may come from the user: the printers keep it a comment.
type Text = Cow<'static, str>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Label(Name),
    Comment(Text),
    Instruction { mnemonic: Mnemonic, operand: Operand, note: Text },
    Data { bytes: Vec<Byte>, note: Text },
}

impl Item {
    pub fn size(&self) -> usize {
        match self {
            Item::Label(_) | Item::Comment(_) => 0,
            Item::Instruction { mnemonic, operand, .. } => operand.opcode(*mnemonic).mode.size(),
            Item::Data { bytes, .. } => bytes.len(),
        }
    }

    fn instruction(mnemonic: Mnemonic, operand: Operand) -> Item {
        Item::Instruction { mnemonic, operand, note: Text::default() }
    }
}

/// Instructions, data, labels and comments, in ROM order. Methods chain: `code.lda(imm(0)).sta(AUDV.x())`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub items: Vec<Item>,
}

macro_rules! emitters {
    (with operand: $($with:ident $with_mnemonic:ident)*; alone: $($alone:ident $alone_mnemonic:ident)*) => {
        impl Code {
            $(pub fn $with(&mut self, operand: impl Into<Operand>) -> &mut Code {
                self.emit(Mnemonic::$with_mnemonic, operand.into())
            })*
            $(pub fn $alone(&mut self) -> &mut Code {
                self.emit(Mnemonic::$alone_mnemonic, Operand::None)
            })*
        }
    };
}

emitters! {
    with operand:
        ora Ora and And eor Eor adc Adc sbc Sbc cmp Cmp cpx Cpx cpy Cpy bit Bit
        lda Lda ldx Ldx ldy Ldy sta Sta stx Stx sty Sty inc Inc dec Dec asl Asl lsr Lsr rol Rol ror Ror
        bpl Bpl bmi Bmi bvc Bvc bvs Bvs bcc Bcc bcs Bcs bne Bne beq Beq jmp Jmp jsr Jsr;
    alone:
        asl_a Asl lsr_a Lsr rol_a Rol ror_a Ror rts Rts pha Pha pla Pla nop Nop
        tax Tax txa Txa tay Tay tya Tya txs Txs inx Inx dex Dex iny Iny dey Dey clc Clc sec Sec clv Clv cld Cld
}

impl Code {
    pub fn new() -> Code {
        Code::default()
    }

    fn push(&mut self, item: Item) -> &mut Code {
        self.items.push(item);
        self
    }

    pub fn emit(&mut self, mnemonic: Mnemonic, operand: Operand) -> &mut Code {
        self.push(Item::instruction(mnemonic, operand))
    }

    pub fn label(&mut self, label: Label) -> &mut Code {
        self.push(Item::Label(label.name))
    }

    /// A comment on a line of its own.
    pub fn comment(&mut self, text: impl Into<Text>) -> &mut Code {
        self.push(Item::Comment(text.into()))
    }

    /// A comment that opens a routine, after an empty line.
    pub fn heading(&mut self, text: impl Into<Text>) -> &mut Code {
        self.comment("").comment(text)
    }

    /// A comment beside the last instruction or data.
    pub fn note(&mut self, text: impl Into<Text>) -> &mut Code {
        if let Some(Item::Instruction { note, .. } | Item::Data { note, .. }) = self.items.last_mut() {
            *note = text.into();
        }
        self
    }

    pub fn data<B: Into<Byte>>(&mut self, bytes: impl IntoIterator<Item = B>) -> &mut Code {
        self.push(Item::Data { bytes: bytes.into_iter().map(Into::into).collect(), note: Text::default() })
    }

    pub fn low_bytes(&mut self, labels: &[Label]) -> &mut Code {
        self.data(labels.iter().map(|label| label.low()))
    }

    pub fn high_bytes(&mut self, labels: &[Label]) -> &mut Code {
        self.data(labels.iter().map(|label| label.high()))
    }

    pub fn append(&mut self, more: &Code) -> &mut Code {
        self.items.extend_from_slice(&more.items);
        self
    }

    /// Its bytes, with each branch counted as short.
    pub fn size(&self) -> usize {
        self.items.iter().map(Item::size).sum()
    }

    /// Each label's distance from the start.
    pub fn offsets(&self) -> HashMap<Name, usize> {
        let mut offsets = HashMap::new();
        let mut offset = 0;
        for item in &self.items {
            if let Item::Label(name) = item {
                assert!(offsets.insert(*name, offset).is_none(), "{name:?} is defined twice");
            }
            offset += item.size();
        }
        offsets
    }

    /// The labels that some instruction or data refers to.
    pub fn used_labels(&self) -> HashSet<Name> {
        let in_byte = |byte: &Byte| match *byte {
            Byte::Low(label) | Byte::High(label) | Byte::HighIn { label, .. } => vec![label],
            Byte::Distance { from, to } => vec![from, to],
            Byte::Known(_) | Byte::Extern { .. } => Vec::new(),
        };
        let labels = self.items.iter().flat_map(|item| match item {
            Item::Data { bytes, .. } => bytes.iter().flat_map(in_byte).collect(),
            Item::Instruction { operand: Operand::Immediate(byte), .. } => in_byte(byte),
            Item::Instruction {
                operand: Operand::Rom(label) | Operand::RomX(label) | Operand::RomY(label), ..
            } => vec![*label],
            _ => Vec::new(),
        });
        labels.map(|label| label.name).collect()
    }

    /// Drops each `jmp` to the next instruction, and turns each branch that cannot reach its target into
    /// the opposite branch over a `jmp`. Call it once, on the whole listing.
    pub fn settle(&mut self) {
        self.drop_jumps_to_next();
        let mut far_branches = 0;
        while self.lengthen_branches(&mut far_branches) {}
    }

    fn drop_jumps_to_next(&mut self) {
        let mut labels_here = Vec::new();
        self.items.reverse();
        self.items.retain(|item| match item {
            Item::Label(name) => {
                labels_here.push(Operand::Rom(Label { name: *name, offset: 0 }));
                true
            }
            Item::Comment(_) => true,
            Item::Instruction { mnemonic: Mnemonic::Jmp, operand, .. } if labels_here.contains(operand) => false,
            _ => {
                labels_here.clear();
                true
            }
        });
        self.items.reverse();
    }

    fn lengthen_branches(&mut self, far_branches: &mut usize) -> bool {
        let offsets = self.offsets();
        let before = *far_branches;
        let mut end = 0;
        for item in std::mem::take(&mut self.items) {
            end += item.size() as i32;
            if let Item::Instruction { mnemonic, operand: Operand::Rom(target), ref note } = item
                && let Some(opposite) = mnemonic.opposite()
                && let Some(offset) = offsets.get(&target.name)
                && i8::try_from(*offset as i32 + target.offset - end).is_err()
            {
                let near = Label::new("near").nth(*far_branches);
                *far_branches += 1;
                self.emit(opposite, near.into()).jmp(target).note(note.clone()).label(near);
            } else {
                self.items.push(item);
            }
        }
        *far_branches > before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAR: Label = Label::new("far");

    fn branch_over(bytes: usize) -> usize {
        let mut code = Code::new();
        code.beq(FAR).data(vec![0; bytes]).label(FAR).settle();
        code.size() - bytes
    }

    #[test]
    fn a_branch_grows_only_when_it_cannot_reach() {
        assert_eq!((branch_over(127), branch_over(128)), (2, 5));
    }

    #[test]
    fn a_jump_to_the_next_instruction_is_dropped() {
        let mut code = Code::new();
        code.jmp(FAR).nop().jmp(FAR).comment("between").label(FAR).rts().settle();
        assert_eq!(code.size(), 5);
    }
}
