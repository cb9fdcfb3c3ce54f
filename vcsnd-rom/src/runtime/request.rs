//! `calls request`: the game stores a byte, and the next update starts the sound that it names.

use super::{Contents, PLAY_ANY, Runtime, UPDATE};
use crate::asm::{Code, Label, Ram, imm};
use crate::timing::Stopwatch;
use vcsnd_core::{Call, Cycles, SoundId};

/// A sound's number plus 1, or 0.
pub(crate) const REQUEST: Ram = Ram::new("vcsnd_request");
/// Where the update goes on.
pub(super) const REQUEST_DONE: Label = Label::new("entry_request_done");
const IS_HERE: Label = Label::new("entry_is_in_this_bank");

/// What the start of an update takes, up to [`REQUEST_DONE`].
#[derive(Clone, Copy, Default)]
pub(super) struct RequestTiming {
    /// With no request for this bank.
    pub idle: Cycles,
    /// What a request adds to that.
    pub start: Cycles,
    pub stack: usize,
}

impl Runtime<'_> {
    pub(super) fn emit_request(&self, code: &mut Code, tables: &mut Code, contents: &Contents) {
        if self.has(Call::Request) {
            code.ldy(REQUEST).beq(REQUEST_DONE);
            if self.is_banked {
                let sounds = (0..self.module().startable().len()).map(SoundId);
                tables.comment("Whether each request is for this bank.").label(IS_HERE);
                tables.data([0]).data(sounds.map(|sound| u8::from(contents.holds(sound))));
                code.lda(IS_HERE.y()).beq(REQUEST_DONE);
            }
            code.lda(imm(0)).sta(REQUEST).dey().tya().jsr(PLAY_ANY);
        }
        code.label(REQUEST_DONE);
    }

    pub(super) fn time_request(&self, watch: Stopwatch<'_>, contents: &Contents) -> RequestTiming {
        let mut timing = RequestTiming::default();
        let mut longest = Cycles(0);
        for request in (0..=self.module().startable().len()).filter(|_| self.has(Call::Request)) {
            let mut start = watch.at(UPDATE);
            watch.set(&mut start, REQUEST, request as u8);
            for path in watch.paths_to(start, Some(REQUEST_DONE)) {
                if request == 0 || !contents.holds(SoundId(request - 1)) {
                    timing.idle = timing.idle.max(path.cycles);
                }
                (longest, timing.stack) = (longest.max(path.cycles), timing.stack.max(path.deepest));
            }
        }
        RequestTiming { start: longest - timing.idle, ..timing }
    }
}
