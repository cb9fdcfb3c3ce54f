//! `driver!`: a type whose consts are the driver's code, its entry points and its sound numbers.

use crate::expand::Expansion;
use crate::report::Report;
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use std::collections::BTreeSet;
use syn::parse::{ParseStream, Parser};
use syn::{LitInt, Token};
use vcsnd_core::{Diagnostics, Program, Settings};
use vcsnd_rom::{Addresses, Driver};

const USAGE: &str = "start with `pub struct Audio { rom: 0xF800, ram: 0x80 }`";

struct Header {
    /// Attributes and visibility.
    prefix: TokenStream,
    name: Ident,
    addresses: syn::Result<Addresses>,
    source: TokenStream,
}

pub fn expand(tokens: TokenStream) -> TokenStream {
    let Header { prefix, name, addresses, source } = match header.parse2(tokens) {
        Ok(header) => header,
        Err(error) => {
            return syn::Error::new(error.span(), format!("{error}\nhelp: {USAGE}")).into_compile_error();
        }
    };
    let mut report = Report::default();
    let addresses = addresses.map_err(|error| report.error(error.span(), error.to_string())).ok();
    let mut expansion = Expansion::new(source, report);
    let consts = addresses.and_then(|addresses| {
        expansion.compile(&Settings::default(), |expansion, program| consts(expansion, program, addresses))
    });
    let items = match consts {
        Some(consts) => {
            quote!(#prefix struct #name; #[allow(dead_code)] impl #name { #consts })
        }
        None => {
            let stand_in = expansion.stand_in();
            // rustc says nothing about the consts of a type that has an error in it.
            quote!(#prefix type #name = [(); #stand_in];)
        }
    };
    let statements = expansion.statements();
    quote!(#items const _: () = { #statements };)
}

fn header(input: ParseStream<'_>) -> syn::Result<Header> {
    let mut prefix = TokenStream::new();
    while !input.peek(Token![struct]) {
        if input.is_empty() {
            return Err(syn::Error::new(Span::call_site(), "`driver!` needs a name and addresses"));
        }
        prefix.extend([input.parse::<TokenTree>()?]);
    }
    input.parse::<Token![struct]>()?;
    let name = input.parse()?;
    let fields;
    let braces = syn::braced!(fields in input);
    let fields: TokenStream = fields.parse()?;
    let addresses = (|input: ParseStream<'_>| addresses(input, braces.span.join())).parse2(fields);
    Ok(Header { prefix, name, addresses, source: input.parse()? })
}

fn addresses(input: ParseStream<'_>, braces: Span) -> syn::Result<Addresses> {
    let (mut rom, mut ram, mut temp) = (None, None, None);
    while !input.is_empty() {
        let field: Ident = input.parse()?;
        input.parse::<Token![:]>()?;
        let value: LitInt = input.parse()?;
        let too_large = |range: &str| syn::Error::new(value.span(), format!("`{field}` takes an address {range}"));
        let in_ram = || value.base10_parse().map_err(|_| too_large("from 0x80 to 0xFF"));
        let is_new = match field.to_string().as_str() {
            "rom" => rom.replace(value.base10_parse().map_err(|_| too_large("up to 0xFFFF"))?).is_none(),
            "ram" => ram.replace(in_ram()?).is_none(),
            "temp" => temp.replace(in_ram()?).is_none(),
            _ => {
                return Err(syn::Error::new(field.span(), "expected `rom`, `ram` or `temp`"));
            }
        };
        if !is_new {
            return Err(syn::Error::new(field.span(), format!("`{field}` is stated twice")));
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    let missing = || syn::Error::new(braces, format!("both `rom` and `ram` must be stated\nhelp: {USAGE}"));
    let (rom, ram) = rom.zip(ram).ok_or_else(missing)?;
    Ok(Addresses { rom, ram, temp })
}

fn consts(expansion: &mut Expansion, program: &Program, addresses: Addresses) -> Result<TokenStream, Diagnostics> {
    let driver = Driver::build(program)?;
    let blobs = driver.link(addresses)?;
    expansion.warn(&driver.address_warnings(addresses));
    let (Addresses { rom, ram, .. }, ram_size) = (addresses, driver.costs().ram);
    let mut consts = quote! {
        /// The address of the code's first byte.
        pub const ROM: u16 = #rom;
        /// The first byte of RAM that the driver owns.
        pub const RAM: u8 = #ram;
        /// How many bytes of RAM it owns.
        pub const RAM_SIZE: usize = #ram_size;
    };
    let mut defined = BTreeSet::new();
    for blob in &blobs {
        let name = match blob.symbol("vcsnd_update") {
            Some(_) => format_ident!("CODE"),
            None => format_ident!("CODE_{}", blob.bank),
        };
        let patches: Vec<_> = blob.patches.iter().map(|patch| (patch.offset, patch.value)).collect();
        let (length, bytes) = (blob.bytes.len(), expansion.array(program, &blob.bytes, &patches));
        consts.extend(quote! {
            /// Code and data, which must be placed at [`ROM`](Self::ROM).
            pub const #name: [u8; #length] = #bytes;
        });
        for (symbol, value) in &blob.symbols {
            if defined.insert(symbol.as_str()) {
                consts.extend(symbol_const(symbol, *value));
            }
        }
    }
    Ok(consts)
}

/// `vcsnd_update` becomes `UPDATE`, with the type that its kind of value calls for.
fn symbol_const(symbol: &str, value: u32) -> TokenStream {
    let upper = symbol.to_ascii_uppercase();
    let name = upper.strip_prefix("VCSND_").unwrap_or(&upper);
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let kind = match name {
        "TEMP_SIZE" => quote!(usize),
        _ if starts(&["WORST_CYCLES", "CYCLES_"]) => quote!(u32),
        _ if starts(&["SOUND_", "BANK_OF_", "IN_", "OUT_", "TEMP"]) => quote!(u8),
        _ => quote!(u16),
    };
    let (name, value, doc) =
        (format_ident!("{name}"), Literal::u32_unsuffixed(value), format!("The export's `{symbol}`."));
    quote!(#[doc = #doc] pub const #name: #kind = #value;)
}
