//! MIDI files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    vcsnd_fuzz::check_import(file, |options| (options.bars, options.loops) = ("2-3".parse().ok(), true));
});
