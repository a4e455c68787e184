//! Git's three tools as a model sees them, and the reading of its calls.

use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

use super::{
    blame::{self, NO_FILE},
    branches::Branches,
    checkout::Checkout,
    diff,
    history::History,
    log,
    pickaxe::Wanted,
    repository::{NoAnswer, Repository},
    repository_root,
    sight::{Part, Sight},
};
use crate::{
    Deadline, Reading, Workspace,
    page::Page,
    plain_schema,
    resolve::{Place, names_in},
    tools::{line_number, parse},
};

pub(super) const DIFF: &str = "git_diff";
const LOG: &str = "git_log";
const BLAME: &str = "git_blame";

const INNER_REPOSITORY: &str = "That is in a repository of its own, such as a submodule, whose \
    history you cannot see. Use search and read_file.";
/// No commit has this path. It stands in for a hidden one, which so gets a missing one's answer.
const NOWHERE: &str = ".git";

#[derive(Deserialize, JsonSchema)]
struct GitDiff {
    /// A commit (its own change), a branch, A..B, or A.. for all since A.
    revision: Option<String>,
    /// Only this file or folder.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct GitLog {
    /// Only this file or folder.
    path: Option<String>,
    /// Only commits with this plain text in their message or changed lines.
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct GitBlame {
    path: String,
    #[serde(default, deserialize_with = "line_number")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    start_line: Option<u32>,
    #[serde(default, deserialize_with = "line_number")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    end_line: Option<u32>,
}

/// How much a tool has put on the page about one repository.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shown {
    Nothing,
    All,
    Part,
}

/// Each tool's name, description and input schema.
pub(crate) fn tools() -> Vec<(&'static str, &'static str, Schema)> {
    vec![
        (
            DIFF,
            "Shows changed lines: by default the unpushed and uncommitted work. Read-only.",
            plain_schema::<GitDiff>(),
        ),
        (
            LOG,
            "Lists the local branches and their commits, with messages. Read-only.",
            plain_schema::<GitLog>(),
        ),
        (
            BLAME,
            "Shows who last changed each line of a file, when and why. Read-only.",
            plain_schema::<GitBlame>(),
        ),
    ]
}

pub(super) struct Call<'a> {
    pub workspace: &'a Workspace,
    pub parts: &'a [Part<'a>],
    pub deadline: Deadline,
}

