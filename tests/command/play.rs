//! `vcsnd play`, with shell scripts in place of the system's players.
#![cfg(not(feature = "alsa"))]

use crate::{BROKEN, Desk, Run};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// Only a test that is about to fail waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);
const RECORDS: &str = "cat > heard";

/// A call whose only players are these.
fn play(desk: &Desk, arguments: &str, players: &[(&str, &str)]) -> Command {
    for (name, script) in players {
        desk.write("script", format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
        // A file that this process has had open for writing may be too busy to run.
        let mut install = Command::new("install");
        assert!(install.args([desk.path("script"), desk.path(name)]).status().unwrap().success());
    }
    let mut command = desk.command(&format!("play {arguments}"));
    command.env("PATH", desk.path(""));
    command
}

fn rendered(desk: &Desk, arguments: &str) -> Vec<u8> {
    desk.ok(&format!("render {arguments} -o out.wav"));
    desk.read("out.wav").split_off(44)
}

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(mut command: Command) -> Watcher {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watcher { child, lines }
    }

    #[track_caller]
    fn says(&self, text: &str) {
        while !self.lines.recv_timeout(TIMEOUT).expect(text).contains(text) {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_first_player_that_works_gets_what_render_writes() {
    let desk = Desk::new();
    let arguments = "effects.vcsnd --play engine --play beep:1@9 --frames 200";
    let run = Run::of(&mut play(&desk, arguments, &[("paplay", "exit 1"), ("aplay", RECORDS)]));
    assert_eq!((run.status, run.stderr.as_str()), (0, "Playing engine, beep (3.3 s)\n"));
    assert!(desk.read("heard") == rendered(&desk, arguments));
}

#[test]
fn a_short_loop_plays_for_two_seconds() {
    let desk = Desk::new();
    let run = Run::of(&mut play(&desk, "effects.vcsnd --play engine", &[("aplay", RECORDS)]));
    assert_eq!(run.stderr, "Playing engine (2.0 s)\n");
}

#[test]
fn from_leaves_out_the_start() {
    let desk = Desk::new();
    let arguments = "effects.vcsnd --play beep@50 --from 50";
    assert_eq!(Run::of(&mut play(&desk, arguments, &[("aplay", RECORDS)])).status, 0);
    assert!(desk.read("heard") == rendered(&desk, "effects.vcsnd"));
    desk.fails("play effects.vcsnd --from 3", 2, "past the end");
}

#[test]
fn with_no_device_it_says_why_and_suggests_render() {
    for arguments in ["effects.vcsnd", "effects.vcsnd --watch"] {
        let players = [("aplay", "echo 'audio open error' >&2; exit 1")];
        let run = Run::of(&mut play(&Desk::new(), arguments, &players));
        assert_eq!(run.status, 1);
        for text in ["no sound device", "aplay failed: audio open error", "not installed: paplay", "vcsnd render"] {
            assert!(run.stderr.contains(text), "{}", run.stderr);
        }
    }
}

#[test]
fn watch_plays_each_save_and_outlives_errors() {
    let desk = Desk::new();
    desk.write("sound.vcsnd", BROKEN);
    let watcher = Watcher::start(play(&desk, "sound.vcsnd --watch", &[("aplay", RECORDS)]));
    watcher.says("sound.vcsnd:2:12");
    watcher.says("Waiting");
    for (text, message, by_rename) in [
        ("script first { MOVI AUDV, 8  WAIT 5 }", "Playing first", false),
        ("script other { MOVI AUDV, 9  WAIT 5 }", "Playing other", true),
        (BROKEN, "sound.vcsnd:2:12", true),
        ("script mended { MOVI AUDV, 3  WAIT 7 }", "Playing mended", false),
    ] {
        desk.write(if by_rename { "swap" } else { "sound.vcsnd" }, text);
        if by_rename {
            fs::rename(desk.path("swap"), desk.path("sound.vcsnd")).unwrap();
        }
        watcher.says(message);
        watcher.says("Waiting");
        assert!(text == BROKEN || desk.read("heard") == rendered(&desk, "sound.vcsnd"));
    }
}

#[test]
fn a_save_cuts_off_what_is_playing() {
    let desk = Desk::new();
    let arguments = "effects.vcsnd --watch --frames 4000000000";
    let watcher = Watcher::start(play(&desk, arguments, &[("aplay", "exec cat > /dev/null")]));
    watcher.says("Playing beep");
    desk.write("effects.vcsnd", "script next { MOVI AUDV, 8  WAIT 5 }");
    watcher.says("Playing next");
}
