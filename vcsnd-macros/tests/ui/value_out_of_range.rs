use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI R0, 256
    MOVI AUDV, 16
    MOVI AUDF, 4 * (7 + 1)
    ADDI R0, -1
};

fn main() {}
