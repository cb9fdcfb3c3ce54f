//! A whole driver: both channels, a song under them, and the calls that a game makes.

use super::{Effect, Exit, Frame, Registers, ScriptState, SongState, Surroundings};
use crate::ir::{ExternId, Module};
use crate::{Channel, InputId, OutputId, Program, SoundId};

#[derive(Clone, Debug)]
struct Playing {
    sound: SoundId,
    state: ScriptState,
    registers: Registers,
}

/// Plays a [`Program`] as its 6502 driver does. Each method is the driver's call of the same name.
///
/// Methods panic if given a sound, an input or an output of another program that this one does not have.
#[derive(Clone, Debug)]
pub struct Model<'a> {
    module: &'a Module,
    scripts: [Option<Playing>; 2],
    song: Option<(SoundId, SongState)>,
    inputs: Vec<u8>,
    outputs: [Vec<u8>; 2],
    paused: bool,
}

struct ChannelView<'a> {
    module: &'a Module,
    inputs: &'a [u8],
    outputs: &'a mut [u8],
    registers: &'a mut Registers,
}

impl Surroundings for ChannelView<'_> {
    fn input(&mut self, input: InputId) -> u8 {
        self.inputs[input.0]
    }

    /// Only a macro has such values, and it plays a program just to find its worst frame.
    fn external(&mut self, value: ExternId) -> u8 {
        *self.module[value].range.start() as u8
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Tia(register, value) => self.registers.write(register, value),
            Effect::Output(output, value) => self.outputs[output.0] = value,
        }
    }
}

impl<'a> Model<'a> {
    /// The state after `vcsnd_init`: silence, and each input at its first value.
    pub fn new(program: &'a Program) -> Model<'a> {
        let module = program.module();
        Model {
            module,
            scripts: [None, None],
            song: None,
            inputs: module.inputs.iter().map(|input| input.first).collect(),
            outputs: [(); 2].map(|()| vec![0; module.outputs.len()]),
            paused: false,
        }
    }

    fn priority(&self, channel: Channel) -> Option<u8> {
        self.scripts[channel.index()].as_ref().map(|playing| self.module[playing.sound].priority)
    }

    /// Starts a sound, whose frame 0 is the next update.
    ///
    /// A script replaces the one on `channel` unless that one's priority is higher.
    /// An effect with notes for both channels starts on both, or on neither if a script there has a higher priority.
    /// A song replaces the song, and leaves the scripts running.
    ///
    /// Under `script_channel`, that channel takes the place of `channel`, here and in [`stop`](Self::stop).
    pub fn play(&mut self, sound: SoundId, channel: Channel) {
        let module = self.module;
        if let Some(song) = module[sound].song() {
            self.song = Some((sound, SongState::new(song)));
            return;
        }
        let starts = match module[sound].partner {
            Some(second_half) => vec![(Channel::Zero, sound), (Channel::One, second_half)],
            None => vec![(self.script_channel(channel), sound)],
        };
        if starts.iter().any(|(channel, _)| self.priority(*channel) > Some(module[sound].priority)) {
            return;
        }
        for (channel, _) in &starts {
            self.stop(*channel);
        }
        for (channel, sound) in starts {
            let playing = |entry| Playing { sound, state: ScriptState::new(entry), registers: Registers::default() };
            self.scripts[channel.index()] = module.entry(sound).map(playing);
        }
    }

    fn script_channel(&self, asked: Channel) -> Channel {
        self.module.settings.script_channel.unwrap_or(asked)
    }

    /// Like [`play`](Self::play), on a channel that has no script, or else on the one whose script has the lower
    /// priority. Channel 1 is taken when they are alike.
    pub fn play_any(&mut self, sound: SoundId) {
        let zero_is_freer = self.priority(Channel::Zero) < self.priority(Channel::One);
        self.play(sound, if zero_is_freer { Channel::Zero } else { Channel::One });
    }

    /// Stops the script on `channel`. An effect that plays on both channels stops on both.
    pub fn stop(&mut self, channel: Channel) {
        let stopped = self.scripts[self.script_channel(channel).index()].take();
        if stopped.is_some_and(|playing| self.module[playing.sound].partner.is_some()) {
            self.scripts = [None, None];
        }
    }

    /// Stops the song, and leaves the scripts running.
    pub fn stop_song(&mut self) {
        self.song = None;
    }

    /// Stops both scripts and the song. A pause stays in force.
    pub fn stop_all(&mut self) {
        self.scripts = [None, None];
        self.song = None;
    }

    /// Silences both channels and stops time. A sound that is started during a pause waits for its end.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Ends a pause: the next update is the one that the pause put off.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether `sound` was started and has not stopped or been replaced. A script that goes on in another one
    /// still counts as the sound that was started.
    pub fn is_playing(&self, sound: SoundId) -> bool {
        let scripts = self.scripts.iter().flatten().map(|playing| playing.sound);
        scripts.chain(self.song.map(|(song, _)| song)).any(|playing| playing == sound)
    }

    /// Whether nothing at all is playing.
    pub fn is_idle(&self) -> bool {
        self.song.is_none() && self.scripts.iter().all(Option::is_none)
    }

    /// All that decides what the script on `channel` does next, the inputs aside.
    #[doc(hidden)]
    pub fn script(&self, channel: Channel) -> Option<(&ScriptState, Registers)> {
        let playing = self.scripts[channel.index()].as_ref()?;
        Some((&playing.state, playing.registers))
    }

    /// Sets an input to `value`, clamped to its range.
    pub fn set_input(&mut self, input: InputId, value: u8) {
        let range = &self.module[input].range;
        self.inputs[input.0] = value.clamp(*range.start(), *range.end());
    }

    /// The last value that a script on `channel` published in `output`, or 0.
    pub fn output(&self, output: OutputId, channel: Channel) -> u8 {
        self.outputs[channel.index()][output.0]
    }

    /// Plays one frame, and returns the audio registers at its end.
    pub fn update(&mut self) -> Frame {
        if self.paused {
            return Frame::default();
        }
        let scripts = Channel::BOTH.map(|channel| self.update_script(channel));
        let is_held = self.scripts.iter().flatten().any(|playing| self.module[playing.sound].holds_song);
        let music = if is_held { Frame::default() } else { self.update_song() };
        std::array::from_fn(|channel| scripts[channel].unwrap_or(music[channel]))
    }

    fn update_song(&mut self) -> Frame {
        let module = self.module;
        let frame = self.song.as_mut().and_then(|(sound, state)| state.step(module[*sound].song()?));
        if frame.is_none() {
            self.song = None;
        }
        frame.unwrap_or_default()
    }

    /// Returns `None` if the script leaves the channel to the song.
    fn update_script(&mut self, channel: Channel) -> Option<Registers> {
        let slot = &mut self.scripts[channel.index()];
        let Playing { state, registers, .. } = slot.as_mut()?;
        if state.waiting > 0 {
            state.waiting -= 1;
            return Some(*registers);
        }
        let outputs = &mut self.outputs[channel.index()];
        let mut world = ChannelView { module: self.module, inputs: &self.inputs, outputs, registers };
        loop {
            match state.step(self.module, &mut world).expect("the checker proves that no step faults").exit {
                Exit::To(_) => {}
                Exit::Yield(_) => return Some(*registers),
                Exit::Stop => break,
            }
        }
        *slot = None;
        None
    }
}
