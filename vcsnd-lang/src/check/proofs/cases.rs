//! Looks for the case of a fault that is in doubt, by trying only a few values of each input and `{EXPR}`.

use super::explore::explore_exactly;
use super::replay::{Ending, replay};
use super::{EXACT_EFFORT, Finding};
use crate::check::byte_set::ByteSet;
use crate::check::effort::Effort;
use crate::check::graph::{Action, Arg, Graph, Unknown};
use std::collections::BTreeMap;

/// The most replays of one script.
const MAX_REPLAYS: usize = 4;

/// Returns nothing if no fault turns up.
pub fn with_unknowns(graph: &Graph<'_>, effort: &mut Effort) -> Vec<Finding> {
    let samples = samples(graph);
    let most = samples.values().map(Vec::len).max().unwrap_or(0);
    for turn in 0..most.min(MAX_REPLAYS) {
        let hold = |unknown| samples[&unknown][turn % samples[&unknown].len()];
        if let Ending::Faulty(finding) = replay(graph, &hold, effort) {
            return vec![finding];
        }
    }
    // This reaches fewer frames than a replay, but lets the inputs change.
    let domain = |unknown, _| samples[&unknown].iter().copied().collect();
    let limit = effort.spare(EXACT_EFFORT);
    effort.within(limit, |effort| explore_exactly(graph, &domain, effort).findings())
}

/// For each unknown, the ends of its range, and the values between them that it is compared with.
fn samples(graph: &Graph<'_>) -> BTreeMap<Unknown, Vec<u8>> {
    let ends = |&(unknown, range): &(Unknown, ByteSet)| {
        let mut ends: Vec<_> = range.greatest().into_iter().chain(range.least()).collect();
        ends.dedup();
        (unknown, ends)
    };
    let mut samples: BTreeMap<Unknown, Vec<u8>> = graph.unknowns.iter().map(ends).collect();
    for node in &graph.nodes {
        if let (Action::Test(_), [left, Arg::Known(value)]) = (node.action, node.args)
            && let Some((unknown, range)) = graph.unknown(left)
            && !(range & ByteSet::only(value)).is_empty()
            && let Some(values) = samples.get_mut(&unknown)
            && !values.contains(&value)
        {
            values.push(value);
        }
    }
    samples
}
