//! Cartridge images. The file's length picks a scheme, and its bytes are the code that each bank starts with.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let scheme = vcsnd_core::Scheme::ALL[file.len() % 5];
    let mut bank = [&[0xFF; 0x100], file].concat();
    bank.resize(scheme.bank_size - 4, 0xEA);
    bank.extend([0x00, 0xF1, 0x00, 0xF1]);
    let mut options = vcsnd_import::Options::default();
    options.frames = Some(24);
    options.presses.extend("fire@2".parse());
    vcsnd_fuzz::check_import_with(&bank.repeat(scheme.banks.into()), &options);
});
