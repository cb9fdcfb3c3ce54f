//! Refuses a `GO`, `CALL` or `LKUP` between banks, also by way of code and tables that are not pinned.

use std::collections::{BTreeSet, VecDeque};
use vcsnd_core::ir::{Bank, BlockKind, Instr, Module, Pc, Stated};
use vcsnd_core::{Diagnostic, Diagnostics, Span};

/// A block or a table. Tables are numbered after the blocks.
struct Member<'a> {
    kind: &'static str,
    name: &'a str,
    span: Span,
    pin: Option<Stated<Bank>>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    at: Pc,
    from: usize,
    to: usize,
}

/// Why a member must be in a bank.
#[derive(Clone, Copy, Debug)]
struct Tie {
    bank: Bank,
    /// The pinned member that it is connected with.
    anchor: usize,
    /// The last instruction of that connection, unless the member itself is pinned.
    by: Option<Pc>,
}

pub fn check(module: &Module, diagnostics: &mut Diagnostics) {
    let members = members(module);
    if members.iter().all(|member| member.pin.is_none()) {
        return;
    }
    let links = links(module);
    let ties = ties(module, &members, &links);
    let mut reported = BTreeSet::new();
    for link in links {
        if let (Some(from), Some(to)) = (ties[link.from], ties[link.to])
            && from.bank != to.bank
            && reported.insert((link.from, link.to))
        {
            diagnostics.push(crossing(module, &members, link, [from, to]));
        }
    }
}

fn members(module: &Module) -> Vec<Member<'_>> {
    let blocks = module.blocks.iter().map(|block| {
        let (kind, pin) = match block.kind {
            BlockKind::Script(sound) => ("script", block.bank.or(module[sound].bank)),
            BlockKind::Routine { .. } => ("routine", block.bank),
        };
        Member { kind, name: &block.name, span: block.span, pin }
    });
    let tables = (module.tables.iter()).map(|table| Member {
        kind: "table",
        name: &table.name,
        span: table.span,
        pin: table.bank,
    });
    blocks.chain(tables).collect()
}

fn links(module: &Module) -> Vec<Link> {
    let link = |at: Pc| {
        let to = match module[at].instr {
            Instr::Go(target) => module[target].block.0,
            Instr::Call(routine, _) => routine.0,
            Instr::Lkup(_, table, _) => module.blocks.len() + table.0,
            _ => return None,
        };
        Some(Link { at, from: module[at].block.0, to })
    };
    module.blocks.iter().flat_map(|block| block.pcs()).filter_map(link).collect()
}

/// Spreads each pin along the links: first the way that they lead, so that the blame falls on the instruction
/// that leaves a bank, and then both ways.
fn ties(module: &Module, members: &[Member<'_>], links: &[Link]) -> Vec<Option<Tie>> {
    let mut is_built = vec![false; members.len()];
    for block in module.units().iter().flat_map(|unit| &unit.blocks) {
        is_built[block.0] = true;
    }
    let pin = |(anchor, member): (usize, &Member<'_>)| Some(Tie { bank: member.pin?.value, anchor, by: None });
    let mut ties: Vec<Option<Tie>> = members.iter().enumerate().map(pin).collect();
    let mut neighbours = vec![Vec::new(); members.len()];
    for backwards in [false, true] {
        for link in links.iter().filter(|link| is_built[link.from]) {
            let (from, to) = if backwards { (link.to, link.from) } else { (link.from, link.to) };
            neighbours[from].push((to, link.at));
        }
        let tied = ties.iter().enumerate();
        let mut pending: VecDeque<_> = tied.filter_map(|(member, tie)| Some((member, (*tie)?))).collect();
        while let Some((member, tie)) = pending.pop_front() {
            for &(other, at) in &neighbours[member] {
                if ties[other].is_none() {
                    pending.push_back((other, *ties[other].insert(Tie { by: Some(at), ..tie })));
                }
            }
        }
    }
    ties
}

fn crossing(module: &Module, members: &[Member<'_>], link: Link, ties: [Tie; 2]) -> Diagnostic {
    let mnemonic = match module[link.at].instr {
        Instr::Go(_) => "GO",
        Instr::Call(..) => "CALL",
        _ => "LKUP",
    };
    let ends = [&members[link.from], &members[link.to]];
    let [from, to] = [0, 1].map(|end| format!("{} `{}` in bank {}", ends[end].kind, ends[end].name, ties[end].bank.0));
    let mut error =
        Diagnostic::error(module[link.at].span, format!("`{mnemonic}` into another bank: from {from} to {to}"));
    for (member, tie) in ends.into_iter().zip(ties) {
        let (anchor, bank) = (&members[tie.anchor], tie.bank.0);
        error = error.related(anchor.span, format!("`{}` is pinned to bank {bank}", anchor.name));
        if let Some(by) = tie.by {
            let role = format!("`{}` is not pinned, but this ties it to `{}` in bank {bank}", member.name, anchor.name);
            error = error.related(module[by].span, role);
        }
    }
    error.help(format!("pin both to one bank, or give each bank its own copy of `{}`", ends[1].name))
}
