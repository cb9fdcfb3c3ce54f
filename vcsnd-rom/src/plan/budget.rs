//! Holds a plan against the budgets, and explains a miss.

use super::choose::Chooser;
use super::overflow::{Overflow, bytes};
use super::{Host, Plan, backends};
use crate::runtime::Contents;
use std::fmt::Write;
use vcsnd_core::ir::show;
use vcsnd_core::ir::{Bank, Module, Pc};
use vcsnd_core::proof::WorstFrame;
use vcsnd_core::{Cycles, Diagnostic, Diagnostics, Program, SoundId, Span};

/// Past this many, the instructions of a frame are only summed.
const MAX_LISTED: usize = 24;

const FASTEST: &str = "this is the fastest layout that fits; spread the work over more frames";

fn time(cycles: Cycles) -> String {
    format!("{cycles} cycles ({:.1} scanlines)", cycles.scanlines())
}

fn with_budget(error: Diagnostic, span: Option<Span>) -> Diagnostic {
    span.into_iter().fold(error, |error, span| error.related(span, "the budget is stated here"))
}

impl Plan {
    pub fn check_budgets(&self, program: &Program, host: &dyn Host) -> Result<(), Diagnostics> {
        let module = program.module();
        let mut errors = Diagnostics::default();
        let worst = self.worst_frame();
        if let Some(budget) = module.settings.budget.filter(|budget| worst > *budget) {
            let error = self.late(module, format!("the worst frame takes {}, but the budget is {budget}", time(worst)));
            errors.push(with_budget(error, module.budget_span).help(format!("{FASTEST}, or raise the budget")));
        } else if let Some(left) = host.time_left(&self.timings()).filter(|left| worst > *left) {
            let message =
                format!("the worst frame takes {}, but the cartridge's blanking time leaves {left}", time(worst));
            errors.push(self.late(module, message).help(FASTEST));
        }

        let ram = self.memory.size();
        if let Some(budget) = module.settings.ram_budget.filter(|budget| ram > usize::from(*budget)) {
            let message = format!("the driver needs {} of RAM, but the budget is {budget}", bytes(ram));
            errors.push(self.ram_error(module.ram_budget_span, message));
        }
        let needed = ram + self.temp_size() + self.stack();
        let capacity = 0x100 - usize::from(host.ram()) - host.stack();
        if needed > capacity {
            errors.push(Overflow::Ram { needed, capacity }.report(module, host));
        }

        for sound in module.sound_ids() {
            self.check_own_budgets(program, host, sound, &mut errors);
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn check_own_budgets(&self, program: &Program, host: &dyn Host, sound: SoundId, errors: &mut Diagnostics) {
        let module = program.module();
        let name = &module[sound].name;
        let alone = self.alone(sound);
        if let Some(budget) = module[sound].budget.filter(|budget| alone > budget.value) {
            let message =
                format!("the worst frame of `{name}` takes {}, but its budget is {}", time(alone), budget.value);
            let error = self.explain(module, sound, message);
            errors.push(with_budget(error, Some(budget.span)).help(format!("{FASTEST}, or raise the budget")));
        }
        if let Some(budget) = module[sound].ram_budget
            && let Some(ram) = self.ram_alone(program, host, sound).filter(|ram| *ram > usize::from(budget.value))
        {
            let message = format!("`{name}` needs {} of RAM, but its budget is {}", bytes(ram), budget.value);
            errors.push(match module.sounds.len() {
                1 => self.ram_error(Some(budget.span), message),
                _ => Diagnostic::error(budget.span, message).help("use fewer registers, or raise the budget"),
            });
        }
    }

    /// The RAM of the most frugal driver that holds only `sound` and what it is tied to.
    fn ram_alone(&self, program: &Program, host: &dyn Host, sound: SoundId) -> Option<usize> {
        let module = program.module();
        if module.sounds.len() == 1 {
            return Some(self.memory.size());
        }
        let unit = module.units().into_iter().find(|unit| unit.sounds.contains(&sound))?;
        let chooser = Chooser::for_sounds(program, &unit.sounds, host, false);
        let contents = Contents::new(module, Bank(0), vec![unit]);
        backends(module).into_iter().filter_map(|backend| Some(chooser.least(&contents, backend)?.1)).min()
    }

    fn ram_error(&self, span: Option<Span>, message: String) -> Diagnostic {
        let mut uses = String::from("the bytes go to:");
        for variable in self.memory.variables.iter().take(MAX_LISTED) {
            _ = write!(uses, "\n{:5}  {}", variable.size, variable.purpose);
        }
        Diagnostic::error(span, message)
            .note(uses)
            .help("use fewer registers, inputs or optional calls, or raise the budget")
    }

    /// An error about the worst frame of the whole program.
    fn late(&self, module: &Module, message: String) -> Diagnostic {
        let dearest = |is_song: bool| {
            let sounds = module.sound_ids().filter(|sound| module[*sound].song().is_some() == is_song);
            sounds.min_by_key(|sound| std::cmp::Reverse(self.alone(*sound)))
        };
        let name = |sound: SoundId| &module[sound].name;
        let (sound, playing) = match (dearest(false), dearest(true)) {
            (Some(script), Some(song)) => {
                (script, format!("`{}` on both channels, over `{}`", name(script), name(song)))
            }
            (Some(script), None) => (script, format!("`{}` on both channels", name(script))),
            (None, song) => {
                return self.explain(module, song.expect("a plan has a sound"), message);
            }
        };
        self.explain(module, sound, message).note(format!("the bound allows for {playing}"))
    }

    /// The instructions of a script's worst frame.
    pub fn frame_of(&self, sound: SoundId) -> Option<&WorstFrame> {
        let bank = &self.banks[self.position_of(sound)];
        let script = bank.contents.scripts.binary_search(&sound).ok()?;
        Some(&bank.timing.scripts.scripts[script].frame)
    }

    /// An error at the worst frame of `sound`, with what each of its instructions takes.
    fn explain(&self, module: &Module, sound: SoundId, message: String) -> Diagnostic {
        let Some(frame) = self.frame_of(sound).filter(|frame| !frame.steps.is_empty()) else {
            return Diagnostic::error(module[sound].span, message);
        };
        let mut rows: Vec<(Pc, u32, Cycles)> = Vec::new();
        for (step, cycles) in &frame.steps {
            let room = rows.len() < MAX_LISTED;
            match rows.iter_mut().find(|(pc, ..)| *pc == step.at) {
                Some((_, times, sum)) => (*times, *sum) = (*times + 1, *sum + *cycles),
                None if room => rows.push((step.at, 1, *cycles)),
                None => {}
            }
        }
        let when = frame.frame.map_or("its worst frame".to_owned(), |frame| format!("frame {frame}"));
        let mut table = format!("in {when}, `{}` spends these cycles:", module[sound].name);
        for (pc, times, sum) in &rows {
            let repeats = if *times > 1 { format!("  ({times} times)") } else { String::new() };
            _ = write!(table, "\n{:5}  {}{repeats}", sum.0, show(module, *pc));
        }
        let listed: Cycles = rows.iter().map(|(.., sum)| *sum).sum();
        let all: Cycles = frame.steps.iter().map(|(_, cycles)| *cycles).sum();
        if all > listed {
            _ = write!(table, "\n{:5}  further instructions", (all - listed).0);
        }
        _ = write!(table, "\n{:5}  the rest of the update", (self.alone(sound) - all).0);

        let written = rows.iter().filter(|(pc, ..)| !module[*pc].implicit);
        let dearest = written.min_by_key(|(.., sum)| std::cmp::Reverse(*sum));
        Diagnostic::error(dearest.map_or(module[sound].span, |(pc, ..)| module[*pc].span), message).note(table)
    }
}
