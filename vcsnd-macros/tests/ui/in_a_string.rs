use vcsnd::{Script, sound_script};

const STRING: Script = sound_script!(
    "MOVI AUDF, $1E ; low
     MOVI AUDV, $10 ; too loud
     DONE"
);
const PATH: Script = sound_script!("beep.vcsnd");
const INCLUDED: Script = sound_script!(include_str!("beep.vcsnd"));

fn main() {}
