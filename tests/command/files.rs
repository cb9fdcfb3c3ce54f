//! What the command reads, and what it leaves on the disk.

use crate::{Desk, EFFECTS, Run, bulky_scripts};
use pretty_assertions::assert_eq;
use std::fs::{self, File};

#[test]
fn a_failed_command_leaves_earlier_output_as_it_was() {
    let desk = Desk::new();
    desk.write("out", "earlier");
    for command in ["build", "render", "report", "import", "disasm"] {
        desk.fails(&format!("{command} broken.vcsnd -o out"), 1, "broken.vcsnd");
    }
    desk.fails("build effects.vcsnd --budget 10 -o out", 1, "budget");
    desk.fails("render effects.vcsnd --frames 4294967295 -o out", 1, "4 GiB");
    assert_eq!(desk.text("out"), "earlier");
    assert_eq!(desk.list(""), ["broken.vcsnd", "effects.vcsnd", "out"]);
}

#[test]
fn an_export_writes_all_of_its_files_or_none() {
    let desk = Desk::new();
    for (blocked, other) in [("vcsnd_code.asm", "vcsnd_vars.asm"), ("vcsnd_vars.asm", "vcsnd_code.asm")] {
        fs::create_dir_all(desk.path(&format!("out/{blocked}"))).unwrap();
        desk.write(&format!("out/{other}"), "earlier");
        desk.fails("export effects.vcsnd --format dasm -o out", 1, blocked);
        assert_eq!(desk.text(&format!("out/{other}")), "earlier");
        assert_eq!(desk.list("out").len(), 2);
        fs::remove_dir_all(desk.path("out")).unwrap();
    }
}

#[test]
fn an_export_removes_the_code_of_banks_that_it_no_longer_has() {
    let desk = Desk::new();
    desk.write(
        "banks.vcsnd",
        "bank 0 { script low { MOVI AUDV, 8  WAIT 9 } } bank 1 { script high { MOVI AUDV, 9  WAIT 9 } }",
    );
    desk.ok("export effects.vcsnd --format dasm -o game/sound");
    desk.write("game/sound/vcsnd_code_notes.asm", "mine");
    desk.ok("export banks.vcsnd --format dasm -o game/sound");
    assert_eq!(
        desk.list("game/sound"),
        ["vcsnd_code_0.asm", "vcsnd_code_1.asm", "vcsnd_code_notes.asm", "vcsnd_vars.asm"]
    );
    desk.ok("export effects.vcsnd --format dasm -o game/sound");
    assert_eq!(desk.list("game/sound"), ["vcsnd_code.asm", "vcsnd_code_notes.asm", "vcsnd_vars.asm"]);
}

#[test]
fn every_format_removes_the_files_of_other_banks() {
    let desk = Desk::new();
    desk.write("banks.vcsnd", "bank 1 { script a { MOVI AUDV, 8  DONE } } bank 12 { script b { MOVI AUDV, 9  DONE } }");
    for format in ["dasm", "64tass", "ca65", "bb", "bin"] {
        for (source, folder) in [("effects", "fresh"), ("banks", "used"), ("effects", "used")] {
            desk.ok(&format!("export {source}.vcsnd --format {format} --prefix title -o {folder}/{format}"));
        }
        assert_eq!(desk.list(&format!("used/{format}")), desk.list(&format!("fresh/{format}")));
    }
}

#[test]
fn a_prefix_does_not_cost_the_game_its_own_files() {
    let desk = Desk::new();
    desk.write("game_code_1.asm", "mine");
    desk.ok("export effects.vcsnd --format dasm --prefix game -o .");
    desk.write("game.s", "mine");
    desk.fails("export effects.vcsnd --format ca65 --prefix game -o .", 1, "vcsnd did not write it");
    assert_eq!([desk.text("game_code_1.asm"), desk.text("game.s")], ["mine"; 2]);
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = Desk::new();
    for command in ["build", "render", "report", "import", "disasm"] {
        let call = format!("{command} effects.vcsnd -o ./effects.vcsnd");
        desk.fails(&call, 2, "both an input and the output");
    }
    desk.write("vcsnd_vars.asm", EFFECTS);
    desk.fails("export vcsnd_vars.asm --format dasm -o .", 2, "both an input and the output");
    assert_eq!([desk.text("effects.vcsnd"), desk.text("vcsnd_vars.asm")], [EFFECTS; 2]);
}

