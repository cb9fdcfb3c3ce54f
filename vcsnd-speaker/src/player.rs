//! Programs that play raw samples from their standard input.

use crate::INTERVAL;
use std::io::{self, BufWriter, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use vcsnd_audio::SampleRate;

pub const RATE: SampleRate = SampleRate::new(48_000).expect("a usual rate");

pub struct Player {
    pub program: &'static str,
    /// These ask for signed 16-bit mono at [`RATE`], in this machine's byte order.
    arguments: &'static str,
}

/// Sound servers come first, since one that runs holds the card.
pub const KNOWN: &[Player] = &[
    Player {
        program: "paplay",
        arguments: "--raw --format=s16ne --channels=1 --rate=48000 --latency-msec=100 --client-name=vcsnd",
    },
    Player { program: "pw-play", arguments: "--raw --format=s16 --channels=1 --rate=48000 -" },
    // Older versions refuse `--raw`, and take all of standard input as raw.
    Player { program: "pw-play", arguments: "--format=s16 --channels=1 --rate=48000 -" },
    Player { program: "aplay", arguments: "-q -t raw -f S16 -c 1 -r 48000" },
    // SoX.
    Player { program: "play", arguments: "-q -t s16 -c 1 -r 48000 -" },
];

pub enum Fault {
    NotInstalled,
    Failed(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        match error.kind() {
            io::ErrorKind::NotFound => Fault::NotInstalled,
            _ => Fault::Failed(error.to_string()),
        }
    }
}

impl Player {
    pub fn play(
        &self,
        mut samples: impl Iterator<Item = i16> + Send,
        should_stop: &mut dyn FnMut() -> bool,
    ) -> Result<(), Fault> {
        let (their_input, input) = io::pipe()?;
        let (mut errors, their_errors) = io::pipe()?;
        let mut child = Command::new(self.program)
            .args(self.arguments.split(' '))
            .stdin(their_input)
            .stdout(Stdio::null())
            .stderr(their_errors)
            .spawn()?;
        let complaint = thread::spawn(move || {
            let mut bytes = Vec::new();
            errors.read_to_end(&mut bytes).map(|_| bytes)
        });
        let status = thread::scope(|scope| {
            // A write fails only when the player has gone, and then its status tells why.
            scope.spawn(move || {
                let mut input = BufWriter::new(input);
                samples.try_for_each(|sample| input.write_all(&sample.to_ne_bytes()))
            });
            wait(&mut child, should_stop)
        })?;
        match status {
            Some(status) if !status.success() => {
                let complaint = complaint.join().expect("reading does not panic")?;
                let complaint = String::from_utf8_lossy(&complaint);
                let last_line = complaint.lines().rfind(|line| !line.trim().is_empty());
                Err(Fault::Failed(last_line.map_or(status.to_string(), str::to_owned)))
            }
            _ => Ok(()),
        }
    }
}

/// Returns `None` if the player was stopped. Ending it is the one way to silence what it has already read.
fn wait(child: &mut Child, should_stop: &mut dyn FnMut() -> bool) -> io::Result<Option<ExitStatus>> {
    while !should_stop() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(INTERVAL);
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}
