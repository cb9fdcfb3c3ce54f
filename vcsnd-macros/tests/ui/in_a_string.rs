use vcsnd::{Script, sound_script};

const STRING: Script = sound_script!(
    "MOVI AUDF, $1E ; low
     MOVI AUDV, $10 ; too loud
     DONE"
);

fn main() {}
