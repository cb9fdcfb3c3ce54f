//! The engines that can play one reel.

use super::pages::{Arrangement, Order};
use super::player::{Design, Player, Waveform};
use super::recording::Recording;
use super::reel::{Reel, Winding};
use super::timer::{Rest, Timer};
use crate::engine::{Context, ScriptEngine};
use std::rc::Rc;

pub(super) struct Set<'a> {
    context: Context<'a>,
    recordings: Rc<[Recording]>,
    pub reel: Reel,
}

impl<'a> Set<'a> {
    pub fn new(context: &Context<'a>, recordings: &Rc<[Recording]>, winding: Winding) -> Option<Set<'a>> {
        let reel = Reel::new(recordings, context.is_watched, winding)?;
        Some(Set { context: *context, recordings: recordings.clone(), reel })
    }

    pub fn designs(&self) -> Vec<Design<'static>> {
        let waveforms: Vec<_> = self
            .reel
            .slots
            .iter()
            .filter_map(|slot| slot.filter(|frame| frame.audv > 0).map(|frame| frame.audc))
            .collect();
        let first = waveforms.first().copied().unwrap_or(0);
        let sources = match waveforms.iter().all(|audc| *audc == first) {
            true => vec![Waveform::Always(first)],
            false => vec![Waveform::Shifted, Waveform::Table],
        };
        let mut designs = Vec::new();
        for waveform in sources {
            for &(shares_rows, is_unrolled) in &[(false, false), (false, true), (true, false), (true, true)] {
                designs.push(Design { waveform, shares_rows, is_unrolled });
            }
        }
        // A row's number has no room for an effect's start.
        designs.retain(|design| !(design.shares_rows && self.reel.is_chained));
        designs
    }

    pub fn player<'b>(&'b self, design: Design<'b>) -> Player<'b> {
        Player { context: &self.context, reel: &self.reel, design }
    }

    pub fn engine(&self, design: Design<'_>, order: Order) -> ScriptEngine<'a> {
        let player = self.player(design);
        let (mut start, update) = (player.start(), player.update());
        let Arrangement { before, after } = order.arrange(player.tables(), &mut start, &update);
        let positions = |effect| self.reel.positions(effect).collect::<Vec<_>>();
        let timer = Timer {
            recordings: self.recordings.clone(),
            positions: (0..self.recordings.len()).map(positions).collect(),
            aim: |_, _, _, _| {},
            rest: if self.context.is_watched { Rest::AtZero } else { Rest::AtLastPosition },
            frame_size: design.frame_size(),
            leave: self.context.leave,
        };
        ScriptEngine {
            layout: design.name(),
            variables: Vec::new(),
            temp_size: 0,
            reset: None,
            prelude: before,
            start,
            update,
            data: after,
            timer: Rc::new(move |watch| timer.time(watch)),
        }
    }
}
