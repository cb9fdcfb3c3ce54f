use pretty_assertions::assert_eq;
use vcsnd::{Settings, Sources, compile, render_diagnostics};

fn rendered(files: &[(&str, &str)]) -> String {
    let mut sources = Sources::new();
    for (name, text) in files {
        sources.add_text(*name, *text);
    }
    let errors = compile(&sources, &Settings::default()).unwrap_err();
    render_diagnostics(&errors, &sources, false)
}

#[test]
fn errors_look_like_rustc_s_and_come_in_source_order() {
    let text = "again:\n\tMOVI R8, 1\nagain:\n";
    assert_eq!(
        rendered(&[("a.vcsnd", text)]),
        "\
error: there is no register `R8`: the registers are `REG0` to `REG7`
 --> a.vcsnd:2:7
  |
2 |     MOVI R8, 1
  |          ^^
  |
  = help: use one of those, or `R0` to `R7` for short

error: `again` is defined twice
 --> a.vcsnd:3:1
  |
1 | again:
  | ----- first defined here
2 |     MOVI R8, 1
3 | again:
  | ^^^^^
  |
  = help: rename one of them

"
    );
}

#[test]
fn places_in_two_files_are_both_named() {
    let text = rendered(&[("a.vcsnd", "script x { DONE }"), ("b.vcsnd", "\n script x { DONE }")]);
    assert_eq!(
        text,
        "\
error: `x` is defined twice
 --> b.vcsnd:2:9
  |
  |
2 |  script x { DONE }
  |         ^
 ::: a.vcsnd:1:8
  |
1 | script x { DONE }
  |        - first defined here
  = help: rename one of them

"
    );
}

#[test]
fn a_very_long_line_is_shown_in_part_with_its_true_column() {
    let line = format!("/* é */{}MOVI AUDV, 16 {}", "DONE ".repeat(20_000), "DONE ".repeat(20_000));
    let text = rendered(&[("a.vcsnd", &line)]);
    assert!(text.contains("--> a.vcsnd:1:100019") && text.contains("MOVI AUDV, 16"), "{text}");
    assert!(text.len() < 500, "{text}");
}

#[test]
fn thousands_of_errors_give_short_output() {
    let text = rendered(&[("a.vcsnd", &"MOVI AUDV, 16\n".repeat(5_000))]);
    assert_eq!(text.matches("error: ").count(), 50);
    assert!(text.ends_with("note: too many errors: 4950 more not shown\n\n"));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let text = rendered(&[("\x1b[2J.vcsnd", "MOVI AUDV, \x1b[31m ; \u{9b}0m \x07 \u{202e}\n")]);
    let is_obeyed = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!text.contains(is_obeyed), "{text:?}");
}

#[test]
fn an_empty_file_is_named() {
    assert!(rendered(&[("empty.vcsnd", "")]).contains("--> empty.vcsnd:1:1"));
}
