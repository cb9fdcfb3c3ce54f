//! What one program needs of the interpreter.

use super::symbols::{FLAG, FLAG_BIT, PAGE, RETURN_FLAG, RETURN_PAGE};
use super::usage::{Access, Handler, LinkAccess, Use, common};
use crate::asm::Ram;
use crate::engine::Context;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::bytecode::encode_unit;
use vcsnd_core::bytecode::script::{Encoded, Form, Row};
use vcsnd_core::ir::{Module, Pc};

/// A unit, and its place among the others.
#[derive(Clone)]
pub struct Linked {
    pub encoded: Encoded,
    /// The number of its first page.
    pub first_page: usize,
    /// The cell that is its scripts' `REG0`. Calls push into those before it.
    pub window: usize,
}

/// Where a script starts.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub unit: usize,
    pub pc: Pc,
}

#[derive(Clone)]
pub struct Design<'a> {
    pub context: Context<'a>,
    pub module: &'a Module,
    pub units: Vec<Linked>,
    /// For each of [`Context::sounds`].
    pub entries: Vec<Entry>,
    pub pages: usize,
    /// In the order of their opcodes.
    pub handlers: Vec<Handler>,
    /// The cells and the control words of one channel's stack.
    pub cells: usize,
    pub calls: usize,
    pub wait_bytes: usize,
    /// Whether some handler needs to be told where `REG0` is.
    pub moves_window: bool,
    /// What X holds besides, whenever it indexes RAM: 0, or see [`bias`](super::bias).
    pub bias: u8,
    /// Whether a routine may return from another page than its caller's.
    pub returns_far: bool,
    /// The byte that holds the flag, if anything reads it.
    pub flag: Option<Ram>,
}

fn link(context: &Context<'_>) -> Option<(Vec<Linked>, usize)> {
    let mut units = Vec::new();
    let mut pages = 0;
    for unit in context.units {
        let encoded = encode_unit(context.program.module(), unit);
        let first_page = pages + 1;
        pages += encoded.pages();
        u8::try_from(pages).ok()?;
        units.push(Linked { encoded, first_page, window: 0 });
    }
    Some((units, pages))
}

/// Returns the size of the stack. As far as that allows, every script has its registers in the same cells.
fn place_windows(units: &mut [Linked]) -> usize {
    let windows = || units.iter().map(|unit| &unit.encoded.windows);
    let depth = windows().map(|unit| unit.depth()).max().unwrap_or(0);
    let sizes = windows().map(|unit| unit.depth() + unit.cells);
    let cells = sizes.max().unwrap_or(0);
    for unit in units {
        unit.window = depth.min(cells - unit.encoded.windows.cells);
    }
    cells
}

/// The instructions that can run.
fn uses<'u>(context: &Context<'_>, units: &'u [Linked]) -> Vec<Use<'u>> {
    let (module, proof) = (context.program.module(), context.program.proof());
    let steps = context.sounds.iter().flat_map(|sound| proof.steps(*sound));
    let can_run: BTreeSet<_> = steps.map(|step| step.at).collect();
    let mut uses = Vec::new();
    for unit in units {
        let ops = unit.encoded.ops.iter();
        uses.extend(ops.filter(|op| can_run.contains(&op.at)).map(|placed| {
            let window = unit.encoded.windows.window(module[placed.at].block);
            Use {
                placed,
                unit: &unit.encoded,
                window: (window.shallowest == window.deepest).then(|| unit.window - window.deepest),
            }
        }));
    }
    uses
}

