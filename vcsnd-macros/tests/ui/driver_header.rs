vcsnd::driver! { struct { rom: 0xF000, ram: 0x80 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Round(rom: 0xF000, ram: 0x80)  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Unknown { rom: 0xF000, zp: 0x80 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Equals { rom = 0xF000, ram = 0x80 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Text { rom: "$F000", ram: 0x80 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Negative { rom: 0xF000, ram: -1 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct CutOff { rom: 0xF000, ram: }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct NoComma { rom: 0xF000 ram: 0x80 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Twice { rom: 0xF000, ram: 0x80, rom: 0xF800 }  MOVI AUDV, 8  DONE }

fn main() {}
