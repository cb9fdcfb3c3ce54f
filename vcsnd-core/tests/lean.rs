//! The lean collections do what the standard ones do.

use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::lean::{Arrange, SortedMap, SortedSet};

#[test]
fn arranging_is_a_stable_sort() {
    let mut rng = Rng::with_seed(1);
    for length in 0..200 {
        let mut wanted: Vec<(u8, usize)> = (0..length).map(|place| (rng.u8(..20), place)).collect();
        let [mut by_key, mut by_order] = [wanted.clone(), wanted.clone()];
        wanted.sort_by_key(|(key, _)| *key);
        by_key.arrange_by_key(|(key, _)| *key);
        by_order.arrange_by(|left, right| left.0.cmp(&right.0));
        assert_eq!([&by_key, &by_order], [&wanted; 2]);
        let keys: Vec<u8> = (0..length).map(|_| rng.u8(..20)).collect();
        assert!(SortedSet::from(keys.clone()).into_iter().eq(BTreeSet::from_iter(keys)));
    }
}

#[test]
fn a_map_and_a_set_follow_the_standard_ones() {
    let mut rng = Rng::with_seed(2);
    let (mut map, mut std_map) = (SortedMap::new(), BTreeMap::new());
    let (mut set, mut std_set) = (SortedSet::new(), BTreeSet::new());
    for value in 0..3000 {
        let key = rng.u8(..40);
        match rng.u8(..4) {
            0 => {
                assert_eq!((map.insert(key, value), set.insert(key)), (std_map.insert(key, value), std_set.insert(key)))
            }
            1 => assert_eq!((map.remove(&key), set.remove(&key)), (std_map.remove(&key), std_set.remove(&key))),
            2 => assert_eq!(map.entry(key).or_insert(value), std_map.entry(key).or_insert(value)),
            _ => assert_eq!((map.get(&key), set.contains(&key)), (std_map.get(&key), std_set.contains(&key))),
        }
        let pair = |(key, value): (&u8, &i32)| (*key, *value);
        assert!(map.range(..key).copied().eq(std_map.range(..key).map(pair)));
        assert!(map.range(key..=key + 5).copied().eq(std_map.range(key..=key + 5).map(pair)));
        assert!(map.iter().copied().eq(std_map.iter().map(pair)) && set.iter().eq(&std_set));
    }
}
