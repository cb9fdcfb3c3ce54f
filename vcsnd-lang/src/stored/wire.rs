//! The numbers, text and lists of a header.

/// In a byte of a number: another follows.
pub const MORE: u8 = 0x80;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    /// Seven bits a byte, the lowest first.
    pub fn number(&mut self, number: usize) {
        match u8::try_from(number) {
            Ok(last @ ..MORE) => self.0.push(last),
            _ => {
                self.0.push(number as u8 | MORE);
                self.number(number >> 7);
            }
        }
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len());
        self.0.extend(text.as_bytes());
    }

    /// A count, then the items. What may be absent is a list of at most one.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Writer, T)) {
        let items: Vec<T> = items.into_iter().collect();
        self.number(items.len());
        for item in items {
            write(self, item);
        }
    }
}
