use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI AUDV, 8
    DONE
    RET
};

fn main() {}
