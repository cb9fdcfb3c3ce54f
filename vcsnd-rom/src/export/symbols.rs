//! What each name is called in an export. Public symbols start with `vcsnd_`, and private ones with `vcsnd__`,
//! so that no name from the source can meet one of the driver's own.

use super::Exporter;
use super::cartridge_ram::Workspace;
use crate::asm::{Label, Name, Ram, Variable};
use crate::engine::TEMP;
use crate::plan::BuiltBank;
use crate::plan::cartridge_ram::{READ_PORT, WRITE_PORT};
use crate::runtime::{CUE, IS_PLAYING, PLAY, PLAY_ANY, REQUEST, SONG_VOLUME, STOP, public_name};
use std::collections::HashMap;
use vcsnd_core::ir::{Module, Sound};
use vcsnd_core::{Call, Diagnostic, Diagnostics, Span};

/// The heading of a group of constants.
pub(super) const REQUESTS: &str = "The sounds, for vcsnd_request.";

/// The symbols as one bank sees them.
#[derive(Clone, Copy)]
pub(super) struct Symbols<'a> {
    exporter: &'a Exporter<'a>,
    /// Which of the plan's banks it is.
    pub position: usize,
    has_private_entries: bool,
}

pub(super) struct PublicVariable {
    pub symbol: String,
    pub name: Name,
    pub size: usize,
    pub is_writable: bool,
    /// Its address, if that is in the cartridge.
    pub port: Option<Label>,
}

/// What an entry point takes in A and X.
pub(super) enum Argument {
    Sound,
    SoundAndChannel,
    /// In X.
    Channel,
    Value,
}

impl Argument {
    pub fn of(entry: Label) -> Option<Argument> {
        match entry {
            PLAY => Some(Argument::SoundAndChannel),
            PLAY_ANY | IS_PLAYING => Some(Argument::Sound),
            STOP => Some(Argument::Channel),
            SONG_VOLUME => Some(Argument::Value),
            // Only the inputs' setters are numbered.
            _ => entry.name.number.map(|_| Argument::Value),
        }
    }
}

/// A number that an export defines for the game.
pub(super) struct Constant {
    pub name: String,
    pub value: u32,
    pub meaning: String,
}

impl<'a> Symbols<'a> {
    pub fn new(exporter: &'a Exporter<'a>, position: usize) -> Symbols<'a> {
        Symbols { exporter, position, has_private_entries: false }
    }

    /// For a format that defines the entry points' public symbols apart from the code.
    pub fn with_private_entries(self) -> Symbols<'a> {
        Symbols { has_private_entries: true, ..self }
    }

    pub fn bank(&self) -> &'a BuiltBank {
        &self.exporter.plan.banks[self.position]
    }

    /// The bank's number, if the driver has several.
    fn number(&self) -> Option<u8> {
        self.exporter.plan.is_banked.then(|| self.bank().contents.bank.0)
    }

    /// What tells this bank's symbols and files from the others'.
    pub fn suffix(&self) -> String {
        self.number().map(|number| format!("_{number}")).unwrap_or_default()
    }

    /// The same, in a sentence.
    pub fn place(&self) -> String {
        self.number().map(|number| format!(" in bank {number}")).unwrap_or_default()
    }

    /// The name that the game would use, without a bank's suffix.
    pub fn public(&self, name: Name) -> String {
        self.exporter.prefix.name(&public_name(self.exporter.module, name).unwrap_or_else(|| private_name(name)))
    }

    /// A variable on page zero. With cartridge RAM, the game finds it elsewhere.
    pub fn variable(&self, name: Name) -> String {
        match self.exporter.workspace() {
            None => self.public(name),
            Some(Workspace::InScratch(_)) if name == TEMP.name => self.public(name),
            Some(_) => self.exporter.prefix.name(&private_name(name)),
        }
    }

    pub fn label(&self, name: Name) -> String {
        let is_hidden = self.has_private_entries && name.stem.starts_with("vcsnd_");
        (if is_hidden { self.exporter.prefix.name(&private_name(name)) } else { self.public(name) }) + &self.suffix()
    }

    /// Whether a game calls this label.
    pub fn is_entrance(&self, name: Name) -> bool {
        let plan = self.exporter.plan;
        plan.entry_points.iter().any(|entry| plan.entrance(*entry).name == name)
    }

    /// A label as the code names it. With cartridge RAM, an entry point's public name is its wrapper's.
    pub fn in_code(&self, name: Name) -> String {
        let (plan, inner) = (self.exporter.plan, self.with_private_entries());
        match (&plan.transfer, plan.entry_points.iter().find(|entry| plan.entrance(**entry).name == name)) {
            (None, _) => self.label(name),
            (Some(_), Some(entry)) => self.label(entry.name),
            (Some(_), None) if [READ_PORT.name, WRITE_PORT.name].contains(&name) => self.public(name),
            (Some(_), None) => inner.label(name),
        }
    }

    /// The label of the bank's first byte.
    pub fn start(&self) -> String {
        self.label(Label::new("export_start").name)
    }

    pub fn ram(&self, name: Name) -> String {
        let aliases = &self.exporter.plan.memory.aliases[self.position];
        if aliases.iter().any(|(variable, _)| variable.name == name) { self.label(name) } else { self.variable(name) }
    }

    /// Whether `ram` is on page zero wherever the game puts the variables.
    pub fn stays_on_page(&self, ram: Ram) -> bool {
        let memory = &self.exporter.plan.memory;
        let aliases = memory.aliases[self.position].iter().map(|(variable, _)| variable);
        let size = match memory.variables.iter().chain(aliases).find(|variable| variable.name == ram.name) {
            Some(variable) => variable.size,
            None if ram.name == TEMP.name => self.exporter.plan.temp_size(),
            None => 2,
        };
        usize::try_from(ram.offset).is_ok_and(|offset| offset < size)
    }
}

