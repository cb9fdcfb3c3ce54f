//! What stands among notes and takes no time: volumes, tempos, keys and the like.

use super::Resolver;
use super::items::word_of;
use super::library::Curve;
use super::piece::{Direction, FULL_VOLUME, LEGATO, Tempo};
use crate::ast::music::{self as tree, Command, Item, TempoKind};
use crate::lex::Token;
use crate::music::Key;
use crate::resolve::all_of;
use std::rc::Rc;
use vcsnd_core::Diagnostic;

const MAX_GROOVE_ROWS: usize = 32;

/// The words that are suggested for a misspelled name, beside the definitions.
pub const DIRECTION_WORDS: &[&str] = &["cresc", "staccato", "legato", "grace"];

/// What a word means that no definition hides. The marks are in lower case alone, since `F` is a slip for `F4`.
pub fn named(word: &str) -> Option<Direction> {
    Some(match (word, word.to_ascii_lowercase().as_str()) {
        ("pp", _) => Direction::Volume(3),
        ("p", _) => Direction::Volume(5),
        ("mp", _) => Direction::Volume(8),
        ("mf", _) => Direction::Volume(10),
        ("f", _) => Direction::Volume(13),
        ("ff", _) => Direction::Volume(FULL_VOLUME),
        (_, "cresc") => Direction::Hairpin { rises: true },
        (_, "dim") => Direction::Hairpin { rises: false },
        (_, "staccato") => Direction::Articulation(50),
        (_, "legato") => Direction::Articulation(LEGATO),
        _ => return None,
    })
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn command(&mut self, command: &Command<'a>) -> Option<Direction> {
        let volumes = 0..=FULL_VOLUME.into();
        Some(match command {
            Command::Step(length) => Direction::Step(self.length(length)?),
            Command::Meter(length) => Direction::Meter(self.length(length)?),
            Command::Pickup(length) => Direction::Pickup(self.length(length)?),
            Command::Tempo(tempo) => Direction::Tempo(self.tempo(tempo)?),
            Command::Volume(level, None) => Direction::Volume(self.number(level, volumes, "a volume")?),
            Command::Volume(from, Some(to)) => {
                let [from, to] = [from, to].map(|level| self.number(level, volumes.clone(), "a volume"));
                Direction::VolumeRamp(from?, to?)
            }
            Command::Staccato(percent) => {
                Direction::Articulation(self.number(percent, 1..=LEGATO.into(), "`staccato`, in percent,")?)
            }
            Command::Cue(value) => Direction::Cue(self.cue(value)?),
            Command::Wave(list) => Direction::Waves(self.waves(list)?),
            Command::Arpeggio(list) => Direction::Arpeggio(self.arpeggio(list).map(|curve| self.add_curve(curve))?),
            Command::Vibrato(vibrato) => Direction::Vibrato(self.vibrato(vibrato).map(|curve| self.add_curve(curve))?),
        })
    }

    fn add_curve(&mut self, curve: Curve) -> usize {
        self.library.curves.push(Rc::new(curve));
        self.library.curves.len() - 1
    }

    pub(super) fn key_of(&mut self, tonic: Token<'a>, is_minor: bool) -> Option<Key> {
        Key::new(tonic.text, is_minor).or_else(|| {
            let mode = if is_minor { "minor" } else { "major" };
            let error = Diagnostic::error(tonic.span, format!("there is no key signature of `{}` {mode}", tonic.text));
            self.fail(error.help("name a key of at most seven sharps or flats, such as `key G` or `key Bb minor`"))
        })
    }

    /// Takes the tonic and the mode that follow `key` from `items`.
    pub(super) fn change_key(&mut self, word: Token<'a>, items: &mut &[Item<'a>]) -> Option<()> {
        let next_word = |items: &[Item<'a>]| items.first().filter(|item| item.suffixes.is_none()).and_then(word_of);
        let Some(tonic) = next_word(items) else {
            let error = Diagnostic::error(word.span, "no key follows `key`");
            return self.fail(error.help("write it like `key G` or `key Bb minor`"));
        };
        items.split_off_first();
        let mode = next_word(items).filter(|mode| mode.is_keyword("major") || mode.is_keyword("minor"));
        if mode.is_some() {
            items.split_off_first();
        }
        self.key = self.key_of(tonic, mode.is_some_and(|mode| mode.is_keyword("minor")))?;
        Some(())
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
            TempoKind::Frames(rows) if rows.iter().any(|row| self.input_in(row).is_some()) => match &rows[..] {
                [input] => self.pace(input).map(Tempo::Input),
                _ => {
                    let error =
                        Diagnostic::error(tempo.span, "a tempo that follows an input has one length for all rows");
                    self.fail(error.help("name the input alone, as in `tempo pace frames`"))
                }
            },
            TempoKind::Frames(rows) => {
                let frames = |row| self.number(row, 1..=255, "a tempo in frames");
                all_of(rows.iter().map(frames)).map(Tempo::Frames)
            }
        }
    }
}
