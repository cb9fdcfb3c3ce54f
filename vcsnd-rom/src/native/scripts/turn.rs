//! A channel's turn: how its script is started, woken, put to sleep and stopped.

use super::graph::{Graph, NodeId, Sleep, Value, Var};
use super::memory::{self, Home};
use super::plan::{Place, Plan};
use super::runs::POINTER_SIZE;
use super::select::emit_switch;
use crate::asm::{Byte, Code, Label, Operand, Ram, Variable, imm};
use crate::engine::{ACTIVE, AUDV, Context, Leave, OWNER, TEMP, input, output, tia};
use std::collections::BTreeMap;
use std::rc::Rc;

/// With [`ACTIVE`] as its high byte, the address before the one where a script goes on.
pub(super) const ADDRESS: Ram = Ram::new("resume");
pub(super) const TIMER: Ram = Ram::new("timer");
const VECTORS: Ram = Ram::new("vector");

pub(super) const YIELD: Label = Label::new("end_frame");
pub(super) const SLEEP: Label = Label::new("end_frames");

/// What a channel keeps of the place where its script goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bookmark {
    /// The return address of a `JSR`, so that `DONE` takes three bytes of ROM.
    ReturnAddress,
    /// The place's number, which takes the least RAM.
    State,
    /// A vector to jump through, which takes the least time. Each channel needs its own code.
    Vector,
}

/// One way to play the scripts.
pub(super) struct Layout<'a> {
    pub context: Context<'a>,
    pub plan: Rc<Plan>,
    pub bookmark: Bookmark,
    /// Whether each channel has its own copy of the code. If not, X is the channel.
    pub is_unrolled: bool,
    /// The first number of each place where scripts wake.
    states: BTreeMap<Place, u8>,
    /// The place of each number from 1. Script `n` starts at number `n + 1`.
    state_places: Vec<Place>,
}

/// The code for one channel, or for channel X.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub layout: &'a Layout<'a>,
    pub channel: Option<usize>,
}

impl<'a> Layout<'a> {
    /// Returns `None` if a byte cannot number the states.
    pub fn new(
        context: Context<'a>,
        plan: Rc<Plan>,
        bookmark: Bookmark,
        is_unrolled: bool,
    ) -> Option<Layout<'a>> {
        let mut states = BTreeMap::new();
        let mut state_places = Vec::new();
        for (_, sleep) in plan.sleeps().filter(|_| bookmark == Bookmark::State) {
            let place = plan.place(sleep.to);
            if state_places.len() < context.sounds.len() || !states.contains_key(&place) {
                state_places.push(place);
                states
                    .entry(place)
                    .or_insert(u8::try_from(state_places.len()).ok()?);
            }
        }
        Some(Layout {
            context,
            plan,
            bookmark,
            is_unrolled,
            states,
            state_places,
        })
    }

    pub fn turn(&self, channel: usize) -> Turn<'_> {
        Turn {
            layout: self,
            channel: self.is_unrolled.then_some(channel),
        }
    }

    /// The number that a sleep leaves in [`ACTIVE`].
    pub fn state(&self, sleeper: NodeId, sleep: Sleep) -> u8 {
        let script = self.plan.graph().entries.binary_search(&sleeper);
        script.map_or_else(
            |_| self.states[&self.plan.place(sleep.to)],
            |script| script as u8 + 1,
        )
    }

    /// Whether an idle channel's vector leads to the end of its turn, which frees [`ACTIVE`] to be a vector too.
    pub fn idles_by_vector(&self) -> bool {
        self.bookmark == Bookmark::Vector && !self.context.is_watched
    }

    pub fn variables(&self) -> Vec<Variable> {
        let mut variables = Vec::from_iter(match self.bookmark {
            Bookmark::ReturnAddress => {
                Some(ADDRESS.holds(2, "the low byte of each script's place"))
            }
            Bookmark::State => None,
            Bookmark::Vector if self.idles_by_vector() => {
                Some(VECTORS.holds(2, "the rest of the scripts' vectors"))
            }
            Bookmark::Vector => Some(VECTORS.holds(4, "where each channel's script goes on")),
        });
        variables.extend(
            self.plan
                .has_timer
                .then(|| TIMER.holds(2, "frames until each script goes on")),
        );
        variables.extend(
            self.plan
                .scripts
                .memory
                .variables(self.context.program.module()),
        );
        variables
    }

    pub fn temp_size(&self) -> usize {
        self.plan
            .scripts
            .memory
            .scratch
            .max(if self.plan.runs.is_some() {
                POINTER_SIZE
            } else {
                0
            })
    }

    pub fn reset(&self) -> Option<Code> {
        self.idles_by_vector().then(|| {
            let mut code = Code::new();
            for turn in [self.turn(0), self.turn(1)] {
                let end = turn.label(Place::EndOfTurn);
                code.ldy(imm(end.low()))
                    .sty(turn.vector())
                    .ldy(imm(end.high()))
                    .sty(turn.vector() + 1);
            }
            code
        })
    }

    pub fn start(&self, tables: &mut Code) -> Code {
        let mut code = Code::new();
        if !self.plan.scripts.cleared.is_empty() {
            code.lda(imm(0)).note("a script starts with zeros");
        }
        for pair in &self.plan.scripts.cleared {
            code.sta(pair.x());
        }
        let entries = || self.plan.sleeps().take(self.context.sounds.len());
        match self.bookmark {
            Bookmark::State if self.context.sounds.len() == 1 => {
                _ = code.lda(imm(1)).sta(ACTIVE.x())
            }
            Bookmark::State => _ = code.iny().sty(ACTIVE.x()),
            Bookmark::ReturnAddress => {
                let starts = entries().map(|(entry, _)| self.turn(0).label_after(entry) - 1);
                copy_address(
                    &mut code,
                    tables,
                    Label::new("starts"),
                    starts,
                    [ADDRESS.x(), ACTIVE.x()],
                );
                if self.plan.has_timer {
                    code.lda(imm(1)).sta(TIMER.x());
                }
            }
            Bookmark::Vector => {
                let [other_channel, started] = ["start_other", "started"].map(Label::new);
                let mut set_vector = |code: &mut Code, channel| {
                    let turn = self.turn(channel);
                    let starts = entries().map(|(_, sleep)| turn.label_of(sleep.to));
                    let vector = [turn.vector(), turn.vector() + 1].map(Operand::from);
                    copy_address(
                        code,
                        tables,
                        Label::new("starts").nth(channel),
                        starts,
                        vector,
                    );
                };
                set_vector(code.txa().bne(other_channel), 0);
                set_vector(code.bne(started).note("always").label(other_channel), 1);
                code.label(started);
                if self.context.is_watched {
                    code.sta(ACTIVE.x());
                }
            }
        }
        code
    }
}

