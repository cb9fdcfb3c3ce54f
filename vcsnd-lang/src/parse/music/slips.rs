//! What to say to someone who writes as in a score, a tracker or MML.

use crate::lex::Kind;
use crate::music::Note;
use crate::parse::{Cursor, Parsed, Reported};
use vcsnd_core::Diagnostic;

const UNITS: &[&str] = &["bpm", "frames", "frame", "rows", "row", "hz", "cents"];

pub const LOOP_HELP: &str = "put the loop around the channels: `loop { channel 0 { } channel 1 { } }`";
pub const REPEAT_HELP: &str = "repeat a pattern or a group like this: `verse*4`, `[C4 E4]*2`";
const SHARP_HELP: &str = "a note has one `#`, `s` or `b`, before its octave: `C#4`, `Bb2`; a comment starts with `//`";

/// Reports the token that stands next, and passes it.
pub fn refuse(cursor: &mut Cursor<'_>, fault: &str, help: impl Into<String>) -> Reported {
    let token = cursor.advance();
    let message = format!("{} {fault}", token.describe());
    cursor.report(Diagnostic::error(token.span, message).help(help))
}

/// Reports a token with which no item starts.
pub fn among_notes(cursor: &mut Cursor<'_>) -> Reported {
    let (before, token) = (cursor.previous(), cursor.peek());
    let word = before.text.to_ascii_lowercase();
    let number = token.text;
    let help = match (token.kind, word.as_str()) {
        (Kind::Punct('{'), "loop") => LOOP_HELP,
        (Kind::Number, "transpose") => "transpose a pattern or a group like this: `verse+5`, `[C4 E4]-2`",
        (Kind::Number, "repeat" | "]") | (Kind::Punct(':'), "|") => REPEAT_HELP,
        (Kind::Number, "volume" | "wave") => "an instrument has that: define another one, and name it here",
        (Kind::Number, _) => &format!("write `:{number}` for a length in rows, or `@{number}` for a raw AUDF"),
        (Kind::Punct('{' | '('), _) => "group notes with `[ ]`",
        (Kind::Punct(','), _) => "leave out the comma",
        _ if matches!(token.text, "#" | "♯" | "♭") => SHARP_HELP,
        _ => return cursor.expected("a note, a rest, or the name of a drum or a pattern"),
    };
    let message = format!("`{}` cannot stand here among notes", token.text);
    cursor.report(Diagnostic::error(token.span, message).help(help))
}

/// Refuses notes where a statement or a channel should start, with or without an instrument before them.
pub fn notes_in_no_channel(cursor: &mut Cursor<'_>) -> Parsed<()> {
    // Before a `{` it is the name of a definition whose keyword is misspelled.
    let is_note =
        |ahead: &usize| Note::parse(cursor.peek_at(*ahead).text).is_some() && !cursor.peek_at(ahead + 1).is('{');
    let Some(ahead) = (0..2).find(is_note) else {
        return Ok(());
    };
    let error = Diagnostic::error(cursor.peek_at(ahead).span, "this note is in no channel");
    Err(cursor.report(error.help("put the notes inside `channel 0 { }`")))
}

/// Refuses another notation's word for a statement.
pub fn foreign_statement(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let help = match cursor.peek().text.to_ascii_lowercase().as_str() {
        "bpm" => "write it like `tempo 120 bpm`",
        "speed" => "write it like `tempo 6 frames`",
        "swing" => "it follows a tempo: `tempo 120 bpm swing 60`",
        "time" => "write it like `meter 3/4`",
        "key" => "each note states its own sharp or flat, and `transpose 2` moves them all",
        "repeat" => LOOP_HELP,
        _ => return Ok(()),
    };
    Err(refuse(cursor, "is no statement of a song", help))
}

/// Refuses `tempo = 120`, `wave: 4` and `120bpm`, after the word that takes the value.
pub fn before_value(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let token = cursor.peek();
    if token.is('=') || token.is(':') {
        return Err(refuse(cursor, "cannot stand before a value", "leave it out"));
    }
    let number = token.text.trim_end_matches(char::is_alphabetic);
    let unit = token.text[number.len()..].to_ascii_lowercase();
    if token.kind == Kind::Number && UNITS.contains(&unit.as_str()) {
        let help = format!("write `{number} {unit}`");
        return Err(refuse(cursor, "needs a space before its unit", help));
    }
    Ok(())
}
