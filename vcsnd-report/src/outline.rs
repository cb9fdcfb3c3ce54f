//! Shares out the lines of the source among the sounds, so that the page shows each line once.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use vcsnd_core::ir::{Module, SoundKind};
use vcsnd_core::{FileId, SoundId, Span};
use vcsnd_lang::Sources;
use vcsnd_lang::lex::{self, Kind, Token};

/// A line of a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub line: usize,
}

impl Place {
    pub fn of(span: Span, sources: &Sources) -> Place {
        let line = sources.line(span).map_or(1, |(line, _)| line);
        Place { file: span.file, line }
    }
}

pub struct Line<'a> {
    pub place: Place,
    pub code: &'a str,
    /// What follows the line's last token.
    pub comment: &'a str,
    /// `None` if several sounds use it, or none does.
    pub owner: Option<SoundId>,
    /// The first line of the block that it is part of, or else its own.
    pub item: Place,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.code.is_empty() && self.comment.trim().is_empty()
    }
}

/// Every line of every file, in order.
pub fn lines<'a>(module: &Module, sources: &'a Sources) -> Vec<Line<'a>> {
    let mut lines: Vec<Line<'a>> = sources.files().flat_map(|file| lines_of(file, sources)).collect();
    let mut users: BTreeMap<Place, Option<SoundId>> = BTreeMap::new();
    for (span, user) in uses(module) {
        if let Ok(found) = lines.binary_search_by_key(&Place::of(span, sources), |line| line.place) {
            note_user(&mut users, lines[found].item, user);
        }
    }
    // Instruments, constants and comments leave no trace in a program. They go with a file's only sound.
    let mut residents = BTreeMap::new();
    for sound in module.sound_ids() {
        note_user(&mut residents, module[sound].span.file, sound);
    }
    for line in &mut lines {
        let owner = users.get(&line.item).or(residents.get(&line.place.file));
        line.owner = owner.copied().flatten();
    }
    lines
}

/// Keeps the one user of `key`, or `None` once there are two.
fn note_user<K: Ord>(users: &mut BTreeMap<K, Option<SoundId>>, key: K, user: SoundId) {
    users.entry(key).or_insert(Some(user)).take_if(|known| *known != user);
}

/// The places that the program's code and notes come from, each with the one sound that it serves.
fn uses(module: &Module) -> Vec<(Span, SoundId)> {
    let mut uses = Vec::new();
    for unit in module.units() {
        for sound in &unit.sounds {
            let spans: Vec<Span> = match &module[*sound].kind {
                SoundKind::Script(block) => module[*block].pcs().map(|pc| module[pc].span).collect(),
                SoundKind::Song(song) => song.tracks.iter().flat_map(|track| track.spans.clone()).collect(),
            };
            uses.extend(spans.into_iter().chain([module[*sound].span]).map(|span| (span, *sound)));
        }
        // Where several sounds are linked, what lies outside their own blocks stays with nobody.
        if let [sound] = unit.sounds[..] {
            let blocks = unit.blocks.iter().map(|block| module[*block].span);
            let tables = unit.tables.iter().map(|table| module[*table].span);
            uses.extend(blocks.chain(tables).map(|span| (span, sound)));
        }
    }
    uses
}

fn lines_of(file: FileId, sources: &Sources) -> Vec<Line<'_>> {
    let tokens: Vec<Token<'_>> = lex::tokens(sources, file).collect();
    let mut token_ends = tokens.iter().map(|token| token.span.bytes().end).peekable();
    let mut lines = Vec::new();
    for (line, span) in (1..).zip(sources.lines(file).take(sources.text(file).lines().count())) {
        let (start, text) = (span.bytes().start, sources.slice(span));
        let ends = std::iter::from_fn(|| token_ends.next_if(|end| *end <= start + text.len()));
        let (code, comment) = text.split_at(ends.last().map_or(0, |end| end - start));
        let place = Place { file, line };
        lines.push(Line { place, code, comment, owner: None, item: place });
    }

    for block in blocks(&tokens, |token| Place::of(token.span, sources).line) {
        let above = lines[..block.start() - 1].iter().rev();
        let comments = above.take_while(|line| line.code.is_empty() && !line.is_blank()).count();
        let block = &mut lines[block.start() - 1 - comments..*block.end()];
        let item = block[0].item;
        block.iter_mut().for_each(|line| line.item = item);
    }
    lines
}

/// The lines of each outermost pair of braces, with its heading. A `bank` only groups others, and is not one.
fn blocks(tokens: &[Token<'_>], line_of: impl Fn(&Token<'_>) -> usize) -> Vec<RangeInclusive<usize>> {
    let (mut blocks, mut first, mut depth) = (Vec::new(), 0, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        match (token.kind, &tokens[..index]) {
            (Kind::Punct('{'), [.., keyword, _]) if depth == 0 && keyword.is_keyword("bank") => {}
            (Kind::Punct('{'), [.., heading]) => {
                if depth == 0 {
                    first = line_of(heading);
                }
                depth += 1;
            }
            (Kind::Punct('}'), _) if depth > 0 => {
                depth -= 1;
                blocks.extend((depth == 0).then(|| first..=line_of(token)));
            }
            _ => {}
        }
    }
    blocks
}
