//! The meaning of each value in a row of a table.

use crate::remark::quoted;
use std::fmt;
use std::str::FromStr;
use vcsnd_core::Channel;
use vcsnd_core::ir::TiaReg;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Register(TiaReg, Channel),
    Frames,
    Skip,
}

impl Column {
    /// A register with no number is channel 0's.
    fn named(word: &str) -> Option<Column> {
        let word = word.trim().to_ascii_uppercase();
        let (stem, channel) = match word.strip_suffix('1') {
            Some(stem) => (stem, Channel::One),
            None => (word.strip_suffix(['0', 'X']).unwrap_or(&word), Channel::Zero),
        };
        let register = TiaReg::ALL.into_iter().find(|register| register.name() == stem);
        match word.as_str() {
            "FRAMES" | "DURATION" => Some(Column::Frames),
            "SKIP" => Some(Column::Skip),
            _ => register.map(|register| Column::Register(register, channel)),
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Column::Register(register, channel) => {
                write!(formatter, "{}{}", register.name().to_lowercase(), channel.index())
            }
            Column::Frames => formatter.write_str("frames"),
            Column::Skip => formatter.write_str("skip"),
        }
    }
}

/// The order of the values in a row of a batari Basic table.
///
/// It is parsed from a list such as `audf,audc,audv,frames`, in any letter case. Two channels are told apart by a
/// number, as in `audv0` and `audv1`. `skip` passes over a value, and with no `frames` each row lasts one frame.
/// What the table lacks is given a value instead, as in `audf,audc=12,audv=7,frames=2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(crate) order: Vec<Column>,
    /// What is the same in every row, and so is not in the table.
    pub(crate) fixed: Vec<(Column, u8)>,
}

impl Columns {
    pub(crate) fn new(order: Vec<Column>) -> Columns {
        Columns { order, fixed: Vec::new() }
    }

    pub(crate) fn contains(&self, column: Column) -> bool {
        self.order.contains(&column) || self.fixed.iter().any(|(fixed, _)| *fixed == column)
    }

    /// The registers of each channel in this order, then the frames.
    pub(crate) fn of(order: [TiaReg; 3], channels: &[Channel]) -> Columns {
        let registers = channels.iter().flat_map(|channel| order.map(|register| Column::Register(register, *channel)));
        Columns::new(registers.chain([Column::Frames]).collect())
    }

    /// The channels that it names, in order.
    pub(crate) fn channels(&self) -> Vec<Channel> {
        let names =
            |channel: &Channel| TiaReg::ALL.iter().any(|register| self.contains(Column::Register(*register, *channel)));
        Channel::BOTH.into_iter().filter(names).collect()
    }

    /// A register that it lacks, of a channel that it names. With no channel at all, channel 0's first.
    pub(crate) fn missing(&self) -> Option<Column> {
        let mut channels = self.channels();
        if channels.is_empty() {
            channels.push(Channel::Zero);
        }
        let mut wanted =
            channels.into_iter().flat_map(|channel| TiaReg::ALL.map(|register| Column::Register(register, channel)));
        wanted.find(|column| !self.contains(*column))
    }
}

fn fixed_value(column: Column, text: &str) -> Result<u8, String> {
    let range = match column {
        Column::Register(register, _) => 0..=register.max_value(),
        Column::Frames => 1..=255,
        Column::Skip => return Err("`skip` takes no value".to_owned()),
    };
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("`{column}` takes a number from {} to {}", range.start(), range.end()))
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(list: &str) -> Result<Columns, String> {
        let mut columns = Columns::new(Vec::new());
        for item in list.split([',', ' ']).filter(|item| !item.is_empty()) {
            let (word, value) = item.split_once('=').map_or((item, None), |(word, value)| (word, Some(value)));
            let column = Column::named(word).ok_or_else(|| {
                format!(
                    "{} is no column: expected audv, audc or audf (with 0 or 1 after it, for two channels), frames or skip",
                    quoted(word)
                )
            })?;
            if column != Column::Skip && columns.contains(column) {
                return Err(format!("{} is named twice", quoted(word)));
            }
            match value {
                Some(value) => columns.fixed.push((column, fixed_value(column, value)?)),
                None => columns.order.push(column),
            }
        }
        match columns.missing() {
            Some(column) => {
                Err(format!("the list lacks `{column}`; if the table does too, give it a value, as in `{column}=4`"))
            }
            None if columns.order.is_empty() => Err("the list leaves the table no column".to_owned()),
            None => Ok(columns),
        }
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_channel_0 = self.channels() == [Channel::Zero];
        let name =
            |column: &Column| if is_channel_0 { column.to_string().replace('0', "") } else { column.to_string() };
        let fixed = self.fixed.iter().map(|(column, value)| format!("{}={value}", name(column)));
        formatter.write_str(&self.order.iter().map(name).chain(fixed).collect::<Vec<_>>().join(","))
    }
}
