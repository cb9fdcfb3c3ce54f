//! Short scripts that always play the same, as tables of frames. A channel's whole state is one byte.

mod loan;
mod pages;
mod player;
mod promise;
mod recording;
mod reel;
mod tables;
mod timer;

use crate::engine::{Context, ScriptEngine};
use loan::Loan;
use pages::{Arrangement, Order};
use player::{Design, Player, Waveform};
use promise::Promise;
use recording::{Recording, record_all};
use reel::{Reel, Winding};
use std::rc::Rc;
use timer::Timer;

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    let Some(recordings) = record_all(context).map(Rc::<[Recording]>::from) else {
        return Vec::new();
    };
    let set = |winding| {
        let reel = Rc::new(Reel::new(&recordings, context.is_watched, winding)?);
        Some(Set {
            context,
            recordings: recordings.clone(),
            reel,
        })
    };
    if let Some(promise) = Promise::for_set(context, &recordings) {
        return Vec::from_iter(smallest_that_keeps(promise, &set));
    }
    let Some(set) = set(Winding::Shared(0)) else {
        return Vec::new();
    };
    set.designs()
        .map(|design| set.engine(design, Order::CodeFirst))
        .collect()
}

/// Whether only [`layouts`] may serve these sounds, since other engines may be smaller but take more RAM or time.
pub(super) fn is_bound_by_promise(context: &Context<'_>) -> bool {
    record_all(context).is_some_and(|recordings| Promise::for_set(context, &recordings).is_some())
}

/// If no layout is both small and fast enough, this is the smallest, and a page boundary costs it a cycle a channel.
fn smallest_that_keeps<'c, 'a: 'c>(
    promise: Promise,
    set: &dyn Fn(Winding) -> Option<Set<'c, 'a>>,
) -> Option<ScriptEngine<'a>> {
    // Only frames of pure noise need more than the first, and each takes about a millisecond.
    const MOST_ORDERS: usize = 100;
    let sets: Vec<Set<'_, 'a>> = [Winding::Shared(0), Winding::Chained]
        .into_iter()
        .filter_map(set)
        .collect();
    let mut engines = Vec::new();
    for set in &sets {
        for design in set.designs().filter(|design| design.is_unrolled) {
            engines.push(set.engine(design, Order::CodeFirst));
            engines.push(set.engine(
                design,
                Order::WithinPages {
                    entry_points_size: promise.entry_points_size,
                },
            ));
        }
    }
    engines.sort_by_cached_key(|engine| promise.size(engine));
    let kept = engines
        .iter()
        .find(|engine| promise.is_kept_by(engine))
        .cloned();
    let mut other_orders = (1..MOST_ORDERS).map_while(|order| set(Winding::Shared(order)));
    kept.or_else(|| {
        sets.iter()
            .find_map(|set| set.borrowing(promise, Spares::Fewest))
    })
    .or_else(|| other_orders.find_map(|set| set.borrowing(promise, Spares::Most)))
    .or_else(|| engines.into_iter().next())
}

/// How many spare bytes to try a loan with. The most that are allowed have the best odds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spares {
    Fewest,
    Most,
}

struct Set<'c, 'a> {
    context: &'c Context<'a>,
    recordings: Rc<[Recording]>,
    reel: Rc<Reel>,
}

impl<'a> Set<'_, 'a> {
    fn designs(&self) -> impl Iterator<Item = Design<'static>> {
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
        let designs = move |waveform| {
            shapes.map(|(shares_rows, is_unrolled)| Design {
                waveform,
                shares_rows,
                is_unrolled,
            })
        };
        // A row's number has no room for an effect's start.
        sources
            .into_iter()
            .flat_map(designs)
            .filter(|design| !(design.shares_rows && self.reel.is_chained))
    }

    fn borrowing(&self, promise: Promise, spares: Spares) -> Option<ScriptEngine<'a>> {
        let design = Design {
            waveform: Waveform::Shifted,
            shares_rows: false,
            is_unrolled: true,
        };
        // Borrowing takes as much code as shifting does.
        let most = promise.bytes_left(&self.engine(design, Order::CodeFirst))?;
        let least = if spares == Spares::Most { most } else { 0 };
        let player = Player {
            context: self.context,
            reel: &self.reel,
            design,
        };
        let slots = &self.reel.slots;
        let loan = Loan::find(
            &self.reel,
            &player.volumes(slots),
            &player.pitches(slots),
            least..=most,
        )?;
        let engine = self.engine(
            Design {
                waveform: Waveform::Borrowed(&loan),
                ..design
            },
            Order::TablesFirst,
        );
        promise.is_kept_by(&engine).then_some(engine)
    }

    fn engine(&self, design: Design<'_>, order: Order) -> ScriptEngine<'a> {
        let player = Player {
            context: self.context,
            reel: &self.reel,
            design,
        };
        let (start, update) = (player.start(), player.update());
        let Arrangement { before, after } =
            order.arrange(&player.tables(), start.size() + update.size());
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
