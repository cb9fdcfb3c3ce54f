//! Bytes and cycles, which are exact.

use crate::compose::Recipe;
use crate::{build, layout_of, native, play_through};
use pretty_assertions::assert_eq;
use vcsnd_core::{Cycles, Optimize};
use vcsnd_rom::{Driver, Format};
use vcsnd_seeds::seeds;
use vcsnd_testkit::random;

const JSR_AND_RTS: u32 = 12;
const TUNE: Recipe = Recipe { lengths: &[4, 8, 12], stock: 4, bars: 16, bar_events: 12, ..Recipe::SMALL };

fn rom_and_cycles(driver: &Driver<'_>) -> (usize, u32) {
    (driver.costs().banks[0].used, driver.costs().worst_frame.0)
}

fn rom(text: &str) -> usize {
    rom_and_cycles(&build(&native(text, Optimize::Size))).0
}

#[test]
fn a_tune_costs_what_it_did() {
    let text = TUNE.song("tune", 0);
    let goals = [Optimize::Size, Optimize::Balanced, Optimize::Speed];
    let costs = goals.map(|optimize| rom_and_cycles(&build(&native(&text, optimize))));
    assert_eq!(costs, [(374, 231), (403, 194), (513, 178)]);
}

#[test]
fn the_promise_is_within_15_percent_of_a_real_frame() {
    for (seed, mut rng) in vcsnd_seeds::seeds(24) {
        let recipe = Recipe { lengths: &[1, 2, 3, 6], ..Recipe::random(&mut rng) };
        for optimize in [Optimize::Size, Optimize::Speed] {
            let program = native(&recipe.song("tune", seed), optimize);
            let driver = build(&program);
            let [promised, measured] =
                [driver.costs().worst_frame, play_through(&driver, 3000)].map(|cycles| cycles.0 - JSR_AND_RTS);
            assert!(
                promised * 100 <= measured * 115,
                "seed {seed}, {}: {promised} against {measured}",
                layout_of(&driver)
            );
        }
    }
}

#[test]
fn the_promise_is_as_close_for_a_tune_on_one_channel() {
    let melody = "{ lead C5:4 E5:2 G5:2 C6:6 .:2 A5 G5 E5 D5 C5:12 }";
    for tempo in ["6 frames", "7, 5 frames", "108 bpm"] {
        for (channel, optimize) in
            [(0, Optimize::Size), (1, Optimize::Size), (0, Optimize::Speed), (1, Optimize::Speed)]
        {
            let lead = "instrument lead { wave 4, 12  volume 12 10 [8] 4 2 }";
            let text = format!("song tune {{ tempo {tempo}  {lead}  loop {{ channel {channel} {melody} }} }}");
            let program = native(&text, optimize);
            let driver = build(&program);
            let [promised, measured] =
                [driver.costs().worst_frame, play_through(&driver, 600)].map(|cycles| cycles.0 - JSR_AND_RTS);
            assert!(promised * 100 <= measured * 112, "{optimize}: {promised} against {measured} for {text}");
        }
    }
}

#[test]
fn a_budget_gets_the_smallest_layout_that_meets_it() {
    let text = TUNE.song("tune", 0);
    let program = native(&text, Optimize::Size);
    let layouts: Vec<_> = Driver::every_layout(&program).iter().map(rom_and_cycles).collect();
    let mut sizes = Vec::new();
    for (_, budget) in &layouts {
        let program = native(&format!("budget {budget} cycles\n{text}"), Optimize::Size);
        let driver = build(&program);
        let smallest = layouts.iter().filter(|(_, cycles)| cycles <= budget).map(|(rom, _)| *rom).min();
        assert!(driver.costs().worst_frame <= Cycles(*budget));
        assert_eq!(Some(rom_and_cycles(&driver).0), smallest);
        sizes.push(smallest);
    }
    sizes.sort();
    sizes.dedup();
    assert!(sizes.len() >= 3, "a budget has only {sizes:?} to choose from");
}

#[test]
fn no_budget_finds_a_smaller_driver_than_size_does() {
    for (seed, mut rng) in seeds(6) {
        let text = random::tune(&mut rng, "tune", None);
        for (_, budget) in Driver::every_layout(&native(&text, Optimize::Speed)).iter().map(rom_and_cycles) {
            assert!(rom(&format!("budget {budget} cycles\n{text}")) >= rom(&text), "seed {seed}, {budget} cycles");
        }
    }
}

#[test]
fn a_second_song_pays_for_no_player_and_no_common_instrument() {
    let song = |name: &str, divider: u8| {
        format!(
            "song {name} {{ envelope lead {{ volume 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 [0] }}
                track 0 {{ LOOP NOTE lead, 4, {divider}, 20 }} track 1 {{ LOOP NOTE lead, 4, {divider}, 20 }} }}"
        )
    };
    let songs: Vec<String> = (1..=5).map(|divider| song(&format!("tune{divider}"), divider)).collect();
    // Only its order lists, its note, its phrase and its first values.
    assert_eq!(rom(&songs.concat()) - rom(&songs[..4].concat()), 15);
}

#[test]
fn cells_that_are_never_reached_are_not_stored() {
    let song = |volumes: &str| {
        format!(
            "song tune {{ envelope lead {{ volume {volumes} }} track 0 {{ LOOP NOTE lead, 4, 9, 3 }} track 1 {{ LOOP REST 3 }} }}"
        )
    };
    assert_eq!(rom(&song("15 14 13 12 11 10 [9 8]")), rom(&song("15 14 [13]")));
}

#[test]
fn the_same_song_gives_the_same_listing() {
    let listing = || {
        let program = native(&TUNE.song("tune", 1), Optimize::Size);
        build(&program).export(Format::Dasm).unwrap().into_iter().map(|file| file.bytes).collect::<Vec<_>>()
    };
    assert!(listing() == listing());
}
