//! Which files are checked together.

use pretty_assertions::assert_eq;
use vcsnd_editor::{Sources, Workspace};

const FILES: [(&str, &str); 8] = [
    ("a/kit", "instrument lead { wave 4 volume LOUD }"),
    ("a/levels", "const LOUD = 9"),
    ("a/one", "song theme { channel 0 { lead C5 } }"),
    ("a/two", "song theme { channel 0 { lead E5 } }"),
    ("a/zap", "MOVI AUDV, LOUD DONE"),
    ("a/solo", "script beep { DONE }"),
    ("b/draft", "drum kick { } drum hat { } song s { channel 0 { lead kick hat } }"),
    ("b/rival", "drum kick { } drum hat { } instrument lead { }"),
];

fn workspace(listed: &[&[&str]]) -> Workspace {
    let mut workspace =
        Workspace::new(listed.iter().map(|paths| paths.iter().map(|it| it.to_string()).collect()).collect());
    FILES.iter().for_each(|(path, text)| workspace.insert(path, text.to_string()));
    workspace
}

fn paths(sources: &Sources) -> String {
    sources.files().map(|file| sources.name(file)).collect::<Vec<_>>().join(" ")
}

fn programs(workspace: &Workspace, path: &str) -> Vec<String> {
    workspace.programs_with(path).iter().map(paths).collect()
}

#[test]
fn files_are_joined_by_the_names_that_they_share() {
    let workspace = workspace(&[]);
    assert_eq!(programs(&workspace, "a/solo"), ["a/solo"]);
    assert_eq!(programs(&workspace, "a/two"), ["a/kit a/levels a/two"]);
    assert_eq!(programs(&workspace, "a/kit"), ["a/kit a/levels a/two", "a/kit a/levels a/one a/zap"]);
    assert_eq!(programs(&workspace, "b/draft"), ["b/draft"]);
    assert_eq!(programs(&workspace, "nowhere"), [""; 0]);
}

#[test]
fn a_name_that_is_repeated_by_mistake_does_not_split_a_program() {
    let mut workspace = workspace(&[]);
    workspace.insert("c/kit", "const A = 1  const B = 2".to_owned());
    workspace.insert("c/main", "const A = 1  WAIT B".to_owned());
    assert_eq!(programs(&workspace, "c/main"), ["c/kit c/main"]);
}

#[test]
fn a_listed_program_is_taken_as_it_is() {
    assert_eq!(programs(&workspace(&[&["b/draft", "a/solo"]]), "a/solo"), ["b/draft a/solo"]);
}

#[test]
fn completion_sees_the_neighbours_that_do_not_clash() {
    assert_eq!(paths(&workspace(&[]).within_reach("a/two")), "a/two a/kit a/levels a/solo a/zap");
}
