//! Every construct has a spelling that Rust's lexer accepts.

use crate::{frames, song};
use vcsnd_core::Tv;

#[test]
fn notation_passes_through_rusts_lexer() {
    let tokens = stringify! {
        song s {
            tempo 92.5 bpm swing 60  tuning 436.5 hz  transpose best in -2..=2
            instrument lead { wave 4, 12  volume 15..=12*2 [9 !] 3  pitch 0 -1 [0] }
            drum kick { wave 14  pitch 1..=2  volume 9*2 }
            channel 0 { lead Cs5/8 ! Eb4(-30):3/16 E5:2. @17. ~@+1 ->@(12, 9) ..! [B4 kick]+2*2 }
            channel 0 { key Fs minor  volume 3..=9 [^C5/4. grace D5 Fn5]/2  arpeggio 0 -5 staccato Cs5 }
        }
    };
    let text = "song s {
        tempo 92.5 bpm swing 60  tuning 436.5 hz  transpose best in -2..=2
        instrument lead { wave 4 12  volume 15 15 14 14 13 13 12 12 [9 !] 3  pitch 0 -1 0 }
        drum kick { wave 14  pitch 1 2  volume 9 9 }
        channel 0 { lead C#5:2 ! D#4(-30):3 E5 - . @17 . ~@18:2 >@(12, 9) .:2 ! C#5 kick C#5 kick }
        channel 0 { volume 3..=9 [^C#5:3/8 grace D5 F5]:8  arpeggio 0, -5 staccato 50 C#5 }
    }";
    let [tokens, text] = [tokens, text].map(|text| frames(&song(text, Tv::Ntsc)).collect::<Vec<_>>());
    assert_eq!(tokens, text);
}
