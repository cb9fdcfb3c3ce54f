//! The checker's verdict on programs that are safe, or unsafe, by construction.

use crate::{compile, seeds, sources};
use std::collections::BTreeSet;
use vcsnd_core::Severity;
use vcsnd_core::ir::{mnemonic::Mnemonic, show};
use vcsnd_testkit::random;

#[test]
fn safe_programs_are_accepted_and_run_every_instruction() {
    let mut mnemonics = BTreeSet::new();
    for (seed, mut rng) in seeds(150) {
        for generate in [random::scripts, random::effects, random::song, random::program] {
            let text = generate(&mut rng);
            let program = compile(&text).unwrap_or_else(|errors| panic!("seed {seed}\n{text}\n{errors}"));
            for step in program.sounds().flat_map(|(sound, _)| program.proof().steps(sound)) {
                let instruction = show(program.module(), step.at);
                mnemonics.extend(instruction.split(' ').next().map(str::to_owned));
            }
        }
    }
    assert_eq!(mnemonics.len(), Mnemonic::ALL.len(), "{mnemonics:?}");
}

#[test]
fn unsafe_programs_are_refused_at_their_fault() {
    for (seed, mut rng) in seeds(100) {
        let random::Faulty { source, line, words } = random::faulty(&mut rng);
        let Err(diagnostics) = compile(&source) else { panic!("seed {seed} was accepted\n{source}") };
        let sources = sources(&source);
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let found: Vec<_> =
            errors.map(|error| (sources.location(error).unwrap().line, error.message.contains(words))).collect();
        assert_eq!(found, [(line, true)], "seed {seed}\n{source}\n{diagnostics}");
    }
}
