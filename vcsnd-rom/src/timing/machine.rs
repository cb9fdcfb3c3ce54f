//! What is known about the 6507 at one moment.

const RAM_START: usize = 0x80;

/// `None` is a value that could be anything.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    pub pc: u16,
    pub a: Option<u8>,
    pub x: Option<u8>,
    pub y: Option<u8>,
    pub negative: Option<bool>,
    pub overflow: Option<bool>,
    pub zero: Option<bool>,
    pub carry: Option<bool>,
    /// What has been pushed since the call.
    pub stack: Vec<Option<u8>>,
    ram: [Option<u8>; 128],
}

impl Machine {
    /// About to run the instruction at `pc`, with nothing else known.
    pub fn at(pc: u16) -> Machine {
        Machine {
            pc,
            a: None,
            x: None,
            y: None,
            negative: None,
            overflow: None,
            zero: None,
            carry: None,
            stack: Vec::new(),
            ram: [None; 128],
        }
    }

    /// A new call of the routine at `pc`, with only the RAM kept.
    pub fn called_at(&self, pc: u16) -> Machine {
        Machine { ram: self.ram, ..Machine::at(pc) }
    }

    pub fn with_a(self, a: u8) -> Machine {
        Machine { a: Some(a), ..self }
    }

    pub fn with_x(self, x: u8) -> Machine {
        Machine { x: Some(x), ..self }
    }

    pub fn with_y(self, y: u8) -> Machine {
        Machine { y: Some(y), ..self }
    }

    pub fn read(&self, address: u8) -> Option<u8> {
        self.ram[usize::from(address).checked_sub(RAM_START)?]
    }

    /// A write to the TIA changes nothing that can be read.
    pub fn write(&mut self, address: u8, value: Option<u8>) {
        if let Some(index) = usize::from(address).checked_sub(RAM_START) {
            self.ram[index] = value;
        }
    }

    pub fn forget_ram(&mut self) {
        self.ram = [None; 128];
    }

    pub(super) fn set_sign_and_zero(&mut self, value: Option<u8>) -> Option<u8> {
        self.negative = value.map(|value| value >= 0x80);
        self.zero = value.map(|value| value == 0);
        value
    }
}
