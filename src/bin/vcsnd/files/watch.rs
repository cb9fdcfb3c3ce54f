//! Noticing that files were saved.
//!
//! This asks about each path twenty times a second. Unlike the system's notifications, that works however an editor
//! saves (in place, by renaming, through a link) and on network and container mounts.

use std::fs;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(50);
/// How many intervals a file may be missing or empty in the middle of a save.
const PATIENCE: u32 = 10;

/// When a file was written, and its size. `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

pub struct Watch<'a> {
    paths: &'a [PathBuf],
    seen: Vec<Stamp>,
}

impl<'a> Watch<'a> {
    pub fn new(paths: &'a [PathBuf]) -> Watch<'a> {
        Watch { paths, seen: stamps(paths) }
    }

    pub fn has_changed(&self) -> bool {
        stamps(self.paths) != self.seen
    }

    /// Returns when a file has changed and its editor seems to have finished.
    pub fn wait_for_save(&mut self) {
        while !self.has_changed() {
            thread::sleep(INTERVAL);
        }
        for _ in 0..PATIENCE {
            self.seen = stamps(self.paths);
            thread::sleep(INTERVAL);
            let is_whole = |stamp: &Stamp| stamp.is_some_and(|(_, size)| size > 0);
            if self.seen.iter().all(is_whole) && !self.has_changed() {
                return;
            }
        }
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path| {
        let found = fs::metadata(path).ok()?;
        Some((found.modified().ok()?, found.len()))
    };
    paths.iter().map(stamp).collect()
}
