//! Fits the two channels to each other.

use super::expand::{Line, Part, Step, rows};
use super::report::{Origin, Report};
use crate::resolve::music::piece::{Action, Piece};
use vcsnd_core::{Diagnostic, Lint, Span};

impl Part<'_> {
    /// Ends the note that sounds, and fills the part to `rows`.
    fn rest_until(&mut self, rows: u32, span: Span) {
        if self.rows < rows {
            self.steps.push(Step {
                row: self.rows,
                rows: rows - self.rows,
                action: Action::Rest,
                instrument: None,
                origin: Origin::at(span),
            });
            self.rows = rows;
        }
    }
}

fn uneven(parts: [&Part<'_>; 2], what: &str, outcome: &str, report: &mut Report<'_>) {
    let short = usize::from(parts[1].rows < parts[0].rows);
    let (shorter, longer) = (parts[short], parts[1 - short]);
    let (Some(span), Some(other)) = (shorter.span, longer.span) else {
        return;
    };
    let message =
        format!("channel {short} has {} {what}, but channel {} has {}", rows(shorter.rows), 1 - short, longer.rows);
    let help = format!("add {} to it", rows(longer.rows - shorter.rows));
    let warning = Diagnostic::warning(Lint::UnevenChannels, span, message);
    report.push(warning.related(other, "the longer").note(outcome).help(help));
}

/// Gives rests to a channel that is left out or that ends early, and warns of lengths that look like a slip.
pub fn align(piece: &Piece, lines: &mut [Line<'_>; 2], report: &mut Report<'_>) -> Option<()> {
    let [first, second] = lines;
    let intros = [&mut first.intro, &mut second.intro];
    let longest = intros[0].rows.max(intros[1].rows);
    let looks_uneven = intros[0].rows != intros[1].rows;
    let (Some(first_loop), Some(second_loop), Some(stated)) = (&mut first.looped, &mut second.looped, &piece.looped)
    else {
        if longest == 0 {
            let message = format!("the song `{}` has no notes", piece.name.value);
            let help = "add some, such as `channel 0 { lead C5 E5 G5 }`";
            return report.stop(Diagnostic::error(piece.name.span, message).help(help));
        }
        if looks_uneven && piece.end.is_none() {
            let outcome = "it rests until the song ends";
            uneven([intros[0], intros[1]], "in all", outcome, report);
        }
        for intro in intros {
            intro.rest_until(piece.end.unwrap_or(longest), intro.span.unwrap_or(piece.name.span));
        }
        return Some(());
    };

    if looks_uneven {
        let outcome = "it enters its loop before the other does";
        uneven([intros[0], intros[1]], "before the loop", outcome, report);
    }
    for intro in intros.into_iter().filter(|intro| intro.span.is_none()) {
        intro.rest_until(longest, piece.name.span);
    }
    let lengths = [first_loop.rows, second_loop.rows];
    let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    if longer == 0 {
        let error = Diagnostic::error(stated.span, "this loop has no notes");
        return report.stop(error.help("a song without `loop` ends"));
    }
    if shorter > 0 && !longer.is_multiple_of(shorter) {
        let outcome = "each repeats by itself, so they shift against each other";
        uneven([first_loop, second_loop], "in its loop", outcome, report);
    }
    first_loop.rest_until(1, stated.span);
    second_loop.rest_until(1, stated.span);
    Some(())
}
