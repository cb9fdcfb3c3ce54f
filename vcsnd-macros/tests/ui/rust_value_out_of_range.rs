use vcsnd::{Script, sound_script};

const VOLUME: u8 = 16;

static SOUND: Script = sound_script! {
    MOVI AUDV, {VOLUME}
    MOVI AUDF, {-1}
    MOVI AUDC, {VOLUME / 4 in 0..=3}
    DONE
};

vcsnd::driver! {
    struct Unused { rom: 0xF000, ram: 0xE0 }
    MOVI AUDV, {VOLUME}
    DONE
}

fn main() {
    let _in_a_function = sound_script! { MOVI AUDV, {VOLUME}  DONE };
}
