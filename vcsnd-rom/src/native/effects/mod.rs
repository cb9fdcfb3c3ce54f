//! Short scripts that always play the same, as tables of frames. A channel's whole state is one byte.

mod pages;
mod player;
mod promise;
mod recording;
mod reel;
mod timer;

use crate::engine::{Context, ScriptEngine};
use pages::Arrangement;
use player::{Design, Player, Waveform};
use promise::Promise;
use recording::{Recording, record_all};
use reel::Reel;
use std::rc::Rc;
use timer::Timer;

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    let Some(recordings) = record_all(context).map(Rc::<[Recording]>::from) else {
        return Vec::new();
    };
    let Some(reel) = Reel::new(&recordings, context.is_watched, true).map(Rc::new) else {
        return Vec::new();
    };
    let set = Set {
        context,
        recordings,
        reel,
    };
    match Promise::for_set(context, &set.recordings) {
        Some(promise) => Vec::from_iter(set.smallest_that_keeps(promise)),
        None => set
            .designs()
            .map(|design| set.engine(design, None))
            .collect(),
    }
}

/// Whether only [`layouts`] may serve these sounds, since other engines may be smaller but take more RAM or time.
pub(super) fn is_bound_by_promise(context: &Context<'_>) -> bool {
    record_all(context).is_some_and(|recordings| Promise::for_set(context, &recordings).is_some())
}

struct Set<'c, 'a> {
    context: &'c Context<'a>,
    recordings: Rc<[Recording]>,
    reel: Rc<Reel>,
}

impl<'a> Set<'_, 'a> {
    fn designs(&self) -> impl Iterator<Item = Design> {
        let heard = self
            .reel
            .slots
            .iter()
            .flatten()
            .filter(|registers| registers.audv > 0);
        let mut waveforms = heard.map(|registers| registers.audc);
        let first = waveforms.next().unwrap_or(0);
        let sources = match waveforms.all(|audc| audc == first) {
            true => vec![Waveform::Always(first)],
            false => vec![Waveform::Shifted, Waveform::Table],
        };
        let shapes = [(false, false), (false, true), (true, false), (true, true)];
        sources.into_iter().flat_map(move |waveform| {
            shapes.map(|(shares_rows, is_unrolled)| Design {
                waveform,
                shares_rows,
                is_unrolled,
                chains_starts: false,
            })
        })
    }

    /// Where no layout is both small and fast enough, this is the smallest whose channels have their own code,
    /// and a page boundary costs it a cycle on each.
    fn smallest_that_keeps(&self, promise: Promise) -> Option<ScriptEngine<'a>> {
        let unshared = Reel::new(&self.recordings, false, false).map(Rc::new)?;
        let chained = Set {
            context: self.context,
            recordings: self.recordings.clone(),
            reel: unshared,
        };
        let mut engines = Vec::new();
        for design in self.designs().filter(|design| design.is_unrolled) {
            for pages in [None, Some(promise)] {
                engines.push(self.engine(design, pages));
                if !design.shares_rows {
                    engines.push(chained.engine(
                        Design {
                            chains_starts: true,
                            ..design
                        },
                        pages,
                    ));
                }
            }
        }
        engines.retain(|engine| promise.is_small_enough(engine));
        engines.sort_by_cached_key(|engine| promise.size(engine));
        engines
            .iter()
            .find(|engine| promise.is_fast_enough(engine))
            .or(engines.first())
            .cloned()
    }

    /// With a promise, the tables keep clear of page boundaries.
    fn engine(&self, design: Design, promise: Option<Promise>) -> ScriptEngine<'a> {
        let player = Player {
            context: self.context,
            reel: &self.reel,
            design,
        };
        let (start, update, tables) = (player.start(), player.update(), player.tables());
        let Arrangement { before, after } = match promise {
            Some(promise) => Arrangement::within_pages(
                &tables,
                promise.entry_points_size + start.size() + update.size(),
            ),
            None => Arrangement::after_the_code(&tables),
        };
        let (recordings, reel) = (self.recordings.clone(), self.reel.clone());
        let timer = Timer {
            recordings,
            reel,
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
