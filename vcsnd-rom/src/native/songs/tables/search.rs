//! Runs the search for phrases, which takes most of a song's compile time, once for each song.
//!
//! Songs are searched together only if they have much in common, and each result is kept. So neither another layout
//! nor another way to share songs among banks starts the search again.

use super::super::notes::{NoteId, Notes};
use super::super::phrases::{self, Goal, Phrase, Size};
use super::fit::{Fit, PAGE_CODE, SET_CODE, WORD_BYTES, stored_phrases};
use super::{MOST_BYTES, Turn};
use crate::engine::SongSteps;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

/// What it costs to end a phrase on a note of one tick. Past the limit most notes are that brief, and there is no
/// sense in avoiding them.
const HURRY_PENALTY: usize = 4;
const MOST_HURRY_PENALTIES: usize = 160;
/// An order list beside which two jumps still fit.
const SAFE_ENTRIES: usize = MOST_BYTES - 6;
/// Phrases of up to this many notes can often be cut again to fit one page.
const NEARLY_A_PAGE: usize = MOST_BYTES + MOST_BYTES / 4;
/// Two songs are searched together if one in this many of the smaller one's runs of four notes is in both.
const RELATED_SHARE: usize = 5;

/// How long to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// For a layout that is unlikely to be chosen for its size.
    Brief,
    /// Many more moves would save only a fraction of a percent.
    Full,
}

impl Effort {
    fn moves_per_song(self) -> usize {
        match self {
            Effort::Brief => 500,
            Effort::Full => 12_000,
        }
    }
}

/// All that a search depends on. Notes are numbered as they first occur, so that equal problems look equal.
#[derive(PartialEq, Eq, Hash)]
struct Problem {
    turn: Turn,
    parts: usize,
    sections: Vec<Vec<NoteId>>,
    /// For each number, whether [`Turn::Later`] has no tick to spare in that note.
    is_brief: Vec<bool>,
}

/// The lengths of each section's phrases, or `None` if there is far too much music.
type Solution = Option<Vec<Vec<usize>>>;

/// The searches that have been made.
#[derive(Default)]
pub struct Searches {
    solved: RefCell<HashMap<Problem, (Effort, Solution)>>,
    pub steps: Rc<SongSteps>,
}

/// The intro and the refrain of these `parts` of each of `songs`.
pub fn sections<'a>(notes: &'a Notes, songs: &[usize], parts: Range<usize>) -> Vec<&'a [NoteId]> {
    songs.iter().flat_map(|song| &notes.melodies[*song].parts[parts.clone()]).flat_map(|part| part.sections()).collect()
}

/// Groups the songs that could share many phrases.
fn related_songs(notes: &Notes, parts: Range<usize>) -> Vec<Vec<usize>> {
    let mut groups: Vec<(Vec<usize>, HashSet<&[NoteId; 4]>)> = Vec::new();
    for song in 0..notes.melodies.len() {
        let runs: HashSet<_> =
            sections(notes, &[song], parts.clone()).into_iter().flat_map(<[_]>::array_windows).collect();
        let is_related =
            |known: &HashSet<_>| RELATED_SHARE * runs.intersection(known).count() > runs.len().min(known.len());
        match groups.iter_mut().find(|(_, known)| is_related(known)) {
            Some((songs, known)) => {
                songs.push(song);
                known.extend(runs);
            }
            None => groups.push((vec![song], runs)),
        }
    }
    groups.into_iter().map(|(songs, _)| songs).collect()
}

impl Searches {
    /// Cuts these `parts` of every song into phrases. Returns `None` if they are far too long.
    pub(super) fn fit<'a>(&self, notes: &'a Notes, parts: Range<usize>, turn: Turn, effort: Effort) -> Option<Fit<'a>> {
        let groups = related_songs(notes, parts.clone());
        let apart = self.fit_groups(notes, &groups, parts.clone(), turn, effort)?;
        // The fastest players lose time on a second page. Songs that pass the first by a little may fit it once they
        // are cut together, with shorter phrases.
        let stored = || stored_phrases(&apart.plays).iter().map(|phrase| phrase.len()).sum::<usize>();
        let is_for_speed = turn == Turn::Later && parts.len() == 1;
        if is_for_speed && groups.len() > 1 && apart.pages().count() == 2 && stored() <= NEARLY_A_PAGE {
            let all = [Vec::from_iter(0..notes.melodies.len())];
            let together = self.fit_groups(notes, &all, parts, turn, effort).filter(|fit| fit.pages().count() == 1);
            return together.or(Some(apart));
        }
        Some(apart)
    }

    /// Searches each of these groups of songs by itself.
    fn fit_groups<'a>(
        &self,
        notes: &'a Notes,
        groups: &[Vec<usize>],
        parts: Range<usize>,
        turn: Turn,
        effort: Effort,
    ) -> Option<Fit<'a>> {
        let per_song = 2 * parts.len();
        let mut phrases = vec![Vec::new(); per_song * notes.melodies.len()];
        for songs in groups {
            let sections = sections(notes, songs, parts.clone());
            let lengths = self.solve(Problem::new(notes, &sections, parts.len(), turn), effort)?;
            let places = songs.iter().flat_map(|song| song * per_song..(song + 1) * per_song);
            for ((place, mut rest), lengths) in places.zip(sections).zip(lengths) {
                phrases[place] = lengths.into_iter().filter_map(|length| rest.split_off(..length)).collect();
            }
        }
        Some(Fit::new(&phrases, parts, turn))
    }

    fn solve(&self, problem: Problem, effort: Effort) -> Solution {
        let mut solved = self.solved.borrow_mut();
        if let Some((_, solution)) = solved.get(&problem).filter(|(spent, _)| *spent >= effort) {
            return solution.clone();
        }
        let lengths = |phrases: &Vec<Phrase<'_>>| phrases.iter().map(|phrase| phrase.len()).collect();
        let solution: Solution =
            problem.search(effort, &self.steps).map(|sections| sections.iter().map(lengths).collect());
        solved.insert(problem, (effort, solution.clone()));
        solution
    }
}

