//! What the macros add to a user's debug build.
//!
//! `cargo bench -p vcsnd-macros -- [SONG.vcsnd]...`, with absolute paths. It needs a POSIX shell, for `times`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

const ROUNDS: usize = 7;
const BEEP: &str = "pub const BEEP: vcsnd::Script = vcsnd::sound_script! { MOVI AUDV, 8  WAIT 10 };";
const MAX_RATIO: f64 = 3.0;
const MAX_SONG_SECONDS: f64 = 3.0;

/// In seconds. Other work on the machine disturbs `cpu` least.
#[derive(Clone, Copy)]
struct Time {
    wall: f64,
    cpu: f64,
}

/// A crate outside the workspace, so that it has cargo's default profile.
struct Crate {
    folder: tempfile::TempDir,
    /// Cargo builds a path dependency incrementally, and one from git or a registry not.
    is_incremental: bool,
}

impl Crate {
    fn new(root: &Path, dependencies: &str, is_incremental: bool) -> Crate {
        let folder = tempfile::tempdir().unwrap();
        let package = "[package]\nname = 'user'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]";
        let manifest = format!("{package}\n[dependencies]\n{dependencies}");
        fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        fs::copy(root.join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
        // The builds are offline, so that no download is timed.
        assert!(Command::new("cargo").args(["fetch", "--quiet"]).current_dir(&folder).status().unwrap().success());
        Crate { folder, is_incremental }
    }

    fn build(&self, source: &str) -> Time {
        fs::write(self.folder.path().join("lib.rs"), source).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", "cargo build --quiet --offline --target-dir target && times"]);
        shell.env("CARGO_INCREMENTAL", if self.is_incremental { "1" } else { "0" });
        let start = Instant::now();
        let output = shell.current_dir(&self.folder).output().unwrap();
        let wall = start.elapsed().as_secs_f64();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let seconds = |time: &str| {
            let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
            60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
        };
        let cpu = String::from_utf8_lossy(&output.stdout).split_whitespace().map(seconds).sum();
        Time { wall, cpu }
    }

    fn build_clean(&self, source: &str) -> Time {
        _ = fs::remove_dir_all(self.folder.path().join("target"));
        self.build(source)
    }
}

fn median(mut times: [Time; ROUNDS]) -> Time {
    times.sort_by(|one, other| one.wall.total_cmp(&other.wall));
    times[ROUNDS / 2]
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let dependency = format!("vcsnd = {{ path = {root:?}, default-features = false }}");
    let peer = Crate::new(root, "syn = '2'\nquote = '1'", false);
    let [registry_user, user] = [false, true].map(|is_incremental| Crate::new(root, &dependency, is_incremental));
    // In turns, so that a change in the machine's load falls on all three alike.
    let rounds = [(); ROUNDS].map(|()| [peer.build_clean(""), registry_user.build_clean(BEEP), user.build_clean(BEEP)]);
    let [baseline, from_registry, from_path] = [0, 1, 2].map(|column| median(rounds.map(|round| round[column])));

    println!("{:>32} {:>14}", "wall", "CPU");
    println!("{:22} {:7.1} s {:12.1} s", "syn and quote", baseline.wall, baseline.cpu);
    let mut is_within_limits = true;
    for (name, Time { wall, cpu }) in [("vcsnd from a registry", from_registry), ("vcsnd from a path", from_path)] {
        let (wall_ratio, cpu_ratio) = (wall / baseline.wall, cpu / baseline.cpu);
        println!("{name:22} {wall:7.1} s ({wall_ratio:.2}x) {cpu:4.1} s ({cpu_ratio:.1}x)");
        is_within_limits &= wall_ratio <= MAX_RATIO;
    }

    let arguments = env::args().skip(1).filter(|word| word != "--bench");
    let mut songs: Vec<PathBuf> = arguments.map(PathBuf::from).collect();
    if songs.is_empty() {
        songs.push(root.join("examples/tune.vcsnd"));
    }
    let empty = user.build("");
    for song in songs {
        let time = user.build(&format!("pub static ROM: &[u8] = &vcsnd::cartridge!(file {song:?});"));
        let (name, wall, cpu) =
            (song.file_name().unwrap().to_string_lossy(), time.wall - empty.wall, time.cpu - empty.cpu);
        println!("{name:22} {wall:+7.1} s {cpu:+12.1} s");
        is_within_limits &= wall <= MAX_SONG_SECONDS;
    }
    println!("The limits, in wall time: {MAX_RATIO}x for a clean build, and {MAX_SONG_SECONDS} s for a song.");
    ExitCode::from(u8::from(!is_within_limits))
}
