//! The `pub struct Audio { rom: 0xF800, ram: 0x80 }` that `driver!` starts with.

use crate::spell::{is_mark, is_word, uncaptured};
use crate::tokens::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use litrs::IntegerLit;
use vcsnd_core::lean::Gather;
use vcsnd_rom::Addresses;

const HELP: &str = "help: start with `pub struct Audio { rom: 0xF800, ram: 0x80 }`";

pub struct Header {
    /// Attributes and visibility.
    pub prefix: TokenStream,
    pub name: Ident,
    pub addresses: Result<Addresses, Fault>,
    pub source: Vec<TokenTree>,
}

pub struct Fault {
    pub span: Span,
    pub message: String,
}

impl Fault {
    /// At `found`, or at `end` if nothing was.
    fn expected(what: &str, found: Option<&TokenTree>, end: Span) -> Fault {
        Fault { span: found.map_or(end, TokenTree::span), message: format!("expected {what}\n{HELP}") }
    }
}

impl Header {
    pub fn read(tokens: TokenStream) -> Result<Header, Fault> {
        let (mut trees, end) = (tokens.into_iter().collect_vec(), Span::call_site());
        let Some(keyword) = trees.iter().position(|tree| is_word(tree, "struct")) else {
            return Err(Fault { span: end, message: format!("`driver!` needs a name and addresses\n{HELP}") });
        };
        let name = match trees.get(keyword + 1).map(uncaptured) {
            Some(TokenTree::Ident(name)) => name,
            other => return Err(Fault::expected("a name", other.as_ref(), end)),
        };
        let addresses = match trees.get(keyword + 2).map(uncaptured) {
            Some(TokenTree::Group(fields)) if fields.delimiter() == Delimiter::Brace => addresses(&fields),
            other => return Err(Fault::expected("the addresses in `{ }`", other.as_ref(), end)),
        };
        let source = trees.split_off(keyword + 3);
        trees.truncate(keyword);
        Ok(Header { prefix: TokenStream::from_iter(trees), name, addresses, source })
    }
}

fn addresses(fields: &Group) -> Result<Addresses, Fault> {
    let (mut rom, mut ram, mut temp) = (None, None, None);
    let trees = fields.stream().into_iter().map_vec(|tree| uncaptured(&tree));
    for field in trees.chunks(4) {
        let expected = |what, place: usize| Fault::expected(what, field.get(place), fields.span_close());
        let name = field[0].to_string();
        if !matches!(name.as_str(), "rom" | "ram" | "temp") {
            return Err(expected("`rom`, `ram` or `temp`", 0));
        }
        if !field.get(1).is_some_and(|tree| is_mark(tree, ':')) {
            return Err(expected("`:`", 1));
        }
        let Some(Ok(value)) = field.get(2).map(|tree| IntegerLit::parse(tree.to_string())) else {
            return Err(expected("an integer literal", 2));
        };
        let too_large = |range| Fault { span: field[2].span(), message: format!("`{name}` takes an address {range}") };
        let in_ram = || value.value().ok_or_else(|| too_large("from 0x80 to 0xFF"));
        let is_new = match name.as_str() {
            "rom" => rom.replace(value.value().ok_or_else(|| too_large("up to 0xFFFF"))?).is_none(),
            "ram" => ram.replace(in_ram()?).is_none(),
            _ => temp.replace(in_ram()?).is_none(),
        };
        if !is_new {
            return Err(Fault { span: field[0].span(), message: format!("`{name}` is stated twice") });
        }
        if field.get(3).is_some_and(|tree| !is_mark(tree, ',')) {
            return Err(expected("`,`", 3));
        }
    }
    let (Some(rom), Some(ram)) = (rom, ram) else {
        return Err(Fault { span: fields.span(), message: format!("both `rom` and `ram` must be stated\n{HELP}") });
    };
    Ok(Addresses { rom, ram, temp })
}
