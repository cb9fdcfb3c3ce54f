//! Starts a script.

use super::design::{Design, Entry};
use super::symbols::{CELLS, FLAG, INDEX, PAGE, WAIT, WAIT_HIGH, WINDOW};
use super::usage::common;
use crate::asm::{Code, Label, Operand, Ram, imm};
use crate::engine;
use std::collections::BTreeSet;
use vcsnd_core::bytecode::script::{Field, Form, Sink, format};
use vcsnd_core::ir::TiaReg;

/// The registers that a script may use before it has set them, as far as its opening instructions show.
fn read_unset(design: &Design<'_>, entry: Entry) -> BTreeSet<Ram> {
    let unit = &design.units[entry.unit];
    let cell = |number: usize| CELLS + 2 * (unit.window + number);
    let mut unset: BTreeSet<Ram> = TiaReg::ALL.map(engine::tia).into_iter().collect();
    unset.extend((0..unit.encoded.windows.cells).map(cell));
    let mut read = BTreeSet::new();
    let start = unit.encoded.starts[&entry.pc];
    for placed in unit.encoded.ops.iter().skip_while(|op| op.offset < start) {
        let form = placed.op.form();
        let named = placed.op.fields.iter().filter_map(|field| match field {
            Field::Cell(number @ 0..) => Some(cell(*number as usize)),
            _ => None,
        });
        let mut named: Vec<Ram> = named.collect();
        let sink = match form {
            Form::Set(sink) | Form::Copy(sink) | Form::Lookup(sink) => sink,
            Form::Trunc(register) => Sink::Tia(register),
            Form::SetVolumeAndDone => Sink::Tia(TiaReg::Audv),
            _ => break,
        };
        let written = match (sink, placed.op.fields.last()) {
            (Sink::Cell, Some(Field::Cell(..0))) => break,
            (Sink::Cell, _) => named.pop(),
            (Sink::Tia(register), _) => Some(engine::tia(register)),
            (Sink::Output, _) => None,
        };
        read.extend(named.into_iter().filter(|source| unset.contains(source)));
        unset.retain(|register| Some(*register) != written);
        if form == Form::SetVolumeAndDone {
            break;
        }
    }
    read.extend(unset);
    read
}

/// A value for script Y: a constant if all have the same, and else a table, which goes to `data`.
fn by_script(values: Vec<u8>, stem: &'static str, about: &'static str, data: &mut Code) -> Operand {
    common(values.iter().copied()).map_or_else(
        || {
            data.label(Label::new(stem)).data(values).note(about);
            Label::new(stem).y()
        },
        imm,
    )
}

pub fn start(design: &Design<'_>, data: &mut Code) -> Code {
    let mut code = Code::new();
    let mut cleared: BTreeSet<Ram> = design.entries.iter().flat_map(|entry| read_unset(design, *entry)).collect();
    cleared.extend(&[WAIT, WAIT_HIGH][..design.wait_bytes]);
    cleared.extend(design.flag.filter(|home| *home == FLAG));
    if !cleared.is_empty() {
        code.lda(imm(0)).note("what a script may use before it sets it");
    }
    for variable in cleared {
        code.sta(variable.x());
    }

    let (mut pages, mut indexes, mut windows) = (Vec::new(), Vec::new(), Vec::new());
    for entry in &design.entries {
        let unit = &design.units[entry.unit];
        let offset = unit.encoded.starts[&entry.pc];
        pages.push((unit.first_page + offset / format::PAGE) as u8);
        indexes.push((offset as u8).wrapping_sub(1));
        windows.push((2 * unit.window) as u8);
    }
    if design.moves_window {
        let window = by_script(windows, "first_window", "where each script's REG0 is", data);
        code.txa().ora(window).sta(WINDOW.x());
    }
    let index = by_script(indexes, "first_index", "the byte before each script", data);
    code.lda(index).sta(INDEX.x());
    if pages.len() > 1 && pages.iter().copied().eq((1..=u8::MAX).take(pages.len())) {
        code.iny().sty(PAGE.x()).note("each script has one page");
    } else {
        let page = by_script(pages, "first_page", "each script's page", data);
        code.lda(page).sta(PAGE.x());
    }
    code
}
