//! What is hidden. Each source of rules hides by itself, so a `!` in one cannot undo another.

mod files;
mod patterns;

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::{
    Match,
    gitignore::{Gitignore, gitconfig_excludes_path},
};
use talk2copilot_guard as guard;

use self::{
    files::{
        AI_IGNORE_FILES, AIEXCLUDE, C2CIGNORE, GITIGNORE, NOAI, bad, read_rules, stored_rules,
    },
    patterns::{git_patterns, user_patterns, written},
};
pub(super) use self::{
    files::{git_folders, is_ai_ignore_file},
    patterns::{comparable, excluded, with_plain_brackets},
};
use super::{
    HidingRule, WorkspaceError,
    git::{self, GitSettings},
};
pub use patterns::{globs_below, split_globs};

#[derive(Clone)]
struct Source {
    patterns: Arc<Gitignore>,
    /// None for the `exclude` setting.
    file: Option<Arc<Path>>,
    /// The way from the folder that the patterns speak of down to the current one, with a slash
    /// after each name.
    way: String,
    ignores_case: bool,
}

impl Source {
    /// None if there are no patterns.
    fn new(patterns: Arc<Gitignore>, file: Option<&Path>, ignores_case: bool) -> Option<Self> {
        let file = file.map(Arc::from);
        (!patterns.is_empty()).then_some(Self { patterns, file, way: String::new(), ignores_case })
    }

    fn inside(&self, name: &str) -> Self {
        let way = [&self.way, &*comparable(name, self.ignores_case), "/"].concat();
        Self { patterns: self.patterns.clone(), file: self.file.clone(), way, ..*self }
    }

    fn verdict(&self, name: &str, is_folder: bool) -> Match<HidingRule> {
        thread_local! {
            /// Every name in the workspace passes here for each question, so the room is kept.
            static PATH: RefCell<String> = RefCell::default();
        }
        let found = PATH.with_borrow_mut(|path| {
            path.clone_from(&self.way);
            path.push_str(&comparable(name, self.ignores_case));
            self.patterns.matched(&**path, is_folder)
        });
        found.map(|glob| match &self.file {
            Some(file) => HidingRule::File { file: file.to_path_buf(), pattern: written(glob) },
            None => HidingRule::Exclude { pattern: written(glob) },
        })
    }
}

/// The rules in force in one folder.
#[derive(Clone, Default)]
pub(super) struct Rules {
    /// The `.gitignore` files, outermost first. As in git, the innermost that matches decides.
    gitignores: Vec<Source>,
    others: Vec<Source>,
    git_ignores_case: bool,
}

impl Rules {
    /// The rules that reach `folder` from outside it, or the one that hides the folder itself.
    pub fn above(folder: &Path) -> Result<Result<Self, HidingRule>, WorkspaceError> {
        let repository = git::repository_root(folder);
        let settings = GitSettings::of(&repository);
        let mut rules = Self { git_ignores_case: settings.ignore_case, ..Self::default() };
        let mut way: Vec<&Path> = folder.ancestors().collect();
        while let Some(here) = way.pop() {
            if here == repository {
                let mut files: Vec<PathBuf> = Vec::from_iter(gitconfig_excludes_path());
                files.extend(settings.excludes_file.clone());
                files.dedup();
                files.iter().try_for_each(|file| rules.add_git_excludes(file))?;
            }
            let Some(next) = way.last().and_then(|next| next.file_name()) else { break };
            let in_repository = here.starts_with(&repository);
            let gits = [".git", GITIGNORE].into_iter().filter(|_| in_repository);
            rules.learn(here, gits.chain(AI_IGNORE_FILES))?;
            let next = next.to_string_lossy();
            if let Some(rule) = rules.hiding(&next, true) {
                return Ok(Err(rule));
            }
            rules = rules.inside(&next);
        }
        Ok(Ok(rules))
    }

    /// Adds the user's globs. They may start at this folder, or with any of the `ways` down to it.
    /// The error is the one that hides the folder itself.
    pub fn excluding(
        mut self,
        patterns: Arc<Gitignore>,
        ways: &[&[String]],
    ) -> Result<Self, HidingRule> {
        let Some(source) = Source::new(patterns, None, true) else { return Ok(self) };
        for way in ways {
            let mut from_above = source.clone();
            for name in *way {
                if let Match::Ignore(rule) = from_above.verdict(name, true) {
                    return Err(rule);
                }
                from_above = from_above.inside(name);
            }
            self.others.push(from_above);
        }
        self.others.push(source);
        Ok(self)
    }

