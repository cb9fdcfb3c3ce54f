//! The TIA's audio circuit, a tick at a time.

use vcsnd_core::{Frame, Registers};

/// Colour clocks from one tick to the next, on average.
pub const CLOCKS_PER_TICK: u32 = 114;
pub const TICKS_PER_LINE: u32 = 2;

/// The output for each sum of the two channels' volumes. Both drive one resistor, so the second adds less than the first.
const MIX: [i16; 31] = {
    let mut levels = [0; 31];
    let mut sum = 0;
    while sum < levels.len() {
        levels[sum] = (i16::MAX as usize * 2 * sum / (30 + sum)) as i16;
        sum += 1;
    }
    levels
};

/// The counters and latches of one channel. No register write resets them, so a note's phase depends on its past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Generator {
    divider: u8,
    /// A 5-bit shift register.
    noise: u8,
    /// A 4-bit shift register, whose low bit is the output.
    pulse: u8,
    steps: bool,
    noise_tap: bool,
    holds_pulse: bool,
    noise_feedback: bool,
}

const fn bit(value: u8, place: u8) -> bool {
    value >> place & 1 == 1
}

impl Generator {
    /// Where a channel settles while its registers are zero, as they are after `vcsnd_init`.
    const AT_REST: Generator = Generator {
        divider: 0,
        noise: 0b11111,
        pulse: 0b0101,
        steps: true,
        noise_tap: true,
        holds_pulse: false,
        noise_feedback: true,
    };

    fn latch(&mut self, audc: u8) {
        let Generator { noise, pulse, .. } = *self;
        self.noise_tap = bit(noise, 0);
        self.holds_pulse = match audc & 3 {
            2 => noise >> 1 != 1,
            3 => !bit(noise, 0),
            _ => false,
        };
        self.noise_feedback = match audc & 3 {
            0 => bit(noise ^ pulse, 0) || (noise == 0 && pulse == 0b1010) || audc == 0,
            _ => bit(noise, 0) != bit(noise, 2) || noise == 0,
        };
    }

    fn shift(&mut self, audc: u8) {
        let pulse = self.pulse;
        let pulse_feedback = match audc >> 2 {
            0 => bit(pulse, 1) != bit(pulse, 0) && pulse != 0b1010 && audc != 0,
            1 => !bit(pulse, 3),
            2 => !self.noise_tap,
            _ => !bit(pulse, 1) && pulse >> 2 != 0,
        };
        self.noise = self.noise >> 1 | u8::from(self.noise_feedback) << 4;
        if !self.holds_pulse {
            self.pulse = !pulse >> 1 & 0b111 | u8::from(pulse_feedback) << 3;
        }
    }

    /// Returns the volume that the channel puts out until the next tick.
    fn tick(&mut self, registers: Registers) -> u8 {
        let audc = registers.audc & 15;
        if self.steps {
            self.latch(audc);
        }
        self.steps = self.divider == registers.audf & 31;
        if self.steps {
            self.divider = 0;
            self.shift(audc);
        } else {
            self.divider = (self.divider + 1) & 31;
        }
        (self.pulse & 1) * (registers.audv & 15)
    }
}

/// Both channels and their mix.
#[derive(Clone, Debug)]
pub struct Circuit([Generator; 2]);

impl Circuit {
    pub fn new() -> Circuit {
        Circuit([Generator::AT_REST; 2])
    }

    /// Returns the level until the next tick, from 0 to `i16::MAX`.
    pub fn tick(&mut self, frame: Frame) -> i16 {
        MIX[usize::from(self.0[0].tick(frame[0]) + self.0[1].tick(frame[1]))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_state_comes_to_rest_when_the_registers_are_zero() {
        for (noise, pulse) in (0..32).flat_map(|noise| (0..16).map(move |pulse| (noise, pulse))) {
            let mut generator = Generator { noise, pulse, divider: 1, ..Generator::AT_REST };
            for _ in 0..64 {
                generator.tick(Registers::default());
            }
            assert_eq!(generator, Generator::AT_REST);
        }
    }
}
