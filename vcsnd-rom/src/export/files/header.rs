//! The comment at the top of each file.

use super::{ExportFile, Exporter};
use std::fmt::Write;

impl Exporter<'_> {
    /// What to do with the file, and where it came from.
    pub(super) fn short_header(&self, purpose: &str) -> String {
        let (purpose, signature) = (self.prefix.text(purpose), ExportFile::SIGNATURE);
        format!("{purpose}\n{signature} It comes with no conditions; to change it, export again.")
    }

    /// What the driver costs and holds, after a `purpose` that says what to do with the file.
    pub(super) fn header(&self, purpose: &str) -> String {
        let costs = self.costs;
        let mut text = self.short_header(purpose) + "\n";
        for bank in &costs.banks {
            let place = if self.plan.is_banked { format!(" in bank {}", bank.number) } else { String::new() };
            _ = write!(text, "\nROM     {} bytes{place} ({}: {})", bank.used, costs.backend, bank.layout);
        }
        let place = if self.plan.transfer.is_some() { " in the cartridge" } else { "" };
        _ = write!(text, "\nRAM     {} bytes{place}, and {} of scratch", costs.ram, costs.scratch);
        _ = write!(text, "\nStack   {} bytes beyond the caller's JSR", costs.stack);
        _ = write!(
            text,
            "\nCycles  at most {} a frame ({:.1} scanlines), at any address, with JSR and RTS",
            costs.worst_frame,
            costs.worst_frame.scanlines()
        );
        if self.module.sounds.iter().any(|sound| sound.song().is_some()) {
            _ = write!(text, "\nTV      {}", self.program.tv().name().to_uppercase());
        }
        text + "\n\nCalls may change A, X, Y and the flags, and expect decimal mode off." + &self.credits()
    }

    fn credits(&self) -> String {
        let mut credits = String::new();
        for sound in self.module.startable().iter().filter(|sound| sound.title.is_some() || sound.author.is_some()) {
            let title = sound.title.iter().map(|title| format!("\"{title}\""));
            let parts: Vec<String> = title.chain(sound.author.iter().map(|author| format!("by {author}"))).collect();
            _ = write!(credits, "\n{}: {}", sound.name, parts.join(" "));
        }
        if credits.is_empty() { credits } else { format!("\n{credits}") }
    }
}
