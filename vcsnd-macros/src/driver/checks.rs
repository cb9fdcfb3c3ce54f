//! What rustc must check of a driver's addresses, since a macro cannot evaluate them.

use super::header::{Address, Fields};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use vcsnd_core::Scheme;

/// The address as a value of the type `kind`, or a panic that points at it.
pub fn narrowed<T>(address: &Address<T>, field: &str, kind: TokenStream, least: i128, most: i128) -> TokenStream {
    let message = format!("`{field}` takes an address from {least:#X} to {most:#X}");
    let (expression, refusal) = (&address.expression, quote_spanned!(address.span=> ::core::panic!(#message)));
    quote!(match ({ #expression }) as i128 {
        __vcsnd_value @ #least..=#most => __vcsnd_value as #kind,
        _ => #refusal,
    })
}

/// Statements that hold the consts of `name` to what `Driver::link` asks of addresses that it knows.
pub fn assertions(name: &Ident, fields: &Fields, size: usize, scheme: Scheme) -> TokenStream {
    let (bank_size, usable) = (scheme.bank_size, scheme.usable_bytes());
    let temp_span = fields.temp.as_ref().map_or(fields.ram.span, |temp| temp.span);
    let (rom, [ram, ram_end, temp, temp_end]) = (quote!((#name::ROM as usize)), ranges(name));
    let too_high = format!("the driver takes {size} bytes, and from `rom` there is no room for them");
    let rules = [
        (quote!(#rom & 0x1000 != 0), fields.rom.span, "`rom` is not in the cartridge: use $F000 to $FFFF, or a mirror"),
        (quote!(#rom % #bank_size + #size <= #usable), fields.rom.span, &too_high),
        (quote!(#ram_end <= 0x100), fields.ram.span, "the driver's variables would run past the end of the RAM"),
        (quote!(#temp_end <= 0x100), temp_span, "the driver's scratch bytes would run past the end of the RAM"),
        (
            quote!(#temp == #temp_end || #temp_end <= #ram || #ram_end <= #temp),
            temp_span,
            "the scratch bytes overlap the variables",
        ),
    ];
    let rules = rules.map(|(holds, span, message)| {
        let refusal = quote_spanned!(span=> ::core::panic!(#message));
        quote!(if !(#holds) { #refusal })
    });
    quote!(#(#rules)*)
}

/// A statement that warns if the driver would overwrite registers of llvm-mos.
///
/// Those are at $80 to $9F. A function may overwrite `__rc2` to `__rc19`, so the scratch bytes may lie there.
pub fn llvm_mos_warning(name: &Ident, fields: &Fields) -> TokenStream {
    let help = "`allow address` in the source silences this, for a game that llvm-mos does not compile";
    let [ram, _, temp, temp_end] = ranges(name);
    let warning = |holds: TokenStream, span: Span, advice: &str| {
        let message = format!("llvm-mos keeps its registers at $80 to $9F: {advice}\nnote: {help}");
        let check = Ident::new("check", span);
        // The deprecated function exists only if the condition holds, so rustc's own evaluation decides. The trait also
        // serves rust-analyzer, which cannot evaluate it. The attribute keeps this a warning under `deny(warnings)`,
        // since the addresses may be right for another toolchain.
        quote!(#[warn(warnings, deprecated)] const _: () = {
            struct ReservedRam<const IS_RESERVED: bool>;
            #[allow(dead_code)] impl ReservedRam<true> { #[deprecated(note = #message)] const fn #check() {} }
            #[allow(dead_code)] trait Otherwise { fn #check() {} }
            impl<const IS_RESERVED: bool> Otherwise for ReservedRam<IS_RESERVED> {}
            let _ = ReservedRam::<{ #holds }>::#check;
        };)
    };
    let variables = warning(quote!(#ram < 0xA0), fields.ram.span, "put `ram` at 0xA0 or above");
    let scratch = fields.temp.as_ref().map(|stated| {
        let clobbers = quote!(#temp < #temp_end && (#temp < 0x82 || #temp < 0xA0 && #temp_end > 0x94));
        warning(clobbers, stated.span, "keep the scratch bytes within $82 to $93, or at 0xA0 or above")
    });
    quote!(#variables #scratch)
}

/// Expressions for where the variables start and end, and then the scratch bytes.
fn ranges(name: &Ident) -> [TokenStream; 4] {
    let [ram, temp] = [quote!((#name::RAM as usize)), quote!((#name::TEMP as usize))];
    [ram.clone(), quote!(#ram + #name::RAM_SIZE), temp.clone(), quote!(#temp + #name::TEMP_SIZE)]
}
