//! For more frames than a reel holds: each effect has a table of its own, which a channel reads through a pointer.
//!
//! At two bytes a frame this is larger than packed frames, and takes about a third of their time.

use super::recording::Recording;
use super::timer::{Rest, Timer};
use crate::asm::{Code, Label, Ram};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, Context, ScriptEngine};
use crate::timing::{Machine, Stopwatch};
use std::rc::Rc;
use vcsnd_core::Registers;

const POINTERS: Ram = Ram::new("effect_pointer");
const STARTS: Label = Label::new("effect_starts");
const FRAME_SIZE: usize = 2;

fn strip(effect: usize) -> Label {
    Label::new("effect").nth(effect)
}

/// A position counts down to 0, which means idle, so a strip's first byte has position 1.
fn pointer_to(effect: usize) -> Label {
    strip(effect) - 1
}

/// Returns `None` if an effect is too long for a byte to index, or in a program of several banks,
/// which share RAM in pairs of bytes that a pointer does not fit.
pub(super) fn engine<'a>(context: &Context<'a>, recordings: Rc<[Recording]>) -> Option<ScriptEngine<'a>> {
    let size = |recording: &Recording| u8::try_from(FRAME_SIZE * recording.len()).ok();
    let sizes: Vec<u8> = recordings.iter().map(size).collect::<Option<Vec<_>>>().filter(|_| context.bank.is_none())?;
    let count = sizes.len();

    let mut data = Code::new();
    data.comment("Each effect's size, then the low and the high byte of the address before it.");
    data.label(STARTS).data(sizes.iter().copied());
    let pointers: Vec<_> = (0..count).map(pointer_to).collect();
    data.low_bytes(&pointers).high_bytes(&pointers);
    data.comment("An effect lies backwards. A frame is AUDC and AUDV in one byte, then AUDF.");
    for (effect, (recording, sound)) in recordings.iter().zip(context.sounds).enumerate() {
        let frames = recording.iter().rev().map(|frame| frame.registers.unwrap_or_default());
        let bytes: Vec<_> = frames.flat_map(|Registers { audc, audf, audv }| [audc << 4 | audv, audf]).collect();
        let name = context.program.module()[*sound].name.clone();
        data.label(strip(effect)).data(bytes).note(name);
    }

    let positions = |size: &u8| (1..=*size).rev().step_by(FRAME_SIZE).collect::<Vec<_>>();
    let timer = Timer {
        positions: sizes.iter().map(positions).collect(),
        recordings,
        aim,
        rest: Rest::AtZero,
        frame_size: FRAME_SIZE,
        leave: context.leave,
    };
    Some(ScriptEngine {
        layout: "a table of frames for each effect".into(),
        variables: vec![POINTERS.holds(4, "the table of each channel's effect")],
        temp_size: 0,
        reset: None,
        prelude: Code::new(),
        start: start(count),
        update: update(context),
        data,
        timer: Rc::new(move |watch| timer.time(watch)),
    })
}

/// There are several effects, since one alone would fit a reel.
fn start(count: usize) -> Code {
    let mut code = Code::new();
    code.lda(STARTS.y()).sta(ACTIVE.x()).note("the channel's position, which counts down");
    code.txa().asl_a().tax();
    code.lda((STARTS + count).y()).sta(POINTERS.x());
    code.lda((STARTS + 2 * count).y()).sta((POINTERS + 1).x());
    code
}

fn update(context: &Context<'_>) -> Code {
    let mut code = Code::new();
    for channel in 0..2 {
        let (byte, done) = ((POINTERS + 2 * channel).pointer_y(), Label::new("effect_done").nth(channel));
        code.comment(format!("Channel {channel}."));
        code.ldy(ACTIVE + channel).beq(done).note("idle");
        code.lda(byte).sta(AUDF + channel).dey();
        code.lda(byte).sta(AUDV + channel);
        code.lsr_a().lsr_a().lsr_a().lsr_a().sta(AUDC + channel);
        code.dey().sty(ACTIVE + channel).label(done);
    }
    context.leave.emit(&mut code);
    code
}

fn aim(watch: Stopwatch<'_>, machine: &mut Machine, channel: usize, effect: usize) {
    let [low, high] = watch.address(pointer_to(effect)).to_le_bytes();
    watch.set(machine, POINTERS + 2 * channel, low);
    watch.set(machine, POINTERS + 2 * channel + 1, high);
}
