//! From a header and its bytes to a module that can be printed, though it has not been checked.

use super::decode::script::{self, Layout};
use super::decode::song;
use super::jingle;
use super::reader::{Read, Reader, Unreadable};
use crate::limits::*;
use crate::stored::{VERSION, extensions, version_of};
use std::str::FromStr;
use vcsnd_core::bytecode::script::format;
use vcsnd_core::ir::{Allow, Bank, Block, BlockId, BlockKind, Input, Module, Output, Pc, Reg, Sound};
use vcsnd_core::ir::{SoundKind, Stated, Table, TableId, Value};
use vcsnd_core::{Call, Cycles, InputId, Lint, OutputId, Settings, SoundId, Span};

/// Longer than the list of any setting's choices.
const MAX_CHOICES: usize = 64;
/// A jingle is stored as two.
const MAX_STORED_SOUNDS: usize = 2 * MAX_SOUNDS;

struct Loader<'a> {
    module: Module,
    bytes: Reader<'a>,
    /// For each sound, whether a unit has held it.
    is_held: Vec<bool>,
    /// The events of the songs so far. A few bytes can stand for thousands.
    events: usize,
}

fn stated<T>(value: T) -> Stated<T> {
    Stated { value, span: Span::default() }
}

fn choice<T: FromStr>(header: &mut Reader<'_>) -> Read<T> {
    let unknown = Unreadable::Unknown { offset: header.offset };
    header.text()?.parse().map_err(|_| unknown)
}

fn settings(header: &mut Reader<'_>) -> Read<Settings> {
    let mut settings = Settings::default();
    settings.tv = header.optional(choice)?;
    settings.size = header.optional(choice)?;
    settings.backend = header.optional(choice)?;
    settings.optimize = header.optional(choice)?;
    settings.budget = header.optional(Reader::number)?.map(Cycles);
    settings.ram_budget = header.optional(Reader::number)?;
    let calls: Vec<Call> = header.list(MAX_CHOICES, choice)?;
    settings.calls.extend(&calls);
    Ok(settings)
}

/// A warning that this version does not have needs no allowing.
fn allowed(header: &mut Reader<'_>) -> Read<Vec<Allow>> {
    let names = header.list(MAX_CHOICES, Reader::text)?;
    let lints = Lint::NAMES.iter().filter(|(_, lint)| names.iter().any(|name| name == lint));
    Ok(lints.map(|&(lint, _)| Allow { lint, scope: None }).collect())
}

fn input(header: &mut Reader<'_>) -> Read<Input> {
    Ok(Input {
        name: header.name()?,
        span: Span::default(),
        range: header.number()?..=header.number()?,
        first: header.number()?,
    })
}

fn output(header: &mut Reader<'_>) -> Read<Output> {
    Ok(Output { name: header.name()?, span: Span::default() })
}

/// Its kind and its bank are its unit's to set.
fn sound(header: &mut Reader<'_>) -> Read<Sound> {
    let plain = Sound::new(header.name()?, Span::default(), SoundKind::Script(BlockId(0)));
    Ok(Sound {
        title: header.optional(Reader::text)?,
        author: header.optional(Reader::text)?,
        priority: header.number()?,
        budget: header.optional(Reader::number)?.map(Cycles).map(stated),
        ram_budget: header.optional(Reader::number)?.map(stated),
        ..plain
    })
}

fn extension(header: &mut Reader<'_>, module: &mut Module) -> Read<()> {
    let unknown = Unreadable::Unknown { offset: header.offset };
    let (name, numbers) = (header.text()?, header.list(MAX_TOKENS, Reader::number)?);
    extensions::apply(module, &name, &numbers).ok_or(unknown)
}

pub fn module(mut header: Reader<'_>, bytes: Reader<'_>) -> Read<Module> {
    let is_extended = version_of(header.rest) == VERSION;
    header.take(is_extended.into())?;
    let module = Module {
        settings: settings(&mut header)?,
        allowed: allowed(&mut header)?,
        inputs: header.list(MAX_GAME_REGISTERS, input)?,
        outputs: header.list(MAX_GAME_REGISTERS, output)?,
        sounds: header.list(MAX_STORED_SOUNDS, sound)?,
        ..Module::default()
    };
    let mut loader = Loader { is_held: vec![false; module.sounds.len()], module, bytes, events: 0 };
    header.list(MAX_SOUNDS, |header| loader.unit(header))?;
    if loader.is_held.contains(&false) {
        return Err(header.damaged("a sound has no bytes"));
    }
    if is_extended {
        let start = header;
        header.list(MAX_TOKENS, |header| extension(header, &mut loader.module))?;
        jingle::restore_all(&mut loader.module).ok_or(start.damaged("the halves of a jingle do not go together"))?;
    }
    header.finish()?;
    loader.bytes.finish()?;
    Ok(loader.module)
}

