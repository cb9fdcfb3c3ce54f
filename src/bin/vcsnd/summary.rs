//! The lines that `build` and `export` end with.

use vcsnd_core::{Cycles, Program};
use vcsnd_rom::Costs;

/// "1 byte", "2 bytes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn time(cycles: Cycles) -> String {
    format!("{cycles} cycles ({:.1} scanlines)", cycles.scanlines())
}

pub fn of(heading: &str, program: &Program, costs: &Costs) -> String {
    let mut rows = vec![("back end".to_owned(), costs.backend.to_string())];
    for bank in &costs.banks {
        let sounds = match bank.sounds.len() {
            0 => "no sounds".to_owned(),
            sounds => format!("{} ({})", count(sounds, "sound"), bank.layout),
        };
        let (used, free) = (count(bank.used, "byte"), bank.free);
        rows.push((format!("bank {}", bank.number), format!("{used} used, {free} free, {sounds}")));
    }
    let ram = count(costs.ram, "byte");
    rows.push(("RAM".to_owned(), format!("{ram}, {} scratch, {} stack", costs.scratch, costs.stack)));
    let budget = program.module().settings.budget;
    let budget = budget.map_or(String::new(), |budget| format!(", of a budget of {budget}"));
    rows.push(("worst frame".to_owned(), time(costs.worst_frame) + &budget));

    let rows = rows.iter().map(|(label, text)| format!("  {label:<12} {text}\n"));
    format!("{heading}\n{}", rows.collect::<String>())
}
