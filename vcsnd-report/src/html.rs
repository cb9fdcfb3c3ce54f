//! Markup in which text stays text.

use std::fmt::{self, Display, Write};

/// Finished markup. Only [`html!`] and the page's own files make any.
#[derive(Default)]
pub struct Html(pub(super) String);

/// What may fill a place in [`html!`]: markup as it is, and anything else as text.
pub trait Content {
    fn markup(&self) -> String;
}

impl Content for Html {
    fn markup(&self) -> String {
        self.0.clone()
    }
}

impl<T: Display> Content for T {
    fn markup(&self) -> String {
        Escaped(&self.to_string()).to_string()
    }
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => formatter.write_str("&amp;"),
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            '"' => formatter.write_str("&quot;"),
            '\t' | '\n' => formatter.write_char(character),
            _ if character.is_control() => formatter.write_char(char::REPLACEMENT_CHARACTER),
            _ => formatter.write_char(character),
        })
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Html {
        Html(parts.into_iter().map(|part| part.0).collect())
    }
}

/// Like `format!` with named arguments, each of which is [`Content`]. The template cannot capture variables, so
/// nothing reaches the page unescaped.
macro_rules! html {
    ($template:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::html::Html(format!(
            concat!($template),
            $($name = $crate::html::Content::markup(&$value)),*
        ))
    };
}
pub(super) use html;
