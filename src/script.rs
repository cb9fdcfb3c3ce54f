//! One compiled sound, as a const.

/// One sound as bytecode, with what it costs. [`sound_script!`](crate::sound_script) makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Script {
    /// What linking needs besides the bytes.
    pub(crate) header: &'static [u8],
    bytes: &'static [u8],
    worst_cycles: u32,
    ram: usize,
}

impl Script {
    #[doc(hidden)]
    pub const fn from_parts(header: &'static [u8], bytes: &'static [u8], worst_cycles: u32, ram: usize) -> Script {
        Script { header, bytes, worst_cycles, ram }
    }

    /// The bytecode, exactly as the bytecode driver runs it.
    pub const fn bytes(&self) -> &'static [u8] {
        self.bytes
    }

    /// The bytecode as an array.
    ///
    /// ```
    /// # use vcsnd::{Script, sound_script};
    /// const BEEP: Script = sound_script! { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 10 };
    /// const ARRAY: [u8; BEEP.bytes().len()] = BEEP.to_array();
    /// assert_eq!(ARRAY, BEEP.bytes());
    /// ```
    ///
    /// # Panics
    ///
    /// If `N` is not the length of [`bytes`](Self::bytes). In a const, that is a compile error.
    pub const fn to_array<const N: usize>(&self) -> [u8; N] {
        match self.bytes.as_array() {
            Some(array) => *array,
            None => panic!("the array's length must be `script.bytes().len()`"),
        }
    }

    /// The most cycles that a whole `jsr vcsnd_update` takes, on the bytecode driver that is built for this sound
    /// alone, at any address, while the sound plays once.
    pub const fn worst_cycles(&self) -> u32 {
        self.worst_cycles
    }

    /// The bytes of RAM that the same driver owns, for both channels. It also borrows up to 4 during a call.
    pub const fn ram_bytes(&self) -> usize {
        self.ram
    }
}
