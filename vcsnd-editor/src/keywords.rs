//! Each word that starts a statement, with its line of the manual's reference. Mnemonics have their own table.
//!
//! `keyword_tests` holds it against the parser and the manual, so a new keyword or a changed row is copied here.

use crate::place::Place::{self, *};
use std::fmt;

/// A row of a table in the manual.
pub struct Line {
    /// The keywords that it is about, with spaces between them.
    words: &'static str,
    pub places: &'static [Place],
    pub usage: &'static str,
    pub meaning: &'static str,
}

impl Line {
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.words.split(' ')
    }

    /// Whether its examples have `word` in them.
    pub fn shows(&self, word: &str) -> bool {
        self.usage.split([' ', '`', ',']).any(|shown| shown.eq_ignore_ascii_case(word))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n\n{}", self.usage, self.meaning)
    }
}

/// The lines about `word` where it starts a statement in `place`.
pub fn lines(word: &str, place: Place) -> impl Iterator<Item = &'static Line> {
    let suits =
        move |line: &&Line| line.places.contains(&place) && line.words().any(|it| it.eq_ignore_ascii_case(word));
    KEYWORDS.iter().filter(suits)
}

const fn line(words: &'static str, places: &'static [Place], usage: &'static str, meaning: &'static str) -> Line {
    Line { words, places, usage, meaning }
}

const TOP: &[Place] = &[Top, Bank];
const MUSIC: &[Place] = &[Song, Effect];
const DEFINES_MUSIC: &[Place] = &[Top, Bank, Song, Effect];
const ANYWHERE: &[Place] = &[Top, Bank, Script, Routine, Song, Effect];

