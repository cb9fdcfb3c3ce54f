//! What every stage, and the importers, know about music: notes and their tuning, envelopes, loops, and how a song
//! is written out as source.

pub(crate) mod cycle;
pub(crate) mod envelopes;
mod listing;
mod tuning;

pub use cycle::shorten;
pub use listing::{list_words, listing};
pub(crate) use tuning::describe_error;
pub use tuning::{Key, NearestNote, Note, Scale, Tuning, pitch_of};

/// How far out of tune a note may be, in cents, unless its song says otherwise.
pub const DEFAULT_TOLERANCE: u16 = 20;
