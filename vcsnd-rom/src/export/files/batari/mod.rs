//! Includes for batari Basic, whose assembler is dasm and whose free RAM has names: 26 letters, and with a Superchip
//! `var0` to `var47`.

mod gosub;

use super::checks::{Hotspots, overlap};
use super::listing::{Dialect, Listing};
use super::{ExportFile, Exporter, Symbols};
use crate::export::symbols::{Constant, REQUESTS};
use vcsnd_core::{Diagnostic, Diagnostics};

const LETTERS: usize = 26;
const SUPERCHIP_VARIABLES: usize = 48;

/// What batari Basic itself keeps in or beside the free RAM, if the kernel has it, with its size.
const TAKEN: [(&str, &str); 5] =
    [("rand16", "1"), ("temp1", "6"), ("temp7", "1"), ("playfieldpos", "1"), ("scorecolor", "1")];

/// BASIC compiles a name that no `const` has declared as a read of memory. So these are left for the game to declare,
/// and without that it does not assemble.
fn ask_for_constants(listing: &mut Listing<'_>, constants: &[Constant]) {
    listing.gap().comment("To start a sound with an assignment, copy its line into the BASIC program:");
    for Constant { name, value, .. } in constants {
        listing.line(format!("; const {name} = {value}"));
    }
    for Constant { name, value, .. } in constants {
        listing.line(format!("    ifconst {name}"));
        listing.refuse(
            &format!("{name} != {value}"),
            &format!("the sounds have changed, so write const {name} = {value}"),
        );
        listing.line("    endif");
    }
}

impl Exporter<'_> {
    pub(super) fn batari(&self) -> Result<Vec<ExportFile>, Diagnostics> {
        if self.plan.transfer.is_some() {
            let error = Diagnostic::error(None, "batari Basic keeps its playfield in the cartridge's RAM");
            return Err(error
                .help("export without it, and use the variables that this frees: `dim vcsnd_ram = var0`")
                .into());
        }
        let ram = self.costs.ram;
        if ram > SUPERCHIP_VARIABLES {
            let message = format!(
                "the driver needs {ram} bytes of RAM, and batari Basic has {LETTERS} letter variables, \
                 or {SUPERCHIP_VARIABLES} others with a Superchip"
            );
            return Err(Diagnostic::error(None, message).help("use fewer registers, inputs or optional calls").into());
        }
        let first = char::from(b'a' + LETTERS.saturating_sub(ram.max(1)) as u8);
        let place = if self.plan.is_banked {
            "anywhere, and each vcsnd_code_N.asm at the end of its bank"
        } else {
            "at the end of the program, or of any bank"
        };
        let variables = if ram > LETTERS {
            format!("It takes {ram} variables, so it needs a Superchip and `dim vcsnd_ram = var0`.")
        } else {
            format!("It takes the letters {first} to z; `dim vcsnd_ram = a` would move them to start at a.")
        };
        let purpose = format!(
            "A sound driver for batari Basic. Put `inline vcsnd.asm` {place}.\n\
             {variables}\nA call may change temp1 to temp4."
        );

        let mut listing = self.listing(Dialect::Dasm, &purpose);
        let mut constants = self.constants();
        let requests: Vec<_> = constants.extract_if(.., |(heading, _)| *heading == REQUESTS).collect();
        listing.constants(&constants);
        for (_, requests) in &requests {
            ask_for_constants(&mut listing, requests);
        }
        listing.gap().own_text(&format!(
            "    ifconst vcsnd_ram\nvcsnd__export_first = vcsnd_ram\n    else\nvcsnd__export_first = {first}\n    endif\n\
             vcsnd_temp = temp1"
        ));
        let first = self.prefix.name("vcsnd__export_first");
        self.variables(listing.gap(), |symbol, offset, _| format!("{symbol} = {first}+{offset}"));
        listing.checks(|listing| self.check_variables(listing, &first));

        let mut files = Vec::new();
        for symbols in self.banks() {
            if self.plan.is_banked {
                let purpose =
                    format!("A sound driver's code and data. Bring this in with `inline`{}.", symbols.place());
                let mut code = self.listing(Dialect::Dasm, &purpose);
                self.batari_code(&mut code, symbols);
                files.push(self.file(&format!("vcsnd_code{}.asm", symbols.suffix()), code.text));
            } else {
                self.batari_code(&mut listing, symbols);
            }
            files.push(self.gosub_file(symbols));
        }
        files.insert(0, self.file("vcsnd.asm", listing.text));
        Ok(files)
    }

    fn check_variables(&self, listing: &mut Listing<'_>, first: &str) {
        let ram = self.costs.ram;
        let fault = |what: &str| format!("the driver's {ram} variables {what}, so move them with dim vcsnd_ram");
        let past_z = match LETTERS.checked_sub(ram) {
            Some(free) => format!("{} = {} or an earlier letter", fault("run past z"), char::from(b'a' + free as u8)),
            None => format!("{} = var0, with a Superchip", fault("run past z")),
        };
        listing.refuse(&format!("({first} <= z) && ({first} + {ram} > z + 1)"), &past_z);
        listing.refuse(&format!("({first} < $80) || ({first} + {ram} > stack1)"), &fault("are not in the free RAM"));
        for (name, size) in TAKEN {
            listing.line(format!("    ifconst {name}"));
            listing.refuse(&overlap(first, ram, name, size), &fault(&format!("overlap {name}"))).line("    endif");
        }
        // The last row of the playfield is off the screen, and games use it as variables.
        listing.line("    ifconst var44").line("    ifnconst superchip");
        let overlap = overlap(first, ram, "playfield", "var44 - playfield");
        listing.refuse(&overlap, &fault("overlap the playfield")).line("    endif").line("    endif");
    }

    fn batari_code(&self, listing: &mut Listing<'_>, symbols: Symbols<'_>) {
        let inner = symbols.with_private_entries();
        listing.code(inner).gap().comment(
            "A jsr does not switch banks. dasm works these out wherever they are used, and from another bank\n\
             they are too large for a jsr. Their low and high bytes stay right, for a game's own trampoline.",
        );
        for entry in &self.plan.entry_points {
            let (public, private) = (symbols.label(entry.name), inner.label(entry.name));
            listing.line(format!("{public} eqm {private} + [[[. ^ {private}] >> 13] ? $10000]"));
        }
        listing.checks(|listing| {
            let hotspots = Hotspots { first: "(bankswitch_hotspot & $FFF)".into(), count: "bankswitch / 4".into() };
            self.check_branches(listing.line("    ifconst bankswitch"), symbols, &hotspots);
            listing.line("    endif");
        });
    }
}
