//! Short scripts that always play the same, as tables of frames.
//!
//! Up to 255 frames in all make one `reel`, and a channel's whole state is then a byte. More than that become `strips`.

mod loan;
mod pages;
mod player;
mod promise;
mod recording;
mod reel;
mod search;
mod set;
mod strips;
mod tables;
mod timer;

use crate::engine::{Context, ScriptEngine};
use pages::Order;
use promise::Promise;
use recording::{Recording, record_all};
use reel::Winding;
use set::Set;
use std::rc::Rc;

/// The layouts worth considering, or none if these sounds do not suit this engine.
pub fn layouts<'a>(context: &Context<'a>) -> Vec<ScriptEngine<'a>> {
    let Some(recordings) = record_all(context).map(Rc::<[Recording]>::from) else {
        return Vec::new();
    };
    if let Some(promise) = Promise::for_set(context, &recordings) {
        return Vec::from_iter(search::smallest_that_keeps(promise, context, &recordings));
    }
    match Set::new(context, &recordings, Winding::Shared) {
        Some(set) => set.designs().into_iter().map(|design| set.engine(design, Order::CodeFirst)).collect(),
        None => Vec::from_iter(strips::engine(context, recordings)),
    }
}

/// Whether only [`layouts`] may serve these sounds, since other engines may be smaller but take more RAM or time.
pub(super) fn is_bound_by_promise(context: &Context<'_>) -> bool {
    record_all(context).is_some_and(|recordings| Promise::for_set(context, &recordings).is_some())
}
