//! Lists of numbers, stored back to back.

#[derive(Clone, Debug, Default)]
pub struct Lists {
    words: Vec<u32>,
    ends: Vec<u32>,
}

impl Lists {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, list: u32) -> &[u32] {
        let list = list as usize;
        let start = if list == 0 { 0 } else { self.ends[list - 1] };
        &self.words[start as usize..self.ends[list] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len() as u32).map(|list| self.get(list))
    }

    pub fn push(&mut self, list: &[u32]) {
        self.words.extend_from_slice(list);
        self.ends.push(self.words.len() as u32);
    }
}
