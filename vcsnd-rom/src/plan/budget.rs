//! Holds a plan against the budgets, and explains a miss.

use super::choose::Chooser;
use super::overflow::{Overflow, bytes};
use super::planner::backends;
use super::{Host, Plan};
use crate::runtime::Contents;
use std::fmt::Write;
use vcsnd_core::ir::{Bank, Module, Pc, show};
use vcsnd_core::proof::WorstFrame;
use vcsnd_core::{Cycles, Diagnostic, Diagnostics, Lint, Program, SoundId, Span};

/// Past this many, the instructions of a frame are only summed.
const MAX_LISTED: usize = 24;

const FASTEST: &str = "this is the fastest layout that fits; spread the work over more frames";

fn time(cycles: Cycles) -> String {
    format!("{cycles} cycles ({:.1} scanlines)", cycles.scanlines())
}

/// Points `error` at the budget whose amount stands at `amount`, and offers the nearest that can be met.
fn nearest_time(error: Diagnostic, module: &Module, amount: Option<Span>, cycles: Cycles) -> Diagnostic {
    let error = amount.into_iter().fold(error, |error, span| error.related(span, "the budget is stated here"));
    let with_unit = amount.and_then(|amount| module.time_budgets.get(&amount));
    let error = with_unit.into_iter().fold(error, |error, span| error.fix(*span, format!("{cycles} cycles")));
    error.help(format!("the nearest budget that can be met is {cycles} cycles; or spread the work over more frames"))
}

fn nearest_ram(error: Diagnostic, ram: usize) -> Diagnostic {
    let others = "or use one channel, or fewer registers, inputs or optional calls";
    error.help(format!("the nearest budget that can be met is {}; {others}", bytes(ram))).replace_with(ram.to_string())
}

impl Plan {
    pub fn check_budgets(&self, program: &Program, host: &dyn Host) -> Result<(), Diagnostics> {
        let module = program.module();
        let mut errors = Diagnostics::default();
        let worst = self.worst_frame();
        let timings: Vec<_> = self.banks.iter().map(|bank| &bank.timing).collect();
        if let Some(budget) = module.settings.budget.filter(|budget| worst > *budget) {
            let error = self.late(module, format!("the worst frame takes {}, but the budget is {budget}", time(worst)));
            errors.push(nearest_time(error, module, module.budget_span, worst));
        } else if let Some(left) = host.time_left(&timings).filter(|left| worst > *left) {
            let message =
                format!("the worst frame takes {}, but the cartridge's blanking time leaves {left}", time(worst));
            errors.push(self.late(module, message).help(FASTEST));
        }

        let ram = self.memory.size();
        if let Some(budget) = module.settings.ram_budget.filter(|budget| ram > usize::from(*budget)) {
            let message = format!("the driver needs {} of RAM, but the budget is {budget}", bytes(ram));
            errors.push(self.ram_error(module.ram_budget_span, message));
        }
        let rom = self.totals.rom;
        if let Some(budget) = module.settings.rom_budget.filter(|budget| rom > usize::from(*budget)) {
            let message = format!("the driver needs {} of ROM, but the budget is {budget}", bytes(rom));
            let help =
                format!("the nearest budget that can be met is {} rom; or shorten or remove a sound", bytes(rom));
            errors.push(Diagnostic::error(module.rom_budget_span, message).help(help).replace_with(rom.to_string()));
        }
        // A bank's wrappers for cartridge RAM grow with the state of the other banks, after it has been packed.
        for bank in &self.banks {
            let site = host.site(bank.contents.bank, self.is_banked).within_room(module, bank.contents.bank);
            if bank.code.size() > site.capacity {
                errors.push(Overflow::rom(&bank.contents, Some(bank.code.size()), site).report(module, host));
            }
        }
        let (needed, capacity) = (self.totals.all_ram(), host.free_ram());
        if needed > capacity {
            errors.push(Overflow::Ram { needed, capacity }.report(module, host));
        }

        for (sound, _) in program.sounds() {
            self.check_own_budgets(program, host, sound, &mut errors);
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// With no budget to say otherwise, an update may take any time at all, but no game has more than a frame for it.
    pub fn warnings(&self, program: &Program) -> Diagnostics {
        let (module, tv) = (program.module(), program.tv());
        let (worst, frame) = (self.worst_frame(), Cycles::SCANLINE * tv.lines());
        let mut warnings = Diagnostics::default();
        if worst > frame {
            let message = format!("the worst frame takes {}, and a whole TV frame has only {frame}", time(worst));
            let Diagnostic { span, message, notes, .. } = self.late(module, message);
            let warning = notes.into_iter().fold(Diagnostic::warning(Lint::LongFrame, span, message), Diagnostic::note);
            warnings
                .push(warning.help("the picture would roll; spread the work over more frames, and state a `budget`"));
        }
        warnings.retain(|warning| !module.allows(warning));
        warnings
    }

    fn check_own_budgets(&self, program: &Program, host: &dyn Host, sound: SoundId, errors: &mut Diagnostics) {
        let module = program.module();
        let name = &module[sound].name;
        let alone = self.alone(sound);
        if let Some(budget) = module[sound].budget.filter(|budget| alone > budget.value) {
            let message =
                format!("the worst frame of `{name}` takes {}, but its budget is {}", time(alone), budget.value);
            let error = self.explain(module, sound, message);
            errors.push(nearest_time(error, module, Some(budget.span), alone));
        }
        if let Some(budget) = module[sound].ram_budget
            && let Some(ram) = self.ram_alone(program, host, sound).filter(|ram| *ram > usize::from(budget.value))
        {
            let message = format!("`{name}` needs {} of RAM, but its budget is {}", bytes(ram), budget.value);
            errors.push(match module.startable().len() {
                1 => self.ram_error(Some(budget.span), message),
                _ => nearest_ram(Diagnostic::error(budget.span, message), ram),
            });
        }
    }

    /// The RAM of the most frugal driver that holds only `sound` and what it is tied to.
    fn ram_alone(&self, program: &Program, host: &dyn Host, sound: SoundId) -> Option<usize> {
        let module = program.module();
        if module.startable().len() == 1 {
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
        nearest_ram(Diagnostic::error(span, message).note(uses), self.totals.ram)
    }

    /// An error about the worst frame of the whole program.
    fn late(&self, module: &Module, message: String) -> Diagnostic {
        let dearest = |is_song: bool| {
            let sounds = module.sound_ids().filter(|sound| module[*sound].song().is_some() == is_song);
            sounds.min_by_key(|sound| std::cmp::Reverse(self.alone(*sound)))
        };
        let name = |sound: SoundId| &module[sound].name;
        let (script, song) = match (dearest(false), dearest(true)) {
            (Some(script), song) => (script, song),
            (None, song) => return self.explain(module, song.expect("a plan has a sound"), message),
        };
        let channels = if module.settings.script_channel.is_some() { "" } else { " on both channels" };
        let playing = format!("the bound allows for `{}`{channels}", name(script));
        let error = self.explain(module, script, message);
        match song {
            Some(song) => error
                .note(format!("{playing}, over `{}`", name(song)))
                .related(module[song].span, "this song may play at the same time"),
            None => error.note(playing),
        }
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
