//! The procedural macros behind `vcsnd::sound_script!`, `vcsnd::cartridge!` and `vcsnd::driver!`.
//!
//! Depend on the `vcsnd` crate, which documents them. This one only carries source in and consts out:
//! `input` and `spell` make the source, `expand` and `driver` make the consts, and `locate` puts each
//! diagnostic on the tokens that it is about.

#![deny(missing_docs)]

mod driver;
mod expand;
mod input;
mod locate;
mod report;
mod spell;

use proc_macro::TokenStream;

/// Takes the path of the `vcsnd` crate, as one token, and then the source.
#[doc(hidden)]
#[proc_macro]
pub fn sound_script(tokens: TokenStream) -> TokenStream {
    expand::sound_script(tokens.into()).into()
}

/// Takes the source.
#[doc(hidden)]
#[proc_macro]
pub fn cartridge(tokens: TokenStream) -> TokenStream {
    expand::cartridge(tokens.into()).into()
}

/// Takes the path of the `vcsnd` crate, as one token, and then the header and the source.
#[doc(hidden)]
#[proc_macro]
pub fn driver(tokens: TokenStream) -> TokenStream {
    driver::expand(tokens.into()).into()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use proc_macro2::TokenStream;

    const PIECES: &str = r###"MOVI|MOVI AUDV,|MOVI R0, 1|DONE|GO|LKUP|CALL|R0|a|a:|r#a|'a|,|;|:|#|$|%|-|<<|..=|in|!|/|*|1|300|1.|1e3|4k
        |0x1F|'}'|b'{'|b"}"|c"x"|"é\n"|r#"""#|""|"DONE ; x"|{X}|{X in 0..=3}|{in}|#[doc]|#![doc = "x"]|script a|table a|routine a
        |song a|bank 1|title|const a =|file|import|file "missing"|file "Cargo.toml"|file "src"|pub|struct A|rom: 0xF000,|ram: 0x80,|é"###;

    fn random_tokens(rng: &mut Rng, depth: usize) -> String {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        let piece = |rng: &mut Rng| match ["{}", "{}", "()", "[]"].get(rng.usize(..20)) {
            Some(pair) if depth > 0 => format!("{} {} {}", &pair[..1], random_tokens(rng, depth - 1), &pair[1..]),
            _ => pieces[rng.usize(..pieces.len())].to_owned(),
        };
        (0..rng.usize(..7)).map(|_| piece(rng) + " ").collect()
    }

    #[test]
    fn any_tokens_give_a_value_or_an_error() {
        for (seed, mut rng) in vcsnd_seeds::seeds(2_000) {
            let text = random_tokens(&mut rng, 3);
            let after = |start: &str| format!("{start} {text}").parse::<TokenStream>().unwrap();
            let (expansion, value) = match seed % 4 {
                0 => (crate::expand::sound_script(after("vcsnd")), "from_parts (b\""),
                1 => (crate::expand::cartridge(after("")), "* b\""),
                2 => (crate::driver::expand(after("vcsnd")), "CODE"),
                _ => (crate::driver::expand(after("vcsnd struct A { rom: 0xF000, ram: 0x80 }")), "CODE"),
            };
            let expansion = expansion.to_string();
            assert!(expansion.contains(value) != expansion.contains("compile_error"), "{text}\n{expansion}");
        }
    }
}
