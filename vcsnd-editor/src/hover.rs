//! What to say about the token under the pointer.

use crate::analysis::{Analysis, Position, is_sound, noun};
use crate::highlight::Class;
use crate::keywords;
use crate::measurement::Measurement;
use crate::place::Place;
use vcsnd_core::ir::mnemonic::Mnemonic;
use vcsnd_core::ir::{Event, Song, TiaReg, Tone};
use vcsnd_core::{Span, Tv};
use vcsnd_lang::index::{Definition, Lexeme, NameKind};
use vcsnd_lang::lex::Register;
use vcsnd_lang::music::{Note, Scale, Tuning, pitch_of};

/// Of a definition's source, and of the tones that one note is played as.
const MAX_LINES: usize = 12;
/// Between them, these have every pitch that a melody or a bass line would use.
const USUAL_WAVES: [u8; 4] = [4, 12, 1, 6];

/// What an editor shows over a token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The token.
    pub span: Span,
    /// The source that defines it, which is the user's text and no Markdown.
    pub source: Option<String>,
    /// The rest, in Markdown.
    pub text: String,
    /// Whether it would say more with a [`Measurement`].
    pub lacks_costs: bool,
}

impl Analysis {
    /// Describes the token at `position`. A sound's costs come from `measurement`, if this program has one yet.
    pub fn hover(&self, position: Position, measurement: Option<&Measurement>) -> Option<Hover> {
        let token = self.token_at(position)?;
        if let Some(id) = token.role.definition() {
            return Some(self.of_name(token.span, &self.index[id], measurement));
        }
        let word = self.sources.slice(token.span);
        let text = match self.class(&token) {
            Some(Class::Keyword | Class::Mnemonic) => self.reference(&token)?,
            Some(Class::Register) => of_register(Register::named(word)?),
            Some(Class::Note) => self.tones(token.span).or_else(|| Some(self.nearest_tones(Note::parse(word)?)))?,
            _ => self.tones(token.span)?,
        };
        Some(Hover { span: token.span, source: None, text, lacks_costs: false })
    }

    fn tv(&self) -> Tv {
        self.module.settings.tv.unwrap_or(Tv::Ntsc)
    }

    fn of_name(&self, span: Span, definition: &Definition, measurement: Option<&Measurement>) -> Hover {
        let Definition { name, kind, value, .. } = definition;
        let mut text = format!("{} `{name}`", noun(*kind));
        if let Some(value) = value {
            text += &if (0..=0xFFFF).contains(value) {
                format!(" = {value} (${value:02X})")
            } else {
                format!(" = {value}")
            };
        }
        let mut sounds = self.module.sound_ids().filter(|_| is_sound(*kind));
        let sound = sounds.find(|id| self.module[*id].span.before() == definition.span.before());
        if is_sound(*kind) {
            let costs = sound.zip(measurement).and_then(|(sound, measurement)| measurement.describe(sound));
            text += "\n\n";
            text += costs.as_deref().unwrap_or("Its costs are known once the program has been built.");
        }
        let lacks_costs = sound.is_some() && measurement.is_none();
        Hover { span, source: self.excerpt(definition), text, lacks_costs }
    }

    /// A short definition whole, and the heading of a routine.
    fn excerpt(&self, definition: &Definition) -> Option<String> {
        let source = self.sources.slice(definition.extent);
        let source = match definition.kind {
            NameKind::Routine => source.split('{').next()?.trim_end(),
            NameKind::Label | NameKind::Parameter => return None,
            kind if is_sound(kind) => return None,
            _ => source,
        };
        // Its later lines lose the indentation that its first has lost.
        let (_, line) = self.sources.line(definition.extent)?;
        let indent = self.sources.slice(Span { end: definition.extent.start, ..line });
        let lines = source.lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        Some(first_lines(lines.map(String::from).collect()))
    }

