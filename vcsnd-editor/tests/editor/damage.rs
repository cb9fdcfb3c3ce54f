//! Text as it is in the middle of typing.

use crate::sources;
use std::fs;
use vcsnd_editor::{Analysis, FileId, Position, Span, Symbol, complete};

const SCRAPS: [&str; 14] =
    ["", "{", "}", "\"", "/*", "[", ":", ",", "\r\n", "🎵", "\u{FEFF}", " script ", " bank 1 { ", " pattern p { "];

fn check_symbols(symbols: &[Symbol], parent: Span) {
    for symbol in symbols {
        assert!(parent.contains(symbol.extent) && symbol.extent.contains(symbol.span), "{symbol:?}");
        check_symbols(&symbol.children, symbol.extent);
    }
}

#[test]
fn every_feature_gives_places_within_the_text() {
    let examples =
        ["tune", "effects", "routines"].map(|name| fs::read_to_string(format!("../examples/{name}.vcsnd")).unwrap());
    for (seed, mut rng) in vcsnd_seeds::seeds(150) {
        let mut text = examples[seed as usize % examples.len()].clone();
        for _ in 0..rng.usize(1..4) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + [0, 1, 8, 9999][rng.usize(..4)]);
            text.replace_range(start..end, SCRAPS[rng.usize(..SCRAPS.len())]);
        }
        let (analysis, file) = (Analysis::new(sources(&text)), FileId(0));
        let is_in_text = |span: Span| text.get(span.bytes()).is_some();

        check_symbols(&analysis.outline(file), Span::new(file, 0..text.len()));
        let highlights = analysis.highlights(file);
        assert!(highlights.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "seed {seed}");
        assert!(highlights.iter().all(|it| !text[it.span.bytes()].contains(['\r', '\n'])), "seed {seed}");
        for fix in analysis.diagnostics().iter().flat_map(|diagnostic| analysis.quick_fixes(diagnostic)) {
            assert!(fix.edits.iter().all(|edit| is_in_text(edit.span)), "seed {seed}");
        }
        for _ in 0..8 {
            let position = Position { file, offset: rng.usize(..=text.len() + 1) };
            assert!(is_in_text(complete(analysis.sources(), position).span), "seed {seed}");
            assert!(analysis.hover(position, None).is_none_or(|hover| is_in_text(hover.span)), "seed {seed}");
            for edit in analysis.rename(position, "renamed").unwrap_or_default() {
                assert_eq!(
                    text[edit.span.bytes()],
                    text[analysis.definition(position).unwrap().bytes()],
                    "seed {seed}"
                );
            }
        }
    }
}
