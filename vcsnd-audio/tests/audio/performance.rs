use vcsnd_audio::{Length, Performance};
use vcsnd_core::{Channel, Program, Settings};
use vcsnd_lang::{Sources, compile};

const SCRIPTS: &str = "
    input loudness in 2..=9 = 4
    script blip { MOVI AUDV, 8  WAIT 3 }
    script siren { MOVI AUDV, 1  WAIT 2  again: MOVI AUDV, 2  WAIT 5  MOVI AUDV, 3  WAIT 5  GO again }
    script hum { again: MOVR AUDV, loudness  DONE  GO again }
    script long { MOVI AUDV, 1  WAIT 65535  WAIT 65535  WAIT 65535 }
    script counter {
        again: MOVR AUDV, REG2  DONE
        DECT REG0  GO again
        DECT REG1  GO again
        ADDI REG2, 1  GO again
    }";

fn program() -> Program {
    compile(Sources::new().add_text("test.vcsnd", SCRIPTS), &Settings::default()).unwrap()
}

fn length(calls: &[(&str, Channel, u32)]) -> Length {
    let program = program();
    let mut performance = Performance::new(&program);
    for (name, channel, frame) in calls {
        performance.play(program.sound(name).unwrap(), *channel, *frame);
    }
    performance.length()
}

#[test]
fn one_script_lasts_to_its_end_or_through_one_loop() {
    let lengths = ["blip", "siren", "hum", "long", "counter"].map(|name| length(&[(name, Channel::Zero, 0)]));
    let expected = [Length::Ends(4), Length::Loops(12), Length::Loops(1), Length::Ends(196_606), Length::Endless];
    assert_eq!(lengths, expected);
}

#[test]
fn the_length_covers_every_call() {
    use Channel::{One, Zero};
    assert_eq!(length(&[("blip", One, 100), ("blip", Zero, 0)]), Length::Ends(104));
    assert_eq!(length(&[("siren", Zero, 0), ("blip", One, 0)]), Length::Loops(12));
    assert_eq!(length(&[("counter", Zero, 0), ("blip", Zero, 7)]), Length::Ends(11));
}

#[test]
fn calls_take_effect_in_their_frames_and_in_order() {
    let program = program();
    let sound = |name| program.sound(name).unwrap();
    let loudness = program.input("loudness").unwrap();
    let mut performance = Performance::new(&program);
    performance.set_input(loudness, 200, 3).play(sound("blip"), Channel::One, 1).play(sound("hum"), Channel::One, 1);
    let volumes: Vec<u8> = performance.frames(5).map(|frame| frame[1].audv).collect();
    assert_eq!(volumes, [0, 4, 4, 9, 9]);
}

#[test]
fn a_song_lasts_through_one_loop_however_long_an_idle_channel_waits() {
    for (channels, expected) in [
        ("loop { channel 0 { lead C5:4 E5:8 } }", Length::Loops(72)),
        ("loop { channel 1 { lead C5:4 E5:8 } }", Length::Loops(72)),
        ("channel 0 { lead G5:2 } channel 1 { lead G5:2 } loop { channel 0 { C5:4 E5:8 } }", Length::Loops(84)),
        ("loop { channel 0 { lead C5:2 } channel 1 { lead C5:4 E5:8 } }", Length::Loops(72)),
        ("channel 1 { lead C5:4 E5:8 }", Length::Ends(73)),
    ] {
        let source =
            format!("song tune {{ tempo 6 frames  instrument lead {{ wave 4  volume 9 [8] 2 }}  {channels} }}");
        let program = compile(Sources::new().add_text("", source), &Settings::default()).unwrap();
        let mut performance = Performance::new(&program);
        performance.play(program.sound("tune").unwrap(), Channel::Zero, 0);
        assert_eq!(performance.length(), expected, "{channels}");
    }
}

#[test]
fn a_song_that_follows_an_input_lasts_as_long_as_that_makes_it() {
    let text = "input pace in 3..=9 = 7
        song once { tempo pace frames  channel 0 { wave 4  C5 E5 G5 C6 } }
        song again { tempo pace frames  loop { channel 0 { wave 4  C5 E5 G5 C6 } } }";
    let program = compile(Sources::new().add_text("test.vcsnd", text), &Settings::default()).unwrap();
    let length = |song: &str, pace: u8, from: u32| {
        let mut performance = Performance::new(&program);
        performance.play(program.sound(song).unwrap(), Channel::Zero, 0);
        performance.set_input(program.input("pace").unwrap(), pace, from).length()
    };
    assert_eq!(length("once", 9, 0), Length::Ends(4 * 9 + 1));
    assert_eq!(length("once", 3, 0), Length::Ends(4 * 3 + 1));
    assert_eq!(length("once", 3, 10), Length::Ends(2 * 7 + 2 * 3 + 1));
    assert_eq!(length("again", 9, 0), Length::Loops(4 * 9));
    assert_eq!(length("again", 3, 10), Length::Loops(2 * 7 + 2 * 3));
}
