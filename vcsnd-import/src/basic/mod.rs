//! The sound tables of 7800basic and batari Basic programs.

mod scan;
mod script;
mod sfx7800;

use crate::remark::quoted;
use crate::{Input, Names, Place, Remark, comment};
use scan::Table;
use script::{Chunk, script};

/// The largest cartridges hold 512K, so no real program comes near.
const MAX_PROGRAM_BYTES: usize = 2 << 20;

enum Sound {
    Script { priority: u8, chunks: Vec<Chunk> },
}

/// Why a table gives no sound.
enum Miss {
    /// It holds something else, such as a picture.
    NoSound(Remark),
    /// It holds a sound that cannot be read for certain.
    Refused(Remark),
}

pub(crate) fn has_table(text: &str) -> bool {
    scan::lines(text).any(|line| scan::opened(&line).is_some())
}

fn read(table: &Table<'_>, warnings: &mut Vec<Remark>) -> Result<Vec<Sound>, Miss> {
    if sfx7800::has_header(table) {
        return sfx7800::read(table, warnings).map(|sound| vec![sound]);
    }
    Err(Miss::NoSound(
        table.name.place().remark("it does not start with $10"),
    ))
}

pub(crate) fn import(input: &Input<'_>, warnings: &mut Vec<Remark>) -> Result<String, Remark> {
    if input.text.len() > MAX_PROGRAM_BYTES {
        let limit = MAX_PROGRAM_BYTES >> 20;
        return Err(Place::File.remark(format!(
            "the BASIC program is larger than the limit of {limit} MiB"
        )));
    }
    let mut names = Names::default();
    let mut items = Vec::new();
    let mut first_miss = None;
    for table in scan::tables(input.text)? {
        let wanted = table.name.text;
        match read(&table, warnings) {
            Ok(sounds) => {
                for sound in sounds {
                    let name = names.claim(wanted, "sound");
                    if name != wanted {
                        let message = format!("a sound in {} is named `{name}`", quoted(wanted));
                        warnings.push(table.name.place().remark(message));
                    }
                    items.push(match sound {
                        Sound::Script { priority, chunks } => script(&name, priority, &chunks),
                    });
                }
            }
            Err(Miss::NoSound(mut cause)) => {
                cause.message = format!(
                    "the table {} is left out: {}",
                    quoted(wanted),
                    cause.message
                );
                first_miss.get_or_insert_with(|| cause.clone());
                warnings.push(cause);
            }
            Err(Miss::Refused(cause)) => return Err(cause),
        }
    }
    if items.is_empty() {
        let mut cause =
            first_miss.unwrap_or_else(|| Place::File.remark("the program has no table"));
        cause.message.insert_str(0, "found no sound to import; ");
        return Err(cause);
    }
    let heading = comment(&format!("Imported from {}.", input.name));
    Ok(format!("{heading}\n\n{}", items.join("\n")))
}
