use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI AUDV, 0 ; MOVI AUDV, 15
    DONE;
};

fn main() {}
