//! Looks for a layout that keeps the [`Promise`].

use super::loan::Loan;
use super::pages::Order;
use super::player::{Design, Waveform};
use super::promise::Promise;
use super::recording::Recording;
use super::reel::Winding;
use super::set::Set;
use crate::engine::{Context, ScriptEngine};
use std::rc::Rc;

/// If no layout is both small and fast enough, this is the smallest, and a page boundary costs it a cycle a channel.
pub(super) fn smallest_that_keeps<'a>(
    promise: Promise,
    context: &Context<'a>,
    recordings: &Rc<[Recording]>,
) -> Option<ScriptEngine<'a>> {
    let set = |&winding: &Winding| Set::new(context, recordings, winding);
    let sets: Vec<_> = [Winding::Shared, Winding::Chained].iter().filter_map(set).collect();
    let within_pages = |moves_start| Order::WithinPages { entry_points_size: promise.entry_points_size, moves_start };
    let orders = [Order::CodeFirst, within_pages(false), within_pages(true)];
    let mut engines = Vec::new();
    for set in &sets {
        for design in set.designs().into_iter().filter(|design| design.is_unrolled) {
            engines.extend(orders.map(|order| set.engine(design, order)));
        }
    }
    engines.sort_by_key(|engine| promise.size(engine));
    if let Some(kept) = engines.iter().position(|engine| promise.is_kept_by(engine)) {
        return Some(engines.swap_remove(kept));
    }
    let borrowed = sets.iter().find_map(|set| borrowing(promise, set));
    borrowed.or_else(|| engines.into_iter().next())
}

fn borrowing<'a>(promise: Promise, set: &Set<'a>) -> Option<ScriptEngine<'a>> {
    // On each channel a `CMP` and an `ADC` take the place of four shifts.
    const MORE_CODE: usize = 2;
    let design = |waveform| Design { waveform, shares_rows: false, is_unrolled: true };
    let shifting = design(Waveform::Shifted);
    let room = promise.bytes_left(&set.engine(shifting, Order::CodeFirst))?;
    let (player, slots) = (set.player(shifting), &set.reel.slots);
    let (volumes, pitches) = (player.volumes(slots), player.pitches(slots));
    let loan = Loan::find(&set.reel, &volumes, &pitches, room.checked_sub(MORE_CODE)?)?;
    let engine = set.engine(design(Waveform::Borrowed(&loan)), Order::TablesFirst);
    promise.is_kept_by(&engine).then_some(engine)
}
