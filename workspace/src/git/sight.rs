//! What today's rules say about a path that git names.

use std::{
    collections::HashMap,
    fs,
    path::{Component, Path, PathBuf},
    rc::Rc,
};

use super::{
    repository::{below, is_within, split_name},
    repository_root, slashed,
    text::Today,
};
use crate::{
    Workspace,
    document::LOADED_BYTES,
    folder::{Folder, Kind, Root},
    join,
};

/// The workspace's folders in one repository.
pub(crate) struct Part<'a> {
    pub repository: PathBuf,
    /// Each with its path from the repository's top.
    pub roots: Vec<(&'a Root, String)>,
}

impl<'a> Part<'a> {
    pub fn all(workspace: &'a Workspace) -> Vec<Self> {
        let mut parts: Vec<Self> = Vec::new();
        for root in workspace.roots.iter().filter(|root| root.received.is_none()) {
            let repository = repository_root(&root.path);
            let way = root.path.strip_prefix(&repository).ok().and_then(slashed);
            let Some(way) = way.filter(|_| super::is_repository(&repository)) else { continue };
            match parts.iter_mut().find(|part| part.repository == repository) {
                Some(part) => part.roots.push((root, way)),
                None => parts.push(Self { repository, roots: vec![(root, way)] }),
            }
        }
        parts
    }

    /// All of them, and each folder that is in no repository as if it were one.
    pub fn with_plain_folders(workspace: &'a Workspace) -> Vec<Self> {
        let own = workspace.roots.iter().filter(|root| root.received.is_none());
        let plain = own.filter(|root| !super::is_repository(&repository_root(&root.path)));
        let plain = plain
            .map(|root| Self { repository: root.path.clone(), roots: vec![(root, String::new())] });
        Self::all(workspace).into_iter().chain(plain).collect()
    }

    pub fn folders(&self) -> Vec<String> {
        self.roots.iter().map(|(_, way)| way.clone()).collect()
    }

    /// The path as a model sees it.
    pub fn shown(&self, path: &str) -> String {
        let shown = |(root, way): &(&Root, String)| Some(join(&root.label, below(path, way)?));
        self.roots.iter().find_map(shown).unwrap_or_default()
    }

    /// The reverse of [`Self::shown`]. None if the path starts with no label of this part.
    pub fn path_of(&self, shown: &str) -> Option<String> {
        self.roots.iter().find_map(|(root, way)| Some(join(way, below(shown, &root.label)?)))
    }

    /// What sets this part apart from the others, ready to follow a word. Empty for a lone folder.
    pub fn label(&self) -> String {
        let labels = self.roots.iter().map(|(root, _)| &*root.label).filter(|it| !it.is_empty());
        let labels = Vec::from_iter(labels).join(", ");
        if labels.is_empty() { labels } else { format!(" in {labels}") }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// A visible file.
    Present,
    /// Nothing is there, and a file of that name would be visible.
    Absent,
    Hidden,
}

pub(super) struct Sight<'a> {
    workspace: &'a Workspace,
    pub part: &'a Part<'a>,
    /// None for one that is hidden or missing.
    folders: HashMap<String, Option<Rc<Folder<'a>>>>,
    free: HashMap<String, bool>,
    /// Every answer of [`Self::presence`] so far.
    pub verdicts: HashMap<String, Presence>,
}

impl<'a> Sight<'a> {
    pub fn new(workspace: &'a Workspace, part: &'a Part<'a>) -> Self {
        Self {
            workspace,
            part,
            folders: HashMap::new(),
            free: HashMap::new(),
            verdicts: HashMap::new(),
        }
    }

    /// Asks the host too, which can be slow.
    pub fn presence(&mut self, path: &str) -> Presence {
        if let Some(known) = self.verdicts.get(path) {
            return *known;
        }
        let (above, name) = split_name(path);
        let presence = match self.folder(above).filter(|folder| lists(folder, name, Kind::File)) {
            Some(folder) if !self.workspace.is_vetoed(&folder, name) => Presence::Present,
            None if self.is_free(path) && !self.is_vetoed(path) => Presence::Absent,
            _ => Presence::Hidden,
        };
        self.verdicts.insert(path.to_owned(), presence);
        presence
    }

    /// Whether `list_files` names the file. It does so even if the host keeps the content back.
    pub fn is_listed(&mut self, path: &str) -> bool {
        let (above, name) = split_name(path);
        self.folder(above).is_some_and(|folder| lists(&folder, name, Kind::File))
    }

