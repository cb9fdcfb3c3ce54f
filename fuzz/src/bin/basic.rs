//! batari Basic and 7800basic programs.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    vcsnd_fuzz::check_import(file, |options| options.columns = "frames,audf,audv,audc=4".parse().ok());
});
