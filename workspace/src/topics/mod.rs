//! What a workspace is about, in the names that its visible source files use.

mod choice;
mod names;
mod remote;
mod terms;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::{
    remote::remote_url,
    terms::{for_each_term, wanted_terms},
};
use crate::{
    Deadline, Workspace,
    find::{Purpose, text_of},
    folder::{Folder, Kind},
    veto::VETO_TIME,
    walk::{Tree, in_parallel},
};

/// For listing the folders, and again for reading the files. Somebody waits for the result.
const STEP_TIME: Duration = Duration::from_secs(5);
/// Of a larger workspace, this many files are read, spread evenly over it.
const SOURCE_FILES: usize = 3000;
const TEST_FILES: usize = 500;
/// The files share this, and none gets more than its start.
const READ_BYTES: usize = 48 << 20;
const FILE_BYTES: usize = 128 << 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topic {
    pub name: String,
    /// The file that it was taken from, as a model would name it.
    pub path: String,
}

/// How the file of a topic stands now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TopicSight {
    Visible,
    /// No rule hides its path, but it is not there, as on another branch.
    Missing,
    Hidden,
}

impl Workspace {
    /// Packages, types, routes and functions, as many as a card holds, the most telling first.
    pub fn topics(&self) -> Vec<Topic> {
        let tops = self.roots.iter().filter(|root| root.received.is_none());
        let tops = tops.filter_map(|root| root.top().ok()).collect();
        let tree = Tree::below(tops, Deadline::after(STEP_TIME));
        let files = [(Purpose::Source, SOURCE_FILES), (Purpose::Test, TEST_FILES)]
            .map(|(purpose, most)| sample(&tree.folders, purpose, most))
            .concat();
        let bytes = (READ_BYTES / files.len().max(1)).min(FILE_BYTES);
        let deadline = Deadline::after(STEP_TIME);
        let read = |&(folder, name): &(&Folder, &str)| {
            let mut buffer = Vec::new();
            let document = text_of(folder, &folder.handle().ok()?, name, bytes, &mut buffer)?;
            names::in_file(&folder.path, name, &document.masked())
        };
        let (found, _) = in_parallel(&files, || deadline.passed(), read);
        let found = Vec::from_iter(found.into_iter().map(Option::unwrap_or_default));
        let deadline = Deadline::after(VETO_TIME);
        let may_name = |at: usize| !self.is_vetoed_by(files[at].0, files[at].1, Some(deadline));
        let chosen = choice::choose(&found, may_name);
        let topic = |(name, file): (&str, usize)| Topic {
            name: name.to_owned(),
            path: files[file].0.shown(files[file].1),
        };
        chosen.into_iter().map(topic).collect()
    }

    /// For the `path` of each of some topics. It lists only the folders on the way to them.
    pub fn sight_of(&self, paths: &[&str]) -> Vec<TopicSight> {
        let mut sights = vec![TopicSight::Missing; paths.len()];
        for root in &self.roots {
            let inside = paths.iter().enumerate().filter_map(|(place, path)| match &*root.label {
                "" => Some((place, *path)),
                label => Some((place, path.strip_prefix(label)?.strip_prefix('/')?)),
            });
            let mut inside = Vec::from_iter(inside);
            inside.sort_by_key(|(_, path)| *path);
            if let Ok(top) = root.top() {
                self.look_in(&top, &inside, &mut sights);
            }
            inside.retain(|(place, _)| sights[*place] == TopicSight::Missing);
            let unseen = Vec::from_iter(inside.iter().map(|(_, path)| *path));
            for ((place, _), would_show) in inside.iter().zip(root.would_show_all(&unseen)) {
                if !would_show {
                    sights[*place] = TopicSight::Hidden;
                }
            }
        }
        sights
    }

    /// `paths` start at `folder`, and are sorted.
    fn look_in(&self, folder: &Folder, paths: &[(usize, &str)], sights: &mut [TopicSight]) {
        fn first(path: &str) -> &str {
            path.split('/').next().unwrap_or(path)
        }
        for group in paths.chunk_by(|one, next| first(one.1) == first(next.1)) {
            let Some(entry) = folder.find(first(group[0].1)) else { continue };
            let below = group.iter().filter_map(|(at, path)| Some((*at, path.split_once('/')?.1)));
            if entry.kind == Kind::File {
                let is_vetoed = self.is_vetoed(folder, &entry.name);
                for (place, _) in group.iter().filter(|(_, path)| *path == entry.name) {
                    sights[*place] =
                        if is_vetoed { TopicSight::Hidden } else { TopicSight::Visible };
                }
            } else if let (Kind::Folder, Some(inner)) = (entry.kind, folder.enter(entry)) {
                self.look_in(&inner, &Vec::from_iter(below), sights);
            }
        }
    }
}

/// At most `most` of the files that have this purpose.
fn sample<'a>(
    folders: &'a [Folder<'a>],
    purpose: Purpose,
    most: usize,
) -> Vec<(&'a Folder<'a>, &'a str)> {
    // A folder such as `.github` holds tooling, and says nothing of what the project does.
    let own = folders.iter().filter(|it| !it.path.starts_with('.') && !it.path.contains("/."));
    let files = own.flat_map(|folder| folder.only(Kind::File).map(move |it| (folder, &*it.name)));
    let all =
        Vec::from_iter(files.filter(|(at, name)| Purpose::by_path(&at.path, name) == purpose));
    let count = all.len().min(most);
    (0..count).map(|number| all[number * all.len() / count]).collect()
}
