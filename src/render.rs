//! Diagnostics as rustc shows them.

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use std::ops::Range;
use std::prelude::rust_2024::*;
use std::{format, vec};
use vcsnd_core::{Diagnostic, Diagnostics, Severity, Span};
use vcsnd_lang::Sources;

/// A longer line is shown in part.
const MAX_LINE_BYTES: usize = 400;
/// Places that are further apart than this are shown one by one.
const MAX_SNIPPET_BYTES: usize = 64 << 10;

/// `diagnostics` as text for a terminal, with each place as `FILE:LINE:COLUMN` and an excerpt from `sources`.
///
/// The text stays short however many there are. With `color`, it holds ANSI escapes.
///
/// ```
/// use vcsnd::{Settings, Sources, compile, render_diagnostics};
///
/// let mut sources = Sources::new();
/// sources.add_text("loud.vcsnd", "MOVI AUDV, 16  DONE");
/// let errors = compile(&sources, &Settings::default()).unwrap_err();
/// assert!(render_diagnostics(&errors, &sources, false).contains("--> loud.vcsnd:1:12"));
/// ```
pub fn render_diagnostics(diagnostics: &Diagnostics, sources: &Sources, color: bool) -> String {
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    let (shown, rest) = diagnostics.digest();
    let reports = shown.into_iter().map(|diagnostic| report(diagnostic, sources));
    let rest = rest.map(|rest| vec![Group::with_title(Level::NOTE.primary_title(rest))]);
    reports.chain(rest).map(|report| renderer.render(&report) + "\n\n").collect()
}

/// One underlined piece of source.
struct Mark<'a> {
    kind: AnnotationKind,
    label: Option<&'a str>,
    /// Cut off at the end of its first line.
    span: Span,
    line_number: usize,
    line: Span,
}

impl<'a> Mark<'a> {
    fn new(span: Span, label: Option<&'a str>, sources: &Sources) -> Option<Mark<'a>> {
        let (line_number, line) = sources.line(span)?;
        Some(Mark {
            kind: label.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context),
            label,
            span: Span { end: span.end.min(line.end), ..span },
            line_number,
            line,
        })
    }

    /// The underline, in a snippet of the bytes `shown`.
    fn annotation(&self, shown: &Range<usize>) -> Annotation<'a> {
        let Range { start, end } = self.span.bytes();
        self.kind.span(start - shown.start..end.min(shown.end) - shown.start).label(self.label)
    }
}

fn report<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Vec<Group<'a>> {
    let level = match diagnostic.severity {
        Severity::Warning => Level::WARNING,
        _ => Level::ERROR,
    };
    let related = diagnostic.related.iter().take(Diagnostics::MAX_RELATED);
    let places = diagnostic.span.map(|span| (span, None)).into_iter();
    let places = places.chain(related.map(|(span, role)| (*span, Some(role.as_str()))));
    let marks: Vec<Mark<'a>> = places.filter_map(|(span, label)| Mark::new(span, label, sources)).collect();
    let mut report = Vec::new();
    let mut group = Group::with_title(level.clone().primary_title(printable(&diagnostic.message)));
    if let Some(snippet) = together(&marks, sources) {
        group = group.element(snippet);
    } else {
        for (origin, snippet) in marks.iter().map(|mark| alone(mark, sources)) {
            // In its origin's group, a snippet that has no path would get an empty `:::` line.
            report.push(group.element(origin));
            group = Group::with_level(level.clone()).element(snippet);
        }
    }

    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(printable(note)));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(printable(help)));
    let allow = diagnostic.lint.map(|lint| Level::NOTE.message(format!("`allow {}` silences this", lint.name())));
    report.push(group.elements(notes.chain(help).chain(allow)));
    report
}

/// One snippet for all the marks, if they are near each other on lines of a usual length.
fn together<'a>(marks: &[Mark<'a>], sources: &'a Sources) -> Option<Element<'a>> {
    let first = marks.iter().min_by_key(|mark| mark.line)?;
    let file = first.line.file;
    let shown = marks.iter().fold(first.line, |all, mark| all.to(mark.line)).bytes();
    if marks.iter().any(|mark| mark.line.file != file) || shown.len() > MAX_SNIPPET_BYTES {
        return None;
    }
    let text = &sources.text(file)[shown.clone()];
    let snippet = Snippet::source(printable(text))
        .path(printable(sources.name(file)))
        .line_start(first.line_number)
        .annotations(marks.iter().map(|mark| mark.annotation(&shown)));
    text.lines().all(|line| line.len() <= MAX_LINE_BYTES).then(|| snippet.into())
}

/// The place of one mark, and the part of its line that is near it.
fn alone<'a>(mark: &Mark<'a>, sources: &'a Sources) -> (Origin<'a>, Element<'a>) {
    const CONTEXT: usize = 50;
    let (text, line, start) = (sources.text(mark.span.file), mark.line.bytes(), mark.span.bytes().start);
    let shown = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line.start)
        ..text.floor_char_boundary(start + CONTEXT).min(line.end);
    let column = sources.locate(mark.span).map_or(1, |place| place.column);
    let origin = Origin::path(printable(sources.name(mark.span.file))).line(mark.line_number).char_column(column);
    let snippet = Snippet::source(printable(&text[shown.clone()]))
        .line_start(mark.line_number)
        .annotation(mark.annotation(&shown));
    (origin, snippet.into())
}

/// `text` without the characters that a terminal would obey. Offsets and columns in it stay as they are.
fn printable(text: &str) -> String {
    let replace = |character| match character {
        '\n' | '\t' => character,
        '\0'..' ' | '\x7F' => '?',
        '\u{80}'..='\u{9F}' => '¿',
        _ => character,
    };
    let lines: Vec<String> = text.split("\r\n").map(|line| line.chars().map(replace).collect()).collect();
    lines.join("\r\n")
}
