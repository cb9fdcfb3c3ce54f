//! Going to a definition, finding its uses, and renaming it.

use crate::analysis::{Analysis, Edit, Position, edited, noun};
use std::fmt;
use vcsnd_core::Span;
use vcsnd_lang::index::{Definition, DefinitionId, Index, NameKind};
use vcsnd_lang::lex::is_name;

/// Why a name cannot be changed. It displays as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(String);

impl fmt::Display for RenameError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

impl Analysis {
    fn named_at(&self, position: Position) -> Option<DefinitionId> {
        self.token_at(position)?.role.definition()
    }

    /// The name at `position`, if the program defines it.
    pub fn name_at(&self, position: Position) -> Option<Span> {
        self.token_at(position).filter(|token| token.role.definition().is_some()).map(|token| token.span)
    }

    /// Where the name at `position` is defined. For a bare script, that is the empty span at its start.
    pub fn definition(&self, position: Position) -> Option<Span> {
        Some(self.index[self.named_at(position)?].span)
    }

    /// Each use of the name at `position`, in source order and without its definition.
    pub fn uses(&self, position: Position) -> Vec<Span> {
        self.named_at(position).map(|id| self.index.uses(id).collect()).unwrap_or_default()
    }

    /// The edits that give the name at `position` a new spelling, if that leaves the program's meaning as it is.
    pub fn rename(&self, position: Position, new_name: &str) -> Result<Vec<Edit>, RenameError> {
        let refuse = |message: String| Err(RenameError(message));
        let Some(id) = self.named_at(position) else {
            return refuse("only a name that the program defines can be renamed".to_owned());
        };
        let old = &self.index[id];
        if old.kind == NameKind::BareScript {
            return refuse(format!("`{}` is named after its file, so rename the file", old.name));
        }
        if new_name.is_empty() || !is_name(new_name) {
            let rule = "a name is made of ASCII letters, digits and `_`, starts with no digit, and is no register";
            return refuse(format!("`{new_name}` cannot be a name: {rule}"));
        }
        let clashes = |other: &&Definition| {
            (other.kind.namespace(), other.scope, other.name.as_str()) == (old.kind.namespace(), old.scope, new_name)
                && other.span != old.span
        };
        if let Some(other) = self.index.definitions.iter().find(clashes) {
            return refuse(format!("`{new_name}` is already the name of the {} beside it", noun(other.kind)));
        }

        let places = self.index.tokens.iter().filter(|token| token.role.definition() == Some(id));
        let edits: Vec<Edit> = places.map(|token| Edit { span: token.span, text: new_name.to_owned() }).collect();
        // The new name may hide a global name or a note, or be hidden by a local one. Reading the result shows all that.
        let renamed = vcsnd_lang::index(&edited(&self.sources, &edits));
        if let Some(place) = first_difference(&self.index, &renamed).and_then(|span| self.sources.locate(span)) {
            return refuse(format!("calling it `{new_name}` would change the meaning of the name at {place}"));
        }
        Ok(edits)
    }
}

fn first_difference(before: &Index, after: &Index) -> Option<Span> {
    let mut pairs = before.tokens.iter().zip(&after.tokens);
    pairs.find(|(before, after)| before.role.definition() != after.role.definition()).map(|(before, _)| before.span)
}
