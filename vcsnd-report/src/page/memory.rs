//! The maps of each bank and of RAM, and the bytes that sounds share.

use super::words::{about, count};
use crate::study::Study;
use maud::{Markup, html};
use std::ops::Range;
use vcsnd_rom::{BankCosts, Costs, Region};

const RAM: Range<usize> = 0x80..0x100;
/// Past this many, groups of sounds that share bytes are only summed.
const MAX_GROUPS: usize = 12;

/// Bytes with one purpose, and a colour that differs from their neighbours'.
struct Part<'a> {
    name: &'a str,
    size: usize,
    hue: usize,
}

fn hue(number: usize) -> usize {
    (212 + number * 137) % 360
}

pub fn section(study: &Study<'_>, costs: &Costs) -> Markup {
    html! {
        section {
            h2 { "Memory" }
            @for one in &costs.banks { (bank(one)) }
            @if !study.shared.is_empty() { (shared(study)) }
            (ram(costs))
        }
    }
}

fn legend_item(part: &Part<'_>, detail: &str) -> Markup {
    html! { li { i style={ "--hue:" (part.hue) } {} span { (part.name) } small { (detail) } } }
}

fn bank(bank: &BankCosts) -> Markup {
    // A player and its sounds may lie in several pieces, which get one colour and one entry.
    let mut parts: Vec<Part<'_>> = Vec::new();
    let mut pieces = Vec::new();
    for Region { name, size, .. } in &bank.map {
        let number = parts.iter().position(|part| part.name == name).unwrap_or_else(|| {
            parts.push(Part { name, size: 0, hue: hue(parts.len()) });
            parts.len() - 1
        });
        parts[number].size += size;
        pieces.push(Part { size: *size, ..parts[number] });
    }
    html! {
        h3 {
            "Bank " (bank.number) " "
            small { (count(bank.used, "byte")) " used, " (bank.free) " free; " (bank.layout) }
        }
        div.bank {
            @for Part { name, size, hue } in pieces {
                span style={ "--hue:" (hue) ";flex:" (size) } title={ (name) ": " (size) } {}
            }
            b style={ "flex:" (bank.free) } {}
        }
        ul.legend { @for part in &parts { (legend_item(part, &count(part.size, "byte"))) } }
    }
}

fn shared(study: &Study<'_>) -> Markup {
    let (listed, rest) = study.shared.split_at(study.shared.len().min(MAX_GROUPS));
    html! {
        h3 { "Shared bytes " small { "they stay until all of their sounds go" } }
        table.shared {
            @for share in listed {
                @let names: Vec<&str> = share.sounds.iter().map(|sound| &*study.sounds[sound.index()].sound.name).collect();
                tr { td.number { (about(share.unread > 0)) (share.bytes) } td { (names.join(", ")) } }
            }
            @if !rest.is_empty() {
                tr {
                    td.number { (rest.iter().map(|share| share.bytes).sum::<usize>()) }
                    td { (count(rest.len(), "smaller group")) }
                }
            }
        }
    }
}

/// The variables from the first byte of RAM and the scratch bytes after them, as `--format bin` places them.
fn ram(costs: &Costs) -> Markup {
    let own = costs.ram_map.iter().map(|region| (&*region.name, RAM.start + region.offset, region.size));
    let borrowed = [
        ("scratch, during a call", RAM.start + costs.ram, costs.scratch),
        ("stack, during a call", RAM.end.saturating_sub(costs.stack + 2), costs.stack),
        ("the game's return address", RAM.end - 2, 2),
    ];
    let used = own.chain(borrowed).filter(|(.., size)| *size > 0).enumerate();
    let parts: Vec<_> = used
        .map(|(number, (name, start, size))| (start..start + size, Part { name, size, hue: hue(number) }))
        .collect();
    let addresses = |bytes: &Range<usize>| match bytes.len() {
        1 => format!("${:02X}", bytes.start),
        _ => format!("${:02X}–${:02X}", bytes.start, bytes.end - 1),
    };
    html! {
        h3 {
            "RAM " small {
                (costs.ram) " of " (RAM.len()) " bytes are the driver's own. They are shown from $80, and a game may \
                 put them anywhere."
            }
        }
        div.ram {
            @for address in RAM {
                @let part = parts.iter().find(|(bytes, _)| bytes.contains(&address)).map(|(_, part)| part);
                span style=[part.map(|part| format!("--hue:{}", part.hue))] title=[part.map(|part| part.name)] {
                    (format!("{address:02X}"))
                }
            }
        }
        ul.legend { @for (bytes, part) in &parts { (legend_item(part, &addresses(bytes))) } }
    }
}
