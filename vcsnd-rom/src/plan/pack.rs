//! Shares units out among banks.
//!
//! Sounds in one bank share a player and data, so sizes do not add up. Weights only propose a split; whether a bank
//! fits is always asked of the back end.

use super::choose::Chooser;
use super::overflow::Overflow;
use crate::runtime::Contents;
use std::collections::HashMap;
use vcsnd_core::ir::{Bank, Module, Unit};
use vcsnd_core::{Backend, bytecode};

/// No layout packs this much weight into one bank.
const MAX_BANK_WEIGHT: usize = 32 << 10;

/// With more banks to come, one that is this close to full is left as it is.
const NEARLY_FULL: usize = 512;

/// Units go by their positions in the program's list.
struct Packer<'a> {
    chooser: &'a Chooser<'a>,
    backend: Backend,
    units: &'a [Unit],
    weights: Vec<usize>,
    pins: Vec<Option<Bank>>,
    tried: HashMap<(Bank, Vec<usize>), Result<(), Overflow>>,
}

/// The size of its bytecode, which every layout's size roughly follows.
fn weight(module: &Module, unit: &Unit) -> usize {
    match module[unit.sounds[0]].song() {
        Some(song) => bytecode::song::lay_out(song).bytes.len(),
        None => bytecode::encode_unit(module, unit).bytes.len(),
    }
}

/// The contents of each bank that gets any.
pub(super) fn pack(chooser: &Chooser<'_>, units: &[Unit], backend: Backend) -> Result<Vec<Contents>, Overflow> {
    let module = chooser.module;
    let mut packer = Packer {
        chooser,
        backend,
        units,
        weights: units.iter().map(|unit| weight(module, unit).clamp(1, MAX_BANK_WEIGHT)).collect(),
        pins: units.iter().map(|unit| Some(unit.pin(module)?.value)).collect(),
        tried: HashMap::new(),
    };
    let banks = chooser.host.banks();
    let mut loose: Vec<usize> = (0..units.len()).filter(|unit| packer.pins[*unit].is_none()).collect();
    let mut packed = Vec::new();
    for (position, bank) in banks.iter().enumerate() {
        let share = match banks[position + 1..] {
            _ if loose.is_empty() => Vec::new(),
            [] => loose.clone(),
            [last] => packer.share(*bank, &loose, Some(last)),
            _ => packer.share(*bank, &loose, None),
        };
        packer.fits(*bank, &share)?;
        loose.retain(|unit| !share.contains(unit));
        let contents = packer.contents(*bank, &share);
        if !contents.sounds().is_empty() {
            packed.push(contents);
        } else if let Some(unit) = loose.first().filter(|_| position + 2 < banks.len()) {
            // What an empty bank cannot take, no later one can.
            packer.fits(*bank, &[*unit])?;
        }
    }
    Ok(packed)
}

impl Packer<'_> {
    fn pinned(&self, bank: Bank) -> Vec<usize> {
        (0..self.units.len()).filter(|unit| self.pins[*unit] == Some(bank)).collect()
    }

    fn contents(&self, bank: Bank, loose: &[usize]) -> Contents {
        let members = self.pinned(bank).into_iter().chain(loose.iter().copied());
        Contents::new(self.chooser.module, bank, members.map(|unit| self.units[unit].clone()).collect::<Vec<_>>())
    }

    fn weight(&self, units: &[usize]) -> usize {
        units.iter().map(|unit| self.weights[*unit]).sum()
    }

    /// Whether `bank` holds `loose` beside what is pinned there.
    fn fits(&mut self, bank: Bank, loose: &[usize]) -> Result<(), Overflow> {
        let contents = self.contents(bank, loose);
        let site = self.chooser.site(&contents);
        let answer = self.tried.entry((bank, loose.to_vec())).or_insert_with(|| {
            if contents.sounds().is_empty() {
                return Ok(());
            }
            match self.chooser.least(&contents, self.backend) {
                Some((size, _)) if size <= site.capacity => Ok(()),
                least => Err(Overflow::rom(&contents, least.map(|(size, _)| size), site)),
            }
        });
        answer.clone()
    }

    /// The part of `loose` for `bank`. If the rest must go in one `last` bank, the search starts from an even split
    /// and ends at the first that works. Otherwise `bank` is filled.
    fn share(&mut self, bank: Bank, loose: &[usize], last: Option<Bank>) -> Vec<usize> {
        let total = self.weight(loose);
        let (mut low, mut high) = (0, total.min(MAX_BANK_WEIGHT));
        let even = |last| (total + self.weight(&self.pinned(last))).saturating_sub(self.weight(&self.pinned(bank))) / 2;
        let mut target = last.map_or(high, even).min(high);
        let mut fullest = Vec::new();
        loop {
            let share = self.heaviest_within(loose, target);
            if self.fits(bank, &share).is_ok() {
                let rest: Vec<usize> = loose.iter().copied().filter(|unit| !share.contains(unit)).collect();
                (fullest, low) = (share, target + 1);
                if last
                    .map_or(!fullest.is_empty() && high - target < NEARLY_FULL, |last| self.fits(last, &rest).is_ok())
                {
                    return fullest;
                }
            } else if let Some(lighter) = self.weight(&share).checked_sub(1) {
                high = lighter;
            } else {
                return fullest;
            }
            if low > high {
                return fullest;
            }
            target = low.midpoint(high);
        }
    }

    /// The subset of `units` whose weight comes closest to `target` from below, preferring early units.
    fn heaviest_within(&self, units: &[usize], target: usize) -> Vec<usize> {
        let mut completed_by: Vec<Option<usize>> = vec![None; target + 1];
        for unit in units {
            let weight = self.weights[*unit];
            for sum in (weight..=target).rev() {
                if completed_by[sum].is_none() && (sum == weight || completed_by[sum - weight].is_some()) {
                    completed_by[sum] = Some(*unit);
                }
            }
        }
        let mut sum = completed_by.iter().rposition(Option::is_some).unwrap_or(0);
        let mut subset = Vec::new();
        while let Some(unit) = completed_by[sum] {
            subset.insert(0, unit);
            sum -= self.weights[unit];
        }
        subset
    }
}
