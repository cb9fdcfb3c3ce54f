//! What the macros add to a user's debug build, with vcsnd from git.
//!
//! `cargo bench -p vcsnd-macros -- [SONG.vcsnd]...`, with absolute paths. It measures the last commit.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};
use tempfile::TempDir;

const ROUNDS: usize = 3;
const BEEP: &str = "pub const BEEP: vcsnd::Script = vcsnd::sound_script! { MOVI AUDV, 8  WAIT 10 };";
const MAX_RATIO: f64 = 5.0;
const MAX_SONG_SECONDS: f64 = 3.0;

/// A crate outside the workspace, so that it has cargo's default profile.
struct Crate(TempDir);

impl Crate {
    fn new(dependencies: &str) -> Crate {
        let new = Crate(TempDir::new().unwrap());
        let package = "[package]\nname = 'user'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]";
        fs::write(new.0.path().join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependencies}")).unwrap();
        // The builds are offline, so that no download is timed.
        new.cargo(&["fetch"]);
        new
    }

    fn cargo(&self, arguments: &[&str]) {
        assert!(Command::new("cargo").arg("--quiet").args(arguments).current_dir(&self.0).status().unwrap().success());
    }

    /// Returns the seconds that it took.
    fn build(&self, source: &str) -> f64 {
        fs::write(self.0.path().join("lib.rs"), source).unwrap();
        let start = Instant::now();
        self.cargo(&["build", "--offline", "--target-dir", "target"]);
        start.elapsed().as_secs_f64()
    }

    fn build_clean(&self, source: &str) -> f64 {
        _ = fs::remove_dir_all(self.0.path().join("target"));
        self.build(source)
    }
}

fn median(mut times: [f64; ROUNDS]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let peer = Crate::new("syn = '2'\nquote = '1'");
    let user = Crate::new(&format!("vcsnd = {{ git = 'file://{}', default-features = false }}", root.display()));
    // In turns, so that a change in the machine's load falls on both alike.
    let rounds = [(); ROUNDS].map(|()| [peer.build_clean(""), user.build_clean(BEEP)]);
    let [baseline, macros] = [0, 1].map(|column| median(rounds.map(|round| round[column])));
    println!("{:22} {baseline:5.1} s", "syn and quote");
    println!("{:22} {macros:5.1} s ({:.1} times)", "vcsnd's macros", macros / baseline);
    let mut is_within_limits = macros / baseline <= MAX_RATIO;

    let mut songs: Vec<PathBuf> = env::args().skip(1).filter(|word| word != "--bench").map(PathBuf::from).collect();
    if songs.is_empty() {
        songs.push(root.join("examples/tune.vcsnd"));
    }
    let empty = user.build("");
    for song in songs {
        let added = user.build(&format!("pub static ROM: &[u8] = &vcsnd::cartridge!(file {song:?});")) - empty;
        println!("{:22} {added:+5.1} s", song.file_name().unwrap().display());
        is_within_limits &= added <= MAX_SONG_SECONDS;
    }
    println!("The limits: {MAX_RATIO} times for a clean build, and {MAX_SONG_SECONDS} s for a song.");
    ExitCode::from(u8::from(!is_within_limits))
}
