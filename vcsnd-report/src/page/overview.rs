//! The top of the page: what is wrong, the totals, and the table of sounds.

use super::listing::link;
use super::sound::play_button;
use super::words::{self, about, count};
use crate::study::{SoundStudy, Study};
use maud::{Markup, html};
use vcsnd_core::Span;
use vcsnd_rom::Costs;

/// What `check` or `export` would say, with a link for each place.
pub fn problems(study: &Study<'_>) -> Markup {
    let place = |span: Span, role: &str| {
        html! {
            @if let Some((place, (_, line))) = study.outline.place(span).zip(study.outline.sources.line(span)) {
                li {
                    (study.outline.sources.name(place.file)) ", line " (link(place)) ": "
                    code { (study.outline.sources.slice(line).trim().chars().take(80).collect::<String>()) }
                    @if !role.is_empty() { " (" (role) ")" }
                }
            }
        }
    };
    html! {
        @for problem in study.problems.iter() {
            section.problem {
                h2 { @if study.costs.is_some() { "Over budget: " } @else { "Does not fit: " } (problem.message) }
                ul {
                    @if let Some(span) = problem.span { (place(span, "")) }
                    @for (span, role) in &problem.related { (place(*span, role)) }
                }
                @for note in &problem.notes { pre { (note) } }
                @if let Some(help) = &problem.help { p.faint { "Help: " (help) "." } }
            }
        }
    }
}

pub fn totals(study: &Study<'_>, costs: &Costs) -> Markup {
    let total = |label: &str, figure: String, detail: String| {
        html! { div { dt { (label) } dd { b { (figure) } small { (detail) } } } }
    };
    let rom = costs.banks.iter().map(|bank| bank.used).sum();
    let worst = costs.worst_frame;
    html! {
        dl.totals {
            (total("ROM", count(rom, "byte"), format!("driver and sounds, in {}", count(costs.banks.len(), "bank"))))
            (total("RAM", count(costs.ram, "byte"), format!("and {} scratch, {} stack", costs.scratch, costs.stack)))
            (total("Worst frame", format!("{worst} cycles"), format!("{:.1} scanlines, proven", worst.scanlines())))
            @if let Some(budget) = study.program.module().settings.budget {
                @let margin = if worst > budget { "too few" } else { "to spare" };
                (total("Budget", format!("{budget} cycles"), format!("{} {margin}", budget.0.abs_diff(worst.0))))
            }
        }
    }
}

/// Red for a sound that misses its budget alone, and amber for one that a miss names together with others.
pub fn verdict(study: &Study<'_>, sound: &SoundStudy<'_>) -> Markup {
    html! {
        @if sound.is_over_budget() {
            span.verdict.over { "over budget" }
        } @else if study.costs.is_some() && study.is_blamed(sound.id) {
            span.verdict.blamed { "part of a missed budget" }
        }
    }
}

pub fn index(study: &Study<'_>) -> Markup {
    let all_measures = study.sounds.iter().filter_map(|sound| sound.measures.as_ref());
    let longest = all_measures.map(|measures| measures.costs.worst_frame.0).fold(1, u32::max);
    html! {
        section {
            h2 { "Sounds" }
            div.scrolls tabindex="0" { table.index {
                thead { tr {
                    th {} th.number { "no." } th { "name" } th.minor { "kind" } th.minor { "length" }
                    @if study.costs.is_some() {
                        th.number.minor { "bank" } th.number { "own bytes" } th.number.minor { "shared" }
                        th.number { "cycles" } th.minor { "worst frame alone" }
                    }
                } }
                tbody { @for sound in &study.sounds { tr {
                    td { (play_button(sound)) }
                    td.number { (sound.id.index()) }
                    td { a href={ "#sound-" (sound.id.index()) } { (sound.sound.name) } (verdict(study, sound)) }
                    td.minor { (sound.kind()) }
                    td.minor { (words::length(sound.length, study.program.tv())) }
                    @if let Some(measures) = &sound.measures {
                        @let cycles = measures.costs.worst_frame;
                        @let percent = u64::from(cycles.0) * 100 / u64::from(longest);
                        td.number.minor { (measures.costs.bank) }
                        td.number { (about(measures.is_estimate)) (measures.bytes) }
                        td.number.minor { (study.shared_bytes(sound.id)) }
                        td.number { (cycles) }
                        td.minor.wide { div.gauge.over[sound.is_over_budget()] style={ "width:" (percent) "%" } {} }
                    }
                } } }
            } }
        }
    }
}
