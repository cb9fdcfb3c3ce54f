use crate::*;
use pretty_assertions::assert_eq;

#[test]
fn effects_keep_their_names_order_priorities_and_sound() {
    let imported = imported(EFFECTS_7800, "");
    let zap = held(&[([4, 3, 12], 2), ([4, 5, 10], 2), ([8, 9, 6], 4)]);
    let chime = held(&[([4, 14, 8], 3), ([0, 0, 0], 3), ([4, 11, 4], 3)]);
    assert_eq!(sounds(&imported), [("sfx_Zap".to_owned(), zap), ("chime".to_owned(), chime)]);
    let priorities: Vec<u8> = compiled(&imported).module().sounds.iter().map(|sound| sound.priority).collect();
    assert_eq!(priorities, [8, 0]);
    assert_eq!(
        warnings(&imported),
        ["in:28:7: a table is left out: `sfx_pokey` starts with $20, as an effect for the POKEY chip does, \
             and the 2600 has only the TIA",]
    );
}

#[test]
fn a_program_as_an_editor_saves_it_gives_the_same_source() {
    let clean = imported(EFFECTS_7800, "").source;
    let utf16 = format!("\u{FEFF}{EFFECTS_7800}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        EFFECTS_7800.replace('\n', "\r\n").into_bytes(),
        EFFECTS_7800.replace('\n', "\r").into_bytes(),
        EFFECTS_7800.replace(' ', "\t").into_bytes(),
        EFFECTS_7800.replace("data", "DATA").replace("end", "  End ; done").into_bytes(),
        format!("\u{FEFF}{}", EFFECTS_7800.trim_end()).into_bytes(),
        [b" rem caf\xE9\n", EFFECTS_7800.as_bytes()].concat(),
        [b" ; columns, AUDF, AUDC, AUDV\n", EFFECTS_7800.as_bytes()].concat(),
        utf16,
    ] {
        assert_eq!(imported(variant, "").source, clean);
    }
}

#[test]
fn what_is_changed_gets_a_warning() {
    let imported = imported(table("sfx", "$10, 0, 0 / 33, 4, 010 / 0, 0, 0 / 1, 2, 3"), "");
    assert_eq!(heard(&imported), held(&[([4, 1, 10], 1)]));
    assert_eq!(
        warnings(&imported),
        [
            "in:5:2: `sfx` has ended with `0, 0, 0`, so the values from here on are left out",
            "in:3:2: AUDF 33 in `sfx` becomes 1, since the TIA keeps 5 bits of it",
            "in:3:9: `010` is read as 10, but dasm takes a leading 0 for octal",
        ]
    );
}

#[test]
fn the_longest_and_the_emptiest_effects_compile() {
    let long = format!("$10, 255, 255 / {}0, 0, 0", "1, 4, 8 / ".repeat(300));
    assert_eq!(heard(&imported(table("sfx", &long), "")), held(&[([4, 1, 8], 300 * 256)]));
    assert_eq!(heard(&imported(table("sfx", "$10, 0, 0 / 0, 0, 0"), "")), held(&[]));
}

#[test]
fn names_become_identifiers_that_no_export_confuses() {
    let names = ["Zap", "zap", "R0", "2nd", "a.b", "script", "é", "?"];
    let program = names.map(|name| table(name, "16, 0, 0 / 1, 4, 8 / 0, 0, 0")).concat();
    let given: Vec<String> = sounds(&imported(program, "")).into_iter().map(|(name, _)| name).collect();
    assert_eq!(given, ["Zap", "zap_2", "sound_R0", "sound_2nd", "a_b", "script", "e", "sound"]);
}

#[test]
fn other_tables_are_not_taken_for_batari_basic_sounds() {
    let program = EFFECTS_7800.to_owned() + &table("waves", "1, 2, 3, 4 / 5, 6, 7, 8 / 255");
    assert_eq!(sounds(&imported(program, "")).len(), 2);
}

#[test]
fn a_damaged_effect_is_refused_at_its_fault() {
    for (old, new, expected) in [
        ("$04, $0A", "$04, $1A", "in:18:12: the volume 26 in `sfx_Zap` is a loop mark"),
        ("$08, $06", "$08, $FF", "in:20:12: the volume 255 in `sfx_Zap` is a loop mark"),
        ("$04, $0A", "$04, $OA", "in:18:12: `$OA` is not a number"),
        ("$04, $0A", "$04, 256", "in:18:12: `256` is not from 0 to 255"),
        ("$05, $04, $0A", "$05, $04", "in:21:12: the effect `sfx_Zap` does not end with the chunk `0, 0, 0`"),
        ("0, 0, 0\nend", "0, 0, 0", "in:34:7: the table `chime` has no `end`"),
    ] {
        let refusal = refusal(EFFECTS_7800.replace(old, new), "");
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}
