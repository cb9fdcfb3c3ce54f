//! Compiles every `.vcsnd` file under this folder, and holds it to what its `//~` comments state.
//! Adding a case takes no Rust. `CASE=routines cargo test -p vcsnd-lang --test cases` runs those whose path has that word.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `//~ error: TEXT`, `//~ warning: TEXT` | One starts on this line, or on the last line of source above, and its message holds TEXT. Any that is not stated fails the case. |
//! | ``//~ error `R8`: TEXT`` | The same, and it points at exactly `R8`. |
//! | `//~ error anywhere: TEXT` | The same, on any line or none. |
//! | `//~ help: TEXT`, `//~ note: TEXT`, `//~ related: TEXT` | The last one stated also says this. |
//! | `//~ 3 x 4,17,8` | In the next 3 frames channel 0 has this AUDC, AUDF and AUDV. `-` is silence, and `3 x` may be left out. |
//! | `//~ 4,17,8 / 6,2,1` | The same for both channels. |
//! | `//~ play NAME`, `//~ play NAME 1` | Start a sound on channel 0 or 1. A case without this plays sound 0. |
//! | `//~ set NAME 5` | Set an input. |
//! | `//~ tv pal` | Compile as `--tv pal` does. |
//! | `//~ file NAME` | What follows is another file of the same program. |

mod case;

use std::path::{Path, PathBuf};
use std::{env, fs};

fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(sources_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "vcsnd") {
            found.push(path);
        }
    }
    found.sort();
    found
}

#[test]
fn every_case_does_what_its_comments_state() {
    let filter = env::var("CASE").unwrap_or_default();
    let mut paths = sources_under(Path::new("tests/cases"));
    paths.retain(|path| path.to_string_lossy().contains(&filter));
    assert!(!paths.is_empty(), "no case matches");

    let mut faults = Vec::new();
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        faults.extend(case::run(&path.to_string_lossy(), &text));
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn a_case_that_states_something_false_fails() {
    let false_cases = [
        "MOVI AUDV, 8 DONE",
        "MOVI AUDV, 16",
        "MOVI AUDV, 16 //~ error: no such text",
        "MOVI AUDV, 16 //~ error `AUDV`: takes 0 to 15",
        "MOVI AUDV, 16 //~ error: takes 0 to 15\n//~ help: no such text",
        "MOVI AUDV, 16\nDONE //~ error: takes 0 to 15",
        "MOVI AUDV, 8 DONE //~ 2 x 0,0,8",
        "MOVI AUDV, 8 DONE //~ 0,0,8 / 0,0,8",
    ];
    for text in false_cases {
        assert!(!case::run("case.vcsnd", text).is_empty(), "{text}");
    }
}
