const START: u16 = 0xF800;
const RAM: u8 = 0xA0;

vcsnd::driver! { struct Wide { rom: START, ram: 0x100 + RAM as u16 }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct NotRom { rom: START - 0x1000, ram: RAM }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct NoRoom { rom: START + 0x7F0, ram: RAM }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct PastRam { rom: START, ram: RAM + 0x5F }  MOVI AUDV, 8  DONE }
vcsnd::driver! { struct Overlap { rom: START, ram: RAM, temp: RAM + 1 }  backend bytecode  LKUP AUDV, t, R0  DONE  table t { 8 } }

fn main() {}
