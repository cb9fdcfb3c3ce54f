//! Each effect is an array of its own, which a channel reads through a pointer, at two bytes a frame.

use super::Effects;
use super::timer::{self, Rest, Turn};
use crate::asm::{Code, Label, Ram};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, ScriptEngine, own};
use crate::timing::Stopwatch;
use std::rc::Rc;
use vcsnd_core::Registers;

const POINTERS: Ram = Ram::new("effect_pointer");
const STARTS: Label = Label::new("effect_starts");
const FRAME_SIZE: usize = 2;

fn array(effect: usize) -> Label {
    Label::new("effect").nth(effect)
}

/// A position counts down to 0, which means idle, so an array's first byte has position 1.
fn pointer_to(effect: usize) -> Label {
    array(effect) - 1
}

/// Returns `None` if an effect is too long for a byte to index, or in a program of several banks,
/// which share RAM in pairs of bytes that a pointer does not fit.
pub(super) fn engine<'a>(effects: &Effects<'a>) -> Option<ScriptEngine<'a>> {
    let sizes = effects.recordings.iter().map(|recording| u8::try_from(FRAME_SIZE * recording.len()).ok());
    let sizes: Vec<u8> = sizes.collect::<Option<_>>().filter(|_| effects.context.bank.is_none())?;

    let mut data = Code::new();
    data.comment("Each effect's size, then the low and the high byte of the address before it.");
    data.label(STARTS).data(sizes.iter().copied());
    let pointers: Vec<_> = (0..effects.count()).map(pointer_to).collect();
    data.low_bytes(&pointers).high_bytes(&pointers);
    data.comment("An effect lies backwards. A frame is AUDC and AUDV in one byte, then AUDF.");
    for (effect, recording) in effects.recordings.iter().enumerate() {
        let frames = recording.iter().rev().map(|frame| frame.registers.unwrap_or_default());
        let bytes = frames.flat_map(|Registers { audc, audf, audv }| [audc << 4 | audv, audf]);
        data.label(array(effect)).data(bytes).note(effects.name(effect));
    }

    let timed = effects.clone();
    Some(ScriptEngine {
        layout: "a table of frames for each effect".into(),
        variables: vec![POINTERS.holds(2 * effects.context.script_channels, "the table of each channel's effect")],
        temp_size: 0,
        reset: None,
        prelude: Code::new(),
        start: start(effects),
        update: effects.update(true, emit_turn),
        data,
        keys: None,
        timer: Rc::new(move |watch| {
            timer::time(&timed, watch, Rest::AtZero, |effect, channel| turns(watch, effect, sizes[effect], channel))
        }),
    })
}

/// There are several effects, since one alone would fit a table of frames.
fn start(effects: &Effects<'_>) -> Code {
    let (count, channel) = (effects.count(), effects.context.started_channel());
    let mut code = Code::new();
    code.lda(STARTS.y()).sta(own(ACTIVE, channel)).note("the channel's position, which counts down");
    if channel.is_none() {
        code.txa().asl_a().tax();
    }
    code.lda((STARTS + count).y()).sta(own(POINTERS, channel));
    code.lda((STARTS + 2 * count).y()).sta(own(POINTERS + 1, channel));
    code
}

fn emit_turn(code: &mut Code, channel: Option<usize>, done: Label) {
    let byte = (POINTERS + 2 * channel.expect("the code is unrolled")).pointer_y();
    code.ldy(own(ACTIVE, channel)).beq(done).note("idle");
    code.lda(byte).sta(own(AUDF, channel)).dey();
    code.lda(byte).sta(own(AUDV, channel));
    code.lsr_a().lsr_a().lsr_a().lsr_a().sta(own(AUDC, channel));
    code.dey().sty(own(ACTIVE, channel));
}

fn turns(watch: Stopwatch<'_>, effect: usize, size: u8, channel: usize) -> Vec<Turn> {
    let [low, high] = watch.address(pointer_to(effect)).to_le_bytes();
    let pointer = POINTERS + 2 * channel;
    let state = |position| vec![(ACTIVE + channel, position), (pointer, low), (pointer + 1, high)];
    (1..=size).rev().step_by(FRAME_SIZE).map(|position| Turn { state: state(position), bytes: FRAME_SIZE }).collect()
}
