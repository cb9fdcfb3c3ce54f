//! Keeps a driver's state in cartridge RAM between calls.
//!
//! Such RAM is written at one address and read at another, so no instruction that changes a byte in place works on it,
//! and it cannot hold a pointer. The finished code therefore stays as it is, on page zero. Each entry point gets a
//! wrapper that brings the state there and takes it back afterwards.

use super::{Plan, Totals};
use crate::asm::{Code, Item, Label, Mnemonic, Name, Operand, Ram};
use crate::engine::TEMP;
use crate::runtime::{Caller, INIT, IS_PLAYING, Memory, Runtime, UPDATE};
use vcsnd_core::{CartridgeRam, Cycles, Optimize};

/// Where the wrappers start, after all the rest of a bank.
pub(crate) const WRAPPERS: Label = Label::new("entry_wrappers");
pub(crate) const READ_PORT: Label = Label::new("entry_read_port");
pub(crate) const WRITE_PORT: Label = Label::new("entry_write_port");
const BRING: Label = Label::new("entry_bring_state");
const TAKE_BACK: Label = Label::new("entry_take_state_back");

/// The first byte of the game's that an exchange sets aside. It is the furthest from the stack.
pub(crate) const EXCHANGED_AT: u8 = 0x80;

/// How the state gets to page zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// It is copied to scratch bytes, after those that the engines use.
    Copy,
    /// It changes places with the game's own bytes, and so do the engines' scratch bytes. That takes twice as long.
    Exchange,
}

#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    pub ports: CartridgeRam,
    pub method: Method,
    /// The bytes that move.
    pub size: usize,
    /// The first of them on page zero.
    first: Ram,
    entries: Vec<Label>,
}

impl Transfer {
    /// `None` if the state stays on page zero, as a jukebox's always does. `scratch` is what the engines use.
    pub fn new(runtime: &Runtime<'_>, memory: &Memory, scratch: usize) -> Option<Transfer> {
        let settings = &runtime.program.module().settings;
        let ports = settings.cartridge_ram.filter(|_| runtime.caller == Caller::Game)?;
        let (method, size) = match settings.optimize {
            Some(Optimize::Ram) => (Method::Exchange, memory.size() + scratch),
            _ => (Method::Copy, memory.size()),
        };
        let first = Ram { name: memory.variables.first()?.name, offset: 0 };
        Some(Transfer { ports, method, size, first, entries: runtime.entry_points() })
    }

    /// What a game calls in place of `entry`.
    pub fn wrapper_of(&self, entry: Label) -> Label {
        Label::new("entry_wrapper").nth(self.entries.iter().take_while(|other| **other != entry).count())
    }

    /// The routine at [`BRING`] keeps X, and a copy keeps A too.
    fn routine(&self, label: Label) -> Code {
        let mut code = Code::new();
        for byte in 0..self.size {
            let (own, read, write) = (self.first + byte, READ_PORT + byte, WRITE_PORT + byte);
            match (self.method, label) {
                (Method::Exchange, _) => code.ldy(read).lda(own).sta(write).sty(own),
                (Method::Copy, BRING) => code.ldy(read).sty(own),
                (Method::Copy, _) => code.lda(own).sta(write),
            };
        }
        code.rts();
        code
    }

    fn wrapper(&self, entry: Label) -> Code {
        let mut code = Code::new();
        match (self.method, entry) {
            (Method::Copy, INIT) => code.jsr(entry).jmp(TAKE_BACK),
            (Method::Copy, IS_PLAYING) => code.jsr(BRING).jmp(entry),
            (Method::Copy, _) => code.jsr(BRING).jsr(entry).jmp(TAKE_BACK),
            (Method::Exchange, INIT | UPDATE) => code.jsr(BRING).jsr(entry).jmp(BRING),
            (Method::Exchange, IS_PLAYING) => code.tax().jsr(BRING).txa().jsr(entry).tax().jsr(BRING).txa().rts(),
            (Method::Exchange, _) => code.pha().jsr(BRING).pla().jsr(entry).jmp(BRING),
        };
        code
    }

    /// What each bank gains.
    pub fn code(&self) -> Code {
        let mut code = Code::new();
        code.heading("What the game calls. Between calls the state is in the cartridge's RAM.").label(WRAPPERS);
        for &entry in &self.entries {
            code.label(self.wrapper_of(entry)).append(&self.wrapper(entry));
        }
        code.label(BRING).append(&self.routine(BRING));
        if self.method == Method::Copy {
            code.label(TAKE_BACK).append(&self.routine(TAKE_BACK));
        }
        code
    }

    /// What its wrapper adds to a call of `entry`.
    pub fn cycles(&self, entry: Label) -> Cycles {
        self.straight_cycles(&self.wrapper(entry))
    }

    /// This code has no branch and no index, so it always takes the same time.
    fn straight_cycles(&self, code: &Code) -> Cycles {
        let cycles = |item: &Item| {
            let Item::Instruction { mnemonic, operand, .. } = item else { return Cycles(0) };
            let own = Cycles(operand.opcode(*mnemonic).cycles.into());
            match *operand {
                Operand::Rom(label @ (BRING | TAKE_BACK)) => own + self.straight_cycles(&self.routine(label)),
                _ => own,
            }
        };
        code.items.iter().map(cycles).sum()
    }

    /// What a driver of `banks` banks takes with its wrappers, given what it takes without.
    pub fn totals(&self, bare: Totals, banks: usize) -> Totals {
        const RETURN_ADDRESS: usize = 2;
        let is_push = |item: &Item| matches!(item, Item::Instruction { mnemonic: Mnemonic::Pha, .. });
        let code = self.code();
        Totals {
            rom: bare.rom + banks * code.size(),
            ram: self.size,
            scratch: if self.method == Method::Copy { bare.scratch + self.size } else { 0 },
            stack: RETURN_ADDRESS + bare.stack.max(code.items.iter().any(is_push).into()),
            worst_frame: bare.worst_frame + self.cycles(UPDATE) * banks as u32,
        }
    }

    pub fn symbols(&self) -> [(Name, u16); 2] {
        [(READ_PORT.name, self.ports.read), (WRITE_PORT.name, self.ports.write)]
    }
}

impl Plan {
    /// Adds the wrappers, for which the totals already allow.
    pub(super) fn with_transfer(mut self, transfer: Transfer) -> Plan {
        for bank in &mut self.banks {
            bank.code.append(&transfer.code());
        }
        let scratch = transfer.size - self.memory.size();
        self.memory.variables.extend((scratch > 0).then(|| TEMP.holds(scratch, "scratch")));
        Plan { transfer: Some(transfer), ..self }
    }

    /// What a game calls for `entry`.
    pub fn entrance(&self, entry: Label) -> Label {
        self.transfer.as_ref().map_or(entry, |transfer| transfer.wrapper_of(entry))
    }

    /// What a call of `entry` takes beyond its [`BankTiming`](crate::runtime::BankTiming).
    pub fn transfer_cycles(&self, entry: Label) -> Cycles {
        self.transfer.as_ref().map_or(Cycles(0), |transfer| transfer.cycles(entry))
    }
}
