//! What a program costs. These build drivers, which may take seconds.

use crate::document::{Offsets, compile, message};
use serde_json::{Value, json};
use vcsnd_report::Report;
use vcsnd_rom::{Alternative, Driver};

/// The totals, the missed budgets, the charts' data and the report's page.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn measure(name: &str, text: &str) -> Result<String, String> {
    let program = compile(name, text)?;
    let report = Report::new(&program).map_err(message)?;
    let totals = report.costs().map(|costs| {
        json!({ "rom": costs.rom, "ram": costs.ram, "scratch": costs.scratch, "stack": costs.stack, "cycles": costs.worst_frame.0 })
    });
    let answer = json!({
        "totals": totals,
        "problems": Offsets::new(text).diagnostics(report.problems(), None),
        "charts": report.charts(),
        "page": report.html(),
    });
    Ok(answer.to_string())
}

/// The other drivers worth having. There are none if an export would fail.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn alternatives(name: &str, text: &str) -> Result<String, String> {
    let others = Driver::build_with_alternatives(&compile(name, text)?).map(|(_, others)| others).unwrap_or_default();
    let describe = |Alternative { optimize, totals, .. }| {
        json!({
            "optimize": optimize.name(),
            "rom": totals.rom,
            "ram": totals.ram,
            "scratch": totals.scratch,
            "stack": totals.stack,
            "cycles": totals.worst_frame.0,
        })
    };
    Ok(others.into_iter().map(describe).collect::<Value>().to_string())
}
