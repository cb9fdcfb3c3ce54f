//! The interpreter of scripts. [`vcsnd_core::bytecode::script::format`] describes the bytes that it runs.
//!
//! A channel's script pointer is a page, in [`ACTIVE`](crate::engine::ACTIVE), and an index. During its turn Y is the
//! index, and X the channel or a register. The interpreter is generated for one program: it has a handler for each row
//! of opcodes that can run, a handler decodes only the operands that differ among its instructions, and a tree of
//! compares picks the handler.

mod arrange;
mod bias;
mod calls;
mod conditions;
mod data;
mod dispatch;
mod emitter;
mod handlers;
mod jumps;
mod operands;
mod plan;
mod start;
mod symbols;
mod timer;
mod tree;
mod turn;
mod usage;

use crate::asm::Code;
use crate::engine::{Context, ScriptEngine};
use plan::Plan;
use std::rc::Rc;

/// The plain layout, and one with a bias if that suits. There is none with more pages than a byte can number.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    let Some(plan) = Plan::new(context) else {
        return Vec::new();
    };
    let biased = bias::suits(&plan).then(|| bias::with_bias(plan.clone()));
    let mut engines = vec![engine(plan)];
    engines.extend(biased.map(engine));
    engines
}

fn engine(plan: Plan<'_>) -> ScriptEngine<'_> {
    let mut data = Code::new();
    let start = start::start(&plan, &mut data);
    data::list(&plan, &mut data);
    let (update, temp_size) = turn::update(&plan);
    ScriptEngine {
        prelude: Code::new(),
        layout: match plan.handlers.len() {
            1 => "an interpreter with 1 handler".to_owned(),
            count if plan.bias > 0 => format!("an interpreter with {count} handlers and one decoder"),
            count => format!("an interpreter with {count} handlers"),
        },
        variables: symbols::variables(&plan),
        temp_size,
        reset: None,
        start,
        update,
        data,
        timer: Rc::new(move |stopwatch| timer::time(&plan, stopwatch)),
    }
}
