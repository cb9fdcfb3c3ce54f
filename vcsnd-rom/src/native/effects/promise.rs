//! What a set of plain effects is promised: to cost no more than in SpiceWare's driver, in anything.
//!
//! That is 94 bytes of ROM, 2 for each frame and 2 for each effect; 2 bytes of RAM; and 70 cycles for both channels
//! in a driver that starts on a page. Every player of a reel keeps to the RAM.

use super::recording::Recording;
use crate::asm::Image;
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, Context, Leave, SCRIPT_UPDATE, ScriptEngine};
use crate::timing::{Placement, Stopwatch};
use std::collections::BTreeMap;
use vcsnd_core::ir::{Instr, Operand};
use vcsnd_core::vm::Step;
use vcsnd_core::{Cycles, Optimize};

const MOST_FRAMES_AND_EFFECTS: usize = 255;
/// One less than his, to be smaller and not just as small.
const PLAYER_SIZE: usize = 93;
/// With the last `RTS`, which the 70 leave out.
const MOST_CYCLES: Cycles = Cycles(70 + 6);

#[derive(Clone, Copy)]
pub(super) struct Promise {
    most_bytes: usize,
    /// What the runtime puts around a lone engine: `vcsnd_init`, and the `TAY` and `RTS` of `vcsnd_play`.
    pub entry_points_size: usize,
}

impl Promise {
    /// It holds in the default build of a driver that has nothing but such effects. A budget says what matters instead.
    pub fn for_set(context: &Context<'_>, recordings: &[Recording]) -> Option<Promise> {
        let is_alone = !context.is_watched && context.leave == Leave::Return;
        let is_default = context.optimize == Optimize::Size && !context.has_budget;
        let is_plain_step = |step: &Step| {
            let instr = &context.program.module()[step.at].instr;
            matches!(
                instr,
                Instr::Move(_, Operand::Value(_)) | Instr::Done | Instr::Wait(_) | Instr::Durd(_) | Instr::Stop
            )
        };
        let is_plain = recordings.iter().all(|frames| frames.iter().all(|frame| frame.steps.iter().all(is_plain_step)));
        // A recording has one frame more than its effect, for the stop.
        let frames_and_effects: usize = recordings.iter().map(Vec::len).sum();
        (is_alone && is_default && is_plain && frames_and_effects <= MOST_FRAMES_AND_EFFECTS).then_some(Promise {
            most_bytes: PLAYER_SIZE + 2 * frames_and_effects,
            entry_points_size: 11 + usize::from(recordings.len() > 1) + 1,
        })
    }

    pub fn size(self, engine: &ScriptEngine<'_>) -> usize {
        let parts = [&engine.prelude, &engine.start, &engine.update, &engine.data];
        self.entry_points_size + parts.iter().map(|part| part.size()).sum::<usize>()
    }

    pub fn bytes_left(self, engine: &ScriptEngine<'_>) -> Option<usize> {
        self.most_bytes.checked_sub(self.size(engine))
    }

    pub fn is_kept_by(self, engine: &ScriptEngine<'_>) -> bool {
        self.bytes_left(engine).is_some() && self.is_fast_enough(engine)
    }

    fn is_fast_enough(self, engine: &ScriptEngine<'_>) -> bool {
        let mut driver = engine.prelude.clone();
        driver.data(vec![0; self.entry_points_size]).append(&engine.start);
        driver.label(SCRIPT_UPDATE).append(&engine.update).append(&engine.data);
        let symbols = [(AUDC, 0x15), (AUDF, 0x17), (AUDV, 0x19), (ACTIVE, 0x80)];
        let image =
            Image::assemble(&driver, 0xF000, BTreeMap::from_iter(symbols.map(|(ram, address)| (ram.name, address))));
        (engine.timer)(Stopwatch::new(&image, Placement::Fixed)).worst <= MOST_CYCLES
    }
}
