//! The jukebox, and what Stella makes of its bytes.

use crate::program;
use vcsnd_core::{CartridgeSize, Settings, Tv};
use vcsnd_rom::Cartridge;
use vcsnd_testkit::{Console, Joystick};

const THREE: &str = "
    script a { priority 9  MOVI AUDV, 1  WAIT 100 }
    script b { MOVI AUDV, 2  WAIT 100 }
    script c { MOVI AUDV, 3  WAIT 100 }";

fn push(console: &mut Console, set: impl Fn(&mut Joystick)) -> [u8; 2] {
    let mut joystick = Joystick::default();
    set(&mut joystick);
    let volumes =
        [joystick, joystick, Joystick::default()].map(|held| console.frame(held).audio.map(|channel| channel.audv));
    assert_eq!(volumes, [volumes[0]; 3], "holding is one push");
    volumes[0]
}

#[test]
fn the_joystick_chooses_silently_and_plays_whatever_the_priorities() {
    for (seed, size) in (0..).zip(["2k", "4k", "8k", "8k", "8k", "16k", "16k", "32k", "32k"]) {
        let mut console = Console::new(&Cartridge::build(&program(&format!("size {size} {THREE}"))).unwrap(), seed);
        assert_eq!(push(&mut console, |_| ()), [1, 0]);
        assert_eq!(push(&mut console, |stick| stick.right = true), [1, 0]);
        assert_eq!(push(&mut console, |stick| stick.fire = true), [2, 0]);
        push(&mut console, |stick| stick.left = true);
        push(&mut console, |stick| stick.left = true);
        assert_eq!(push(&mut console, |stick| stick.up = true), [2, 3]);
        push(&mut console, |stick| stick.right = true);
        assert_eq!(push(&mut console, |stick| stick.fire = true), [1, 3]);
        assert_eq!(push(&mut console, |stick| stick.down = true), [0, 0]);
    }
}

#[test]
fn the_jukebox_follows_priorities_when_asked_to() {
    let mut settings = Settings::default();
    settings.jukebox_priorities = true;
    let mut console = Console::new(&Cartridge::build(&vcsnd_testkit::compile(THREE, &settings)).unwrap(), 0);
    push(&mut console, |stick| stick.right = true);
    assert_eq!(push(&mut console, |stick| stick.fire = true), [1, 0]);
    assert_eq!(push(&mut console, |stick| stick.up = true), [1, 2]);
}

#[test]
fn only_a_pal60_image_says_pal60() {
    for (seed, size) in (0..).zip(CartridgeSize::ALL) {
        for tv in Tv::ALL {
            let cartridge = Cartridge::build(&program(&format!("tv {tv} size {size} {THREE}"))).unwrap();
            assert_eq!(cartridge.bytes().windows(5).any(|bytes| bytes == b"PAL60"), *tv == Tv::Pal60);
            assert_eq!(Console::new(&cartridge, seed).frame(Joystick::default()).lines, tv.lines());
        }
    }
}

#[test]
fn a_nearly_empty_8k_image_does_not_look_like_a_superchip_or_a_4k_one() {
    let cartridge = Cartridge::build(&program("size 8k MOVI AUDV, 1 DONE")).unwrap();
    let (first, second) = cartridge.bytes().split_at(4096);
    assert_ne!(first[..128], first[128..256]);
    assert_ne!(first, second);
    assert!(cartridge.warnings().is_empty());
}

fn with_table(preamble: &str, entries: &str) -> Cartridge {
    let script = format!(
        "input i in 0..=4 = 0  publish p  script s {{ MOVI AUDV, 1  LKUP p, t, i  DONE  table t {{ {entries} }} }}"
    );
    Cartridge::build(&program(&format!("{preamble} {script}"))).unwrap()
}

#[test]
fn bytes_that_mislead_stella_are_named_with_the_remedy() {
    let cartridge = with_table("size 8k", "$85, $3F, 0, $85, $3F");
    let warning = cartridge.warnings().iter().next().unwrap();
    assert_eq!(warning.message, "Stella may take this cartridge for the 3F bank-switching scheme");
    assert!(warning.notes[0].starts_with("it holds the bytes $85, $3F at offset"));
    assert!(warning.help.as_ref().unwrap().contains("`.F8`"));
    for (size, entries, remedy) in [("16k", "$AD, $E2, $FF, 0, 0", "`.F6`"), ("32k", "$85, $3F, 0, $85, $3F", "`.F4`")]
    {
        let cartridge = with_table(&format!("size {size}"), entries);
        assert!(cartridge.warnings().iter().next().unwrap().help.as_ref().unwrap().contains(remedy));
    }
    assert!(with_table("", "$A5, $08, $10, 0, 0").warnings().iter().next().unwrap().message.contains("paddle"));
}

#[test]
fn harmless_or_allowed_bytes_give_no_warning() {
    for (preamble, entries) in [
        ("size 4k", "$85, $3F, 0, $85, $3F"),
        ("size 8k", "$85, $3F, $85, $3F, 0"),
        ("size 8k allow misdetected", "$85, $3F, 0, $85, $3F"),
    ] {
        assert!(with_table(preamble, entries).warnings().is_empty(), "{preamble}");
    }
}

#[test]
fn the_map_of_each_bank_accounts_for_every_byte() {
    let cartridge = Cartridge::build(&program(&format!("size 8k {THREE}"))).unwrap();
    for (bank, bytes) in cartridge.costs().banks.iter().zip(cartridge.bytes().chunks(4096)) {
        let is_mapped = |offset: &usize| {
            bank.map.iter().any(|region| (region.offset..region.offset + region.size).contains(offset))
        };
        let unmapped: Vec<u8> = (0..4096).filter(|offset| !is_mapped(offset)).map(|offset| bytes[offset]).collect();
        assert_eq!(unmapped, vec![0xFF; bank.free]);
    }
}
