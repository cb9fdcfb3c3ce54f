use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
again:
    LKUP AUDF, wobbel, REG0
again:
    GO agian
    table wobble { 1, 2 }
};

fn main() {}
