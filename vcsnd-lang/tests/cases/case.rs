//! One case: what its comments state, and whether that holds.

use vcsnd_core::{Channel, Diagnostic, Diagnostics, Model, Program, Settings, Severity};
use vcsnd_lang::{Sources, compile};

struct Expected<'a> {
    severity: Severity,
    /// The line of the case, unless any will do.
    line: Option<usize>,
    token: Option<&'a str>,
    message: &'a str,
    /// `help`, `note` or `related`, each with its text.
    details: Vec<(&'a str, &'a str)>,
}

#[derive(Default)]
struct Case<'a> {
    sources: Sources,
    settings: Settings,
    expected: Vec<Expected<'a>>,
    /// Calls and frames, each with its line.
    trace: Vec<(usize, &'a str)>,
}

/// Everything that is not as the case states.
pub fn run(path: &str, text: &str) -> Vec<String> {
    let case = Case::read(path, text);
    if case.expected.is_empty() && case.trace.is_empty() {
        return vec![format!("{path}: states nothing")];
    }
    let result = compile(&case.sources, &case.settings);
    let mut faults = case.check_diagnostics(result.as_ref().map_or_else(|errors| errors, Program::warnings));
    match &result {
        Ok(program) => faults.extend(case.check_trace(program).err()),
        Err(_) => faults.extend(case.trace.first().map(|(line, _)| (*line, "nothing to play".to_owned()))),
    }
    faults.iter().map(|(line, fault)| format!("{path}:{line}: {fault}")).collect()
}

impl<'a> Case<'a> {
    fn read(path: &'a str, text: &'a str) -> Case<'a> {
        let mut case = Case::default();
        let (mut name, mut file) = (path, String::new());
        let mut last_source_line = 0;
        for (number, line) in (1..).zip(text.lines()) {
            let (source, comment) = line.split_once("//~").unwrap_or((line, ""));
            if !source.trim().is_empty() {
                last_source_line = number;
            }
            let comment = comment.trim();
            let (word, rest) = comment.split_at(comment.find([' ', ':']).unwrap_or(comment.len()));
            let argument = rest.trim_start_matches(':').trim();
            match word {
                "" => {}
                "error" => case.expected.push(Expected::read(Severity::Error, last_source_line, rest)),
                "warning" => case.expected.push(Expected::read(Severity::Warning, last_source_line, rest)),
                "help" | "note" | "related" => case.expected.last_mut().unwrap().details.push((word, argument)),
                "tv" => case.settings.tv = Some(argument.parse().unwrap()),
                "file" => {
                    case.sources.add_text(name, file);
                    // Blank lines keep the case's numbering.
                    (name, file) = (argument, "\n".repeat(number - 1));
                }
                _ => case.trace.push((number, comment)),
            }
            file.extend([line, "\n"]);
        }
        case.sources.add_text(name, file);
        case
    }

    fn check_diagnostics(&self, diagnostics: &Diagnostics) -> Vec<(usize, String)> {
        let mut unmet: Vec<&Expected<'_>> = self.expected.iter().collect();
        let mut faults = Vec::new();
        for diagnostic in diagnostics.iter() {
            let line = self.sources.location(diagnostic).map_or(0, |place| place.line);
            let token = diagnostic.span.map(|span| &self.sources.text(span.file)[span.bytes()]);
            match unmet.iter().position(|expected| expected.is_met_by(diagnostic, line, token)) {
                Some(index) => drop(unmet.remove(index)),
                None => {
                    let Diagnostic { severity, message, help, notes, related, .. } = diagnostic;
                    let roles: Vec<&String> = related.iter().map(|(_, role)| role).collect();
                    faults.push((
                        line,
                        format!("unexpected {severity:?} at {token:?}: {message} {help:?} {notes:?} {roles:?}"),
                    ));
                }
            }
        }
        let missing = |expected: &Expected<'_>| (expected.line.unwrap_or(0), format!("missing: {}", expected.message));
        faults.extend(unmet.into_iter().map(missing));
        faults
    }

    fn check_trace(&self, program: &Program) -> Result<(), (usize, String)> {
        let mut model = Model::new(program);
        if !self.trace.iter().any(|(_, step)| step.starts_with("play")) {
            model.play(program.sounds().next().unwrap().0, Channel::Zero);
        }
        let mut frame = 0;
        for &(line, step) in &self.trace {
            let words: Vec<&str> = step.split_whitespace().collect();
            let (count, channels) = match words[..] {
                ["play", name, ref channel @ ..] => {
                    model.play(program.sound(name).unwrap(), Channel::BOTH[usize::from(channel == ["1"])]);
                    continue;
                }
                ["set", name, value] => {
                    model.set_input(program.input(name).unwrap(), value.parse().unwrap());
                    continue;
                }
                [count, "x", ref channels @ ..] => (count.parse().unwrap(), channels.concat()),
                _ => (1, words.concat()),
            };
            for _ in 0..count {
                let heard = model.update().map(|registers| match registers.audv {
                    0 => "-".to_owned(),
                    audv => format!("{},{},{audv}", registers.audc, registers.audf),
                });
                if channels != heard[0] && channels != heard.join("/") {
                    return Err((line, format!("frame {frame} is {}", heard.join(" / "))));
                }
                frame += 1;
            }
        }
        Ok(())
    }
}

impl<'a> Expected<'a> {
    fn read(severity: Severity, line: usize, text: &'a str) -> Expected<'a> {
        let (token, (place, message)) = match text.strip_prefix(" `").and_then(|rest| rest.split_once("`:")) {
            Some((token, message)) => (Some(token), ("", message)),
            None => (None, text.split_once(':').unwrap()),
        };
        Expected {
            severity,
            line: (place.trim() != "anywhere").then_some(line),
            token,
            message: message.trim(),
            details: Vec::new(),
        }
    }

    fn is_met_by(&self, diagnostic: &Diagnostic, line: usize, token: Option<&str>) -> bool {
        let says = |&(kind, text): &(&str, &str)| match kind {
            "help" => diagnostic.help.iter().any(|help| help.contains(text)),
            "note" => diagnostic.notes.iter().any(|note| note.contains(text)),
            _ => diagnostic.related.iter().any(|(_, role)| role.contains(text)),
        };
        diagnostic.severity == self.severity
            && self.line.is_none_or(|expected| expected == line)
            && self.token.is_none_or(|expected| Some(expected) == token)
            && diagnostic.message.contains(self.message)
            && self.details.iter().all(says)
    }
}
