//! What each name is called in an export. Public symbols start with `vcsnd_`, and private ones with `vcsnd__`,
//! so that no name from the source can meet one of the driver's own.

use super::Exporter;
use crate::asm::{Name, Ram};
use crate::engine::TEMP;
use crate::plan::{BuiltBank, Plan};
use crate::runtime::public_name;
use std::collections::HashMap;
use vcsnd_core::ir::Module;
use vcsnd_core::{Diagnostic, Diagnostics, Span};

/// The symbols as one bank sees them.
#[derive(Clone, Copy)]
pub(crate) struct Symbols<'a> {
    module: &'a Module,
    plan: &'a Plan,
    pub position: usize,
}

/// A number that an export defines for the game.
pub(super) struct Constant {
    pub name: String,
    pub value: u32,
    pub meaning: String,
}

impl<'a> Symbols<'a> {
    pub fn new(module: &'a Module, plan: &'a Plan, position: usize) -> Symbols<'a> {
        Symbols { module, plan, position }
    }

    pub fn bank(&self) -> &'a BuiltBank {
        &self.plan.banks[self.position]
    }

    /// What tells this bank's symbols and files from the others'.
    pub fn suffix(&self) -> String {
        if self.plan.is_banked { format!("_{}", self.bank().contents.bank.0) } else { String::new() }
    }

    /// A name that is the same in every bank.
    pub fn shared(&self, name: Name) -> String {
        public_name(self.module, name).unwrap_or_else(|| {
            let number = name.number.map(|number| number.to_string()).unwrap_or_default();
            format!("vcsnd__{}{number}", name.stem.trim_start_matches("entry_"))
        })
    }

    pub fn label(&self, name: Name) -> String {
        self.shared(name) + &self.suffix()
    }

    pub fn ram(&self, name: Name) -> String {
        let is_own = self.plan.memory.aliases[self.position].iter().any(|(variable, _)| variable.name == name);
        if is_own { self.label(name) } else { self.shared(name) }
    }

    /// Whether `ram` is on page zero wherever the game puts the variables.
    pub fn stays_on_page(&self, ram: Ram) -> bool {
        let memory = &self.plan.memory;
        let aliases = memory.aliases[self.position].iter().map(|(variable, _)| variable);
        let size = match memory.variables.iter().chain(aliases).find(|variable| variable.name == ram.name) {
            Some(variable) => variable.size,
            None if ram.name == TEMP.name => self.plan.temp_size(),
            None => 2,
        };
        usize::try_from(ram.offset).is_ok_and(|offset| offset < size)
    }
}

impl Exporter<'_> {
    /// In groups, each with its heading.
    pub(super) fn constants(&self) -> Vec<(&'static str, Vec<Constant>)> {
        let constant = |name: String, value: usize, meaning: &str| Constant {
            name,
            value: value as u32,
            meaning: meaning.to_owned(),
        };
        let costs = self.costs;
        let sounds = || self.module.sounds.iter().zip(&costs.sounds);
        let numbers = sounds().enumerate().map(|(number, (sound, costs))| {
            let kind = match sound.song() {
                Some(_) => "song".to_owned(),
                None => format!("script, priority {}", sound.priority),
            };
            let meaning = format!("{kind}, {} cycles alone", costs.worst_frame);
            constant(format!("SOUND_{}", sound.name.to_uppercase()), number, &meaning)
        });
        let mut groups = vec![("The sounds, for vcsnd_play.", numbers.collect::<Vec<_>>())];

        let mut needs = vec![
            constant("VCSND_TEMP_SIZE".to_owned(), costs.scratch, "bytes at vcsnd_temp"),
            constant(
                "VCSND_WORST_CYCLES".to_owned(),
                costs.worst_frame.0 as usize,
                "a frame's update, with JSR and RTS",
            ),
        ];
        if self.plan.is_banked {
            let banks =
                sounds().map(|(sound, costs)| constant(format!("vcsnd_bank_of_{}", sound.name), costs.bank.into(), ""));
            groups.push(("The bank whose vcsnd_play starts each sound.", banks.collect::<Vec<_>>()));
            needs.extend(costs.banks.iter().map(|bank| {
                constant(
                    format!("VCSND_WORST_CYCLES_{}", bank.number),
                    bank.worst_update.0 as usize,
                    "this bank's share of it",
                )
            }));
        }
        groups.push(("What the driver needs.", needs));

        let calls = costs.calls.iter().filter(|call| call.name != "vcsnd_update");
        let bounds =
            calls.map(|call| constant(call.name.replacen("vcsnd_", "vcsnd_cycles_", 1), call.worst.0 as usize, ""));
        groups.push(("The most cycles that each other call takes, with JSR and RTS.", bounds.collect::<Vec<_>>()));
        groups
    }
}

/// Refuses names that would become the same symbol.
pub(super) fn check_names(module: &Module) -> Result<(), Diagnostics> {
    let kinds: [Vec<(&str, Span)>; 3] = [
        module.sounds.iter().map(|sound| (&*sound.name, sound.span)).collect::<Vec<_>>(),
        module.inputs.iter().map(|input| (&*input.name, input.span)).collect::<Vec<_>>(),
        module.outputs.iter().map(|output| (&*output.name, output.span)).collect::<Vec<_>>(),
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
