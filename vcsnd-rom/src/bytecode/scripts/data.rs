//! The bytecode and the tables that link it, as a listing.

use super::design::{Design, Linkage};
use super::symbols::{BYTECODE, PAGE_HIGH, PAGE_LOW};
use crate::asm::{Byte, Code, Label};
use std::ops::Range;
use vcsnd_core::bytecode::script::format::PAGE;
use vcsnd_core::bytecode::script::{Encoded, Form, Placed};
use vcsnd_core::ir::{BlockKind, Module, show};

pub fn list(design: &Design<'_>, data: &mut Code) {
    if design.is_paged() {
        let units = design.units.iter().enumerate();
        let pages: Vec<Label> = units
            .flat_map(|(position, unit)| {
                (0..unit.encoded.pages()).map(move |page| BYTECODE.nth(position) + PAGE * page)
            })
            .collect();
        data.comment("The address of each page of bytecode, from page 1");
        data.label(PAGE_LOW).low_bytes(&pages);
        data.label(PAGE_HIGH).high_bytes(&pages);
    }
    for linkage in [Linkage::Inputs, Linkage::Outputs] {
        if let Some((starts, numbers)) = design.link_lists(linkage) {
            let unmarked = starts.iter().map(|at| at.wrapping_sub(linkage.mark()));
            let [starts_label, numbers_label] = linkage.labels();
            data.label(starts_label).data(unmarked);
            data.note("where each page's list starts");
            data.label(numbers_label).data(numbers);
            data.note("the lists");
        }
    }
    for (position, unit) in design.units.iter().enumerate() {
        list_unit(design.module, &unit.encoded, BYTECODE.nth(position), data);
    }
}

fn source_of(module: &Module, unit: &Encoded, placed: &Placed) -> String {
    let op = &module[placed.at];
    match placed.op.form() {
        Form::Link => return Form::Link.to_string(),
        _ if unit.starts[&placed.at] != placed.offset => return String::new(),
        _ => {}
    }
    let label = op.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
    let fused = placed.is_fused.then(|| show(module, placed.at.plus(1)));
    let fused = fused.map(|next| format!("  {next}")).unwrap_or_default();
    format!("{label}{}{fused}", show(module, placed.at))
}

fn list_unit(module: &Module, unit: &Encoded, label: Label, data: &mut Code) {
    let bytes = |range: Range<usize>| {
        range.map(|offset| match (unit.bytes[offset], unit.patches.get(&offset)) {
            (base, Some(&value)) => Byte::Extern { value, base },
            (byte, None) => Byte::Known(byte),
        })
    };
    let mut end = 0;
    for placed in &unit.ops {
        if end < placed.offset {
            data.data(bytes(end..placed.offset)).note("padding");
        }
        let block = &module[module[placed.at].block];
        if unit.starts[&block.code.start] == placed.offset {
            data.comment(match block.kind {
                BlockKind::Script(_) => format!("The script {}", block.name),
                BlockKind::Routine { .. } => format!("The routine {}", block.name),
            });
        }
        if placed.offset == 0 {
            data.label(label);
        }
        end = placed.offset + placed.op.size();
        data.data(bytes(placed.offset..end));
        data.note(source_of(module, unit, placed));
    }
    for table in &unit.tables {
        data.comment(format!("The table {}", module[*table].name));
        data.data(bytes(unit.table_places[table].clone()));
    }
}
