//! Which files make one program.
//!
//! The language has no `include`: a build names its files. So unless the host lists a program, it is found from its
//! names. A file that uses a name without defining it needs the file in its folder that does.

use crate::keywords;
use crate::place::Place;
use std::collections::{BTreeMap, BTreeSet};
use vcsnd_core::FileId;
use vcsnd_lang::Sources;
use vcsnd_lang::index::{Expect, Namespace, Role, Scope};
use vcsnd_lang::music::Note;

type Name = (Namespace, String);

/// Paths, with `/` between their parts.
type Paths<'a> = BTreeSet<&'a str>;

#[derive(Clone, Debug)]
struct File {
    text: String,
    /// Its top-level names.
    defines: BTreeSet<Name>,
    /// The names that it uses and does not define.
    needs: BTreeSet<Name>,
}

impl File {
    fn new(path: &str, text: String) -> File {
        let mut sources = Sources::new();
        let index = vcsnd_lang::index(sources.add_text(path, &text));
        let globals = index.definitions.iter().filter(|definition| definition.scope == Scope::GLOBAL);
        let needs = index.tokens_of(FileId(0)).iter().filter_map(|token| {
            let Role::Undefined(expect, _) = token.role else { return None };
            let word = sources.slice(token.span);
            let is_predefined = Note::parse(word).is_some()
                || (expect == Expect::Music && keywords::lines(word, Place::Notes).next().is_some());
            (!is_predefined).then(|| expect.namespaces().iter().map(|namespace| (*namespace, word.to_owned())))
        });
        File {
            defines: globals.map(|definition| (definition.kind.namespace(), definition.name.clone())).collect(),
            needs: needs.flatten().collect(),
            text,
        }
    }
}

/// The source files that an editor knows of, each under a path with `/` between its parts.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    files: BTreeMap<String, File>,
    listed: Vec<Vec<String>>,
}

impl Workspace {
    /// No files yet. Each of `programs` lists the paths of one program, whatever names its files use.
    pub fn new(programs: Vec<Vec<String>>) -> Workspace {
        Workspace { files: BTreeMap::new(), listed: programs }
    }

    /// Adds a file, or changes its text.
    pub fn insert(&mut self, path: &str, text: String) {
        if self.text(path) != Some(&text) {
            self.files.insert(path.to_owned(), File::new(path, text));
        }
    }

    /// Forgets each file for whose path `keep` does not hold.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.files.retain(|path, _| keep(path));
    }

    /// The text of a file.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(|file| file.text.as_str())
    }

    /// The paths that [`new`](Self::new) was given.
    pub fn listed(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().flatten().map(String::as_str)
    }

    /// Each program that holds the file at `path`. There are several if rivals share it, as two games might.
    pub fn programs_with(&self, path: &str) -> Vec<Sources> {
        let listed: Vec<_> = self.listed.iter().filter(|paths| paths.iter().any(|other| other == path)).collect();
        if !listed.is_empty() {
            return listed.into_iter().map(|paths| self.sources(paths.iter().map(String::as_str))).collect();
        }
        let programs = self.programs_beside(path).into_iter().filter(|program| program.contains(path));
        programs.map(|program| self.sources(program)).collect()
    }

    /// The file at `path`, and after it each file whose names it could use. That is what completion looks through.
    pub fn within_reach(&self, path: &str) -> Sources {
        let program = self.programs_with(path).into_iter().next().unwrap_or_default();
        let mut others: Paths<'_> = program.files().map(|file| program.name(file)).collect();
        let alone = Paths::from([path]);
        others.extend(self.neighbours(path).filter(|other| self.clashes(&alone, &Paths::from([*other])) == 0));
        others.remove(path);
        self.sources([path].into_iter().chain(others))
    }

    fn sources<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Sources {
        let mut sources = Sources::new();
        for (path, file) in paths.into_iter().filter_map(|path| self.files.get_key_value(path)) {
            sources.add_text(path, &file.text);
        }
        sources
    }

    /// The files in the folder of `path`, itself included.
    fn neighbours<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a str> {
        let folder = |path: &str| path.rfind('/').map_or(String::new(), |end| path[..end].to_owned());
        let wanted = folder(path);
        self.files.keys().map(String::as_str).filter(move |other| folder(other) == wanted)
    }

    /// Each file of a folder with those that it needs. Two that need the same file are joined, unless they clash.
    fn programs_beside<'a>(&'a self, path: &str) -> Vec<Paths<'a>> {
        let folder: Vec<&str> = self.neighbours(path).collect();
        let mut programs: Vec<Paths<'a>> = Vec::new();
        for file in &folder {
            let mut program = self.with_needs(file, &folder);
            programs.retain(|other| {
                let joins = !program.is_disjoint(other) && self.clashes(&program, other) == 0;
                program.extend(other.iter().filter(|_| joins));
                !joins
            });
            programs.push(program);
        }
        programs
    }

    fn with_needs<'a>(&self, path: &'a str, folder: &[&'a str]) -> Paths<'a> {
        let mut program = Paths::from([path]);
        loop {
            let defined: BTreeSet<&Name> = program.iter().flat_map(|path| &self.files[*path].defines).collect();
            let needs = program.iter().flat_map(|path| &self.files[*path].needs);
            let missing: BTreeSet<&Name> = needs.filter(|name| !defined.contains(name)).collect();
            // A file that repeats more names than it supplies is another program that happens to have a like name.
            let worth = |other: &'a str| {
                let defines = &self.files[other].defines;
                let supplied = missing.iter().filter(|name| defines.contains(name)).count();
                let repeated = || defines.iter().filter(|name| defined.contains(name)).count();
                (supplied > 0).then(|| supplied.checked_sub(repeated())).flatten()
            };
            match folder.iter().rev().filter_map(|other| Some((worth(other)?, *other))).max_by_key(|(worth, _)| *worth)
            {
                Some((_, best)) => program.insert(best),
                None => return program,
            };
        }
    }

    /// How many names are defined both by a file that only `one` has, and by a file that only `other` has.
    fn clashes(&self, one: &Paths<'_>, other: &Paths<'_>) -> usize {
        let names = |paths: &Paths<'_>, except: &Paths<'_>| -> BTreeSet<&Name> {
            paths.difference(except).filter_map(|path| self.files.get(*path)).flat_map(|file| &file.defines).collect()
        };
        names(one, other).intersection(&names(other, one)).count()
    }
}
