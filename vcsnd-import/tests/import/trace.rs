use crate::*;
use fastrand::Rng;
use pretty_assertions::assert_eq;
use vcsnd_core::Tv;

pub fn csv(rows: &[Row]) -> String {
    let lines = rows
        .iter()
        .enumerate()
        .map(|(frame, row)| format!("{frame},{}\n", row.map(|value| value.to_string()).join(",")));
    "frame,audc0,audf0,audv0,audc1,audf1,audv1\n".to_owned() + &lines.collect::<String>()
}

/// [`TRACE`], with each line changed.
fn edited(edit: impl Fn(usize, Vec<&str>) -> String) -> String {
    let lines = TRACE.lines().enumerate().map(|(number, line)| edit(number, line.split(',').collect()) + "\n");
    lines.collect()
}

#[test]
fn a_trace_becomes_notes_that_share_their_instruments() {
    let imported = imported(TRACE, "");
    assert_eq!(csv(&heard(&imported)), TRACE);
    let program = compiled(&imported);
    let events = &program.module().sounds[0].song().unwrap().tracks[0].events;
    assert!(events.len() <= 3, "{}", imported.source);
}

#[test]
fn a_song_states_its_tv_standard_and_is_named_after_its_file() {
    let mut options = Options::default();
    options.tv = Some(Tv::Pal);
    let imported = import("logs/1st take.csv", TRACE.as_bytes(), &options).unwrap();
    assert!(imported.source.starts_with("// Imported from 1st take.csv.\n\ntv pal\n\nsong sound_1st_take {\n"));
}

#[test]
fn a_short_sound_on_channel_0_becomes_a_script() {
    for (frames, kind) in [(300, "script in {"), (301, "song in {")] {
        let rows = held(&[([0, 0, 0], 2), ([4, 9, 8], frames - 2), ([0, 0, 0], 700)]);
        let imported = imported(csv(&rows), "");
        assert!(imported.source.contains(kind), "{}", imported.source);
        assert_eq!(heard(&imported), rows);
    }
    assert_eq!(heard(&imported("AUDV,AUDC,AUDF\n8,4,9\n0,1,2", "")), held(&[([4, 9, 8], 1), ([0, 0, 0], 1)]));
    assert_eq!(heard(&imported(csv(&[[0; 6]; 3]), "")), [[0; 6]; 3]);
}

#[test]
fn a_trace_as_a_spreadsheet_saves_it_gives_the_same_source() {
    let clean = imported(TRACE, "");
    let numbers_as = |delimiter: &str, spell: fn(u8) -> String| {
        edited(|_, cells| {
            let cells = cells.iter().map(|cell| cell.parse().map_or(cell.to_string(), spell));
            cells.collect::<Vec<_>>().join(delimiter)
        })
    };
    let (header, rows) = TRACE.split_once('\n').unwrap();
    for variant in [
        TRACE.replace(',', ";").replace('\n', "\r\n"),
        TRACE.replace(',', "\t"),
        TRACE.replace(',', " | "),
        TRACE.replace(',', ", ").trim_end().to_owned(),
        format!("\u{FEFF}{}", TRACE.to_uppercase()),
        format!("sep=;\n{}", TRACE.replace(',', ";")),
        format!("data export\n\"Level 1, take 2\",,,\n\n{TRACE}"),
        format!("{header}\n{}", rows.lines().rev().collect::<Vec<_>>().join("\n")),
        TRACE.replace('\n', "\n,,,,,,\n\n"),
        TRACE.replace("frame", "Frame #").replace("audc0", "AUDC 0").replace("audv1", "audv_1"),
        edited(|_, cells| cells[1..].join(",")),
        edited(|_, cells| cells.into_iter().rev().collect::<Vec<_>>().join(",")),
        edited(|_, cells| format!(",{},,", cells.join(","))),
        edited(|_, cells| format!("\"{}\"", cells.join("\",\""))),
        edited(|line, cells| {
            format!("{},{}", if line == 0 { "duration" } else { "\"a, \"\"b\"\"\nc\"" }, cells.join(","))
        }),
        numbers_as(",", |number| format!("{number}.0")),
        numbers_as(";", |number| format!("{number},00")),
        numbers_as(",", |number| format!("${number:02X}")),
    ] {
        assert_eq!(imported(&variant, ""), clean, "{variant}");
    }
}

