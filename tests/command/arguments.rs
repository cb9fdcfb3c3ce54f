use crate::{Desk, Run};

const COMMANDS: [&str; 10] =
    ["check", "trace", "build", "export", "import", "render", "play", "report", "disasm", "completions"];

#[test]
fn a_wrong_call_has_status_2_and_says_what_is_expected() {
    let desk = Desk::new();
    for (call, reason) in [
        ("", "Usage:"),
        ("chek effects.vcsnd", "'check'"),
        ("check", "<FILE>"),
        ("check effects.vcsnd --tv secam", "ntsc, pal, pal60"),
        ("check effects.vcsnd --budget 99999999999", "--budget"),
        ("check effects.vcsnd --calls pause,rewind", "play_any"),
        ("build effects.vcsnd", "--output"),
        ("build effects.vcsnd -o out --size 12k", "2k, 4k, 8k, 16k, 32k"),
        ("trace effects.vcsnd --play beep:2", "must be 0 or 1"),
        ("trace effects.vcsnd --play :1", "a sound's name"),
        ("trace effects.vcsnd --play beep@4294967295", "a frame from 0 to 10000000"),
        ("trace effects.vcsnd --play beep@é", "a frame from 0"),
        ("trace effects.vcsnd --set speed", "a value"),
        ("trace effects.vcsnd --set speed=256", "from 0 to 255"),
        ("render effects.vcsnd -o out --rate 0", "from 8000 to 384000"),
        ("export effects.vcsnd -o out --format bin --rom 0x10000", "0xFFFF"),
        ("export effects.vcsnd -o out --format dasm --ram 0x80", "only to --format bin"),
        ("export effects.vcsnd -o - --format dasm", "give -o a folder"),
        ("import game.bas -o out --columns audv,pitch", "is no column"),
        ("play - --watch", "standard input"),
        ("report effects.vcsnd", "--output"),
    ] {
        desk.fails(call, 2, reason);
    }
    assert_eq!(desk.list(""), ["broken.vcsnd", "effects.vcsnd"]);
}

#[test]
fn choices_take_any_letter_case() {
    Desk::new().ok("build effects.vcsnd -o out.bin --tv PAL --size 8K --backend Bytecode");
}

/// Their files do not exist, so an example that the command understands fails with status 1.
#[test]
fn each_command_has_examples_that_it_understands() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("effects.vcsnd")).unwrap();
    for command in COMMANDS.into_iter().chain([""]) {
        let help = desk.ok(&format!("{command} --help"));
        assert!(!help.contains('\x1b'));
        let (_, examples) = help.split_once("Examples:").unwrap();
        let calls: Vec<&str> = examples.split("\n  vcsnd ").skip(1).collect();
        assert!(!calls.is_empty());
        for call in calls.iter().filter(|_| command != "completions") {
            desk.fails(call.lines().next().unwrap(), 1, "cannot read");
        }
    }
}

#[test]
fn completions_know_the_commands_and_the_choices() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = desk.ok(&format!("completions {shell}"));
        assert!(COMMANDS.iter().chain(&["pal60"]).all(|word| script.contains(word)));
    }
}

#[test]
fn diagnostics_name_their_place_and_have_colour_only_on_a_terminal() {
    let desk = Desk::new();
    let plain = Run::of(&mut desk.command("check broken.vcsnd"));
    assert_eq!((plain.status, plain.stdout.as_str()), (1, ""));
    assert!(plain.stderr.contains("broken.vcsnd:2:12") && !plain.stderr.contains('\x1b'));
    let forced = Run::of(desk.command("check broken.vcsnd").env("CLICOLOR_FORCE", "1"));
    assert!(forced.stderr.contains('\x1b'));
}
