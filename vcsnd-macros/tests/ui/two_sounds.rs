use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    script low { MOVI AUDV, 8  DONE }
    script high { MOVI AUDV, 9  DONE }
};

fn main() {}
