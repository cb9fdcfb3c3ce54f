use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    budget 1 scanline
    MOVI AUDC, 4
    MOVI AUDF, 17
    MOVI AUDV, 8
    DONE
};

fn main() {}
