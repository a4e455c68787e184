//! What happened under one name: its versions, and where they came from and went.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use super::{
    branches::Branches,
    commits::{self, Change, Commit, Log},
    repository::{NoAnswer, Repository, split_name},
    sight::{Presence, Sight},
};

/// For a whole history. If that takes longer, only the part since what is shown is traced.
const OLDER_TIME: Duration = Duration::from_millis(1500);
/// Clocks differ, so a commit can be dated before its parent.
const CLOCK_SLACK: i64 = 24 * 60 * 60;
/// Edits that are checked for a copy to a hidden name. Additions and deletions always are.
const EDITS_CHECKED: usize = 300;

/// How far back a past is traced.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// The time of the oldest commit that is to be shown. Only later ones can have moved it away.
    pub since: i64,
    /// Whether to look further, as time allows, for the name that the file came from.
    pub to_origin: bool,
}

impl Reach {
    pub fn covers(self, other: Self) -> bool {
        self.since <= other.since && (self.to_origin || !other.to_origin)
    }
}

pub(super) struct Past {
    pub reach: Reach,
    /// Each commit that changed the file, the oldest first.
    pub steps: Vec<PastChange>,
    /// The blobs of a file that has since moved to a hidden name.
    pub moved: HashSet<String>,
    /// Whether a file of this name has ever moved so, or gone for good. Other branches may still
    /// have that file, and the name may now be another's.
    pub has_left: bool,
    /// The blobs of hidden files that were moved or copied to this name.
    pub hidden_sources: Vec<String>,
    /// The visible name that it was last renamed from, and the commit that did so.
    pub earlier_name: Option<(String, String)>,
}

pub(super) struct PastChange {
    pub commit: String,
    pub change: Change,
}

/// The past of each of `paths` on all branches. Remote ones count, as they may have moved a file
/// that a local branch still has.
pub(super) fn trace(
    repository: Repository,
    branches: &Branches,
    sight: &mut Sight,
    paths: &[String],
    reach: Reach,
) -> Result<HashMap<String, Past>, NoAnswer> {
    let since = reach.since.saturating_sub(CLOCK_SLACK).max(0);
    let (commits, is_whole) = changes_of(repository, branches, paths, since, reach.to_origin)?;
    let (reach, since) = if is_whole { (Reach { since: 0, ..reach }, 0) } else { (reach, since) };
    let moves = moves_in(repository, &commits, since)?;
    let mut pasts: HashMap<_, _> =
        HashMap::from_iter(paths.iter().map(|path| (path.clone(), Past::new(reach))));
    for commit in commits.into_iter().rev() {
        let moves = moves.get(&commit.id).map_or(&[][..], Vec::as_slice);
        let is_unpushed = branches.is_unpushed(&commit.id);
        for change in commit.changes {
            if let Some(past) = pasts.get_mut(&change.path) {
                let step = PastChange { commit: commit.id.clone(), change };
                past.add(step, is_unpushed, moves, sight);
            }
        }
    }
    Ok(pasts)
}

impl Past {
    fn new(reach: Reach) -> Self {
        Self {
            reach,
            steps: Vec::new(),
            moved: HashSet::new(),
            has_left: false,
            hidden_sources: Vec::new(),
            earlier_name: None,
        }
    }

    /// Each blob that the name has had, the oldest first. Some come twice.
    pub fn versions(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.steps.iter().flat_map(|step| step.change.old.iter().chain(&step.change.new))
    }

    /// `moves` are the renames, copies and deletions of the step's commit.
    fn add(&mut self, step: PastChange, is_unpushed: bool, moves: &[Change], sight: &mut Sight) {
        let Change { path, old, new, .. } = &step.change;
        let targets = moves.iter().filter(|each| each.from.as_ref() == Some(path));
        let targets = Vec::from_iter(targets.map(|each| sight.presence(&each.path)));
        let has_moved = targets.contains(&Presence::Hidden);
        // A file that was renamed to a name that is gone too may have moved on from there.
        let has_gone = new.is_none() && (!is_unpushed || targets.contains(&Presence::Absent));
        self.has_left |= has_moved || has_gone;
        if has_moved {
            self.moved.extend(Vec::from_iter(self.versions().chain(old).cloned()));
        }
        let arrival = moves.iter().find(|each| each.path == *path && each.new.is_some());
        if let Some(Change { from: Some(from), old: blob, is_copy, .. }) = arrival {
            match sight.presence(from) {
                Presence::Hidden => self.hidden_sources.extend(blob.clone()),
                Presence::Present if *is_copy => {}
                _ => self.earlier_name = Some((from.clone(), step.commit.clone())),
            }
        }
        // Git sees no rename when a file is moved over another, unless asked to look 40 times as long.
        for source in moves.iter().filter(|each| each.new.is_none() && old.is_some()) {
            let is_alike = source.old == *new || split_name(&source.path).1 == split_name(path).1;
            if new.is_some() && is_alike && sight.presence(&source.path) == Presence::Hidden {
                self.hidden_sources.extend(source.old.clone());
            }
        }
        self.steps.push(step);
    }
}

/// The commits that changed `paths`, the newest first, and whether they go back to the start.
fn changes_of(
    repository: Repository,
    branches: &Branches,
    paths: &[String],
    since: i64,
    to_origin: bool,
) -> Result<(Vec<Commit>, bool), NoAnswer> {
    // Without `--date-order`, a commit can come after its parent if their dates say so.
    let options = ["--raw", "--date-order", "--full-history", "--no-merges", "--remotes"];
    let log = Log { revisions: &branches.tips, paths, options: &options };
    if to_origin && let (commits, true) = log.begin(repository, OLDER_TIME)? {
        return Ok((commits, true));
    }
    let limit = format!("--max-age={since}");
    let recent = Log { options: &[&options[..], &[&limit]].concat(), ..log };
    Ok((recent.all(repository)?, false))
}

/// The renames, copies and deletions of each commit, also of names that were not asked for.
fn moves_in(
    repository: Repository,
    commits: &[Commit],
    since: i64,
) -> Result<HashMap<String, Vec<Change>>, NoAnswer> {
    let (renaming, editing): (Vec<_>, Vec<_>) = (commits.iter())
        .filter(|commit| !commit.parents.is_empty())
        .partition(|commit| commit.changes.iter().any(Change::adds_or_deletes));
    let editing = editing.into_iter().filter(|commit| commit.time >= since).take(EDITS_CHECKED);
    let ids = Vec::from_iter(renaming.into_iter().chain(editing).map(|commit| commit.id.clone()));
    let find = |how: &[&str]| {
        commits::named(repository, &ids, &[&["--raw", "--diff-filter=RCD", "-l1000"], how].concat())
    };
    // A partial clone lacks the contents to compare, and can only tell exact copies.
    let found = find(&["-C"]).or_else(|_| find(&["-C100%"]))?;
    Ok(found.into_iter().map(|commit| (commit.id, commit.changes)).collect())
}
