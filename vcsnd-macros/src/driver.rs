//! `driver!`: a type whose consts are the driver's code, its entry points and its sound numbers.

use crate::expand::Expansion;
use crate::header::Header;
use crate::report::{Report, compile_error};
use crate::template::{join, rust};
use crate::tokens::{Ident, Literal, Span, TokenStream};
use vcsnd_core::lean::{Gather, SortedSet};
use vcsnd_core::{Diagnostics, Program, Settings};
use vcsnd_rom::{Addresses, Driver};

pub fn expand(tokens: TokenStream) -> TokenStream {
    let Header { prefix, name, addresses, source } = match Header::read(tokens) {
        Ok(header) => header,
        Err(fault) => return compile_error(fault.span, fault.span, fault.message),
    };
    let mut report = Report::default();
    let addresses = addresses.map_err(|fault| report.error(fault.span, fault.message)).ok();
    let mut expansion = Expansion::new(source, report);
    let consts = addresses.and_then(|addresses| {
        expansion.compile(&Settings::default(), |expansion, program| consts(expansion, program, addresses))
    });
    let items = match consts {
        Some(consts) => rust!("$prefix struct $name; #[allow(dead_code)] impl $name { $consts }", prefix, name, consts),
        None => {
            let stand_in = expansion.stand_in();
            // rustc says nothing about the consts of a type that has an error in it.
            rust!("$prefix type $name = [(); $stand_in];", prefix, name, stand_in)
        }
    };
    let statements = expansion.statements();
    rust!("$items const _: () = { $statements };", items, statements)
}

fn consts(expansion: &Expansion, program: &Program, addresses: Addresses) -> Result<TokenStream, Diagnostics> {
    let driver = Driver::build(program)?;
    let blobs = driver.link(addresses)?;
    let (Addresses { rom, ram, .. }, ram_size) = (addresses, driver.costs().ram);
    let mut consts = vec![rust!(
        "/// The address of the code's first byte.
        pub const ROM: u16 = $rom;
        /// The first byte of RAM that the driver owns.
        pub const RAM: u8 = $ram;
        /// How many bytes of RAM it owns.
        pub const RAM_SIZE: usize = $ram_size;",
        rom,
        ram,
        ram_size,
    )];
    let mut defined = SortedSet::new();
    for blob in &blobs {
        let name = match blob.symbol("vcsnd_update") {
            Some(_) => "CODE".to_owned(),
            None => format!("CODE_{}", blob.bank),
        };
        let name = Ident::new(&name, Span::call_site());
        let patches = blob.patches.iter().map_vec(|patch| (patch.offset, patch.value));
        let (length, bytes) = (blob.bytes.len(), expansion.array(program, &blob.bytes, &patches));
        consts.push(rust!(
            "/// Code and data, which must be placed at [`ROM`](Self::ROM).
            pub const $name: [u8; $length] = $bytes;",
            name,
            length,
            bytes,
        ));
        for (symbol, value) in &blob.symbols {
            if defined.insert(symbol) {
                consts.push(symbol_const(symbol, *value));
            }
        }
    }
    Ok(join(consts))
}

/// `vcsnd_update` becomes `UPDATE`, with the type that its kind of value calls for.
fn symbol_const(symbol: &str, value: u32) -> TokenStream {
    let upper = symbol.to_ascii_uppercase();
    let name = upper.strip_prefix("VCSND_").unwrap_or(&upper);
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let kind = match name {
        "TEMP_SIZE" => rust!("usize"),
        _ if starts(&["WORST_CYCLES", "CYCLES_"]) => rust!("u32"),
        _ if starts(&["SOUND_", "BANK_OF_", "IN_", "OUT_", "TEMP"]) => rust!("u8"),
        _ => rust!("u16"),
    };
    let (name, value) = (Ident::new(name, Span::call_site()), Literal::u32_unsuffixed(value));
    let doc = format!("The export's `{symbol}`.");
    rust!("#[doc = $doc] pub const $name: $kind = $value;", doc, name, kind, value)
}