    /// Takes in the files of rules among the `names` in `folder`.
    pub fn learn<'a>(
        &mut self,
        folder: &Path,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<(), WorkspaceError> {
        for name in names.filter(|name| name.starts_with('.')) {
            let path = folder.join(name);
            if name == ".git" {
                self.add_git_excludes(&git_folders(path)?.common.join("info/exclude"))?;
            } else if name == GITIGNORE
                || (self.git_ignores_case && name.eq_ignore_ascii_case(GITIGNORE))
            {
                let source = self.git_source(&path, &read_rules(&path)?)?;
                self.gitignores.extend(source);
            } else if is_ai_ignore_file(name) && path.is_file() {
                self.add_ai_rules(&path, name, &read_rules(&path)?)?;
            }
        }
        Ok(())
    }

    /// Only the rules for AI that a file `name` holds in a commit. None if they cannot be used.
    pub fn stored(name: &str, bytes: &[u8]) -> Option<Self> {
        let mut rules = Self { git_ignores_case: true, ..Self::default() };
        rules.add_ai_rules(Path::new(name), name, &stored_rules(bytes)?).ok()?;
        Some(rules)
    }

    /// Whether they hide the file at `path` below their folder, or a folder on the way.
    pub fn hide_path(&self, path: &str) -> bool {
        match path.split_once('/') {
            Some((folder, rest)) => {
                self.hiding(folder, true).is_some() || self.inside(folder).hide_path(rest)
            }
            None => self.hiding(path, false).is_some(),
        }
    }

    /// These rules as they apply in the subfolder `name`.
    pub fn inside(&self, name: &str) -> Self {
        let inside =
            |sources: &[Source]| sources.iter().map(|source| source.inside(name)).collect();
        Self { gitignores: inside(&self.gitignores), others: inside(&self.others), ..*self }
    }

    /// The rule that hides the entry `name`, if there is one.
    pub fn hiding(&self, name: &str, is_folder: bool) -> Option<HidingRule> {
        let plain = name.trim_end_matches(['.', ' ']);
        // Other version control systems keep every file's history too.
        if [".git", ".hg", ".jj", ".svn"].iter().any(|own| plain.eq_ignore_ascii_case(own))
            || is_ai_ignore_file(plain)
        {
            return Some(HidingRule::BuiltIn);
        }
        let is_secret = match is_folder {
            true => guard::is_secret_folder_name(name),
            false => guard::is_secret_name(name),
        };
        if is_secret {
            return Some(HidingRule::SecretName);
        }
        let verdict = |source: &Source| source.verdict(name, is_folder);
        let hides = |verdict| if let Match::Ignore(rule) = verdict { Some(rule) } else { None };
        self.others.iter().map(verdict).find_map(hides).or_else(|| {
            hides(self.gitignores.iter().rev().map(verdict).find(|verdict| !verdict.is_none())?)
        })
    }

    fn add_ai_rules(&mut self, path: &Path, name: &str, text: &str) -> Result<(), WorkspaceError> {
        let hides_all = name.eq_ignore_ascii_case(NOAI)
            || (name.eq_ignore_ascii_case(AIEXCLUDE) && text.trim().is_empty());
        let text = if hides_all { "*" } else { text };
        let patterns = user_patterns(text)
            .map_err(|(line, reason)| bad(path, format!("{line:?}: {reason}")))?;
        self.others.extend(Source::new(patterns, Some(path), true));
        // Other agents read braces as git does, so both readings hide.
        if text.contains('{') && !name.eq_ignore_ascii_case(C2CIGNORE) {
            let source = self.git_source(path, text)?;
            self.others.extend(source);
        }
        Ok(())
    }

    fn add_git_excludes(&mut self, path: &Path) -> Result<(), WorkspaceError> {
        let source = self.git_source(path, &read_rules(path)?)?;
        self.others.extend(source);
        Ok(())
    }

    fn git_source(&self, path: &Path, text: &str) -> Result<Option<Source>, WorkspaceError> {
        let patterns = git_patterns(text, self.git_ignores_case);
        let patterns = patterns.map_err(|error| bad(path, error))?;
        Ok(Source::new(patterns, Some(path), self.git_ignores_case))
    }
}
