//! Both analyses against brute force, on programs that were written with no care for safety.

use crate::brute_force::Truth;
use crate::{Uneven, read, seeds};
use fastrand::Rng;
use std::collections::BTreeSet;
use vcsnd_core::ir::{Extern, ExternId, Instr, Module, Operand, Value};
use vcsnd_core::proof::{FrameCosts, Proof};
use vcsnd_core::vm::{Exit, Step};
use vcsnd_core::{Cycles, Diagnostics, Lint, SoundId};
use vcsnd_lang::check;
use vcsnd_testkit::random;

const SCRIPT: SoundId = SoundId(0);

/// Turns up to two values into `{EXPR}`s with small ranges.
fn add_externs(module: &mut Module, rng: &mut Rng) {
    let operands = module.code.iter_mut().filter_map(|op| match &mut op.instr {
        Instr::Move(_, Operand::Value(value))
        | Instr::Alu(_, _, Operand::Value(value))
        | Instr::Compare(_, Operand::Value(value), _) => Some(value),
        _ => None,
    });
    let entries = module.tables.iter_mut().map(|table| &mut table.entries[0]);
    for value in rng.choose_multiple(operands.chain(entries), 2) {
        *value = Value::Extern(ExternId(module.externs.len()));
        let least = rng.i16(-1..3);
        module.externs.push(Extern { span: Default::default(), range: least..=least + rng.i16(1..3) });
    }
}

/// Returns whether `check` accepts the module, and fails if it then promises anything false.
fn accepts(
    module: &Module,
    truth: &Truth,
    check: fn(&Module, &mut Diagnostics) -> Proof,
    context: &str,
) -> Option<Proof> {
    let mut diagnostics = Diagnostics::default();
    let proof = check(module, &mut diagnostics);
    if diagnostics.has_errors() {
        let gives_case = diagnostics.iter().any(|error| error.message.contains("in frame"));
        assert!(!gives_case || truth.faults || truth.is_partial, "a false case: {diagnostics}{context}");
        return None;
    }
    assert!(!truth.faults, "an unsafe script was accepted{context}");
    let steps: BTreeSet<Step> = proof.steps(SCRIPT).iter().copied().collect();
    assert!(steps.is_superset(&truth.steps), "a step is missing{context}");
    for step in &steps {
        if let Exit::To(to) | Exit::Yield(to) = step.exit {
            assert!(steps.iter().any(|other| other.at == to), "{step:?} is a dead end{context}");
        }
    }
    let worst = proof.worst_frame(SCRIPT, &Uneven);
    assert!(worst.cycles >= truth.worst, "the bound is too low{context}");
    let itemised: Cycles = worst.steps.iter().map(|(_, cycles)| *cycles).sum();
    assert_eq!(Uneven.resume(worst.steps[0].0.at) + itemised, worst.cycles, "{context}");
    let is_called_silent = diagnostics.iter().any(|warning| warning.lint == Some(Lint::Inaudible));
    assert!(!(is_called_silent && truth.is_audible), "a false warning{context}");
    Some(proof)
}

#[test]
fn both_analyses_agree_with_brute_force() {
    let (mut unsafe_scripts, mut safe_scripts, mut exactly_safe, mut approximately_safe) = (0, 0, 0, 0);
    for (seed, mut rng) in seeds(1500) {
        let text = random::wild(&mut rng);
        let context = format!("\nseed {seed}\n{text}");
        let mut module = read(&text);
        if seed % 4 == 0 {
            add_externs(&mut module, &mut rng);
        }
        let truth = Truth::of(&module, module.entry(SCRIPT).unwrap(), &Uneven);
        let exact = accepts(&module, &truth, check::check, &context);
        let approximate = accepts(&module, &truth, check::check_approximately, &context);
        unsafe_scripts += usize::from(truth.faults);
        if !truth.faults && !truth.is_partial {
            let exact = exact.unwrap_or_else(|| panic!("a safe script was refused{context}"));
            let worst = exact.worst_frame(SCRIPT, &Uneven);
            if worst.frame.is_some() {
                assert!(exact.steps(SCRIPT).iter().eq(&truth.steps), "{context}");
                assert_eq!(worst.cycles, truth.worst, "{context}");
                exactly_safe += 1;
            }
            safe_scripts += 1;
            approximately_safe += usize::from(approximate.is_some());
        }
    }
    assert!(unsafe_scripts > 300 && safe_scripts > 300, "{unsafe_scripts} unsafe, {safe_scripts} safe");
    assert!(
        exactly_safe.min(approximately_safe) * 100 >= safe_scripts * 99,
        "of {safe_scripts} safe scripts, {exactly_safe} are explored and slices prove {approximately_safe}"
    );
}
