//! From a path that a model typed to something visible.

mod reach;

use std::path::Path;

pub(super) use self::reach::Reach;
use super::{
    Deadline, Workspace,
    folder::{Entry, Folder, Kind, Root},
    join,
    rules::comparable,
};

/// The same words for hidden and missing, so that neither gives the other away.
const NOT_FOUND: &str = "There is no such file or folder among those you may read. Use list_files to see what there is.";
const NOT_RELATIVE: &str =
    "Give a path relative to the workspace, without \"..\", as list_files and search show them.";
const TOO_SLOW: &str = "Time ran out while following that path. Try the path that search shows.";

pub(super) enum Place<'a> {
    /// One folder, or all of the workspace's.
    Folders(Vec<Folder<'a>>),
    File(Folder<'a>, String),
}

impl Workspace {
    pub(super) fn tops(&self) -> Vec<Folder<'_>> {
        self.roots.iter().filter_map(|root| root.top().ok()).collect()
    }

    /// The root that a typed path is in, and the names below it. None for the whole workspace.
    pub(super) fn route(&self, path: &str) -> Result<Option<(&Root, Vec<String>)>, String> {
        let mut names = names_in(path)?;
        let Some(first) = names.first() else { return Ok(None) };
        Ok(Some(match pick(&self.roots, first, |root| &root.label) {
            Some(root) => (root, names.split_off(1)),
            None => (self.roots.iter().find(|root| root.label.is_empty()).ok_or(NOT_FOUND)?, names),
        }))
    }

    pub(super) fn resolve(&self, path: &str, deadline: Deadline) -> Result<Place<'_>, String> {
        let Some((root, names)) = self.route(path)? else { return Ok(Place::Folders(self.tops())) };
        let mut place = Place::Folders(Vec::from_iter(root.top().ok()));
        for name in &names {
            if deadline.passed() {
                return Err(TOO_SLOW.to_owned());
            }
            let folder = place.into_folder().ok_or(NOT_FOUND)?;
            let entry = pick(&folder.entries, name, |entry| &entry.name).ok_or(NOT_FOUND)?.clone();
            let next = if entry.kind == Kind::Link {
                follow(&folder, &entry)
            } else {
                step(folder, entry)
            };
            place = next.ok_or(NOT_FOUND)?;
        }
        Ok(place)
    }
}

impl<'a> Place<'a> {
    fn into_folder(self) -> Option<Folder<'a>> {
        match self {
            Self::Folders(mut folders) => folders.pop(),
            Self::File(..) => None,
        }
    }
}

/// The names that a typed path leads through. There are none for the whole workspace.
pub(super) fn names_in(typed: &str) -> Result<Vec<String>, String> {
    let path = slashed(typed);
    let names = path.split('/').filter(|name| !["", "."].contains(name));
    let names = Vec::from_iter(names.map(str::to_owned));
    let Some(first) = names.first() else { return Ok(names) };
    let has_drive = first.len() == 2 && first.ends_with(':');
    if path.starts_with('/') || has_drive || names.iter().any(|name| name == "..") {
        return Err(NOT_RELATIVE.to_owned());
    }
    Ok(names)
}

/// A typed path or glob with forward slashes. A backslash is Windows's slash, except in the pairs
/// with which a model escapes `app/\[id\]` or `\(group\)`.
pub(super) fn slashed(typed: &str) -> String {
    let mut path = typed.trim().to_owned();
    for (opening, closing) in [(r"\[", r"\]"), (r"\(", r"\)")] {
        if path.contains(closing) {
            path = path.replace(opening, &opening[1..]).replace(closing, &closing[1..]);
        }
    }
    path.replace('\\', "/")
}

/// Where a link leads, if that is in the same root and visible under its own path.
fn follow<'a>(folder: &Folder<'a>, link: &Entry) -> Option<Place<'a>> {
    place_at(folder.root, &target_of(folder.root, &join(&folder.path, &link.name))?)
}

/// The path from the root that the link at `path` leads to, visible or not. None if it is outside.
pub(super) fn target_of(root: &Root, path: &str) -> Option<String> {
    path_in(root, &root.path.join(path).canonicalize().ok()?)
}

/// The path from the root to an absolute one that is free of links.
pub(super) fn path_in(root: &Root, real: &Path) -> Option<String> {
    let names = real.strip_prefix(&root.path).ok()?.iter().map(|name| name.to_str());
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

/// What is visible at exactly this path from the root, with no link on the way.
pub(super) fn place_at<'a>(root: &'a Root, path: &str) -> Option<Place<'a>> {
    let mut place = Place::Folders(vec![root.top().ok()?]);
    for name in path.split_terminator('/') {
        let folder = place.into_folder()?;
        let entry = folder.find(name)?.clone();
        place = step(folder, entry)?;
    }
    Some(place)
}

fn step(folder: Folder<'_>, entry: Entry) -> Option<Place<'_>> {
    match entry.kind {
        Kind::File => Some(Place::File(folder, entry.name)),
        Kind::Folder => Some(Place::Folders(vec![folder.enter(&entry)?])),
        Kind::Link => None,
    }
}

/// The item of that name, or else of that name in another case or with its accents stored otherwise.
pub(super) fn pick<'a, T>(
    items: &'a [T],
    wanted: &str,
    name: impl Fn(&T) -> &String,
) -> Option<&'a T> {
    let named = |same: &dyn Fn(&str) -> bool| items.iter().find(|item| same(name(item)));
    let (composed, folded) = (comparable(wanted, false), comparable(wanted, true));
    named(&|name| name == wanted)
        .or_else(|| named(&|name| comparable(name, false) == composed))
        .or_else(|| named(&|name| comparable(name, true).eq_ignore_ascii_case(&folded)))
}
