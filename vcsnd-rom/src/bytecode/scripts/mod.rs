//! The interpreter of scripts. [`vcsnd_core::bytecode::script::format`] describes the bytes that it runs.
//!
//! A channel's script pointer is a page, in [`ACTIVE`](crate::engine::ACTIVE), and an index. During its turn X is the
//! channel and Y the index. The interpreter is generated for one program: it has a handler for each form that can run,
//! a handler decodes only the operands that differ among its instructions, and a tree of compares picks the handler.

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
mod turn;
mod usage;

use crate::asm::Code;
use crate::engine::{Context, ScriptEngine};
use emitter::Emitter;
use plan::Plan;
use std::rc::Rc;

/// The one layout there is, or none if the scripts have more pages than a byte can number.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    Plan::new(context).map(engine).into_iter().collect()
}

fn engine(plan: Plan<'_>) -> ScriptEngine<'_> {
    let mut data = Code::new();
    let start = start::start(&plan, &mut data);
    data::list(&plan, &mut data);
    let (update, temp_size) = Emitter::new(&plan).update();
    ScriptEngine {
        prelude: Code::new(),
        layout: match plan.handlers.len() {
            1 => "an interpreter with 1 handler".to_owned(),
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