fn private_name(name: Name) -> String {
    let number = name.number.map(|number| number.to_string()).unwrap_or_default();
    format!("vcsnd__{}{number}", name.stem.replace("vcsnd_", "at_"))
}

impl Exporter<'_> {
    /// The variables that a game may use.
    pub(super) fn public_variables(&self) -> impl Iterator<Item = PublicVariable> {
        let variables = self.plan.memory.placed().filter(|(_, variable)| variable.name != TEMP.name);
        let public = variables
            .filter_map(|(offset, variable)| Some((public_name(self.module, variable.name)?, offset, variable)));
        public.flat_map(|(symbol, offset, &Variable { name, size, .. })| {
            let at = |suffix: &str, port: Option<Label>, is_writable| {
                let symbol = self.prefix.name(&format!("{symbol}{suffix}"));
                PublicVariable { symbol, name, size, is_writable, port: port.map(|port| port + offset) }
            };
            match (&self.plan.transfer, Ram { name, offset: 0 }) {
                (None, ram) => vec![at("", None, ram == REQUEST || ram == CUE)],
                (Some(_), REQUEST) => vec![at("", Some(WRITE_PORT), true)],
                (Some(_), CUE) => vec![at("", Some(READ_PORT), false), at("_write", Some(WRITE_PORT), true)],
                (Some(_), _) => vec![at("", Some(READ_PORT), false)],
            }
        })
    }

    /// In groups, each with its heading.
    pub(super) fn constants(&self) -> Vec<(&'static str, Vec<Constant>)> {
        let constant = |name: &str, value: u32, meaning: &str| Constant {
            name: self.prefix.name(name),
            value,
            meaning: self.prefix.text(meaning),
        };
        let costs = self.costs;
        let sounds = || self.module.startable().iter().zip(&costs.sounds);
        let numbers = (0..).zip(sounds()).map(|(number, (sound, costs))| {
            let kind = match sound.song() {
                Some(_) => "song".to_owned(),
                None => format!("script, priority {}", sound.priority),
            };
            let meaning = format!("{kind}, {} cycles alone", costs.worst_frame);
            constant(&format!("SOUND_{}", sound.name.to_uppercase()), number, &meaning)
        });
        let mut groups = vec![("The sounds, for vcsnd_play.", numbers.collect())];

        if self.module.settings.calls.contains(&Call::Request) {
            let request =
                |(value, sound): (u32, &Sound)| constant(&format!("REQUEST_{}", sound.name.to_uppercase()), value, "");
            groups.push((REQUESTS, (1..).zip(self.module.startable()).map(request).collect()));
        }

        let mut needs = vec![
            constant("VCSND_TEMP_SIZE", costs.scratch as u32, "bytes at vcsnd_temp"),
            constant("VCSND_WORST_CYCLES", costs.worst_frame.0, "a frame's update, with JSR and RTS"),
        ];
        if self.plan.is_banked {
            let banks = sounds()
                .map(|(sound, costs)| constant(&format!("vcsnd_bank_of_{}", sound.name), costs.bank.into(), ""));
            groups.push(("The bank whose vcsnd_play starts each sound.", banks.collect()));
            needs.extend(costs.banks.iter().map(|bank| {
                constant(&format!("VCSND_WORST_CYCLES_{}", bank.number), bank.worst_update.0, "this bank's share of it")
            }));
        }
        groups.push(("What the driver needs.", needs));

        let calls = costs.calls.iter().filter(|call| call.name != "vcsnd_update");
        let bounds = calls.map(|call| constant(&call.name.replacen("vcsnd_", "vcsnd_cycles_", 1), call.worst.0, ""));
        groups.push(("The most cycles that each other call takes, with JSR and RTS.", bounds.collect()));
        groups
    }
}

/// Refuses names that would become the same symbol.
pub(super) fn check_names(module: &Module) -> Result<(), Diagnostics> {
    let kinds: [Vec<(&str, Span)>; 3] = [
        module.startable().iter().map(|sound| (&*sound.name, sound.span)).collect(),
        module.inputs.iter().map(|input| (&*input.name, input.span)).collect(),
        module.outputs.iter().map(|output| (&*output.name, output.span)).collect(),
    ];
    let mut errors = Diagnostics::default();
    for names in kinds {
        let mut seen: HashMap<String, (&str, Span)> = HashMap::new();
        for (name, span) in names {
            if let Some((other, other_span)) = seen.insert(name.to_uppercase(), (name, span)) {
                errors.push(
                    Diagnostic::error(span, format!("`{name}` and `{other}` differ only in case"))
                        .related(other_span, format!("`{other}` is defined here"))
                        .note("an export writes names in upper case, so both would get one symbol")
                        .help("rename one of them"),
                );
            }
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
