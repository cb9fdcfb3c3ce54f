//! What format 2 adds to format 1: more choices for its settings, and a list of extensions at the header's end.
//!
//! An extension is a name and some numbers. A new one needs a line in [`of`], an arm in [`apply`], a row in
//! `docs/bytecode.md`, and the line of source that the disassembler prints for it.

use crate::limits::MAX_BANK;
use vcsnd_core::ir::{Bank, Module, Stated};
use vcsnd_core::{Call, CartridgeSize, Channel, Optimize, SoundId, Span};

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
        ("holds_song", &[sound]) if is_script(sound) => module.sounds[sound].holds_song = true,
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
