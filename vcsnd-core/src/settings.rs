//! Choices about the whole program, made in the source or by the caller.

use crate::{Channel, Cycles};
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            /// Every choice.
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// Its spelling in source and on the command line.
            pub const fn name(self) -> &'static str {
                match self { $($name::$variant => $word,)* }
            }
        }

        impl FromStr for $name {
            type Err = String;
            fn from_str(word: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|choice| choice.name().eq_ignore_ascii_case(word));
                found.copied().ok_or_else(|| format!("expected one of {}", [$($word),*].join(", ")))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}

choice! {
    /// A television standard.
    Tv {
        /// 262 lines, about 60 frames a second.
        Ntsc = "ntsc",
        /// 312 lines, about 50 frames a second.
        Pal = "pal",
        /// A PAL console that draws 262 lines.
        Pal60 = "pal60",
    }
}

choice! {
    /// A way to turn a program into 6502 code.
    Backend {
        /// An interpreter that runs the portable bytecode.
        Bytecode = "bytecode",
        /// Code and packed data generated for this one program.
        Native = "native",
    }
}

choice! {
    /// What to spend least of.
    Optimize {
        /// ROM, and of equals RAM.
        Size = "size",
        /// Cycles in the worst frame.
        Speed = "speed",
        /// Little RAM and few cycles, for a few percent more ROM.
        Balanced = "balanced",
        /// RAM: a byte of RAM, scratch or stack is worth 64 of ROM.
        Ram = "ram",
    }
}

choice! {
    /// The size of a cartridge.
    CartridgeSize {
        /// Half a bank.
        K2 = "2k",
        /// One bank.
        K4 = "4k",
        /// Two banks, with F8 switching.
        K8 = "8k",
        /// Four banks, with F6 switching.
        K16 = "16k",
        /// Eight banks, with F4 switching.
        K32 = "32k",
    }
}

choice! {
    /// Entry points and variables that a driver has only if the game asks for them.
    Call {
        /// `vcsnd_play_any`: start a script on whichever channel is free.
        PlayAny = "play_any",
        /// `vcsnd_stop`: stop the script on one channel.
        Stop = "stop",
        /// `vcsnd_stop_song`: stop the song and leave the scripts.
        StopSong = "stop_song",
        /// `vcsnd_stop_all`: stop everything.
        StopAll = "stop_all",
        /// `vcsnd_pause` and `vcsnd_resume`.
        Pause = "pause",
        /// `vcsnd_is_playing`: ask whether a sound still plays.
        IsPlaying = "is_playing",
        /// `vcsnd_request`: start a sound by storing one byte. It brings `vcsnd_play_any` with it.
        Request = "request",
        /// `vcsnd_pause_song` and `vcsnd_resume_song`: pause the song and leave the scripts.
        PauseSong = "pause_song",
        /// `vcsnd_song_volume`: make the song quieter.
        SongVolume = "song_volume",
        /// `vcsnd_volumes`: read each channel's volume.
        Volumes = "volumes",
    }
}

impl Tv {
    /// Scanlines in a frame.
    pub const fn lines(self) -> u32 {
        match self {
            Tv::Ntsc | Tv::Pal60 => 262,
            Tv::Pal => 312,
        }
    }

    /// The console's colour clock, in hertz. A scanline takes 228 of them.
    pub const fn color_clock(self) -> u32 {
        match self {
            Tv::Ntsc => 3_579_545,
            Tv::Pal | Tv::Pal60 => 3_546_894,
        }
    }

    /// Frames in a second.
    pub fn frame_rate(self) -> f64 {
        f64::from(self.color_clock()) / f64::from(228 * self.lines())
    }

    /// Ticks of the audio circuit in a second: two to a scanline.
    pub fn sample_rate(self) -> f64 {
        f64::from(self.color_clock()) / 114.0
    }
}

/// A place in a cartridge's own RAM, which is written at one address and read at another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CartridgeRam {
    /// The address at which its first byte is written.
    pub write: u16,
    /// The address at which that byte is read.
    pub read: u16,
}

impl CartridgeRam {
    /// The start of a Superchip's 128 bytes.
    pub const SUPERCHIP: CartridgeRam = CartridgeRam::new(0x1000, 0x1080);

    /// The place whose first byte has these addresses.
    pub const fn new(write: u16, read: u16) -> CartridgeRam {
        CartridgeRam { write, read }
    }
}

/// Choices about a whole program. `None` leaves a choice to the source, and then to its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// NTSC by default.
    pub tv: Option<Tv>,
    /// By default, whichever suits `optimize` best and meets the budget.
    pub backend: Option<Backend>,
    /// Size by default.
    pub optimize: Option<Optimize>,
    /// By default 4K, or else the smallest that holds everything.
    pub size: Option<CartridgeSize>,
    /// The most that one `jsr vcsnd_update` may take.
    pub budget: Option<Cycles>,
    /// The most bytes of RAM that the driver may own, scratch bytes aside.
    pub ram_budget: Option<u8>,
    /// The optional entry points that the game wants.
    pub calls: BTreeSet<Call>,
    /// The most bytes of ROM that the driver may take, in all its banks together.
    pub rom_budget: Option<u16>,
    /// The one channel that songs play on. By default they take both.
    pub song_channel: Option<Channel>,
    /// The one channel that scripts and effects play on, whichever the game names.
    pub script_channel: Option<Channel>,
    /// Whether a cartridge's jukebox follows priorities, as a game does. By default it plays whatever is chosen.
    pub jukebox_priorities: bool,
    /// Where a game's driver keeps its state between calls. By default that is page zero.
    pub cartridge_ram: Option<CartridgeRam>,
}
