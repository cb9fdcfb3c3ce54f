use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    ADDI AUDF, 1
    MOVR REG0, AUDV
};

fn main() {}
