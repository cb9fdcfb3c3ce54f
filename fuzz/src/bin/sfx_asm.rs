//! The tables of `sfx.asm`.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    vcsnd_fuzz::check_import(file, |_| {});
});
