//! From a file's bytes to source text. Stored bytecode is disassembled, so that it compiles as any source does.

use crate::source::{Sources, check_size};
use crate::stored;
use encoding_rs::{Encoding, UTF_8};
use vcsnd_core::{Diagnostic, Diagnostics};

impl Sources {
    /// Adds the contents of a file: source in UTF-8 (or UTF-16 with a byte-order mark), or stored bytecode.
    pub fn add_file(&mut self, name: impl Into<String>, bytes: &[u8]) -> Result<&mut Sources, Diagnostics> {
        let name = name.into();
        check_size(&name, bytes.len())?;
        if stored::is_stored(bytes) {
            let text = disassemble(&name, bytes)?;
            return Ok(self.add_text(name, text));
        }
        // The byte-order mark stays in the text, so that spans count the bytes of a UTF-8 file as it was saved.
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let (text, _) = encoding.decode_without_bom_handling(bytes);
        if text.contains('\0') {
            let error = Diagnostic::error(None, format!("{name} is not a text file in UTF-8: it has zero bytes in it"));
            return Err(error
                .help("if it is source that an editor saved as UTF-16 or \"Unicode\", save it as UTF-8")
                .into());
        }
        Ok(self.add_text(name, text))
    }
}

fn disassemble(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    stored::disassemble(bytes)
        .map_err(|cause| Diagnostic::error(None, format!("cannot read {name}: {cause}")).help(cause.help()))
}
