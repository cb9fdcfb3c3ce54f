//! The part of the player that runs in every frame: it sounds one cell of an envelope.

use super::super::envelopes::{Envelopes, Run, Sheet, cell_count};
use super::super::shape::Cell;
use super::{CURSOR, PITCH, Packing, SPARE_BITS_SHIFT, Seat, WAVEFORM, Writer};
use crate::asm::{Code, Label, Operand, imm};
use crate::engine::{ACTIVE, SongOutput};

const VOLUMES: Label = Label::new("song_volumes");
const WAVEFORMS: Label = Label::new("song_waveforms");
const BENDS: Label = Label::new("song_bends");
const SUCCESSORS: Label = Label::new("song_successors");

/// In a bend: the envelope stays on this cell.
const STAYS: u8 = 0x80;
/// In a packed cell that is silent. Only 0 skips the rest of the frame, the step to the next cell included.
const SILENT_FOR_NOW: u8 = 0x10;
/// Each loop is tested for in every frame. More than a few get a table, unless that would be very long.
const TESTED_LOOPS: usize = 3;
const CELLS_PER_TESTED_LOOP: usize = 28;

/// How the cursor gets to the next cell.
#[derive(Clone, Copy, PartialEq)]
enum Advance {
    /// Each run is one cell with no bend.
    Never,
    /// It counts down until a cell says that it [`STAYS`].
    Counted,
    ByTable,
}

pub struct Voice<'a> {
    envelopes: &'a Envelopes,
    output: SongOutput,
    /// Whether a cell's waveform shares a byte with its volume.
    is_packed: bool,
}

/// A sheet's table, which starts with the cell of cursor 1.
fn column(table: Label, sheet: usize) -> Operand {
    (table.nth(sheet) - 1).y()
}

fn loops(sheet: &Sheet) -> impl Iterator<Item = &Run> {
    sheet.iter().filter(|run| run.shape.cycles())
}

fn has_cell(sheet: &Sheet, suits: fn(&Cell) -> bool) -> bool {
    sheet.iter().any(|run| run.shape.cells.iter().any(suits))
}

fn bends(sheet: &Sheet) -> bool {
    has_cell(sheet, |cell| cell.offset != 0)
}