    /// Whether visible files can lie below `folder`.
    pub fn leads_in(&mut self, folder: &str) -> bool {
        self.part.roots.iter().any(|(_, way)| is_within(way, folder))
            || self.folder(folder).is_some()
    }

    /// Whether nothing is at `path`, and the rules would show a file there.
    pub fn is_free(&mut self, path: &str) -> bool {
        if !self.free.contains_key(path) {
            self.foresee([&path.to_owned()]);
        }
        self.free.get(path) == Some(&true)
    }

    /// Prepares [`Self::is_free`] for many paths, which is much quicker than one by one.
    pub fn foresee<'p>(&mut self, paths: impl IntoIterator<Item = &'p String>) {
        let mut new = Vec::new();
        for path in paths {
            if !self.free.contains_key(path) {
                self.free.insert(path.clone(), false);
                new.push(path);
            }
        }
        // The rules cannot speak for a name that is not Unicode, and was garbled on its way here.
        new.retain(|path| !path.contains(char::REPLACEMENT_CHARACTER));
        for (root, way) in &self.part.roots {
            let rests = new.extract_if(.., |path| is_within(path, way));
            let rests = rests.filter_map(|path| below(path, way));
            let missing = Vec::from_iter(rests.filter(|rest| is_missing(&root.path, rest)));
            if !missing.is_empty() {
                let paths = missing.iter().map(|rest| join(way, rest));
                self.free.extend(paths.zip(root.would_show_all(&missing)));
            }
        }
    }

    /// The folder and the name of a visible file that the host does not keep back.
    pub fn readable<'p>(&mut self, path: &'p str) -> Option<(Rc<Folder<'a>>, &'p str)> {
        let (above, name) = split_name(path);
        (self.presence(path) == Presence::Present).then(|| Some((self.folder(above)?, name)))?
    }

    /// None if the file is not visible, or is no text.
    pub fn today(&mut self, path: &str) -> Option<Today> {
        let (above, name) = split_name(path);
        let folder = self.folder(above).filter(|folder| lists(folder, name, Kind::File))?;
        let mut buffer = Vec::new();
        let mut today = Today::of(&self.workspace.load(&folder, name, &mut buffer).ok()?);
        // Only the start of a larger file is loaded, and the rest would look deleted.
        today.lines.take_if(|_| buffer.len() >= LOADED_BYTES);
        Some(today)
    }

    fn is_vetoed(&mut self, missing: &str) -> bool {
        let Some((_, rest)) = self.root_of(missing) else { return true };
        let top = self.folder(missing[..missing.len() - rest.len()].trim_end_matches('/'));
        top.is_none_or(|top| self.workspace.is_vetoed(&top, rest))
    }

    fn root_of<'p>(&self, path: &'p str) -> Option<(&'a Root, &'p str)> {
        self.part.roots.iter().find_map(|(root, way)| Some((*root, below(path, way)?)))
    }

    fn folder(&mut self, path: &str) -> Option<Rc<Folder<'a>>> {
        if let Some(known) = self.folders.get(path) {
            return known.clone();
        }
        let (root, rest) = self.root_of(path)?;
        let way = path[..path.len() - rest.len()].trim_end_matches('/');
        let top =
            self.folders.entry(way.to_owned()).or_insert_with(|| root.top().ok().map(Rc::new));
        let (mut folder, mut here) = (top.clone()?, way.to_owned());
        for name in rest.split('/').filter(|_| !rest.is_empty()) {
            here = join(&here, name);
            let enter = || folder.enter(folder.only(Kind::Folder).find(|it| it.name == name)?);
            folder =
                self.folders.entry(here.clone()).or_insert_with(|| enter().map(Rc::new)).clone()?;
        }
        Some(folder)
    }
}

fn lists(folder: &Folder, name: &str, kind: Kind) -> bool {
    let found = folder.entries.binary_search_by(|entry| entry.name.as_str().cmp(name));
    found.is_ok_and(|index| folder.entries[index].kind == kind)
}

/// False too if a link is on the way: the file may have moved to wherever that leads.
fn is_missing(root: &Path, path: &str) -> bool {
    let mut here = root.to_owned();
    for name in path.split('/') {
        // On Windows, a name that starts with a drive would replace the whole path.
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return false;
        }
        here.push(name);
        match fs::symlink_metadata(&here) {
            Ok(found) if found.is_dir() => {}
            Ok(_) => return false,
            Err(error) => return error.kind() == std::io::ErrorKind::NotFound,
        }
    }
    false
}
