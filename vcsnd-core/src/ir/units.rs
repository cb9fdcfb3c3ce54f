//! Sounds that must share a bank.

use super::{Bank, BlockId, BlockKind, Instr, Module, SoundKind, Stated, TableId};
use crate::SoundId;

/// A song, or scripts with all that they reach through `GO`, `CALL` and `LKUP`, or both halves of a jingle.
/// Each list is in source order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unit {
    pub sounds: Vec<SoundId>,
    pub blocks: Vec<BlockId>,
    pub tables: Vec<TableId>,
}

impl Unit {
    /// The bank that the source gives some part, which holds for all. The checker proves that the parts agree.
    pub fn pin(&self, module: &Module) -> Option<Stated<Bank>> {
        let sound = self.sounds.iter().find_map(|sound| module[*sound].bank);
        let block = self.blocks.iter().find_map(|block| module[*block].bank);
        sound.or(block).or(self.tables.iter().find_map(|table| module[*table].bank))
    }
}

/// A union-find structure over blocks and tables: each holds its parent, and the root of a set holds itself.
struct Sets(Vec<usize>);

impl Sets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}

impl Module {
    /// The program's units, in the order of their first sounds. What no script names is in none of them.
    pub fn units(&self) -> Vec<Unit> {
        let table_member = |table: usize| self.blocks.len() + table;
        let mut sets = Sets((0..table_member(self.tables.len())).collect());
        let mut is_used: Vec<bool> =
            self.blocks.iter().map(|block| matches!(block.kind, BlockKind::Script(_))).collect();
        let mut pending: Vec<usize> = (0..self.blocks.len()).filter(|block| is_used[*block]).collect();
        while let Some(block) = pending.pop() {
            for pc in self.blocks[block].pcs() {
                let other = match self[pc].instr {
                    Instr::Go(target) => self[target].block.0,
                    Instr::Call(routine, _) => routine.0,
                    Instr::Lkup(_, table, _) => table_member(table.0),
                    _ => continue,
                };
                let root = sets.root(other);
                sets.0[root] = sets.root(block);
                if is_used.get(other) == Some(&false) {
                    is_used[other] = true;
                    pending.push(other);
                }
            }
        }

        for sound in &self.sounds {
            let other = sound.partner.map(|partner| &self[partner].kind);
            if let (SoundKind::Script(block), Some(SoundKind::Script(other))) = (&sound.kind, other) {
                let root = sets.root(other.0);
                sets.0[root] = sets.root(block.0);
            }
        }

        let mut units: Vec<Unit> = Vec::new();
        let mut unit_of_root = vec![None; sets.0.len()];
        for sound in self.sound_ids() {
            let unit = match self[sound].kind {
                SoundKind::Script(block) => *unit_of_root[sets.root(block.0)].get_or_insert(units.len()),
                SoundKind::Song(_) => units.len(),
            };
            units.resize_with(units.len().max(unit + 1), Unit::default);
            units[unit].sounds.push(sound);
        }
        for member in 0..sets.0.len() {
            match (unit_of_root[sets.root(member)], member.checked_sub(self.blocks.len())) {
                (Some(unit), None) => units[unit].blocks.push(BlockId(member)),
                (Some(unit), Some(table)) => units[unit].tables.push(TableId(table)),
                (None, _) => {}
            }
        }
        units
    }
}
