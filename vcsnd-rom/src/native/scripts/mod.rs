//! Scripts compiled to 6502 code.
//!
//! A channel's turn is its part of an update. A script sleeps when it ends a frame, and wakes in a later turn.
//!
//! | Stage | Modules |
//! |---|---|
//! | What can run becomes a flow graph | `reach`, `lower`, `graph` |
//! | Known values and unread ones go, and the rest get RAM | `constants`, `liveness`, `memory` |
//! | Frames of constants become data, and the code is put in order | `runs`, `schedule` |
//! | The code is written | `layout`, `turn`, `emit`, `select` |
//! | The code is timed | `timer` |

mod constants;
mod emit;
mod graph;
mod layout;
mod liveness;
mod lower;
mod memory;
mod reach;
mod runs;
mod schedule;
mod select;
mod timer;
mod turn;

use super::effects;
use crate::asm::{Code, imm};
use crate::engine::{COMPILED, COMPILED_END, Context, ScriptEngine};
use layout::{Layout, Resume};
use lower::Waiting;
use reach::Reach;
use runs::Runs;
use schedule::{Schedule, Scripts};
use std::rc::Rc;

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    if context.sounds.is_empty() || context.stops_ahead {
        return Vec::new();
    }
    let Some(reach) = Reach::of(context).filter(Reach::links_fit) else {
        return Vec::new();
    };
    let mut layouts = Vec::new();
    let keeps_to_tables = effects::keeps_to_tables(context);
    let mut offer = |name, schedule: &Rc<Schedule>, resume, is_unrolled: bool| {
        if keeps_to_tables && !is_unrolled {
            return;
        }
        layouts.extend(Layout::new(*context, schedule.clone(), resume, is_unrolled).map(|layout| engine(name, layout)));
    };

    // The code for a lone channel needs no index.
    let is_lone = context.script_channels == 1;
    let sleeping = Scripts::compile(context, &reach, Waiting::InTurn);
    let runs = Runs::find(&sleeping.graph, &sleeping.liveness, context.program.module());
    if !runs.is_empty() {
        let packed = Rc::new(Schedule::new(sleeping.clone(), Some(runs)));
        offer("code and packed frames", &packed, Resume::ReturnAddress, is_lone);
    }
    offer("coroutines", &Rc::new(Schedule::new(sleeping, None)), Resume::ReturnAddress, is_lone);

    let counting = Rc::new(Schedule::new(Scripts::compile(context, &reach, Waiting::InScript), None));
    offer("state machine", &counting, Resume::State, is_lone);
    if !is_lone {
        offer("a state machine for each channel", &counting, Resume::State, true);
    }
    // Banks share RAM in pairs of bytes, which a vector is not.
    if context.bank.is_none() {
        offer("a vector and code for each channel", &counting, Resume::Vector, true);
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
        let home = if layout.resume == Resume::ReturnAddress { &mut data } else { &mut update };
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
        keys: None,
        timer: Rc::new(move |watch| timer::time(&layout, &marks, watch)),
    }
}
