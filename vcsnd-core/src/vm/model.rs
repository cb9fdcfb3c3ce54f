//! A whole driver: both channels, a song under them, and the calls that a game makes.

use super::music::Music;
use super::{Exit, Frame, Registers, ScriptState, Surroundings, Write};
use crate::ir::{ExternId, Module};
use crate::{Channel, InputId, OutputId, Program, SoundId};

const FULL_VOLUME: u8 = 15;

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
    /// Each channel's background sound, whether it plays or waits.
    backgrounds: [Option<SoundId>; 2],
    song: Option<Music>,
    inputs: Vec<u8>,
    outputs: [Vec<u8>; 2],
    paused: bool,
    song_is_paused: bool,
    /// What is taken off the song's volumes.
    attenuation: u8,
    request: Option<SoundId>,
    cue: u8,
    volumes: [u8; 2],
    follows_priorities: bool,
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

    fn apply(&mut self, write: Write) {
        match write {
            Write::Tia(register, value) => self.registers.write(register, value),
            Write::Output(output, value) => self.outputs[output.0] = value,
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
            backgrounds: [None, None],
            song: None,
            inputs: module.inputs.iter().map(|input| input.first).collect(),
            outputs: [(); 2].map(|()| vec![0; module.outputs.len()]),
            paused: false,
            song_is_paused: false,
            attenuation: 0,
            request: None,
            cue: 0,
            volumes: [0; 2],
            follows_priorities: true,
        }
    }

    /// As a cartridge's jukebox plays, where priorities apply only if the settings say so.
    #[doc(hidden)]
    pub fn of_jukebox(program: &'a Program) -> Model<'a> {
        Model { follows_priorities: program.module().settings.jukebox_priorities, ..Model::new(program) }
    }

    /// `None` for a background sound, which ranks with an idle channel.
    fn priority_of(&self, sound: SoundId) -> Option<u8> {
        let sound = &self.module[sound];
        (!sound.background).then_some(if self.follows_priorities { sound.priority } else { 0 })
    }

    fn priority(&self, channel: Channel) -> Option<u8> {
        self.priority_of(self.scripts[channel.index()].as_ref()?.sound)
    }

    /// Starts a sound, whose frame 0 is the next update.
    ///
    /// A script replaces the one on `channel` unless that one's priority is higher.
    /// An effect with notes for both channels starts on both, or on neither if a script there has a higher priority.
    /// A background sound waits until the channel has no other script, and any other script replaces it for a while.
    /// A song replaces the song, and leaves the scripts running.
    ///
    /// Under `script_channel`, that channel takes the place of `channel`, here and in [`stop`](Self::stop).
    pub fn play(&mut self, sound: SoundId, channel: Channel) {
        let module = self.module;
        if let Some(song) = module[sound].song() {
            self.song = Some(Music::new(sound, song));
            return;
        }
        if module[sound].background {
            self.backgrounds[self.script_channel(channel).index()] = Some(sound);
        }
        let starts = match module[sound].partner {
            Some(second_half) => vec![(Channel::Zero, sound), (Channel::One, second_half)],
            None => vec![(self.script_channel(channel), sound)],
        };
        if starts.iter().any(|(channel, _)| self.priority(*channel) > self.priority_of(sound)) {
            return;
        }
        for (channel, _) in &starts {
            self.stop_script(*channel);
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

    /// Has the next update start `sound` as [`play_any`](Self::play_any) would, unless another request comes first.
    pub fn request(&mut self, sound: SoundId) {
        self.request = Some(sound);
    }

    /// Stops the script on `channel`, and any background sound that waits there. An effect that plays on both channels
    /// stops on both.
    pub fn stop(&mut self, channel: Channel) {
        let channel = self.script_channel(channel);
        self.backgrounds[channel.index()] = None;
        self.stop_script(channel);
    }

    fn stop_script(&mut self, channel: Channel) {
        let stopped = self.scripts[channel.index()].take();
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
        self.backgrounds = [None, None];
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

    /// From the next update, the song is silent and stands still, and so does any song that is started later.
    pub fn pause_song(&mut self) {
        self.song_is_paused = true;
    }

    /// Lets the song go on.
    pub fn resume_song(&mut self) {
        self.song_is_paused = false;
    }

    /// From the next update, takes what `volume` lacks of 15 off the volumes of every song.
    pub fn song_volume(&mut self, volume: u8) {
        self.attenuation = FULL_VOLUME.saturating_sub(volume);
    }

    /// The value of `vcsnd_cue`: the last cue that a song has reached, or 0.
    pub fn cue(&self) -> u8 {
        self.cue
    }

    /// Sets `vcsnd_cue` to 0, as a game does once it has acted on a cue.
    pub fn clear_cue(&mut self) {
        self.cue = 0;
    }

    /// The volume of `channel` in the last frame that was played, as `vcsnd_volumes` has it.
    pub fn volume(&self, channel: Channel) -> u8 {
        self.volumes[channel.index()]
    }

    #[doc(hidden)]
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The song, and how many of its frames have been played.
    #[doc(hidden)]
    pub fn song_time(&self) -> Option<(SoundId, u32)> {
        self.song.map(|song| (song.sound, song.frames))
    }

    /// How many ticks the song has begun.
    #[doc(hidden)]
    pub fn song_ticks(&self) -> Option<u64> {
        self.song.map(|song| song.ticks)
    }

    /// Whether `sound` was started and has not stopped or been replaced. A script that goes on in another one
    /// still counts as the sound that was started.
    pub fn is_playing(&self, sound: SoundId) -> bool {
        let scripts = self.scripts.iter().flatten().map(|playing| playing.sound);
        let waiting = self.backgrounds.into_iter().flatten();
        scripts.chain(waiting).chain(self.song.map(|song| song.sound)).any(|playing| playing == sound)
    }

    /// Whether nothing at all is playing.
    pub fn is_idle(&self) -> bool {
        self.song.is_none() && self.scripts.iter().all(Option::is_none) && self.backgrounds == [None, None]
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
        if let Some(sound) = self.request.take() {
            self.play_any(sound);
        }
        if self.paused {
            return Frame::default();
        }
        let scripts = Channel::BOTH.map(|channel| self.update_channel(channel));
        let is_held = self.scripts.iter().flatten().any(|playing| self.module[playing.sound].holds_song);
        let music = if is_held || self.song_is_paused { Frame::default() } else { self.update_song() };
        let frame: Frame = std::array::from_fn(|channel| scripts[channel].unwrap_or(music[channel]));
        self.volumes = frame.map(|registers| registers.audv);
        frame
    }

    fn update_song(&mut self) -> Frame {
        let frame = self.song.as_mut().and_then(|song| song.step(self.module, &self.inputs, &mut self.cue));
        if frame.is_none() {
            self.song = None;
        }
        frame.unwrap_or_default().map(|song| Registers { audv: song.audv.saturating_sub(self.attenuation), ..song })
    }

    /// Plays the channel's script, and if that leaves it idle, starts the background sound that has waited.
    fn update_channel(&mut self, channel: Channel) -> Option<Registers> {
        let was_background = self.scripts[channel.index()].is_some() && self.priority(channel).is_none();
        let registers = self.update_script(channel).or_else(|| {
            self.play(self.backgrounds[channel.index()].filter(|_| !was_background)?, channel);
            self.update_script(channel)
        });
        if registers.is_none() {
            self.backgrounds[channel.index()] = None;
        }
        registers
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
