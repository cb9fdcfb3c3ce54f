//! Puts blocks of code in an order that keeps the busiest branches within their reach.

use crate::asm::{Code, Item, Name, Operand};
use std::collections::HashMap;

/// By a label: how much it counts if a branch to it has to go through a `jmp`.
pub type Weights = HashMap<Name, usize>;

/// For a branch that a handler takes.
const USUAL_WEIGHT: usize = 16;
/// How much a cycle counts that every frame takes.
pub const FRAME_WEIGHT: usize = 64;
/// The entry is the first block. It jumps to this one, which is free if this one comes next.
const HEAD: usize = 1;
const JMP_CYCLES: usize = 3;
const JMP_SIZE: isize = 3;

/// A block's number, and an offset in it.
type Place = (usize, usize);

struct Branch {
    /// The byte after it.
    from: Place,
    to: Place,
    weight: usize,
}

/// All that matters to the order.
struct Blocks {
    sizes: Vec<usize>,
    branches: Vec<Branch>,
}

impl Blocks {
    fn new(blocks: &[Code], weights: &Weights) -> Blocks {
        let labels: Vec<_> = blocks.iter().map(Code::offsets).collect();
        let mut branches = Vec::new();
        for (number, block) in blocks.iter().enumerate() {
            let mut end = 0;
            for item in &block.items {
                end += item.size();
                if let Item::Instruction { mnemonic, operand: Operand::Rom(target), .. } = item
                    && mnemonic.opposite().is_some()
                    && let Some(home) = labels.iter().position(|offsets| offsets.contains_key(&target.name))
                    && home != number
                {
                    let weight = weights.get(&target.name).copied().unwrap_or(USUAL_WEIGHT);
                    let (from, to) = ((number, end), (home, labels[home][&target.name]));
                    branches.push(Branch { from, to, weight });
                }
            }
        }
        let sizes: Vec<_> = blocks.iter().map(Code::size).collect();
        Blocks { sizes, branches }
    }

    /// The weight of the branches that are out of reach, or any figure from `limit` up once it is that much.
    fn cost(&self, order: &[usize], limit: usize) -> usize {
        let (mut starts, mut end) = (vec![0; order.len()], 0);
        for &block in order {
            starts[block] = end;
            end += self.sizes[block];
        }
        let address = |(block, offset): Place| starts[block] + offset;
        // A branch that grows can push others out of reach.
        let mut grown = Vec::new();
        let mut cost = JMP_CYCLES * FRAME_WEIGHT * usize::from(order[1] != HEAD);
        loop {
            let before = grown.len();
            for branch in &self.branches {
                let (from, to) = (address(branch.from), address(branch.to));
                let growth = |at| grown.iter().filter(|end| **end <= at).count() as isize;
                let distance = to as isize - from as isize + JMP_SIZE * (growth(to) - growth(from));
                if i8::try_from(distance).is_err() && !grown.contains(&from) {
                    grown.push(from);
                    cost += branch.weight;
                    if cost >= limit {
                        return cost;
                    }
                }
            }
            if grown.len() == before {
                return cost;
            }
        }
    }

    /// Moves a block or swaps two, for as long as that helps.
    fn improve(&self, mut order: Vec<usize>) -> (usize, Vec<usize>) {
        let count = order.len();
        let mut least = self.cost(&order, usize::MAX);
        let changes: [fn(&mut [usize]); 3] =
            [|run| run.rotate_left(1), |run| run.rotate_right(1), |run| run.swap(0, run.len() - 1)];
        let mut before = usize::MAX;
        while 0 < least && least < before {
            before = least;
            for start in 1..count {
                for end in start + 2..=count {
                    for change in &changes {
                        let mut tried = order.clone();
                        change(&mut tried[start..end]);
                        let cost = self.cost(&tried, least);
                        if cost < least {
                            (order, least) = (tried, cost);
                        }
                    }
                }
            }
        }
        (least, order)
    }

    /// Starts from the head at the top, and if that leaves much to gain, from the head in the middle.
    fn best_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.sizes.len()).collect();
        let at_top = self.improve(order.clone());
        if at_top.0 <= JMP_CYCLES * FRAME_WEIGHT {
            return at_top.1;
        }
        // The blocks of the root's other half come last. They now lead up to the head, backwards.
        let from_head = self.branches.iter().filter(|branch| branch.from.0 == HEAD && branch.to.1 == 0);
        let other_half = from_head.map(|branch| branch.to.0).max();
        let moved = order.split_off(other_half.unwrap_or(order.len()));
        order.splice(HEAD..HEAD, moved.into_iter().rev());
        at_top.min(self.improve(order)).1
    }
}

/// The blocks are the entry, the head, and then the tree's, depth first. None may run off its end.
pub fn arrange(blocks: &[Code], weights: &Weights) -> Code {
    let order = Blocks::new(blocks, weights).best_order();
    Code { items: order.into_iter().flat_map(|number| blocks[number].items.iter().cloned()).collect() }
}
