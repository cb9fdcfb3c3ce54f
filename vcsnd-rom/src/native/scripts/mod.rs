//! Scripts compiled to 6502 code.
//!
//! | Stage | Modules |
//! |---|---|
//! | What can run becomes a flow graph | `reach`, `lower`, `graph` |
//! | Known values and unread ones go, and the rest get RAM | `constants`, `liveness`, `memory` |
//! | Frames of constants become data, and the code is put in order | `runs`, `plan` |
//! | The code is written | `layout`, `turn`, `emit`, `select` |
//! | The code is timed | `timer` |

mod constants;
mod emit;
mod graph;
mod layout;
mod liveness;
mod lower;
mod memory;
mod plan;
mod reach;
mod runs;
mod select;
mod timer;
mod turn;

use super::effects;
use crate::asm::{Code, imm};
use crate::engine::{COMPILED, COMPILED_END, Context, ScriptEngine};
use layout::{Bookmark, Layout};
use lower::Waiting;
use plan::{Plan, Scripts};
use reach::Reach;
use runs::Runs;
use std::rc::Rc;

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    if context.sounds.is_empty() || effects::is_bound_by_promise(context) {
        return Vec::new();
    }
    let Some(reach) = Reach::of(context).filter(Reach::links_fit) else {
        return Vec::new();
    };
    let mut layouts = Vec::new();
    let mut offer = |name, plan: &Rc<Plan>, bookmark, is_unrolled| {
        layouts.extend(Layout::new(*context, plan.clone(), bookmark, is_unrolled).map(|layout| engine(name, layout)));
    };

    // The code for a lone channel needs no index.
    let is_lone = context.script_channels == 1;
    let sleeping = Scripts::compile(context, &reach, Waiting::InTurn);
    let runs = Runs::find(&sleeping.graph, &sleeping.liveness, context.program.module());
    if !runs.is_empty() {
        let packed = Rc::new(Plan::new(sleeping.clone(), Some(runs)));
        offer("code and packed frames", &packed, Bookmark::ReturnAddress, is_lone);
    }
    offer("coroutines", &Rc::new(Plan::new(sleeping, None)), Bookmark::ReturnAddress, is_lone);

    let counting = Rc::new(Plan::new(Scripts::compile(context, &reach, Waiting::InScript), None));
    offer("state machine", &counting, Bookmark::State, is_lone);
    if !is_lone {
        offer("a state machine for each channel", &counting, Bookmark::State, true);
    }
    // Banks share RAM in pairs of bytes, which a vector is not.
    if context.bank.is_none() {
        offer("a vector and code for each channel", &counting, Bookmark::Vector, true);
    }
    layouts
}

fn engine<'a>(name: &str, layout: Layout<'a>) -> ScriptEngine<'a> {
    let [mut update, mut data, mut tables] = [(); 3].map(|()| Code::new());
    let mut marks = Vec::new();
    if !layout.is_unrolled {
        update.ldx(imm(1)).note("X is the channel");
    }
    for (channel, turn) in layout.turns().enumerate() {
        if layout.turns().count() > 1 {
            update.comment(format!("Channel {channel}."));
        }
        turn.emit_waking(&mut update, &mut tables);
        // Calls reach anywhere, and the turn's own branches stay short with the scripts out of their way.
        let home = if layout.bookmark == Bookmark::ReturnAddress { &mut data } else { &mut update };
        marks.push(emit::emit_scripts(turn, home.label(COMPILED.nth(channel)), &mut tables));
        home.label(COMPILED_END.nth(channel));
        turn.emit_ending(&mut update);
    }
    if !layout.is_unrolled {
        update.dex().bpl(layout.turn(0).beginning());
    }
    layout.context.leave.emit(&mut update);
    let start = layout.start(&mut tables);
    emit::emit_tables(&layout, data.append(&tables));
    ScriptEngine {
        layout: name.into(),
        variables: layout.variables(),
        temp_size: layout.temp_size(),
        reset: layout.reset(),
        prelude: Code::new(),
        start,
        update,
        data,
        timer: Rc::new(move |watch| timer::time(&layout, &marks, watch)),
    }
}
