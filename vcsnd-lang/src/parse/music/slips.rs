//! What to say to someone who writes as in a score, a tracker or MML.

use crate::ast::music::{Item, ItemKind, Length, Pitch};
use crate::lex::Kind;
use crate::music::Note;
use crate::parse::{Cursor, Parsed, Reported};
use crate::source::Dialect;
use vcsnd_core::ir::mnemonic::Mnemonic;
use vcsnd_core::{Diagnostic, Lint};

const UNITS: &[&str] = &["bpm", "frames", "frame", "rows", "row", "hz", "cents"];

pub const LOOP_HELP: &str = "put the loop around the channels: `loop { channel 0 { } channel 1 { } }`";
pub const REPEAT_HELP: &str = "repeat a pattern or a group like this: `verse*4`, `[C4 E4]*2`";
pub const SCRIPT_HELP: &str =
    "music holds no instructions: move it into a `script`, or write `cue 1` among the notes to signal the game";
pub const HAIRPIN_HELP: &str = "write `cresc` or `dim`, and the volume that it reaches: `p cresc C5 D5 E5 f`";
const SHARP_HELP: &str = "a note has one `#`, `s` or `b`, before its octave: `C#4`, `Bb2`; a comment starts with `//`";

/// Reports the token that stands next, and passes it.
pub fn refuse(cursor: &mut Cursor<'_>, fault: &str, help: impl Into<String>) -> Reported {
    let token = cursor.advance();
    let message = format!("{} {fault}", token.describe());
    cursor.report(Diagnostic::error(token.span, message).help(help))
}

/// The same, for a token that only needs to go.
pub fn leave_out(cursor: &mut Cursor<'_>, fault: &str) -> Reported {
    let (gap, token) = (cursor.gap_to_leave(), cursor.advance());
    let error = Diagnostic::error(token.span, format!("{} {fault}", token.describe()));
    cursor.report(error.help("leave it out").replace_with(gap))
}

/// Reports a token with which no item starts.
pub fn among_notes(cursor: &mut Cursor<'_>) -> Reported {
    if let Err(reported) = parted_sharp(cursor) {
        return reported;
    }
    let (before, token) = (cursor.previous(), cursor.peek());
    let word = before.text.to_ascii_lowercase();
    let number = token.text;
    let follows_list_word = |count| ["arpeggio", "wave"].iter().any(|word| cursor.behind(count).is_keyword(word));
    let mut replacements = Vec::new();
    let help = match (token.kind, word.as_str()) {
        (Kind::Number, ".") if cursor.behind(3).kind == Kind::Number && cursor.behind(4).is_keyword("volume") => {
            "a ramp includes both its ends, as in `volume 15..=8`"
        }
        (Kind::Number, "[") if follows_list_word(2) => "among notes a list has no brackets: `arpeggio 0 4 7`",
        (Kind::Number, _) if follows_list_word(3) && cursor.behind(2).is('-') => {
            "among notes, put a first value below zero in parentheses: `arpeggio (-12) 0`"
        }
        (Kind::Punct('<'), _) => HAIRPIN_HELP,
        (Kind::Punct('{'), "loop") => LOOP_HELP,
        (Kind::Number, "transpose") => "transpose a pattern or a group like this: `verse+5`, `[C4 E4]-2`",
        (Kind::Number, "repeat" | "]") | (Kind::Punct(':'), "|") => REPEAT_HELP,
        (Kind::Number, "pitch") => {
            "an instrument has that: `instrument bent from lead { pitch 2 1 0 }`, then `bent` here"
        }
        (Kind::Number, "tuning" | "tolerance" | "beat") => "that holds for a whole song: move it out of the channel",
        (Kind::Number, _) if Mnemonic::named(before.text).is_some() => SCRIPT_HELP,
        (Kind::Number, _) => {
            replacements = vec![format!(":{number}"), format!("@{number}")];
            &format!("write `:{number}` for a length in rows, or `@{number}` for a raw AUDF")
        }
        (Kind::Punct('{' | '('), _) => "group notes with `[ ]`",
        (Kind::Punct(','), _) => {
            replacements.push(cursor.gap_to_leave().to_owned());
            "leave out the comma"
        }
        _ if matches!(token.text, "#" | "♯" | "♭") => SHARP_HELP,
        _ => return cursor.expected("a note, a rest, or the name of a drum or a pattern"),
    };
    let message = format!("`{}` cannot stand here among notes", token.text);
    cursor.report(
        replacements.into_iter().fold(Diagnostic::error(token.span, message).help(help), Diagnostic::replace_with),
    )
}

