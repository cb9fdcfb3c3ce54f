//! The work that songs take to compile, counted in steps so that it is the same on every machine.

use crate::compose::Recipe;
use crate::{build, native, play_through};
use vcsnd_core::Optimize;
use vcsnd_rom::Driver;

const TUNE: Recipe = Recipe { lengths: &[3, 6, 12], dividers: 24, stock: 8, bars: 24, bar_events: 12, ..Recipe::SMALL };

/// The moves of the searches for phrases, and the cycles that are simulated.
fn steps(text: &str) -> (u64, u64) {
    Driver::song_steps(&native(text, Optimize::Size))
}

fn assert_about_the_sum(songs: &[String]) {
    let alone = songs.iter().map(|song| steps(song)).fold((0, 0), |sum, song| (sum.0 + song.0, sum.1 + song.1));
    let together = steps(&songs.concat());
    assert!(together.0 > 0 && together.0 <= 2 * alone.0, "{together:?} together, and {alone:?} alone");
    assert!(together.1 <= 2 * alone.1, "{together:?} together, and {alone:?} alone");
}

#[test]
fn a_song_with_a_clock_does_not_slow_the_timing_of_one_with_uneven_loops() {
    assert_about_the_sum(&[include_str!("cases/clocked.vcsnd"), include_str!("cases/uneven.vcsnd")].map(String::from));
}

#[test]
fn songs_in_two_banks_or_in_none_take_about_the_sum_of_their_steps() {
    let songs: Vec<String> = (0..24).map(|song| TUNE.song(&format!("tune{song}"), song)).collect();
    let banks = |count: usize| {
        let program = native(&songs[..count].concat(), Optimize::Size);
        Driver::build(&program).ok().map(|driver| driver.costs().banks.len())
    };
    assert_eq!([banks(12), banks(24)], [Some(2), None]);
    assert_about_the_sum(&songs[..12]);
    assert_about_the_sum(&songs);
}

#[test]
fn a_budget_that_no_layout_meets_takes_a_bounded_search() {
    let text = format!("tv ntsc  budget 353 cycles\n{}", include_str!("cases/tight_budget.vcsnd"));
    let (_, cycles) = steps(&text);
    assert!(cycles < 160_000_000, "{cycles} cycles were simulated");
}

#[test]
fn loops_that_take_days_to_meet_get_a_sound_bound() {
    let track = |ticks: [u8; 3]| ticks.map(|ticks| format!("NOTE e, 4, {}, {ticks}\n", ticks % 32)).concat().repeat(7);
    let (left, right) = (track([251, 2, 200]), track([239, 3, 190]));
    let text = format!(
        "song tune {{ envelope e {{ volume 9 [8 7] }}
            track 0 {{ LOOP {left} REST 2 }} track 1 {{ LOOP {right} REST 5 }} }}"
    );
    let (_, cycles) = steps(&text);
    assert!((16_000_000..100_000_000).contains(&cycles), "{cycles} cycles were simulated");
    play_through(&build(&native(&text, Optimize::Speed)), 8000);
}

#[test]
fn a_song_that_cannot_fit_is_refused_after_one_brief_search() {
    let text = Recipe { dividers: 32, stock: 40, bars: 40, bar_events: 90, ..Recipe::SMALL }.song("tune", 0);
    assert!(Driver::build(&native(&text, Optimize::Size)).is_err());
    let (moves, cycles) = steps(&text);
    assert!(moves < 1000 && cycles == 0, "{moves} moves and {cycles} cycles");
}
