use vcsnd::{Script, cartridge, sound_script};

pub const LOW: Script = sound_script! { MOVI AUDC, 6  MOVI AUDV, 8  WAIT 30 };
pub const HIGH: Script = sound_script! { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 30 };

static BOTH: [u8; 4096] = cartridge!(LOW, crate::HIGH);
static ONE: [u8; 4096] = cartridge!(HIGH);

fn main() {}
