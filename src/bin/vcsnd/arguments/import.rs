//! The options that only `vcsnd import` has. The comments on the fields are the text of `--help`.

use super::values;
use clap::Args;
use vcsnd_import::{Bars, Options, Press, TickRate};

#[derive(Args)]
pub struct ImportOptions {
    /// Make the result repeat: a trace from where it starts to repeat, a MIDI file or a table with --columns from its start
    #[arg(long = "loop")]
    loops: bool,

    /// The tracks to take notes from, by their numbers in the import's list, separated by commas [default: all]
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', help_heading = "MIDI files")]
    tracks: Vec<usize>,
    /// The bars to import, counted from 1 [default: all]
    #[arg(long, value_name = "FIRST-LAST", help_heading = "MIDI files")]
    bars: Option<Bars>,

    /// The tables to import, separated by commas [default: all that hold sound]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "BASIC programs")]
    tables: Vec<String>,
    /// The value that ends a sound [default: what the program tests for, else 255]
    #[arg(long, value_name = "BYTE", value_parser = values::number::<u8>, help_heading = "BASIC programs")]
    end_mark: Option<u8>,

    /// Rows in a second [default: what the trace states, else one for each frame]
    #[arg(long, value_name = "HZ", help_heading = "Traces")]
    tick_rate: Option<TickRate>,

    /// How many frames to listen to [default: until it repeats or ends, and six minutes at most]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Cartridge images")]
    frames: Option<u32>,
    /// How many frames to run before listening
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true, help_heading = "Cartridge images")]
    skip: u32,
    /// Hold reset, select, bw, difficulty, up, down, left, right or fire, with a 2 after it for the second player's. May be repeated
    #[arg(long = "press", value_name = "CONTROL@FRAME[-LAST]", help_heading = "Cartridge images")]
    presses: Vec<Press>,
}

impl ImportOptions {
    pub fn add_to(&self, options: &mut Options) {
        options.loops = self.loops;
        options.tracks.clone_from(&self.tracks);
        options.bars.clone_from(&self.bars);
        options.tables.clone_from(&self.tables);
        options.end_mark = self.end_mark;
        options.tick_rate = self.tick_rate;
        options.frames = self.frames;
        options.skip = self.skip;
        options.presses.clone_from(&self.presses);
    }
}
