//! The report as JSON. Its keys are promised to build scripts.

use crate::study::{Kind, SoundStudy, Study};
use serde_json::{Value, json};
use vcsnd_audio::Length;
use vcsnd_rom::{BankCosts, Region};

pub fn figures(study: &Study<'_>) -> Value {
    let (module, costs) = (study.program.module(), study.costs.as_ref());
    let calls = costs.iter().flat_map(|costs| &costs.calls);
    let calls = calls.map(|call| json!({ "name": call.name, "worst_cycles": call.worst.0 }));
    let shared = study.shared.iter().map(|share| {
        let sounds: Value = share.sounds.iter().map(|sound| &*module[*sound].name).collect();
        json!({ "sounds": sounds, "bytes": share.bytes, "estimated": share.unread > 0 })
    });
    let lines = study.line_costs.iter().map(|(place, cost)| {
        json!({
            "file": study.outline.sources.name(place.file),
            "line": place.line,
            "bytes": cost.bytes,
            "estimated": cost.is_estimate,
            "cycles": cost.cycles.map(|cycles| cycles.0),
        })
    });
    let problems: Vec<&str> = study.problems.iter().map(|problem| &*problem.message).collect();
    json!({
        "tv": study.program.tv().name(),
        "backend": costs.map(|costs| costs.backend.name()),
        "rom_bytes": costs.map(|costs| costs.banks.iter().map(|bank| bank.used).sum::<usize>()),
        "ram_bytes": costs.map(|costs| costs.ram),
        "scratch_bytes": costs.map(|costs| costs.scratch),
        "stack_bytes": costs.map(|costs| costs.stack),
        "worst_cycles": costs.map(|costs| costs.worst_frame.0),
        "budget_cycles": module.settings.budget.map(|budget| budget.0),
        "missed_budgets": if costs.is_some() { &problems[..] } else { &[] },
        "does_not_fit": problems.first().filter(|_| costs.is_none()),
        "banks": costs.iter().flat_map(|costs| &costs.banks).map(bank).collect::<Value>(),
        "ram_map": map(costs.map_or(&[], |costs| &costs.ram_map)),
        "calls": calls.collect::<Value>(),
        "sounds": study.sounds.iter().map(|one| sound(study, one)).collect::<Value>(),
        "shared": shared.collect::<Value>(),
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

fn sound(study: &Study<'_>, sound: &SoundStudy<'_>) -> Value {
    let notes = sound.notes_by_kind().into_iter().filter_map(|(kind, notes)| match kind {
        Kind::Pitched { name, cents, tone } => Some(json!({
            "note": name.to_string(),
            "cents": cents,
            "audc": tone.audc,
            "audf": tone.audf,
            "count": notes.len(),
        })),
        Kind::Noise(_) => None,
    });
    let measures = sound.measures.as_ref();
    json!({
        "number": sound.id.index(),
        "name": sound.sound.name,
        "kind": sound.kind(),
        "title": sound.sound.title,
        "author": sound.sound.author,
        "priority": sound.sound.priority,
        "bank": measures.map(|measures| measures.costs.bank),
        "bytes": measures.map(|measures| measures.bytes),
        "estimated": measures.map(|measures| measures.is_estimate),
        "shared_bytes": measures.map(|_| study.shared_bytes(sound.id)),
        "dynamics_bytes": measures.and_then(|measures| measures.dynamics).map(|dynamics| dynamics.bytes),
        "frames": sound.length.frames(),
        "ends": matches!(sound.length, Length::Ends(_)),
        "worst_cycles": measures.map(|measures| measures.costs.worst_frame.0),
        "budget_cycles": sound.budget.map(|budget| budget.0),
        "mean_cycles": measures.map(|measures| measures.mean_cycles()),
        "worst_frame": measures.map(|measures| measures.worst_frame()),
        "notes": notes.collect::<Value>(),
    })
}
