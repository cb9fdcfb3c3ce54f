//! `driver!`: a type whose consts are the driver's code, its entry points and its sound numbers.

mod checks;
mod header;

use crate::expand::Expansion;
use crate::report::Report;
use header::{Fields, Header, USAGE};
use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};
use std::collections::BTreeSet;
use syn::parse::Parser;
use vcsnd_core::{Diagnostic, Diagnostics, Lint, Program, Settings};
use vcsnd_rom::{Addresses, Base, Blob, Driver, Relocation};

/// Where a driver is linked if only rustc can tell its addresses. Any driver has room there.
const ANYWHERE: Addresses = Addresses { rom: 0xF000, ram: 0x80, temp: None };

pub fn expand(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let facade = tokens.next();
    let Header { prefix, name, fields, source } = match header::header.parse2(tokens.collect()) {
        Ok(header) => header,
        Err(error) => return syn::Error::new(error.span(), format!("{error}\nhelp: {USAGE}")).into_compile_error(),
    };
    let mut report = Report::default();
    let fields = fields.map_err(|error| report.error(error.span(), error.to_string())).ok();
    let mut expansion = Expansion::new(source, report);
    let items = fields.and_then(|fields| {
        expansion.compile(&Settings::default(), |expansion, program| items(expansion, program, &facade, &name, &fields))
    });
    let items = match items {
        Some(items) => quote!(#prefix struct #name; #items),
        None => {
            let stand_in = expansion.stand_in();
            // rustc says nothing about the consts of a type that has an error in it.
            quote!(#prefix type #name = [(); #stand_in];)
        }
    };
    let statements = expansion.statements();
    quote!(#items const _: () = { #statements };)
}

/// The `impl` of the type `name`, and the checks on its addresses.
fn items(
    expansion: &mut Expansion,
    program: &Program,
    facade: &Option<TokenTree>,
    name: &Ident,
    fields: &Fields,
) -> Result<TokenStream, Diagnostics> {
    let driver = Driver::build(program)?;
    expansion.warn(&driver.warnings());
    let linked_at = fields.addresses().unwrap_or(ANYWHERE);
    let mut blobs = driver.link(linked_at)?;
    if let Some(addresses) = fields.addresses() {
        expansion.warn(&driver.address_warnings(addresses));
    }
    if fields.is_c_abi {
        blobs.iter_mut().for_each(|blob| blob.take_channel_in_a(linked_at.rom));
    }

    let ram_size = driver.costs().ram;
    let rom = checks::narrowed(&fields.rom, "rom", quote!(u16), 0, 0xFFFF);
    let ram = checks::narrowed(&fields.ram, "ram", quote!(u8), 0x80, 0xFF);
    let after_variables = quote!(Self::RAM.wrapping_add(Self::RAM_SIZE as u8));
    // With no scratch bytes, `temp` may be anything.
    let least_temp = if driver.costs().scratch == 0 { 0 } else { 0x80 };
    let temp = fields.temp.as_ref().map(|temp| checks::narrowed(temp, "temp", quote!(u8), least_temp, 0xFF));
    let temp = temp.unwrap_or(after_variables);
    let mut consts = quote! {
        /// The address of the code's first byte.
        pub const ROM: u16 = #rom;
        /// The first byte of RAM that the driver owns.
        pub const RAM: u8 = #ram;
        /// How many bytes of RAM it owns.
        pub const RAM_SIZE: usize = #ram_size;
        /// The first byte of RAM that it borrows during a call.
        pub const TEMP: u8 = #temp;
    };
    let mut defined = BTreeSet::from(["vcsnd_temp"]);
    for blob in &blobs {
        consts.extend(code_const(expansion, program, facade, name, blob));
        for (symbol, value) in blob.symbols.iter().filter(|(symbol, _)| defined.insert(symbol)) {
            consts.extend(symbol_const(symbol, *value, blob.bases.get(symbol).copied(), linked_at));
        }
    }

    let size = blobs.iter().map(|blob| blob.bytes.len()).max().unwrap_or(0);
    let assertions = checks::assertions(name, fields, size, blobs[0].scheme);
    let is_allowed = program.module().allows(&Diagnostic::warning(Lint::Address, None, ""));
    let warning = (!is_allowed).then(|| checks::llvm_mos_warning(name, fields));
    Ok(quote!(#[allow(dead_code)] impl #name { #consts } const _: () = { #assertions }; #warning))
}

fn code_const(
    expansion: &Expansion,
    program: &Program,
    facade: &Option<TokenTree>,
    name: &Ident,
    blob: &Blob,
) -> TokenStream {
    let code = match blob.symbol("vcsnd_update") {
        Some(_) => format_ident!("CODE"),
        None => format_ident!("CODE_{}", blob.bank),
    };
    let patches: Vec<_> = blob.patches.iter().map(|patch| (patch.offset, patch.value)).collect();
    let (length, bytes) = (blob.bytes.len(), expansion.array(program, &blob.bytes, &patches));
    let relocations = blob.relocations.iter().map(|&Relocation { offset, base, addend, shift, mask }| {
        let base = base as usize;
        quote!((#offset, #base, #addend, #shift, #mask))
    });
    quote! {
        /// Code and data, which must be placed at [`ROM`](Self::ROM).
        pub const #code: [u8; #length] =
            #facade::__relocate(#bytes, [#name::ROM, #name::RAM as u16, #name::TEMP as u16], &[#(#relocations),*]);
    }
}

/// `vcsnd_update` becomes `UPDATE`, with the type that its kind of value calls for.
fn symbol_const(symbol: &str, value: u32, base: Option<Base>, linked_at: Addresses) -> TokenStream {
    let upper = symbol.to_ascii_uppercase();
    let name = upper.strip_prefix("VCSND_").unwrap_or(&upper);
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let past = |start: u16| Literal::u32_unsuffixed(value - u32::from(start));
    let (kind, start, value) = match base {
        Some(Base::Rom) => (quote!(u16), quote!(Self::ROM+), past(linked_at.rom)),
        Some(_) => (quote!(u8), quote!(Self::RAM+), past(linked_at.ram.into())),
        None if name == "TEMP_SIZE" => (quote!(usize), quote!(), past(0)),
        None if starts(&["WORST_CYCLES", "CYCLES_"]) => (quote!(u32), quote!(), past(0)),
        None if starts(&["SOUND_", "BANK_OF_", "REQUEST_"]) => (quote!(u8), quote!(), past(0)),
        None => (quote!(u16), quote!(), past(0)),
    };
    let (name, doc) = (format_ident!("{name}"), format!("The export's `{symbol}`."));
    quote!(#[doc = #doc] pub const #name: #kind = #start #value;)
}
