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
    pub(crate) fn named(word: &str) -> Option<Column> {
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(pub(crate) Vec<Column>);

impl Columns {
    /// The registers of each channel in this order, then the frames.
    pub(crate) fn of(order: [TiaReg; 3], channels: &[Channel]) -> Columns {
        let registers = channels.iter().flat_map(|channel| order.map(|register| Column::Register(register, *channel)));
        Columns(registers.chain([Column::Frames]).collect())
    }

    /// The channels that it names, in order.
    pub(crate) fn channels(&self) -> Vec<Channel> {
        let names = |channel: &Channel| {
            TiaReg::ALL.iter().any(|register| self.0.contains(&Column::Register(*register, *channel)))
        };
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
        wanted.find(|column| !self.0.contains(column))
    }
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(list: &str) -> Result<Columns, String> {
        let mut columns = Columns(Vec::new());
        for word in list.split([',', ' ']).filter(|word| !word.is_empty()) {
            let column = Column::named(word).ok_or_else(|| {
                format!(
                    "{} is no column: expected audv, audc or audf (with 0 or 1 after it, for two channels), frames or skip",
                    quoted(word)
                )
            })?;
            if column != Column::Skip && columns.0.contains(&column) {
                return Err(format!("{} is named twice", quoted(word)));
            }
            columns.0.push(column);
        }
        match columns.missing() {
            Some(column) => Err(format!("the list lacks `{column}`")),
            None => Ok(columns),
        }
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.0.iter().map(Column::to_string).collect();
        let list = names.join(",");
        match self.channels()[..] {
            [Channel::Zero] => formatter.write_str(&list.replace('0', "")),
            _ => formatter.write_str(&list),
        }
    }
}
