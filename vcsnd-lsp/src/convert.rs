//! Between the compiler's terms and the protocol's. The protocol counts lines from 0, and columns in UTF-16 units.

use lsp_types::{
    CompletionItemKind, DocumentSymbol, Position, Range, SemanticToken, SemanticTokenModifier, SemanticTokenType,
    SemanticTokensLegend, SymbolKind,
};
use vcsnd_editor::{Class, FileId, Highlight, NameKind, Sources, Span, Symbol};

fn utf16_length(text: &str) -> u32 {
    // An outline measures a line once for each name on it, and a generated line may have thousands.
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

/// A client that sends a byte-order mark counts it, though the compiler's first line starts after it.
fn line_start(line: Span, index: usize) -> u32 {
    if index == 0 { 0 } else { line.start }
}

fn position(sources: &Sources, place: Span) -> Position {
    let Some((number, line)) = sources.line(place) else {
        return Position::default();
    };
    let before = Span { start: line_start(line, number - 1), end: place.start, ..place };
    Position::new(number as u32 - 1, utf16_length(sources.slice(before)))
}

pub fn range(sources: &Sources, span: Span) -> Range {
    Range::new(position(sources, span.before()), position(sources, span.after()))
}

/// A position past the end of its line or of its file stands at that end.
pub fn offset(sources: &Sources, file: FileId, position: Position) -> usize {
    let index = position.line as usize;
    let Some(line) = sources.nth_line(file, index) else {
        return sources.text(file).len();
    };
    let line = Span { start: line_start(line, index), ..line };
    let mut units = 0;
    let mut characters = sources.slice(line).char_indices();
    let found = characters.find(|(_, character)| {
        units += character.len_utf16() as u32;
        units > position.character
    });
    found.map_or(line.bytes().end, |(offset, _)| line.bytes().start + offset)
}

/// The protocol's own types, which every theme has colours for.
const TOKEN_TYPES: [SemanticTokenType; 12] = [
    SemanticTokenType::COMMENT,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::MACRO,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::METHOD,
    SemanticTokenType::TYPE,
];

pub fn legend() -> SemanticTokensLegend {
    let token_modifiers = vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::READONLY];
    SemanticTokensLegend { token_types: TOKEN_TYPES.into(), token_modifiers }
}

/// How the protocol shows a class in highlighting, in a menu of completions, and in an outline.
fn kinds(class: Class) -> (SemanticTokenType, CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, NameKind::*, SemanticTokenType as Token, SymbolKind as Symbol};
    match class {
        Class::Comment => (Token::COMMENT, Item::TEXT, Symbol::NULL),
        Class::Keyword => (Token::KEYWORD, Item::KEYWORD, Symbol::NULL),
        Class::Mnemonic => (Token::MACRO, Item::KEYWORD, Symbol::NULL),
        Class::Register => (Token::PROPERTY, Item::PROPERTY, Symbol::NULL),
        Class::Note => (Token::ENUM_MEMBER, Item::VALUE, Symbol::NULL),
        Class::Number => (Token::NUMBER, Item::VALUE, Symbol::NULL),
        Class::String => (Token::STRING, Item::TEXT, Symbol::NULL),
        Class::Name(Constant) => (Token::VARIABLE, Item::CONSTANT, Symbol::CONSTANT),
        Class::Name(Table) => (Token::VARIABLE, Item::VARIABLE, Symbol::ARRAY),
        Class::Name(Input | Published) => (Token::VARIABLE, Item::VARIABLE, Symbol::VARIABLE),
        Class::Name(Parameter) => (Token::PARAMETER, Item::VARIABLE, Symbol::VARIABLE),
        Class::Name(Script | BareScript | Song | Effect | Routine) => {
            (Token::FUNCTION, Item::FUNCTION, Symbol::FUNCTION)
        }
        Class::Name(Label) => (Token::METHOD, Item::REFERENCE, Symbol::KEY),
        Class::Name(Pattern) => (Token::METHOD, Item::METHOD, Symbol::METHOD),
        Class::Name(Instrument | Drum | Envelope) => (Token::TYPE, Item::STRUCT, Symbol::STRUCT),
    }
}

pub fn completion_kind(class: Class) -> CompletionItemKind {
    kinds(class).1
}

/// Each token is placed relative to the one before it.
pub fn semantic_tokens(sources: &Sources, highlights: &[Highlight]) -> Vec<SemanticToken> {
    let mut last_start = 0;
    let token = |highlight: &Highlight| {
        let since_last = sources.slice(Span { start: last_start, end: highlight.span.start, ..highlight.span });
        last_start = highlight.span.start;
        let (token_type, ..) = kinds(highlight.class);
        let is_readonly = matches!(highlight.class, Class::Name(NameKind::Constant | NameKind::Table));
        SemanticToken {
            delta_line: since_last.matches('\n').count() as u32,
            delta_start: utf16_length(since_last.rsplit('\n').next().unwrap_or_default()),
            length: utf16_length(sources.slice(highlight.span)),
            token_type: TOKEN_TYPES.iter().position(|known| *known == token_type).unwrap_or_default() as u32,
            token_modifiers_bitset: u32::from(highlight.is_definition) | u32::from(is_readonly) << 1,
        }
    };
    highlights.iter().map(token).collect()
}

pub fn symbol(sources: &Sources, symbol: &Symbol) -> DocumentSymbol {
    #[expect(deprecated, reason = "the field must be given, and the type has no default")]
    DocumentSymbol {
        name: symbol.name.clone(),
        detail: Some(symbol.detail.to_owned()),
        kind: kinds(Class::Name(symbol.kind)).2,
        tags: None,
        deprecated: None,
        range: range(sources, symbol.extent),
        selection_range: range(sources, symbol.span),
        children: Some(symbol.children.iter().map(|child| self::symbol(sources, child)).collect()),
    }
}
