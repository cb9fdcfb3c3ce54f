//! Plays a script with each input and `{EXPR}` held at one value, far beyond the states that could be stored.
//!
//! Only counters that carry into each other make a fault happen late, and between two carries the faster ones always
//! do the same. So variables are ranked in the order in which they turn up, and a stretch that touches only the first
//! few is played once and leapt over from then on. Four chained counters take a thousand steps, not four billion.

use super::{Case, Choice, Fault, Finding};
use crate::check::effort::{Effort, Exhausted};
use crate::check::graph::{Arg, BackJump, Graph, Liveness, NodeId, Pause, Reads, Unknown, Var, Vars};
use crate::check::interner::Interner;
use std::collections::BTreeMap;

/// The effort of each round. A round ranks the variables afresh, since a script's opening sets them in any order.
const ROUNDS: [usize; 4] = [20_000, 100_000, 500_000, 2_500_000];

/// Gives the value at which an unknown is held.
type Hold<'a> = &'a dyn Fn(Unknown) -> u8;

pub enum Ending {
    /// The script stops, or repeats with every frame ending.
    Safe,
    Faulty(Finding),
    Undecided,
}

impl From<Exhausted> for Ending {
    fn from(_: Exhausted) -> Ending {
        Ending::Undecided
    }
}

pub fn replay(graph: &Graph<'_>, hold: Hold<'_>, effort: &mut Effort) -> Ending {
    let Ok(live) = Liveness::of(graph, Reads::Control, Vars::ALL, Vars::NONE, effort) else {
        return Ending::Undecided;
    };
    let mut player = Player {
        graph,
        is_needed: live.is_needed,
        hold,
        held: BTreeMap::new(),
        node: 0,
        values: [0; Var::COUNT],
        frame: 0,
    };
    for limit in ROUNDS {
        let ending = effort.within(limit, |effort| Round::play(&mut player, effort));
        if !matches!(ending, Ending::Undecided) {
            return ending;
        }
    }
    Ending::Undecided
}

struct Player<'a> {
    graph: &'a Graph<'a>,
    /// For each node, whether it has a bearing on a test or an index.
    is_needed: Vec<bool>,
    hold: Hold<'a>,
    /// The unknowns that have been read.
    held: BTreeMap<Unknown, u8>,
    node: NodeId,
    values: [u8; Var::COUNT],
    frame: u64,
}

impl Player<'_> {
    /// The variables that the next step reads or writes.
    fn touches(&self) -> Vars {
        let node = self.graph.node(self.node);
        match self.is_needed[self.node as usize] {
            true => (node.reads() | node.written()) & !Vars::UNKNOWNS,
            false => Vars::NONE,
        }
    }

    fn read(&mut self, arg: Arg) -> u8 {
        match (self.graph.unknown(arg), arg) {
            (Some((unknown, _)), _) => *self.held.entry(unknown).or_insert((self.hold)(unknown)),
            (None, Arg::Var(var)) => self.values[usize::from(var.0)],
            (None, Arg::Known(value)) => value,
            (None, Arg::Unknown(_)) => unreachable!("the graph lists every unknown"),
        }
    }

    fn step(&mut self) -> Result<BackJump, Ending> {
        let node = self.graph.node(self.node);
        let mut way = 0;
        if self.is_needed[self.node as usize] {
            let (index, right) = (self.read(node.args[0]), self.read(node.args[1]));
            let result = node.result(index, right).ok_or_else(|| self.fails(Fault::Index { at: node.pc, index }))?;
            match node.writes {
                Some(var) => self.values[usize::from(var.0)] = result,
                None if node.branches() => way = usize::from(result),
                None => {}
            }
        }
        let edge = self.graph.edges_of(node).get(way).ok_or(Ending::Safe)?;
        self.node = edge.to.ok_or(Ending::Safe)?;
        self.wait(match edge.pause {
            Pause::None => 0,
            Pause::Countdown(_) => 1,
            Pause::Frames(frames) => frames.into(),
        })?;
        Ok(edge.back_jump())
    }

    fn wait(&mut self, frames: u64) -> Result<(), Ending> {
        self.frame = self.frame.checked_add(frames).ok_or(Ending::Undecided)?;
        Ok(())
    }

    fn fails(&self, fault: Fault) -> Ending {
        let choice = |(&unknown, &value)| Choice { unknown, value, frame: 0 };
        let case = Some(Case { frame: self.frame, choices: self.held.iter().rev().map(choice).collect() });
        Ending::Faulty(Finding { fault, case })
    }
}

