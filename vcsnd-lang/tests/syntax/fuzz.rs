//! Seeded damage to the sources in `tests/cases`.

use fastrand::Rng;
use std::path::Path;
use std::{fs, panic};
use vcsnd_core::ir::show;
use vcsnd_core::ir::{Instr, Module, Pc};
use vcsnd_core::{Diagnostics, Settings};
use vcsnd_lang::lex::Kind;
use vcsnd_lang::{Analysis, Sources};

const ODD_TOKENS: &[&str] = &[
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ",",
    ":",
    ";",
    "\n",
    "\"",
    "\\",
    "/*",
    "*/",
    "$",
    "%",
    "#",
    "-",
    "<<",
    "..=",
    "in",
    "0",
    "255",
    "256",
    "65535",
    "-9223372036854775807",
    "9223372036854775807",
    "1.5",
    "é",
    "\u{FFFD}",
    "\"\\u{",
    "C#",
    "{ X }",
];

fn corpus(folder: &Path, texts: &mut Vec<String>) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            corpus(&path, texts);
        } else if path.extension().is_some_and(|extension| extension == "vcsnd") {
            texts.push(fs::read_to_string(path).unwrap());
        }
    }
}

/// Each text's tokens, with its line breaks among them.
fn token_lists() -> Vec<Vec<String>> {
    let mut texts = Vec::new();
    corpus(Path::new("tests/cases"), &mut texts);
    let line_tokens = |line: &str| {
        let sources = crate::sources(line);
        let tokens = vcsnd_lang::index(&sources).tokens.into_iter().map(|token| sources.slice(token.span).to_owned());
        tokens.chain(["\n".to_owned()]).collect::<Vec<_>>()
    };
    texts.iter().map(|text| text.lines().flat_map(line_tokens).collect()).collect()
}

fn damaged(rng: &mut Rng, lists: &[Vec<String>]) -> Vec<u8> {
    let original = rng.choice(lists).unwrap();
    let mut tokens: Vec<&str> = original.iter().map(String::as_str).collect();
    for _ in 0..rng.usize(1..4) {
        let donor = if rng.bool() { original } else { rng.choice(lists).unwrap() };
        let from = rng.usize(..donor.len());
        let piece = match rng.u8(..4) {
            0 => vec![],
            1 => vec![*rng.choice(ODD_TOKENS).unwrap()],
            2 => vec![donor[from].as_str()],
            _ => donor[from..].iter().take(rng.usize(..12)).map(String::as_str).collect(),
        };
        let at = rng.usize(..=tokens.len());
        tokens.splice(at..tokens.len().min(at + rng.usize(..3)), piece);
    }
    let mut bytes = tokens.join(" ").into_bytes();
    let at = rng.usize(..=bytes.len());
    match rng.u8(..8) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, rng.u8(1..)),
        _ => {}
    }
    bytes
}

/// What the checker and the back ends rely on, even after an error.
fn assert_well_formed(module: &Module, diagnostics: &Diagnostics) {
    let mut next = Pc(0);
    for block in &module.blocks {
        assert_eq!(block.code.start, next);
        assert!(block.intact || diagnostics.has_errors(), "a block is damaged, but nothing was reported");
        next = block.code.end;
        assert!(module.code[next.index() - 1].implicit);
        for pc in block.pcs() {
            assert!(!show(module, pc).is_empty());
            assert!(!module[pc].instr.is_test() || pc.plus(2) < next);
            if let Instr::Ongo { choices, .. } = module[pc].instr
                && block.intact
            {
                assert!((1..=choices).all(|choice| matches!(module[pc.plus(choice)].instr, Instr::Go(_))));
            }
        }
    }
    assert_eq!(next.index(), module.code.len());
    assert!(module.tables.iter().all(|table| (1..=256).contains(&table.entries.len())));
}

fn survives(bytes: &[u8], as_tokens: bool, with_checker: bool) {
    let mut sources = Sources::new();
    if as_tokens {
        sources.add_tokens("fuzz", String::from_utf8_lossy(bytes).into_owned());
    } else if sources.add_file("fuzz", bytes).is_err() {
        return;
    }
    let Analysis { module, index, mut diagnostics } = vcsnd_lang::analyze(&sources, &Settings::default());
    assert_well_formed(&module, &diagnostics);
    let count = |brace| index.tokens.iter().filter(|token| token.kind == Kind::Punct(brace)).count();
    assert!(diagnostics.has_errors() || count('{') == count('}'));
    if with_checker {
        diagnostics = vcsnd_lang::check::prove(module, diagnostics)
            .map_or_else(|errors| errors, |program| program.warnings().clone());
    }
    for diagnostic in diagnostics.iter() {
        let related =
            diagnostic.related.iter().map(|(span, _)| *span).chain(diagnostic.fixes.iter().map(|fix| fix.span));
        assert!(related.chain(diagnostic.span).all(|span| sources.locate(span).is_some()), "{diagnostic:?}");
        assert!(!diagnostic.message.contains(char::is_control), "{diagnostic:?}");
    }
}

#[test]
fn damaged_source_gives_errors_with_places_and_never_a_panic() {
    let lists = token_lists();
    for (seed, mut rng) in vcsnd_seeds::seeds(4_000) {
        let bytes = damaged(&mut rng, &lists);
        let outcome = panic::catch_unwind(|| survives(&bytes, seed % 3 == 0, seed % 50 == 1));
        assert!(outcome.is_ok(), "seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
    }
}
