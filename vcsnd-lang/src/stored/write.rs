//! From a program to its header and its bytes.

use super::names::Names;
use super::wire::Writer;
use super::{VERSION, extensions};
use vcsnd_core::bytecode::script::format::MAX_UNIT_BYTES;
use vcsnd_core::bytecode::script::{Encoded, encode_unit};
use vcsnd_core::bytecode::song;
use vcsnd_core::ir::{BlockId, BlockKind, ExternId, Module, Sound, Unit};
use vcsnd_core::{Diagnostic, Diagnostics, Lint, Program};

#[derive(Clone, Default)]
pub struct Portable {
    /// What linking needs. It does not depend on the values of const expressions.
    pub header: Vec<u8>,
    /// What the driver runs: each unit's bytes in turn.
    pub bytes: Vec<u8>,
    /// The bytes to which a const expression is still to be added.
    pub patches: Vec<(usize, ExternId)>,
}

pub fn portable(program: &Program) -> Result<Portable, Diagnostics> {
    let module = program.module();
    let mut header = Writer::default();
    let is_extended = !extensions::fits_format_1(module);
    header.0.extend(is_extended.then_some(VERSION));
    write_settings(module, &mut header);
    header.list(&module.inputs, |header, input| {
        header.text(&input.name);
        for value in [*input.range.start(), *input.range.end(), input.first] {
            header.number(value.into());
        }
    });
    header.list(&module.outputs, |header, output| header.text(&output.name));
    header.list(&module.sounds, write_sound);

    let mut portable = Portable::default();
    let mut names = Names::default();
    names.reserve_public(module);
    let units = module.units();
    header.number(units.len());
    for unit in &units {
        let sound = &module[unit.sounds[0]];
        let too_large = |size: String| {
            let error = Diagnostic::error(sound.span, format!("`{}` {size}", sound.name));
            error.help("split it into sounds that each fit a bank of 4,096 bytes")
        };
        write_bank(module, unit, &mut header);
        header.list(sound.song().map(|_| unit.sounds[0].index()), Writer::number);
        if let Some(song) = sound.song() {
            let bytes = song::encode(song).map_err(|size| too_large(size.to_string()))?;
            header.number(bytes.len());
            portable.bytes.extend(bytes);
            continue;
        }
        let encoded = encode_unit(module, unit);
        let size = encoded.bytes.len();
        if size > MAX_UNIT_BYTES {
            let size = format!("takes {size} bytes as bytecode, and the limit is {MAX_UNIT_BYTES}");
            return Err(too_large(size).into());
        }
        write_scripts(module, &encoded, &mut names, &mut header);
        let start = portable.bytes.len();
        portable.patches.extend(encoded.patches.iter().map(|(offset, value)| (start + offset, *value)));
        portable.bytes.extend(encoded.bytes);
    }
    if is_extended {
        header.list(extensions::of(module), |header, (name, numbers)| {
            header.text(name);
            header.list(numbers, Writer::number);
        });
    }
    portable.header = header.0;
    Ok(portable)
}

fn write_settings(module: &Module, header: &mut Writer) {
    let settings = &module.settings;
    header.list(settings.tv.map(|tv| tv.name()), Writer::text);
    header.list(settings.size.map(|size| size.name()), Writer::text);
    header.list(settings.backend.map(|end| end.name()), Writer::text);
    header.list(settings.optimize.map(|goal| goal.name()), Writer::text);
    header.list(settings.budget.map(|it| it.0 as usize), Writer::number);
    header.list(settings.ram_budget.map(usize::from), Writer::number);
    header.list(settings.calls.iter().map(|call| call.name()), Writer::text);
    let is_allowed = |lint: Lint| module.allowed.iter().any(|allow| allow.lint == lint);
    let allowed = Lint::NAMES.iter().filter(|(lint, _)| is_allowed(*lint));
    header.list(allowed.map(|(_, name)| *name), Writer::text);
}

fn write_sound(header: &mut Writer, sound: &Sound) {
    header.text(&sound.name);
    header.list(sound.title.as_deref(), Writer::text);
    header.list(sound.author.as_deref(), Writer::text);
    header.number(sound.priority.into());
    header.list(sound.budget.map(|it| it.value.0 as usize), Writer::number);
    header.list(sound.ram_budget.map(|it| it.value.into()), Writer::number);
}

fn write_bank(module: &Module, unit: &Unit, header: &mut Writer) {
    header.list(unit.pin(module).map(|pin| pin.value.0.into()), Writer::number);
}

fn write_scripts(module: &Module, encoded: &Encoded, names: &mut Names, header: &mut Writer) {
    let links = &encoded.links;
    header.list(links.inputs.iter().map(|id| id.index()), Writer::number);
    header.list(links.outputs.iter().map(|id| id.index()), Writer::number);
    let start_of = |block: &BlockId| encoded.starts[&module[*block].code.start];
    let first_table = encoded.table_places.values().map(|table| table.start).min();
    let code_size = first_table.unwrap_or(encoded.bytes.len());

    let (mut scripts, mut routines) = (Vec::new(), Vec::new());
    for (number, id) in encoded.blocks.iter().enumerate() {
        let (block, start, end) =
            (&module[*id], start_of(id), encoded.blocks.get(number + 1).map_or(code_size, start_of));
        match block.kind {
            BlockKind::Script(sound) => scripts.push((sound, end - start)),
            BlockKind::Routine { parameters } => routines.push((block, parameters, end - start)),
        }
    }
    header.list(scripts, |header, (sound, size)| {
        header.number(sound.index());
        header.number(size);
    });
    header.list(routines, |header, (routine, parameters, size)| {
        header.text(&names.claim(&routine.name));
        header.number(parameters.into());
        header.number(size);
    });
    header.list(&encoded.tables, |header, table| {
        header.text(&names.claim(&module[*table].name));
        header.number(module[*table].entries.len());
    });
}
