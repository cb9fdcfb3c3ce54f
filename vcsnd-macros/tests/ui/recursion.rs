use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    CALL deeper
    routine deeper() { MOVI AUDV, 8  DONE  CALL deeper }
};

fn main() {}
