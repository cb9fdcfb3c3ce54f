//! Shares out the lines of the source among the sounds, so that the page shows each line once.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use vcsnd_core::ir::{Module, SoundKind};
use vcsnd_core::{FileId, Program, SoundId, Span};
use vcsnd_lang::Sources;
use vcsnd_lang::index::{Index, Role, Scope};
use vcsnd_lang::parsed::Parsed;

/// Stands in for the source of a program that was linked from bytecode.
static NO_SOURCE: LazyLock<Parsed> = LazyLock::new(Parsed::default);

/// A line of a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub line: usize,
}

#[derive(Debug)]
pub struct Line<'a> {
    pub place: Place,
    pub code: &'a str,
    /// What follows the line's last token.
    pub comment: &'a str,
    /// `None` if several sounds use it, or none does.
    pub owner: Option<SoundId>,
    /// The first line of the definition that it is part of, or else its own.
    item: Place,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.code.is_empty() && self.comment.trim().is_empty()
    }
}

pub struct Outline<'a> {
    pub sources: &'a Sources,
    pub index: &'a Index,
    /// Every line of every file, in order.
    pub lines: Vec<Line<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(program: &'a Program) -> Outline<'a> {
        let Parsed { sources, index } = program.origin().downcast().unwrap_or(&*NO_SOURCE);
        let lines = sources.files().flat_map(|file| lines_of(file, sources, index)).collect();
        let mut outline = Outline { sources, index, lines };
        outline.group_lines();
        outline.find_owners(program.module());
        outline
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        self.sources.line(span).map(|(line, _)| Place { file: span.file, line })
    }

    pub fn owner(&self, span: Span) -> Option<SoundId> {
        self.lines[self.position(span)?].owner
    }

    /// The place in `lines` at which `span` starts.
    fn position(&self, span: Span) -> Option<usize> {
        self.lines.binary_search_by_key(&self.place(span)?, |line| line.place).ok()
    }

    /// Makes one item of each outermost definition and the comments directly above it.
    fn group_lines(&mut self) {
        for definition in self.index.definitions.iter().filter(|definition| definition.scope == Scope::GLOBAL) {
            let extent = definition.extent;
            let Some((first, last)) = self.position(extent).zip(self.position(extent.after())) else { continue };
            let is_comment =
                |line: &&Line<'_>| line.place.file == extent.file && line.code.is_empty() && !line.is_blank();
            let comments = self.lines[..first].iter().rev().take_while(is_comment).count();
            let lines = &mut self.lines[first - comments..=last];
            let item = lines[0].item;
            lines.iter_mut().for_each(|line| line.item = item);
        }
    }

    fn find_owners(&mut self, module: &Module) {
        let item = |span| Some(self.lines[self.position(span)?].item);
        let mut users = BTreeMap::new();
        for (span, user) in uses(module) {
            item(span).into_iter().for_each(|item| note_user(&mut users, item, Some(user)));
        }
        // Instruments, patterns and constants go with the code that names them.
        let direct = users.clone();
        for token in &self.index.tokens {
            if let Role::Uses(id) = token.role
                && let Some(user) = item(token.span).and_then(|item| direct.get(&item))
                && let Some(used) = item(self.index[id].span).filter(|used| !direct.contains_key(used))
            {
                note_user(&mut users, used, *user);
            }
        }
        // The rest of a file goes with its only sound.
        let mut residents = BTreeMap::new();
        for (number, sound) in module.startable().iter().enumerate() {
            note_user(&mut residents, sound.span.file, Some(SoundId(number)));
        }
        for line in &mut self.lines {
            line.owner = users.get(&line.item).or(residents.get(&line.place.file)).copied().flatten();
        }
    }
}

/// Keeps the one user of `key`, or `None` once there are two.
fn note_user<K: Ord>(users: &mut BTreeMap<K, Option<SoundId>>, key: K, user: Option<SoundId>) {
    users.entry(key).or_insert(user).take_if(|known| Some(*known) != user);
}

/// The places that the program's code and notes come from, each with a sound that it serves.
fn uses(module: &Module) -> Vec<(Span, SoundId)> {
    let mut uses = Vec::new();
    for unit in module.units() {
        let sounds: Vec<SoundId> = unit.sounds.into_iter().filter(|sound| !module.is_second_half(*sound)).collect();
        for &sound in &sounds {
            let spans: Vec<Span> = match &module[sound].kind {
                SoundKind::Script(block) => module[*block].pcs().map(|pc| module[pc].span).collect(),
                SoundKind::Song(song) => song.tracks.iter().flat_map(|track| &track.spans).copied().collect(),
            };
            uses.extend(spans.into_iter().chain([module[sound].span]).map(|span| (span, sound)));
        }
        // Where several sounds are linked, what lies outside their own blocks is left to the names that they use.
        if let [sound] = sounds[..] {
            let blocks = unit.blocks.iter().map(|block| module[*block].span);
            let tables = unit.tables.iter().map(|table| module[*table].span);
            uses.extend(blocks.chain(tables).map(|span| (span, sound)));
        }
    }
    uses
}

fn lines_of<'a>(file: FileId, sources: &'a Sources, index: &'a Index) -> impl Iterator<Item = Line<'a>> {
    let mut token_ends = index.tokens_of(file).iter().map(|token| token.span.end).peekable();
    (1..).zip(sources.lines(file)).map(move |(line, span)| {
        let last_end = std::iter::from_fn(|| token_ends.next_if(|end| *end <= span.end)).last();
        let (code, comment) =
            sources.slice(span).split_at(last_end.map_or(0, |end| end.saturating_sub(span.start)) as usize);
        let place = Place { file, line };
        Line { place, code, comment, owner: None, item: place }
    })
}
