//! One 6502 instruction, on values that may be unknown.

use super::{Machine, Placement, Stopwatch};
use crate::asm::{Mnemonic, Mode, Opcode};
use vcsnd_core::Cycles;

type Flag = fn(&mut Machine) -> &mut Option<bool>;

pub(super) enum Outcome {
    Ran,
    /// An `RTS` with nothing on the stack.
    Returned,
    /// Nothing was done: a branch needs this flag.
    Undecided(Flag),
}

fn branch_condition(mnemonic: Mnemonic) -> (Flag, bool) {
    match mnemonic {
        Mnemonic::Bpl | Mnemonic::Bmi => (|machine| &mut machine.negative, mnemonic == Mnemonic::Bmi),
        Mnemonic::Bvc | Mnemonic::Bvs => (|machine| &mut machine.overflow, mnemonic == Mnemonic::Bvs),
        Mnemonic::Bcc | Mnemonic::Bcs => (|machine| &mut machine.carry, mnemonic == Mnemonic::Bcs),
        _ => (|machine| &mut machine.zero, mnemonic == Mnemonic::Beq),
    }
}

fn word(low: Option<u8>, high: Option<u8>) -> Option<u16> {
    Some(u16::from_le_bytes([low?, high?]))
}

impl Machine {
    fn pointer(&self, address: Option<u8>) -> Option<u16> {
        word(self.read(address?), self.read(address?.wrapping_add(1)))
    }

    fn store(&mut self, address: Option<u16>, value: Option<u8>) {
        match address {
            Some(address) => self.write(address as u8, value),
            None => self.forget_ram(),
        }
    }

    fn add(&mut self, value: Option<u8>) {
        let known = self.a.zip(value).zip(self.carry);
        let sum = known.map(|((a, value), carry)| a.carrying_add(value, carry));
        self.overflow = known.zip(sum).map(|(((a, value), _), (sum, _))| (a ^ sum) & (value ^ sum) >= 0x80);
        self.carry = sum.map(|(_, carry)| carry);
        self.a = self.set_sign_and_zero(sum.map(|(sum, _)| sum));
    }

    fn combine(&mut self, value: Option<u8>, operation: fn(u8, u8) -> u8) {
        self.a = self.set_sign_and_zero(self.a.zip(value).map(|(a, value)| operation(a, value)));
    }

    fn compare(&mut self, left: Option<u8>, right: Option<u8>) {
        let known = left.zip(right);
        self.carry = known.map(|(left, right)| left >= right);
        self.set_sign_and_zero(known.map(|(left, right)| left.wrapping_sub(right)));
    }

    fn count(&mut self, value: Option<u8>, by: i8) -> Option<u8> {
        self.set_sign_and_zero(value.map(|value| value.wrapping_add_signed(by)))
    }

    fn shift(&mut self, mnemonic: Mnemonic, value: Option<u8>) -> Option<u8> {
        let entering = if matches!(mnemonic, Mnemonic::Rol | Mnemonic::Ror) { self.carry } else { Some(false) };
        let known = value.zip(entering.map(u8::from));
        if matches!(mnemonic, Mnemonic::Asl | Mnemonic::Rol) {
            self.carry = value.map(|value| value >= 0x80);
            return self.set_sign_and_zero(known.map(|(value, bit)| value << 1 | bit));
        }
        self.carry = value.map(|value| value & 1 == 1);
        let result = self.set_sign_and_zero(known.map(|(value, bit)| value >> 1 | bit << 7));
        self.negative = entering;
        result
    }
}

