//! Rust code from a template with holes.
//!
//! With quote, syn and their build scripts, a user's clean build would take a tenth longer.

use crate::tokens::{Group, Ident, Literal, Span, TokenStream, TokenTree};

/// `rust!("let a = $b;", b)` is that code, with the tokens of the variable `b` for `$b`.
/// With `span =>` first, the template's own tokens get that span.
macro_rules! rust {
    ($template:literal $(, $hole:ident)* $(,)?) => {
        rust!($crate::tokens::Span::call_site() => $template $(, $hole)*)
    };
    ($span:expr => $template:literal $(, $hole:ident)*) => {
        $crate::template::fill($template, $span, &[$((stringify!($hole), $crate::template::Fill::tokens(&$hole))),*])
    };
}
pub(crate) use rust;

/// What can go in a hole. Text becomes a string literal, never code.
pub trait Fill {
    fn tokens(&self) -> TokenStream;
}

macro_rules! fill_with {
    ($($type:ty: |$value:ident| $tree:expr;)*) => {$(
        impl Fill for $type {
            fn tokens(&self) -> TokenStream {
                let $value = self;
                TokenTree::from($tree).into()
            }
        }
    )*};
}

fill_with! {
    Ident: |name| name.clone();
    Literal: |literal| literal.clone();
    String: |text| Literal::string(text);
    u8: |number| Literal::u8_suffixed(*number);
    u16: |number| Literal::u16_suffixed(*number);
    u32: |number| Literal::u32_suffixed(*number);
    usize: |number| Literal::usize_suffixed(*number);
    i128: |number| Literal::i128_suffixed(*number);
}

impl Fill for TokenStream {
    fn tokens(&self) -> TokenStream {
        self.clone()
    }
}

pub fn fill(template: &str, span: Span, holes: &[(&str, TokenStream)]) -> TokenStream {
    fill_tokens(template.parse().expect("a template is Rust"), span, holes)
}

fn fill_tokens(template: TokenStream, span: Span, holes: &[(&str, TokenStream)]) -> TokenStream {
    let (mut trees, mut code) = (template.into_iter(), Vec::new());
    while let Some(tree) = trees.next() {
        let mut tree = match tree {
            TokenTree::Punct(mark) if mark.as_char() == '$' => {
                let name = trees.next().expect("a hole has a name").to_string();
                code.push(holes.iter().find(|hole| hole.0 == name).expect("each hole is given").1.clone());
                continue;
            }
            TokenTree::Group(group) => Group::new(group.delimiter(), fill_tokens(group.stream(), span, holes)).into(),
            leaf => leaf,
        };
        tree.set_span(span);
        code.push(tree.into());
    }
    join(code)
}

pub fn join(parts: Vec<TokenStream>) -> TokenStream {
    TokenStream::from_iter(parts)
}
