//! A channel's turn: how its script is woken, put to sleep and stopped.

use super::graph::{Graph, NodeId, Sleep, Value, Var};
use super::layout::{Layout, Resume};
use super::memory::{self, Home};
use super::schedule::Place;
use super::select::emit_switch;
use crate::asm::{Byte, Code, Label, Operand, Ram, imm};
use crate::engine::{ACTIVE, AUDV, Leave, TEMP, input, output, tia};

/// With [`ACTIVE`] as its high byte, the address before the one where a script goes on.
pub(super) const ADDRESS: Ram = Ram::new("resume");
pub(super) const TIMER: Ram = Ram::new("timer");
pub(super) const VECTORS: Ram = Ram::new("vector");

pub(super) const YIELD: Label = Label::new("end_frame");
pub(super) const SLEEP: Label = Label::new("end_frames");

/// The code for one channel, or for channel X.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub layout: &'a Layout<'a>,
    pub channel: Option<usize>,
}

impl Turn<'_> {
    fn copy(self) -> usize {
        self.channel.unwrap_or(0)
    }

    /// This channel's byte of a pair.
    pub fn own(self, pair: Ram) -> Operand {
        self.channel.map_or(pair.x(), |channel| (pair + channel).into())
    }

    pub fn operand(self, unit: usize, value: Value) -> Operand {
        match value {
            Value::Known(value) => imm(value),
            Value::Extern(value) => imm(Byte::Extern { value, base: 0 }),
            Value::Input(id) => input(id).into(),
            Value::Var(Var::Tia(register)) => self.own(tia(register)),
            Value::Var(Var::Output(id)) => self.own(output(id)),
            Value::Var(var) => {
                match self.layout.schedule.scripts.memory.home(unit, var).expect("a live variable has a home") {
                    Home::Pair(number) => self.own(memory::pair(number)),
                    Home::Scratch(number) => (TEMP + number).into(),
                }
            }
        }
    }

    /// Where [`ACTIVE`] is free, the vectors run on into it. A lone channel's has only its high byte there.
    pub fn vector(self) -> Ram {
        match (self.layout.idles_by_vector(), self.copy()) {
            (true, 0) if self.layout.context.script_channels == 2 => ACTIVE,
            (true, _) => VECTORS,
            (false, channel) => VECTORS + 2 * channel,
        }
    }

    /// A label that the other channel's copy of the code does not have.
    pub fn local(self, stem: &'static str) -> Label {
        self.channel.map_or(Label::new(stem), |channel| Label::new(stem).nth(channel))
    }

    /// A label of a node, in this copy of the code.
    pub fn numbered(self, stem: &'static str, id: NodeId) -> Label {
        Label::new(stem).nth(self.copy() * self.layout.schedule.graph().nodes.len() + id.0)
    }

    pub fn beginning(self) -> Label {
        self.local("turn")
    }

    /// Stores A in [`ACTIVE`] and ends the turn.
    pub fn park(self) -> Label {
        self.local("park")
    }

    pub fn label(self, place: Place) -> Label {
        match place {
            Place::EndOfTurn => self.local("turn_over"),
            Place::Node(Graph::STOP) => self.local("stop_script"),
            Place::Node(id) => self.numbered("at", id),
        }
    }

    pub fn label_of(self, id: NodeId) -> Label {
        self.label(self.layout.schedule.place(id))
    }

    /// Where a node's `JSR` would return to.
    pub fn label_after(self, id: NodeId) -> Label {
        let graph = self.layout.schedule.graph();
        match graph.entries.binary_search(&id) {
            Ok(script) => Label::new("script").nth(script),
            Err(_) => self.numbered("after", id),
        }
    }

    /// Whether an `RTS` anywhere ends the turn.
    pub fn returns(self) -> bool {
        self.channel == Some(self.layout.context.script_channels - 1) && self.layout.context.leave == Leave::Return
    }

    /// Goes to where the script sleeps, or to the end of the turn.
    pub fn emit_waking(self, code: &mut Code, tables: &mut Code) {
        let layout = self.layout;
        let end = self.label(Place::EndOfTurn);
        code.label(self.beginning());
        layout.context.skip_other_banks(code, self.channel, end);
        match layout.resume {
            Resume::State => {
                code.ldy(self.own(ACTIVE)).beq(end).note("idle");
                let cases: Vec<(u8, Label)> =
                    (1..=u8::MAX).zip(layout.state_places.iter().map(|place| self.label(*place))).collect();
                emit_switch(code, tables, &cases, self.local("states"));
            }
            Resume::Vector => {
                if layout.context.is_watched {
                    code.lda(self.own(ACTIVE)).beq(end).note("idle");
                }
                code.jmp(self.vector().vector());
            }
            Resume::ReturnAddress => self.emit_coroutine_switch(code),
        }
    }

    /// Swaps return addresses between the stack and the channel's RAM. This includes the stop.
    fn emit_coroutine_switch(self, code: &mut Code) {
        let schedule = &self.layout.schedule;
        let [end, stop] = [Place::EndOfTurn, Place::STOP].map(|place| self.label(place));
        let to_code = Label::new("resume_code");
        let sleeps = schedule.sleeps();
        let goes_on_in_code =
            |&(id, sleep): &(NodeId, Sleep)| schedule.place(schedule.after_run(id, sleep)) != Place::STOP;
        let has_code = schedule.runs.is_none() || sleeps.iter().any(goes_on_in_code);
        let own_sleeps = || sleeps.iter().skip(self.layout.context.sounds.len());

        code.lda(self.own(ACTIVE)).beq(end).note("idle");
        if schedule.has_timer {
            code.dec(self.own(TIMER)).bne(end).note("still waiting");
        }
        if let Some(runs) = &schedule.runs {
            runs.emit_player(self, code, schedule.stops().then_some(stop), has_code.then_some(to_code));
            code.bne(self.park()).note("always");
            if has_code {
                code.label(to_code).lda(self.own(ACTIVE));
            }
        }
        if has_code {
            code.pha().lda(self.own(ADDRESS)).pha().rts().note("into the script");
        }
        if schedule.stops() {
            code.label(stop).lda(imm(0)).sta(self.own(AUDV));
        }
        if own_sleeps().next().is_some() {
            if schedule.stops() {
                code.beq(self.park()).note("always");
            }
            code.comment("A script calls this to end its frame.").label(YIELD);
            if schedule.has_timer {
                if own_sleeps().any(|(_, sleep)| sleep.frames == 1) {
                    code.lda(imm(1));
                }
                code.label(SLEEP).sta(self.own(TIMER)).note("A frames, or 256 for 0");
            }
            code.pla().sta(self.own(ADDRESS)).pla();
        }
    }

    /// The stop, if the waking did not include it, and the end of the turn.
    pub fn emit_ending(self, code: &mut Code) {
        let layout = self.layout;
        let end = self.label(Place::EndOfTurn);
        if layout.resume != Resume::ReturnAddress && layout.schedule.stops() {
            code.label(self.label(Place::STOP)).lda(imm(0)).sta(self.own(AUDV)).note("STOP");
        }
        let parks = match layout.resume {
            Resume::Vector => false,
            _ => layout.schedule.runs.is_some() || layout.schedule.sleeps().len() > layout.context.sounds.len(),
        };
        if layout.idles_by_vector() && layout.schedule.stops() {
            code.lda(imm(end.low())).sta(self.vector()).lda(imm(end.high())).sta(self.vector() + 1).note("idle");
        } else if parks || layout.schedule.stops() {
            code.label(self.park()).sta(self.own(ACTIVE));
        }
        code.label(end);
    }
}
