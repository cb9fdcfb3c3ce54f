vcsnd::driver! { MOVI AUDV, 8  DONE }

vcsnd::driver! {
    struct NoRam { rom: 0xF000 }
    MOVI AUDV, 8  DONE
}

vcsnd::driver! {
    struct Wide { rom: 0xF000, ram: 0x180 }
    MOVI AUDV, 8  DONE
}

vcsnd::driver! {
    struct NotRom { rom: 0x8000, ram: 0x80 }
    MOVI AUDV, 8  DONE
}

fn main() {}
