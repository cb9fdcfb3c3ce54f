//! The report as one web page that needs no other file.

mod data;
mod listing;
mod memory;
mod overview;
mod sound;
mod words;

pub use data::charts;

use crate::study::{Line, Study};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::collections::BTreeMap;
use vcsnd_core::SoundId;
use words::count;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; media-src blob:";
const STYLE: &str = include_str!("../../assets/page.css");
/// JavaScript modules, each after those that it imports.
const MODULES: [&str; 7] = [
    include_str!("../../assets/tia.js"),
    include_str!("../../assets/sound.js"),
    include_str!("../../assets/player.js"),
    include_str!("../../assets/pen.js"),
    include_str!("../../assets/chart.js"),
    include_str!("../../assets/panel.js"),
    include_str!("../../assets/page.js"),
];

pub fn page(study: &Study<'_>) -> Markup {
    let mut owned: BTreeMap<Option<SoundId>, Vec<&Line<'_>>> = BTreeMap::new();
    for line in &study.outline.lines {
        owned.entry(line.owner).or_default().push(line);
    }
    let source_of = |owner| owned.get(&owner).map_or(&[][..], Vec::as_slice);
    let sounds = html! {
        @for sound in &study.sounds { (sound::section(study, sound, source_of(Some(sound.id)))) }
    };
    let memory = html! {
        @if let Some(costs) = &study.costs { (memory::section(study, costs)) }
    };
    let title = title(study);
    html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            title { (title) }
            style { (PreEscaped(STYLE)) }
            h1 { (title) }
            p.faint {
                (count(study.sounds.len(), "sound")) " for " (study.program.tv().name().to_uppercase()) ", "
                @if let Some(costs) = &study.costs { "on the " (costs.backend) " back end of " } @else { "by " }
                "vcsnd " (env!("CARGO_PKG_VERSION"))
            }
            (overview::problems(study))
            @if let Some(costs) = &study.costs { (overview::totals(study, costs)) }
            @if study.sounds.len() == 1 { (sounds) (memory) } @else { (overview::index(study)) (memory) (sounds) }
            @if source_of(None).iter().any(|line| !line.is_blank()) {
                section { h2 { "Shared source" } (listing::listing(study, source_of(None))) }
            }
            p.faint.footnote {
                "Each chart shows one sound alone, with its inputs at their first values. Cycles include the JSR and \
                 the RTS, and hold at any address. In the source, bold cycles mark the lines of the chart's worst \
                 frame. A line of notes shows the longest update that starts one of them. ≈ marks an estimate."
            }
            audio {}
            script #data type="application/json" {
                // No text of the user's can then end the element.
                (PreEscaped(charts(study).to_string().replace('<', "\\u003c")))
            }
            script { (PreEscaped(script())) }
        }
    }
}

/// The names of the files, without their folders.
fn title(study: &Study<'_>) -> String {
    let sources = study.outline.sources;
    let names: Vec<&str> = sources.files().filter_map(|file| sources.name(file).rsplit(['/', '\\']).next()).collect();
    if names.is_empty() { "Sounds".to_owned() } else { names.join(", ") }
}

/// The modules as one script, since a page that is a single file has nothing to import from.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).map(|line| line.trim_start_matches("export ")).collect()
}