fn handlers(uses: &[Use<'_>], has_flag: bool) -> Vec<Handler> {
    let mut served: BTreeMap<_, (&Row, Vec<Use<'_>>)> = BTreeMap::new();
    for one in uses {
        let row = match one.placed.op.form() {
            Form::Link => Row::for_fields(Form::GoFar, &[]),
            Form::Retf if !has_flag => Row::for_fields(Form::Ret, &[]),
            _ => one.placed.op.row,
        };
        let entry = served.entry((row.opcode, row.second_byte()));
        entry.or_insert((row, Vec::new())).1.push(*one);
    }
    let mut handlers: Vec<_> = served.values().map(|(row, uses)| Handler::new(row, uses)).collect();
    decode_pairs_alike(&mut handlers, uses);
    handlers
}

/// If most handlers of two registers decode, all do: then they share that code, and it picks among them too.
fn decode_pairs_alike(handlers: &mut [Handler], uses: &[Use<'_>]) {
    let count = handlers.partition_point(Handler::is_pair);
    let pairs = &mut handlers[..count];
    let decoding = pairs.iter().filter(|pair| pair.moves_x()).count();
    let uses = uses.iter().filter(|one| one.placed.op.row.second_byte().is_some());
    let window = common(uses.map(|one| one.window)).flatten();
    if window.is_some() && count > 1 && 2 * decoding > count {
        pairs.iter_mut().for_each(|pair| pair.decode_pair(window));
    }
}

impl<'a> Design<'a> {
    pub fn new(context: &Context<'a>) -> Option<Design<'a>> {
        let module = context.program.module();
        let (mut units, pages) = link(context)?;
        let cells = place_windows(&mut units);
        let unit_of = context.unit_of_each_block();
        let entries = context
            .sounds
            .iter()
            .map(|sound| {
                let pc = module.entry(*sound)?;
                let unit = unit_of[&module[pc].block];
                Some(Entry { unit, pc })
            })
            .collect::<Option<Vec<_>>>()?;

        let uses = uses(context, &units);
        let has = |form| uses.iter().any(|one| one.placed.op.form() == form);
        let calls = |one: &Use<'_>| one.unit.windows.window(module[one.placed.at].block).calls;
        let turns_page = |form| matches!(form, Form::GoFar | Form::Link | Form::OngoFar);
        let handlers = handlers(&uses, has(Form::Flgt));
        let calls_far = |handler: &Handler| handler.form() == Form::Call && !handler.is_near(2);
        let mut operands = handlers.iter().flat_map(|handler| &handler.operands);
        let has_spare_bit = pages < usize::from(FLAG_BIT);
        let design = Design {
            context: *context,
            module,
            entries,
            pages,
            cells,
            calls: uses.iter().map(calls).max().unwrap_or(0),
            wait_bytes: match has(Form::WaitWord) {
                true => 2,
                false => usize::from(has(Form::WaitShort) || has(Form::WaitByte)),
            },
            moves_window: operands.any(|operand| operand.needs_window()),
            bias: 0,
            returns_far: handlers.iter().any(calls_far)
                || (uses.iter()).any(|one| calls(one) > 0 && turns_page(one.placed.op.form())),
            flag: has(Form::Flgt).then_some(if has_spare_bit { PAGE } else { FLAG }),
            handlers,
            units,
        };
        let lists = [Linkage::Inputs, Linkage::Outputs].map(|linkage| design.link_lists(linkage));
        let fit = |(_, numbers): &(_, Vec<u8>)| numbers.len() <= 256;
        lists.iter().flatten().all(fit).then_some(design)
    }

    pub fn has(&self, form: Form) -> bool {
        self.handlers.iter().any(|handler| handler.form() == form)
    }

    /// Whether X may hold anything between instructions. If not, a handler that moves it puts the channel back.
    pub fn x_roams(&self) -> bool {
        self.bias > 0
    }

    /// With one page the interpreter knows where it is, and needs no pointer.
    pub fn is_paged(&self) -> bool {
        self.pages > 1
    }

    /// What a control word holds besides the index: each byte of the channel's state, and where it is kept.
    pub fn saved_by_calls(&self) -> Vec<(Ram, Ram)> {
        let page = (self.returns_far || self.flag == Some(PAGE)).then_some((PAGE, RETURN_PAGE));
        let flag = (self.flag == Some(FLAG)).then_some((FLAG, RETURN_FLAG));
        page.into_iter().chain(flag).collect()
    }

    /// If a handler needs them: where each page's list starts, and the lists of the program's numbers for the units'.
    pub fn link_lists(&self, linkage: Linkage) -> Option<(Vec<u8>, Vec<u8>)> {
        let is_listed = |operand: &Access| match *operand {
            Access::Input(LinkAccess::Listed) | Access::CellOrInput(_, LinkAccess::Listed) => {
                linkage == Linkage::Inputs
            }
            Access::Output(LinkAccess::Listed) => linkage == Linkage::Outputs,
            _ => false,
        };
        self.handlers.iter().find(|handler| handler.operands.iter().any(is_listed))?;
        let (mut starts, mut numbers) = (Vec::new(), Vec::new());
        for Linked { encoded, .. } in &self.units {
            let links = &encoded.links;
            let list: Vec<u8> = match linkage {
                Linkage::Inputs => links.inputs.iter().map(|id| id.index() as u8).collect(),
                Linkage::Outputs => links.outputs.iter().map(|id| id.index() as u8).collect(),
            };
            let shared = (0..=numbers.len()).find(|start| numbers[*start..].starts_with(&list));
            let start = shared.unwrap_or_else(|| {
                numbers.extend(&list);
                numbers.len() - list.len()
            });
            starts.extend(vec![start as u8; encoded.pages()]);
        }
        Some((starts, numbers))
    }
}

/// What a unit numbers in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Inputs,
    Outputs,
}
