//! Plays and measures a program, for both forms of the report.

mod dynamics;
mod line_costs;
mod notes;
mod outline;
mod replay;
mod song_bytes;
mod sound;

pub use line_costs::LineCost;
pub use notes::{Kind, Note};
pub use outline::{Line, Outline, Place};
pub use sound::{Measures, SoundStudy};

use std::collections::BTreeMap;
use vcsnd_core::{Diagnostics, Program, SoundId, Span};
use vcsnd_rom::{Costs, Driver, Share};

/// `vcsnd_play` takes a sound's number in one byte.
const MAX_SOUNDS: usize = 256;

pub struct Study<'a> {
    pub program: &'a Program,
    pub outline: Outline<'a>,
    /// `None` if the sounds fit no driver.
    pub costs: Option<Costs>,
    /// The missed budgets, or why there are no costs.
    pub problems: Diagnostics,
    pub sounds: Vec<SoundStudy<'a>>,
    /// The bytes that serve several sounds, with the most first.
    pub shared: Vec<Share>,
    pub line_costs: BTreeMap<Place, LineCost>,
}

impl<'a> Study<'a> {
    pub fn new(program: &'a Program) -> Result<Study<'a>, Diagnostics> {
        let (driver, problems) = match Driver::survey(program) {
            Ok(driver) => {
                let misses = driver.check_budgets().err().unwrap_or_default();
                (Some(driver), misses)
            }
            Err(errors) if program.sounds().count() > MAX_SOUNDS => return Err(errors),
            Err(errors) => (None, errors),
        };
        let mut sounds: Vec<_> = program.sounds().map(|(id, _)| SoundStudy::new(program, id)).collect();
        let shared = driver.as_ref().map(|driver| measure(driver, &mut sounds)).unwrap_or_default();
        let costs = driver.map(|driver| driver.costs().clone());
        let outline = Outline::new(program);
        let line_costs = costs.as_ref().map(|costs| line_costs::all(program.module(), &outline, costs, &sounds));
        Ok(Study { program, outline, costs, problems, sounds, shared, line_costs: line_costs.unwrap_or_default() })
    }

    /// The bytes that `sound` uses together with others.
    pub fn shared_bytes(&self, sound: SoundId) -> usize {
        self.shared.iter().filter(|share| share.sounds.contains(&sound)).map(|share| share.bytes).sum()
    }

    /// Whether a problem points into the source of `sound`.
    pub fn is_blamed(&self, sound: SoundId) -> bool {
        let spans = self.problems.iter().flat_map(|problem| {
            let related = problem.related.iter().map(|(span, _)| *span);
            problem.span.into_iter().chain(related)
        });
        let budget = self.program.module().budget_span;
        spans.filter(|span| Some(*span) != budget).any(|span| self.sound_at(span) == Some(sound))
    }

    /// The sound that `span` belongs to or, in a shared routine, the slowest one whose worst frame runs there.
    fn sound_at(&self, span: Span) -> Option<SoundId> {
        let runners = self.sounds.iter().rev().filter_map(|sound| {
            let costs = &sound.measures.as_ref()?.costs;
            let mut steps = costs.frame.as_ref()?.steps.iter();
            steps.any(|(step, _)| self.program.module()[step.at].span == span).then_some((sound.id, costs.worst_frame))
        });
        self.outline.owner(span).or_else(|| Some(runners.max_by_key(|(_, cycles)| *cycles)?.0))
    }
}

/// Gives each sound its measures, and returns the bytes that belong to no one sound.
fn measure(driver: &Driver<'_>, sounds: &mut [SoundStudy<'_>]) -> Vec<Share> {
    let profiles: Vec<_> = sounds.iter().map(|sound| driver.examine(sound.id, sound.frames.len())).collect();
    let (own, mut shared): (Vec<_>, Vec<_>) =
        driver.shares(&profiles).into_iter().partition(|share| share.sounds.len() == 1);
    for (sound, profile) in sounds.iter_mut().zip(profiles) {
        let own = own.iter().find(|share| share.sounds == [sound.id]);
        sound.measures = Some(Measures {
            costs: driver.costs().sounds[sound.id.index()].clone(),
            cycles: profile.cycles,
            bytes: own.map_or(0, |own| own.bytes),
            is_estimate: own.is_some_and(|own| own.unread > 0),
            dynamics: dynamics::cost(driver.program(), sound.sound),
        });
    }
    shared.sort_by_key(|share| std::cmp::Reverse(share.bytes));
    shared
}
