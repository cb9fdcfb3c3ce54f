use crate::*;
use pretty_assertions::assert_eq;

#[test]
fn one_channel_becomes_a_script_and_two_become_a_song() {
    let imported = imported(BATARI, "");
    let pickup = held(&[([4, 19, 8], 2), ([0, 0, 0], 1), ([12, 5, 6], 3)]);
    let tune = [vec![[4, 29, 8, 6, 15, 6]; 2], vec![[4, 29, 4, 0, 0, 0]], vec![[4, 23, 8, 6, 11, 6]; 3]].concat();
    assert_eq!(sounds(&imported), [("_Pickup".to_owned(), pickup), ("Tune".to_owned(), tune)]);
    assert!(imported.source.contains("\ntv ntsc\n\nscript _Pickup {") && imported.source.contains("\nsong Tune {"));
    assert_eq!(
        warnings(&imported),
        [
            "in:14:4: a table is left out: read as `audv,audc,audf,frames`, `_Walls` has an AUDV of 40, and the most is 15"
        ]
    );
}

#[test]
fn rows_and_their_end_may_be_written_in_many_ways() {
    for (values, columns) in [
        ("8, 4, 16, 2 / 6, 12, 5, 1 / 255", ""),
        ("8,4,16,2,6,12,5,1,255", ""),
        ("8, 4, 16, 2, 6 / 12, 5, 1, $FF,", ""),
        ("%1000, 4, $10, 2, / 6, 12, 5, 1, / 255, 0, 0, 0", ""),
        ("8, 4, 16 / 2 / 6, 12, 5 / 1 / 255, 255, 255 / 255", ""),
        ("16, 4, 8, 2 / 5, 12, 6, 1 / 255", "audf,audc,audv,frames"),
        ("16, 4, 8, 2 / 5, 12, 6, 1 / 0, 0, 255, 0", "AUDF AUDC AUDV duration"),
        ("16, 4, 8, 2 / 5, 12, 6, 1 / 1, 1, 255", "audf,audc,audv,frames"),
        ("16, 4, 8, 2 / 5, 12, 6, 1", "audf,audc,audv,frames"),
        ("2, 4, 48, 8 / 1, 12, 5, 6 / 255", "frames,audc1,audf1,audv1"),
        ("8, 99, 4, 16 / 8, 255, 4, 16 / 6, 0, 12, 5 / 255", "audv,skip,audc,audf"),
    ] {
        let heard = heard(&imported(table("zap", values), columns));
        assert_eq!(heard, held(&[([4, 16, 8], 2), ([12, 5, 6], 1)]), "{values}");
    }
}

#[test]
fn a_count_of_255_is_no_end_and_one_of_0_is_256() {
    let imported_with_count_first = imported(table("zap", "255, 8, 4, 9 / 255"), "frames,audv,audc,audf");
    assert_eq!(heard(&imported_with_count_first), held(&[([4, 9, 8], 255)]));
    let imported = imported(table("zap", "8, 4, 9, 255 / 7, 4, 9, 0 / 255"), "");
    assert_eq!(heard(&imported), held(&[([4, 9, 8], 255), ([4, 9, 7], 256)]));
    assert_eq!(warnings(&imported), ["in:3:11: a count of 0 becomes 256 frames, as in a player that counts down"]);
}

#[test]
fn a_table_may_hold_several_sounds() {
    let expected =
        [("zap".to_owned(), held(&[([4, 9, 8], 2)])), ("zap_2".to_owned(), held(&[([0, 0, 0], 1), ([6, 3, 5], 1)]))];
    for end in ["255 /", "255,", "255, 0, 0, 0 /"] {
        let values = format!("8, 4, 9, 2 / {end} 0, 0, 0, 1 / 5, 6, 3, 1 / 255");
        assert_eq!(sounds(&imported(table("zap", &values), "")), expected, "{end}");
    }
}

#[test]
fn where_both_layouts_fit_only_the_lines_or_the_user_decide() {
    let in_lines_of = |width: usize| {
        let lines = vec![vec!["2"; width].join(","); 28 / width];
        table("zap", &(lines.join(" / ") + " / 255"))
    };
    assert_eq!(heard(&imported(in_lines_of(4), "")), held(&[([2, 2, 2], 14)]));
    assert_eq!(heard(&imported(in_lines_of(7), "")), [[2; 6]; 8]);
    for width in [1, 28] {
        assert_eq!(
            refusal(in_lines_of(width), ""),
            "in:1:7: the layout of `zap` is unclear: it fits both `audv,audc,audf,frames` and \
             `audv0,audc0,audf0,audv1,audc1,audf1,frames`\n\
             help: state the order of its columns, as in `--columns audv,audc,audf,frames`"
        );
        assert_eq!(heard(&imported(in_lines_of(width), "audv,audc,audf,frames")).len(), 14);
    }
}

