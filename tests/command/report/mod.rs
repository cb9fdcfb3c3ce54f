//! `vcsnd report`. What the page does in a browser is left to `tests/acceptance/report.py`.

mod bytes;
mod problems;

use crate::{Desk, Run};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

fn figures(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_str(&desk.ok(&format!("report {arguments} --json"))).unwrap()
}

fn sum(items: &Value, key: &str) -> u64 {
    items.as_array().unwrap().iter().map(|item| item[key].as_u64().unwrap()).sum()
}

#[test]
fn the_figures_are_those_of_the_export() {
    let desk = Desk::new();
    for backend in ["bytecode", "native"] {
        let figures = figures(&desk, &format!("effects.vcsnd --backend {backend}"));
        desk.ok(&format!("export effects.vcsnd --backend {backend} --format bin -o out"));
        assert_eq!(figures["backend"], backend);
        assert_eq!(figures["rom_bytes"], desk.read("out/vcsnd.bin").len());
        assert_eq!(figures["rom_bytes"], sum(&figures["banks"][0]["map"], "bytes"));
        assert_eq!(figures["ram_bytes"], sum(&figures["ram_map"], "bytes"));
        let promise = format!("VCSND_WORST_CYCLES={}", figures["worst_cycles"]);
        assert!(desk.text("out/vcsnd.inc").replace(' ', "").contains(&promise));
    }
}

#[test]
fn each_sound_has_its_length_and_its_notes() {
    let sounds = &figures(&Desk::new(), "effects.vcsnd")["sounds"];
    let facts = |sound: &Value| json!([sound["name"], sound["frames"], sound["ends"], sound["notes"]]);
    // 872.2 Hz is 15 cents below A5.
    let a5 = json!({ "note": "A5", "cents": -15, "audc": 4, "audf": 17, "count": 1 });
    assert_eq!(facts(&sounds[0]), json!(["beep", 3, true, [a5]]));
    assert_eq!(facts(&sounds[1]), json!(["engine", 1, false, []]));
}

#[test]
fn a_song_has_the_notes_that_it_names_and_its_lines_share_its_bytes() {
    let desk = Desk::new();
    // The nearest that waveform 4 has to A#4 is its lowest tone, 490.6 Hz, which is nearer to B4.
    desk.write(
        "tune.vcsnd",
        "song tune { allow out_of_tune
            instrument lead { wave 4  volume 9 8 [7] }
            channel 0 { lead A5 A#4 A5 }
        }",
    );
    let figures = figures(&desk, "tune.vcsnd");
    let song = &figures["sounds"][0];
    let notes = json!([
        { "note": "A#4", "cents": 89, "audc": 4, "audf": 31, "count": 1 },
        { "note": "A5", "cents": -15, "audc": 4, "audf": 17, "count": 2 },
    ]);
    assert_eq!(song["notes"], notes);
    let map = figures["banks"][0]["map"].as_array().unwrap();
    assert_eq!(song["bytes"], map.last().unwrap()["bytes"]);
    assert_eq!(song["bytes"], sum(&figures["lines"], "bytes"));
    let lines = figures["lines"].as_array().unwrap();
    assert!(lines.iter().any(|line| line["line"] == 2 && line["bytes"] != 0));
}

#[test]
fn a_missed_budget_is_shown_and_not_refused() {
    let desk = Desk::new();
    let run = Run::of(&mut desk.command("report effects.vcsnd --budget 10 -o out.html"));
    assert!(run.status == 0 && run.stderr.starts_with("warning"), "{run:?}");
    assert!(desk.text("out.html").contains("Over budget"));
    let misses = |budget| figures(&desk, &format!("effects.vcsnd --budget {budget}"))["missed_budgets"].clone();
    assert_eq!([misses(10), misses(900)].map(|list| list.as_array().unwrap().len()), [1, 0]);
}

#[test]
fn each_line_is_shown_once_under_the_sound_that_it_serves() {
    let desk = Desk::new();
    desk.write(
        "two.vcsnd",
        "; about one
        script one { CALL both  WAIT 2 }
        bank 0 {
            script two
            {
                CALL both  WAIT 3 ; in two
            }
        }
        routine both() { MOVI AUDV, 8 }
        table steps { 1, 2 }
        script three { LKUP AUDV, steps, REG0  DONE }",
    );
    let page = desk.ok("report two.vcsnd -o -");
    let sections: Vec<&str> = page.split("<section").skip(3).collect();
    let lines = |section: &&str| {
        let is_there = |line: &u32| section.contains(&format!("id=\"L0.{line}\""));
        (1..=11).filter(is_there).collect::<Vec<_>>()
    };
    let expected = [&[1, 2][..], &[4, 5, 6, 7], &[10, 11], &[3, 8, 9]];
    assert_eq!(sections.iter().map(lines).collect::<Vec<_>>(), expected);
}

#[test]
fn titles_and_source_stay_text() {
    let desk = Desk::new();
    desk.write("sound.vcsnd", "title \"</script><img>\"  MOVI AUDV, 8  DONE ; <img> &lt;");
    let page = desk.ok("report sound.vcsnd -o -");
    assert!(!page.contains("<img>") && page.contains("&lt;img&gt; &amp;lt;"));
    assert_eq!(figures(&desk, "sound.vcsnd")["sounds"][0]["title"], "</script><img>");
}

#[test]
fn an_arpeggio_across_two_waveforms_is_a_note_and_a_drum_is_not() {
    let desk = Desk::new();
    desk.write(
        "tune.vcsnd",
        "song tune { allow out_of_tune
            instrument chord { wave 4, 12  volume 9  arpeggio 0 7 19 }
            drum kick { wave 14  pitch 2  volume 9 }
            channel 0 { chord C4 kick }
        }",
    );
    let notes = json!([{ "note": "C4", "cents": 0, "audc": 12, "audf": 19, "count": 1 }]);
    assert_eq!(figures(&desk, "tune.vcsnd")["sounds"][0]["notes"], notes);
}
