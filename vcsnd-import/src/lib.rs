//! Turns other tools' sound files into vcsnd source.
