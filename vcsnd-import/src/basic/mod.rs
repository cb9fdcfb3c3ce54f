//! The sound tables of 7800basic and batari Basic programs.

mod batari;
mod scan;
mod sfx7800;
mod usage;

use crate::columns::Columns;
use crate::input::Input;
use crate::remark::{Place, Remark, quoted};
use crate::transcribe::{self, Chunk, MAX_FRAMES};
use crate::write::Names;
use scan::{Table, Value};
use vcsnd_core::Frame;
use vcsnd_lang::limits::MAX_SOUNDS;

/// The largest cartridges hold 512K, so no real program comes near.
const MAX_PROGRAM_BYTES: usize = 2 << 20;

enum Sound {
    Script {
        priority: u8,
        chunks: Vec<Chunk>,
    },
    /// Both channels' registers, each time with a count of frames.
    Song(Vec<(Frame, u16)>),
}

/// Why a table gives no sound.
enum Miss {
    /// It holds something else, such as a picture.
    NoSound(Remark),
    /// It holds a sound that cannot be read for certain.
    Refused(Remark),
}

/// As much of a file as a program may have, which is enough to tell its format.
fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_PROGRAM_BYTES)]
}

pub(crate) fn has_table(text: &str) -> bool {
    scan::lines(head(text)).any(|line| scan::opened(&line).is_some())
}

/// Whether a line says just `end`, as none does in a trace.
pub(crate) fn has_end(text: &str) -> bool {
    scan::lines(head(text)).any(|line| scan::closes(&line))
}

/// Whether the table looks more like 7800basic's than like batari Basic's.
fn is_for_7800(table: &Table<'_>, columns: Option<&Columns>) -> bool {
    let has_rows = batari::has_end(table) && !sfx7800::is_whole(table) || table.read_as.is_some();
    table.is_played || sfx7800::has_header(table) && !has_rows && (columns.is_none() || sfx7800::is_effect(table))
}

/// The sounds of a program, each with the table that it comes from.
fn sounds<'t, 'a>(
    tables: &'t [Table<'a>],
    columns: Option<&Columns>,
    warnings: &mut Vec<Remark>,
) -> Result<Vec<(&'t Table<'a>, Sound)>, Remark> {
    let is_7800basic = tables.iter().any(|table| is_for_7800(table, columns) && sfx7800::is_effect(table));
    let mut sounds = Vec::new();
    let mut misses = Vec::new();
    for table in tables {
        let may_have_rows = !is_7800basic || columns.is_some() || batari::is_declared(table) && batari::has_end(table);
        let read = if may_have_rows && !is_for_7800(table, columns) {
            batari::read(table, columns, warnings)
        } else {
            sfx7800::read(table, warnings).map(|sound| vec![sound])
        };
        match read {
            Ok(found) => {
                warnings.extend(table.values.iter().filter_map(Value::doubt));
                sounds.extend(found.into_iter().map(|sound| (table, sound)));
            }
            Err(Miss::NoSound(cause)) => {
                let message = format!("a table is left out: {}", cause.message);
                warnings.push(cause.place.clone().remark(message));
                misses.push((!batari::is_declared(table), cause));
            }
            Err(Miss::Refused(cause)) => return Err(cause),
        }
    }
    let likeliest = misses.into_iter().min_by_key(|(is_unlikely, _)| *is_unlikely);
    match likeliest {
        Some((_, mut cause)) if sounds.is_empty() => {
            cause.message.insert_str(0, "no table holds a sound: ");
            Err(cause)
        }
        _ => Ok(sounds),
    }
}

pub(crate) fn import(input: &Input<'_>, warnings: &mut Vec<Remark>) -> Result<String, Remark> {
    if input.text.len() > MAX_PROGRAM_BYTES {
        let limit = MAX_PROGRAM_BYTES >> 20;
        return Err(Place::File.remark(format!("the BASIC program is larger than the limit of {limit} MiB")));
    }
    let tables = scan::tables(input.text)?;
    let sounds = sounds(&tables, input.options.columns.as_ref(), warnings)?;
    if let Some((table, _)) = sounds.get(MAX_SOUNDS) {
        let message = format!("the program has more than the limit of {MAX_SOUNDS} sounds");
        return Err(table.name.place().remark(message));
    }

    let mut names = Names::default();
    let mut items = Vec::new();
    let mut song_frames = 0;
    for (table, sound) in sounds {
        let (wanted, place) = (table.name.text, table.name.place());
        let name = names.claim(wanted, "sound");
        if name != wanted {
            warnings.push(place.clone().remark(format!("a sound in {} is named `{name}`", quoted(wanted))));
        }
        items.push(match sound {
            Sound::Script { priority, chunks } => transcribe::script(&name, priority, &chunks),
            Sound::Song(rows) => {
                let frames = rows.iter().flat_map(|(frame, count)| std::iter::repeat_n(*frame, (*count).into()));
                let frames: Vec<Frame> = frames.take(MAX_FRAMES + 1).collect();
                song_frames += frames.len();
                if song_frames > MAX_FRAMES {
                    return Err(
                        place.remark(format!("the songs are longer than the limit of {MAX_FRAMES} frames in all"))
                    );
                }
                transcribe::song(&name, &frames)?
            }
        });
    }
    Ok(input.heading(song_frames > 0) + &items.join("\n"))
}
