//! Puts the tables around the code so that, in a driver that starts on a page, none crosses into the next.

use super::tables::Table;
use crate::asm::{Code, Label};

const PAGE: usize = 256;

/// What goes before the driver's code, and what after it.
#[derive(Default)]
pub(super) struct Arrangement {
    pub before: Code,
    pub after: Code,
}

#[derive(Clone, Copy)]
pub(super) enum Order {
    CodeFirst,
    TablesFirst,
    WithinPages {
        /// The runtime's code, which comes before the engine's.
        entry_points_size: usize,
        /// Whether the start's code is reached by a jump, so that it can take the place of padding.
        moves_start: bool,
    },
}

impl Order {
    pub fn arrange(self, mut tables: Vec<Table>, start: &mut Code, update: &Code) -> Arrangement {
        let mut all = Code::new();
        for table in &tables {
            all.append(&table.code);
        }
        match self {
            Order::CodeFirst => Arrangement { before: Code::new(), after: all },
            Order::TablesFirst => Arrangement { before: all, after: Code::new() },
            Order::WithinPages { entry_points_size, moves_start } => {
                if moves_start {
                    let [there, back] = ["effect_start", "effect_started"].map(Label::new);
                    let mut code = Code::new();
                    code.label(there).append(&std::mem::take(start)).jmp(back);
                    start.jmp(there).label(back);
                    tables.push(Table { code, is_hot: false });
                }
                Arrangement::within_pages(&tables, entry_points_size + start.size() + update.size())
            }
        }
    }
}

impl Arrangement {
    /// The order that needs the least padding.
    fn within_pages(tables: &[Table], code_size: usize) -> Arrangement {
        let mut parts: Vec<_> = tables.iter().map(|table| (Some(table), table.code.size())).collect();
        parts.insert(0, (None, code_size));
        let (_, order) = tightest(0, parts);
        let mut arrangement = Arrangement::default();
        let mut side = &mut arrangement.before;
        for (padding, part) in order {
            if padding > 0 {
                side.data(vec![0; padding])
                    .note("so that the next table lies in one page, if the driver starts on one");
            }
            match part {
                Some(table) => _ = side.append(&table.code),
                None => side = &mut arrangement.after,
            }
        }
        arrangement
    }
}

/// A table, or the code.
type Part<'a> = Option<&'a Table>;

/// Tries every order of a handful of parts, from `offset`. Returns where the best ends, and each part after its padding.
fn tightest(offset: usize, parts: Vec<(Part<'_>, usize)>) -> (usize, Vec<(usize, Part<'_>)>) {
    let with_first = |first: usize| {
        let mut others = parts.clone();
        let (part, size) = others.remove(first);
        let crosses = part.is_some_and(|table| table.is_hot) && offset % PAGE + size > PAGE;
        let start = if crosses { offset.next_multiple_of(PAGE) } else { offset };
        let (end, mut order) = tightest(start + size, others);
        order.insert(0, (start - offset, part));
        (end, order)
    };
    (0..parts.len()).map(with_first).min_by_key(|(end, _)| *end).unwrap_or((offset, Vec::new()))
}
