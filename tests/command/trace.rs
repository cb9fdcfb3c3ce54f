use crate::{Desk, Run};
use pretty_assertions::assert_eq;
use std::io::Read;
use std::process::Stdio;

const HEADER: &str = "frame,audc0,audf0,audv0,audc1,audf1,audv1\n";

#[test]
fn sound_0_plays_to_its_end() {
    assert_eq!(
        Desk::new().ok("trace effects.vcsnd"),
        format!("{HEADER}0,4,17,8,0,0,0\n1,4,17,8,0,0,0\n2,0,0,0,0,0,0\n")
    );
}

#[test]
fn frames_gives_exactly_that_many_rows() {
    let desk = Desk::new();
    for frames in [0, 1, 500] {
        let trace = desk.ok(&format!("trace effects.vcsnd --frames {frames}"));
        assert_eq!(trace.lines().count(), 1 + frames);
    }
}

#[test]
fn sounds_start_and_inputs_change_in_their_frames() {
    assert_eq!(
        Desk::new().ok("trace effects.vcsnd --play engine:1 --play 0@2 --set speed=0xFF@1 --set speed=7@3 --frames 4"),
        format!("{HEADER}0,0,0,0,3,4,5\n1,0,0,0,3,9,5\n2,4,17,8,3,9,5\n3,4,17,8,3,7,5\n")
    );
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let desk = Desk::new();
    desk.fails("trace effects.vcsnd --play Engin", 2, "did you mean `engine`?");
    desk.fails("trace effects.vcsnd --play 2", 2, "its sounds are beep, engine");
    desk.fails("trace effects.vcsnd --set rpm=1", 2, "its inputs are speed");
}

#[test]
fn a_sound_that_never_repeats_stops_after_a_minute_with_a_warning() {
    let desk = Desk::new();
    desk.write(
        "count.vcsnd",
        "again: MOVR AUDV, REG2  DONE  DECT REG0  GO again  DECT REG1  GO again  ADDI REG2, 1  GO again",
    );
    let run = Run::of(&mut desk.command("trace count.vcsnd"));
    assert_eq!((run.status, run.stdout.lines().count()), (0, 1 + 3595));
    assert!(run.stderr.contains("give a length with --frames"));
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let desk = Desk::new();
    for call in ["trace effects.vcsnd --frames 4000000000", "render effects.vcsnd --frames 1000000 -o -"] {
        let mut command = desk.command(call);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn other_calls_are_made_in_their_frames_and_change_the_length() {
    let desk = Desk::new();
    let song = "song tune { tempo 1 frames  instrument i { wave 12  volume 9 8 7 6 }  channel 0 { i C4:4 } }";
    desk.write("game.vcsnd", format!("{song} script zap {{ MOVI AUDV, 15  WAIT 9 }}"));
    let volumes = |calls: &str| {
        let trace = desk.ok(&format!("trace game.vcsnd {calls}"));
        let rows = trace.lines().skip(1).map(|row| Vec::from_iter(row.split(',').skip(3).step_by(3)).join("/"));
        Vec::from_iter(rows).join(" ")
    };
    let paused = "--call pause_song@1 --call resume_song@3 --call song_volume=10@4";
    assert_eq!(volumes(paused), "9/0 0/0 0/0 8/0 2/0 1/0 0/0");
    assert_eq!(volumes("--call stop_song@2"), "9/0 8/0 0/0");
    assert_eq!(volumes("--call request=zap@1 --call stop=1@3"), "0/0 0/15 0/15 0/0");
    desk.fails("trace game.vcsnd --call request=zip", 2, "no sound `zip`");
    desk.fails("trace game.vcsnd --call song_volume", 2, "song_volume=VOLUME");
}
