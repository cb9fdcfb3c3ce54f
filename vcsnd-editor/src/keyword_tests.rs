//! Holds the table of keywords against the parser and the manual.

use crate::keywords::{KEYWORDS, lines};
use crate::place::Place;
use crate::{Analysis, Class, FileId, Position, Sources};
use std::fs;
use vcsnd_lang::index::{PLACEHOLDER, Role};

const PLACES: [(Place, &str); 13] = [
    (Place::Top, "DONE\n@"),
    (Place::Bank, "bank 0 { @ }"),
    (Place::Script, "script s { @ }"),
    (Place::Routine, "routine r { @ }"),
    (Place::Song, "song s { @ }"),
    (Place::Effect, "effect e { @ }"),
    (Place::Loop, "song s { loop { @ } }"),
    (Place::Notes, "pattern tune { @ C5 }"),
    (Place::Instrument, "instrument i { @ }"),
    (Place::Drum, "drum d { @ }"),
    (Place::Sweep, "effect e { sweep 9 frames { @ } }"),
    (Place::Envelope, "song s { envelope e { @ } }"),
    (Place::Track, "song s { track 0 { @ } }"),
];

/// A source with `statement` in `place`, and the statement's offset.
fn statement_in(place: Place, statement: &str) -> (Sources, usize) {
    let (_, frame) = PLACES.iter().find(|(other, _)| *other == place).unwrap();
    let mut sources = Sources::new();
    sources.add_text("test", frame.replace('@', statement));
    (sources, frame.find('@').unwrap())
}

fn manual() -> String {
    ["../docs/language.md", "../docs/music.md"].map(|page| fs::read_to_string(page).unwrap()).concat()
}

#[test]
fn each_line_is_a_row_of_the_manual() {
    let manual = manual();
    for line in KEYWORDS {
        let [usage, meaning] = [line.usage, line.meaning].map(|cell| format!("| {cell} |"));
        let is_there = manual.lines().any(|row| row.starts_with(&usage) && row.contains(&meaning));
        assert!(is_there, "vcsnd-editor's table of keywords has a row that the manual has not:\n{line}");
    }
}

#[test]
fn the_parser_takes_each_keyword_in_each_of_its_places() {
    for line in KEYWORDS {
        for (word, place) in line.words().flat_map(|word| line.places.iter().map(move |place| (word, *place))) {
            let example = line.usage.split('`').find(|code| code.split(' ').next() == Some(word)).expect(word);
            let (sources, offset) =
                statement_in(place, &example.replace("{ ... }", "{ }").replace("channel 0 { }", "channel 0 { . }"));
            let analysis = Analysis::new(sources);
            let token = analysis.token_at(Position { file: FileId(0), offset }).unwrap();
            let complaint = analysis.diagnostics().iter().find(|diagnostic| diagnostic.span == Some(token.span));
            assert_eq!(complaint, None, "`{example}` in {place:?}");
            assert_eq!(analysis.class(&token), Some(Class::Keyword), "`{example}` in {place:?}");
        }
    }
}

#[test]
fn each_word_that_the_parser_looks_for_has_a_line() {
    for (place, _) in PLACES {
        let (sources, _) = statement_in(place, PLACEHOLDER);
        for word in vcsnd_lang::index(&sources).expected {
            assert!(lines(&word, place).next().is_some(), "`{word}` in {place:?} has no line");
        }
    }
}

#[test]
fn each_keyword_in_the_manual_and_the_examples_has_a_line() {
    let manual = manual();
    let blocks = manual.split("```vcsnd").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned());
    let examples = fs::read_dir("../examples").unwrap().map(|entry| entry.unwrap().path());
    let examples = examples.filter(|path| path.extension().is_some_and(|extension| extension == "vcsnd"));
    for text in blocks.chain(examples.map(|path| fs::read_to_string(path).unwrap())) {
        let mut sources = Sources::new();
        sources.add_text("test", text);
        let analysis = Analysis::new(sources);
        let words = analysis.index.tokens.iter().filter(|token| analysis.class(token) == Some(Class::Keyword));
        let marks = analysis.index.tokens.iter().filter(|token| matches!(token.role, Role::Undefined(..)));
        for token in words.chain(marks) {
            let hover = analysis.hover(Position { file: FileId(0), offset: token.span.bytes().start }, None);
            assert!(hover.is_some(), "`{}` has no line", analysis.sources.slice(token.span));
        }
    }
}
