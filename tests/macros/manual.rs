use std::fs;
use std::path::PathBuf;

#[test]
fn every_page_with_a_rust_example_runs_as_a_doctest() {
    let included = include_str!("../../src/manual.rs");
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    for page in docs.chain([PathBuf::from("README.md")]) {
        let has_example = fs::read_to_string(&page).is_ok_and(|text| text.contains("```rust"));
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(!has_example || included.contains(&format!("/{name}\"")), "src/manual.rs lacks {name}");
    }
}

#[test]
fn the_manual_s_build_script_is_the_example_s() {
    assert!(include_str!("../../docs/rust.md").contains(include_str!("../../examples/build_script/build.rs")));
}
