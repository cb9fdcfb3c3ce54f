//! The TIA's audio registers.

use super::TiaReg;

/// The three audio registers of one channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    /// The waveform, from 0 to 15.
    pub audc: u8,
    /// The divider, from 0 (the highest pitch) to 31.
    pub audf: u8,
    /// The volume, from 0 to 15.
    pub audv: u8,
}

impl Registers {
    /// What can be heard of these registers: all zero if the volume is.
    pub fn audible(self) -> Registers {
        if self.audv == 0 { Registers::default() } else { self }
    }

    #[doc(hidden)]
    pub fn write(&mut self, register: TiaReg, value: u8) {
        *match register {
            TiaReg::Audc => &mut self.audc,
            TiaReg::Audf => &mut self.audf,
            TiaReg::Audv => &mut self.audv,
        } = value & register.max_value();
    }
}

/// Both channels' registers at the end of a frame.
pub type Frame = [Registers; 2];
