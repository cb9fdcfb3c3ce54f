//! Plays many random programs on the model and on the 6502, using every core.
//!
//! `cargo run --release -p vcsnd-testkit --example soak -- COUNT [FIRST_SEED]`

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;
use std::{panic, thread};
use vcsnd_testkit::soak::{self, Outcome};

/// More would most likely show the same fault again.
const MOST_FAILURES: usize = 5;
const PROGRESS_EVERY: u64 = 5_000;

#[derive(Default)]
struct Tally {
    started: u64,
    outcomes: BTreeMap<Outcome, u64>,
    failed_seeds: Vec<u64>,
}

fn work(tally: &Mutex<Tally>, first: u64, count: u64) {
    let lock = || tally.lock().expect("no case runs while the tally is locked");
    loop {
        let seed = {
            let mut tally = lock();
            if tally.started == count || tally.failed_seeds.len() >= MOST_FAILURES {
                return;
            }
            tally.started += 1;
            if tally.started.is_multiple_of(PROGRESS_EVERY) {
                eprintln!("{} of {count}", tally.started);
            }
            first.wrapping_add(tally.started - 1)
        };
        match panic::catch_unwind(|| soak::run(seed)) {
            Ok(outcome) => *lock().outcomes.entry(outcome).or_default() += 1,
            Err(_) => {
                println!("// seed {seed} failed\n{}", soak::source(seed));
                lock().failed_seeds.push(seed);
            }
        }
    }
}

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|argument| argument.parse()).collect();
    let (count, first) = match numbers.as_deref() {
        Ok(&[count]) => (count, 0),
        Ok(&[count, first]) => (count, first),
        _ => {
            eprintln!("usage: soak COUNT [FIRST_SEED]");
            return ExitCode::from(2);
        }
    };
    let tally = Mutex::default();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| work(&tally, first, count));
        }
    });
    let Tally { started, outcomes, mut failed_seeds } = tally.into_inner().expect("the threads have ended");
    println!("{started} programs from seed {first}: {outcomes:?}");
    if failed_seeds.is_empty() {
        return ExitCode::SUCCESS;
    }
    failed_seeds.sort();
    println!("failed: {failed_seeds:?}; `soak 1 SEED` repeats one");
    ExitCode::FAILURE
}
