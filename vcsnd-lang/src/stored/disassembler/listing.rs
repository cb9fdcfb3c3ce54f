//! Prints decoded modules as source.

use crate::lex::quote;
use crate::music;
use crate::stored::names::Names;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::Cycles;
use vcsnd_core::bytecode::script::is_continued;
use vcsnd_core::ir::show;
use vcsnd_core::ir::{Block, BlockKind, Instr, Module, Pc, Sound, SoundKind, Table, Value};
use vcsnd_core::ir::{BlockId, Cues, Rate, Song, TableId};

const INDENT: &str = "    ";
const ENTRIES_A_LINE: usize = 16;

fn budgets(cycles: Option<Cycles>, bytes: Option<u8>) -> impl Iterator<Item = String> {
    let cycles = cycles.map(|cycles| format!("budget {cycles} cycles"));
    let bytes = bytes.map(|bytes| format!("budget {bytes} bytes"));
    cycles.into_iter().chain(bytes)
}

/// The lines that choose among ways to build a program.
pub fn build_settings(module: &Module) -> Vec<String> {
    let settings = &module.settings;
    let choices = [
        settings.size.map(|size| format!("size {size}")),
        settings.backend.map(|backend| format!("backend {backend}")),
        settings.optimize.map(|goal| format!("optimize {goal}")),
    ];
    let budgets = budgets(settings.budget, settings.ram_budget);
    let rom = settings.rom_budget.map(|bytes| format!("budget {bytes} bytes rom"));
    let rooms =
        module.bank_room.iter().map(|(bank, room)| format!("bank {} {{ budget {} bytes rom }}", bank.0, room.value));
    choices.into_iter().flatten().chain(budgets).chain(rom).chain(rooms).collect()
}

/// The lines that the sounds, or the game that plays them, rely on.
pub fn declarations(module: &Module) -> Vec<String> {
    let tv = module.settings.tv.map(|tv| format!("tv {tv}"));
    let calls = module.settings.calls.iter().map(|it| format!("calls {it}"));
    let allowed = module.allowed.iter().map(|allow| format!("allow {}", allow.lint.name()));
    let inputs =
        module.inputs.iter().map(|input| format!("input {} in {:?} = {}", input.name, input.range, input.first));
    let outputs = module.outputs.iter().map(|output| format!("publish {}", output.name));
    let channels = [("song_channel", module.settings.song_channel), ("script_channel", module.settings.script_channel)];
    let channels = channels.into_iter().filter_map(|(word, channel)| Some(format!("{word} {}", channel?)));
    let settings = tv.into_iter().chain(channels).chain(calls).chain(allowed);
    settings.chain(inputs).chain(outputs).collect()
}

pub fn source(declarations: &[String], modules: &mut [Module], names: &Names) -> String {
    let mut items = Vec::new();
    if !declarations.is_empty() {
        items.push(declarations.join("\n") + "\n");
    }
    for module in modules {
        label(module, names);
        let readers = readers(module);
        let body = |block: BlockId| instructions(module, block, &readers);
        items.extend(module.startable().iter().map(|one| sound(one, module, body)));
        let blocks = (0..module.blocks.len()).map(BlockId);
        items.extend(blocks.filter_map(|block| routine(&module[block], || body(block))));
        let shared = readers.iter().filter(|(_, blocks)| blocks.len() > 1);
        items.extend(shared.map(|(id, _)| table(&module[*id])));
    }
    items.join("\n")
}

/// The blocks that read each table.
type Readers = BTreeMap<TableId, BTreeSet<BlockId>>;

