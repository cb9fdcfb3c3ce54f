//! Tables whose player is not at hand: rows of register values with a count of frames, and then an end mark.
//!
//! Nothing in such a table says what its columns are, or even that it holds sound. Unless the user states them, it is
//! read in a usual order only if exactly one fits and its line breaks do not speak against that.

mod reading;

use super::table::{Miss, Sound, Table, Value};
use crate::columns::Columns;
use crate::options::Options;
use crate::remark::{Remark, quoted};
use reading::{Reading, Rows, sound};
use vcsnd_core::Channel;
use vcsnd_core::ir::TiaReg;

pub(super) const USUAL_END_MARK: u8 = 255;
const USUAL_ORDER: [TiaReg; 3] = [TiaReg::Audv, TiaReg::Audc, TiaReg::Audf];

const OTHER_ORDER: &str = "if its columns are in another order, state it, as in `--columns audf,audc,audv,frames`; \
                           if it holds no sound, remove it";

/// Whether the table ends as one of these does.
pub(super) fn has_end(table: &Table<'_>) -> bool {
    let last = table.values.iter().rfind(|value| value.byte != 0 || table.end_mark == 0);
    table.fault.is_none() && last.is_some_and(|last| last.byte == table.end_mark)
}

/// Whether the table's name says that it holds sound.
pub(super) fn is_declared(table: &Table<'_>) -> bool {
    let name = table.name.text.to_ascii_lowercase();
    let words = ["sfx", "snd", "sound", "music", "song", "tune", "melody", "_sd_"];
    words.iter().any(|word| name.contains(word))
}

/// For one channel and for two.
fn usual_layouts() -> [Columns; 2] {
    [&Channel::BOTH[..1], &Channel::BOTH[..]].map(|channels| Columns::of(USUAL_ORDER, channels))
}

/// Whether the table has the signs of a sound, whether or not it fits a usual layout.
pub(super) fn seems_sound(table: &Table<'_>) -> bool {
    usual_layouts().iter().any(|columns| has_signs_of(table, columns))
}

pub(super) fn read(table: &Table<'_>, options: &Options, warnings: &mut Vec<Remark>) -> Result<Vec<Sound>, Miss> {
    let (columns, sounds) = match &options.columns {
        Some(columns) => (columns.clone(), as_stated(table, columns, !options.tables.is_empty(), warnings)?),
        None => as_usual(table)?,
    };
    let sounds = sounds.into_iter().map(|rows| sound(table, rows, &columns, warnings));
    Ok(sounds.map(|sound| Sound { loop_start: options.loops.then_some(0), ..sound }).collect())
}

/// A table that `is_named` by the user is surely sound.
fn as_stated<'t, 'a>(
    table: &'t Table<'a>,
    columns: &Columns,
    is_named: bool,
    warnings: &mut Vec<Remark>,
) -> Result<Vec<Rows<'t, 'a>>, Miss> {
    let reading = Reading { table, columns, is_stated: true };
    // One program may have tables of both one channel and two.
    let other = as_usual(table).ok().map(|(usual, _)| usual).filter(|usual| usual.order.len() != columns.order.len());
    let misfit = match reading.sounds() {
        Ok(sounds) => {
            if let Some(other) = other.filter(|_| !rows_end_lines(table, columns)) {
                let name = quoted(table.name.text);
                let message = format!("{name} is read as `{columns}`, but it looks more like `{other}`");
                warnings.push(table.name.place().remark(message));
            }
            return Ok(sounds);
        }
        Err(misfit) if other.is_some() => return Err(Miss::NoSound(misfit.cause)),
        Err(misfit) => misfit,
    };
    let rows = || table.values.chunks(columns.order.len());
    let fitting = rows().filter(|row| reading.check(row).is_ok()).count();
    let is_shaped = is_named || is_declared(table) || rows_end_lines(table, columns) && fitting > 1;
    if is_shaped && fitting > 0 && fitting == rows().count() && table.fault.is_none() {
        let message =
            format!("{} has no end mark of {}, so it ends with its last row", quoted(table.name.text), table.end_mark);
        warnings.push(table.name.place().remark(message));
        return Ok(vec![&table.values]);
    }
    let is_damaged = is_shaped && 2 * fitting >= rows().count().max(1);
    Err(if is_damaged { Miss::Refused(misfit.cause) } else { Miss::NoSound(misfit.cause) })
}

