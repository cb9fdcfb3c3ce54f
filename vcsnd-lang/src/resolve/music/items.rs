//! What a channel or a pattern holds.

use super::{Meaning, Resolver, SEMITONES};
use crate::ast::Expr;
use crate::ast::music::{self as tree, Item, ItemKind, Suffixes, TempoKind};
use crate::lex::Token;
use crate::music::Note;
use crate::parse::music::slips::{LOOP_HELP, REPEAT_HELP};
use crate::resolve::music::piece::{Action, Length, Node, NodeKind, Pitch, Tempo};
use crate::suggest::nearest;
use vcsnd_core::Diagnostic;
use vcsnd_core::ir::{Stated, Tone};

const MAX_COUNT: i64 = 65_535;
const MAX_GROOVE_ROWS: usize = 32;

impl<'a> Resolver<'_, 'a> {
    pub(super) fn nodes(&mut self, items: &[Item<'a>]) -> Vec<Node> {
        let node = |item: &Item<'a>| {
            self.node(item).unwrap_or(Node { span: item.span, kind: NodeKind::Damaged, shift: 0, times: 1 })
        };
        items.iter().map(node).collect()
    }

    fn node(&mut self, item: &Item<'a>) -> Option<Node> {
        let kind = self.kind(&item.kind);
        let none = Suffixes::default();
        let suffixes = item.suffixes.as_deref().unwrap_or(&none);
        let length = suffixes.length.as_ref().map(|length| self.length(length));
        let shift = self.number_or(&suffixes.shift, 0, SEMITONES, "a transposition");
        let times = self.number_or(&suffixes.times, 1, 1..=MAX_COUNT, "a repeat");
        let mut kind = kind?;
        match (&mut kind, length) {
            (_, None) => {}
            (NodeKind::Step(_, slot), Some(length)) => *slot = Some(length?),
            (_, Some(length)) => {
                let message = "only a note, a drum, a tie or a rest takes a length";
                let help = "`*2` repeats a pattern or a group, and `step 2` sets the usual length";
                return self.fail(Diagnostic::error(length?.span, message).help(help));
            }
        }
        let has_notes = matches!(
            kind,
            NodeKind::Pattern(_)
                | NodeKind::Group(_)
                | NodeKind::Step(
                    Action::Note(Pitch::Named(_)) | Action::Slur(Pitch::Named(_)) | Action::Slide(Pitch::Named(_)),
                    _
                )
        );
        if let Some(shift) = suffixes.shift.as_ref().filter(|_| !has_notes) {
            let message = "only a named note, a pattern or a group can be transposed";
            let help = "a tie of several rows is written `-:4`";
            return self.fail(Diagnostic::error(shift.span, message).help(help));
        }
        Some(Node { span: item.span, kind, shift: shift?, times: times? })
    }

    fn kind(&mut self, kind: &ItemKind<'a>) -> Option<NodeKind> {
        let step = |action| NodeKind::Step(action, None);
        Some(match kind {
            ItemKind::Play(pitch) => {
                let meaning = match pitch {
                    tree::Pitch::Named { name, cents: None } => self.meaning(name.text),
                    _ => None,
                };
                match meaning {
                    Some(Meaning::Instrument(number)) => NodeKind::Instrument(number),
                    Some(Meaning::Drum(number)) => step(Action::Drum(number)),
                    Some(Meaning::Pattern(number)) => NodeKind::Pattern(number),
                    Some(Meaning::Damaged) => return None,
                    None => step(Action::Note(self.pitch(pitch)?)),
                }
            }
            ItemKind::Slur(pitch) => step(Action::Slur(self.pitch(pitch)?)),
            ItemKind::Slide(pitch) => step(Action::Slide(self.pitch(pitch)?)),
            ItemKind::Tie => step(Action::Tie),
            ItemKind::Rest => step(Action::Rest),
            ItemKind::Cut => step(Action::Cut),
            ItemKind::Group(items) => NodeKind::Group(self.nodes(items)),
            ItemKind::Bar => NodeKind::Bar,
            ItemKind::Step(length) => NodeKind::DefaultLength(self.length(length)?),
            ItemKind::Meter(length) => NodeKind::Meter(self.length(length)?),
            ItemKind::Tempo(tempo) => NodeKind::Tempo(self.tempo(tempo)?),
        })
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        let mut scopes = self.scopes.iter().rev();
        scopes.find_map(|scope| Some(scope.get(name)?.value))
    }

    fn pitch(&mut self, pitch: &tree::Pitch<'a>) -> Option<Pitch> {
        match pitch {
            tree::Pitch::Named { name, cents } => {
                let Some(note) = Note::parse(name.text) else {
                    let error = self.no_note(*name);
                    return self.fail(error);
                };
                let cents = self.number_or(cents, 0, -100..=100, "a detuning in cents")?;
                Some(Pitch::Named(note.pitch() + cents))
            }
            tree::Pitch::Divider(audf) => self.number(audf, 0..=31, "AUDF").map(Pitch::Divider),
            tree::Pitch::Relative(steps) => {
                let steps = self.number(steps, -31..=31, "a change of AUDF");
                steps.map(Pitch::Relative)
            }
            tree::Pitch::Tone(audc, audf) => self.tone(audc, audf).map(Pitch::Tone),
        }
    }

    fn no_note(&self, name: Token<'a>) -> Diagnostic {
        let word = name.text;
        if self.meaning(word).is_some() {
            return Diagnostic::error(name.span, format!("`{word}` is not a note"))
                .help("only a note can follow `~` or `>`, or take cents in `( )`");
        }
        let message = format!("there is no note, instrument, drum or pattern `{word}`");
        let error = Diagnostic::error(name.span, message);
        if self.diagnostics.is_full() {
            return error;
        }
        let names = self.scopes.iter().flat_map(|scope| scope.keys().copied());
        let stem = word.trim_end_matches(|last: char| last.is_ascii_digit());
        let help = match stem.to_ascii_lowercase().as_str() {
            _ if Note::parse(&format!("{word}4")).is_some() => {
                &format!("a note needs its octave right after it: `{word}4` is in the octave of middle C")
            }
            "tempo" | "step" | "meter" if stem == word => {
                &format!("among notes, `{word}` needs a number after it, or a constant in `( )`")
            }
            "r" | "rest" | "_" => "a rest is `.`, or `./4` with a length, and a tie is `-`",
            "x" if stem != word => REPEAT_HELP,
            "h" if stem != word => "the notes have their English names: H is `B`, and B is `Bb`",
            "loop" => LOOP_HELP,
            _ => {
                return error
                    .help("define it, or write a note like `C4`, `F#3`, `Fs3` or `Bb2`")
                    .suggest(nearest(word, names));
            }
        };
        error.help(help)
    }

    pub(super) fn tone(&mut self, audc: &Expr<'a>, audf: &Expr<'a>) -> Option<Tone> {
        let audc = self.number(audc, 0..=15, "AUDC");
        let audf = self.number(audf, 0..=31, "AUDF");
        audc.zip(audf).map(|(audc, audf)| Tone { audc, audf })
    }

    pub(super) fn length(&mut self, length: &tree::Length<'a>) -> Option<Stated<Length>> {
        let count = self.number_or(&length.count, 1, 1..=MAX_COUNT, "a length");
        let value = match &length.per {
            Some(per) => {
                let per = self.number(per, 1..=384, "a note value");
                Length::Fraction(count?, per?)
            }
            None => Length::Rows(count?),
        };
        let span = length.span;
        Some(Stated { value, span })
    }

    pub(super) fn tempo(&mut self, tempo: &tree::Tempo<'a>) -> Option<Tempo> {
        match &tempo.kind {
            TempoKind::Bpm { bpm, swing } => {
                let bpm = self.amount(bpm, 10, 1000, "a tempo in BPM");
                let swing = self.number_or(swing, 50, 10..=90, "`swing`, in percent,");
                Some(Tempo::Bpm(bpm?, swing?))
            }
            TempoKind::Frames(rows) if rows.len() > MAX_GROOVE_ROWS => {
                let message = format!("a tempo lists at most {MAX_GROOVE_ROWS} rows");
                self.fail(Diagnostic::error(tempo.span, message))
            }
            TempoKind::Frames(rows) => {
                let frames = |row| self.number(row, 1..=255, "a tempo in frames");
                crate::resolve::all_of(rows.iter().map(frames)).map(Tempo::Frames)
            }
        }
    }
}
