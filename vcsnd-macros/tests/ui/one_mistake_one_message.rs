//! Whatever uses a faulty sound adds no error of its own.

const SOUND: vcsnd::Script = vcsnd::sound_script! { MOVI AUDV, 16  DONE };
const ARRAY: [u8; SOUND.bytes().len()] = SOUND.to_array();
const _: () = assert!(SOUND.worst_cycles() > 10);

static ROM: [u8; 4096] = vcsnd::cartridge! {};

vcsnd::driver! {
    struct Audio { rom: 0xF000, ram: 0x80 }
    script jump { MOVI AUDV, 16  DONE }
}

fn main() {
    let rom = vcsnd::cartridge! { MOVI AUDV, 16  MOVI AUDF, 32 };
    let _ = (ARRAY, ROM, rom.len(), Audio::CODE.len(), Audio::SOUND_JUMP);
}