impl Stopwatch<'_> {
    fn rom(&self, address: u16) -> Option<u8> {
        // The 6507 has 13 address lines.
        let offset = usize::from(address.wrapping_sub(self.image.origin) & 0x1FFF);
        let is_patched = self.doubts_patches && self.image.patches.iter().any(|patch| patch.offset == offset);
        self.image.bytes.get(offset).copied().filter(|_| !is_patched)
    }

    fn load(&self, machine: &Machine, address: Option<u16>) -> Option<u8> {
        match u8::try_from(address?) {
            Ok(address) => machine.read(address),
            Err(_) => self.rom(address?),
        }
    }

    /// The sum, and whether reading there may take a cycle more.
    fn indexed(&self, base: Option<u16>, index: Option<u8>) -> (Option<u16>, bool) {
        let may_cross = match (base, self.placement) {
            (Some(..=0xFF), _) => false,
            (Some(base), Placement::Fixed) => (base as u8).checked_add(index.unwrap_or(u8::MAX)).is_none(),
            _ => index != Some(0),
        };
        (base.zip(index).map(|(base, index)| base.wrapping_add(index.into())), may_cross)
    }

    fn operand_address(&self, machine: &Machine, mode: Mode) -> (Option<u16>, bool) {
        let first = machine.pc.wrapping_add(1);
        let byte = || self.rom(first);
        let absolute = || word(byte(), self.rom(first.wrapping_add(1)));
        let on_page_zero = |index: Option<u8>| Some(byte()?.wrapping_add(index?));
        let address = match mode {
            Mode::Implied => None,
            Mode::Immediate | Mode::Relative => Some(first),
            Mode::ZeroPage => byte().map(u16::from),
            Mode::ZeroPageX => on_page_zero(machine.x).map(u16::from),
            Mode::ZeroPageY => on_page_zero(machine.y).map(u16::from),
            Mode::Absolute => absolute(),
            Mode::Indirect => machine.pointer(byte()),
            Mode::IndirectX => machine.pointer(on_page_zero(machine.x)),
            Mode::AbsoluteX => return self.indexed(absolute(), machine.x),
            Mode::AbsoluteY => return self.indexed(absolute(), machine.y),
            Mode::IndirectY => return self.indexed(machine.pointer(byte()), machine.y),
        };
        (address, false)
    }

    /// The addresses of the next instruction's own bytes, and the address of its operand if that is known.
    pub fn addresses_used(&self, machine: &Machine) -> impl Iterator<Item = u16> + use<> {
        let (at, opcode) = (machine.pc, self.rom(machine.pc).and_then(Opcode::decode));
        let reader = opcode.filter(|opcode| !matches!(opcode.mnemonic, Mnemonic::Jmp | Mnemonic::Jsr));
        let operand = reader.and_then(|opcode| self.operand_address(machine, opcode.mode).0);
        let size = opcode.map_or(0, |opcode| opcode.mode.size() as u16);
        (0..size).map(move |byte| at.wrapping_add(byte)).chain(operand)
    }

    pub(super) fn execute(&self, machine: &mut Machine, cycles: &mut Cycles) -> Outcome {
        use Mnemonic::*;
        let at = machine.pc;
        let Some(Opcode { mnemonic, mode, cycles: base_cycles, .. }) = self.rom(at).and_then(Opcode::decode) else {
            panic!("no instruction at ${at:04X}");
        };
        let (address, may_cross) = self.operand_address(machine, mode);
        let value = if mode == Mode::Implied { machine.a } else { self.load(machine, address) };
        let jump = |target: Option<u16>| target.unwrap_or_else(|| panic!("the jump at ${at:04X} has no known target"));
        let mut next = at.wrapping_add(mode.size() as u16);
        let mut extra = u8::from(may_cross && mnemonic != Sta);
        let mut outcome = Outcome::Ran;
        match mnemonic {
            Bpl | Bmi | Bvc | Bvs | Bcc | Bcs | Bne | Beq => {
                let (flag, wanted) = branch_condition(mnemonic);
                let Some(is_set) = *flag(machine) else {
                    return Outcome::Undecided(flag);
                };
                if is_set == wanted {
                    let target = jump(value.map(|distance| next.wrapping_add(distance as i8 as u16)));
                    extra = 1 + u8::from(self.placement == Placement::Anywhere || target >> 8 != next >> 8);
                    next = target;
                }
            }
            Jmp => next = jump(address),
            Jsr => {
                machine.stack.extend(next.wrapping_sub(1).to_be_bytes().map(Some));
                next = jump(address);
            }
            Rts if machine.stack.is_empty() => outcome = Outcome::Returned,
            Rts => next = jump(word(machine.stack.pop().flatten(), machine.stack.pop().flatten())).wrapping_add(1),
            Pha => machine.stack.push(machine.a),
            Pla => {
                let pulled = machine.stack.pop().flatten();
                machine.a = machine.set_sign_and_zero(pulled);
            }
            Lda => machine.a = machine.set_sign_and_zero(value),
            Ldx | Tax => machine.x = machine.set_sign_and_zero(value),
            Ldy | Tay => machine.y = machine.set_sign_and_zero(value),
            Txa => machine.a = machine.set_sign_and_zero(machine.x),
            Tya => machine.a = machine.set_sign_and_zero(machine.y),
            Sta => machine.store(address, machine.a),
            Stx => machine.store(address, machine.x),
            Sty => machine.store(address, machine.y),
            Ora => machine.combine(value, |a, value| a | value),
            And => machine.combine(value, |a, value| a & value),
            Eor => machine.combine(value, |a, value| a ^ value),
            Adc => machine.add(value),
            Sbc => machine.add(value.map(|value| !value)),
            Cmp => machine.compare(machine.a, value),
            Cpx => machine.compare(machine.x, value),
            Cpy => machine.compare(machine.y, value),
            Bit => {
                machine.negative = value.map(|value| value & 0x80 != 0);
                machine.overflow = value.map(|value| value & 0x40 != 0);
                machine.zero = machine.a.zip(value).map(|(a, value)| a & value == 0);
            }
            Asl | Lsr | Rol | Ror => {
                let result = machine.shift(mnemonic, value);
                if mode == Mode::Implied { machine.a = result } else { machine.store(address, result) }
            }
            Inc | Dec => {
                let result = machine.count(value, if mnemonic == Inc { 1 } else { -1 });
                machine.store(address, result);
            }
            Inx => machine.x = machine.count(machine.x, 1),
            Dex => machine.x = machine.count(machine.x, -1),
            Iny => machine.y = machine.count(machine.y, 1),
            Dey => machine.y = machine.count(machine.y, -1),
            Clc | Sec => machine.carry = Some(mnemonic == Sec),
            Clv => machine.overflow = Some(false),
            Nop | Cld | Txs => {}
        }
        machine.pc = next;
        *cycles += Cycles(u32::from(base_cycles + extra));
        outcome
    }
}
