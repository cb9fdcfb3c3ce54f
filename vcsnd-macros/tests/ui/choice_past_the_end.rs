use vcsnd::{Script, sound_script};

const SOUND: Script = sound_script! {
    MOVI AUDV, 8
    MOVI REG0, {1}
    ONGO REG0
    GO end
    GO end
end:
    DONE
};

fn main() {}
