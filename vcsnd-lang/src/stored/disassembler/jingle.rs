//! From a jingle's two scripts back to tracks, since only an `effect` can be written for both channels.

use crate::music::envelopes::Envelopes;
use vcsnd_core::ir::{Cell, Envelope, Event, Instr, Module, Operand, Pitch, Rate, Song, Sound, SoundKind};
use vcsnd_core::ir::{Target, Ticks, Tone, Track, Value};
use vcsnd_core::{Registers, SoundId, Span};

fn steady(volume: u8) -> Envelope {
    let cells = vec![Cell { pitch: Pitch::Offset(0), volume }];
    Envelope { name: format!("volume_{volume}"), origin: None, cells, loop_start: 0 }
}

/// `None` unless `half` only writes the TIA and waits, and then stops or goes back.
fn track(module: &Module, half: &Sound, envelopes: &mut Envelopes) -> Option<Track> {
    let SoundKind::Script(block) = half.kind else { return None };
    let (mut events, mut registers) = (Vec::new(), Registers::default());
    // For each instruction, the number of the event that it is part of.
    let mut event_at = Vec::new();
    for pc in module[block].pcs() {
        event_at.push(events.len());
        let mut frames = match module[pc].instr {
            Instr::Move(Target::Tia(register), Operand::Value(Value::Known(value))) => {
                registers.write(register, value);
                continue;
            }
            Instr::Done => 1,
            Instr::Wait(frames) => frames.get(),
            ref last => {
                let loop_start = match *last {
                    Instr::Go(target) => {
                        Some(*event_at.get(target.index().checked_sub(module[block].code.start.index())?)?)
                    }
                    Instr::Stop => None,
                    _ => return None,
                };
                let is_heard = events.iter().any(|event| matches!(event, Event::Note { .. }));
                let is_valid = is_heard && loop_start != Some(events.len()) && pc.plus(1) == module[block].code.end;
                let (spans, cents) = (vec![Span::default(); events.len()], vec![None; events.len()]);
                return is_valid.then_some(Track { events, loop_start, spans, cents });
            }
        };
        let first = events.len();
        while let Some(ticks) = Ticks::new(frames.min(u8::MAX.into()) as u8) {
            let Registers { audc, audf, audv } = registers;
            events.push(match audv {
                _ if events.len() > first => Event::Hold { ticks },
                0 => Event::Rest { ticks },
                _ => Event::Note { envelope: envelopes.add(steady(audv)), tone: Tone { audc, audf }, ticks },
            });
            frames -= u16::from(ticks.get());
        }
        (events.len() <= Track::MAX_EVENTS).then_some(())?;
    }
    None
}

fn song(module: &Module, halves: [&Sound; 2]) -> Option<Song> {
    let mut envelopes = Envelopes::default();
    let [first, second] = halves.map(|half| track(module, half, &mut envelopes));
    let mut tracks = [first?, second?];
    let end = |track: &Track| track.loop_start.is_none().then(|| Event::total_ticks(&track.events));
    let shared = |half: &Sound| (half.priority, half.holds_song, half.bank);
    let go_together = end(&tracks[0]) == end(&tracks[1])
        && shared(halves[0]) == shared(halves[1])
        && halves.iter().all(|half| !half.background);
    go_together.then(|| Song { rate: Rate::EVERY_FRAME, envelopes: envelopes.used_by(&mut tracks), tracks })
}

/// Gives the first half of each jingle its tracks. `None` if some halves break the rules of [`Sound::partner`].
pub fn restore_all(module: &mut Module) -> Option<()> {
    let startable = module.startable().len();
    (startable..module.sounds.len()).all(|sound| module.is_second_half(SoundId(sound))).then_some(())?;
    for first in 0..startable {
        if let Some(second) = module.sounds[first].partner {
            module.sounds[first].effect = Some(song(module, [&module.sounds[first], &module[second]])?);
        }
    }
    Some(())
}
