use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI AUDV, 8
again:
    LKUP AUDF, steps, REG1
    WAIT 4
    ADDI REG1, 1
    GO again
    table steps { 10, 11 }
};

fn main() {}