impl<'a> Call<'a> {
    /// None if `tool` is none of git's.
    pub fn run(
        &self,
        tool: &str,
        arguments: &Value,
        page: Page,
    ) -> Option<Result<Reading, String>> {
        Some(match tool {
            DIFF => parse(arguments, r#"{"revision": "main..feature", "path": "src"}"#)
                .and_then(|input| self.diff(input, page)),
            LOG => parse(arguments, r#"{"path": "src/main.rs", "text": "page_size"}"#)
                .and_then(|input| self.log(input, page)),
            BLAME => {
                parse(arguments, r#"{"path": "src/main.rs", "start_line": 1, "end_line": 20}"#)
                    .and_then(|input| self.blame(input, page))
            }
            _ => return None,
        })
    }

    fn diff(&self, input: GitDiff, mut page: Page) -> Result<Reading, String> {
        let revision = input.revision.as_deref();
        let mut is_own_work = revision.is_none();
        let shown = self.in_each(input.path.as_deref(), |history, checkout, paths| {
            is_own_work |= revision.map(str::trim) == checkout.branch.as_deref();
            diff::diff(history, checkout, revision, paths, &mut page)
        })?;
        Ok(page.finish(match shown {
            Shown::Nothing if is_own_work => {
                "Nothing is unpushed or uncommitted there, among the files you may read. With no \
                 remote, no commit counts as unpushed. A revision such as \"main...\" shows all of \
                 this branch's work, and git_log the commits and the other branches."
            }
            Shown::Nothing => "That changes none of the files there that you may read.",
            Shown::All => "",
            Shown::Part => "[Cut. Give a narrower path, or use read_file.]",
        }))
    }

    fn log(&self, input: GitLog, mut page: Page) -> Result<Reading, String> {
        let wanted = input.text.as_deref().map(Wanted::new).transpose()?;
        let shown = self.in_each(input.path.as_deref(), |history, checkout, paths| {
            Ok(log::log(history, checkout, paths, wanted.as_ref(), &mut page)?)
        })?;
        Ok(page.finish(match shown {
            Shown::Nothing => "No commits were found, among the files you may read.",
            Shown::All => "[git_diff with a hash or a branch shows its changes.]",
            Shown::Part => {
                "[Cut: older commits were left out. Give a narrower path or a text, or use git_blame.]"
            }
        }))
    }

    fn blame(&self, input: GitBlame, page: Page) -> Result<Reading, String> {
        let (first, last) = (input.start_line.unwrap_or(1), input.end_line.unwrap_or(u32::MAX));
        let (part, paths) = self.select(Some(&input.path))?.pop().ok_or(NO_FILE)?;
        let [path] = &paths[..] else { return Err(NO_FILE.to_owned()) };
        self.within(part, |history, checkout| {
            let lines = first.min(last)..=first.max(last);
            blame::blame(history, checkout.commit.as_deref(), path, lines, page)
        })
    }

    /// A revision is usually in only one of several repositories, so one success is enough.
    fn in_each(
        &self,
        path: Option<&str>,
        mut work: impl FnMut(&mut History, &Checkout, &[String]) -> Result<Shown, String>,
    ) -> Result<Shown, String> {
        let (mut most, mut refusal, mut has_failed) = (None, None, false);
        for (part, paths) in self.select(path)? {
            match self.within(part, |history, checkout| work(history, checkout, &paths)) {
                Ok(shown) => most = most.max(Some(shown)),
                Err(error) => {
                    has_failed |= error == String::from(NoAnswer);
                    refusal = Some(error);
                }
            }
        }
        match (most, refusal) {
            (None, Some(refusal)) => Err(refusal),
            _ if has_failed => Ok(Shown::Part),
            _ => Ok(most.unwrap_or(Shown::Nothing)),
        }
    }

    fn within<T>(
        &self,
        part: &'a Part<'a>,
        work: impl FnOnce(&mut History, &Checkout) -> Result<T, String>,
    ) -> Result<T, String> {
        let repository = Repository { folder: &part.repository, deadline: self.deadline };
        let checkout = Checkout::read(repository, &part.folders());
        let (branches, none) = (Branches::read(repository)?, Default::default());
        let uncommitted = checkout.uncommitted.as_ref().unwrap_or(&none);
        let sight = Sight::new(self.workspace, part);
        work(&mut History::new(repository, &branches, sight, uncommitted), &checkout)
    }

    /// The repositories that a model's path concerns, each with the paths from its top.
    fn select(&self, typed: Option<&str>) -> Result<Vec<(&'a Part<'a>, Vec<String>)>, String> {
        let typed = typed.unwrap_or_default();
        let names = names_in(typed)?;
        if names.is_empty() {
            return Ok(self.parts.iter().map(|part| (part, part.folders())).collect());
        }
        let found = match self.workspace.resolve(typed, self.deadline) {
            Ok(Place::File(folder, name)) => Some(folder.shown(&name)),
            Ok(Place::Folders(folders)) => folders.first().map(|folder| folder.shown("")),
            Err(_) => None,
        };
        let shown = found.clone().unwrap_or_else(|| names.join("/"));
        let select = |part: &'a Part<'a>| {
            let path = part.path_of(&shown)?;
            // What is not on disk may be in unpushed work.
            let is_open = found.is_some() || Sight::new(self.workspace, part).is_free(&path);
            Some((part, vec![if is_open { path } else { NOWHERE.to_owned() }]))
        };
        let selected = self.parts.iter().find_map(select);
        // Git knows none of its files, and would have them pass for uncommitted or unchanged.
        if let Some((part, paths)) = selected.as_ref().filter(|_| found.is_some())
            && repository_root(&part.repository.join(&paths[0])) != part.repository
        {
            return Err(INNER_REPOSITORY.to_owned());
        }
        Ok(Vec::from_iter(selected))
    }
}
