//! TIATracker songs.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    vcsnd_fuzz::check_import(file, |options| options.tv = Some(vcsnd_core::Tv::Pal));
});
