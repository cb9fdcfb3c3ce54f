//! Writes out patterns and repeats as a [`Score`].

mod align;
mod bars;
mod directions;
mod fit;

use super::report::{Origin, Report};
use super::score::{Line, Onset, Part, ROW, Score, Time, Volume};
use crate::resolve::music::library::Library;
use crate::resolve::music::piece::{Action, FULL_VOLUME, LEGATO, Length, MAX_ROWS, Node, NodeKind, Piece, Pitch};
use bars::Bars;
use directions::{Choice, Instruments, OpenRamp};
use vcsnd_core::ir::Stated;
use vcsnd_core::{Channel, Diagnostic, Span};

/// Patterns and groups within one another.
const MAX_DEPTH: usize = 100;
/// What one `^` adds to the volume.
const ACCENT: u8 = 4;
/// Of a grace note that states none.
const GRACE_LENGTH: Length = Length::Fraction(1, 32);

/// What items hand on to those after them. A pattern or a group works on a copy.
#[derive(Clone, Copy)]
struct Context {
    choice: Choice,
    /// In semitones.
    shift: i32,
    step: Stated<Length>,
    /// The step with which a pattern starts.
    first_step: Stated<Length>,
    meter: Stated<Length>,
    volume: Volume,
    /// A ramp that began in this very group or pattern, and has not ended.
    open_ramp: Option<OpenRamp>,
    accent: u8,
    articulation: u8,
    /// The item of the channel that leads here.
    site: Option<Span>,
    depth: usize,
}

struct Expander<'e, 'p, 'r> {
    piece: &'p Piece,
    library: &'p Library,
    report: &'e mut Report<'r>,
    instruments: &'e mut Instruments,
    is_leader: bool,
    part: Part<'p>,
    bars: Bars,
    /// Whether `part` is the one that the song starts with.
    is_opening: bool,
    /// The time before the song's first bar.
    pickup: Time,
    /// The patterns that are being written out.
    playing: Vec<usize>,
}

/// `None` if [`Time`] cannot hold it.
fn exact_time(length: Length, piece: &Piece) -> Option<Time> {
    let (parts, per) = match length {
        Length::Rows(rows) => (Time::from(rows) * ROW, 1),
        Length::Fraction(count, per) => (4 * Time::from(piece.beat) * Time::from(count) * ROW, per.into()),
    };
    parts.is_multiple_of(per).then_some(parts / per)
}

/// The same, but a length that it cannot hold is reported.
fn time(length: Stated<Length>, piece: &Piece, report: &mut Report<'_>) -> Option<Time> {
    exact_time(length.value, piece).or_else(|| {
        let error = Diagnostic::error(length.span, "a whole note cannot be divided like this");
        report.stop(error.help("fit the notes into the length that they share, as in `[C5 D5 E5]/4`"))
    })
}

impl<'p> Expander<'_, 'p, '_> {
    fn time(&mut self, length: Stated<Length>) -> Option<Time> {
        time(length, self.piece, self.report)
    }

