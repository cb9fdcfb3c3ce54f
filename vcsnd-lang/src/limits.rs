//! How large a program may be. Each limit is far above what fits a cartridge.

/// In one file.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// Words, numbers and punctuation marks in all the files together.
pub const MAX_TOKENS: usize = 2_000_000;
/// Brackets of any kind inside one another.
pub const MAX_NESTING: usize = 64;
pub const MAX_NAME_LENGTH: usize = 128;
pub const MAX_INSTRUCTIONS: usize = 250_000;
pub const MAX_SOUNDS: usize = 10_000;
pub const MAX_ROUTINES: usize = 10_000;
pub const MAX_TABLES: usize = 10_000;
/// Inputs and published registers together. Each takes at least one of the console's 128 bytes of RAM.
pub const MAX_GAME_REGISTERS: usize = 32;
/// What a one-byte index reaches.
pub const MAX_TABLE_ENTRIES: usize = 256;
pub const MAX_BANK: i64 = 15;
