use crate::{analyse, edited};
use pretty_assertions::assert_eq;

fn renamed(text: &str, name: &str) -> Result<String, String> {
    let (analysis, position) = analyse(text);
    analysis.rename(position, name).map(|edits| edited(&analysis, &edits)).map_err(|error| error.to_string())
}

#[test]
fn a_name_is_found_from_either_of_its_ends() {
    for text in ["top: DONE GO $0top", "top: DONE GO top$0", "top$0: DONE GO top"] {
        let (analysis, position) = analyse(text);
        assert_eq!(analysis.definition(position).unwrap().bytes(), 0..3);
        assert_eq!(analysis.uses(position).iter().map(|span| span.start).collect::<Vec<_>>(), [13]);
    }
}

#[test]
fn renaming_leaves_namesakes_comments_and_strings() {
    let text = "const x = 1 // x\nroutine r(x) { MOVR AUDV, x }  pattern x { C5:$0x }  script s { title \"x\" WAIT x }";
    let expected =
        "const y = 1 // x\nroutine r(x) { MOVR AUDV, x }  pattern x { C5:y }  script s { title \"x\" WAIT y }";
    assert_eq!(renamed(text, "y").unwrap(), expected);
}

#[test]
fn renaming_reaches_past_errors() {
    let text = "pattern $0a { C5 }  song s { channel 0 { a , 7 a } channel 1 { a";
    assert_eq!(renamed(text, "b").unwrap(), "pattern b { C5 }  song s { channel 0 { b , 7 b } channel 1 { b");
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let cases = [
        ("const $0a = 1  const b = 2", "b", "already the name of the constant"),
        ("const $0a = 1  script s { b: WAIT a }", "b", "would change the meaning of the name at test.vcsnd:1:33"),
        ("const b = 1  script s { $0a: WAIT b }", "b", "would change the meaning"),
        ("pattern $0a { E5 }  pattern p { a C5 }", "C5", "would change the meaning"),
        ("const $0a = 1", "R0", "cannot be a name"),
        ("const $0a = 1", "two words", "cannot be a name"),
        ("const $0a = 1", "", "cannot be a name"),
        ("DONE GO $0test", "b", "rename the file"),
        ("DO$0NE", "b", "only a name"),
    ];
    for (text, name, cause) in cases {
        assert!(renamed(text, name).unwrap_err().contains(cause), "{text}: {:?}", renamed(text, name));
    }
}
