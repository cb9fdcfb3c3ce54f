//! The edits that answer a diagnostic.

use crate::analysis::{Analysis, Edit, has_scope};
use vcsnd_core::{Diagnostic, Fix, Span};
use vcsnd_lang::index::{Block, Definition, Lexeme, NameKind};
use vcsnd_lang::lex::Kind;

/// One way to answer a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuickFix {
    /// Its entry in a menu.
    pub title: String,
    /// What it does, in source order.
    pub edits: Vec<Edit>,
    /// Whether it is an `allow`, which leaves the cause as it is.
    pub only_silences: bool,
}

impl Analysis {
    /// What the help of `diagnostic` names, and then for a warning the `allow` that silences it.
    pub fn quick_fixes(&self, diagnostic: &Diagnostic) -> Vec<QuickFix> {
        let mut fixes: Vec<QuickFix> = diagnostic.fixes.iter().map(|fix| self.titled(fix)).collect();
        if let Some(place) = diagnostic.span {
            fixes.extend(diagnostic.statements.iter().filter_map(|statements| self.state(statements, place)));
            fixes.extend(diagnostic.lint_name().and_then(|lint| self.allow(lint, place)));
        }
        fixes
    }

    fn titled(&self, fix: &Fix) -> QuickFix {
        let brief = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let title = match (brief(self.sources.slice(fix.span)), brief(&fix.replacement)) {
            (old, new) if old.is_empty() && new.is_empty() => "Insert a space".to_owned(),
            (old, new) if old.is_empty() => format!("Insert `{new}`"),
            (old, new) if new.is_empty() => format!("Remove `{old}`"),
            (old, new) => format!("Replace `{old}` with `{new}`"),
        };
        QuickFix { title, edits: vec![Edit { span: fix.span, text: fix.replacement.clone() }], only_silences: false }
    }

    /// Makes `statements` in the definition whose name stands at `place`, or else in the sound that holds it.
    fn state(&self, statements: &[String], place: Span) -> Option<QuickFix> {
        let owner = self.index.definitions.iter().find(|it| it.span == place).or_else(|| self.scope_around(place))?;
        let block = self.block_of(owner)?;
        let edit = |statement: &String| match self.find_statement(statement.split(' ').next()?, block) {
            Some(span) => Some(Edit { span, text: statement.clone() }),
            None => self.insert_first(statement, Span { start: block.braces.start + 1, ..block.braces }),
        };
        let mut edits: Vec<Edit> = statements.iter().map(edit).collect::<Option<_>>()?;
        edits.sort_by_key(|edit| edit.span);
        let title = format!("State `{}` in `{}`", statements.join("` and `"), owner.name);
        Some(QuickFix { title, edits, only_silences: false })
    }

    /// Puts `allow` first in the sound or routine that holds `place`, or else first in its file.
    fn allow(&self, lint: &str, place: Span) -> Option<QuickFix> {
        let owner = self.scope_around(place);
        let start = owner.and_then(|owner| self.block_of(owner)).map_or(0, |block| block.braces.start + 1);
        let reach = owner.map_or("the whole program".to_owned(), |owner| format!("`{}`", owner.name));
        let edit = self.insert_first(&format!("allow {lint}"), Span { start, ..place })?;
        Some(QuickFix { title: format!("Allow `{lint}` in {reach}"), edits: vec![edit], only_silences: true })
    }

    fn scope_around(&self, place: Span) -> Option<&Definition> {
        let mut owners = self.index.definitions.iter().filter(|it| has_scope(it.kind));
        owners.find(|owner| owner.kind != NameKind::BareScript && owner.extent.contains(place))
    }

    fn block_of(&self, owner: &Definition) -> Option<&Block> {
        self.index.blocks.iter().find(|block| block.keyword.before() == owner.extent.before())
    }

    fn tokens_from(&self, place: Span) -> &[Lexeme] {
        let tokens = self.index.tokens_of(place.file);
        &tokens[tokens.partition_point(|token| token.span.start < place.start)..]
    }

    /// The statement that `keyword` starts directly in `block`, if it has no braces of its own.
    fn find_statement(&self, keyword: &str, block: &Block) -> Option<Span> {
        let inside = self.tokens_from(block.braces).iter().take_while(|token| block.braces.contains(token.span));
        let mut named =
            inside.filter(|it| it.starts_statement && self.sources.slice(it.span).eq_ignore_ascii_case(keyword));
        let first = named.find(|token| self.index.blocks_around(token.span).next() == Some(block))?.span;
        let rest =
            self.tokens_from(first.after()).iter().take_while(|it| !it.starts_statement && it.kind != Kind::Punct('}'));
        Some(rest.fold(first, |statement, token| statement.to(token.span)))
    }

    /// Puts `statement` before the first token from the start of `place` on: on a line of its own, if that token is.
    fn insert_first(&self, statement: &str, place: Span) -> Option<Edit> {
        let first = self.tokens_from(place).first()?.span;
        let (_, line) = self.sources.line(first)?;
        let indent = self.sources.slice(Span { end: first.start, ..line });
        let line_break = if self.sources.text(place.file).contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if indent.trim().is_empty() { format!("{line_break}{indent}") } else { "  ".to_owned() };
        Some(Edit { span: first.before(), text: format!("{statement}{gap}") })
    }
}
