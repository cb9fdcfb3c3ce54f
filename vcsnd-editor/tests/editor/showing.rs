//! The outline, highlighting and quick fixes.

use crate::{edited, sources};
use pretty_assertions::assert_eq;
use vcsnd_editor::{Analysis, FileId, Measurement, Symbol};

#[test]
fn the_outline_nests_local_names() {
    fn tree(symbols: &[Symbol]) -> String {
        let entry = |it: &Symbol| format!("{} {}({})", it.detail, it.name, tree(&it.children)).replace("()", "");
        symbols.iter().map(entry).collect::<Vec<_>>().join(", ")
    }
    let text = "publish a, b  bank 1 { routine r(n) { top: DONE } }  song s { drum d { } oops  pattern p { ";
    let expected =
        "published register a, published register b, routine r(parameter n, label top), song s(drum d, pattern p)";
    assert_eq!(tree(&Analysis::new(sources(text)).outline(FileId(0))), expected);
    assert_eq!(tree(&Analysis::new(sources("top: DONE")).outline(FileId(0))), "script test(label top)");
}

#[test]
fn a_word_is_coloured_by_its_part_and_not_its_spelling() {
    let text =
        "\u{FEFF}/* a\r\n b */ done: DONE CMPI R0, 1, LT GO done ; c\r\ncalls stop title \"t\" pattern p { C#4 p q }";
    let analysis = Analysis::new(sources(text));
    let shown: Vec<_> =
        analysis.highlights(FileId(0)).iter().map(|it| format!("{}={:?}", &text[it.span.bytes()], it.class)).collect();
    let expected = "/* a=Comment b */=Comment done=Name(Label) DONE=Mnemonic CMPI=Mnemonic R0=Register 1=Number \
        LT=Keyword GO=Mnemonic done=Name(Label) ; c=Comment calls=Keyword stop=Keyword title=Keyword \"t\"=String \
        pattern=Keyword p=Name(Pattern) C#4=Note p=Name(Pattern)";
    assert_eq!(shown.join(" "), expected);
}

#[test]
fn each_quick_fix_removes_its_warning() {
    let cases = [
        ("script s {\r\n    MOVI AUDV, 010\r\n    DONE\r\n}", 0, "Replace `010` with `10`", "MOVI AUDV, 10\r\n"),
        (
            "script s {\r\n    MOVI AUDV, 010\r\n    DONE\r\n}",
            1,
            "Allow `leading_zero` in `s`",
            "{\r\n    allow leading_zero\r\n    MOVI",
        ),
        ("script s { DONE }", 0, "Allow `inaudible` in `s`", "{ allow inaudible  DONE }"),
        ("// Hum.\nDONE", 0, "Allow `inaudible` in the whole program", "// Hum.\nallow inaudible\nDONE"),
    ];
    for (text, choice, title, part) in cases {
        let analysis = Analysis::new(sources(text));
        let program = analysis.prove().unwrap();
        let fix = analysis.quick_fixes(program.warnings().iter().next().unwrap()).remove(choice);
        let mended = edited(&analysis, &fix.edits);
        assert_eq!((fix.title.as_str(), mended.contains(part)), (title, true), "{mended}");
        let analysis = Analysis::new(sources(&mended));
        assert!(analysis.diagnostics().is_empty() && analysis.prove().unwrap().warnings().is_empty(), "{mended}");
    }
}

#[test]
fn a_missed_budget_can_be_raised_to_one_that_is_met() {
    let errors = |analysis: &Analysis| Measurement::new(&analysis.prove().unwrap()).errors().clone();
    for (outside, inside) in
        [("budget 1 scanline", ""), ("", "budget 9 cycles"), ("budget 1 byte", ""), ("budget 9 bytes rom", "")]
    {
        let code = "top: MOVR AUDV, R0  ADDR R0, R1  ADDR R1, R2  XORR R2, R0  ADDI R2, 7  MOVR AUDF, R1  MOVR AUDC, R2  WAIT 2  GO top";
        let analysis = Analysis::new(sources(&format!("{outside} script s {{ {inside} {code} }}")));
        let fix = analysis.quick_fixes(errors(&analysis).iter().next().unwrap()).remove(0);
        let mended = edited(&analysis, &fix.edits);
        assert!(errors(&Analysis::new(sources(&mended))).is_empty(), "{mended}");
    }
}

#[test]
fn a_statement_that_the_help_names_replaces_its_namesake_or_comes_first() {
    let cases = [
        ("song s { channel 0 { wave 4 F5 } }", "tolerance", "song s { tolerance 37 cents  channel"),
        (
            "song s { tolerance 5 * 2 cents channel 0 { wave 4 F5 } }",
            "tolerance",
            "song s { tolerance 37 cents channel",
        ),
        ("song s { channel 0 { wave 4 F5 } }", "best", " best  channel"),
        (
            "song s { channel 0 { wave 4 C5 } transpose best }",
            "transpose",
            "{ tuning 440 hz  channel 0 { wave 4 C5 } transpose 0 }",
        ),
        ("song s { drum d { wave 8 pitch 1 } channel 0 { d } }", "volume", "drum d { volume "),
    ];
    for (text, word, part) in cases {
        let analysis = Analysis::new(sources(text));
        let diagnostic = analysis.diagnostics().iter().next().unwrap();
        let fix = analysis.quick_fixes(diagnostic).into_iter().find(|fix| fix.title.contains(word)).expect(text);
        let mended = edited(&analysis, &fix.edits);
        assert!(mended.contains(part), "{mended}");
        let after = Analysis::new(sources(&mended));
        assert!(
            after
                .diagnostics()
                .iter()
                .all(|it| it.lint_name().is_some_and(|lint| Some(lint) != diagnostic.lint_name())),
            "{mended}"
        );
    }
}