/// Stores the `Y`-th address, and leaves its high byte in A.
fn copy_address(
    code: &mut Code,
    tables: &mut Code,
    table: Label,
    starts: impl Iterator<Item = Label>,
    to: [Operand; 2],
) {
    let starts: Vec<Label> = starts.collect();
    let [low, high] = match starts[..] {
        [only] => [imm(only.low()), imm(only.high())],
        _ => {
            tables
                .comment("Where each script starts: the low bytes, then the high ones.")
                .label(table);
            tables
                .data(starts.iter().map(|start| start.low()))
                .data(starts.iter().map(|start| start.high()));
            [table.y(), (table + starts.len()).y()]
        }
    };
    code.lda(low).sta(to[0]).lda(high).sta(to[1]);
}

impl Turn<'_> {
    fn copy(self) -> usize {
        self.channel.unwrap_or(0)
    }

    /// This channel's byte of a pair.
    pub fn own(self, pair: Ram) -> Operand {
        self.channel
            .map_or(pair.x(), |channel| (pair + channel).into())
    }

    pub fn operand(self, unit: usize, value: Value) -> Operand {
        match value {
            Value::Known(value) => imm(value),
            Value::Extern(value) => imm(Byte::Extern { value, base: 0 }),
            Value::Input(id) => input(id).into(),
            Value::Var(Var::Tia(register)) => self.own(tia(register)),
            Value::Var(Var::Output(id)) => self.own(output(id)),
            Value::Var(var) => match self
                .layout
                .plan
                .scripts
                .memory
                .home(unit, var)
                .expect("a live variable has a home")
            {
                Home::Pair(number) => self.own(memory::pair(number)),
                Home::Scratch(number) => (TEMP + number).into(),
            },
        }
    }

    pub fn vector(self) -> Ram {
        match (self.layout.idles_by_vector(), self.copy()) {
            (true, 0) => ACTIVE,
            (true, _) => VECTORS,
            (false, channel) => VECTORS + 2 * channel,
        }
    }

    /// A label that the other channel's copy of the code does not have.
    pub fn local(self, stem: &'static str) -> Label {
        self.channel
            .map_or(Label::new(stem), |channel| Label::new(stem).nth(channel))
    }

    /// A label of a node, in this copy of the code.
    pub fn numbered(self, stem: &'static str, id: NodeId) -> Label {
        Label::new(stem).nth(self.copy() * self.layout.plan.graph().nodes.len() + id.0)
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
        self.label(self.layout.plan.place(id))
    }

    /// Where a node's `JSR` would return to.
    pub fn label_after(self, id: NodeId) -> Label {
        let graph = self.layout.plan.graph();
        match graph.entries.binary_search(&id) {
            Ok(script) => Label::new("script").nth(script),
            Err(_) => self.numbered("after", id),
        }
    }

    /// Whether an `RTS` anywhere ends the turn.
    pub fn returns(self) -> bool {
        self.channel == Some(1) && self.layout.context.leave == Leave::Return
    }

    /// Goes to where the script sleeps, or to the end of the turn.
    pub fn emit_waking(self, code: &mut Code, tables: &mut Code) {
        let layout = self.layout;
        let end = self.label(Place::EndOfTurn);
        code.label(self.beginning());
        if let Some(bank) = layout.context.bank {
            code.ldy(self.own(OWNER))
                .cpy(imm(bank.0))
                .bne(end)
                .note("another bank serves this channel");
        }
        match layout.bookmark {
            Bookmark::State => {
                code.ldy(self.own(ACTIVE)).beq(end).note("idle");
                let cases: Vec<(u8, Label)> = (1..=u8::MAX)
                    .zip(layout.state_places.iter().map(|place| self.label(*place)))
                    .collect();
                emit_switch(code, tables, &cases, self.local("states"));
            }
            Bookmark::Vector => {
                if layout.context.is_watched {
                    code.lda(self.own(ACTIVE)).beq(end).note("idle");
                }
                code.jmp(self.vector().vector());
            }
            Bookmark::ReturnAddress => self.emit_coroutine_switch(code),
        }
    }

    /// Swaps return addresses between the stack and the channel's RAM. This includes the stop.
    fn emit_coroutine_switch(self, code: &mut Code) {
        let plan = &self.layout.plan;
        let [end, stop] = [Place::EndOfTurn, Place::STOP].map(|place| self.label(place));
        let to_code = Label::new("resume_code");
        let goes_on_in_code = |(id, sleep)| plan.place(plan.after_run(id, sleep)) != Place::STOP;
        let has_code = plan.runs.is_none() || plan.sleeps().any(goes_on_in_code);
        let own_sleeps = || plan.sleeps().skip(self.layout.context.sounds.len());

        code.lda(ACTIVE.x()).beq(end).note("idle");
        if plan.has_timer {
            code.dec(TIMER.x()).bne(end).note("still waiting");
        }
        if let Some(runs) = &plan.runs {
            runs.emit_player(
                code,
                plan.stops().then_some(stop),
                has_code.then_some(to_code),
            );
            code.bne(self.park()).note("always");
            if has_code {
                code.label(to_code).lda(ACTIVE.x());
            }
        }
        if has_code {
            code.pha()
                .lda(ADDRESS.x())
                .pha()
                .rts()
                .note("into the script");
        }
        if plan.stops() {
            code.label(stop).lda(imm(0)).sta(AUDV.x());
        }
        if own_sleeps().next().is_some() {
            if plan.stops() {
                code.beq(self.park()).note("always");
            }
            code.comment("A script calls this to end its frame.")
                .label(YIELD);
            if plan.has_timer {
                if own_sleeps().any(|(_, sleep)| sleep.frames == 1) {
                    code.lda(imm(1));
                }
                code.label(SLEEP)
                    .sta(TIMER.x())
                    .note("A frames, or 256 for 0");
            }
            code.pla().sta(ADDRESS.x()).pla();
        }
    }

    /// The stop, if the waking did not include it, and the end of the turn.
    pub fn emit_ending(self, code: &mut Code) {
        let layout = self.layout;
        let end = self.label(Place::EndOfTurn);
        if layout.bookmark != Bookmark::ReturnAddress && layout.plan.stops() {
            code.label(self.label(Place::STOP))
                .lda(imm(0))
                .sta(self.own(AUDV))
                .note("STOP");
        }
        let parks = match layout.bookmark {
            Bookmark::Vector => false,
            _ => {
                layout.plan.runs.is_some()
                    || layout.plan.sleeps().count() > layout.context.sounds.len()
            }
        };
        if layout.idles_by_vector() && layout.plan.stops() {
            code.lda(imm(end.low()))
                .sta(self.vector())
                .lda(imm(end.high()))
                .sta(self.vector() + 1)
                .note("idle");
        } else if parks || layout.plan.stops() {
            code.label(self.park()).sta(self.own(ACTIVE));
        }
        code.label(end);
    }
}
