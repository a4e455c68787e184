//! The `list_files` tool, and the outline that stands in for a list that is too long.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};

use super::{
    Deadline, Reading, Workspace,
    folder::{Folder, Kind},
    page::{Page, RESULT_BYTES},
    resolve::{Place, follow},
    tools::ListFiles,
    walk::Tree,
};

/// A longer glob could be too large to compile.
const GLOB_BYTES: usize = 300;
/// Each link costs a walk from the root to its target.
const LINKS: usize = 200;

impl Workspace {
    pub(super) fn list_files(
        &self,
        input: ListFiles,
        deadline: Deadline,
    ) -> Result<Reading, String> {
        let glob = input.glob.as_deref().map(matcher).transpose()?;
        let tops = match self.resolve(input.path.as_deref().unwrap_or_default(), deadline)? {
            Place::File(folder, name) => return Ok(Reading::saying(folder.shown(&name))),
            Place::Folders(tops) => tops,
        };
        let base = if let [only] = &tops[..] { only.shown("") } else { String::new() };
        let tree = Tree::below(tops, deadline);
        let mut paths = paths(&tree, deadline);
        if let Some(glob) = &glob {
            paths.retain(|path| {
                let below = path[base.len()..].trim_start_matches('/');
                let in_root = path.split_once('/').filter(|_| self.roots.len() > 1);
                !deadline.passed()
                    && (glob.is_match(path)
                        || glob.is_match(below)
                        || in_root.is_some_and(|(_, rest)| glob.is_match(rest)))
            });
        }
        let mut page = Page::new(RESULT_BYTES);
        let whole = outline(&paths, &base, RESULT_BYTES - 1024, &mut page);
        Ok(page.finish(&if !tree.complete || deadline.passed() {
            "[Cut: there was too much to list. Give a narrower path.]".to_owned()
        } else if paths.is_empty() {
            "No files found. Try a wider path or glob.".to_owned()
        } else if whole {
            String::new()
        } else {
            format!("[Cut: there are {} files. Give a narrower path or glob.]", paths.len())
        }))
    }
}

/// A glob without a slash matches names at any depth.
fn matcher(glob: &str) -> Result<GlobMatcher, String> {
    let advice = "Give one such as *.rs or src/**/*.{ts,tsx}.";
    if glob.len() > GLOB_BYTES {
        return Err(format!("That glob is too long. {advice}"));
    }
    let glob = glob.trim().replace('\\', "/");
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    let depth = if glob.contains('/') { "" } else { "**/" };
    let contents = if glob.ends_with('/') { "**" } else { "" };
    let glob = [depth, glob, contents].concat();
    let built = GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build();
    let built =
        built.map_err(|error| format!("That glob is not valid: {}. {advice}", error.kind()));
    Ok(built?.compile_matcher())
}

/// Every file, and every link to a visible file, sorted.
pub(super) fn paths(tree: &Tree, deadline: Deadline) -> Vec<String> {
    let of = |kind| {
        let folders = tree.folders.iter();
        folders.flat_map(move |at: &Folder| at.only(kind).map(move |entry| (at, entry)))
    };
    let links = of(Kind::Link).take(LINKS).take_while(|_| !deadline.passed());
    let links = links.filter(|(at, link)| matches!(follow(at, link), Some(Place::File(..))));
    let mut paths: Vec<_> =
        of(Kind::File).chain(links).map(|(at, entry)| at.shown(&entry.name)).collect();
    paths.sort_unstable();
    paths
}

/// Writes `paths`, which lie below `base`, in about `bytes`. What does not fit is folded into its
/// folder, deepest first. True if every path is there.
pub(super) fn outline(paths: &[String], base: &str, bytes: usize, page: &mut Page) -> bool {
    let size = |lines: &[String]| lines.iter().map(|line| line.len() + 1).sum::<usize>();
    if size(paths) <= bytes {
        return paths.iter().all(|path| page.say(path));
    }
    let mut depth = if base.is_empty() { 1 } else { base.split('/').count() + 1 };
    let mut lines = fold(paths, depth, depth, true);
    // Names at the top are worth their room. Further down, folders say more than files.
    let top = depth;
    loop {
        depth += 1;
        let mut fitting = [true, false].into_iter().map(|files| fold(paths, top, depth, files));
        match fitting.find(|deeper| size(deeper) <= bytes) {
            Some(deeper) if deeper != lines => lines = deeper,
            _ => break,
        }
    }
    let mut used = 0;
    for line in lines {
        used += line.len() + 1;
        if used > bytes || !page.say(&line) {
            break;
        }
    }
    false
}

/// Folders at `depth` with the number of files in each, then the files above that depth. Without
/// `files`, those deeper than `top` are counted in their folder too.
fn fold(paths: &[String], top: usize, depth: usize, files: bool) -> Vec<String> {
    let (mut folders, mut names) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for path in paths {
        let slashes = path.match_indices('/').take(depth).enumerate().last();
        match slashes {
            Some((index, (at, _))) if index + 1 == depth || (!files && index + 1 >= top) => {
                *folders.entry(&path[..=at]).or_default() += 1;
            }
            _ => names.push(path.clone()),
        }
    }
    let folders = folders.into_iter().map(|(path, count)| format!("{path} ({count} files)"));
    folders.chain(names).collect()
}
