//! The statements that choose how the whole program is built.

use super::{Cursor, Parsed};
use crate::ast::Choices;
use vcsnd_core::ir::Stated;
use vcsnd_core::{Backend, Call, CartridgeSize, Channel, Optimize, Tv};

/// Parses the setting that starts here, if one does.
pub fn accept(choices: &mut Choices, cursor: &mut Cursor<'_>) -> Parsed<bool> {
    if cursor.eat_keyword("tv") {
        let tv = choice("a TV standard", Tv::ALL, Tv::name, cursor)?;
        choices.tv.push(tv);
    } else if cursor.eat_keyword("size") {
        let size = choice("a cartridge's size", CartridgeSize::ALL, CartridgeSize::name, cursor)?;
        choices.size.push(size);
    } else if cursor.eat_keyword("backend") {
        let backend = choice("a back end", Backend::ALL, Backend::name, cursor)?;
        choices.backend.push(backend);
    } else if cursor.eat_keyword("optimize") {
        let aim = choice("what to optimize", Optimize::ALL, Optimize::name, cursor)?;
        choices.optimize.push(aim);
    } else if cursor.eat_keyword("song_channel") {
        choices.song_channel.push(channel(cursor)?);
    } else if cursor.eat_keyword("script_channel") {
        choices.script_channel.push(channel(cursor)?);
    } else if cursor.eat_keyword("calls") {
        let calls = cursor.list(|it| choice("the name of a call", Call::ALL, Call::name, it))?;
        choices.calls.extend(calls.iter().map(|call| call.value));
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn channel(cursor: &mut Cursor<'_>) -> Parsed<Stated<Channel>> {
    choice("a channel", &Channel::BOTH, |channel| ["0", "1"][channel.index()], cursor)
}

fn choice<T: Copy>(what: &str, all: &[T], name: fn(T) -> &'static str, cursor: &mut Cursor<'_>) -> Parsed<Stated<T>> {
    let names: Vec<&str> = all.iter().copied().map(name).collect();
    let span = cursor.peek().span;
    let value = all[cursor.choice(what, &names)?];
    Ok(Stated { value, span })
}
