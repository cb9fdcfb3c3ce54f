//! One instruction and its operands.

use super::{Cursor, Parsed, Reported, is_statement_word};
use crate::ast::{Instruction, Operand};
use crate::index::Expect;
use crate::lex::{Kind, Register};
use crate::source::Dialect;
use vcsnd_core::Diagnostic;
use vcsnd_core::ir::mnemonic::{Mnemonic, Slot};

/// The instruction whose mnemonic is at the cursor.
pub fn instruction<'a>(mnemonic: Mnemonic, cursor: &mut Cursor<'a>) -> Parsed<Instruction<'a>> {
    let first = cursor.advance();
    let usage = || format!("write `{}`", mnemonic.usage());
    let mut operands = Vec::with_capacity(mnemonic.slots().len());
    for &slot in mnemonic.slots() {
        let is_first = operands.is_empty();
        if !is_first && !cursor.eat(',') {
            if !slot.is_required() && !at_stray_operand(cursor) {
                break;
            }
            if at_stray_operand(cursor) {
                return Err(cursor.expected_comma(usage()));
            }
            return Err(missing(mnemonic, slot, cursor));
        }
        loop {
            if at_statement_end(cursor) {
                return Err(missing(mnemonic, slot, cursor));
            }
            operands.push(operand(slot, &usage, cursor)?);
            if slot != Slot::Arguments || !cursor.eat(',') {
                break;
            }
        }
    }
    if cursor.peek().is(',') || at_stray_operand(cursor) {
        if mnemonic == Mnemonic::Call {
            return Err(cursor.expected_comma(usage()));
        }
        let is_only_comma = cursor.eat(',') && at_statement_end(cursor);
        let error = if is_only_comma {
            Diagnostic::error(cursor.previous().span, "nothing follows this comma").replace_with("")
        } else {
            Diagnostic::error(cursor.peek().span, format!("too many operands for `{}`", mnemonic.name()))
        };
        return Err(cursor.report(error.help(usage())));
    }
    Ok(Instruction { mnemonic: Some(mnemonic), operands, span: first.span.to(cursor.previous().span) })
}

fn at_statement_end(cursor: &Cursor<'_>) -> bool {
    match cursor.peek().kind {
        Kind::End | Kind::Punct('}') => true,
        Kind::Word => cursor.peek_at(1).is(':') || cursor.at_next_statement(),
        _ => false,
    }
}

/// Whether what stands here is no statement, and was meant as part of the instruction before it.
fn at_stray_operand(cursor: &Cursor<'_>) -> bool {
    let token = cursor.peek();
    let could_be_operand = match token.kind {
        Kind::Number | Kind::Text | Kind::Punct('#' | '-' | '(' | '{') => true,
        Kind::Word if cursor.peek_at(1).is(':') || is_statement_word(token) => false,
        // An unknown word with operands of its own is more likely a misspelt instruction.
        Kind::Word => {
            let next = cursor.peek_at(1);
            next.starts_line || next.is('}') || next.is(',') || is_statement_word(next)
        }
        _ => false,
    };
    could_be_operand && !token.starts_line
}

fn missing(mnemonic: Mnemonic, slot: Slot, cursor: &mut Cursor<'_>) -> Reported {
    let usage = format!("write `{}`", mnemonic.usage());
    if !cursor.peek().starts_line && !at_statement_end(cursor) && !is_statement_word(cursor.peek()) {
        return cursor.expected_with("`,`", usage);
    }
    let after = cursor.previous();
    let message = format!("`{}` needs {} after this", mnemonic.name(), slot.description());
    cursor.report(Diagnostic::error(after.span, message).help(usage))
}

/// Any kind of operand. Whether it suits its place is known only when names are.
pub fn operand<'a>(slot: Slot, help: &dyn Fn() -> String, cursor: &mut Cursor<'a>) -> Parsed<Operand<'a>> {
    if cursor.peek().is('#') && cursor.peek_at(1).is('{') {
        cursor.advance();
    }
    let token = cursor.peek();
    match token.kind {
        Kind::Punct('{') => rust_expression(cursor),
        Kind::Word => {
            cursor.advance();
            super::music::slips::parted_sharp(cursor)?;
            if cursor.operator().is_some() {
                cursor.position -= 1;
                return cursor.expr().map(Operand::Expr);
            }
            Ok(match Register::named(token.text) {
                Some(register) => Operand::Register(register, token),
                None => Operand::Name(cursor.mention(token, Expect::Operand(slot))),
            })
        }
        Kind::Number | Kind::Punct('#' | '-' | '+' | '(') => cursor.expr().map(Operand::Expr),
        _ => Err(cursor.expected_with(slot.description(), help())),
    }
}

/// `{EXPR}` or `{EXPR in a..=b}`. The expression is Rust's business, so only its extent is noted.
fn rust_expression<'a>(cursor: &mut Cursor<'a>) -> Parsed<Operand<'a>> {
    let open = cursor.peek();
    if cursor.dialect != Dialect::RustTokens {
        let error = Diagnostic::error(open.span, "`{EXPR}` works only among a macro's tokens");
        return Err(cursor.report(error.help("in a file or a string, define a `const` instead")));
    }
    cursor.advance();
    let start = cursor.position;
    while !(matches!(cursor.peek().kind, Kind::End | Kind::Punct('}')) || cursor.peek().text == "in") {
        cursor.pass_group();
    }
    let range = if cursor.position == start {
        Err(cursor.expected("a Rust expression"))
    } else if cursor.eat_keyword("in") {
        cursor.range().map(|range| Some(Box::new(range)))
    } else {
        Ok(None)
    };
    let range = range.and_then(|range| cursor.expect('}').map(|_| range)).inspect_err(|_| {
        cursor.skip_until(|_| false);
        cursor.advance();
    })?;
    let span = open.span.to(cursor.previous().span);
    if cursor.operator().is_some() {
        let error = Diagnostic::error(cursor.peek().span, "`{EXPR}` cannot be part of a longer expression");
        return Err(cursor.report(error.help("move the arithmetic inside the braces")));
    }
    Ok(Operand::Rust(span, range))
}

impl Cursor<'_> {
    /// Passes one Rust token tree.
    fn pass_group(&mut self) {
        let mut depth = 0_usize;
        loop {
            match self.advance().kind {
                Kind::Punct('{' | '(' | '[') => depth += 1,
                Kind::Punct('}' | ')' | ']') => depth = depth.saturating_sub(1),
                Kind::End => return,
                _ => {}
            }
            if depth == 0 {
                return;
            }
        }
    }
}
