//! Joins sounds that were compiled apart into one program.
//!
//! Each part is decoded and renumbered to follow those before it. There is no source, so every span is empty, and its
//! file is the number of its part.

use crate::limits::MAX_GAME_REGISTERS;
use crate::{check, lower, stored};
use std::fmt::Display;
use vcsnd_core::ir::{Block, BlockId, BlockKind, Input, Instr, Module, Op, Operand, Pc};
use vcsnd_core::ir::{Sound, SoundKind, Source, Table, Target};
use vcsnd_core::{Diagnostic, Diagnostics, FileId, InputId, Lint, OutputId, Program, Settings, SoundId, Span};

/// A [`Portable`](stored::Portable) program of one sound, whose const expressions have been added to its bytes.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// What the sound is to be called.
    pub name: &'a str,
    pub header: &'a [u8],
    pub bytes: &'a [u8],
}

/// One program with all these sounds, each of which keeps its bytes.
///
/// Parts share the inputs and the published registers that they declare alike. What a part states about its own
/// build, such as a back end or a budget for the whole driver, is left out.
pub fn link(parts: &[Part<'_>], settings: &Settings) -> Result<Program, Diagnostics> {
    let mut linker =
        Linker { parts, module: Module::default(), second_halves: Vec::new(), errors: Diagnostics::default() };
    let mut stated = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        let span = Span::new(FileId(number as u32), 0..0);
        let unreadable = |cause| Diagnostic::error(span, format!("cannot read `{}`: {cause}", part.name));
        let module = stored::unpack(part.header, part.bytes).map_err(unreadable)?;
        linker.add(&module, span);
        stated.push((span, module.settings));
    }
    linker.module.sounds.append(&mut linker.second_halves);
    linker.settle(&stated, settings);
    linker.check_limits();

    let Linker { module, mut errors, .. } = linker;
    errors.retain(|warning| !module.allows(warning));
    // The back ends need the proof. Its warnings were given when each part was compiled.
    let mut findings = Diagnostics::default();
    let proof = check::check(&module, &mut findings);
    findings.retain(|_| false);
    errors.append(findings);
    if errors.has_errors() { Err(errors) } else { Ok(Program::proven(module, proof, errors)) }
}

struct Linker<'a> {
    parts: &'a [Part<'a>],
    module: Module,
    /// They follow all the sounds that a game can start.
    second_halves: Vec<Sound>,
    errors: Diagnostics,
}

/// Where the items of one part go in the whole.
struct Renumbering<'a> {
    part: &'a Module,
    first_block: usize,
    first_table: usize,
    block_starts: Vec<Pc>,
    inputs: Vec<InputId>,
    outputs: Vec<OutputId>,
}

