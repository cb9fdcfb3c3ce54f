//! The part of the player that runs in every frame: it sounds one cell of an envelope.

use super::cells::{Advance, BENDS, CellTable, SUCCESSORS, VOLUMES, WAVEFORMS};
use super::{CURSOR, PITCH, Player, SPARE_BITS_SHIFT, Served, WAVEFORM};
use crate::asm::{Label, Operand, imm};

impl Player<'_> {
    /// `None` for the channel in X.
    fn channel(&self, served: Served) -> Option<usize> {
        match served {
            Served::InX => None,
            Served::Part(part) => Some(self.channels[part]),
        }
    }

    /// `AUDC`, `AUDF` and `AUDV`.
    pub(super) fn registers(&self, served: Served) -> [Operand; 3] {
        let registers = self.context.song_output.registers();
        registers.map(|register| self.channel(served).map_or(register.x(), |channel| (register + channel).into()))
    }

    /// Writes the volume and the waveform that A holds.
    pub(super) fn write_packed_cell(&mut self, served: Served) {
        let [audc, _, audv] = self.registers(served);
        self.code.sta(audv).lsr_a().lsr_a().lsr_a().lsr_a().sta(audc);
    }

    /// `shortcut` is put where Y holds the cursor.
    pub(super) fn sound(&mut self, served: Served, shortcut: Option<Label>) {
        // A track that is read only for its tempos may lie on the game's channel.
        let song_channel = self.context.program.module().settings.song_channel;
        let is_forbidden = song_channel.is_some_and(|only| self.channel(served) != Some(only.index()));
        if self.cells.is_steady || is_forbidden {
            shortcut.map(|shortcut| self.code.label(shortcut));
            return;
        }
        let sounded = self.fresh("song_sounded");
        self.code.comment("Sound one frame of the envelope.").ldy(served.of(CURSOR));
        if self.cells.settles {
            self.code.beq(sounded).note("the sound has settled");
        }
        if let Some(shortcut) = shortcut {
            self.code.label(shortcut);
        }
        let cases: Vec<_> =
            (0..self.cells.tables.len()).map(|table| ((table as u8) << SPARE_BITS_SHIFT, table)).collect();
        let mut body = |player: &mut Self, table| player.sound_from(served, table, sounded);
        self.choose(served.of(PITCH), "its top bits name the envelope's tables", &cases, &mut body);
        self.code.label(sounded);
    }

    fn sound_from(&mut self, served: Served, number: usize, sounded: Label) {
        let table = &self.cells.tables[number];
        let column = |column: Label| (column.nth(number) - 1).y();
        let [audc, audf, audv] = self.registers(served);
        let advances_by_bend = matches!(table.advance, Advance::Linked | Advance::Counted);

        if table.advance == Advance::ByTable {
            self.code.lda(column(SUCCESSORS)).sta(served.of(CURSOR));
        }
        let [unheard, heard] = ["song_unheard", "song_heard"].map(|stem| self.fresh(stem));
        let (channel, size) = (self.channel(served), self.code.size());
        self.context.skip_if_covered(&mut self.code, channel, unheard, heard);
        // Advancing shares its read of the bend, unless it must also run when nothing is written.
        let advances_last = self.code.size() > size;

        self.code.lda(column(VOLUMES)).sta(audv);
        if self.cells.skips_silence && table.has_silence() {
            self.code.beq(sounded).note("silence needs no more");
        }
        if self.cells.is_packed {
            self.code.lsr_a().lsr_a().lsr_a().lsr_a();
        } else {
            self.code.lda(column(WAVEFORMS));
        }
        if self.notes.envelopes.notes_have_waveforms {
            self.code.ora(served.of(WAVEFORM));
        }
        self.code.sta(audc);

        if advances_by_bend || table.bends() {
            self.code.lda(column(BENDS));
            if advances_by_bend && !advances_last {
                self.advance(served, table);
            }
            if table.adds_carry {
                self.code.adc(served.of(PITCH)).note("each bend allows for the carry that its volume leaves");
            } else {
                self.code.clc().adc(served.of(PITCH));
            }
        } else {
            self.code.lda(served.of(PITCH));
        }
        self.code.sta(audf).label(unheard);
        if advances_by_bend && advances_last {
            self.code.lda(column(BENDS));
            self.advance(served, table);
        }
    }

    /// Takes the bend in A, its sign in N and the cursor in Y. Keeps A, and keeps the carry unless it tests for several loops.
    fn advance(&mut self, served: Served, table: &CellTable) {
        let marked = self.fresh("song_marked");
        if table.advance == Advance::Linked {
            self.code.bmi(marked).tay().note("a last cell's bend is also its link");
            self.code.label(marked).dey().sty(served.of(CURSOR));
            return;
        }
        self.code.bmi(marked).note("the envelope has come to rest");
        let Some((lowest, others)) = table.loops().split_first() else {
            self.code.dec(served.of(CURSOR)).label(marked);
            return;
        };
        // The lowest loop ends at cursor 1, which `dey` tests by itself. The others are tested from the top down,
        // because one past a loop's start may be the end of the next.
        for run in others.iter().rev() {
            let inside = self.fresh("song_inside");
            self.code.cpy(imm(run.end)).bne(inside);
            self.code.ldy(imm(run.next.wrapping_add(1))).note(format!("{} loops", run.names)).label(inside);
        }
        let inside = self.fresh("song_inside");
        self.code.dey().bne(inside).ldy(imm(lowest.next)).note(format!("{} loops", lowest.names));
        self.code.label(inside).sty(served.of(CURSOR)).label(marked);
    }
}
