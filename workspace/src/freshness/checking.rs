//! Decides which version of its file speaks for each cited range.

use std::{
    mem,
    path::Path,
    time::{Duration, Instant},
};

use super::{
    Cited,
    Freshness::{self, Changed, Current, Unknown},
    LineAnchor, Verdict, Watch,
    following::{At, Follower},
    watch::{Findings, Stamps},
};
use crate::{
    Deadline, Workspace,
    git::{NoAnswer, Part, Versions},
};

const CHECKING_TIME: Duration = Duration::from_secs(30);
/// How soon to look again while git is at work, and after it has failed.
const BUSY_PAUSE: Duration = Duration::from_secs(1);
const FAILURE_PAUSE: Duration = Duration::from_secs(60);

impl Workspace {
    /// One verdict for each of `anchors`, which `watch` then watches in place of any earlier ones.
    /// Only the files that have changed since its last check are read, as they are saved.
    ///
    /// None means that git has failed or was at work. The answer keeps its last verdict, and the
    /// watch has news when it is time to try again. It is also None for an answer that is all about
    /// other folders, on which this workspace has no word.
    pub fn check_freshness(
        &self,
        anchors: &[LineAnchor],
        watch: &mut Watch,
    ) -> Vec<Option<Verdict>> {
        let (mut updated, deadline) = (anchors.to_vec(), Deadline::after(CHECKING_TIME));
        let parts = Part::with_plain_folders(self);
        let mut pass = Pass {
            verdicts: vec![Some(Current); anchors.len()],
            known: mem::take(&mut watch.findings),
            ..Pass::default()
        };
        let mut ranges_of = Vec::from_iter(parts.iter().map(|_| Vec::new()));
        let part_of = |cited: &Cited| {
            parts.iter().position(|it| it.repository.to_string_lossy() == cited.top)
        };
        for (answer, anchor) in updated.iter_mut().enumerate() {
            pass.note(answer, Some(if anchor.is_empty() { Unknown } else { Current }));
            let is_elsewhere = |it: &Cited| part_of(it).is_none() && Path::new(&it.top).is_dir();
            if !anchor.is_empty() && anchor.ranges.iter().all(is_elsewhere) {
                pass.note(answer, None);
            }
            for cited in &mut anchor.ranges {
                match part_of(cited) {
                    Some(part) if cited.place.is_some() => ranges_of[part].push((answer, cited)),
                    _ => pass.note(answer, Some(Unknown)),
                }
            }
        }
        for (part, ranges) in parts.iter().zip(ranges_of).filter(|(_, it)| !it.is_empty()) {
            pass.check(Versions::new(self, part, deadline), ranges);
        }
        *watch = Watch {
            stamps: Some(pass.stamps),
            retry: pass.pause.map(|pause| Instant::now() + pause),
            findings: pass.findings,
        };
        let verdict = |(freshness, (old, new)): (Option<Freshness>, (&LineAnchor, LineAnchor))| {
            Some(Verdict { freshness: freshness?, anchor: (new != *old).then_some(new) })
        };
        pass.verdicts.into_iter().zip(anchors.iter().zip(updated)).map(verdict).collect()
    }
}

#[derive(Default)]
struct Pass {
    verdicts: Vec<Option<Freshness>>,
    stamps: Stamps,
    pause: Option<Duration>,
    /// Those of the last pass, and those of this one.
    known: Findings,
    findings: Findings,
}

impl Pass {
    fn note(&mut self, answer: usize, range: Option<Freshness>) {
        let verdict = &mut self.verdicts[answer];
        *verdict = verdict.zip(range).map(|(others, range)| others.max(range));
    }

    fn retry_after(&mut self, pause: Duration) {
        self.pause = Some(self.pause.map_or(pause, |other| other.min(pause)));
    }

    fn check(&mut self, versions: Versions, mut ranges: Vec<(usize, &mut Cited)>) {
        let mut of_git = Stamps::default();
        let branches = ranges.iter().filter_map(|(_, cited)| cited.branch.as_deref());
        for path in versions.files_of_git(branches) {
            of_git.take(path);
        }
        let was_busy = versions.is_busy();
        let mut follower = Follower::new(versions, &self.known, &mut self.findings);
        let found = ranges.iter_mut().map(|(_, cited)| check(&mut follower, cited).ok());
        let found = Vec::from_iter(found);
        let Follower { versions, stamps, .. } = follower;

        // Git swaps the files before it says which branch they are of.
        let is_busy = was_busy || versions.is_busy() || !of_git.moved().is_empty();
        if is_busy || found.contains(&None) {
            self.retry_after(if is_busy { BUSY_PAUSE } else { FAILURE_PAUSE });
        }
        let written = stamps.moved();
        for ((answer, cited), freshness) in ranges.into_iter().zip(found) {
            // An editor may empty or remove a file for a moment as it saves.
            let is_torn = freshness == Some(Changed)
                && written.contains(&versions.on_disk(&cited.path).as_path());
            self.note(answer, freshness.filter(|_| !is_busy && !is_torn));
        }
        self.stamps.extend(of_git);
        self.stamps.extend(stamps);
    }
}

fn check(follower: &mut Follower, cited: &mut Cited) -> Result<Freshness, NoAnswer> {
    let target = follower.versions.target(cited.branch.as_deref(), cited.commit.as_deref())?;
    let tip = target.tip.as_deref();
    let at = tip.filter(|_| !target.is_checked_out).map_or(At::Disk, At::Commit);
    let freshness = match follower.follow(cited, at, tip)? {
        Current => {
            if let Some(tip) = tip.filter(|_| !cited.is_committed) {
                cited.is_committed = follower.has(cited, At::Commit(tip))?;
            }
            (cited.saved, cited.branch) = (None, target.branch.or(cited.branch.take()));
            Current
        }
        // Work that was never committed is not lost when it is put aside or taken along.
        Changed if !cited.is_committed => {
            if follower.has_stashed(cited)? || (at != At::Disk && follower.has(cited, At::Disk)?) {
                Current
            } else if follower.is_not_saved_yet(cited)
                || (at != At::Disk && target.branch.is_some() && target.branch == cited.branch)
            {
                Unknown
            } else {
                Changed
            }
        }
        other => other,
    };
    Ok(if cited.is_sure { freshness } else { freshness.max(Unknown) })
}
