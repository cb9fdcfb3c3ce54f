//! The source language.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    vcsnd_fuzz::check_file(file);
});