fn readers(module: &Module) -> Readers {
    let mut readers = Readers::new();
    for op in &module.code {
        if let Instr::Lkup(_, table, _) = op.instr {
            readers.entry(table).or_default().insert(op.block);
        }
    }
    readers
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// Labels what each block's own `GO`s name, with names that hide no others.
fn label(module: &mut Module, names: &Names) {
    for block in &module.blocks {
        let targets = block.pcs().filter_map(|pc| match module[pc].instr {
            Instr::Go(target) if block.code.contains(&target) => Some(target),
            _ => None,
        });
        let targets: BTreeSet<Pc> = targets.collect();
        let labels = (1..).map(|number| format!("label_{number}"));
        let labels = labels.filter(|label| !names.is_taken(label));
        for (target, label) in targets.into_iter().zip(labels) {
            module.code[target.index()].label = Some(label);
        }
    }
}

fn sound(sound: &Sound, module: &Module, body: impl Fn(BlockId) -> String) -> String {
    let (keyword, body) = match (&sound.kind, &sound.effect) {
        (_, Some(jingle)) => ("effect", music::listing(jingle)),
        (SoundKind::Script(block), _) => ("script", body(*block)),
        (SoundKind::Song(song), _) => match sound.pace {
            Some(input) => {
                let tracks = music::listing(&Song { rate: Rate::EVERY_FRAME, ..song.clone() });
                ("song", format!("{INDENT}pace {}\n{tracks}", module[input].name))
            }
            None => ("song", music::listing(song)),
        },
    };
    let texts = [("title", &sound.title), ("author", &sound.author)];
    let texts = texts.map(|(key, text)| Some(format!("{key} {}", quote(text.as_ref()?))));
    let priority = (sound.priority > 0).then(|| format!("priority {}", sound.priority));
    let flags = [("holds_song", sound.holds_song), ("background", sound.background)];
    let flags = flags.map(|(word, is_stated)| is_stated.then(|| word.to_owned()));
    let budgets = budgets(sound.budget.map(|budget| budget.value), sound.ram_budget.map(|budget| budget.value));
    let mut text = format!("{keyword} {} {{\n", sound.name);
    for line in texts.into_iter().flatten().chain(priority).chain(flags.into_iter().flatten()).chain(budgets) {
        text += &format!("{INDENT}{line}\n");
    }
    text = text + &body + &indented(&cues(&sound.cues)) + "}\n";
    match sound.bank {
        Some(bank) => format!("bank {} {{\n{}}}\n", bank.value.0, indented(&text)),
        None => text,
    }
}

fn cues(Cues { list, looped }: &Cues) -> String {
    if list.is_empty() {
        return String::new();
    }
    let mut marks: Vec<(u32, String)> = looped.iter().map(|looped| (looped.start, "LOOP\n".to_owned())).collect();
    marks.extend(list.iter().map(|(tick, value)| (*tick, format!("{INDENT}CUE {value}\n"))));
    marks.extend(looped.iter().map(|looped| (looped.end, String::new())));
    marks.sort_by_key(|(tick, _)| *tick);
    let (mut text, mut now) = ("cues {\n".to_owned(), 0);
    for (tick, line) in marks {
        if tick > now {
            text += &format!("{INDENT}HOLD {}\n", tick - now);
        }
        (text, now) = (text + &line, tick);
    }
    text + "}\n"
}

fn routine(block: &Block, body: impl Fn() -> String) -> Option<String> {
    let BlockKind::Routine { parameters } = block.kind else {
        return None;
    };
    let body = body();
    // The body uses `REG0` and so on, so these names need only hide nothing that it names.
    let names = (0..).map(|number| format!("argument_{number}"));
    let names = names.filter(|name| !body.contains(name.as_str()));
    let parameters: Vec<String> = names.take(parameters.into()).collect();
    let (name, parameters) = (&block.name, parameters.join(", "));
    Some(format!("routine {name}({parameters}) {{\n{body}}}\n"))
}

/// Whether this is the `STOP` or the `RET` that running off the block's end stands for.
fn is_implied(module: &Module, block: &Block, pc: Pc) -> bool {
    let end = match block.kind {
        BlockKind::Script(_) => Instr::Stop,
        BlockKind::Routine { .. } => Instr::Ret,
    };
    let is_last = pc.plus(1) == block.code.end && module[pc].label.is_none();
    is_last && module[pc].instr == end && is_continued(module, pc)
}

/// A table that only this block reads stands inside it, where its name cannot clash with another file's.
fn instructions(module: &Module, block: BlockId, readers: &Readers) -> String {
    let block = &module[block];
    let (mut text, mut own_tables) = (String::new(), BTreeSet::new());
    for pc in block.pcs().filter(|pc| !is_implied(module, block, *pc)) {
        if let Some(label) = &module[pc].label {
            text += &format!("{label}:\n");
        }
        text += &format!("{INDENT}{}\n", show(module, pc));
        if let Instr::Lkup(_, table, _) = module[pc].instr {
            own_tables.extend((readers[&table].len() == 1).then_some(table));
        }
    }
    for id in own_tables {
        text += &indented(&table(&module[id]));
    }
    text
}

fn table(table: &Table) -> String {
    let entries = table.entries.iter().filter_map(|entry| match entry {
        Value::Known(byte) => Some(byte.to_string()),
        Value::Extern(_) => None,
    });
    let entries: Vec<String> = entries.collect();
    let lines: Vec<String> = entries.chunks(ENTRIES_A_LINE).map(|line| line.join(", ")).collect();
    let (name, entries) = (&table.name, lines.join(&format!(",\n{INDENT}")));
    format!("table {name} {{\n{INDENT}{entries}\n}}\n")
}