fn as_usual<'t, 'a>(table: &'t Table<'a>) -> Result<(Columns, Vec<Rows<'t, 'a>>), Miss> {
    let [one, two] = usual_layouts();
    let name = quoted(table.name.text);
    let unclear = |why: String, example: &Columns| {
        let remark = table.name.place().remark(format!("the layout of {name} is unclear: {why}"));
        Miss::Refused(remark.help(format!("state the order of its columns, as in `--columns {example}`")))
    };
    let mut layouts = vec![&one, &two];
    if layouts.iter().any(|columns| rows_end_lines(table, columns)) {
        layouts.retain(|columns| rows_end_lines(table, columns));
    }

    let (mut fits, mut misfits) = (Vec::new(), Vec::new());
    for columns in layouts {
        let reading = Reading { table, columns, is_stated: false };
        match reading.sounds() {
            Ok(sounds) => fits.push((columns.clone(), sounds)),
            Err(misfit) => misfits.push(misfit),
        }
    }
    let Some((columns, sounds)) = fits.pop() else {
        let furthest = misfits.into_iter().rev().max_by_key(|misfit| misfit.values_read);
        let cause = furthest.expect("a layout that does not fit says why").cause;
        let mut cause = odd_line(table, [&one, &two]).unwrap_or(cause);
        cause.help.get_or_insert(OTHER_ORDER.to_owned());
        return Err(if seems_sound(table) { Miss::Refused(cause) } else { Miss::NoSound(cause) });
    };
    if !fits.is_empty() {
        return Err(unclear(format!("it fits both `{one}` and `{two}`"), &one));
    }
    let lengths: Vec<usize> = sounds[0].chunk_by(Value::shares_line).map(<[_]>::len).collect();
    match lengths[..] {
        [each @ (3 | 6), _, ..] if lengths.iter().all(|length| *length == each) => Err(unclear(
            format!("its lines have {each} values, but a row of `{columns}` has {}", columns.order.len()),
            &columns,
        )),
        _ => Ok((columns, sounds)),
    }
}

/// In a table that has a row on most lines, the first line that has too few values or too many.
fn odd_line(table: &Table<'_>, layouts: [&Columns; 2]) -> Option<Remark> {
    let lines = table.values.chunk_by(Value::shares_line);
    let lines = lines.filter(|line| line[0].byte != table.end_mark && table.fault.is_none());
    let width = layouts
        .iter()
        .map(|columns| columns.order.len())
        .find(|width| 2 * lines.clone().filter(|line| line.len() == *width).count() > lines.clone().count())?;
    let is_odd = |line: &&[Value<'_>]| {
        !line.len().is_multiple_of(width) && line.last().is_some_and(|last| last.byte != table.end_mark)
    };
    let line = lines.clone().find(is_odd)?;
    let message =
        format!("most lines of {} have {width} values, but this one has {}", quoted(table.name.text), line.len());
    let remark = line[0].word.place().remark(message);
    Some(remark.help("give it a whole row"))
}

/// Whether each row before the first end mark ends where a line does, and there is such a row.
fn rows_end_lines(table: &Table<'_>, columns: &Columns) -> bool {
    let width = columns.order.len();
    let length = table.values.iter().take_while(|value| value.byte != table.end_mark).count();
    let ends_line = |end: usize| table.values.get(end).is_none_or(|next| !next.shares_line(&table.values[end - 1]));
    length >= width && (width..=length).step_by(width).all(ends_line)
}

/// Whether a table that does not fit is more likely a damaged sound, or one in another order, than something else.
fn has_signs_of(table: &Table<'_>, columns: &Columns) -> bool {
    let channels = columns.channels().len();
    let rows = table.values.chunks_exact(columns.order.len());
    let count =
        |row: &[Value<'_>], register: TiaReg| row.iter().filter(|value| value.byte <= register.max_value()).count();
    let is_like =
        |row: &&[Value<'_>]| count(row, TiaReg::Audv) >= 2 * channels && count(row, TiaReg::Audf) >= 3 * channels;
    let like = rows.clone().filter(is_like).count();
    let lines = table.values.chunk_by(Value::shares_line).map(<[_]>::len);
    let starts_with = |shape: &[usize]| lines.clone().take(shape.len()).eq(shape.iter().copied());
    let width = columns.order.len();
    // A line of registers for each channel and then one for the frames: hardly anything else is written so.
    let is_customary = starts_with(&[vec![3; channels], vec![1]].concat().repeat(2));
    let is_in_rows = rows_end_lines(table, columns) || starts_with(&[width, width]);
    let signs = [is_declared(table), has_end(table), is_in_rows].into_iter().filter(|sign| *sign);
    2 * like > rows.len() && (is_customary || signs.count() > 1)
}
