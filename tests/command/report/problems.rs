//! What the report says of a program that an export would refuse.

use super::figures;
use crate::{Desk, Run};
use pretty_assertions::assert_eq;

#[test]
fn a_budget_that_only_a_mix_misses_is_explained_as_check_does() {
    let desk = Desk::new();
    desk.write("tune.vcsnd", include_str!("../../../examples/tune.vcsnd"));
    let fastest = figures(&desk, "tune.vcsnd effects.vcsnd --budget 1");
    let budget = fastest["worst_cycles"].as_u64().unwrap() - 1;
    let program = format!("tune.vcsnd effects.vcsnd --budget {budget}");
    let page = desk.ok(&format!("report {program} -o -"));
    let problem = page.split("<section").nth(1).unwrap();

    let check = Run::of(&mut desk.command(&format!("check {program}"))).stderr;
    let notes: Vec<&str> = check.lines().filter_map(|line| Some(line.split_once("= note: ")?.1)).collect();
    assert!(!notes.is_empty() && notes.iter().all(|note| problem.contains(note)), "{check}\n{problem}");
    assert!(problem.contains("effects.vcsnd, line <a href=\"#L1."), "{problem}");
    assert!(page.contains("verdict blamed") && !page.contains("verdict over") && !page.contains("in-worst over"));
}

#[test]
fn only_a_sound_that_is_over_its_budget_is_red() {
    let desk = Desk::new();
    desk.write(
        "two.vcsnd",
        "script fine { MOVI AUDV, 8  WAIT 2 }\nscript late { budget 5 cycles  MOVI AUDV, 9  WAIT 2 }",
    );
    let page = desk.ok("report two.vcsnd -o -");
    let sounds = page.split("<section class=\"sound\"").skip(1);
    let marks = sounds.map(|sound| ["verdict over", "in-worst over"].map(|mark| sound.contains(mark)));
    assert_eq!(marks.collect::<Vec<_>>(), [[false; 2], [true; 2]]);
}

#[test]
fn the_source_marks_the_chart_s_worst_frame_and_tells_the_bound_s_apart() {
    let desk = Desk::new();
    desk.write(
        "input.vcsnd",
        "input busy in 0..=1 = 0
        ZERT busy  GO work
        MOVI AUDV, 8  STOP
        work: ADDR R0, busy  MOVR AUDV, R0  ADDR R0, busy  MOVR AUDF, R0  ADDR R0, busy  MOVR AUDC, R0  DONE",
    );
    let page = desk.ok("report input.vcsnd --backend bytecode -o -");
    let row = |line| page.split("<tr").find(|row| row.starts_with(&format!(" id=\"L0.{line}\""))).unwrap();
    let marks = [3, 4]
        .map(|line| row(line).split("</tr>").next().unwrap())
        .map(|row| ["in-worst", "▲"].map(|mark| row.contains(mark)));
    assert_eq!(marks, [[true, false], [false, true]]);
}

#[test]
fn a_song_that_fits_no_bank_gets_a_page_that_says_by_how_much() {
    let desk = Desk::new();
    let mut random = fastrand::Rng::with_seed(1);
    let note = |_| format!("{}{}:{} ", random.char('A'..='G'), random.u8(3..=5), random.u8(1..=4));
    let notes: String = (0..6_000).map(note).collect();
    desk.write(
        "long.vcsnd",
        format!(
            "song long {{ allow out_of_tune  instrument i {{ wave 12, 4  volume 8 }}\nchannel 0 {{ i {notes} }} }}"
        ),
    );
    let page = desk.ok("report long.vcsnd -o -");
    let heading = page.split("Does not fit: ").nth(1).unwrap().split('<').next().unwrap();
    assert!(heading.ends_with("bytes too many") && page.contains("id=\"sound-0\""), "{heading}");
}
