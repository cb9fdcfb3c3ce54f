//! Includes for dasm and 64tass. They set no origin, open no segment and leave the scope of local labels alone.

use super::listing::Dialect;
use super::{ExportFile, Exporter};

impl Exporter<'_> {
    pub(super) fn includes(&self, dialect: Dialect) -> Vec<ExportFile> {
        let (extension, reserve) = if dialect == Dialect::Dasm { ("asm", "ds") } else { ("s", ".fill") };
        let mut variables = self.listing(
            dialect,
            "A sound driver's constants and variables. Include this in the game's zero-page segment,\n\
             and define vcsnd_temp: VCSND_TEMP_SIZE bytes there that the game may use between calls.",
        );
        variables.constants(&self.constants()).gap().comment("The variables, which must stay together.");
        self.variables(&mut variables, |symbol, _, size| format!("{symbol} {reserve} {size}"));
        self.check_ram(&mut variables);

        let mut files = vec![self.file(&format!("vcsnd_vars.{extension}"), variables.text)];
        for symbols in self.banks() {
            let purpose =
                format!("A sound driver's code and data. Include this at any ROM address{}.", symbols.place());
            let mut code = self.listing(dialect, &purpose);
            self.check_rom(code.code(symbols), symbols);
            files.push(self.file(&format!("vcsnd_code{}.{extension}", symbols.suffix()), code.text));
        }
        files
    }
}