impl Linker<'_> {
    fn name(&self, span: Span) -> &str {
        self.parts[span.file.0 as usize].name
    }

    fn add(&mut self, part: &Module, span: Span) {
        let name = self.name(span).to_owned();
        let numbers = [self.module.sounds.len(), self.parts.len() + self.second_halves.len()];
        let renumber_sound = |sound: SoundId| SoundId(numbers[usize::from(part.is_second_half(sound))]);
        // Each block gains the implicit end that bytecode leaves out.
        let block_starts = part.blocks.iter().scan(Pc(self.module.code.len() as u32), |next, block| {
            Some(std::mem::replace(next, next.plus(block.pcs().count() as u32 + 1)))
        });
        let places = Renumbering {
            part,
            first_block: self.module.blocks.len(),
            first_table: self.module.tables.len(),
            block_starts: block_starts.collect(),
            inputs: part.inputs.iter().map(|input| self.input(Input { span, ..input.clone() })).collect(),
            outputs: part.outputs.iter().map(|output| self.output(&output.name, span)).collect(),
        };

        for (old, start) in part.blocks.iter().zip(&places.block_starts) {
            let block = BlockId(self.module.blocks.len());
            let (name, kind, end) = match old.kind {
                BlockKind::Script(sound) => (name.clone(), BlockKind::Script(renumber_sound(sound)), Instr::Stop),
                routine @ BlockKind::Routine { .. } => (old.name.clone(), routine, Instr::Ret),
            };
            let op = |instr, implicit| Op { instr, block, span, label: None, implicit };
            self.module.code.extend(old.pcs().map(|pc| op(places.instruction(pc), false)).chain([op(end, true)]));
            let code = *start..Pc(self.module.code.len() as u32);
            self.module.blocks.push(Block { name, span, kind, code, ..old.clone() });
        }
        self.module.tables.extend(part.tables.iter().map(|table| Table { span, ..table.clone() }));
        self.module.allowed.extend(&part.allowed);

        for id in part.sound_ids() {
            let partner = part[id].partner.map(renumber_sound);
            let pace = part[id].pace.map(|input| places.inputs[input.0]);
            let mut sound = Sound { name: name.clone(), span, partner, pace, ..part[id].clone() };
            match &mut sound.kind {
                SoundKind::Script(block) => block.0 += places.first_block,
                SoundKind::Song(song) => song.tracks.iter_mut().for_each(|track| track.spans.fill(span)),
            }
            let stated = sound.bank.iter_mut().map(|bank| &mut bank.span);
            let stated = stated.chain(sound.budget.iter_mut().map(|budget| &mut budget.span));
            stated.chain(sound.ram_budget.iter_mut().map(|budget| &mut budget.span)).for_each(|stated| *stated = span);
            if part.is_second_half(id) { &mut self.second_halves } else { &mut self.module.sounds }.push(sound);
        }
    }

    fn input(&mut self, input: Input) -> InputId {
        let Some(number) = self.module.inputs.iter().position(|known| known.name == input.name) else {
            self.module.inputs.push(input);
            return InputId(self.module.inputs.len() - 1);
        };
        let known = &self.module.inputs[number];
        if (&known.range, known.first) != (&input.range, input.first) {
            let [one, other] =
                [known, &input].map(|it| format!("`in {:?} = {}` in `{}`", it.range, it.first, self.name(it.span)));
            let error = Diagnostic::error(input.span, format!("the input `{}` is {one}, but {other}", input.name));
            self.errors.push(error.help("declare it alike in both, or rename one"));
        }
        InputId(number)
    }

    fn output(&mut self, name: &str, span: Span) -> OutputId {
        let outputs = &mut self.module.outputs;
        OutputId(outputs.iter().position(|known| known.name == name).unwrap_or_else(|| {
            outputs.push(vcsnd_core::ir::Output { name: name.to_owned(), span });
            outputs.len() - 1
        }))
    }

    /// The caller's settings, and where those are silent, what the parts rely on.
    fn settle(&mut self, stated: &[(Span, Settings)], caller: &Settings) {
        let mut settings = caller.clone();
        settings.calls.extend(stated.iter().flat_map(|(_, part)| &part.calls));
        let mixed_tv = |span, message| Diagnostic::warning(Lint::MixedTv, span, message);
        settings.tv = caller.tv.or_else(|| self.first(stated, "tv", |part| part.tv, mixed_tv));
        settings.song_channel = caller
            .song_channel
            .or_else(|| self.first(stated, "song_channel", |part| part.song_channel, Diagnostic::error));
        settings.script_channel = caller
            .script_channel
            .or_else(|| self.first(stated, "script_channel", |part| part.script_channel, Diagnostic::error));
        self.module.settings = settings;
    }

    /// The value of the first part that states a setting. Each that differs from it gets a complaint.
    fn first<T: Copy + Eq + Display>(
        &mut self,
        stated: &[(Span, Settings)],
        keyword: &str,
        setting: fn(&Settings) -> Option<T>,
        complain: fn(Span, String) -> Diagnostic,
    ) -> Option<T> {
        let mut values = stated.iter().filter_map(|(span, part)| Some((*span, setting(part)?)));
        let (first_span, first) = values.next()?;
        for (span, other) in values.filter(|(_, other)| *other != first) {
            let [one, another] = [span, first_span].map(|span| self.name(span));
            let message = format!("`{one}` states `{keyword} {other}`, but `{another}` states `{keyword} {first}`");
            self.errors.push(complain(span, message).help("make them agree"));
        }
        Some(first)
    }

    /// What holds for each part alone may not hold for all together, or under the caller's settings.
    fn check_limits(&mut self) {
        let module = &self.module;
        let inputs: Vec<_> = module.inputs.iter().map(|input| (&*input.name, input.span)).collect();
        let outputs: Vec<_> = module.outputs.iter().map(|output| (&*output.name, output.span)).collect();
        let mut names: Vec<&str> = self.parts.iter().map(|part| part.name).collect();
        for (registers, kind) in [(inputs, "input"), (outputs, "published register")] {
            for (number, (name, span)) in registers.into_iter().enumerate() {
                let fault = match number {
                    MAX_GAME_REGISTERS => format!("is past the limit of {MAX_GAME_REGISTERS}"),
                    _ if names.contains(&name) => "has the name of a sound or of another register".to_owned(),
                    _ => {
                        names.push(name);
                        continue;
                    }
                };
                let sound = self.parts[span.file.0 as usize].name;
                self.errors.push(Diagnostic::error(span, format!("the {kind} `{name}` of `{sound}` {fault}")));
            }
        }
        for sound in module.startable() {
            lower::misplaced(sound, false, &module.settings).into_iter().for_each(|error| self.errors.push(error));
            if let Some(only) = module.settings.script_channel.filter(|_| sound.partner.is_some()) {
                let message =
                    format!("`{}` plays on both channels, but `script_channel {only}` gives effects one", sound.name);
                self.errors.push(Diagnostic::error(sound.span, message));
            }
        }
    }
}

impl Renumbering<'_> {
    fn instruction(&self, pc: Pc) -> Instr {
        let source = |source: &mut Source| {
            if let Source::Input(input) = source {
                *input = self.inputs[input.0];
            }
        };
        let operand = |operand: &mut Operand| {
            if let Operand::Source(read) = operand {
                source(read);
            }
        };
        let mut instr = self.part[pc].instr.clone();
        if let Instr::Move(Target::Output(output), _) | Instr::Lkup(Target::Output(output), ..) = &mut instr {
            *output = self.outputs[output.0];
        }
        match &mut instr {
            Instr::Move(_, value) | Instr::Alu(_, _, value) => operand(value),
            Instr::Trunc(_, read) | Instr::Ongo { index: read, .. } | Instr::Zert(read) => source(read),
            Instr::Compare(left, right, _) => {
                source(left);
                operand(right);
            }
            Instr::Lkup(_, table, index) => {
                table.0 += self.first_table;
                source(index);
            }
            Instr::Call(routine, arguments) => {
                routine.0 += self.first_block;
                arguments.iter_mut().for_each(operand);
            }
            Instr::Go(target) => {
                let block = self.part[*target].block;
                *target = self.block_starts[block.0].plus(target.0 - self.part[block].code.start.0);
            }
            Instr::Done | Instr::Wait(_) | Instr::Durd(_) | Instr::Stop | Instr::Div2(_) | Instr::Dect(_) => {}
            Instr::Flgt | Instr::Ret | Instr::Retf => {}
        }
        instr
    }
}
