use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI R0, R1
    MOVR R0, #1
    MOIV R0, 1
again
    GO again
};

fn main() {}
