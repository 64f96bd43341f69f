//! The library's errors. Each message names the cause and, where there is one, the cure.

use std::path::{Path, PathBuf};

/// The result of a fallible library call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with a user's files and settings.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// A file's content cannot be used.
    #[error("{}{}: {problem}", path.display(), line.map(|n| format!(", line {n}")).unwrap_or_default())]
    File {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if one line is at fault.
        line: Option<u64>,
        /// What was found, and what to do.
        problem: String,
    },
    /// A setting or an argument cannot be used.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// For `map_err`: blames a failed system call on `path`.
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// A problem with a file as a whole.
    pub fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.into(), line: None, problem: problem.to_string() }
    }

    /// A problem with one line of a file.
    pub fn line(path: &Path, line: u64, problem: impl ToString) -> Self {
        Self::File { path: path.into(), line: Some(line), problem: problem.to_string() }
    }
}
