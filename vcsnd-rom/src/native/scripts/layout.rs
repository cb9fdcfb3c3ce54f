//! One way to play the scripts: what it keeps in RAM, and how it starts one.

use super::graph::{NodeId, Sleep};
use super::runs::POINTER_SIZE;
use super::schedule::{Place, Schedule};
use super::turn::{ADDRESS, TIMER, Turn, VECTORS};
use crate::asm::{Code, Label, Operand, Variable, imm};
use crate::engine::{ACTIVE, Context};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How a channel remembers where its script goes on in the next frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resume {
    /// The return address of a `JSR`, so that `DONE` takes three bytes of ROM.
    ReturnAddress,
    /// The place's number, which takes the least RAM.
    State,
    /// A vector to jump through, which takes the least time. Each channel needs its own code.
    Vector,
}

pub(super) struct Layout<'a> {
    pub context: Context<'a>,
    pub schedule: Rc<Schedule>,
    pub resume: Resume,
    /// Whether each channel has its own copy of the code. If not, X is the channel.
    pub is_unrolled: bool,
    /// The first number of each place where scripts wake.
    states: BTreeMap<Place, u8>,
    /// The place of each number from 1. Script `n` starts at number `n + 1`.
    pub state_places: Vec<Place>,
}

impl<'a> Layout<'a> {
    /// Returns `None` if a byte cannot number the states.
    pub fn new(context: Context<'a>, schedule: Rc<Schedule>, resume: Resume, is_unrolled: bool) -> Option<Layout<'a>> {
        let mut states = BTreeMap::new();
        let mut state_places = Vec::new();
        if resume == Resume::State {
            for (_, sleep) in schedule.sleeps() {
                let place = schedule.place(sleep.to);
                if state_places.len() < context.sounds.len() || !states.contains_key(&place) {
                    state_places.push(place);
                    states.entry(place).or_insert(u8::try_from(state_places.len()).ok()?);
                }
            }
        }
        Some(Layout { context, schedule, resume, is_unrolled, states, state_places })
    }

    pub fn turn(&self, channel: usize) -> Turn<'_> {
        Turn { layout: self, channel: self.is_unrolled.then_some(channel) }
    }

    /// One for each copy of the code.
    pub fn turns(&self) -> impl Iterator<Item = Turn<'_>> {
        let copies = if self.is_unrolled { self.context.script_channels } else { 1 };
        (0..copies).map(|channel| self.turn(channel))
    }

    /// The number that a sleep leaves in [`ACTIVE`].
    pub fn state(&self, sleeper: NodeId, sleep: Sleep) -> u8 {
        let script = self.schedule.graph().entries.binary_search(&sleeper);
        script.map_or_else(|_| self.states[&self.schedule.place(sleep.to)], |script| script as u8 + 1)
    }

    /// Whether an idle channel's vector leads to the end of its turn, which frees [`ACTIVE`] to be a vector too.
    pub fn idles_by_vector(&self) -> bool {
        self.resume == Resume::Vector && !self.context.is_watched
    }

    pub fn variables(&self) -> Vec<Variable> {
        let channels = self.context.script_channels;
        let mut variables = Vec::from_iter(match self.resume {
            Resume::ReturnAddress => Some(ADDRESS.holds(channels, "the low byte of each script's place")),
            Resume::State => None,
            Resume::Vector if self.idles_by_vector() => {
                Some(VECTORS.holds(channels, "the rest of the scripts' vectors"))
            }
            Resume::Vector => Some(VECTORS.holds(2 * channels, "where each channel's script goes on")),
        });
        variables.extend(self.schedule.has_timer.then(|| TIMER.holds(channels, "frames until each script goes on")));
        variables.extend(self.schedule.scripts.memory.variables(self.context.program.module(), channels));
        if self.idles_by_vector() {
            // The last variable lies directly before `ACTIVE`.
            variables.rotate_left(1);
        }
        variables
    }

    pub fn temp_size(&self) -> usize {
        self.schedule.scripts.memory.scratch.max(if self.schedule.runs.is_some() { POINTER_SIZE } else { 0 })
    }

    pub fn reset(&self) -> Option<Code> {
        self.idles_by_vector().then(|| {
            let mut code = Code::new();
            for turn in self.turns() {
                let end = turn.label(Place::EndOfTurn);
                code.ldy(imm(end.low())).sty(turn.vector()).ldy(imm(end.high())).sty(turn.vector() + 1);
            }
            code
        })
    }

    pub fn start(&self, tables: &mut Code) -> Code {
        let mut code = Code::new();
        if !self.schedule.scripts.cleared.is_empty() {
            code.lda(imm(0)).note("a script starts with zeros");
        }
        for pair in &self.schedule.scripts.cleared {
            code.sta(pair.x());
        }
        let entries = || self.schedule.sleeps().into_iter().take(self.context.sounds.len());
        match self.resume {
            Resume::State if self.context.sounds.len() == 1 => _ = code.lda(imm(1)).sta(ACTIVE.x()),
            Resume::State => _ = code.iny().sty(ACTIVE.x()),
            Resume::ReturnAddress => {
                let starts = entries().map(|(entry, _)| self.turn(0).label_after(entry) - 1);
                copy_address(&mut code, tables, Label::new("starts"), starts, [ADDRESS.x(), ACTIVE.x()]);
                if self.schedule.has_timer {
                    code.lda(imm(1)).sta(TIMER.x());
                }
            }
            Resume::Vector => {
                let [other_channel, started] = ["start_other", "started"].map(Label::new);
                let mut set_vector = |code: &mut Code, channel| {
                    let turn = self.turn(channel);
                    let starts = entries().map(|(_, sleep)| turn.label_of(sleep.to));
                    let vector = [turn.vector(), turn.vector() + 1].map(Operand::from);
                    copy_address(code, tables, Label::new("starts").nth(channel), starts, vector);
                };
                if self.context.script_channels == 1 {
                    set_vector(&mut code, 0);
                } else {
                    set_vector(code.txa().bne(other_channel), 0);
                    set_vector(code.bne(started).note("always").label(other_channel), 1);
                    code.label(started);
                }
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
            tables.comment("Where each script starts: the low bytes, then the high ones.").label(table);
            tables.low_bytes(&starts).high_bytes(&starts);
            [table.y(), (table + starts.len()).y()]
        }
    };
    code.lda(low).sta(to[0]).lda(high).sta(to[1]);
}
