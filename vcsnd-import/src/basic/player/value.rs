//! Values that may be known in whole, in part or not at all.

use super::code::Variable;
use crate::text::Operator;

/// What an unknown value depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Origin {
    /// Whatever follows a table in the ROM.
    PastEnd,
    Input,
    /// What a variable held before the sound began.
    Start(Variable),
    /// Nothing: the value is known.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value {
    /// With 0 for each unknown bit.
    byte: u8,
    /// Programs keep flags in single bits, so each bit is known or not by itself.
    known_bits: u8,
    pub origin: Origin,
    /// Whether it has been counted up or down while it was unknown.
    pub is_counted: bool,
}

impl Value {
    pub fn of(byte: u8) -> Value {
        Value { byte, known_bits: 255, origin: Origin::None, is_counted: false }
    }

    pub fn unknown(origin: Origin) -> Value {
        Value { byte: 0, known_bits: 0, origin, is_counted: false }
    }

    pub fn known(self) -> Result<u8, Origin> {
        if self.known_bits == 255 { Ok(self.byte) } else { Err(self.origin) }
    }

    pub fn truth(self) -> Option<bool> {
        (self.byte != 0 || self.known_bits == 255).then_some(self.byte != 0)
    }

    pub fn counted(self) -> Value {
        Value { is_counted: self.known().is_err(), ..self }
    }

    pub fn combine(self, operator: Operator, other: Value) -> Value {
        if let (Ok(left), Ok(right)) = (self.known(), other.known()) {
            let result = operator.apply(left.into(), right.into());
            return result.map_or(Value::unknown(Origin::Input), |result| Value::of(result as u8));
        }
        let zeros = |value: Value| value.known_bits & !value.byte;
        let both_known = self.known_bits & other.known_bits;
        let differ = (self.byte ^ other.byte) & both_known != 0;
        let truths = [self.truth(), other.truth()];
        let (byte, known_bits) = match operator {
            Operator::And => (self.byte & other.byte, both_known | zeros(self) | zeros(other)),
            Operator::Or => (self.byte | other.byte, both_known | self.byte | other.byte),
            Operator::Equal | Operator::Unequal if differ => ((operator == Operator::Unequal).into(), 255),
            Operator::Both if truths.contains(&Some(false)) => (0, 255),
            Operator::Either if truths.contains(&Some(true)) => (1, 255),
            _ => (0, 0),
        };
        // Of two unknowns, a count is the one that can hold a sound up.
        let cause = std::cmp::min_by_key(self, other, |value| (!value.is_counted, value.origin));
        if known_bits == 255 { Value::of(byte) } else { Value { byte, known_bits, ..cause } }
    }
}