    /// The manual's lines for a keyword, or for the statement that it is a part of.
    fn reference(&self, token: &Lexeme) -> Option<String> {
        let place = Place::of(token.span, &self.index, &self.sources);
        let tokens = self.index.tokens_of(token.span.file);
        let so_far = &tokens[..tokens.partition_point(|other| other.span <= token.span)];
        let statement = &so_far[so_far.iter().rposition(|other| other.starts_statement)?..];
        let (first, word) = (self.sources.slice(statement[0].span), self.sources.slice(token.span));
        let keyword = match Mnemonic::named(first) {
            // A group of notes is one statement, whatever directions it holds.
            _ if place == Place::Notes => statement.iter().rev().find_map(|token| self.direction(token))?,
            Some(mnemonic) => return Some(format!("`{}`\n\n{}", mnemonic.usage(), mnemonic.meaning())),
            None => first,
        };
        let mut lines: Vec<_> = keywords::lines(keyword, place).collect();
        if lines.iter().any(|line| line.shows(word)) {
            lines.retain(|line| line.shows(word));
        }
        let lines: Vec<String> = lines.iter().map(ToString::to_string).collect();
        (!lines.is_empty()).then(|| lines.join("\n\n"))
    }

    /// Each tone that the note written at `place` is played as. A pattern's may be played as several.
    fn tones(&self, place: Span) -> Option<String> {
        let mut lines = Vec::new();
        for sound in &self.module.sounds {
            for (tone, cents) in sound.song().or(sound.effect.as_ref()).into_iter().flat_map(|song| played(song, place))
            {
                let line = format!("- {} in `{}`", self.of_tone(tone, cents), sound.name);
                if lines.len() <= MAX_LINES && !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        (!lines.is_empty()).then(|| format!("On {}:\n\n{}", self.tv().name().to_uppercase(), first_lines(lines)))
    }

    /// For a note that no song plays yet, as when its song has an error.
    fn nearest_tones(&self, note: Note) -> String {
        let tuning = Tuning::new(self.tv(), Tuning::CONCERT);
        let nearest = |wave| Some(Scale::new(&[wave])?.nearest(note.pitch().into(), tuning));
        let mut tones: Vec<(Tone, f64)> = USUAL_WAVES.into_iter().filter_map(nearest).collect();
        tones.sort_by(|(_, one), (_, other)| one.abs().total_cmp(&other.abs()));
        let line = |&(tone, cents): &(Tone, f64)| format!("- {}", self.of_tone(tone, Some(cents.round() as i16)));
        let lines = first_lines(tones.iter().map(line).collect());
        format!("The tones nearest to {note} on {}, with A4 at 440 Hz:\n\n{lines}", self.tv().name().to_uppercase())
    }

    /// `cents` is the distance from the note that the author named, if there is one.
    fn of_tone(&self, tone: Tone, cents: Option<i16>) -> String {
        let pitch = match (cents, pitch_of(tone, self.tv())) {
            (Some(cents), Some(heard)) => format!("{cents:+} cents, {:.1} Hz", heard.hertz),
            (None, Some(heard)) => {
                format!("{} {:+} cents, {:.1} Hz", heard.note, heard.cents.round() as i16, heard.hertz)
            }
            (_, None) => "no pitch".to_owned(),
        };
        format!("AUDC {}, AUDF {} ({pitch})", tone.audc, tone.audf)
    }
}

/// The tones of the events that come from the source around `place`, each with its cents.
fn played(song: &Song, place: Span) -> impl Iterator<Item = (Tone, Option<i16>)> {
    let events = song.tracks.iter().flat_map(|track| track.events.iter().zip(&track.spans).zip(&track.cents));
    events.filter(move |((_, span), _)| span.contains(place)).filter_map(|((event, _), cents)| match *event {
        Event::Note { envelope, .. } if song.envelopes[envelope.0].is_fixed() => None,
        Event::Note { tone, .. } | Event::Slur { tone, .. } => Some((tone, *cents)),
        _ => None,
    })
}

fn of_register(register: Register) -> String {
    let (Register::Tia(register) | Register::OfOneChannel(register)) = register else {
        return "A register of 8 bits, which starts at 0 and wraps.".to_owned();
    };
    let meaning = match register {
        TiaReg::Audc => "The channel's waveform",
        TiaReg::Audf => "The channel's divider (0 is the highest pitch)",
        TiaReg::Audv => "The channel's volume",
    };
    format!("{meaning}, from 0 to {}. It is write-only.", register.max_value())
}

fn first_lines(mut lines: Vec<String>) -> String {
    if lines.len() > MAX_LINES {
        lines.splice(MAX_LINES.., ["...".to_owned()]);
    }
    lines.join("\n")
}
