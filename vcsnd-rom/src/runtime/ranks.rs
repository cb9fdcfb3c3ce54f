//! What the runtime knows about the script on a channel: its priority, whether it holds the song, whether it is half
//! of a jingle, and which sound it is.
//!
//! One byte for each channel tells all that: the key. Scripts of a higher [`Rank`] have higher keys, so each question
//! is a comparison with a constant. Where the engine's own state will do as a key, that takes no RAM. Otherwise the
//! runtime stores a tag.

use super::{Engines, Runtime, TAG};
use crate::asm::{Code, Label, Ram, imm};
use crate::engine::{ACTIVE, Keys, OWNER, Rank, own};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use vcsnd_core::ir::{Module, Sound};
use vcsnd_core::{Call, SoundId};

/// By sound number. Background sounds, if there are any, have priority 0 to themselves.
pub(super) fn ranks(module: &Module, is_game: bool, has_songs: bool) -> Vec<Rank> {
    let stated = |sound: &Sound| if is_game || module.settings.jukebox_priorities { sound.priority } else { 0 };
    let others = BTreeSet::from_iter(module.sounds.iter().filter(|sound| !sound.background).map(stated));
    let has_backgrounds = module.sounds.iter().any(|sound| sound.background);
    let rank = |sound: &Sound| Rank {
        priority: match (has_backgrounds, sound.background) {
            (false, _) => stated(sound),
            (true, false) => others.range(..=stated(sound)).count() as u8,
            (true, true) => 0,
        },
        holds_song: sound.holds_song && has_songs,
        is_jingle: sound.partner.is_some(),
    };
    module.sounds.iter().map(rank).collect()
}

/// Keys for engines that have none.
#[derive(Clone)]
pub(super) struct Tags {
    /// By sound number. A song's is no script's.
    pub of_sound: Vec<u8>,
    /// The bits of a tag that tell nothing about the script, and are free to hold its bank.
    pub free_bits: u8,
    /// If the tags of each priority differ only in some low bits, those bits.
    pub within_priority: Option<u8>,
}

impl Tags {
    /// Returns `None` if there are too few values beside `free_bits`.
    pub fn new(runtime: &Runtime<'_>, free_bits: u8) -> Option<Tags> {
        let module = runtime.module();
        let step = usize::from(free_bits) + 1;
        // Both halves of a jingle count as the sound that the game started.
        let started = |sound: SoundId| module[sound].partner.map_or(sound, |partner| partner.min(sound));
        let kind = |sound: SoundId| (runtime.ranks[sound.0], runtime.tells_scripts_apart().then(|| started(sound)));
        let kinds: Vec<_> = BTreeSet::from_iter(runtime.scripts.iter().copied().map(kind)).into_iter().collect();
        let priorities: Vec<_> = kinds.chunk_by(|a, b| a.0.priority == b.0.priority).collect();

        let width = priorities.iter().map(|kinds| kinds.len()).max().unwrap_or(1).next_power_of_two();
        let is_aligned = priorities.len() * width * step <= 256;
        let mut tags = BTreeMap::new();
        for (number, kinds) in priorities.iter().enumerate() {
            let first = if is_aligned { number * width } else { tags.len() };
            for (tag, kind) in (first..).zip(*kinds) {
                tags.insert(kind, u8::try_from(tag * step).ok()?);
            }
        }
        let spare = (0..=u8::MAX).step_by(step).find(|spare| tags.values().all(|tag| tag != spare));
        let tag = |sound: SoundId| match runtime.scripts.contains(&sound) {
            _ if runtime.tags_are_numbers(free_bits) => Some(sound.0 as u8),
            true => Some(tags[&kind(sound)]),
            false => spare.or((!runtime.tells_scripts_apart()).then_some(0)),
        };
        let of_sound = module.sound_ids().map(tag).collect::<Option<_>>()?;
        Some(Tags { of_sound, free_bits, within_priority: is_aligned.then(|| (width * step - 1) as u8) })
    }
}

