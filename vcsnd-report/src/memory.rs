//! The maps of each bank and of RAM.

use super::html::{Html, html};
use crate::count;
use vcsnd_rom::{BankCosts, Costs, Region};

const RAM_BYTES: usize = 128;

/// A run of bytes, with a colour that differs from its neighbours'.
struct Part<'a> {
    name: &'a str,
    size: usize,
    hue: usize,
}

fn parts<'a>(regions: impl Iterator<Item = (&'a str, usize)>) -> Vec<Part<'a>> {
    let regions = regions.filter(|(_, size)| *size > 0).enumerate();
    let part = |(number, (name, size))| Part { name, size, hue: (212 + number * 137) % 360 };
    regions.map(part).collect()
}

fn named(region: &Region) -> (&str, usize) {
    (&region.name, region.size)
}

fn legend(parts: &[Part<'_>]) -> Html {
    let items = parts.iter().map(|part| {
        html!(
            r#"<li><i style="--hue:{hue}"></i><span>{name}</span><small>{size}</small>"#,
            hue = part.hue,
            name = part.name,
            size = count(part.size, "byte"),
        )
    });
    html!("<ul class=legend>{items}</ul>", items = items.collect::<Html>())
}

pub fn maps(costs: &Costs) -> Html {
    costs.banks.iter().map(bank).chain([ram(costs)]).collect()
}

fn bank(bank: &BankCosts) -> Html {
    let parts = parts(bank.map.iter().map(named));
    let bars = parts.iter().map(|part| {
        html!(
            r#"<span style="--hue:{hue};flex:{size}" title="{name}: {size}"></span>"#,
            hue = part.hue,
            name = part.name,
            size = part.size,
        )
    });
    html!(
        r#"<h3>Bank {number} <small>{used} used, {free} free; {layout}</small></h3>
<div class=bank>{bars}<b style="flex:{free}"></b></div>{legend}"#,
        number = bank.number,
        used = count(bank.used, "byte"),
        free = bank.free,
        layout = bank.layout,
        bars = bars.collect::<Html>(),
        legend = legend(&parts),
    )
}

fn ram(costs: &Costs) -> Html {
    let borrowed = [("scratch, during a call", costs.scratch), ("stack, during a call", costs.stack)];
    let parts = parts(costs.ram_map.iter().map(named).chain(borrowed));
    let bytes = parts.iter().flat_map(|part| std::iter::repeat_n(part, part.size));
    let used = bytes
        .map(|part| html!(r#"<span style="--hue:{hue}" title="{name}"></span>"#, hue = part.hue, name = part.name));
    let cells = used.chain(std::iter::repeat_with(|| html!("<span></span>")));
    html!(
        "<h3>RAM <small>{own} of {all} bytes are the driver's own</small></h3><div class=ram>{cells}</div>{legend}",
        own = costs.ram,
        all = RAM_BYTES,
        cells = cells.take(RAM_BYTES).collect::<Html>(),
        legend = legend(&parts),
    )
}
