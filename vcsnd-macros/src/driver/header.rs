//! What stands before the source in `driver!`: the type's name, its addresses and its calling convention.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Lit, LitInt, LitStr, Token};
use vcsnd_rom::Addresses;

pub const USAGE: &str = "start with `pub struct Audio { rom: 0xF800, ram: 0xE0 }`";

pub struct Header {
    /// Attributes and visibility.
    pub prefix: TokenStream,
    pub name: Ident,
    pub fields: syn::Result<Fields>,
    pub source: TokenStream,
}

pub struct Fields {
    pub rom: Address<u16>,
    pub ram: Address<u8>,
    pub temp: Option<Address<u8>>,
    /// Whether each entry point must take its arguments as llvm-mos passes them.
    pub is_c_abi: bool,
}

pub struct Address<T> {
    pub expression: TokenStream,
    pub span: Span,
    /// Known only for a literal. Anything else is for rustc to evaluate.
    value: Option<T>,
}

impl Fields {
    /// The addresses, if all are literals.
    pub fn addresses(&self) -> Option<Addresses> {
        let temp = match &self.temp {
            Some(temp) => Some(temp.value?),
            None => None,
        };
        Some(Addresses { rom: self.rom.value?, ram: self.ram.value?, temp })
    }
}

pub fn header(input: ParseStream<'_>) -> syn::Result<Header> {
    let mut prefix = TokenStream::new();
    while !input.peek(Token![struct]) {
        if input.is_empty() {
            return Err(syn::Error::new(Span::call_site(), "`driver!` needs a name and addresses"));
        }
        prefix.extend([input.parse::<TokenTree>()?]);
    }
    input.parse::<Token![struct]>()?;
    let name = input.parse()?;
    let inner;
    let braces = syn::braced!(inner in input);
    let inner: TokenStream = inner.parse()?;
    let fields = (|input: ParseStream<'_>| fields(input, braces.span.join())).parse2(inner);
    Ok(Header { prefix, name, fields, source: input.parse()? })
}

fn fields(input: ParseStream<'_>, braces: Span) -> syn::Result<Fields> {
    const IN_RAM: &str = "from 0x80 to 0xFF";
    let (mut rom, mut ram, mut temp, mut abi) = (None, None, None, None);
    while !input.is_empty() {
        let field: Ident = input.parse()?;
        input.parse::<Token![:]>()?;
        let is_new = match field.to_string().as_str() {
            "rom" => rom.replace(address(input, &field, "up to 0xFFFF")?).is_none(),
            "ram" => ram.replace(address(input, &field, IN_RAM)?).is_none(),
            "temp" => temp.replace(address(input, &field, IN_RAM)?).is_none(),
            "abi" => abi.replace(input.parse::<LitStr>()?).is_none(),
            _ => return Err(syn::Error::new(field.span(), "expected `rom`, `ram`, `temp` or `abi`")),
        };
        if !is_new {
            return Err(syn::Error::new(field.span(), format!("`{field}` is stated twice")));
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    if let Some(abi) = abi.as_ref().filter(|abi| abi.value() != "C") {
        return Err(syn::Error::new(abi.span(), "expected \"C\", the calling convention of llvm-mos"));
    }
    let missing = || syn::Error::new(braces, format!("both `rom` and `ram` must be stated\nhelp: {USAGE}"));
    let (rom, ram) = rom.zip(ram).ok_or_else(missing)?;
    Ok(Fields { rom, ram, temp, is_c_abi: abi.is_some() })
}

fn address<T: TryFrom<i64>>(input: ParseStream<'_>, field: &Ident, range: &str) -> syn::Result<Address<T>> {
    let span = input.span();
    let mut expression = TokenStream::new();
    while !is_at_end_of_value(input) {
        expression.extend([input.parse::<TokenTree>()?]);
    }
    let refusal = |span| syn::Error::new(span, format!("`{field}` takes an address {range}"));
    let in_range = |literal: LitInt| literal.base10_parse::<i64>().ok().and_then(|value| value.try_into().ok());
    let value = match syn::parse2(expression.clone()) {
        Ok(Lit::Int(literal)) => Some(in_range(literal).ok_or_else(|| refusal(span))?),
        Ok(_) => return Err(refusal(span)),
        Err(_) if expression.is_empty() => return Err(refusal(field.span())),
        Err(_) => None,
    };
    Ok(Address { expression, span, value })
}

/// A comma may also stand inside an expression, as in `size_of::<Pair<A, B>>()`, so the next field is what ends one.
fn is_at_end_of_value(input: ParseStream<'_>) -> bool {
    let ahead = input.fork();
    _ = ahead.parse::<Option<Token![,]>>();
    let is_field = ahead.parse::<Ident>().is_ok() && ahead.peek(Token![:]) && !ahead.peek(Token![::]);
    let ahead = input.fork();
    is_field || ahead.parse::<Option<Token![,]>>().is_ok() && ahead.is_empty()
}
