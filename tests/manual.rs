//! The manual's examples and links. Its Rust examples are doctests, and `tests/acceptance/games.py` assembles its assembly.
#![cfg(feature = "cli")]

use pretty_assertions::assert_eq;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use vcsnd::{Cartridge, Settings, Sources, compile, render_diagnostics};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files_in(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// Each fenced block with this tag.
fn fences<'a>(page: &'a str, tag: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.filter(|(found, _)| *found == tag).map(|(_, text)| text).collect()
}

/// The errors and warnings of building `text` into a cartridge.
fn complaints(text: &str) -> String {
    let mut sources = Sources::new();
    sources.add_text("example.vcsnd", text);
    let diagnostics = match compile(&sources, &Settings::default()) {
        Ok(program) => Cartridge::build(&program).err().unwrap_or_else(|| program.warnings().clone()),
        Err(errors) => errors,
    };
    render_diagnostics(&diagnostics, &sources, false)
}

#[test]
fn each_example_in_the_manual_builds_without_a_warning() {
    let mut examples = 0;
    for (path, page) in pages() {
        for text in fences(&page, "vcsnd") {
            assert_eq!(complaints(text), "", "{}", path.display());
            examples += 1;
        }
        for text in fences(&page, "vcsnd,error") {
            assert!(complaints(text).starts_with("error"), "{}: {text}", path.display());
        }
    }
    assert!(examples > 8);
}

#[test]
fn each_example_file_builds_without_a_warning() {
    let examples = root().join("examples");
    let folders = ["", "banked", "cc65", "dasm"].map(|folder| files_in(&examples.join(folder), "vcsnd"));
    for path in folders.iter().inspect(|files| assert!(!files.is_empty())).flatten() {
        assert_eq!(complaints(&fs::read_to_string(path).unwrap()), "", "{}", path.display());
    }
}

#[test]
fn each_link_leads_to_a_file() {
    for (path, page) in pages() {
        let prose = page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2));
        let targets = prose.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn the_readme_shows_what_its_game_really_costs() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap().replace('\r', "");
    let (_, last_command) = fences(&readme, "console")[0].rsplit_once("$ vcsnd ").unwrap();
    let (arguments, shown) = last_command.split_once('\n').unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.vcsnd"), fences(&readme, "vcsnd")[0]).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_vcsnd")).args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    assert_eq!(String::from_utf8([output.stderr, output.stdout].concat()).unwrap(), shown);
}
