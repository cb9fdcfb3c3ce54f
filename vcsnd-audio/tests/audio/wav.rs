use crate::{note, rate};
use std::io::ErrorKind;
use vcsnd_audio::{Recording, SampleRate};
use vcsnd_core::Tv;

#[test]
fn another_reader_gets_the_same_samples() {
    for (tv, hertz, samples) in [(Tv::Ntsc, 48_000, 80_103), (Tv::Pal, 44_100, 88_446), (Tv::Pal60, 8_000, 13_473)] {
        let recording = || Recording::new(note(7, 3, 9, 100), tv, rate(hertz));
        let mut file = Vec::new();
        recording().write_wav(&mut file).unwrap();
        assert_eq!(file.len(), 44 + 2 * samples);

        let reader = hound::WavReader::new(&file[..]).unwrap();
        let spec = reader.spec();
        assert_eq!((spec.channels, spec.bits_per_sample, spec.sample_rate), (1, 16, hertz));
        assert!(reader.into_samples::<i16>().map(Result::unwrap).eq(recording()));
    }
}

#[test]
fn a_sound_that_stops_ends_with_no_click() {
    let frames: Vec<_> = note(4, 17, 15, 30).chain(note(4, 17, 0, 1)).collect();
    let samples: Vec<i16> = Recording::new(frames.into_iter(), Tv::Ntsc, rate(48_000)).collect();
    let end = &samples[samples.len() - 700..];
    assert!(end.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 20));
    assert_eq!(end.last(), Some(&0));
}

#[test]
fn more_than_the_format_holds_is_refused_at_once() {
    let mut file = Vec::new();
    let recording = Recording::new(note(4, 0, 1, 3_000_000), Tv::Ntsc, rate(48_000));
    assert_eq!(recording.write_wav(&mut file).unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert!(file.is_empty());
}

#[test]
fn only_usual_rates_are_taken() {
    assert_eq!("44100".parse(), Ok(rate(44_100)));
    for text in ["0", "7999", "384001", "44.1", "-1", ""] {
        assert!(text.parse::<SampleRate>().is_err(), "{text}");
    }
}
