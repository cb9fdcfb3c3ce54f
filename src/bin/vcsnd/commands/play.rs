//! `vcsnd play`

use crate::arguments::Listen;
use crate::failure::{Failure, Outcome};
use crate::files::{self, Compiled, Watch};
use crate::terminal;
use vcsnd_audio::Recording;
use vcsnd_audio::schedule::{Loops, Schedule};
use vcsnd_core::Settings;

/// Why a turn of playing went wrong.
enum Trouble {
    /// The next save may mend it.
    Program(Failure),
    Device(Failure),
}

pub fn run(arguments: &Listen) -> Outcome {
    let paths = &arguments.program.files;
    if !arguments.watch {
        return play(arguments, &mut || false)
            .map_err(|(Trouble::Program(failure) | Trouble::Device(failure))| failure);
    }
    if paths.iter().any(|path| files::is_standard_stream(path)) {
        return Err(Failure::wrong_call("--watch cannot watch standard input"));
    }
    // A mistyped name would be waited for in vain. Later, a missing file may be in the middle of a save.
    for path in paths {
        files::read(path)?;
    }
    let mut watch = Watch::new(paths);
    loop {
        match play(arguments, &mut || watch.has_changed()) {
            Ok(()) => {}
            Err(Trouble::Program(failure)) => terminal::tell(failure.text()),
            Err(Trouble::Device(failure)) => return Err(failure),
        }
        if !watch.has_changed() {
            terminal::announce("Waiting", "for a save (Ctrl-C ends)");
        }
        watch.wait_for_save();
    }
}

fn play(arguments: &Listen, is_outdated: &mut dyn FnMut() -> bool) -> Result<(), Trouble> {
    let compiled = Compiled::load(&arguments.program, Settings::default()).map_err(Trouble::Program)?;
    let (Schedule { performance, sounds, .. }, frames) =
        arguments.cues.schedule(&compiled.program, Loops::Audibly).map_err(Trouble::Program)?;
    let (from, tv) = (arguments.from, compiled.program.tv());
    if from > 0 && from >= frames {
        let message = format!("--from {from} is past the end: there are {frames} frames");
        return Err(Trouble::Program(Failure::wrong_call(message)));
    }

    let seconds = f64::from(frames - from) / tv.frame_rate();
    terminal::announce("Playing", format!("{} ({seconds:.1} s)", sounds.join(", ")));
    let record = |rate| Recording::new(performance.frames(frames).skip(from as usize), tv, rate);
    vcsnd_speaker::play(record, is_outdated).map_err(|silence| {
        let attempts = silence.attempts.iter();
        let failure = attempts.fold(Failure::new(&silence), Failure::note);
        Trouble::Device(failure.help("`vcsnd render FILE -o OUT.wav` writes the sound to a file instead"))
    })
}
