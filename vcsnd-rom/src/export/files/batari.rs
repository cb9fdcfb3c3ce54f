//! An include for batari Basic, whose assembler is dasm and whose free RAM is 26 letters.

use super::listing::{Dialect, Listing};
use super::{ExportFile, Exporter};
use vcsnd_core::{Diagnostic, Diagnostics};

const LETTERS: usize = 26;

impl Exporter<'_> {
    pub(super) fn batari(&self) -> Result<Vec<ExportFile>, Diagnostics> {
        let ram = self.costs.ram;
        let Some(free) = LETTERS.checked_sub(ram) else {
            let message =
                format!("the driver needs {ram} bytes of RAM, and batari Basic has {LETTERS} letter variables");
            return Err(Diagnostic::error(None, message).help("use fewer registers, inputs or optional calls").into());
        };
        let first = char::from(b'a' + free as u8);
        let place = if self.plan.is_banked {
            "anywhere, and each vcsnd_code_N.asm at the end of its bank"
        } else {
            "at the end of the program"
        };

        let mut listing = Listing::new(Dialect::Dasm);
        listing.comment(&self.header(&format!(
            "A sound driver for batari Basic. Put `inline vcsnd.asm` {place}.\n\
             It takes the letters {first} to z; `dim vcsnd_ram = a` would move them to start at a.\n\
             A call may change temp1 to temp4."
        )));
        listing.constants(&self.constants()).gap();
        listing.line("    ifconst vcsnd_ram").line("vcsnd__first_letter = vcsnd_ram").line("    else");
        listing.line(format!("vcsnd__first_letter = {first}")).line("    endif").line("vcsnd_temp = temp1").gap();
        self.variables(&mut listing, |symbol, offset, _| format!("{symbol} = vcsnd__first_letter+{offset}"));

        let mut files = Vec::new();
        for symbols in self.banks() {
            if self.plan.is_banked {
                files.push(self.dasm_code(symbols, "Bring this in with `inline`"));
            } else {
                listing.code(symbols);
            }
        }
        files.insert(0, ExportFile::new("vcsnd.asm", listing.text));
        Ok(files)
    }
}
