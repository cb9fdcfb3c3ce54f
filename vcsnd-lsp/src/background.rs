//! The slow stages, each on a thread of its own so that a long build never delays the next proof.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Weak;
use std::sync::mpsc::{self, Sender};
use std::thread;
use vcsnd_core::{Diagnostics, Program};
use vcsnd_editor::{Analysis, Measurement};

/// As much as a main thread has, which is where the command runs the same code.
const STACK_BYTES: usize = 8 << 20;

/// The server drops an analysis when its text changes, and so cancels the work that has not begun.
pub type Job = Weak<Analysis>;

pub enum Progress {
    Proved(Job, Diagnostics),
    Measured(Job, Box<Measurement>),
}

/// Each job that is sent to the result is proved, and then measured unless it has errors.
pub fn start(report: impl Fn(Progress) + Clone + Send + 'static) -> io::Result<Sender<Job>> {
    let report_costs = report.clone();
    let builder = worker(move |(job, program): (Job, Program)| {
        if job.strong_count() > 0 {
            report_costs(Progress::Measured(job, Box::new(Measurement::new(&program))));
        }
    })?;
    worker(move |job: Job| match job.upgrade().map(|analysis| analysis.prove()) {
        Some(Ok(program)) => {
            report(Progress::Proved(job.clone(), program.warnings().clone()));
            drop(builder.send((job, program)));
        }
        Some(Err(errors)) => report(Progress::Proved(job, errors)),
        None => {}
    })
}

/// A thread that lives until the result is dropped. A bug that one job meets does not end it.
fn worker<T: Send + 'static>(work: impl Fn(T) + Send + 'static) -> io::Result<Sender<T>> {
    let (sender, jobs) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        for job in jobs {
            drop(catch_unwind(AssertUnwindSafe(|| work(job))));
        }
    })?;
    Ok(sender)
}
