#![deny(warnings)]

use vcsnd::{Script, sound_script};

pub const WARNS: Script = sound_script! {
    MOVI REG0, 010
    STOP
    DONE
};

pub const ALLOWS: Script = sound_script! {
    allow leading_zero, unused_value, unreachable, inaudible
    MOVI REG0, 010
    STOP
    DONE
};

fn main() {}
