//! Finds the runs of bars that come again, and writes each once as a pattern.

use super::page::Page;
use std::collections::BTreeMap;

/// The lengths of the runs that are looked for, in bars.
const LENGTHS: [usize; 7] = [16, 8, 6, 4, 3, 2, 1];
/// A run of fewer words than this is no shorter for having a name.
const FEWEST_WORDS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    Bar(String),
    Pattern(usize),
}

/// The lines of a channel: those that play once, and those that loop.
pub(crate) type Sections = [Vec<String>; 2];

#[derive(Default)]
pub(crate) struct Patterns {
    definitions: Vec<(String, Vec<String>)>,
}

impl Patterns {
    /// Replaces repeated bars with patterns, which are named after `stem` in the order of their first use.
    pub fn fold(&mut self, stem: &str, sections: Sections) -> Sections {
        let mut sections = sections.map(|bars| bars.into_iter().map(Line::Bar).collect::<Vec<_>>());
        let mut runs = Vec::new();
        for length in LENGTHS {
            replace_runs(&mut sections, length, &mut runs);
        }
        let mut names: BTreeMap<usize, String> = BTreeMap::new();
        sections.map(|lines| {
            let same = lines.chunk_by(|one, other| one == other && matches!(one, Line::Pattern(_)));
            let texts = same.map(|same| match &same[0] {
                Line::Bar(text) => text.clone(),
                Line::Pattern(run) => {
                    let next = format!("{stem}_{}", names.len() + 1);
                    let name = names.entry(*run).or_insert_with(|| {
                        self.definitions.push((next.clone(), runs[*run].clone()));
                        next
                    });
                    if same.len() > 1 { format!("{name}*{}", same.len()) } else { name.clone() }
                }
            });
            texts.collect()
        })
    }

    /// Writes the patterns, and then each channel that has any lines.
    pub fn write(&self, page: &mut Page, channels: &[Sections; 2]) {
        let block = |page: &mut Page, head: &str, lines: &[String]| {
            // Names of patterns share a line, and a bar has its own.
            let groups = lines.chunk_by(|one, other| !one.contains(' ') && !other.contains(' '));
            let words = groups.map(|group| group.iter().flat_map(|line| line.split(' ')).map(str::to_owned).collect());
            page.block(head, &words.collect::<Vec<_>>());
        };
        page.gap();
        for (name, bars) in &self.definitions {
            block(page, &format!("pattern {name}"), bars);
        }
        for section in [0, 1].into_iter().filter(|section| channels.iter().any(|it| !it[*section].is_empty())) {
            page.gap();
            if section == 1 {
                page.open("loop");
            }
            for (number, channel) in channels.iter().enumerate().filter(|(_, channel)| !channel[section].is_empty()) {
                block(page, &format!("channel {number}"), &channel[section]);
            }
            if section == 1 {
                page.close();
            }
        }
    }
}

/// From the start on, gives a pattern to each run of `length` bars that comes again, and adds its bars to `runs`.
fn replace_runs(sections: &mut [Vec<Line>; 2], length: usize, runs: &mut Vec<Vec<String>>) {
    let bars = |lines: &[Line]| -> Option<Vec<String>> {
        lines.iter().map(|line| if let Line::Bar(text) = line { Some(text.clone()) } else { None }).collect()
    };
    let mut places: BTreeMap<&[Line], Vec<(usize, usize)>> = BTreeMap::new();
    for (section, lines) in sections.iter().enumerate() {
        for (at, run) in lines.windows(length).enumerate() {
            places.entry(run).or_default().push((section, at));
        }
    }
    // A run that is a shorter one over again is left to that.
    let is_simple = |run: &[Line]| !(1..=length / 2).any(|period| run[period..] == run[..length - period]);
    let mut repeated: Vec<_> = places.into_iter().filter(|(run, places)| places.len() > 1 && is_simple(run)).collect();
    repeated.sort_by_key(|(_, places)| places[0]);

    let mut replacements = sections.each_ref().map(|lines| lines.iter().cloned().map(Some).collect::<Vec<_>>());
    for (run, places) in repeated {
        let Some(run) = bars(run).filter(|run| run.join(" ").split(' ').count() >= FEWEST_WORDS) else { continue };
        let mut free: Vec<(usize, usize)> = Vec::new();
        for (section, at) in places {
            let is_bars = replacements[section][at..at + length].iter().all(|line| matches!(line, Some(Line::Bar(_))));
            if is_bars && free.last().is_none_or(|last| last.0 != section || last.1 + length <= at) {
                free.push((section, at));
            }
        }
        if free.len() > 1 {
            for (section, at) in free {
                replacements[section][at..at + length].fill(None);
                replacements[section][at] = Some(Line::Pattern(runs.len()));
            }
            runs.push(run);
        }
    }
    *sections = replacements.map(|lines| lines.into_iter().flatten().collect());
}
