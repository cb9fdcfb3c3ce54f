//! Source, with each line's bytes and cycles beside it.

use super::html::{Html, html};
use super::outline::{Line, Place};
use super::study::Study;
use crate::count;

/// A browser takes seconds to lay out a longer table.
const MAX_ROWS: usize = 5_000;

pub fn row_id(place: Place) -> String {
    format!("L{}.{}", place.file.0, place.line)
}

/// One table for each file that `lines` come from. Nothing, if they are all blank.
pub fn listing(study: &Study<'_>, lines: &[&Line<'_>]) -> Html {
    let (shown, cut) = lines.split_at(lines.len().min(MAX_ROWS));
    let files = shown.chunk_by(|one, next| one.place.file == next.place.file);
    let rest = (!cut.is_empty()).then(|| html!("<p class=faint>{lines} more</p>", lines = count(cut.len(), "line")));
    files.filter_map(|lines| table(study, lines)).chain(rest).collect()
}

fn table(study: &Study<'_>, lines: &[&Line<'_>]) -> Option<Html> {
    let file = lines.iter().find(|line| !line.is_blank())?.place.file;
    let passages = lines.chunk_by(|one, next| one.place.line + 1 == next.place.line);
    let passages = passages.filter_map(|lines| {
        let first = lines.iter().position(|line| !line.is_blank())?;
        let last = lines.iter().rposition(|line| !line.is_blank())?;
        let rows: Html = lines[first..=last].iter().map(|line| row(study, line)).collect();
        Some(html!("<tbody>{rows}", rows = rows))
    });
    Some(html!(
        "<div class=scrolls tabindex=0><table class=listing><thead><tr><th>line<th>bytes<th>cycles<th>{file}\n{passages}</table></div>",
        file = study.sources.name(file),
        passages = passages.collect::<Html>(),
    ))
}

fn row(study: &Study<'_>, line: &Line<'_>) -> Html {
    let cost = study.line_costs.get(&line.place);
    let bytes = cost.map(|cost| format!("{}{}", if cost.is_share { "≈" } else { "" }, cost.bytes));
    let cycles = cost.and_then(|cost| cost.cycles).map(|cycles| cycles.to_string());
    let is_worst = cost.is_some_and(|cost| cost.is_in_worst_frame);
    html!(
        "<tr id={id}{class}><td>{number}<td>{bytes}<td>{cycles}<td>{code}{comment}</tr>\n",
        id = row_id(line.place),
        class = if is_worst { " class=in-worst" } else { "" },
        number = line.place.line,
        bytes = bytes.unwrap_or_default(),
        cycles = cycles.unwrap_or_default(),
        code = line.code,
        comment = match line.comment.trim_end() {
            "" => Html::default(),
            comment => html!("<i>{comment}</i>", comment = comment),
        },
    )
}