#[test]
fn frame_numbers_may_have_marks_between_thousands_and_start_anywhere() {
    for thousand in ["\"1,000\"", "1.000", "1\u{A0}000", "\"1,000.00\""] {
        let imported = imported(format!("frame,audc,audf,audv\n999,4,9,8\n{thousand},4,9,7\n1001,4,9,6"), "");
        assert_eq!(heard(&imported), held(&[([4, 9, 8], 1), ([4, 9, 7], 1), ([4, 9, 6], 1)]));
        assert_eq!(warnings(&imported), ["in:2:1: the trace starts with frame 999, which becomes frame 0"]);
    }
}

#[test]
fn a_damaged_trace_is_refused_at_its_fault() {
    for (old, new, expected) in [
        (",audf1", "", "in:1:1: the header has no column `audf1`"),
        ("audf1", "AUDC1", "in:1:31: an earlier column has this name too"),
        ("2,4,18,8", "2,4,32,8", "in:4:5: `audf0` is `32`, which is no whole number from 0 to 31"),
        ("2,4,18,8", "\n\n\"2\",4,18,-1", "in:6:10: `audv0` is `-1`, which is no whole number from 0 to 15"),
        ("2,4,18,8", "2,4,18,7.5", "in:4:8: `audv0` is `7.5`, which is no whole"),
        ("2,4,18,8", "2,4,18,NaN", "in:4:8: `audv0` is `NaN`, which is no whole"),
        ("2,4,18,8", "2,,18,8", "in:4:3: this row has no value for `audc0`"),
        ("2,4,18,8", "2,4,18,8,0", "in:4:16: this row has more cells than the header's 7"),
        ("2,4,18,8", "2,4,18,\"8", "in:4:1: a quotation mark in this row is never closed"),
        ("6,31,3\n", "6", "in:8:10: this row has no value for `audf1`"),
        ("2,4,18,8,0,0,0\n", "", "in:4:1: frame 2 has no row: the next after 1 is 3"),
        ("2,4,18,8", "1,4,18,8", "in:4:1: frame 1 has a second row"),
        ("2,4,18,8", "two,4,18,8", "in:4:1: `frame` is `two`"),
    ] {
        let refusal = refusal(TRACE.replace(old, new), "");
        assert!(refusal.starts_with(expected), "{refusal}");
    }
    assert_eq!(refusal(csv(&[]), ""), "in:1:1: no row follows the header");
}

/// Each register holds its value, drifts, or leaps.
pub fn wandering(random: &mut Rng) -> Vec<Row> {
    let odds = [(); 6].map(|()| [1, 3, 20, 400][random.usize(..4)]);
    let leaps = random.bool();
    let mut row = [4, 30, 8, 6, 1, 8];
    let rows = (0..random.usize(1..900)).map(|_| {
        for ((value, odds), range) in row.iter_mut().zip(odds).zip([16, 32, 16, 16, 32, 16]) {
            if random.u16(..odds) == 0 {
                *value = (*value + if leaps { random.u8(..range) } else { range - 1 + random.u8(..3) }) % range;
            }
        }
        let mut audible = row;
        audible.chunks_mut(3).filter(|channel| channel[2] == 0).for_each(|channel| channel.fill(0));
        audible
    });
    rows.collect()
}

#[test]
fn any_trace_comes_back_frame_for_frame() {
    for (seed, mut random) in vcsnd_seeds::seeds(150) {
        let rows = wandering(&mut random);
        assert!(heard(&imported(csv(&rows), "")) == rows, "seed {seed}");
    }
}

#[test]
fn a_tune_takes_far_less_than_its_frames() {
    let pluck = |audf: u8| (0..12).map(move |frame| [4, audf + frame % 3 / 2, 12 - frame]);
    let mut random = Rng::with_seed(0);
    let melody: Vec<[u8; 3]> = (0..200).flat_map(|_| pluck(random.u8(10..20))).collect();
    let drums = [[15, 20, 12], [8, 6, 9], [8, 3, 4], [0; 3], [0; 3], [0; 3]].into_iter().cycle();
    let rows: Vec<Row> = melody.into_iter().zip(drums).map(|([a, b, c], [d, e, f])| [a, b, c, d, e, f]).collect();
    let program = compiled(&imported(csv(&rows), ""));
    let song = program.module().sounds[0].song().unwrap();
    assert_eq!(song.envelopes.len(), 2);
    assert_eq!(song.tracks.each_ref().map(|track| track.events.len()), [200, 400]);
}
