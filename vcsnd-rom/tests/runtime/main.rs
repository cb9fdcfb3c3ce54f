//! What the runtime, the packer, the cartridge and the exports do, whichever back end plays the sounds.

mod agreement;
mod banks;
mod both;
mod budgets;
mod calls;
mod cartridge;
mod cartridge_ram;
mod exports;
mod jingles;
mod steering;
mod whole_games;

use vcsnd_core::{Diagnostic, Diagnostics, Program, Settings};

fn program(source: &str) -> Program {
    vcsnd_testkit::compile(source, &Settings::default())
}

#[track_caller]
fn only_error<T>(result: Result<T, Diagnostics>) -> Diagnostic {
    let errors = result.err().expect("it is refused");
    assert_eq!(errors.iter().count(), 1, "{errors}");
    errors.iter().next().unwrap().clone()
}

/// A script of about `bytes` bytes in any layout: it plays through tables of noise, on an input's say.
fn bulky(name: &str, bytes: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(name.bytes().map(u64::from).sum());
    let mut source = format!("script {name} {{\n MOVI AUDV, 9\n again: ADDR R0, step\n");
    for (number, size) in (0..bytes).step_by(256).map(|start| (bytes - start).min(256)).enumerate() {
        let entries: Vec<String> = (0..size).map(|_| rng.u8(0x40..0x80).to_string()).collect();
        let mask = if size == 256 { 255 } else { size.next_power_of_two() / 2 - 1 };
        source += &format!(
            " MOVR R1, R0\n ANDI R1, {mask}\n LKUP R1, t{number}, R1\n MOVR AUDF, R1\n TRUNC AUDV, R1\n DONE\n table t{number} {{ {} }}\n",
            entries.join(", ")
        );
    }
    source + " GO again\n}\n"
}

const STEP: &str = "input step in 0..=255 = 7\n";
