//! Programs with no care for safety.

use super::{block, once_in, pick, table};
use fastrand::Rng;
use vcsnd_core::ir::Cond;

const REGISTERS: u8 = 3;
const TABLE_LENGTHS: [usize; 2] = [4, 7];

/// A short script with up to two routines and two inputs. It parses and has no recursion, but may fail in any other way.
/// Values are small, so that tests go both ways and brute force can often try every state.
pub fn wild(rng: &mut Rng) -> String {
    let mut source = String::new();
    let inputs = pick(rng, &[0, 0, 1, 1, 2]);
    for number in 0..inputs {
        let least = rng.u8(..2);
        source += &format!("input knob{number} in {least}..={} = {least}\n", least + rng.u8(1..4));
    }
    for (number, length) in TABLE_LENGTHS.into_iter().enumerate() {
        source += &table(&format!("steps{number}"), (0..length).map(|_| rng.u8(..6)));
    }
    let mut writer = Writer { rng, inputs, routines: Vec::new() };
    for number in 0..writer.rng.usize(..3) {
        let (parameters, length) = (writer.rng.usize(..3), writer.rng.usize(1..6));
        let head = format!("routine part{number}({})", ["a", "b"][..parameters].join(", "));
        source += &block(&head, &writer.lines(length, true));
        writer.routines.push(parameters);
    }
    let length = writer.rng.usize(3..16);
    let mut lines = writer.lines(length, false);
    if !once_in(writer.rng, 4) {
        lines.push("GO at0".to_owned());
    }
    source + &block("script wild", &lines)
}

struct Writer<'a> {
    rng: &'a mut Rng,
    inputs: usize,
    /// The number of parameters of each routine so far.
    routines: Vec<usize>,
}

impl Writer<'_> {
    fn lines(&mut self, length: usize, is_routine: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for place in 0..length {
            lines.push(format!("at{place}:"));
            lines.extend(self.instructions(length, is_routine));
        }
        lines.push(format!("at{length}:"));
        lines.push(if is_routine { pick(self.rng, &["RET", "RETF"]) } else { "DONE" }.to_owned());
        lines
    }

    fn source(&mut self) -> String {
        match self.inputs > 0 && once_in(self.rng, 4) {
            true => format!("knob{}", self.rng.usize(..self.inputs)),
            false => format!("REG{}", self.rng.u8(..REGISTERS)),
        }
    }

    fn instructions(&mut self, length: usize, is_routine: bool) -> Vec<String> {
        let register = format!("REG{}", self.rng.u8(..REGISTERS));
        let (source, other) = (self.source(), self.source());
        let value = pick(self.rng, &[0, 1, 1, 1, 2, 3, 3, 4, 7, -1, 128]);
        let condition = pick(self.rng, &Cond::ALL).name();
        let go = |rng: &mut Rng| format!("GO at{}", rng.usize(..=length));
        let test = match self.rng.u8(..6) {
            0 => format!("DECT {register}"),
            1 => format!("ZERT {source}"),
            2 => "FLGT".to_owned(),
            3 => format!("CMPR {source}, {other}, {condition}"),
            _ => format!("CMPI {source}, {value}, {condition}"),
        };
        let operation = pick(self.rng, &["MOV", "MOV", "ADD", "ADD", "XOR", "AND"]);
        vec![match self.rng.u8(..24) {
            0..4 => format!("{operation}I {register}, {value}"),
            4..7 => format!("{operation}R {register}, {source}"),
            7 => format!("ANDI {register}, 3"),
            8 => format!("DIV2 {register}"),
            9 | 10 => test,
            11..14 => return vec![test, go(self.rng)],
            14 => format!("DURD {register}"),
            15 => "WAIT 2".to_owned(),
            16 | 17 => {
                let target = pick(self.rng, &[register.as_str(), "AUDV"]);
                format!("LKUP {target}, steps{}, {source}", self.rng.usize(..TABLE_LENGTHS.len()))
            }
            18 => {
                return [format!("ONGO {source}")].into_iter().chain((0..4).map(|_| go(self.rng))).collect();
            }
            19 | 20 if !self.routines.is_empty() => {
                let routine = self.rng.usize(..self.routines.len());
                let arguments = [format!(", {source}"), format!(", {value}")];
                format!("CALL part{routine}{}", arguments[..self.routines[routine]].concat())
            }
            21 => return vec![test, if is_routine { "RETF" } else { "STOP" }.to_owned()],
            22 => format!("MOVR AUDV, {source}"),
            _ => "DONE".to_owned(),
        }]
    }
}
