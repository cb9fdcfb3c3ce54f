//! Labels that BASIC can `gosub` from any bank. They are a file of their own, so that a program that calls the driver
//! from `asm` blocks does not pay for them.
//!
//! Each sound gets its own label, because BASIC cannot use the export's constants: it compiles `temp1 = SOUND_LASER`
//! as a read of memory.

use crate::asm::Label;
use crate::export::files::listing::{Dialect, Listing};
use crate::export::symbols::Argument;
use crate::export::{ExportFile, Exporter, Symbols};
use crate::runtime::{IS_PLAYING, PLAY, PLAY_ANY, UPDATE};
use vcsnd_core::SoundId;

struct Writer<'a> {
    exporter: &'a Exporter<'a>,
    symbols: Symbols<'a>,
    listing: Listing<'a>,
}

impl Exporter<'_> {
    pub(super) fn gosub_file(&self, symbols: Symbols<'_>) -> ExportFile {
        let suffix = symbols.suffix();
        let driver = if self.plan.is_banked { format!("vcsnd_code{suffix}.asm") } else { "vcsnd.asm".to_owned() };
        let purpose = format!(
            "A sound driver's calls, for `gosub`. Put `inline vcsnd_gosub{suffix}.asm` after `inline {driver}`.\n\
             From another bank, name this one: `gosub vcsnd_update bank2`."
        );
        let mut writer = Writer { exporter: self, symbols, listing: self.listing(Dialect::Dasm, &purpose) };
        writer.listing.gap().comment("Calls a routine, and returns to BASIC.").own_text(&format!(
            "    mac vcsnd__export_call{suffix}\n    ifconst bankswitch\n    jsr {{1}}\n    jmp BS_return\n    else\n    \
             jmp {{1}}\n    endif\n    endm"
        ));
        writer.update();
        writer.starts();
        if symbols.position == 0 {
            writer.other_calls();
        }
        self.file(&format!("vcsnd_gosub{suffix}.asm"), writer.listing.text)
    }
}

impl Writer<'_> {
    /// BASIC's labels start with a dot.
    fn basic_label(&mut self, name: &str) {
        self.listing.line(format!(".{}", self.exporter.prefix.name(name)));
    }

    fn call(&mut self, entry: Label) {
        let call = self.symbols.label(Label::new("export_call").name);
        self.listing.line(format!("    {call} {}", self.symbols.label(entry.name)));
    }

    /// Each bank's update goes on to the next bank's, so that one `gosub` plays the whole frame.
    fn update(&mut self) {
        let here = Label::new("export_basic_update").name;
        self.listing.gap().line(self.symbols.label(here));
        if self.symbols.position == 0 {
            self.basic_label("vcsnd_update");
        }
        let Some(next) = self.exporter.banks().nth(self.symbols.position + 1) else {
            return self.call(UPDATE);
        };
        let (update, next) = (self.symbols.label(UPDATE.name), next.label(here));
        // BS_return finds the bank in the top three bits of the address.
        self.listing.refuse("bankswitch > 32", "a driver of several banks has no gosub labels in a game of 64K");
        self.listing.line(format!(
            "    jsr {update}\n    lda #>[{next}-1]\n    pha\n    lda #<[{next}-1]\n    pha\n    jmp BS_return"
        ));
    }

    /// For each of `sounds`, a label that goes on to the next line with the sound's number in A.
    fn for_each_sound(&mut self, sounds: &[SoundId], start_of_label: &str) {
        let shared =
            self.exporter.prefix.name(&format!("vcsnd__export_basic_{start_of_label}{}", self.symbols.suffix()));
        self.listing.gap();
        for (position, sound) in sounds.iter().enumerate() {
            self.basic_label(&format!("vcsnd_{start_of_label}_{}", self.exporter.module[*sound].name));
            self.listing.line(format!("    lda #{}", sound.index()));
            if position + 1 < sounds.len() {
                self.listing.line(format!("    jmp {shared}"));
            }
        }
        self.listing.line(shared);
    }

    fn starts(&mut self) {
        let Exporter { module, plan, program, .. } = self.exporter;
        let is_here = |sound: &SoundId| self.symbols.bank().contents.holds(*sound);
        let mut sounds: Vec<SoundId> = program.sounds().map(|(sound, _)| sound).filter(is_here).collect();
        self.for_each_sound(&sounds, "play");
        if plan.entry_points.contains(&PLAY_ANY) {
            return self.call(PLAY_ANY);
        }
        self.listing.line("    ldx #0");
        self.call(PLAY);

        sounds.retain(|sound| module[*sound].song().is_none() && module[*sound].partner.is_none());
        if !sounds.is_empty() && module.settings.script_channel.is_none() {
            self.for_each_sound(&sounds, "play1");
            self.listing.line("    ldx #1");
            self.call(PLAY);
        }
    }

    /// An argument or a result is in `temp1`, which a bank switch leaves alone.
    fn other_calls(&mut self) {
        for &entry in &self.exporter.plan.entry_points {
            match entry {
                PLAY | PLAY_ANY | UPDATE => {}
                IS_PLAYING => {
                    let sounds: Vec<SoundId> = self.exporter.program.sounds().map(|(sound, _)| sound).collect();
                    self.for_each_sound(&sounds, "is_playing");
                    self.listing.line(format!("    jsr {}\n    sta temp1\n    RETURN", self.symbols.label(entry.name)));
                }
                _ => {
                    self.listing.gap().line(format!(".{}", self.symbols.public(entry.name)));
                    match Argument::of(entry) {
                        Some(Argument::Value) => _ = self.listing.line("    lda temp1"),
                        Some(Argument::Channel) => _ = self.listing.line("    ldx temp1"),
                        _ => {}
                    }
                    self.call(entry);
                }
            }
        }
    }
}
