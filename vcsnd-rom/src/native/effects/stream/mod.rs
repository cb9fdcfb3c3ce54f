//! For more frames than a table holds: each channel reads its effect's [`chunks`] through a pointer.
//!
//! The pointers' low bytes lie just before [`ACTIVE`], which holds the high ones.
//!
//! The 6507 has 13 address lines. That leaves three bits at the top of a pointer, which hold the effect's [`Rank`].

mod chunks;
mod player;

use super::timer::{self, Rest, Turn};
use super::{Effects, TIMER};
use crate::asm::{Byte, Code, Label, Ram, imm};
use crate::engine::{ACTIVE, Keys, Rank, ScriptEngine, own};
use crate::timing::Stopwatch;
use chunks::{Chunk, END, Format, TIMED, UNTIMED};
use std::collections::BTreeSet;
use std::rc::Rc;

const LOW: Ram = Ram::new("effect_low");
const LOW_BYTES: Label = Label::new("effect_low_bytes");
const HIGH_BYTES: Label = Label::new("effect_high_bytes");

const MIRRORS: usize = 8;
/// The bits of a high byte that reach the cartridge.
const ADDRESS_BITS: u8 = 0x1F;
/// The highest of them. It is set in every address in ROM, and in the difference of two if that is negative.
const A12: u8 = 0x10;

/// The first byte of an effect. One past the last effect is the end of them all.
fn first_byte(effect: usize) -> Label {
    Label::new("effect").nth(effect)
}

fn format(has_timer: bool) -> &'static Format {
    if has_timer { &TIMED } else { &UNTIMED }
}

struct Stream<'a> {
    effects: Effects<'a>,
    chunks: Vec<Vec<Chunk>>,
    /// In order, unless there are more than a pointer can tell apart.
    ranks: Option<Vec<Rank>>,
    /// The player with a timer is the small one, and loops over the channels. The other is unrolled.
    has_timer: bool,
}

pub(super) fn engines<'a>(effects: &Effects<'a>) -> [ScriptEngine<'a>; 2] {
    let ranks: BTreeSet<Rank> = (0..effects.count()).map(|effect| effects.context.rank(effect)).collect();
    [true, false].map(|has_timer| {
        let chunks = effects.recordings.iter().map(|recording| chunks::encode(recording, format(has_timer))).collect();
        let ranks = (ranks.len() <= MIRRORS).then(|| ranks.iter().copied().collect());
        Stream { effects: effects.clone(), chunks, ranks, has_timer }.engine()
    })
}

impl<'a> Stream<'a> {
    fn engine(self) -> ScriptEngine<'a> {
        let (effects, channels) = (&self.effects, self.effects.context.script_channels);
        let timer = self.has_timer.then(|| TIMER.holds(channels, "frames until each effect's next change"));
        let low = LOW.holds(channels, "the low byte of each effect's place");
        let data = if self.has_timer { "a stream of timed changes" } else { "a stream of changes" };
        ScriptEngine {
            layout: effects.layout(data, !self.has_timer),
            variables: timer.into_iter().chain([low]).collect(),
            temp_size: 0,
            reset: None,
            prelude: Code::new(),
            start: self.start(),
            update: effects.update(!self.has_timer, |code, channel, done| self.emit_turn(code, channel, done)),
            data: self.data(),
            keys: self.keys(),
            timer: Rc::new(move |watch| {
                timer::time(&self.effects, watch, Rest::AtZero, |effect, channel| self.turns(watch, effect, channel))
            }),
        }
    }

    /// `None` where the pointers hold no ranks, and are plain addresses.
    fn mirror(&self, effect: usize) -> Option<u8> {
        let ranks = self.ranks.as_ref().filter(|ranks| ranks.len() > 1)?;
        Some(ranks.partition_point(|rank| *rank < self.effects.context.rank(effect)) as u8)
    }

    fn data(&self) -> Code {
        let count = self.effects.count();
        let mut code = Code::new();
        if count > 1 {
            let end = (self.ranks.is_some() && self.effects.context.identifies_scripts()).then_some(first_byte(count));
            let high = |effect| match self.mirror(effect) {
                Some(mirror) => Byte::HighIn { label: first_byte(effect), mirror },
                None => first_byte(effect).high(),
            };
            code.comment("Where each effect starts. The top three bits of a high byte may rank it by priority.");
            code.label(LOW_BYTES).data((0..count).map(first_byte).chain(end).map(Label::low));
            code.label(HIGH_BYTES).data((0..count).map(high).chain(end.map(Label::high)));
        }
        code.comment(format(self.has_timer).description);
        for (effect, chunks) in self.chunks.iter().enumerate() {
            let bytes = chunks.iter().flat_map(|chunk| chunk.bytes.iter().copied());
            code.label(first_byte(effect)).data(bytes.chain([END])).note(self.effects.name(effect));
        }
        code.label(first_byte(count));
        code
    }

    fn keys(&self) -> Option<Keys> {
        let ranks = self.ranks.as_ref()?;
        let range = |effect| match self.mirror(effect) {
            Some(mirror) => mirror << 5 | A12..=mirror << 5 | ADDRESS_BITS,
            None => A12..=u8::MAX,
        };
        let mut ceiling = Code::new();
        ceiling.lda(HIGH_BYTES.y()).ora(imm(ADDRESS_BITS));
        Some(Keys {
            ranges: (0..self.effects.count()).map(range).collect(),
            ceiling: ranks.windows(2).all(|pair| pair[0].priority < pair[1].priority).then_some(ceiling),
            is_playing: self.is_playing(),
        })
    }

    /// The effects lie in order, so a pointer into one is not below its start, and is below the next one's.
    fn is_playing(&self) -> Code {
        let channel = self.effects.context.started_channel();
        let known = Label::new("effect_known");
        let subtract_start = |code: &mut Code, later: usize| {
            code.lda(own(LOW, channel)).cmp((LOW_BYTES + later).y());
            code.lda(own(ACTIVE, channel)).sbc((HIGH_BYTES + later).y()).and(imm(A12));
        };
        let mut code = Code::new();
        code.lda(own(ACTIVE, channel)).clc().beq(known);
        subtract_start(&mut code, 0);
        code.clc().bne(known);
        subtract_start(&mut code, 1);
        code.cmp(imm(A12)).label(known);
        code
    }

    /// Whether a pointer carries depends on where the driver lies. So while an effect plays its pointer counts as
    /// unknown, which charges each frame for the longest way through the code.
    fn turns(&self, watch: Stopwatch<'_>, effect: usize, channel: usize) -> Vec<Turn> {
        let [low, high] = watch.address(first_byte(effect + 1) - 1).to_le_bytes();
        let playing = |bytes| Turn { state: vec![(ACTIVE + channel, u8::MAX)], bytes };
        let frames = |chunk: &Chunk| [chunk.bytes.len()].into_iter().chain(vec![0; chunk.frames - 1]);
        let stopping = Turn { state: vec![(ACTIVE + channel, high), (self.low(channel), low)], bytes: 1 };
        self.chunks[effect].iter().flat_map(frames).map(playing).chain([stopping]).collect()
    }
}
