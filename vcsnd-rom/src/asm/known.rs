//! What the registers and the flags are known to hold between two instructions.
//!
//! It takes each byte of RAM to go by one name throughout a listing, and to change only when the listing writes it.

use super::{Mnemonic, Operand, Ram, imm};

/// A part of the 6502 that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    A,
    X,
    Y,
    /// The N and Z flags, which describe the value that last set them.
    Flags,
}

impl Holder {
    const ALL: [Holder; 4] = [Holder::A, Holder::X, Holder::Y, Holder::Flags];

    /// The register that `mnemonic` loads from its operand or from another register.
    pub fn loaded_by(mnemonic: Mnemonic) -> Option<Holder> {
        match mnemonic {
            Mnemonic::Lda | Mnemonic::Txa | Mnemonic::Tya => Some(Holder::A),
            Mnemonic::Ldx | Mnemonic::Tax => Some(Holder::X),
            Mnemonic::Ldy | Mnemonic::Tay => Some(Holder::Y),
            _ => None,
        }
    }
}

/// A byte, described by where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// What a load of this operand would give.
    Of(Operand),
    /// That, shifted right by so many bits.
    Shifted(Operand, u32),
    /// Whatever this register holds.
    In(Holder),
    /// The register less the operand, as a comparison leaves it in the flags.
    Difference(Holder, Operand),
}

impl Content {
    /// What a load or a transfer reads.
    pub fn read_by(mnemonic: Mnemonic, operand: Operand) -> Content {
        match mnemonic {
            Mnemonic::Tax | Mnemonic::Tay => Content::In(Holder::A),
            Mnemonic::Txa => Content::In(Holder::X),
            Mnemonic::Tya => Content::In(Holder::Y),
            _ => Content::Of(operand),
        }
    }

    fn operand(self) -> Option<Operand> {
        match self {
            Content::Of(operand) | Content::Shifted(operand, _) | Content::Difference(_, operand) => Some(operand),
            Content::In(_) => None,
        }
    }

    fn depends_on(self, register: Holder) -> bool {
        let index = match self.operand() {
            Some(Operand::RamX(_) | Operand::RomX(_) | Operand::XPointer(_)) => Some(Holder::X),
            Some(Operand::RamY(_) | Operand::RomY(_) | Operand::PointerY(_)) => Some(Holder::Y),
            _ => None,
        };
        index == Some(register) || matches!(self, Content::In(own) | Content::Difference(own, _) if own == register)
    }
}

/// What is certain at one place in a listing. By default, nothing is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Known {
    facts: Vec<(Holder, Content)>,
    pub carry: Option<bool>,
    /// Whether X is 0 or 1, so that a write to `pair,x` leaves all other variables alone. Only an engine can tell.
    pub has_channel_in_x: bool,
}

impl Known {
    pub fn holds(&self, holder: Holder, content: Content) -> bool {
        let has = |holder, content| self.facts.contains(&(holder, content));
        match content {
            Content::In(other) => {
                other == holder
                    || has(holder, content)
                    || self.contents(other).any(|shared| shared == Content::In(holder) || has(holder, shared))
            }
            _ => has(holder, content),
        }
    }

    pub fn contents(&self, holder: Holder) -> impl Iterator<Item = Content> {
        self.facts.iter().filter(move |(other, _)| *other == holder).map(|(_, content)| *content)
    }

    /// Forgets every byte that a write to `place` may change.
    pub fn forget(&mut self, place: Operand) {
        let is_pair = |first: Ram, byte: Ram| [first, first + 1].contains(&byte);
        let may_change = |read: Operand| match (read, place) {
            (Operand::Immediate(_) | Operand::Rom(_) | Operand::RomX(_) | Operand::RomY(_), _) => false,
            (Operand::Ram(_), Operand::Ram(_)) | (Operand::RamX(_), Operand::RamX(_)) => read == place,
            (Operand::Ram(byte), Operand::RamX(first)) | (Operand::RamX(first), Operand::Ram(byte)) => {
                !self.has_channel_in_x || is_pair(first, byte)
            }
            _ => true,
        };
        self.facts.retain(|(_, content)| !content.operand().is_some_and(may_change));
    }

    /// Keeps only what also holds on another way to the same place.
    pub(super) fn meet(&mut self, other: &Known) {
        self.facts.retain(|fact| other.facts.contains(fact));
        self.carry = self.carry.filter(|_| self.carry == other.carry);
        self.has_channel_in_x &= other.has_channel_in_x;
    }

