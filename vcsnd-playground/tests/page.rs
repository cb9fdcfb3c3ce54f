//! What the page asks of the compiler. `browser.js` drives the page itself.

use serde_json::{Value, json};
use vcsnd_audio::{Performance, SampleRate};
use vcsnd_core::{Channel, Settings};
use vcsnd_lang::{Sources, compile};
use vcsnd_playground::{Session, check, locate};

const GAME: &str = "input pitch in 0..=31 = 9 ; 🎵
song tune { allow out_of_tune  meter 1/8  tempo 10 frames
    instrument lead { wave 4  volume 9 8 7 }
    channel 0 { lead C5 D5 | E5 F5 | G5 A5 |
        B5 C6 } }
script hum { MOVI AUDC, 6  MOVI AUDV, 5  again: MOVR AUDF, pitch  DONE  GO again }
";

fn parse(answer: &str) -> Value {
    serde_json::from_str(answer).unwrap()
}

fn units_before(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].encode_utf16().count()
}

#[test]
fn ranges_count_utf16_units() {
    let text = GAME.replace("DONE", "\nDOEN");
    let answer = parse(&check("game.vcsnd", &text));
    let start = units_before(&text, "DOEN");
    let error = &answer["diagnostics"][0];
    assert_eq!([&error["range"], &error["fixes"][0]["edits"][0]["text"]], [&json!([start, start + 4]), &json!("DONE")]);
    assert_eq!(answer["program"], Value::Null);
}

#[test]
fn the_cursor_leads_to_the_start_of_its_bar() {
    let at = |part| parse(&locate("game.vcsnd", GAME, units_before(GAME, part) as u32, ""));
    let frames = ["D5", "F5", "G5", "\n        B5", "C6"].map(|part| at(part)["frame"].clone());
    assert_eq!(frames, [0, 20, 40, 40, 60].map(Value::from));
    assert_eq!(at("wave"), json!({ "sound": "tune", "frame": null }));
    assert_eq!(at("DONE"), json!({ "sound": "hum", "frame": null }));
    assert_eq!(at("pitch"), Value::Null);
}

#[test]
fn live_calls_give_the_samples_of_a_render() {
    let program = compile(Sources::new().add_text("game.vcsnd", GAME), &Settings::default()).unwrap();
    let mut performance = Performance::new(&program);
    performance.play(program.sound("tune").unwrap(), Channel::Zero, 0);
    let length = |frames| performance.record(frames, SampleRate::default()).count();
    let (ten, twenty) = (length(10), length(20));
    let mut model = vcsnd_core::Model::new(&program);
    let hum = program.sound("hum").unwrap();
    model.play(program.sound("tune").unwrap(), Channel::Zero);
    model.play_any(hum);
    let free = Channel::BOTH.into_iter().find(|channel| model.script(*channel).is_some()).unwrap();
    performance.play(hum, free, 10).set_input(program.input("pitch").unwrap(), 20, 20);
    let rendered: Vec<i16> = performance.record(30, SampleRate::default()).collect();

    let mut session = Session::new("game.vcsnd", GAME).unwrap();
    session.play("tune", 0);
    let mut heard = session.samples(ten);
    session.fire("hum");
    heard.extend(session.samples(twenty - ten));
    session.set_input("pitch", 20);
    heard.extend(session.samples(rendered.len() - twenty));
    assert!(heard == rendered && !session.is_idle());
}
