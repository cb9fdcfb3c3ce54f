//! `CALL`, `RET` and `RETF`. A copy of a routine knows its depth, so its window is a fixed set of cells.

use super::{Lowering, switch};
use crate::native::scripts::graph::{Cause, Expr, Flow, Outcome, Site, Value, Var};
use crate::native::scripts::reach::Linkage;
use vcsnd_core::ir::{BlockId, Instr, Operand, Reg};
use vcsnd_core::vm::Exit;

impl Lowering<'_> {
    pub(super) fn call(&mut self, routine: BlockId, arguments: &[Operand], outcomes: &mut [Outcome]) -> Flow {
        let site = self.site();
        let inside = Site { pc: self.module[routine].code.start, cells: site.cells + arguments.len() };
        for (register, argument) in (0..).map(Reg).zip(arguments) {
            self.assign(inside.cell(register).set(Expr::Copy(site.operand(*argument))));
        }
        self.assign(Var::SavedFlag(routine).set(Expr::Copy(Value::Var(Var::Flag))));
        let start = self.heads[&inside];
        for outcome in outcomes {
            outcome.next = Some(start);
        }
        match self.reach.linkage(routine, inside.cells) {
            Linkage::Direct => Flow::Go(start),
            Linkage::Subroutine => Flow::Call { routine: start, back: self.head_at(site.pc.plus(1)) },
            Linkage::Numbered => {
                let number = self.reach.callers(routine, inside.cells).partition_point(|caller| *caller < site);
                self.assign(Var::Link(routine).set(Expr::known(number as u8)));
                Flow::Go(start)
            }
        }
    }

    pub(super) fn leave_routine(&mut self, outcomes: &mut Vec<Outcome>) -> Flow {
        let site = self.site();
        let routine = self.module[site.pc].block;
        if self.module[site.pc].instr == Instr::Ret {
            self.assign(Var::Flag.set(Expr::Copy(Value::Var(Var::SavedFlag(routine)))));
        }
        let linkage = self.reach.linkage(routine, site.cells);
        let callers = self.reach.callers(routine, site.cells).iter().enumerate();
        let returns = callers.filter_map(|(number, caller)| {
            let back = Site { pc: caller.pc.plus(1), ..*caller };
            let cause = match linkage {
                Linkage::Subroutine => Cause::CalledBy(self.heads[caller]),
                Linkage::Direct | Linkage::Numbered => Cause::Case(number as u8),
            };
            let exit = self.reach.exits(site.pc).find(|exit| *exit == Exit::To(back.pc))?;
            Some(Outcome { exit, next: Some(self.heads[&back]), cause: Some(cause) })
        });
        *outcomes = returns.collect();
        match linkage {
            Linkage::Subroutine => Flow::Return(outcomes.iter().filter_map(|outcome| outcome.next).collect()),
            Linkage::Direct | Linkage::Numbered => switch(Value::Var(Var::Link(routine)), outcomes),
        }
    }
}
