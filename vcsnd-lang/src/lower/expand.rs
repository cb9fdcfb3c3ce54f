//! Writes out patterns and repeats, and checks bar lines.

use super::align::align;
use super::report::{Origin, Report};
use crate::music::cycle::gcd;
use crate::resolve::music::piece::{Action, Length, Library, MAX_ROWS, Node, NodeKind, Piece, Pitch, Tempo};
use vcsnd_core::ir::Stated;
use vcsnd_core::{Channel, Diagnostic, Span};

/// Patterns and groups within one another.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy)]
pub struct Step {
    /// From the start of its part.
    pub row: u32,
    pub rows: u32,
    /// Transposed, and never a tie.
    pub action: Action,
    pub instrument: Option<usize>,
    pub origin: Origin,
}

/// What one channel plays before its loop, or in it.
#[derive(Default)]
pub struct Part<'p> {
    pub steps: Vec<Step>,
    /// Each with its row.
    pub tempos: Vec<(u32, Stated<&'p Tempo>)>,
    pub rows: u32,
    /// Its last block, if it has one.
    pub span: Option<Span>,
}

pub struct Line<'p> {
    pub intro: Part<'p>,
    /// At least one row long.
    pub looped: Option<Part<'p>>,
}

pub struct Score<'p> {
    /// Both loop, or both last until the song ends.
    pub lines: [Line<'p>; 2],
}

impl<'p> Score<'p> {
    pub fn parts(&self) -> Vec<&Part<'p>> {
        let mut parts = Vec::new();
        for line in &self.lines {
            parts.push(&line.intro);
            parts.extend(&line.looped);
        }
        parts
    }
}

/// What items hand on to those after them. A pattern or a group works on a copy.
#[derive(Clone, Copy)]
struct Context {
    instrument: Option<usize>,
    shift: i32,
    step: Stated<Length>,
    meter: Stated<Length>,
    site: Option<Span>,
    depth: usize,
}

struct Expander<'e, 'p, 'r> {
    piece: &'p Piece,
    library: &'p Library,
    report: &'e mut Report<'r>,
    channel: Channel,
    part: Part<'p>,
    /// The row of the last bar line, or of the start of the pattern or block.
    bar_start: u32,
    playing: Vec<usize>,
}

pub fn rows(count: u32) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