impl Problem {
    fn new(notes: &Notes, sections: &[&[NoteId]], parts: usize, turn: Turn) -> Problem {
        let (mut numbers, mut is_brief) = (vec![None; notes.distinct.len()], Vec::new());
        let mut renumber = |note: &NoteId| {
            *numbers[*note as usize].get_or_insert_with(|| {
                is_brief.push(turn == Turn::Later && notes.note(*note).length == 1);
                is_brief.len() as NoteId - 1
            })
        };
        let sections = sections.iter().map(|section| section.iter().map(&mut renumber).collect()).collect();
        Problem { turn, parts, sections, is_brief }
    }

    fn price(&self, size: Size) -> usize {
        let of_turning = match self.turn {
            Turn::Later => {
                size.last_notes * WORD_BYTES + (size.brief_endings * HURRY_PENALTY).min(MOST_HURRY_PENALTIES)
            }
            _ => 0,
        };
        size.entries + size.notes + of_turning
    }

    fn cut<'a>(
        &self,
        texts: &[&'a [NoteId]],
        cost: impl Fn(Size) -> usize,
        most_moves: usize,
        steps: &SongSteps,
    ) -> Option<Vec<Vec<Phrase<'a>>>> {
        let cost = &|size| {
            steps.moves.update(|moves| moves + 1);
            cost(size)
        };
        phrases::cut(texts, &Goal { cost, is_brief: &|note| self.is_brief[note as usize], most_moves })
    }

    fn search(&self, effort: Effort, steps: &SongSteps) -> Option<Vec<Vec<Phrase<'_>>>> {
        let sections: Vec<&[NoteId]> = self.sections.iter().map(Vec::as_slice).collect();
        // The price of another page or set rises gradually, so that the search can feel its way back under a limit.
        let cost = |size: Size| {
            let past_page = size.notes.saturating_sub(MOST_BYTES).min(2 * PAGE_CODE);
            let past_set = (2 * size.entries.saturating_sub(SAFE_ENTRIES)).min(3 * SET_CODE);
            self.price(size) + past_page + past_set
        };
        let songs = sections.len() / (2 * self.parts);
        let whole = self.cut(&sections, cost, effort.moves_per_song() * songs, steps)?;
        let fit = Fit::new(&whole, 0..self.parts, self.turn);
        if fit.pages().count() == 1 || effort == Effort::Brief {
            return Some(whole);
        }
        let by_page = self.cut_each_page(&whole, &fit, effort.moves_per_song() / 2, steps)?;
        Some(if Fit::new(&by_page, 0..self.parts, self.turn).bytes < fit.bytes { by_page } else { whole })
    }

    /// Pages share nothing, so each does better with phrases that are chosen for it alone.
    fn cut_each_page(
        &self,
        whole: &[Vec<Phrase<'_>>],
        fit: &Fit<'_>,
        moves: usize,
        steps: &SongSteps,
    ) -> Option<Vec<Vec<Phrase<'_>>>> {
        // For each play, its section and its notes there.
        let mut places: Vec<(usize, Range<usize>)> = Vec::new();
        for (section, phrases) in whole.iter().enumerate() {
            let mut end = 0;
            for phrase in phrases {
                end += phrase.len();
                places.push((section, end - phrase.len()..end));
            }
        }
        let text = |plays: &[(usize, Range<usize>)]| {
            let ((section, first), (_, last)) = (&plays[0], &plays[plays.len() - 1]);
            (*section, &self.sections[*section][first.start..last.end])
        };
        let cost = |size: Size| self.price(size) + 2 * size.notes.saturating_sub(MOST_BYTES);
        let mut phrases = vec![Vec::new(); whole.len()];
        for page in fit.pages() {
            let (sections, texts): (Vec<_>, Vec<_>) =
                places[page].chunk_by(|play, next| play.0 == next.0).map(text).unzip();
            for (section, cut) in sections.into_iter().zip(self.cut(&texts, cost, moves, steps)?) {
                phrases[section].extend(cut);
            }
        }
        Some(phrases)
    }
}
