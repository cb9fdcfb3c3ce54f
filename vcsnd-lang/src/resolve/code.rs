//! The instructions of one block.

use super::Resolver;
use super::operands::Place;
use crate::ast::{Instruction, Item, ItemKind};
use vcsnd_core::ir::mnemonic::{Filled, Mnemonic};
use vcsnd_core::ir::{BlockId, BlockKind, Instr, Op};
use vcsnd_core::{Diagnostic, Span};

impl Resolver<'_, '_> {
    /// Appends the code of `item`. An instruction that has an error becomes a `DONE`, in a block that is not intact.
    pub fn code(&mut self, item: &Item<'_>, block: BlockId) {
        let start = self.module.code.len();
        self.wave = None;
        for (index, instruction) in item.instructions.iter().enumerate() {
            let instr = self.instruction(instruction, &item.instructions[index + 1..], item, block);
            self.module.blocks[block.0].intact &= instr.is_some();
            self.module.code.push(Op {
                instr: instr.unwrap_or(Instr::Done),
                block,
                span: instruction.span,
                label: None,
                implicit: false,
            });
            self.follow_wave();
        }
        let closing_brace = Span { start: item.extent.end.saturating_sub(1), ..item.extent };
        self.module.code.push(Op {
            instr: match self.module[block].kind {
                BlockKind::Script(_) => Instr::Stop,
                BlockKind::Routine { .. } => Instr::Ret,
            },
            block,
            span: match item.kind {
                ItemKind::BareScript => item.instructions.last().map_or(item.name.span, |last| last.span),
                _ if item.intact => closing_brace,
                _ => item.name.span,
            },
            label: None,
            implicit: true,
        });
        for (label, index) in &item.labels {
            self.module.code[start + index].label.get_or_insert_with(|| label.text.to_owned());
        }
    }

    fn instruction(
        &mut self,
        instruction: &Instruction<'_>,
        following: &[Instruction<'_>],
        item: &Item<'_>,
        block: BlockId,
    ) -> Option<Instr> {
        let mnemonic = instruction.mnemonic?;
        let slots = mnemonic.slots();
        let mut operands: Vec<Option<Filled>> = Vec::with_capacity(instruction.operands.len());
        for (index, operand) in instruction.operands.iter().enumerate() {
            let place = Place {
                mnemonic,
                mnemonic_span: Span { end: instruction.span.start + mnemonic.name().len() as u32, ..instruction.span },
                slot: slots[index.min(slots.len() - 1)],
                scope: item.scope,
                block: self.module[block].kind,
                before: operands.last().copied().flatten(),
                is_second: index == 1,
            };
            operands.push(self.operand(operand, place));
        }
        if let [Some(Filled::Routine(routine)), arguments @ ..] = &operands[..] {
            self.count_arguments(*routine, arguments.len(), instruction.span)?;
        }

        let choices = match mnemonic {
            Mnemonic::Ongo => following.iter().take_while(|next| next.mnemonic == Some(Mnemonic::Go)).count(),
            _ => 0,
        };
        let next_is_unparsed = following.first().is_some_and(|next| next.mnemonic.is_none());
        if mnemonic == Mnemonic::Ongo && choices == 0 && !next_is_unparsed {
            let error = Diagnostic::error(instruction.span, "no `GO` follows this `ONGO`");
            return self.fail(error.help("list the choices directly after it, one `GO label` for each"));
        }
        let operands: Vec<Filled> = operands.into_iter().collect::<Option<_>>()?;
        let instr = mnemonic.join(&operands, choices as u32)?;
        if instr.is_test() && following.is_empty() {
            let message = format!("`{}` has no instruction after it to skip", mnemonic.name());
            let help = match self.module[block].kind {
                BlockKind::Script(_) => "add the instruction that it should skip",
                BlockKind::Routine { .. } => {
                    "add the instruction that it should skip; \
                    to return the test's result, follow it with `RETF` twice"
                }
            };
            return self.fail(Diagnostic::error(instruction.span, message).help(help));
        }
        Some(instr)
    }

    fn count_arguments(&mut self, routine: BlockId, given: usize, call: Span) -> Option<()> {
        let routine = &self.module[routine];
        match routine.kind {
            BlockKind::Routine { parameters } if usize::from(parameters) != given => {
                let plural = if parameters == 1 { "" } else { "s" };
                let message =
                    format!("`{}` takes {parameters} argument{plural}, but this gives it {given}", routine.name);
                let error = Diagnostic::error(call, message).related(routine.span, "defined here");
                self.fail(error.help("give one register or value for each parameter"))
            }
            _ => Some(()),
        }
    }
}
