//! The interpreter of scripts. [`vcsnd_core::bytecode::script::format`] describes the bytes that it runs.
//!
//! The interpreter is generated for one program. It has a handler only for the kinds of instruction that can run, a
//! handler decodes only the operands that differ among its instructions, and a tree of compares picks the handler.
//!
//! A channel's place in its script is a page, kept in [`ACTIVE`](crate::engine::ACTIVE), and an index within that page.
//! A channel's turn is its part of an update. During it Y is the index, and X is the channel or finds a register.
//!
//! Users assert on `Script::worst_cycles`, so this code keeps its exact cycles, and `Code::optimize` is not run on it.

mod arrange;
mod bias;
mod calls;
mod conditions;
mod data;
mod design;
mod dispatch;
mod emitter;
mod handlers;
mod jumps;
mod operands;
mod start;
mod symbols;
mod timer;
mod tree;
mod turn;
mod usage;

use crate::asm::Code;
use crate::engine::{Context, ScriptEngine};
use design::Design;
use std::rc::Rc;

/// The plain layout, and one with a bias if that suits. There is none with more pages than a byte can number.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    let Some(design) = (!context.stops_ahead).then(|| Design::new(context)).flatten() else {
        return Vec::new();
    };
    let biased = bias::suits(&design).then(|| bias::with_bias(design.clone()));
    let mut engines = vec![engine(design)];
    engines.extend(biased.map(engine));
    engines
}

fn engine(design: Design<'_>) -> ScriptEngine<'_> {
    let mut data = Code::new();
    let start = start::start(&design, &mut data);
    data::list(&design, &mut data);
    let (update, temp_size) = turn::update(&design);
    ScriptEngine {
        prelude: Code::new(),
        layout: match design.handlers.len() {
            1 => "an interpreter with 1 handler".to_owned(),
            count if design.bias > 0 => format!("an interpreter with {count} handlers and one decoder"),
            count => format!("an interpreter with {count} handlers"),
        },
        variables: symbols::variables(&design),
        temp_size,
        reset: None,
        start,
        update,
        data,
        keys: None,
        timer: Rc::new(move |stopwatch| timer::time(&design, stopwatch)),
    }
}
