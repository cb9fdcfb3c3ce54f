//! The last step of linking a `driver!`, which runs in a const because only rustc knows the addresses.

/// Puts addresses into `code`. Each relocation is an offset, a place in `bases`, an addend, a shift and a mask.
#[doc(hidden)]
pub const fn relocate<const N: usize>(
    mut code: [u8; N],
    bases: [u16; 3],
    mut relocations: &[(usize, usize, u16, u8, u8)],
) -> [u8; N] {
    while let &[(offset, base, addend, shift, mask), ref rest @ ..] = relocations {
        let byte = (bases[base].wrapping_add(addend) >> shift) as u8;
        code[offset] = code[offset] & !mask | byte & mask;
        relocations = rest;
    }
    code
}