    fn part(&mut self, blocks: &'p [Stated<Vec<Node>>], context: &mut Context) -> Option<Part<'p>> {
        for block in blocks {
            self.start_bars();
            self.part.span = Some(block.span);
            self.nodes(&block.value, context)?;
        }
        self.refuse_open_ramp(context)?;
        self.place_graces()?;
        Some(std::mem::take(&mut self.part))
    }

    fn nodes(&mut self, nodes: &'p [Node], context: &mut Context) -> Option<()> {
        for node in nodes {
            for _ in 0..node.times {
                self.report.spend(1)?;
                self.node(node, context)?;
            }
            self.end_ramp_over_item(context);
        }
        Some(())
    }

    /// The nodes of a group or a pattern, with which all that they state ends.
    fn enclosed(&mut self, nodes: &'p [Node], mut context: Context) -> Option<()> {
        self.nodes(nodes, &mut context)?;
        self.refuse_open_ramp(&context)
    }

    fn node(&mut self, node: &'p Node, context: &mut Context) -> Option<()> {
        let span = node.span;
        let inner = Context {
            shift: context.shift + node.shift,
            accent: context.accent.saturating_add(node.accents.saturating_mul(ACCENT)).min(FULL_VOLUME),
            open_ramp: None,
            site: context.site.or(Some(span)),
            depth: context.depth + 1,
            ..*context
        };
        match &node.kind {
            NodeKind::Pattern(_) | NodeKind::Group(_) if inner.depth > MAX_DEPTH => {
                let message = format!("patterns and groups nest deeper than the limit of {MAX_DEPTH}");
                self.report.stop(Diagnostic::error(span, message))
            }
            NodeKind::Action(action) => self.action(*action, node, inner),
            NodeKind::Group(nodes) => self.fitted(node.length, |this| this.enclosed(nodes, inner)),
            NodeKind::Pattern(number) => self.fitted(node.length, |this| this.pattern(*number, span, inner)),
            NodeKind::Grace(notes) => {
                let step = Stated { value: GRACE_LENGTH, span };
                let context = Context { step, first_step: step, site: context.site, ..inner };
                self.grace(|this| this.enclosed(std::slice::from_ref(notes), context))
            }
            NodeKind::Bar => self.bar_line(span, context.meter),
            NodeKind::Direction(direction) => self.direction(direction, span, context),
            NodeKind::Damaged => {
                self.report.fail();
                None
            }
        }
    }

    fn pattern(&mut self, number: usize, span: Span, context: Context) -> Option<()> {
        let pattern = &self.library.patterns[number];
        if self.playing.contains(&number) {
            let message = format!("the pattern `{}` plays itself", pattern.name);
            let help = "`*4` repeats a pattern, and `loop { }` repeats the channels for ever";
            return self.report.stop(Diagnostic::error(span, message).help(help));
        }
        self.playing.push(number);
        let outer_bars = self.start_bars();
        self.enclosed(&pattern.nodes, Context { step: context.first_step, ..context })?;
        self.bars = outer_bars;
        self.playing.pop().map(drop)
    }

    fn action(&mut self, mut action: Action, node: &Node, context: Context) -> Option<()> {
        let shift = 100 * context.shift;
        if let Some(Pitch::Named(cents)) = action.pitch_mut() {
            *cents += shift;
        }
        let length = self.time(node.length.unwrap_or(context.step))?;
        let origin = Origin { span: node.span, site: context.site.unwrap_or(node.span), shift };
        if !matches!(action, Action::Tie) {
            let instrument = if action.pitch().is_some() { self.instrument(context.choice, node.span)? } else { None };
            let Context { volume, accent, articulation, .. } = context;
            let at = self.part.length;
            let onset = Onset { at, length, action, instrument, volume, accent, articulation, is_grace: false, origin };
            for cue in self.part.cues.iter_mut().rev().take_while(|cue| cue.at == at && cue.onset.is_none()) {
                cue.onset = Some(self.part.onsets.len());
            }
            self.part.onsets.push(onset);
        }
        self.move_to(self.part.length + length, origin.site)
    }

    fn move_to(&mut self, time: Time, span: Span) -> Option<()> {
        self.part.length = time;
        if time > Time::from(MAX_ROWS) * ROW {
            let message = format!("the channel passes the limit of {MAX_ROWS} rows here");
            let help = "use `loop { }` for music that repeats for ever";
            return self.report.stop(Diagnostic::error(span, message).help(help));
        }
        Some(())
    }
}

/// `None` if an error was reported.
pub fn score<'p>(piece: &'p Piece, library: &'p Library, report: &mut Report<'_>) -> Option<Score<'p>> {
    let has_blocks = |section: &[Vec<_>; 2]| !section[0].is_empty();
    let has_channel_0 = has_blocks(&piece.intro) || piece.looped.as_ref().is_some_and(|it| has_blocks(&it.value));
    let leader = usize::from(!has_channel_0);
    let stated_pickup = piece.pickup.map_or(Some(0), |pickup| time(pickup, piece, report))?;
    let mut pickup = stated_pickup;
    let mut instruments = Instruments::default();
    let [first, second] = Channel::BOTH.map(Channel::index).map(|channel| {
        let mut expander = Expander {
            piece,
            library,
            report,
            instruments: &mut instruments,
            is_leader: channel == leader,
            part: Part::default(),
            bars: Bars::default(),
            is_opening: true,
            pickup: stated_pickup,
            playing: Vec::new(),
        };
        let context = &mut Context {
            choice: Choice::default(),
            shift: 0,
            step: piece.step,
            first_step: piece.step,
            meter: piece.meter,
            volume: Volume::Level(FULL_VOLUME),
            open_ramp: None,
            accent: 0,
            articulation: LEGATO,
            site: None,
            depth: 0,
        };
        let intro = expander.part(&piece.intro[channel], context)?;
        expander.is_opening = piece.intro.iter().all(Vec::is_empty);
        let looped = match &piece.looped {
            Some(looped) => Some(expander.part(&looped.value[channel], context)?),
            None => None,
        };
        if channel == leader {
            pickup = expander.pickup;
        }
        Some(Line { intro, looped })
    });
    let mut lines = [first?, second?];
    report.is_sound().then_some(())?;
    align::align(piece, &mut lines, report)?;
    let bar = exact_time(piece.meter.value, piece).unwrap_or(4 * Time::from(piece.beat) * ROW);
    Some(Score { lines, leader, instruments: instruments.list, bar, pickup })
}
