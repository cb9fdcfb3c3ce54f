//! The code that plays a table.

use super::super::timer::Turn;
use super::super::{Effects, TIMER};
use super::data::{ENDS, ONE_FRAME, PITCHES, ROWS, STARTS, VOLUMES, WAVEFORMS};
use super::rows::{Form, Row, Rows};
use crate::asm::{Code, Label, Operand, imm};
use crate::engine::{ACTIVE, AUDC, AUDF, AUDV, Keys, STOPPING, own};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Where a row's `AUDC` comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waveform {
    Always(u8),
    /// The high half of the volume's byte.
    Shifted,
    Table,
}

#[derive(Clone)]
pub(super) struct Player<'a> {
    pub effects: Effects<'a>,
    pub rows: Rc<Rows>,
    pub waveform: Waveform,
    /// Whether rows that are alike are stored once, so that a position holds only the number of its row.
    pub has_dictionary: bool,
    /// Whether each channel has its own copy of the code.
    pub is_unrolled: bool,
}

impl<'a> Player<'a> {
    /// Unrolled, and with no dictionary.
    pub fn new(effects: &Effects<'a>, rows: &Rc<Rows>) -> Player<'a> {
        let waveform = rows.only_waveform().map_or(Waveform::Shifted, Waveform::Always);
        Player { effects: effects.clone(), rows: rows.clone(), waveform, has_dictionary: false, is_unrolled: true }
    }

    pub fn size(&self) -> usize {
        self.start().size() + self.update().size() + self.tables().iter().map(|table| table.code.size()).sum::<usize>()
    }

    pub fn start(&self) -> Code {
        let channel = self.effects.context.started_channel();
        let position = own(ACTIVE, channel);
        let mut code = Code::new();
        match &self.rows.positions[..] {
            [only] => code.lda(imm(*only.end())),
            _ if self.rows.form == Form::Chained => {
                let next = Label::new("effect_next");
                code.iny().sty(position).ldy(imm(0)).label(next);
                code.lda(PITCHES.y()).note("the end of an effect holds its start");
                code.tay().iny().dec(position).bne(next)
            }
            _ => code.lda(STARTS.y()),
        };
        code.sta(position).note("the channel's position, which counts down");
        if self.rows.form == Form::Timed {
            code.lda(imm(0)).sta(own(TIMER, channel));
        }
        code
    }

    pub fn update(&self) -> Code {
        self.effects.update(self.is_unrolled, |code, channel, done| self.emit_turn(code, channel, done))
    }

    fn emit_turn(&self, code: &mut Code, channel: Option<usize>, done: Label) {
        let context = &self.effects.context;
        let [goes_on, store] =
            ["effect_goes_on", "effect_store"].map(|stem| Label::new(stem).nth(channel.unwrap_or(0)));
        let [position, timer] = [ACTIVE, TIMER].map(|pair| own(pair, channel));
        let is_timed = self.rows.form == Form::Timed;
        let by_position = |table: Label| (table - self.rows.first).y();

        code.ldy(position);
        if context.is_watched {
            code.beq(done).note("idle");
        }
        if is_timed {
            code.lda(timer).sec().sbc(imm(ONE_FRAME)).sta(timer).bcs(done).note("the row goes on");
        }
        // A loop needs X for the channel, so there the number of a row takes the position's place in Y.
        let loses_position = self.has_dictionary && channel.is_none();
        let counts_first = context.is_watched && (loses_position || context.stops_ahead);
        if counts_first {
            code.dec(position);
        }
        if context.stops_ahead {
            code.lda(by_position(if self.has_dictionary { ROWS - 1 } else { VOLUMES - 1 })).bne(goes_on);
            code.lda(imm(STOPPING)).sta(position).note("this is its last frame").label(goes_on);
        }
        let read: &dyn Fn(Label) -> Operand = if loses_position {
            code.lda(by_position(ROWS)).tay();
            &Label::y
        } else if self.has_dictionary {
            code.ldx(by_position(ROWS));
            &Label::x
        } else {
            &by_position
        };

        code.lda(read(VOLUMES)).sta(own(AUDV, channel));
        match (context.is_watched, counts_first) {
            _ if context.stops_ahead => &mut *code,
            (false, _) => code.beq(done).note("stay at the effect's end").dec(position),
            (true, true) => code.bne(goes_on).sta(position).note("the effect is over").label(goes_on),
            // The song takes the channel back in this frame, so the end is kept short.
            (true, false) => code.beq(store).note("the effect is over"),
        };
        match self.waveform {
            Waveform::Always(audc) => code.lda(imm(audc)),
            Waveform::Shifted => code.lsr_a().lsr_a().lsr_a().lsr_a(),
            Waveform::Table => code.lda(read(WAVEFORMS)),
        };
        code.sta(own(AUDC, channel)).lda(read(PITCHES)).sta(own(AUDF, channel));
        if is_timed {
            code.sta(timer);
        }
        if context.is_watched && !counts_first {
            code.dey().tya().label(store).sta(position);
        }
    }

    pub fn keys(&self) -> Keys {
        let context = &self.effects.context;
        let position = own(ACTIVE, context.started_channel());
        let priorities: BTreeSet<u8> = (0..self.effects.count()).map(|effect| context.rank(effect).priority).collect();
        let known = Label::new("effect_known");
        let (mut ceiling, mut is_playing) = (Code::new(), Code::new());
        ceiling.lda(STARTS.y());
        is_playing.lda(STARTS.y()).cmp(position).bcc(known).lda(position).cmp(ENDS.y()).label(known);
        Keys {
            ranges: self.rows.positions.clone(),
            ceiling: (priorities.len() == self.effects.count()).then_some(ceiling),
            is_playing,
        }
    }

    pub fn turns(&self, effect: usize, channel: usize) -> Vec<Turn> {
        let bytes = match (self.has_dictionary, self.waveform) {
            (true, _) => 1,
            (false, Waveform::Table) => 3,
            (false, _) => 2,
        };
        let turn = |position: u8, timer: u8, bytes: usize| {
            let timer = (self.rows.form == Form::Timed).then_some((TIMER + channel, timer));
            Turn { state: [(ACTIVE + channel, position)].into_iter().chain(timer).collect(), bytes }
        };
        let of_row = |position: u8| match self.rows.at(position) {
            Row::End if self.effects.context.stops_ahead => vec![turn(0, 0, bytes)],
            Row::End => vec![turn(position, 0, bytes)],
            Row::Sound { frames, .. } => {
                let waits = (1..frames).map(|_| turn(position - 1, ONE_FRAME, 0));
                [turn(position, 0, bytes)].into_iter().chain(waits).collect()
            }
        };
        self.rows.positions[effect].clone().rev().flat_map(of_row).collect()
    }
}
