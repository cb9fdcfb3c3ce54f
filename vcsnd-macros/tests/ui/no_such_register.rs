use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    DONE
    MOVI R8, 1
    MOVI AUDV0, 8
};

fn main() {}
