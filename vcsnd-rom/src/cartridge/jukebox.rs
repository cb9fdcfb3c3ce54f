//! The cartridge's own program: the frame and the joystick.

use super::{ORIGIN, picture, switching};
use crate::asm::{Code, Image, Label, Name, Ram, imm};
use crate::runtime::{INIT, PLAY, TIA_AUDIO, UPDATE};
use crate::timing::{Placement, Stopwatch};
use std::collections::BTreeMap;
use vcsnd_core::{Cycles, Scheme, Tv};

/// Page zero, whose offsets are plain addresses.
pub(super) const ZERO: Ram = Ram::new("juke_zero");
const VSYNC: usize = 0x00;
pub(super) const VBLANK: usize = 0x01;
pub(super) const WSYNC: usize = 0x02;
const NUSIZ0: usize = 0x04;
const CXCLR: usize = 0x2C;
const INPT4: usize = 0x0C;

/// The whole address space, for the RIOT and the hotspots.
pub(super) const BUS: Label = Label::new("juke_bus");
const SWCHA: usize = 0x280;
const INTIM: usize = 0x284;
const TIM64T: usize = 0x296;

pub(super) const VOLUMES_ADDRESS: u8 = 0x80;
pub(super) const CHOSEN: usize = 0x82;
const RELEASED: usize = 0x83;
/// Three bytes.
pub(super) const SCRATCH: usize = 0x84;
pub(super) const RAM_END: u8 = 0x87;

pub(super) const START: Label = Label::new("juke_start");
const FRAME: Label = Label::new("juke_frame");
const TIMER_SET: Label = Label::new("juke_timer_set");
const WAIT: Label = Label::new("juke_wait");
const PLAY_CHOSEN: Label = Label::new("juke_play_chosen");
const HOMES: Label = Label::new("juke_homes");

const VSYNC_LINES: u32 = 3;

/// The cycles from the start of the line in which VSYNC ends to the write that starts the timer.
const TIMER_START: u32 = 13;

/// The most cycles from the moment the timer reads 0 to the `WSYNC` after it.
const TIMER_LATENCY: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Jukebox {
    pub tv: Tv,
    pub sounds: usize,
    pub scheme: Scheme,
}

/// `entries` gives the driver's entry points, each numbered with its bank.
pub(super) fn assemble(code: &Code, entries: &BTreeMap<Name, u16>) -> Image {
    let mut symbols = entries.clone();
    symbols.extend([(ZERO.name, 0), (BUS.name, 0), (switching::ABSENT.name, ORIGIN)]);
    Image::assemble(code, ORIGIN, symbols)
}

impl Jukebox {
    /// The lines between VSYNC and the picture. The picture is small, so the sound gets about as many as a game has
    /// above and below its picture together.
    fn blank_lines(self) -> u32 {
        if self.tv == Tv::Pal { 78 } else { 62 }
    }

    /// The count that makes the timer read 0 as late in the last blank line as is safe.
    fn timer_count(self) -> u32 {
        (self.blank_lines() * Cycles::SCANLINE.0 - TIMER_LATENCY - TIMER_START - 1) / 64 + 1
    }

    /// The code at the start of `bank`. `in_use` lists the banks that hold sounds, and `homes` gives each sound's.
    pub fn code(self, bank: u8, in_use: &[u8], homes: &[u8]) -> Code {
        let mut code = switching::preamble(self.scheme, bank, in_use);
        if bank == 0 {
            self.emit_start(&mut code, in_use[0]);
            self.emit_frame(&mut code, in_use);
            emit_play_chosen(&mut code, in_use, homes);
            picture::emit_routines_and_font(&mut code, self);
            code.settle();
        }
        code
    }

    fn emit_start(self, code: &mut Code, bank: u8) {
        let clear = Label::new("juke_clear");
        code.label(START).cld().lda(imm(0));
        // This spares RSYNC, which would move the picture against the audio clock.
        code.ldx(imm((CXCLR - NUSIZ0) as u8)).label(clear).sta((ZERO + NUSIZ0).x()).dex().bpl(clear);
        code.txs().stx(ZERO + RELEASED).sta(ZERO + CHOSEN);
        picture::emit_setup(code);
        call(code, INIT, bank).ldx(imm(0)).jsr(PLAY_CHOSEN);
    }

