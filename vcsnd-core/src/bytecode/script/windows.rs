//! How deep a unit's stack grows, and which of its cells are in use.

use crate::ir::{BlockId, Instr, Module, Operand, Reg, Source, Target, Unit};
use std::collections::BTreeMap;

/// Where a block's registers may lie on the stack.
#[derive(Clone, Copy)]
pub struct Window {
    /// The fewest and the most cells that calls have pushed while it runs.
    pub shallowest: usize,
    pub deepest: usize,
    /// The most calls that are pending while it runs. The last one's control word has this number, less 1.
    pub calls: usize,
    /// A bit for each depth at which a register still shows a cell of the script.
    depths: u8,
}

#[derive(Clone, Default)]
pub struct Windows {
    blocks: BTreeMap<BlockId, Window>,
    /// A bit for each cell of the script that is left out, so that those above it move down.
    dropped: u8,
    /// The script's cells that remain.
    pub cells: usize,
}

impl Window {
    const SCRIPT: Window = Window { shallowest: 0, deepest: 0, calls: 0, depths: 1 };

    fn after_call(self, arguments: usize) -> Window {
        Window {
            shallowest: self.shallowest + arguments,
            deepest: self.deepest + arguments,
            calls: self.calls + 1,
            depths: self.depths.unbounded_shl(arguments as u32),
        }
    }

    fn or(self, other: Window) -> Window {
        Window {
            shallowest: self.shallowest.min(other.shallowest),
            deepest: self.deepest.max(other.deepest),
            calls: self.calls.max(other.calls),
            depths: self.depths | other.depths,
        }
    }

    /// A bit for each cell of the script that `register` may show.
    fn shown_by(self, register: Reg) -> u8 {
        self.depths.reverse_bits() >> (Reg::COUNT - 1 - register.0)
    }
}

/// A bit for each of the script's cells that lie nearer the top than the one that `register` shows at `depth`.
fn nearer(register: Reg, depth: usize) -> u8 {
    (1 << usize::from(register.0).saturating_sub(depth)) - 1
}

fn registers(instr: &Instr) -> Vec<Reg> {
    let register = |register| Operand::Source(Source::Reg(register));
    let (target, operands) = match *instr {
        Instr::Durd(r) | Instr::Div2(r) | Instr::Dect(r) => (None, vec![register(r)]),
        Instr::Alu(_, r, operand) => (None, vec![register(r), operand]),
        Instr::Move(target, operand) => (Some(target), vec![operand]),
        Instr::Lkup(target, _, source) => (Some(target), vec![Operand::Source(source)]),
        Instr::Trunc(_, source) | Instr::Zert(source) | Instr::Ongo { index: source, .. } => {
            (None, vec![Operand::Source(source)])
        }
        Instr::Compare(left, right, _) => (None, vec![Operand::Source(left), right]),
        Instr::Call(_, ref arguments) => (None, arguments.clone()),
        _ => (None, Vec::new()),
    };
    let read = operands.iter().filter_map(|operand| match *operand {
        Operand::Source(Source::Reg(register)) => Some(register),
        _ => None,
    });
    let written = target.and_then(|target| match target {
        Target::Reg(register) => Some(register),
        _ => None,
    });
    read.chain(written).collect()
}

/// Visits callers before the routines that they call, which the checker's ban on recursion allows.
fn windows(module: &Module, unit: &Unit) -> BTreeMap<BlockId, Window> {
    let calls = |block: BlockId| {
        module[block].pcs().filter_map(|pc| match &module[pc].instr {
            Instr::Call(routine, arguments) => Some((*routine, arguments.len())),
            _ => None,
        })
    };
    let mut unseen_calls: BTreeMap<BlockId, usize> = BTreeMap::new();
    for (routine, _) in unit.blocks.iter().flat_map(|block| calls(*block)) {
        *unseen_calls.entry(routine).or_default() += 1;
    }
    let mut ready = unit.blocks.clone();
    ready.retain(|block| !unseen_calls.contains_key(block));
    let mut windows: BTreeMap<_, _> = ready.iter().map(|id| (*id, Window::SCRIPT)).collect();
    while let Some(caller) = ready.pop() {
        for (routine, arguments) in calls(caller) {
            let window = windows[&caller].after_call(arguments);
            let known = windows.entry(routine).or_insert(window);
            *known = known.or(window);
            let unseen = unseen_calls.entry(routine).or_default();
            *unseen -= 1;
            ready.extend((*unseen == 0).then_some(routine));
        }
    }
    windows
}

impl Windows {
    pub fn of(module: &Module, unit: &Unit) -> Windows {
        let blocks = windows(module, unit);
        let (mut used, mut pinned) = (0u8, 0u8);
        for (block, window) in &blocks {
            for register in module[*block].pcs().flat_map(|pc| registers(&module[pc].instr)) {
                used |= window.shown_by(register);
                // Without such a cell, the register would need another number at each depth.
                pinned |= nearer(register, window.shallowest) ^ nearer(register, window.deepest);
            }
        }
        Windows { blocks, dropped: !(used | pinned), cells: (used | pinned).count_ones() as usize }
    }

    pub fn window(&self, block: BlockId) -> Window {
        self.blocks[&block]
    }

    /// The number that the bytes give to a register of `block`.
    pub fn cell(&self, block: BlockId, register: Reg) -> i8 {
        let dropped = self.dropped & nearer(register, self.window(block).shallowest);
        (register.0 - dropped.count_ones() as u8) as i8
    }

    /// The most cells that calls push.
    pub fn depth(&self) -> usize {
        self.blocks.values().map(|window| window.deepest).max().unwrap_or(0)
    }
}
