//! Definitions and their uses, in sources with and without errors.

use crate::sources;
use pretty_assertions::assert_eq;
use vcsnd_core::Settings;
use vcsnd_lang::Sources;
use vcsnd_lang::index::DefinitionId;

/// Each definition with its kind, its line and the lines of its uses.
fn listing(sources: &Sources) -> Vec<String> {
    let index = vcsnd_lang::analyze(sources, &Settings::default()).index;
    let line = |span| sources.locate(span).unwrap().line;
    let entry = |id| {
        let uses: Vec<usize> = index.uses(id).map(line).collect();
        format!("{:?} {} {} {uses:?}", index[id].kind, index[id].name, line(index[id].span))
    };
    (0..index.definitions.len() as u32).map(DefinitionId).map(entry).collect()
}

#[test]
fn local_names_hide_global_ones_and_music_has_names_of_its_own() {
    let text = "const x = 2
        routine r(x) { MOVR AUDV, x }
        script s { CALL r, x + 1
            r: GO r }
        pattern x { C5:x }
        song t { channel 0 { x } }
        song u { drum x { wave 8 pitch x volume 9 }
            channel 0 { x } }
        song v { envelope x { volume 9 }
            track 0 { NOTE x, 4, 4, 4 } track 1 { REST 4 } }";
    let expected = [
        "Constant x 1 [3, 5, 7]",
        "Routine r 2 []",
        "Parameter x 2 [2]",
        "Script s 3 []",
        "Label r 4 [3, 4]",
        "Pattern x 5 [6]",
        "Song t 6 []",
        "Song u 7 []",
        "Drum x 7 [8]",
        "Song v 9 []",
        "Envelope x 9 [10]",
    ];
    assert_eq!(listing(&sources(text)), expected);
}

#[test]
fn names_in_faulty_statements_are_indexed() {
    let text = "song t { tempo oops
        pattern verse { C5 }
        channel 0 { verse , 7
            verse } }
        script s { top: MOVI 3 3 LOUD
            GO top
        const LOUD = ";
    let expected = ["Song t 1 []", "Pattern verse 2 [3, 4]", "Script s 5 []", "Label top 5 [6]", "Constant LOUD 7 [5]"];
    assert_eq!(listing(&sources(text)), expected);
}

#[test]
fn a_bare_script_has_its_files_name_unless_something_else_does() {
    let mut files = Sources::new();
    files.add_text("zap.vcsnd", "DONE").add_text("fade.vcsnd", "GO zap\nCALL fade").add_text("c", "routine fade { }");
    assert_eq!(listing(&files), ["BareScript zap 1 [1]", "BareScript fade 1 []", "Routine fade 1 [2]"]);
}

#[test]
fn a_definition_has_its_statement_and_its_value() {
    let text = "bank 1 { script s { const A = B * 2  DONE } }  const B = 4  const C = 1 / 0";
    let index = vcsnd_lang::analyze(&sources(text), &Settings::default()).index;
    let found: Vec<_> = index.definitions.iter().map(|it| (&text[it.extent.bytes()], it.value)).collect();
    let script = "script s { const A = B * 2  DONE }";
    assert_eq!(
        found,
        [(script, None), ("const A = B * 2", Some(8)), ("const B = 4", Some(4)), ("const C = 1 / 0", None)]
    );
}
