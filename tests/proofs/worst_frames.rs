//! Worst frames whose length is known, with every instruction costing one cycle.

use crate::compile;
use vcsnd_core::ir::Pc;
use vcsnd_core::proof::{FrameCosts, WorstFrame};
use vcsnd_core::vm::Step;
use vcsnd_core::{Cycles, Diagnostics, Program, Settings, SoundId};
use vcsnd_lang::Sources;

/// Takes 2^32 frames to repeat, and 5 instructions in its dearest one.
const CLOCK: &str = "DECT REG4  GO on  DECT REG5  GO on  DECT REG6  GO on  DECT REG7  GO on  on:";

struct Count;

impl FrameCosts for Count {
    fn resume(&self, _: Pc) -> Cycles {
        Cycles(0)
    }

    fn step(&self, _: Step) -> Cycles {
        Cycles(1)
    }
}

fn worst_with(text: &str, costs: &dyn FrameCosts) -> WorstFrame {
    let program = compile(text).unwrap_or_else(|errors| panic!("{errors}"));
    program.proof().worst_frame(SoundId(0), costs)
}

fn worst(text: &str) -> (u32, Option<u64>) {
    let worst = worst_with(text, &Count);
    (worst.cycles.0, worst.frame)
}

#[test]
fn a_late_frame_is_found_with_its_number() {
    let text = "again: DONE  DECT REG0  GO again  DECT REG1  GO again  MOVI AUDC, 1  MOVI AUDF, 2  MOVI AUDV, 3  DONE";
    assert_eq!(worst(text), (6, Some(65_536)));
}

#[test]
fn a_counted_loop_costs_each_of_its_rounds() {
    assert_eq!(worst("WAIT 7  MOVI REG0, 10  more: ADDI REG1, 1  DECT REG0  GO more"), (31, Some(7)));
    assert_eq!(worst("more: DECT REG0  GO more  DECT REG1  GO more").0, 256 * 511 + 511 + 1);
}

#[test]
fn an_input_counts_with_its_whole_range() {
    let text = "input times in 1..=5 = 1  MOVR REG0, times  more: DECT REG0  GO more";
    assert_eq!(worst(text), (11, Some(0)));
}

#[test]
fn branches_that_exclude_each_other_are_not_added_up() {
    let both = "ZERT REG0  CALL work  ZERT REG1  CALL work";
    let turns = format!("MOVI REG1, 1  DONE  again: {both}  XORI REG0, 1  XORI REG1, 1");
    let work = "routine work() { MOVI AUDC, 1  MOVI AUDF, 2  MOVI AUDV, 3 }";
    assert_eq!(worst(&format!("{turns}  DONE  GO again  {work}")), (11, Some(2)));
    assert_eq!(worst(&format!("{turns}  {CLOCK}  DONE  GO again  {work}")), (16, None));
}

#[test]
fn costs_may_depend_on_the_stack_and_on_the_frame_before() {
    struct Nested;
    impl FrameCosts for Nested {
        fn resume(&self, _: Pc) -> Cycles {
            unreachable!()
        }
        fn step(&self, _: Step) -> Cycles {
            unreachable!()
        }
        fn step_with(&self, _: Step, cells: usize) -> Cycles {
            Cycles(cells as u32)
        }
        fn resume_with(&self, _: Pc, cells: usize, after: Option<Pc>) -> Cycles {
            Cycles(100 * cells as u32 + 1000 * u32::from(after.is_some()))
        }
    }
    let text = "CALL inner, 1  CALL outer, 1, 2  routine outer(a, b) { CALL inner, a }  routine inner(a) { DONE }";
    let worst = worst_with(text, &Nested);
    assert_eq!((worst.cycles, worst.frame), (Cycles(1000 + 300 + 3 + 2), Some(2)));
}

fn compile_tokens(text: &str) -> Result<Program, Diagnostics> {
    let mut sources = Sources::new();
    sources.add_tokens("macro", text.to_owned());
    vcsnd_lang::compile(&sources, &Settings::default())
}

#[test]
fn a_rust_expression_is_one_constant_in_its_range() {
    let counted = "more: ADDI REG0, 1  CMPI REG0, {N in 1..=4}  GO more";
    let worst = compile_tokens(counted).unwrap().proof().worst_frame(SoundId(0), &Count);
    assert_eq!(worst.cycles, Cycles(12));

    let wrapping = "again: LKUP AUDV, four, REG0  ADDI REG0, 1  CMPI REG0, {N in 1..=4}, NE  MOVI REG0, 0";
    let wrapping = format!("{wrapping}  {CLOCK}  DONE  GO again  table four {{ 1, 2, {{X}}, 4 }}");
    compile_tokens(&wrapping).unwrap();

    let many = "MOVI AUDV, {V in 0..=15}  MOVI REG1, {F}  MOVR AUDF, REG1  DONE\n".repeat(40);
    compile_tokens(&format!("{many}{counted}")).unwrap();

    let errors = compile_tokens("MOVI REG0, {N}  LKUP AUDV, two, REG0  table two { 1, 2 }").unwrap_err();
    let error = errors.iter().next().unwrap();
    assert!(error.message.contains("in frame 0, REG0 is 2"), "{errors}");
    assert!(error.related[0].1.contains("{EXPR in LOW..=HIGH}"), "{error:?}");
}
