//! `array::map` for short arrays. The standard one generates eight functions at each use.

pub trait MapEach<T, const N: usize> {
    fn map_each<U>(self, change: impl FnMut(T) -> U) -> [U; N];
}

macro_rules! map_each {
    ($length:literal: $($item:ident)*) => {
        impl<T> MapEach<T, $length> for [T; $length] {
            fn map_each<U>(self, mut change: impl FnMut(T) -> U) -> [U; $length] {
                let [$($item),*] = self;
                [$(change($item)),*]
            }
        }
    };
}

map_each!(2: a b);
map_each!(3: a b c);
map_each!(4: a b c d);
map_each!(6: a b c d e f);
