//! Indented source whose long lines are wrapped.

const WIDTH: usize = 110;
const INDENT: &str = "    ";

#[derive(Default)]
pub(crate) struct Page {
    pub text: String,
    depth: usize,
}

impl Page {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &INDENT.repeat(self.depth);
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// An empty line, unless a block has just opened or there is one already.
    pub fn gap(&mut self) {
        if !self.text.ends_with("{\n") && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn open(&mut self, head: &str) {
        self.line(format!("{head} {{"));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn room(&self) -> usize {
        WIDTH - INDENT.len() * self.depth
    }

    /// `words` on as few lines as hold them, each after `prefix`.
    pub fn wrap(&mut self, prefix: &str, words: &[String]) {
        let mut line = String::new();
        for word in words {
            if !line.is_empty() && prefix.len() + line.len() + word.len() >= self.room() {
                self.line(format!("{prefix}{}", std::mem::take(&mut line).trim()));
            }
            line = format!("{line}{word} ");
        }
        self.line(format!("{prefix}{}", line.trim()));
    }

    /// A block with each of `lines` on a line of its own, or all on one line if there is at most one and it fits.
    pub fn block(&mut self, head: &str, lines: &[Vec<String>]) {
        let whole = match lines {
            [] => Some(format!("{head} {{ }}")),
            [words] => Some(format!("{head} {{ {} }}", words.join(" "))),
            _ => None,
        };
        if let Some(whole) = whole.filter(|whole| whole.len() <= self.room()) {
            return self.line(whole);
        }
        self.open(head);
        lines.iter().for_each(|words| self.wrap("", words));
        self.close();
    }
}