#[rustfmt::skip]
pub const KEYWORDS: &[Line] = &[
    // Definitions
    line("script", TOP, "`script NAME { ... }`", "A sound that a game can start"),
    line("song", TOP, "`song NAME { ... }`", "A sound on both channels"),
    line("effect", TOP, "`effect NAME { ... }`", "A sound that is [written like a song](music.md#effects) and plays like a script"),
    line("routine", TOP, "`routine NAME(a, b) { ... }`", "Code for `CALL`. Empty parentheses may be left out."),
    line("table", &[Top, Bank, Script, Routine], "`table NAME { 1, 2, 3 }`", "From 1 to 256 bytes for `LKUP`, with [ramps, repeats and notes](#notes-ramps-and-repeats)"),
    line("const", ANYWHERE, "`const NAME = EXPR`", "A number"),
    line("bank", &[Top], "`bank N { ... }`", "Pins what it holds to bank N, from 0 to 15. A cartridge has up to 8 banks."),
    line("input", &[Top], "`input NAME in 0..=31 = 8`", "A value that the game sets"),
    line("publish", &[Top], "`publish NAME`", "A register that the game reads"),
    line("instrument", DEFINES_MUSIC, "`instrument NAME { }`, `instrument NAME from OTHER { }`", "How notes sound. With `from`, the fields that it leaves out are the other's."),
    line("drum", DEFINES_MUSIC, "`drum NAME { }`, `drum NAME from OTHER { }`", "A sound with its own pitch. With `from`, the fields that it leaves out are the other's."),
    line("pattern", DEFINES_MUSIC, "`pattern NAME { }`", "Notes that are played by their name."),
    // Settings and attributes
    line("tv", TOP, "`tv ntsc`, `pal`, `pal60`", "The TV standard. NTSC by default."),
    line("size", TOP, "`size 2k`, `4k`, `8k`, `16k`, `32k`", "The cartridge's size. By default 4K, or else the smallest that holds everything."),
    line("backend", TOP, "`backend bytecode`, `native`", "By default, whichever suits `optimize` best and meets the budgets."),
    line("optimize", TOP, "`optimize size`, `balanced`, `ram`, `speed`", "[What to spend least of](choosing.md). Size by default."),
    line("calls", TOP, "`calls pause, stop`", "Optional entry points: `play_any`, `stop`, `stop_song`, `stop_all`, `pause`, `is_playing`, `request`, `pause_song`, `song_volume`, `volumes`"),
    line("budget", &[Top, Script, Song, Effect], "`budget 380 cycles`, `budget 5 scanlines`", "The most that one `jsr vcsnd_update` may take. In a sound, with that sound alone playing."),
    line("budget", &[Top, Script, Song, Effect], "`budget 8 bytes`", "The most RAM that the driver may own. In a sound, a driver for that sound alone."),
    line("budget", TOP, "`budget 900 bytes rom`", "The most ROM that the driver may take: in all, or in that bank."),
    line("song_channel", TOP, "`song_channel 1`", "Songs play on this channel alone. Notes for the other are an error."),
    line("script_channel", TOP, "`script_channel 0`", "Scripts and effects play on this channel alone, whichever the game names."),
    line("priority", &[Top, Script, Effect], "`priority 3`", "From 0 (the default) to 255. A script replaces the one on its channel unless that one's priority is higher."),
    line("holds_song", &[Top, Script, Effect], "`holds_song`", "While this plays, the song is silent and stands still."),
    line("background", &[Top, Script, Effect], "`background`", "It plays whenever its channel has no other script, and starts afresh after one."),
    line("title author", &[Top, Script, Song, Effect], "`title \"...\"`, `author \"...\"`", "Text for reports and listings"),
    line("allow", ANYWHERE, "`allow unreachable, inaudible`", "Silences these warnings there"),
    // Songs and effects
    line("channel", &[Song, Effect, Loop], "`channel 0 { }`, `channel 1 { }`", "Notes. Several blocks for one channel follow each other, so the two can be written in turns."),
    line("sweep", &[Song, Effect, Loop], "`sweep 15 frames { }`", "Plays a drum's three lists, spread over so many frames. Sweeps stand in place of channels and a tempo, and take `*3` and `loop`."),
    line("loop", MUSIC, "`loop { channel 0 { } channel 1 { } }`", "What repeats for ever, after the other blocks."),
    line("end", MUSIC, "`end after 256 rows`", "Cuts the song off there, loop or no loop."),
    line("tempo", MUSIC, "`tempo 132 bpm`, `tempo 92.5 bpm swing 66`", "Quarter notes in a minute. With swing, the first of two rows takes that percentage of their time."),
    line("tempo", MUSIC, "`tempo 6 frames`, `tempo 7, 5 frames`", "Frames in a row. With several, rows take them in turn."),
    line("tempo", &[Song], "`tempo pace frames`", "Where `pace` is an input, a row lasts that many frames."),
    line("written_for", MUSIC, "`written_for ntsc`", "The TV standard whose frames a tempo counts."),
    line("beat", MUSIC, "`beat 2 rows`", "Rows in a quarter note. With 2, swing is between eighth notes."),
    line("meter", MUSIC, "`meter 3/4`", "The length of a bar."),
    line("step", MUSIC, "`step 1/8`", "The length of the items that state none."),
    line("pickup", MUSIC, "`pickup 1/4`", "The time before the first bar, in both channels."),
    line("key", MUSIC, "`key G`, `key Bb minor`", "The key signature of the song's own notes and patterns."),
    line("transpose", MUSIC, "`transpose -2`, `transpose best`, `transpose best in 0..=11`", "Semitones added to each named note. `best` looks from -6 to 6."),
    line("tuning", MUSIC, "`tuning 436.5 hz`, `tuning best`", "The frequency of A4. `best` looks from 428 to 452."),
    line("tolerance", MUSIC, "`tolerance 30 cents`", "How far out of tune a note may be without a warning."),
    line("keep_apart", MUSIC, "`keep_apart`", "Different notes that follow each other get different tones, even if one is then further out of tune."),
    // Among notes
    line("step", &[Notes], "`step 2`, `step 1/8`", "The length of the items that follow and state none."),
    line("meter", &[Notes], "`meter 3/4`", "The length of the bars that follow."),
    line("pickup", &[Notes], "`pickup 1/4`", "The next bar line comes after this length."),
    line("key", &[Notes], "`key G`, `key Bb minor`", "The key signature of the notes that follow."),
    line("tempo", &[Notes], "`tempo 90 bpm`", "A change of tempo for both channels. It stands in channel 0, unless the song has only channel 1."),
    line("cue", &[Notes], "`cue 3`", "Sets `vcsnd_cue` to 3, from 1 to 255, with the first frame of the next item."),
    line("volume", &[Notes], "`volume 8`", "The notes and drums that follow sound at 8/15 of their own volumes, rounded. From 0 to 15."),
    line("volume", &[Notes], "`volume 4..=15`", "The volume goes from one value to the other over the next item, and stays there."),
    line("pp p mp mf f ff", &[Notes], "`pp`, `p`, `mp`, `mf`, `f`, `ff`", "The volumes 3, 5, 8, 10, 13 and 15."),
    line("cresc dim", &[Notes], "`cresc`, `dim`", "The volume rises or falls evenly to the next one that is stated in the same channel, pattern or group."),
    line("staccato", &[Notes], "`staccato`, `staccato 75`", "Each note that follows is released after half of its length, or after this percentage."),
    line("legato", &[Notes], "`legato`", "Each note that follows is held for its whole length."),
    line("wave", &[Notes], "`wave 12`", "The waveforms of the notes that follow. With no instrument, they are steady at volume 15."),
    line("arpeggio", &[Notes], "`arpeggio 0 4 7`", "The arpeggio of the notes that follow. `arpeggio 0` is none."),
    line("vibrato", &[Notes], "`vibrato 1 period 6`", "The vibrato of the notes that follow. `vibrato 0` is none."),
    line("grace", &[Notes], "`grace D5 C5`", "The next note or group takes its time from the note after it, and at most half of that. Its notes are 32nds unless they state a length."),
    line("sweep", &[Notes], "`sweep 1/4 { }`", "Plays a drum's three lists, spread over this length."),
    // Instruments and drums
    line("wave", &[Instrument], "`wave 4, 12`", "The AUDC values from which each note takes the nearest tone."),
    line("volume", &[Instrument], "`volume 15 12 [9 8] 4 2`", "The attack, the sustain that repeats while the note is held, and the release. With no release, a rest is silent. `!` is silence until the release."),
    line("pitch", &[Instrument], "`pitch 2 1 [0] 1 2`", "Added to AUDF, with an attack, a sustain and a release. With no release, the sustain goes on through the volume's."),
    line("arpeggio", &[Instrument], "`arpeggio 0 4 7`", "Added in semitones, each to the nearest tone. With no `[ ]`, all of it repeats."),
    line("vibrato", &[Instrument], "`vibrato 1 period 8 delay 12`", "A triangle of this depth in AUDF, with its period (8 by default) and its delay (0) in frames. More than a semitone gets the warning `wide_vibrato`."),
    line("attack", &[Instrument], "`attack @(8, 3)*2 @(15, 1)`", "The AUDC and AUDF of each note's first frames, at the instrument's volumes."),
    line("wrap", &[Instrument], "`wrap`", "`pitch` and `vibrato` wrap from AUDF 31 to 0. Otherwise they stop at the end, with the warning `pitch_limit`."),
    line("wave", &[Drum, Sweep, Envelope], "`wave 14 14 8`", "AUDC in each frame."),
    line("pitch", &[Drum, Sweep, Envelope], "`pitch 2 5 9`", "AUDF in each frame. A note's name stands for its AUDF on the last waveform, with A4 at 440 Hz."),
    line("volume", &[Drum, Sweep, Envelope], "`volume 15 9 4`", "AUDV in each frame. A drum is as long as this list."),
    line("overlay", &[Drum], "`overlay`", "If the drum ends in the row before a note, the note starts at once, from its sustain."),
    // Tracks
    line("rate", MUSIC, "`rate n`", "The clock ticks `n` times in 65,536 frames, and first in frame 0. By default it ticks in each frame."),
    line("pace", MUSIC, "`pace INPUT`", "In place of a rate, each tick lasts as many frames as this input says."),
    line("cues", MUSIC, "`cues { CUE 3  HOLD 16  LOOP  CUE 1  HOLD 8 }`", "The song's cues, with the ticks between them and a loop of their own."),
    line("envelope", MUSIC, "`envelope NAME { }`", "One cell for each volume, a frame each, and 120 at most. `[ ]` marks the end that repeats. With `wave`, `pitch` is AUDF itself; without, it adds -8 to 7 to the note's, and wraps."),
    line("track", MUSIC, "`track 0 { }`, `track 1 { }`", "The instructions that one channel plays."),
    line("NOTE", &[Track], "`NOTE envelope, AUDC, AUDF, ticks`", "Starts an envelope. One that has a `wave` takes only the ticks."),
    line("SLUR", &[Track], "`SLUR AUDC, AUDF, ticks`", "Changes the tone under an envelope that has no `wave`."),
    line("HOLD", &[Track], "`HOLD ticks`", "Lets whatever sounds go on. Each instruction lasts 1 to 255 ticks."),
    line("REST", &[Track], "`REST ticks`", "Is silent until the next `NOTE`."),
    line("TEMPO", &[Track], "`TEMPO n`", "Sets the rate from the next frame on. Only in track 0."),
    line("LOOP", &[Track], "`LOOP`", "Where the track goes on after its end. Both tracks have one, or both end on the same tick."),
];
