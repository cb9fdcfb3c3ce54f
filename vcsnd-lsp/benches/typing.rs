//! How soon after a keystroke the server shows an error, and then that the error is gone.
//!
//! `cargo bench -p vcsnd-lsp -- FILE...` takes sources, by their full paths. The keystrokes follow each other at
//! once, so the driver of one version is still being built in the background when the next is typed.

#[path = "../tests/server/client.rs"]
mod client;

use client::Client;
use serde_json::json;
use std::time::{Duration, Instant};
use std::{env, fs};

const URI: &str = "untitled:song";
const KEYSTROKES: u32 = 40;
const TARGET: Duration = Duration::from_millis(100);

/// The time from each keystroke to its diagnostics, in ascending order.
fn latencies(text: &str) -> Vec<Duration> {
    let mut client = Client::initialized(json!({}));
    client.open(URI, text);
    client.errors(URI, 0);
    let mut keystroke = |version: u32| {
        // The mistake stands apart from the song, so that the whole song is still lowered.
        let (ending, errors) = if version % 2 == 1 { ("1 +", 1) } else { ("1", 0) };
        let start = Instant::now();
        client.change(URI, version, json!({ "text": format!("{text}\nconst TYPED = {ending}") }));
        let published = client.wait_for(|message| message["params"]["version"] == version);
        let time = start.elapsed();
        let diagnostics = published["params"]["diagnostics"].as_array().unwrap();
        assert_eq!(diagnostics.iter().filter(|it| it["severity"] == 1).count(), errors);
        time
    };
    let mut times: Vec<Duration> = (1..=KEYSTROKES).map(&mut keystroke).collect();
    times.sort();
    client.exit();
    times
}

fn main() {
    let mut files: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    if files.is_empty() {
        files.push(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/tune.vcsnd").to_owned());
    }
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let times = latencies(&text);
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        let verdict = if worst <= TARGET { "within" } else { "OVER" };
        println!("median {median:5.1?}, worst {worst:5.1?}, {verdict} {TARGET:?}: {file} ({} bytes)", text.len());
    }
}