impl<'p> Expander<'_, 'p, '_> {
    fn part(&mut self, blocks: &'p [Stated<Vec<Node>>], context: &mut Context) -> Option<Part<'p>> {
        for block in blocks {
            self.bar_start = self.part.rows;
            self.part.span = Some(block.span);
            self.nodes(&block.value, context)?;
        }
        Some(std::mem::take(&mut self.part))
    }

    fn nodes(&mut self, nodes: &'p [Node], context: &mut Context) -> Option<()> {
        for node in nodes {
            for _ in 0..node.times {
                self.report.spend(1)?;
                self.node(node, context)?;
            }
        }
        Some(())
    }

    fn node(&mut self, node: &'p Node, context: &mut Context) -> Option<()> {
        let span = node.span;
        let mut inner = Context {
            shift: context.shift + node.shift,
            site: context.site.or(Some(span)),
            depth: context.depth + 1,
            ..*context
        };
        match &node.kind {
            NodeKind::Pattern(_) | NodeKind::Group(_) if inner.depth > MAX_DEPTH => {
                let message = format!("patterns and groups nest deeper than the limit of {MAX_DEPTH}");
                return self.report.stop(Diagnostic::error(span, message));
            }
            NodeKind::Step(action, length) => self.step(*action, *length, span, inner)?,
            NodeKind::Group(nodes) => self.nodes(nodes, &mut inner)?,
            NodeKind::Pattern(number) => self.pattern(*number, span, inner)?,
            NodeKind::Instrument(number) => context.instrument = Some(*number),
            NodeKind::DefaultLength(length) => context.step = *length,
            NodeKind::Meter(meter) => context.meter = *meter,
            NodeKind::Bar => self.bar_line(span, context.meter)?,
            NodeKind::Tempo(value) if self.channel == Channel::Zero => {
                let tempo = Stated { value, span };
                self.part.tempos.push((self.part.rows, tempo));
            }
            NodeKind::Tempo(_) => self.report.push(
                Diagnostic::error(span, "a change of tempo is played in channel 1")
                    .help("put it in channel 0, from where it applies to both"),
            ),
            NodeKind::Damaged => {
                self.report.fail();
                return None;
            }
        }
        Some(())
    }

    fn pattern(&mut self, number: usize, span: Span, mut context: Context) -> Option<()> {
        let pattern = &self.library.patterns[number];
        if self.playing.contains(&number) {
            let message = format!("the pattern `{}` plays itself", pattern.name);
            let help = "`*4` repeats a pattern, and `loop { }` repeats the channels for ever";
            return self.report.stop(Diagnostic::error(span, message).help(help));
        }
        self.playing.push(number);
        let outer_bar = std::mem::replace(&mut self.bar_start, self.part.rows);
        context.step = self.piece.step;
        self.nodes(&pattern.nodes, &mut context)?;
        self.bar_start = outer_bar;
        self.playing.pop().map(drop)
    }

    fn step(&mut self, mut action: Action, length: Option<Stated<Length>>, span: Span, context: Context) -> Option<()> {
        if let Action::Note(Pitch::Named(cents))
        | Action::Slur(Pitch::Named(cents))
        | Action::Slide(Pitch::Named(cents)) = &mut action
        {
            *cents += 100 * context.shift;
        }
        let rows = self.rows(length.unwrap_or(context.step))?;
        let site = context.site.unwrap_or(span);
        if !matches!(action, Action::Tie) {
            self.part.steps.push(Step {
                row: self.part.rows,
                rows,
                action,
                instrument: context.instrument,
                origin: Origin { span, site },
            });
        }
        self.part.rows += rows;
        if self.part.rows > MAX_ROWS {
            let message = format!("the channel passes the limit of {MAX_ROWS} rows here");
            let help = "use `loop { }` for music that repeats for ever";
            return self.report.stop(Diagnostic::error(site, message).help(help));
        }
        Some(())
    }

    fn rows(&mut self, length: Stated<Length>) -> Option<u32> {
        let (count, per) = match length.value {
            Length::Rows(rows) => return Some(rows),
            Length::Fraction(count, per) => (count, per),
        };
        let beat = self.piece.beat;
        if (4 * beat * count).is_multiple_of(per) {
            return Some(4 * beat * count / per);
        }
        let finer = beat * per / gcd((4 * beat * count) as usize, per as usize) as u32;
        let message = format!("{count}/{per} of a whole note is not a whole number of rows");
        self.report.stop(
            Diagnostic::error(length.span, message)
                .note(format!("a quarter note has {}", rows(beat)))
                .help(format!("state `beat {finer} rows` in the song")),
        )
    }

    fn bar_line(&mut self, span: Span, meter: Stated<Length>) -> Option<()> {
        let bar = self.rows(meter)?;
        let found = self.part.rows - std::mem::replace(&mut self.bar_start, self.part.rows);
        let (extra, missing) = (found % bar, bar - found % bar);
        if extra > 0 {
            let message = format!("this bar line comes after {}, but a bar has {bar}", rows(found));
            let fix = match found > bar && extra < missing {
                true => format!("take out {}", rows(extra)),
                false => format!("add {}", rows(missing)),
            };
            let help = format!("{fix} before it, or state another `meter`");
            self.report.push(Diagnostic::error(span, message).help(help));
        }
        Some(())
    }
}

pub fn score<'p>(piece: &'p Piece, library: &'p Library, report: &mut Report<'_>) -> Option<Score<'p>> {
    let [first, second] = Channel::BOTH.map(|channel| {
        let mut expander =
            Expander { piece, library, report, channel, part: Part::default(), bar_start: 0, playing: Vec::new() };
        let context =
            &mut Context { instrument: None, shift: 0, step: piece.step, meter: piece.meter, site: None, depth: 0 };
        let intro = expander.part(&piece.intro[channel.index()], context)?;
        let looped = match &piece.looped {
            Some(looped) => Some(expander.part(&looped.value[channel.index()], context)?),
            None => None,
        };
        Some(Line { intro, looped })
    });
    let mut lines = [first?, second?];
    report.is_sound().then_some(())?;
    align(piece, &mut lines, report)?;
    Some(Score { lines })
}
