use crate::with_cursor;
use pretty_assertions::assert_eq;
use vcsnd_editor::complete;

const NAMES: &str = "const LOUD = 9  table wobble { 1 }  input speed in 0..=3  publish beat
    routine fade(by) { inner: DONE }  script other { const HIDDEN = 1  far: DONE }
    instrument lead { wave 4 volume 9 }  song elsewhere { pattern private { C5 } }\n";

fn labels(text: &str) -> Vec<String> {
    let (sources, position) = with_cursor(&format!("{NAMES}{text}"));
    complete(&sources, position).items.into_iter().map(|item| item.label).collect()
}

#[test]
fn an_operand_is_offered_just_what_suits_it() {
    let registers = "REG0 REG1 REG2 REG3 REG4 REG5 REG6 REG7";
    let cases = [
        ("script s { top: GO $0 }", "top other s".to_owned()),
        ("routine r { top: GO t$0 }", "top".to_owned()),
        ("script s { CALL $0", "fade".to_owned()),
        ("script s { LKUP AUDF, wo$0b, REG0 }", "wobble".to_owned()),
        ("script s { const NEAR = 2  MOVI AUDV, 1 + $0 }", "NEAR LOUD".to_owned()),
        ("script s { TRUNC $0\n DONE }", "AUDF AUDV".to_owned()),
        ("script s { CMPI R0, 1, $0 }", "EQ NE LT LE GT GE".to_owned()),
        ("routine r(n) { MOVR AUDV, $0 }", format!("n speed {registers}")),
        ("script s { MOVI $0 }", format!("beat AUDC AUDF AUDV {registers}")),
        ("tv $0", "ntsc pal pal60".to_owned()),
        ("budget 300 $0\ntv pal", "cycles scanlines bytes".to_owned()),
        ("song s { tempo 120 $0 }", "bpm frames".to_owned()),
        ("song s { transpose $0 }", "LOUD best".to_owned()),
        ("song s { envelope e { volume 1 } track 0 { NOTE $0 } }", "e".to_owned()),
    ];
    for (text, expected) in cases {
        assert_eq!(labels(text).join(" "), expected, "{text}");
    }
}

#[test]
fn a_statement_is_offered_the_words_of_its_block() {
    let cases = [
        ("$0", "script song tv instrument", "MOVI tempo wave LOUD"),
        ("budget 900 bytes $0", "rom script", "cycles"),
        ("script s {\n  MO$0\n}", "MOVI priority table", "tv script tempo lead"),
        ("script s { MOVI AUDV, 8  $0 }", "WAIT", "LOUD"),
        ("script s { DONE\n$0", "WAIT", "song"),
        ("routine r { $0 }", "RET const", "priority title"),
        ("song s { $0 }", "tempo channel loop title pattern", "MOVI priority C5"),
        ("effect e { $0 }", "priority holds_song channel", "MOVI"),
        ("drum d { $0 }", "wave overlay", "vibrato"),
        ("song s { pattern verse { C5 } channel 0 { C5 $0 } }", "verse lead C#4 step", "private LOUD channel"),
        ("song s { channel 0 { C5 , le$0 } }", "lead", "channel"),
        ("song s { channel 0 { C5 ~$0 } }", "E5", "lead"),
    ];
    for (text, present, absent) in cases {
        let labels = labels(text);
        for word in present.split(' ') {
            assert!(labels.iter().any(|label| label == word), "{text} lacks {word}: {labels:?}");
        }
        for word in absent.split(' ') {
            assert!(labels.iter().all(|label| label != word), "{text} has {word}");
        }
    }
}

#[test]
fn nothing_is_offered_in_a_comment_a_string_a_number_or_a_new_name() {
    for text in ["// MO$0", "/* $0 */", "script s { title \"$0\" }", "script $0 { }", "script s { WAIT $F$0 }"] {
        assert_eq!(labels(text), [""; 0], "{text}");
    }
}

#[test]
fn the_whole_word_is_replaced() {
    for (text, word) in [("pattern p { C#$0 }", "C#"), ("MOVI AUDV, #LO$0UD", "LOUD"), ("GO $0", "")] {
        let (sources, position) = with_cursor(text);
        assert_eq!(sources.slice(complete(&sources, position).span), word);
    }
}
