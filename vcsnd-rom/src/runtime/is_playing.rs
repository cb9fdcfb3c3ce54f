//! `vcsnd_is_playing`.

use super::numbers::Numbers;
use super::play::TAGS;
use super::ranks::{Ranking, Source};
use super::{Contents, Engines, IS_PLAYING, Runtime, SONG_NUMBER};
use crate::asm::{Code, Label, Mnemonic, imm};
use crate::engine::{ACTIVE, SongEngine, SongPosition, own};
use vcsnd_core::Call;

const YES: Label = Label::new("entry_yes");
const NO: Label = Label::new("entry_no");
const ASK_SONG: Label = Label::new("entry_ask_song");
const ASK_SCRIPTS: Label = Label::new("entry_ask_scripts");
const ASK_CHANNEL: Label = Label::new("entry_ask_channel");

fn emit_answer(code: &mut Code, answer: Label) {
    code.label(answer).lda(imm(u8::from(answer == YES))).rts();
}

impl Runtime<'_> {
    /// Whether nothing else tells which song plays.
    pub(super) fn stores_song_number(&self, engine: Option<&SongEngine>) -> bool {
        let is_told = !self.is_banked && engine.is_some_and(|engine| engine.position.is_some());
        self.has(Call::IsPlaying) && self.songs.len() > 1 && !is_told
    }

    pub(super) fn emit_is_playing(
        &self,
        code: &mut Code,
        tables: &mut Code,
        contents: &Contents,
        engines: Engines<'_>,
    ) {
        code.heading("Returns A = 1 if sound A is playing, else 0, with the Z flag to match.").label(IS_PLAYING);
        self.emit_ask_backgrounds(code);
        if self.is_banked {
            return self.emit_ask_all_banks(code, &self.ranking(engines));
        }
        let numbers = Numbers::new(contents);
        numbers.emit_split(code, ASK_SONG);
        if self.has_scripts() {
            self.emit_ask_scripts(code, &self.ranking(engines), numbers);
            emit_answer(code, NO);
        }
        if let Some(engine) = engines.songs {
            self.emit_ask_song(code.label(ASK_SONG), tables, engine, numbers);
        }
        emit_answer(code, YES);
        if !self.has_scripts() {
            emit_answer(code, NO);
        }
    }

    /// Runs off its end if the song is playing.
    fn emit_ask_song(&self, code: &mut Code, tables: &mut Code, engine: &SongEngine, numbers: Numbers<'_>) {
        if self.stores_song_number(Some(engine)) {
            code.emit(if numbers.is_in_y() { Mnemonic::Cpy } else { Mnemonic::Cmp }, SONG_NUMBER.into()).bne(NO);
        } else if let Some(SongPosition { byte, ranges }) = engine.position.as_ref().filter(|_| self.songs.len() > 1) {
            let [lowest, highest] = ["entry_song_lowest", "entry_song_highest"].map(Label::new);
            tables.comment("The range that the player's place keeps to in each song.");
            tables.label(lowest).data(ranges.iter().map(|range| *range.start()));
            tables.label(highest).data(ranges.iter().map(|range| *range.end()));
            numbers.emit_song_position(code);
            code.lda(*byte).cmp(lowest.y()).bcc(NO).lda(highest.y()).cmp(*byte).bcc(NO);
        }
        code.append(&engine.is_playing).beq(NO);
    }

    /// Runs off its end if the script is not playing.
    fn emit_ask_scripts(&self, code: &mut Code, ranking: &Ranking<'_>, numbers: Numbers<'_>) {
        match ranking.source {
            Source::Nothing => self.emit_ask_any_script(code),
            Source::Tags(_) => {
                if numbers.is_in_y() {
                    code.tya();
                }
                self.emit_ask_tags(code, ranking);
            }
            Source::Engine(keys) => {
                numbers.emit_script_position(code, false);
                self.for_each_slot(code, ASK_CHANNEL, |code, _| _ = code.append(&keys.is_playing).bcs(YES));
            }
        }
    }

    /// Any bank answers for all of them, from the runtime's own variables.
    fn emit_ask_all_banks(&self, code: &mut Code, ranking: &Ranking<'_>) {
        if let Some(first) = self.songs.first() {
            code.cmp(if self.stores_song_number(None) { SONG_NUMBER.into() } else { imm(first.0 as u8) });
            self.emit_if_song_plays(code.bne(ASK_SCRIPTS), YES);
            code.label(ASK_SCRIPTS);
        }
        match self.scripts[..] {
            [] => {}
            [only] => self.emit_ask_any_script(code.cmp(imm(only.0 as u8)).bne(NO)),
            _ => self.emit_ask_tags(code, ranking),
        }
        emit_answer(code, NO);
        emit_answer(code, YES);
    }

    fn emit_ask_any_script(&self, code: &mut Code) {
        code.lda(ACTIVE);
        if self.named_slot().is_none() {
            code.ora(ACTIVE + 1);
        }
        code.bne(YES);
    }

    /// Takes the sound's number in A.
    fn emit_ask_tags(&self, code: &mut Code, ranking: &Ranking<'_>) {
        let Source::Tags(tags) = ranking.source else { return };
        let other = Label::new("entry_other");
        if tags.free_bits > 0 {
            code.tay();
        } else if !self.tags_are_numbers(0) {
            code.tay().lda(TAGS.y());
        }
        self.for_each_slot(code, ASK_CHANNEL, |code, slot| {
            let tag = own(ranking.byte, slot);
            if tags.free_bits > 0 {
                code.lda(own(ACTIVE, slot)).beq(other).lda(TAGS.y()).eor(tag).and(imm(!tags.free_bits));
            } else {
                code.ldy(own(ACTIVE, slot)).beq(other).cmp(tag);
            }
            code.beq(YES).label(other);
        });
    }
}
