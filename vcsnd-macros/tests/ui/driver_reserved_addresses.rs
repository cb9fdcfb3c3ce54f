// The warnings stay warnings, since the addresses may be right for another toolchain.
#![deny(warnings)]

const SCRATCH: u8 = 0x80;

vcsnd::driver! { pub struct Low { rom: 0xF800, ram: 0x9F }  MOVI AUDV, 8  DONE }
vcsnd::driver! { pub struct Pointer { rom: 0xF800, ram: 0xA0, temp: SCRATCH }  backend bytecode  LKUP AUDV, t, R0  DONE  table t { 8 } }
vcsnd::driver! { pub struct Fine { rom: 0xF800, ram: 0xA0, temp: SCRATCH + 2 }  backend bytecode  LKUP AUDV, t, R0  DONE  table t { 8 } }
vcsnd::driver! { pub struct Allowed { rom: 0xF800, ram: 0x80 }  allow address  MOVI AUDV, 8  DONE }

fn main() {
    let _: () = "an error, so that the warnings are compared";
}
