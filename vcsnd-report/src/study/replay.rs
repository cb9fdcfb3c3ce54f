//! Runs a script an instruction at a time, to tie what is heard to its source.

use vcsnd_core::ir::{ExternId, Module, Pc};
use vcsnd_core::vm::{Exit, ScriptState, Surroundings, Write};
use vcsnd_core::{InputId, SoundId};

#[derive(Clone, Debug, Default)]
pub struct ScriptFrame {
    /// The instructions that run in it.
    pub instructions: Vec<Pc>,
    /// The one that has set the pitch, in this frame or before. Failing that, the waveform or else the volume.
    pub tone_setter: Option<Pc>,
}

struct Recorder<'a> {
    module: &'a Module,
    running: Pc,
    /// The last to write `AUDC`, `AUDF` and `AUDV`.
    writers: [Option<Pc>; 3],
}

impl Surroundings for Recorder<'_> {
    fn input(&mut self, input: InputId) -> u8 {
        self.module[input].first
    }

    fn external(&mut self, value: ExternId) -> u8 {
        *self.module[value].range.start() as u8
    }

    fn apply(&mut self, write: Write) {
        if let Write::Tia(register, _) = write {
            self.writers[register as usize] = Some(self.running);
        }
    }
}

/// Each frame of `sound` until it stops, with each input at its first value. A song has none.
pub fn frames(module: &Module, sound: SoundId) -> impl Iterator<Item = ScriptFrame> {
    let mut script = module.entry(sound).map(ScriptState::new);
    let mut recorder = Recorder { module, running: Pc(0), writers: [None; 3] };
    std::iter::from_fn(move || {
        let (state, mut instructions) = (script.as_mut()?, Vec::new());
        if state.waiting > 0 {
            state.waiting -= 1;
        } else {
            loop {
                recorder.running = state.pc;
                instructions.push(state.pc);
                match state.step(module, &mut recorder).ok()?.exit {
                    Exit::To(_) => continue,
                    Exit::Yield(_) => {}
                    Exit::Stop => script = None,
                }
                break;
            }
        }
        let [audc, audf, audv] = recorder.writers;
        Some(ScriptFrame { instructions, tone_setter: audf.or(audc).or(audv) })
    })
}
