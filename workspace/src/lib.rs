//! The answerer's read-only view of the workspace folders.
//!
//! One rule decides what exists: `Folder` lists a folder without its hidden entries, and
//! listing, searching, briefing and reading all reach files through those lists. A path from a
//! model is only compared with names in them, and is never opened.

mod briefing;
mod description;
mod document;
mod find;
mod folder;
mod freshness;
mod git;

mod list;
mod locate;
mod outline;
mod page;
mod pattern_cache;
mod read;
mod resolve;
mod rules;
mod schema;
mod search;

#[cfg(test)]
mod tests;
mod token_count;
mod tools;
mod topics;
mod unsaved;
mod veto;
mod visibility;
mod walk;

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use talk2copilot_protocol::FileRead;

pub use find::Index;
use folder::Root;
pub use freshness::{LineAnchor, Verdict, Watch};
pub use git::{Source, checkout_at, git_user_name, repository_root};
pub use rules::{globs_below, split_globs};
pub use schema::plain_schema;
pub use token_count::tokens_in;
pub use tools::tools;
pub use topics::{Topic, TopicSight, for_each_term, remote_url, wanted_terms};
pub use visibility::*;

/// What the paths of the asker's own files start with.
pub const RECEIVED: &str = "@received";

/// Whether a path, as the read tools spell it, is that of a file which the asker has sent.
pub fn is_received(path: &str) -> bool {
    path.split('/').next() == Some(RECEIVED)
}

/// Stands where a part of a long line was left out.
pub const LINE_CUT: &str = "[line cut]";

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error("The exclude pattern {glob:?} is not valid: {reason}. Correct or remove it.")]
    BadGlob { glob: String, reason: String },
    #[error("The rules in {} cannot be used: {reason}. Correct or remove the file.", path.display())]
    BadRules { path: PathBuf, reason: RulesFault },
    #[error("The folder {} cannot be opened: {source}. Check that it exists and is readable.", path.display())]
    Folder { path: PathBuf, source: io::Error },
}

/// Why a file of rules cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RulesFault {
    #[error("it is larger than {mib} MiB")]
    TooLarge { mib: u64 },
    #[error("it is not saved as UTF-8")]
    NotUtf8,
    /// In the words of the system or the parser.
    #[error("{0}")]
    Other(String),
}

/// What a model is shown.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reading {
    pub text: String,
    /// The lines of files that `text` holds.
    pub read: Vec<FileRead>,
    /// The same lines one by one, for quotes.
    pub lines: Vec<ShownLine>,
}

/// One line of a file that a model was shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShownLine {
    pub path: String,
    pub number: u32,
    /// With its credentials blanked, and cut where a long line was cut for the model.
    pub text: String,
    /// The commit that it is from, unless it is from the file as it is now.
    pub commit: Option<String>,
}

impl Reading {
    fn saying(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Open one for each answer, so that it goes by the rules of the moment.
pub struct Workspace {
    roots: Vec<Root>,
    veto: Option<veto::Veto>,
    index: Arc<Index>,
    git: git::Git,
}

impl Workspace {
    /// With several folders, every path starts with its folder's name.
    pub fn open(folders: &[PathBuf], exclude: &[String]) -> Result<Self, WorkspaceError> {
        Self::open_under(folders, &[exclude])
    }

    /// Each of the lists of globs hides by itself, so an exception in one cannot undo another.
    pub fn open_under(folders: &[PathBuf], exclude: &[&[String]]) -> Result<Self, WorkspaceError> {
        exclude.iter().try_for_each(|globs| check_globs(globs))?;
        let mut roots: Vec<Root> = Vec::new();
        for folder in folders {
            let label = if folders.len() > 1 { free_label(folder, &roots) } else { String::new() };
            roots.push(Root::open(folder, label, exclude)?);
        }
        Ok(Self { roots, veto: None, index: Arc::default(), git: git::Git::default() })
    }

    /// Without this, every file is read again for each answer.
    pub fn with_index(self, index: Arc<Index>) -> Self {
        Self { index, ..self }
    }

    /// Adds those files in `folder` that have one of the `names`, under [`RECEIVED`].
    pub fn with_received(mut self, folder: &Path, names: Vec<String>) -> Self {
        if !names.is_empty() {
            self.roots.extend(Root::received(folder, names));
        }
        self
    }
}

/// Checks `exclude` globs as [`Workspace::open`] does, for when the user sets them.
pub fn check_globs(exclude: &[String]) -> Result<(), WorkspaceError> {
    rules::excluded(exclude, &[]).map(drop)
}

/// The folder's name, with a number if another folder has the same.
fn free_label(folder: &Path, roots: &[Root]) -> String {
    let name = folder.file_name().map_or("folder".into(), |name| name.to_string_lossy());
    let (mut label, mut number) = (name.to_string(), 1);
    while roots.iter().any(|root| root.label == label) {
        number += 1;
        label = format!("{name}-{number}");
    }
    label
}

#[derive(Clone, Copy)]
struct Deadline(Instant);

impl Deadline {
    fn after(time: Duration) -> Self {
        Self(Instant::now() + time)
    }

    fn passed(self) -> bool {
        Instant::now() >= self.0
    }
}

/// Joins two parts of a path, either of which may be empty.
fn join(folder: &str, name: &str) -> String {
    let slash = if folder.is_empty() || name.is_empty() { "" } else { "/" };
    [folder, slash, name].concat()
}
