//! Stores the frames that only write constants as data, which is smaller than code. The channel's turn plays them.
//!
//! A run is a list of chunks, and then a byte that is either [`STOP_BYTE`] or [`CODE_BYTE`].
//!
//! | Byte of a chunk | Bits | When |
//! |---|---|---|
//! | first | `FFFFFvnn`: `AUDF`, whether a voice follows, and 1 to 3 frames | always |
//! | frames | 0 stands for 256 | if `nn` is 0 |
//! | voice | `CCCCVVVV`: `AUDC` and `AUDV` | if `v` is set |

use super::constants::Constants;
use super::graph::{Expr, Flow, Graph, NodeId, Sleep, Value, Var};
use super::liveness::Liveness;
use super::turn::{ADDRESS, TIMER, Turn};
use crate::asm::{Code, Label, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, TEMP};
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::Registers;
use vcsnd_core::ir::{Module, TiaReg};

pub(super) const STOP_BYTE: u8 = 0;
/// The opcode of `CLC`, so that the 6502 can jump to the very byte.
const CODE_BYTE: u8 = 0x18;
const SHORT_FRAMES: u8 = 0b11;
const HAS_VOICE: u8 = 0b100;
pub(super) const POINTER_SIZE: usize = 2;

pub(super) struct Chunk {
    /// The `DONE` or `WAIT` that ends its frame.
    pub sleeper: NodeId,
    pub sleep: Sleep,
    pub bytes: Vec<u8>,
    pub registers: Registers,
}

/// For each sleep that is followed by a frame of data, that frame.
pub(super) struct Runs(BTreeMap<NodeId, Chunk>);

fn encode(registers: Registers, frames: u16, changes_voice: bool) -> Vec<u8> {
    let short = u8::try_from(frames).ok().filter(|frames| *frames <= SHORT_FRAMES);
    let first = registers.audf << 3 | short.unwrap_or(0);
    let has_voice = changes_voice || [STOP_BYTE, CODE_BYTE].contains(&first);
    let mut bytes = vec![if has_voice { first | HAS_VOICE } else { first }];
    bytes.extend(short.is_none().then_some(frames as u8));
    bytes.extend(has_voice.then_some(registers.audc << 4 | registers.audv));
    bytes
}

impl Runs {
    pub fn find(graph: &Graph, liveness: &Liveness, module: &Module) -> Runs {
        let predecessors = graph.predecessors();
        let constants = Constants::before_each(graph, module);
        let chunk_at = |mut id: NodeId| {
            let mut written = BTreeSet::new();
            let sleep = loop {
                if predecessors[id.0].len() != 1 {
                    return None;
                }
                for assign in &graph[id].assigns {
                    let (Var::Tia(register), Expr::Copy(Value::Known(_))) = (assign.target, assign.expr) else {
                        return None;
                    };
                    written.insert(register);
                }
                match graph[id].flow {
                    Flow::Go(to) => id = to,
                    Flow::Sleep(sleep) => break sleep,
                    _ => return None,
                }
            };
            let known = constants[id.0].as_ref()?.after(&graph[id], module);
            let live = liveness.after_assigns(&graph[id]);
            let [audc, audf, audv] =
                TiaReg::ALL.map(Var::Tia).map(|var| known.get(var).or((!live.contains(&var)).then_some(0)));
            let registers = Registers { audc: audc.unwrap_or(0), audf: audf?, audv: audv.unwrap_or(0) };
            let bytes = encode(registers, sleep.frames, written.iter().any(|register| *register != TiaReg::Audf));
            let spoils_voice = bytes[0] & HAS_VOICE != 0 && audc.and(audv).is_none();
            (!spoils_voice).then_some(Chunk { sleeper: id, sleep, bytes, registers })
        };
        let mut chunks = BTreeMap::new();
        for id in graph.ids() {
            if let Flow::Sleep(sleep) = graph[id].flow
                && constants[id.0].is_some()
                && let Some(chunk) = chunk_at(sleep.to)
            {
                chunks.insert(id, chunk);
            }
        }
        Runs(chunks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The chunks that follow a sleep, in order.
    pub fn after(&self, sleeper: NodeId) -> impl Iterator<Item = &Chunk> {
        std::iter::successors(self.0.get(&sleeper), |chunk| self.0.get(&chunk.sleeper))
    }

    /// Plays a chunk whose address has its high byte in A, and runs off its end with the new one there.
    pub fn emit_player(&self, turn: Turn<'_>, code: &mut Code, stop: Option<Label>, to_code: Option<Label>) {
        let [timed, advance] = ["chunk_timed", "chunk_played"].map(Label::new);
        let pointer = TEMP.pointer_y();
        code.sta(TEMP + 1).lda(turn.own(ADDRESS)).sta(TEMP).ldy(imm(1)).lda(pointer);
        code.note("AUDF in bits 7-3, then a bit for a new voice, and two for frames");
        if let Some(stop) = stop {
            code.beq(stop);
        }
        if let Some(to_code) = to_code {
            code.cmp(imm(CODE_BYTE)).beq(to_code).note("CLC: code follows");
        }
        code.lsr_a().lsr_a().lsr_a().sta(turn.own(AUDF)).lda(pointer).and(imm(SHORT_FRAMES));
        if self.0.values().any(|chunk| chunk.bytes[0] & SHORT_FRAMES == 0) {
            code.bne(timed).iny().lda(pointer).note("more frames take a byte of their own").label(timed);
        }
        code.sta(turn.own(TIMER)).bcc(advance).note("the same voice");
        code.iny().lda(pointer).sta(turn.own(AUDV)).lsr_a().lsr_a().lsr_a().lsr_a().sta(turn.own(AUDC));
        code.label(advance).tya().clc().adc(TEMP).sta(turn.own(ADDRESS)).lda(turn.own(ACTIVE)).adc(imm(0));
    }
}

impl Chunk {
    pub fn describe(&self) -> String {
        let Registers { audc, audf, audv } = self.registers;
        let sound = match (self.sleep.is_silent, self.bytes[0] & HAS_VOICE != 0) {
            (true, _) => "silence".into(),
            (false, true) => format!("AUDF {audf}, AUDC {audc}, AUDV {audv}"),
            (false, false) => format!("AUDF {audf}"),
        };
        match self.sleep.frames {
            1 => sound,
            frames => format!("{sound} for {frames} frames"),
        }
    }
}