/// What a stretch of play comes to.
#[derive(Clone, Copy, Debug)]
struct Leap {
    /// One of [`Round::states`].
    to: u32,
    frames: u64,
    outermost: BackJump,
}

struct Round<'a, 'g> {
    player: &'a mut Player<'g>,
    effort: &'a mut Effort,
    ranked: Vec<Var>,
    /// For each level from 0, that many of `ranked`.
    levels: Vec<Vars>,
    /// A node, and the values of the variables of one level.
    states: Interner,
    /// For each state, once it is known.
    leaps: Vec<Option<Leap>>,
}

impl<'a, 'g> Round<'a, 'g> {
    fn play(player: &'a mut Player<'g>, effort: &'a mut Effort) -> Ending {
        let mut round = Round {
            player,
            effort,
            ranked: Vec::new(),
            levels: vec![Vars::NONE],
            states: Interner::default(),
            leaps: Vec::new(),
        };
        loop {
            if let Err(ending) = round.leap(round.ranked.len()) {
                return ending;
            }
            let mut known = round.levels[round.ranked.len()];
            for var in round.player.touches() & !known {
                known |= Vars::only(var);
                round.ranked.push(var);
                round.levels.push(known);
            }
        }
    }

    fn stays_within(&self, level: usize) -> bool {
        self.player.touches() & !self.levels[level] == Vars::NONE
    }

    fn store(&mut self, level: usize) -> Result<u32, Exhausted> {
        self.effort.spend(4 + level)?;
        let mut key = [self.player.node; Var::COUNT + 1];
        for (word, var) in key[1..].iter_mut().zip(&self.ranked[..level]) {
            *word = self.player.values[usize::from(var.0)].into();
        }
        let (state, is_new) = self.states.intern(&key[..=level]);
        if is_new {
            self.leaps.push(None);
        }
        Ok(state)
    }

    fn restore(&mut self, state: u32) {
        let key = self.states.lists.get(state);
        self.player.node = key[0];
        for (word, var) in key[1..].iter().zip(&self.ranked) {
            self.player.values[usize::from(var.0)] = *word as u8;
        }
    }

    /// Goes on to the first node that touches a variable beyond `level`. Returns the outermost jump on the way.
    fn leap(&mut self, level: usize) -> Result<BackJump, Ending> {
        if !self.stays_within(level) {
            return Ok(BackJump::NONE);
        }
        let from = self.store(level)? as usize;
        if let Some(leap) = self.leaps[from] {
            self.player.wait(leap.frames)?;
            self.restore(leap.to);
            return Ok(leap.outermost);
        }
        let start = self.player.frame;
        let outermost = self.walk(level)?;
        self.leaps[from] = Some(Leap { to: self.store(level)?, frames: self.player.frame - start, outermost });
        Ok(outermost)
    }

    /// The same for a stretch that is new, in leaps of the level below.
    fn walk(&mut self, level: usize) -> Result<BackJump, Ending> {
        // Brent's method: a loop is noticed once the landmark is inside it and is kept for long enough.
        let mut landmark = None;
        let (mut before_landmark, mut since_landmark) = (BackJump::NONE, BackJump::NONE);
        for count in 1usize.. {
            if let Some(below) = level.checked_sub(1) {
                since_landmark = since_landmark.min(self.leap(below)?);
            }
            if !self.stays_within(level) {
                break;
            }
            since_landmark = since_landmark.min(self.player.step()?);
            let state = self.store(level)?;
            match landmark {
                Some(landmark) if landmark == (state, self.player.frame) => {
                    let at = since_landmark.at();
                    return Err(self.player.fails(Fault::EndlessLoop { at }));
                }
                Some((landmark, _)) if landmark == state => return Err(Ending::Safe),
                _ if count.is_power_of_two() => {
                    landmark = Some((state, self.player.frame));
                    before_landmark = before_landmark.min(since_landmark);
                    since_landmark = BackJump::NONE;
                }
                _ => {}
            }
        }
        Ok(before_landmark.min(since_landmark))
    }
}