    fn emit_frame(self, code: &mut Code, in_use: &[u8]) {
        let sync = Label::new("juke_sync");
        code.label(FRAME).lda(imm(0b1110)).label(sync).sta(ZERO + WSYNC).sta(ZERO + VSYNC).lsr_a().bne(sync);
        code.lda(imm(self.timer_count() as u8)).sta(BUS + TIM64T).label(TIMER_SET);
        self.emit_joystick(code, in_use[0]);
        for bank in in_use {
            call(code, UPDATE, *bank);
        }
        for channel in 0..2 {
            code.lda(ZERO + usize::from(VOLUMES_ADDRESS) + channel).sta(ZERO + usize::from(TIA_AUDIO[2]) + channel);
        }
        code.label(WAIT).lda(BUS + INTIM).bne(WAIT).sta(ZERO + WSYNC).sta(ZERO + VBLANK);
        // The next frame's first WSYNC ends the last line.
        picture::emit_picture(code, self, self.tv.lines() - VSYNC_LINES - self.blank_lines() - 1);
        code.jmp(FRAME);
    }

    fn emit_joystick(self, code: &mut Code, bank: u8) {
        let step = |number| Label::new("juke_step").nth(number);
        let pushed = ZERO + SCRATCH;
        // Stella does not take this for a read of the fire button. It then assumes a joystick all the same,
        // and does not search the sounds for signs of mice, keypads and Genesis pads.
        code.lda(ZERO + INPT4).rol_a().lda(BUS + SWCHA).ror_a();
        code.tay().eor(imm(0xFF)).and(ZERO + RELEASED).sty(ZERO + RELEASED);
        // From the top, A has a 1 for a new push of fire, right, left, down and up.
        code.sta(pushed).asl_a().ldx(ZERO + CHOSEN);
        code.asl_a().bcc(step(0)).inx().cpx(imm(self.sounds as u8)).bne(step(0)).ldx(imm(0)).label(step(0));
        code.asl_a().bcc(step(2)).cpx(imm(0)).bne(step(1)).ldx(imm(self.sounds as u8)).label(step(1)).dex();
        code.label(step(2)).stx(ZERO + CHOSEN).sta(pushed + 1);
        code.asl(pushed + 1).bcc(step(3));
        call(code, INIT, bank).label(step(3));
        code.asl(pushed + 1).bcc(step(4)).ldx(imm(1)).jsr(PLAY_CHOSEN).label(step(4));
        code.asl(pushed).bcc(step(5)).ldx(imm(0)).jsr(PLAY_CHOSEN).label(step(5));
    }

    /// What the blank lines leave for the driver's calls.
    pub fn time_for_sound(self, in_use: &[u8], homes: &[u8]) -> Cycles {
        // A gate takes as long in bank 0 as in any other, so it will do to let every entry point be an `rts` there.
        let mut code = self.code(0, in_use, homes);
        for entry in switching::ENTRIES {
            code.label(entry.nth(0));
        }
        code.label(switching::ABSENT).rts();
        let image = Image::assemble(&code, ORIGIN, BTreeMap::from([(ZERO.name, 0), (BUS.name, 0)]));
        let watch = Stopwatch::new(&image, Placement::Anywhere);
        Cycles((self.timer_count() - 1) * 64) - watch.longest(watch.at(TIMER_SET), Some(WAIT))
    }
}

fn call(code: &mut Code, entry: Label, bank: u8) -> &mut Code {
    let target = switching::reach(code, entry, bank);
    code.jsr(target)
}

/// Starts the chosen sound on channel X.
fn emit_play_chosen(code: &mut Code, in_use: &[u8], homes: &[u8]) {
    code.label(PLAY_CHOSEN);
    if let [bank] = *in_use {
        let target = switching::reach(code, PLAY, bank);
        code.lda(ZERO + CHOSEN).jmp(target);
    } else {
        code.ldy(ZERO + CHOSEN).lda(HOMES.y()).tay().lda(ZERO + CHOSEN).jmp(switching::gate(PLAY));
        code.label(HOMES).data(homes.iter().copied());
    }
}
