//! Source, with each line's bytes and cycles beside it.

use super::words::{about, count};
use crate::study::{Line, LineCost, Place, Study};
use maud::{Markup, html};

/// A browser takes seconds to lay out a longer table.
const MAX_ROWS: usize = 5_000;

pub fn row_id(place: Place) -> String {
    format!("L{}.{}", place.file.0, place.line)
}

/// A line's number, as a link to its row.
pub fn link(place: Place) -> Markup {
    html! { a href={ "#" (row_id(place)) } { (place.line) } }
}

/// One table for each file that `lines` come from. Nothing, if they are all blank.
pub fn listing(study: &Study<'_>, lines: &[&Line<'_>]) -> Markup {
    let (shown, cut) = lines.split_at(lines.len().min(MAX_ROWS));
    let files = shown.chunk_by(|one, next| one.place.file == next.place.file);
    html! {
        @for lines in files.filter_map(trimmed) { (table(study, lines)) }
        @if !cut.is_empty() { p.faint { (count(cut.len(), "line")) " more" } }
    }
}

/// Without the blank lines at each end.
fn trimmed<'a, 'b>(lines: &'a [&'a Line<'b>]) -> Option<&'a [&'a Line<'b>]> {
    let first = lines.iter().position(|line| !line.is_blank())?;
    let last = lines.iter().rposition(|line| !line.is_blank())?;
    Some(&lines[first..=last])
}

fn table(study: &Study<'_>, lines: &[&Line<'_>]) -> Markup {
    let passages = lines.chunk_by(|one, next| one.place.line + 1 == next.place.line);
    html! {
        div.scrolls tabindex="0" { table.listing {
            thead { tr {
                th { "line" } th { "bytes" } th { "cycles" } th { (study.outline.sources.name(lines[0].place.file)) }
            } }
            @for passage in passages.filter_map(trimmed) {
                tbody { @for line in passage { (row(study, line, study.line_costs.get(&line.place))) } }
            }
        } }
    }
}

fn row(study: &Study<'_>, line: &Line<'_>, cost: Option<&LineCost>) -> Markup {
    let mut worst_frame_of = cost.iter().flat_map(|cost| &cost.worst_frame_of).peekable();
    let is_worst = worst_frame_of.peek().is_some();
    let is_over = worst_frame_of.any(|sound| study.sounds[sound.index()].is_over_budget());
    let class = is_worst.then_some(if is_over { "in-worst over" } else { "in-worst" });
    let comment = line.comment.trim_end();
    html! {
        tr id=(row_id(line.place)) class=[class] {
            td { (line.place.line) }
            td { @if let Some(cost) = cost { (about(cost.is_estimate)) (cost.bytes) } }
            td {
                @if cost.is_some_and(|cost| !cost.bound_of.is_empty()) { "▲ " }
                @if let Some(cycles) = cost.and_then(|cost| cost.cycles) { (cycles) }
            }
            td { (line.code) @if !comment.is_empty() { i { (comment) } } }
        }
    }
}
