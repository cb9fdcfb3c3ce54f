//! What the macros add to a user's debug build, in CPU seconds, which other work on the machine disturbs least.
//!
//! `cargo bench -p vcsnd-macros -- [SONG.vcsnd]...`, with absolute paths. It needs a POSIX shell, for `times`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const MAX_RATIO: f64 = 3.0;
const MAX_SONG_SECONDS: f64 = 3.0;

/// A crate outside the workspace, so that it has cargo's default profile.
struct Crate(tempfile::TempDir);

impl Crate {
    fn new(root: &Path, dependencies: &str) -> Crate {
        let folder = tempfile::tempdir().unwrap();
        let package =
            "[package]\nname = 'user'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]";
        fs::write(
            folder.path().join("Cargo.toml"),
            format!("{package}\n[dependencies]\n{dependencies}"),
        )
        .unwrap();
        fs::copy(root.join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
        Crate(folder)
    }

    /// The CPU time of a build with this source.
    fn build(&self, source: &str) -> f64 {
        fs::write(self.0.path().join("lib.rs"), source).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", "cargo build --quiet --target-dir target && times"]);
        let output = shell.current_dir(&self.0).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let seconds = |time: &str| {
            let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
            60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
        };
        String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .map(seconds)
            .sum()
    }
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let baseline = Crate::new(root, "syn = '2'\nquote = '1'").build("");
    let user = Crate::new(
        root,
        &format!("vcsnd = {{ path = {root:?}, default-features = false }}"),
    );
    let clean = user
        .build("pub const BEEP: vcsnd::Script = vcsnd::sound_script! { MOVI AUDV, 8  WAIT 10 };");
    let ratio = clean / baseline;
    println!(
        "clean build: {clean:.1} s, {ratio:.2} times the {baseline:.1} s of syn and quote (at most {MAX_RATIO})"
    );

    let mut songs: Vec<PathBuf> = env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .map(PathBuf::from)
        .collect();
    if songs.is_empty() {
        songs.push(root.join("examples/tune.vcsnd"));
    }
    let empty = user.build("");
    let mut slowest: f64 = 0.0;
    for song in songs {
        let added = user.build(&format!(
            "pub static ROM: &[u8] = &vcsnd::cartridge!(file {song:?});"
        )) - empty;
        println!("{added:5.2} s  {}", song.file_name().unwrap().display());
        slowest = slowest.max(added);
    }
    println!("a song in `cartridge!` adds up to {slowest:.2} s (at most {MAX_SONG_SECONDS})");
    ExitCode::from(u8::from(ratio > MAX_RATIO || slowest > MAX_SONG_SECONDS))
}
