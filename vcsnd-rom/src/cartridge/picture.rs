//! The jukebox's picture: the number of the chosen sound, and under it a level meter for each channel.
//!
//! Every loop here takes a fixed number of lines, whatever it shows.

use super::jukebox::{CHOSEN, Jukebox, SCRATCH, VBLANK, VOLUMES_ADDRESS, WSYNC, ZERO};
use crate::asm::{Code, Label, imm};
use vcsnd_core::Tv;

const NUSIZ0: usize = 0x04;
const COLUP0: usize = 0x06;
const COLUPF: usize = 0x08;
const COLUBK: usize = 0x09;
const CTRLPF: usize = 0x0A;
const PF1: usize = 0x0E;
const PF2: usize = 0x0F;
const RESP0: usize = 0x10;
const GRP0: usize = 0x1B;

const WHITE: u8 = 0x0E;
const DARK_GREY: u8 = 0x02;
const FOUR_TIMES_AS_WIDE: u8 = 7;
const REFLECTED: u8 = 1;

/// Lets A lines end, and returns with A = 0.
const LINES: Label = Label::new("juke_lines");
const FONT: Label = Label::new("juke_font");
const GLYPH_STARTS: Label = Label::new("juke_glyph_starts");
const METER_COLORS: Label = Label::new("juke_meter_colors");

/// One octal digit for each row of three pixels, from the top.
const GLYPHS: [u16; 16] = [
    0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71222, 0o75757, 0o75717, 0o25755, 0o65656,
    0o34443, 0o65556, 0o74647, 0o74644,
];
const GLYPH_ROWS: u32 = 5;
const ROW_LINES: u32 = 13;
const LEVELS: u32 = 16;
const METER_LINES: u32 = 12;

impl Jukebox {
    /// Two digits show every sound's number: in decimal if that is enough.
    fn base(self) -> u8 {
        if self.sounds <= 100 { 10 } else { 16 }
    }
}

pub(super) fn emit_setup(code: &mut Code) {
    let delay = Label::new("juke_delay");
    code.lda(imm(FOUR_TIMES_AS_WIDE)).sta(ZERO + NUSIZ0).sta(ZERO + NUSIZ0 + 1);
    code.lda(imm(REFLECTED)).sta(ZERO + CTRLPF);
    // The delay, the index that adds a cycle, and the stores between the two strobes centre the digits.
    code.lda(imm(WHITE)).sta(ZERO + WSYNC).ldx(imm(6)).label(delay).dex().bne(delay).sta((ZERO + RESP0).x());
    code.sta(ZERO + COLUP0).sta(ZERO + COLUP0 + 1).nop().sta(ZERO + RESP0 + 1);
}

/// Lets `lines` lines end, the first of which has begun, and leaves the screen blanked.
pub(super) fn emit_picture(code: &mut Code, jukebox: Jukebox, lines: u32) {
    let drawn = emit_number(code, jukebox) + emit_meters(code);
    code.lda(imm(2)).sta(ZERO + VBLANK).lda(imm((lines - drawn) as u8)).jsr(LINES);
}

/// Returns the lines that it takes.
fn emit_number(code: &mut Code, jukebox: Jukebox) -> u32 {
    let [divide, rest, row, done] = ["juke_divide", "juke_rest", "juke_row", "juke_drawn"].map(Label::new);
    let base = jukebox.base();
    code.tax().lda(ZERO + CHOSEN).ldy(imm(base));
    code.label(divide).sta(ZERO + WSYNC).cmp(imm(base)).bcc(rest).sbc(imm(base)).inx().label(rest).dey().bne(divide);
    code.ldy(GLYPH_STARTS.x()).tax().lda(GLYPH_STARTS.x()).tax().sta(ZERO + WSYNC);
    code.label(row).lda(FONT.y()).sta(ZERO + GRP0).lda(FONT.x()).sta(ZERO + GRP0 + 1).beq(done);
    code.inx().iny().lda(imm(ROW_LINES as u8)).jsr(LINES).beq(row).label(done);
    u32::from(base) + 1 + GLYPH_ROWS * ROW_LINES
}

/// Each bar grows from the middle of the screen, one playfield pixel each way for each step of volume.
/// Returns the lines that they take.
fn emit_meters(code: &mut Code) -> u32 {
    let [meter, level] = ["juke_meter", "juke_level"].map(Label::new);
    let [step, inner, outer] = [0, 1, 2].map(|byte| ZERO + SCRATCH + byte);
    code.tax().label(meter).lda(imm(LEVELS as u8)).sta(step);
    code.lda((ZERO + usize::from(VOLUMES_ADDRESS)).x()).and(imm(15));
    code.label(level).sta(ZERO + WSYNC).cmp(step).ror(inner).rol(outer).dec(step).bne(level);
    code.lda(METER_COLORS.x()).sta(ZERO + COLUPF).lda(imm(DARK_GREY)).sta(ZERO + WSYNC).sta(ZERO + COLUBK);
    code.lda(outer).sta(ZERO + PF1).lda(inner).sta(ZERO + PF2).lda(imm(METER_LINES as u8)).jsr(LINES);
    code.sta(ZERO + COLUBK).sta(ZERO + PF1).sta(ZERO + PF2).inx().cpx(imm(2)).bne(meter);
    2 * (LEVELS + 1 + METER_LINES)
}

pub(super) fn emit_routines_and_font(code: &mut Code, jukebox: Jukebox) {
    code.label(LINES).sta(ZERO + WSYNC).sec().sbc(imm(1)).bne(LINES).rts();

    let orange_and_blue: [u8; 2] = if jukebox.tv == Tv::Ntsc { [0x3A, 0x9A] } else { [0x4A, 0xBA] };
    code.label(METER_COLORS).data(orange_and_blue);

    let glyphs = &GLYPHS[..jukebox.sounds.min(jukebox.base().into())];
    code.label(GLYPH_STARTS).data((0..glyphs.len() as u8).map(|glyph| glyph * (GLYPH_ROWS as u8 + 1)));
    code.label(FONT);
    for glyph in glyphs {
        let doubled = |row: u16| (0..3).map(|pixel| (row >> pixel & 1) as u8 * (3 << (2 * pixel))).sum();
        let mut rows: Vec<_> = (0..GLYPH_ROWS).rev().map(|row| doubled(glyph >> (3 * row))).collect();
        rows.push(0);
        code.data(rows);
    }
}
