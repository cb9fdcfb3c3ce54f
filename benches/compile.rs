//! How long songs take to compile: each in the command, several together, and the slowest in a macro of a debug build.
//!
//! `cargo bench --bench compile -- FILE...` takes songs as source or as TIATracker files. Given enough of them, it
//! fails if the first 2, 8 or 20 together take over twice the sum of their times alone.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const VCSND: &str = env!("CARGO_BIN_EXE_vcsnd");
const RUNS: usize = 3;
const SONGS_TOGETHER: [usize; 3] = [2, 8, 20];
const MOST_RATIO_TOGETHER: f64 = 2.0;

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    start.elapsed()
}

fn best_of_runs(run: impl FnMut() -> Duration) -> Duration {
    std::iter::repeat_with(run).take(RUNS).min().unwrap_or_default()
}

/// With both back ends competing, and the other drivers worth having worked out too.
fn command_time(song: &Path, folder: &Path) -> Duration {
    best_of_runs(|| time(Command::new(VCSND).arg("build").arg(song).arg("-o").arg(folder.join("song.bin"))))
}

/// An export, and whether it gave a driver. Songs that do not fit must be refused as quickly.
fn export_time(songs: &[PathBuf], folder: &Path) -> (Duration, bool) {
    let mut command = Command::new(VCSND);
    command.arg("export").args(songs).args(["--tv", "pal", "--format", "dasm", "-o"]).arg(folder.join("export"));
    let mut fits = false;
    let time = best_of_runs(|| {
        let start = Instant::now();
        let output = command.output().expect("the program starts");
        let errors = String::from_utf8_lossy(&output.stderr);
        fits = output.status.success();
        assert!(fits || errors.contains("is full"), "{command:?}: {errors}");
        start.elapsed()
    });
    (time, fits)
}

/// Prints the times of songs together, and returns the highest ratio to their times alone.
fn highest_ratio_together(songs: &[PathBuf], folder: &Path) -> f64 {
    let counts = SONGS_TOGETHER.into_iter().filter(|count| *count <= songs.len());
    let timed = &songs[..counts.clone().max().unwrap_or(0)];
    let alone: Vec<Duration> = timed.chunks(1).map(|song| export_time(song, folder).0).collect();
    let ratio = |count: usize| {
        let (together, fits) = export_time(&songs[..count], folder);
        let ratio = together.div_duration_f64(alone[..count].iter().sum());
        let outcome = if fits { "exported" } else { "refused" };
        println!("{:6.3} s  {count} songs {outcome} together, {ratio:.2} of the sum alone", together.as_secs_f64());
        ratio
    };
    counts.map(ratio).fold(0.0, f64::max)
}

/// A rebuild of a crate that holds only a cartridge of `source`, with the macro unoptimised.
fn macro_time(source: &str, folder: &Path) -> Duration {
    let manifest = format!(
        "[package]\nname = 'game'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n\
         [dependencies]\nvcsnd = {{ path = '{ROOT}', default-features = false }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("lib.rs"), "pub static ROM: &[u8] = &vcsnd::cartridge!(file \"song.vcsnd\");").unwrap();
    best_of_runs(|| {
        fs::write(folder.join("song.vcsnd"), source).unwrap();
        time(Command::new(env!("CARGO")).args(["build", "--offline", "--target-dir", "target"]).current_dir(folder))
    })
}

fn source_of(song: &Path, folder: &Path) -> String {
    if song.extension() == Some(OsStr::new("vcsnd")) {
        return fs::read_to_string(song).unwrap();
    }
    let imported = folder.join("imported.vcsnd");
    time(Command::new(VCSND).arg("import").arg(song).arg("-o").arg(&imported));
    fs::read_to_string(imported).unwrap()
}

fn main() {
    let mut songs: Vec<PathBuf> =
        std::env::args_os().skip(1).filter(|word| word != "--bench").map(PathBuf::from).collect();
    if songs.is_empty() {
        songs.push(Path::new(ROOT).join("examples/tune.vcsnd"));
    }
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();

    let mut times: Vec<_> = songs.iter().map(|song| (command_time(song, folder), song)).collect();
    times.sort();
    for (time, song) in &times {
        println!("{:6.3} s  vcsnd build {}", time.as_secs_f64(), song.display());
    }
    let ratio = highest_ratio_together(&songs, folder);
    let (_, slowest) = times[times.len() - 1];
    let bare = macro_time("MOVI AUDV, 8  WAIT 1", folder);
    let added = macro_time(&source_of(slowest, folder), folder).saturating_sub(bare);
    println!("{:6.3} s  added to a debug build by {} in `cartridge!`", added.as_secs_f64(), slowest.display());
    assert!(ratio <= MOST_RATIO_TOGETHER, "songs together took {ratio:.2} times the sum of their times alone");
}