impl<'a> Voice<'a> {
    pub fn new(envelopes: &'a Envelopes, output: SongOutput, packing: Packing) -> Voice<'a> {
        Voice { envelopes, output, is_packed: packing != Packing::Nothing }
    }

    fn advance(&self, sheet: &Sheet) -> Advance {
        if !bends(sheet) && sheet.iter().all(|run| run.shape.is_still()) {
            Advance::Never
        } else if self.is_packed && loops(sheet).count() <= TESTED_LOOPS.max(cell_count(sheet) / CELLS_PER_TESTED_LOOP)
        {
            Advance::Counted
        } else {
            Advance::ByTable
        }
    }

    /// Whether the bit that unpacking shifts out last is still in the carry when the bend is added.
    fn knows_carry(&self, sheet: &Sheet) -> bool {
        let compares_first = self.advance(sheet) == Advance::Counted
            && loops(sheet).count() > 1
            && self.output != SongOutput::UnderScripts;
        self.is_packed && !compares_first
    }

    /// Whether it can take its cursor in Y, since it writes [`CURSOR`] in every frame.
    pub fn stores_its_cursor(&self) -> bool {
        matches!(&self.envelopes.sheets[..], [sheet] if self.advance(sheet) == Advance::ByTable)
    }

    /// `shortcut` is put where Y holds the cursor.
    pub fn sound(&self, writer: &mut Writer, seat: Seat, shortcut: Option<Label>) {
        writer.code.comment("Sound one frame of the envelope.").ldy(seat.of(CURSOR));
        if let Some(shortcut) = shortcut {
            writer.code.label(shortcut);
        }
        let sounded = writer.fresh("song_sounded");
        let thresholds: Vec<u8> =
            (0..self.envelopes.sheets.len() as u8).map(|sheet| sheet << SPARE_BITS_SHIFT).collect();
        let mut body = |writer: &mut Writer, sheet| self.sound_from(writer, seat, sheet, sounded);
        writer.choose(seat.of(PITCH), "its top bits name the envelope's tables", &thresholds, &mut body);
        writer.code.label(sounded);
    }

    fn sound_from(&self, writer: &mut Writer, seat: Seat, number: usize, sounded: Label) {
        let sheet = &self.envelopes.sheets[number];
        let advance = self.advance(sheet);
        let may_be_covered = self.output == SongOutput::UnderScripts;
        // Counting shares its read of the bend, unless it must run when nothing is written.
        let counts_last = advance == Advance::Counted && may_be_covered;
        let unheard = if counts_last { writer.fresh("song_unheard") } else { sounded };
        let [audc, audf, audv] = self.output.registers().map(|register| seat.of(register));

        let code = &mut writer.code;
        if advance == Advance::ByTable {
            code.lda(column(SUCCESSORS, number)).sta(seat.of(CURSOR));
        }
        if may_be_covered {
            code.lda(seat.of(ACTIVE)).bne(unheard).note("a script has the channel");
        }
        code.lda(column(VOLUMES, number)).sta(audv);
        if has_cell(sheet, |cell| *cell == Cell::SILENT) {
            code.beq(sounded).note("silence needs no more");
        }
        if self.is_packed {
            code.lsr_a().lsr_a().lsr_a().lsr_a();
        } else {
            code.lda(column(WAVEFORMS, number));
        }
        if self.envelopes.notes_have_waveforms {
            code.ora(seat.of(WAVEFORM));
        }
        code.sta(audc);

        if advance == Advance::Counted || bends(sheet) {
            code.lda(column(BENDS, number));
            if advance == Advance::Counted && !counts_last {
                count_down(writer, seat, sheet);
            }
            if self.knows_carry(sheet) {
                writer.code.adc(seat.of(PITCH)).note("each bend allows for the carry that its volume leaves");
            } else {
                writer.code.clc().adc(seat.of(PITCH));
            }
        } else {
            code.lda(seat.of(PITCH));
        }
        writer.code.sta(audf);
        if counts_last {
            writer.code.label(unheard).lda(column(BENDS, number));
            count_down(writer, seat, sheet);
        }
    }

    pub fn tables(&self, code: &mut Code) {
        code.comment(
            "Envelopes: a cell for each frame, numbered from 1. Each line is played from its end to its start.",
        );
        for (number, sheet) in self.envelopes.sheets.iter().enumerate() {
            let advance = self.advance(sheet);
            let mut table = |label: Label, meaning: &'static str, byte: &dyn Fn(&Run, usize) -> u8| {
                code.comment(meaning).label(label.nth(number));
                for run in sheet {
                    code.data((0..run.shape.cells.len()).rev().map(|cell| byte(run, cell))).note(run.names.join(", "));
                }
            };
            if self.is_packed {
                table(VOLUMES, "AUDC in the high nibble and AUDV in the low.", &|run, number| match run.shape.cells
                    [number]
                {
                    Cell::SILENT if advance == Advance::Counted && successor(run, number) != number => SILENT_FOR_NOW,
                    cell => cell.waveform << 4 | cell.volume,
                });
            } else {
                table(VOLUMES, "AUDV.", &|run, number| run.shape.cells[number].volume);
                table(WAVEFORMS, "AUDC.", &|run, number| run.shape.cells[number].waveform);
            }
            let bend = |run: &Run, number: usize| {
                let cell = run.shape.cells[number];
                let carry = if self.knows_carry(sheet) { cell.volume >> 3 } else { 0 };
                cell.offset.wrapping_sub(carry) & 31
            };
            if advance == Advance::Counted {
                let meaning = "What is added to the note's AUDF. Bit 7 is set where the envelope comes to rest.";
                table(BENDS, meaning, &|run, number| {
                    bend(run, number) | if successor(run, number) == number { STAYS } else { 0 }
                });
            } else if bends(sheet) {
                table(BENDS, "What is added to the note's AUDF.", &bend);
            }
            if advance == Advance::ByTable {
                table(SUCCESSORS, "The next frame's cell.", &|run, number| run.cursor(successor(run, number)));
            }
        }
    }
}

fn successor(run: &Run, cell: usize) -> usize {
    if cell + 1 < run.shape.cells.len() { cell + 1 } else { run.shape.loop_start }
}

/// Takes the bend's sign in N and the cursor in Y. Keeps A, and with one loop at most keeps the carry.
fn count_down(writer: &mut Writer, seat: Seat, sheet: &Sheet) {
    let stays = writer.fresh("song_stays");
    writer.code.bmi(stays).note("the envelope has come to rest");
    if loops(sheet).next().is_none() {
        writer.code.dec(seat.of(CURSOR)).label(stays);
        return;
    }
    let restart = |run: &Run| run.cursor(run.shape.loop_start);
    // The first loop ends at cursor 1, which `dey` tests for nothing. The others are tested from the top down,
    // because one past a loop's start may be the end of the next.
    for run in sheet[1..loops(sheet).count()].iter().rev() {
        let inside = writer.fresh("song_inside");
        writer.code.cpy(imm(run.end)).bne(inside);
        writer
            .code
            .ldy(imm(restart(run).wrapping_add(1)))
            .note(format!("{} loops", run.names.join(", ")))
            .label(inside);
    }
    let inside = writer.fresh("song_inside");
    writer.code.dey().bne(inside).ldy(imm(restart(&sheet[0]))).note(format!("{} loops", sheet[0].names.join(", ")));
    writer.code.label(inside).sty(seat.of(CURSOR)).label(stays);
}
