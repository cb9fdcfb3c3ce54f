//! What format 2 adds to format 1: more choices for its settings, and a list of extensions at the header's end.
//!
//! An extension is a name and some numbers. A new one needs a line in [`of`], an arm in [`apply`], a row in
//! `docs/bytecode.md`, and the line of source that the disassembler prints for it.

use crate::limits::MAX_BANK;
use std::num::NonZeroU8;
use vcsnd_core::ir::{Bank, Cues, Module, Rate, Stated};
use vcsnd_core::{Call, CartridgeSize, Channel, InputId, Optimize, SoundId, Span};

pub type Extension = (&'static str, Vec<usize>);

/// The extensions that `module` needs.
pub fn of(module: &Module) -> Vec<Extension> {
    let settings = &module.settings;
    let mut list = Vec::new();
    list.extend(settings.rom_budget.map(|bytes| ("rom_budget", vec![bytes.into()])));
    list.extend(settings.song_channel.map(|channel| ("song_channel", vec![channel.index()])));
    list.extend(settings.script_channel.map(|channel| ("script_channel", vec![channel.index()])));
    list.extend(module.bank_room.iter().map(|(bank, room)| ("bank_room", vec![bank.0.into(), room.value.into()])));
    for (number, sound) in module.sounds.iter().enumerate() {
        list.extend(sound.holds_song.then(|| ("holds_song", vec![number])));
        list.extend(sound.background.then(|| ("background", vec![number])));
        list.extend(sound.pace.map(|input| ("pace", vec![number, input.0])));
        if !sound.cues.list.is_empty() {
            let looped = sound.cues.looped.clone().unwrap_or_default();
            let cues = sound.cues.list.iter().flat_map(|(tick, value)| [*tick, value.get().into()]);
            let numbers = [number as u32, looped.start, looped.end].into_iter().chain(cues);
            list.push(("cues", numbers.map(|number| number as usize).collect()));
        }
        list.extend(sound.partner.filter(|half| half.0 > number).map(|half| ("jingle", vec![number, half.0])));
    }
    list
}

/// Gives `module` what an extension states. `None` if that is no extension, or its numbers are not valid.
pub fn apply(module: &mut Module, name: &str, numbers: &[usize]) -> Option<()> {
    let is_script = |sound: usize| module.sounds.get(sound).is_some_and(|sound| sound.song().is_none());
    match (name, numbers) {
        ("rom_budget", &[bytes]) => module.settings.rom_budget = Some(bytes.try_into().ok()?),
        ("song_channel", &[channel]) => module.settings.song_channel = Some(*Channel::BOTH.get(channel)?),
        ("script_channel", &[channel]) => module.settings.script_channel = Some(*Channel::BOTH.get(channel)?),
        ("bank_room", &[bank, bytes]) if bank <= MAX_BANK as usize => {
            module.bank_room.insert(Bank(bank as u8), Stated { value: bytes.try_into().ok()?, span: Span::default() });
        }
        ("holds_song", &[sound]) if is_script(sound) && !module.sounds[sound].background => {
            module.sounds[sound].holds_song = true;
        }
        ("background", &[sound]) if is_script(sound) && !module.sounds[sound].holds_song => {
            module.sounds[sound].background = true;
        }
        ("pace", &[sound, number]) => {
            let (song, input) = (module.sounds.get(sound)?.song()?, module.inputs.get(number)?);
            let is_valid =
                !input.range.contains(&0) && song.rate == Rate::of_pace(input.first) && !song.changes_tempo();
            module.sounds[sound].pace = Some(is_valid.then_some(InputId(number))?);
        }
        ("cues", &[sound, start, end, ref pairs @ ..]) => {
            let cue =
                |pair: &[usize]| Some((pair[0].try_into().ok()?, NonZeroU8::new((*pair.get(1)?).try_into().ok()?)?));
            let looped = Some(start.try_into().ok()?..end.try_into().ok()?).filter(|_| end > 0);
            let cues = Cues { list: pairs.chunks(2).map(cue).collect::<Option<_>>()?, looped };
            module.sounds[sound].cues = cues.suit(module.sounds.get(sound)?.song()?).then_some(cues)?;
        }
        ("jingle", &[first, second]) if first < second && is_script(first) && is_script(second) => {
            for (half, other) in [(first, second), (second, first)] {
                module.sounds[half].partner.replace(SoundId(other)).is_none().then_some(())?;
            }
        }
        _ => return None,
    }
    Some(())
}

/// Whether a release that knows only format 1 can read `module`. It passes over warnings that it does not have.
pub fn fits_format_1(module: &Module) -> bool {
    const CALLS: [Call; 6] = [Call::PlayAny, Call::Stop, Call::StopSong, Call::StopAll, Call::Pause, Call::IsPlaying];
    let settings = &module.settings;
    of(module).is_empty()
        && matches!(settings.size, None | Some(CartridgeSize::K4 | CartridgeSize::K8))
        && matches!(settings.optimize, None | Some(Optimize::Size | Optimize::Speed))
        && settings.calls.iter().all(|call| CALLS.contains(call))
        && module.units().iter().filter_map(|unit| unit.pin(module)).all(|pin| pin.value <= Bank(7))
}
