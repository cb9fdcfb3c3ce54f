//! Music notation, tuning, and lowering to tracks.

use crate::ir::Song;
use crate::syntax::{Attributes, Constants, Cursor, Parsed, Token};
use crate::{Diagnostics, FileId, Tv};

#[derive(Default)]
pub struct Score<'a>(Vec<Token<'a>>);

impl<'a> Score<'a> {
    pub const KEYWORDS: &'static [&'static str] = &["instrument", "drum", "pattern"];

    pub fn item(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        Err(cursor.expected("a script"))
    }

    pub fn song(&mut self, name: Token<'a>, cursor: &mut Cursor<'a>, _: &mut Attributes<'a>) {
        self.0.push(name);
        cursor.expected("a script");
    }

    pub fn lower(
        self,
        _: &Constants<'a>,
        _: Tv,
        _stated_tv: &dyn Fn(FileId) -> Option<Tv>,
        _: &mut Diagnostics,
    ) -> Vec<Option<Song>> {
        vec![None; self.0.len()]
    }
}