/// Refuses a `#` that stands next, after a note's letter. Rust's lexer refuses `C#5`, and advises `C #5`.
pub fn parted_sharp(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let (letter, octave) = (cursor.previous(), cursor.peek_at(1));
    let sign = if cursor.dialect == Dialect::RustTokens { 's' } else { '#' };
    let note = format!("{}{sign}{}", letter.text, octave.text);
    if !cursor.peek().is('#') || Note::parse(&note).is_none() {
        return Ok(());
    }
    cursor.position += 2;
    cursor.recovery.doubt(letter.text);
    let error = Diagnostic::error(letter.span.to(octave.span), "a note's name is one word");
    Err(cursor.report(error.help(format!("write `{note}`")).replace_with(note)))
}

/// Whether a `.` stands next, with no space before it.
pub fn touches_dot(cursor: &Cursor<'_>) -> bool {
    cursor.peek().is('.') && cursor.peek().span.start == cursor.previous().span.end
}

/// Warns of one `.` directly after a note, which other notations read as a dotted length.
pub fn dot_after(item: &Item<'_>, cursor: &mut Cursor<'_>) {
    let (ItemKind::Play(Pitch::Named { name, .. }) | ItemKind::Slur(Pitch::Named { name, .. })) = &item.kind else {
        return;
    };
    let length = item.suffixes.as_ref().and_then(|suffixes| suffixes.length.as_ref());
    let counts_rows = length.is_some_and(|length| length.per.is_none());
    let (dot, after) = (cursor.peek().span, cursor.peek_at(1));
    let is_run_of_rests = after.is('.') && after.span.start == dot.end;
    if touches_dot(cursor) && !counts_rows && !is_run_of_rests && Note::parse(name.text).is_some() {
        let help = format!("a dotted quarter note is `{}/4.`; for a rest, put a space before the `.`", name.text);
        let warning = Diagnostic::warning(Lint::DottedRest, dot, "this `.` is a rest, and does not lengthen the note");
        cursor.report(warning.help(help).fix(dot.before(), " "));
    }
}

/// Warns of a `.` directly after `step 1/4`, which is a rest of that step.
pub fn dot_after_step(step: &Length<'_>, cursor: &mut Cursor<'_>) {
    if step.per.is_some() && touches_dot(cursor) {
        let dot = cursor.peek().span;
        let help = "a dotted quarter is `step 3/8`; for a rest, put a space before the `.`";
        let warning = Diagnostic::warning(Lint::DottedRest, dot, "this `.` is a rest, and does not lengthen the step");
        cursor.report(warning.help(help).fix(dot.before(), " "));
    }
}

/// Refuses an instruction of a script, with its operands.
fn instruction(cursor: &mut Cursor<'_>) -> Reported {
    let reported = refuse(cursor, "is an instruction of a script", SCRIPT_HELP);
    cursor.skip_until(|cursor| cursor.peek().starts_line || cursor.previous().kind == Kind::Number);
    reported
}

/// Refuses what can only be an instruction, such as `MOVI AUDV, 8`. A mnemonic alone may be a pattern's name.
pub fn instruction_among_notes(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let is_instruction = cursor.peek_at(2).is(',') && Mnemonic::named(cursor.peek().text).is_some();
    if is_instruction { Err(instruction(cursor)) } else { Ok(()) }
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
        "volume" | "wave" | "pitch" => {
            "put the fields in a sweep, as in `sweep 15 frames { wave 4  pitch 4..=28  volume 15..=1 }`, \
            or put `wave` and `volume` among the notes, inside `channel 0 { }`"
        }
        "arpeggio" | "vibrato" | "staccato" | "cue" => "put it among the notes, inside `channel 0 { }`",
        "repeat" => LOOP_HELP,
        _ if Mnemonic::named(cursor.peek().text).is_some() => return Err(instruction(cursor)),
        _ => return Ok(()),
    };
    Err(refuse(cursor, "is no statement of a song or an effect", help))
}

/// Refuses `tempo = 120`, `wave: 4` and `120bpm`, after the word that takes the value.
pub fn before_value(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let token = cursor.peek();
    if token.is('=') || token.is(':') {
        return Err(leave_out(cursor, "cannot stand before a value"));
    }
    let number = token.text.trim_end_matches(char::is_alphabetic);
    let unit = token.text[number.len()..].to_ascii_lowercase();
    if token.kind == Kind::Number && UNITS.contains(&unit.as_str()) {
        let help = format!("write `{number} {unit}`");
        let error = Diagnostic::error(token.span, format!("{} needs a space before its unit", token.describe()));
        cursor.advance();
        return Err(cursor.report(error.help(help).replace_with(format!("{number} {unit}"))));
    }
    Ok(())
}
