//! The macros. Each is a wrapper, so that `$crate` keeps working when the dependency is renamed.

/// Compiles one sound, with its routines, tables and constants, to a const [`Script`](crate::Script).
///
/// ```
/// use vcsnd::{Script, sound_script};
///
/// const VOLUME: u8 = 12;
/// const ZAP: Script = sound_script! {
///     MOVI AUDC, 4
///     MOVI AUDV, {VOLUME}     // a Rust const, checked to be from 0 to 15
/// fall:
///     MOVR AUDF, REG0
///     DONE
///     ADDI REG0, 2
///     CMPI REG0, 24
///     GO fall
/// };
/// const _: () = assert!(ZAP.worst_cycles() < 380);
/// ```
///
/// The source may also be one string literal, in which `;` starts a comment and `$1E` and `C#4` may be written:
///
/// ```
/// const BEEP: vcsnd::Script = vcsnd::sound_script!("
///     MOVI AUDF, $1E  ; a low note
///     MOVI AUDV, 8
///     WAIT 10
/// ");
/// ```
///
/// Before either may stand any number of `file "path.vcsnd"`, with a path from the folder of your `Cargo.toml`.
/// Editing such a file rebuilds the crate. With the `import` feature, `import "song.ttt"` reads other tools' files.
/// A `file` is read as the command reads it, so it may also be stored bytecode.
#[macro_export]
macro_rules! sound_script {
    ($($source:tt)*) => {
        $crate::__macros::sound_script! { $crate $($source)* }
    };
}

/// Compiles sounds to a whole jukebox cartridge, as a const array of bytes.
///
/// It takes source as [`sound_script!`] does, and not `Script` consts, which `Builder` joins. The size is 4K, or
/// else the smallest that holds everything, unless the source states one, as in `size 8k`.
///
/// ```
/// static ROM: [u8; 8192] = vcsnd::cartridge! {
///     tv pal
///     bank 0 { script low  { MOVI AUDC, 6  MOVI AUDV, 8  WAIT 30 } }
///     bank 1 { script high { MOVI AUDC, 4  MOVI AUDV, 8  WAIT 30 } }
/// };
/// ```
#[macro_export]
macro_rules! cartridge {
    ($($source:tt)*) => {
        $crate::__macros::cartridge! { $($source)* }
    };
}

/// Assembles a driver and its sounds for fixed addresses, and defines a type that holds the result as consts.
///
/// After the type's name and the addresses, it takes source as [`sound_script!`] does. Each address is a const
/// expression. `temp`, the first scratch byte, is optional and follows the driver's own RAM by default. With
/// `abi: "C"`, every entry point takes its arguments as llvm-mos passes them.
///
/// ```
/// vcsnd::driver! {
///     pub struct Audio { rom: 0xF800, ram: 0xE0, temp: 0x82 }
///
///     script jump { MOVI AUDC, 4  MOVI AUDF, 12  MOVI AUDV, 8  WAIT 6 }
///     script land { MOVI AUDC, 8  MOVI AUDF, 20  MOVI AUDV, 6  WAIT 3 }
/// }
///
/// // The linker must put this at `Audio::ROM`.
/// static CODE: [u8; Audio::CODE.len()] = Audio::CODE;
/// assert_eq!(Audio::SOUND_LAND, 1);
/// assert!((Audio::ROM..Audio::ROM + CODE.len() as u16).contains(&Audio::UPDATE));
/// ```
///
/// | Const | Type | Meaning |
/// |---|---|---|
/// | `CODE` | `[u8; N]` | Code and data |
/// | `ROM` | `u16` | Where `CODE` must be |
/// | `RAM`, `TEMP` | `u8` | The first byte that the driver owns, and the first that it borrows during a call |
/// | `RAM_SIZE`, `TEMP_SIZE` | `usize` | How many of each |
/// | `INIT`, `PLAY`, `UPDATE` | `u16` | Entry points, as are those that `calls` asks for and each input's `SET_NAME` |
/// | `SOUND_NAME` | `u8` | A sound's number |
/// | `IN_NAME`, `OUT_NAME` | `u8` | The address of an input, or of channel 0's published register |
/// | `WORST_CYCLES`, `CYCLES_PLAY`, ... | `u32` | The bound on an update, and on each other call |
///
/// With several banks, `CODE` and each entry point end in `_N`, and `BANK_OF_NAME` gives a sound's bank.
#[macro_export]
macro_rules! driver {
    ($($source:tt)*) => {
        $crate::__macros::driver! { $crate $($source)* }
    };
}
