//! Runs a cartridge on a 6502, a frame at a time.

use super::bus::Board;
use super::schemes;
use crate::options::Press;
use crate::remark::{Place, Remark};
use mos6502::cpu::CPU;
use mos6502::instruction::{Instruction, Nmos6502};
use mos6502::memory::Bus;
use std::hash::{DefaultHasher, Hash, Hasher};
use vcsnd_core::{Cycles, Frame};

const LINE: u64 = Cycles::SCANLINE.0 as u64;
/// A frame whose VSYNC is missing ends after this many lines, as a TV's would.
const MAX_LINES: u64 = 400;
/// A program that draws no frame for this many has crashed.
const MAX_FRAMES_WITHOUT_VSYNC: u32 = 300;

/// From one end of VSYNC to the next.
pub(super) struct TvFrame {
    pub audio: Frame,
    pub lines: u64,
    pub volume_changes: u32,
}

pub(super) struct Console<'i> {
    cpu: CPU<Board<'i>, Nmos6502>,
    /// For each byte of the image, the scheme whose instruction starts there.
    foreign: Vec<Option<&'static str>>,
    /// The number of the next frame.
    frame: u32,
    frames_without_vsync: u32,
}

impl<'i> Console<'i> {
    /// Switches on, and runs to the end of the first VSYNC, where frame 0 starts.
    pub fn new(image: &'i [u8]) -> Result<Console<'i>, Remark> {
        let mut board = Board::new(image, schemes::of(image)?);
        let mut foreign = vec![None; image.len()];
        schemes::foreign_instructions(image).into_iter().for_each(|(offset, name)| foreign[offset] = Some(name));
        let start = u16::from_le_bytes([board.get_byte(0xFFFC), board.get_byte(0xFFFD)]);
        if start & 0x1000 == 0 {
            let message =
                format!("the file has a cartridge's size, but its reset vector, ${start:04X}, is not in the ROM");
            return Err(Place::File.remark(message).help(schemes::WHAT_RUNS));
        }
        let mut cpu = CPU::new(board, Nmos6502);
        cpu.registers.program_counter = start;
        let mut console = Console { cpu, foreign, frame: 0, frames_without_vsync: 0 };
        console.frame(&[])?;
        while console.frames_without_vsync > 0 {
            console.frame(&[])?;
        }
        Ok(Console { frame: 0, ..console })
    }

    /// A hash of the state between frames, unless the last one had no VSYNC.
    pub fn fingerprint(&self) -> Option<u64> {
        let (registers, mut hasher) = (&self.cpu.registers, DefaultHasher::new());
        let bytes = [registers.accumulator, registers.index_x, registers.index_y, registers.stack_pointer.0];
        (&self.cpu.memory.memory, bytes, registers.status.bits(), registers.program_counter).hash(&mut hasher);
        (self.frames_without_vsync == 0).then(|| hasher.finish())
    }

    pub fn frame(&mut self, presses: &[Press]) -> Result<TvFrame, Remark> {
        self.cpu.memory.held = [0; 3];
        for press in presses.iter().filter(|press| press.frames.contains(&self.frame)) {
            self.cpu.memory.held[press.port as usize] |= press.bit;
        }
        let start = self.cpu.cycles;
        self.frames_without_vsync += 1;
        while self.cpu.cycles - start < MAX_LINES * LINE {
            let was_in_vsync = self.cpu.memory.is_in_vsync;
            self.step()?;
            if was_in_vsync && !self.cpu.memory.is_in_vsync {
                self.frames_without_vsync = 0;
                break;
            }
        }
        if self.frames_without_vsync == MAX_FRAMES_WITHOUT_VSYNC {
            self.frame = self.frame.saturating_sub(MAX_FRAMES_WITHOUT_VSYNC - 1);
            return Err(self.crash("it draws no more frames"));
        }
        self.frame += 1;
        let board = &mut self.cpu.memory;
        let volume_changes = std::mem::take(&mut board.volume_changes);
        Ok(TvFrame { audio: board.memory.audio, lines: (self.cpu.cycles - start) / LINE, volume_changes })
    }

    fn step(&mut self) -> Result<(), Remark> {
        let (at, board) = (self.cpu.registers.program_counter, &self.cpu.memory);
        if at & 0x1000 != 0
            && let Some(scheme) = self.foreign[board.scheme.image_offset(board.memory.bank, at)]
        {
            return Err(schemes::refusal(scheme));
        }
        match self.cpu.fetch_next_and_decode() {
            Some((Instruction::JAM, ..)) | None => {
                self.cpu.registers.program_counter = at;
                Err(self.crash("the CPU meets an opcode that halts it"))
            }
            Some(decoded @ (instruction, mode, _)) => {
                self.cpu.memory.now = self.cpu.cycles + u64::from(instruction.base_cycles(mode));
                self.cpu.execute_instruction(decoded);
                if std::mem::take(&mut self.cpu.memory.waits_for_line) {
                    self.cpu.cycles = self.cpu.cycles.next_multiple_of(LINE);
                }
                Ok(())
            }
        }
    }

    fn crash(&self, how: &str) -> Remark {
        let (board, at) = (&self.cpu.memory, self.cpu.registers.program_counter);
        let bank = if board.scheme.banks > 1 { format!(" of bank {}", board.memory.bank) } else { String::new() };
        let message = format!(
            "run as {}, the cartridge crashes in frame {} at ${at:04X}{bank}: {how}",
            board.scheme.name, self.frame
        );
        let before = "to import what it plays before that, stop earlier with `--frames`";
        Place::File.remark(message).help(if self.frame > 60 { before } else { schemes::WHAT_RUNS })
    }
}
