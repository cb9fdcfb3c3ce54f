use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    CALL pair, 1
    routine pair(a, b) { GO sound }
};

fn main() {}
