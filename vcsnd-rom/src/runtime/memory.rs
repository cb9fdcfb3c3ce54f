//! The driver's RAM.

use super::background::BACKGROUND;
use super::banks::{HOLD, RELAY, TURNS};
use super::ranks::Source;
use super::song_level::LEVEL;
use super::{Caller, Engines, PAUSED, REQUEST, Runtime, SONG_BANK, SONG_NUMBER, TAG};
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
    /// `banks` gives each bank's [`Runtime::variables`].
    pub fn new(runtime: &Runtime<'_>, banks: &[[Vec<Variable>; 2]]) -> Memory {
        let mut aliases = vec![Vec::new(); banks.len()];
        let [scripts, songs] = [0, 1].map(|kind| -> Vec<Variable> {
            if !runtime.is_banked {
                return banks.iter().flat_map(|bank| &bank[kind]).cloned().collect();
            }
            let (shared, purpose) = SHARED[kind];
            let size = banks.iter().map(|bank| total_size(&bank[kind])).max().unwrap_or(0);
            // Each bank's variables end where the shared state does, since a script engine's last is next to `ACTIVE`.
            for (aliases, bank) in aliases.iter_mut().zip(banks) {
                let places = (0..).map(|count| shared + (size - total_size(&bank[kind][count..])));
                aliases.extend(bank[kind].iter().cloned().zip(places));
            }
            Vec::from_iter((size > 0).then(|| shared.holds(size, purpose)))
        });
        let active =
            runtime.has_scripts().then(|| ACTIVE.holds(runtime.script_channels.len(), "each channel's script"));
        let variables = scripts.into_iter().chain(active).chain(songs).chain(runtime.own_variables()).collect();

        let [audc, audf, audv] = TIA_AUDIO;
        let audv = if let Caller::Jukebox { volumes } = runtime.caller { volumes } else { audv };
        let registers = vec![(AUDC.name, audc), (AUDF.name, audf), (runtime.heard_volume().name, audv)];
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
    /// What a bank's script engine and its song engine need. In a program of one bank, that includes what the runtime
    /// must store because an engine's state does not tell it.
    pub fn variables(&self, engines: Engines<'_>) -> [Vec<Variable>; 2] {
        let mut scripts = engines.scripts.map(|engine| engine.variables.clone()).unwrap_or_default();
        let mut songs = engines.songs.map(|engine| engine.variables.clone()).unwrap_or_default();
        if !self.is_banked && matches!(self.key_source(engines), Source::Tags(_)) {
            scripts.insert(0, self.tag());
        }
        if !self.is_banked && self.stores_song_number(engines.songs) {
            songs.push(song_number());
        }
        [scripts, songs]
    }

    fn tag(&self) -> Variable {
        let purpose = match (self.has_priorities(), self.tells_scripts_apart()) {
            (true, true) => "the priority and the number of each channel's script",
            (true, false) => "the priority of each channel's script",
            (false, true) => "the number of each channel's script",
            (false, false) => "whether each channel's script is a jingle or holds the song",
        };
        TAG.holds(self.script_channels.len(), purpose)
    }

    fn own_variables(&self) -> Vec<Variable> {
        let mut variables = Vec::new();
        if self.is_banked {
            let relayed = if self.relays_song() { self.song_channels.len() } else { 0 };
            variables.extend((self.tags.is_some() && !self.stops_ahead).then(|| self.tag()));
            variables.extend(self.stores_song_number(None).then(song_number));
            variables.extend([
                OWNER.holds(self.script_channels.len(), "the bank of each channel's script"),
                SONG_BANK.holds(self.has_songs().into(), "the bank of the song plus 1, or 0"),
                RELAY[0].holds(relayed, "the song's waveforms"),
                RELAY[1].holds(relayed, "the song's pitches"),
                RELAY[2].holds(relayed, "the song's volumes"),
                HOLD.holds(self.holds_relayed_song().into(), "whether the song is held"),
                TURNS.holds(self.turns_size(), "the banks whose updates are still to come in this frame"),
            ]);
        }
        variables.push(AUDV.holds(self.channels_with_volume_copy().len(), "each channel's volume"));
        variables.push(PAUSED.holds(self.has(Call::Pause).into(), "1 during a pause"));
        variables.extend([
            REQUEST.holds(self.has(Call::Request).into(), "the sound that the next update starts"),
            LEVEL.holds(self.has_song_level().into(), "how much quieter the song is, and whether it is paused"),
            BACKGROUND.holds(self.background_slots(), "each channel's background sound"),
        ]);
        variables.extend(self.song_clock_variables());
        variables.retain(|variable| variable.size > 0);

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

fn song_number() -> Variable {
    SONG_NUMBER.holds(1, "the number of the song")
}