#[test]
fn another_order_is_never_read_as_the_usual_one() {
    let fits_by_chance = table("zap", "9, 4, 8, 2 / 5, 4, 6, 1 / 255");
    for (program, expected) in [
        (table("zap", "20, 4, 8, 2 / 255"), "read as `audv,audc,audf,frames`, `zap` has an AUDV of 20"),
        (table("sfx", "16, 4, 8, 2 / 255"), "`sfx` has an AUDV of 16"),
        (fits_by_chance.clone() + &table("pow", "20, 4, 8, 2 / 25, 4, 6, 1 / 255"), "`pow` has an AUDV of 20"),
        (table("zap", "8,4,9 / 7,4,9 / 6,4,9 / 5,4,9 / 255"), "its lines have 3 values"),
    ] {
        let refusal = refusal(program, "");
        assert!(refusal.contains(expected) && refusal.contains("`--columns "), "{refusal}");
    }
}

#[test]
fn a_damaged_table_is_refused_even_beside_a_whole_one() {
    for (old, new, expected) in [
        ("6, 12, 5", "6, 12, 50", "in:8:11: read as `audv,audc,audf,frames`, `_Pickup` has an AUDF of 50"),
        ("6, 12, 5", "6, 12, five", "in:8:11: `five` is not a number"),
        ("   3\n   255\nend\n\n   data", "   3\nend\n\n   data", "in:9:4: `_Pickup` does not end with a volume of 255"),
        ("6, 12, 5", "6, 12", "in:10:4: read as `audv,audc,audf,frames`, `_Pickup` has its 255 within a row"),
        (
            "8, 4, 23",
            "8, 40, 23",
            "in:27:7: read as `audv0,audc0,audf0,audv1,audc1,audf1,frames`, `Tune` has an AUDC of 40",
        ),
    ] {
        let refusal = refusal(BATARI.replace(old, new), "");
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}

#[test]
fn stated_columns_do_not_quietly_swallow_a_table_of_another_width() {
    let with_tune = |rows: usize| {
        let tune = table("tune", &("8, 4, 9, 8, 4, 9, 2 / ".repeat(rows) + "255"));
        warnings(&imported(table("zap", "8, 4, 9, 2 / 255") + &tune, "audv,audc,audf,frames"))
    };
    assert!(with_tune(3)[0].contains("a table is left out"));
    assert!(with_tune(4)[0].contains("`tune` is read as `audv,audc,audf,frames`, but it looks more like `audv0,"));
}

#[test]
fn a_program_without_sound_says_why() {
    let refusal = refusal(table("ship", "%00011000, %01111110"), "");
    assert!(refusal.starts_with("in:2:2: no table holds a sound: read as `audv,"), "{refusal}");
}

#[test]
fn a_list_of_columns_is_checked() {
    for (list, expected) in [
        ("audv,audc,frames", "the list lacks `audf0`"),
        ("audv,audc,audf,audv1", "the list lacks `audc1`"),
        ("audv,audc,audf,AUDV0", "`AUDV0` is named twice"),
        ("", "the list lacks `audc0`"),
        ("audv,audc=16,audf", "`audc0` takes a number from 0 to 15"),
        ("audv=1,audc=1,audf=1", "the list leaves the table no column"),
        ("v,c,f,d", "`v` is no column"),
    ] {
        let error = list.parse::<vcsnd_import::Columns>().unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_slip_in_one_line_is_named_and_not_blamed_on_the_columns() {
    for (line, expected) in [
        ("8, 4, 10", "in:3:2: most lines of `sfx` have 4 values, but this one has 3"),
        ("8, 4, 10, 5, 5", "in:3:2: most lines of `sfx` have 4 values, but this one has 5"),
        ("8, 4, ten, 5", "in:3:8: `ten` is not a number"),
    ] {
        let values = format!("8, 4, 10, 5 / {line} / 6, 4, 12, 5 / 255");
        let refusal = refusal(table("sfx", &values), "");
        assert!(refusal.starts_with(expected) && !refusal.contains("--columns"), "{refusal}");
    }
}