    /// Steps over an instruction. A branch counts as not taken.
    pub(super) fn run(&mut self, mnemonic: Mnemonic, operand: Operand) {
        use Mnemonic::*;
        if matches!(mnemonic, Adc | Sbc | Cmp | Cpx | Cpy | Asl | Lsr | Rol | Ror) {
            self.carry = None;
        }
        match mnemonic {
            Lda | Ldx | Ldy | Tax | Tay | Txa | Tya => {
                let register = Holder::loaded_by(mnemonic).expect("it is a load");
                self.load(register, Content::read_by(mnemonic, operand));
            }
            Sta => self.store(Holder::A, operand),
            Stx => self.store(Holder::X, operand),
            Sty => self.store(Holder::Y, operand),
            Lsr if operand == Operand::None => {
                let shifted = self.contents(Holder::A).filter_map(|content| match content {
                    Content::Of(source) => Some(Content::Shifted(source, 1)),
                    Content::Shifted(source, bits) => Some(Content::Shifted(source, bits + 1)),
                    _ => None,
                });
                self.overwrite(Holder::A, shifted.collect());
            }
            Asl | Lsr | Rol | Ror | Inc | Dec if operand != Operand::None => {
                self.forget(operand);
                self.set_flags(Some(Content::Of(operand)));
            }
            Ora | And | Eor | Adc | Sbc | Asl | Lsr | Rol | Ror | Inc | Dec | Pla => {
                self.overwrite(Holder::A, Vec::new())
            }
            Inx | Dex => self.overwrite(Holder::X, Vec::new()),
            Iny | Dey => self.overwrite(Holder::Y, Vec::new()),
            Cmp => self.set_flags(Some(Content::Difference(Holder::A, operand))),
            Cpx => self.set_flags(Some(Content::Difference(Holder::X, operand))),
            Cpy => self.set_flags(Some(Content::Difference(Holder::Y, operand))),
            Bit => self.set_flags(None),
            Clc | Bcs => self.carry = Some(false),
            Sec | Bcc => self.carry = Some(true),
            Bne => self.learn_of_zero(),
            Jsr => *self = Known::default(),
            Beq | Bpl | Bmi | Bvc | Bvs | Jmp | Rts | Pha | Nop | Txs | Clv | Cld => {}
        }
    }

    fn learn(&mut self, holder: Holder, content: Content) {
        if !self.facts.contains(&(holder, content)) {
            self.facts.push((holder, content));
        }
    }

    fn set_flags(&mut self, content: Option<Content>) {
        self.facts.retain(|(holder, _)| *holder != Holder::Flags);
        self.facts.extend(content.map(|content| (Holder::Flags, content)));
    }

    /// Gives `register` a new value, which also sets the flags. Each of `contents` describes it.
    fn overwrite(&mut self, register: Holder, contents: Vec<Content>) {
        self.facts.retain(|(holder, content)| *holder != register && !content.depends_on(register));
        self.has_channel_in_x &= register != Holder::X;
        self.set_flags(Some(Content::In(register)));
        for content in contents.into_iter().filter(|content| !content.depends_on(register)) {
            self.learn(register, content);
            self.learn(Holder::Flags, content);
        }
    }

    fn load(&mut self, register: Holder, source: Content) {
        let mut contents = vec![source];
        if let Content::In(other) = source {
            contents.extend(self.contents(other));
        }
        self.overwrite(register, contents);
    }

    fn store(&mut self, register: Holder, place: Operand) {
        let holders = Holder::ALL.map(|holder| self.holds(holder, Content::In(register)).then_some(holder));
        self.forget(place);
        for holder in holders.into_iter().flatten() {
            self.learn(holder, Content::Of(place));
        }
    }

    /// The Z flag has proved to be set.
    fn learn_of_zero(&mut self) {
        let compared = self.contents(Holder::Flags).find_map(|content| match content {
            Content::Difference(register, operand) => Some((register, operand)),
            _ => None,
        });
        if let Some((register, operand)) = compared {
            self.carry = Some(true);
            self.learn(register, Content::Of(operand));
        }
        for register in [Holder::A, Holder::X, Holder::Y] {
            if self.holds(Holder::Flags, Content::In(register)) {
                self.learn(register, Content::Of(imm(0)));
            }
        }
    }
}
