//! Lists whose tail repeats for ever.

/// Shortens `items`, which repeat from `loop_start` on, as far as the endless list stays the same.
/// Returns the new start of the loop, which moves back no further than `earliest`.
pub fn shorten<T>(items: &mut Vec<T>, mut loop_start: usize, earliest: usize, same: impl Fn(&T, &T) -> bool) -> usize {
    let looped = &items[loop_start..];
    let repeats = |period: &usize| {
        looped.len().is_multiple_of(*period) && looped.iter().zip(&looped[*period..]).all(|(a, b)| same(a, b))
    };
    let period = (1..looped.len()).find(repeats).unwrap_or(looped.len());
    while loop_start > earliest && same(&items[loop_start - 1], &items[loop_start - 1 + period]) {
        loop_start -= 1;
    }
    items.truncate(loop_start + period);
    loop_start
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple, or `u64::MAX` if it is greater.
pub fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_shrinks_and_moves_back() {
        for (earliest, start, rest) in [(0, 1, "xab"), (2, 2, "xaba")] {
            let mut items = b"xababab".to_vec();
            assert_eq!(shorten(&mut items, 3, earliest, u8::eq), start);
            assert_eq!(items, rest.as_bytes());
        }
    }
}
