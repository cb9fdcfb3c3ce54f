//! The driver's RAM.

use super::{Caller, PAUSED, PRIORITY, Runtime, SCRIPT_NUMBER, SONG_BANK, SONG_NUMBER, SONG_REGISTERS, TIA_AUDV};
use crate::asm::{Name, Ram, Variable};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, OWNER, TEMP, input, output};
use std::collections::BTreeMap;
use vcsnd_core::{Call, InputId, OutputId};

/// The addresses of `AUDC0`, `AUDF0` and `AUDV0`.
pub(crate) const TIA_AUDIO: [u8; 3] = [0x15, 0x17, 0x19];

const SHARED: [(Ram, &str); 2] = [
    (Ram::new("entry_script_state"), "the scripts, laid out by the bank that plays each"),
    (Ram::new("entry_song_state"), "the song, laid out by the bank that plays it"),
];

/// What a program declares on page zero.
#[derive(Clone)]
pub(crate) struct Memory {
    /// Side by side, in this order.
    pub variables: Vec<Variable>,
    /// For each bank, its engines' variables as places in the state that all banks share.
    pub aliases: Vec<Vec<(Variable, Ram)>>,
    /// The audio registers that the code names, with their addresses.
    pub registers: Vec<(Name, u8)>,
}

fn total_size(variables: &[Variable]) -> usize {
    variables.iter().map(|variable| variable.size).sum()
}

impl Memory {
    /// `banks` gives the variables of each bank's script engine and song engine.
    pub fn new(runtime: &Runtime<'_>, banks: &[[&[Variable]; 2]]) -> Memory {
        let mut variables = Vec::new();
        let mut aliases = vec![Vec::new(); banks.len()];
        if runtime.has_scripts {
            variables.push(ACTIVE.holds(2, "each channel's script"));
        }
        for (kind, &(shared, purpose)) in SHARED.iter().enumerate() {
            if !runtime.is_banked {
                for bank in banks {
                    variables.extend_from_slice(bank[kind]);
                }
                continue;
            }
            for (aliases, bank) in aliases.iter_mut().zip(banks) {
                let places = (0..).map(|count| shared + total_size(&bank[kind][..count]));
                aliases.extend(bank[kind].iter().cloned().zip(places));
            }
            let size = banks.iter().map(|bank| total_size(bank[kind])).max().unwrap_or(0);
            variables.extend((size > 0).then(|| shared.holds(size, purpose)));
        }
        variables.extend(runtime.own_variables());

        let [audc, audf, audv] = TIA_AUDIO;
        let volume = match runtime.caller {
            Caller::Jukebox { volumes } => (AUDV.name, volumes),
            Caller::Game if runtime.restores_volume() => (TIA_AUDV.name, audv),
            Caller::Game => (AUDV.name, audv),
        };
        let registers = vec![(AUDC.name, audc), (AUDF.name, audf), volume];
        Memory { variables, aliases, registers }
    }

    pub fn size(&self) -> usize {
        total_size(&self.variables)
    }

    /// Each variable with its distance from the first.
    pub fn placed(&self) -> impl Iterator<Item = (usize, &Variable)> {
        self.variables.iter().scan(0, |end, variable| {
            *end += variable.size;
            Some((*end - variable.size, variable))
        })
    }

    /// The addresses that the code of the `bank`-th bank uses.
    pub fn symbols(&self, bank: usize, ram: u8, temp: u8) -> BTreeMap<Name, u16> {
        let mut symbols = BTreeMap::from_iter([(TEMP.name, u16::from(temp))]);
        symbols.extend(self.registers.iter().map(|(name, address)| (*name, u16::from(*address))));
        symbols.extend(self.placed().map(|(offset, variable)| (variable.name, u16::from(ram) + offset as u16)));
        for (variable, place) in &self.aliases[bank] {
            let address = symbols.get(&place.name).map_or(0, |base| base + place.offset as u16);
            symbols.insert(variable.name, address);
        }
        symbols
    }
}

impl Runtime<'_> {
    fn own_variables(&self) -> Vec<Variable> {
        let is_asked = self.has(Call::IsPlaying);
        let [audc, audf, audv] = SONG_REGISTERS;
        let optional = [
            (self.has_priorities, PRIORITY, 2, "the priority of each channel's script"),
            (is_asked && self.has_scripts, SCRIPT_NUMBER, 2, "the number of each channel's script"),
            (is_asked && self.has_songs, SONG_NUMBER, 1, "the number of the song"),
            (self.is_banked && self.has_scripts, OWNER, 2, "the bank of each channel's script"),
            (self.has_song_bank(), SONG_BANK, 1, "the bank of the song plus 1, or 0"),
            (self.relays_song(), audc, 2, "the song's waveforms"),
            (self.relays_song(), audf, 2, "the song's pitches"),
            (self.relays_song(), audv, 2, "the song's volumes"),
            (self.restores_volume(), AUDV, 2, "each channel's volume"),
            (self.has(Call::Pause), PAUSED, 1, "1 during a pause"),
        ];
        let wanted = optional.iter().copied().filter(|(is_wanted, ..)| *is_wanted);
        let mut variables: Vec<Variable> = wanted.map(|(_, ram, size, purpose)| ram.holds(size, purpose)).collect();
        let module = self.module();
        for (number, declared) in module.inputs.iter().enumerate() {
            let (least, most) = declared.range.clone().into_inner();
            variables
                .push(input(InputId(number)).holds(1, format!("the input {}, from {least} to {most}", declared.name)));
        }
        for (number, declared) in module.outputs.iter().enumerate() {
            variables
                .push(output(OutputId(number)).holds(2, format!("{}, as published on each channel", declared.name)));
        }
        variables
    }
}