/// The keys of one bank's entry points.
pub(super) struct Ranking<'a> {
    /// A byte for each slot. Unless this is [`ACTIVE`], it means nothing while that is 0.
    pub byte: Ram,
    pub source: Source<'a>,
    /// Each script's keys, from the lowest.
    scripts: Vec<(Rank, RangeInclusive<u8>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// All scripts are alike to the runtime.
    Nothing,
    Engine(&'a Keys),
    Tags(&'a Tags),
}

impl Runtime<'_> {
    fn script_ranks(&self) -> impl Iterator<Item = Rank> {
        self.scripts.iter().map(|script| self.ranks[script.0])
    }

    fn has_ranks(&self) -> bool {
        self.script_ranks().min() != self.script_ranks().max()
    }

    pub(super) fn has_priorities(&self) -> bool {
        self.script_ranks().min().map(|rank| rank.priority) != self.script_ranks().max().map(|rank| rank.priority)
    }

    pub(super) fn has_jingles(&self) -> bool {
        self.script_ranks().any(|rank| rank.is_jingle)
    }

    pub(super) fn can_hold_song(&self) -> bool {
        self.script_ranks().any(|rank| rank.holds_song)
    }

    pub(super) fn tells_scripts_apart(&self) -> bool {
        self.has(Call::IsPlaying) && self.scripts.len() > 1
    }

    pub(super) fn needs_keys(&self) -> bool {
        self.has_ranks() || self.tells_scripts_apart()
    }

    /// Tags that need no order need no table either.
    pub(super) fn tags_are_numbers(&self, free_bits: u8) -> bool {
        !self.has_ranks() && free_bits == 0
    }

    pub(super) fn key_source<'b>(&'b self, engines: Engines<'b>) -> Source<'b> {
        match (&self.tags, engines.scripts.and_then(|engine| engine.keys.as_ref())) {
            (None, _) => Source::Nothing,
            (Some(_), Some(keys)) if !self.is_banked => Source::Engine(keys),
            (Some(tags), _) => Source::Tags(tags),
        }
    }

    pub(super) fn ranking<'b>(&'b self, engines: Engines<'b>) -> Ranking<'b> {
        let source = self.key_source(engines);
        let (byte, ranges) = match source {
            Source::Nothing => (ACTIVE, vec![1..=u8::MAX; self.scripts.len()]),
            Source::Engine(keys) => (ACTIVE, keys.ranges.clone()),
            Source::Tags(Tags { of_sound, free_bits, .. }) => {
                let ranges = self.scripts.iter().map(|script| of_sound[script.0]..=of_sound[script.0] | free_bits);
                (if self.stops_ahead { OWNER } else { TAG }, ranges.collect())
            }
        };
        let mut scripts: Vec<_> = self.script_ranks().zip(ranges).collect();
        scripts.sort_by_key(|(_, keys)| *keys.start());
        Ranking { byte, source, scripts }
    }
}

impl Ranking<'_> {
    /// The highest key of each priority, and of those below it.
    pub fn ceilings(&self) -> BTreeMap<u8, u8> {
        let priorities = self.scripts.chunk_by(|a, b| a.0.priority == b.0.priority);
        priorities.filter_map(|all| Some((all[0].0.priority, all.iter().map(|(_, keys)| *keys.end()).max()?))).collect()
    }

    /// Sets the carry if a script of a rank that `is_wanted` plays in `slot`, and clears it if not.
    /// Changes A, and defines `known`.
    pub fn emit_test(&self, code: &mut Code, slot: Option<usize>, is_wanted: fn(Rank) -> bool, known: Label) {
        let runs: Vec<_> = self.scripts.chunk_by(|a, b| is_wanted(a.0) == is_wanted(b.0)).collect();
        if self.byte != ACTIVE || runs.len() == 1 {
            code.lda(own(ACTIVE, slot)).cmp(imm(1));
            if runs.len() == 1 {
                return;
            }
            code.bcc(known).note("idle");
        }
        let key = own(self.byte, slot);
        let wanted: Vec<_> = runs.iter().enumerate().filter(|(_, run)| is_wanted(run[0].0)).collect();
        for (count, &(number, run)) in wanted.iter().enumerate() {
            let lowest = *run[0].1.start();
            let highest = run.iter().map(|(_, keys)| *keys.end()).max().unwrap_or(lowest);
            if count > 0 {
                code.bcs(known);
            }
            if number + 1 == runs.len() {
                code.lda(key).cmp(imm(lowest));
            } else if lowest == 0 {
                code.lda(imm(highest)).cmp(key);
            } else {
                code.lda(key).clc().adc(imm(u8::MAX - highest)).adc(imm(highest - lowest + 1));
                code.note(format!("sets the carry from {lowest} to {highest}"));
            }
        }
        code.label(known);
    }
}
