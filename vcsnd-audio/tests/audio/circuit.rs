use crate::note;
use vcsnd_audio::Recording;
use vcsnd_core::{Registers, Tv};

#[test]
fn each_waveform_has_its_period_and_its_duty() {
    let periods = [1, 15, 465, 465, 2, 2, 31, 31, 511, 31, 31, 1, 6, 6, 93, 93];
    let steps_in_longer_state = [1, 8, 248, 248, 1, 1, 18, 16, 256, 16, 18, 1, 3, 3, 49, 47];
    for audc in 0..16 {
        for audf in [0, 5] {
            let recording = Recording::raw(note(audc, audf, 15, 30), Tv::Ntsc);
            let levels: Vec<i16> = recording.skip(4000).collect();
            let period = (1..).find(|shift| levels.iter().zip(&levels[*shift..]).all(|(one, other)| one == other));
            let (period, steps) = (period.unwrap(), periods[usize::from(audc)]);
            let ticks_per_step = if steps == 1 { 1 } else { usize::from(audf) + 1 };
            assert_eq!(period, steps * ticks_per_step, "AUDC {audc}, AUDF {audf}");

            let high = levels[..period].iter().filter(|level| **level > 0).count();
            let expected = steps_in_longer_state[usize::from(audc)] * ticks_per_step;
            assert_eq!(high.max(period - high), expected, "AUDC {audc}, AUDF {audf}");
        }
    }
}

#[test]
fn the_second_channel_adds_less_than_the_first() {
    let level = |volumes: [u8; 2]| {
        let frame = volumes.map(|audv| Registers { audv, ..Registers::default() });
        Recording::raw([frame].into_iter(), Tv::Ntsc).last().unwrap()
    };
    let levels = [[0, 0], [1, 0], [0, 15], [8, 7], [15, 15]].map(level);
    assert_eq!(levels, [0, 2114, 21844, 21844, 32767]);
}

#[test]
fn a_register_keeps_only_its_own_bits() {
    let levels = |audc, audf, audv| Recording::raw(note(audc, audf, audv, 2), Tv::Pal).collect::<Vec<_>>();
    assert_eq!(levels(0xF7, 0xE3, 0xF9), levels(7, 3, 9));
}