impl Loader<'_> {
    fn unit(&mut self, header: &mut Reader<'_>) -> Read<()> {
        let bank = header.optional(|header| header.index(MAX_BANK as usize + 1))?;
        let bank = bank.map(|bank| stated(Bank(bank as u8)));
        let start = self.bytes;
        if let Some(sound) = header.optional(|header| self.hold(header, bank))? {
            let bytes = self.bytes.take(header.number()?)?;
            let song = song::decode(bytes, Span::default()).map_err(|at| start.locate(at))?;
            self.events += song.tracks[0].events.len() + song.tracks[1].events.len();
            self.module.sounds[sound.index()].kind = SoundKind::Song(song);
        } else {
            let layout = self.layout(header, bank)?;
            let decoded = script::decode(start.rest, &layout, &mut self.module);
            decoded.map_err(|at| start.locate(at))?;
        }
        // Each block may end with an instruction that its source does not have.
        let most_instructions = MAX_INSTRUCTIONS + self.module.blocks.len();
        if self.events > MAX_TOKENS || self.module.code.len() > most_instructions {
            return Err(start.damaged("it holds more than any source can"));
        }
        Ok(())
    }

    /// Reads the number of a sound that the unit holds.
    fn hold(&mut self, header: &mut Reader<'_>, bank: Option<Stated<Bank>>) -> Read<SoundId> {
        let twice = header.damaged("a sound is stored twice");
        let sound = header.index(self.is_held.len())?;
        if std::mem::replace(&mut self.is_held[sound], true) {
            return Err(twice);
        }
        self.module.sounds[sound].bank = bank;
        Ok(SoundId(sound))
    }

    fn layout(&mut self, header: &mut Reader<'_>, bank: Option<Stated<Bank>>) -> Read<Layout> {
        let (start, mut layout) = (self.bytes.offset, Layout::default());
        let (inputs, outputs) = (self.module.inputs.len(), self.module.outputs.len());
        layout.links.inputs = header.list(inputs, |header| header.index(inputs).map(InputId))?;
        layout.links.outputs = header.list(outputs, |it| it.index(outputs).map(OutputId))?;
        layout.blocks = header.list(MAX_SOUNDS, |header| {
            let sound = self.hold(header, bank)?;
            let block = BlockId(self.module.blocks.len());
            self.module.sounds[sound.index()].kind = SoundKind::Script(block);
            let name = self.module[sound].name.clone();
            self.block(header, name, BlockKind::Script(sound), start)
        })?;
        let room = (MAX_STORED_SOUNDS + MAX_ROUTINES).saturating_sub(self.module.blocks.len());
        layout.blocks.extend(header.list(room, |header| {
            let name = header.name()?;
            let parameters = header.index(usize::from(Reg::COUNT) + 1)? as u8;
            self.block(header, name, BlockKind::Routine { parameters }, start)
        })?);
        header.list(MAX_TABLES - self.module.tables.len(), |header| {
            let table = TableId(self.module.tables.len());
            layout.tables.insert(self.bytes.offset - start, table);
            let name = header.name()?;
            let entries = self.bytes.take(header.index(MAX_TABLE_ENTRIES + 1)?)?;
            self.module.tables.push(Table {
                name,
                span: Span::default(),
                entries: entries.iter().copied().map(Value::Known).collect(),
                bank: None,
            });
            Ok(())
        })?;
        Ok(layout)
    }

    /// Adds a block with no code yet, and reads where its bytes lie in the unit that starts at `unit`.
    fn block(
        &mut self,
        header: &mut Reader<'_>,
        name: String,
        kind: BlockKind,
        unit: usize,
    ) -> Read<(BlockId, std::ops::Range<usize>)> {
        let (block, start) = (BlockId(self.module.blocks.len()), self.bytes.offset - unit);
        let size = self.bytes.take(header.number()?)?.len();
        if start + size > format::MAX_UNIT_BYTES {
            return Err(header.damaged("a unit is larger than its limit"));
        }
        self.module.blocks.push(Block {
            name,
            span: Span::default(),
            kind,
            code: Pc(0)..Pc(0),
            bank: None,
            intact: true,
        });
        Ok((block, start..start + size))
    }
}
