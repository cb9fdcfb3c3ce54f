//! The `vcsnd` command, run as a user runs it.

mod arguments;
mod files;
mod outputs;
#[cfg(target_os = "linux")]
mod play;
mod report;
mod trace;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const EFFECTS: &str = "\
input speed in 2..=9 = 4

script beep {
    MOVI AUDC, 4
    MOVI AUDF, 17
    MOVI AUDV, 8
    WAIT 2
}

script engine {
    MOVI AUDC, 3
    MOVI AUDV, 5
again:
    MOVR AUDF, speed
    DONE
    GO again
}
";

const BROKEN: &str = "MOVI AUDC, 4\nMOVI AUDV, 16\nDONE\n";

/// A folder to work in, which holds `effects.vcsnd` and `broken.vcsnd`.
struct Desk(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("effects.vcsnd", EFFECTS);
        desk.write("broken.vcsnd", BROKEN);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in a folder, sorted.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<String> = entries.map(Result::unwrap).map(name).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vcsnd"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .stdin(Stdio::null());
        command
    }

    /// Returns the standard output of a call that must succeed.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let run = Run::of(&mut self.command(arguments));
        assert_eq!(run.status, 0, "vcsnd {arguments}\n{}", run.stderr);
        run.stdout
    }

    /// The call must end with `status`, print nothing, and say `reason`.
    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, reason: &str) {
        let run = Run::of(&mut self.command(arguments));
        let is_right = run.status == status && run.stdout.is_empty() && run.stderr.contains(reason);
        assert!(is_right, "vcsnd {arguments}\n{run:#?}");
    }
}

impl Run {
    fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// Scripts that each read a table of 256 random bytes, which no back end can pack.
fn bulky_scripts(count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let script = |number| {
        let entries: Vec<String> = (0..256).map(|_| random.u8(..).to_string()).collect();
        format!(
            "script noise{number} {{ table steps {{ {} }}
                again: LKUP REG1, steps, REG0  TRUNC AUDV, REG1  MOVR AUDF, REG1  DONE  DECT REG0  GO again }}\n",
            entries.join(", ")
        )
    };
    (0..count).map(script).collect()
}