#[test]
fn a_path_that_cannot_be_used_is_named() {
    let desk = Desk::new();
    desk.fails("check absent.vcsnd", 1, "cannot read `absent.vcsnd`");
    desk.fails("check .", 1, "cannot read `.`");
    desk.fails("render effects.vcsnd -o absent/out.wav", 1, "make its folder first");
    desk.fails("render effects.vcsnd -o .", 1, "cannot write `.`");
    desk.fails("export effects.vcsnd --format dasm -o broken.vcsnd", 1, "is a file");
}

#[test]
fn a_dash_is_standard_input() {
    let desk = Desk::new();
    let input = File::open(desk.path("effects.vcsnd")).unwrap();
    let piped = Run::of(desk.command("trace -").stdin(input));
    assert_eq!(piped.stdout, desk.ok("trace effects.vcsnd"));
}

#[test]
fn only_build_and_export_need_the_sounds_to_fit() {
    let desk = Desk::new();
    desk.write("library.vcsnd", bulky_scripts(40));
    for command in ["check", "trace", "render -o out.wav", "report -o out.html"] {
        desk.ok(&format!("{command} library.vcsnd"));
    }
    desk.fails("build library.vcsnd --size 8k -o out.bin", 1, "bytes");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use pretty_assertions::assert_eq;
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn an_endless_file_is_refused() {
        let desk = Desk::new();
        for command in ["check", "import -o out", "disasm"] {
            desk.fails(&format!("{command} /dev/zero"), 1, "/dev/zero");
        }
    }

    #[test]
    fn a_replaced_file_keeps_its_link_and_its_permissions() {
        let desk = Desk::new();
        let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode();
        desk.ok("render effects.vcsnd -o real.wav");
        assert_eq!(mode("real.wav"), mode("effects.vcsnd"));

        fs::set_permissions(desk.path("real.wav"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real.wav", desk.path("link.wav")).unwrap();
        desk.ok("render effects.vcsnd --frames 0 -o link.wav");
        assert!(desk.path("link.wav").is_symlink());
        assert_eq!((desk.read("real.wav").len(), mode("real.wav") & 0o777), (44, 0o640));
    }
}

#[test]
fn no_output_takes_the_place_of_a_source_file_by_a_slip() {
    let desk = Desk::new();
    desk.write("theme.TTT", "mine");
    desk.write("trace.csv", desk.ok("trace effects.vcsnd"));
    // What a shell makes of `-o *.vcsnd`.
    for command in ["build", "render", "report"] {
        desk.fails(&format!("{command} -o effects.vcsnd broken.vcsnd"), 2, "would destroy");
    }
    desk.fails("import trace.csv -o theme.TTT", 2, "would destroy");
    desk.fails("export effects.vcsnd --format dasm -o theme.TTT", 1, "give -o a folder");
    assert_eq!(desk.text("effects.vcsnd"), EFFECTS);
    assert_eq!(desk.text("theme.TTT"), "mine");
    desk.ok("import trace.csv -o broken.vcsnd");
    desk.ok("check broken.vcsnd");
}

#[test]
fn a_command_that_asks_for_columns_takes_them() {
    let desk = Desk::new();
    desk.write("game.bas", " data sfx\n 20, 4, 8, 1\n 255\nend\n");
    desk.fails("trace game.bas", 1, "--columns audf,audc,audv,frames");
    let trace = desk.ok("trace game.bas --columns audf,audc,audv,frames");
    assert_eq!(trace.lines().nth(1), Some("0,4,20,8,0,0,0"));
}

#[test]
fn an_8k_cartridge_with_an_empty_bank_is_described_in_plain_english() {
    let summary = Desk::new().ok("build effects.vcsnd --size 8k -o out.bin");
    assert!(summary.contains("an 8K NTSC") && summary.contains("free, no sounds\n"), "{summary}");
}

#[test]
fn standard_input_is_not_overwritten_either() {
    let desk = Desk::new();
    let trace = desk.ok("trace effects.vcsnd");
    desk.write("t.csv", &trace);
    let run = Run::of(desk.command("import - -o t.csv").stdin(File::open(desk.path("t.csv")).unwrap()));
    assert!(run.status == 2 && run.stderr.contains("both an input and the output"), "{run:?}");
    assert_eq!(desk.text("t.csv"), trace);
}

#[cfg(unix)]
#[test]
fn an_interrupted_render_leaves_nothing() {
    let desk = Desk::new();
    let before = desk.list(".");
    let mut render = desk.command("render effects.vcsnd --play engine --frames 2000000 -o long.wav").spawn().unwrap();
    while desk.list(".") == before {
        assert!(render.try_wait().unwrap().is_none(), "it has ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", render.id())]).status().unwrap();
    assert_eq!(render.wait().unwrap().code(), None, "it ends by the signal");
    assert_eq!(desk.list("."), before);
}
