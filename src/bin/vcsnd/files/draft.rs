//! A file that is written beside its place and then renamed, so that nobody sees it half done.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use tempfile::NamedTempFile;

/// The signal that has asked the command to end, or 0. From the first draft on, a signal only makes writing fail, so
/// that the drafts are dropped.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Dropping it removes it.
pub struct Draft {
    contents: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Draft> {
        // A symbolic link stays, and the file that it names is replaced.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // A rename would replace a read-only file, and would fail too late on a folder.
        let permissions = match File::options().write(true).open(&destination) {
            Ok(earlier) => Some(earlier.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let folder = destination.parent().unwrap_or(&destination);
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
        }
        let contents = tempfile::Builder::new().prefix(".vcsnd").make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            contents.as_file().set_permissions(permissions)?;
        }
        Ok(Draft { contents, destination })
    }

    pub fn publish(self) -> io::Result<()> {
        self.contents.persist(self.destination)?;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match SIGNAL.load(Ordering::Relaxed) {
            0 => self.contents.as_file().write(bytes),
            _ => Err(io::Error::other("the command was interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.contents.flush()
    }
}

/// Ends the command as the signal would have, if one was put off.
pub fn obey_signal() {
    if let signal @ 1.. = SIGNAL.load(Ordering::Relaxed) {
        _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}
