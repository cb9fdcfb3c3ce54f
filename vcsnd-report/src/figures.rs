//! The report as JSON. Its keys are promised to build scripts.

use super::notes::Kind;
use super::study::{SoundStudy, Study};
use serde_json::{Value, json};
use vcsnd_audio::Length;
use vcsnd_rom::{BankCosts, Region};

#[doc(hidden)]
pub fn figures(study: &Study<'_>) -> Value {
    let Study { program, costs, .. } = study;
    let calls = costs.calls.iter().map(|call| json!({ "name": call.name, "worst_cycles": call.worst.0 }));
    let lines = study.line_costs.iter().map(|(place, cost)| {
        json!({
            "file": study.sources.name(place.file),
            "line": place.line,
            "bytes": cost.bytes,
            "cycles": cost.cycles.map(|cycles| cycles.0),
        })
    });
    json!({
        "tv": program.tv().name(),
        "backend": costs.backend.name(),
        "rom_bytes": costs.banks.iter().map(|bank| bank.used).sum::<usize>(),
        "ram_bytes": costs.ram,
        "scratch_bytes": costs.scratch,
        "stack_bytes": costs.stack,
        "worst_cycles": costs.worst_frame.0,
        "budget_cycles": program.module().settings.budget.map(|budget| budget.0),
        "missed_budgets": study.misses,
        "banks": costs.banks.iter().map(bank).collect::<Value>(),
        "ram_map": map(&costs.ram_map),
        "calls": calls.collect::<Value>(),
        "sounds": study.sounds.iter().map(sound).collect::<Value>(),
        "lines": lines.collect::<Value>(),
    })
}

fn bank(bank: &BankCosts) -> Value {
    json!({
        "number": bank.number,
        "used_bytes": bank.used,
        "free_bytes": bank.free,
        "layout": bank.layout,
        "worst_cycles": bank.worst_update.0,
        "map": map(&bank.map),
    })
}

fn map(regions: &[Region]) -> Value {
    let region = |region: &Region| json!({ "name": region.name, "offset": region.offset, "bytes": region.size });
    regions.iter().map(region).collect()
}

fn sound(study: &SoundStudy<'_>) -> Value {
    let notes = study.tally().into_iter().filter_map(|(kind, count)| match kind {
        Kind::Pitched { name, cents, tone } => Some(json!({
            "note": name.to_string(),
            "cents": cents,
            "audc": tone.audc,
            "audf": tone.audf,
            "count": count,
        })),
        Kind::Noise(_) => None,
    });
    json!({
        "number": study.id.index(),
        "name": study.sound.name,
        "kind": study.kind(),
        "title": study.sound.title,
        "author": study.sound.author,
        "priority": study.sound.priority,
        "bank": study.costs.bank,
        "bytes": study.bytes,
        "frames": study.length.frames(),
        "ends": matches!(study.length, Length::Ends(_)),
        "worst_cycles": study.costs.worst_frame.0,
        "budget_cycles": study.budget.map(|budget| budget.0),
        "mean_cycles": study.mean_cycles(),
        "worst_frame": study.worst_frame(),
        "notes": notes.collect::<Value>(),
    })
}
