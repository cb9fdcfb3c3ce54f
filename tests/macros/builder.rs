use pretty_assertions::assert_eq;
use vcsnd::{Backend, Builder, Channel, Model, Optimize, Program, Script, sound_script};
use vcsnd_testkit::{cartridge_agrees_with_model, settings};

const LOW: Script = sound_script! {
    input bend in 0..=31 = 9
    MOVI AUDC, 6  CALL note, 3
    routine note(level) { MOVR AUDV, level  MOVR AUDF, bend  DONE }
};
const HIGH: Script = sound_script! {
    input bend in 0..=31 = 9
    priority 2
    MOVI AUDC, 4  CALL note
    routine note() { MOVI AUDV, 7  MOVR AUDF, bend  WAIT 2 }
};
const TUNE: Script = sound_script! {
    song tune { tempo 2 frames  instrument lead { wave 12  volume [5] }  channel 0 { lead @17 @3 } }
};

/// AUDC, AUDF and AUDV of channel 0, until it falls silent.
pub fn heard(program: &Program, sound: &str) -> Vec<(u8, u8, u8)> {
    let mut model = Model::new(program);
    model.play(program.sound(sound).unwrap(), Channel::Zero);
    let frames = std::iter::repeat_with(|| model.update()[0]).take(100);
    frames.take_while(|it| it.audv > 0).map(|it| (it.audc, it.audf, it.audv)).collect()
}

fn builder() -> Builder {
    Builder::new().sound("low", LOW).sound("high", HIGH).sound("tune", TUNE).sound("again", LOW)
}

#[test]
fn each_sound_keeps_its_own_routines_and_all_share_an_input() {
    let program = builder().program().unwrap();
    assert_eq!(heard(&program, "low"), [(6, 9, 3)]);
    assert_eq!(heard(&program, "high"), [(4, 9, 7); 2]);
    assert_eq!(heard(&program, "tune"), [(12, 17, 5), (12, 17, 5), (12, 3, 5), (12, 3, 5)]);
    assert_eq!(program.sound("again").unwrap().index(), 3);
    assert!(program.input("bend").is_some());
    cartridge_agrees_with_model(&program, 1, 100);
}

#[test]
fn a_bytecode_cartridge_holds_each_const_s_bytes() {
    let builder = builder().settings(settings(Backend::Bytecode, Optimize::Size));
    let cartridge = builder.cartridge().unwrap();
    for bytes in [LOW.bytes(), HIGH.bytes(), TUNE.bytes()] {
        assert!(cartridge.bytes().windows(bytes.len()).any(|found| found == bytes));
    }
}

#[test]
fn bad_names_are_refused_together() {
    let builder = Builder::new().sound("a", LOW).sound("a", HIGH).sound("x { }\n", LOW).sound("R0", LOW);
    let errors = builder.program().unwrap_err();
    let messages: Vec<&str> = errors.iter().map(|error| error.message.as_str()).collect();
    let expected =
        ["two sounds are called `a`", r#""x { }\n" cannot be a sound's name"#, r#""R0" cannot be a sound's name"#];
    assert_eq!(messages, expected);
    assert!(Builder::new().cartridge().unwrap_err().to_string().contains("no sound"));
}

#[test]
fn inputs_that_disagree_are_refused() {
    let other = sound_script! { input bend in 0..=3  MOVR AUDV, bend  DONE };
    let errors = Builder::new().sound("low", LOW).sound("other", other).program().unwrap_err();
    let message = &errors.iter().next().unwrap().message;
    assert_eq!(message, "the input `bend` is `in 0..=31 = 9` in `low`, but `in 0..=3 = 0` in `other`");
    let errors = Builder::new().sound("bend", TUNE).sound("low", LOW).program().unwrap_err();
    assert!(errors.to_string().starts_with("the input `bend` of `low` has the name of a sound"), "{errors}");
}

#[test]
fn the_errors_of_later_stages_name_the_sound() {
    let mut settings = vcsnd::Settings::default();
    settings.budget = Some(vcsnd::Cycles(5));
    let builder = Builder::new().sound("tune", TUNE).sound("high", HIGH).settings(settings);
    let errors = builder.cartridge().unwrap_err();
    assert!(errors.to_string().starts_with("in `high`: the worst frame"), "{errors}");
    let errors = vcsnd::Driver::build(&builder.program().unwrap()).unwrap_err();
    assert!(errors.to_string().contains("--> the sound `high`"), "{errors}");

    let mut settings = vcsnd::Settings::default();
    settings.song_channel = Some(Channel::One);
    let errors = Builder::new().sound("low", LOW).sound("tune", TUNE).settings(settings).program().unwrap_err();
    assert!(errors.to_string().starts_with("in `tune`: this note is on channel 0"), "{errors}");
}

#[cfg(feature = "report")]
#[test]
fn a_linked_program_has_a_report_with_no_source() {
    let program = builder().program().unwrap();
    let page = vcsnd::Report::new(&program).unwrap().html();
    assert!(page.contains("id=\"sound-3\"") && !page.contains("<table class=\"listing"));
}

#[test]
fn jingles_keep_their_two_halves_among_other_sounds() {
    const UP: Script = sound_script! {
        effect up { holds_song  tempo 1 frames  channel 0 { wave 4 @5 }  channel 1 { wave 12 @6 } }
    };
    const DOWN: Script =
        sound_script! { effect down { tempo 1 frames  channel 0 { wave 4 @7 }  channel 1 { wave 12 @8 } } };
    let program = Builder::new().sound("up", UP).sound("low", LOW).sound("down", DOWN).program().unwrap();
    let first_frame = |(sound, name)| {
        let mut model = Model::new(&program);
        model.play(sound, Channel::Zero);
        (name, model.update().map(|channel| channel.audf))
    };
    assert_eq!(
        program.sounds().map(first_frame).collect::<Vec<_>>(),
        [("up", [5, 6]), ("low", [9, 0]), ("down", [7, 8])]
    );
    cartridge_agrees_with_model(&program, 1, 100);
}
