use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI AUDV, 8
again:
    ADDI REG0, 2
    CMPI REG0, 7
    GO again
    DONE
};

fn main() {}
