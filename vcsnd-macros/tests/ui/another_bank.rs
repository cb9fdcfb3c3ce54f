static ROM: [u8; 8192] = vcsnd::cartridge! {
    bank 0 {
        script jumps { MOVI AUDV, 8  GO far }
        script looks { LKUP AUDV, levels, REG0  DONE }
        script calls { CALL fade }
    }
    bank 1 {
        script far { MOVI AUDV, 8  DONE }
        table levels { 8 }
        routine fade() { MOVI AUDV, 4  DONE }
    }
};

fn main() {}
