//! The lean collections do what the standard ones do.

use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::lean::{Arrange, Gather, MapEach, PushAll, SortedMap, SortedSet};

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
fn loops_give_what_the_standard_chains_give() {
    let mut rng = Rng::with_seed(3);
    for round in 0..500 {
        // Few keys, so that ties are common, and the place tells which of them won.
        let pairs: Vec<(u8, usize)> = (0..round % 8).map(|place| (rng.u8(..4), place)).collect();
        let items = || pairs.iter().copied();
        let key = |pair: &(u8, usize)| pair.0;
        let some = |(key, place): (u8, usize)| (key > 0).then_some(place);
        let ok = |pair: (u8, usize)| some(pair).ok_or(pair.1);

        assert_eq!(items().collect_vec(), pairs);
        assert_eq!(items().map_vec(some), items().map(some).collect::<Vec<_>>());
        assert_eq!([items().map_some(some), items().map_all(some)], [(); 2].map(|()| items().map(some).collect()));
        let is_odd = |pair: &(u8, usize)| pair.0 % 2 == 1;
        let places = |(key, place): (u8, usize)| place..place + usize::from(key);
        assert_eq!(items().filter_vec(is_odd), items().filter(is_odd).collect::<Vec<_>>());
        assert_eq!(items().filter_map_vec(some), items().filter_map(some).collect::<Vec<_>>());
        assert_eq!(items().flat_map_vec(places), items().flat_map(places).collect::<Vec<_>>());
        assert_eq!(items().count_if(is_odd), items().filter(is_odd).count());
        assert_eq!(items().sum_of(|pair| pair.0), items().map(|pair| pair.0).sum());
        assert_eq!(items().greatest_of(some), items().map(some).max());
        assert_eq!(items().map_ok(ok), items().map(ok).collect());
        assert_eq!((items().least(), items().greatest()), (items().min(), items().max()));
        assert_eq!(items().least_by_key(key), items().min_by_key(key));
        assert_eq!(items().greatest_by_key(key), items().max_by_key(key));

        let mut twice = pairs.clone();
        twice.push_all(items());
        assert_eq!(twice, pairs.repeat(2));
    }
}

#[test]
fn only_map_all_goes_on_after_a_none() {
    let mut seen = Vec::new();
    let mut unless_two = |number: u8| {
        seen.push(number);
        (number != 2).then_some(number)
    };
    assert_eq!([(1..=3).map_some(&mut unless_two), (1..=3).map_all(&mut unless_two)], [None, None]);
    assert_eq!(seen, [1, 2, 1, 2, 3]);
}

#[test]
fn an_array_is_mapped_from_first_to_last() {
    let mut sum = 0;
    let sums = [1, 2, 3, 4].map_each(|number| {
        sum += number;
        sum
    });
    assert_eq!(sums, [1, 3, 6, 10]);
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
