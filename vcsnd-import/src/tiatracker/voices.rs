//! The fields of instruments and drums, each as its words.

use super::file::{Drum, Frame, Instrument};
use vcsnd_lang::music::list_words;

pub(super) type Field = Vec<String>;

/// `None` is a cut.
fn words(values: &[Option<i8>]) -> Vec<String> {
    let parts = values.split(Option::is_none).map(|part| {
        let part: Vec<i16> = part.iter().flatten().copied().map(i16::from).collect();
        list_words(&part)
    });
    parts.collect::<Vec<_>>().join(&"!".to_owned())
}

fn field(name: &str, words: impl IntoIterator<Item = String>) -> Field {
    std::iter::once(name.to_owned()).chain(words).collect()
}

/// `dividers` are those at which the song plays it.
pub(super) fn instrument(
    instrument: &Instrument<'_>,
    waves: &[u8],
    mut dividers: impl Iterator<Item = u8>,
) -> Vec<Field> {
    let (held, release) = instrument.frames.split_at(instrument.release);
    let (attack, sustain) = held.split_at(instrument.sustain);
    let release = release.split(|frame| *frame == Frame::STOP).next().unwrap_or_default();
    let audible = release.iter().rposition(|frame| frame.volume > 0);
    let release = &release[..audible.map_or(0, |last| last + 1)];
    let curve = |value: fn(&Frame) -> Option<i8>| {
        let [attack, mut sustain, release] =
            [attack, sustain, release].map(|frames| words(&frames.iter().map(value).collect::<Vec<_>>()));
        sustain[0].insert(0, '[');
        sustain.last_mut().into_iter().for_each(|last| last.push(']'));
        [attack, sustain, release].concat()
    };

    let waves: Vec<String> = waves.iter().map(u8::to_string).collect();
    let volume = curve(|frame| (*frame != Frame::STOP).then_some(frame.volume));
    let mut fields = vec![field("wave", [waves.join(", ")]), field("volume", volume)];
    let heard = held.iter().chain(release).filter(|frame| frame.volume > 0);
    if heard.clone().any(|frame| frame.offset != 0) {
        fields.push(field("pitch", curve(|frame| Some(frame.offset))));
    }
    let wraps = |audf: u8| heard.clone().any(|frame| audf.wrapping_add_signed(frame.offset) > 31);
    if dividers.any(wraps) {
        fields.push(field("wrap", []));
    }
    fields
}

pub(super) fn drum(drum: &Drum<'_>) -> Vec<Field> {
    let frames = drum.frames.split(|frame| frame.is_stop()).next().unwrap_or_default();
    let column = |name: &str, mut values: Vec<Option<i8>>, keeps_last: bool| {
        while keeps_last && matches!(values[..], [.., before, last] if before == last) {
            values.pop();
        }
        values.resize(values.len().max(1), Some(0));
        field(name, words(&values))
    };
    let mut fields = vec![
        column("wave", frames.iter().map(|frame| Some(frame.audc)).collect(), true),
        column("volume", frames.iter().map(|frame| Some(frame.volume)).collect(), false),
        column("pitch", frames.iter().map(|frame| Some(frame.audf)).collect(), true),
    ];
    // The mark is on the last frame, which the player does not reach after an earlier stop.
    if drum.overlay && !frames.is_empty() && frames.len() == drum.frames.len() {
        fields.push(field("overlay", []));
    }
    fields
}
